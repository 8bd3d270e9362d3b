//! The state behind the board: the game, who plays it, and what each action does. No input or output.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::action::Action;
use super::jobs::{Answer, Job, Purpose};
use crate::engine::{Engine, Score};
use crate::files::{Kind, Outputs};
use crate::game::opening::Opening;
use crate::game::{Color, Game, Point, format_moves};
use crate::record::{Format, Info, Record};
use crate::report::diagram;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Player {
    Human,
    Engine,
}

/// What is drawn besides the stones. It outlasts the game.
#[derive(Clone, Copy)]
pub struct View {
    pub weights: bool,
    pub numbers: bool,
    pub bar: bool,
}

#[derive(Clone)]
pub struct Session {
    pub game: Game,
    /// It stays after its last step, for undoing and saving.
    pub(super) opening: Option<Opening>,
    pub players: [Player; 2],
    pub level: u8,
    pub hint: Option<Point>,
    /// Black's, for the current position or else the last one searched.
    pub win_rate: f32,
    pub shows: View,
    /// The answer to the last action.
    pub message: String,
    /// The engine waits.
    pub is_paused: bool,
    resigned: Option<Color>,
    /// Moves taken back, the next to redo last.
    undone: Vec<Point>,
    /// What is still wanted for this position, besides the engine's move.
    pending: Option<Purpose>,
    /// The only existing file that saving may replace.
    saved_as: Option<PathBuf>,
    /// The moves that were loaded, or last saved.
    kept: Vec<Point>,
    /// The game before this one, which undo returns to.
    previous: Option<Box<Self>>,
}

impl Session {
    pub fn new(game: Game, players: [Player; 2], level: u8) -> Self {
        Self {
            kept: game.moves().to_vec(),
            previous: None,
            game,
            opening: None,
            players,
            level,
            hint: None,
            win_rate: 0.5,
            shows: View { weights: false, numbers: false, bar: true },
            message: String::new(),
            is_paused: false,
            resigned: None,
            undone: Vec::new(),
            pending: Some(Purpose::WinRate),
            saved_as: None,
        }
    }

    /// With the moves that the record has next, for redo.
    pub fn followed_by(mut self, moves: Vec<Point>) -> Self {
        self.kept.extend(&moves);
        Self { undone: moves.into_iter().rev().collect(), ..self }
    }

    pub fn has_unsaved_moves(&self) -> bool {
        !self.kept.starts_with(self.game.moves())
    }

    /// Of a game that is over; none for a draw.
    pub fn winner(&self) -> Option<Color> {
        self.resigned.map(|loser| !loser).or_else(|| self.game.outcome()?.winner())
    }

    /// How the game ended, such as `Black wins`, and the reason.
    pub fn result(&self) -> Option<(String, String)> {
        let reason = match self.resigned {
            Some(loser) => format!("{loser} resigned"),
            None => self.game.outcome().map(|_| diagram::status(&self.game))?,
        };
        Some((self.winner().map_or_else(|| "Draw".to_owned(), |winner| format!("{winner} wins")), reason))
    }

    pub fn is_engines_turn(&self) -> bool {
        self.result().is_none() && self.player(self.actor()) == Player::Engine
    }

    fn player(&self, color: Color) -> Player {
        self.players[color.index()]
    }

    /// What the engine should be thinking about now.
    pub fn job(&self) -> Option<Job> {
        let purpose = if self.is_engines_turn() && !self.is_paused {
            Some(Purpose::Move(self.level))
        } else {
            // Until the colours and the fifth move are settled, the stones do not tell who stands better.
            self.pending.filter(|&purpose| purpose != Purpose::WinRate || self.current_opening().is_none())
        };
        purpose.filter(|_| self.result().is_none()).map(|purpose| Job {
            game: self.game.clone(),
            opening: self.current_opening().cloned(),
            purpose,
        })
    }

