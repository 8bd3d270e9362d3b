//! Text between quotes, in which a backslash protects the next character.

/// No position holds as much, so the rest of a longer comment need not be kept to have it refused.
const MAX_BYTES: usize = 1 << 17;

/// What has been read since an opening quote.
#[derive(Default)]
pub struct Quoted {
    bytes: Vec<u8>,
    is_escaped: bool,
}

impl Quoted {
    /// The text, once `byte` closes it.
    pub fn push(&mut self, byte: u8) -> Option<String> {
        match (std::mem::take(&mut self.is_escaped), byte) {
            (false, b'"') => return Some(String::from_utf8_lossy(&self.bytes).into_owned()),
            (false, b'\\') => self.is_escaped = true,
            _ if self.bytes.len() < MAX_BYTES => self.bytes.push(byte),
            _ => {}
        }
        None
    }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
