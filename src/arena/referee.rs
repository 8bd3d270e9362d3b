//! One refereed game between two engines.

use std::time::Duration;

use anyhow::{Context, Result};

use super::connection::{Connection, Refusal};
use super::player::{Player, pair};
use super::replies::ReportedScore;
use super::{Adjudication, EngineConfig, Host, opening_steps};
use crate::game::opening::{Opening, Seat};
use crate::game::{Color, Game, Outcome, Point};

#[derive(Clone)]
pub struct Conditions {
    /// How late a move may be.
    pub grace: Duration,
    /// A game is drawn at this many stones.
    pub draw_at: usize,
    pub adjudication: Adjudication,
    pub host: Host,
}

pub enum Start {
    Position(Game),
    /// The engines take its steps.
    Opening(Opening),
}

pub struct PlayedGame {
    pub game: Game,
    pub opening: Option<Opening>,
    /// The first engine's colour, after any swaps.
    pub first: Color,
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
    start: &Start,
    conditions: &Conditions,
) -> Result<PlayedGame> {
    let (game, opening) = match start {
        Start::Position(game) => (game.clone(), None),
        Start::Opening(opening) => (opening.game().clone(), Some(opening.clone())),
    };
    let mut played = PlayedGame {
        moves: vec![MoveReport::default(); game.moves().len()],
        game,
        opening,
        first,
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
            played.winner = Some(if offender == 0 { !played.first } else { played.first });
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
    /// Why the game ended.
    pub fn ending(&self) -> String {
        match (self.winner, &self.forfeit, self.game.outcome()) {
            (Some(winner), Some(forfeit), _) => format!("{} forfeits: {}", !winner, forfeit.reason),
            (_, _, Some(outcome)) => outcome.to_string(),
            (Some(winner), ..) => format!("{winner} wins, as both engines agree"),
            _ if self.is_adjudicated => "a draw, as both engines agree".to_owned(),
            _ => format!("a draw at {} stones", self.game.moves().len()),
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
            let player = Player::start(engine, connection, &engines[engine], &self.game, conditions);
            players.push(player.map_err(|error| (engine, error))?);
        }
        self.play_opening(&mut players)?;
        while self.game.outcome().is_none() && self.game.moves().len() < conditions.draw_at {
            let engine = usize::from(self.game.to_move() != self.first);
            let player = &mut players[engine];
            let before = player.used;
            let (point, score) = player.ask_for_move(&self.game).map_err(|error| (engine, error))?;
            let report = MoveReport { time: player.used.saturating_sub(before), score };
            self.make_move(point, report).map_err(|error| (engine, error))?;
            let scores: Vec<_> = self.moves.iter().map(|report| Some(report.score.as_ref()?.value)).collect();
            if self.game.outcome().is_none()
                && let Some(winner) = conditions.adjudication.verdict(&scores)
            {
                self.winner = winner;
                self.is_adjudicated = true;
                return Ok(());
            }
        }
        self.winner = self.game.outcome().and_then(Outcome::winner);
        Ok(())
    }

    fn play_opening(&mut self, players: &mut [Player]) -> Result<(), Fault> {
        let began_as = self.first;
        while let Some(opening) = &mut self.opening
            && let Some((color, _)) = opening.step()
        {
            let engine = usize::from(color != self.first);
            let next_move = opening_steps::take_step(&mut players[engine], opening);
            self.first = if opening.seat_of(Color::Black) == Seat::First { began_as } else { !began_as };
            self.game = opening.game().clone();
            self.moves = vec![MoveReport::default(); self.game.moves().len()];
            if let Some(point) = next_move.context("in the opening").map_err(|error| (engine, error))? {
                self.make_move(point, MoveReport::default()).map_err(|error| (engine, error))?;
            }
        }
        Ok(())
    }

    fn make_move(&mut self, point: Point, report: MoveReport) -> Result<()> {
        self.game.play(point).with_context(|| format!("it played {}", pair(point)))?;
        self.moves.push(report);
        Ok(())
    }
}
