use super::*;
use crate::GameResult;
use fivefold_rules::testing::points;
use fivefold_rules::{Color, Game, Move, Outcome, Rule, Size};

pub const STUDY: &str = "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[Soosyrv-8]AB[aa][ab]C[One\n\\] \\\\ two]DT[2020]PB[甲]PL[W]RE[B+R]\
    ;W[hh]LB[ii:a:b][jj:2]TR[hh]\n(;B[ii];W[]\n(;B[cc])\n(;AE[aa]C[What if]))\n(;B[jj]XX[own]))\n";

#[test]
fn a_study_is_written_as_it_was_read() {
    assert_eq!(text(&read(STUDY), Format::Sgf), STUDY);
    let record = read(STUDY);
    assert_eq!(record.root().comment(), Some("One\n] \\ two"));
    let game = record.game().unwrap();
    assert_eq!((game.rule(), game.history().len(), game.stones().count()), (Rule::Renju, 4, 5));
    assert_eq!(record.nodes().count(), 7);
}

#[test]
fn an_unescaped_bracket_stays_in_its_name() {
    for name in ["[team]Ann", "Ann[team]", "[a][b] Ann", "[team] ann [x]", "[队]甲", "[a](b)", "^_^]"] {
        for after in ["PW[Ben];B[hh])", "\nPW[Ben]\n(;B[hh]))"] {
            let record = read(format!("(;PB[{name}]{after}"));
            assert_eq!((players(&record), main_line(&record).as_str()), ([name, "Ben"], "h8"));
        }
    }
    let record = read("(;B[hh]C[an open [ is legal]LB[aa:[][bb:x];W[ii]C[[]) mail footer");
    assert_eq!((main_line(&record).as_str(), record.root().labels().count()), ("h8i9", 2));
    assert!(error("(;C[x] junk ;B[hh])").contains("no property"), "a move is never swallowed");
}

#[test]
fn line_breaks_are_soft_after_a_backslash() {
    for line_break in ["\n", "\r", "\r\n", "\n\r"] {
        let record = read(format!("(;PB[An\\{line_break}n]C[a{line_break}b])"));
        assert_eq!((players(&record)[0], record.root().comment()), ("Ann", Some("a\nb")));
    }
}

#[test]
fn rules_are_named_in_many_ways() {
    let rule = |name: &str| read(format!("(;GM[1]RU[{name}])")).rule();
    for name in
        ["4", "RENJU", "RIF", "Yamaguchi", "Soosyrv-8", "Soosõrv N", "Taraguchi-10", "Renju (classic)"]
    {
        assert_eq!(rule(name), Some(Rule::Renju), "{name}");
    }
    assert_eq!(["Swap2", "Gomoku Pro", "standard gomoku"].map(rule), [Some(Rule::Standard); 3]);
    assert_eq!(
        ["Jonsson", "basicruleFREESTYLEvcnruleNOVC", "basicruleSTANDARD", "basicruleRENJUmaxmoves0"]
            .map(rule),
        [Rule::Renju, Rule::Freestyle, Rule::Standard, Rule::Renju].map(Some)
    );
    let titled = |title: &str| read(format!("(;GN[{title}])")).rule();
    let named = ["a-b(W) : Yamaguchi rule", "a-b(B) : Sakata", "Final, Taraguchi-10 rules"];
    assert_eq!(named.map(titled), [Some(Rule::Renju); 3]);
    assert_eq!(["Yamaguchi - Sakata", "Round : 4", "Final: Riffel", "House rule"].map(titled), [None; 4]);
    assert_eq!(read("(;RU[0]GN[a-b : RIF rule])").rule(), Some(Rule::Freestyle));
    assert_eq!(["", "Gomoku"].map(rule), [None; 2]);
    assert_eq!(error("(;RU[Japanese])"), "the rule \"Japanese\" is not known");
    let overruled = Reader::new().rule(Rule::Caro).read(&b"(;RU[Japanese])"[..]).only().unwrap();
    assert!(text(&overruled, Format::Sgf).ends_with("RU[9])\n"));
}

#[test]
fn results_are_named_in_many_ways() {
    let result = |text: &str| read(format!("(;RE[{text}])")).result();
    let black = Some(GameResult::Win(Color::Black));
    assert_eq!(
        ["B+R", "b+1", "1 - 0", "黑胜", "白超时负", "White resigned, Black wins"].map(result),
        [black; 6]
    );
    assert_eq!(["W+T", "0-1", "白胜"].map(result), [Some(GameResult::Win(Color::White)); 3]);
    assert_eq!(["0", "Draw", "B+Draw", "1/2-1/2", "和棋"].map(result), [Some(GameResult::Draw); 5]);
    assert_eq!(["?", "Void", "Black to play"].map(result), [None; 3]);
}

