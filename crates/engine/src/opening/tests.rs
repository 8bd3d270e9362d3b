use std::collections::BTreeMap;
use std::time::Duration;

use super::*;
use fivefold_core::clock::{FakeClock, Instant};
use fivefold_rules::opening::testing::{Transcript, actor, after, independent_verdict, start};
use fivefold_rules::opening::{OpeningName, Seat};
use fivefold_rules::{Rule, Size};

fn seeded(seed: u64) -> Engine {
    let mut engine = Engine::new();
    engine.set_seed(seed);
    engine
}

fn advice(rule: OpeningRule, words: &str, nodes: u64) -> Advice {
    seeded(1).advise(&after(rule, words), &Limits::new().nodes(nodes), &mut || false).unwrap()
}

/// The engine takes the steps of the seats that `plays` names, and the others are taken at random.
fn open(mut opening: Opening, seed: u64, nodes: u64, plays: [bool; 2]) -> (Opening, Transcript) {
    let mut engine = seeded(seed);
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut transcript = Transcript::new();
    while opening.step().is_some() {
        let player = actor(&opening);
        let choices = if plays[player] {
            engine.advise(&opening, &Limits::new().nodes(nodes), &mut || false).unwrap().choices
        } else {
            rng.choice(opening.legal_choices()).into_iter().collect()
        };
        for choice in choices {
            transcript.push((player, choice.to_string()));
            opening.choose(choice).unwrap();
        }
    }
    (opening, transcript)
}

/// Returns how many different positions came of them.
fn check_openings(rule: OpeningRule, count: u64, plays: impl Fn(u64) -> [bool; 2]) -> usize {
    let check = |seed| {
        let (opening, transcript) = open(start(rule), seed, 1000, plays(seed));
        let black = opening.seat_of(Color::Black) as usize;
        assert_eq!(independent_verdict(rule, &transcript), Some(black), "{rule} {transcript:?}");
        opening.game().canonical_key()
    };
    (0..count).map(check).collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn openings_from_either_seat_are_legal_and_vary() {
    for rule in OpeningRule::ALL {
        let different = check_openings(rule, 6, |seed| [seed % 3 != 1, seed % 3 != 2]);
        assert!(different > 1, "{rule}");
    }
}

#[test]
#[ignore = "a measurement for docs/openings.md"]
fn a_thousand_openings_under_each_rule_are_legal() {
    for rule in OpeningRule::ALL {
        println!("{rule}: {} different", check_openings(rule, 1000, |_| [true; 2]));
    }
}

#[test]
#[ignore = "a measurement for docs/openings.md"]
fn opening_choices_beat_random_ones() {
    for rule in [OpeningRule::Taraguchi10, OpeningRule::Soosorv8] {
        let mut results = [0; 3];
        for seed in 0..100 {
            let seat = [Seat::First, Seat::Second][seed as usize % 2];
            let (opening, _) = open(start(rule), seed, 50_000, [seat == Seat::First, seat == Seat::Second]);
            let mut game = opening.game().clone();
            let mut engine = Engine::new();
            while game.outcome().is_none() && game.moves().len() < 200 {
                game.play(engine.think(&game, &Limits::new().nodes(5000)).unwrap().best).unwrap();
            }
            let winner = game.outcome().and_then(fivefold_rules::Outcome::winner);
            results[winner.map_or(1, |color| if opening.seat_of(color) == seat { 0 } else { 2 })] += 1;
        }
        println!("{rule}: wins, draws and losses {results:?}");
        assert!(2 * results[0] + results[1] >= 150);
    }
}

/// Returns how often it laid each opening.
fn check_known_wins(nodes: u64, seeds: u64) -> BTreeMap<String, u64> {
    for words in ["h8 h9 i9", "h8 i9 i7"] {
        assert_eq!(advice(OpeningRule::Rif, words, nodes).choices, [Choice::Swap], "{words}");
    }
    let mut laid = BTreeMap::new();
    for seed in 0..seeds {
        let mut opening = start(OpeningRule::Rif);
        let advice = seeded(seed).advise(&opening, &Limits::new().nodes(nodes), &mut || false).unwrap();
        advice.choices.into_iter().for_each(|choice| opening.choose(choice).unwrap());
        *laid.entry(OpeningName::of(opening.game()).unwrap().to_string()).or_default() += 1;
    }
    assert!(!laid.contains_key("D4") && !laid.contains_key("I7"), "{laid:?}");
    laid
}

#[test]
fn under_rif_it_takes_black_in_the_known_wins_and_never_lays_them() {
    check_known_wins(5000, 24);
}

#[test]
#[ignore = "a measurement for docs/openings.md"]
fn the_known_wins_are_told_at_any_effort() {
    for nodes in [1000, 10_000, 100_000] {
        println!("{nodes} nodes: {:?}", check_known_wins(nodes, 100));
    }
}

#[test]
fn plain_cases_get_the_plain_answer() {
    use OpeningRule::{Soosorv8, Swap1, Taraguchi10, Yamaguchi};
    let cases = [
        // White's fourth stone is wasted.
        (Soosorv8, "h8 h9 i9 stay a1 1", "stay"),
        (Taraguchi10, "h8 stay h9 stay i9 stay e11 stay i8", "swap"),
        // Black has no fifty good fifth moves.
        (Yamaguchi, "h8 h9 j6 50", "stay"),
        (Soosorv8, "h8 h9 i9 stay g7 3 stay i8 o1 i7", "o1"),
        (Swap1, "h8", "swap"),
        (Swap1, "a1", "stay"),
    ];
    for (rule, words, expected) in cases {
        assert_eq!(advice(rule, words, 30_000).choices, [expected.parse().unwrap()], "{rule} {words}");
    }
    assert!(matches!(advice(Soosorv8, "h8 h9 i9 stay a1", 30_000).choices[..], [Choice::Declare(4..)]));
}

#[test]
fn offers_come_best_first_and_go_on_from_those_made() {
    let advice = advice(OpeningRule::Soosorv8, "h8 h9 h10 stay g9 8 stay i9 i8", 30_000);
    assert_eq!(advice.choices.len(), 6);
    assert!(advice.options.is_sorted_by_key(|option| -option.1.to_raw()));
    assert_eq!(advice.score, advice.options[5].1);
}

#[test]
fn the_smallest_boards_have_room() {
    for rule in OpeningRule::ALL {
        let fits = |side| Opening::new(rule, Rule::Caro, Size::new(side, side + 1).unwrap()).ok();
        let (opening, _) = open((5..).find_map(fits).unwrap(), 3, 1000, [true; 2]);
        assert!(opening.game().outcome().is_none());
    }
}

#[test]
fn every_step_keeps_to_its_time_even_with_none() {
    let clock = FakeClock::start();
    let tick = Duration::from_millis(1);
    for (rule, time) in
        OpeningRule::ALL.into_iter().flat_map(|rule| [(rule, Duration::ZERO), (rule, 20 * tick)])
    {
        let mut opening = start(rule);
        while opening.step().is_some() {
            let started = Instant::now();
            let mut observer = || {
                clock.advance(tick);
                false
            };
            let advice = seeded(0).advise(&opening, &Limits::new().move_time(time), &mut observer).unwrap();
            // Any search may take 15 ms over its first positions.
            assert!(started.elapsed() <= time.max(15 * tick) + 2 * tick, "{rule} {:?}", opening.choices());
            advice.choices.into_iter().for_each(|choice| opening.choose(choice).unwrap());
        }
    }
}
