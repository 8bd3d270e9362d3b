//! The learning loop: the best network plays, a candidate learns from the newest games, and a match gates it.

mod folder;
mod lineage;
mod opponent;
mod progress;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;

use super::player::play_pair;
use super::starts::Start;
use super::train::{Checkpoint, Learner};
use super::{games, selfplay, train};
use fivefold_arena::stats::Tally;
use fivefold_arena::workers;
use fivefold_core::eval::nnue::Network;
use fivefold_engine::{Engine, Limits};
use fivefold_rules::{Rule, Size};
use folder::Folder;
use lineage::{Board, LINEAGES, Lineage};
pub use opponent::Opponent;
use progress::Progress;
pub use progress::Row;

/// On each board, however small its share of a generation.
const LEAST_GAMES: u64 = 20;

pub struct Plan {
    /// Learn only the networks that serve these; all, if there are none.
    pub rules: Vec<Rule>,
    /// Stop when each network has finished this many.
    pub generations: u32,
    /// In a generation of all the networks.
    pub games: u64,
    pub nodes: u64,
    /// The number of generations whose games a candidate learns from.
    pub window: u32,
    pub epochs: usize,
    /// The learning rate at the start of a candidate's training.
    pub rate: f32,
    pub gate_pairs: u64,
    pub gate_nodes: u64,
    pub opponent: Option<Opponent>,
    pub seed: u64,
    pub jobs: usize,
}

/// Takes up the run in `folder`. `report` hears of each candidate, and `warn` of damaged games and of the opponent.
pub fn run(
    plan: &Plan,
    folder: &Path,
    warn: fn(&str),
    mut report: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let folder = Folder::open(folder)?;
    let mut run = Run { plan, progress: folder.progress()?, folder, warn };
    let is_wanted =
        |lineage: &&Lineage| plan.rules.is_empty() || plan.rules.iter().any(|&rule| lineage.serves(rule));
    let lineages: Vec<&'static Lineage> = LINEAGES.iter().filter(is_wanted).collect();
    for lineage in &lineages {
        run.folder.network_or(lineage, 0, || Ok(Network::embedded(lineage.rule())))?;
        run.save_best(lineage)?;
    }
    while let Some(lineage) = lineages.iter().min_by_key(|lineage| run.progress.generations(lineage))
        && run.progress.generations(lineage) < plan.generations
    {
        let row = run.next_generation(lineage)?;
        run.progress.0.push(row);
        run.folder.save_progress(&run.progress)?;
        run.save_best(lineage)?;
        report(&row)?;
    }
    Ok(())
}

struct Run<'a> {
    plan: &'a Plan,
    folder: Folder,
    progress: Progress,
    warn: fn(&str),
}

