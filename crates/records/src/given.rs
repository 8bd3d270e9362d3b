//! The first moves of a game that were not the free choice of whoever ended up with their colour.

use super::info::RENJU_OPENINGS;
use super::property::{MOVE_TIME, OFFERS, SWAPS};
use super::{Node, Record};
use fivefold_rules::Rule;
use fivefold_rules::opening::OpeningRule;

/// Renju's opening rules end with the choice among the fifth moves, and so does Swap2 at its longest.
const LONG_OPENING: usize = 5;
const SHORT_OPENING: usize = 3;

impl Record {
    /// How many of the first moves an opening rule bound, or a tournament's manager laid.
    ///
    /// The latter are those with no time before the first that has one.
    pub fn given_moves(&self) -> usize {
        let moves = || self.main_line().filter(|node| node.turn().is_some());
        let untimed = moves().position(|node: Node| node.value(MOVE_TIME).is_some()).unwrap_or(0);
        moves().take(untimed.max(self.moves_of_the_opening_rule())).count()
    }

    fn moves_of_the_opening_rule(&self) -> usize {
        let swaps = self.root().value(SWAPS);
        let is_long = self.root().value(OFFERS).is_some() || swaps.is_some_and(|marks| marks.contains('+'));
        let names_more_than_the_rule = || {
            self.rule_name().is_some_and(|name| {
                let name = name.to_lowercase();
                RENJU_OPENINGS.iter().any(|opening| name.contains(opening))
            })
        };
        match self.opening_rule() {
            Some(OpeningRule::Swap1) => 1,
            Some(OpeningRule::Swap | OpeningRule::Pro | OpeningRule::LongPro) => SHORT_OPENING,
            Some(OpeningRule::Swap2) if swaps.is_some() && !is_long => SHORT_OPENING,
            Some(_) => LONG_OPENING,
            None if is_long || names_more_than_the_rule() => LONG_OPENING,
            None if swaps.is_some() && self.rule() == Some(Rule::Renju) => LONG_OPENING,
            None => swaps.map_or(0, |_| SHORT_OPENING),
        }
    }
}

#[test]
fn given_moves_follow_the_opening_rule_or_the_times() {
    let moves = ";B[hh];W[hi];B[ii];W[gg];B[jj];W[aa];B[bb])";
    for (heading, given) in [
        ("", 0),
        ("RU[Renju]", 0),
        ("RU[Soosyrv-8]", 5),
        ("RU[Tarannikov]", 5),
        ("RU[Swap2]SW[R]", 3),
        ("RU[Swap2]SW[+R]", 5),
        ("RU[Swap2]", 5),
        ("RU[Swap1]", 1),
        ("SW[-]", 3),
    ] {
        assert_eq!(
            format!("(;{heading}{moves}").parse::<Record>().unwrap().given_moves(),
            given,
            "{heading}"
        );
    }
    let given = |text: &str| text.parse::<Record>().unwrap().given_moves();
    assert_eq!(given("Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\n9,8,0\n7,8,20\n7,7,0\n"), 3);
    assert_eq!(given("(;RU[RIF];B[hh];W[hi])"), 2);
    assert_eq!(given("[Black \"a\"]\n[White \"b\"]\n1. h8 h9 2. h6 black 3. i9 i8\n"), 3);
    assert_eq!(given("[Black \"a\"]\n[White \"b\"]\n1. h8 h9 2. h6 i9 3. i8 -- 4. white j8\n"), 5);
}
