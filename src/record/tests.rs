use super::fuzz::check_records;
use super::*;
use crate::game::testing::{lively_game, points};

const MOVES: &str = "h8i9j10a1o15";
const SGF: &str = "(;GM[4]SZ[15]PB[Ann]C[a \\] (;B[aa\\])];B[hh];W[ii](;B[jj];W[aa];B[oo])(;B[bb]))";
const PSQ: &str =
    "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,10\n10,10\n1,1,5\n15,15,7\nA.zip\nB.zip\n-1\n1,Renju\n";
const PLAYOK: &str = "[Black \"Ann\"]\n[GameType \"61,15\"]\n\n1. h8 i9 2. j10 white 3. -- a1 4.\no15 1-0\n";

fn games(bytes: &[u8]) -> Vec<Result<Game, String>> {
    let game = |record: Result<Record>| record?.game(None, Fouls::Lose);
    read(&decode(bytes), Size::default())
        .map(|record| game(record).map_err(|error| format!("{error:#}")))
        .collect()
}

#[test]
fn every_form_gives_the_same_game_however_it_is_saved() {
    let nested = "(;5A[x];B[hh](;W[ii](;Black[jj](;W[aa];B[oo];W[]))))";
    for form in [
        MOVES,
        "H8, I9, J10, A1, O15",
        "1. h8 i9\n2. j10 a1\n3. o15",
        "0,0, 1,1, 2,2, -7,-7, 7,7",
        SGF,
        nested,
        PSQ,
        PLAYOK,
    ] {
        let utf16 = |bytes: fn(u16) -> [u8; 2], mark: &str| {
            format!("{mark}{form}").encode_utf16().flat_map(bytes).collect()
        };
        let mut variants: Vec<Vec<u8>> = [
            form.to_owned(),
            form.replace("Black[", "B[").to_uppercase(),
            form.replace("Black[", "B[").to_lowercase(),
            form.replace('\n', "\r"),
            format!("\u{FEFF}\r\n{}\r\n\r\n", form.replace('\n', " \r\n\r\n")),
        ]
        .map(String::into_bytes)
        .into();
        variants.extend([
            utf16(u16::to_le_bytes, "\u{FEFF}"),
            utf16(u16::to_be_bytes, "\u{FEFF}"),
            utf16(u16::to_le_bytes, ""),
        ]);
        for variant in variants {
            let [Ok(game)] = &games(&variant)[..] else {
                panic!("{:?}: {:?}", decode(&variant), games(&variant))
            };
            assert_eq!(game.moves(), points(MOVES), "{form}");
        }
    }
}

#[test]
fn headers_give_the_rule_size_and_names() {
    let first = |text| read(text, Size::default()).next().unwrap().unwrap();
    let sgf = first("(;SZ[22:9]RU[9]PW[a\\]b]AB[aa:bb]AW[cc]PL[W])");
    assert_eq!(
        (sgf.rule, sgf.size, sgf.first),
        (Some(Rule::Caro), Size::new(22, 9).ok(), Some(Color::White))
    );
    assert_eq!((sgf.names[1].as_str(), sgf.setup.len()), ("a]b", 5));
    assert_eq!(
        (first(PSQ).rule, first(PSQ).names),
        (Some(Rule::Renju), ["A.zip", "B.zip"].map(String::from))
    );
    assert_eq!(first(PLAYOK).names[0], "Ann");
}

#[test]
fn a_bracket_is_found_in_legacy_encodings() {
    // The second byte of this GBK character is `]`; the é of Windows-1252 stands before a real one.
    for (name, expected) in [(&b"\x81\x5D"[..], "乚"), (b"Ren\xE9", "René")] {
        let bytes = [b"(;PB[", name, b"];B[hh])"].concat();
        let record = read(&decode(&bytes), Size::default()).next().unwrap().unwrap();
        assert_eq!((record.names[0].as_str(), record.moves), (expected, points("h8")));
    }
}

