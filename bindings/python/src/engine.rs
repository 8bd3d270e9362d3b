//! The engine behind `fivefold/engine.py`, which documents it and turns its JSON into objects.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::errors::{exception, named};
use crate::game::Game;
use crate::{arrays, worker};
use fivefold_bindings::{self as shared, Effort, Settings, search};
use fivefold_engine::{self as engine, Evaluation, Observer};
use fivefold_rules::{self as rules, Size};

/// Far above any network.
const MAX_NETWORK_BYTES: u64 = 256 << 20;

#[pyclass(module = "fivefold._native", frozen)]
pub struct Engine(Mutex<engine::Engine>);

#[pymethods]
impl Engine {
    #[new]
    fn new(
        level: f64,
        seed: Option<f64>,
        threads: f64,
        memory_mb: Option<f64>,
        network: Option<PathBuf>,
    ) -> PyResult<Self> {
        let read = |path: PathBuf| {
            let bytes =
                fivefold_files::read_bytes(&path, MAX_NETWORK_BYTES).map_err(|error| named(&path, error))?;
            Evaluation::network(&bytes)
                .map_err(|error| PyValueError::new_err(format!("{}: {error}", path.display())))
        };
        let engine = engine::Engine::with_evaluation(network.map(read).transpose()?.unwrap_or_default());
        Ok(Self(Settings { level, seed, threads, memory_mb }.apply(engine).map_err(exception)?.into()))
    }

    fn analyze(
        &self,
        game: &Bound<Game>,
        nodes: Option<f64>,
        time: Option<f64>,
        depth: Option<f64>,
        lines: f64,
    ) -> PyResult<String> {
        let effort = Effort { nodes, time, depth };
        self.run(game, |engine, game, observer| search::analyze(engine, game, effort, lines, observer))
    }

    fn best_move(
        &self,
        game: &Bound<Game>,
        nodes: Option<f64>,
        time: Option<f64>,
        depth: Option<f64>,
    ) -> PyResult<String> {
        let effort = Effort { nodes, time, depth };
        self.run(game, |engine, game, observer| search::best_move(engine, game, effort, observer))
    }

    fn solve(
        &self,
        game: &Bound<Game>,
        nodes: Option<f64>,
        time: Option<f64>,
        goal: &str,
        vcf: bool,
    ) -> PyResult<String> {
        let effort = Effort { nodes, time, depth: None };
        self.run(game, |engine, game, observer| search::solve(engine, game, effort, goal, vcf, observer))
    }

    fn review(
        &self,
        game: &Bound<Game>,
        nodes: Option<f64>,
        time: Option<f64>,
        depth: Option<f64>,
    ) -> PyResult<String> {
        let effort = Effort { nodes, time, depth };
        self.run(game, |engine, game, observer| search::review(engine, game, effort, observer))
    }

    fn predict(&self, game: &Bound<Game>) -> PyResult<String> {
        self.run(game, |engine, game, _| search::predict(engine, game))
    }

    /// The policies and the win rates.
    fn predict_batch<'py>(
        &self,
        py: Python<'py>,
        games: Vec<Bound<'py, Game>>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
        let games = games.iter().map(snapshot).collect::<PyResult<Vec<_>>>()?;
        let size = games.first().map_or(Size::default(), rules::Game::size);
        let mut policies = vec![0.0; games.len() * size.area()];
        let mut win_rates = Vec::new();
        let engine = &mut *self.lock()?;
        let count = games.len();
        worker::run(py, |observer| {
            let planes = policies.chunks_mut(size.area()).take_while(|_| !observer.should_stop());
            for (at, (game, plane)) in games.iter().zip(planes).enumerate() {
                if game.size() != size {
                    return Err(format!("games[{at}] is on {}, but games[0] on {size}", game.size()));
                }
                let prediction = engine.predict(game).map_err(|error| format!("games[{at}]: {error}"))?;
                prediction
                    .policy
                    .iter()
                    .for_each(|&(point, share)| plane[arrays::index(point, size)] = share);
                win_rates.push(prediction.score.win_rate());
            }
            Ok(())
        })?
        .map_err(PyValueError::new_err)?;
        let policies = arrays::floats(py, &[count, size.height(), size.width()], &policies)?;
        Ok((policies, arrays::floats(py, &[count], &win_rates)?))
    }
}

impl Engine {
    /// It never waits: the holder may be a search that this thread's signal handler has interrupted.
    fn lock(&self) -> PyResult<MutexGuard<'_, engine::Engine>> {
        match self.0.try_lock() {
            Ok(engine) => Ok(engine),
            Err(TryLockError::Poisoned(engine)) => Ok(engine.into_inner()),
            Err(TryLockError::WouldBlock) => {
                Err(PyRuntimeError::new_err("the engine is busy; give each thread its own"))
            }
        }
    }

    fn run(
        &self,
        game: &Bound<Game>,
        work: impl FnOnce(&mut engine::Engine, &rules::Game, &mut dyn Observer) -> shared::Result<String> + Send,
    ) -> PyResult<String> {
        let (py, game) = (game.py(), snapshot(game)?);
        let engine = &mut *self.lock()?;
        let answer = worker::run(py, |observer| work(engine, &game, observer))?;
        answer.map_err(|error| PyValueError::new_err(error.to_string()))
    }
}

/// Other threads may play on while the engine thinks.
fn snapshot(game: &Bound<Game>) -> PyResult<rules::Game> {
    Ok(game.try_borrow()?.0.clone())
}
