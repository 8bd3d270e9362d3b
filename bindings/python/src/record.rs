//! `Record`.

use std::ffi::CString;

use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::errors::{exception, record_exception};
use crate::game::{Game, SizeText, check_version};
use fivefold_bindings::whole;
use fivefold_records::{self as records, Format, Fouls, GameResult, Info, Reader};
use fivefold_report::json;

const PICKLE_VERSION: u32 = 1;
/// The version, and the record as SGF.
type State = (u32, String);

/// What a file holds of one game: its players, its result and its moves.
///
/// `result` is "black", "white" or "draw", by default the game's own. The variations and comments of a record
/// that was read are kept when it is written.
#[pyclass(module = "fivefold")]
pub struct Record(pub records::Record);

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game = None, *, black = None, white = None, result = None, event = None, date = None))]
    fn new(
        game: Option<PyRef<Game>>,
        black: Option<&str>,
        white: Option<&str>,
        result: Option<&str>,
        event: Option<&str>,
        date: Option<&str>,
    ) -> PyResult<Self> {
        let outcome = game.as_ref().and_then(|game| game.0.outcome());
        let own_result = outcome.map(|outcome| outcome.winner().map_or("draw", json::color_name));
        let mut record = Self(game.as_ref().map(|game| (&game.0).into()).unwrap_or_default());
        for (info, text) in
            [(Info::Black, black), (Info::White, white), (Info::Event, event), (Info::Date, date)]
        {
            record.set_info(info, text)?;
        }
        record.set_result(result.or(own_result))?;
        Ok(record)
    }

    /// The one game in a text of any format. `rule` and `size` overrule what it states.
    #[staticmethod]
    #[pyo3(signature = (text, *, rule = None, size = None))]
    fn parse(text: &str, rule: Option<&str>, size: Option<SizeText>) -> PyResult<Self> {
        reader(rule, size)?.read_text(text).only().map(Self).map_err(record_exception)
    }

    /// The main line as a game, or its first `ply` moves. It is freestyle if no rule is stated.
    ///
    /// A renju foul ends it, unless it is a double three or double four that White played on from.
    #[pyo3(signature = (ply = None))]
    fn game(&self, ply: Option<f64>) -> PyResult<Game> {
        let ply = ply.map(|ply| whole("ply", ply, 0..=u32::MAX.into())).transpose().map_err(exception)?;
        let rule = self.0.rule().unwrap_or_default();
        let game = self.0.replay(rule, ply.map(|ply| ply as usize), Fouls::Lose, &mut Vec::new());
        game.map(Game).map_err(record_exception)
    }

    /// The record as "sgf", "psq" or "moves". A warning names what the format cannot hold.
    #[pyo3(signature = (format = "sgf"))]
    fn to_text(&self, py: Python, format: &str) -> PyResult<String> {
        let format = parse_format(format)?;
        if format == Format::Lib {
            return Err(PyValueError::new_err("a .lib file is not text; use fivefold.write"));
        }
        let mut bytes = Vec::new();
        warn_of_losses(py, format, &self.0.write(format, &mut bytes).map_err(record_exception)?)?;
        Ok(String::from_utf8(bytes)?)
    }

    /// The rule, if it is stated.
    #[getter]
    fn rule(&self) -> Option<String> {
        self.0.rule().map(|rule| rule.to_string())
    }

    /// (width, height).
    #[getter]
    fn size(&self) -> (usize, usize) {
        (self.0.size().width(), self.0.size().height())
    }

    /// What the reader skipped or had to assume, in sentences.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
    }

    /// "black", "white", "draw" or None, as recorded. It may be a resignation.
    #[getter]
    fn result(&self) -> Option<&'static str> {
        self.0.result().map(json::result_name)
    }

    #[setter]
    fn set_result(&mut self, result: Option<&str>) -> PyResult<()> {
        let parse = |text: &str| match text.parse() {
            Ok(winner) => Ok(GameResult::Win(winner)),
            Err(_) if text == "draw" => Ok(GameResult::Draw),
            Err(_) => Err(PyValueError::new_err(format!("{text:?} is not black, white or draw"))),
        };
        self.0.set_result(result.map(parse).transpose()?).map_err(record_exception)
    }

    /// Who had the black stones.
    #[getter]
    fn black(&self) -> Option<&str> {
        self.0.info(Info::Black)
    }

    #[setter]
    fn set_black(&mut self, text: Option<&str>) -> PyResult<()> {
        self.set_info(Info::Black, text)
    }

    /// Who had the white stones.
    #[getter]
    fn white(&self) -> Option<&str> {
        self.0.info(Info::White)
    }

    #[setter]
    fn set_white(&mut self, text: Option<&str>) -> PyResult<()> {
        self.set_info(Info::White, text)
    }

    /// The tournament or match.
    #[getter]
    fn event(&self) -> Option<&str> {
        self.0.info(Info::Event)
    }

    #[setter]
    fn set_event(&mut self, text: Option<&str>) -> PyResult<()> {
        self.set_info(Info::Event, text)
    }

    /// When it was played, as free text.
    #[getter]
    fn date(&self) -> Option<&str> {
        self.0.info(Info::Date)
    }

    #[setter]
    fn set_date(&mut self, text: Option<&str>) -> PyResult<()> {
        self.set_info(Info::Date, text)
    }

    fn __repr__(&self) -> String {
        let [black, white] = [self.black(), self.white()].map(|name| name.unwrap_or("?"));
        let moves = self.0.main_line().filter_map(records::Node::turn).count();
        format!("<Record {black:?} against {white:?}, {moves} moves>")
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>, State)> {
        Ok((py.get_type::<Self>(), PyTuple::empty(py), (PICKLE_VERSION, self.to_text(py, "sgf")?)))
    }

    fn __setstate__(&mut self, state: &Bound<PyTuple>) -> PyResult<()> {
        check_version(state, PICKLE_VERSION)?;
        self.0 = state.extract::<State>()?.1.parse().map_err(record_exception)?;
        Ok(())
    }
}

impl Record {
    fn set_info(&mut self, info: Info, text: Option<&str>) -> PyResult<()> {
        self.0.set_info(info, text.unwrap_or_default()).map_err(record_exception)
    }
}

pub fn reader(rule: Option<&str>, size: Option<SizeText>) -> PyResult<Reader> {
    let rule = rule.map(str::parse).transpose().map_err(exception)?;
    Ok(Reader::overruling(rule, size.map(|size| size.0.parse()).transpose().map_err(exception)?, None))
}

/// A format is named as its files end.
pub fn parse_format(name: &str) -> PyResult<Format> {
    Format::from_path(format!("game.{name}"))
        .ok_or_else(|| PyValueError::new_err(format!("the format {name:?} is not sgf, psq, lib or moves")))
}

pub fn warn_of_losses(py: Python, format: Format, lost: &[String]) -> PyResult<()> {
    if lost.is_empty() {
        return Ok(());
    }
    let message = CString::new(format!("{} cannot hold {}", format.noun(), lost.join(", ")))?;
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)
}
