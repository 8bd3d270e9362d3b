mod interrupt;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;

use super::batch::{Answer, Format};
use super::input::Inputs;
use super::options::{EngineOptions, parse_time, spinner};
use super::verify::verify_showing;
use fivefold_engine::{Defences, Engine, Observer, Solution, SolveOptions, Verdict, typical_nodes};
use fivefold_files::{Kind, Output, Outputs};
use fivefold_records::Fouls;
use fivefold_report::json::{self, ProofFile, Solved};
use fivefold_rules::{Game, Point};
use interrupt::Interrupt;

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Without `--time`, building a proof may take this many times as long as the verdict, and so may checking it.
const PROOF_TIME_FACTOR: u32 = 10;
/// In megabytes. The program and its networks take part of the least.
const MEMORY_RANGE: std::ops::RangeInclusive<u64> = 32..=1 << 20;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, each position gets 1s, as does each move that --defences tries.\n\nExamples:\n  \
    fivefold solve --vcf --black d8e8f8g6g7 --white c8 --to-move black\n  \
    fivefold solve game.sgf --ply 30 --time 10s --proof proof.sgf\n  fivefold solve game.sgf --ply 29 --defences\n  \
    fivefold solve game.sgf --ply 29 --after g4"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Look only for a win by continuous fours
    #[arg(long)]
    vcf: bool,
    #[command(flatten)]
    question: Question,
    /// Play this move first, to see how it is refuted
    #[arg(long, value_name = "MOVE")]
    after: Option<Point>,
    /// Time for each position with its proof, such as 500ms or 2m; with --defences, for each move
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Time for a whole list of defences; the moves that it does not reach are undecided
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "defences")]
    total_time: Option<Duration>,
    /// Enter about this many positions; with one thread the result repeats exactly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Threads to solve with
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Keep the process under this, such as 100MB or 4GB [default: 350MB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Write the whole winning tree here as SGF, for `fivefold verify`; without one, fail and leave the file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "defences"])]
    proof: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
    #[arg(skip)]
    interrupt: Interrupt,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Question {
    /// List every first move that is proven to win
    #[arg(long)]
    all: bool,
    /// Find the win in the fewest moves, and say whether that is proven
    #[arg(long)]
    shortest: bool,
    /// Show the win that the opponent threatens, and list every move against which no win is found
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
        let mut why_no_proof = None;
        self.format.answer_all(
            &self.inputs,
            self.proof.as_ref().map(|_| "--proof"),
            out,
            |name, input| {
                let mut game = input.game;
                let mut head = format!("{name}: ");
                if let Some(point) = self.after {
                    game.play(point).context("--after")?;
                    head = format!("{name}: after {point}, ");
                }
                let mut task = self.begin(name)?;
                let answer = self.answer(&mut engine, &game, &mut task, output.as_ref(), &mut why_no_proof);
                drop(task);
                let answer = answer.map(|Answer { text, json }| Answer { text: head + &text, json });
                if self.interrupt.release() {
                    self.format.print(name, answer, &mut io::stdout())?;
                    Interrupt::pass_on()?;
                    bail!("interrupted");
                }
                answer
            },
        )?;
        // Otherwise `solve --proof P && verify P` would check an older P.
        why_no_proof.map_or(Ok(()), |reason| bail!("no proof was written: {reason}"))
    }

    fn begin<'a>(&self, name: &'a str) -> Result<Task<'a>> {
        let is_quick = self.vcf && self.proof.is_none();
        let spinner = if is_quick { ProgressBar::hidden() } else { spinner(name) };
        let is_interrupted = self.interrupt.catch()?;
        let whole_time = self.total_time.or(self.proof.as_ref().and(self.time));
        let deadline = whole_time.map(|time| Instant::now() + time);
        Ok(Task { name, is_interrupted, deadline, spinner })
    }

    fn options(&self) -> SolveOptions {
        let mut options = SolveOptions::new();
        if self.vcf {
            options = options.fours_only();
        }
        if let Some(time) = self.time {
            // The search for a quicker win takes all that it gets, and the check comes after it.
            let is_shared = self.question.shortest && self.proof.is_some();
            options = options.time(if is_shared { time / 2 } else { time });
        }
        if let Some(nodes) = self.nodes {
            options = options.nodes(nodes);
        }
        if self.proof.is_some() {
            options = options.proof_time(self.proof_time());
        }
        options
    }

    fn proof_time(&self) -> Duration {
        let seconds = self.nodes.unwrap_or(0) / typical_nodes(DEFAULT_TIME);
        self.time.unwrap_or((DEFAULT_TIME + Duration::from_secs(seconds)).saturating_mul(PROOF_TIME_FACTOR))
    }

    fn answer(
        &self,
        engine: &mut Engine,
        game: &Game,
        task: &mut Task,
        output: Option<&Output>,
        why_no_proof: &mut Option<&str>,
    ) -> Result<Answer<Solved>> {
        let options = &self.options();
        let mover = game.to_move();
        if self.question.all {
            let wins = engine.winning_moves_with(game, options, task)?;
            return Ok(Answer { text: self.wins_text(mover, &wins), json: Solved::wins(game, &wins) });
        }
        if self.question.defences {
            let defences = engine.defences_with(game, options, task)?;
            return Ok(Answer {
                text: self.defences_text(mover, &defences),
                json: Solved::defences(game, &defences),
            });
        }
        let shortest =
            self.question.shortest.then(|| engine.shortest_win_with(game, options, task)).transpose()?;
        let solution = match &shortest {
            Some(shortest) => shortest.solution.clone(),
            None => engine.solve_with(game, options, task)?,
        };
        let mut proof_file = None;
        if let Some(output) = output {
            *why_no_proof = self.write_proof(output, game, &solution, task)?;
            let proof = why_no_proof.is_none().then(|| output.name().display().to_string());
            proof_file = Some(ProofFile { proof });
        }
        let mut text = self.verdict_text(mover, &solution);
        if solution.verdict == Verdict::Win {
            text.extend(shortest.as_ref().map(|shortest| self.length_text(shortest)));
        }
        Ok(Answer {
            text,
            json: Solved::One(json::Solution::new(game, &solution, shortest.as_ref(), proof_file)),
        })
    }

    /// Checks the proof and writes it, or else says why not.
    fn write_proof(
        &self,
        output: &Output,
        game: &Game,
        solution: &Solution,
        task: &Task,
    ) -> Result<Option<&'static str>> {
        let proof = match (solution.verdict, &solution.proof) {
            (_, Some(proof)) => proof,
            (Verdict::Win, None) => {
                return Ok(Some("it could not be built; allow more with --time or --memory"));
            }
            _ => return Ok(Some("no win was found")),
        };
        let started = Instant::now();
        let should_stop = || {
            let is_late =
                task.deadline.map_or(started.elapsed() >= self.proof_time(), |end| Instant::now() >= end);
            is_late || self.interrupt.has_come()
        };
        match verify_showing(game, proof, self.memory, (task.name, &task.spinner), &should_stop) {
            Err(error) if error.is_stopped() => {
                Ok(Some("its check did not end in time; allow more with --time"))
            }
            checked => {
                checked.context("the referee rejects the proof, which is a bug")?;
                output.write(proof.to_sgf(game).as_bytes())?;
                Ok(None)
            }
        }
    }
}

/// The work on one position.
struct Task<'a> {
    name: &'a str,
    is_interrupted: Arc<AtomicBool>,
    /// For all of it, where there are several searches or a proof.
    deadline: Option<Instant>,
    spinner: ProgressBar,
}

impl Observer for Task<'_> {
    fn should_stop(&mut self) -> bool {
        self.is_interrupted.load(Relaxed) || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn on_win_found(&mut self) {
        self.spinner.set_message(format!("{}: a win; building its proof", self.name));
    }

    fn on_defences(&mut self, _: &Defences, waiting: usize) {
        self.spinner.set_message(format!("{}: moves left to try: {waiting}", self.name));
    }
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
