//! The formats that hold one line of play.

use super::*;
use crate::{GameResult, RecordError};
use fivefold_rules::{Color, Rule, Size};

const MOVES: &str = "h8i9j10a1o15";
pub const RIF: &str = r#"<?xml version="1.0"?>
<database><rules><rule id="1" name="Classic" category="1"><info>x</info></rule>
<rule id="2" name="Gomoku - Swap 2" category="2"/><rule id="3" name="Pente" category="3"/></rules>
<players><player id="7" name="Ann" surname="&#197;s &amp; Co"/><player id="9" surname="Ben"/></players>
<tournaments><tournament id="4" name="Open" start="2020-02-03" rule="2"/></tournaments>
<games><game id="1" tournament="4" round="2" rule="1" black="7" white="9" bresult="0.5" alt="g7" swap="R">
<move>h8 i9 j10
a1 o15</move><info>a &lt; b</info></game></games></database>"#;
pub const FORMS: [&str; 23] = [
    MOVES,
    "H8, I9, J10, A1, O15",
    "h8_i9_j10_a1_o15",
    "1. h8 i9\n2. j10 a1\n3. o15\n1-0",
    "1. h8 i9 2. j10\na1 3. o15",
    "0,0, 1,1, 2,2, -7,-7, 7,7",
    "https://www.gomocalc.com/#/h8i9j10a1o15",
    "[\"h8\", \"i9\",\n \"j10\", \"a1\", \"o15\"]",
    "[[\"h8\",\"i9\",\"j10\",\"a1\",\"o15\"]]",
    "(;GM[4]SZ[15]PB[Ann]C[a \\] (;B[aa\\])];B[hh];W[ii](;B[jj];W[aa];B[oo])(;B[bb]))",
    "(;5A[x];B[hh](;W[ii](;B[jj](;W[aa];B[oo];))))",
    "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,10\n10,10\n1,1,5\n15,15,7\nA.zip\nB.zip\n-1\n1,Renju\n",
    "[Black \"Ann\"]\n[GameType \"61,15\"]\n\n1. h8 i9 2. j10 white 3. -- a1 4.\no15 1-0\n",
    "Cup, 1999=[Ann,Ben,+,8899AA11FF,,-,Good, short]\n",
    "15\n15\n5\n7 7\n6 8\n5 9\n14 0\n0 14\n",
    "Ann\nBen\n7,7,0\n8,8,15\n9,9,0\n0,0\n14,14,3\n",
    RIF,
    "https://renjuportal.com/board?mvs=7786950ee0",
    "v1.renjuportal.com/board/?lang=en&mv=7786950ee0#top",
    "[\"h8i9j10a1o15\"]",
    "['h8 i9, j10 a1 o15']",
    "{[C5][Ann][Ben][先手胜][2023.07.30 14:00 合肥][Cup];B(H,8);W(I,9)MARK[1];\nB(J, 10);W(A,1);B(O,15)}",
    "<offline><games><game><winner>black</winner><board>h8 i9 j10 a1 o15</board></game></games></offline>",
];

#[test]
fn every_form_gives_the_same_game_however_it_is_saved() {
    for form in FORMS {
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{form}").encode_utf16().flat_map(bytes).collect();
        let mut variants: Vec<Vec<u8>> = [
            form.to_owned(),
            form.to_uppercase().replace("<?XML", "<?xml"),
            form.to_lowercase(),
            form.replace('\n', "\r"),
            format!("\u{FEFF}\r\n{}\r\n\r\n", form.replace('\n', " \r\n\r\n")),
        ]
        .map(String::into_bytes)
        .into();
        variants.extend([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]);
        for variant in variants {
            assert_eq!(main_line(&read(variant)), MOVES, "{form}");
        }
    }
}

#[test]
fn a_title_is_skipped_with_a_note() {
    for form in &FORMS[..15] {
        let record = read(format!("Club night (final)\n\n{form}"));
        assert_eq!(main_line(&record), MOVES, "{form}");
        assert_eq!(record.notes(), ["the title \"Club night (final)\" is skipped"]);
    }
}

