//! The lab's subcommands, end to end.

use std::fs;

use tempfile::TempDir;

use crate::common::{
    BRAIN, TOOL, assert_matches, assert_refused, matches, path, run, stdout, tool, tool_error,
};

fn selfplay(file: &str, games: &str, seed: &str) -> String {
    tool(&["selfplay", file, "--games", games, "--seed", seed, "--nodes 200 --size 10"])
}

#[test]
fn a_killed_selfplay_resumes_to_the_same_games() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "a.games");
    let weights = path(&folder, "a.bin");
    selfplay(&file, "6", "1");
    let whole = fs::read(&file).unwrap();
    fs::write(&file, &whole[..whole.len() / 2 - 1]).unwrap();
    let fitted = run(TOOL, &["fit", &file, "-o", &weights], b"");
    assert!(fitted.status.success());
    assert!(matches(
        "warning: …a.games: skipped the last game, …cut short\n",
        &String::from_utf8_lossy(&fitted.stderr)
    ));
    assert!(selfplay(&file, "6", "1").contains("6 games"));
    assert_eq!(fs::read(&file).unwrap(), whole);
}

#[test]
fn a_foreign_file_is_named_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "notes.txt");
    fs::write(&file, "my notes").unwrap();
    assert!(matches("…notes.txt: …not Fivefold self-play data\n", &tool_error(&["selfplay", &file])));
    assert_refused(&["bench", "--net", &file], "notes.txt: not a Fivefold network file");
    assert_refused(&["train", &file, "-o", &file], "would be overwritten");
    assert_eq!(fs::read_to_string(&file).unwrap(), "my notes");
}

#[test]
fn merged_shards_make_weights_that_play() {
    let folder = TempDir::new().unwrap();
    let [a, b, both, patterns, network, curve] =
        ["a", "b", "both", "p.bin", "n.net", "c.svg"].map(|name| path(&folder, name));
    selfplay(&a, "20", "1");
    selfplay(&b, "20", "2");
    fs::write(&both, [fs::read(&a).unwrap(), fs::read(&b).unwrap()].concat()).unwrap();
    assert!(selfplay(&both, "20", "2").contains("40 games"));
    let losses = |epochs| tool(&["fit", &both, "-o", &patterns, "--epochs", epochs]);
    let prior_loss = |report: String| report.split_whitespace().last().unwrap().parse::<f32>().unwrap();
    assert!(prior_loss(losses("0")) > prior_loss(losses("20")));
    let report =
        tool(&["train", &both, "-o", &network, "--patterns", &patterns, "--epochs 2 --curve", &curve]);
    assert_matches("epoch 1: …\nepoch 2: …held out: value …\n", &report);
    assert_eq!(fs::read_to_string(&curve).unwrap().matches("<polyline").count(), 4);
    let output = stdout(run(BRAIN, &["--net", &network], b"START 10\nINFO max_node 500\nTURN 4,4\n"));
    assert_matches("OK\nMESSAGE depth … n 500 …", &output);
}

#[test]
fn playouts_repeat_and_a_network_foretells_its_own_better_than_searches() {
    let folder = TempDir::new().unwrap();
    let [games, first, second] = ["a.games", "b.games", "c.games"].map(|name| path(&folder, name));
    selfplay(&games, "20", "1");
    for output in [&first, &second] {
        tool(&["playouts", &games, "-o", output]);
    }
    assert_eq!(fs::read(&first).unwrap(), fs::read(&second).unwrap());
    assert_refused(&["playouts", &first, "-o", &games], "exists already");
    let [own, searched] = [first, games].map(|file| {
        let report = tool(&["assess", &file]);
        report.split_once("top move ").unwrap().1.split_once('%').unwrap().0.parse::<f32>().unwrap()
    });
    assert!(own > 95.0 && searched < 85.0, "{own} {searched}");
}

#[test]
fn selfplay_leaves_a_read_only_file_alone() {
    let folder = TempDir::new().unwrap();
    let games = path(&folder, "a.games");
    selfplay(&games, "2", "1");
    let before = fs::read(&games).unwrap();
    let mut permissions = fs::metadata(&games).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&games, permissions).unwrap();
    assert_refused(&["selfplay", &games, "--games 3 --nodes 50"], "a.games: ");
    assert_eq!(fs::read(&games).unwrap(), before);
}

#[test]
fn calibration_reports_a_scale_and_its_bands() {
    let report = tool(&["calibrate", "--games 4 --nodes 100 --rule renju"]);
    assert_matches("scale in use …%, best fit …%\npromised 5…%, scored …%, in … positions\n", &report);
}

#[test]
fn training_checks_its_outputs_first_and_replaces_no_games() {
    let folder = TempDir::new().unwrap();
    let [a, b, same] = ["a.games", "b.games", "same"].map(|name| path(&folder, name));
    selfplay(&a, "2", "1");
    selfplay(&b, "2", "2");
    let before = fs::read(&a).unwrap();
    // As the shell expands `-o *.games`. With so few games, any later check would fail for another cause.
    assert_refused(&["train", "-o", &a, &b], "a.games: ");
    assert_refused(&["train", &a, "-o", &same, "--curve", &same], "given for two outputs");
    assert_refused(&["train", &a, "-o", &same], "too few games");
    assert_eq!(fs::read(&a).unwrap(), before);
}

