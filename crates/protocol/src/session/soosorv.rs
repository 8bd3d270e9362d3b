//! Soosorv-8, in the six steps of Yixin-Board. Each brings its own stones, and leaves the board alone.

use std::io::Write;

use super::{CommandResult, Session};
use fivefold_rules::opening::{Choice, Opening, OpeningError, OpeningRule, mirror_images};
use fivefold_rules::{Game, Point};

impl<W: Write> Session<'_, W> {
    pub(super) fn soosorv_step(&mut self, step: u8, count: usize, points: &[Point]) -> CommandResult {
        let due = [0, 3, 3, 4, 4, 4][usize::from(step - 1)];
        if points.len() < due || (points.len() > due) != (step == 6) {
            let more = if step == 6 { " and the offers" } else { "" };
            return Err(
                format!("step {step} of Soosorv needs {due} stones{more}, not {}", points.len()).into()
            );
        }
        let empty = Opening::new(OpeningRule::Soosorv8, self.settings.rule(), self.stones()?.size());
        let opening = empty.and_then(|empty| follow(empty, step, count, points));
        let opening = opening.map_err(|why| format!("step {step} of Soosorv: {why}"))?;
        self.database.expects_offers = true;
        if opening.offers().len() < points.len() - due {
            self.output.send("MESSAGE offers that mirror each other count as one")?;
        }
        let choices = self
            .think(|engine, limits, guide, monitor| {
                Ok(engine.advise_guided(&opening, limits, guide, monitor)?)
            })?
            .choices;
        let stones =
            choices.iter().filter_map(|choice| choice.point()).map(|at| format!("{} {}", at.x, at.y));
        let swaps = if choices == [Choice::Swap] { 'Y' } else { 'N' };
        let lines: Vec<String> = match step {
            1 => stones.zip(1..).map(|(stone, number)| format!("MOVE{number} {stone}")).collect(),
            2 => vec![format!("SWAP1 {swaps}")],
            3 => stones
                .map(|stone| format!("MOVE4 {stone} {}", choices.get(1).unwrap_or(&Choice::Declare(1))))
                .collect(),
            4 => vec![format!("SWAP2 {swaps}")],
            5 => {
                let words = ["REFRESH".to_owned()].into_iter().chain(stones).chain(["DONE".to_owned()]);
                words.map(|word| format!("MOVE5 {word}")).collect()
            }
            _ => stones.map(|stone| format!("MOVE5C {stone}")).collect(),
        };
        Ok(lines.iter().try_for_each(|line| self.output.send(format_args!("MESSAGE SOOSORV {line}")))?)
    }

    /// What `nbestsym` leaves out. Of each set of twins, the one nearest the centre stays.
    pub(super) fn mirrored_fifth_moves(&self, game: &Game) -> Vec<Point> {
        if !self.settings.wants_distinct_fifths || game.stones().count() != 4 {
            return Vec::new();
        }
        let centre = game.size().centre();
        let mut points: Vec<_> =
            game.board().empty_points().filter(|point| !self.banned.contains(point)).collect();
        points.sort_by_key(|point| point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y)));
        mirrored(game, &points)
    }
}

/// The opening at `step`. The host keeps track of the swaps, and no choice depends on them.
fn follow(mut opening: Opening, step: u8, count: usize, points: &[Point]) -> Result<Opening, OpeningError> {
    points.iter().take(3).try_for_each(|&point| opening.choose(point.into()))?;
    if step >= 3 {
        opening.choose(Choice::Stay)?;
    }
    if step >= 4 {
        opening.choose(points[3].into())?;
        // The GUI lets its user offer mirrored moves, and would wait for ever after a refusal.
        let mut offers = points[4..].to_vec();
        let mirrored = mirrored(opening.game(), &offers);
        offers.retain(|offer| !mirrored.contains(offer));
        opening.choose(Choice::Declare(if step == 6 { offers.len() } else { count }))?;
        if step >= 5 {
            opening.choose(Choice::Stay)?;
        }
        offers.into_iter().try_for_each(|offer| opening.choose(offer.into()))?;
    }
    Ok(opening)
}

/// Those of `points` that make the same shape as an earlier one.
fn mirrored(game: &Game, points: &[Point]) -> Vec<Point> {
    let has_earlier_twin = |&(at, point): &(usize, Point)| {
        mirror_images(game, point).iter().any(|image| *image != point && points[..at].contains(image))
    };
    points.iter().copied().enumerate().filter(has_earlier_twin).map(|(_, point)| point).collect()
}
