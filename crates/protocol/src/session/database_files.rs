//! Yixin-Board's commands that open, save, import and export a database.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::database::describe;
use super::{CommandResult, Session};
use crate::request::FileRequest;
use fivefold_book::{Book, BookFile};
use fivefold_files::{Kind, Outputs};
use fivefold_records::{Format, Reader};
use fivefold_report::plain;
use fivefold_rules::Rule;

impl<W: Write> Session<'_, W> {
    pub(super) fn database_file(&mut self, request: &FileRequest) -> CommandResult {
        match request {
            FileRequest::Open(path) => self.open_database(path),
            FileRequest::Export(path) => self.export_database(path),
            _ if !self.may_edit()? => Ok(()),
            FileRequest::Import(path) => {
                let rule = self.settings.has_rule.then(|| self.settings.rule());
                self.add_to_database(path, |book| {
                    import(book, path, rule).with_context(|| path.display().to_string())
                })
            }
            FileRequest::Merge(path) => {
                // The other one is held twice: as it is read, and as it is added.
                let added = self.database.store.memory_to_open(path).map_err(|error| describe(&error))?;
                let bytes = self.database.store.bytes() + 2 * added;
                if !self.database.store.has_room_for(bytes) {
                    return Err(format!("{}: max_memory has no room for it", shown_name(path)).into());
                }
                self.reserve_memory(bytes);
                self.add_to_database(path, |book| book.merge_file(&BookFile::open(path)?))
            }
        }
    }

    /// `add` says what it has left out.
    fn add_to_database(
        &mut self,
        path: &Path,
        add: impl FnOnce(&mut Book) -> Result<Vec<String>>,
    ) -> CommandResult {
        let (added, remarks) = self.write(|book| {
            let before = book.count();
            let remarks = add(book)?;
            Ok((book.count() - before, remarks))
        })?;
        self.remark_on(path, &remarks)?;
        Ok(self.output.send(format_args!("MESSAGE added {added} positions"))?)
    }

    fn remark_on(&mut self, path: &Path, remarks: &[String]) -> io::Result<()> {
        let name = shown_name(path);
        remarks
            .iter()
            .try_for_each(|remark| self.output.send(format_args!("MESSAGE {name}: {}", plain::line(remark))))
    }

    /// From the position that the host gave last.
    fn export_database(&mut self, path: &Path) -> CommandResult {
        self.load_database(Duration::MAX)?;
        let Some(book) = self.database.in_use() else { return self.may_edit().map(drop) };
        let game = match (&self.database.line, &self.stones) {
            (Some(moves), _) => self.position(moves)?,
            (None, Some(stones)) => stones.game(&self.settings, stones.next),
            (None, None) => self.position(&[])?,
        };
        let export = || {
            let file = &book.lock().file;
            let output = Outputs::new([file.path()]).check(path, Kind::Record)?;
            let format =
                Format::from_path(path).filter(|&format| format == Format::Sgf).unwrap_or(Format::Lib);
            file.book().export_to(&output, &game, format)
        };
        let (count, remarks) = export().map_err(|error| describe(&error))?;
        self.remark_on(path, &remarks)?;
        Ok(self.output.send(format_args!("MESSAGE exported {count} moves"))?)
    }

    fn open_database(&mut self, path: &Path) -> CommandResult {
        // What cannot be saved must not be dropped for another file.
        if let Some(book) = self.database.store.book() {
            book.lock().file.stop_writing().map_err(|error| describe(&error))?;
        }
        self.output.send(format_args!("MESSAGE DATABASE LOAD START {}", shown_name(path)))?;
        self.reserve_memory(self.database.store.memory_to_open(path).unwrap_or(0));
        let opened = self.database.store.open(path);
        self.output.send("MESSAGE DATABASE LOAD DONE")?;
        opened.map_err(|error| describe(&error))?;
        self.database.is_off = false;
        self.database.is_refused = false;
        self.load_database(Duration::MAX)?;
        self.write_unasked(|_| Ok(()))
    }

    pub(super) fn save_database(&mut self) -> CommandResult {
        self.load_database(Duration::MAX)?;
        let Some(book) = self.database.store.book() else { return self.may_edit().map(drop) };
        // `START` opens a dialog that only `DONE` closes, so neither is sent until it is true.
        book.lock()
            .file
            .save()
            .map_err(|error| format!("the database is not saved: {}", describe(&error)))?;
        let name = shown_name(book.lock().file.path());
        self.output.send(format_args!("MESSAGE DATABASE SAVE START {name}"))?;
        Ok(self.output.send("MESSAGE DATABASE SAVE DONE")?)
    }

    /// At the end of the session.
    pub(super) fn close_database(&mut self) -> io::Result<()> {
        let saved = self.database.store.take_book().map(|book| book.lock().file.stop_writing());
        match saved {
            Some(Err(error)) => {
                self.output.send(format_args!("ERROR {}", describe(&error)))?;
                Err(io::Error::other(describe(&error)))
            }
            _ => Ok(()),
        }
    }
}

/// The host's rule is for a record that states none, and for a library, which cannot.
fn import(book: &mut Book, path: &Path, hosts_rule: Option<Rule>) -> Result<Vec<String>> {
    /// A collection may have a remark for each of its games.
    const MAX_REMARKS: usize = 20;

    let mut remarks = Vec::new();
    let mut records = Reader::new().file_name(path).read(File::open(path)?).zip(1..).peekable();
    while let Some((record, number)) = records.next() {
        let imported = record.map_err(anyhow::Error::from).and_then(|record| {
            let rule =
                if record.is_library { hosts_rule.or(record.rule()) } else { record.rule().or(hosts_rule) };
            Ok([record.notes().to_vec(), book.import(&record, rule.unwrap_or_default(), usize::MAX)?]
                .concat())
        });
        if number == 1 && records.peek().is_none() {
            return imported;
        }
        // One bad game does not cost a collection the rest.
        let found = imported.unwrap_or_else(|error| vec![format!("left out: {error:#}")]);
        if remarks.len() < MAX_REMARKS {
            remarks.extend(found.iter().map(|remark| format!("game {number}: {remark}")));
        } else if !found.is_empty() {
            remarks.truncate(MAX_REMARKS);
            remarks.push("and more of the kind, which `fivefold book import` would list".to_owned());
        }
    }
    Ok(remarks)
}

fn shown_name(path: &Path) -> String {
    plain::line(&path.display().to_string())
}
