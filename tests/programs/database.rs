//! A database through the real programs: signals, memory, and the rule that it brings.

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{BRAIN, TOOL, answer, matches, path, run, spawn, stdout, tool};

fn database(folder: &TempDir) -> String {
    path(folder, "a.db")
}

fn shown(path: &str, moves: &str) -> Value {
    answer(&["book", "show", path, moves])
}

/// An uncompressed file, with the freestyle positions of one stone each on 15x15.
fn write_plain(path: impl AsRef<Path>, records: &[([u8; 2], &[u8])]) {
    let mut bytes = u32::try_from(records.len()).unwrap().to_le_bytes().to_vec();
    for ([x, y], value) in records {
        bytes.extend([5, 0, 0, 15, 15, *x, *y]);
        bytes.extend(u16::try_from(value.len()).unwrap().to_le_bytes());
        bytes.extend(*value);
    }
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn an_import_names_what_it_leaves_out_and_goes_on() {
    let folder = TempDir::new().unwrap();
    let path = database(&folder);
    let games = format!("(;AB[cc][cd][ce]AW[oo]PL[B])\n(;B[hh]C[{}];W[ii]C[kept])\n", "x".repeat(70_000));
    let output = run(TOOL, &["book", "import", &path, "-"], games.as_bytes());
    let warnings = String::from_utf8(output.stderr).unwrap();
    let expected =
        "warning: stdin, line 1: a position is left out…\nwarning: stdin, line 2: a comment is cut…\n";
    assert!(output.status.success() && matches(expected, &warnings), "{warnings}");
    assert_eq!(shown(&path, "h8i9")["comment"], "kept");
}

#[test]
fn an_encoding_in_doubt_is_named_and_can_be_given() {
    let folder = TempDir::new().unwrap();
    let path = database(&folder);
    write_plain(&path, &[([7, 7], b"\xFF\0\0\0\0\xF1")]);
    let note = String::from_utf8(run(TOOL, &["book", "show", &path, "h8"], b"").stderr).unwrap();
    assert!(note.contains("--encoding"), "{note}");
    assert!(tool(&["book", "show", &path, "h8", "--encoding", "koi8-r"]).contains('Я'));
    let copy = format!("{path}2");
    tool(&["book", "merge", &copy, &path, "--encoding", "koi8-r"]);
    assert_eq!(shown(&copy, "h8")["comment"], "Я");
}

#[test]
fn a_position_with_no_rule_takes_the_databases() {
    let folder = TempDir::new().unwrap();
    let path = database(&folder);
    tool(&["book", "import", &path, "(;SZ[19]RU[Renju];B[jj]LB[ss:!])"]);
    assert_eq!(shown(&path, "j10")["moves"][0]["label"], "!");
    let played = stdout(run(TOOL, &["play", "j10", "--book", &path, "--level", "10"], b"quit\n"));
    assert!(played.contains("s19"), "{played}");
    assert_eq!(answer(&["analyze", "j10", "--book", &path, "--nodes 100"])["move"], "s19");
}

#[cfg(target_os = "linux")]
#[test]
fn a_database_counts_against_max_memory() {
    let folder = TempDir::new().unwrap();
    let path = database(&folder);
    let filler = vec![b'x'; 60_000];
    let mut records = vec![([200, 200], &filler[..]); 1000];
    records.push(([0, 0], b"!"));
    write_plain(&path, &records);
    let play = |limit: u64| {
        let mut engine = spawn(BRAIN, &["--book", &path]);
        let script = format!("START 15\nINFO max_memory {limit}\nINFO max_node 500\nBEGIN\n");
        let output = converse(&mut engine, &script, |line| !line.starts_with("MESSAGE") && line != "OK");
        let status = std::fs::read_to_string(format!("/proc/{}/status", engine.id())).unwrap();
        let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
        assert!(peak.parse::<u64>().unwrap() * 1024 < limit, "{peak} kB");
        assert!(engine.wait_with_output().unwrap().status.success());
        output
    };
    assert!(play(70_000_000).contains("a.db is not used: with it, max_memory must be 115 MB"));
    assert!(play(115_000_000).contains("the move is from the database"));
}

/// Sends `script`, and returns the output up to the line that `is_last` accepts.
#[cfg(unix)]
fn converse(child: &mut std::process::Child, script: &str, is_last: impl Fn(&str) -> bool) -> String {
    use std::io::{BufRead, BufReader, Write};

    child.stdin.as_mut().unwrap().write_all(script.as_bytes()).unwrap();
    let mut output = String::new();
    for line in BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap) {
        output.extend([&line, "\n"]);
        if is_last(&line) {
            return output;
        }
    }
    panic!("the program ended after {output}");
}

