//! Carries out commands and writes the replies.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Instant;

use super::command::Command;
use super::inbox::{Inbox, Urge};
use super::settings::{Setting, Settings};
use super::stones::{Owner, Stones, pair};
use crate::engine::{Analysis, Engine};
use crate::game::{Game, Outcome, Point, format_moves};

const ABOUT: &str = concat!(
    r#"name="Fivefold", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="The Fivefold developers", country="""#
);

/// Why a command was not carried through.
enum Halt {
    /// Answered with `ERROR`.
    Refused(String),
    Ended,
    Output(io::Error),
}

impl From<String> for Halt {
    fn from(why: String) -> Self {
        Self::Refused(why)
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub struct Session<W> {
    engine: Engine,
    output: W,
    settings: Settings,
    stones: Option<Stones>,
    /// About bad `INFO` values, held until the host next listens.
    complaints: Vec<String>,
    /// A request that was queued starts its clock when the one before is answered.
    last_move_at: Instant,
}

const MAX_COMPLAINTS: usize = 16;

impl<W: Write> Session<W> {
    pub fn new(engine: Engine, output: W) -> Self {
        let settings = Settings::default();
        Self { engine, output, settings, stones: None, complaints: Vec::new(), last_move_at: Instant::now() }
    }

    pub fn run(mut self, inbox: &Inbox) -> io::Result<()> {
        while let Some(letter) = inbox.take() {
            log::debug!("{:?}", letter.command);
            if letter.command.asks_for_move() {
                self.complain()?;
            }
            match self.carry_out(letter.command, letter.arrived, inbox) {
                Ok(()) => {}
                Err(Halt::Refused(why)) => self.say(format_args!("ERROR {why}"))?,
                Err(Halt::Ended) => break,
                Err(Halt::Output(error)) => return Err(error),
            }
        }
        self.complain()
    }

    fn carry_out(&mut self, command: Command, arrived: Instant, inbox: &Inbox) -> Result<(), Halt> {
        let asks_for_move = command.asks_for_move();
        match command {
            Command::Start(size) => self.start(Stones::new(size))?,
            Command::Restart => {
                let cleared = self.stones()?.cleared();
                self.start(cleared)?;
            }
            Command::Begin if self.stones()?.is_empty() => {}
            Command::Begin => return Err("BEGIN needs an empty board; send RESTART first".to_owned().into()),
            Command::Turn(point) => self.place(point, Owner::Opponent)?,
            Command::Board(list) => {
                let mut stones = self.stones()?.cleared();
                list.into_iter()
                    .try_for_each(|(point, owner)| stones.add(point, owner))
                    .map_err(|why| format!("BOARD: {why}"))?;
                self.stones = Some(stones);
            }
            Command::Takeback(point) => {
                self.stones()?.remove(point)?;
                self.say("OK")?;
            }
            Command::Play(point) => {
                self.place(point, Owner::Engine)?;
                let game = self.game(Owner::Opponent)?;
                self.announce(game.outcome())?;
                self.say(pair(point))?;
            }
            Command::Set(setting) => self.set(setting),
            Command::About => self.say(ABOUT)?,
            Command::Stop => {}
            Command::End => return Err(Halt::Ended),
            Command::Malformed(why) => return Err(why.into()),
            Command::MalformedSetting(why) => {
                self.complaints.extend((self.complaints.len() < MAX_COMPLAINTS).then_some(why));
            }
            Command::Unknown(word) => self.say(format_args!("UNKNOWN {word} is not a command"))?,
        }
        if asks_for_move { self.make_move(arrived.max(self.last_move_at), inbox) } else { Ok(()) }
    }

    fn start(&mut self, stones: Stones) -> io::Result<()> {
        self.stones = Some(stones);
        self.settings.reset_clock();
        Engine::prepare(self.settings.rule);
        self.say("OK")
    }

    fn set(&mut self, setting: Setting) {
        let settings = &mut self.settings;
        match setting {
            Setting::TurnTime(ms) => settings.turn_ms = Some(ms),
            Setting::MatchTime(ms) => {
                settings.match_ms = Some(ms);
                settings.reset_clock();
            }
            Setting::TimeLeft(ms) => settings.tell_time_left(ms),
            Setting::Increment(ms) => settings.increment_ms = Some(ms),
            Setting::Depth(plies) => settings.depth = Some(plies),
            Setting::Nodes(count) => settings.nodes = Some(count),
            Setting::Memory(bytes) => {
                self.engine.set_memory_limit(if bytes > 0 {
                    bytes as u64
                } else {
                    Engine::DEFAULT_MEMORY_LIMIT
                });
            }
            Setting::Rule(rule) => {
                settings.rule = rule;
                Engine::prepare(rule);
            }
            Setting::Tune(name, value) => {
                if !self.engine.params.set(&name, value.clamp(i32::MIN.into(), i32::MAX.into()) as i32) {
                    log::warn!("no search parameter is called {name}");
                }
            }
        }
    }

    /// Records a move that the host chose. The host is the judge, so a foul stands.
    fn place(&mut self, point: Point, owner: Owner) -> Result<(), Halt> {
        let game = self.game(owner)?;
        game.ensure_ongoing().map_err(|error| error.to_string())?;
        self.stones()?.add(point, owner)?;
        if let Some(foul) = game.foul(point) {
            self.say(format_args!("MESSAGE Black's {point} is a foul, {foul}; play goes on"))?;
        }
        Ok(())
    }

    fn make_move(&mut self, started: Instant, inbox: &Inbox) -> Result<(), Halt> {
        let mut game = self.game(Owner::Engine)?;
        self.announce(game.outcome())?;
        let mut limits = self.settings.limits();
        limits.started = Some(started);
        let mut urge = Urge::None;
        let interrupted = || {
            if urge == Urge::None {
                urge = inbox.urge(limits.is_endless());
            }
            urge != Urge::None
        };
        let analysis =
            self.engine.think_until(&game, &limits, interrupted).map_err(|error| error.to_string())?;
        if urge == Urge::Quit {
            return Err(Halt::Ended);
        }
        game.play(analysis.best).map_err(|error| error.to_string())?;
        self.stones()?.add(analysis.best, Owner::Engine)?;
        self.announce(game.outcome())?;
        self.say(search_message(&analysis))?;
        self.say(pair(analysis.best))?;
        self.settings.charge_move(started.elapsed());
        self.last_move_at = Instant::now();
        Ok(())
    }

    fn stones(&mut self) -> Result<&mut Stones, String> {
        self.stones.as_mut().ok_or_else(|| "there is no board yet; send START first".to_owned())
    }

    fn game(&mut self, mover: Owner) -> Result<Game, String> {
        let rule = self.settings.rule;
        Ok(self.stones()?.game(rule, mover))
    }

    fn announce(&mut self, outcome: Option<&Outcome>) -> io::Result<()> {
        outcome.map_or(Ok(()), |outcome| self.say(format_args!("MESSAGE game over: {outcome}")))
    }

    fn complain(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.complaints).iter().try_for_each(|why| self.say(format_args!("ERROR {why}")))
    }

    /// One write for each line, since some hosts do not join partial reads.
    fn say(&mut self, line: impl Display) -> io::Result<()> {
        self.output.write_all(format!("{line}\n").as_bytes())?;
        self.output.flush()
    }
}

fn search_message(analysis: &Analysis) -> String {
    let Analysis { depth, selective_depth, score, nodes, time, .. } = analysis;
    let (ms, line) = (time.as_millis() as u64, format_moves(&analysis.line, " "));
    format!(
        "MESSAGE depth {depth}-{selective_depth} ev {score} n {nodes} n/ms {} tm {ms} pv {line}",
        nodes / ms.max(1)
    )
}
