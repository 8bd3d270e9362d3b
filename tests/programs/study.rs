//! What a player asks of `solve`, `analyze`, `review` and `play`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{TOOL, answer, assert_matches, assert_refused, matches, path, run, spawn, stdout, tool};

fn replies(child: &mut Child) -> impl Iterator<Item = Value> + use<> {
    BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

#[test]
fn solve_lists_wins_and_defences_and_what_is_undecided() {
    let wins = answer(&["solve", "g8a1h8a15i8o1", "--vcf --all --threads 2 --memory 64MB"]);
    assert_eq!([&wins["wins"], &wins["undecided"]], [&json!(["f8", "j8"]), &json!([])]);
    let defences = answer(&["solve", "g8a1h8a15i8", "--vcf --defences"]);
    assert_eq!(
        [&defences["defences"], &defences["threat"]["verdict"]],
        [&json!(["f8", "j8"]), &json!("win")]
    );
    let cut_short = tool(&["solve", "g8a1h8a15i8", "--defences --nodes 60"]);
    assert_matches("…no defence is proven for White\nundecided when the nodes ran out: …f8…", &cut_short);
    let shortest = answer(&["solve", "f8a1g8a15h6o1h7o15", "--shortest --nodes 1000000"]);
    assert_eq!([&shortest["moves"], &shortest["shortest"]], [&json!(3), &json!("proven")]);
    for bad in [&["--memory 1MB"][..], &["--memory much"], &["--all --shortest"], &["--all --proof p"]] {
        assert_eq!(run(TOOL, &[&["solve", "h8"], bad].concat(), b"").status.code(), Some(2), "{bad:?}");
    }
}

#[test]
fn defences_name_a_win_first_and_any_other_move_can_be_refuted() {
    let both_threes = tool(&["solve", "g8c3h8c4i8c5", "--vcf --defences"]);
    assert_matches("…: Black wins, and needs no defence: …\nWhite threatens to win: …", &both_threes);
    assert_eq!(answer(&["solve", "g8c3h8c4i8c5", "--vcf --defences"])["own"]["verdict"], "win");
    let refuted = tool(&["solve", "g8a1h8a15i8", "--after e8 --nodes 10000"]);
    assert_matches("…: after e8, win for Black: j8 …", &refuted);
    assert_refused(&["solve", "g8", "--after g8"], "--after: g8 is occupied");
    let no_time = answer(&["solve", "g8a1h8a15i8", "--defences --time 1h --total-time 0s"]);
    assert_eq!(no_time["defences"], json!([]));
}

#[test]
fn a_proof_that_is_not_written_fails_and_leaves_the_older_one() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "proof.sgf");
    tool(&["solve", "f8a1g8a15h6o1h7o15", "--nodes 100000 --proof", &file]);
    let older = fs::read(&file).unwrap();
    for (position, limit, reason) in [
        ("a1o15", "--nodes=500", "no win was found"),
        ("g8a1h8a15i8o1", "--time=0s", "allow more with --time"),
    ] {
        let output = run(TOOL, &["solve", position, limit, "--proof", &file, "--json"], b"");
        let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &printed["proof"]), (Some(1), &Value::Null), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(reason), "{output:?}");
        assert_eq!(fs::read(&file).unwrap(), older);
    }
}

#[test]
fn running_out_does_not_read_as_no_win() {
    for nodes in ["1", "5000"] {
        let text = tool(&["solve", "h8i9", "--nodes", nodes]);
        assert!(text.ends_with("may exist\n") && !text.contains("none"), "{text}");
    }
}

#[test]
fn analyze_streams_each_depth_and_merges_mirrors() {
    let lines = tool(&["analyze", "h8", "--depth 3 --lines 6 --json --stream"]);
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let steps: Vec<_> = lines.iter().map(|line| json!([line["depth"], line["final"]])).collect();
    assert_eq!(json!(steps), json!([[1, false], [2, false], [3, false], [3, true]]));
    let shown = lines[3]["lines"].as_array().unwrap();
    for mirrors in shown.iter().map(|line| line["mirrors"].as_array().unwrap()) {
        assert!(mirrors.len() >= 3 && shown.iter().all(|line| !mirrors.contains(&line["move"])), "{shown:?}");
    }
}

