mod database;
mod gui;
mod opening;

use std::time::Duration;

use super::command::Command;
use super::fuzz::check_session;
use super::queue::{CommandQueue, Interrupt, QueuedCommand};
use super::settings::{Setting, Settings};
use fivefold_core::clock::Instant;
use fivefold_engine::Limits;

pub(super) fn replies(input: &str) -> Vec<String> {
    check_session(input.as_bytes())
        .lines()
        .filter(|line| !line.starts_with("MESSAGE"))
        .map(String::from)
        .collect()
}

/// The opponent has four on row 0, closed on the left, so the reply is 5,0.
const FOUR: &str = "BOARD\n1,0,2\n0,0,1\n2,0,2\n9,9,1\n3,0,2\n9,12,1\n4,0,2\nDONE\n";

#[test]
fn each_bad_command_names_its_cause_and_changes_nothing() {
    let long_line = format!("TURN 1,1{}", " ".repeat(5000));
    let long_block = format!("BOARD\n{}DONE", "1,1,1\n".repeat(485));
    let cases = [
        ("TURN 9,9", "9,9 is occupied"),
        ("PLAY 1,0", "1,0 is occupied"),
        ("TURN 15,0", "15,0 is off the 15x15 board"),
        ("TURN 0,-1", "0,-1 is off the board"),
        ("TURN 256,0", "256,0 is off the board"),
        ("TURN 1,x", "'x' is not a whole number"),
        ("TURN 1.5,2", "'1.5' is not a whole number"),
        ("TURN 1,2,3", "expected x,y"),
        ("TURN", "expected x,y"),
        ("TAKEBACK 7,7", "no stone on 7,7"),
        ("START 23", "bad size 23x23"),
        ("RECTSTART 15,4", "bad size 15x4"),
        ("START -15", "negative"),
        ("START", "expected a size"),
        ("RESTART 20", "'20' is not expected"),
        ("BEGIN", "empty board"),
        ("BOARD\n1,1,1\n1,1,2\nDONE", "1,1 is occupied"),
        ("BOARD\n1,1,1\n2,2\n3,3,9\nDONE", "line 2: expected x,y,field"),
        ("BOARD\n1,1,0\nDONE", "third field is 0"),
        ("BOARD 1,1,1\nDONE", "a line of its own"),
        (&long_line, "too long"),
        (&long_block, "more than 484 stones"),
    ];
    for (bad, cause) in cases {
        let replies = replies(&format!("START 15\n{FOUR}{bad}\nTAKEBACK 5,0\nTAKEBACK 4,0\nTURN 5,0\n"));
        assert!(replies[2].starts_with("ERROR ") && replies[2].contains(cause), "{cause}: {replies:?}");
        assert_eq!([&replies[..2], &replies[3..]].concat(), ["OK", "5,0", "OK", "OK", "4,0"]);
    }
}

#[test]
fn a_block_without_done_ends_with_the_input_or_the_game() {
    assert_eq!(replies("START 15\nBOARD\n1,1,1"), ["OK", "ERROR BOARD: the block has no DONE"]);
    assert_eq!(replies("BOARD\n1,1,1\nSTART 9\nBEGIN"), ["ERROR BOARD: the block has no DONE", "OK", "4,4"]);
}

#[test]
fn a_bad_setting_is_reported_with_the_next_request() {
    let replies = replies("INFO rule 4\nINFO rule 16\nSTART 9\nINFO timeout_turn soon\nBEGIN\n");
    assert_eq!((replies[0].as_str(), replies[3].as_str()), ("OK", "4,4"));
    assert!(replies[1].contains("16 is not a rule") && replies[2].contains("'soon' is not a whole number"));
}

