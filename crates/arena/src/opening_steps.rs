//! The steps of the two opening rules that have a protocol: Gomocup's Swap2, and Yixin-Board's Soosorv-8.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::player::{Player, block_with_owners, pair};
use super::replies::{after_word, is_error, is_unknown, quoted, read_points};
use fivefold_rules::opening::{Choice, Opening, OpeningRule, Step};
use fivefold_rules::{Color, Point};

pub const RULES: [OpeningRule; 2] = [OpeningRule::Swap2, OpeningRule::Soosorv8];

/// What `player` does at the step that is due. In Swap2, whoever picks White also gives the next move.
pub(crate) fn ask(player: &mut Player, opening: &Opening) -> Result<Vec<Choice>> {
    let (color, step) = opening.step().context("the opening is over")?;
    match opening.rule() {
        OpeningRule::Swap2 => swap2(player, opening, color, step),
        _ => soosorv(player, opening, step),
    }
}

fn swap2(player: &mut Player, opening: &Opening, color: Color, step: Step) -> Result<Vec<Choice>> {
    let stones = ask_swap2(player, opening)?;
    let pick = |wanted: Color| if wanted == color { Choice::Stay } else { Choice::Swap };
    Ok(match (step, &stones[..]) {
        (Step::Place(_), [_, _, _]) => stones.into_iter().map(Choice::Point).collect(),
        (Step::Place(_), _) => bail!("it laid {} stones, not 3", stones.len()),
        (_, []) => vec![pick(Color::Black)],
        (_, &[next_move]) => vec![pick(Color::White), next_move.into()],
        (Step::SwapOrAddTwo, &[fourth, fifth]) => vec![Choice::AddTwo, fourth.into(), fifth.into()],
        _ => bail!("it answered with {} stones", stones.len()),
    })
}

/// The stones of the reply; none for a swap. Engines disagree on the request's form, so one that complains of
/// Gomocup's gets the other.
fn ask_swap2(player: &mut Player, opening: &Opening) -> Result<Vec<Point>> {
    let read = |line: &str| {
        if line.eq_ignore_ascii_case("SWAP") {
            return Some(Ok(Vec::new()));
        }
        unknown_command(line).or_else(|| read_points(line))
    };
    if !player.connection.wants_owners && !opening.game().moves().is_empty() {
        let used = player.used;
        let read_or_complaint = |line: &str| read(line).map(Some).or(is_error(line).then_some(None));
        if let Some(reply) = player.ask(block("SWAP2BOARD", opening, "DONE"), read_or_complaint)? {
            return reply;
        }
        // It may yet answer what it misread.
        player.restart(opening.game(), used)?;
        player.connection.wants_owners = true;
    }
    player.ask(block_with_owners("SWAP2BOARD", opening.game()), read).flatten()
}

fn soosorv(player: &mut Player, opening: &Opening, step: Step) -> Result<Vec<Choice>> {
    let count = opening.offer_count().unwrap_or(0);
    // The request, the words that its last line of reply starts with, and the number of choices in the reply.
    let (request, last, due) = match (step, opening.game().moves().len()) {
        (Step::Place(_), 0) => (vec!["yxsoosorvstep1".to_owned()], "MOVE3", 3),
        (Step::Swap, 3) => (block("yxsoosorvstep2", opening, "done"), "SWAP1", 1),
        (Step::Place(_), _) => (block("yxsoosorvstep3", opening, "done"), "MOVE4", 2),
        (Step::Swap, _) => (block(&format!("yxsoosorvstep4 {count}"), opening, "done"), "SWAP2", 1),
        (Step::Offer, _) => (block(&format!("yxsoosorvstep5 {count}"), opening, "done"), "MOVE5 DONE", count),
        _ => (block("yxsoosorvstep6", opening, "done"), "MOVE5C", 1),
    };
    let mut choices = Vec::new();
    let read = |line: &str| {
        let Some(reply) = after_word("MESSAGE SOOSORV ", line) else { return unknown_command(line) };
        if read_soosorv(&reply.to_ascii_uppercase(), &mut choices).is_none() {
            return Some(Err(anyhow!("it answered {}", quoted(line))));
        }
        after_word(last, reply).map(|_| Ok(()))
    };
    player.ask(request, read).flatten()?;
    ensure!(choices.len() == due, "its answer has {} choices, not {due}", choices.len());
    Ok(choices)
}

/// Adds the choices of one line. `None` if the protocol has no such line.
fn read_soosorv(reply: &str, choices: &mut Vec<Choice>) -> Option<()> {
    let point = |x: &str, y: &str| Some(Choice::Point(Point::new(x.parse().ok()?, y.parse().ok()?)));
    match reply.split_whitespace().collect::<Vec<_>>()[..] {
        ["SWAP1" | "SWAP2", "Y" | "YES"] => choices.push(Choice::Swap),
        ["SWAP1" | "SWAP2", "N" | "NO"] => choices.push(Choice::Stay),
        ["MOVE1" | "MOVE2" | "MOVE3" | "MOVE5" | "MOVE5C", x, y] => choices.push(point(x, y)?),
        ["MOVE4", x, y, count] => choices.extend([point(x, y)?, Choice::Declare(count.parse().ok()?)]),
        // An engine may show its offers again and again while it searches.
        ["MOVE5", "REFRESH"] => choices.clear(),
        ["MOVE5", "DONE"] => {}
        _ => return None,
    }
    Some(())
}

/// A command with the stones and offers so far.
fn block(command: &str, opening: &Opening, end: &str) -> Vec<String> {
    let points = opening.game().moves().iter().chain(opening.offers()).copied().map(pair);
    [command.to_owned()].into_iter().chain(points).chain([end.to_owned()]).collect()
}

/// Most engines lack these commands, and need not be waited for.
fn unknown_command<T>(line: &str) -> Option<Result<T>> {
    is_unknown(line).then(|| Err(anyhow!("it answered {}", quoted(line))))
}
