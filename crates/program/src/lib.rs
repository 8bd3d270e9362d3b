//! What the two programs share: their start, their end, and the options that choose an evaluation.

use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use fivefold_engine::{Engine, Evaluation, InstructionSet};
use fivefold_files as files;
use fivefold_report::plain;

/// Silent unless `RUST_LOG` is set, because Piskvork reads standard error as protocol.
pub fn start_logging() {
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).try_init();
}

/// Prints any error. A reader that has gone away is none.
pub fn exit_code(result: Result<()>) -> ExitCode {
    let is_broken_pipe = |error: &io::Error| error.kind() == ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_broken_pipe) => {
            print_message(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A line on standard error. Names in it come from files, so it is made safe for a terminal.
pub fn print_message(message: &str) {
    let _ = io::stderr().write_all((plain::line(message) + "\n").as_bytes());
}

#[derive(clap::Args)]
#[command(next_help_heading = "Evaluation")]
pub struct EngineOptions {
    /// Evaluate with this network, from `fivefold train`
    #[arg(long, value_name = "FILE", group = "source")]
    net: Option<PathBuf>,
    /// Evaluate with these pattern weights alone, from `fivefold fit`
    #[arg(long, value_name = "FILE", group = "source")]
    patterns: Option<PathBuf>,
    /// Evaluate with the embedded pattern weights alone
    #[arg(long, group = "source")]
    no_net: bool,
    /// scalar, avx2, avx512 or neon; all give the same results [default: the fastest]
    #[arg(long, value_name = "SET")]
    simd: Option<InstructionSet>,
}

impl EngineOptions {
    /// The files that no output may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.net.iter().chain(&self.patterns).cloned().collect()
    }

    /// Reads the files once, for any number of engines.
    pub fn factory(&self) -> Result<impl Fn() -> Engine + Sync + use<>> {
        let mut evaluation = match (&self.net, &self.patterns) {
            (Some(path), _) => files::read(path, |bytes| Ok(Evaluation::network(bytes)?))?,
            (_, Some(path)) => files::read(path, |bytes| Ok(Evaluation::patterns(bytes)?))?,
            _ if self.no_net => Evaluation::embedded_patterns(),
            _ => Evaluation::default(),
        };
        evaluation.set_instruction_set(self.simd.unwrap_or_default());
        Ok(move || Engine::with_evaluation(evaluation.clone()))
    }
}
