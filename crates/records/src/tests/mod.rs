mod damage;
mod diagram;
mod formats;
mod renlib;
mod robustness;
mod sgf;

use super::{Format, Info, Reader, Record, Result};

fn read_named(name: &str, bytes: &[u8]) -> Vec<Result<Record>> {
    Reader::new().file_name(name).read(bytes).collect()
}

fn read(bytes: impl AsRef<[u8]>) -> Record {
    let bytes = bytes.as_ref();
    Reader::new().read(bytes).only().unwrap_or_else(|error| panic!("{error}: {}", bytes.escape_ascii()))
}

/// The one error that reading and replaying give.
fn error(bytes: impl AsRef<[u8]>) -> String {
    let results = read_named("game", bytes.as_ref());
    let [result] = <[_; 1]>::try_from(results).unwrap_or_else(|all| panic!("not one result: {all:?}"));
    result.and_then(|record| record.game()).expect_err("an error").to_string()
}

fn main_line(record: &Record) -> String {
    super::moves::write(record).trim_end().to_owned()
}

fn players(record: &Record) -> [&str; 2] {
    Info::PLAYERS.map(|player| record.info(player).unwrap_or_default())
}

/// The file, and what was lost.
fn write(record: &Record, format: Format) -> (Vec<u8>, Vec<String>) {
    let mut bytes = Vec::new();
    let lost = record.write(format, &mut bytes).unwrap();
    (bytes, lost)
}

fn text(record: &Record, format: Format) -> String {
    String::from_utf8(write(record, format).0).unwrap()
}
