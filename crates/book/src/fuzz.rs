//! What must hold for any file at all; shared by the fuzzer and the tests.

use std::io::Cursor;

use super::{Book, Deletion, Selection};
use fivefold_engine::Guide;
use fivefold_records::Format;
use fivefold_rules::Game;

/// Reads `input` as a database, and uses it if it is one.
///
/// # Panics
/// If a save changes a record, or a query or an edit panics.
pub fn check_book(input: &[u8]) {
    let Ok(mut book) = Book::read(Cursor::new(input), None) else { return };
    let mut saved = Vec::new();
    book.write(&mut saved).expect("memory takes any write");
    let again = Book::read(Cursor::new(&saved), None).expect("what is written can be read");
    assert!(book.table.iter().eq(again.table.iter()));

    let Some((rule, size)) = book.usual_board() else { return };
    let game = Game::new(rule, size);
    book.guidance(&game);
    for entry in book.moves(&game).into_iter().filter_map(|known| known.entry) {
        assert!(entry.tag().is_ascii());
        assert!(!book.comment(&entry).contains('\0'));
    }
    if let Ok((record, _)) = book.export(&game, Format::Lib) {
        let _ = Book::default().import(&record, rule, usize::MAX);
    }
    let count = book.count();
    let _ = book.set_comment(&game, "注");
    let _ = book.merge(&again);
    assert!(book.count() >= count);
    let _ = book.prune(&game, Deletion { selection: Selection::Others, is_recursive: true });
}
