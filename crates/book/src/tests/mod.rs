mod text;
mod tree;

use std::collections::BTreeSet;
use std::fs;

use super::position::{Key, Position};
use super::table::Table;
use super::*;
use fivefold_engine::{AnalysisOptions, Engine, Guidance, Guide, Limits, Score};
use fivefold_records::{Format, Record};
use fivefold_rules::opening::OpeningRule;
use fivefold_rules::{Game, Point, Rule, Size, Symmetry, parse_moves};

pub fn game(moves: &str) -> Game {
    Game::from_moves(Rule::Renju, Size::default(), &parse_moves(moves).unwrap()).unwrap()
}

pub fn key(game: &Game) -> Key {
    Position::of(game).unwrap().key().unwrap()
}

pub fn read(bytes: &[u8]) -> Result<Book, BookError> {
    Book::read(std::io::Cursor::new(bytes), None)
}

pub fn saved(book: &Book) -> Vec<u8> {
    let mut bytes = Vec::new();
    book.write(&mut bytes).unwrap();
    bytes
}

pub fn imported(sgf: &str) -> Book {
    let mut book = Book::default();
    assert_eq!(book.import(&sgf.parse::<Record>().unwrap(), Rule::Renju, usize::MAX).unwrap(), [""; 0]);
    book
}

/// Each move with its tag and its board text.
pub fn listed(book: &Book, moves: &str) -> Vec<String> {
    let describe = |known: BookMove| {
        format!("{} {} {}", known.point, known.entry.map_or("-".into(), |entry| entry.tag()), known.text)
    };
    book.distinct_moves(&game(moves)).into_iter().map(describe).map(|text| text.trim().to_owned()).collect()
}

const STUDY: &str = "(;GM[4];B[hh]C[Centre 天元]LB[ii:A][hi:v-20][aa:far]\
    (;W[ii]LB[ig:W15][jj:L*];B[ig];W[gj];B[gi])(;W[hi];B[ii]C[D4]))";

fn random_game(rng: &mut fastrand::Rng, size: Size, stones: usize) -> Game {
    let mut points: Vec<_> = size.points().collect();
    rng.shuffle(&mut points);
    Game::from_moves(Rule::Freestyle, size, &points[..stones]).unwrap()
}

#[test]
fn a_key_is_the_least_of_the_orientations() {
    assert_eq!(key(&game("h8 i9 j8")).0, [2, 15, 15, 5, 7, 7, 7, 6, 6]);
    let mut passed = game("h8");
    passed.pass().unwrap();
    assert_eq!(key(&passed).0, [2, 15, 15, 7, 7, 255, 255]);

    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let size = Size::new(5, rng.usize(5..7)).unwrap();
        let stones = rng.usize(1..8);
        let mut game = random_game(&mut rng, size, stones);
        let plain_key = |game: Game| {
            let mut stones: Vec<_> = game.stones().map(|(at, color)| (color.index(), at.x, at.y)).collect();
            stones.sort_unstable();
            stones.into_iter().flat_map(|(_, x, y)| [x, y]).collect::<Vec<_>>()
        };
        let images = Symmetry::ALL.map(|symmetry| game.transformed(symmetry));
        let least = images.into_iter().filter(|image| image.size() == size).map(plain_key).min().unwrap();
        assert_eq!(key(&game).0[3..], least);

        let after = Position::of(&game).unwrap();
        let last = game.undo().unwrap();
        assert_eq!(Position::of(&game).unwrap().key_after(last), after.key().ok());
        assert_eq!(after.key_before(last), Some(key(&game)));
    }
}

