//! Play without a terminal: a command on each line, and the board after each move.

use std::io::{BufRead, Read, Write};

use anyhow::Result;

use super::action::Action;
use super::jobs::{JobRunner, Purpose};
use super::session::Session;
use fivefold_records::decode;
use fivefold_report::diagram;
use fivefold_rules::Game;

const MAX_LINE_BYTES: u64 = 4096;

pub fn run(
    mut session: Session,
    mut runner: JobRunner,
    mut input: impl BufRead,
    out: &mut impl Write,
) -> Result<()> {
    let mut shown = None;
    loop {
        show(&mut session, &mut shown, out)?;
        if let Some(job) = session.job().filter(|job| job.purpose != Purpose::WinRate)
            && let Some(answer) = runner.run(&job, || false)
        {
            session.accept(&job, &answer);
            continue;
        }
        let mut line = Vec::new();
        if (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            session.message = format!("The line is longer than {MAX_LINE_BYTES} bytes");
        } else if !line.trim_ascii().is_empty() {
            match Action::parse(&decode(&line)) {
                Ok(Action::Quit) => return Ok(()),
                Ok(Action::Weights) => write!(out, "{}", diagram::heat_map(session.game(), false))?,
                Ok(action) => session.act(action),
                Err(why) => session.message = why,
            }
        }
    }
}

/// Prints the message, and the board if it or the result has changed.
fn show(
    session: &mut Session,
    shown: &mut Option<(Game, bool, Option<String>)>,
    out: &mut impl Write,
) -> Result<()> {
    if !session.message.is_empty() {
        writeln!(out, "{}", std::mem::take(&mut session.message))?;
    }
    let game = session.game();
    let result = session.result();
    let now = Some((game.clone(), result.is_some(), session.prompt()));
    if std::mem::replace(shown, now.clone()) != now {
        write!(out, "{}", diagram::text(game))?;
        match (result, game.moves().last()) {
            _ if session.prompt().is_some() => writeln!(out, "{}", session.prompt().unwrap_or_default())?,
            (Some((result, reason)), _) => writeln!(out, "{reason}\n{result}")?,
            (None, Some(last)) => {
                writeln!(out, "{} played {last}; {}", !game.to_move(), diagram::status(game))?
            }
            (None, None) => writeln!(out, "{}", diagram::status(game))?,
        }
    }
    Ok(out.flush()?)
}
