//! `Game`.

use std::borrow::Cow;

use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString, PyTuple, PyType};

use crate::arrays;
use crate::errors::exception;
use fivefold_bindings::{game as shared, whole};
use fivefold_report::{json, svg};
use fivefold_rules::{self as rules, Color, Point, Size, Symmetry, format_moves};

const PICKLE_VERSION: u32 = 1;
/// The version, the rule, the size, each side's stones and the mover at the start, the moves, and whether it is over.
type State = (u32, String, String, String, String, String, String, bool);

/// A game under one rule: its stones, its moves and its result.
///
/// `rule` is "freestyle", "standard", "renju", "caro" or "caro6". `size` is a side from 5 to 22, or
/// (width, height). `moves` are played at once: "h8i9j7", or a list of moves.
#[pyclass(module = "fivefold", eq)]
#[derive(PartialEq)]
pub struct Game(pub rules::Game);

#[pymethods]
impl Game {
    #[new]
    #[pyo3(
        signature = (rule = "freestyle", size = SizeText::default(), moves = Moves::default()),
        text_signature = "(rule='freestyle', size=15, moves='')"
    )]
    fn new(rule: &str, size: SizeText, moves: Moves) -> PyResult<Self> {
        shared::from_moves(rule, &size.0, &moves.0).map(Self).map_err(exception)
    }

    /// A composed position, whose stones cannot be undone.
    ///
    /// Unless `to_move` is given, White moves if Black has more stones.
    #[staticmethod]
    #[pyo3(
        signature = (black, white, *, to_move = None, rule = "freestyle", size = SizeText::default()),
        text_signature = "(black, white, *, to_move=None, rule='freestyle', size=15)"
    )]
    fn from_stones(
        black: Moves,
        white: Moves,
        to_move: Option<&str>,
        rule: &str,
        size: SizeText,
    ) -> PyResult<Self> {
        shared::from_stones(rule, &size.0, [&black.0, &white.0], to_move).map(Self).map_err(exception)
    }

    /// Play a point such as "h8", or "pass".
    ///
    /// An illegal move raises IllegalMoveError, and changes nothing. With `allow_foul`, a point that renju
    /// forbids is played, and loses.
    #[pyo3(signature = (r#move, /, *, allow_foul = false))]
    fn play(&mut self, r#move: &str, allow_foul: bool) -> PyResult<()> {
        shared::play(&mut self.0, r#move, allow_foul).map_err(exception)
    }

    /// Take back the last move and return it. Raises IndexError if there is none.
    fn undo(&mut self) -> PyResult<String> {
        let turn = self.0.undo_move().ok_or_else(|| PyIndexError::new_err("there is no move to undo"))?;
        Ok(turn.to_string())
    }

    /// The points that the side to move may play, row by row from a1; none once the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        names(py, &self.0.legal_points())
    }

    /// Whether the side to move may play that point.
    #[pyo3(signature = (r#move, /))]
    fn is_legal(&self, r#move: &str) -> PyResult<bool> {
        let turn: rules::Move = r#move.parse().map_err(exception)?;
        Ok(turn.point().map_or(self.0.outcome().is_none(), |point| self.0.is_legal(point)))
    }

    /// The points where Black would foul, whoever is to move.
    fn forbidden<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        names(py, &self.0.forbidden_points())
    }

    /// The colour of the stone on a point, or None.
    #[pyo3(signature = (point, /))]
    fn stone(&self, point: &str) -> PyResult<Option<&'static str>> {
        Ok(self.0.stone(self.on_board(point)?).map(json::color_name))
    }

    /// "black" or "white".
    #[getter]
    fn to_move(&self) -> &'static str {
        json::color_name(self.0.to_move())
    }

    /// How the game ended, or None while it goes on.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        static OUTCOME: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let Some(outcome) = self.0.outcome() else { return Ok(None) };
        let fields = (outcome.winner().map(json::color_name), json::reason(outcome), shared::row(outcome));
        OUTCOME.import(py, "fivefold.results", "Outcome")?.call1(fields).map(Some)
    }

    /// Every move so far, passes included.
    #[getter]
    fn moves(&self) -> Vec<String> {
        shared::history(&self.0)
    }

    /// The rule in force.
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// (width, height).
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.0.size().width(), self.0.size().height())
    }

    /// A point's place in a flattened plane: row * width + column, where a1 is 0.
    #[pyo3(signature = (point, /))]
    fn index(&self, point: &str) -> PyResult<usize> {
        Ok(arrays::index(self.on_board(point)?, self.0.size()))
    }

    /// The point at that place of a flattened plane.
    #[pyo3(signature = (index, /))]
    fn point<'py>(&self, py: Python<'py>, index: f64) -> PyResult<Bound<'py, PyString>> {
        let size = self.0.size();
        let index = whole("index", index, 0..=size.area() as u64 - 1).map_err(exception)? as usize;
        Ok(namer(py)(Point::new((index % size.width()) as u8, (index / size.width()) as u8)))
    }

    /// float32 of shape (3, height, width): the mover's stones, the opponent's, and ones if Black moves.
    ///
    /// a1 is at [0, 0]. `symmetry` is as for `transformed`.
    #[pyo3(signature = (symmetry = 0.0), text_signature = "($self, symmetry=0)")]
    fn planes<'py>(&self, py: Python<'py>, symmetry: f64) -> PyResult<Bound<'py, PyAny>> {
        arrays::planes(py, self.seen_as(symmetry)?.as_ref())
    }

    /// bool of shape (height, width), true on each legal point.
    #[pyo3(signature = (symmetry = 0.0), text_signature = "($self, symmetry=0)")]
    fn legal_mask<'py>(&self, py: Python<'py>, symmetry: f64) -> PyResult<Bound<'py, PyAny>> {
        arrays::legal_mask(py, self.seen_as(symmetry)?.as_ref())
    }

    /// A copy that is turned or mirrored.
    ///
    /// 0 to 3 are quarter turns clockwise, as the diagram shows it. 4 swaps left and right, 5 top and bottom,
    /// 6 mirrors in the diagonal through a1, and 7 in the other.
    fn transformed(&self, symmetry: f64) -> PyResult<Self> {
        Ok(Self(self.seen_as(symmetry)?.into_owned()))
    }

    /// An independent game with the same moves.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The board as SVG, with numbered stones and marked fouls.
    fn svg(&self) -> String {
        svg::board_with_fouls(&self.0)
    }

    /// With no width, a notebook would fill the page with it.
    fn _repr_svg_(&self) -> String {
        self.svg().replacen("<svg ", &format!("<svg width=\"{}\" ", 28 * (self.0.size().width() + 1)), 1)
    }

    fn __str__(&self) -> String {
        shared::diagram(&self.0)
    }

    fn __repr__(&self) -> String {
        let (_, rule, size, black, white, to_move, moves, _) = self.state();
        if black.is_empty() && white.is_empty() && to_move == "black" {
            format!("Game({rule:?}, {size:?}, {moves:?})")
        } else {
            format!(
                "<Game {rule} {size}, black {black:?}, white {white:?}, {to_move} first, moves {moves:?}>"
            )
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Bound<'py, PyTuple>, State) {
        (py.get_type::<Self>(), PyTuple::empty(py), self.state())
    }

    fn __setstate__(&mut self, state: &Bound<PyTuple>) -> PyResult<()> {
        check_version(state, PICKLE_VERSION)?;
        let (_, rule, size, black, white, to_move, moves, is_over): State = state.extract()?;
        let mut game =
            shared::from_stones(&rule, &size, [&black, &white], Some(&to_move)).map_err(exception)?;
        // A record's game may have gone on after a foul.
        for name in shared::move_names(&moves) {
            game.pardon_foul();
            shared::play(&mut game, name, true).map_err(exception)?;
        }
        if !is_over {
            game.pardon_foul();
        }
        self.0 = game;
        Ok(())
    }
}

