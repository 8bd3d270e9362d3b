//! What a collection takes from a record.

use std::hash::{DefaultHasher, Hasher};

use crate::line::{Line, Turn};
use fivefold_records::{Fouls, GameResult, Info, Node, Record, RecordError};
use fivefold_rules::opening::{OpeningName, OpeningRule};
use fivefold_rules::{Board, Color, Game, Move, Outcome, Rule, Size};

/// A record's heading and main line, ready for [`Collection::insert`](crate::Collection::insert).
/// Many threads can make these while one inserts them.
#[derive(Debug)]
pub struct Scanned {
    pub(crate) players: [String; 2],
    pub(crate) event: String,
    pub(crate) date: String,
    pub(crate) round: String,
    pub(crate) rule_name: String,
    pub(crate) facts: Facts,
    pub(crate) turns: Vec<Turn>,
    /// Of the turns, in any orientation.
    pub(crate) hash: u64,
}

/// What is known of a game, but for its texts and its turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    pub rule: Option<Rule>,
    pub size: Size,
    pub result: Option<GameResult>,
    pub opening: Option<OpeningName>,
    pub opening_rule: Option<OpeningRule>,
    pub given: u16,
    pub set_up: u16,
    pub to_move: Color,
}

impl Facts {
    pub fn line(self, turns: &[Turn]) -> Line<'_> {
        Line { size: self.size, turns, set_up: self.set_up.into(), to_move: self.to_move }
    }
}

impl Scanned {
    /// Takes the moves as they were played, even past a foul or a five, which only a far slower replay would see.
    ///
    /// # Errors
    /// If a move is out of turn, off the board or on a stone, or there is no stone.
    pub fn new(record: &Record) -> Result<Self, RecordError> {
        let rule = record.rule().unwrap_or_default();
        let played = match Played::plain(record) {
            Some(played) => played,
            None => Played::of(&record.replay(rule, None, Fouls::StandUnlessLast, &mut Vec::new())?),
        };
        if played.turns.is_empty() {
            return Err(RecordError::Malformed("the game has no move".to_owned()));
        }
        let facts = Facts {
            rule: record.rule(),
            size: record.size(),
            result: record.result().or_else(|| played.result(rule)),
            opening: played.opening(),
            opening_rule: record.opening_rule(),
            given: if played.set_up > 0 { 0 } else { record.given_moves() as u16 },
            set_up: played.set_up as u16,
            to_move: played.to_move,
        };
        let mut hasher = DefaultHasher::new();
        let canonical = facts.line(&played.turns).canonical();
        for turns in canonical.chunks(4) {
            hasher.write_u64(turns.iter().fold(0, |word, turn| word << 16 | turn.index() as u64));
        }
        let text = |info| record.info(info).unwrap_or_default().to_owned();
        Ok(Self {
            players: Info::PLAYERS.map(text),
            event: text(Info::Event),
            date: text(Info::Date),
            round: text(Info::Round),
            rule_name: record.rule_name().unwrap_or_default().to_owned(),
            facts,
            turns: played.turns,
            hash: hasher.finish(),
        })
    }
}

struct Played {
    turns: Vec<Turn>,
    set_up: usize,
    to_move: Color,
    board: Board,
}

impl Played {
    /// `None` unless the main line is stones in turn on empty points, Black's first.
    fn plain(record: &Record) -> Option<Self> {
        let board = Board::new(record.size());
        let mut this = Self { turns: Vec::with_capacity(64), set_up: 0, to_move: Color::Black, board };
        if record.main_line().any(Node::sets_up) {
            return None;
        }
        for (color, turn) in record.main_line().filter_map(Node::turn) {
            (color == this.to_move).then_some(())?;
            this.board.place(turn.point()?, color).ok()?;
            this.turns.push(Turn::new(color, turn));
            this.to_move = !color;
        }
        Some(this)
    }

    fn of(game: &Game) -> Self {
        let start = game.start();
        let mut turns: Vec<_> = start.stones().map(|(point, color)| Turn::new(color, point.into())).collect();
        let set_up = turns.len();
        let colors = [start.to_move(), !start.to_move()].into_iter().cycle();
        turns.extend(colors.zip(game.history()).map(|(color, &turn)| Turn::new(color, turn)));
        Self { turns, set_up, to_move: game.to_move(), board: game.board().clone() }
    }

    /// What the last move decides.
    fn result(&self, rule: Rule) -> Option<GameResult> {
        let (last, earlier) = self.turns[self.set_up..].split_last()?;
        let Some(point) = last.point() else {
            return earlier.last()?.point().is_none().then_some(GameResult::Draw);
        };
        if self.board.winning_row(rule, point, last.color()).is_some() {
            return Some(GameResult::Win(last.color()));
        }
        let mut before = self.board.clone();
        before.set(point, None);
        if rule.has_fouls(last.color()) && before.foul(point).is_some() {
            return Some(GameResult::Win(Color::White));
        }
        let is_full = self.board.empty_points().next().is_none();
        (is_full && self.board.outcome(rule) == Some(Outcome::FullBoard)).then_some(GameResult::Draw)
    }

    fn opening(&self) -> Option<OpeningName> {
        let size = self.board.size();
        let first = self.turns.first_chunk::<3>().filter(|_| self.set_up == 0)?;
        (first[0] == Turn::new(Color::Black, Move::Place(size.centre()))).then_some(())?;
        let points = [first[0].point()?, first[1].point()?, first[2].point()?];
        OpeningName::of(&Game::from_moves(Rule::Freestyle, size, &points).ok()?)
    }
}
