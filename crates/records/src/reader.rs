//! Tells a file's format, and hands it to that format's reader.

use std::fmt;
use std::io::{self, BufReader, Read};
use std::iter;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::error::excerpt;
use super::limits::MAX_BYTES;
use super::text::{Text, find_body};
use super::{Record, RecordError, Result, malformed};
use super::{bdt, ccgc, diagram, encoding, json, lines, moves, piskvork, playok, renlib, sgf, xml, yixin};
use fivefold_rules::{Rule, Size};

/// Of the formats that have one of their own.
pub const EXTENSIONS: [&str; 8] = ["bdt", "lib", "pos", "psq", "rec", "rif", "sav", "sgf"];

/// Enough to tell the format, and to hold any `.pos` file whole.
const HEAD_BYTES: u64 = 4096;

/// Reads records of any format. `docs/records.md` lists the formats and the limits.
///
/// ```
/// use fivefold::Rule;
/// use fivefold::record::Reader;
///
/// let file: &[u8] = b"h8 i9 j7\nh8 h9 h10 h11\n";
/// let mut lengths = Vec::new();
/// for record in Reader::new().rule(Rule::Renju).read(file) {
///     lengths.push(record?.game()?.moves().len());
/// }
/// assert_eq!(lengths, [3, 4]);
/// # Ok::<(), fivefold::record::RecordError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(super) rule: Option<Rule>,
    pub(super) size: Option<Size>,
    /// For a record that states none.
    usual_size: Size,
    pub(super) encoding: Option<&'static Encoding>,
    file_name: PathBuf,
}

impl Reader {
    /// Takes everything from the file itself.
    pub fn new() -> Self {
        Self::default()
    }

    /// Overrules the file's rule.
    #[must_use]
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// Overrules the file's size.
    #[must_use]
    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Overrules the encoding that the file declares or seems to have.
    ///
    /// # Errors
    /// If `label` is not one of the web's Encoding Standard, such as `gbk` or `windows-1251`.
    pub fn encoding(self, label: &str) -> Result<Self> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        let encoding = encoding.ok_or_else(|| RecordError::UnknownEncoding(label.to_owned()))?;
        Ok(Self { encoding: Some(encoding), ..self })
    }

    /// Gives the name of the file, which is not opened. Some formats have no signature but their extension,
    /// and Gomocup's archives keep results in names.
    #[must_use]
    pub fn file_name(self, name: impl AsRef<Path>) -> Self {
        Self { file_name: name.as_ref().to_owned(), ..self }
    }

    /// Each record in `source`. There is always at least one, or an error.
    pub fn read<'a>(&self, source: impl Read + 'a) -> Records<'a> {
        self.finish(self.open(source))
    }

    /// Lets these overrule what a file states.
    pub fn overruling(rule: Option<Rule>, size: Option<Size>, encoding: Option<&'static Encoding>) -> Self {
        Self { rule, size, encoding, ..Self::default() }
    }

    /// For a record that states no size.
    pub fn usual_size(self, usual_size: Size) -> Self {
        Self { usual_size, ..self }
    }

    pub(super) fn unstated_size(&self) -> Size {
        self.size.unwrap_or(self.usual_size)
    }

    /// For text that is decoded already.
    pub fn read_text(&self, text: &str) -> Records<'static> {
        self.finish(self.open_text(text.to_owned(), Vec::new()))
    }

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.file_name.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    pub(super) fn file_stem(&self) -> &str {
        self.file_name.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    fn finish<'a>(&self, games: Result<Games<'a>>) -> Records<'a> {
        let Self { rule, size, .. } = *self;
        let overrule = move |record: Record| Record {
            rule: rule.or(record.rule),
            size: size.unwrap_or(record.size),
            ..record
        };
        let games = games.unwrap_or_else(|error| one(Err(error)));
        Records(Box::new(games.map(move |record| record.map(overrule))))
    }

    fn open<'a>(&self, mut source: impl Read + 'a) -> Result<Games<'a>> {
        let mut head = Vec::with_capacity(HEAD_BYTES as usize);
        source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if renlib::is_library(&head, self) {
            return Ok(one(renlib::read(&read_rest(head, source)?, self)));
        }
        if yixin::is_pos(&head, self) {
            return Ok(one(yixin::read_pos(&head)));
        }
        let xml_encoding = self.encoding.unwrap_or_else(|| encoding::of_xml(&head));
        let start = xml_encoding.decode_without_bom_handling(&head).0;
        if start.contains('\0') {
            return Err(RecordError::NotARecord(
                "it is binary, or UTF-16 without a byte-order mark, whose encoding must be given".to_owned(),
            ));
        }
        if lines::trim(&start).starts_with('<') {
            let source = BufReader::new(io::Cursor::new(head).chain(source));
            return Ok(Box::new(xml::Database::new(source, xml_encoding, self.rule)));
        }
        let bytes = read_rest(head, source)?;
        let encoding = self.encoding.unwrap_or_else(|| encoding::of(&bytes));
        let is_doubtful = self.encoding.is_none() && encoding::is_doubtful(encoding, &bytes);
        let mut doubt = is_doubtful.then(|| encoding.name());
        let (text, notes) = Self::decode(bytes, encoding)?;
        let games = self.open_text(text, notes)?;
        Ok(Box::new(games.map(move |record| Ok(Record { doubtful_encoding: doubt.take(), ..record? }))))
    }

    fn decode(bytes: Vec<u8>, encoding: &'static Encoding) -> Result<(String, Vec<String>)> {
        let mut is_damaged = false;
        let mut text = if encoding == encoding_rs::UTF_8 && str::from_utf8(&bytes).is_ok() {
            String::from_utf8(bytes).expect("it is valid")
        } else {
            let decode = |piece| {
                let (text, has_bad_bytes) = encoding.decode_without_bom_handling(piece);
                is_damaged |= has_bad_bytes;
                text
            };
            split_at_value_ends(&bytes, encoding).map(decode).collect()
        };
        text.shrink_to_fit();
        if text.len() > MAX_BYTES {
            return Err(RecordError::past_limit(MAX_BYTES, "bytes of text"));
        }
        Ok((text, Vec::from_iter(is_damaged.then(|| encoding::damage_note(encoding)))))
    }

    fn open_text(&self, mut text: String, mut notes: Vec<String>) -> Result<Games<'static>> {
        // Text from a chat or a page stands in a code fence, whose first line passes for a title.
        if let Some(fenced) = text.trim_end_matches(lines::is_blank).strip_suffix("\n```") {
            text.truncate(fenced.len() + 1);
        }
        let whole = lines::trim(&text);
        if whole.starts_with('<') {
            return Ok(Box::new(xml::Database::new(io::Cursor::new(text), encoding_rs::UTF_8, self.rule)));
        }
        let head = lines::head(whole);
        if piskvork::is_rec(head, self) {
            return Ok(with_notes(
                one(piskvork::read_rec(text.trim_start_matches(lines::is_blank), self)),
                notes,
            ));
        }
        let (body, format) = find_body(head)?;
        let title_bytes = head.len() - body.len();
        let body = &whole[title_bytes..];
        if let Some(title) = lines::content(&whole[..title_bytes]).next() {
            notes.push(format!("the title {} is skipped", excerpt(title)));
        }
        if matches!(format, Text::Moves) {
            notes.extend(moves::doubt_about_offsets(body, self));
        }
        let reader = self.clone();
        let start = text.trim_end_matches(lines::is_blank).len() - body.len();
        let games = match format {
            Text::Psq => one(piskvork::read_psq(body, self)),
            Text::Sav => one(yixin::read_sav(body)),
            Text::Moves if moves::is_one_game(lines::head(body), self) => one(moves::read_column(body, self)),
            Text::Moves => {
                moves::ensure_list(lines::head(body), self)?;
                several(text, start, move |rest| Some(moves::read_line(lines::take(rest)?, &reader)))
            }
            Text::Bdt => several(text, start, |rest| Some(bdt::read(lines::take(rest)?))),
            Text::Sgf => {
                sgf::ensure_within_limits(body)?;
                several(text, start, move |rest| sgf::read_next(rest, &reader))
            }
            Text::PlayOk => several(text, start, playok::read_next),
            Text::Json => {
                json::ensure_lists(body)?;
                let mut lists = json::Lists::new(reader);
                several(text, start, move |rest| lists.read_next(rest))
            }
            Text::Ccgc => several(text, start, ccgc::read_next),
            Text::Diagram => several(text, start, diagram::read_next),
        };
        Ok(with_notes(games, notes))
    }
}

