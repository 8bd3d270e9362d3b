//! A view of one game of a collection.

use std::fmt;

use crate::collection::Entry;
use crate::line::Line;
use crate::{Collection, Date};
use fivefold_records::{Fouls, GameResult, Info, Record, RecordError};
use fivefold_rules::opening::OpeningName;
use fivefold_rules::{Color, Game, Rule, Size};

/// One game of a [`Collection`]. A text that its record lacks is empty.
#[derive(Clone, Copy)]
pub struct CollectedGame<'a> {
    pub(crate) collection: &'a Collection,
    pub(crate) index: usize,
}

impl<'a> CollectedGame<'a> {
    /// Its place in the collection, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// The name that it was added under.
    pub fn source(self) -> &'a str {
        &self.collection.sources[self.entry().source.clone()]
    }

    /// Who had that colour, after any swap.
    pub fn player(self, color: Color) -> &'a str {
        self.collection.players.get(self.entry().players[color.index()])
    }

    /// The tournament or match.
    pub fn event(self) -> &'a str {
        self.collection.texts.get(self.entry().event)
    }

    /// The round of the event.
    pub fn round(self) -> &'a str {
        self.collection.texts.get(self.entry().round)
    }

    /// As the record spells it.
    pub fn date_text(self) -> &'a str {
        self.collection.texts.get(self.entry().date_text)
    }

    /// As far as it is understood.
    pub fn date(self) -> Option<Date> {
        self.entry().date
    }

    /// The recorded result, or else that on the board.
    pub fn result(self) -> Option<GameResult> {
        self.entry().facts.result
    }

    /// If the record states one.
    pub fn rule(self) -> Option<Rule> {
        self.entry().facts.rule
    }

    /// Of the board.
    pub fn size(self) -> Size {
        self.entry().facts.size
    }

    /// If it starts with one of the 26.
    pub fn opening(self) -> Option<OpeningName> {
        self.entry().facts.opening
    }

    /// The number of moves, passes included.
    pub fn plies(self) -> usize {
        self.line().moves().len()
    }

    /// See [`Record::given_moves`].
    pub fn given_moves(self) -> usize {
        self.entry().facts.given.into()
    }

    /// The heading and the main line. A collection keeps no comments, variations or times.
    ///
    /// # Errors
    /// If a text is past a record's limits.
    pub fn record(self) -> Result<Record, RecordError> {
        let line = self.line();
        let stones = line.set_up_stones();
        let first_mover = line.moves().first().map_or(line.to_move, |turn| turn.color());
        let stated_mover = (line.set_up > 0 || first_mover == Color::White).then_some(first_mover);
        let mut record = Record::composed(self.rule(), self.size(), stones, stated_mover)?;
        let root = record.root().id();
        let mut last = root;
        for turn in line.moves() {
            last = record.add_unchecked(Some(last), Some((turn.color(), turn.to_move())))?;
        }
        let heading = [
            (Info::Black, self.player(Color::Black)),
            (Info::White, self.player(Color::White)),
            (Info::Event, self.event()),
            (Info::Round, self.round()),
            (Info::Date, self.date_text()),
        ];
        heading.into_iter().try_for_each(|(info, text)| record.set_info(info, text))?;
        record.set_result(self.result())?;
        if !self.entry().rule_name.is_empty() {
            record.add_property(root, "RU", self.collection.texts.get(self.entry().rule_name))?;
        }
        Ok(record)
    }

    /// The moves under the game's rule, or under freestyle if it states none.
    ///
    /// # Errors
    /// If play goes on after the game is over.
    pub fn game(self) -> Result<Game, RecordError> {
        self.record()?.replay(self.rule().unwrap_or_default(), None, Fouls::Lose, &mut Vec::new())
    }

    pub(crate) fn entry(self) -> &'a Entry {
        &self.collection.entries[self.index]
    }

    pub(crate) fn line(self) -> Line<'a> {
        self.collection.line(self.entry())
    }
}

impl fmt::Debug for CollectedGame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CollectedGame").field(&self.source()).finish()
    }
}