#[test]
fn a_table_acts_as_a_map() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut table = Table::default();
    let mut map = std::collections::BTreeMap::new();
    for step in 0..2000 {
        let key = Key((0..rng.usize(1..6)).map(|_| rng.u8(..2)).collect());
        assert_eq!(table.get(&key), map.get(&key).map(Vec::as_slice));
        let value = rng.bool().then(|| vec![rng.u8(..); rng.usize(..3)]);
        table.set(key.clone(), value.clone()).unwrap();
        match value {
            Some(value) => map.insert(key, value),
            None => map.remove(&key),
        };
        assert!(table.iter().eq(map.iter().map(|(key, value)| (&key.0[..], &value[..]))));
        if step % 50 == 0 {
            table = Table::parse(Table::pack(table.iter()).unwrap()).unwrap();
        }
    }
}

#[test]
fn transpositions_and_mirrors_share_an_entry_and_its_labels() {
    let book = read(&saved(&imported(STUDY))).unwrap();
    assert_eq!(book.count(), 9);
    assert_eq!(book.usual_board(), Some((Rule::Renju, Size::default())));
    assert_eq!(listed(&book, "h8"), ["h9 47%", "o15 - far", "i9  A"]);
    assert_eq!(book.moves(&game("h8")).len(), 12);
    assert_eq!(listed(&book, "h8 g9"), ["i9 w13", "f10 l*"]);
    assert_eq!(listed(&book, "i7 g10 h8 i9"), ["g9"]);
    assert_eq!(book.comment(&book.entry(&game("g7 g8 h8")).unwrap()), "D4");
}

#[test]
fn an_export_imports_to_the_same_and_a_second_import_changes_nothing() {
    let mut book = imported(STUDY);
    let before = saved(&book);
    book.import(&STUDY.parse().unwrap(), Rule::Renju, usize::MAX).unwrap();
    book.merge(&imported(STUDY)).unwrap();
    assert_eq!(saved(&book), before);
    for format in [Format::Sgf, Format::Lib] {
        let mut bytes = Vec::new();
        book.export(&game(""), format).unwrap().0.write(format, &mut bytes).unwrap();
        let record = fivefold_records::Reader::new().read(&bytes[..]).only().unwrap();
        let mut copy = Book::default();
        copy.import(&record, Rule::Renju, usize::MAX).unwrap();
        assert_eq!(copy.count(), book.count());
        assert!(["h8", "h8 i9"].iter().all(|moves| listed(&copy, moves) == listed(&book, moves)));
    }
}

#[test]
fn only_a_deeper_result_or_a_shorter_proof_replaces_another() {
    let marked = |label| Entry { label, ..Entry::scored(5, 3) };
    let cases = [
        (Entry::scored(10, 20), Entry::scored(99, 19), false),
        (Entry::scored(10, 20), Entry::scored(99, 20), true),
        (Entry::scored(10, 20), Entry { bound: 1, ..Entry::scored(99, 20) }, false),
        (Entry::scored(10, 20), Entry::default(), false),
        (Entry::default(), Entry::scored(10, 0), true),
        (Entry::scored(10, 90), Entry::scored(29_990, 1), true),
        (Entry::scored(29_990, 1), Entry::scored(10, 90), false),
        (Entry::scored(29_990, 1), Entry::scored(29_980, 90), false),
        (Entry::scored(29_990, 9), Entry::scored(29_995, 1), true),
        (Entry::scored(29_990, 9), Entry::scored(-29_995, 90), false),
        (Entry::scored(entry::SURE, 9), Entry::scored(29_980, 1), true),
        (marked(b'W'), Entry::scored(10, 90), false),
        (marked(b'd'), Entry::scored(10, 90), false),
    ];
    for (old, new, is_replaced) in cases {
        let mut entry = old.clone();
        entry.learn_from(&new);
        assert_eq!(entry, if is_replaced { new } else { old });
    }
    let mut blocked = Entry { text: b"mine".to_vec(), ..marked(b'x') };
    blocked.learn_from(&Entry::scored(29_990, 1));
    assert_eq!((blocked.label, blocked.value, &blocked.text[..]), (b'x', 29_990, &b"mine"[..]));
}

