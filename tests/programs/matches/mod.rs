//! `match` and `elo`, with the real engine and with scripts for others.

#[cfg(unix)]
mod hosting;
mod tournament;

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{BRAIN, assert_matches, assert_refused, path, tool, warned};

#[test]
fn a_match_saves_its_games_and_its_shards_add_up() {
    let folder = TempDir::new().unwrap();
    let [openings, games, results] = ["openings.txt", "games", "results"].map(|name| path(&folder, name));
    fs::write(&openings, "\u{FEFF}# two\r\nE5, f6\r\n\r\nd4e6g4\r\n").unwrap();
    let engine = format!("'{BRAIN}'");
    for seed in ["0", "1"] {
        let common = ["match", &engine, &engine, "--nodes 300 --games 2 --size 9x10 --rule caro"];
        let (report, warnings) = warned(
            &[
                &common[..],
                &["--openings", &openings, "--save", &games, "--results", &results, "--seed", seed],
            ]
            .concat(),
        );
        // Equal engines that repeat exactly split every pair.
        assert_matches("caro 9x10: …, 50.0%, Elo +0 [-…, +…], forfeits 0 and 0\n", &report);
        assert!(warnings.contains("1 of 2 games repeat an earlier one"), "{warnings}");
    }
    assert!(
        fs::read_to_string(format!("{games}/1-00002.psq"))
            .unwrap()
            .starts_with("Piskvorky 9x10, 0:0, 0\n4,4,0\n5,6,0\n7,4,0\n")
    );
    assert!(warned(&["elo", &results]).1.contains("2 of 4 games repeat"));
    assert_refused(&["elo", &results, "--need 55"], "less than 55%");
    assert_refused(&["elo", &results, &results], "is also in");
    fs::write(&openings, "e5\ne5f6e5\n").unwrap();
    assert_refused(
        &["match", &engine, &engine, "--openings", &openings],
        "openings.txt: line 2: e5 is occupied",
    );
}

#[test]
fn version_1_results_add_up() {
    assert!(tool(&["elo", "tests/fixtures/v1-results.txt"]).starts_with("+4 =1 -1, 75.0%, Elo +191"));
}

#[cfg(unix)]
#[test]
fn a_bad_engine_forfeits_and_the_match_goes_on() {
    for (on_request, reason) in
        [("exit", "it exited"), (":", "no reply in"), ("echo 99,0", "is off the"), ("echo 0,0", "occupied")]
    {
        let script = format!(
            "sh -c 'while read -r word rest; do case $word in START) echo OK;; DONE|TURN) {on_request};; END) exit;; esac; done'"
        );
        let engine = format!("'{BRAIN}'");
        let report = tool(&["match", &script, &engine, "--games 2 --nodes 50 --turn-ms 100 --grace-ms 3000"]);
        assert_eq!(
            report
                .lines()
                .filter(|line| line.contains("the first engine forfeits") && line.contains(reason))
                .count(),
            2,
            "{report}"
        );
        assert!(report.contains("+0 =0 -2"));
    }
}

#[test]
fn version_2_results_add_up_by_setting() {
    let files = ["elo", "tests/fixtures/v1-results.txt", "tests/fixtures/v2-results.txt"];
    let report = tool(&files);
    let expected = "+4 =1 -1, …: no setting is named\n+0 =0 -2, 0.0%, Elo -inf [-inf, …]: freestyle 15x15, …\n\
        +2 =1 -1, …: renju 15x15, drawn at 200, ./五子 (2000 nodes) against ./old (1000 nodes)\n";
    assert_matches(expected, &report);
    let lost: Value =
        serde_json::from_str(tool(&[&files[..], &["--json"]].concat()).lines().nth(1).unwrap()).unwrap();
    assert_eq!(
        [&lost["rule"], &lost["losses"], &lost["elo_low"]],
        [&json!("freestyle"), &json!(2), &Value::Null]
    );
    assert!(lost["elo_high"].is_number());
}

#[test]
fn a_rerun_resumes_and_a_cut_line_costs_its_pair_alone() {
    let folder = TempDir::new().unwrap();
    let [openings, results] = ["openings.txt", "results"].map(|name| path(&folder, name));
    fs::write(&openings, "0,0, 1,-1\n-1,2, 0,0, 1,1\n2,2, -2,-2\n").unwrap();
    let engine = format!("'{BRAIN}'");
    let play = |games, nodes| {
        let common = ["match", &engine, &engine, "--size 9 --json --openings", &openings];
        warned(&[&common[..], &["--results", &results, "--games", games, "--nodes", nodes]].concat())
    };
    let report = play("6", "60,20").0;
    let summary: Value = serde_json::from_str(&report).unwrap();
    assert_eq!([&summary["games"], &summary["first"]["nodes"], &summary["second"]["nodes"]], [6, 60, 20]);
    let whole = fs::read_to_string(&results).unwrap();
    fs::write(&results, &whole[..whole.len() - 30]).unwrap();
    let (sum, warnings) = warned(&["elo", &results, "--json"]);
    assert!(sum.contains("\"games\":4") && warnings.contains("1 pair whose line was cut"), "{sum}{warnings}");
    let (resumed, notes) = play("6", "60,20");
    assert!(resumed == report && notes.contains("2 of the 3 pairs are here"), "{resumed}{notes}");
    assert_eq!(warned(&["elo", &results, "--json"]).0, report);
    assert_eq!(fs::read_to_string(&results).unwrap().lines().count(), 4);
    play("2", "20");
    assert_eq!(warned(&["elo", &results]).0.lines().count(), 2);
}

