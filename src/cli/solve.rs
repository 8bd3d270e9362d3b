use std::fmt::Write as _;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::batch::{Answer, Format};
use super::input::Inputs;
use super::options::{EngineOptions, parse_time, spinner};
use crate::engine::{
    Defences, Engine, MoveList, Optimality, ShortestWin, Solution, SolveOptions, Verdict, typical_nodes,
};
use crate::files::{Kind, Output, Outputs};
use crate::game::{Color, Game, Point, format_moves};
use crate::record::Fouls;
use crate::report::json::{self, ProofFile, Solved};

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Building a proof may take this many times the time allowed for the verdict.
const PROOF_TIME_FACTOR: u32 = 10;
/// In megabytes. The program and its networks take part of the least.
const MEMORY_RANGE: std::ops::RangeInclusive<u64> = 32..=1 << 20;

#[derive(clap::Args)]
#[command(after_help = "With no limit given, each position gets 1s.\n\nExamples:\n  \
    fivefold solve --vcf --black d8e8f8g6g7 --white c8 --to-move black\n  \
    fivefold solve game.sgf --ply 30 --time 10s --proof proof.sgf\n  fivefold solve game.sgf --ply 29 --defences")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Look only for a win by continuous fours
    #[arg(long)]
    vcf: bool,
    #[command(flatten)]
    question: Question,
    /// Time for each position, such as 500ms or 2m
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Enter about this many positions; with one thread the result repeats exactly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Threads to solve with
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Keep the process under this, such as 100MB or 4GB [default: 350MB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// After a win, write the whole winning tree here as SGF, for `fivefold verify`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "defences"])]
    proof: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Question {
    /// List every winning first move
    #[arg(long)]
    all: bool,
    /// Find the win in the fewest moves, and say whether that is proven
    #[arg(long)]
    shortest: bool,
    /// List every move that stops the win that the opponent threatens
    #[arg(long, alias = "defenses")]
    defences: bool,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::Stand;
        if self.proof.is_none() {
            self.inputs.answer_every_line();
        }
        let check =
            |path| Outputs::new([self.inputs.paths(), self.engine.paths()].concat()).check(path, Kind::Proof);
        let output = self.proof.as_deref().map(check).transpose()?;
        let mut engine = self.engine.factory()?();
        engine.set_threads(self.threads.into());
        if let Some(bytes) = self.memory {
            engine.set_memory_limit(bytes);
        }
        self.format.answer_all(&self.inputs, self.proof.as_ref().map(|_| "--proof"), out, |name, input| {
            let _spinner = (!self.vcf).then(|| spinner(name));
            let Answer { text, json } = self.answer(&mut engine, &input.game, output.as_ref())?;
            Ok(Answer { text: format!("{name}: {text}"), json })
        })
    }

    fn options(&self) -> SolveOptions {
        let mut options = SolveOptions::new();
        if self.vcf {
            options = options.fours_only();
        }
        if let Some(time) = self.time {
            options = options.time(time);
        }
        if let Some(nodes) = self.nodes {
            options = options.nodes(nodes);
        }
        if self.proof.is_some() {
            let seconds = self.nodes.unwrap_or(0) / typical_nodes(DEFAULT_TIME);
            let time = self.time.unwrap_or(DEFAULT_TIME + Duration::from_secs(seconds));
            options = options.proof_time(time.saturating_mul(PROOF_TIME_FACTOR));
        }
        options
    }

    fn answer(&self, engine: &mut Engine, game: &Game, output: Option<&Output>) -> Result<Answer<Solved>> {
        let options = &self.options();
        let mover = game.to_move();
        if self.question.all {
            let wins = engine.winning_moves(game, options)?;
            return Ok(Answer { text: self.wins_text(mover, &wins), json: Solved::wins(game, &wins) });
        }
        if self.question.defences {
            let defences = engine.defences(game, options)?;
            return Ok(Answer {
                text: self.defences_text(mover, &defences),
                json: Solved::defences(game, &defences),
            });
        }
        let shortest = self.question.shortest.then(|| engine.shortest_win(game, options)).transpose()?;
        let solution = match &shortest {
            Some(shortest) => shortest.solution.clone(),
            None => engine.solve(game, options)?,
        };
        let proof_file = output.map(|output| write_proof(output, game, &solution)).transpose()?;
        let mut text = self.verdict_text(mover, &solution);
        if solution.verdict == Verdict::Win {
            text.extend(shortest.as_ref().map(|shortest| self.length_text(shortest)));
            if output.is_some() && solution.proof.is_none() {
                text += "no proof was written: it could not be built in time; allow more with --time\n";
            }
        }
        Ok(Answer {
            text,
            json: Solved::One(json::Solution::new(game, &solution, shortest.as_ref(), proof_file)),
        })
    }

    fn verdict_text(&self, mover: Color, solution: &Solution) -> String {
        match solution.verdict {
            Verdict::Unknown => format!("unknown for {mover}: {}, and a win may exist\n", self.limit_text()),
            Verdict::NoWin if self.vcf => format!("none for {mover}: no series of fours wins\n"),
            Verdict::NoWin => {
                format!(
                    "undecided for {mover}: no series of threats wins, but a win with quiet moves may exist\n"
                )
            }
            verdict => format!("{verdict} for {mover}: {}\n", format_moves(&solution.line, " ")),
        }
    }

    fn limit_text(&self) -> &'static str {
        match (self.time, self.nodes) {
            (_, None) => "the time ran out",
            (None, Some(_)) => "the nodes ran out",
            (Some(_), Some(_)) => "the time or the nodes ran out",
        }
    }

    fn kind(&self) -> &'static str {
        if self.vcf { "fours" } else { "threats" }
    }

    fn length_text(&self, shortest: &ShortestWin) -> String {
        let length = shortest.moves.map(|moves| format!("it wins in {moves}; ")).unwrap_or_default();
        match shortest.optimality {
            Optimality::Proven if self.vcf => {
                format!("{length}it is proven that no win by fours is quicker\n")
            }
            Optimality::Proven => format!("{length}it is proven that no win is quicker\n"),
            Optimality::AmongThreats => {
                format!("{length}no series of threats is quicker, but a win with a quiet move may be\n")
            }
            Optimality::Unproven => format!("{length}{}, and a quicker win may exist\n", self.limit_text()),
        }
    }

    fn wins_text(&self, mover: Color, wins: &MoveList) -> String {
        let head = match (&wins.moves[..], &wins.undecided[..]) {
            ([], []) => format!("no move starts a win by {} for {mover}", self.kind()),
            ([], _) => format!("no winning move is proven for {mover}"),
            (moves, _) => format!("winning moves for {mover}: {}", format_moves(moves, " ")),
        };
        format!("{head}\n{}", self.undecided_text(&wins.undecided))
    }

    fn defences_text(&self, mover: Color, defences: &Defences) -> String {
        let Defences { threat, list, .. } = defences;
        let opponent = !mover;
        let mut text = match threat.verdict {
            Verdict::Win => format!("{opponent} threatens to win: {}\n", format_moves(&threat.line, " ")),
            Verdict::Unknown => return format!("{}, and {opponent} may threaten a win\n", self.limit_text()),
            _ => {
                return format!(
                    "nothing to defend: even after a pass, {opponent} has no win by {}\n",
                    self.kind()
                );
            }
        };
        let _ = match (&list.moves[..], &list.undecided[..]) {
            ([], []) => writeln!(text, "{mover} has no defence"),
            ([], _) => writeln!(text, "no defence is proven for {mover}"),
            (moves, _) => writeln!(text, "defences for {mover}: {}", format_moves(moves, " ")),
        };
        text + &self.undecided_text(&list.undecided)
    }

    fn undecided_text(&self, moves: &[Point]) -> String {
        if moves.is_empty() {
            return String::new();
        }
        format!("undecided when {}: {}\n", self.limit_text(), format_moves(moves, " "))
    }
}

fn write_proof(output: &Output, game: &Game, solution: &Solution) -> Result<ProofFile> {
    let Some(proof) = &solution.proof else { return Ok(ProofFile { proof: None }) };
    proof.verify(game).context("the referee rejects the proof, which is a bug")?;
    output.write(proof.to_sgf(game).as_bytes())?;
    Ok(ProofFile { proof: Some(output.name().display().to_string()) })
}

/// A bare number counts megabytes.
fn parse_memory(text: &str) -> Result<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let scale = match text[number.len()..].to_ascii_uppercase().as_str() {
        "" | "M" | "MB" | "MIB" => Some(1.0),
        "G" | "GB" | "GIB" => Some(1024.0),
        _ => None,
    };
    let size =
        number.trim().parse::<f64>().ok().zip(scale).context("expected a size such as 100MB or 4GB")?;
    let megabytes = (size.0 * size.1) as u64;
    ensure!(MEMORY_RANGE.contains(&megabytes), "it must be from {}MB to 1024GB", MEMORY_RANGE.start());
    Ok(megabytes << 20)
}
