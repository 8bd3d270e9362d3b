//! `fivefold match`.

use std::io::Write;

use anyhow::Result;

use super::entries::Entry;
use super::options::Options;
use super::play::{ensure_finished, sprt_verdict, warn_of_repeats};
use crate::batch::write_json;
use fivefold_arena::results::Total;
use fivefold_arena::{MatchPlan, Summary};
use fivefold_files::Outputs;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, each side has 4000 ms a game and 1000 ms a move.\nA limit may be two numbers, such as --nodes 2000,1000: one for each engine."
)]
pub struct Args {
    /// The command that starts the first engine; scores are its
    first: String,
    /// The command that starts the second
    second: String,
    /// Send `INFO KEY VALUE` to the first engine; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    first_info: Vec<String>,
    /// Likewise for the second
    #[arg(long, value_name = "KEY=VALUE")]
    second_info: Vec<String>,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let entries = vec![
            Entry::unnamed(&self.first, &self.first_info),
            Entry::unnamed(&self.second, &self.second_info),
        ];
        let mut plans = self.options.plans(entries, &[[0, 1]])?;
        let outputs = &mut Outputs::new(&self.options.openings);
        let totals = self.options.play(&mut plans, outputs, out, |_, live| {
            live.inspect(|(bar, total)| bar.set_message(total.tally.to_string()));
            Ok(())
        })?;
        if totals[0].game_count() > 0 {
            self.print(&plans[0], &totals[0], out)?;
        }
        warn_of_repeats("the match", &totals[0]);
        ensure_finished(&plans, &totals)?;
        self.options.gate.check(totals[0].tally.score())
    }

    fn print(&self, plan: &MatchPlan, total: &Total, out: &mut impl Write) -> Result<()> {
        if self.options.json {
            return write_json(&Summary::new(Some(&plan.setting()), total, plan.sprt), out);
        }
        let Total { tally, forfeits, .. } = total;
        writeln!(out, "{} {}: {tally}, forfeits {} and {}", plan.rule, plan.size, forfeits[0], forfeits[1])?;
        if let Some(sprt) = plan.sprt {
            writeln!(out, "{}", sprt_verdict(sprt, total))?;
        }
        Ok(())
    }
}
