//! The commands on many games.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{answer, assert_matches, assert_refused, path, tool, warned};

const CLUB: &str = "tests/fixtures/club.sgf";

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn games_are_found_by_position_and_written_whole() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "found.sgf");
    let found = answer(&["games", CLUB, "--position h8h9 --player juri -o", &file]);
    assert_eq!(found["games"], 2);
    assert_eq!(found["moves"], json!([{"move": "i9", "games": 2, "black": 1, "white": 0, "draws": 1}]));
    assert_eq!([&found["list"][0]["number"], &found["list"][0]["white"]], [&json!(2), &json!("Ben")]);
    assert_matches("(;…C[A quiet start]…)\n(;…)\n", &fs::read_to_string(&file).unwrap());
    assert_eq!(answer(&["games", &file])["games"], 2);

    assert_refused(&["games", CLUB, "--position a1 -o", &file], "no game was found");
    assert_refused(&["games", &file, "-o", &file], "is an input");
    assert_refused(&["games", CLUB, "--position h8h8"], "--position: move 2: h8 is occupied");
    assert_refused(&["games", CLUB, "--result win"], "give --player");
    assert_refused(&["games", "missing.sgf"], "missing.sgf");
    assert_matches("…no player's name holds \"zed\"…", &warned(&["games", CLUB, "--player zed"]).1);
}

#[test]
fn a_folder_is_read_in_order_and_its_numbers_choose_games() {
    let folder = TempDir::new().unwrap();
    let game = |number| format!("(;SZ[20]PB[p{number}];B[kk];W[kl])");
    for number in 1..=300 {
        fs::write(path(&folder, &format!("{number:03}.sgf")), game(number)).unwrap();
    }
    fs::write(path(&folder, "100.sgf"), (1000..1100).map(game).collect::<String>()).unwrap();
    fs::write(path(&folder, "005.sgf"), "(;B[aa];W[aa])").unwrap();
    fs::write(path(&folder, "006.sgf"), game(7)).unwrap();
    fs::write(path(&folder, "0-log.txt"), "nothing here").unwrap();
    let all = path(&folder, "");
    let (text, notes) = warned(&["games", &all, "--position j10 --limit 1000 --json"]);
    assert_matches("…0-log.txt: skipped…005.sgf: skipped: move 2…1 repeated game left out\n", &notes);
    let found = &json_lines(&text)[0];
    assert_eq!([&found["games"], &found["size"]], [&json!(397), &json!("20x20")]);
    for listed in found["list"].as_array().unwrap().iter().step_by(99) {
        let sgf = warned(&["convert", &all, "--to sgf --game", &listed["number"].to_string()]).0;
        assert!(sgf.contains(&format!("PB[{}]", listed["black"].as_str().unwrap())), "{listed} {sgf}");
    }
    assert_refused(&["show", &all, "--game 400"], "there is no game 400: the input has 399");
    assert_eq!(answer(&["games", CLUB, "--rule standard"])["games"], 0, "it filters, and overrules nothing");
}

#[test]
fn a_players_review_skips_given_moves_and_ends_with_a_summary() {
    let folder = TempDir::new().unwrap();
    let [games, page, sgf] = ["games.sgf", "report.html", "annotated.sgf"].map(|name| path(&folder, name));
    let moves = ";B[hh];W[cc];B[ih];W[cd];B[jh];W[ce];B[oo];W[cf];B[cg];W[cb])";
    let headings = ["PB[<b>Ann]PW[Ben]C[Kept]", "PB[<b>Ann]PW[Cy]", "PB[Ben]PW[Cy]"];
    fs::write(&games, headings.map(|heading| format!("(;RU[Swap2]{heading}{moves}")).concat()).unwrap();
    let lines = json_lines(&tool(&[
        "review",
        &games,
        "--player ann --nodes 1000 --json --html",
        &page,
        "--sgf",
        &sgf,
    ]));
    assert_eq!(
        (lines.len(), &lines[1]["white"], &lines[0]["moves"][0]["number"]),
        (3, &json!("Cy"), &json!(6))
    );
    let summary = &lines[2]["summary"];
    assert_eq!([&summary["black"]["losses"], &summary["white"]["games"]], [2, 0]);
    assert_eq!([&summary["median_losing_move"], &summary["recurring"][0]["times"]], [7, 2]);
    assert_eq!(summary["missed_wins"][1]["move"], "o15");
    let html = fs::read_to_string(page).unwrap();
    assert!(html.contains("&lt;b&gt;Ann in 2 games") && !html.contains("<b>") && html.contains("<polyline"));
    assert_matches("(;…C[Kept\nReviewed under…losing move…)\n(;…)\n", &fs::read_to_string(sgf).unwrap());

    assert_matches(
        "…Both sides in 3 games\n…Missed wins: 3\n…",
        &tool(&["review", &games, "--nodes 500 --from 7"]),
    );
    let each = json_lines(&tool(&["review", &games, "--nodes 500 --from 9 --json"]));
    assert!(each.len() == 3 && each.iter().all(|game| game["moves"][0]["number"] == 9));
}

