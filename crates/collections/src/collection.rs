//! The games in a few flat arrays, each game once.

use std::collections::HashMap;
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;

use crate::line::{Line, Turn};
use crate::scanned::Facts;
use crate::texts::{TextId, Texts};
use crate::{CollectedGame, Date, Scanned};
use fivefold_records::{Record, RecordError};

/// The headings and main lines of many games, in about 300 bytes each. A search reads them all, so there is no index.
#[derive(Default)]
pub struct Collection {
    pub(crate) entries: Vec<Entry>,
    turns: Vec<Turn>,
    pub(crate) sources: String,
    pub(crate) players: Texts,
    /// Events, dates, rounds and the names of rules.
    pub(crate) texts: Texts,
    /// The latest entry with each hash of players and turns.
    latest: HashMap<u64, u32>,
    repeats: usize,
}

pub(crate) struct Entry {
    pub facts: Facts,
    pub players: [TextId; 2],
    pub event: TextId,
    pub date_text: TextId,
    pub date: Option<Date>,
    pub round: TextId,
    pub rule_name: TextId,
    pub source: Range<usize>,
    turns: Range<usize>,
    /// The entry before it with the same hash.
    earlier: Option<u32>,
}

impl Collection {
    /// With no games.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a record's main line under the name of its `source`. False if the game is there already.
    ///
    /// It is there if a game has the same players, board and moves, in any orientation, and nothing that both state
    /// differs: rule, result, date, event or round. That game then gains what only this record states.
    ///
    /// # Errors
    /// As [`Scanned::new`].
    pub fn add(&mut self, record: &Record, source: &str) -> Result<bool, RecordError> {
        Ok(self.insert(Scanned::new(record)?, source))
    }

    /// The second half of [`Collection::add`].
    pub fn insert(&mut self, game: Scanned, source: &str) -> bool {
        let players = game.players.map(|name| self.players.add(name));
        let hash = self.latest.hasher().hash_one((game.hash, players.map(|id| self.players.folded(id))));
        let entry = Entry {
            facts: game.facts,
            players,
            event: self.texts.add(game.event),
            date: Date::find(&game.date),
            date_text: self.texts.add(game.date),
            round: self.texts.add(game.round),
            rule_name: self.texts.add(game.rule_name),
            source: self.sources.len()..self.sources.len() + source.len(),
            turns: self.turns.len()..self.turns.len() + game.turns.len(),
            earlier: self.latest.get(&hash).copied(),
        };
        let mut alike = std::iter::successors(entry.earlier, |&at| self.entries[at as usize].earlier);
        if let Some(at) = alike.find(|&at| self.is_same(&self.entries[at as usize], &entry, &game.turns)) {
            self.entries[at as usize].learn_from(&entry);
            self.repeats += 1;
            return false;
        }
        self.latest.insert(hash, self.entries.len() as u32);
        self.entries.push(entry);
        self.turns.extend(game.turns);
        self.sources.push_str(source);
        true
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many games were there already when they were added.
    pub fn repeats(&self) -> usize {
        self.repeats
    }

    /// The game with that [index](CollectedGame::index).
    pub fn get(&self, index: usize) -> Option<CollectedGame<'_>> {
        (index < self.len()).then_some(CollectedGame { collection: self, index })
    }

    /// In the order in which they were added.
    pub fn games(&self) -> impl Iterator<Item = CollectedGame<'_>> {
        (0..self.len()).map(|index| CollectedGame { collection: self, index })
    }

    pub(crate) fn line(&self, entry: &Entry) -> Line<'_> {
        entry.facts.line(&self.turns[entry.turns.clone()])
    }

    fn is_same(&self, old: &Entry, new: &Entry, new_turns: &[Turn]) -> bool {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_none_or(|(a, b)| a == b)
        }
        let text = |id: TextId| (!id.is_empty()).then(|| self.texts.folded(id));
        let players = |entry: &Entry| entry.players.map(|id| self.players.folded(id));
        let shape = |entry: &Entry| (entry.facts.size, entry.facts.set_up, entry.facts.to_move);
        agree(text(old.round), text(new.round))
            && old.date.zip(new.date).is_none_or(|(a, b)| a.overlaps(b))
            && agree(text(old.event), text(new.event))
            && agree(old.facts.rule, new.facts.rule)
            && agree(old.facts.result, new.facts.result)
            && (players(old), shape(old)) == (players(new), shape(new))
            && self.line(old).canonical() == new.facts.line(new_turns).canonical()
    }
}

impl Entry {
    fn learn_from(&mut self, other: &Self) {
        let texts = [
            (&mut self.event, other.event),
            (&mut self.round, other.round),
            (&mut self.rule_name, other.rule_name),
        ];
        texts.into_iter().filter(|(own, _)| own.is_empty()).for_each(|(own, theirs)| *own = theirs);
        // Of two dates that overlap, the more exact is the greater.
        if other.date > self.date {
            (self.date, self.date_text) = (other.date, other.date_text);
        }
        let facts = &mut self.facts;
        facts.rule = facts.rule.or(other.facts.rule);
        facts.result = facts.result.or(other.facts.result);
        facts.opening_rule = facts.opening_rule.or(other.facts.opening_rule);
        facts.given = facts.given.max(other.facts.given);
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collection").field("games", &self.len()).finish_non_exhaustive()
    }
}
