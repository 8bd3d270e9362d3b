use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde_json::{Value, json};

use super::message::Request;
use super::{Extras, Listener};
use super::{calls, searches};
use fivefold_engine::{Engine, SolveOptions};
use fivefold_records::proof::{Next, Proof};
use fivefold_records::{Format, Reader, Record};
use fivefold_rules::{Game, Rule, Size, parse_moves};

/// The reply, and the file after it.
fn exchange(request: &Value, file: &[u8]) -> (Value, Vec<u8>) {
    let message = calls::answer(&[format!("{request}\n").as_bytes(), file].concat(), &Extras::default());
    let reply = Request::new(&message);
    (reply.keys().unwrap(), reply.file.to_vec())
}

fn call(request: &Value) -> Value {
    exchange(request, b"").0
}

fn with(mut request: Value, more: &Value) -> Value {
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    request
}

fn read(file: &[u8], more: &Value) -> Value {
    exchange(&with(json!({"do": "read", "name": "", "default_rule": "renju"}), more), file).0
}

/// `request` at the end of a renju game.
pub fn located(moves: &str, request: Value) -> Value {
    let opened = &read(moves.as_bytes(), &json!({}))["result"];
    with(request, &json!({"line": opened["record"], "at": opened["at"], "seed": 1, "searcher": "test"}))
}

struct Collector(Mutex<Vec<Value>>);

impl Listener for Collector {
    fn report(&self, line: &[u8]) {
        self.0.lock().unwrap().push(serde_json::from_slice(line).unwrap());
    }

    fn should_stop(&self) -> bool {
        false
    }
}

fn search(request: &Value) -> Vec<Value> {
    let collector = Collector(Mutex::default());
    searches::run(request.to_string().as_bytes(), &mut Engine::new(), &Extras::default(), &collector);
    collector.0.into_inner().unwrap()
}

const DOUBLE_THREE: &str = "f8 a1 g8 a3 h6 a5 h7 a7";

#[test]
fn a_position_has_its_fouls_and_refuses_them() {
    let position = &call(&located(DOUBLE_THREE, json!({"do": "position"})))["result"];
    assert_eq!(position["forbidden"], json!({"h8": "a double three"}));
    assert_eq!([&position["last"], &position["to_move"]], ["a7", "black"]);

    let turns = |moves: &[&str]| call(&located(DOUBLE_THREE, json!({"do": "turns", "moves": moves})));
    assert_eq!(turns(&["h8"])["error"], "h8 is forbidden: a double three");
    assert_eq!(turns(&["e8", "f8"])["error"], "f8 is occupied");
    assert_eq!(turns(&["pass", "h8"])["result"], json!([["black", "pass"], ["white", "h8"]]));
}

#[test]
fn a_record_comes_back_from_the_page_unchanged() {
    let text = "(;RU[Soosyrv-8]PB[Ann]XY[1][2]C[<b>];B[hh]LB[ii:A]N[x](;W[ii]C[a\\]\nb])(;W[];AE[hh]PL[W]))";
    let record: Record = text.parse().unwrap();
    let flat = &read(text.as_bytes(), &json!({}))["result"]["record"];
    let mut expected = Vec::new();
    record.write(Format::Sgf, &mut expected).unwrap();
    assert_eq!(exchange(&json!({"do": "write", "record": flat, "format": "sgf"}), b"").1, expected);

    let mut library = Vec::new();
    let tree: Record = "(;B[hh]C[Привет]LB[ii:A](;W[ii]HO[1])(;W[hi]))".parse().unwrap();
    tree.write(Format::Lib, &mut library).unwrap();
    expected.clear();
    Reader::new().read(&library[..]).only().unwrap().write(Format::Lib, &mut expected).unwrap();
    let flat = &read(&library, &json!({"name": "a.lib"}))["result"]["record"];
    assert_eq!(exchange(&json!({"do": "write", "record": flat, "format": "lib"}), b"").1, expected);
}

#[test]
fn several_games_are_listed_and_one_is_chosen() {
    let file = b"(;PB[Ann]PW[Bo];B[hh])(;B[aa];W[bb])(;B[zzz])";
    let listed = &read(file, &json!({}))["result"]["games"];
    assert_eq!([&listed[0][1], &listed[1][1]], ["1. Ann – Bo (1 move)", "2. a1 b2 (2 moves)"]);
    assert_eq!(read(file, &json!({"filter": "bo ANN"}))["result"]["matches"], 1);
    assert_eq!(read(file, &json!({"game": 1}))["result"]["at"], 2);
    assert!(read(file, &json!({"game": 2}))["error"].is_string());
    assert_eq!(
        read(b"h8 h8", &json!({}))["error"],
        "under renju, as no rule is stated: move 2: h8 is occupied"
    );
}

