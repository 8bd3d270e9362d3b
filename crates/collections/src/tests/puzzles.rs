use fivefold_engine::{Engine, SolveOptions, Verdict};
use fivefold_records::{Format, Record};
use fivefold_rules::{Color, Game, Point, Rule, Size, Symmetry, parse_moves};

use super::game;
use crate::{Answer, Attempt, Puzzle, PuzzleFinder, PuzzleKind, Reply, Task};

/// Black's g8 is a four-three, and White has two open threes.
const FOUR_THREE: &str = "d8 c8 e8 k2 f8 l2 g6 m2 g7 k14 a1 l14 a15 m14";
const FINDER_NODES: u64 = 400_000;

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn find(game: &Game, given: usize) -> Vec<Puzzle> {
    let finder = PuzzleFinder { nodes: FINDER_NODES, ..PuzzleFinder::default() };
    finder.find(&mut Engine::new(), game, given, [true; 2], &|| false)
}

fn sgf(puzzle: &Puzzle) -> String {
    let mut bytes = Vec::new();
    puzzle.to_record(None).unwrap().write(Format::Sgf, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn read(text: &str) -> Puzzle {
    Puzzle::from_record(&text.parse().unwrap()).unwrap()
}

fn play(puzzle: &Puzzle, moves: &str, next: &str) -> Reply {
    let attempt =
        Attempt { puzzle, moves: &parse_moves(moves).unwrap(), nodes: 20_000, should_stop: &|| false };
    attempt.play(&mut Engine::new(), point(next)).unwrap()
}

fn why(reply: Reply) -> String {
    let Reply::Fails { why, .. } = reply else { panic!("{reply:?}") };
    why
}

#[test]
fn a_missed_win_is_a_puzzle_that_survives_its_file() {
    let puzzle = find(&game(Rule::Freestyle, &format!("{FOUR_THREE} o15 j2 n2 i2")), 14).remove(0);
    let Answer { kind, length, moves, .. } = puzzle.answer.clone().unwrap();
    assert_eq!((puzzle.title().as_str(), puzzle.is_missed()), ("Black wins in 3", true));
    assert_eq!((kind, length, moves), (PuzzleKind::Fours, 3, vec![point("g8")]));
    assert_eq!(
        (read(&sgf(&puzzle)).answer, read(&sgf(&puzzle)).played),
        (puzzle.answer.clone(), puzzle.played)
    );

    let turned = sgf(&puzzle).parse::<Record>().unwrap().transformed(Symmetry::FlipHorizontal).unwrap();
    assert_eq!(Puzzle::from_record(&turned).unwrap().answer.unwrap().moves, [point("i8")]);
    for (from, to, cause) in
        [("PZ[1]", "PZ[2]", "not known"), ("PA[g8]", "PA[a2]", "PA lacks"), ("PK[fours]", "", "PK")]
    {
        let error = Puzzle::from_record(&sgf(&puzzle).replace(from, to).parse().unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_win_that_ends_at_a_forbidden_point_is_a_foul() {
    let stones = |names, color| parse_moves(names).unwrap().into_iter().map(move |point| (point, color));
    let stones = stones("f8 g8 h6 h7 m13 b2 c2 d2 c14 d14 e14", Color::Black)
        .chain(stones("j10 k11 l12", Color::White));
    let position = Game::from_stones(Rule::Renju, Size::default(), stones, Color::White).unwrap();
    let finder = PuzzleFinder { nodes: FINDER_NODES, lengths: 2..=2, missed_only: false };
    let puzzle = finder.find(&mut Engine::new(), &position, 0, [true; 2], &|| false).remove(0);
    let answer = puzzle.answer.unwrap();
    assert_eq!((answer.kind, answer.moves), (PuzzleKind::Foul, vec![point("i9")]));
}

/// Weak players miss much. Every first move is then solved for itself.
#[test]
fn the_puzzles_of_weak_games_agree_with_a_solve_of_each_move() {
    let mut engine = Engine::new();
    engine.set_level(3);
    let (mut wins, mut defences) = (0, 0);
    for seed in 0..40 {
        if wins >= 1 && defences >= 1 {
            return;
        }
        engine.set_seed(seed);
        let mut played =
            Game::new([Rule::Renju, Rule::Standard][seed as usize % 2], Size::new(10, 10).unwrap());
        while played.outcome().is_none() && played.history().len() < 36 {
            let options = fivefold_engine::AnalysisOptions::new().varied(true);
            played
                .play(
                    engine
                        .analyze(&played, &fivefold_engine::Limits::new().nodes(300), &options)
                        .unwrap()
                        .best,
                )
                .unwrap();
        }
        for puzzle in find(&played, 6) {
            let puzzle = read(&sgf(&puzzle));
            let (position, answer) = (&puzzle.position, puzzle.answer.as_ref().unwrap());
            answer.task.verify(position).unwrap();
            let rejected = |own: &Point| {
                position.is_legal(*own) && !answer.moves.contains(own) && !answer.undecided.contains(own)
            };
            for other in position.board().empty_points().filter(rejected) {
                let mut after = position.clone();
                after.play(other).unwrap();
                let verdict =
                    |nodes| Engine::new().solve(&after, &SolveOptions::new().nodes(nodes)).unwrap().verdict;
                let fails = match verdict(10_000) {
                    Verdict::Win | Verdict::Unknown => true,
                    // No series of threats wins, so the finder's nodes must show a quiet win.
                    Verdict::NoWin => verdict(FINDER_NODES) == Verdict::Win,
                    Verdict::Loss => false,
                };
                assert!(fails, "{other} in {}", sgf(&puzzle));
            }
            let Task::Defence(proof) = &answer.task else {
                wins += 1;
                continue;
            };
            defences += 1;
            assert_eq!(play(&puzzle, "", &proof.defence.to_string()), Reply::Solved);
            let other = position.board().empty_points().find(rejected).unwrap();
            assert!(why(play(&puzzle, "", &other.to_string())).starts_with("loses: "));
            let wrong = fivefold_records::proof::DefenceProof { defence: other, ..proof.clone() };
            assert_eq!(wrong.verify(position).unwrap_err().line()[0], proof.defence);
        }
    }
    panic!("only {wins} wins and {defences} defences");
}

#[test]
fn the_opponent_accepts_any_win_and_refutes_the_rest() {
    let puzzle = read(FOUR_THREE);
    assert_eq!((puzzle.title().as_str(), puzzle.answer.is_none()), ("Black wins", true));
    assert_eq!(play(&puzzle, "", "g8"), Reply::Defends(point("h8")));
    assert_eq!(why(play(&puzzle, "", "o15")), "loses: White wins in 2");
    for either in ["g5", "g9"] {
        assert!(matches!(play(&puzzle, "g8 h8", either), Reply::Defends(_)), "{either}");
    }
    assert_eq!(play(&puzzle, "g8 h8 g5 g4", "g9"), Reply::Solved);

    let quiet = read("(;AB[fh][gh][hf][hg]AW[aa][oo][ao]PL[B];B[hh])");
    let Reply::Defends(reply) = play(&quiet, "", "h8") else { panic!("a double three wins") };
    assert!(reply.x == 7 || reply.y == 7, "{reply} stops neither three");
    let attempt = Attempt { puzzle: &quiet, moves: &[], nodes: 20_000, should_stop: &|| false };
    assert_eq!(attempt.hint(&mut Engine::new()).unwrap(), Some(point("h8")));
    let lone = read("(;AB[fh][gh]AW[aa][oo][ao][fi][gg]PL[B])");
    assert!(why(play(&lone, "", "h8")).starts_with("lets White defend at "));
    assert!(why(play(&lone, "", "o1")).starts_with("threatens nothing"));
    let renju = read("(;RU[4]AB[fh][gh][hf][hg]AW[aa]PL[B])");
    assert_eq!(why(play(&renju, "", "h8")), "is forbidden: a double three");
}
