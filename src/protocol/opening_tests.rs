//! Soosorv and the database, as Yixin-Board uses them.

use std::path::Path;
use std::time::Duration;

use super::fuzz::check_session;
use super::shared_book::SharedBook;
use crate::book::BookFile;
use crate::engine::Engine;
use crate::game::{Game, Rule, Size};

const FOUR: &str = "7,7\n6,7\n5,7\n6,6\n";

fn soosorv(script: &str) -> Vec<String> {
    let output = check_session(format!("START 15\nINFO rule 2\n{script}").as_bytes());
    output.lines().skip(1).map(|line| line.replace("MESSAGE SOOSORV ", "")).collect()
}

#[test]
fn each_step_of_soosorv_has_its_reply() {
    let laid = soosorv("yxsoosorvstep1");
    assert!(laid.len() == 3 && laid[0] == "MOVE1 7 7" && laid[2].starts_with("MOVE3 "), "{laid:?}");
    assert!(matches!(&*soosorv("yxsoosorvstep2\n7,7\n6,8\n7,9\ndone")[0], "SWAP1 Y" | "SWAP1 N"));
    let fourth = soosorv("yxsoosorvstep3\n7,7\n6,8\n7,9\ndone").concat();
    assert!(
        matches!(fourth.split(' ').collect::<Vec<_>>()[..], ["MOVE4", _, _, count] if ("1"..="8").contains(&count))
    );
    assert_eq!(soosorv("yxsoosorvstep4 1\n7,7\n6,7\n6,8\n0,0\ndone"), ["SWAP2 N"]);
    let offers = soosorv(&format!("yxsoosorvstep5 8\n{FOUR}done"));
    assert_eq!((offers.len(), &*offers[0], &*offers[9]), (10, "MOVE5 REFRESH", "MOVE5 DONE"));
    let kept = soosorv("yxsoosorvstep6\n7,7\n6,7\n6,8\n8,6\n7,8\n0,0\ndone\nstart 15\nyxshowforbid");
    assert_eq!(kept, ["MOVE5C 0 0", "OK", "FORBID ."]);
}

#[test]
fn a_bad_step_is_refused_but_mirrored_offers_are_not() {
    let script = format!(
        "yxsoosorvstep2\n{FOUR}done\nyxsoosorvstep3\n7,7\n0,0\n1,1\ndone\nyxsoosorvstep5 9\n{FOUR}done\n\
        yxsoosorvstep6\n{FOUR}done\nyxsoosorvstep6\n{FOUR}7,8\n5,8\ndone"
    );
    let expected = [
        "ERROR step 2 of Soosorv needs 3 stones, not 4",
        "ERROR step 3 of Soosorv: a1 is not within the central 3x3",
        "ERROR YXSOOSORVSTEP5: 9 is not a number of offers from 1 to 8",
        "ERROR step 6 of Soosorv needs 4 stones and the offers, not 4",
        "MESSAGE offers that mirror each other count as one",
        "MOVE5C 7 8",
    ];
    assert_eq!(soosorv(&script), expected);
}

#[test]
fn nbestsym_leaves_out_mirrored_fifth_moves() {
    let lines = |flag| {
        let script =
            format!("info nbestsym {flag}\nyxboard\n7,7,1\n6,7,2\n5,7,1\n6,6,2\ndone\nyxsearchdefend");
        let folder = tempfile::tempdir().unwrap();
        // A line is shown only once it has been searched, so the limit is a whole depth.
        let replies = with_database(&folder.path().join("a.db"), &format!("INFO max_depth 1\n{script}"));
        let ranks = replies.iter().filter_map(|line| line.split_once("multipv ")?.1.split(' ').next());
        ranks.collect::<std::collections::HashSet<_>>().len()
    };
    // The axis is row 6, so rows 7 to 12 have twins.
    assert_eq!([lines(0), lines(1)], [221, 221 - (6 * 15 - 1)]);
}

/// The replies after the database is open.
fn with_database(path: &Path, script: &str) -> Vec<String> {
    let input =
        format!("START 15\nINFO rule 2\nINFO max_depth 4\nyxsetdatabase\n{}\n{script}", path.display());
    let mut output = Vec::new();
    super::serve(Engine::new(), None, std::io::Cursor::new(input), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap().replace("MESSAGE DATABASE ", "");
    output.lines().skip(3).map(|line| line.trim_end().to_owned()).collect()
}

#[test]
fn edits_are_shown_in_every_orientation_and_outlast_the_session() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a b.db");
    let edits = "yxedittextdatabase \"say \\\"é\\\"\nEND\n\\\\\"7,7\n6,8\ndone\n\
        yxeditlabeldatabase 8,8 A\n7,7\n6,8\ndone\n\
        yxedittvddatabase 7 87 -29995 9\n7,7\n6,8\n8,8\ndone\n";
    assert_eq!(with_database(&path, edits), ["ONE 119 -29995 9 3 w6"]);
    let query = "yxquerydatabaseallt\n7,7\n8,8\ndone\n";
    let shown = ["REFRESH", "8 6 30518 -29995 9 3 0 A", "6 8 30518 -29995 9 3 0 A", "DONE"];
    assert_eq!(
        with_database(&path, query),
        [&shown[..], &["TEXT \"say \\\"é\\\"", "END", "\\\\\""]].concat()
    );

    let before = std::fs::read(&path).unwrap();
    let delete = "yxdeletedatabaseall wlinstep 6\n7,7\n8,8\ndone\n";
    let protected = format!(
        "info database_readonly 1\n{delete}yxquerydatabaseall\n0,0\ndone\ninfo usedatabase 0\n{query}"
    );
    assert_eq!(with_database(&path, &protected), ["MESSAGE the database is read-only", "REFRESH", "DONE"]);
    assert_eq!(std::fs::read(&path).unwrap(), before);
    assert_eq!(with_database(&path, delete), ["MESSAGE deleted 1 positions", "REFRESH", "DONE"]);
}

