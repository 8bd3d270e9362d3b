//! Many engines' games as tables: ratings, totals, and each engine's score against each other.

pub mod formats;
mod ratings;
mod table;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::results::{PairResult, Rules};
use super::{Adjudication, EngineConfig};
use fivefold_records::{GameResult, Info, Node, Record};
use fivefold_rules::Color;
use ratings::Encounter;
pub use table::{Anchor, Table};

/// The fit takes time in the cube of this.
pub const MAX_ENGINES: usize = 500;

/// Games under different rules are rated apart.
#[derive(Default)]
pub struct Standings(BTreeMap<Rules, League>);

/// The games under one set of rules. Engines are numbered as they first appear.
#[derive(Default)]
struct League {
    entrants: Vec<Entrant>,
    /// By the two engines, the lower number first.
    encounters: BTreeMap<[usize; 2], Encounter>,
    /// By an engine and its opponent: the games lost, drawn and won.
    scores: BTreeMap<[usize; 2], [u64; 3]>,
    games: Vec<Replay>,
}

struct Entrant {
    name: String,
    /// Not known from a record.
    config: Option<EngineConfig>,
    forfeits: u64,
    /// In bytes, or 0.
    peak_memory: u64,
}

struct Replay {
    /// Black, then White.
    players: [usize; 2],
    black_half_points: usize,
    moves: String,
    ending: String,
}

impl Standings {
    /// A result that names no setting adds nothing.
    pub fn add_pair(&mut self, result: &PairResult) -> Result<()> {
        let Some(setting) = &result.setting else { return Ok(()) };
        let league = self.0.entry(setting.rules.clone()).or_default();
        let [first, second] =
            [&setting.first, &setting.second].map(|config| league.enter(config.name(), Some(config)));
        let [first, second] = [first?, second?];
        for (side, engine) in [first, second].into_iter().enumerate() {
            let entrant = &mut league.entrants[engine];
            entrant.forfeits += result.forfeits[side];
            entrant.peak_memory = entrant.peak_memory.max(result.peak_memory.unwrap_or_default()[side]);
        }
        league.add_unit([first, second], &result.half_points);
        for (record, half_points) in result.records.iter().flatten().zip(result.half_points) {
            league.games.push(Replay {
                players: if record.first_is_black { [first, second] } else { [second, first] },
                black_half_points: if record.first_is_black { half_points } else { 2 - half_points },
                moves: record.moves.clone(),
                ending: record.ending.clone(),
            });
        }
        Ok(())
    }

    /// The recorded result counts, or without one the board's.
    pub fn add_record(&mut self, record: &Record) -> Result<()> {
        let names = Info::PLAYERS.map(|player| record.info(player));
        let (black, white) = names[0].zip(names[1]).context("it does not name both players")?;
        let game = record.game().ok();
        let outcome = game.as_ref().and_then(|game| game.outcome());
        let on_board = outcome.map(|outcome| outcome.winner().map_or(GameResult::Draw, GameResult::Win));
        let result = record.result().or(on_board).context("it has no result")?;
        let black_half_points = match result {
            GameResult::Win(winner) => 2 * usize::from(winner == Color::Black),
            GameResult::Draw => 1,
        };
        let rules = Rules {
            rule: record.rule().unwrap_or_default().to_string(),
            size: record.size().to_string(),
            opening_rule: None,
            draw_at: None,
            adjudication: Adjudication::default(),
        };
        let league = self.0.entry(rules).or_default();
        let players = [league.enter(black, None)?, league.enter(white, None)?];
        league.add_unit(players, &[black_half_points]);
        let moves: Vec<_> =
            record.main_line().filter_map(Node::turn).map(|(_, turn)| turn.to_string()).collect();
        let ending = outcome.filter(|_| on_board == Some(result)).map(ToString::to_string);
        league.games.push(Replay {
            players,
            black_half_points,
            moves: moves.join(" "),
            ending: ending.unwrap_or_default(),
        });
        Ok(())
    }

    /// One for each set of engines that games connect, since nothing compares the others.
    pub fn tables(&self, anchor: Option<&Anchor>) -> Vec<Table<'_>> {
        let mut tables = Vec::new();
        for (rules, league) in &self.0 {
            tables.extend(league.groups().iter().map(|group| Table::new(rules, league, group, anchor)));
        }
        tables
    }
}

impl League {
    fn enter(&mut self, name: &str, config: Option<&EngineConfig>) -> Result<usize> {
        let is_same = |entrant: &Entrant| entrant.name == name && entrant.config.as_ref() == config;
        if let Some(known) = self.entrants.iter().position(is_same) {
            return Ok(known);
        }
        ensure!(self.entrants.len() < MAX_ENGINES, TooManyEngines);
        self.entrants.push(Entrant {
            name: name.to_owned(),
            config: config.cloned(),
            forfeits: 0,
            peak_memory: 0,
        });
        Ok(self.entrants.len() - 1)
    }

    /// Games that are not independent, with the first engine's half points. Self-play tells nothing.
    fn add_unit(&mut self, [first, second]: [usize; 2], half_points: &[usize]) {
        if first == second {
            return;
        }
        for &half_points in half_points {
            self.scores.entry([first, second]).or_default()[half_points] += 1;
            self.scores.entry([second, first]).or_default()[2 - half_points] += 1;
        }
        let games = half_points.len() as f64;
        let points = half_points.iter().sum::<usize>() as f64 / 2.0;
        let encounter = self.encounters.entry([first.min(second), first.max(second)]).or_default();
        encounter.add_unit(games, if first < second { points } else { games - points });
    }

    fn groups(&self) -> Vec<Vec<usize>> {
        let mut is_placed = vec![false; self.entrants.len()];
        let mut groups = Vec::new();
        for first in 0..self.entrants.len() {
            let mut group = Vec::new();
            let mut reached = vec![first];
            while let Some(engine) = reached.pop() {
                if !std::mem::replace(&mut is_placed[engine], true) {
                    group.push(engine);
                    reached
                        .extend(self.scores.range([engine, 0]..[engine + 1, 0]).map(|([_, other], _)| other));
                }
            }
            groups.extend((group.len() > 1).then_some(group));
        }
        groups
    }
}

#[derive(Debug, thiserror::Error)]
#[error("more than {MAX_ENGINES} engines play under one rule")]
pub struct TooManyEngines;