#[test]
fn a_first_move_leaves_the_root_and_an_endless_line_is_refused() {
    let nodes = json!([
        {"properties": [["PB", "Ann"]]},
        {"parent": 0, "turn": ["black", "h8"], "comment": "x", "properties": [["LB", "aa:A"]]},
        {"parent": 1, "turn": ["white", "i9"]},
    ]);
    assert_eq!(read(b"(;PB[Ann]B[hh]C[x]LB[aa:A];W[ii])", &json!({}))["result"]["record"]["nodes"], nodes);
    let long = format!("(;RU[0]{})", ";".repeat(5000));
    assert_eq!(
        read(long.as_bytes(), &json!({}))["error"],
        "too large: the board's limit is 3000 nodes in one line"
    );
}

#[test]
fn version_1_links_open_and_are_written_again() {
    for row in include_str!("../../../tests/fixtures/v1-links.tsv").lines() {
        let (link, status) = row.split_once('\t').unwrap();
        let opened = &call(&json!({"do": "link", "link": link}))["result"];
        let position =
            &call(&json!({"do": "position", "line": opened["record"], "at": opened["at"]}))["result"];
        assert_eq!([&position["link"], &position["status"]], [link, status]);
    }
}

#[test]
fn a_bad_link_says_what_is_wrong() {
    let long = format!("v=1&moves={}", "h8".repeat(100_000));
    for (link, error) in [
        ("h8", "it does not start with v=1"),
        ("v=2&moves=h8", "its version is not known to this release"),
        ("v=1&moves=h8z30", "move 2: z30 is off the 15x15 board"),
        ("v=1&moves=h8i", "move 2: \"i\" is not a point such as h8"),
        ("v=1&black=a1&white=a1", "a1 is occupied"),
        ("v=1&color=red", "\"color\" is not a part of a link"),
        (&long, "it is longer than any game"),
    ] {
        assert_eq!(call(&json!({"do": "link", "link": link}))["error"], error);
    }
}

#[test]
fn a_swap_exchanges_the_names() {
    let start =
        json!({"do": "begin", "rule": "renju", "size": "15", "opening_rule": "rif", "names": ["A", "B"]});
    let before = &call(&with(start.clone(), &json!({"choices": ["h8", "h9", "h10"]})))["result"];
    assert_eq!(before["step"]["words"], json!(["swap", "stay"]));
    let after = &call(&with(start, &json!({"choices": ["h8", "h9", "h10", "swap"]})))["result"];
    assert_eq!([&after["black_seat"], &after["step"]["seat"]], ["second", "first"]);
    let position = call(&json!({"do": "position", "line": after["record"], "at": 3}));
    assert_eq!(position["result"]["title"], "B – A");
}

#[test]
fn ratings_and_reviews_name_their_places_on_the_line() {
    let game = "(;RU[0];B[aa];AB[dh][eh][fh]PL[W];C[x];W[oo];B[gh];W[ch];B[hh])";
    let replies = search(&located(game, json!({"do": "review", "nodes": 2000})));
    let moves = replies.last().unwrap()["result"].as_array().unwrap();
    assert_eq!(moves.iter().map(|rated| rated["at"].clone()).collect::<Vec<_>>(), [4, 5, 6, 7]);
    assert_eq!(moves[0]["reviewed"]["move"], "o15");

    let replies = search(&located(game, json!({"do": "rate", "places": [5, 7, 99]})));
    let won = |at: usize| json!({"progress": {"at": at, "rate": 1.0}});
    assert_eq!(replies, [won(7), won(5), json!({"result": {}})]);
}

#[test]
fn a_forced_move_is_played_at_once_and_analysed_in_full() {
    struct FewPolls(AtomicU32);

    impl Listener for FewPolls {
        fn report(&self, line: &[u8]) {
            assert_eq!(serde_json::from_slice::<Value>(line).unwrap(), json!({"result": ["h8"]}));
        }

        fn should_stop(&self) -> bool {
            self.0.fetch_add(1, Relaxed) > 100
        }
    }

    let four = "d8 c8 e8 h10 f8 m3 g8";
    let polls = FewPolls(AtomicU32::new(0));
    let request = located(four, json!({"do": "move", "ms": 600_000})).to_string();
    searches::run(request.as_bytes(), &mut Engine::new(), &Extras::default(), &polls);
    assert!(polls.0.load(Relaxed) < 100);
    let analysis = search(&located(four, json!({"do": "analyze", "ms": 600_000, "nodes": 3000}))).pop();
    assert_eq!(analysis.unwrap()["result"]["nodes"], 3000);
}

