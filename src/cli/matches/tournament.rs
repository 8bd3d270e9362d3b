//! `fivefold tournament`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::entries::{Entry, is_entry_file};
use super::options::Options;
use super::play::{ensure_finished, sprt_verdict, warn_of_repeats};
use super::standings::StandingsOptions;
use crate::messages::note;
use fivefold_arena::results::Total;
use fivefold_arena::standings::{MAX_ENGINES, Standings, TooManyEngines, formats};
use fivefold_files::Outputs;
use fivefold_report::plain;

#[derive(clap::Args)]
#[command(after_help = "With no limit given, each engine has 4000 ms a game and 1000 ms a move.
A limit may be one number for each engine, such as --nodes 2000,1000,500.

Example:
    fivefold tournament new=pbrain-fivefold weak=pbrain-fivefold ./other --info weak:level=4 --results r.txt")]
pub struct Args {
    /// NAME=COMMAND, a command alone, or a .toml file of engines
    #[arg(required = true, value_name = "ENGINE")]
    engines: Vec<String>,
    /// The first engine plays each of the others, who do not meet [default: a round robin]
    #[arg(long)]
    gauntlet: bool,
    /// Send `INFO KEY VALUE` to that engine, or without a name to all; may be repeated
    #[arg(long, value_name = "[NAME:]KEY=VALUE")]
    info: Vec<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    standings: StandingsOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let entries = self.entries()?;
        let firsts = if self.gauntlet { 1 } else { entries.len() };
        let count = entries.len();
        let pairings: Vec<_> =
            (0..firsts).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect();
        let mut plans = self.options.plans(entries, &pairings)?;
        let entry_files = self.engines.iter().filter(|argument| is_entry_file(argument)).map(PathBuf::from);
        let outputs = &mut Outputs::new(entry_files.chain(self.options.openings.clone()));
        let files = self.standings.files(outputs)?;
        let anchor = self.standings.anchor.as_ref();
        let mut standings = Standings::default();
        let totals = self.options.play(&mut plans, outputs, out, |result, live| {
            standings.add_pair(result)?;
            if let Some((bar, _)) = live.filter(|(bar, _)| !bar.is_hidden()) {
                bar.set_prefix(standings.tables(anchor).iter().map(formats::ratings).collect::<String>());
            }
            Ok(())
        })?;
        if totals.iter().any(|total| total.game_count() > 0) {
            files.write(&standings.tables(anchor), self.options.json, out)?;
        }
        for (plan, total) in plans.iter().zip(&totals) {
            let name = format!("{} against {}", plan.engines[0].name(), plan.engines[1].name());
            match plan.sprt.map(|sprt| sprt_verdict(sprt, total)) {
                Some(verdict) if self.options.json => note(&name, &verdict),
                Some(verdict) => writeln!(out, "{}: {verdict}", plain::line(&name))?,
                None => {}
            }
            warn_of_repeats(&name, total);
        }
        ensure_finished(&plans, &totals)?;
        // The first engine's matches come first.
        self.options.gate.check(mean_score(&totals[..count - 1]))
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for argument in &self.engines {
            entries.extend(Entry::named(argument)?);
        }
        ensure!(entries.len() >= 2, "a tournament needs two engines or more");
        ensure!(entries.len() <= MAX_ENGINES, TooManyEngines);
        let names: Vec<String> = entries.iter().filter_map(|entry| entry.name.clone()).collect();
        for (at, name) in names.iter().enumerate() {
            ensure!(!name.is_empty(), "engine {} has an empty name", at + 1);
            ensure!(
                !names[..at].contains(name),
                "two engines are called {name:?}; give each as NAME=COMMAND"
            );
        }
        self.standings.check_anchor(names.iter().map(String::as_str))?;
        for setting in &self.info {
            let (key, value) =
                setting.split_once('=').with_context(|| format!("--info {setting}: expected KEY=VALUE"))?;
            let (whom, key) = key.rsplit_once(':').map_or((None, key), |(name, key)| (Some(name), key));
            let is_meant = |name: &String| whom.is_none_or(|whom| whom == name);
            ensure!(names.iter().any(is_meant), "--info {setting}: no such engine; there are {names:?}");
            for (entry, _) in entries.iter_mut().zip(&names).filter(|(_, name)| is_meant(name)) {
                entry.more_info.push(format!("{key}={value}"));
            }
        }
        Ok(entries)
    }
}

fn mean_score(totals: &[Total]) -> f64 {
    let half_points = |total: &Total| total.tally.games()[1] + 2 * total.tally.games()[2];
    let games: u64 = totals.iter().map(Total::game_count).sum();
    totals.iter().map(half_points).sum::<u64>() as f64 / (2 * games) as f64
}
