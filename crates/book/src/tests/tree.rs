//! Results as labels, and walks through a whole database.

use std::collections::BTreeSet;

use super::{game, imported, listed, saved};
use crate::links::Links;
use crate::position::Position;
use crate::*;
use fivefold_engine::Score;
use fivefold_records::{Format, Node, Reader, Record};
use fivefold_rules::{Game, Move, Rule, Size};

fn written(record: &Record, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    record.write(format, &mut bytes).unwrap();
    bytes
}

fn from_file(bytes: &[u8], rule: Rule) -> Book {
    let mut book = Book::default();
    assert_eq!(book.import(&Reader::new().read(bytes).only().unwrap(), rule, usize::MAX).unwrap(), [""; 0]);
    book
}

/// How the labels on the third moves a1, b1 and so on are read, in that order.
fn read_labels(labels: &[&str], format: Format) -> Vec<String> {
    let values: String =
        labels.iter().zip('a'..).map(|(label, x)| format!("[{x}a:{label}]")).collect::<Vec<_>>().concat();
    let record = format!("(;B[hh];W[ij]LB{values})").parse().unwrap();
    let mut moves = listed(&from_file(&written(&record, format), Rule::Renju), "h8 i10");
    moves.sort();
    moves.iter().map(|line| line[3..].to_owned()).collect()
}

#[test]
fn the_marks_of_a_library_are_results() {
    let library = |labels| read_labels(labels, Format::Lib);
    assert_eq!(
        library(&["a", "c", "W", "L", "W7", "L8", "attack"]),
        ["w*", "l*", "w*", "l*", "w5", "l6", "- attack"]
    );
    assert_eq!(library(&["m40"]), library(&["v-40"]));
    assert_ne!(library(&["m40"]), library(&["v40"]));
    assert_eq!(library(&["a", "b", "c"]), ["w* a", "- b", "l* c"]);
    assert_eq!(library(&["C", "D", "K", "L"]), ["- C", "- D", "- K", "- L"]);
    assert_eq!(
        read_labels(&["a", "W", "m40", "W7", "X is bad"], Format::Sgf),
        ["- a", "- W", "- m40", "w5", "- Xisbad"]
    );
}

#[test]
fn rapfis_export_counts_plies_and_puts_text_first() {
    assert_eq!(
        read_labels(&["W7", "L*", "64%", "D", "X", "!", "AL12", "far5%", "BX", "GOOD"], Format::Lib),
        ["w7", "l*", "64%", "d", "x", "!", "l12 A", "5% far", "x B", "- GOOD"]
    );
    assert_eq!(read_labels(&["W7", "L2"], Format::Lib), ["w7", "l2"], "move 3 cannot lose at move 2");
    let mirrored = "(;B[hh](;W[ii]LB[aa:W7])(;W[gg])(;W[gi])(;W[ig]))".parse().unwrap();
    assert_eq!(listed(&from_file(&written(&mirrored, Format::Lib), Rule::Renju), "h8 i9"), ["a1 w7"]);
    for percent in (0..100).map(|percent| format!("{percent}%")) {
        assert_eq!(read_labels(&[&percent], Format::Lib), [percent]);
    }
}

#[test]
fn every_result_flag_and_text_survives_an_export() {
    let flagged = |label, worth| Entry { label, ..Entry::scored(worth, 0) };
    let entries = [
        Entry::default(),
        Entry::scored(0, 0),
        Entry::scored(-35, 0),
        Entry::scored(-29_994, 0),
        Entry::scored(29_995, 0),
        Entry::scored(entry::SURE, 0),
        Entry { label: b'd', ..Entry::default() },
        Entry { label: b'x', ..Entry::default() },
        flagged(b'!', 12),
        flagged(b'x', 29_991),
    ];
    let mut book = imported("(;GM[4];B[hh];W[ij]C[Two\nlines];B[];W[aa])");
    let start = game("h8 i10");
    let mut points = start.board().empty_points();
    for text in ["", "A", "C", "D", "X", "!", "a", "W7", "64%", "AW7", "main", "甲"] {
        for entry in &entries {
            let point = points.next().unwrap();
            book.edit(&game(&format!("h8 i10 {point}")), |own| *own = entry.clone()).unwrap();
            book.set_board_text(&start, point, text).unwrap();
        }
    }
    for format in [Format::Sgf, Format::Lib] {
        let (record, unreached) = book.export(&game(""), format).unwrap();
        let copy = from_file(&written(&record, format), Rule::Renju);
        assert_eq!((copy.moves(&start), copy.count(), unreached), (book.moves(&start), book.count(), 0));
        assert_eq!(copy.comment(&copy.entry(&start).unwrap()), "Two\nlines");
    }
}