#[cfg(unix)]
mod signals {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus, Stdio};
    use std::time::Duration;

    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};

    use super::*;

    const EDIT: &str = "yxedittextdatabase \"kept\"7,7\ndone\n";
    const ENDLESS_SEARCH: &str = "START 15\nINFO max_depth 99\nBOARD\n7,7,1\n8,7,2\n9,8,1\n7,9,2\nDONE\n";

    /// The tests themselves may run under `nohup`, so what a hangup does is stated.
    fn spawn(program: &str, arguments: &[&str], at_hangup: libc::sighandler_t) -> Child {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(SIGHUP, at_hangup);
                Ok(())
            });
        }
        command.spawn().unwrap()
    }

    fn send(child: &Child, signal: i32) {
        // SAFETY: the call takes only numbers, and the child has not been waited for.
        assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
    }

    /// Its input stays open, since the end of that would save too.
    fn stop(mut child: Child, signal: i32) -> ExitStatus {
        let _input = child.stdin.take();
        send(&child, signal);
        child.wait().unwrap()
    }

    fn assert_kept(folder: &TempDir) {
        assert_eq!(shown(&database(folder), "h8")["comment"], "kept");
        assert_eq!(std::fs::read_dir(folder).unwrap().count(), 1, "no lock or draft is left");
    }

    #[test]
    fn the_engine_saves_even_in_a_search() {
        for signal in [SIGTERM, SIGINT, SIGHUP] {
            let folder = TempDir::new().unwrap();
            let mut engine = spawn(BRAIN, &[], SIG_DFL);
            let script = format!("yxsetdatabase\n{}\n{EDIT}{ENDLESS_SEARCH}", database(&folder));
            converse(&mut engine, &script, |line| line == "OK");
            assert_eq!(stop(engine, signal).signal(), Some(signal));
            assert_kept(&folder);
        }
    }

    #[test]
    fn an_edit_that_waits_behind_a_search_outlasts_end() {
        let folder = TempDir::new().unwrap();
        let mut engine = spawn(BRAIN, &[], SIG_DFL);
        let script = format!("yxsetdatabase\n{}\nINFO show_detail 1\n{ENDLESS_SEARCH}", database(&folder));
        converse(&mut engine, &script, |line| line.contains("REALTIME"));
        std::thread::sleep(Duration::from_millis(100));
        let mut input = engine.stdin.take().unwrap();
        input.write_all(format!("{EDIT}END\n").as_bytes()).unwrap();
        assert!(engine.wait_with_output().unwrap().status.success());
        assert_kept(&folder);
    }

    /// Returns once the first game is in.
    fn start_import(folder: &TempDir, at_hangup: libc::sighandler_t) -> Child {
        let mut import = spawn(TOOL, &["book", "import", &database(folder), "-"], at_hangup);
        import.stdin.as_mut().unwrap().write_all(b"(;B[hh]C[kept])\nno game\n").unwrap();
        let error = BufReader::new(import.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        assert!(error.starts_with("error: stdin, line 2"), "{error}");
        import
    }

    #[test]
    fn an_import_saves_while_it_waits_for_input() {
        for signal in [SIGTERM, SIGINT, SIGHUP] {
            let folder = TempDir::new().unwrap();
            assert_eq!(stop(start_import(&folder, SIG_DFL), signal).signal(), Some(signal));
            assert_kept(&folder);
        }
    }

    #[test]
    fn under_nohup_a_hangup_changes_nothing() {
        let folder = TempDir::new().unwrap();
        let import = start_import(&folder, SIG_IGN);
        send(&import, SIGHUP);
        assert_eq!(stop(import, SIGTERM).signal(), Some(SIGTERM));
    }

    #[test]
    fn growth_saves_at_a_hangup() {
        // It says nothing until it ends, and a busy machine may take long to make the first search.
        let has_saved = |wait_ms| {
            let folder = TempDir::new().unwrap();
            let path = database(&folder);
            let grow = spawn(
                TOOL,
                &["book", "grow", &path, "h8", "--depth", "1", "--positions", "9999999"],
                SIG_DFL,
            );
            std::thread::sleep(Duration::from_millis(wait_ms));
            stop(grow, SIGHUP).success()
                && Path::new(&path).exists()
                && shown(&path, "h8")["moves"][0]["score"].is_number()
        };
        assert!([300, 3000, 30_000].into_iter().any(has_saved));
    }
}