#[test]
fn a_code_fence_is_skipped() {
    for form in &FORMS[..15] {
        assert_eq!(main_line(&read(format!("```text\n{form}\n```\n"))), MOVES, "{form}");
    }
}

#[test]
fn collections_give_each_game_and_go_on_after_a_bad_one() {
    let tagged = FORMS[12];
    let games = "<game><move>h8</move></game><game><move>h8 what</move></game><game><move/></game>";
    for text in [
        "(;B[hh])\n(;B[h])(;B[aa])".to_owned(),
        format!("{tagged}\n[A \"b\"]\nh8 h8\n{tagged}"),
        format!("{MOVES}\nh8h8\n{MOVES}"),
        "[[\"h8\"], [\"h8\", \"x\"],\n[\"a1\"]]".to_owned(),
        "[\"h8i9\",\n\"h8h8\", \"a1\"]".to_owned(),
        "{[C5];B(H,8)}\n{[C5][A;B(H,8)}{[C5][][];B(A,1);}".to_owned(),
        "<a><game><board>h8</board></game><game><moves>h8</moves></game><game><board/></game></a>".to_owned(),
        ",=[,,,88,,,]\n,=[,,,880,,,]\n,=[,,,8800,,,]".to_owned(),
        format!("<database><games>{games}</games></database>"),
    ] {
        let results = read_named("games", text.as_bytes());
        let is_legal = results.into_iter().map(|record| record.and_then(|record| record.game()).is_ok());
        assert_eq!(is_legal.collect::<Vec<_>>(), [true, false, true], "{text}");
    }
}

#[test]
fn playok_names_and_results_follow_the_swap() {
    for (moves, is_swapped) in [
        ("1. h8 g9 2. h9 white 3. -- h7 4. a1", false),
        ("1. h8 g9 2. h9 black 3. h7 a1", true),
        ("1. h8 g9 2. h9 h7 3. -- a1 4. white -- 5. a2", true),
        ("1. h8 g9 2. h9 h7 3. -- a1 4. black a2", false),
        ("1. h8 g9 2. h9 h7", false),
    ] {
        let record =
            read(format!("[Date \"2020.01.02\"]\n[Black \"A\"]\n[White \"B\"]\n[Result \"0-1\"]\n{moves}"));
        let (names, winner) =
            if is_swapped { (["B", "A"], Color::Black) } else { (["A", "B"], Color::White) };
        assert_eq!((players(&record), record.result()), (names, Some(GameResult::Win(winner))), "{moves}");
        assert_eq!(record.info(Info::Date), Some("2020-01-02"));
    }
}

#[test]
fn kurnik_offers_are_not_moves() {
    for (moves, line) in [
        ("1. h8 -- 2. h9 -- 3. h6 white 4. -- i8 5. j7 -- 6. i7 j7 7. -- a1", "h8h9h6i8j7a1"),
        ("1. h8 -- 2. h9 -- 3. h6 black 4. i8 j7 5. -- i7 6. i7 -- 7. j7", "h8h9h6i8i7j7"),
        ("1. h8 -- 2. h9 -- 3. h6 black 4. i8 j7 5. -- i7 1-0", "h8h9h6i8"),
    ] {
        let record = read(format!("[Black \"A\"]\n{moves}"));
        assert_eq!(main_line(&record), line);
        assert!(text(&record, Format::Sgf).contains("FO[j7,i7]"));
    }
}

