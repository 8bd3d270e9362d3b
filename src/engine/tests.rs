use std::time::{Duration, Instant};

use super::*;
use crate::game::testing::{composed, points};
use crate::game::{Color, Point};

fn quiet_game() -> Game {
    composed(Rule::Freestyle, "h8j9", "i8h10", Color::Black)
}

#[test]
fn node_and_depth_limits_repeat_exactly() {
    let mut engine = Engine::new();
    for limits in [Limits::new().nodes(30_000), Limits::new().depth(8)] {
        let [first, second] = [(); 2]
            .map(|()| Analysis { time: Duration::ZERO, ..engine.think(&quiet_game(), &limits).unwrap() });
        assert_eq!(first, second);
        assert!(first.nodes == 30_000 || first.depth == 8, "{first:?}");
    }
}

#[test]
fn a_fault_in_the_search_still_yields_a_sound_move() {
    let game = composed(Rule::Renju, "h8j9", "i8h10", Color::Black);
    let mut engine = Engine::new();
    let found = engine.think_until(&game, &Limits::new().nodes(9999), || panic!("injected")).unwrap();
    assert!(game.is_legal(found.best) && found.depth == 0);
    assert!(engine.think(&game, &Limits::new().nodes(999)).unwrap().depth > 0);
}

#[test]
fn the_referee_wins_blocks_and_avoids_fouls() {
    let choice = |black, white| referee_move(&composed(Rule::Renju, black, white, Color::Black)).line;
    assert_eq!(choice("a1a2a3a4", "o1o2o3o4"), points("a5"));
    assert_eq!(choice("a1", "o1o2o3o4"), points("o5"));
    assert_ne!(choice("f8g8h6h7", ""), points("h8"));
}

#[test]
fn a_foul_is_played_only_when_nothing_else_is_left() {
    let (size, last) = (Size::new(6, 5).unwrap(), Point::new(3, 0));
    let color = |point: Point| {
        if point.y == 0 || (point.x / 2 + point.y).is_multiple_of(2) { Color::Black } else { Color::White }
    };
    let stones = size.points().filter(|&point| point != last).map(|point| (point, color(point)));
    let game = Game::from_stones(Rule::Renju, size, stones, Color::Black).unwrap();
    let found = Engine::new().think(&game, &Limits::new().nodes(100)).unwrap();
    assert_eq!((found.best, found.score), (last, Score::Loss(1)));
}

#[test]
fn with_no_limit_the_budget_is_one_second() {
    let maximum = |limits: Limits| limits.budget(&quiet_game(), Instant::now()).maximum;
    assert!((900..1000).contains(&maximum(Limits::new()).unwrap().as_millis()));
    assert_eq!(maximum(Limits::new().nodes(5)), None);
    assert_eq!(maximum(Limits::new().move_time(Duration::ZERO)), Some(Duration::ZERO));
    assert!(maximum(Limits::new().clock(Duration::MAX, Duration::MAX).move_time(Duration::MAX)).is_some());
}

/// Every move takes all that it may, and the host adds its own delay.
#[test]
fn the_clock_lasts_to_a_full_board() {
    for (side, clock_ms, delay_us) in
        [(15, 1000, 1000), (15, 4000, 2000), (22, 4000, 2000), (20, 120_000, 12_000)]
    {
        let size = Size::new(side, side).unwrap();
        let mut left = Duration::from_millis(clock_ms);
        for stones in (0..size.area()).step_by(2) {
            let game = Game::from_stones(
                Rule::Standard,
                size,
                size.points().take(stones).map(|p| (p, Color::Black)),
                Color::Black,
            );
            let mut limits = Limits::new().clock(left, Duration::ZERO);
            limits.lag = Duration::from_micros(delay_us * 5 / 4);
            let budget = limits.budget(&game.unwrap(), Instant::now());
            let spent = budget.maximum.unwrap() + Duration::from_micros(delay_us);
            left = left
                .checked_sub(spent)
                .unwrap_or_else(|| panic!("{clock_ms} ms ran out at {stones} stones on {size}"));
        }
    }
}

#[test]
fn the_table_stays_within_the_memory_limit() {
    let budget = Limits::new().move_time(Duration::from_secs(300)).budget(&quiet_game(), Instant::now());
    let mut storage = Storage::default();
    assert!((250_000_000..320_000_000).contains(&storage.ready_for(&budget).unwrap().0.bytes()));
    storage.set_limit(70_000_000);
    assert!((16_000_000..40_000_000).contains(&storage.ready_for(&budget).unwrap().0.bytes()));
}
