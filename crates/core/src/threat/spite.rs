//! Spite fours: closed threes far from the attack, which the defender can turn into fours at any time.
//!
//! Each triples the positions of a proof: not yet played, or played on either of its two points. Giving the
//! defender both points at the start, but not the five that they make, covers all three in one position.

use super::lines::Lines;
use super::{Cell, Direction, LineClass, Position, RuleKind, Threat};
use fivefold_rules::{Color, Game, Point};

/// The two points that make a four of one closed three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpiteFour {
    /// Every five along the line through this point also needs the other.
    inner: Cell,
    outer: Cell,
    direction: Direction,
}

impl SpiteFour {
    pub fn points(self) -> [Point; 2] {
        [self.inner.point(), self.outer.point()]
    }
}

impl<R: RuleKind> Position<R> {
    /// Up to `limit` spite fours against `attacker`, on points of little use to either side.
    pub fn spite_fours(game: &Game, attacker: Color, limit: usize) -> Vec<SpiteFour> {
        let mut fours = Vec::new();
        while fours.len() < limit {
            let position = Self::conceding(game, attacker, &fours);
            let mut cells = position.cells_with(!attacker, Threat::Four).cells();
            let Some(four) = cells.find_map(|cell| position.spite_four(cell, attacker)) else { break };
            fours.push(four);
        }
        fours
    }

    fn spite_four(&self, inner: Cell, attacker: Color) -> Option<SpiteFour> {
        let direction = self.classes(inner, !attacker).directions(LineClass::is_four).next()?;
        let is_dead = |class| class == LineClass::Dead;
        let outer = self
            .lines
            .cells_making((inner, direction, !attacker), attacker, is_dead)
            .find(|&outer| self.classes(outer, !attacker).get(direction) == LineClass::Four)?;
        let is_idle = |cell| {
            self.threat(cell, !attacker) == Threat::Four && self.best_line(cell, attacker) < LineClass::Three
        };
        (is_idle(inner) && is_idle(outer)).then_some(SpiteFour { inner, outer, direction })
    }

    /// The position of `game` in which the defender has both points of each of `fours`.
    ///
    /// In freestyle a win here is a win in `game`. Under the other rules an extra stone can harm its owner,
    /// so the referee has to check it.
    pub fn conceding(game: &Game, attacker: Color, fours: &[SpiteFour]) -> Self {
        let defender = !attacker;
        let mut board = game.board().clone();
        fours.iter().flat_map(|four| four.points()).for_each(|point| board.set(point, Some(defender)));
        let mut lines = Lines::new(game.rule(), &board);
        fours.iter().for_each(|four| lines.words.wall_off(four.inner, defender, four.direction));
        Self::with_lines(&Game::from_board(game.rule(), board, game.to_move()), lines)
    }
}
