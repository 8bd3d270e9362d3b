//! Rules as types, so that each gets its own compiled search.

use fivefold_rules::Color;

/// The facts about a rule that change the code; all else is in its tables.
pub trait RuleKind: Send + 'static {
    /// How far along a line a stone matters: five cells where the cell past a five counts.
    const REACH: usize = 5;
    /// Black has fouls.
    const RENJU: bool = false;
    /// A five can be stopped at its end, so a four may have two answers.
    const CARO: bool = false;

    fn has_fouls(color: Color) -> bool {
        Self::RENJU && color == Color::Black
    }
}

pub struct FreestyleKind;
pub struct StandardKind;
pub struct RenjuKind;
pub struct CaroKind;

impl RuleKind for FreestyleKind {
    const REACH: usize = 4;
}

impl RuleKind for StandardKind {}

impl RuleKind for RenjuKind {
    const RENJU: bool = true;
}

impl RuleKind for CaroKind {
    const CARO: bool = true;
}

/// Calls a generic function with the [`RuleKind`] of a rule: `for_rule!(rule, function(arguments))`.
#[macro_export]
macro_rules! for_rule {
    ($rule:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        use fivefold_rules::Rule;
        match $rule {
            Rule::Freestyle => $function::<$crate::threat::FreestyleKind>($($argument),*),
            Rule::Standard => $function::<$crate::threat::StandardKind>($($argument),*),
            Rule::Renju => $function::<$crate::threat::RenjuKind>($($argument),*),
            Rule::Caro6 | Rule::Caro => $function::<$crate::threat::CaroKind>($($argument),*),
        }
    }};
}
pub use for_rule;
