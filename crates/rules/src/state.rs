use super::{Board, Color, Foul, GameError, Move, Outcome, Point, Rule, Size, Symmetry};

/// A game in progress or finished: its rule, stones, moves and result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rule: Rule,
    board: Board,
    to_move: Color,
    history: Vec<Move>,
    /// The history less its passes.
    moves: Vec<Point>,
    outcome: Option<Outcome>,
}

impl Game {
    /// An empty board with Black to move.
    pub fn new(rule: Rule, size: Size) -> Self {
        Self::from_board(rule, Board::new(size), Color::Black)
    }

    /// A composed position, with any number of stones of each colour. They cannot be undone.
    ///
    /// # Errors
    /// If a stone is off the board or on another.
    pub fn from_stones(
        rule: Rule,
        size: Size,
        stones: impl IntoIterator<Item = (Point, Color)>,
        to_move: Color,
    ) -> Result<Self, GameError> {
        let mut board = Board::new(size);
        stones.into_iter().try_for_each(|(point, color)| board.place(point, color))?;
        Ok(Self::from_board(rule, board, to_move))
    }

    /// A composed position.
    pub fn from_board(rule: Rule, board: Board, to_move: Color) -> Self {
        Self { rule, outcome: board.outcome(rule), board, to_move, history: Vec::new(), moves: Vec::new() }
    }

    /// The game after `moves`, Black's first.
    ///
    /// # Errors
    /// If [`Game::play`] refuses one of them.
    pub fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Result<Self, GameError> {
        let mut game = Self::new(rule, size);
        moves.iter().try_for_each(|&point| game.play(point))?;
        Ok(game)
    }

    /// Plays for the side to move. A foul is played, and loses: ask [`Game::foul`] first to avoid it.
    ///
    /// # Errors
    /// If the game is over, or the point is off the board or occupied. The game is then unchanged.
    pub fn play(&mut self, point: Point) -> Result<(), GameError> {
        self.ensure_ongoing()?;
        let color = self.to_move;
        let foul = self.foul(point);
        self.board.place(point, color)?;
        self.outcome = match (foul, self.board.winning_row(self.rule, point, color)) {
            (_, Some(row)) => Some(Outcome::Row(color, row)),
            (Some(foul), None) => Some(Outcome::Foul(point, foul)),
            (None, None) => self.board.empty_points().next().is_none().then_some(Outcome::FullBoard),
        };
        self.history.push(Move::Place(point));
        self.moves.push(point);
        self.to_move = !color;
        Ok(())
    }

    /// Gives the turn to the other side. Two passes in a row draw the game.
    ///
    /// ```
    /// use fivefold::{Color, Game, Move, Rule, Size};
    ///
    /// let mut game = Game::new(Rule::Renju, Size::default());
    /// game.pass()?;
    /// assert_eq!((game.to_move(), game.history()), (Color::White, &[Move::Pass][..]));
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn pass(&mut self) -> Result<(), GameError> {
        self.ensure_ongoing()?;
        if self.history.last() == Some(&Move::Pass) {
            self.outcome = Some(Outcome::BothPassed);
        }
        self.history.push(Move::Pass);
        self.to_move = !self.to_move;
        Ok(())
    }

    /// Plays a stone or passes.
    ///
    /// # Errors
    /// As [`Game::play`] and [`Game::pass`].
    pub fn play_move(&mut self, turn: Move) -> Result<(), GameError> {
        match turn {
            Move::Place(point) => self.play(point),
            Move::Pass => self.pass(),
        }
    }

    /// Takes back the last stone played, with any passes after it, and returns it. A finished game reopens.
    pub fn undo(&mut self) -> Option<Point> {
        let point = *self.moves.last()?;
        while self.undo_move() == Some(Move::Pass) {}
        Some(point)
    }

    /// Takes back one turn, a stone or a pass, and returns it. A finished game reopens.
    pub fn undo_move(&mut self) -> Option<Move> {
        let turn = self.history.pop()?;
        if let Move::Place(point) = turn {
            self.moves.pop();
            self.board.set(point, None);
        }
        self.to_move = !self.to_move;
        self.outcome = None;
        Some(turn)
    }

    /// The whole game, turned or mirrored.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let image = |point| symmetry.image(point, self.size());
        let mut board = Board::new(symmetry.apply_to_size(self.size()));
        self.stones().for_each(|(point, color)| board.set(image(point), Some(color)));
        self.board.dead_points().iter().for_each(|&point| board.kill(image(point)));
        let turn_image = |turn: &Move| turn.point().map(image).map_or(Move::Pass, Move::Place);
        let outcome = self.outcome.clone().map(|outcome| match outcome {
            Outcome::Row(color, row) => Outcome::Row(color, row.into_iter().map(image).collect()),
            Outcome::Foul(point, foul) => Outcome::Foul(image(point), foul),
            Outcome::FullBoard | Outcome::BothPassed => outcome,
        });
        Self {
            rule: self.rule,
            board,
            to_move: self.to_move,
            history: self.history.iter().map(turn_image).collect(),
            moves: self.moves.iter().copied().map(image).collect(),
            outcome,
        }
    }

    /// Whether the side to move may play `point`: the game goes on, and the point is empty and no foul.
    ///
    /// ```
    /// use fivefold::{Game, Rule, Size, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Renju, Size::default(), &parse_moves("f8 a1 g8 a3 h6 a5 h7 a7")?)?;
    /// assert!(game.is_legal("e8".parse()?));
    /// assert!(!game.is_legal("h8".parse()?), "a double three");
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn is_legal(&self, point: Point) -> bool {
        self.outcome.is_none() && self.board.is_empty(point) && self.foul(point).is_none()
    }

    /// The same stones with no moves behind them, and `to_move` next.
    #[must_use]
    pub fn without_history(&self, to_move: Color) -> Self {
        Self::from_board(self.rule, self.board.clone(), to_move)
    }

    /// The foul that the side to move would commit on `point`.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        (self.rule.has_fouls(self.to_move) && self.board.is_empty(point)).then(|| self.board.foul(point))?
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The board's dimensions.
    pub fn size(&self) -> Size {
        self.board.size()
    }

    /// The stone on `point`, if any.
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.board.get(point)
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// Every stone on the board, row by row.
    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        self.board.stones()
    }

    /// Every turn taken, passes included, oldest first.
    pub fn history(&self) -> &[Move] {
        &self.history
    }

    /// The stones played, oldest first. Their colours alternate unless a side has passed.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// The result, once the game has ended.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// The stones, without the history.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Lets play go on after a foul.
    pub fn pardon_foul(&mut self) {
        if let Some(Outcome::Foul(..)) = self.outcome {
            self.outcome = self.board.outcome(self.rule);
        }
    }

    /// The game before its first move.
    pub fn start(&self) -> Self {
        let mut start = self.clone();
        while start.undo_move().is_some() {}
        start
    }

    /// Fails if the game is over.
    pub fn ensure_ongoing(&self) -> Result<(), GameError> {
        self.outcome.clone().map_or(Ok(()), |outcome| Err(GameError::GameOver(outcome)))
    }
}