#[test]
fn analyze_searches_only_the_chosen_moves_or_all_but_some() {
    let moves = |position, options| {
        let found = answer(&["analyze", position, "--nodes 5000", options]);
        let lines = found["lines"].as_array().unwrap();
        lines.iter().map(|line| line["move"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let open_three = "g8a1h8a15i8o1";
    assert_eq!(moves(open_three, "--only c12,f8"), ["f8", "c12"]);
    assert_eq!(moves(open_three, "--only c12,f8 --lines 1"), ["f8"]);
    assert_eq!(moves(open_three, "--except f8"), ["j8"]);
    assert_eq!(moves("h8", "--only g8,i8").len(), 2, "mirror images get a line each");
    assert_eq!(moves("g8a1h8a15i8o1j8", "--only c12"), ["c12"], "even if a five must be blocked");

    for (position, options, cause) in [
        ("h8", "--only h9,h8", "--only: h8 is occupied"),
        ("h8", "--only p1", "--only: p1 is off the 15x15 board"),
        ("h8", "--except p1", "--except: p1 is off the 15x15 board"),
        ("f8a1g8a3h6a5h7a7", "--rule renju --only h8", "--only: h8 is forbidden"),
        (
            "a1",
            "--size 5 --except a2,a3,a4,a5,b1,b2,b3,b4,b5,c1,c2,c3,c4,c5,d1,d2,d3,d4,d5,e1,e2,e3,e4,e5",
            "leaves no move",
        ),
    ] {
        assert_refused(&["analyze", position, options], cause);
    }
}

#[test]
fn a_coprocess_gets_one_reply_for_every_line() {
    for command in ["analyze", "solve"] {
        let mut child = spawn(TOOL, &[command, "-", "--json --nodes 300"]);
        let mut replies = replies(&mut child);
        for (line, key) in
            [("", "to_move"), ("h8", "to_move"), ("# next", "comment"), (" \r", "to_move"), ("h8h8", "error")]
        {
            writeln!(child.stdin.as_mut().unwrap(), "{line}").unwrap();
            assert!(replies.next().unwrap()[key].is_string(), "{command}: {line}");
        }
        child.wait().unwrap();
        assert_eq!(replies.next(), None);
    }
}

#[cfg(unix)]
fn signal(name: &str, process: &str) {
    stdout(run("sh", &["-c", "kill -s $0 $1", name, process], b""));
}

#[cfg(unix)]
#[test]
fn an_infinite_analysis_prints_its_best_at_ctrl_c() {
    let mut child = spawn(TOOL, &["analyze", "h8i9", "--infinite --json --stream"]);
    let mut replies = replies(&mut child);
    assert_eq!(replies.next().unwrap()["final"], false);
    signal("INT", &child.id().to_string());
    let last = replies.last().unwrap();
    assert!(last["final"] == true && last["move"].is_string() && child.wait().unwrap().success(), "{last}");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_a_solver_with_its_answer_so_far() {
    use std::os::unix::process::ExitStatusExt;

    let mut child = spawn(TOOL, &["solve", "a1o15", "--defences --time 1h --json"]);
    let catches_sigint = || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
    };
    while !catches_sigint() {
        std::thread::yield_now();
    }
    // The handler is set up in two steps.
    std::thread::sleep(std::time::Duration::from_millis(200));
    signal("INT", &child.id().to_string());
    assert_eq!(replies(&mut child).next().unwrap()["defences"], json!([]));
    assert_eq!(child.wait().unwrap().signal(), Some(2));
}

/// Runs a shell command at a terminal of its own, through util-linux's `script`.
#[cfg(target_os = "linux")]
fn at_a_terminal(command: &str) -> Child {
    spawn(
        "env",
        &["SHELL=/bin/sh", "script", "-qec", &format!("stty cols 80 rows 24; {command}"), "/dev/null"],
    )
}

#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_each_depth_replaces_the_last() {
    let mut child = at_a_terminal(&format!("'{TOOL}' analyze h8i9 --depth 3 --lines 2"));
    let _keys = child.stdin.take();
    let shown = stdout(child.wait_with_output().unwrap());
    assert_matches(
        "…depth 1,…\x1b[3F\x1b[J…depth 2,…\x1b[3F\x1b[J…depth 3,…\x1b[3F\x1b[J15 …depth 3,…",
        &shown,
    );
}

#[cfg(target_os = "linux")]
#[test]
fn signals_restore_the_terminal() {
    use std::io::Read;

    for name in ["TERM", "INT", "HUP"] {
        let mut child = at_a_terminal(&format!(
            "trap : INT; sh -c 'echo process $$; exec \"$0\" play' '{TOOL}'; stty -a"
        ));
        let mut screen = BufReader::new(child.stdout.take().unwrap());
        let mut first = String::new();
        screen.read_line(&mut first).unwrap();
        // The title is drawn once the terminal has been taken over.
        screen.skip_until(b':').unwrap();
        signal(name, first.split_whitespace().last().unwrap());
        let mut rest = Vec::new();
        screen.read_to_end(&mut rest).unwrap();
        child.wait().unwrap();
        let rest = String::from_utf8_lossy(&rest);
        let after = rest.split_once("\x1b[?1049l").map_or("", |(_, after)| after);
        assert!(
            after.contains("\x1b[?25h") && after.contains(" icanon") && after.contains(" echo "),
            "{name}: {rest}"
        );
    }
}

#[test]
fn a_review_explains_and_annotates_a_record() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "annotated.sgf");
    // Black ignores both open threes, and the game stops there.
    let game = "(;PB[Ann];B[hh]C[Mine];W[cc];B[ih];W[cd](;B[jh];W[ce];B[oo])(;B[aa]))";
    let text = tool(&["review", game, "--rule standard --nodes 2000 --sgf", &file]);
    let criticism =
        "o15 misses a win by fours in 2, and allows a win by fours in 2\n…refutation: c…\n…better: …";
    assert_matches(&format!("…\nReviewed under standard on 15x15\n…{criticism}"), &text);
    let record: fivefold::record::Record = fs::read_to_string(&file).unwrap().parse().unwrap();
    assert_eq!((record.rule(), record.game().unwrap().moves().len()), (Some(fivefold::Rule::Standard), 7));
    let line: Vec<_> = record.main_line().collect();
    assert!(matches("Mine\nBlack …% (…)…", line[1].comment().unwrap()));
    assert!(matches(&format!("Black 0.0% (-M4)\nlosing move; …{criticism}"), line[7].comment().unwrap()));
    assert!(line[4].children().any(|node| node.turn().unwrap().1.to_string() == "a1"));
    let better = line[6].children().nth(1).unwrap();
    assert!(better.comment() == Some("Better") && better.children().count() == 1);
    let review = answer(&["review", &file, "--nodes 2000"]);
    assert!(review["rule"] == "standard" && review["losing_move"]["explanation"].is_string());
}

#[test]
fn play_starts_from_any_input() {
    let play = |arguments: &[&str], input: &str| {
        stdout(run(TOOL, &[&["play", "--white human"], arguments].concat(), input.as_bytes()))
    };
    let stepped = play(&["h8", "i9", "j7", "--ply 1"], "redo\nnew\nundo\n");
    assert_matches(
        "…Black played h8…White played i9…Black to move…game before…White played i9; Black to move\n",
        &stepped,
    );
    let composed = play(&["--black a1a2a3a4 --black engine --white h8 --to-move black"], "");
    assert!(composed.ends_with("Black wins\n"), "{composed}");
    assert!(play(&["-"], "0,0, 1,1\n").ends_with("White played i9; Black to move\n"));
    assert_eq!(run(TOOL, &["play", "--black robot"], b"").status.code(), Some(2));
}
