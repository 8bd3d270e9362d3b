//! Names, each kept once, and how a search matches them.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

/// A place in [`Texts`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextId(u32);

impl TextId {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

pub struct Texts {
    ids: HashMap<String, TextId>,
    /// Each as it is written, and folded.
    texts: Vec<(String, String)>,
}

impl Default for Texts {
    fn default() -> Self {
        Self { ids: HashMap::new(), texts: vec![Default::default()] }
    }
}

/// Which texts a search has matched.
pub struct Matches(Vec<bool>);

impl Matches {
    pub fn contains(&self, id: TextId) -> bool {
        self.0[id.0 as usize]
    }
}

impl Texts {
    pub fn add(&mut self, text: String) -> TextId {
        if text.is_empty() {
            return TextId::default();
        }
        *self.ids.entry(text).or_insert_with_key(|text| {
            self.texts.push((text.clone(), fold(text)));
            TextId(self.texts.len() as u32 - 1)
        })
    }

    pub fn get(&self, id: TextId) -> &str {
        &self.texts[id.0 as usize].0
    }

    pub fn folded(&self, id: TextId) -> &str {
        &self.texts[id.0 as usize].1
    }

    pub fn matched(&self, matches: &Matches) -> Vec<&str> {
        self.texts.iter().zip(&matches.0).filter(|pair| *pair.1).map(|pair| pair.0.0.as_str()).collect()
    }

    /// Those in which each word of `query` occurs.
    pub fn holding(&self, query: &str) -> Matches {
        let words = fold(query);
        if words.is_empty() {
            // Some names on servers have no letter at all.
            return Matches(self.texts.iter().map(|text| !query.is_empty() && text.0 == query).collect());
        }
        self.passing(|text| words.split(' ').all(|word| text.contains(word)))
    }

    /// Whole names come before whole words, and those before parts of words, so that Ann is not taken for Anna.
    pub fn closest(&self, query: &str) -> Matches {
        let words = fold(query);
        let has_words = |text: &str| words.split(' ').all(|word| text.split(' ').any(|own| own == word));
        let exact = [self.passing(|text| text == words), self.passing(has_words)];
        exact.into_iter().find(|matches| matches.0.contains(&true)).unwrap_or_else(|| self.holding(query))
    }

    fn passing(&self, test: impl Fn(&str) -> bool) -> Matches {
        Matches(self.texts.iter().map(|text| !text.1.is_empty() && test(&text.1)).collect())
    }
}

/// The words in small letters and without accents. They are sorted, since a surname may stand first or last.
fn fold(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\u{300}'..='\u{36F}' => {}
            // Unicode does not take these apart.
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' | 'ð' => plain.push('d'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            // Kana's voicing marks make other letters.
            '\u{3099}' | '\u{309A}' => plain.push(letter),
            _ => plain.push(if letter.is_alphanumeric() { letter } else { ' ' }),
        }
    }
    let mut words: Vec<_> = plain.split_whitespace().collect();
    words.sort_unstable();
    words.join(" ")
}
