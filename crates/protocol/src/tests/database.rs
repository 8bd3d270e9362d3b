//! The database, as Yixin-Board uses it.

use std::path::Path;
use std::time::Duration;

use super::opening::FOUR;
use crate::Store;
use fivefold_book::{BookFile, SharedBook};
use fivefold_engine::Engine;
use fivefold_rules::{Game, Rule, Size};

/// The replies after the database is open.
pub fn with_database(path: &Path, script: &str) -> Vec<String> {
    let input =
        format!("START 15\nINFO rule 2\nINFO max_depth 4\nyxsetdatabase\n{}\n{script}", path.display());
    let mut output = Vec::new();
    crate::serve(Engine::new(), None, std::io::Cursor::new(input), &mut output).unwrap();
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
        let mut store = Store::default();
        store.open(&path).unwrap();
        crate::serve(Engine::new(), Some(store), std::io::Cursor::new(input), &mut Vec::new()).unwrap();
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
    let shared = SharedBook::new(BookFile::open_or_new(&path, None).unwrap(), Duration::from_millis(1));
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

#[test]
fn an_edited_score_is_exact_and_draws_can_be_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let script = "yxedittvddatabase 2 0 -29994 0\n7,7\ndone\nyxedittvddatabase 1 68 0 0\n0,0\ndone\n\
        yxdeletedatabaseall nonwld\ndone\nyxquerydatabaseone\n0,0\ndone\nyxdeletedatabaseall wldrecursive\ndone\n";
    let mut replies = with_database(&folder.path().join("a.db"), script);
    replies.retain(|line| line.starts_with("ONE") || line.contains("deleted"));
    let (draw, deleted) = ("ONE 100 0 0 0 d", "MESSAGE deleted 1 positions");
    assert_eq!(replies, ["ONE -1 -29994 0 3 99%", draw, deleted, draw, deleted]);
}

#[test]
fn a_library_is_written_from_the_last_position_and_read_under_the_hosts_rule() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, library] = ["a.db", "b.db", "a.lib"].map(|name| folder.path().join(name));
    let export = |path: &Path| format!("yxdbtolib\n{}\n", path.display());
    let script = format!(
        "yxedittvddatabase 1 88 0 0\n7,7\n6,8\ndone\nyxedittvddatabase 1 88 0 0\n0,0\ndone\n\
        yxquerydatabasetext\n7,7\ndone\ninfo database_readonly 1\n{}{}",
        export(&library),
        export(&first)
    );
    let replies = with_database(&first, &script);
    assert_eq!(replies[3], "MESSAGE exported 2 moves");
    assert!(replies[4].starts_with("ERROR") && replies[4].contains("is an input"), "{replies:?}");
    let script =
        format!("INFO rule 1\nyxlibtodb\n{}\nyxquerydatabaseone\n7,7\n8,8\ndone\n", library.display());
    assert_eq!(with_database(&second, &script), ["MESSAGE added 3 positions", "ONE 120 0 0 0 x"]);
}

#[test]
fn a_failed_save_is_only_an_error() {
    /// Spoils the file once the edit is answered.
    struct Spoiler<'a>(&'a Path, Vec<u8>);

    impl std::io::Write for Spoiler<'_> {
        fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
            if line.starts_with(b"MESSAGE DATABASE ONE") {
                std::fs::write(self.0, "damaged")?;
            }
            self.1.write(line)
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let input =
        format!("yxsetdatabase\n{}\nyxedittvddatabase 1 88 0 0\n7,7\ndone\nyxsavedatabase\n", path.display());
    let mut output = Spoiler(&path, Vec::new());
    assert!(crate::serve(Engine::new(), None, std::io::Cursor::new(input), &mut output).is_err());
    let output = String::from_utf8(output.1).unwrap();
    assert!(output.contains("ERROR the database is not saved: ") && !output.contains("SAVE"), "{output}");
}

#[test]
fn a_database_that_does_not_fit_is_saved_and_set_aside_until_it_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let comment =
        |x: u8, y: u8| format!("yxedittextdatabase \"{}\"7,7\n6,9\n{x},{y}\ndone\n", "x".repeat(60_000));
    let comments: String = (0..60).map(|at| comment(at % 15, at / 15)).collect();
    let query = "yxquerydatabaseone\n0,0\ndone\n";
    let script = format!(
        "{comments}yxedittvddatabase 1 33 0 0\n0,0\ndone\nINFO max_memory 56000000\n{query}{query}\
        INFO max_memory 70000000\n{query}"
    );
    let refusal = format!("MESSAGE {} is not used: with it, max_memory must be 59 MB", path.display());
    assert_eq!(with_database(&path, &script), ["ONE 33 0 0 0 !", &refusal, "ONE 33 0 0 0 !"]);
}
