//! The symmetries of a shape of stones, wherever on the board its axis lies.

use crate::{Game, Point};

pub(super) type Offset = (i32, i32);

/// The eight rotations and reflections about the origin.
pub(super) fn images((x, y): Offset) -> [Offset; 8] {
    [(x, y), (-x, y), (x, -y), (-x, -y), (y, x), (-y, x), (y, -x), (-y, -x)]
}

/// The points where a stone would make the same shape as one on `point`, which is among them.
pub fn mirror_images(game: &Game, point: Point) -> Vec<Point> {
    let stones: Vec<_> = game.stones().collect();
    let image_under = |symmetry: usize| {
        let turned = |point: Point| images((point.x.into(), point.y.into()))[symmetry];
        // A shape that falls on itself keeps its first point, which fixes the shift.
        let first = stones.iter().map(|stone| (i32::from(stone.0.x), i32::from(stone.0.y))).min()?;
        let first_turned = stones.iter().map(|stone| turned(stone.0)).min()?;
        let image = |point| {
            let (x, y) = turned(point);
            Point::new(0, 0).step((x + first.0 - first_turned.0, y + first.1 - first_turned.1), 1)
        };
        let is_symmetric =
            stones.iter().all(|&(stone, color)| image(stone).and_then(|at| game.stone(at)) == Some(color));
        image(point).filter(|&image| is_symmetric && game.size().contains(image))
    };
    let mut points: Vec<Point> = (1..8).filter_map(image_under).chain([point]).collect();
    points.sort_unstable();
    points.dedup();
    points
}
