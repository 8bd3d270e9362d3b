//! A proof as a player, which answers any defence as the check does.

use super::Proof;
use fivefold_rules::{Game, Point};

/// What a proof has at some place.
#[derive(Debug, PartialEq, Eq)]
pub enum Next {
    /// The winner plays this.
    Attack(Point),
    /// The loser moves, or has lost. These replies have answers of their own.
    Defence(Vec<Point>),
}

impl Proof {
    /// What comes after `moves`, which start at the proof's position. `None` if the winner has left the proof.
    pub fn after(&self, start: &Game, moves: &[Point]) -> Option<Next> {
        let mut game = start.clone();
        // Its attack is the one last played, or the one that is due.
        let mut node = self;
        let mut due = Some(self.attack);
        for &point in moves {
            if due.is_some_and(|due| due != point) {
                return None;
            }
            game.play(point).ok()?;
            let has_defended = due.is_none() && game.outcome().is_none();
            due = if has_defended { Some(self.answer(&game, point, &mut node)?) } else { None };
        }
        let listed = node.replies.iter().map(|listed| listed.0).filter(|&reply| game.is_legal(reply));
        Some(due.map_or_else(|| Next::Defence(listed.collect()), Next::Attack))
    }

    /// `game` has `reply` on its board.
    fn answer(&self, game: &Game, reply: Point, node: &mut &Proof) -> Option<Point> {
        let board = game.board();
        let five = board
            .empty_points()
            .find(|&point| board.winning_row(game.rule(), point, game.to_move()).is_some());
        let partner = |&[a, b]: &[Point; 2]| (a == reply).then_some(b).or((b == reply).then_some(a));
        if let Some(point) = five.or_else(|| self.pairs.iter().find_map(partner)) {
            return Some(point);
        }
        let listed = node.replies.iter().find(|listed| listed.0 == reply).map(|listed| &listed.1);
        *node = listed.or(node.default.as_ref())?;
        Some(node.attack)
    }
}
