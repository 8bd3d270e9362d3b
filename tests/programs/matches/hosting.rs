//! How `match` treats engines that misbehave. The engines are shell scripts.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{BRAIN, TOOL, assert_matches, matches, piped, run, spawn, tool, tool_error};

/// Fills the top row from the left, or with `y` set another.
const PLAY: &str = r#"x=$((x + 1)); echo "$x,${y:-0}""#;
const ABOUT: &str = r#"ABOUT) echo 'name="Mock", version="1"'"#;

struct Table(TempDir);

impl Table {
    fn new() -> Self {
        let table = Self(TempDir::new().unwrap());
        fs::write(table.path("openings"), "h8i9").unwrap();
        table
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// `cases` come before those of an engine that plays.
    fn engine(&self, name: &str, cases: &str) -> String {
        let script = format!(
            "#!/bin/sh\nwhile read -r line; do case $line in\n{cases};;
            START*) x=0; echo OK;; DONE|TURN*) {PLAY};; END) exit;; esac; done\n"
        );
        fs::write(self.path(name), script).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self.path(name)
    }

    /// For two short games against the real engine.
    fn arguments(&self, engine: &str, more: &[&str]) -> Vec<String> {
        let openings = self.path("openings");
        let usual = ["match", engine, BRAIN, "--nodes 20 --draw-at 8 --openings", &openings];
        let games: &[&str] = if more.concat().contains("--games") { &[] } else { &["--games 2"] };
        [&usual[..], games, more].concat().into_iter().map(str::to_owned).collect()
    }

    fn play<T>(&self, engine: &str, more: &[&str], run: impl FnOnce(&[&str]) -> T) -> T {
        run(&self.arguments(engine, more).iter().map(String::as_str).collect::<Vec<_>>())
    }
}

#[test]
fn an_engine_that_drops_lines_after_its_move_finishes() {
    let table = Table::new();
    let deaf = table.engine("deaf", &format!("{ABOUT};; DONE|TURN*) {PLAY}; read -r lost; read -r lost"));
    let report = table.play(&deaf, &["--turn-ms 5000"], tool);
    assert_matches("freestyle 15x15: +0 =2 -0, …forfeits 0 and 0\n", &report);
}

#[test]
fn an_engine_need_not_know_about() {
    let table = Table::new();
    for complaint in ["UNKNOWN", "ERROR Unknown command", "ERROR no ABOUT here"] {
        let engine = table.engine("plain", &format!("ABOUT) echo {complaint}"));
        assert!(table.play(&engine, &[], tool).ends_with("forfeits 0 and 0\n"), "{complaint}");
    }
}

#[test]
fn a_refused_rule_or_setting_stops_the_match() {
    let table = Table::new();
    let results = table.path("results");
    let at_once = "'INFO rule 9') echo ERROR Unknown rule id";
    let refusals =
        [format!("{ABOUT};; {at_once}"), at_once.to_owned(), "DONE) echo ERROR Unknown rule id".to_owned()];
    for cases in refusals {
        let error =
            table.play(&table.engine("picky", &cases), &["--rule caro --results", &results], tool_error);
        assert_eq!(
            error,
            "error: the first engine: it refuses the rule or a setting: \"ERROR Unknown rule id\"\n"
        );
    }
    assert_eq!(fs::read(results).unwrap(), b"");
    for opening in [&[][..], &["--opening-rule swap2"]] {
        let arguments = ["match", BRAIN, BRAIN, "--games 2 --nodes 20 --second-info level=abc"];
        let error = tool_error(&[&arguments[..], opening].concat());
        assert_matches("error: the second engine: …level…'abc'…", &error);
    }
}

#[test]
fn a_changed_program_or_file_is_another_engine() {
    let table = Table::new();
    let [results, weights] = ["results", "weights"].map(|name| table.path(name));
    let command = format!("'{}' '--net={weights}'", table.engine("engine", ABOUT));
    let resumes = || {
        let output = table.play(&command, &["--results", &results], |arguments| run(TOOL, arguments, b""));
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stderr).unwrap().contains("here already")
    };
    fs::write(&weights, "old").unwrap();
    assert_eq!([resumes(), resumes()], [false, true]);
    fs::write(&weights, "new").unwrap();
    assert_eq!([resumes(), resumes()], [false, true]);
    table.engine("engine", &format!("{ABOUT};; DONE) exit"));
    assert!(
        table.play(&command, &["--results", &results, "--need 50"], tool_error).contains("less than 50%")
    );
    assert_eq!(tool(&["elo", &results]).matches("build ").count(), 2 * 3);
}

