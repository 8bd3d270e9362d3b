//! Bad input, and input past the limits.

use std::io::{self, Read};

use super::*;
use crate::RecordError;
use crate::fuzz::check_records;
use crate::limits::MAX_NODES;

#[test]
fn errors_name_the_move_and_the_cause() {
    let long = "a1".repeat(100_000);
    for (text, cause) in [
        ("h8i9h8", "move 3: h8 is occupied"),
        ("h8 p1", "move 2: p1 is off the 15x15 board"),
        ("h8 hello", "move 2: \"hello\" is not a point"),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10: the game is over"),
        ("0,0, 1", "move 2: the offset \"1\" has no partner"),
        ("0,0, -8,0", "move 2: the offset \"-8,0\" is not on"),
        ("Piskvorky 15x15\n8,8,0\n0,0,0\n", "move 2: 0,0 is off the board"),
        ("Piskvorky 15x15\n8,8,0\n9:9\n7,7,0\n", "move 2: \"9:9\" is not x,y,time"),
        ("Piskvorky 15x15\n8,8,0\nA\nB\n-1\nPiskvorky 15x15\n8,8,0\n", "a second game"),
        ("Piskvorky 15x15\nh8\ni9\n", "move 1: \"h8\" is not x,y,time"),
        ("renjuportal.com/board?mvs=77f0", "move 2: \"f0\" is not two digits"),
        ("Piskvorky 99x99, 0:0, 0\n", "the header: bad size"),
        ("15\n15\n2\n7 7\n", "counts 2 moves, but 1 follow"),
        ("[\"h8\", \"i9\"", "cut short"),
        ("(;B[hh];B[ii])", "move 2: Black plays out of turn"),
        ("(;B[hh];W[i])", "move 2: \"i\" is not two letters"),
        ("(;GM[3];B[e2e4])", "another game"),
        ("(;AB[pp])", "p16 is off the 15x15 board"),
        ("(;B[hh];W[ii", "cut short"),
        ("(;B[hh]", "cut short"),
        ("<database><games><game><move>h8", "cut short"),
        (&long, "more moves than any board"),
    ] {
        assert!(error(text).contains(cause), "{cause}: {}", error(text));
    }
}

#[test]
fn a_file_that_is_no_record_is_one_error() {
    let prose = "The A4 page\nsays nothing\n".repeat(500);
    let table = "1,2,300\n".repeat(500);
    let rng = &mut fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..20_000).map(|_| rng.u8(..)).collect();
    let texts =
        ["", " \n", "# a comment", "*", "1-0", "white", "[]", "{}", "[core]\nbare = true", "[[7, 7]]"];
    let more = ["<html><p>h8</p></html>", "<database/>", "https://example.com/#/", "h\08\0", &prose, &table];
    let like_games = [
        "<database><game/><game/></database>",
        "<database><game id='1' black='Ann'><moves>h8 i9</moves></game></database>",
        "<game><move x='7' y='7'/></game>",
        "<games><game><board><row/></board></game></games>",
        "<html><br><p>h8</html>",
        "sizes=[1, 2, 3,]",
        "https://renjuportal.com/puzzle/1/",
    ];
    for bytes in texts.iter().chain(&more).chain(&like_games).map(|text| text.as_bytes()).chain([&noise[..]])
    {
        assert!(
            error(bytes).starts_with("not a game record: "),
            "{}: {}",
            bytes.escape_ascii(),
            error(bytes)
        );
    }
}

#[test]
fn text_named_like_a_library_is_no_library() {
    assert!(matches!(read_named("a.lib", b"xyz is text")[..], [Err(RecordError::NotARecord(_))]));
}

#[test]
fn what_is_passed_over_in_sgf_is_noted() {
    assert!(read("(;B[hh]);W[ii])").notes()[0].contains("\";W[ii])\" after the game"));
    assert!(read("(;RE[abandoned];B[hh])").notes()[0].contains("not understood"));
    assert!(read("(;RE[Void];B[hh])\r\n\u{1A}").notes().is_empty());
}

#[test]
fn any_number_of_comments_may_come_first() {
    assert_eq!(main_line(&read("# note\n".repeat(100_000) + "h8i9j7")), "h8i9j7");
}

#[test]
fn input_past_a_limit_is_refused() {
    let refusal = |start: &str, endless: u8| match Reader::new()
        .read(start.as_bytes().chain(io::repeat(endless)))
        .only()
    {
        Err(RecordError::TooLarge(limit)) => limit,
        other => panic!("{start}: {:?}", other.err()),
    };
    assert_eq!(refusal("(;C[", b'a'), "the limit is 200 million bytes");
    assert!(refusal("<database><game><move>", b'a').contains("in one element"));
    assert!(error(format!("({})", ";".repeat(MAX_NODES + 2))).contains("10 million nodes"));
    let entries = b"\x78\0".repeat(MAX_NODES + 2);
    assert!(read_named("a.lib", &entries).remove(0).unwrap_err().to_string().contains("10 million nodes"));
    assert!(error(format!("(;C[{}])", "a".repeat(10_000_001))).contains("in one comment"));
    assert!(error("a1".repeat(500_001)).contains("in a line"));
    assert!(error("(;".repeat(3000)).contains("2000 variations"));
    assert!(error(format!("(;AB{})", "[aa:zz]".repeat(10))).contains("values in one node"));
    assert!(error("<database>".repeat(100)).contains("levels of XML"));
}

#[test]
fn a_rif_file_is_read_only_as_far_as_it_is_asked_for() {
    let games = format!("<database>{}", "<game><move>h8</move></game>".repeat(10_000));
    let mut source = games.as_bytes();
    assert_eq!(Reader::new().read(&mut source).take(10).flatten().count(), 10);
    assert!(source.len() > games.len() * 9 / 10);
}

#[test]
fn damaged_files_never_panic_and_what_is_read_is_kept() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut seeds: Vec<Vec<u8>> =
        formats::FORMS.iter().chain([&sgf::STUDY]).map(|&form| form.into()).collect();
    seeds.extend([renlib::sample(), renlib::sample(), vec![3, 112, 0xF0, 7], diagram::BOARD.into()]);
    let mut survivors = 0;
    for _ in 0..5000 {
        let mut bytes = seeds[rng.usize(..seeds.len())].clone();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            let byte = if rng.bool() { rng.u8(..) } else { bytes[rng.usize(..bytes.len())] };
            if rng.bool() { bytes[at] = byte } else { bytes.insert(at, byte) }
        }
        survivors += check_records(&bytes);
    }
    assert!(survivors > 500, "{survivors}");
}