#[test]
fn a_merge_keeps_both_comments() {
    let mut book = imported("(;GM[4];B[hh]C[one]LB[ii:A])");
    book.merge(&imported("(;GM[4];B[hh]C[два]LB[gg:B][hi:C];W[hi])")).unwrap();
    assert_eq!(book.comment(&book.entry(&game("h8")).unwrap()), "one\nдва");
    assert_eq!(listed(&book, "h8"), ["i9 - A", "h9  C"]);
}

#[test]
fn what_is_not_understood_survives_and_so_does_a_code_page() {
    let legacy = encoding_rs::GBK.encode("@BTXT@66甲\0\x08黑棋必胜，白棋没有防守的办法\x08第二行").0;
    let records: [(&[u8], Vec<u8>); 5] = [
        (&key(&game("h8")).0, [&[0xFF, 0, 0, 0, 0][..], &legacy].concat()),
        (&[9, 99, 99, 1], vec![1, 2, 3]),
        (&[2, 15, 15, 14, 14], vec![b'?']),
        (&[2, 15, 15, 14, 14], vec![]),
        (&[1], vec![7; 9]),
    ];
    let mut book = read(&Table::pack(records.iter().map(|(key, value)| (key, value))).unwrap()).unwrap();
    let holds = |book: &Book, at: usize| {
        read(&saved(book)).unwrap().table.iter().any(|record| record == (records[at].0, &records[at].1[..]))
    };
    book.set_comment(&game("h8 h9"), "plain").unwrap();
    assert!((0..5).all(|at| holds(&book, at)));
    book.set_comment(&game("h8 h9"), "@BTXT@ ü").unwrap();
    assert!((0..5).all(|at| holds(&book, at)));

    let book = read(&saved(&book)).unwrap();
    let comment = |moves| book.comment(&book.entry(&game(moves)).unwrap());
    assert_eq!([comment("h8"), comment("h8 h9")], ["黑棋必胜，白棋没有防守的办法\n第二行", "@BTXT@ ü"]);
    assert_eq!(listed(&book, "h8"), ["i9 - 甲", "h9"]);
}

#[test]
fn a_file_keeps_its_form() {
    let compressed = saved(&imported(STUDY));
    let plain = Table::pack(imported(STUDY).table.iter()).unwrap();
    assert_ne!(compressed, plain);
    for file in [compressed, plain] {
        assert_eq!(saved(&read(&file).unwrap()), file);
    }
}

#[test]
fn a_file_may_have_several_frames() {
    let plain = Table::pack(imported(STUDY).table.iter()).unwrap();
    let frame = |bytes: &[u8]| {
        let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
        std::io::Write::write_all(&mut encoder, bytes).unwrap();
        encoder.finish().unwrap()
    };
    let skippable = b"\x50\x2A\x4D\x18\x02\0\0\0ab".to_vec();
    let file =
        [frame(&plain[..2]), frame(&[]), frame(&plain[2..50]), skippable, frame(&plain[50..])].concat();
    let book = read(&file).unwrap();
    assert_eq!(saved(&book), saved(&imported(STUDY)));
    assert_eq!(format::memory_to_read(std::io::Cursor::new(&file)).unwrap(), book.memory());
    assert!(read(&[&file[..], b"junk"].concat()).is_err());
}

#[test]
fn damage_is_refused_and_nothing_panics() {
    let book = imported(STUDY);
    let mut rng = fastrand::Rng::with_seed(3);
    for file in [saved(&book), Table::pack(book.table.iter()).unwrap()] {
        // The end of a frame holds no record.
        assert!((1..file.len() - 8).all(|length| read(&file[..length]).is_err()));
        for _ in 0..300 {
            let mut changed = file.clone();
            (0..rng.u8(1..4)).for_each(|_| changed[rng.usize(..file.len())] = rng.u8(..));
            fuzz::check_book(&changed);
        }
    }
    let error = read(&[0; 100]).err().unwrap().to_string();
    assert_eq!(error, "not a database, or a damaged one: 96 bytes follow its 0 records");
}