#[test]
fn tt_is_a_pass_where_it_is_no_point() {
    assert_eq!(main_line(&read("(;GM[5];Black[hh];W[tt];B[])")), "h8passpass");
    assert_eq!(main_line(&read("(;B[tt]SZ[20])")), "t20");
    let large = Reader::new().size(Size::new(20, 20).unwrap());
    assert_eq!(main_line(&large.read(&b"(;B[tt])"[..]).only().unwrap()), "t20");
    let closed = read("(;B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae];W[];B[])").game().unwrap();
    assert_eq!(closed.outcome().and_then(Outcome::winner), Some(Color::Black));
}

#[test]
fn text_is_decoded_by_mark_declaration_or_detector() {
    let name = |bytes: &[u8]| players(&read([b"(;", bytes, b";B[hh])"].concat()))[0].to_owned();
    assert_eq!(name(b"PB[J\xFCrgen M\xFCller]"), "Jürgen Müller");
    assert_eq!(name(b"PB[Ren\xE9]"), "René");
    assert_eq!(name(&encoding_rs::GBK.encode("PB[王小明]EV[全国五子棋锦标赛]").0), "王小明");
    assert_eq!(name(&encoding_rs::WINDOWS_1251.encode("PB[Владимир Сушков]").0), "Владимир Сушков");
    assert_eq!(name(b"CA[GBK]PB[\x81\x5D]"), "乚", "its second byte is a bracket");
    let overruled =
        Reader::new().encoding("koi8-r").unwrap().read(&b"(;CA[UTF-8]PB[\xF1])"[..]).only().unwrap();
    assert_eq!(players(&overruled)[0], "Я");
    assert!(read(b"(;CA[UTF-8]PB[\xF1])").notes()[0].contains("not valid UTF-8"));
}

#[test]
fn stones_may_be_set_up_anywhere() {
    let game = read("(;SZ[22:9]AB[aa:bb]AW[cc];AE[aa])").game().unwrap();
    assert_eq!(
        (game.size(), game.stones().count(), game.to_move()),
        (Size::new(22, 9).unwrap(), 4, Color::White)
    );
    let game = read("(;B[hh];AW[aa][bb];B[ii])").game().unwrap();
    assert_eq!((game.stones().count(), game.moves()), (4, &points("i9")[..]));
}

#[test]
fn only_a_double_three_or_four_stands_unclaimed() {
    let renju = |moves: &str| Reader::new().rule(Rule::Renju).read(moves.as_bytes()).only().unwrap().game();
    let fork = "f8a1g8a3h6a5h7a7h8";
    assert!(matches!(renju(fork).unwrap().outcome(), Some(Outcome::Foul(..))));
    assert!(matches!(renju(&format!("{fork}pass")).unwrap().outcome(), Some(Outcome::Foul(..))));
    assert_eq!(renju(&format!("{fork}a9")).unwrap().outcome(), None);
    assert!(renju("c8a1d8a3e8a5g8a7h8a9f8a11").unwrap_err().to_string().contains("an overline"));
}

#[test]
fn a_record_is_edited_within_the_rules() {
    let mut record = Record::from(&Game::new(Rule::Renju, Size::default()));
    let root = record.root().id();
    let centre = record.add_move(root, "h8".parse().unwrap()).unwrap();
    assert_eq!(record.add_move(root, "h8".parse().unwrap()).unwrap(), centre);
    assert_eq!(
        record.add_move(centre, "h8".parse().unwrap()).unwrap_err().to_string(),
        "move 2: h8 is occupied"
    );
    record.add_move(centre, Move::Pass).unwrap();
    for (point, label) in [("a1", "old"), ("b1", "gone"), ("a1", "new"), ("b1", "")] {
        record.set_label(centre, point.parse().unwrap(), label).unwrap();
    }
    assert!(record.set_label(centre, "z1".parse().unwrap(), "off").is_err());
    record.set_info(Info::White, "Ben").unwrap();
    record.set_result(Some(GameResult::Draw)).unwrap();
    assert_eq!(
        text(&record, Format::Sgf),
        "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4]PW[Ben]RE[0];B[hh]LB[aa:new];W[])\n"
    );
}