    /// Takes the answer to `job`, unless the position has moved on.
    pub fn accept(&mut self, job: &Job, answer: &Answer) {
        if self.job().as_ref() != Some(job) {
            return;
        }
        let analysis = match answer {
            Answer::Move(analysis) => analysis,
            Answer::Step(advice) if job.purpose == Purpose::Hint => {
                self.pending = None;
                return self.show_advice(advice);
            }
            Answer::Step(advice) => {
                return self.follow(advice).unwrap_or_else(|error| self.message = error.to_string());
            }
        };
        // A move made at a glance comes with no opinion of the position.
        let is_searched = analysis.depth > 1 && !analysis.is_cut_short;
        if is_searched || !matches!(analysis.score, Score::Estimate(_)) {
            let rate = analysis.score.win_rate();
            self.win_rate = if self.game.to_move() == Color::Black { rate } else { 1.0 - rate };
        }
        self.pending = None;
        match job.purpose {
            Purpose::Move(_) => {
                // The news of a swap must outlast the move that follows it.
                let follows_opening =
                    self.opening.as_ref().is_some_and(|opening| *opening.game() == self.game);
                match self.play(analysis.best) {
                    Ok(()) if follows_opening => {}
                    Ok(()) => self.message.clear(),
                    Err(error) => self.message = error.to_string(),
                }
            }
            Purpose::Hint => {
                self.hint = Some(analysis.best);
                self.message = format!("Hint: {}", analysis.best);
            }
            Purpose::WinRate => {}
        }
    }

    pub fn act(&mut self, action: Action) {
        self.message.clear();
        if let Err(error) = self.try_act(action) {
            self.message = format!("{error:#}");
        }
    }

    fn try_act(&mut self, action: Action) -> Result<()> {
        if matches!(action, Action::Place(_) | Action::Choose(_) | Action::Resign | Action::Hint) {
            ensure!(self.result().is_none(), "The game is over; undo, or start a new one");
        }
        match action {
            Action::Place(point) if self.current_opening().is_some() => {
                self.try_act(Action::Choose(point.into()))?
            }
            Action::Choose(choice) => {
                ensure!(!self.is_engines_turn(), "It is the engine's turn");
                self.choose(choice)?;
            }
            Action::Place(point) => {
                ensure!(!self.is_engines_turn(), "It is the engine's turn");
                if let Some(foul) = self.game.foul(point) {
                    bail!("{point} is forbidden: {foul}");
                }
                self.play(point)?;
            }
            Action::New => self.start_anew(),
            Action::Undo => self.undo()?,
            Action::Redo => self.redo()?,
            Action::Resign => self.resigned = Some(self.actor()),
            Action::Hint => self.pending = Some(Purpose::Hint),
            Action::Weights => self.shows.weights ^= true,
            Action::Numbers => self.shows.numbers ^= true,
            Action::Bar => self.shows.bar ^= true,
            Action::Switch(color) => {
                self.players[color.index()] =
                    if self.player(color) == Player::Human { Player::Engine } else { Player::Human };
                self.is_paused = false;
            }
            Action::Stronger => self.level = (self.level + 1).min(Engine::MAX_LEVEL),
            Action::Weaker => self.level = (self.level - 1).max(1),
            Action::Pause => self.is_paused ^= true,
            Action::Save(path) => self.save(path)?,
            Action::Quit => {}
        }
        Ok(())
    }

    fn start_anew(&mut self) {
        let game = Game::new(self.game.rule(), self.game.size());
        let new = Self { shows: self.shows, ..Self::new(game, self.players, self.level) };
        let mut old = std::mem::replace(self, new);
        self.opening.clone_from(&old.opening);
        self.restart_opening();
        let older = old.previous.take();
        self.previous = if old.game == self.game { older } else { Some(Box::new(old)) };
    }

