use super::*;
use crate::fuzz::outline;
use crate::{Node, NodeId};
use fivefold_rules::{Point, Rule};

fn library(minor: u8, entries: &[u8]) -> Vec<u8> {
    [b"\xFFRenLib\xFF\x03", &[minor][..], &[0xFF; 10], entries].concat()
}

/// A root with a comment; h8; then i9 with a label and a marked pass, h9 with a bare body, and a label on a1.
pub fn sample() -> Vec<u8> {
    library(
        4,
        b"\0\x08Title\x08One\r\nTwo\0\0\x78\x04\x69\x81\0\x01a\0\0\x50\x68\xC8\x08Body\0\xE1\x43\0\x01zz\0\0",
    )
}

/// The SGF after its fixed start.
fn sgf(record: &Record) -> String {
    text(record, Format::Sgf).trim_end().replace("(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4]", "")
}

fn through_sgf(bytes: &[u8]) -> Vec<u8> {
    write(&read(text(&read(bytes), Format::Sgf)), Format::Lib).0
}

#[test]
fn every_part_of_an_entry_survives_sgf() {
    assert_eq!(
        sgf(&read(sample())),
        "C[Title\nOne\nTwo];B[hh]LB[ii:a][aa:zz]RL[start]\n(;W[ii];B[]HO[1])\n(;W[hi]C[Body]RL[untitled]))"
    );
    assert_eq!(through_sgf(&sample()), sample());
    assert_eq!(write(&read(sample()), Format::Lib).1, [""; 0]);
    assert_eq!(write(&read("h8i9"), Format::Lib).0, library(0, b"\x78\0\x69\x40"));
}

#[test]
fn files_in_use_are_untidy() {
    assert_eq!(
        main_line(&read(library(0, b"\0\0\x78\0\x69\0\x07"))),
        "h8i9",
        "a root in 3.0, and a stray byte"
    );
    assert_eq!(main_line(&read_named("old.LIB", b"\x78\0\x69\x40").remove(0).unwrap()), "h8i9", "no header");
    assert_eq!(read(library(0, b"\x78\x60sm|r\xE7\0")).main_line().last().unwrap().comment(), Some("smörg"));
    let twins = read(library(0, b"\x78\0\x69\x88a\0\x11\x40\x69\x08b\0\x12\x40"));
    assert_eq!(sgf(&twins), ";B[hh];W[ii]C[a\nb]\n(;B[an])\n(;B[bn]))");
    for cut in [&b"\x78\x80\x69\0"[..], b"\x78\x08no end"] {
        assert!(read(library(0, cut)).notes()[0].contains("cut short"));
    }
    assert_eq!(error(library(0, b"\x78\0\x10\0")), "node 2: the byte 16 is no point");
    assert!(error(library(5, b"")).contains("version 3.5"));
}

#[test]
fn a_code_page_is_found_despite_a_bad_string_and_is_kept() {
    let comments = ["黑棋必胜，白棋无法防守", "这是最强的防守", "此后黑棋连续冲四取胜"];
    let mut entries = Vec::new();
    let texts = comments.map(|comment| encoding_rs::GBK.encode(comment).0.into_owned());
    for (point, text) in (1..).zip(texts.iter().chain([&b"\xF6 \xD6 ".to_vec()])) {
        entries.extend([&[point, 0x08], &text[..], &[0, 0]].concat());
    }
    let record = read(library(0, &entries));
    assert_eq!(record.nodes().filter_map(Node::comment).take(3).collect::<Vec<_>>(), comments);
    assert!(record.notes()[0].contains("not valid GBK"));
    let back = through_sgf(&library(0, &entries));
    assert!(back.windows(texts[0].len()).any(|window| window == texts[0]));
    assert_eq!(outline(&read(back)), outline(&record));
}

#[test]
fn what_a_library_has_no_entry_for_becomes_moves() {
    let (bytes, lost) =
        write(&read("(;AB[aa][bb][cc]AW[dd]PL[B];B[ee];C[Later](;B[ff])(;W[gg]))"), Format::Lib);
    assert_eq!(lost, ["set-up stones, which become moves and passes"]);
    assert_eq!(sgf(&read(bytes)), ";B[aa];W[dd];B[bb];W[];B[cc];W[];B[ee]C[Later]\n(;W[];B[ff])\n(;W[gg]))");
    for unwritable in ["(;SZ[20];B[pp])", "(;B[aa];AE[aa])"] {
        assert!(read(unwritable).write(Format::Lib, Vec::new()).unwrap_err().to_string().contains("use SGF"));
    }
}

#[test]
fn random_trees_survive_both_formats() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let pieces = ["a", "\n", "]", "[", "\\", ":", "é", "胜", " ", ";B[aa]", ")"];
    for _ in 0..200 {
        let mut record = Record { rule: Some(Rule::Freestyle), ..Record::default() };
        let mut nodes = vec![NodeId::ROOT];
        for _ in 0..30 {
            let node = nodes[rng.usize(..nodes.len())];
            let point = Point::new(rng.u8(6..9), rng.u8(6..9));
            let words: String = (0..rng.usize(..5)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            match rng.u8(..8) {
                0 => record.set_comment(node, &words).unwrap(),
                1 | 2 => record.set_label(node, point, &words).unwrap(),
                3 => nodes.extend(record.add_move(node, fivefold_rules::Move::Pass)),
                _ => nodes.extend(record.add_move(node, point.into())),
            }
        }
        for format in [Format::Sgf, Format::Lib] {
            assert_eq!(outline(&read(write(&record, format).0)), outline(&record), "{}", sgf(&record));
        }
    }
}
