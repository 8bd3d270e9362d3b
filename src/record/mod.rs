//! Games as people store them. The format is told from the content.

mod encoding;
pub(crate) mod error;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod psq;
pub(crate) mod sgf;
pub(crate) mod sgf_tree;
#[cfg(test)]
mod tests;
mod text;

use crate::record::error::{Context, Result, bail, ensure};

pub(crate) use encoding::decode;
pub(crate) use psq::write as to_psq;

use crate::game::{Color, Game, Point, Rule, Size, format_moves};

/// What a file says about one game, not yet checked against the rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    /// Stones placed before the first move.
    pub setup: Vec<(Point, Color)>,
    /// Who moves first, if the file says.
    pub first: Option<Color>,
    pub moves: Vec<Point>,
    /// Black's and White's; empty if unknown.
    pub names: [String; 2],
}

/// Whether a foul among the moves ends the game. A puzzle lists its stones in any order, so some look like fouls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fouls {
    Lose,
    StandUnlessLast,
    Stand,
}

/// Each game in `text`. Offsets count from the centre of a board of `size`.
pub(crate) fn read(text: &str, size: Size) -> Box<dyn Iterator<Item = Result<Record>> + '_> {
    let text = text.trim_start_matches('\u{FEFF}').trim();
    if text.starts_with('(') {
        Box::new(sgf_tree::trees(text).map(|tree| sgf::main_line(&tree?)))
    } else if text.get(..9).is_some_and(|start| start.eq_ignore_ascii_case("piskvorky")) {
        Box::new(std::iter::once(psq::read(text)))
    } else if text.starts_with('[') {
        Box::new(text::tagged_games(text).map(text::read_tagged))
    } else {
        text::read_plain(text, size)
    }
}

impl Record {
    /// The game after its first `plies` moves, or all of them.
    pub fn game(&self, plies: Option<usize>, fouls: Fouls) -> Result<Game> {
        let count = |color| self.setup.iter().filter(|stone| stone.1 == color).count();
        let first = self.first.unwrap_or(if count(Color::Black) > count(Color::White) {
            Color::White
        } else {
            Color::Black
        });
        let (rule, size) = (self.rule.unwrap_or_default(), self.size.unwrap_or_default());
        let mut game =
            Game::from_stones(rule, size, self.setup.iter().copied(), first).context("the stones set up")?;
        let plies = plies.unwrap_or(self.moves.len());
        ensure!(
            plies <= self.moves.len(),
            "cannot stop at move {plies}: the game has only {}",
            self.moves.len()
        );
        for (&point, number) in self.moves[..plies].iter().zip(1..) {
            game.play(point).with_context(|| format!("move {number}"))?;
            if fouls == Fouls::Stand || (fouls == Fouls::StandUnlessLast && number < plies) {
                game.pardon_foul();
            }
        }
        Ok(game)
    }

    pub fn of(game: &Game, names: [String; 2]) -> Self {
        let start = game.start();
        let (setup, moves) = (start.board().stones().collect(), game.moves().to_vec());
        Self {
            rule: Some(game.rule()),
            size: Some(game.size()),
            setup,
            first: Some(start.to_move()),
            moves,
            names,
        }
    }

    pub fn to_move_string(&self) -> Result<String> {
        self.ensure_only_moves("a move string")?;
        Ok(format_moves(&self.moves, "") + "\n")
    }

    fn ensure_only_moves(&self, format: &str) -> Result<()> {
        if !self.setup.is_empty() || self.first == Some(Color::White) {
            bail!("{format} cannot hold a composed position; use SGF");
        }
        Ok(())
    }

    /// Adds a move, or says which move is wrong and why.
    fn push(&mut self, point: Result<Point>) -> Result<()> {
        let number = self.moves.len() + 1;
        ensure!(number <= Size::MAX_AREA + 1, "move {number}: more moves than any board has points");
        self.moves.push(point.with_context(|| format!("move {number}"))?);
        Ok(())
    }
}

/// A point from coordinates that may lie anywhere.
fn point_at(x: i64, y: i64) -> Option<Point> {
    Some(Point::new(x.try_into().ok()?, y.try_into().ok()?))
}

/// The start of `text`, quoted for an error.
fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(24).collect::<String>())
}
