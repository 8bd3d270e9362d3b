//! What must hold for any file at all; shared by the fuzzer and the tests.

use super::{Fouls, Record, decode, read, sgf, to_psq};
use crate::game::Size;

/// Reads `bytes`, and returns how many games they hold.
///
/// # Panics
/// If a game that was read comes back different after being written.
pub fn check_records(bytes: &[u8]) -> usize {
    let text = decode(bytes);
    let games: Vec<_> = read(&text, Size::default())
        .flatten()
        .filter_map(|record| Some((record.game(None, Fouls::Lose).ok()?, record.names)))
        .collect();
    for (game, names) in &games {
        let record = Record::of(game, names.clone());
        for written in [Ok(sgf::write(&record)), to_psq(&record, &[], None)].into_iter().flatten() {
            let again = read(&written, Size::default())
                .next()
                .expect("a game")
                .and_then(|record| record.game(None, Fouls::Lose));
            assert_eq!(&again.expect("its own output"), game, "{written}");
        }
    }
    games.len()
}
