//! `tournament`, and `elo` as it rates many engines.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{BRAIN, assert_matches, matches, path, tool, tool_error, warned};

/// Short games from three openings, with engines of those names.
fn tournament(folder: &TempDir, names: &[&str], more: &[&str]) -> Vec<String> {
    let openings = path(folder, "openings");
    fs::write(&openings, "e5f6\nd4e6\ne5e6\n").unwrap();
    let engines = names.iter().map(|name| format!("{name}={BRAIN}"));
    let options = ["--size 9 --nodes 30 --openings", &openings];
    let options = options.iter().chain(more).map(ToString::to_string);
    ["tournament".to_owned()].into_iter().chain(engines).chain(options).collect()
}

fn played(arguments: &[String]) -> (String, String) {
    warned(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
}

fn refused(arguments: &[String]) -> String {
    tool_error(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
}

/// One key of each engine, by name.
fn column(report: &str, key: &str) -> Value {
    let table: Value = serde_json::from_str(report).unwrap();
    let engines = table["engines"].as_array().unwrap().iter();
    engines.map(|engine| (engine["name"].as_str().unwrap(), engine[key].clone())).collect()
}

#[test]
fn an_engine_joins_later_and_no_pair_is_played_again() {
    let folder = TempDir::new().unwrap();
    let results = path(&folder, "results");
    let options = ["--games 2 --json --results", &results, "--info weak:level=1"];
    let (first, _) = played(&tournament(&folder, &["weak", "a", "b"], &options));
    assert_eq!(column(&first, "games"), json!({"weak": 4, "a": 4, "b": 4}));
    assert_eq!(played(&tournament(&folder, &["b", "a", "weak"], &options)).0, first);
    let (second, notes) = played(&tournament(&folder, &["new", "b", "weak", "a"], &options));
    assert!(notes.contains("3 of the 6 pairs are here already"), "{notes}");
    assert_eq!(column(&second, "games"), json!({"weak": 6, "a": 6, "b": 6, "new": 6}));
    assert_eq!(fs::read_to_string(&results).unwrap().lines().count(), 6);
    assert_eq!(warned(&["elo", &results, "--json"]).0, second);
}

#[test]
fn a_gauntlet_from_a_file_gives_each_engine_its_own_settings() {
    let folder = TempDir::new().unwrap();
    let [file, log, games] = ["engines.TOML", "log", "games"].map(|name| path(&folder, name));
    let engine = |name, more| format!("[[engine]]\r\nname = '{name}'\r\ncommand = '{BRAIN}'\r\n{more}\r\n");
    let text = [engine("五子", "nodes = 77"), engine("tight", "info = { max_memory = 1000000 }")].concat();
    fs::write(&file, format!("\u{FEFF}{text}")).unwrap();
    let options = [&file, "--gauntlet --games 2 --json --log", &log, "--save", &games, "--anchor 五子=1500"];
    let report = played(&tournament(&folder, &["hero"], &options)).0;
    assert_eq!(column(&report, "games"), json!({"hero": 4, "五子": 2, "tight": 2}));
    assert_eq!(column(&report, "elo_high")["五子"], 1500.0);
    if cfg!(target_os = "linux") {
        assert_eq!(column(&report, "kept_memory_limit"), json!({"hero": true, "五子": true, "tight": false}));
    }
    let log = fs::read_to_string(log).unwrap();
    let mut limits = log.lines().filter(|line| line.contains("max_node"));
    assert!(limits.clone().count() == 8 && limits.all(|line| line.contains("五子") == line.ends_with(" 77")));
    assert!(!log.lines().any(|line| line.contains("tight") && line.ends_with("max_memory 367001600")));
    let game = fs::read_to_string(format!("{games}/0-00004.sgf")).unwrap();
    for part in ["…PB[tight]…", "…PW[hero]…", "…RE[…", "…C[score …, … ms]…"] {
        assert!(matches(part, &game), "{part} {game}");
    }
    assert!(game.contains("in a row") || game.contains("full"), "{game}");

    fs::write(&file, engine("typo", "node = 5")).unwrap();
    let error = refused(&tournament(&folder, &["hero"], &[&file]));
    assert_matches("…engines.TOML: line 4: unknown field `node`…", &error);
}

#[test]
fn mistakes_in_the_arguments_are_named_before_any_game() {
    let folder = TempDir::new().unwrap();
    for (names, more, cause) in [
        (&["a"][..], &[][..], "two engines or more"),
        (&["a", "a"], &[], "two engines are called \"a\""),
        (&["a", "b"], &["--info c:level=1"], "no such engine"),
        (&["a", "b"], &["--anchor c"], "no engine is called \"c\""),
        (&["a", "b", "c"], &["--turn-ms 5,6"], "2 numbers for 3 engines"),
        (&["a", "b"], &["c=./absent"], "cannot start \"./absent\""),
        (&["a", "b"], &["--info b:level=x"], "b: it refuses the rule or a setting"),
    ] {
        let error = refused(&tournament(&folder, names, more));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn adjudication_and_the_sprt_end_games_and_pairings_early() {
    let folder = TempDir::new().unwrap();
    let results = path(&folder, "results");
    let options = ["--games 200 --adjudicate-draw 9000,1,0 --sprt 100,400 --results", &results];
    let report = played(&tournament(&folder, &["a", "b", "c"], &options)).0;
    assert_eq!(report.matches(": SPRT failed").count(), 3, "{report}");
    let lines = fs::read_to_string(results).unwrap();
    assert!(lines.lines().count() < 60);
    assert!(lines.lines().all(|line| line.matches("a draw, as both engines agree").count() == 2));
}

#[test]
fn games_in_a_folder_are_rated_and_names_stay_text() {
    let folder = TempDir::new().unwrap();
    let [games, csv, html] = ["games", "table.csv", "table.html"].map(|name| path(&folder, name));
    fs::create_dir(&games).unwrap();
    let game = |black, white, result| format!("(;SZ[15]PB[{black}]PW[{white}]RE[{result}];B[hh])");
    let [formula, tag] = ["=1+1, \"x\"", "</script>\u{1b}"];
    let records =
        [game(formula, tag, "B+"), game(tag, formula, "W+R"), game(tag, formula, "0"), game("c", "d", "W+")];
    fs::write(format!("{games}/all.sgf"), records.concat()).unwrap();
    fs::write(format!("{games}/nameless.sgf"), "(;RE[B+];B[hh])").unwrap();
    fs::write(format!("{games}/log.txt"), "notes").unwrap();
    let (report, warnings) = warned(&["elo", &games, "--csv", &csv, "--html", &html]);
    assert_matches("warning: …nameless.sgf: skipped a game: it does not name both players\n", &warnings);
    // With the imagined draw the score is 3 of 4, a lead of 191. The other two never met these.
    let first = r#"freestyle 15x15
   Engine            Elo   95%  Games  Score
1  =1+1, "x"         +95  ±…      3  83.3%
2  </script>\u{1b}   -95  ±…      3  16.7%

   Won-drawn-lost       1      2
1  =1+1, "x"            .  2-1-0
2  </script>\u{1b}  0-1-2      .

freestyle 15x15
…"#;
    let squeezed = |text: &str| text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    assert!(matches(&squeezed(first), &squeezed(&report)), "{report}");
    let csv = fs::read_to_string(csv).unwrap();
    assert_matches("rules,rank,name,…\nfreestyle 15x15,1,\"'=1+1, \"\"x\"\"\",95.4,…,,2.5\n…", &csv);
    assert_eq!(fs::read_to_string(html).unwrap().matches("</script>").count(), 2);
}

#[test]
fn stored_results_of_a_tournament_open_whole() {
    let report = tool(&["elo", "tests/fixtures/v2-tournament.txt"]);
    let expected = "\
freestyle 9x9, drawn at 200, wins adjudicated at 900,2,0
   Engine  Elo   95%  Games  Score  Forfeits  Memory
1  五子    +47  ±108      4  62.5%         0   12 MB
2  weak     +0   ±99      4  50.0%         0   12 MB
3  new     -47  ±108      4  37.5%         0   12 MB

   Won-drawn-lost      1      2      3
1  五子                .  0-2-0  1-1-0
2  weak            0-2-0      .  0-2-0
3  new             0-1-1  0-2-0      .
";
    assert_eq!(report, expected);
    let (tables, warnings) =
        warned(&["elo", "--ratings", "tests/fixtures/v1-results.txt", "tests/fixtures/v2-results.txt"]);
    assert!(tables.contains("./五子") && warnings.contains("6 games name no engines"), "{tables}{warnings}");
}
