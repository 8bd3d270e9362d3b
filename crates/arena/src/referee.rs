//! One refereed game between two engines.

use std::time::Duration;

use anyhow::{Context, Result};

use super::connection::{Connection, Refusal};
use super::player::{Player, pair};
use super::replies::ReportedScore;
use super::{Adjudication, EngineConfig, Host, opening_steps};
use fivefold_rules::opening::Seat;
use fivefold_rules::{Color, LiveGame, Point};

#[derive(Clone)]
pub struct Conditions {
    /// How late a move may be.
    pub grace: Duration,
    /// A game is drawn at this many stones.
    pub draw_at: usize,
    pub adjudication: Adjudication,
    pub host: Host,
}

pub struct PlayedGame {
    pub live: LiveGame,
    /// The first engine's colour at the start.
    began_as: Color,
    /// For each stone; empty in the opening.
    pub moves: Vec<MoveReport>,
    pub winner: Option<Color>,
    pub forfeit: Option<Forfeit>,
    is_adjudicated: bool,
    /// Of each engine in bytes, or 0 where it is not known.
    pub peak_memory: [u64; 2],
}

#[derive(Clone, Default)]
pub struct MoveReport {
    pub time: Duration,
    pub score: Option<ReportedScore>,
}

pub struct Forfeit {
    /// 0 for the first engine.
    pub offender: usize,
    pub reason: String,
    /// Lines from and about its process.
    pub evidence: Vec<String>,
}

/// The engine at fault, and its fault.
type Fault = (usize, anyhow::Error);

/// The first engine begins as `first`. A process is kept for the next game unless it forfeits.
/// Fails if an engine refuses the rule or a setting.
pub fn play(
    engines: &[EngineConfig; 2],
    connections: &mut [Option<Connection>; 2],
    first: Color,
    start: &LiveGame,
    conditions: &Conditions,
) -> Result<PlayedGame> {
    let mut played = PlayedGame {
        moves: vec![MoveReport::default(); start.game().moves().len()],
        live: start.clone(),
        began_as: first,
        winner: None,
        forfeit: None,
        is_adjudicated: false,
        peak_memory: [0; 2],
    };
    let result = played.play_out(engines, connections, conditions);
    played.peak_memory = connections
        .each_ref()
        .map(|each| each.as_ref().and_then(|each| each.process.peak_memory()).unwrap_or(0));
    match result {
        Ok(()) => {}
        Err((offender, error)) if error.is::<Refusal>() => {
            return Err(error.context(engines[offender].title(offender)));
        }
        Err((offender, error)) => {
            let evidence = connections[offender].take().map(|mut each| each.process.evidence());
            played.winner = Some(if offender == 0 { !played.first() } else { played.first() });
            played.forfeit = Some(Forfeit {
                offender,
                reason: format!("{error:#}"),
                evidence: evidence.unwrap_or_default(),
            });
        }
    }
    Ok(played)
}

impl PlayedGame {
    /// The first engine's colour, after any swaps.
    pub fn first(&self) -> Color {
        if self.live.seat_of(Color::Black) == Seat::First { self.began_as } else { !self.began_as }
    }

    /// 0 if the first engine must act.
    fn engine_to_act(&self) -> usize {
        usize::from(self.live.actor() != self.first())
    }

    /// Why the game ended.
    pub fn ending(&self) -> String {
        match (self.winner, &self.forfeit, self.live.game().outcome()) {
            (Some(winner), Some(forfeit), _) => format!("{} forfeits: {}", !winner, forfeit.reason),
            (_, _, Some(outcome)) => outcome.to_string(),
            (Some(winner), ..) => format!("{winner} wins, as both engines agree"),
            _ if self.is_adjudicated => "a draw, as both engines agree".to_owned(),
            _ => format!("a draw at {} stones", self.live.game().moves().len()),
        }
    }

    fn play_out(
        &mut self,
        engines: &[EngineConfig; 2],
        connections: &mut [Option<Connection>; 2],
        conditions: &Conditions,
    ) -> Result<(), Fault> {
        let mut players = Vec::new();
        for (engine, connection) in connections.iter_mut().enumerate() {
            let player = Player::start(engine, connection, &engines[engine], self.live.game(), conditions);
            players.push(player.map_err(|error| (engine, error))?);
        }
        self.play_opening(&mut players)?;
        while !self.live.is_over() && self.live.game().moves().len() < conditions.draw_at {
            let engine = self.engine_to_act();
            let player = &mut players[engine];
            let before = player.used;
            let (point, score) = player.ask_for_move(self.live.game()).map_err(|error| (engine, error))?;
            let report = MoveReport { time: player.used.saturating_sub(before), score };
            self.make_move(point, report).map_err(|error| (engine, error))?;
            let scores: Vec<_> = self.moves.iter().map(|report| Some(report.score.as_ref()?.value)).collect();
            if !self.live.is_over()
                && let Some(winner) = conditions.adjudication.verdict(&scores)
            {
                self.winner = winner;
                self.is_adjudicated = true;
                return Ok(());
            }
        }
        self.winner = self.live.winner();
        Ok(())
    }

    fn play_opening(&mut self, players: &mut [Player]) -> Result<(), Fault> {
        while let Some(opening) = self.live.current_opening() {
            let engine = self.engine_to_act();
            let step = opening_steps::ask(&mut players[engine], opening).and_then(|choices| {
                Ok(choices.into_iter().try_for_each(|choice| self.live.choose(choice))?)
            });
            self.moves.resize(self.live.game().moves().len(), MoveReport::default());
            step.context("in the opening").map_err(|error| (engine, error))?;
        }
        Ok(())
    }

    fn make_move(&mut self, point: Point, report: MoveReport) -> Result<()> {
        self.live.choose(point.into()).with_context(|| format!("it played {}", pair(point)))?;
        self.moves.push(report);
        Ok(())
    }
}
