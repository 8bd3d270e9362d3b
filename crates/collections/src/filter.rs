//! Choosing games by their headings.

use std::cmp::Reverse;

use crate::collection::Entry;
use crate::texts::Matches;
use crate::{CollectedGame, Collection, Date};
use fivefold_records::GameResult;
use fivefold_rules::opening::{OpeningName, OpeningRule};
use fivefold_rules::{Color, Game, Point, Rule, Size};

/// What a game must have. The default lets all pass.
///
/// Names match whatever their case, accents and order of words. A whole name is preferred to whole words of one,
/// and those to parts of words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// On either side.
    pub player: Option<String>,
    /// The player's, after any swap.
    pub color: Option<Color>,
    /// On the other side.
    pub opponent: Option<String>,
    /// Words in the event's name.
    pub event: Option<String>,
    /// The earliest. A game with no date fails, and one with only a year passes if any day of it would.
    pub since: Option<Date>,
    /// The latest, likewise.
    pub until: Option<Date>,
    /// How it ended.
    pub result: Option<ResultFilter>,
    /// A game that states no rule passes.
    pub rule: Option<Rule>,
    /// Of the board.
    pub size: Option<Size>,
    /// One that [`OpeningRule`] knows, in any spelling, or else words in the name of the game's rule.
    pub opening_rule: Option<String>,
    /// See [`opening_named`].
    pub opening: Option<OpeningName>,
}

/// A result. As text it is its name in small letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum ResultFilter {
    /// Black won.
    Black,
    /// White won.
    White,
    /// Neither did.
    Draw,
    /// The player won.
    Win,
    /// The player lost.
    Loss,
}

/// One of the 26 openings, by a code such as `D4` or a name such as `Kagetsu`.
pub fn opening_named(text: &str) -> Option<OpeningName> {
    let size = Size::default();
    let near =
        |point: &Point| point.x.abs_diff(size.centre().x) <= 2 && point.y.abs_diff(size.centre().y) <= 2;
    let points = || size.points().filter(near);
    let starts = points().flat_map(|second| points().map(move |third| [size.centre(), second, third]));
    let mut names =
        starts.filter_map(|moves| OpeningName::of(&Game::from_moves(Rule::default(), size, &moves).ok()?));
    names.find(|name| {
        [&name.to_string(), name.japanese()].iter().any(|own| own.eq_ignore_ascii_case(text.trim()))
    })
}

/// The games of a collection that pass a [`Filter`].
#[derive(Clone, Debug)]
pub struct Selection<'a> {
    collection: &'a Collection,
    /// Each game's index, and which colours the player had.
    games: Vec<(u32, [bool; 2])>,
    names: [Vec<&'a str>; 2],
}

impl Collection {
    /// The games that pass `filter`.
    pub fn select(&self, filter: &Filter) -> Selection<'_> {
        let closest = |name: &Option<String>| name.as_deref().map(|name| self.players.closest(name));
        let holding = |words: &Option<String>| words.as_deref().map(|words| self.texts.holding(words));
        let test = Test {
            filter,
            names: [closest(&filter.player), closest(&filter.opponent)],
            events: holding(&filter.event),
            opening_rule: filter.opening_rule.as_deref().and_then(|name| name.parse().ok()),
            rule_names: holding(&filter.opening_rule),
        };
        let passing = (0..).zip(&self.entries).filter(|(_, entry)| test.fits_heading(entry));
        let sided =
            passing.map(|(index, entry)| (index, Color::BOTH.map(|side| test.fits_side(entry, side))));
        let games = sided.filter(|(_, sides)| sides.contains(&true)).collect();
        let names =
            test.names.map(|names| names.map(|names| self.players.matched(&names)).unwrap_or_default());
        Selection { collection: self, games, names }
    }
}

impl<'a> Selection<'a> {
    /// The number of games.
    pub fn len(&self) -> usize {
        self.games.len()
    }

    /// Whether none passed.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// In the collection's order.
    pub fn games(&self) -> impl Iterator<Item = CollectedGame<'a>> {
        self.games_with_sides().map(|(game, _)| game)
    }

    /// Each with whether Black and whether White is the player. If the filter tells no side apart, both are.
    pub fn games_with_sides(&self) -> impl Iterator<Item = (CollectedGame<'a>, [bool; 2])> {
        let collection = self.collection;
        self.games
            .iter()
            .map(move |&(index, sides)| (CollectedGame { collection, index: index as usize }, sides))
    }

    /// The names in the collection that were taken for the player.
    pub fn players(&self) -> &[&'a str] {
        &self.names[0]
    }

    /// Those that were taken for the opponent.
    pub fn opponents(&self) -> &[&'a str] {
        &self.names[1]
    }

    /// Each size of board with its number of games, the commonest first.
    pub fn sizes(&self) -> Vec<(Size, usize)> {
        let mut sizes: Vec<(Size, usize)> = Vec::new();
        for game in self.games() {
            match sizes.iter_mut().find(|known| known.0 == game.size()) {
                Some(known) => known.1 += 1,
                None => sizes.push((game.size(), 1)),
            }
        }
        sizes.sort_by_key(|known| Reverse(known.1));
        sizes
    }
}

/// A filter with its names looked up.
struct Test<'a> {
    filter: &'a Filter,
    /// The player's and the opponent's.
    names: [Option<Matches>; 2],
    events: Option<Matches>,
    opening_rule: Option<OpeningRule>,
    rule_names: Option<Matches>,
}

impl Test<'_> {
    fn fits_heading(&self, entry: &Entry) -> bool {
        let Filter { since, until, rule, size, opening, .. } = *self.filter;
        let facts = entry.facts;
        let has_opening_rule = match self.opening_rule {
            Some(wanted) => facts.opening_rule == Some(wanted),
            None => self.rule_names.as_ref().is_none_or(|names| names.contains(entry.rule_name)),
        };
        has_opening_rule
            && self.events.as_ref().is_none_or(|events| events.contains(entry.event))
            && since.is_none_or(|since| entry.date.is_some_and(|date| since.starts_by_end_of(date)))
            && until.is_none_or(|until| entry.date.is_some_and(|date| date.starts_by_end_of(until)))
            && rule.zip(facts.rule).is_none_or(|(wanted, stated)| wanted == stated)
            && size.is_none_or(|size| size == facts.size)
            && opening.is_none_or(|opening| facts.opening == Some(opening))
    }

    /// Whether the game passes with the player as `side`.
    fn fits_side(&self, entry: &Entry, side: Color) -> bool {
        let is_named = |names: &Option<Matches>, color: Color| {
            names.as_ref().is_none_or(|names| names.contains(entry.players[color.index()]))
        };
        let result = self.filter.result.map(|wanted| match wanted {
            ResultFilter::Black => GameResult::Win(Color::Black),
            ResultFilter::White => GameResult::Win(Color::White),
            ResultFilter::Draw => GameResult::Draw,
            ResultFilter::Win => GameResult::Win(side),
            ResultFilter::Loss => GameResult::Win(!side),
        });
        is_named(&self.names[0], side)
            && is_named(&self.names[1], !side)
            && self.filter.color.is_none_or(|color| color == side)
            && result.is_none_or(|result| entry.facts.result == Some(result))
    }
}