#[test]
fn a_bomb_is_refused_but_our_own_files_never_are() {
    let mut book = Book::default();
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        book.set_comment(&random_game(&mut rng, Size::default(), 4), &"x".repeat(60_000)).unwrap();
    }
    let file = saved(&book);
    assert_eq!(read(&file).unwrap().count(), 300);
    let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
    std::io::Write::write_all(&mut encoder, &file).unwrap();
    let error = read(&encoder.finish().unwrap()).err().unwrap().to_string();
    assert_eq!(error, "too large: it expands to more than 32 times its size");
    let error = book.set_comment(&game("h8"), &"x".repeat(70_000)).unwrap_err().to_string();
    assert_eq!(error, "too large: a position holds 65530 bytes of text");
}

#[test]
fn pruning_spares_what_another_line_leads_to() {
    let tree = "(;GM[4];B[hh];W[hi]LB[ii:W9][jk:A](;B[ii];W[aa];B[jk];W[bb])(;B[jk];W[aa];B[ii]))";
    let pruned = |moves, selection, is_recursive| {
        imported(tree).prune(&game(moves), Deletion { selection, is_recursive }).unwrap()
    };
    assert_eq!(pruned("h8 h9", Selection::All, false), 6);
    assert_eq!(pruned("h8 h9", Selection::Wins, false), 2);
    assert_eq!(pruned("h8", Selection::Wins, false), 0);
    assert_eq!(pruned("h8", Selection::Within(7), true), 2);
    assert_eq!(pruned("h8", Selection::Within(6), true), 0);

    let left = |selection| {
        let mut book = imported("(;B[hh]LB[hi:W*][hj:D][hk:v5])");
        book.prune(&game("h8"), Deletion { selection, is_recursive: false }).unwrap();
        book.distinct_moves(&game("h8")).iter().map(BookMove::letter).collect::<Vec<_>>()
    };
    assert_eq!(left(Selection::Decided), [None]);
    assert_eq!(left(Selection::Undecided), [Some('w'), Some('d')]);
}

#[test]
fn guidance_trusts_a_move_only_if_it_earns_the_positions_score() {
    let start = game("h8 h9");
    let advised = |book: &Book, nodes| {
        let guidance = Guidance { searches_anyway: true, ..book.guidance(&start) };
        let limits = Limits::new().nodes(nodes);
        let found =
            Engine::new().analyze_guided(&start, &limits, &AnalysisOptions::new(), &guidance, &mut || false);
        found.unwrap().overruled.map(|analysis| (analysis.best.to_string(), analysis.score))
    };
    let mut book = Book::default();
    book.edit(&game("h8 h9 h1"), |entry| *entry = Entry::scored(300, 2)).unwrap();
    assert_eq!(advised(&book, 1), None);
    book.edit(&start, |entry| *entry = Entry::scored(-290, 3)).unwrap();
    assert_eq!(advised(&book, 1), Some(("h1".into(), Score::Estimate(-300))));
    assert_eq!(advised(&book, 30_000), None, "the search is deeper");
    book.edit(&game("h8 h9 h2"), |entry| *entry = Entry::scored(-29_990, 0)).unwrap();
    assert_eq!(advised(&book, 30_000), Some(("h2".into(), Score::Win(11))));
    book.edit(&game("h8 h9 h2"), |entry| entry.label = b'x').unwrap();
    book.edit(&game("h8 h9 i9"), |entry| entry.label = b'l').unwrap();
    assert_eq!(
        book.guidance(&start).avoided().collect::<BTreeSet<_>>(),
        parse_moves("h2 g9 i9").unwrap().into_iter().collect()
    );
}

