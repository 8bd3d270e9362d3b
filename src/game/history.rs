use super::{Board, Color, Foul, GameError, Outcome, Point, Rule, Size};

/// A game in progress or finished: its rule, stones, moves and result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rule: Rule,
    board: Board,
    to_move: Color,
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

    pub(crate) fn from_board(rule: Rule, board: Board, to_move: Color) -> Self {
        Self { rule, outcome: board.outcome(rule), board, to_move, moves: Vec::new() }
    }

    pub(crate) fn from_moves(rule: Rule, size: Size, moves: &[Point]) -> Result<Self, GameError> {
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
        let (color, foul) = (self.to_move, self.foul(point));
        self.board.place(point, color)?;
        self.outcome = match (foul, self.board.winning_row(self.rule, point, color)) {
            (_, Some(row)) => Some(Outcome::Row(color, row)),
            (Some(foul), None) => Some(Outcome::Foul(point, foul)),
            (None, None) => self.board.empty_points().next().is_none().then_some(Outcome::FullBoard),
        };
        self.moves.push(point);
        self.to_move = !color;
        Ok(())
    }

    /// Takes back the last move, if there is one, and returns it. A finished game reopens.
    pub fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        self.board.set(point, None);
        self.to_move = !self.to_move;
        self.outcome = None;
        Some(point)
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

    /// The moves played, oldest first.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// The result, once the game has ended.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// Lets play go on after a foul.
    pub(crate) fn pardon_foul(&mut self) {
        if let Some(Outcome::Foul(..)) = self.outcome {
            self.outcome = self.board.outcome(self.rule);
        }
    }

    /// The game before its first move.
    pub(crate) fn start(&self) -> Self {
        let mut start = self.clone();
        while start.undo().is_some() {}
        start
    }

    /// The points where Black would foul, whoever is to move; none once the game is over.
    pub(crate) fn forbidden_points(&self) -> Vec<Point> {
        let has_fouls = self.rule.has_fouls(Color::Black) && self.outcome.is_none();
        self.board.empty_points().filter(|&point| has_fouls && self.board.foul(point).is_some()).collect()
    }

    pub(crate) fn ensure_ongoing(&self) -> Result<(), GameError> {
        self.outcome.clone().map_or(Ok(()), |outcome| Err(GameError::GameOver(outcome)))
    }

    /// Whether `point` is empty and no foul.
    pub(crate) fn is_legal(&self, point: Point) -> bool {
        self.board.is_empty(point) && self.foul(point).is_none()
    }
}
