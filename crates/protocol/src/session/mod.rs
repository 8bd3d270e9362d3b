//! Carries out commands in order.

mod database;
mod database_files;
mod searching;
mod soosorv;
mod store;
mod yixin;

use std::io::{self, Write};

use super::command::Command;
use super::output::Output;
use super::queue::CommandQueue;
use super::settings::{Setting, Settings};
use super::stones::{Owner, StoneList, Stones, pair};
use database::Database;
use fivefold_core::clock::Instant;
use fivefold_engine::Engine;
use fivefold_rules::{Game, Point, Size};
pub use store::Store;

const ABOUT: &str = concat!(
    r#"name="Fivefold", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="The Fivefold developers", country="""#
);
const MAX_SETTING_ERRORS: usize = 16;

/// Why a command did not run to its end.
enum CommandError {
    /// Answered with `ERROR`.
    Refused(String),
    Ended,
    Output(io::Error),
}

impl From<String> for CommandError {
    fn from(why: String) -> Self {
        Self::Refused(why)
    }
}

impl From<io::Error> for CommandError {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

type CommandResult<T = ()> = Result<T, CommandError>;

pub struct Session<'a, W> {
    engine: Engine,
    database: Database,
    queue: &'a CommandQueue,
    output: Output<W>,
    settings: Settings,
    stones: Option<Stones>,
    banned: Vec<Point>,
    /// About bad `INFO` values, held until the host next listens.
    setting_errors: Vec<String>,
    /// When the request arrived or, if it was queued, when the one before was answered.
    clock_started: Instant,
    /// The engine has moved, and the opponent is thinking.
    may_ponder: bool,
}

impl<'a, W: Write> Session<'a, W> {
    pub fn new(engine: Engine, book: Option<Store>, queue: &'a CommandQueue, writer: W) -> Self {
        Self {
            engine,
            database: Database::new(book),
            queue,
            output: Output::new(writer),
            settings: Settings::default(),
            stones: None,
            banned: Vec::new(),
            setting_errors: Vec::new(),
            clock_started: Instant::now(),
            may_ponder: false,
        }
    }

    pub fn run(mut self) -> io::Result<()> {
        while let Some(queued) = self.queue.take() {
            log::debug!("{:?}", queued.command);
            if queued.command.asks_for_move() {
                self.clock_started = self.clock_started.max(queued.arrived);
                self.report_setting_errors()?;
            }
            let is_end = queued.command == Command::End;
            match self.execute(queued.command) {
                Ok(()) => self.ponder(),
                Err(CommandError::Refused(why)) => self.output.send(format_args!("ERROR {why}"))?,
                Err(CommandError::Ended) if is_end => break,
                Err(CommandError::Ended) => {
                    self.finish_edits()?;
                    break;
                }
                Err(CommandError::Output(error)) => return Err(error),
            }
        }
        self.close_database()?;
        self.report_setting_errors()
    }

    /// `END` has stopped a search, but the edits that were sent before it still count.
    fn finish_edits(&mut self) -> io::Result<()> {
        let waiting = self.queue.take_waiting().into_iter().take_while(|command| *command != Command::End);
        for command in waiting.filter(database::bears_on_edits) {
            match self.execute(command) {
                Err(CommandError::Refused(why)) => self.output.send(format_args!("ERROR {why}"))?,
                Err(CommandError::Output(error)) => return Err(error),
                Ok(()) | Err(CommandError::Ended) => {}
            }
        }
        Ok(())
    }

    fn execute(&mut self, command: Command) -> CommandResult {
        match command {
            // Yixin-Board gives the width first, but the row first in every pair.
            Command::Start(size) if self.output.is_for_yixin_board => {
                self.start(Stones::new(Size::new(size.height(), size.width()).unwrap_or(size)))?;
            }
            Command::Start(size) => self.start(Stones::new(size))?,
            Command::Restart => {
                let size = self.stones()?.size();
                self.start(Stones::new(size))?;
            }
            Command::Begin if self.stones()?.is_empty() => self.make_move()?,
            Command::Begin => return Err("BEGIN needs an empty board; send RESTART first".to_owned().into()),
            Command::Turn(point) => {
                self.place(point, Owner::Opponent)?;
                self.make_move()?;
            }
            Command::Board(list) => {
                self.set_board("BOARD", list)?.next = Owner::Engine;
                self.make_move()?;
            }
            Command::Swap2(points) => self.swap2_board(&points)?,
            Command::Takeback(point) => {
                self.stones()?.remove(point)?;
                self.may_ponder = false;
                self.output.send("OK")?;
            }
            Command::Play(point) => {
                self.place(point, Owner::Engine)?;
                self.announce_result(Owner::Opponent)?;
                self.output.send(pair(point))?;
            }
            Command::Set(setting) => self.set(setting),
            Command::Yixin(command) => self.execute_yixin(command)?,
            Command::About => self.output.send(ABOUT)?,
            Command::Stop => self.may_ponder = false,
            Command::End => return Err(CommandError::Ended),
            Command::Malformed(why) => return Err(why.into()),
            Command::MalformedSetting(why) => {
                if self.setting_errors.len() < MAX_SETTING_ERRORS {
                    self.setting_errors.push(why);
                }
            }
            Command::Unknown(word) => self.output.send(format_args!("UNKNOWN {word} is not a command"))?,
        }
        Ok(())
    }

