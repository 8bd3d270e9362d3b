//! Work sharing on one thread, so that it repeats: a second search runs while the first search is asked whether to stop.

use fastrand::Rng;

use super::claims::Claims;
use super::move_loop::{MoveLoop, Next};
use super::picker::Picker;
use super::pruning::{Node, NodeKind};
use super::searcher::Searcher;
use super::shortlists::Shortlist;
use super::table::{Bound, Entry};
use super::*;
use crate::clock::Instant;
use crate::eval::{EvalConfig, RatedMove, StaticEval};
use crate::threat::{Cell, FreestyleKind, Position};
use fivefold_rules::testing::lively_game;
use fivefold_rules::{Game, Point, Rule, Size, parse_moves};

struct Shared {
    table: TranspositionTable,
    claims: Claims,
}

impl Shared {
    fn new() -> Self {
        Self { table: TranspositionTable::new(1 << 22).unwrap(), claims: Claims::default() }
    }

    fn with_resources<T>(
        &self,
        game: &Game,
        (depth, nodes): (u32, u64),
        should_stop: &mut dyn FnMut() -> bool,
        work: impl FnOnce(Resources) -> T,
    ) -> T {
        let budget = &Budget {
            started: Instant::now(),
            target: None,
            maximum: None,
            nodes,
            depth,
            until_proven: true,
            saves_time: false,
        };
        let tuning = Tuning::default();
        let eval_config = &EvalConfig::default();
        let history = &mut History::default();
        let table = &self.table;
        let params = tuning.for_rule(game.rule());
        let claims = Some(&self.claims);
        work(Resources { table, params, budget, eval_config, history, should_stop, on_depth: None, claims })
    }

    fn search(
        &self,
        game: &Game,
        depth: u32,
        nodes: u64,
        should_stop: &mut dyn FnMut() -> bool,
    ) -> SearchResult {
        self.with_resources(game, (depth, nodes), should_stop, |resources| {
            root::search(game, &Query::default(), resources)
        })
    }
}

fn quiet_game(rule: Rule) -> Game {
    Game::from_moves(rule, Size::default(), &parse_moves("l7l8l10k7").unwrap()).unwrap()
}

fn quiet_node() -> Node {
    Node { improving: true, ..Node::new(0, 1, 4 * PLY, NodeKind::All) }
}

fn assert_playable(game: &Game, found: &SearchResult) {
    let mut game = game.clone();
    for &point in &found.lines[0].moves {
        assert!(game.is_legal(point), "{found:?} {game:?}");
        game.play(point).unwrap();
    }
}

#[test]
fn a_latecomer_takes_the_line_from_the_table() {
    for game in Rule::ALL.map(quiet_game) {
        let shared = Shared::new();
        let [first, second] = [(); 2].map(|()| shared.search(&game, 12, u64::MAX, &mut || false));
        assert!(second.depth == 12 && second.nodes < first.nodes / 2, "{first:?} {second:?}");
        assert!(second.lines[0].moves.len() >= 5, "{second:?}");
        assert_playable(&game, &second);
    }
}

#[test]
fn a_thread_leaves_a_node_only_once_another_has_answered_it() {
    let game = quiet_game(Rule::Freestyle);
    let cell = Cell::from(parse_moves("j6").unwrap()[0]);
    let key = Position::<FreestyleKind>::new(&game).key_after(cell);
    for (bound, depth, answers) in
        [(Bound::Exact, 60, true), (Bound::Exact, 59, false), (Bound::Lower, 60, false)]
    {
        let shared = Shared::new();
        let mut polls = 0;
        let teammate = &mut || {
            polls += 1;
            if polls == 100 {
                shared.table.store(
                    key,
                    1,
                    Entry {
                        best: Cell::NONE,
                        score: 77,
                        eval: StaticEval::default(),
                        depth: depth * PLY,
                        bound,
                        is_pressed: false,
                    },
                );
            }
            false
        };
        shared.with_resources(&game, (1, 5000), teammate, |resources| {
            let mut searcher = Searcher::<FreestyleKind>::new(&game, resources);
            let score = searcher.after(cell, |next| next.search(-900, 900, 60 * PLY, NodeKind::Pv));
            assert_eq!((score == 77, searcher.nodes < 1000, !searcher.stopped), (answers, answers, answers));
        });
    }
}

#[test]
fn a_slightly_shallower_result_settles_a_node() {
    let game = quiet_game(Rule::Freestyle);
    let cell = Cell::from(parse_moves("j6").unwrap()[0]);
    let key = Position::<FreestyleKind>::new(&game).key_after(cell);
    for (in_team, stored, asked, settles) in [
        (true, 4 * PLY, 4 * PLY + PLY / 2, true),
        (true, 4 * PLY, 4 * PLY + PLY / 2 + 1, false),
        (true, 0, 1, false),
        (false, 4 * PLY, 4 * PLY + PLY / 2, true),
        (false, 4 * PLY, 4 * PLY + PLY / 2 + 1, false),
        (false, 0, 1, false),
    ] {
        let shared = Shared::new();
        let entry = Entry {
            best: Cell::NONE,
            score: 2000,
            // Higher, so that a cut by futility gives another score.
            eval: StaticEval::typical(2500),
            depth: stored,
            bound: Bound::Lower,
            is_pressed: false,
        };
        shared.table.store(key, 1, entry);
        shared.with_resources(&game, (1, 5000), &mut || false, |resources| {
            let resources = Resources { claims: resources.claims.filter(|_| in_team), ..resources };
            let mut searcher = Searcher::<FreestyleKind>::new(&game, resources);
            let score = searcher.after(cell, |next| next.search(999, 1000, asked, NodeKind::Cut));
            assert_eq!(score == 2000, settles, "{in_team} {stored} {asked}");
        });
    }
}