#[test]
fn a_rif_game_is_resolved_through_the_tables() {
    assert_eq!(
        text(&read(RIF), Format::Sgf),
        "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4]C[a < b]DT[2020-02-03]EV[Open]FO[g7]PB[Ann Ås & Co]PW[Ben]RE[0]RO[2]SW[R]\
         ;B[hh];W[ii];B[jj];W[aa];B[oo])\n"
    );
    assert_eq!(read(RIF.replace("rule=\"1\"", "")).rule(), Some(Rule::Standard), "the tournament's");
    let pente = RIF.replace("rule=\"1\"", "rule=\"3\"");
    assert_eq!(error(&pente), "the rule \"Pente\" is not known");
    assert!(Reader::new().rule(Rule::Caro).read(pente.as_bytes()).only().is_ok());
    let declared =
        b"<?xml version='1.0' encoding='windows-1251'?><database><player id='1' name='\xC8\xE2\xE0'/>\
        <game black='1'/></database>";
    assert_eq!(players(&read(declared))[0], "Ива");
}

#[test]
fn a_championship_record_has_a_heading() {
    assert_eq!(
        text(
            &read("{[C5][[a]甲队][乙队][后手胜][2023.07.30 14:00 合肥][杯];B（H，8）;W(I,9)MARK[-1]}"),
            Format::Sgf
        ),
        "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4]DT[2023-07-30]EV[杯]PB[[a\\]甲队]PC[合肥]PW[乙队]RE[W+];B[hh];W[ii]C[MARK[-1\\]])\n"
    );
    assert!(error("{[C6][A][B];B(J,10)}").contains("another game"));
    assert!(error("{[C5][A][B];B(J,10);W(K,1").contains("move 2"));
    assert!(error("{[C5][A][B];B(J,10)").contains("cut short"));
}

#[test]
fn a_renjuoffline_game_has_players_a_winner_and_a_rule() {
    let game = |more: &str| {
        read(format!("<r><game><black>Ann</black><white>Ben</white><board>h8</board>{more}</game></r>"))
    };
    let won = game("<winner>white</winner><rule>1</rule>");
    assert_eq!((players(&won), won.result()), (["Ann", "Ben"], Some(GameResult::Win(Color::White))));
    assert_eq!([won.rule(), game("<rule>Gomoku</rule>").rule()], [Some(Rule::Renju), Some(Rule::Standard)]);
    assert_eq!(game("<winner>unknown</winner>").result(), None);
}

#[test]
fn pairs_that_could_count_from_the_corner_get_a_note() {
    assert_eq!(
        read("2,3").notes(),
        ["pairs are read as offsets from the centre, so 2,3 is j11; the protocol's 2,3 is c4"]
    );
    assert!(read("2,3, -1,0").notes().is_empty());
}

#[test]
fn a_bdt_line_has_players_a_result_and_passes() {
    let record = read("Cup, 1999=[Ann,Ben,-,880099,,R,Good, short]");
    assert_eq!((main_line(&record).as_str(), players(&record)), ("h8passi9", ["Ann", "Ben"]));
    assert_eq!(record.result(), Some(GameResult::Win(Color::White)));
    assert_eq!((record.info(Info::Event), record.root().comment()), (Some("Cup, 1999"), Some("Good, short")));
}

#[test]
fn a_pos_file_is_told_from_text() {
    let line = |name, bytes: &[u8]| main_line(&read_named(name, bytes).remove(0).unwrap());
    assert_eq!(line("game", &[4, 112, 0, 0xF0, 224]), "h8a15passo1");
    // The count of 35 is `#`, which would start a comment.
    let printable: Vec<u8> = [35].into_iter().chain(60..95).collect();
    assert!(line("game.POS", &printable).starts_with("a11b11"));
    assert_eq!(line("openings.pos", b"h8i9\n"), "h8i9");
    assert!(read_named("game.pos", &[3, 112]).remove(0).is_err());
}

#[test]
fn sizes_come_from_the_header_or_the_format() {
    assert_eq!(read(FORMS[15]).size(), Size::new(20, 20).unwrap());
    assert_eq!(read("A\nB\n21,3,0\n").size(), Size::new(22, 22).unwrap());
    let record = read("9\n20\n1\n0 19\n");
    assert_eq!((record.size(), main_line(&record).as_str()), (Size::new(20, 9).unwrap(), "t9"));
}

