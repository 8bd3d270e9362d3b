//! One engine during one game: what it has been told, and its clock.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::config::MAX_MEMORY;
use super::connection::Connection;
use super::replies::{ReportedScore, read_pair, to_point};
use super::{Conditions, EngineConfig};
use fivefold_rules::{Game, Point};

/// For a move under a node limit alone, which only a silent engine should exceed.
const UNTIMED_LIMIT: Duration = Duration::from_secs(60);
/// The same, once its last line has no place in the protocol.
const UNTIMED_SILENCE: Duration = Duration::from_secs(10);
/// The time left where there is no clock, as Piskvork sends it. Embryo does not move without one.
const NO_CLOCK: u128 = i32::MAX as u128;

pub struct Player<'a> {
    side: usize,
    config: &'a EngineConfig,
    pub connection: &'a mut Connection,
    conditions: &'a Conditions,
    /// Moves and steps of the opening, each of which earns the increment.
    turns: usize,
    pub used: Duration,
    knows_board: bool,
}

impl<'a> Player<'a> {
    /// Launches the engine unless it runs, and tells it the board and the limits.
    pub fn start(
        side: usize,
        connection: &'a mut Option<Connection>,
        config: &'a EngineConfig,
        game: &Game,
        conditions: &'a Conditions,
    ) -> Result<Self> {
        let connection = match connection {
            Some(connection) => connection,
            None => {
                connection.insert(Connection::open(&config.command, config.label(side), &conditions.host)?)
            }
        };
        let mut player =
            Self { side, config, connection, conditions, turns: 0, used: Duration::ZERO, knows_board: false };
        player.announce(game)?;
        Ok(player)
    }

    /// Goes on in a new process, with the clock at `used` and the last request forgotten.
    pub fn restart(&mut self, game: &Game, used: Duration) -> Result<()> {
        *self.connection =
            Connection::open(&self.config.command, self.config.label(self.side), &self.conditions.host)?;
        self.used = used;
        self.turns = self.turns.saturating_sub(1);
        self.announce(game)
    }

    fn announce(&mut self, game: &Game) -> Result<()> {
        let config = self.config;
        let width = game.size().width();
        let height = game.size().height();
        let command =
            if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") };
        let turn = config.turn().or(config.clock_after(0)).unwrap_or(UNTIMED_LIMIT);
        let mut info = vec![
            format!("rule {}", game.rule().code()),
            format!("timeout_turn {}", turn.as_millis()),
            format!("timeout_match {}", config.match_ms.unwrap_or(0)),
            format!("max_memory {MAX_MEMORY}"),
            "game_type 1".to_owned(),
        ];
        info.extend((config.increment_ms > 0).then(|| format!("time_increment {}", config.increment_ms)));
        info.extend(config.nodes.map(|nodes| format!("max_node {nodes}")));
        // An engine that is told two memory limits may take the larger before it reads the smaller.
        let key = |pair: &str| pair.split(' ').next().map(str::to_lowercase);
        info.retain(|usual| config.info.iter().all(|own| key(own) != key(usual)));
        let settings: Vec<_> = info.iter().chain(&config.info).map(|pair| format!("INFO {pair}")).collect();
        self.connection.start(command, &settings)
    }

    /// Sends `request`, and waits on the clock for a line that `read` accepts.
    pub fn ask<T>(&mut self, request: Vec<String>, read: impl FnMut(&str) -> Option<T>) -> Result<T> {
        if self.turns > 0 {
            self.connection.wait_until_listening()?;
        }
        let clock = self.config.clock_after(self.turns);
        let left = clock.map(|clock| clock.saturating_sub(self.used));
        let overrun = clock.map_or(Duration::ZERO, |clock| self.used.saturating_sub(clock));
        let allowed = left.into_iter().chain(self.config.turn()).min();
        let limit = (allowed.unwrap_or(UNTIMED_LIMIT) + self.conditions.grace).saturating_sub(overrun);
        let max_silence = if allowed.is_some() { limit } else { UNTIMED_SILENCE };
        let time_left = format!("INFO time_left {}", left.map_or(NO_CLOCK, |left| left.as_millis().max(1)));
        let began = Instant::now();
        self.connection.process.send(&[vec![time_left], request].concat());
        let reply = self.connection.expect(limit, max_silence, read);
        self.used += began.elapsed();
        self.turns += 1;
        reply
    }

    /// Also gives the last score that the engine reported on the way.
    pub fn ask_for_move(&mut self, game: &Game) -> Result<(Point, Option<ReportedScore>)> {
        let request = match game.moves().last() {
            Some(&last) if self.knows_board => vec![format!("TURN {}", pair(last))],
            _ => block_with_owners("BOARD", game),
        };
        self.knows_board = true;
        let mut score = None;
        let read = |line: &str| {
            score = ReportedScore::read(line).or(score.take());
            read_pair(line)
        };
        let point = self.ask(request, read).and_then(to_point)?;
        Ok((point, score))
    }
}

/// A command with the stones so far: 1 marks those of the side to move, and 2 the others.
pub fn block_with_owners(command: &str, game: &Game) -> Vec<String> {
    let field = |point: Point| if game.stone(point) == Some(game.to_move()) { 1 } else { 2 };
    let stones = game.moves().iter().map(|&point| format!("{},{}", pair(point), field(point)));
    [command.to_owned()].into_iter().chain(stones).chain(["DONE".to_owned()]).collect()
}

pub fn pair(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}