    fn start(&mut self, stones: Stones) -> io::Result<()> {
        self.output.size = stones.size();
        self.stones = Some(stones);
        self.database.line = None;
        self.may_ponder = false;
        self.settings.reset_clock();
        self.engine.prepare(self.settings.rule());
        self.output.send("OK")
    }

    fn set(&mut self, setting: Setting) {
        let positive = |number: i64| number.max(0).unsigned_abs();
        match setting {
            Setting::Memory(..=0) => {
                self.engine.set_memory_limit(Engine::DEFAULT_MEMORY_LIMIT);
                self.limit_memory(None);
            }
            Setting::Memory(bytes) => self.limit_memory(Some(positive(bytes))),
            Setting::HashSize(kilobytes) => {
                self.engine.set_table_limit(positive(kilobytes).saturating_mul(1024));
            }
            Setting::Threads(count) => {
                self.engine.set_threads(usize::try_from(positive(count)).unwrap_or(usize::MAX));
            }
            Setting::Level(level) => self.engine.set_level(level as u8),
            Setting::UseDatabase(flag) => self.use_database(flag),
            Setting::ReadOnlyDatabase(flag) => self.protect_database(flag),
            Setting::Tune(name, value) => {
                if !self.engine.set_parameter(&name, value.clamp(i32::MIN.into(), i32::MAX.into()) as i32) {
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

    fn set_board(&mut self, word: &str, list: StoneList) -> CommandResult<&mut Stones> {
        let stones = self.stones()?.replaced(list).map_err(|why| format!("{word}: {why}"))?;
        self.may_ponder = false;
        self.database.line = None;
        Ok(self.stones.insert(stones))
    }

    /// Records a move that the host chose. The host is the judge, so a foul stands.
    fn place(&mut self, point: Point, owner: Owner) -> CommandResult {
        let mut stones = self.stones()?.clone();
        if stones.is_unassigned {
            stones.hand_turn_to(owner);
        }
        let game = stones.game(&self.settings, owner);
        self.ensure_ongoing(&game)?;
        stones.add(point, owner)?;
        self.stones = Some(stones);
        self.may_ponder = false;
        if let Some(foul) = game.foul(point) {
            let point = self.output.shown(point);
            self.output.send(format_args!("MESSAGE Black's {point} is a foul, {foul}; play goes on"))?;
        }
        Ok(())
    }

    /// The position with `mover` to play, after saying how the game ended if it has.
    fn announce_result(&mut self, mover: Owner) -> CommandResult<Game> {
        let stones = self.stones.as_mut().ok_or_else(no_board)?;
        if self.settings.is_continuous() {
            for row in stones.kill_winning_rows(&self.settings) {
                self.output.send(format_args!(
                    "MESSAGE {}; those cells are dead, and play goes on",
                    self.output.outcome(&row)
                ))?;
            }
        }
        let game = stones.game(&self.settings, mover);
        if let Some(outcome) = game.outcome() {
            self.output.send(format_args!("MESSAGE game over: {}", self.output.outcome(outcome)))?;
        }
        Ok(game)
    }

    fn ensure_ongoing(&self, game: &Game) -> Result<(), String> {
        game.outcome()
            .map_or(Ok(()), |outcome| Err(format!("the game is over: {}", self.output.outcome(outcome))))
    }

    fn stones(&mut self) -> Result<&mut Stones, String> {
        self.stones.as_mut().ok_or_else(no_board)
    }

    fn report_setting_errors(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.setting_errors)
            .iter()
            .try_for_each(|why| self.output.send(format_args!("ERROR {why}")))
    }
}

fn no_board() -> String {
    "there is no board yet; send START first".to_owned()
}
