//! The root: its moves, iterative deepening and aspiration windows.

use std::cmp::Reverse;

use super::budget::Trend;
use super::picker::Candidate;
use super::pruning::{Node, NodeKind};
use super::score::{INFINITY, is_loss, is_proven, loss_at, win_at};
use super::searcher::{Line, Resources, Searcher};
use super::{Depth, PLY, Score};
use crate::game::{Game, Point};
use crate::threat::{Cell, CellSet, RuleKind, Threat, for_rule};

/// What a search found.
pub struct Findings {
    /// Starts with the move to play. Empty if every move is a foul.
    pub line: Vec<Point>,
    pub score: Score,
    pub depth: u32,
    pub deepest: u32,
    pub nodes: u64,
}

/// Searches a game that is not over.
pub fn search(game: &Game, resources: Resources) -> Findings {
    for_rule!(game.rule(), search_with(game, resources))
}

fn search_with<R: RuleKind>(game: &Game, resources: Resources) -> Findings {
    let mut root = Root::<R>::new(game, resources);
    root.deepen();
    let Root { searcher, moves, depth, .. } = root;
    Findings {
        line: moves
            .first()
            .map(|best| best.line.iter().map(|cell| cell.point()).collect())
            .unwrap_or_default(),
        score: Score::from_raw(moves.first().map_or(loss_at(1), |best| best.score)),
        depth,
        deepest: depth.max(searcher.deepest as u32),
        nodes: searcher.nodes,
    }
}

/// Iterations spent looking for a quicker win, or a longer defence, once the result is proven.
const ITERATIONS_AFTER_PROOF: u32 = 8;

struct RootMove {
    candidate: Candidate,
    /// From the last time that it was best.
    score: i32,
    line: Line,
    nodes: u64,
    is_refuted: bool,
}

struct Root<'a, R> {
    searcher: Searcher<'a, R>,
    /// Best first.
    moves: Vec<RootMove>,
    threatened: bool,
    /// Of the last whole iteration.
    depth: u32,
}

impl<'a, R: RuleKind> Root<'a, R> {
    fn new(game: &Game, resources: Resources<'a>) -> Self {
        let mut root =
            Self { searcher: Searcher::new(game, resources), moves: Vec::new(), threatened: false, depth: 1 };
        root.searcher.plies[0].eval = root.searcher.evaluate();
        let forced = root.forced_cells(game);
        root.threatened = forced.is_some();
        if let Some(cells) = forced {
            root.add_moves(&cells);
        }
        if root.moves.is_empty() {
            root.add_moves(&root.searcher.position.empty_cells().clone());
        }
        // A static win leads from the start, in case no time is left to search.
        if let Some(win) = root.searcher.position.static_win()
            && let Some(at) = root.moves.iter().position(|root_move| root_move.candidate.cell == win.cell)
        {
            root.moves[at].score = win_at(win.plies);
            root.moves[..=at].rotate_right(1);
        }
        root
    }

    /// The only moves worth a look, if the position narrows them. When none is legal, all are tried.
    fn forced_cells(&mut self, game: &Game) -> Option<CellSet> {
        let position = &mut self.searcher.position;
        let us = position.side();
        if let Some(five) = position.cells_with(us, Threat::Five).first() {
            Some(CellSet::of(five))
        } else if position.has(!us, Threat::Five) {
            let mut blocks = CellSet::default();
            blocks.extend(position.five_blocks().into_iter().flatten());
            // If all is lost, block one five: the opponent may miss the other.
            Some(if blocks.first().is_some() { blocks } else { *position.cells_with(!us, Threat::Five) })
        } else if game.board().stones().next().is_none() {
            Some(CellSet::of(game.size().centre().into()))
        } else if position.static_win().is_some() {
            None
        } else {
            position.defences().map(|defences| defences.cells)
        }
    }

