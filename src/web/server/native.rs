//! What the command line gave the server: an engine, and perhaps a game and a database.

use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::stream::StopFlag;
use crate::book::Book;
use crate::engine::{Analysis, AnalysisOptions, Engine, Limits, Observer};
use crate::game::{Game, GameError};
use crate::record::Record;
use crate::report::book;
use crate::web::flat::Opened;
use crate::web::host::Extras;
use crate::web::{files, message};

pub struct Native {
    pub(super) engine: Mutex<Engine>,
    /// Of the latest search, which the next one stops.
    pub(super) latest: Mutex<StopFlag>,
    book: Option<Book>,
    input: Option<Input>,
}

#[derive(Serialize)]
struct Input {
    /// New for each run. By it the page knows a reload, which must not undo the user's edits.
    id: String,
    #[serde(flatten)]
    opened: Opened,
}

impl Native {
    pub fn new(engine: Engine, book: Option<Book>) -> Self {
        Self { engine: Mutex::new(engine), latest: Mutex::default(), book, input: None }
    }

    pub fn open(&mut self, record: &Record, ply: Option<usize>) -> Result<()> {
        let id = format!("input-{:x}", RandomState::new().hash_one(0));
        self.input = Some(Input { id, opened: files::opened(record, ply)? });
        Ok(())
    }
}

impl Extras for Native {
    fn input(&self) -> Vec<u8> {
        message::result(&self.input)
    }

    fn known(&self, game: &Game) -> Option<Value> {
        Some(json!(book::Position::new(self.book.as_ref()?, game)))
    }

    fn choose(
        &self,
        engine: &mut Engine,
        game: &Game,
        limits: &Limits,
        options: AnalysisOptions,
        observer: &mut dyn Observer,
    ) -> Result<Analysis, GameError> {
        let guidance = self.book.as_ref().map(|book| book.guidance(game)).unwrap_or_default();
        let options = guidance.options(options);
        let mut analysis = engine.analyze_with(game, &guidance.limits(limits), &options, observer)?;
        guidance.overrule(&mut analysis);
        Ok(analysis)
    }
}