#[test]
fn openings_come_in_any_form_of_record() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "openings");
    let engine = format!("'{BRAIN}'");
    let arguments = ["match", &engine, &engine, "--nodes 1 --draw-at 3 --games 4 --openings", &file];
    let forms = [
        "0,0, 1,1, 2,0\r\n0,0, 1,1, 2,-1\r\n",
        "(;B[hh];W[ii](;B[jh])(;B[jg]))",
        "(;AB[hh][jh]AW[ii]PL[W])(;B[hh];W[ii];B[jg])",
    ];
    for (at, form) in forms.into_iter().enumerate() {
        fs::write(&file, form).unwrap();
        let games = path(&folder, &at.to_string());
        warned(&[&arguments[..], &["--save", &games]].concat());
        let last_move = |number| {
            fs::read_to_string(format!("{games}/0-0000{number}.psq"))
                .unwrap()
                .lines()
                .nth(3)
                .unwrap()
                .to_owned()
        };
        assert_eq!([last_move(1), last_move(3)], ["10,8,0", "10,7,0"], "{form}");
    }
    fs::write(&file, "(;AB[hh][jh]PL[W])").unwrap();
    assert_refused(&arguments, "game 1: these stones do not come from moves in turn");
}

/// An engine that needs all that Piskvork allows, and logs what it is told.
#[cfg(unix)]
const FUSSY: &str = r#"#!/bin/sh
test -f weights -a -f "$1" || exit
x=0
while read -r line; do
    echo "$line" >> log
    case $line in
        START*) printf 'MESSAGE hello\rOK\r';;
        DONE|TURN*) x=$((x + 1)); printf 'SUGGEST %s,0\r' $x;;
        PLAY*) printf '%s\r' "${line#PLAY }";;
        END) exec >&-; sleep 0.4; echo saved >> log; exit;;
    esac
done
"#;

#[cfg(unix)]
#[test]
fn other_engines_are_hosted_as_piskvork_does() {
    use std::os::unix::fs::PermissionsExt;

    let folder = TempDir::new().unwrap();
    let [script, weights, log, openings] =
        ["fussy", "weights", "log", "openings"].map(|name| path(&folder, name));
    fs::write(&script, FUSSY).unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(weights, "").unwrap();
    fs::write(&openings, "h8i9").unwrap();
    let engines = ["match", &format!("'{script}' Cargo.toml"), &format!("'{BRAIN}'"), "--games 2"];
    let limits = ["--nodes 9 --match-ms 50000 --increment-ms 40000,0 --draw-at 6"];
    let report = tool(&[&engines[..], &limits, &["--openings", &openings]].concat());
    assert!(report.ends_with("forfeits 0 and 0\n"), "{report}");
    let told = fs::read_to_string(log).unwrap();
    assert!(
        told.contains("INFO time_increment 40000\n") && told.ends_with("PLAY 4,0\nEND\nsaved\n"),
        "{told}"
    );
    let clocks: Vec<u32> =
        told.lines().filter_map(|line| line.strip_prefix("INFO time_left ")?.parse().ok()).collect();
    assert!(clocks[0] == 50_000 && (70_000..90_000).contains(&clocks[1]), "{clocks:?}");
}

#[cfg(unix)]
#[test]
fn an_error_at_start_is_reported_at_once() {
    let refuser = "sh -c 'read -r start; echo ERROR Only 20x20; read -r end'";
    let report = tool(&["match", refuser, &format!("'{BRAIN}'"), "--games 2 --nodes 1"]);
    assert!(report.contains("forfeits: at START: it answered \"ERROR Only 20x20\"\n"), "{report}");
}

#[test]
fn the_engines_make_the_openings_under_an_opening_rule() {
    let engine = format!("'{BRAIN}'");
    for (opening_rule, rule, title) in [("swap2", "standard", "Swap2"), ("soosorv8", "renju", "Soosorv-8")] {
        let folder = TempDir::new().unwrap();
        let games = path(&folder, "games");
        let limits = ["--nodes 1000 --games 2 --draw-at 9 --save", &games, "--json"];
        let report =
            warned(&[&["match", &engine, &engine, "--opening-rule", opening_rule], &limits[..]].concat());
        let summary: Value = serde_json::from_str(&report.0).unwrap();
        assert_eq!([&summary["opening_rule"], &summary["rule"]], [opening_rule, rule]);
        assert_eq!(summary["forfeits"], json!([0, 0]), "{report:?}");
        let game = format!("{games}/0-00002.sgf");
        assert!(fs::read_to_string(&game).unwrap().contains(&format!("RU[{title}]")));
        assert!(tool(&["opening", &game, "--json"]).contains("\"step\":null"));
    }
    assert_refused(&["match", "a", "b", "--opening-rule soosorv8 --size 8"], "9x9");
}

