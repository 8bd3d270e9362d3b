//! NumPy arrays. They wrap a `bytearray`, so one wheel serves every version of NumPy.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyTuple};

use crate::errors::exception;
use fivefold_bindings::whole;
use fivefold_rules::{Color, Game, Point, Size, Symmetry};

/// A point's place in a flattened plane.
pub fn index(point: Point, size: Size) -> usize {
    usize::from(point.y) * size.width() + usize::from(point.x)
}

pub fn symmetry(number: f64) -> PyResult<Symmetry> {
    Ok(Symmetry::ALL[whole("symmetry", number, 0..=7).map_err(exception)? as usize])
}

fn array<'py>(py: Python<'py>, shape: &[usize], dtype: &str, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    NDARRAY.import(py, "numpy", "ndarray")?.call1((
        PyTuple::new(py, shape)?,
        dtype,
        PyByteArray::new(py, bytes),
    ))
}

pub fn floats<'py>(py: Python<'py>, shape: &[usize], values: &[f32]) -> PyResult<Bound<'py, PyAny>> {
    let bytes: Vec<_> = values.iter().map(|value| value.to_ne_bytes()).collect();
    array(py, shape, "f", bytes.as_flattened())
}

pub fn planes<'py>(py: Python<'py>, game: &Game) -> PyResult<Bound<'py, PyAny>> {
    let size = game.size();
    let mut values = vec![0.0; 3 * size.area()];
    for (point, color) in game.stones() {
        values[usize::from(color != game.to_move()) * size.area() + index(point, size)] = 1.0;
    }
    values[2 * size.area()..].fill(f32::from(game.to_move() == Color::Black));
    floats(py, &[3, size.height(), size.width()], &values)
}

pub fn legal_mask<'py>(py: Python<'py>, game: &Game) -> PyResult<Bound<'py, PyAny>> {
    let size = game.size();
    let mut mask = vec![0; size.area()];
    game.legal_points().into_iter().for_each(|point| mask[index(point, size)] = 1);
    array(py, &[size.height(), size.width()], "?", &mask)
}

/// For each point of the transformed board, the index of the point that it comes from.
#[pyfunction]
pub fn symmetry_sources(
    py: Python<'_>,
    width: usize,
    height: usize,
    symmetry: f64,
) -> PyResult<Bound<'_, PyAny>> {
    let (size, symmetry) = (Size::new(width, height).map_err(exception)?, self::symmetry(symmetry)?);
    let image = symmetry.apply_to_size(size);
    let sources = image.points().filter_map(|point| symmetry.inverse().apply(point, image));
    let bytes: Vec<_> = sources.flat_map(|point| (index(point, size) as u16).to_ne_bytes()).collect();
    array(py, &[image.height(), image.width()], "H", &bytes)
}
