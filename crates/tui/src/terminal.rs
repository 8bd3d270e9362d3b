//! Taking over the terminal, the event loop, and giving it back however that ends.

use std::io::{self, Write, stdout};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};

use super::jobs::{BackgroundRunner, JobRunner};
use super::screen::{self, Focus};
use super::session::{Player, Session};

const TICK: Duration = Duration::from_millis(30);
/// Two engines wait this long between moves, so that the game can be followed.
const PACE: Duration = Duration::from_millis(400);

/// The command that resumes the game, while it has moves that are not saved.
#[derive(Clone, Default)]
struct Unsaved(Arc<Mutex<Option<String>>>);

struct RestoreOnDrop(Unsaved);

impl Drop for RestoreOnDrop {
    fn drop(&mut self) {
        // During a panic the hook has done it already.
        if !std::thread::panicking() {
            restore(&self.0);
        }
    }
}

fn restore(unsaved: &Unsaved) {
    let _ = execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
    if let Some(command) = unsaved.0.lock().ok().and_then(|mut command| command.take()) {
        let _ = writeln!(stdout(), "To resume the unsaved game: {command}");
    }
}

/// On a thread of its own, because the event loop never returns from a terminal that has hung up.
#[cfg(unix)]
fn restore_on_signals(unsaved: Unsaved) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    let watch = move || {
        if let Some(signal) = signals.forever().next() {
            // Held to the end, so that nothing more is drawn.
            let _screen = stdout().lock();
            restore(&unsaved);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

#[cfg(not(unix))]
#[expect(clippy::unnecessary_wraps, reason = "the same signature as on Unix")]
fn restore_on_signals(_: Unsaved) -> io::Result<()> {
    Ok(())
}

pub fn run(mut session: Session, runner: JobRunner, has_color: bool) -> Result<()> {
    let unsaved = Unsaved::default();
    let hooks_unsaved = unsaved.clone();
    let report = std::panic::take_hook();
    let screen_thread = std::thread::current().id();
    // The engine survives a fault in its own thread, and the game goes on.
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == screen_thread {
            restore(&hooks_unsaved);
            report(panic);
        }
    }));
    let _restore = RestoreOnDrop(unsaved.clone());
    restore_on_signals(unsaved.clone())?;
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    let mut terminal = Terminal::new(CrosstermBackend::new(stdout()))?;
    let mut focus = Focus::new(session.game().size(), has_color);
    let mut background = BackgroundRunner::new(runner);
    let mut answered = Instant::now();
    loop {
        let area = terminal.draw(|frame| screen::draw(frame.buffer_mut(), &session, &focus))?.area;
        let goes_on =
            !event::poll(TICK)? || super::input::handle(&event::read()?, &mut session, &mut focus, area);
        if let Ok(mut command) = unsaved.0.lock() {
            *command = session.has_unsaved_moves().then(|| session.resume_command().ok()).flatten();
        }
        if !goes_on {
            return Ok(());
        }
        if (session.players().contains(&Player::Human) || answered.elapsed() >= PACE)
            && let Some((job, answer)) = background.poll(session.job())
        {
            session.accept(&job, &answer);
            answered = Instant::now();
        }
    }
}
