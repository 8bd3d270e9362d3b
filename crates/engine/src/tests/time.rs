//! Time management on a fake clock, which moves a fixed step whenever the search polls.

use std::time::Duration;

use crate::{Analysis, Engine, Limits};
use fivefold_core::clock::{FakeClock, Instant};
use fivefold_rules::testing::composed;
use fivefold_rules::{Color, Game, Rule, Size};

const STEP: Duration = Duration::from_micros(200);

const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn quiet_game() -> Game {
    composed(Rule::Standard, "h8", "i9", Color::Black)
}

fn think(clock: &FakeClock, game: &Game, limits: &Limits) -> Analysis {
    let tick = || {
        clock.advance(STEP);
        false
    };
    Engine::new().think_until(game, limits, tick).unwrap()
}

#[test]
fn a_move_time_is_used_in_full_unless_a_host_needs_a_reserve() {
    let clock = FakeClock::start();
    let limits = Limits::new().move_time(ms(100));
    assert_eq!(think(&clock, &quiet_game(), &limits).time, ms(100));
    assert_eq!(think(&clock, &quiet_game(), &limits.for_host(Duration::ZERO)).time, ms(78));
}

#[test]
fn time_that_passed_before_the_search_counts() {
    let clock = FakeClock::start();
    let limits = Limits::new().move_time(ms(150)).started_at(Instant::now());
    clock.advance(ms(90));
    let search_began = Instant::now();
    assert_eq!(think(&clock, &quiet_game(), &limits).time, ms(150));
    assert_eq!(search_began.elapsed(), ms(60));
}

#[test]
fn under_a_game_clock_a_move_takes_its_share_and_a_forced_one_next_to_nothing() {
    let clock = FakeClock::start();
    let limits = Limits::new().clock(ms(2000), Duration::ZERO);
    let budget = limits.budget(&quiet_game(), Instant::now());
    let time = think(&clock, &quiet_game(), &limits).time;
    assert!(budget.target.unwrap() / 4 < time && time < budget.maximum.unwrap(), "{time:?} {budget:?}");

    let must_block = composed(Rule::Standard, "c8h9", "d8e8f8g8", Color::Black);
    assert!(think(&clock, &must_block, &limits).time < budget.target.unwrap() / 10);
}

#[test]
fn the_tighter_of_turn_and_clock_binds_and_an_increment_adds() {
    let budget = |limits: Limits| limits.budget(&quiet_game(), Instant::now());
    let clock = |increment| Limits::new().clock(ms(60_000), ms(increment));
    assert_eq!(budget(clock(0).move_time(ms(500))).maximum, Some(ms(500)));
    assert_eq!(budget(clock(0).move_time(ms(50_000))).maximum, budget(clock(0)).maximum);
    assert!(budget(clock(1000)).target.unwrap() >= budget(clock(0)).target.unwrap() + ms(750));
    // The increment comes only after the move.
    assert!(budget(Limits::new().clock(ms(100), ms(60_000))).maximum.unwrap() <= ms(50));
}

#[test]
fn the_middlegame_gets_a_larger_share_of_the_clock_than_the_opening() {
    let size = Size::default();
    let share = |count| {
        let stones = size.points().take(count).map(|point| (point, Color::Black));
        let game = Game::from_stones(Rule::Standard, size, stones, Color::Black).unwrap();
        let budget = Limits::new().clock(ms(600_000), Duration::ZERO).budget(&game, Instant::now());
        ms(600_000).div_duration_f32(budget.target.unwrap()).round() as u32
    };
    assert_eq!([2, 18, 40, 100].map(share), [21, 15, 10, 10]);
}

#[test]
fn with_no_limit_the_budget_is_one_second() {
    let maximum = |limits: Limits| limits.budget(&quiet_game(), Instant::now()).maximum;
    assert_eq!(maximum(Limits::new()), Some(ms(1000)));
    assert_eq!(maximum(Limits::new().nodes(5)), None);
    assert_eq!(maximum(Limits::new().move_time(Duration::ZERO)), Some(Duration::ZERO));
    assert!(maximum(Limits::new().clock(Duration::MAX, Duration::MAX).move_time(Duration::MAX)).is_some());
}

/// Every move takes all that it may, and a delay comes on top.
#[test]
fn the_clock_lasts_to_a_full_board() {
    let cases = [
        (15, 1000, 1, true),
        (15, 4000, 2, true),
        (22, 4000, 2, true),
        (20, 120_000, 12, true),
        (15, 1000, 1, false),
        (22, 4000, 2, false),
    ];
    for (side, clock_ms, delay_ms, has_host) in cases {
        let size = Size::new(side, side).unwrap();
        let mut left = ms(clock_ms);
        for count in (0..size.area()).step_by(2) {
            let stones = size.points().take(count).map(|point| (point, Color::Black));
            let game = Game::from_stones(Rule::Standard, size, stones, Color::Black).unwrap();
            let limits = Limits::new().clock(left, Duration::ZERO);
            let limits = if has_host { limits.for_host(ms(delay_ms) * 5 / 4) } else { limits };
            let spent = limits.budget(&game, Instant::now()).maximum.unwrap() + ms(delay_ms);
            assert!(spent <= left, "{clock_ms} ms ran out at {count} stones on {size}");
            left = left.saturating_sub(spent);
        }
    }
}

#[test]
fn balancing_keeps_to_its_time() {
    let clock = FakeClock::start();
    let started = Instant::now();
    let mut tick = || {
        clock.advance(STEP);
        false
    };
    let balanced =
        Engine::new().balance(&quiet_game(), 2, 0, &Limits::new().move_time(ms(50)), &(), &mut tick);
    assert_eq!((balanced.unwrap().stones.len(), started.elapsed()), (2, ms(50)));
}
