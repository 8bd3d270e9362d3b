//! Taking over the terminal, the event loop, and giving it back however that ends.

use std::io::stdout;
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

struct RestoreOnDrop;

impl Drop for RestoreOnDrop {
    fn drop(&mut self) {
        // During a panic the hook has done it already.
        if !std::thread::panicking() {
            restore();
        }
    }
}

fn restore() {
    let _ = execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
}

pub fn run(mut session: Session, runner: JobRunner, has_color: bool) -> Result<()> {
    let report = std::panic::take_hook();
    let screen_thread = std::thread::current().id();
    // The engine survives a fault in its own thread, and the game goes on.
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == screen_thread {
            restore();
            report(panic);
        }
    }));
    let _restore = RestoreOnDrop;
    enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    let mut terminal = Terminal::new(CrosstermBackend::new(stdout()))?;
    let mut focus = Focus { cursor: session.game.size().centre(), typed: String::new(), has_color };
    let mut background = BackgroundRunner::new(runner);
    let mut answered = Instant::now();
    loop {
        let area = terminal.draw(|frame| screen::draw(frame.buffer_mut(), &session, &focus))?.area;
        if event::poll(TICK)? && !super::input::handle(&event::read()?, &mut session, &mut focus, area) {
            return Ok(());
        }
        if (session.players.contains(&Player::Human) || answered.elapsed() >= PACE)
            && let Some((job, answer)) = background.poll(session.job())
        {
            session.accept(&job, &answer);
            answered = Instant::now();
        }
    }
}
