//! The networks that are learned, and the games that each learns from.

use fivefold_rules::Rule;

/// One network's line of descent.
#[derive(Debug, PartialEq, Eq)]
pub struct Lineage {
    /// As in `weights/`.
    pub name: &'static str,
    /// Its gates are played on the first.
    pub boards: &'static [Board],
}

#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    pub rule: Rule,
    pub side: usize,
    /// Of a generation's games.
    pub percent: u64,
}

pub const LINEAGES: [Lineage; 4] = [
    Lineage {
        name: "freestyle",
        boards: &[
            Board { rule: Rule::Freestyle, side: 15, percent: 36 },
            Board { rule: Rule::Freestyle, side: 20, percent: 16 },
        ],
    },
    Lineage { name: "standard", boards: &[Board { rule: Rule::Standard, side: 15, percent: 16 }] },
    Lineage { name: "renju", boards: &[Board { rule: Rule::Renju, side: 15, percent: 16 }] },
    Lineage {
        name: "caro",
        boards: &[
            Board { rule: Rule::Caro, side: 15, percent: 8 },
            Board { rule: Rule::Caro6, side: 15, percent: 8 },
        ],
    },
];

impl Lineage {
    pub fn rule(&self) -> Rule {
        self.boards[0].rule
    }

    pub fn serves(&self, rule: Rule) -> bool {
        self.boards.iter().any(|board| board.rule == rule)
    }
}
