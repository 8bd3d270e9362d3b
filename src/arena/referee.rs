//! One refereed game between two engines.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::EngineConfig;
use super::process::{EngineProcess, after_word, quoted};
use crate::game::{Color, Game, Outcome, Point};

const START_LIMIT: Duration = Duration::from_secs(10);
/// For a move under a node limit alone, which only a silent engine should exceed.
const UNTIMED_LIMIT: Duration = Duration::from_secs(60);

pub struct Conditions {
    /// How late a move may be.
    pub grace: Duration,
    /// A game is drawn at this many stones.
    pub draw_at: usize,
}

pub struct PlayedGame {
    pub game: Game,
    /// For each stone; zero in the opening.
    pub times: Vec<Duration>,
    pub winner: Option<Color>,
    /// Which engine forfeited, and why.
    pub forfeit: Option<(usize, String)>,
}

/// The first engine plays `first`. A process is kept for the next game unless it forfeits.
pub fn play(
    engines: &[EngineConfig; 2],
    processes: &mut [Option<EngineProcess>; 2],
    first: Color,
    opening: &Game,
    conditions: &Conditions,
) -> PlayedGame {
    let times = vec![Duration::ZERO; opening.moves().len()];
    let mut played = PlayedGame { game: opening.clone(), times, winner: None, forfeit: None };
    match play_out(engines, processes, first, &mut played, conditions) {
        Ok(()) => played.winner = played.game.outcome().and_then(Outcome::winner),
        Err((offender, error)) => {
            processes[offender] = None;
            played.winner = Some(if offender == 0 { !first } else { first });
            played.forfeit = Some((offender, format!("{error:#}")));
        }
    }
    played
}

fn play_out(
    engines: &[EngineConfig; 2],
    processes: &mut [Option<EngineProcess>; 2],
    first: Color,
    played: &mut PlayedGame,
    conditions: &Conditions,
) -> Result<(), (usize, anyhow::Error)> {
    let PlayedGame { game, times, .. } = played;
    let mut ready = Vec::new();
    for (player, process) in processes.iter_mut().enumerate() {
        ready.push(start(process, &engines[player], game).map_err(|error| (player, error))?);
    }
    let opening_len = game.moves().len();
    let mut used = [Duration::ZERO; 2];
    while game.outcome().is_none() && game.moves().len() < conditions.draw_at {
        let player = usize::from(game.to_move() != first);
        let clock = engines[player].clock_after((game.moves().len() - opening_len) / 2);
        let left = clock.map(|clock| clock.saturating_sub(used[player]));
        let overrun = clock.map_or(Duration::ZERO, |clock| used[player].saturating_sub(clock));
        let limit = left.into_iter().chain(engines[player].turn()).min().unwrap_or(UNTIMED_LIMIT);
        let began = Instant::now();
        ready[player].send(&request(game, game.moves().len() < opening_len + 2, left));
        let reply = await_move(ready[player], (limit + conditions.grace).saturating_sub(overrun));
        let took = began.elapsed();
        reply.and_then(|pair| make_move(game, pair)).map_err(|error| (player, error))?;
        used[player] += took;
        times.push(took);
    }
    Ok(())
}

fn start<'a>(
    process: &'a mut Option<EngineProcess>,
    engine: &EngineConfig,
    game: &Game,
) -> Result<&'a EngineProcess> {
    let process = match process {
        Some(process) => process,
        None => process.insert(EngineProcess::launch(&engine.command)?),
    };
    let width = game.size().width();
    let height = game.size().height();
    let command =
        if width == height { format!("START {width}") } else { format!("RECTSTART {width},{height}") };
    process.discard_output();
    process.send(&[command]);
    process.expect(START_LIMIT, read_consent).flatten().context("at START")?;
    let turn = engine.turn().or(engine.clock_after(0)).unwrap_or(UNTIMED_LIMIT);
    let mut info = vec![
        format!("rule {}", game.rule().code()),
        format!("timeout_turn {}", turn.as_millis()),
        format!("timeout_match {}", engine.match_ms.unwrap_or(0)),
        "max_memory 367001600".to_owned(),
        "game_type 1".to_owned(),
    ];
    info.extend((engine.increment_ms > 0).then(|| format!("time_increment {}", engine.increment_ms)));
    info.extend(engine.nodes.map(|nodes| format!("max_node {nodes}")));
    process.send(&info.iter().chain(&engine.info).map(|pair| format!("INFO {pair}")).collect::<Vec<_>>());
    Ok(process)
}

fn read_consent(line: &str) -> Option<Result<()>> {
    if ["ERROR", "UNKNOWN"].iter().any(|word| after_word(word, line).is_some()) {
        return Some(Err(anyhow!("it answered {}", quoted(line))));
    }
    line.eq_ignore_ascii_case("OK").then_some(Ok(()))
}

/// An engine may suggest its move first, and is then told to play it.
fn await_move(process: &EngineProcess, limit: Duration) -> Result<(i64, i64)> {
    process.expect(limit, |line| {
        if let Some((x, y)) = after_word("SUGGEST", line).and_then(read_pair) {
            process.send(&[format!("PLAY {x},{y}")]);
        }
        read_pair(line)
    })
}

fn request(game: &Game, is_first: bool, left: Option<Duration>) -> Vec<String> {
    let mut lines: Vec<_> =
        left.map(|left| format!("INFO time_left {}", left.as_millis().max(1))).into_iter().collect();
    match game.moves().last() {
        Some(last) if !is_first => lines.push(format!("TURN {},{}", last.x, last.y)),
        _ => {
            let field = |point: Point| if game.stone(point) == Some(game.to_move()) { 1 } else { 2 };
            lines.push("BOARD".to_owned());
            lines.extend(
                game.moves().iter().map(|&point| format!("{},{},{}", point.x, point.y, field(point))),
            );
            lines.push("DONE".to_owned());
        }
    }
    lines
}

fn read_pair(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once(',')?;
    x.trim().parse().ok().zip(y.trim().parse().ok())
}

fn make_move(game: &mut Game, (x, y): (i64, i64)) -> Result<()> {
    let (column, row) =
        u8::try_from(x).ok().zip(u8::try_from(y).ok()).ok_or_else(|| anyhow!("{x},{y} is off the board"))?;
    game.play(Point::new(column, row)).with_context(|| format!("it played {x},{y}"))
}