#[test]
fn a_flag_is_no_draw_and_an_orphan_is_counted() {
    let mut book = imported("(;B[hh])");
    book.edit(&game("h8 h9"), |entry| *entry = Entry { label: b'x', ..Entry::scored(0, 0) }).unwrap();
    book.edit(&game("a1 b2 c3"), |_| {}).unwrap();
    let (record, unreached) = book.export(&game(""), Format::Sgf).unwrap();
    assert!(written(&record, Format::Sgf).ends_with(b";B[hh]LB[hi:X];W[hi])\n"));
    assert_eq!(unreached, 1);
}

#[test]
fn a_mate_is_proven_only_by_its_label_or_its_bound() {
    let score = |label, value, bound| Entry { label, value, bound, ..Entry::default() }.movers_score();
    assert_eq!(
        [0, 1, 2, 3].map(|bound| score(0xFF, -29_994, bound)),
        [None, Some(Score::Win(7)), None, Some(Score::Win(7))]
    );
    assert_eq!(
        [0, 1, 2, 3].map(|bound| score(0xFF, 29_995, bound)),
        [None, None, Some(Score::Loss(6)), Some(Score::Loss(6))]
    );
    assert_eq!(score(b'w', -29_994, 0), Some(Score::Win(7)));
}

/// Random games in a few points, so that they transpose and mirror each other.
fn tangle(size: Size, rng: &mut fastrand::Rng) -> (Book, Vec<Game>) {
    let mut book = Book::default();
    let mut games = Vec::new();
    for _ in 0..60 {
        let mut game = Game::new(Rule::Freestyle, size);
        let mut points: Vec<_> = size.points().step_by(3).collect();
        rng.shuffle(&mut points);
        for &point in &points[..5] {
            book.edit(&game, |_| {}).unwrap();
            games.push(game.clone());
            game.play(point).unwrap();
        }
    }
    (book, games)
}

#[test]
fn the_links_are_those_that_trying_every_point_finds() {
    let rng = &mut fastrand::Rng::with_seed(5);
    for size in ["5", "7x5", "22"].map(|size| size.parse().unwrap()) {
        let (book, games) = tangle(size, rng);
        let links = Links::new(&book.table, &Position::of(&games[0]).unwrap());
        for game in games.iter().step_by(3) {
            let position = Position::of(game).unwrap();
            let known: BTreeSet<_> = book.moves(game).iter().map(|known| known.point).collect();
            assert_eq!(BTreeSet::from_iter(links.moves(&position)), known);

            let Some(&last) = game.moves().last() else { continue };
            let keys = game.moves().iter().rev().step_by(2).filter_map(|&point| position.key_before(point));
            let parents: BTreeSet<_> = keys.filter(|key| book.get(key).is_some()).collect();
            assert_eq!(links.has_other_parent(&book.table, &position, last), parents.len() > 1);
        }
    }
}

#[test]
fn a_foul_is_exported_only_where_it_was_played() {
    let exported = |lines: &[&str]| {
        let mut book = Book::default();
        for line in lines {
            book.import(&line.parse().unwrap(), Rule::Renju, usize::MAX).unwrap();
        }
        let (record, unreached) = book.export(&game(""), Format::Sgf).unwrap();
        let is_foul =
            |node: &Node| node.turn().is_some() && node.game().is_ok_and(|game| game.outcome().is_some());
        (record.nodes().count(), unreached, record.nodes().filter(is_foul).count())
    };
    // A leaf's foul ends the game, which shows it.
    assert_eq!(exported(&["f8a1g8a3h6a5h7a7h8"]), (10, 0, 1));
    assert_eq!(exported(&["f8a1g8a3h6a5h7a7h8a9b1"]).1, 0);
    assert_eq!(exported(&["f8a1g8a3h6a5h7a7", "f8a1g8a3h6a5h8a7h7"]), (12, 0, 0));
}

#[test]
fn a_walk_reaches_every_position_of_a_tangle() {
    let rng = &mut fastrand::Rng::with_seed(6);
    for size in ["5", "7x5"].map(|size| size.parse().unwrap()) {
        let (mut book, games) = tangle(size, rng);
        let (record, unreached) = book.export(&games[0], Format::Sgf).unwrap();
        assert!(
            unreached == 0 && record.nodes().all(|node| node.turn().is_none_or(|turn| turn.1 != Move::Pass))
        );
        assert_eq!(saved(&from_file(&written(&record, Format::Sgf), Rule::Freestyle)), saved(&book));
        let count = book.count();
        let deleted = book.prune(&games[0], Deletion { selection: Selection::All, is_recursive: false });
        assert_eq!((deleted.unwrap(), book.count()), (count - 1, 1));
    }
}