#[test]
fn the_learning_loop_covers_every_rule_and_resumes_after_a_kill() {
    let folder = TempDir::new().unwrap();
    let root = path(&folder, "run");
    let read = |name: &str| fs::read(format!("{root}/{name}")).unwrap();
    let learn = |more: &[&str]| {
        let small = ["--games 1 --nodes 30 --gate-games 4 --gate-nodes 30"];
        tool(&[&["learn", &root], &small[..], more].concat())
    };
    let report = learn(&["--generations 1"]);
    assert_matches("freestyle 1: …\nstandard 1: …\nrenju 1: …\ncaro 1: …since the start\n", &report);
    assert_eq!(fs::read_dir(format!("{root}/games")).unwrap().count(), 6);
    let lines = |more: &[&str]| {
        let report = tool(&[&["analyze", "h8i9", "--rule renju --nodes 500 --json"], more].concat());
        serde_json::from_str::<serde_json::Value>(&report).unwrap()["lines"].to_string()
    };
    assert!(lines(&[]).contains("score"));
    assert_eq!(lines(&["--net", &format!("{root}/nets/renju-0000.net")]), lines(&[]));
    assert_eq!(learn(&["--generations 1"]), "");

    let first_table = read("progress.tsv");
    let second = ["--generations 2 --rule renju"];
    let report = learn(&second);
    let kept = [
        "games/renju-15-0002.games",
        "nets/renju-0002.net",
        "best/renju.net",
        "progress.tsv",
        "progress.svg",
    ];
    let whole = kept.map(read);
    // As a kill in the middle of the second generation's games leaves it.
    fs::write(format!("{root}/progress.tsv"), first_table).unwrap();
    fs::write(format!("{root}/{}", kept[0]), &whole[0][..whole[0].len() / 2]).unwrap();
    fs::remove_file(format!("{root}/{}", kept[1])).unwrap();
    assert_eq!(learn(&second), report);
    assert!(kept.map(read) == whole);

    let table = String::from_utf8(read("progress.tsv")).unwrap();
    let accepted = table.lines().rfind(|row| row.starts_with("renju") && row.contains("accepted"));
    let best = accepted.map_or("0", |row| row.split('\t').nth(1).unwrap());
    assert!(read("best/renju.net") == read(&format!("nets/renju-000{best}.net")));
}

#[test]
fn the_learning_loop_trains_for_its_epochs_at_its_rate() {
    let folder = TempDir::new().unwrap();
    let candidate = |name: &str, training: &str| {
        let root = path(&folder, name);
        let small = "--rule standard --generations 1 --games 1 --nodes 30 --gate-games 2 --gate-nodes 30";
        tool(&["learn", &root, small, training]);
        let bytes = fs::read(format!("{root}/nets/standard-0001.checkpoint")).unwrap();
        let checkpoint = fivefold_lab::train::Checkpoint::from_bytes(&bytes).unwrap();
        (checkpoint.epochs.len(), checkpoint.learner.network().to_bytes())
    };
    let (slow, fast) = (candidate("slow", "--epochs 2"), candidate("fast", "--epochs 2 --rate 0.1"));
    assert_eq!((slow.0, fast.0), (2, 2));
    assert!(slow.1 != fast.1);
    assert_refused(&["learn", &path(&folder, "still"), "--rate 0"], "the rate must be above 0");
}

#[cfg(unix)]
#[test]
fn networks_are_scored_against_an_opponent_that_plays_the_rule() {
    let size = "9".parse().unwrap();
    let plan =
        fivefold_lab::Plan { rule: fivefold::Rule::Standard, size, nodes: 500, count: 1, seed: 0, jobs: 1 };
    let scores = |on_info: &str| {
        // It plays as the engine does, but what it is told of its nodes may be replaced by a refused setting.
        let command = format!(
            "sh -c 'while read -r line; do case $line in *max_node*) {on_info};; *) echo \"$line\";; esac; done | \"$0\" --no-net' '{BRAIN}'"
        );
        let opponent = fivefold_lab::learn::Opponent { command, nodes: 1, own_program: BRAIN.into() };
        opponent.scores(&plan, ["tests/fixtures/v4.net".as_ref(); 2]).unwrap()
    };
    // A level would not do here: it plays differently in each run.
    let [first, second] = scores("echo $line").unwrap();
    assert!(first > 0.5 && first.to_bits() == second.to_bits(), "{first} {second}");
    assert_eq!(scores("echo INFO level abc"), None);
    assert_refused(&["learn", "unused", "--opponent", "./missing"], "cannot start");
}

#[test]
fn openings_depend_on_the_seed_alone() {
    let openings =
        |seed, jobs| tool(&["openings", "--count 6 --nodes 500 --rule renju --seed", seed, "--jobs", jobs]);
    assert_eq!(openings("1", "1").lines().count(), 6);
    assert_eq!(openings("1", "1"), openings("1", "2"));
    assert_ne!(openings("1", "1"), openings("2", "1"));
}

#[test]
fn tuning_moves_the_parameters_and_repeats() {
    let tune = |seed| tool(&["tune", "--pairs 12 --nodes 100 --size 12 --seed", seed]);
    let tuned = tune("1");
    assert_matches("aspiration …\nvcf_nodes …", &tuned);
    assert_eq!(tuned, tune("1"));
    assert_ne!(tuned, tune("2"));
}

#[test]
fn tuning_takes_chosen_parameters_and_keeps_its_games() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "tuning.games");
    let arguments =
        ["tune", "--pairs 3 --nodes 100 --size 12 --parameters lmr_cut,aspiration --record", &file];
    let tuned = tool(&arguments);
    let names: Vec<_> = tuned.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["aspiration", "lmr_cut"]);
    assert_eq!(tool(&["export", &file]).lines().count(), 6);

    assert_refused(&arguments, "tuning.games exists already");
    let mistyped = run(TOOL, &["tune", "--parameters", "lmr_cup"], b"");
    assert_eq!(mistyped.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&mistyped.stderr).contains("lmr_cup"));
}