#[test]
fn a_claimed_move_waits_until_it_is_let_go_or_nothing_else_is_left() {
    let game = quiet_game(Rule::Freestyle);
    let shared = Shared::new();
    shared.with_resources(&game, (1, 1), &mut || false, |resources| {
        // Or the number of moves would depend on how sure the network is.
        let params = &Params { prior_gap_base: 10_000, move_count_pv: 0, ..resources.params.clone() };
        let searcher = &mut Searcher::<FreestyleKind>::new(
            &game,
            Resources { params, should_stop: resources.should_stop, ..resources },
        );
        let node = quiet_node();
        let cells = searcher.position.near_cells();
        searcher.prepare_moves(&cells, false, StaticEval::default());
        let mut order = |kind: NodeKind, claimed: Option<Cell>, let_go_after: usize| {
            let mut claim = claimed.map(|cell| searcher.claim(&node, cell, 2).unwrap());
            let node = Node { kind, ..node };
            let mut move_loop = MoveLoop::new(cells, &node, searcher.shared.params);
            let mut order = Vec::new();
            while let Next::Move(candidate, count) = move_loop.next(searcher, &node, false) {
                order.push((candidate.cell, count));
                claim.take_if(|_| order.len() == let_go_after);
            }
            order
        };
        let usual = order(NodeKind::All, None, 0);
        assert!(usual.len() >= 5, "{usual:?}");
        let mut last = usual.clone();
        let mut fourth = usual.clone();
        last[1..].rotate_left(1);
        fourth[1..4].rotate_left(1);
        assert_eq!(order(NodeKind::All, Some(usual[1].0), 0), last);
        assert_eq!(order(NodeKind::All, Some(usual[1].0), 3), fourth);
        // Only where every move will be needed does the first one wait too.
        assert_eq!(order(NodeKind::Pv, Some(usual[0].0), 0), usual);
        assert_eq!(order(NodeKind::Cut, Some(usual[2].0), 0), usual);
        assert_eq!(order(NodeKind::All, Some(usual[0].0), 1)[..2], [usual[1], usual[0]]);
    });
}

#[test]
fn a_shortlist_of_another_position_hides_and_repeats_no_move() {
    let rng = &mut Rng::with_seed(4);
    let game = quiet_game(Rule::Freestyle);
    for _ in 0..20 {
        let shared = Shared::new();
        shared.with_resources(&game, (1, 1), &mut || false, |resources| {
            let searcher = &mut Searcher::<FreestyleKind>::new(&game, resources);
            let mut any_cell = || Cell::from(Point::new(rng.u8(5..16), rng.u8(3..12)));
            let junk: Vec<_> = (0..10).map(|at| RatedMove::new(any_cell(), 9 * at)).collect();
            searcher.plies[0].shortlist = Shortlist::of(&junk);
            let node = Node { table_move: junk[3].cell(), ..quiet_node() };
            let mut picker = Picker::new(searcher.position.near_cells(), &node);
            let picked = std::iter::from_fn(|| picker.next(searcher, true, 0));
            let mut cells: Vec<_> = picked.map(|candidate| candidate.cell).collect();
            cells.sort_by_key(|cell| cell.index());
            assert_eq!(cells, searcher.position.empty_cells().cells().collect::<Vec<_>>());
        });
    }
}

#[test]
fn a_proof_made_in_turns_agrees_with_one_made_alone() {
    let rng = &mut Rng::with_seed(9);
    let mut proofs = 0;
    for rule in Rule::ALL.repeat(30) {
        let game = lively_game(rule, Size::default(), rng.usize(8..16), rng);
        let shared = Shared::new();
        let mut polls = 0;
        let found = shared.search(&game, MAX_DEPTH, 6000, &mut || {
            polls += 1;
            if polls % 120 == 0 {
                assert_playable(&game, &shared.search(&game, MAX_DEPTH, 10 * polls, &mut || false));
            }
            false
        });
        if polls < 120 || matches!(found.lines[0].score, Score::Estimate(_)) {
            continue;
        }
        let alone = Shared::new().search(&game, MAX_DEPTH, 300_000, &mut || false).lines[0].score;
        let same_result = std::mem::discriminant(&alone) == std::mem::discriminant(&found.lines[0].score);
        assert!(same_result, "{alone:?} {found:?} {game:?}");
        assert_playable(&game, &found);
        proofs += 1;
    }
    assert!(proofs >= 5, "{proofs}");
}