#[test]
fn collections_give_each_game_and_go_on_after_a_bad_one() {
    for text in [
        format!("{SGF}\n(;B[hh];W[hh]){SGF}"),
        format!("{PLAYOK}\n[A \"b\"]\nh8 h8\n{PLAYOK}"),
        format!("{MOVES}\nh8h8\n{MOVES}"),
    ] {
        assert_eq!(
            games(text.as_bytes()).iter().map(Result::is_ok).collect::<Vec<_>>(),
            [true, false, true],
            "{text}"
        );
    }
}

#[test]
fn errors_name_the_move_and_the_cause() {
    let deep = "(;".repeat(100_000);
    let long = "a1".repeat(100_000);
    let cases = [
        ("h8i9h8", "move 3: h8 is occupied"),
        ("h8 p1", "move 2: p1 is off the 15x15 board"),
        ("h8 hello", "move 2: \"hello\" is not a point"),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10: the game is over"),
        ("0,0, 1", "move 2: the offset \"1\" has no partner"),
        ("0,0, -8,0", "move 2: the offset \"-8,0\" is not on"),
        ("Piskvorky 15x15\n8,8,0\n0,0,0\n", "move 2: 0,0 is off the board"),
        ("Piskvorky 15x15\n8,8,0\n9;9\n7,7,0\n", "move 2: \"9;9\" is not x,y,time"),
        ("Piskvorky 99x99, 0:0, 0\n", "the header: bad size"),
        ("(;B[hh];B[ii])", "move 2: Black plays out of turn"),
        ("(;B[hh];W[];B[ii])", "move 2: passing"),
        ("(;B[hh];W[i])", "move 2: \"i\" is not two letters"),
        ("(;B[hh];AB[aa])", "before move 2: stones are set up"),
        ("(;GM[1];B[hh])", "another game"),
        ("(;B[hh];W[ii", "cut short"),
        ("(;B[hh]", "cut short"),
        (&deep, "nested more than 2000"),
        (&long, "more moves than any board"),
    ];
    for (text, cause) in cases {
        let results = games(text.as_bytes());
        assert!(results[0].as_ref().is_err_and(|error| error.contains(cause)), "{cause}: {results:?}");
    }
}

#[test]
fn fouls_stand_only_when_allowed() {
    let record = |text| Record { rule: Some(Rule::Renju), moves: points(text), ..Record::default() };
    let outcomes = |text| {
        [Fouls::Lose, Fouls::StandUnlessLast, Fouls::Stand]
            .map(|fouls| record(text).game(None, fouls).ok().map(|game| game.outcome().is_some()))
    };
    assert_eq!(outcomes("f8a1g8a3h6a5h7a7h8"), [Some(true), Some(true), Some(false)]);
    assert_eq!(outcomes("f8a1g8a3h6a5h7a7h8a9"), [None, Some(false), Some(false)]);
}

#[test]
fn written_games_read_back_and_damaged_files_never_panic() {
    let (rng, mut survivors) = (&mut fastrand::Rng::with_seed(1), 0);
    for rule in Rule::ALL {
        let game = lively_game(rule, Size::new(22, 20).unwrap(), 60, rng);
        let names = ["1,2,3".to_owned(), "]\\\n(;".to_owned()];
        assert_eq!(check_records(sgf::write(&Record::of(&game, names)).as_bytes()), 1);
    }
    for _ in 0..20_000 {
        let mut bytes = rng.choice([MOVES, SGF, PSQ, PLAYOK, "0,0, 1,1"]).unwrap().as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, byte) = (
                rng.usize(..bytes.len()),
                if rng.bool() { rng.u8(..) } else { bytes[rng.usize(..bytes.len())] },
            );
            if rng.bool() { bytes[at] = byte } else { bytes.insert(at, byte) }
        }
        survivors += check_records(&bytes);
    }
    assert!(survivors > 1000);
}
