//! Playing the plans of a match or a tournament, with the files and the messages that both have.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::options::Options;
use crate::messages::{note, warn};
use fivefold_arena::results::{self, PairResult, Total};
use fivefold_arena::stats::Sprt;
use fivefold_arena::{self as arena, Archive, Log, MatchPlan, Pair};
use fivefold_files::{Kind, Outputs};
use fivefold_report::plain;
use fivefold_rules::Color;

impl Options {
    /// `count` is shown each result, an earlier run's too. For a new one it also gets the progress bar, and the
    /// total of that result's plan.
    pub fn play(
        &self,
        plans: &mut [MatchPlan],
        outputs: &mut Outputs,
        out: &mut impl Write,
        mut count: impl FnMut(&PairResult, Option<(&ProgressBar, &Total)>) -> Result<()>,
    ) -> Result<Vec<Total>> {
        let open_log =
            |path: &Path| outputs.check(path, Kind::Report).and_then(|_| Log::open(path)).map(Arc::new);
        let log = self.log.as_deref().map(open_log).transpose()?;
        plans.iter_mut().for_each(|plan| plan.conditions.host.log.clone_from(&log));
        let archive = self.save.as_deref().map(|folder| Archive::open(folder, &plans[0])).transpose()?;
        let append = |path| outputs.append(path, Kind::Results);
        let mut results_file = self.results.as_deref().map(append).transpose()?;
        let earlier = self.earlier_results(plans)?;
        earlier.iter().flat_map(BTreeMap::values).try_for_each(|result| count(result, None))?;
        arena::run(plans, &earlier, self.run.jobs(), |pair, result, total, bar| {
            let plan = &plans[pair.plan];
            if let Some(file) = &mut results_file {
                file.write_all(result.to_line()?.as_bytes()).context("the results file")?;
            }
            for first in Color::BOTH {
                bar.suspend(|| self.print_forfeit(plan, pair, first, out))?;
                archive.iter().try_for_each(|archive| archive.save(plan, pair, first))?;
            }
            log.iter().try_for_each(|log| log.check())?;
            count(result, Some((bar, total)))
        })
    }

    /// The pairs of each plan that an earlier run left in the file.
    fn earlier_results(&self, plans: &[MatchPlan]) -> Result<Vec<BTreeMap<u64, PairResult>>> {
        // Standard output may be a file too, which holds more than results.
        let is_stream = |path: &Path| path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev"));
        let Some(path) = self.results.as_deref().filter(|path| path.is_file() && !is_stream(path)) else {
            return Ok(vec![BTreeMap::new(); plans.len()]);
        };
        let all = results::read(path, &warn)?;
        let earlier: Vec<_> = plans.iter().map(|plan| plan.own_results(&all)).collect();
        let found: usize = earlier.iter().map(BTreeMap::len).sum();
        if found > 0 {
            note(
                &path.display().to_string(),
                &format!("{found} of the {} pairs are here already", pairs(plans)),
            );
        }
        Ok(earlier)
    }

    fn print_forfeit(&self, plan: &MatchPlan, pair: &Pair, first: Color, out: &mut impl Write) -> Result<()> {
        let Some(forfeit) = &pair.games[first.index()].forfeit else { return Ok(()) };
        let game = format!("game {}", pair.game_number(first));
        let offender = plan.engines[forfeit.offender].title(forfeit.offender);
        let verdict = format!("{offender} forfeits: {}", forfeit.reason);
        if self.json {
            [&verdict].into_iter().chain(&forfeit.evidence).for_each(|line| note(&game, line));
            return Ok(());
        }
        writeln!(out, "{game}: {}", plain::line(&verdict))?;
        Ok(forfeit.evidence.iter().try_for_each(|line| writeln!(out, "  {}", plain::line(line)))?)
    }
}

fn pairs(plans: &[MatchPlan]) -> u64 {
    plans.iter().map(|plan| plan.pairs).sum()
}

pub fn ensure_finished(plans: &[MatchPlan], totals: &[Total]) -> Result<()> {
    let games: u64 = totals.iter().map(Total::game_count).sum();
    ensure!(!plans[0].is_interrupted(), "interrupted after {games} of {} games", 2 * pairs(plans));
    Ok(())
}

pub fn sprt_verdict(sprt: Sprt, total: &Total) -> String {
    let verdict = sprt.verdict_name(&total.tally);
    let ratio = sprt.log_likelihood_ratio(&total.tally);
    format!("SPRT {verdict}: LLR {ratio:.2}, bounds at {:.2} either way", Sprt::BOUND)
}

pub fn warn_of_repeats(name: &str, total: &Total) {
    if total.repeated > 0 {
        let repeats = format!("{} of {} games repeat an earlier one", total.repeated, total.game_count());
        warn(name, &format!("{repeats}, so the interval is too narrow; vary the openings or the engines"));
    }
}