#[cfg(unix)]
#[test]
fn a_review_keeps_its_finished_games_at_ctrl_c() {
    use std::io::{BufRead, BufReader};

    let folder = TempDir::new().unwrap();
    let page = path(&folder, "report.html");
    // The first game is decided at once, and the second would take for ever.
    let games = "(;RU[0];B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae])\
        (;RU[0];B[hh];W[aa];B[oo];W[hi];B[ao];W[oa];B[ha];W[ah];B[oh])";
    let arguments = ["review", games, "--from 9 --nodes 99999999999 --jobs 1 --json --html", &page];
    let mut child = crate::common::spawn(crate::common::TOOL, &arguments);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    // SAFETY: a signal to a child that has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    let summary = &json_lines(&lines.next().unwrap().unwrap())[0]["summary"];
    assert_eq!([&summary["games"], &summary["complete"]], [&json!(1), &json!(false)]);
    assert!(!child.wait().unwrap().success());
    assert!(fs::read_to_string(page).unwrap().contains("until the review was stopped"));
}

#[test]
fn a_repertoire_is_marked_commented_on_and_cut() {
    let folder = TempDir::new().unwrap();
    let book = path(&folder, "mine.db");
    assert_matches(
        "…i9 after h8h9 must be played, under renju\n",
        &warned(&["book", "mark", &book, "h8h9i9", "!", "--rule renju"]).0,
    );
    tool(&["book", "mark", &book, "h8h9i9g7", "loss"]);
    for text in ["Kagetsu", "A sure win", "Kagetsu"] {
        tool(&["book", "comment", &book, "h8g8g7", text]);
    }
    let known = |moves| answer(&["book", "show", &book, moves])["moves"].clone();
    assert_eq!([&known("h8h9")[0]["label"], &known("h8h9")[0]["comment"]], ["!", "Kagetsu\nA sure win"]);
    tool(&["book", "comment", &book, "h8h9i9", "", "--replace"]);
    tool(&["book", "mark", &book, "h8h9i9", "none"]);
    assert_eq!([&known("h8h9")[0]["label"], &known("h8h9")[0]["comment"]], [&json!(null), &json!("")]);

    let left = answer(&["book", "departures", &book, CLUB, "--player juri"]);
    let first = &left["departures"][0];
    assert_eq!(
        [&first["position"], &first["move"], &first["by_player"]],
        [&json!("h8h9i9"), &json!("j10"), &json!(0)]
    );

    assert_matches("…is deleted, with 2 positions in all…", &tool(&["book", "delete", &book, "h8h9i9"]));
    assert_eq!((known("h8h9"), known("h8").as_array().unwrap().len()), (json!([]), 1));
    assert_refused(&["book", "delete", &book, "h8h9i9"], "does not have that move");
    assert_refused(&["book", "mark", &book, "", "play"], "no move to mark");
    assert_refused(&["book", "delete", &path(&folder, "none.db"), "h8"], "none.db");
}

#[test]
fn puzzles_are_written_with_proofs_that_verify() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "puzzles.sgf");
    let game = "(;RU[0]PB[Ann];B[dh];W[ch];B[eh];W[kb];B[fh];W[lb];B[gf];W[mb];B[gg];W[kn];\
        B[aa];W[ln];B[ao];W[mn];B[oo];W[jb];B[nb];W[ib])";
    let (text, notes) = warned(&["puzzles", game, "--player ann --missed --nodes 200000 --json -o", &file]);
    assert_matches("…1 puzzle from 1 game, 1 of them missed\n", &notes);
    let puzzle = &json_lines(&text)[0];
    assert_eq!(
        [&puzzle["moves"], &puzzle["played"], &puzzle["length"]],
        [&json!(["g8"]), &json!("o15"), &json!(3)]
    );
    assert_matches("…valid: Black wins with g8…", &tool(&["verify", &file]));
    let written = fs::read_to_string(&file).unwrap();
    assert_eq!(warned(&["puzzles", game, "--player ann --missed --nodes 200000"]).0, written);
    assert_matches(
        "…nothing is written\n",
        &warned(&["puzzles", "h8i9", "--rule renju --nodes 10000 -o", &file]).1,
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), written);
}

#[test]
fn version_1_puzzles_verify() {
    let file = "tests/fixtures/v1-puzzles.sgf";
    assert_matches(
        "…game 1: valid: … wins with …game 2: valid: … loses with every move but …",
        &tool(&["verify", file]),
    );
    assert_eq!(answer(&["verify", file, "--game 2"])["task"], "defence");
}
