//! One engine during one game: what it has been told, and its clock.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::EngineConfig;
use super::process::{EngineProcess, after_word, quoted};
use crate::game::{Game, Point};

const START_LIMIT: Duration = Duration::from_secs(10);
/// For a move under a node limit alone, which only a silent engine should exceed.
const UNTIMED_LIMIT: Duration = Duration::from_secs(60);

pub struct Player<'a> {
    config: &'a EngineConfig,
    process: &'a EngineProcess,
    grace: Duration,
    /// Moves and steps of the opening, each of which earns the increment.
    turns: usize,
    pub used: Duration,
    knows_board: bool,
}

impl<'a> Player<'a> {
    /// Launches the engine unless it runs, and tells it the board and the limits.
    pub fn start(
        process: &'a mut Option<EngineProcess>,
        config: &'a EngineConfig,
        game: &Game,
        grace: Duration,
    ) -> Result<Self> {
        let process = match process {
            Some(process) => process,
            None => process.insert(EngineProcess::launch(&config.command)?),
        };
        let width = game.size().width();
        let height = game.size().height();
        let command =
            if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") };
        process.discard_output();
        process.send(&[command]);
        process.expect(START_LIMIT, read_consent).flatten().context("at START")?;
        let turn = config.turn().or(config.clock_after(0)).unwrap_or(UNTIMED_LIMIT);
        let mut info = vec![
            format!("rule {}", game.rule().code()),
            format!("timeout_turn {}", turn.as_millis()),
            format!("timeout_match {}", config.match_ms.unwrap_or(0)),
            "max_memory 367001600".to_owned(),
            "game_type 1".to_owned(),
        ];
        info.extend((config.increment_ms > 0).then(|| format!("time_increment {}", config.increment_ms)));
        info.extend(config.nodes.map(|nodes| format!("max_node {nodes}")));
        process.send(&info.iter().chain(&config.info).map(|pair| format!("INFO {pair}")).collect::<Vec<_>>());
        Ok(Self { config, process, grace, turns: 0, used: Duration::ZERO, knows_board: false })
    }

    /// Sends `request`, and waits on the clock for a line that `read` accepts.
    pub fn ask<T>(&mut self, request: Vec<String>, read: impl FnMut(&str) -> Option<T>) -> Result<T> {
        let clock = self.config.clock_after(self.turns);
        let left = clock.map(|clock| clock.saturating_sub(self.used));
        let overrun = clock.map_or(Duration::ZERO, |clock| self.used.saturating_sub(clock));
        let limit = left.into_iter().chain(self.config.turn()).min().unwrap_or(UNTIMED_LIMIT);
        let time_left = left.map(|left| format!("INFO time_left {}", left.as_millis().max(1)));
        let began = Instant::now();
        self.process.send(&time_left.into_iter().chain(request).collect::<Vec<_>>());
        let reply = self.process.expect((limit + self.grace).saturating_sub(overrun), read);
        self.used += began.elapsed();
        self.turns += 1;
        reply
    }

    /// An engine may suggest its move first, and is then told to play it.
    pub fn ask_for_move(&mut self, game: &Game) -> Result<Point> {
        let request = match game.moves().last() {
            Some(&last) if self.knows_board => vec![format!("TURN {}", pair(last))],
            _ => board(game),
        };
        self.knows_board = true;
        let process = self.process;
        let read = |line: &str| {
            if let Some((x, y)) = after_word("SUGGEST", line).and_then(read_pair) {
                process.send(&[format!("PLAY {x},{y}")]);
            }
            read_pair(line)
        };
        self.ask(request, read).and_then(to_point)
    }
}

fn read_consent(line: &str) -> Option<Result<()>> {
    if ["ERROR", "UNKNOWN"].iter().any(|word| after_word(word, line).is_some()) {
        return Some(Err(anyhow!("it answered {}", quoted(line))));
    }
    line.eq_ignore_ascii_case("OK").then_some(Ok(()))
}

fn board(game: &Game) -> Vec<String> {
    let field = |point: Point| if game.stone(point) == Some(game.to_move()) { 1 } else { 2 };
    let stones = game.moves().iter().map(|&point| format!("{},{}", pair(point), field(point)));
    ["BOARD".to_owned()].into_iter().chain(stones).chain(["DONE".to_owned()]).collect()
}

pub fn pair(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}

fn read_pair(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once(',')?;
    x.trim().parse().ok().zip(y.trim().parse().ok())
}

/// `None` unless the line is a list of pairs.
pub fn read_points(line: &str) -> Option<Result<Vec<Point>>> {
    let tight = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let pairs = tight.split_whitespace().map(read_pair).collect::<Option<Vec<_>>>()?;
    Some(pairs.into_iter().map(to_point).collect())
}

fn to_point((x, y): (i64, i64)) -> Result<Point> {
    let (column, row) =
        u8::try_from(x).ok().zip(u8::try_from(y).ok()).ok_or_else(|| anyhow!("{x},{y} is off the board"))?;
    Ok(Point::new(column, row))
}
