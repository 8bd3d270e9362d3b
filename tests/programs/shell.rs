//! The subcommands that answer from the shell, and line-based play.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{
    BRAIN, TOOL, answer, assert_matches, assert_refused, matches, path, run, spawn, stdout, tool,
};

const FOUR_THREE: &str = "--black d8e8f8g6g7 --white c8 --to-move black";

#[test]
fn judge_gives_results_rows_and_forbidden_points() {
    let won = answer(&["judge", "a1b1a2b2a3b3a4b4a5"]);
    assert_eq!([&won["result"], &won["reason"], &won["moves"]], [&json!("black"), &json!("five"), &json!(9)]);
    assert_eq!(won["row"], json!(["a1", "a2", "a3", "a4", "a5"]));
    let fork = "f8a1g8a3h6a5h7a7h8";
    assert_eq!(answer(&["judge", fork, "--rule renju"])["reason"], "double three");
    let earlier = answer(&["judge", fork, "--rule renju --ply 7"]);
    assert_eq!([&earlier["result"], &earlier["forbidden"]], [&json!("ongoing"), &json!(["h8"])]);
    assert_eq!(answer(&["judge", "h8", "i9", "j10"])["moves"], 3);
}

#[test]
fn a_batch_reports_bad_inputs_and_goes_on() {
    let input = format!("h8\n\nh8i9h8\n{}\r\nH8 I9", "h".repeat(3 << 20));
    let output = run(TOOL, &["judge", "--json - missing.psq"], input.as_bytes());
    let lines: Vec<Value> = output
        .stdout
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| serde_json::from_slice(line).unwrap())
        .collect();
    assert_eq!((output.status.code(), lines.len(), &lines[4]["moves"]), (Some(1), 6, &json!(2)));
    assert_eq!(lines[1]["moves"], 0, "a coprocess waits for the answer to a blank line");
    assert_eq!(lines[2]["error"], "stdin, line 3: move 3: h8 is occupied");
    assert_eq!(lines[3]["error"], "stdin, line 4: the line is longer than 1 MB");
    assert!(lines[5]["error"].as_str().unwrap().starts_with("missing.psq: "));
    assert!(output.stderr.is_empty());
}

#[test]
fn bad_usage_is_status_2_and_a_closed_pipe_is_quiet() {
    for arguments in [
        &["judge"][..],
        &["judge", "h8", "--size 30"],
        &["analyze", "h8", "--time soon"],
        &["play", "--level 11"],
    ] {
        assert_eq!(run(TOOL, arguments, b"").status.code(), Some(2), "{arguments:?}");
    }
    let mut child = spawn(TOOL, &["show", "-"]);
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    while std::io::Write::write_all(&mut input, b"h8\n").is_ok() {}
    assert_eq!(stdout(child.wait_with_output().unwrap()), "");
    assert!(tool(&["completions", "bash"]).contains("analyze"));
}

#[test]
fn analyze_gives_lines_and_names_threats() {
    let found = answer(&["analyze", "--nodes 20000 --lines 2 --weights", FOUR_THREE]);
    assert_eq!(
        [&found["move"], &found["mate"], &found["win_rate"], &found["pv"][0]],
        [&json!("g8"), &json!(5), &json!(1.0), &json!("g8")]
    );
    assert!(["score", "depth", "nodes", "time_ms"].iter().all(|key| found[key].is_number()));
    assert_ne!(found["lines"][1]["move"], "g8");
    assert_eq!(found["weights"][0]["makes"], "four-three");
    assert_refused(&["analyze", "a1b1a2b2a3b3a4b4a5"], "the game is over");
}

#[test]
fn a_written_proof_verifies_until_it_is_altered() {
    let folder = TempDir::new().unwrap();
    let proof = path(&folder, "proof.sgf");
    let solved = answer(&["solve", "--black f8g8h6h7 --white a1 --to-move black --time 10m --proof", &proof]);
    assert_eq!([&solved["verdict"], &answer(&["verify", &proof])["valid"]], [&json!("win"), &json!(true)]);
    let text = fs::read_to_string(&proof).unwrap();
    fs::write(&proof, text.replace("[gh]", "[ob]")).unwrap();
    assert_refused(&["verify", &proof], "after ");
    assert_eq!(answer(&["solve", "--vcf", FOUR_THREE])["line"].as_array().unwrap().len(), 5);
    assert_eq!(answer(&["solve", "--vcf h8i9"])["verdict"], "none");
}

#[test]
fn a_version_1_proof_verifies() {
    assert!(
        tool(&["verify", "tests/fixtures/v1-proof.sgf"])
            .contains("valid: Black wins with h8 under freestyle")
    );
}