#[test]
fn no_bad_request_panics() {
    let names =
        "about input position turns compose link read write transform begin proof analyze rate review solve";
    let lines = [json!([]), json!([{"parent": 0}]), json!([{}, {}]), json!([{"turn": ["black", "z200"]}])];
    for (name, nodes) in names.split(' ').flat_map(|name| lines.iter().map(move |nodes| (name, nodes))) {
        let record = json!({"rule": "caro", "size": "5x22", "nodes": nodes});
        let request = json!({
            "do": name, "line": record, "record": record, "at": 0, "seed": 0, "nodes": 1, "format": "lib",
            "how": "rotate", "moves": ["z200"], "places": [0, 1], "sgf": "(;)",
        });
        for reply in [call(&request), search(&request).pop().unwrap()] {
            assert!(reply.get("result").is_some() || reply["error"].is_string(), "{request}");
        }
    }
    assert!(calls::answer(b"\xff", &Extras::default()).starts_with(b"{\"error\":\"a bad request"));
}

#[test]
fn a_proof_beats_any_defence() {
    let mut rng = fastrand::Rng::with_seed(1);
    let stored = [
        include_str!("../../../tests/fixtures/v1-proof.sgf"),
        include_str!("../../../tests/fixtures/v2-proof.sgf"),
    ];
    let mut proofs = Vec::from(stored.map(|text| Proof::from_record(&text.parse().unwrap()).unwrap()));
    for rule in Rule::ALL {
        let moves = parse_moves("f8 a1 g8 a15 h6 o1 g7 o15 i9 c1").unwrap();
        let game = Game::from_moves(rule, Size::default(), &moves).unwrap();
        let options = SolveOptions::new().nodes(200_000).proof_time(std::time::Duration::from_secs(600));
        let proof = Engine::new().solve(&game, &options).unwrap().proof.unwrap();
        proofs.push((game, proof));
    }
    for (start, proof) in proofs.iter().flat_map(|proof| [proof; 12]) {
        let mut game = start.clone();
        let mut moves = Vec::new();
        while game.outcome().is_none() {
            let point = match proof.after(start, &moves).unwrap() {
                Next::Attack(point) => point,
                Next::Defence(mut likely) => {
                    likely.extend(proof.pairs.as_flattened().iter().filter(|&&point| game.is_legal(point)));
                    let any: Vec<_> = game.size().points().filter(|&point| game.is_legal(point)).collect();
                    let pool = if likely.is_empty() || rng.u8(..4) == 0 { any } else { likely };
                    rng.choice(pool).unwrap()
                }
            };
            game.play(point).unwrap();
            moves.push(point);
        }
        assert_eq!(game.outcome().unwrap().winner(), Some(start.to_move()), "{moves:?}");
        let elsewhere = start.size().points().find(|&point| start.is_legal(point) && point != moves[0]);
        assert_eq!(proof.after(start, &[elsewhere.unwrap()]), None);
    }
}

#[test]
fn a_collection_gives_back_what_its_records_hold() {
    let file = "(;PB[Ann]FO[g7]C[Heading];B[hh];W[gh]MT[5])(;PB[Bo];B[hh];W[ih]C[Look at i9])(;B[hh];W[hh])";
    let request =
        json!({"do": "collect", "name": "club", "default_rule": "renju", "files": [["a.sgf", file.len()]]});
    let contents = &exchange(&request, file.as_bytes()).0["result"];
    assert_eq!([&contents["games"], &contents["skipped"]], [2, 1]);
    let ask = |request| call(&with(request, &json!({"collection": contents["id"]})))["result"].clone();
    let found = ask(located("h8 h9", json!({"do": "explore", "limit": 5})));
    let open = |at: usize| {
        ask(with(found["games"][at].clone(), &json!({"do": "collected"})))["record"]["nodes"].clone()
    };
    let (turned, annotated) = (open(0), open(1));
    assert_eq!([&turned[0]["comment"], &turned[2]["turn"][1]], ["Heading", "h9"]);
    assert!(turned[0]["properties"].as_array().unwrap().iter().any(|property| property[0] == "FO"));
    assert_eq!([&annotated[2]["comment"], &annotated[2]["turn"][1]], ["Look at i9", "i8"]);
    assert_eq!(call(&json!({"do": "puzzles", "collection": "gone"})), json!({"result": null}));
}
