//! Margins and reductions, as pure functions of what a node knows.

use super::picker::Candidate;
use super::{Depth, PLY, Params};
use crate::eval::{PRIOR_UNIT, StaticEval, Uncertainty};
use crate::threat::{Cell, Threat};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeKind {
    /// On the principal variation.
    Pv,
    /// Expected to fail high.
    Cut,
    /// Expected to fail low.
    All,
}

impl NodeKind {
    /// The kind of the node after the first move.
    pub fn first_child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: Depth,
    pub kind: NodeKind,
    /// The evaluation is higher than two plies ago.
    pub improving: bool,
    /// The moves are limited to defences and fours.
    pub threatened: bool,
    pub table_move: Cell,
    /// A move left out, to learn how good the others are.
    pub excluded: Cell,
    /// As [`Shortlist::spread`](super::shortlists::Shortlist::spread).
    pub spread: i32,
    /// The depth that any move from here costs.
    pub cost: Depth,
}

impl Node {
    /// Before anything is known of its position.
    pub fn new(alpha: i32, beta: i32, depth: Depth, kind: NodeKind) -> Self {
        Self {
            alpha,
            beta,
            depth,
            kind,
            improving: false,
            threatened: false,
            table_move: Cell::NONE,
            excluded: Cell::NONE,
            spread: 0,
            cost: PLY,
        }
    }

    /// How far below alpha a node must be to search fours only.
    pub fn razor_margin(&self, params: &Params, eval: StaticEval) -> i32 {
        params.razor_base
            + params.razor_per_ply * self.depth / PLY
            + share(eval.upside, params.upside_base + params.upside_per_ply * self.depth / PLY)
    }

    /// How many moves deserve a search.
    pub fn move_limit(&self, params: &Params) -> i32 {
        let growth = params.move_count_per_ply + params.move_count_per_square * self.depth / PLY;
        let by_kind = params.move_count_pv * i32::from(self.kind == NodeKind::Pv);
        (params.move_count_base + by_kind + growth * self.depth / PLY) / 16
    }

    pub fn gap_limit(&self, params: &Params) -> i32 {
        params.prior_gap_base
            + params.prior_gap_per_ply * self.depth / PLY
            + params.prior_gap_pv * i32::from(self.kind == NodeKind::Pv)
    }

    /// The late move reduction (LMR): how much shallower the `count`th move, which makes `threat`, is first searched.
    pub fn reduction(&self, params: &Params, count: i32, candidate: Candidate, threat: Threat) -> Depth {
        let lateness = log2_sixteenths(self.depth / PLY + 1) * log2_sixteenths(count);
        let by_kind = match self.kind {
            NodeKind::Pv => -params.lmr_pv,
            NodeKind::Cut => params.lmr_cut,
            NodeKind::All => 0,
        };
        let by_threat = match threat {
            Threat::Four | Threat::BuildingFour if self.threatened => params.lmr_spite,
            Threat::None => 0,
            _ => -params.lmr_attack,
        };
        let reduction = params.lmr_base
            + params.lmr_log * lateness / 256
            + (params.lmr_gap * candidate.gap + params.lmr_spread * self.spread) / PRIOR_UNIT
            + params.lmr_not_improving * i32::from(!self.improving);
        (reduction + by_kind + by_threat).max(0)
    }
}

/// How far above beta a node must be to go unsearched.
pub(super) fn futility_margin(
    params: &Params,
    eval: StaticEval,
    depth: Depth,
    is_improving: bool,
    is_pressed: bool,
) -> i32 {
    // A wrong cut near the root costs more, so the margin grows faster than the depth.
    let depth = depth + params.futility_growth * depth * (depth - 3 * PLY) / (64 * PLY);
    let margin = params.futility_base
        + params.futility_per_ply * depth / PLY
        + share(eval.downside, params.downside_base + params.downside_per_ply * depth / PLY)
        - params.futility_improving * i32::from(is_improving)
        + params.futility_threatened * i32::from(is_pressed);
    margin.max(0)
}

fn share(uncertainty: Uncertainty, sixty_fourths: i32) -> i32 {
    uncertainty.distance() * sixty_fourths / 64
}

/// Straight between powers of two. Integers keep the search the same on every platform.
pub(super) fn log2_sixteenths(number: i32) -> i32 {
    let whole = number.max(1).ilog2();
    16 * whole as i32 + ((number.max(1) * 16) >> whole) - 16
}
