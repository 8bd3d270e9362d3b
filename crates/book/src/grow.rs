//! Growing a database by drop-out expansion: the next position to search is the one that costs least to reach,
//! where each move costs a little, and what it gives away against the best.
//!
//! Every searched position keeps one scored move that is still a leaf. It stands for all the moves that are
//! not in the database, so that backing up never misses a better one. All this can be read from the entries,
//! and so a later run goes on where an earlier one stopped.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::entry::{SURE, a_ply_earlier};
use super::error::Result;
use super::position::{Key, Position};
use super::{Book, Entry};
use fivefold_engine::{AnalysisOptions, Engine, Limits, Observer};
use fivefold_rules::{Game, Point};

/// The moves that one search adds.
const LINES: usize = 3;
/// On the scale of scores. More makes the tree wider, and less makes it deeper.
const PLY_COST: i32 = 30;
/// What a move with no score is taken to give away. Somebody has thought it worth entering.
const UNSCORED_COST: i32 = 60;

struct Node {
    key: Key,
    /// One way here from the root.
    line: Vec<Point>,
    entry: Entry,
    parents: Vec<usize>,
    /// `None` until it is looked at.
    children: Option<Vec<usize>>,
    /// Its score is that of its best child, so the children may change it.
    is_searched: bool,
    /// A search has no other move to add.
    is_exhausted: bool,
}

/// The part of a database that the growth has looked at.
pub struct Grower {
    root: Game,
    nodes: Vec<Node>,
    numbers: HashMap<Key, usize>,
}

impl Grower {
    /// Starts from `root`.
    pub fn new(book: &Book, root: &Game) -> Result<Self> {
        let mut grower = Self { root: root.clone(), nodes: Vec::new(), numbers: HashMap::new() };
        grower.add(book, Position::of(root)?.key()?, Vec::new());
        Ok(grower)
    }

    /// Searches one position, and returns the moves that lead to it. `None` if all is decided, or it was stopped.
    pub fn step(
        &mut self,
        book: &mut Book,
        engine: &mut Engine,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Option<Vec<Point>>> {
        while let Some(number) = self.cheapest(book)? {
            let game = self.game(number);
            let position = Position::of(&game)?;
            let mut keys: Vec<_> =
                self.scored_children(number).map(|child| Some(child.key.clone())).collect();
            let mut is_new = |point: &Point| {
                let key = position.key_after(*point);
                let is_new = game.is_legal(*point) && !keys.contains(&key);
                keys.push(key);
                is_new
            };
            let points: Vec<_> = game.board().empty_points().collect();
            let (open, excluded): (Vec<_>, Vec<_>) =
                points.into_iter().rev().partition(|point| is_new(point));
            let options = AnalysisOptions::new().lines(LINES).exclude(excluded);
            let search =
                (!open.is_empty()).then(|| engine.analyze_with(&game, limits, &options, observer).ok());
            if observer.should_stop() {
                return Ok(None);
            }
            let analysis = search.flatten();
            let known = self.scored_children(number).count();
            if let Some(analysis) = &analysis {
                book.store(&game, analysis, false)?;
            }
            self.load_children(book, number)?;
            let is_all_lost = analysis.as_ref().is_none_or(|found| found.score.to_raw() <= -SURE);
            let is_fruitless = self.scored_children(number).count() == known;
            self.nodes[number].is_searched = true;
            self.nodes[number].is_exhausted = is_all_lost || is_fruitless;
            self.back_up(book, number, is_all_lost)?;
            if analysis.is_some() {
                return Ok(Some(self.nodes[number].line.clone()));
            }
        }
        Ok(None)
    }

    /// Dijkstra's search for a position that needs more moves.
    fn cheapest(&mut self, book: &Book) -> Result<Option<usize>> {
        let mut is_seen = Vec::new();
        let mut heap = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((cost, number))) = heap.pop() {
            is_seen.resize(self.nodes.len(), false);
            let entry = &self.nodes[number].entry;
            let is_closed = entry.is_decided() || (number != 0 && entry.letter() == Some('x'));
            if std::mem::replace(&mut is_seen[number], true) || is_closed {
                continue;
            }
            self.look_at(book, number)?;
            let children = self.nodes[number].children.clone().unwrap_or_default();
            let mut has_leaf = false;
            for &child in &children {
                let entry = &self.nodes[child].entry;
                if !has_leaf && entry.worth().is_some() && !entry.is_decided() {
                    self.look_at(book, child)?;
                    has_leaf = !self.nodes[child].is_searched;
                }
            }
            let node = &self.nodes[number];
            if !(node.is_exhausted || node.is_searched && has_leaf) {
                return Ok(Some(number));
            }
            let best = self.best_worth(number).unwrap_or(0);
            for child in children {
                let worth = self.nodes[child].entry.worth().map(a_ply_earlier);
                heap.push(Reverse((
                    cost + PLY_COST + worth.map_or(UNSCORED_COST, |worth| best - worth),
                    child,
                )));
            }
        }
        Ok(None)
    }

