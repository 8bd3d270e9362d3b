//! The searches that the board asks for, and a thread for them so that the screen stays live.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use fivefold_book::Book;
use fivefold_engine::{AnalysisOptions, Decision, Engine, Guide, Limits, typical_nodes};
use fivefold_rules::LiveGame;

const HINT_NODES: u64 = 200_000;
const WIN_RATE_NODES: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// At this level.
    Move(u8),
    Hint,
    WinRate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub live: LiveGame,
    pub purpose: Purpose,
}

pub struct JobRunner {
    engine: Engine,
    book: Option<Book>,
    time: Duration,
    seed: Option<u64>,
}

impl JobRunner {
    pub fn new(time: Duration, seed: Option<u64>) -> Self {
        Self { engine: Engine::new(), book: None, time, seed }
    }

    #[must_use]
    pub fn with_book(self, book: Option<Book>) -> Self {
        Self { book, ..self }
    }

    pub fn run(&mut self, job: &Job, mut is_cancelled: impl FnMut() -> bool) -> Option<Decision> {
        let (level, limits) = match (job.purpose, self.seed) {
            (Purpose::Move(level), None) => (level, Limits::new().move_time(self.time).for_play()),
            // A seeded game counts nodes in place of time.
            (Purpose::Move(level), Some(_)) => {
                (level, Limits::new().nodes(typical_nodes(self.time)).for_play())
            }
            (Purpose::Hint, _) => (Engine::MAX_LEVEL, Limits::new().nodes(HINT_NODES)),
            (Purpose::WinRate, _) => (Engine::MAX_LEVEL, Limits::new().nodes(WIN_RATE_NODES)),
        };
        self.engine.set_level(level);
        // Seeded for each move, so that hints and undos change nothing.
        if let Some(seed) = self.seed {
            let steps = job.live.current_opening().map(|opening| opening.choices().len());
            let move_number = steps.unwrap_or(job.live.game().moves().len()) as u64;
            self.engine.set_seed(seed ^ (move_number << 48));
        }
        let options = AnalysisOptions::new().varied(matches!(job.purpose, Purpose::Move(_)));
        // A known move may have no score, and then tells no win rate.
        let guide: &dyn Guide = if job.purpose == Purpose::WinRate { &() } else { &self.book };
        self.engine.decide(&job.live, &limits, &options, guide, &mut is_cancelled).ok()
    }
}

/// A job, and the flag that cancels it.
#[derive(Clone)]
struct CancellableJob {
    job: Job,
    is_cancelled: Arc<AtomicBool>,
}

pub struct BackgroundRunner {
    jobs: Sender<CancellableJob>,
    answers: Receiver<(Job, Decision)>,
    /// The job last sent.
    current: Option<CancellableJob>,
}

impl BackgroundRunner {
    pub fn new(mut runner: JobRunner) -> Self {
        let (jobs, waiting) = mpsc::channel();
        let (answered, answers) = mpsc::channel();
        std::thread::spawn(move || {
            for CancellableJob { job, is_cancelled } in waiting {
                let answer = runner.run(&job, || is_cancelled.load(Relaxed));
                if let Some(answer) = answer
                    && !is_cancelled.load(Relaxed)
                {
                    let _ = answered.send((job, answer));
                }
            }
        });
        Self { jobs, answers, current: None }
    }

    /// Makes `job` the one being worked on, and returns an answer if one is ready.
    pub fn poll(&mut self, job: Option<Job>) -> Option<(Job, Decision)> {
        if self.current.as_ref().map(|current| &current.job) != job.as_ref() {
            self.cancel();
            if let Some(job) = job {
                let next = CancellableJob { job, is_cancelled: Arc::default() };
                let _ = self.jobs.send(next.clone());
                self.current = Some(next);
            }
        }
        let answer = self.answers.try_recv().ok()?;
        self.cancel();
        Some(answer)
    }

    fn cancel(&mut self) {
        if let Some(current) = self.current.take() {
            current.is_cancelled.store(true, Relaxed);
        }
    }
}
