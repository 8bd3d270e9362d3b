//! What must hold for any file at all; shared by the fuzzer and the tests.

use super::{Format, Node, Reader, Record};
use fivefold_rules::Move;

/// Names that steer the reader, which goes by the extension where there is no signature.
const NAMES: [&str; 4] = ["game", "game.lib", "game.pos", "0102AIBe02.rec"];

/// Reads `bytes` under each kind of name, and returns how many legal games they hold under a plain one.
///
/// # Panics
/// If a record that was read comes back different after being written.
pub fn check_records(bytes: &[u8]) -> usize {
    let counts = NAMES.map(|name| {
        let records: Vec<_> = Reader::new().file_name(name).read(bytes).take(100).collect();
        assert!(!records.is_empty(), "neither a game nor an error");
        records.iter().flatten().filter(|record| check_round_trips(record)).count()
    });
    counts[0]
}

/// True if the main line is legal.
fn check_round_trips(record: &Record) -> bool {
    let game = record.game().ok();
    let Some((sgf, copy)) = round_trip(record, Format::Sgf) else { return false };
    if game.is_some() {
        assert_eq!(outline(&copy), outline(record), "{}", String::from_utf8_lossy(&sgf));
        assert_eq!(copy.game().ok(), game);
        assert_eq!(copy.result(), record.result());
    }
    if let Some((_, library)) = round_trip(record, Format::Lib) {
        let (_, as_sgf) = round_trip(&library, Format::Sgf).expect("a library fits in SGF");
        let (_, back) = round_trip(&as_sgf, Format::Lib).expect("it came from a library");
        assert_eq!(outline(&back), outline(&library));
    }
    let Some(game) = game else { return false };
    let turns = |record: &Record| record.main_line().filter_map(Node::turn).collect::<Vec<_>>();
    if !game.history().is_empty()
        && let Some((_, copy)) = round_trip(record, Format::Moves)
    {
        assert_eq!(turns(&copy), turns(record));
    }
    if turns(record).iter().all(|&(_, turn)| turn != Move::Pass)
        && let Some((_, copy)) = round_trip(record, Format::Psq)
    {
        assert_eq!(copy.game().ok(), Some(game));
    }
    true
}

/// `None` if the format refuses the record.
fn round_trip(record: &Record, format: Format) -> Option<(Vec<u8>, Record)> {
    let mut bytes = Vec::new();
    record.write(format, &mut bytes).ok()?;
    let copy = Reader::new().read(&bytes[..]).only();
    let copy = copy.unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(&bytes)));
    Some((bytes, copy))
}

/// Each node's move, number of children, comment and labels.
pub(super) fn outline(record: &Record) -> Vec<String> {
    let describe = |node: Node| {
        let mut labels: Vec<_> = node.labels().collect();
        labels.sort_unstable();
        format!("{:?} {} {:?} {labels:?}", node.turn(), node.children().count(), node.comment())
    };
    record.nodes().map(describe).collect()
}