    fn look_at(&mut self, book: &Book, number: usize) -> Result<()> {
        if self.nodes[number].children.is_none() {
            self.load_children(book, number)?;
            // A child alone proves nothing, since another move order may have led to it.
            let best = self.best_worth(number);
            self.nodes[number].is_searched = best.is_some() && best == self.nodes[number].entry.worth();
        }
        Ok(())
    }

    fn load_children(&mut self, book: &Book, number: usize) -> Result<()> {
        let game = self.game(number);
        let position = Position::of(&game)?;
        let mut children = Vec::new();
        for known in book.distinct_moves(&game) {
            let Some((key, entry)) = position.key_after(known.point).zip(known.entry) else { continue };
            let child = self.add(book, key, [&self.nodes[number].line[..], &[known.point]].concat());
            self.nodes[child].entry = entry;
            if !self.nodes[child].parents.contains(&number) {
                self.nodes[child].parents.push(number);
            }
            children.push(child);
        }
        self.nodes[number].children = Some(children);
        Ok(())
    }

    fn add(&mut self, book: &Book, key: Key, line: Vec<Point>) -> usize {
        *self.numbers.entry(key.clone()).or_insert_with(|| {
            let entry = book.get(&key).unwrap_or_default();
            let parents = Vec::new();
            self.nodes.push(Node {
                key,
                line,
                entry,
                parents,
                children: None,
                is_searched: false,
                is_exhausted: false,
            });
            self.nodes.len() - 1
        })
    }

    /// Negamax from `start` towards the root. `is_all_lost` says that its unlisted moves all lose.
    fn back_up(&mut self, book: &mut Book, start: usize, is_all_lost: bool) -> Result<()> {
        let mut waiting = vec![start];
        while let Some(number) = waiting.pop() {
            // A move may have been added through another order since.
            self.load_children(book, number)?;
            let Some(best) = self.best_worth(number) else { continue };
            // Only its own search can tell that a position is lost; it has no leaf now, so it will get one.
            if best <= -SURE && !(number == start && is_all_lost) {
                self.nodes[number].is_exhausted &= number == start;
                continue;
            }
            let deepest = self.scored_children(number).map(|child| child.entry.depth).max().unwrap_or(0);
            let backed_up = Entry::scored(best, (deepest + 1).min(Entry::MAX_DEPTH));
            let node = &mut self.nodes[number];
            book.update(node.key.clone(), |entry| entry.learn_from(&backed_up))?;
            let entry = book.get(&node.key).unwrap_or_default();
            if std::mem::replace(&mut node.entry, entry) != node.entry {
                let parents = node.parents.clone();
                waiting.extend(parents.into_iter().filter(|&parent| self.nodes[parent].is_searched));
            }
        }
        Ok(())
    }

    fn scored_children(&self, number: usize) -> impl Iterator<Item = &Node> {
        let children = self.nodes[number].children.iter().flatten();
        children.map(|&child| &self.nodes[child]).filter(|child| child.entry.worth().is_some())
    }

    fn best_worth(&self, number: usize) -> Option<i32> {
        self.scored_children(number).filter_map(|child| child.entry.worth()).map(a_ply_earlier).max()
    }

    fn game(&self, number: usize) -> Game {
        let mut game = self.root.clone();
        // Each move was legal when the line was made.
        let _ = self.nodes[number].line.iter().try_for_each(|&point| game.play(point));
        game
    }
}