    fn return_to_previous(&mut self) -> Result<()> {
        let previous = self.previous.take().context("There is nothing to undo")?;
        *self = Self { shows: self.shows, message: "Back in the game before".to_owned(), ..*previous };
        Ok(())
    }

    fn play(&mut self, point: Point) -> Result<()> {
        self.game.play(point)?;
        if self.undone.pop() != Some(point) {
            self.undone.clear();
        }
        self.position_changed();
        Ok(())
    }

    /// A step of an opening cannot be redone.
    pub(super) fn opening_changed(&mut self) {
        self.undone.clear();
        self.position_changed();
    }

    fn position_changed(&mut self) {
        self.hint = None;
        self.pending = Some(Purpose::WinRate);
    }

    /// Goes back to the last turn of a human. Between engines it goes back one stone, and pauses them.
    fn undo(&mut self) -> Result<()> {
        let has_human = self.players.contains(&Player::Human);
        if self.resigned.take().is_none() {
            let count = if has_human && self.player(!self.game.to_move()) == Player::Engine { 2 } else { 1 };
            let laid = self.opening.as_ref().map_or(0, |opening| opening.game().moves().len());
            if self.game.moves().len() >= laid + count {
                self.undone.extend(std::iter::from_fn(|| self.game.undo()).take(count));
            } else if !self.undo_choice() {
                return self.return_to_previous();
            }
        }
        self.is_paused = !has_human;
        self.position_changed();
        Ok(())
    }

    fn redo(&mut self) -> Result<()> {
        let point =
            self.undone.last().filter(|_| self.resigned.is_none()).context("There is nothing to redo")?;
        self.play(*point)?;
        match self.undone.last() {
            Some(&reply) if self.is_engines_turn() && self.players.contains(&Player::Human) => {
                self.play(reply)
            }
            _ => Ok(()),
        }
    }

    fn record(&self) -> Result<Record> {
        let mut record = Record::from(&self.game);
        self.opening.iter().try_for_each(|opening| record.set_opening(opening))?;
        Ok(record)
    }

    /// A shell command that opens this game again.
    pub fn resume_command(&self) -> Result<String> {
        let game = &self.game;
        let is_plain = game.start() == Game::new(game.rule(), game.size())
            && game.history().len() == game.moves().len()
            && self.opening.is_none();
        if is_plain {
            let moves = format_moves(game.moves(), "");
            return Ok(format!("fivefold play {moves} --rule {} --size {}", game.rule(), game.size()));
        }
        let mut sgf = Vec::new();
        self.record()?.write(Format::Sgf, &mut sgf)?;
        Ok(format!("fivefold play {}", shell_words::quote(&String::from_utf8(sgf)?.replace('\n', ""))))
    }

    fn save(&mut self, path: Option<PathBuf>) -> Result<()> {
        let unused = || {
            (1..=u32::MAX)
                .map(|number| PathBuf::from(format!("fivefold-{number}.sgf")))
                .find(|path| !path.exists())
        };
        let path = path.or_else(|| self.saved_as.clone()).or_else(unused).context("no free file name")?;
        let format = Format::from_path(&path).context("The name must end in .sgf, .psq or .lib")?;
        ensure!(
            !path.exists() || self.saved_as.as_deref() == Some(Path::new(&path)),
            "{} exists; choose another name",
            path.display()
        );
        let mut record = self.record()?;
        for (color, player) in Info::PLAYERS.into_iter().zip(self.players) {
            let engine = format!("Fivefold level {}", self.level);
            record.set_info(color, if player == Player::Human { "Human" } else { &engine })?;
        }
        let output = Outputs::default().check(&path, Kind::Record)?;
        let lost = output.write_with(|out| Ok(record.write(format, out)?))?;
        let without = if lost.is_empty() { String::new() } else { format!(", without {}", lost.join(", ")) };
        self.message = format!("Saved as {}{without}", path.display());
        self.saved_as = Some(path);
        self.kept = self.game.moves().to_vec();
        Ok(())
    }
}