impl Game {
    fn on_board(&self, name: &str) -> PyResult<Point> {
        shared::point_on_board(&self.0, name).map_err(exception)
    }

    fn seen_as(&self, symmetry: f64) -> PyResult<Cow<'_, rules::Game>> {
        Ok(match arrays::symmetry(symmetry)? {
            Symmetry::Identity => Cow::Borrowed(&self.0),
            symmetry => Cow::Owned(self.0.transformed(symmetry)),
        })
    }

    fn state(&self) -> State {
        let start = self.0.start();
        let [black, white] = Color::BOTH.map(|color| {
            let points: Vec<_> =
                start.stones().filter(|stone| stone.1 == color).map(|stone| stone.0).collect();
            format_moves(&points, " ")
        });
        let (size, first) = (start.size().to_string(), json::color_name(start.to_move()).to_owned());
        (
            PICKLE_VERSION,
            self.rule(),
            size,
            black,
            white,
            first,
            self.moves().join(" "),
            self.0.outcome().is_some(),
        )
    }
}

/// A pickle's state starts with its version.
pub fn check_version(state: &Bound<PyTuple>, known: u32) -> PyResult<()> {
    match state.get_item(0)?.extract::<u32>()? {
        version if version == known => Ok(()),
        version => {
            Err(PyValueError::new_err(format!("pickle format {version} is not known to this release")))
        }
    }
}

/// Each point's text is made once, since that would cost more than all the rest of a move.
fn namer<'py>(py: Python<'py>) -> impl Fn(Point) -> Bound<'py, PyString> {
    static NAMES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    let all = NAMES.get_or_init(py, || {
        let points =
            (0..Size::MAX_SIDE as u8).flat_map(|y| (0..Size::MAX_SIDE as u8).map(move |x| Point::new(x, y)));
        points.map(|point| PyString::intern(py, &point.to_string()).unbind()).collect()
    });
    move |point| all[usize::from(point.y) * Size::MAX_SIDE + usize::from(point.x)].bind(py).clone()
}

fn names<'py>(py: Python<'py>, points: &[Point]) -> PyResult<Bound<'py, PyList>> {
    PyList::new(py, points.iter().copied().map(namer(py)))
}

/// A side, a pair, or text such as `22x9`.
pub struct SizeText(pub String);

impl Default for SizeText {
    fn default() -> Self {
        Self(Size::default().to_string())
    }
}

impl FromPyObject<'_, '_> for SizeText {
    type Error = PyErr;

    fn extract(size: Borrowed<PyAny>) -> PyResult<Self> {
        let text = size
            .extract::<String>()
            .or_else(|_| size.extract::<i64>().map(|side| side.to_string()))
            .or_else(|_| size.extract::<[i64; 2]>().map(|[width, height]| format!("{width}x{height}")));
        text.map(Self).map_err(|_| PyTypeError::new_err("a size is a side such as 15, or (width, height)"))
    }
}

/// One text, or any iterable of them.
#[derive(Default)]
struct Moves(String);

impl FromPyObject<'_, '_> for Moves {
    type Error = PyErr;

    fn extract(moves: Borrowed<PyAny>) -> PyResult<Self> {
        if moves.is_instance_of::<PyString>() {
            return moves.extract().map(Self);
        }
        // More are an error on any board, and the iterable may be endless.
        let items = moves.try_iter()?.take(3 * Size::MAX_AREA);
        Ok(Self(items.map(|item| item?.extract()).collect::<PyResult<Vec<String>>>()?.join(" ")))
    }
}
