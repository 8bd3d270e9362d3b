//! Whether a four can lead anywhere, told without playing it.

use super::{Cell, Direction, LineClass, Position, RuleKind, Threat};

impl<R: RuleKind> Position<R> {
    /// Whether the plain four of the side to move on `four` may leave, on another of its lines, a four that
    /// builds further or forces a foul.
    pub fn may_follow_up(&self, four: Cell) -> bool {
        let us = self.side();
        let classes = self.classes(four, us);
        classes.directions(|class| class >= LineClass::OpenTwo).any(|direction| {
            let class = classes.get(direction);
            let makes_fours = class >= LineClass::Three && !class.is_four();
            self.words().empty_neighbours(four, direction, 4).any(|(cell, _)| {
                let across = self.best_line_across(cell, direction);
                across >= LineClass::Four
                    || makes_fours && (across >= LineClass::OpenTwo || self.is_near_foul(cell))
            })
        })
    }

    /// The best that the side to move makes on `cell`, on its other three lines.
    fn best_line_across(&self, cell: Cell, direction: Direction) -> LineClass {
        let others = self.classes(cell, self.side()).with(direction, LineClass::Dead);
        Direction::ALL.map(|direction| others.get(direction)).into_iter().fold(LineClass::Dead, Ord::max)
    }

    /// Whether one more stone of the opponent's might make `cell` a foul for it.
    fn is_near_foul(&self, cell: Cell) -> bool {
        let them = !self.side();
        R::has_fouls(them)
            && (self.threat(cell, them) != Threat::None || self.best_line(cell, them) >= LineClass::Four)
    }
}
