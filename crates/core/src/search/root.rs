//! The root: iterative deepening, aspiration windows and several lines.

use std::cmp::Reverse;

use super::budget::Trend;
use super::calibration::{reported_percent, scaled};
use super::pruning::{Node, NodeKind};
use super::root_move::RootMove;
use super::score::{INFINITY, is_loss, is_proven, is_win, win_at};
use super::searcher::{Resources, Searcher};
use super::table::Bound;
use super::work_sharing::Postponed;
use super::{Depth, PLY, Query, Score, SearchResult, Variation};
use crate::eval::VALUE_UNIT;
use crate::threat::{RuleKind, Threat, for_rule};
use fivefold_rules::Game;

/// Searches a game that is not over, on this thread.
pub fn search(game: &Game, query: &Query, resources: Resources) -> SearchResult {
    for_rule!(game.rule(), search_with(game, query, resources))
}

fn search_with<R: RuleKind>(game: &Game, query: &Query, resources: Resources) -> SearchResult {
    let mut searcher = Searcher::<R>::new(game, resources);
    searcher.allows_passes = query.allows_passes;
    searcher.plies[0].eval = searcher.evaluate().value;
    let (moves, threatened) = searcher.root_moves(game, query);
    let lines = moves.len().min(query.extra_lines.saturating_add(1));
    let percent = if query.is_uncalibrated { 100 } else { reported_percent(game.rule()) };
    let may_prune = lines == 1 && !threatened && query.banned.is_empty() && query.variety_seed.is_none();
    let mut root =
        Root { searcher, moves, lines, threatened, may_prune, percent, depth: 1, is_cut_short: false };
    root.deepen();
    search_result(&root.moves, root.lines, percent, &root.counts())
}

/// Iterations spent looking for a quicker win, or a longer defence, once the result is proven.
const ITERATIONS_AFTER_PROOF: u32 = 8;
/// The last move standing is played at once only above this score; below it, it may be the quickest loss.
const HOPELESS: i32 = -3 * VALUE_UNIT;
/// A look at every move takes some hundreds of nodes an iteration. Up to this many, the unlikely ones are skipped.
const PRUNED_NODES: u64 = 10_000;

struct Root<'a, R> {
    searcher: Searcher<'a, R>,
    /// Best first.
    moves: Vec<RootMove>,
    /// How many of them need an exact score. After a stop in the first iteration, how many have one.
    lines: usize,
    threatened: bool,
    /// Only the best of many moves is wanted, and the policy knows what to choose from.
    may_prune: bool,
    /// The scale of reported scores.
    percent: i32,
    /// Of the last whole iteration.
    depth: u32,
    is_cut_short: bool,
}