fn grow(book: &mut Book, root: &Game, steps: usize) -> Vec<Vec<Point>> {
    let mut grower = Grower::new(book, root).unwrap();
    let mut engine = Engine::new();
    let step = || grower.step(book, &mut engine, &Limits::new().depth(3), &mut || false).unwrap();
    std::iter::from_fn(step).take(steps).collect()
}

#[test]
fn growth_backs_values_up_and_resumes() {
    let root = game("h8 i9 j6");
    let mut book = Book::default();
    assert_eq!(grow(&mut book, &root, 1), [[]]);
    assert_eq!(book.count(), 4);
    let best = book.distinct_moves(&root)[0].point;
    assert_eq!(grow(&mut book, &root, 1), [[best]]);
    assert_eq!(grow(&mut book, &root, 20).len(), 20);

    let mut line = root.clone();
    while let Some(best) = book.distinct_moves(&line).first() {
        assert_eq!(book.entry(&line).unwrap().worth(), best.worth(), "{:?}", line.moves());
        line.play(best.point).unwrap();
    }
    assert!(line.moves().len() >= 5 && book.entry(&root).unwrap().depth > 3);
}

#[test]
fn growth_ends_at_a_proof_for_either_side() {
    for (moves, tag) in [("h8 a1 i8 a15 j8 o1", "l4"), ("h8 a1 i8 a15 j8 o1 k8", "w3")] {
        let mut book = Book::default();
        assert_eq!(grow(&mut book, &game(moves), 10).len(), 1);
        assert_eq!(book.entry(&game(moves)).unwrap().tag(), tag);
    }
}

#[test]
fn one_program_writes_at_a_time_and_no_saved_entry_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let mut first = BookFile::open_or_new(&path, None).unwrap();
    let mut second = BookFile::open_or_new(&path, None).unwrap();
    first.book_mut().unwrap().set_comment(&game("h8"), "first").unwrap();
    let refusal = format!("{:#}", second.book_mut().err().unwrap());
    assert!(refusal.ends_with("a.db: another program is writing to it"), "{refusal}");
    first.stop_writing().unwrap();
    second.book_mut().unwrap().set_comment(&game("h9"), "second").unwrap();
    assert_eq!(second.book().count(), 2);

    // A program that takes no lock.
    fs::write(&path, saved(&imported("(;GM[4];B[aa])"))).unwrap();
    second.stop_writing().unwrap();
    assert_eq!(BookFile::open(&path).unwrap().book().count(), 4);
    assert!(!cfg!(unix) || fs::read_dir(folder.path()).unwrap().count() == 1);

    second.book_mut().unwrap().set_comment(&game("h7"), "third").unwrap();
    fs::write(&path, b"damaged").unwrap();
    assert!(second.save().is_err());
    assert_eq!(fs::read(&path).unwrap(), b"damaged");
}

#[test]
fn opening_steps_follow_the_database() {
    let advice = |rule, choices, marked: &str, label| {
        let opening = fivefold_rules::opening::testing::after(rule, choices);
        let mut game = opening.game().clone();
        game.play(marked.parse().unwrap()).unwrap();
        let mut book = Book::default();
        book.edit(&game, |entry| entry.label = label).unwrap();
        let advice = Engine::new().advise_guided(&opening, &Limits::new().nodes(5000), &book, &mut || false);
        advice.unwrap().choices[0].to_string()
    };
    assert!(["g8", "h7", "h9", "i8"].contains(&&*advice(OpeningRule::Swap1, "", "h7", b'!')));
    for offer in ["i8", "j9"] {
        assert_eq!(
            advice(OpeningRule::Rif, "h8 h9 i9 stay g7 i8 j9", offer, b'l'),
            offer,
            "White keeps the one that loses"
        );
    }
    assert_eq!(advice(OpeningRule::Rif, "h8 h9 i9 stay g7", "a2", b'w'), "a2");
    assert_eq!(
        advice(OpeningRule::Swap2, "g7 o15 h7", "a2", b'w'),
        "stay",
        "White wins, for all that a search sees"
    );
}
