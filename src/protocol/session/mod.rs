//! Carries out commands in order.

mod dialect;
mod thinking;

use std::io::{self, Write};

use super::command::Command;
use super::inbox::Inbox;
use super::settings::{Setting, Settings};
use super::stones::{Owner, StoneList, Stones, pair};
use super::voice::Voice;
use crate::clock::Instant;
use crate::engine::Engine;
use crate::game::{Game, Point};

const ABOUT: &str = concat!(
    r#"name="Fivefold", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="The Fivefold developers", country="""#
);
const MAX_COMPLAINTS: usize = 16;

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

type Step<T = ()> = Result<T, Halt>;

pub struct Session<'a, W> {
    engine: Engine,
    inbox: &'a Inbox,
    voice: Voice<W>,
    settings: Settings,
    stones: Option<Stones>,
    banned: Vec<Point>,
    /// About bad `INFO` values, held until the host next listens.
    complaints: Vec<String>,
    /// When the request arrived or, if it was queued, when the one before was answered.
    clock_started: Instant,
    /// The engine has moved, and the opponent is thinking.
    may_ponder: bool,
}

impl<'a, W: Write> Session<'a, W> {
    pub fn new(engine: Engine, inbox: &'a Inbox, output: W) -> Self {
        Self {
            engine,
            inbox,
            voice: Voice::new(output),
            settings: Settings::default(),
            stones: None,
            banned: Vec::new(),
            complaints: Vec::new(),
            clock_started: Instant::now(),
            may_ponder: false,
        }
    }

    pub fn run(mut self) -> io::Result<()> {
        while let Some(letter) = self.inbox.take() {
            log::debug!("{:?}", letter.command);
            if letter.command.asks_for_move() {
                self.clock_started = self.clock_started.max(letter.arrived);
                self.complain()?;
            }
            match self.carry_out(letter.command) {
                Ok(()) => self.ponder(),
                Err(Halt::Refused(why)) => self.voice.say(format_args!("ERROR {why}"))?,
                Err(Halt::Ended) => break,
                Err(Halt::Output(error)) => return Err(error),
            }
        }
        self.complain()
    }

    fn carry_out(&mut self, command: Command) -> Step {
        match command {
            Command::Start(size) => self.start(Stones::new(size))?,
            Command::Restart => {
                let size = self.stones()?.size();
                self.start(Stones::new(size))?;
            }
            Command::Begin if self.stones()?.is_empty() => self.make_move(1)?,
            Command::Begin => return Err("BEGIN needs an empty board; send RESTART first".to_owned().into()),
            Command::Turn(point) => {
                self.place(point, Owner::Opponent)?;
                self.make_move(1)?;
            }
            Command::Board(list) => {
                self.set_board("BOARD", list)?.next = Owner::Engine;
                self.make_move(1)?;
            }
            Command::Swap2(points) => self.swap2_board(&points)?,
            Command::Takeback(point) => {
                self.stones()?.remove(point)?;
                self.may_ponder = false;
                self.voice.say("OK")?;
            }
            Command::Play(point) => {
                self.place(point, Owner::Engine)?;
                self.announce_result(Owner::Opponent)?;
                self.voice.say(pair(point))?;
            }
            Command::Set(setting) => self.set(setting),
            Command::Yixin(command) => self.carry_out_dialect(command)?,
            Command::About => self.voice.say(ABOUT)?,
            Command::Stop => self.may_ponder = false,
            Command::End => return Err(Halt::Ended),
            Command::Malformed(why) => return Err(why.into()),
            Command::MalformedSetting(why) => {
                self.complaints.extend((self.complaints.len() < MAX_COMPLAINTS).then_some(why));
            }
            Command::Unknown(word) => self.voice.say(format_args!("UNKNOWN {word} is not a command"))?,
        }
        Ok(())
    }

    fn start(&mut self, stones: Stones) -> io::Result<()> {
        self.voice.size = stones.size();
        (self.stones, self.may_ponder) = (Some(stones), false);
        self.settings.reset_clock();
        self.engine.prepare(self.settings.rule());
        self.voice.say("OK")
    }

    fn set(&mut self, setting: Setting) {
        let positive = |number: i64| number.max(0).unsigned_abs();
        match setting {
            Setting::Memory(..=0) => self.engine.set_memory_limit(Engine::DEFAULT_MEMORY_LIMIT),
            Setting::Memory(bytes) => self.engine.set_memory_limit(positive(bytes)),
            Setting::HashSize(kilobytes) => {
                self.engine.set_table_limit(positive(kilobytes).saturating_mul(1024));
            }
            Setting::Threads(count) => {
                self.engine.set_threads(usize::try_from(positive(count)).unwrap_or(usize::MAX));
            }
            Setting::Level(level) => self.engine.set_level(level as u8),
            Setting::Tune(name, value) => {
                if !self.engine.tuning.set(&name, value.clamp(i32::MIN.into(), i32::MAX.into()) as i32) {
                    log::warn!("no search parameter is called {name}");
                }
            }
            Setting::Rule(_) => {
                self.settings.set(&setting);
                self.engine.prepare(self.settings.rule());
            }
            _ => self.settings.set(&setting),
        }
    }

    fn set_board(&mut self, word: &str, list: StoneList) -> Step<&mut Stones> {
        let stones = self.stones()?.replaced(list).map_err(|why| format!("{word}: {why}"))?;
        self.may_ponder = false;
        Ok(self.stones.insert(stones))
    }

    /// Records a move that the host chose. The host is the judge, so a foul stands.
    fn place(&mut self, point: Point, owner: Owner) -> Step {
        let mut stones = self.stones()?.clone();
        if stones.is_unassigned {
            stones.hand_turn_to(owner);
        }
        let game = stones.game(self.settings.rule(), owner);
        self.ensure_ongoing(&game)?;
        stones.add(point, owner)?;
        (self.stones, self.may_ponder) = (Some(stones), false);
        if let Some(foul) = game.foul(point) {
            let point = self.voice.shown(point);
            self.voice.say(format_args!("MESSAGE Black's {point} is a foul, {foul}; play goes on"))?;
        }
        Ok(())
    }

    /// The position with `mover` to play, after saying how the game ended if it has.
    fn announce_result(&mut self, mover: Owner) -> Step<Game> {
        let rule = self.settings.rule();
        if self.settings.is_continuous() {
            for row in self.stones()?.bury_rows(rule) {
                self.voice.say(format_args!(
                    "MESSAGE {}; those cells are dead, and play goes on",
                    self.voice.outcome(&row)
                ))?;
            }
        }
        let game = self.stones()?.game(rule, mover);
        if let Some(outcome) = game.outcome() {
            self.voice.say(format_args!("MESSAGE game over: {}", self.voice.outcome(outcome)))?;
        }
        Ok(game)
    }

    fn ensure_ongoing(&self, game: &Game) -> Result<(), String> {
        game.outcome()
            .map_or(Ok(()), |outcome| Err(format!("the game is over: {}", self.voice.outcome(outcome))))
    }

    fn stones(&mut self) -> Result<&mut Stones, String> {
        self.stones.as_mut().ok_or_else(|| "there is no board yet; send START first".to_owned())
    }

    fn complain(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.complaints)
            .iter()
            .try_for_each(|why| self.voice.say(format_args!("ERROR {why}")))
    }
}
