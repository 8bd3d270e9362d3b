//! `fivefold._native`, the compiled half of the Python package. `fivefold/_native.pyi` has its types.

// Python reads these comments, and hands over its arguments by value.
#![allow(clippy::doc_markdown, clippy::needless_pass_by_value)]

mod arrays;
mod collection;
mod engine;
mod errors;
mod game;
mod record;
mod worker;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("IllegalMoveError", py.get_type::<errors::IllegalMoveError>())?;
    module.add("RecordError", py.get_type::<errors::RecordError>())?;
    module.add_class::<game::Game>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<record::Record>()?;
    module.add_class::<collection::Collection>()?;
    module.add_function(wrap_pyfunction!(arrays::symmetry_sources, module)?)?;
    module.add_function(wrap_pyfunction!(collection::write, module)?)
}
