//! What must hold for any input at all; shared by the fuzzer and the tests.

use super::command::Command;
use super::parser::Parser;
use super::queue::{CommandQueue, QueuedCommand};
use super::session::Session;
use super::settings::Setting;
use super::yixin::Yixin;
use fivefold_core::clock::Instant;
use fivefold_engine::Engine;

const MAX_COMMANDS: usize = 500;

fn parse(input: &[u8], chunk_len: usize) -> Vec<Command> {
    let mut parser = Parser::default();
    let mut commands = Vec::new();
    input.chunks(chunk_len).for_each(|chunk| parser.feed(chunk, &mut commands));
    parser.finish(&mut commands);
    commands
}

/// Runs `input` with short searches, and returns the output.
///
/// # Panics
/// If parsing depends on how reads split the input, a reply is missing, or a line is not protocol.
pub fn check_session(input: &[u8]) -> String {
    let mut text = Vec::new();
    std::io::copy(&mut super::parser::decoded(input), &mut text).expect("memory can be read");
    let input = &text[..];
    let mut commands = parse(input, input.len().max(1));
    assert_eq!(commands, parse(input, 3));
    let end = commands.iter().position(|command| *command == Command::End);
    commands.truncate(end.unwrap_or(MAX_COMMANDS).min(MAX_COMMANDS));
    // A fuzzer must not choose files to open.
    commands.retain(|command| {
        !matches!(command, Command::Set(Setting::Nodes(_)) | Command::Yixin(Yixin::File(_)))
    });
    let is_silent = |command: &&Command| match command {
        Command::Yixin(command) => {
            !matches!(command, Yixin::ShowForbid | Yixin::Analyze(_) | Yixin::Balance(..))
        }
        _ => matches!(command, Command::Set(_) | Command::Stop | Command::MalformedSetting(_)),
    };
    let may_fail = |command: &&Command| {
        matches!(command, Command::Yixin(Yixin::Board(_) | Yixin::Swap2(_) | Yixin::Request(..)))
    };
    let errors_allowed = commands.iter().filter(may_fail).count();
    let replies_due = commands.len() - commands.iter().filter(is_silent).count();

    let queue = CommandQueue::default();
    let mut output = Vec::new();
    let commands = [Command::Set(Setting::Nodes(200))].into_iter().chain(commands);
    queue.push(
        commands.map(|command| QueuedCommand { command, arrived: Instant::now(), is_late: false }),
        true,
    );
    Session::new(Engine::new(), None, &queue, &mut output).run().expect("memory takes any write");

    let output = String::from_utf8(output).expect("replies are text");
    for line in output.lines() {
        let is_pair = |word: &str| {
            word.split_once(',').is_some_and(|(x, y)| x.parse::<u8>().is_ok() && y.parse::<u8>().is_ok())
        };
        let is_word = ["OK", "SWAP"].contains(&line)
            || ["ERROR ", "UNKNOWN ", "MESSAGE ", "INFO ", "FORBID ", "name="]
                .iter()
                .any(|word| line.starts_with(word));
        assert!(
            (is_word || line.split(' ').all(is_pair)) && line.is_ascii() && line.len() < 2000,
            "{line:?}"
        );
    }
    let replies = output
        .lines()
        .filter(|line| !["MESSAGE ", "INFO ", "ERROR INFO "].iter().any(|word| line.starts_with(word)));
    assert!((replies_due..=replies_due + errors_allowed).contains(&replies.count()));
    output
}
