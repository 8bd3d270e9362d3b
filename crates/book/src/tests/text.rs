//! Text in any encoding, and of any length.

use encoding_rs::{Encoding, GBK, UTF_8, WINDOWS_1251};

use super::{game, imported, key, listed, read, saved};
use crate::position::Key;
use crate::table::Table;
use crate::*;
use fivefold_rules::Rule;

const CHINESE: &str = "黑棋必胜，白棋没有防守的办法";
const LINES: [&str; 6] = ["h8", "h8 h9", "h8 i9", "h8 h10", "h8 j10", "h8 i10"];

/// A file that declares no encoding, with a comment on each of the first lines.
fn undeclared(comments: &[Vec<u8>]) -> Vec<u8> {
    let records = LINES.iter().zip(comments);
    Table::pack(records.map(|(line, text)| (key(&game(line)).0, [&[0xFF, 0, 0, 0, 0], &text[..]].concat())))
        .unwrap()
}

fn with_a_bad_byte(encoding: &'static Encoding) -> Vec<Vec<u8>> {
    let mut comments = vec![encoding.encode(CHINESE).0.into_owned(); LINES.len()];
    comments[0].extend(b"\xB1 ok");
    comments
}

fn comment(book: &Book, line: &str) -> String {
    book.comment(&book.entry(&game(line)).unwrap())
}

fn declares_utf8(book: &Book) -> bool {
    book.table.iter().next().unwrap() == (&[0; 3][..], &b"\0\0\0\0\0charset=\"UTF-8\""[..])
}

#[test]
fn a_bad_byte_costs_its_character_and_no_edit_rewrites_other_text() {
    for encoding in [GBK, UTF_8] {
        let comments = with_a_bad_byte(encoding);
        let mut book = read(&undeclared(&comments)).unwrap();
        assert!(book.doubt().unwrap().contains("--encoding"));
        book.set_comment(&game("a1"), "naïve\n白胜 é").unwrap();
        book.set_board_text(&game("a1"), "b2".parse().unwrap(), "ø").unwrap();
        book.merge(&imported("(;B[aa]C[Привет])")).unwrap();

        let book = read(&saved(&book)).unwrap();
        assert!(
            LINES.iter().zip(&comments).all(|(line, bytes)| book.entry(&game(line)).unwrap().text == *bytes)
        );
        assert_eq!(
            [comment(&book, "h8"), comment(&book, "h8 h9")],
            [format!("{CHINESE}\u{FFFD} ok"), CHINESE.into()]
        );
        assert_eq!(comment(&book, "a1"), "naïve\n白胜 é\nПривет");
        assert_eq!(listed(&book, "a1"), ["b2 - ø"]);
        assert!(!declares_utf8(&book));
    }
}

#[test]
fn new_text_is_in_the_code_page_only_where_that_is_sure() {
    let added = |file: &[u8]| {
        let mut book = read(file).unwrap();
        book.set_comment(&game("a1"), "白胜").unwrap();
        book.entry(&game("a1")).unwrap().text
    };
    assert_eq!(added(&undeclared(&with_a_bad_byte(GBK))), *GBK.encode("白胜").0);
    assert_eq!(added(&undeclared(&[GBK.encode(CHINESE).0.into()])), "\u{FEFF}白胜".as_bytes());
}

#[test]
fn a_given_encoding_overrules_a_guess_and_a_merge_converts() {
    let file = undeclared(&[WINDOWS_1251.encode("@BTXT@66я\x08да").0.into()]);
    assert!(read(&file).unwrap().doubt().unwrap().contains("a few letters suggest"));
    let told = Book::read(std::io::Cursor::new(&file), Some(WINDOWS_1251)).unwrap();
    assert_eq!(told.doubt(), None);
    let mut copy = Book::default();
    copy.merge(&told).unwrap();
    assert_eq!(copy.entry(&game("h8")).unwrap().text, "@BTXT@66я\x08да".as_bytes());
    let again = Book::read(std::io::Cursor::new(saved(&copy)), Some(GBK)).unwrap();
    assert_eq!(comment(&again, "h8"), "да", "it is UTF-8, and says so");
}

#[test]
fn what_another_program_saved_meanwhile_keeps_its_code_page() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let mut file = BookFile::open_or_new(&path, None).unwrap();
    file.book_mut().unwrap().set_comment(&game("a1"), "naïve").unwrap();
    let comments = with_a_bad_byte(GBK);
    std::fs::write(&path, undeclared(&comments)).unwrap();
    file.save().unwrap();
    let book = BookFile::open(&path).unwrap().into_book();
    assert_eq!(
        (&book.entry(&game("h8")).unwrap().text, comment(&book, "a1")),
        (&comments[0], "naïve".into())
    );
}

#[test]
fn a_saved_file_has_what_rapfi_needs_to_keep_it() {
    assert!(declares_utf8(&read(&saved(&imported("(;B[hh])"))).unwrap()));
    let records = [(key(&game("h8")).0, &b""[..]), (key(&game("a1")).0, b"\0\0\0\0\0older")];
    let mut book = read(&Table::pack(records.into_iter()).unwrap()).unwrap();
    book.set_comment(&game("h8"), "newer").unwrap();
    let value = |key: Key| book.table.get(&key).unwrap();
    assert_eq!(
        [value(key(&game("h8"))), value(key(&game("a1")))],
        [b"\xFF\0\0\0\0newer", b"\xFF\0\0\0\0older"]
    );
    assert!(declares_utf8(&book));
}

#[test]
fn an_import_stores_what_fits_and_names_the_rest() {
    let import = |sgf: &str| {
        let mut book = Book::default();
        let omitted = book.import(&sgf.parse().unwrap(), Rule::Renju, usize::MAX).unwrap();
        (book, omitted.join("\n"))
    };
    let (book, omitted) =
        import(&format!("(;B[hh]LB[aa:A][hh:B]C[{}];W[ii]C[later];B[ii])", "胜".repeat(30_000)));
    assert_eq!(comment(&book, "h8"), "胜".repeat((65_530 - "@BTXT@00A\x08".len()) / 3));
    assert_eq!(comment(&book, "h8 i9"), "later");
    assert_eq!(
        omitted,
        "a line is cut off at a move that renju does not allow (after h8i9)\n\
        a comment is cut: a position holds 65530 bytes of text (after h8)\n\
        a label is left out: only an empty point holds one, and only a short one (on h8 after h8)"
    );
    let mut merged = imported("(;B[hh]C[mine])");
    assert_eq!(merged.merge(&book).unwrap(), 1);
    assert!(comment(&merged, "h8").starts_with("mine\n胜") && comment(&merged, "h8 i9") == "later");

    let (book, omitted) = import("(;AB[cc][cd][ce]AW[oo]PL[B];B[cf])");
    assert!(book.count() == 0 && omitted.starts_with("2 positions are left out"), "{omitted}");
    assert!(omitted.ends_with("(the first with 3 black stones to 1 white, and Black to move)"));
    let (book, omitted) = import("(;AB[cc][cd]AW[oo]PL[B];B[cf])");
    assert_eq!((book.count(), omitted.as_str()), (2, ""));
}