#[test]
fn text_is_read_in_any_usual_form() {
    let plain = format!("START 15\nINFO folder C:\\été\n{FOUR}");
    let utf16: Vec<u8> =
        "\u{FEFF}".encode_utf16().chain(plain.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let typed = format!("\u{FEFF}{}", plain.to_lowercase().replace('\n', " \t\r\n\r\n ").replace(',', " , "));
    for input in [&utf16, typed.as_bytes(), plain.replace('\n', "\r").as_bytes(), plain.trim_end().as_bytes()]
    {
        let output = check_session(input);
        assert!(output.starts_with("OK\nMESSAGE depth ") && output.ends_with("\n5,0\n"), "{output}");
    }
}

#[test]
fn the_engines_colour_follows_from_the_counts() {
    // Six in a row at 3,0 wins for White and is a foul for Black.
    let own = "0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n";
    let reply = |others: u8| {
        let other: Vec<_> = (0..others).map(|i| format!("{},{},2\n", 2 * i, 8 + i % 2 * 3)).collect();
        replies(&format!("START 15\nINFO rule 4\nBOARD\n{}{own}DONE\n", other.concat())).remove(1)
    };
    assert_eq!([0, 5, 6, 8].map(|others| reply(others) == "3,0"), [false, false, true, true]);
}

#[test]
fn random_scripts_keep_to_the_protocol() {
    let words = [
        "START 5",
        "START 6 7",
        "RESTART",
        "BEGIN",
        "TURN #,#",
        "TURN #,#",
        "TURN #,#",
        "TURN #,#",
        "PLAY #,#",
        "TAKEBACK #,#",
    ];
    let more = [
        "BOARD\n#,#,#\n#,#,1\nDONE",
        "INFO rule #",
        "INFO show_detail #",
        "INFO thread_num #",
        "INFO game_type #",
        "YXNBEST #",
        "YXBALANCETWO #",
        "YXSWAP2STEP#",
        "YXSHOWFORBID",
        "YXSOOSORVSTEP#\n#,#\nDONE",
        "YXEDITTEXTDATABASE \"#\n\"#,#\nDONE",
        "YXBLOCK\n#,#\nDONE",
        "YXBOARD\n#,#,#\nDONE",
        "SWAP2BOARD\n#,#\n#,#\n#,#\nDONE",
        "INFO time_left -#",
        "INFO max_depth #",
        "INFO max_memory #",
        "STOP",
        "é\u{1}",
    ];
    let rng = &mut fastrand::Rng::with_seed(7);
    let mut finished = 0;
    for _ in 0..16 {
        let pick = |i| {
            if i % 30 == 0 {
                words[rng.usize(..3)]
            } else {
                rng.choice([&words[3..], &more].concat()).unwrap()
            }
        };
        let script = (0..300).map(pick).collect::<Vec<_>>().join("\n");
        let script: String = script.chars().map(|c| if c == '#' { rng.char('0'..='5') } else { c }).collect();
        finished += check_session(script.as_bytes()).matches("MESSAGE game over").count();
    }
    assert!(finished > 0);
}

#[test]
fn waiting_commands_stop_a_search_only_when_they_mean_to() {
    let interrupt = |waiting: &[(&Command, bool)], is_closed, is_endless| {
        let queue = CommandQueue::default();
        let commands = waiting.iter().map(|&(command, is_late)| QueuedCommand {
            command: command.clone(),
            arrived: Instant::now(),
            is_late,
        });
        queue.push(commands, is_closed);
        queue.interrupt(is_endless)
    };
    let end = &Command::End;
    let stop = &Command::Stop;
    let hurry = &Command::Set(Setting::TurnTime(0));
    let request = &Command::Begin;
    assert_eq!(interrupt(&[(end, false)], true, false), Interrupt::None);
    assert_eq!(interrupt(&[(request, false), (end, true)], true, false), Interrupt::Quit);
    assert_eq!(interrupt(&[(end, false)], true, true), Interrupt::MoveNow);
    assert_eq!(interrupt(&[], true, true), Interrupt::MoveNow);
    assert_eq!(interrupt(&[], false, true), Interrupt::None);
    assert_eq!(interrupt(&[(stop, false), (request, false)], false, false), Interrupt::MoveNow);
    assert_eq!(interrupt(&[(request, false), (stop, false)], false, false), Interrupt::None);
    assert_eq!(interrupt(&[(hurry, false)], false, false), Interrupt::MoveNow);
    assert_eq!(interrupt(&[(hurry, true), (request, false)], false, false), Interrupt::MoveNow);
    assert_eq!(interrupt(&[(hurry, false), (request, false)], false, false), Interrupt::None);
}

#[test]
fn the_match_clock_is_estimated_when_the_host_is_silent() {
    let hosted = || Limits::new().for_host(Duration::ZERO);
    let clock = |ms| hosted().clock(Duration::from_millis(ms), Duration::ZERO);
    let mut settings = Settings::default();
    settings.set(&Setting::MatchTime(5000));
    settings.charge_move(Duration::from_secs(1));
    assert_eq!(settings.limits(), clock(4000));
    settings.reset_clock();
    assert_eq!(settings.limits(), clock(5000));
    settings.set(&Setting::TimeLeft(-5));
    assert_eq!(settings.limits(), clock(0));
    [Setting::MatchTime(0), Setting::Nodes(-1), Setting::Depth(225)]
        .iter()
        .for_each(|setting| settings.set(setting));
    assert_eq!(settings.limits(), hosted());
}

#[test]
fn a_slow_host_gets_a_larger_reserve() {
    let mut settings = Settings::default();
    for moves in 0..20 {
        settings.set(&Setting::TimeLeft(60_000 - 112 * moves));
        settings.charge_move(Duration::from_millis(100));
    }
    assert!((12..=15).contains(&settings.limits().host_lag().as_millis()));
}
