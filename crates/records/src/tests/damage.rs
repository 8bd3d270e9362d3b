//! Files with a bad byte, a cut end or a move that forfeits.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

use super::*;
use crate::{GameResult, Node};
use fivefold_rules::Color;

const CHINESE: &str = "黑棋必胜，白棋没有防守的办法。这是最强的防守";

#[test]
fn a_bad_byte_costs_only_its_own_character() {
    for (encoding, comment) in [
        (UTF_8, CHINESE),
        (UTF_8, "Jürgen Müller, Göteborg"),
        (UTF_8, "Jürgen"),
        (UTF_8, "Чёрные выигрывают"),
        (GBK, CHINESE),
        (BIG5, "黑棋必勝，白棋沒有防守的辦法。這是最強的防守"),
        (SHIFT_JIS, "この手で黒の勝ちになります。白には受けがありません"),
        (EUC_KR, "흑이 이기는 수입니다. 백은 막을 수 없습니다"),
    ] {
        for bad in [&b"a\xFFb"[..], b"a\x81 b", b"a\xE3"] {
            let bytes = [b"(;B[hh]C[", bad, b"];W[ii]C[", &encoding.encode(comment).0, b"];B[jj])"].concat();
            let record = read(bytes);
            let comments: Vec<_> = record.nodes().filter_map(Node::comment).collect();
            let case = format!("{} {}", encoding.name(), bad.escape_ascii());
            assert_eq!((main_line(&record).as_str(), comments[1]), ("h8i9j10", comment), "{case}");
            assert_eq!(comments[0].matches('\u{FFFD}').count(), 1, "{case}");
            assert!(record.notes()[0].contains("--encoding"), "{case}");
        }
    }
}

#[test]
fn text_of_one_byte_a_letter_is_not_taken_for_damage() {
    for (encoding, comment) in [
        (WINDOWS_1251, "Владимир Сушко"),
        (WINDOWS_1251, "Чёрные выигрывают серией четвёрок, у белых нет защиты"),
        (WINDOWS_1252, "Jürgen Müller, Göteborg, café"),
    ] {
        let record = read([b"(;C[", &encoding.encode(comment).0[..], b"])"].concat());
        assert_eq!((record.root().comment(), record.notes()), (Some(comment), &[][..]));
    }
}

#[test]
fn a_bad_byte_in_xml_costs_no_game() {
    let xml = b"<database><player id='1' name='J\xFCrg \xC3\xA9'/><game black='1'><move>h8</move></game>\
        <game><move>i9</move></game></database>";
    let games: Vec<_> = read_named("a.rif", xml).into_iter().map(Result::unwrap).collect();
    assert_eq!(players(&games[0])[0], "J\u{FFFD}rg é");
    assert!(games[0].notes()[0].contains("not valid UTF-8") && games[1].notes().is_empty());
}

#[test]
fn a_line_that_is_cut_is_no_move() {
    let whole = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,40\n10,12,500";
    for length in whole.len() - 7..=whole.len() {
        let record = read(&whole[..length]);
        let has_point = whole[..length].contains("10,12,");
        assert_eq!(main_line(&record), if has_point { "h8i9j12" } else { "h8i9" }, "{}", &whole[..length]);
        assert_eq!(record.notes().iter().any(|note| note.contains("cut short")), !has_point);
    }
    assert_eq!(main_line(&read("Piskvorky 15x15\n8,8\n10,1")), "h8j1", "no line has a time");
    assert_eq!(main_line(&read("A\nB\n7,7,0\n8,8,9\n9,1")), "h8i9");
    assert_eq!(main_line(&read("A\nB\n7,7,0\n8,8,9\n9,1\n")), "h8i9j2");
}

#[test]
fn a_last_move_that_forfeits_ends_the_game() {
    for (last, why) in
        [("8,8,70", "h8 is occupied"), ("0,0,70", "off the board"), ("16,3,70", "off the board")]
    {
        let record =
            read(format!("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\n{last}\nA.zip\nB.zip\n-1\n2,Renju\n"));
        assert_eq!(record.game().unwrap().moves(), fivefold_rules::testing::points("h8i9"));
        assert_eq!(record.result(), Some(GameResult::Win(Color::White)));
        assert!(record.notes()[0].starts_with("move 3: ") && record.notes()[0].contains(why));
    }
    assert!(error("Piskvorky 15x15\n8,8,0\n8,8,0\n9,9,0\nA\nB\n").contains("move 2: h8 is occupied"));
}