#[test]
fn a_garbled_move_is_quoted_with_a_clock_or_without() {
    let table = Table::new();
    let engine = table.engine("garbler", "DONE) echo 4 0");
    for clock in [&[][..], &["--turn-ms 50000"]] {
        let report = table.play(&engine, clock, tool);
        assert_eq!(report.matches("the first engine forfeits: it answered \"4 0\", not x,y\n").count(), 2);
    }
}

#[test]
fn a_forfeit_shows_the_last_lines_and_the_exit_status() {
    let table = Table::new();
    let crash = r"DONE) echo MESSAGE depth 3; seq 30000 >&2; printf 'no \033[2Jweights' >&2; exit 7";
    let report = table.play(&table.engine("crasher", &format!("{ABOUT};; {crash}")), &[], tool);
    let expected = r#"game 1: the first engine forfeits: it exited
  output: "OK"
  output: "MESSAGE depth 3"
  standard error: "29998"
  standard error: "29999"
  standard error: "30000"
  standard error: "no \u{1b}[2Jweights"
  exit status: 7
game 2: "#;
    assert!(report.starts_with(expected), "{report}");
}

#[test]
fn babbling_is_no_fault_until_time_runs_out() {
    let table = Table::new();
    let talker = table.engine("talker", &format!("DONE|TURN*) seq 300; echo 4 0; seq 9000 >&2; {PLAY}"));
    assert!(table.play(&talker, &[], tool).ends_with("forfeits 0 and 0\n"));
    let endless = table.engine("endless", "DONE) exec yes thinking");
    let report = table.play(&endless, &["--turn-ms 0,50000 --grace-ms 1000"], tool);
    assert_eq!(report.matches("first engine forfeits: no move in 1000 ms, after \"thinking\"\n").count(), 2);
}

#[test]
fn the_log_holds_both_directions_and_standard_error() {
    let table = Table::new();
    let log = table.path("log");
    let engine = table.engine("my engine's", "START*) echo loading >&2; x=0; echo OK");
    assert!(table.play(&engine, &["--log", &log], tool).ends_with("forfeits 0 and 0\n"));
    let text = fs::read_to_string(&log).unwrap();
    for pattern in [
        "… first:… > START 15",
        "… > INFO time_left 2147483647",
        "… first:… ! loading",
        "… first:… < 1,0",
        "… second:… < OK",
    ] {
        assert!(text.lines().any(|line| matches(pattern, line)), "{pattern}\n{text}");
    }
    assert!(text.lines().map(|line| line.split(' ').next().unwrap().parse::<f64>().unwrap()).is_sorted());
    assert!(table.play(&engine, &["--log", &table.path("openings")], tool_error).contains("is an input"));
}

#[test]
fn an_interrupt_prints_the_score_and_keeps_no_unfinished_pair() {
    let table = Table::new();
    let results = table.path("results");
    // It forfeits one pair, and then never answers.
    let engine = table.engine("quitter", "DONE) echo >> games; [ $(wc -l < games) -gt 2 ] || exit");
    let mut child =
        table.play(&engine, &["--games 6 --results", &results], |arguments| spawn(TOOL, arguments));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line.starts_with("game 2")).unwrap();
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert!(lines.last().unwrap().contains("+0 =0 -2"));
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(1), &b"error: interrupted after 2 of 6 games\n"[..])
    );
    assert_eq!(fs::read_to_string(results).unwrap().lines().count(), 1);
}

#[test]
fn swap2_is_played_with_and_without_the_owners() {
    let table = Table::new();
    let replies = "SWAP2BOARD) n=0;; BOARD) n=;; DONE) case $n in 0) echo 9,9 9,11 11,9;; '') x=$((x + 1)); echo $x,$y;; *) echo SWAP;; esac";
    let start = "START*) x=0; echo OK";
    let owners =
        format!("{start}; y=0;; [0-9]*,*,[12]) n=${{n:+1}};; [0-9]*) echo ERROR No colour;; {replies}");
    let bare = format!("{start}; y=2;; [0-9]*,*,*) [ -z $n ] || exit;; [0-9]*) n=1;; {replies}");
    let [owners, bare] = [table.engine("owners", &owners), table.engine("bare", &bare)];
    let report = tool(&["match", &owners, &bare, "--opening-rule swap2 --games 2 --draw-at 7"]);
    assert_matches("standard 15x15: +0 =2 -0, …forfeits 0 and 0\n", &report);

    let reply = |stones: &str| {
        let output = piped(&format!("START 15\nINFO max_node 200\nSWAP2BOARD\n{stones}\nDONE\n"));
        output.lines().filter(|line| !line.starts_with("MESSAGE")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(reply("7,7,2\n0,0,1\n8,7,2"), "OK SWAP");
    assert_eq!(reply("7,7\n0,0\n8,7"), "OK SWAP");
}
