//! The classic weight method: each empty point scored by what it makes and what it blocks.

use super::PRIOR_UNIT;
use super::nnue::Network;
use super::weights::layout;
use crate::threat::{Position, RuleKind, Threat, for_rule};
use fivefold_rules::{Game, Point};

const FITTED_LIMIT: i32 = 15 * PRIOR_UNIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointWeight {
    pub point: Point,
    pub weight: i32,
    /// From 0 to 9, where 9 is the best point and each step down is a factor of e.
    pub heat: u8,
    pub makes: Threat,
    pub blocks: Threat,
}

/// Every legal point, heaviest first.
pub fn point_weights(game: &Game) -> Vec<PointWeight> {
    let mut points = for_rule!(game.rule(), weigh(game));
    points.sort_by_key(|point| std::cmp::Reverse(point.weight));
    let best = points.first().map_or(0, |best| best.weight);
    for point in points.iter_mut().filter(|point| point.weight > -FITTED_LIMIT) {
        point.heat = (9 - (best - point.weight + PRIOR_UNIT - 1) / PRIOR_UNIT).max(0) as u8;
    }
    points
}

fn weigh<R: RuleKind>(game: &Game) -> Vec<PointWeight> {
    let mut position = Position::<R>::new(game);
    let us = game.to_move();
    let network = Network::embedded(game.rule());
    let block = network.patterns.block(us);
    let tables = layout::PRIOR[0];
    let near = position.near_cells();
    let weigh_point = |point: Point| {
        let cell = point.into();
        let blocks = if position.is_foul(cell, !us) { Threat::None } else { position.threat(cell, !us) };
        let makes = position.threat(cell, us);
        // The search never asks the fitted weights about threats this plain, so these are ranked by rule.
        let urgency = match (makes, blocks) {
            (Threat::Five, _) => 5,
            (_, Threat::Five) => 4,
            (Threat::WinningFour, _) => 3,
            (Threat::FourThree, _) => 2,
            (_, Threat::WinningFour) => 1,
            _ => 0,
        };
        let fitted: i32 = tables
            .iter()
            .zip([us, !us])
            .map(|(table, color)| i32::from(block[table + position.code(cell, color).index()]))
            .sum();
        // Nor does it ask about points far from every stone.
        let fitted =
            if near.contains(cell) { fitted.clamp(-FITTED_LIMIT, FITTED_LIMIT) } else { -FITTED_LIMIT };
        let weight = fitted + urgency * (2 * FITTED_LIMIT + 1);
        PointWeight { point, weight, heat: 0, makes, blocks }
    };
    game.board().empty_points().filter(|&point| game.is_legal(point)).map(weigh_point).collect()
}
