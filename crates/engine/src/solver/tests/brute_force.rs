//! Every win, every defence and the shortest win, against minimax on the plain referee.

use std::collections::HashMap;

use fastrand::Rng;

use crate::{AnalysisOptions, Engine, Limits, Optimality, SolveOptions, Verdict};
use fivefold_rules::testing::{five_points, played, points, with};
use fivefold_rules::{Board, Color, Game, Point, Rule, Size};

/// Decides every move with so few empty points.
const AMPLE: u64 = 20_000_000;
const EMPTY_POINTS: usize = 8;

/// A board with few empty points and no four, on which `favoured` has most of the stones.
fn endgame(rule: Rule, favoured: Color, empty_points: usize, rng: &mut Rng) -> Option<Board> {
    let mut board = Board::new(Size::new(7, 6).unwrap());
    let mut points: Vec<_> = board.size().points().collect();
    rng.shuffle(&mut points);
    for point in points {
        let first = if rng.u8(..8) > 0 { favoured } else { !favoured };
        let makes_no_four = |&color: &Color| {
            let after = with(&board, point, color);
            !after.empty_points_in_line(point).any(|five| after.winning_row(rule, five, color).is_some())
        };
        // A point where a stone would make a four often stays empty, so that there is play.
        let colors: &[_] = if rng.bool() { &[first, !first] } else { &[first] };
        if let Some(color) = colors.iter().copied().find(makes_no_four) {
            board.set(point, Some(color));
        }
        if board.empty_points().count() == empty_points {
            return Some(board);
        }
    }
    None
}

struct Minimax {
    rule: Rule,
    attacker: Color,
    fours_only: bool,
    may_pass: bool,
    known: HashMap<Vec<(Point, Color)>, Option<u32>>,
}

impl Minimax {
    fn legal(&self, board: &Board, color: Color) -> Vec<Point> {
        board
            .empty_points()
            .filter(|&point| !self.rule.has_fouls(color) || board.foul(point).is_none())
            .collect()
    }

    /// The fewest moves in which the attacker, to move, wins.
    fn attack(&mut self, board: &Board) -> Option<u32> {
        let stones: Vec<_> = board.stones().collect();
        if let Some(&known) = self.known.get(&stones) {
            return known;
        }
        let moves =
            self.legal(board, self.attacker).into_iter().filter_map(|point| self.after(board, point)).min();
        self.known.insert(stones, moves);
        moves
    }

    /// Likewise, starting with `point`.
    fn after(&mut self, board: &Board, point: Point) -> Option<u32> {
        if board.winning_row(self.rule, point, self.attacker).is_some() {
            return Some(1);
        }
        let board = with(board, point, self.attacker);
        let is_four = five_points(&board, self.rule, self.attacker).next().is_some();
        if board.empty_points().next().is_none() || (self.fours_only && !is_four) {
            return None;
        }
        let replies = self.legal(&board, !self.attacker);
        let after_pass = if self.may_pass { 1 + self.attack(&board)? } else { 2 };
        replies
            .into_iter()
            .try_fold(after_pass, |most, reply| Some(most.max(1 + self.against(&board, reply)?)))
    }

    /// Likewise, once the defender has played `reply`.
    fn against(&mut self, board: &Board, reply: Point) -> Option<u32> {
        let defender = !self.attacker;
        board
            .winning_row(self.rule, reply, defender)
            .is_none()
            .then(|| self.attack(&with(board, reply, defender)))?
    }
}

