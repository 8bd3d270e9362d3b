//! Tells the formats that are text apart, below any title.

use std::iter;

use super::error::excerpt;
use super::{RecordError, Result, bdt, ccgc, diagram, json, lines, moves, piskvork, playok, sgf, yixin};

/// How many lines may stand above the first game.
const MAX_TITLE_LINES: usize = 5;

#[derive(Clone, Copy)]
pub enum Text {
    Sgf,
    Psq,
    PlayOk,
    Json,
    Bdt,
    Sav,
    Ccgc,
    Diagram,
    Moves,
}

impl Text {
    /// The format that has a signature at the start of `text`.
    fn signed(text: &str) -> Option<Self> {
        [
            (sgf::is_start as fn(&str) -> bool, Self::Sgf),
            (piskvork::is_psq, Self::Psq),
            (playok::is_start, Self::PlayOk),
            (json::is_start, Self::Json),
            (ccgc::is_start, Self::Ccgc),
            (diagram::is_start, Self::Diagram),
            (bdt::is_start, Self::Bdt),
            (yixin::is_sav, Self::Sav),
        ]
        .into_iter()
        .find_map(|(is_start, format)| is_start(text).then_some(format))
    }
}

fn first_line(text: &str) -> &str {
    lines::content(text).next().unwrap_or_default()
}

/// The text below any title, and its format.
pub fn find_body(text: &str) -> Result<(&str, Text)> {
    let starts = iter::successors(lines::first_content(text), |&(mut rest)| {
        lines::take(&mut rest);
        lines::first_content(rest)
    });
    let starts: Vec<_> = starts.take(MAX_TITLE_LINES + 1).collect();
    // A title may name a point, as in "Opening D4", but a line of moves is no title.
    let may_be_signed =
        |body: &&str| Text::signed(body).is_some() || !moves::starts_with_move(first_line(body));
    let signed =
        starts.iter().copied().take_while(may_be_signed).find_map(|body| Some((body, Text::signed(body)?)));
    let plain = || starts.iter().find(|&&body| moves::has_move(first_line(body)));
    signed.or_else(|| plain().map(|&body| (body, Text::Moves))).ok_or_else(|| {
        RecordError::NotARecord(match starts.first() {
            Some(&start) => {
                format!("{} is no move such as h8, and starts no known format", excerpt(first_line(start)))
            }
            None if text.is_empty() => "the file is empty".to_owned(),
            None => "it holds only comments".to_owned(),
        })
    })
}
