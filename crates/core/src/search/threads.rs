//! Lazy SMP: helpers search the same position, and pass on their results only through the shared table.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::claims::Claims;
use super::{Budget, Query, Resources, Score, SearchResult, root};
use fivefold_rules::Game;

/// Tells the helpers to stop even if the main search unwinds.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Searches a game that is not over, on this thread and on `helpers` more.
pub fn search(game: &Game, query: &Query, main: Resources, helpers: usize) -> SearchResult {
    let Resources { table, params, eval_config, budget, history, should_stop, on_depth, .. } = main;
    let claims = (helpers > 0).then(Claims::default);
    let claims = claims.as_ref();
    let budget = &Budget { nodes: budget.nodes.div_ceil(helpers as u64 + 1), ..budget.clone() };
    // The main thread keeps the clock.
    let helper_budget = &Budget { target: None, ..budget.clone() };
    let is_over = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        let stop = StopOnDrop(is_over);
        let spawn = |_| {
            // Threads that order their moves alike can use more of each other's results.
            let mut history = history.clone();
            let help = move || {
                let resources = Resources {
                    table,
                    params,
                    budget: helper_budget,
                    eval_config,
                    history: &mut history,
                    should_stop: &mut || is_over.load(Relaxed),
                    on_depth: None,
                    claims,
                };
                root::search(game, query, resources)
            };
            // If the system has no thread to give, the search goes on without it.
            std::thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
        let resources =
            Resources { table, params, budget, eval_config, history, should_stop, on_depth, claims };
        let found = root::search(game, query, resources);
        drop(stop);
        helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)))
            .fold(found, merge)
    })
}

/// The better of two threads' results, with the nodes of both.
fn merge(main: SearchResult, helper: SearchResult) -> SearchResult {
    let nodes = main.nodes + helper.nodes;
    let is_cut_short = main.is_cut_short;
    let better = if prefers_helper(&main, &helper) { helper } else { main };
    SearchResult { nodes, is_cut_short, ..better }
}

fn prefers_helper(main: &SearchResult, helper: &SearchResult) -> bool {
    // Several lines are comparable only within one thread.
    let [ours] = &main.lines[..] else { return false };
    let [theirs] = &helper.lines[..] else { return false };
    match (ours.score, theirs.score) {
        (Score::Win(our_plies), Score::Win(their_plies)) => their_plies < our_plies,
        (Score::Estimate(_), Score::Win(_)) => true,
        (Score::Estimate(_), Score::Estimate(_)) => {
            let ours_is_refuted = helper.refuted.contains(&ours.moves[0]);
            let theirs_is_refuted = main.refuted.contains(&theirs.moves[0]);
            !theirs_is_refuted && (helper.depth > main.depth || ours_is_refuted)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::super::Variation;
    use super::*;
    use fivefold_rules::testing::points;

    fn result(best: &str, score: &str, depth: u32, refuted: &str) -> SearchResult {
        let line = Variation { score: score.parse().unwrap(), moves: points(best) };
        SearchResult {
            lines: vec![line],
            refuted: points(refuted),
            depth,
            nodes: 100,
            ..SearchResult::default()
        }
    }

    #[test]
    fn a_helper_is_believed_for_a_quicker_win_a_deeper_search_or_a_refutation() {
        let cases = [
            (result("a1", "50", 9, ""), result("b2", "+M9", 3, ""), "b2"),
            (result("a1", "+M9", 9, ""), result("b2", "+M7", 3, ""), "b2"),
            (result("a1", "+M7", 3, ""), result("b2", "+M9", 9, ""), "a1"),
            (result("a1", "+M7", 3, ""), result("b2", "900", 9, ""), "a1"),
            (result("a1", "50", 8, ""), result("b2", "10", 9, ""), "b2"),
            (result("a1", "10", 9, ""), result("b2", "50", 9, ""), "a1"),
            (result("a1", "50", 9, ""), result("b2", "10", 5, "a1"), "b2"),
            (result("a1", "50", 5, "b2"), result("b2", "90", 9, ""), "a1"),
            (result("a1", "-M8", 5, "a1b2"), result("b2", "0", 9, ""), "a1"),
        ];
        for (main, helper, expected) in cases {
            let merged = merge(main.clone(), helper.clone());
            assert_eq!(merged.lines[0].moves, points(expected), "{main:?} {helper:?}");
            assert_eq!(merged.nodes, 200);
        }
    }

    #[test]
    fn several_lines_stay_the_main_threads() {
        let mut main = result("a1", "50", 3, "");
        main.lines.extend(result("c3", "40", 3, "").lines);
        let mut helper = result("b2", "60", 9, "");
        helper.lines.extend(result("a1", "40", 9, "").lines);
        assert_eq!(merge(main.clone(), helper).lines, main.lines);
    }
}
