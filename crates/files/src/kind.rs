//! What a file holds, as far as its first bytes tell.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::has_record_extension;
use fivefold_records::{self as record, Reader, RecordError};

/// Enough to pass the stones that a proof sets up before its `FP`.
const HEAD_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Kind {
    #[strum(to_string = "a network")]
    Network,
    #[strum(to_string = "a checkpoint of training")]
    Checkpoint,
    #[strum(to_string = "pattern weights")]
    Patterns,
    #[strum(to_string = "self-play games")]
    SelfPlay,
    #[strum(to_string = "match results")]
    Results,
    #[strum(to_string = "a proof")]
    Proof,
    #[strum(to_string = "a game record")]
    Record,
    #[strum(to_string = "a database")]
    Database,
    /// A diagram, a plot or a page: it can be made again, so no file is recognised as one.
    #[strum(to_string = "a picture or page")]
    Report,
}

impl Kind {
    /// By signature alone, which some records lack.
    pub fn of(head: &[u8]) -> Option<Self> {
        let head = head.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(head).trim_ascii_start();
        let contains = |word: &[u8]| head.windows(word.len()).any(|window| window == word);
        let is_sgf = head.strip_prefix(b"(").is_some_and(|rest| rest.trim_ascii_start().starts_with(b";"));
        let signatures: [(&[u8], Self); 9] = [
            (b"FFNN", Self::Network),
            (b"FFCP", Self::Checkpoint),
            (b"FFPW", Self::Patterns),
            (b"FFSP", Self::SelfPlay),
            (b"\x04\x22\x4D\x18", Self::Database),
            (b"pair-v", Self::Results),
            (b"\xFFRenLib", Self::Record),
            (b"Piskvorky", Self::Record),
            (b"[Event ", Self::Record),
        ];
        if is_sgf {
            Some(if contains(b"]FP[") { Self::Proof } else { Self::Record })
        } else if head.starts_with(b"<") && contains(b"<database") {
            Some(Self::Record)
        } else {
            signatures.into_iter().find(|(signature, _)| head.starts_with(signature)).map(|(_, kind)| kind)
        }
    }

    pub(super) fn of_file(path: &Path) -> io::Result<Option<Self>> {
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        let is_below_comments = || {
            let text = record::decode(&head);
            super::content_lines(&text).next().is_some_and(|(line, _)| line.starts_with("pair-v"))
        };
        let is_record = || match Reader::new().file_name(path).read(&head[..]).next() {
            Some(Ok(_)) => true,
            Some(Err(RecordError::NotARecord(_))) | None => false,
            // The head of a long record is cut short.
            Some(Err(_)) => has_record_extension(path) && head.len() as u64 == HEAD_BYTES,
        };
        Ok(Self::of(&head)
            .or_else(|| is_below_comments().then_some(Self::Results))
            .or_else(|| is_record().then_some(Self::Record)))
    }
}