#[test]
fn convert_keeps_the_game_and_never_harms_a_file() {
    let folder = TempDir::new().unwrap();
    let [psq, sgf] = ["game.psq", "game.sgf"].map(|name| path(&folder, name));
    tool(&["convert", "h8t20a1", "--size 20 --rule caro6 -o", &psq]);
    tool(&["convert", &psq, "-o", &sgf]);
    let written = "(;FF[4]GM[4]CA[UTF-8]SZ[20]RU[8];B[hh];W[tt];B[aa])\n";
    assert_eq!(run(TOOL, &["convert", &sgf], b"").stdout, b"h8t20a1\n");
    assert_refused(&["convert", &sgf, "-o", &sgf], "would be overwritten");
    assert_refused(&["convert", "h8h8", "-o", &sgf], "move 2");
    assert_refused(&["convert", "-o", &sgf, &psq, &psq], "takes one game");
    assert_refused(&["convert", FOUR_THREE], "use SGF");
    assert_eq!(fs::read_to_string(&sgf).unwrap(), written);
}

#[test]
fn show_puts_row_1_at_the_bottom() {
    assert_eq!(
        tool(&["show", "a1e5", "--size 5"]),
        " 5 . . . .>O\n 4 . . . . .\n 3 . . . . .\n 2 . . . . .\n 1 X . . . .\n   a b c d e\nBlack to move\n"
    );
    assert!(tool(&["show", "a1e5", "--size 5 --svg"]).contains(r#"<g data-move="2"><circle cx="5" cy="1""#));
}

#[test]
fn names_in_a_review_page_stay_text() {
    let folder = TempDir::new().unwrap();
    let page = path(&folder, "review.html");
    let review = answer(&["review", "(;PB[</script><b>{board}];B[hh];W[ii])", "--nodes 500 --html", &page]);
    assert_eq!(
        (&review["black"], &review["moves"][1]["move"]),
        (&json!("</script><b>{board}"), &json!("i9"))
    );
    let html = fs::read_to_string(page).unwrap();
    assert!(html.contains(r"\u003c/script>\u003cb>{board}") && !html.contains("<b>"));
}

fn play(arguments: &[&str], input: &str) -> String {
    stdout(run(TOOL, &[&["play"], arguments].concat(), input.as_bytes()))
}

#[test]
fn play_reads_lines_saves_and_resumes() {
    let folder = TempDir::new().unwrap();
    for file in ["game.psq", "game.sgf"].map(|name| path(&folder, name)) {
        let output = play(
            &["--white human --rule renju"],
            &format!("a1\nb1\nA2\nb2\na3\nb3\na4\nb4\nb4\nsave {file}\nresign\nquit\nnew\n"),
        );
        assert_matches("…b4 is occupied\nSaved as …Black resigned\nWhite wins\n", &output);
        assert_eq!(answer(&["judge", &file])["rule"], "renju");
        let output = play(&[&file], &format!("save {file}\nhint\na5\nh8\n"));
        assert_matches("…exists; choose another name\nHint: a5\n…\nBlack wins\nThe game is over…", &output);
    }
}

#[test]
fn a_seed_repeats_a_game() {
    let game = |seed| play(&["--black engine --level 4 --size 10 --seed", seed], "");
    assert!(["wins\n", "Draw\n"].iter().any(|end| game("1").ends_with(end)));
    assert_eq!(game("1"), game("1"));
    assert_ne!(game("1"), game("2"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_example_scripts_work() {
    let script = |name| stdout(std::process::Command::new(name).env("ENGINE", BRAIN).output().unwrap());
    assert!(matches("OK\n7,7\n…,…\n…,…\n", &script("scripts/pipe-example")));
    assert!(matches("…engine plays …\nMESSAGE game over: Black wins…", &script("scripts/coprocess-example")));
}

/// What a search finds changes with the network, so those commands need only succeed.
#[test]
fn the_examples_in_the_manual_are_true() {
    let manual = include_str!("../../docs/commands.md").replace('\r', "");
    let folder = TempDir::new().unwrap();
    let blocks = manual.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ fivefold ").skip(1)).collect();
    assert!(examples.len() >= 7);
    for example in examples {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let mut program = std::process::Command::new(TOOL);
        let output = stdout(program.args(command.split(' ')).current_dir(folder.path()).output().unwrap());
        if !["analyze", "review"].iter().any(|word| command.starts_with(word)) {
            assert_eq!(output.trim_end(), expected, "{command}");
        }
    }
}