impl Run<'_> {
    fn best(&self, lineage: &Lineage) -> Result<Arc<Network>> {
        self.folder.network(lineage, self.progress.best(lineage))
    }

    fn save_best(&self, lineage: &Lineage) -> Result<()> {
        self.folder.save_best(lineage, &*self.best(lineage)?)
    }

    /// Each step finds what an interrupted one had done.
    fn next_generation(&self, lineage: &'static Lineage) -> Result<Row> {
        let generation = self.progress.generations(lineage) + 1;
        let best = self.best(lineage)?;
        // The network is in the seed, so that a run from a newer release does not replay an older run's starts.
        let player = u64::from(crc32fast::hash(bytemuck::cast_slice(&best.codebook)));
        let seed = workers::rng_for(self.plan.seed, player << 32 | u64::from(generation)).u64(..);

        let moves = self.play(lineage, generation, &best, seed)?;
        let candidate =
            self.folder.network_or(lineage, generation, || self.train(lineage, generation, seed))?;
        let gate = self.play_match(lineage, [&candidate, &best], !seed)?;
        let against_start = if self.progress.best(lineage) == 0 {
            gate.clone()
        } else {
            self.play_match(lineage, [&candidate, &self.folder.network(lineage, 0)?], !seed)?
        };
        let moves_before = self.progress.rows(lineage).next_back().map_or(0, |row| row.moves);
        Ok(Row {
            lineage,
            generation,
            moves: moves_before.saturating_add(moves),
            gate_elo: gate.elo()[0].round() as i32,
            is_accepted: gate.score() > 0.5 && self.holds_against_opponent(lineage, generation, !seed)?,
            elo: against_start.elo().map(|elo| elo.round() as i32),
        })
    }

    /// Whether the candidate does no worse against the opponent than the best network does.
    fn holds_against_opponent(&self, lineage: &Lineage, generation: u32, seed: u64) -> Result<bool> {
        let Some(opponent) = &self.plan.opponent else { return Ok(true) };
        let plan = self.games_on(&lineage.boards[0], self.plan.gate_pairs, seed)?;
        let networks =
            [generation, self.progress.best(lineage)].map(|each| self.folder.network_path(lineage, each));
        let name = lineage.name;
        let Some([candidate, best]) = opponent
            .scores(&crate::Plan { nodes: self.plan.gate_nodes, ..plan }, [&networks[0], &networks[1]])?
        else {
            (self.warn)(&format!("the opponent does not play {name}, so self-play alone decides"));
            return Ok(true);
        };
        if candidate < best {
            let [candidate, best] = [candidate, best].map(|score| 100.0 * score);
            (self.warn)(&format!(
                "{name} {generation} scores {candidate:.1}% against the opponent, and the best {best:.1}%"
            ));
        }
        Ok(candidate >= best)
    }

    fn games_on(&self, board: &Board, count: u64, seed: u64) -> Result<crate::Plan> {
        let Plan { nodes, jobs, .. } = *self.plan;
        Ok(crate::Plan {
            rule: board.rule,
            size: Size::new(board.side, board.side)?,
            nodes,
            count,
            seed,
            jobs,
        })
    }

    /// Returns the number of moves in the generation's games.
    fn play(&self, lineage: &Lineage, generation: u32, player: &Arc<Network>, seed: u64) -> Result<u64> {
        let mut moves = 0;
        for board in lineage.boards {
            let plan =
                self.games_on(board, (self.plan.games * board.percent / 100).max(LEAST_GAMES), seed)?;
            let contents =
                selfplay::run(&plan, &self.folder.games(board, generation), || engine_with(player))?;
            moves += contents.positions as u64;
        }
        Ok(moves)
    }

    /// Goes on from the last candidate, accepted or not, so that a failed gate loses neither games nor training.
    fn train(&self, lineage: &Lineage, generation: u32, seed: u64) -> Result<Arc<Network>> {
        let window = (1..=generation).rev().take(self.plan.window as usize);
        let paths =
            window.flat_map(|each| lineage.boards.iter().map(move |board| self.folder.games(board, each)));
        // Old games may have been deleted for room.
        let paths: Vec<_> = paths.filter(|path| path.exists()).collect();
        let rng = &mut Rng::with_seed(seed);
        let learner = match self.folder.checkpoint(lineage, generation - 1)? {
            Some(checkpoint) => checkpoint.learner.for_rule(lineage.rule(), rng),
            None => {
                Learner::from_network(lineage.rule(), &*self.folder.network(lineage, generation - 1)?, rng)
            }
        };
        let plan = train::Plan {
            epochs: self.plan.epochs,
            rate: self.plan.rate,
            final_rate: 0.0,
            batch: train::BATCH.into(),
            seed,
            threads: self.plan.jobs,
            // The gate is the judge, and labels are dear.
            holds_out: false,
        };
        let games = games::read_files(&paths, self.warn)?;
        let mut state = Checkpoint::new(learner, plan.fingerprint(&games));
        train::run(&plan, &games, &mut state, |state| {
            self.folder.save_checkpoint(lineage, generation, state)
        })?;
        Ok(Arc::new(state.learner.network()))
    }

    /// At fixed nodes, so that other work on the machine cannot spoil it.
    fn play_match(&self, lineage: &Lineage, networks: [&Arc<Network>; 2], seed: u64) -> Result<Tally> {
        let plan = self.games_on(&lineage.boards[0], self.plan.gate_pairs, seed)?;
        let limits = &Limits::new().nodes(self.plan.gate_nodes);
        let play = |engines: &mut _, opening, _, _: &mut _| play_pair(engines, &opening, limits);
        let mut tally = Tally::default();
        for pair in plan.play_each(|| networks.map(engine_with), |_| Start::Balanced, play)? {
            tally.add(pair.half_points());
        }
        Ok(tally)
    }
}

fn engine_with(network: &Arc<Network>) -> Engine {
    Engine::with_evaluation(Arc::clone(network).into())
}