#[test]
fn analysis_is_stored_and_a_forced_move_is_played() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let board = "board\n7,7,1\n6,8,2\ndone\n";
    let query = "yxquerydatabaseone\n7,7\n6,8\ndone\n";
    let deep = with_database(&path, &format!("{board}{query}")).pop().unwrap();
    assert!(deep.starts_with("ONE -1 ") && deep.contains(" 4 3 "), "{deep}");
    assert_eq!(with_database(&path, &format!("INFO max_depth 2\n{board}{query}")).pop().unwrap(), deep);
    let forced = format!("yxedittvddatabase 1 33 0 0\n7,7\n6,8\n0,14\ndone\n{board}");
    assert_eq!(with_database(&path, &forced).pop().unwrap(), "0,14");
}

#[test]
fn the_only_move_comes_at_once_in_a_game_and_is_stored_only_when_analysed() {
    let stones = "3,7,2\n2,7,1\n4,7,2\n7,9,1\n5,7,2\n12,2,1\n6,7,2\ndone\n";
    let query = "yxquerydatabaseone\n3,7\n2,7\n4,7\n7,9\n5,7\n12,2\n6,7\ndone\n";
    let stored = |request: String| {
        let folder = tempfile::tempdir().unwrap();
        let script = format!("INFO timeout_turn 1000000\nINFO time_left 50000000\n{request}{query}");
        with_database(&folder.path().join("a.db"), &script).pop().unwrap()
    };
    assert_eq!(stored(format!("board\n{stones}")), "ONE 0 0 0 0");
    let analysed = stored(format!("yxboard\n{stones}yxnbest 1\n"));
    assert!(analysed.starts_with("ONE -1 ") && analysed.contains(" 4 3 "), "{analysed}");
}

#[test]
fn offers_are_not_entered_as_a_line() {
    let folder = tempfile::tempdir().unwrap();
    let browse = |six| format!("yxquerydatabaseall\n{FOUR}{six}done\nyxquerydatabaseone\n{FOUR}{six}done\n");
    let script = format!(
        "INFO max_node 1000\nyxsoosorvstep4 2\n{FOUR}done\n{}board\n7,7,2\ndone\n{}",
        browse("7,8\n6,8\n"),
        browse("7,8\n8,8\n")
    );
    let mut replies = with_database(&folder.path().join("a.db"), &script);
    replies.retain(|line| line.starts_with("ONE"));
    assert_eq!(replies, ["ONE 0 0 0 0", "ONE -1 0 0 0"]);
}

#[test]
fn a_match_under_soosorv_leaves_the_database_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    for (command, is_stored) in [("yxsoosorvstep1", false), ("yxshowforbid", true)] {
        let input = format!("START 15\nINFO rule 4\nINFO max_node 2000\n{command}\nTURN 7,7\n");
        let book = BookFile::open_or_new(&path).ok();
        super::serve(Engine::new(), book, std::io::Cursor::new(input), &mut Vec::new()).unwrap();
        assert_eq!(path.exists(), is_stored, "{command}");
    }
}

#[test]
fn libraries_and_databases_are_added_and_a_damaged_one_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, study] = ["a.db", "b.db", "study.sgf"].map(|name| folder.path().join(name));
    std::fs::write(&study, "(;GM[4];B[hh];W[ii])").unwrap();
    let imported = with_database(&first, &format!("yxlibtodb\n{}\nyxsavedatabase\n", study.display()));
    assert_eq!(
        imported,
        ["MESSAGE added 3 positions", &format!("SAVE START {}", first.display()), "SAVE DONE"]
    );
    assert_eq!(
        with_database(&second, &format!("yxdbmerge\n{}\n", first.display())),
        ["MESSAGE added 3 positions"]
    );

    let replies = with_database(&study, "yxdeletedatabaseone\ndone\n");
    assert!(replies[0].starts_with(&format!("ERROR {}: not a database", study.display())), "{replies:?}");
    assert_eq!(replies[1], "MESSAGE no database is open");
    assert_eq!(std::fs::read_to_string(&study).unwrap(), "(;GM[4];B[hh];W[ii])");
}

#[test]
fn an_idle_session_saves_and_a_second_one_only_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let shared = SharedBook::new(BookFile::open_or_new(&path).unwrap(), Duration::from_millis(1));
    let game = Game::new(Rule::Renju, Size::default());
    shared.lock().file.book_mut().unwrap().set_comment(&game, "kept").unwrap();
    assert!((0..60_000).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        path.exists()
    }));
    let refusal = format!("{}: another program is writing to it", path.display());
    assert_eq!(
        with_database(&path, "yxdeletedatabaseone\ndone\nyxquerydatabasetext\ndone\n"),
        [
            &format!("MESSAGE the database is only read: {refusal}"),
            &format!("ERROR {refusal}"),
            "TEXT \"kept\""
        ]
    );
}
