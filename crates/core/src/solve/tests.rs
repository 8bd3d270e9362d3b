use fastrand::Rng;

use super::fours::refitted;
use super::{Budget, Fours, Outcome, zone};
use crate::clock::Instant;
use crate::threat::{Position, RuleKind, Threat, for_rule};
use fivefold_rules::testing::lively_game;
use fivefold_rules::{Game, Rule, Size};

/// Whether there was a threat to check.
fn check_zone<R: RuleKind>(game: &Game) -> bool {
    let position = &mut Position::<R>::new(game);
    let us = game.to_move();
    let budget = &mut Budget::new(2000, Instant::now() + std::time::Duration::from_secs(3600));
    let Outcome::Win(threat) = position.after_pass(|position| Fours::new(1 << 16).complete(position, budget))
    else {
        return false;
    };
    if position.has(us, Threat::Five) || position.has(!us, Threat::Five) {
        return false;
    }
    let mut stoppers: Vec<_> = position.empty_cells().cells().collect();
    stoppers.retain(|&cell| {
        !position.is_foul(cell, us) && position.after(cell, |position| refitted(position, &threat).is_none())
    });
    assert_eq!(zone::defences(position, &threat), stoppers, "{game:?}");
    true
}

#[test]
fn no_move_outside_the_zone_stops_a_series_of_fours() {
    // Fouls are rare, so renju gets more games.
    for (rule, seed) in Rule::ALL.into_iter().chain([Rule::Renju; 6]).zip(0..) {
        let rng = &mut Rng::with_seed(seed);
        let games = (0..200).map(|_| lively_game(rule, Size::new(10, 9).unwrap(), rng.usize(8..45), rng));
        let threats = games.filter(|game| for_rule!(rule, check_zone(game))).count();
        assert!(threats > 30, "{rule}: {threats}");
    }
}
