//! Self-play files, as the other commands read them.

use std::io::{BufRead, Read};

use anyhow::Result;

use crate::messages::warn;
use crate::sources::{Setting, Visit};
use fivefold_files::Kind;
use fivefold_lab::games;
use fivefold_records::{GameResult, Record};
use fivefold_rules::Game;

/// Reads nothing away. An error is left for the next reader to meet.
pub fn is_selfplay(source: &mut impl BufRead) -> bool {
    source.fill_buf().is_ok_and(|head| Kind::of(head) == Some(Kind::SelfPlay))
}

/// Each whole game, up to any error. A damaged stretch gets a warning.
pub fn read(name: &str, source: impl Read) -> impl Iterator<Item = Result<games::Record>> {
    let mut reader = Some(games::Reader::new(source));
    std::iter::from_fn(move || {
        let open = reader.as_mut()?;
        let game = open.next_game();
        open.warnings.drain(..).for_each(|warning| warn(name, &warning));
        if let Some(at) = open.cut_at {
            warn(name, &format!("skipped the last game, at byte {at}: cut short"));
        }
        if !matches!(game, Ok(Some(_))) {
            reader = None;
        }
        game.transpose().map(|game| Ok(game?.unpack()))
    })
}

/// Gives each game as a record of its moves and its result.
pub fn visit_selfplay(name: &str, source: impl Read, setting: &Setting, visit: Visit) -> Result<()> {
    let to_record = |game: games::Record| {
        let played = game.turns.iter().map(|turn| turn.played);
        let moves: Vec<_> = game.opening.iter().copied().chain(played).collect();
        let (rule, size) = (setting.rule.unwrap_or(game.rule), setting.size.unwrap_or(game.size));
        let mut record = Record::from(&Game::from_moves(rule, size, &moves)?);
        record.set_result(Some(game.winner.map_or(GameResult::Draw, GameResult::Win)))?;
        Ok(record)
    };
    let mut games = read(name, source).zip(1u64..);
    games.try_for_each(|(game, number)| visit(&format!("{name}, game {number}"), game.and_then(to_record)))
}