/// The records of one file, read as they are asked for. Most formats go on after a game that has a fault.
pub struct Records<'a>(Games<'a>);

impl Records<'_> {
    /// The record of a file that must hold just one.
    ///
    /// # Errors
    /// If it cannot be read, or there are more.
    pub fn only(mut self) -> Result<Record> {
        let first = self.next().ok_or_else(|| malformed!("the file holds no game"))??;
        match self.next() {
            Some(_) => Err(malformed!("the file holds more than one game")),
            None => Ok(first),
        }
    }
}

impl Iterator for Records<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl fmt::Debug for Records<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").finish_non_exhaustive()
    }
}

type Games<'a> = Box<dyn Iterator<Item = Result<Record>> + 'a>;

fn one(game: Result<Record>) -> Games<'static> {
    Box::new(iter::once(game))
}

/// `next` takes one game from the front of what is left of the text.
fn several(
    mut text: String,
    mut start: usize,
    mut next: impl FnMut(&mut &str) -> Option<Result<Record>> + 'static,
) -> Games<'static> {
    Box::new(iter::from_fn(move || {
        let mut rest = &text[start..];
        let game = next(&mut rest);
        start = text.len() - rest.len();
        if game.is_none() {
            // A caller that looks ahead need not keep the text of a large file.
            text = String::new();
            start = 0;
        }
        game
    }))
}

/// What is noted of the whole file goes with its first game.
fn with_notes(games: Games<'static>, mut notes: Vec<String>) -> Games<'static> {
    Box::new(games.map(move |record| {
        let mut record = record?;
        record.notes.splice(..0, notes.drain(..));
        Ok(record)
    }))
}

fn read_rest(mut bytes: Vec<u8>, source: impl Read) -> Result<Vec<u8>> {
    // A short head has met the end already.
    if bytes.len() < HEAD_BYTES as usize {
        return Ok(bytes);
    }
    source.take((MAX_BYTES + 1 - bytes.len()) as u64).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES {
        return Err(RecordError::past_limit(MAX_BYTES, "bytes"));
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// In GBK and its like, half a character at the end of a value would take the `]` for its other half.
fn split_at_value_ends<'a>(
    mut bytes: &'a [u8],
    encoding: &'static Encoding,
) -> impl Iterator<Item = &'a [u8]> {
    iter::from_fn(move || {
        let is_end = |&at: &usize| {
            bytes[at] == b']' && !bytes[at - 1].is_ascii() && sgf::follows_a_value(&bytes[at + 1..])
        };
        let end = encoding.is_ascii_compatible().then(|| (1..bytes.len()).find(is_end)).flatten();
        let piece;
        (piece, bytes) = bytes.split_at(end.unwrap_or(bytes.len()));
        (!piece.is_empty()).then_some(piece)
    })
}