/// An engine that gives the reply of the first pattern that suits the command and its stones, such as `SWAP2BOARD 3`.
#[cfg(unix)]
fn scripted(folder: &TempDir, name: &str, cases: &str) -> String {
    let script = format!(
        "while read -r word rest; do case $word in
            START) echo OK; continue;; INFO) continue;; END) exit;; *,*) n=$((n + 1)); continue;;
            DONE|done) ;; TURN|*step1) asked=$word;; *) asked=$word n=0; continue;;
        esac; case \"$asked $n\" in {cases};; esac; done"
    );
    fs::write(path(folder, name), script).unwrap();
    format!("sh '{}'", path(folder, name))
}

#[cfg(unix)]
#[test]
fn a_swap_moves_the_names_and_the_points_with_the_colours() {
    let folder = TempDir::new().unwrap();
    let games = path(&folder, "games");
    let opener = "'SWAP2BOARD 0') echo 0,0 0, 5 1,0";
    let black = "BOARD*) x=2; echo 2,0;; TURN*) x=$((x + 1)); echo $x,0";
    let white = "BOARD*) y=9; echo 9,9;; TURN*) y=$((y + 2)); echo 9,$y";
    let swapper = scripted(&folder, "swapper", &format!("{opener};; SWAP2BOARD*) echo SWAP;; {black}"));
    let stayer = scripted(
        &folder,
        "stayer",
        &format!("{opener};; *D\\ 5) echo 7,7;; SWAP2BOARD*) echo 5,5 14,14;; {white}"),
    );
    let report = tool(&["match", &swapper, &stayer, "--opening-rule swap2 --games 2 --save", &games]);
    assert!(report.contains("+2 =0 -0") && report.ends_with("forfeits 0 and 0\n"), "{report}");
    for (number, swaps) in [(1, "SW[+-]"), (2, "SW[R]")] {
        let game = fs::read_to_string(format!("{games}/0-0000{number}.sgf")).unwrap();
        assert!(game.contains(swaps) && game.contains(&format!("PB[{swapper}]")), "{game}");
    }
}

#[cfg(unix)]
#[test]
fn a_step_against_the_opening_rule_forfeits() {
    let folder = TempDir::new().unwrap();
    let say = |lines: &str| format!("printf 'MESSAGE SOOSORV %s\\n' {lines}");
    let soosorv = |offers: &str| {
        let replies = [
            ("step1", "'MOVE1 7 7' 'MOVE2 7 6' 'MOVE3 7 5'"),
            ("step2", "'SWAP1 N'"),
            ("step3", "'MOVE4 6 6 2'"),
            ("step4", "'SWAP2 Y'"),
            ("step5", &format!("'MOVE5 1 1' 'MOVE5 REFRESH' {offers} 'MOVE5 DONE'")),
            ("step6", "'MOVE5C 0 0'"),
        ];
        replies.map(|(step, lines)| format!("*{step}*) {}", say(lines))).join(";; ")
    };
    let cases = [
        ("swap2", "*) echo UNKNOWN command".to_owned(), "first", "it answered \"UNKNOWN command\""),
        ("swap2", "*) echo 1,1 2,2".to_owned(), "first", "it laid 2 stones, not 3"),
        (
            "soosorv8",
            format!("*) {}", say("'MOVE1 seven'")),
            "first",
            "it answered \"MESSAGE SOOSORV MOVE1 seven\"",
        ),
        ("soosorv8", soosorv("'MOVE5 8 7' 'MOVE5 8 5'"), "second", "i6 mirrors the offer i8"),
        (
            "soosorv8",
            soosorv("'MOVE5 8 7' 'MOVE5 8 6' 'MOVE5 8 7'"),
            "second",
            "its answer has 3 choices, not 2",
        ),
        (
            "soosorv8",
            soosorv("'MOVE5 8 7' 'MOVE5 8 6'"),
            "first",
            "a1 is not possible now: White keeps one of i8 i7",
        ),
    ];
    for (rule, replies, offender, reason) in cases {
        let engine = scripted(&folder, "engine", &replies);
        let report = tool(&["match", &engine, &engine, "--opening-rule", rule, "--games 2"]);
        let expected = format!("game 1: the {offender} engine forfeits: in the opening: {reason}\n");
        assert!(report.starts_with(&expected) && report.contains("+1 =0 -1"), "{report}");
    }
}
