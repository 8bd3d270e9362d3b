//! What the commands give to other programs: legal moves, the policy, and self-play games.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{TOOL, answer, assert_matches, assert_refused, path, run, stdout, tool, warned};

const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1.games");
const LABELLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v3.games");

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn judge_lists_the_legal_points_and_names_the_players() {
    let fork = answer(&["judge", "f8a1g8a3h6a5h7a7", "--rule renju"]);
    let legal = fork["legal"].as_array().unwrap();
    assert_eq!((legal.len(), &legal[0], legal.contains(&json!("h8"))), (216, &json!("b1"), false));
    assert_eq!(answer(&["judge", "a1b1a2b2a3b3a4b4a5"])["legal"], json!([]));
    let named = answer(&["judge", "(;GM[4]PB[Ann];B[hh])"]);
    assert_eq!([&named["black"], &named["white"]], [&json!("Ann"), &Value::Null]);
}

#[test]
fn a_pipe_without_a_dash_is_told_to_add_one() {
    let message = |command| String::from_utf8(run(TOOL, &[command], b"h8i9\n").stderr).unwrap();
    assert_matches("error: …tip: to read positions from standard input, add '-'\n…", &message("analyze"));
    assert!(!message("export").contains("tip"));
}

#[test]
fn selfplay_games_export_with_their_scores_and_labels() {
    let games = objects(&tool(&["export", GAMES, LABELLED]));
    let game = &games[1];
    let heading = ["rule", "size", "seed", "index", "result"].map(|key| &game[key]);
    assert_eq!(json!(heading), json!(["renju", "9x12", 7, 1, "draw"]));
    let turns = game["turns"].as_array().unwrap();
    assert_eq!(json!([game["opening"][0], turns.len(), turns[0]["best"]]), json!(["d1", 69, "e7"]));
    assert_eq!(
        json!([turns[0]["score"], turns[0]["win_rate"], turns[0]["teacher"]]),
        json!([39, 0.549, null])
    );

    let turn = &games[3]["turns"][1];
    let shares = [&turn["teacher"]["win"], &turn["teacher"]["policy"][turn["best"].as_str().unwrap()]];
    assert_eq!(format!("{:.2?}", shares.map(|share| share.as_f64().unwrap())), "[0.60, 0.37]");
}

#[test]
fn selfplay_games_convert_like_any_record() {
    let folder = TempDir::new().unwrap();
    let sgf = path(&folder, "all.sgf");
    tool(&["convert", GAMES, "-o", &sgf]);
    let judged = objects(&tool(&["judge", &sgf, "--json"]));
    let (lines, _) = warned(&["convert", GAMES]);
    let exported = objects(&tool(&["export", GAMES]));
    assert_eq!([judged.len(), lines.lines().count()], [3, 3]);
    for ((game, judged), line) in exported.iter().zip(&judged).zip(lines.lines()) {
        let played = game["turns"].as_array().unwrap().iter().map(|turn| &turn["move"]);
        let moves = game["opening"].as_array().unwrap().iter().chain(played);
        assert_eq!(moves.map(|name| name.as_str().unwrap()).collect::<String>(), line);
        assert_eq!([&judged["recorded"], &judged["rule"]], [&game["result"], &game["rule"]]);
    }
    let piped = stdout(run(TOOL, &["convert", "-", "--to sgf"], &fs::read(GAMES).unwrap()));
    assert_eq!(piped, fs::read_to_string(&sgf).unwrap());
}

#[test]
fn a_damaged_selfplay_file_gives_its_whole_games() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "cut.games");
    let bytes = fs::read(GAMES).unwrap();
    fs::write(&file, &bytes[..bytes.len() - 1]).unwrap();
    for command in ["export", "judge"] {
        let (lines, warning) = warned(&[command, &file]);
        assert_eq!(lines.lines().count(), 2);
        assert_matches("warning: …cut.games: skipped the last game, at byte …: cut short\n", &warning);
    }
    fs::write(&file, "h8i9\n").unwrap();
    assert_refused(&["export", &file], "cut.games: not Fivefold self-play data");
}

#[test]
fn analyze_gives_the_policy_of_the_network() {
    let network = &answer(&["analyze", "h8i9j7", "--nodes 1 --policy"])["network"];
    let policy = network["policy"].as_object().unwrap();
    let shares: Vec<_> = policy.values().map(|share| share.as_f64().unwrap()).collect();
    assert!(shares.len() > 30 && shares.is_sorted_by(|a, b| a >= b));
    assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-3);
    assert_eq!(answer(&["analyze", "h8i9j7", "--nodes 1"]).get("network"), None);
    let five = tool(&["analyze", "a1b1a2b2a3b3a4b4", "--nodes 1 --policy"]);
    assert_matches("…The network alone: 100.0% (+M1). Its likeliest moves:\na5  100.0%\n", &five);
}

#[test]
fn analyze_chooses_as_a_level_does() {
    let at = |options: &str| answer(&["analyze", "h8", "--nodes 5000", options]);
    assert_eq!(
        ["--level 1", "--level 7", "--level 10"].map(|level| at(level)["nodes"].clone()),
        [0, 3000, 5000]
    );
    let moves =
        || (0..6).map(|seed| at(&format!("--level 1 --seed {seed}"))["move"].clone()).collect::<Vec<_>>();
    let first = moves();
    assert!(first == moves() && first.iter().any(|other| *other != first[0]));
}