    fn add_moves(&mut self, cells: &CellSet) {
        self.searcher.rate(cells, self.threatened);
        let mut rated = self.searcher.plies[0].moves.to_vec();
        rated.retain(|rated| !self.searcher.is_foul(rated.cell()));
        rated.sort_by_key(|&rated| Reverse(rated));
        self.moves.extend(rated.iter().map(|each| RootMove {
            candidate: Candidate { cell: each.cell(), gap: rated[0].prior() - each.prior() },
            score: self.searcher.plies[0].eval,
            line: Line::from_iter([each.cell()]),
            nodes: 0,
            is_refuted: false,
        }));
    }

    fn deepen(&mut self) {
        let Some(first) = self.moves.first().filter(|first| first.score < win_at(3)) else { return };
        let (mut stable_for, mut proven_for, mut average) = (0, 0, first.score);
        for depth in 1..=self.searcher.with.budget.depth {
            let previous = self.moves[0].candidate.cell;
            self.aspire(depth);
            if self.searcher.stopped {
                break;
            }
            self.depth = depth;
            let best = &self.moves[0];
            log::debug!(
                "depth {depth} score {} best {} nodes {}",
                best.score,
                best.line[0].point(),
                self.searcher.nodes
            );
            stable_for = if best.candidate.cell == previous { stable_for + 1 } else { 0 };
            proven_for = if is_proven(best.score) { proven_for + 1 } else { 0 };
            let best_share = best.nodes as f32 / self.searcher.nodes.max(1) as f32;
            let trend = Trend { stable_for, best_share, score_drop: average - best.score };
            average = i32::midpoint(average, best.score);
            let is_settled = best.score.abs() >= win_at(4) || proven_for > ITERATIONS_AFTER_PROOF;
            if is_settled || self.is_forced() || self.searcher.with.budget.is_spent(&trend) {
                break;
            }
        }
        // The search may have ended between refuting the best move and finding another.
        if self.moves[0].is_refuted
            && let Some(at) = self.moves.iter().position(|root_move| !root_move.is_refuted)
        {
            self.moves[..=at].rotate_right(1);
        }
    }

    /// Whether there is nothing left to choose between.
    fn is_forced(&self) -> bool {
        self.moves.len() == 1
            || (!is_proven(self.moves[0].score) && self.moves[1..].iter().all(|other| other.is_refuted))
    }

    /// Searches with a window around the last score, widening it until the score lies inside.
    fn aspire(&mut self, depth: u32) {
        let guess = self.moves[0].score;
        let mut width =
            if depth < 4 || is_proven(guess) { 2 * INFINITY } else { self.searcher.with.params.aspiration };
        let (mut alpha, mut beta) = ((guess - width).max(-INFINITY), (guess + width).min(INFINITY));
        loop {
            let score = self.search_moves(alpha, beta, depth as Depth * PLY);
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

    /// One pass over the moves. Each that raises alpha goes to the front.
    fn search_moves(&mut self, alpha: i32, beta: i32, depth: Depth) -> i32 {
        let (threatened, table_move, excluded) = (self.threatened, Cell::NONE, Cell::NONE);
        let mut node = Node {
            alpha,
            beta,
            depth,
            kind: NodeKind::Pv,
            improving: true,
            threatened,
            table_move,
            excluded,
        };
        let mut best_score = -INFINITY;
        for at in 0..self.moves.len() {
            let root_move = &mut self.moves[at];
            if root_move.is_refuted && !is_loss(node.alpha) && at > 0 {
                continue;
            }
            let nodes_before = self.searcher.nodes;
            let mut score = self.searcher.search_move(&node, root_move.candidate, at as i32 + 1, 0);
            root_move.nodes += self.searcher.nodes - nodes_before;
            if self.searcher.stopped {
                break;
            }
            // A proof from an earlier iteration stands, even if this one prunes its way past it.
            let is_reproven = !super::score::is_win(root_move.score) || score >= root_move.score;
            if !is_reproven {
                score = root_move.score;
            }
            root_move.is_refuted |= is_loss(score);
            best_score = best_score.max(score);
            if score > node.alpha {
                if is_reproven {
                    self.searcher.extend_line(root_move.candidate.cell);
                    (root_move.score, root_move.line) = (score, self.searcher.plies[0].line.clone());
                }
                self.moves[..=at].rotate_right(1);
                node.alpha = score;
                if score >= beta {
                    break;
                }
            }
        }
        best_score
    }
}
