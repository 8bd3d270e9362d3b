use super::{collect, game};
use crate::{Filter, Summary, review_from};
use fivefold_engine::{Engine, Limits};
use fivefold_rules::{Color, Move, Rule};

/// White lets an open three stand, twice in different orientations, and then Black does not use one.
const GAMES: &str = "\
    (;PB[Ben]PW[Ann];B[hh];W[hi];B[ih];W[aa];B[jh];W[oo];B[kh];W[lh];B[gh])\
    (;PB[Cy]PW[Ann];B[hh];W[ih];B[hi];W[aa];B[hj];W[oo];B[hk];W[hl];B[hg])\
    (;PB[Ann]PW[Ben]RE[W+R];B[hh];W[cc];B[ih];W[cd];B[jh];W[ce];B[oo];W[cf];B[cg];W[cb])";

#[test]
fn a_review_begins_at_the_move_that_is_asked_for() {
    let game = game(Rule::Freestyle, "h8 h9 i8 i9 j8");
    for (first, numbers) in [(1, &[1, 2, 3, 4, 5][..]), (4, &[4, 5]), (6, &[])] {
        let review = review_from(&mut Engine::new(), &game, first, &Limits::new().nodes(500), &mut || false);
        assert_eq!(review.moves.iter().map(|own| own.number).collect::<Vec<_>>(), numbers);
    }
}

#[test]
fn a_summary_holds_the_players_results_and_faults_alone() {
    let collection = collect(GAMES);
    let selection = collection.select(&Filter { player: Some("ann".into()), ..Filter::default() });
    let mut summary = Summary::default();
    for (collected, sides) in selection.games_with_sides() {
        let game = collected.game().unwrap();
        let review = review_from(&mut Engine::new(), &game, 6, &Limits::new().nodes(2000), &mut || false);
        summary.add(collected, &game, sides, &review);
    }
    let [black, white] = Color::BOTH.map(|color| summary.with_color(color));
    assert_eq!([black.games, black.losses, white.games, white.losses, white.wins], [1, 1, 2, 2, 0]);
    assert_eq!(black.moves, 1, "a move in a lost position has no accuracy");
    assert!(black.accuracy().unwrap() < 1.0);
    let opening = summary.openings()[0];
    assert_eq!(
        (opening.name.unwrap().japanese(), opening.color, opening.tally.games),
        ("Ugetsu", Color::White, 2)
    );
    let missed = summary.missed_wins();
    assert_eq!((missed.len(), missed[0].reviewed.played), (1, Move::Place("o15".parse().unwrap())));
    assert_eq!(summary.losing_moves().last().unwrap().reviewed.number, 7);
}

#[test]
fn a_mistake_recurs_in_any_orientation() {
    let collection =
        collect("h8 c3 i8 c4 j8 c5 o15 c6\nh8 c3 h9 d3 h10 e3 o15 f3 g3\nh8 c3 i8 c4 j8 c5 o14 c6\n");
    let mut summary = Summary::default();
    for collected in collection.games() {
        let game = collected.game().unwrap();
        let review = review_from(&mut Engine::new(), &game, 7, &Limits::new().nodes(2000), &mut || false);
        summary.add(collected, &game, [true, false], &review);
    }
    let groups = summary.recurring();
    assert_eq!(groups.len(), 1);
    assert_eq!(groups[0].iter().map(|fault| fault.game.source()).collect::<String>(), "12");
}
