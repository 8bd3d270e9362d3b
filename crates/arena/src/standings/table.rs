//! The standings of engines that games connect. A JSON key that has been released stays for ever.

use serde::Serialize;

use super::ratings::Fit;
use super::{Entrant, League};
use crate::EngineConfig;
use crate::results::Rules;
use crate::summary::rounded;

/// The engine whose rating is given.
#[derive(Clone)]
pub struct Anchor {
    pub name: String,
    pub elo: f64,
}

#[derive(Serialize)]
pub struct Table<'a> {
    #[serde(flatten)]
    pub rules: &'a Rules,
    /// Best first.
    pub engines: Vec<Standing>,
    #[serde(skip)]
    pub games: Vec<ListedGame<'a>>,
}

#[derive(Serialize)]
pub struct Standing {
    pub name: String,
    pub elo: f64,
    pub elo_low: f64,
    pub elo_high: f64,
    #[serde(flatten)]
    pub total: Outcomes,
    /// Not known from records.
    pub forfeits: Option<u64>,
    /// In bytes.
    pub peak_memory: Option<u64>,
    pub kept_memory_limit: Option<bool>,
    /// In the order of the table.
    pub against: Vec<Option<Outcomes>>,
}

#[derive(Serialize)]
pub struct Outcomes {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: f64,
}

#[derive(Serialize)]
pub struct ListedGame<'a> {
    /// Black's place in the table, and White's.
    players: [usize; 2],
    black_half_points: usize,
    moves: &'a str,
    ending: &'a str,
}

impl Outcomes {
    fn new([losses, draws, wins]: [u64; 3]) -> Self {
        let games = losses + draws + wins;
        Self { games, wins, draws, losses, score: rounded((2 * wins + draws) as f64 / (2 * games) as f64, 4) }
    }
}

impl<'a> Table<'a> {
    /// Of the engines with the numbers in `group`.
    pub(super) fn new(
        rules: &'a Rules,
        league: &'a League,
        group: &[usize],
        anchor: Option<&Anchor>,
    ) -> Self {
        let names: Vec<String> = group.iter().map(|&engine| unique_name(league, engine)).collect();
        let in_group = places(league, group);
        let encounters =
            league.encounters.iter().filter_map(|(&pairing, &each)| Some((both(&in_group, pairing)?, each)));
        let fit = Fit::new(group.len(), encounters.collect());
        let anchor =
            anchor.and_then(|anchor| Some((names.iter().position(|name| *name == anchor.name)?, anchor.elo)));
        let (anchor, zero) = anchor.unzip();
        let ratings: Vec<_> = (0..group.len()).map(|at| fit.elo(at, anchor)).collect();
        let mut order: Vec<usize> = (0..group.len()).collect();
        order.sort_by_key(|&at| ((-1000.0 * ratings[at][0]).round() as i64, &names[at]));
        let ranked: Vec<usize> = order.iter().map(|&at| group[at]).collect();

        let standing = |&at: &usize| {
            let Entrant { config, forfeits, peak_memory, .. } = &league.entrants[group[at]];
            let [lead, margin] = ratings[at];
            // Adding zero turns a negative zero positive.
            let elo = |offset: f64| rounded(zero.unwrap_or(0.0) + lead + offset, 1) + 0.0;
            let scores: Vec<_> =
                ranked.iter().map(|&other| league.scores.get(&[group[at], other]).copied()).collect();
            let peak_memory = Some(*peak_memory).filter(|&bytes| bytes > 0);
            let limit = config.as_ref().and_then(EngineConfig::max_memory);
            Standing {
                name: names[at].clone(),
                elo: elo(0.0),
                elo_low: elo(-margin),
                elo_high: elo(margin),
                total: Outcomes::new(
                    [0, 1, 2].map(|result| scores.iter().flatten().map(|games| games[result]).sum()),
                ),
                forfeits: config.is_some().then_some(*forfeits),
                peak_memory,
                kept_memory_limit: peak_memory.zip(limit).map(|(peak, limit)| peak <= limit),
                against: scores.into_iter().map(|games| games.map(Outcomes::new)).collect(),
            }
        };
        let ranks = places(league, &ranked);
        let games = league.games.iter().filter_map(|game| {
            let players = both(&ranks, game.players)?;
            Some(ListedGame {
                players,
                black_half_points: game.black_half_points,
                moves: &game.moves,
                ending: &game.ending,
            })
        });
        Self { rules, engines: order.iter().map(standing).collect(), games: games.collect() }
    }
}

/// For each of the league's engines, its place among `engines`.
fn places(league: &League, engines: &[usize]) -> Vec<Option<usize>> {
    let mut places = vec![None; league.entrants.len()];
    engines.iter().enumerate().for_each(|(place, &engine)| places[engine] = Some(place));
    places
}

fn both(places: &[Option<usize>], [first, second]: [usize; 2]) -> Option<[usize; 2]> {
    Some([places[first]?, places[second]?])
}

/// With its limits and its build, if another engine has the same name.
fn unique_name(league: &League, engine: usize) -> String {
    let Entrant { name, config, .. } = &league.entrants[engine];
    let is_shared = league.entrants.iter().filter(|other| other.name == *name).count() > 1;
    config.as_ref().filter(|_| is_shared).map_or_else(|| name.clone(), ToString::to_string)
}