#[test]
fn gomocup_keeps_facts_in_file_names() {
    let named = |name, text: &str| read_named(name, text.as_bytes()).remove(0).unwrap();
    assert_eq!(players(&named("0102AnBe01.rec", FORMS[15])), ["Ann", "Ben"]);
    assert_eq!(players(&named("0102AnBe02.rec", FORMS[15])), ["Ben", "Ann"]);
    let archived = named("0_3_7_2.psq", FORMS[11]);
    assert_eq!(
        (archived.rule(), archived.result()),
        (Some(Rule::Renju), Some(GameResult::Win(Color::White)))
    );
    assert_eq!(named("game.psq", FORMS[11]).result(), None, "the trailer's digit is no colour");
}

#[test]
fn a_link_is_read_as_the_site_reads_it() {
    let record = read("gomocalc.com/#/a1b1a1a2b2a3b3a4b4a5b5");
    assert_eq!((main_line(&record).as_str(), record.notes().len()), ("a1b1a2b2a3b3a4b4a5", 2));
}

#[test]
fn a_written_psq_names_no_engine() {
    assert_eq!(
        text(&read("h8i9"), Format::Psq),
        "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,9,0\nhomo-1\nhomo-2\n-1\n0,unstated\n"
    );
    let record = read("(;RU[Renju]PB[1]PW[7,7\n.exe]RE[W+T];B[hh]MT[40])");
    let written = text(&record, Format::Psq);
    assert_eq!(written, "Piskvorky 15x15, 0:0, 0\n8,8,40\nhomo- 1\nhomo-7,7 .exe\n-1\n2,renju\n");
    let copy = read(written);
    assert_eq!(
        (players(&copy), copy.result(), copy.rule()),
        (["1", "7,7 .exe"], record.result(), record.rule())
    );
    assert_eq!(players(&read(write(&read("h8"), Format::Psq).0)), ["", ""]);
}

#[test]
fn a_psq_of_the_first_release_still_opens() {
    let record = read("Piskvorky 20x20, 11:11, 0\n8,8,0\n20,20,0\nAnn\nBen\n-1\n0,caro6\n");
    assert_eq!((main_line(&record).as_str(), players(&record)), ("h8t20", ["Ann", "Ben"]));
    assert_eq!((record.rule(), record.result()), (Some(Rule::Caro6), None));
}

#[test]
fn a_writer_says_what_it_cannot_hold() {
    let record = read("(;SZ[9]RU[1]PB[A]DT[x]RE[0]TR[aa];B[aa]C[a]LB[bb:1](;W[];B[cc])(;W[bb]C[b]))");
    let tree = ["1 variation", "2 comments", "1 label"];
    let lost = |format| write(&record, format).1;
    assert_eq!(lost(Format::Sgf), [""; 0]);
    assert_eq!(write(&read("(;RU[Renju];B[hh])"), Format::Lib).1, [""; 0]);
    assert_eq!(write(&read("(;RU[0];B[hh])"), Format::Lib).1, ["the rule"]);
    assert_eq!(
        lost(Format::Lib),
        ["the players", "the date", "the result", "the rule", "the size", "SGF's TR"]
    );
    assert_eq!(lost(Format::Moves), [tree.map(String::from).into(), lost(Format::Lib)].concat());
    let rest = ["the pass at move 2 and all after it", "the date", "the result", "SGF's TR"];
    assert_eq!(lost(Format::Psq), [&tree[..], &rest].concat());
    assert_eq!(write(&read("(;FF[4]AP[x]SZ[15]RU[0]PB[ ];B[hh])"), Format::Moves).1, [""; 0]);
    for composed in ["(;AB[aa];W[hh])", "(;PL[W])", "(;W[hh])"] {
        assert!(matches!(read(composed).write(Format::Psq, Vec::new()), Err(RecordError::Unwritable(_))));
    }
}
