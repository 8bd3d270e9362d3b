use std::fmt::Write as _;
use std::io::{IsTerminal, Write};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::batch::{self, Answer, Format};
use super::diagram;
use super::input::Inputs;
use super::options::{EngineOptions, SearchOptions, spinner};
use crate::engine::{Analysis, AnalysisOptions, PointWeight, Score, Variation, point_weights};
use crate::game::{Game, format_moves};
use crate::record::Fouls;

/// How many of the heaviest points have their threats named.
const NAMED_POINTS: usize = 5;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, each position gets 1s.\n\nExamples:\n  fivefold analyze h8i9j7 --time 500ms --lines 3\n  \
    fivefold analyze game.sgf --ply 20 --weights\n  fivefold analyze - --nodes 100000 --json < positions.txt"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    search: SearchOptions,
    /// How many of the best moves to show
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Draw every point's threat-pattern weight as a heat map
    #[arg(long)]
    weights: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::Stand;
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), Duration::from_secs(1));
        let options = AnalysisOptions::new().lines(self.lines.into());
        self.format.answer_all(&self.inputs, None, out, |name, input| {
            let _spinner = spinner(name);
            let mut answer = describe(&input.game, &engine.analyze(&input.game, &limits, &options)?);
            if self.weights {
                add_weights(&input.game, &mut answer);
            }
            Ok(answer)
        })
    }
}

fn describe(game: &Game, analysis: &Analysis) -> Answer {
    let Analysis { depth, nodes, time, lines, .. } = analysis;
    let mut text = format!(
        "{}{}; depth {depth}, {nodes} nodes, {} ms\n",
        diagram::text(game),
        diagram::status(game),
        time.as_millis()
    );
    for Variation { score, moves } in lines {
        let (first, rate) = (moves[0].to_string(), 100.0 * score.win_rate());
        let _ =
            writeln!(text, "{first:<4}{rate:5.1}% {:>6}  {}", score.to_string(), format_moves(moves, " "));
    }
    let mut json = line_json(&lines[0]);
    json["depth"] = json!(depth);
    json["nodes"] = json!(nodes);
    json["time_ms"] = json!(batch::milliseconds(*time));
    json["to_move"] = json!(batch::color(game.to_move()));
    json["lines"] = lines.iter().map(line_json).collect();
    Answer { text, json }
}

fn line_json(line: &Variation) -> Value {
    let mate = match line.score {
        Score::Win(plies) => Some(i64::from(plies)),
        Score::Loss(plies) => Some(-i64::from(plies)),
        Score::Estimate(_) => None,
    };
    json!({
        "move": line.moves[0].to_string(),
        "score": line.score.to_raw(),
        "mate": mate,
        "win_rate": batch::win_rate(line.score),
        "pv": batch::points(&line.moves),
    })
}

fn add_weights(game: &Game, answer: &mut Answer) {
    let weights = point_weights(game);
    let has_color = std::io::stdout().is_terminal() && super::options::allows_color();
    answer.text += "\nThreat-pattern weights, 9 for the heaviest:\n";
    answer.text += &diagram::heat_map(game, has_color);
    for PointWeight { point, weight, makes, blocks, .. } in weights.iter().take(NAMED_POINTS) {
        let named = [("makes", makes), ("blocks", blocks)]
            .map(|(verb, threat)| threat.name().map(|name| format!("{verb}: {name}")));
        let named: Vec<_> = named.into_iter().flatten().collect();
        let _ = writeln!(
            answer.text,
            "{:<4}{weight:6}  {}",
            point.to_string(),
            if named.is_empty() { "no threat yet".to_owned() } else { named.join("; ") }
        );
    }
    let describe = |each: &PointWeight| json!({ "move": each.point.to_string(), "weight": each.weight, "makes": each.makes.name(), "blocks": each.blocks.name() });
    answer.json["weights"] = weights.iter().map(describe).collect();
}
