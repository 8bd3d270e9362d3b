//! From a line of nodes to a game.

use super::limits::MAX_TURNS;
use super::{Node, RecordError, Result, malformed};
use fivefold_rules::{Board, Color, Foul, Game, GameError, Move, Outcome, Rule};

/// Whether a foul among the moves ends the game. A puzzle lists its stones in any order, so some look like fouls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fouls {
    /// Unless it is a double three or double four that White did not claim.
    Lose,
    /// Play goes on after it, if the record does.
    StandUnlessLast,
    /// It never ends the game.
    Stand,
}

/// Plays a line that starts at the root. What a reader of the result should know is added to `notes`.
pub(super) fn replay<'a>(
    line: impl Iterator<Item = Node<'a>>,
    rule: Rule,
    fouls: Fouls,
    notes: &mut Vec<String>,
) -> Result<Game> {
    let mut line = line.peekable();
    let root = *line.peek().expect("a line starts at the root");
    let game = Game::new(rule, root.record.size);
    let mut replay = Replay { game, edit: None, turns: 0, fouls, notes };
    let mut last = root;
    for node in line {
        replay.set_up(node)?;
        if let Some((color, turn)) = node.turn() {
            replay.play(node, color, turn)?;
        }
        last = node;
    }
    let next_mover = last.line().find_map(Node::turn).filter(|_| last.turn().is_none());
    replay.finish_setup(next_mover.map(|(color, _)| color));
    Ok(replay.game)
}

struct Replay<'a> {
    game: Game,
    /// The board and the stated side to move, while stones are being set up.
    edit: Option<(Board, Option<Color>)>,
    turns: usize,
    fouls: Fouls,
    notes: &'a mut Vec<String>,
}

impl Replay<'_> {
    fn set_up(&mut self, node: Node) -> Result<()> {
        for (point, stone) in node.setup() {
            let (board, _) = self.edit.get_or_insert_with(|| (self.game.board().clone(), None));
            if !board.size().contains(point) {
                return Err(malformed!("the stones set up: {}", GameError::OffBoard(point, board.size())));
            }
            board.set(point, stone);
        }
        // Between moves, `PL` alone only repeats whose turn it is.
        if let Some(color) = node.stated_mover().filter(|_| self.turns == 0 || self.edit.is_some()) {
            self.edit.get_or_insert_with(|| (self.game.board().clone(), None)).1 = Some(color);
        }
        Ok(())
    }

    /// Starts the game afresh from the stones set up, if any, and from whoever moves first.
    fn finish_setup(&mut self, next_mover: Option<Color>) {
        let (board, stated) = match self.edit.take() {
            Some(edit) => edit,
            None if self.turns == 0 && next_mover == Some(Color::White) => (self.game.board().clone(), None),
            None => return,
        };
        let count = |color| board.stones().filter(|stone| stone.1 == color).count();
        let by_count = if count(Color::Black) > count(Color::White) { Color::White } else { Color::Black };
        let to_move = stated.or(next_mover).unwrap_or(by_count);
        if self.turns > 0 {
            self.notes.push(format!("stones are set up after move {}, so the game starts there", self.turns));
        }
        self.game = Game::from_board(self.game.rule(), board, to_move);
    }

    fn play(&mut self, node: Node, color: Color, turn: Move) -> Result<()> {
        self.finish_setup(Some(color));
        self.turns += 1;
        let number = self.turns;
        if number > MAX_TURNS {
            return Err(malformed!("move {number}: more moves than any board has room for"));
        }
        // Some programs close a finished game with passes.
        if turn == Move::Pass && self.game.outcome().is_some() {
            return Ok(());
        }
        if color != self.game.to_move() {
            return Err(malformed!("move {number}: {color} plays out of turn"));
        }
        self.game.play_move(turn).map_err(|cause| RecordError::IllegalMove { number, cause })?;
        if let Some(&Outcome::Foul(point, foul)) = self.game.outcome() {
            let mut later = node.line().skip(1).filter_map(Node::turn);
            let is_played_on = later.any(|(_, turn)| turn != Move::Pass);
            match self.fouls {
                Fouls::Lose if is_played_on && foul != Foul::Overline => {
                    self.notes
                        .push(format!("move {number}: {point} is {foul}, but White played on, so it stands"));
                    self.game.pardon_foul();
                }
                Fouls::StandUnlessLast if is_played_on => self.game.pardon_foul(),
                Fouls::Stand => self.game.pardon_foul(),
                Fouls::Lose | Fouls::StandUnlessLast => {}
            }
        }
        Ok(())
    }
}

impl super::Record {
    /// The game after the first `plies` moves of the main line, or all of them.
    pub fn replay(
        &self,
        rule: Rule,
        plies: Option<usize>,
        fouls: Fouls,
        notes: &mut Vec<String>,
    ) -> Result<Game> {
        let Some(plies) = plies else { return replay(self.main_line(), rule, fouls, notes) };
        let moves = || self.main_line().filter(|node| node.turn().is_some());
        let first_cut = moves().nth(plies).map(Node::id);
        if first_cut.is_none() && moves().count() < plies {
            return Err(malformed!("cannot stop at move {plies}: the game has only {}", moves().count()));
        }
        if first_cut == Some(self.root().id()) {
            return Ok(replay(self.main_line().take(1), rule, fouls, notes)?.start());
        }
        replay(self.main_line().take_while(|node| Some(node.id()) != first_cut), rule, fouls, notes)
    }
}
