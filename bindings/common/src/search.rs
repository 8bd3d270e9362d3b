//! The engine's answers. Each has the defaults and the JSON of the command of its name.

use crate::{Effort, Error, Result, to_json, whole};
use fivefold_engine::{AnalysisOptions, Engine, Observer};
use fivefold_report::json::{self, Solved};
use fivefold_rules::{Game, Size};

const REVIEW_SECONDS: f64 = 0.3;

pub fn analyze(
    engine: &mut Engine,
    game: &Game,
    effort: Effort,
    lines: f64,
    observer: &mut dyn Observer,
) -> Result<String> {
    let lines = whole("lines", lines, 1..=Size::MAX_AREA as u64)? as usize;
    let options = AnalysisOptions::new().lines(lines).merge_mirrors();
    let analysis = engine.analyze_with(game, &effort.limits()?, &options, observer)?;
    Ok(to_json(json::Analysis::new(game, &analysis, None, None)))
}

/// The move alone, as text.
pub fn best_move(
    engine: &mut Engine,
    game: &Game,
    effort: Effort,
    observer: &mut dyn Observer,
) -> Result<String> {
    Ok(engine.think_until(game, &effort.limits()?, || observer.should_stop())?.best.to_string())
}

/// `goal` is `win`, `shortest`, `wins` or `defences`.
pub fn solve(
    engine: &mut Engine,
    game: &Game,
    effort: Effort,
    goal: &str,
    is_vcf: bool,
    observer: &mut dyn Observer,
) -> Result<String> {
    let options = effort.solve_options()?;
    let options = &if is_vcf { options.fours_only() } else { options };
    Ok(to_json(match goal {
        "win" => {
            Solved::One(json::Solution::new(game, &engine.solve_with(game, options, observer)?, None, None))
        }
        "shortest" => {
            let win = engine.shortest_win_with(game, options, observer)?;
            Solved::One(json::Solution::new(game, &win.solution, Some(&win), None))
        }
        "wins" => Solved::wins(game, &engine.winning_moves_with(game, options, observer)?),
        "defences" => Solved::defences(game, &engine.defences_with(game, options, observer)?),
        _ => return Err(Error::BadArgument(format!("{goal:?} is not a goal of the solver"))),
    }))
}

pub fn review(
    engine: &mut Engine,
    game: &Game,
    effort: Effort,
    observer: &mut dyn Observer,
) -> Result<String> {
    let review = engine.review_with(game, &effort.or_time(REVIEW_SECONDS).limits()?, observer);
    Ok(to_json(json::Review::new(game, Default::default(), &review)))
}

pub fn predict(engine: &Engine, game: &Game) -> Result<String> {
    Ok(to_json(json::Prediction::new(&engine.predict(game)?)))
}
