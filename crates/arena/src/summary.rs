//! The result of a match as JSON. A key that has been released stays for ever; new ones may join it.

use serde::Serialize;

use super::results::{Setting, Total};
use super::stats::Sprt;

#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    setting: Option<&'a Setting>,
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    /// Null where there is no finite value.
    elo: Option<f64>,
    elo_low: Option<f64>,
    elo_high: Option<f64>,
    forfeits: [u64; 2],
    repeated: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<SprtSummary>,
}

#[derive(Serialize)]
struct SprtSummary {
    verdict: &'static str,
    llr: f64,
}

impl<'a> Summary<'a> {
    pub fn new(setting: Option<&'a Setting>, total: &Total, sprt: Option<Sprt>) -> Self {
        let tally = &total.tally;
        let [losses, draws, wins] = tally.games();
        let [elo, elo_low, elo_high] = tally.interval().map(|elo| elo.is_finite().then(|| rounded(elo, 1)));
        let sprt = sprt.map(|sprt| SprtSummary {
            verdict: sprt.verdict_name(tally),
            llr: rounded(sprt.log_likelihood_ratio(tally), 2),
        });
        Self {
            setting,
            games: wins + draws + losses,
            wins,
            draws,
            losses,
            score: rounded(tally.score(), 4),
            elo,
            elo_low,
            elo_high,
            forfeits: total.forfeits,
            repeated: total.repeated,
            sprt,
        }
    }
}

pub(super) fn rounded(number: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (number * scale).round() / scale
}
