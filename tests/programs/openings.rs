//! `fivefold opening`, `fivefold book`, and the options that the other commands have for them.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{BRAIN, TOOL, answer, assert_refused, matches, path, run, stdout, tool, tool_error};

#[test]
fn opening_advises_on_the_step_at_hand() {
    let advise = |rule, words| answer(&["opening", "--opening-rule", rule, words, "--nodes 20000"]);
    let swap = advise("rif", "h8h9i9");
    assert_eq!([&swap["opening"], &swap["step"], &swap["color"]], ["D4", "swap", "white"]);
    assert_eq!((&swap["advice"], swap["options"].as_array().unwrap().len()), (&json!(["swap"]), 2));
    let offers = advise("soosorv8", "h8h9h10 swap g9 3 i8");
    assert_eq!([&offers["step"], &offers["seat"]], ["offer", "second"]);
    assert_eq!(offers["advice"].as_array().unwrap().len(), 2);
    assert_eq!(advise("swap2", "h8i9j7k8l9")["color"], "black");
    assert_eq!(advise("pro", "h8h9l8")["step"], Value::Null);
    let error = tool_error(&["opening", "--opening-rule yamaguchi h8h9h10g9"]);
    assert_eq!(error, "error: h8h9h10g9: g9 is not possible now: Black declares from 1 to 55 offers\n");
}

#[test]
fn judge_names_the_opening() {
    assert_eq!(answer(&["judge", "h8g7i7a1"])["opening"], "I7");
    assert_eq!(answer(&["judge", "h8h10i9"])["opening"], Value::Null);
}

#[test]
fn a_game_saved_in_its_opening_goes_on_from_there() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "game.sgf");
    let play = |start: &[&str], typed: &str| {
        stdout(run(TOOL, &[&["play", "--white human"], start].concat(), typed.as_bytes()))
    };
    play(&["--opening-rule soosorv8"], &format!("h8\nh9\nh10\nswap\ng9\n2\nstay\ni8\nsave {file}\n"));
    assert!(fs::read_to_string(&file).unwrap().contains("RU[Soosorv-8]FO[2 i8]"));
    assert!(play(&[&file], "").ends_with("Black offers fifth move 2 of 2, after i8\n"));
    assert_eq!(answer(&["opening", &file, "--nodes 1000"])["seat"], "second");
}

#[test]
fn a_database_is_imported_grown_merged_and_exported() {
    let folder = TempDir::new().unwrap();
    let [first, second, library] = ["a.db", "b.db", "out.lib"].map(|name| path(&folder, name));
    let study = "(;RU[Renju];B[hh];W[ii]C[Indirect\u{1b}];B[jf])";
    assert!(tool(&["book", "import", &first, study]).ends_with(": 4 positions, 4 of them new\n"));
    let grown = tool(&["book", "grow", &first, "h8g7f10", "--positions 3 --nodes 3000"]);
    assert!(grown.contains("after 3 searches under renju"), "{grown}");
    tool(&["book", "merge", &second, &first]);
    assert_eq!(fs::read(&first).unwrap(), fs::read(&second).unwrap());
    assert!(tool(&["book", "show", &second, "h8"]).ends_with("i9        Indirect\\u{1b}\n"));

    let shown = answer(&["book", "show", &second, "h8i9j6"]);
    let best = &shown["moves"][0];
    let analysis = answer(&["analyze", "h8i9j6", "--rule renju --depth 1 --book", &second]);
    assert_eq!([&analysis["move"], &analysis["score"]], [&best["move"], &best["score"]]);
    assert_eq!(analysis["book"]["moves"], shown["moves"]);

    assert!(run(TOOL, &["book", "export", &second, "-o", &library], b"").status.success());
    let sgf = path(&folder, "out.sgf");
    tool(&["convert", &library, "-o", &sgf]);
    let line = fs::read_to_string(sgf).unwrap();
    assert!(line.contains("C[Indirect\u{1b}]") && line.contains(":v"), "{line}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[test]
fn the_players_follow_a_database_and_leave_it_as_it_is() {
    let folder = TempDir::new().unwrap();
    let book = path(&folder, "a.db");
    tool(&["book", "import", &book, "(;GM[4];B[hh];W[ii]LB[ao:W*])"]);
    let before = fs::read(&book).unwrap();
    let output = stdout(run(BRAIN, &["--book", &book], b"START 15\nBOARD\n7,7,1\n8,8,2\nDONE\nTURN 3,3\n"));
    assert!(output.lines().any(|line| line == "0,14" || line == "14,0"), "{output}");
    let typed = b"h8\ni9\nhint\n";
    let output = stdout(run(TOOL, &["play", "--white human --book", &book], typed));
    assert!(output.contains("Hint: a15"), "{output}");
    assert_eq!(fs::read(&book).unwrap(), before);
}

#[test]
fn no_other_file_is_taken_for_a_database_nor_the_reverse() {
    let folder = TempDir::new().unwrap();
    let [book, game] = ["a.db", "game.sgf"].map(|name| path(&folder, name));
    fs::write(&game, "(;B[hh])").unwrap();
    assert_refused(&["book", "import", &game, "h8"], "game.sgf: not a database");
    assert_eq!(fs::read(&game).unwrap(), b"(;B[hh])");
    assert_refused(&["analyze", "h8", "--book", &book], "a.db");
    tool(&["book", "import", &book, "h8"]);
    assert_refused(&["convert", "h8", "-o", &book], "the file holds a database");
    assert_refused(&["book", "grow", &book, "--rule caro"], "not caro");
}

/// The figures depend on the networks, so a line of an example need only have the same shape.
#[test]
fn the_examples_in_the_manual_are_true() {
    let manual =
        concat!(include_str!("../../docs/openings.md"), include_str!("../../docs/book.md")).replace('\r', "");
    let folder = TempDir::new().unwrap();
    let blocks = manual.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ fivefold ").skip(1)).collect();
    assert!(examples.len() >= 3);
    for example in examples {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let mut program = std::process::Command::new(TOOL);
        let output = stdout(program.args(command.split(' ')).current_dir(folder.path()).output().unwrap());
        let loosen = |line: &str| if line.contains('%') { "…%…".to_owned() } else { line.to_owned() };
        let pattern: Vec<_> = expected.lines().map(loosen).collect();
        assert!(matches(&pattern.join("\n"), output.trim_end()), "{command}\n{output}");
    }
}
