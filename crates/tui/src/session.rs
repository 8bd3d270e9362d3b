//! The state behind the board: the game, who plays it, and what each action does. No input or output.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::action::Action;
use super::jobs::{Job, Purpose};
use fivefold_engine::{Decision, Engine, Score};
use fivefold_files::{Kind, Outputs};
use fivefold_records::{Format, Info, Record};
use fivefold_report::diagram;
use fivefold_rules::opening::Choice;
use fivefold_rules::{Color, Game, LiveGame, Point, format_moves};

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
    pub live: LiveGame,
    /// By seat.
    seated: [Player; 2],
    pub level: u8,
    pub hint: Option<Point>,
    /// Black's, for the current position or else the last one searched.
    pub win_rate: f32,
    pub shows: View,
    /// The answer to the last action.
    pub message: String,
    /// The engine waits.
    pub is_paused: bool,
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
    /// The players are given by the colours that they hold now.
    pub fn new(live: LiveGame, players: [Player; 2], level: u8) -> Self {
        Self {
            seated: Color::BOTH.map(|color| players[live.seat_of(color) as usize]),
            kept: live.game().moves().to_vec(),
            previous: None,
            live,
            level,
            hint: None,
            win_rate: 0.5,
            shows: View { weights: false, numbers: false, bar: true },
            message: String::new(),
            is_paused: false,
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
        !self.kept.starts_with(self.game().moves())
    }

    pub fn game(&self) -> &Game {
        self.live.game()
    }

    /// By colour.
    pub fn players(&self) -> [Player; 2] {
        Color::BOTH.map(|color| self.seated[self.live.seat_of(color) as usize])
    }

    /// How the game ended, such as `Black wins`, and the reason.
    pub fn result(&self) -> Option<(String, String)> {
        let reason = match self.live.resigned() {
            Some(loser) => format!("{loser} resigned"),
            None => self.game().outcome().map(|_| diagram::status(self.game()))?,
        };
        Some((
            self.live.winner().map_or_else(|| "Draw".to_owned(), |winner| format!("{winner} wins")),
            reason,
        ))
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.live.is_over() && self.players()[self.live.actor().index()] == Player::Engine
    }

    /// What the engine should be thinking about now.
    pub fn job(&self) -> Option<Job> {
        let purpose = if self.is_engines_turn() && !self.is_paused {
            Some(Purpose::Move(self.level))
        } else {
            // Until the colours and the fifth move are settled, the stones do not tell who stands better.
            self.pending
                .filter(|&purpose| purpose != Purpose::WinRate || self.live.current_opening().is_none())
        };
        purpose.filter(|_| !self.live.is_over()).map(|purpose| Job { live: self.live.clone(), purpose })
    }

    /// Takes the answer to `job`, unless the position has moved on.
    pub fn accept(&mut self, job: &Job, answer: &Decision) {
        if self.job().as_ref() != Some(job) {
            return;
        }
        let analysis = match answer {
            Decision::Move(analysis) => analysis,
            Decision::Step(advice) if job.purpose == Purpose::Hint => {
                self.pending = None;
                return self.show_advice(advice);
            }
            Decision::Step(advice) => {
                return self.follow(advice).unwrap_or_else(|error| self.message = error.to_string());
            }
        };
        // A move made at a glance comes with no opinion of the position.
        let is_searched = analysis.depth > 1 && !analysis.is_cut_short;
        if is_searched || !matches!(analysis.score, Score::Estimate(_)) {
            let rate = analysis.score.win_rate();
            self.win_rate = if self.game().to_move() == Color::Black { rate } else { 1.0 - rate };
        }
        self.pending = None;
        match job.purpose {
            Purpose::Move(_) => {
                // The news of a swap must outlast the move that follows it.
                let follows_opening =
                    self.live.opening().is_some_and(|opening| opening.game() == self.game());
                match self.choose(analysis.best.into()) {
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
            Action::Place(point) => self.try_act(Action::Choose(point.into()))?,
            Action::Choose(choice) => {
                ensure!(!self.is_engines_turn(), "It is the engine's turn");
                ensure!(
                    choice.point().is_some() || self.live.opening().is_some(),
                    "This game has no opening rule"
                );
                if let Some(foul) = choice.point().and_then(|point| self.game().foul(point)) {
                    bail!("{choice} is forbidden: {foul}");
                }
                self.choose(choice)?;
            }
            Action::New => self.start_anew(),
            Action::Undo => self.undo()?,
            Action::Redo => self.redo()?,
            Action::Resign => self.live.resign(self.live.actor()),
            Action::Hint => self.pending = Some(Purpose::Hint),
            Action::Weights => self.shows.weights ^= true,
            Action::Numbers => self.shows.numbers ^= true,
            Action::Bar => self.shows.bar ^= true,
            Action::Switch(color) => {
                let player = &mut self.seated[self.live.seat_of(color) as usize];
                *player = if *player == Player::Human { Player::Engine } else { Player::Human };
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
        let new = Self { shows: self.shows, ..Self::new(self.live.restarted(), self.seated, self.level) };
        let mut old = std::mem::replace(self, new);
        let older = old.previous.take();
        self.previous = if old.game() == self.game() { older } else { Some(Box::new(old)) };
    }

    fn return_to_previous(&mut self) -> Result<()> {
        let previous = self.previous.take().context("There is nothing to undo")?;
        *self = Self { shows: self.shows, message: "Back in the game before".to_owned(), ..*previous };
        Ok(())
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Result<()> {
        self.live.choose(choice)?;
        if self.undone.pop().map(Choice::Point) != Some(choice) {
            self.undone.clear();
        }
        self.position_changed();
        Ok(())
    }

    fn position_changed(&mut self) {
        self.hint = None;
        self.pending = Some(Purpose::WinRate);
    }

    /// Goes back to the last turn of a human. Between engines it goes back one step, and pauses them.
    fn undo(&mut self) -> Result<()> {
        let has_human = self.seated.contains(&Player::Human);
        let mut earlier = self.live.clone();
        loop {
            if !earlier.undo() {
                return self.return_to_previous();
            }
            let is_humans_turn = self.seated[earlier.seat_of(earlier.actor()) as usize] == Player::Human;
            if is_humans_turn || !has_human || self.live.resigned().is_some() {
                break;
            }
        }
        let later = std::mem::replace(&mut self.live, earlier);
        self.undone.extend(later.game().moves()[self.live.game().moves().len()..].iter().rev());
        // A step of an opening cannot be redone.
        if later.opening() != self.live.opening() {
            self.undone.clear();
        }
        self.is_paused = !has_human;
        self.position_changed();
        Ok(())
    }

    fn redo(&mut self) -> Result<()> {
        let point =
            self.undone.last().filter(|_| !self.live.is_over()).context("There is nothing to redo")?;
        self.choose((*point).into())?;
        match self.undone.last() {
            Some(&reply) if self.is_engines_turn() && self.seated.contains(&Player::Human) => {
                self.choose(reply.into())
            }
            _ => Ok(()),
        }
    }

    /// A shell command that opens this game again.
    pub fn resume_command(&self) -> Result<String> {
        let game = self.game();
        let is_plain = game.start() == Game::new(game.rule(), game.size())
            && game.history().len() == game.moves().len()
            && self.live.opening().is_none();
        if is_plain {
            let moves = format_moves(game.moves(), "");
            return Ok(format!("fivefold play {moves} --rule {} --size {}", game.rule(), game.size()));
        }
        let mut sgf = Vec::new();
        Record::of_live_game(&self.live)?.write(Format::Sgf, &mut sgf)?;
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
        let mut record = Record::of_live_game(&self.live)?;
        for (color, player) in Info::PLAYERS.into_iter().zip(self.players()) {
            let engine = format!("Fivefold level {}", self.level);
            record.set_info(color, if player == Player::Human { "Human" } else { &engine })?;
        }
        let output = Outputs::default().check(&path, Kind::Record)?;
        let lost = output.write_with(|out| Ok(record.write(format, out)?))?;
        let without = if lost.is_empty() { String::new() } else { format!(", without {}", lost.join(", ")) };
        self.message = format!("Saved as {}{without}", path.display());
        self.saved_as = Some(path);
        self.kept = self.game().moves().to_vec();
        Ok(())
    }
}
