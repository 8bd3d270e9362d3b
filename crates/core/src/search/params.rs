//! Every tunable number of the search, declared once. Depths are in 32nds of a ply, margins in
//! evaluation units, and priors in 64ths of a natural logarithm.

use fivefold_rules::Rule;

/// A parameter's name and the range in which it makes sense.
pub struct Tunable {
    pub name: &'static str,
    pub min: i32,
    pub max: i32,
    pub field: fn(&mut Params) -> &mut i32,
}

macro_rules! params {
    ($($(#[doc = $meaning:literal])+ $name:ident = $usual:literal, $caro:literal in $min:literal..=$max:literal;)+) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Params {
            $($(#[doc = $meaning])+ pub $name: i32,)+
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { usual: Params { $($name: $usual,)+ }, caro: Params { $($name: $caro,)+ } }
            }
        }

        impl Params {
            pub const TUNABLES: &[Tunable] = &[
                $(Tunable { name: stringify!($name), min: $min, max: $max, field: |params| &mut params.$name },)+
            ];
        }
    };
}

// Each has its usual value, then its value in caro.
params! {
    /// Half the width of the first aspiration window.
    aspiration = 51, 47 in 8..=100;
    /// The depth that each iteration adds.
    iteration_depth = 48, 48 in 24..=80;
    /// A node this far below alpha searches fours only.
    razor_base = 15, 0 in -100..=400;
    /// More for each ply of depth.
    razor_per_ply = 22, 22 in 0..=200;
    /// More, in 64ths of the position's upside.
    upside_base = 25, 20 in 0..=128;
    /// More of them for each ply of depth.
    upside_per_ply = 33, 33 in 0..=96;
    /// A node this far above beta is not searched.
    futility_base = -40, -34 in -100..=200;
    /// More for each ply of depth.
    futility_per_ply = 8, 4 in 0..=100;
    /// More, in 64ths of the position's downside.
    downside_base = 3, 2 in 0..=128;
    /// More of them for each ply of depth.
    downside_per_ply = 15, 13 in 0..=64;
    /// How much faster than the depth that margin grows, in 64ths for each ply.
    futility_growth = 11, 11 in 0..=20;
    /// Less when the evaluation is rising.
    futility_improving = 10, 4 in 0..=150;
    /// More when the opponent has a threat to answer.
    futility_threatened = 210, 220 in 0..=400;
    /// What a move a ply above the leaves loses of its score, in 256ths of its gap. It falls with the depth.
    handicap = 48, 48 in 0..=160;
    /// Depth taken from a node that has no move from the table.
    no_table_move_reduction = 21, 21 in 0..=96;
    /// Sixteenths of a move tried before the rest are pruned.
    move_count_base = 16, 19 in 16..=160;
    /// More for each ply of depth.
    move_count_per_ply = 11, 20 in 4..=80;
    /// More for each squared ply of depth.
    move_count_per_square = 3, 5 in 0..=12;
    /// More on the principal variation.
    move_count_pv = 48, 48 in 0..=160;
    /// A move whose prior is this far below the best is pruned.
    prior_gap_base = 117, 130 in 32..=400;
    /// More for each ply of depth.
    prior_gap_per_ply = 25, 31 in 0..=80;
    /// More on the principal variation.
    prior_gap_pv = 130, 130 in 0..=400;
    /// Less for a move that neither makes a threat nor answers one.
    prior_gap_quiet = 40, 40 in 0..=160;
    /// Further moves tried, when all so far lose, before the node is given up without a proof.
    losing_move_limit = 35, 37 in 2..=80;
    /// What a move costs beyond a ply, for each factor of e by which the policy is more spread than usual.
    cost_spread = 23, 23 in 0..=50;
    /// More, in quarters, for each step by which the position's downside exceeds the typical.
    cost_downside = -18, -18 in -40..=16;
    /// Likewise for its upside.
    cost_upside = -5, -5 in -40..=16;
    /// More, in quarters, for each defence beyond the usual number.
    cost_defences = 15, 10 in 0..=40;
    /// More for each downside by which the node lies above beta.
    cost_surplus = 7, 7 in 0..=32;
    /// More, in eighths, for each ply of depth beyond four.
    cost_depth = 8, 8 in -16..=32;
    /// More for each factor of e by which a later move is less likely than the best.
    cost_gap = 8, 8 in 0..=36;
    /// More for the first move on the principal variation.
    cost_pv = 7, 7 in -16..=32;
    /// The late move reduction (LMR) of every move but the first.
    lmr_base = 11, 11 in -24..=56;
    /// More for each factor of e by which the policy is more spread than usual.
    lmr_spread = 16, 16 in -24..=64;
    /// More for each unit of log2(depth) times log2(move count).
    lmr_log = 8, 7 in 0..=24;
    /// More for each factor of e by which a move is less likely than the best.
    lmr_gap = 20, 26 in 0..=40;
    /// More at a node that is expected to fail high.
    lmr_cut = 44, 46 in 0..=96;
    /// More when the evaluation is not rising.
    lmr_not_improving = 5, 7 in 0..=48;
    /// Less on the principal variation.
    lmr_pv = 39, 37 in 0..=80;
    /// Less for a move that makes an open three or better.
    lmr_attack = 23, 34 in -32..=64;
    /// More for a four that only delays the answer to a threat.
    lmr_spite = 19, 19 in 0..=128;
    /// Depth taken from the remaining moves once one has raised alpha.
    alpha_raised_reduction = 11, 12 in 0..=64;
    /// Depth given back when a four has one block.
    four_extension = 5, 6 in -16..=28;
    /// Likewise when it has two, as only in caro.
    two_block_extension = 0, -6 in -48..=28;
    /// How much shallower the less likely of the two is first searched.
    second_block_reduction = 0, 26 in 0..=96;
    /// Depth given back when a lesser threat is answered.
    threat_extension = 10, 9 in -8..=28;
    /// The least depth at which the table's move is tested for being the only good one.
    singular_depth = 292, 320 in 96..=480;
    /// By how much, for each ply of depth, it must beat the others.
    singular_margin = 8, 7 in 1..=24;
    /// Depth added if it does.
    singular_extension = 32, 31 in 0..=56;
    /// Prior added to the move that last refuted a sibling.
    killer_bonus = 49, 46 in 0..=256;
    /// The largest prior that a cell's record adds or takes.
    history_weight = 111, 137 in 0..=256;
    /// Positions that one search of fours may enter at a leaf.
    vcf_nodes = 33, 56 in 4..=120;
}

/// The parameters of every rule. Caro has its own, because its threats force less.
#[derive(Clone)]
pub struct Tuning {
    usual: Params,
    caro: Params,
}

impl Tuning {
    pub fn for_rule(&self, rule: Rule) -> &Params {
        match rule {
            Rule::Freestyle | Rule::Standard | Rule::Renju => &self.usual,
            Rule::Caro6 | Rule::Caro => &self.caro,
        }
    }

    /// Sets a parameter within its range, for every rule. False if there is none of that name.
    pub fn set(&mut self, name: &str, value: i32) -> bool {
        let Some(tunable) = Params::TUNABLES.iter().find(|tunable| tunable.name == name) else {
            return false;
        };
        for params in [&mut self.usual, &mut self.caro] {
            *(tunable.field)(params) = value.clamp(tunable.min, tunable.max);
        }
        true
    }
}
