//! Files and folders of records, behind `fivefold/records.py`.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{file_exception, named, record_exception};
use crate::game::SizeText;
use crate::record::{Record, parse_format, reader, warn_of_losses};
use crate::worker;
use fivefold_files::{self as files, Kind, Outputs};
use fivefold_records::{self as records, Format, Reader, RecordError};

const READ_AHEAD: usize = 64;

type Found = anyhow::Result<records::Record>;

/// The records of a file or a folder. It goes on after one that has raised an error.
// A reader cannot move between threads as Python's objects do, so it has its own, which ends when this is dropped.
#[pyclass(module = "fivefold._native", frozen)]
pub struct Collection(Mutex<Receiver<Found>>);

#[pymethods]
impl Collection {
    #[new]
    fn new(
        path: PathBuf,
        rule: Option<&str>,
        size: Option<SizeText>,
        encoding: Option<&str>,
        checks_moves: bool,
    ) -> PyResult<Self> {
        let reader =
            encoding.into_iter().try_fold(reader(rule, size)?, Reader::encoding).map_err(record_exception)?;
        let is_folder = path.metadata().map_err(|error| named(&path, error))?.is_dir();
        let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
        let feed = Feed { reader, checks_moves, sender };
        worker::builder()
            .spawn(move || if is_folder { feed.folder(&path) } else { feed.file(&path, false) })?;
        Ok(Self(receiver.into()))
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Record>> {
        let found = py.detach(|| worker::receive(&self.0.lock().unwrap_or_else(PoisonError::into_inner)))?;
        found.map(|record| record.map(Record).map_err(file_exception)).transpose()
    }
}

/// The thread's half. Its methods give `None` once nobody listens.
struct Feed {
    reader: Reader,
    checks_moves: bool,
    sender: SyncSender<Found>,
}

impl Feed {
    fn folder(&self, folder: &Path) -> Option<()> {
        files::find_records(folder).into_iter().try_for_each(|found| match found {
            Ok(path) => self.file(&path, !files::has_record_extension(&path)),
            Err(error) => self.sender.send(Err(error)).ok(),
        })
    }

    fn file(&self, path: &Path, may_be_other: bool) -> Option<()> {
        let name = path.display();
        let file = match File::open(path).with_context(|| name.to_string()) {
            Ok(file) => file,
            Err(error) => return self.sender.send(Err(error)).ok(),
        };
        let check = |record: records::Record| {
            if self.checks_moves { record.game().map(|_| record) } else { Ok(record) }
        };
        let mut records = self.reader.clone().file_name(path).read(file).zip(1u64..);
        records.try_for_each(|(record, number)| match record.and_then(check) {
            Err(RecordError::NotARecord(_)) if may_be_other => Some(()),
            record => {
                let place = || if number == 1 { name.to_string() } else { format!("{name}, game {number}") };
                self.sender.send(record.with_context(place)).ok()
            }
        })
    }
}

/// Writes the file whole or not at all.
#[pyfunction]
pub fn write(path: PathBuf, records: &Bound<PyAny>, format: &str) -> PyResult<()> {
    let format = parse_format(format)?;
    let output = Outputs::default().check(&path, Kind::Record).map_err(file_exception)?;
    let mut bytes = Vec::new();
    for (at, record) in records.try_iter()?.enumerate() {
        if at > 0 && !matches!(format, Format::Sgf | Format::Moves) {
            return Err(PyValueError::new_err(format!("{} holds one game; use SGF", format.noun())));
        }
        let lost =
            record?.cast::<Record>()?.try_borrow()?.0.write(format, &mut bytes).map_err(record_exception)?;
        warn_of_losses(records.py(), format, &lost)?;
    }
    records.py().detach(|| output.write(&bytes)).map_err(file_exception)
}
