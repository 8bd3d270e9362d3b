//! Lazy SMP: helpers search the same position, and pass on their results only through the shared table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::claims::Claims;
use super::{Budget, Query, Resources, Score, SearchResult, root};
use crate::game::Game;

/// Tells the helpers to stop even if the main search unwinds.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Searches a game that is not over, on this thread and on `helpers` more.
pub fn search(game: &Game, query: &Query, main: Resources, helpers: usize) -> SearchResult {
    let Resources { table, params, eval_config, budget, history, observer, .. } = main;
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
                let (history, observer) = (&mut history, &mut || is_over.load(Relaxed));
                root::search(
                    game,
                    query,
                    Resources {
                        table,
                        params,
                        budget: helper_budget,
                        eval_config,
                        history,
                        observer,
                        claims,
                    },
                )
            };
            // If the system has no thread to give, the search goes on without it.
            std::thread::Builder::new().spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> = (0..helpers).filter_map(spawn).collect();
        let found = root::search(
            game,
            query,
            Resources { table, params, budget, eval_config, history, observer, claims },
        );
        drop(stop);
        helpers.into_iter().filter_map(|helper| helper.join().ok()).fold(found, merge)
    })
}

/// The better of two threads' findings, with the nodes of both.
fn merge(main: SearchResult, helper: SearchResult) -> SearchResult {
    let nodes = main.nodes + helper.nodes;
    let prefers_helper = match (&main.lines[..], &helper.lines[..]) {
        ([ours], [theirs]) => match (ours.score, theirs.score) {
            (Score::Win(ours), Score::Win(theirs)) => theirs < ours,
            (Score::Estimate(_), Score::Win(_)) => true,
            (Score::Estimate(_), Score::Estimate(_)) => {
                !main.refuted.contains(&theirs.moves[0])
                    && (helper.depth > main.depth || helper.refuted.contains(&ours.moves[0]))
            }
            _ => false,
        },
        _ => false,
    };
    SearchResult { nodes, ..if prefers_helper { helper } else { main } }
}