/// Checks all three answers, and gives the length of the win.
fn check(engine: &mut Engine, rule: Rule, board: &Board, attacker: Color, fours_only: bool) -> Option<u32> {
    let options = SolveOptions::new().nodes(AMPLE);
    let options = if fours_only { options.fours_only() } else { options };
    let mut minimax = Minimax { rule, attacker, fours_only, may_pass: true, known: HashMap::new() };
    let game = Game::from_board(rule, board.clone(), attacker);
    let case = format!("{game:?}, fours only: {fours_only}");

    let mut wins = minimax.legal(board, attacker);
    wins.retain(|&point| minimax.after(board, point).is_some());
    let listed = engine.winning_moves(&game, &options).unwrap();
    assert_eq!((listed.moves, listed.undecided), (wins, vec![]), "{case}");

    let moves = minimax.attack(board);
    let shortest = engine.shortest_win(&game, &options).unwrap();
    assert_eq!(shortest.moves, moves, "{case}");
    if let Some(proof) = shortest.solution.proof {
        assert_eq!(shortest.optimality, Optimality::Proven, "{case}");
        proof.verify(&game).unwrap();
    }

    let solved = engine.solve(&game, &options.clone().proof_time(std::time::Duration::MAX)).unwrap();
    assert_eq!(solved.proof.map(|proof| proof.verify(&game).is_ok()), moves.map(|_| true), "{case}");

    let mut stops = minimax.legal(board, !attacker);
    stops.retain(|&point| moves.is_some() && minimax.against(board, point).is_none());
    let defences = engine.defences(&Game::from_board(rule, board.clone(), !attacker), &options).unwrap();
    assert_eq!(defences.threat.verdict == Verdict::Win, moves.is_some(), "{case}");
    assert_eq!((defences.list.moves, defences.list.undecided), (stops, vec![]), "{case}");
    moves
}

#[test]
fn wins_defences_and_shortest_wins_agree_with_minimax() {
    let engine = &mut Engine::new();
    engine.set_table_limit(1 << 20);
    for rule in Rule::ALL {
        let rng = &mut Rng::with_seed(1);
        let mut long_wins = 0;
        for (attacker, least_plies) in Color::BOTH.into_iter().cycle().zip([0, 3, 5, 5, 5, 5]) {
            // Long wins are rare, and minimax is too slow to look for them.
            let is_long_enough = |board: &Board| {
                let game = Game::from_board(rule, board.clone(), attacker);
                engine.solve(&game, &SolveOptions::new().nodes(200)).unwrap().line.len() >= least_plies
            };
            let mut boards = std::iter::repeat_with(|| endgame(rule, attacker, EMPTY_POINTS, rng)).flatten();
            let board = boards.find(is_long_enough).unwrap();
            for fours_only in [true, false] {
                long_wins += usize::from(check(engine, rule, &board, attacker, fours_only) > Some(2));
            }
        }
        assert!(long_wins >= 2, "{rule}: {long_wins}");
    }
}

#[test]
fn no_win_rests_on_the_defender_having_to_move() {
    let moves = "c5d1a3g3e7b7g1c6a2a4g7f1e3a7b6b3c1d4d2c4a6c3f3g4e2d3d6e1a5c2b2g6f6d7e4f7f2b4e6f5b1f4g5";
    let example = Game::from_moves(Rule::Renju, Size::new(7, 7).unwrap(), &points(moves)).unwrap();
    let rng = &mut Rng::with_seed(2);
    let random =
        std::iter::repeat_with(|| endgame(Rule::Renju, Color::BOTH[rng.usize(..2)], 5, rng)).flatten();
    let is_zugzwang = |board: &Board| {
        let wins = |may_pass| {
            let (rule, attacker, known) = (Rule::Renju, Color::White, HashMap::new());
            Minimax { rule, attacker, fours_only: false, may_pass, known }.attack(board).is_some()
        };
        wins(false) && !wins(true)
    };
    assert!(is_zugzwang(example.board()));
    let engine = &mut Engine::new();
    engine.set_table_limit(1 << 20);
    for board in [example.board().clone()].into_iter().chain(random.filter(is_zugzwang).take(12)) {
        assert_eq!(check(engine, Rule::Renju, &board, Color::White, false), None);
        let game = Game::from_board(Rule::Renju, board, Color::White);
        let analysis = engine.analyze(&game, &Limits::new().nodes(20_000), &AnalysisOptions::new()).unwrap();
        assert!(!analysis.score.is_win(), "{game:?}");
    }
}

#[test]
fn a_side_that_can_draw_by_the_second_pass_has_not_lost() {
    let mut game = played(Rule::Freestyle, "g8a1h8a15i8o1j8o15");
    game.pass().unwrap();
    assert_eq!(
        Engine::new().solve(&game, &SolveOptions::new().nodes(20_000)).unwrap().verdict,
        Verdict::NoWin
    );
}
