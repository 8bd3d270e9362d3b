//! Positions with a forced answer, which any sound engine must find well within the nodes allowed.

use fivefold::{Color, Engine, Game, Limits, Outcome, Rule, Score, Size, parse_moves};

/// Over twenty times what each position needs.
const NODES: u64 = 100_000;

/// Each line's text, position and answer.
fn cases() -> impl Iterator<Item = (&'static str, Game, &'static str)> {
    let lines =
        include_str!("../tactics.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| {
        let [rule, position, answer] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        (line, game(rule.parse().unwrap(), position), answer)
    })
}

fn game(rule: Rule, position: &str) -> Game {
    let points = |text| parse_moves(text).unwrap();
    let [black, white, mover] = position.split('/').collect::<Vec<_>>()[..] else {
        return Game::from_moves(rule, Size::default(), &points(position)).unwrap();
    };
    let stones = |text, color| points(text).into_iter().map(move |point| (point, color));
    let all = stones(black, Color::Black).chain(stones(white, Color::White));
    Game::from_stones(rule, Size::default(), all, mover.parse().unwrap()).unwrap()
}

#[test]
fn forced_wins_are_found_and_played_out() {
    for (line, mut game, _) in cases().filter(|(.., answer)| *answer == "win") {
        let winner = game.to_move();
        let mut engine = Engine::new();
        let score = engine.think(&game, &Limits::new().nodes(NODES)).unwrap().score;
        assert!(matches!(score, Score::Win(_)), "{line}: {score}");
        while let Ok(analysis) = engine.think(&game, &Limits::new().nodes(NODES / 5).reuse_table()) {
            game.play(analysis.best).unwrap();
        }
        assert_eq!(game.outcome().and_then(Outcome::winner), Some(winner), "{line}");
    }
}

#[test]
fn the_only_good_moves_are_chosen() {
    for (line, game, answer) in cases().filter(|(.., answer)| *answer != "win") {
        let best = Engine::new().think(&game, &Limits::new().nodes(NODES)).unwrap().best;
        assert!(parse_moves(answer).unwrap().contains(&best), "{line}: {best}");
    }
}