impl<R: RuleKind> Root<'_, R> {
    fn deepen(&mut self) {
        let Some(first) = self.moves.first().filter(|first| self.lines > 1 || first.score < win_at(3)) else {
            return;
        };
        let mut stable_for = 0;
        let mut proven_for = 0;
        let mut average = first.score;
        let budget = self.searcher.shared.budget;
        let stored_score = if budget.saves_time { self.stored_score_of_only_move() } else { None };
        for depth in 1..=budget.depth {
            let previous = self.moves[0].candidate.cell;
            if !self.iterate(depth) {
                break;
            }
            let best = &self.moves[0];
            let lines = &self.moves[..self.lines];
            stable_for = if best.candidate.cell == previous { stable_for + 1 } else { 0 };
            proven_for = if lines.iter().all(|line| is_proven(line.score)) { proven_for + 1 } else { 0 };
            let best_share = best.nodes as f32 / self.searcher.nodes.max(1) as f32;
            let trend = Trend { stable_for, best_share, score_drop: average - best.score };
            average = i32::midpoint(average, best.score);
            let is_settled =
                lines.iter().all(|line| line.score.abs() >= win_at(4)) || proven_for > ITERATIONS_AFTER_PROOF;
            let is_answered = is_settled || (budget.until_proven && proven_for > 0);
            let is_forced = budget.saves_time && self.is_forced();
            self.is_cut_short = is_forced && proven_for == 0;
            if is_answered || is_forced || budget.is_spent(&trend) {
                break;
            }
        }
        if let Some(score) = stored_score.filter(|_| self.is_cut_short) {
            self.moves[0].score = shifted(score, self.moves[0].bonus);
        }
        self.moves[..self.lines].sort_by_key(|root_move| Reverse(root_move.score));
        // The search may have ended between refuting the best move and finding another.
        if self.moves[0].is_refuted {
            self.replace_refuted_best();
        }
        for line in &mut self.moves[..self.lines] {
            if line.is_refuted && is_loss(line.latest_score) && !is_loss(line.score) {
                line.score = line.latest_score;
                line.line.truncate(1);
            }
        }
    }

    /// What an earlier search left in the table. It says more than the one iteration that a forced move gets in play.
    fn stored_score_of_only_move(&self) -> Option<i32> {
        let [only] = &self.moves[..] else { return None };
        let key = self.searcher.position.key_after(only.candidate.cell);
        let entry = self.searcher.shared.table.probe(key, 1)?;
        (entry.bound == Bound::Exact || entry.proves(entry.score > 0)).then_some(-entry.score)
    }

    /// Puts first a move that may hold. Its score as the best is old, or was never searched, so it gets its latest.
    fn replace_refuted_best(&mut self) {
        let at = self.moves.iter().position(|root_move| !root_move.is_refuted);
        if at.is_none() && is_loss(self.moves[0].score) {
            return;
        }
        self.moves[..=at.unwrap_or(0)].rotate_right(1);
        let best = &mut self.moves[0];
        if best.latest_score > -INFINITY {
            best.score = best.latest_score;
        }
    }

    /// False if the search was stopped meanwhile.
    fn iterate(&mut self, depth: u32) -> bool {
        for line in 0..self.lines {
            self.aspire(line, depth);
            if self.searcher.stopped {
                if depth == 1 {
                    self.lines = line.max(1);
                }
                return false;
            }
            self.moves[..=line].sort_by_key(|root_move| Reverse(root_move.score));
        }
        self.depth = depth;
        if let Some(on_depth) = self.searcher.shared.on_depth {
            on_depth(search_result(&self.moves, self.lines, self.percent, &self.counts()));
        }
        true
    }

    /// Whether there is nothing left to choose between.
    fn is_forced(&self) -> bool {
        let [best, others @ ..] = &self.moves[..] else { return true };
        let is_playable = self.lines == 1 && best.score > HOPELESS && !is_win(best.score);
        others.is_empty() || (is_playable && others.iter().all(|other| other.is_refuted))
    }

    /// Finds the best move from `first` on, with a window around the last score that widens as needed.
    fn aspire(&mut self, first: usize, depth: u32) {
        let guess = self.moves[first].score;
        let mut width =
            if depth < 4 || is_proven(guess) { 2 * INFINITY } else { self.searcher.shared.params.aspiration };
        let mut alpha = (guess - width).max(-INFINITY);
        let mut beta = (guess + width).min(INFINITY);
        let depth = PLY + (depth as Depth - 1) * self.searcher.shared.params.iteration_depth;
        loop {
            let score = self.search_moves(first, alpha, beta, depth);
            width = if is_proven(score) { 2 * INFINITY } else { width * 2 };
            if self.searcher.stopped || (alpha < score && score < beta) {
                return;
            } else if score <= alpha {
                alpha = (score - width).max(-INFINITY);
            } else {
                beta = (score + width).min(INFINITY);
            }
        }
    }

    /// One pass over the moves from `first` on. Each that raises alpha moves up to that place.
    fn search_moves(&mut self, first: usize, alpha: i32, beta: i32, depth: Depth) -> i32 {
        let mut node = Node {
            improving: true,
            threatened: self.threatened,
            ..Node::new(alpha, beta, depth, NodeKind::Pv)
        };
        let prunes = self.may_prune && self.searcher.nodes < PRUNED_NODES;
        let gap_limit = if prunes { node.gap_limit(self.searcher.shared.params) } else { i32::MAX };
        let mut best_score = -INFINITY;
        let mut postponed = Postponed::default();
        let mut unseen = (first..self.moves.len()).zip(1..).peekable();
        loop {
            let (at, count) = if let Some((candidate, count)) =
                postponed.take(&self.searcher, unseen.peek().is_none())
            {
                // A better move may have pushed it down meanwhile.
                (self.moves.iter().take_while(|each| each.candidate.cell != candidate.cell).count(), count)
            } else {
                let Some((at, count)) = unseen.next() else { break };
                let is_hopeless = self.moves[at].is_refuted && !is_loss(node.alpha) && at > first;
                let is_unlikely = self.moves[at].candidate.gap > gap_limit && !is_proven(best_score);
                if is_hopeless
                    || is_unlikely
                    || postponed.keeps(&self.searcher, &node, self.moves[at].candidate, count)
                {
                    continue;
                }
                (at, count)
            };
            let Some(found) = self.search_move(at, count, &node) else { break };
            let root_move = &mut self.moves[at];
            // A proof from an earlier iteration stands, even if this one prunes its way past it.
            let score = if is_win(root_move.score) { found.max(root_move.score) } else { found };
            root_move.latest_score = score;
            root_move.is_refuted |= is_loss(score);
            best_score = best_score.max(score);
            if score > node.alpha {
                if score == found {
                    self.searcher.extend_line(root_move.candidate.cell);
                    (root_move.score, root_move.line) = (score, self.searcher.plies[0].line.clone());
                }
                self.moves[first..=at].rotate_right(1);
                node.alpha = score;
                if score >= beta {
                    break;
                }
            }
        }
        best_score
    }

    /// The score of the move `at`, the `count`th tried, with its bonus. `None` if the search was stopped.
    fn search_move(&mut self, at: usize, count: i32, node: &Node) -> Option<i32> {
        let searcher = &mut self.searcher;
        let root_move = &mut self.moves[at];
        if searcher.position.threat(root_move.candidate.cell, searcher.position.side()) == Threat::Five {
            searcher.plies[1].line.clear();
            return Some(win_at(1));
        }
        let [alpha, beta] = [node.alpha, node.beta].map(|bound| shifted(bound, -root_move.bonus));
        let node = Node { alpha, beta, ..*node };
        let nodes_before = searcher.nodes;
        let score = searcher.search_move(&node, root_move.candidate, count, 0);
        root_move.nodes += searcher.nodes - nodes_before;
        (!searcher.stopped).then(|| shifted(score, root_move.bonus))
    }

    fn counts(&self) -> SearchResult {
        let depth = self.depth;
        let nodes = self.searcher.nodes;
        SearchResult {
            depth,
            deepest: depth.max(self.searcher.deepest as u32),
            nodes,
            is_cut_short: self.is_cut_short,
            ..SearchResult::default()
        }
    }
}

fn shifted(score: i32, amount: i32) -> i32 {
    if is_proven(score) { score } else { score + amount }
}

fn search_result(moves: &[RootMove], lines: usize, percent: i32, counts: &SearchResult) -> SearchResult {
    let variation = |root_move: &RootMove| Variation {
        score: scaled(Score::from_raw(shifted(root_move.score, -root_move.bonus)), percent),
        moves: root_move.line.iter().map(|cell| cell.point()).collect(),
    };
    let refuted = moves
        .iter()
        .filter(|root_move| root_move.is_refuted)
        .map(|root_move| root_move.candidate.cell.point());
    SearchResult {
        lines: moves[..lines].iter().map(variation).collect(),
        refuted: refuted.collect(),
        ..*counts
    }
}
