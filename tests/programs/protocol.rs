//! The protocol through the real program and real pipes.

use std::io::Write;
use std::time::Duration;

use crate::common::{BRAIN, Hosted, assert_matches, matches, piped, run, spawn, stdout};

const QUIET: &str = "BOARD\n7,7,1\n8,7,2\n9,8,1\n7,9,2\nDONE";

#[test]
fn the_examples_in_the_manual_are_true() {
    let manual = concat!(include_str!("../../protocol.md"), include_str!("../../docs/yixin-board.md"))
        .replace('\r', "");
    let examples: Vec<_> =
        manual.split("```gomocup\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        let lines_with =
            |mark| example.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>();
        let output = piped(&lines_with("> ").join("\n"));
        let expected = lines_with("< ");
        let is_true = output.lines().count() == expected.len()
            && expected.iter().zip(output.lines()).all(|(a, b)| matches(a, b));
        assert!(is_true, "{example}\ngave\n{output}");
    }
}

#[test]
fn a_pipe_gets_every_reply_from_a_whole_search() {
    for ending in ["\nEND\n", "\nEND", "\n", ""] {
        let output = piped(&format!("START 15\nINFO max_node 40000\n{QUIET}\nTURN 0,0\n{QUIET}{ending}"));
        let lines: Vec<_> = output.lines().collect();
        assert_eq!((lines.len(), lines[0], lines[2]), (7, "OK", lines[6]), "{output}");
        assert!(
            [1, 5].iter().all(|&at| matches("MESSAGE depth …-… ev … n 40000 n/ms … tm … pv …", lines[at])),
            "{output}"
        );
    }
}

#[test]
fn a_script_longer_than_the_queue_is_answered_in_order() {
    let script = "PLAY 1,2\nTAKEBACK 1,2\n".repeat(6000);
    assert_eq!(piped(&format!("START 9\n{script}END\nABOUT\n")), format!("OK\n{}", "1,2\nOK\n".repeat(6000)));
}

/// In these the search would run for days; the test ends only if it is stopped.
#[test]
fn an_endless_search_stops_when_told_or_when_the_input_ends() {
    let mut engine = Hosted::new();
    engine.send("START 15");
    assert_eq!(engine.reply().unwrap(), "OK");
    for stop in ["STOP", "INFO timeout_turn 0"] {
        engine.send(&format!("INFO timeout_turn 2147483647\n{QUIET}"));
        engine.send(stop);
        assert!(matches("…,…", &engine.reply().unwrap()));
    }
    assert_eq!(piped(&format!("START 15\nINFO timeout_turn 2147483647\n{QUIET}\n")).lines().count(), 3);
}

#[test]
fn a_later_end_interrupts() {
    let mut engine = Hosted::new();
    engine.send(&format!("START 15\nINFO max_depth 99\n{QUIET}"));
    assert_eq!(engine.reply().unwrap(), "OK");
    std::thread::sleep(Duration::from_millis(500));
    engine.send("END");
    assert_eq!(engine.reply(), None);
    assert!(engine.child.wait().unwrap().success());
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    let mut child = spawn(BRAIN, &[]);
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    // A test that forks beside this one may hold the pipe for a moment, so keep asking.
    while input.write_all(b"ABOUT\n").is_ok() {}
    assert_eq!(stdout(child.wait_with_output().unwrap()), "");
}

#[test]
fn a_huge_line_and_stray_bytes_cost_one_reply_each() {
    let input = [
        b"START 9\nINFO folder C:\\\xE9t\xE9\nTURN ".as_slice(),
        &vec![b'7'; 20 << 20],
        b"\n\x80\x81\nBEGIN",
    ]
    .concat();
    let output = stdout(run(BRAIN, &[], &input));
    assert_matches(
        "OK\nERROR the line 'TURN 777…' is too long…\nUNKNOWN '??' is not a command\nMESSAGE …\n4,4\n",
        &output,
    );
}

/// A ponder search has no end of its own, so the test ends only if each command stops it.
#[test]
fn pondering_fills_the_table_and_yields_to_every_command() {
    // The nodes that the engine needs for the position in which it has waited for its opponent.
    let nodes_after_waiting = |pondering: u8, wait_ms: u64| {
        let mut engine = Hosted::new();
        engine.send(&format!("yxshowinfo\nSTART 15\nINFO pondering {pondering}\nINFO max_depth 1\n{QUIET}"));
        assert_eq!(engine.reply().unwrap(), "OK");
        assert!(matches("…,…", &engine.reply().unwrap()));
        std::thread::sleep(Duration::from_millis(wait_ms));
        engine.send("ABOUT");
        assert!(engine.reply().unwrap().starts_with("name="));
        engine.send("INFO max_depth 8\nyxnbest 1");
        let nodes = nodes_reported(&engine.line().unwrap()).unwrap();
        assert!(matches("…,…", &engine.reply().unwrap()));
        engine.send("END");
        assert_eq!(engine.reply(), None);
        nodes
    };
    let unaided = nodes_after_waiting(0, 0);
    assert_eq!(nodes_after_waiting(0, 200), unaided);
    // A busy machine may take long to begin.
    assert!([200, 2000, 20_000].into_iter().any(|wait_ms| nodes_after_waiting(1, wait_ms) != unaided));
}

fn nodes_reported(message: &str) -> Option<u64> {
    message.split(" n ").nth(1)?.split(' ').next()?.parse().ok()
}

#[test]
fn for_yixin_board_the_table_survives_an_undo() {
    let nodes = |between: &str| -> Vec<u64> {
        let output = piped(&format!(
            "yxshowinfo\nSTART 15\nINFO max_depth 10\n{QUIET}\nSTART 15\n{between}\n{QUIET}\n"
        ));
        output.lines().filter_map(nodes_reported).collect()
    };
    let kept = nodes("");
    let cleared = nodes("yxhashclear");
    // What the table knows changes the second search, though not always for the shorter.
    assert!(kept[1] != kept[0] && cleared[1] == cleared[0], "{kept:?} {cleared:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_address_space_means_fewer_threads() {
    let script = format!("START 15\nINFO thread_num 64\nINFO max_node 60000\n{QUIET}\nTURN 0,0\n{QUIET}\n");
    for kilobytes in ["150000", "350000", "900000"] {
        let output =
            stdout(run("sh", &["-c", "ulimit -v $1 && exec \"$0\"", BRAIN, kilobytes], script.as_bytes()));
        assert_eq!(output.lines().filter(|line| matches("MESSAGE depth …", line)).count(), 3, "{output}");
    }
}
