//! Swap2, continuous games and Yixin-Board's dialect.

use super::fuzz::check_session;
use super::tests::replies;

/// Black, to move, has a double three at 9,6.
const FORK: &str = "yxboard\n9,4,1\n2,2,2\n9,5,1\n2,12,2\n7,6,1\n12,12,2\n8,6,1\n13,2,2\ndone\n";

#[test]
fn forbidden_points_are_shown_only_for_black_in_renju() {
    let script = format!(
        "yxshowforbid\nINFO rule 2\nSTART 15\n{FORK}yxshowforbid\nPLAY 0,14\nyxshowforbid\nTAKEBACK 0,14\nyxshowforbid\nINFO rule 1\nyxshowforbid"
    );
    assert_eq!(
        replies(&script),
        ["FORBID .", "OK", "FORBID 0906.", "0,14", "FORBID .", "OK", "FORBID 0906.", "FORBID ."]
    );
}

#[test]
fn after_a_set_up_position_either_side_may_move() {
    // The stone at 4,0 is the side to move's, whether the host or the engine plays it.
    let four = "START 15\nyxboard\n0,0,1\n1,0,1\n2,0,1\n3,0,1\n9,9,2\n9,11,2\n5,12,2\n12,5,2\ndone\n";
    assert!(replies(&format!("{four}TURN 4,0"))[1].starts_with("ERROR the game is over: Black wins"));
    assert_eq!(replies(&format!("{four}yxnbest 2")), ["OK", "4,0"]);
    assert_eq!(replies(&format!("{four}PLAY 14,14\nyxnbest 1")), ["OK", "14,14", "4,0"]);
}

#[test]
fn bans_can_be_undone_and_reset() {
    let board = "BOARD\n0,0,1\n1,0,1\n2,0,1\n3,0,1\n0,5,2\n1,5,2\n2,5,2\n3,5,2\nDONE\n";
    let ban = "yxblock\n4,0\n200,200\ndone\n";
    let script = format!("START 15\n{ban}{board}yxblockundo\n4,0\ndone\n{board}{ban}yxblockreset\n{board}");
    assert_eq!(replies(&script), ["OK", "4,5", "4,0", "4,0"]);
}

#[test]
fn commands_that_are_not_offered_leave_no_stray_lines() {
    let script = "yxquerydatabaseallt\n7,7\ndone\nyxeditlabeldatabase 7,7 A\n7,7\ndone\nyxhashload\nEND\nyxsoosorvstep4 2\n1,1\ndone\nSTART 9";
    let refusal = |word| format!("MESSAGE Fivefold does not offer {word}\n");
    let expected = ["yxeditlabeldatabase", "yxhashload", "yxsoosorvstep4"].map(refusal).concat() + "OK\n";
    assert_eq!(check_session(script.as_bytes()), expected);
}

#[test]
fn info_lines_come_only_when_asked_for() {
    let output =
        |detail| check_session(format!("INFO show_detail {detail}\nSTART 15\n{FORK}yxnbest 3\n").as_bytes());
    assert_eq!(
        [0, 1, 2, 3].map(|detail| output(detail).contains("\nINFO PV 2\nINFO NUMPV 3\n")),
        [false, false, true, true]
    );
    assert_eq!(
        [0, 1, 2, 3].map(|detail| output(detail).contains("REALTIME BEST")),
        [false, true, false, true]
    );
}

#[test]
fn swap2_steps_answer_in_messages() {
    let lopsided = "yxboard\n7,7,2\n0,0,1\n8,7,2\ndone\n";
    let five = "yxboard\n0,0,2\n7,7,1\n14,14,2\n8,7,1\n0,14,2\ndone\n";
    let output = check_session(
        format!("START 15\nyxswap2step1\n{lopsided}yxswap2step2\n{five}yxswap2step3\nyxswap2step2")
            .as_bytes(),
    );
    let lines: Vec<_> = output.lines().collect();
    assert!(
        (1..=3).all(|number| lines[number].starts_with(&format!("MESSAGE SWAP2 MOVE{number} "))),
        "{output}"
    );
    assert_eq!(
        lines[4..],
        ["MESSAGE SWAP2 SWAP1 YES", "MESSAGE SWAP2 SWAP2 NO", "ERROR step 2 of Swap2 needs 3 stones, not 5"]
    );
}

#[test]
fn a_bad_swap2_block_is_refused() {
    assert!(replies("START 15\nSWAP2BOARD\n1,1\nDONE")[1].contains("0, 3 or 5 stones, got 1"));
    assert!(replies("START 15\nSWAP2BOARD\n1,1\n2,2\n1,1\nDONE")[1].contains("1,1 is occupied"));
}

#[test]
fn a_dead_cell_is_neither_played_nor_counted() {
    // The engine's four runs into a dead cell, so it must block instead.
    let script = "START 15\nINFO rule 2\nBOARD\n0,0,1\n1,0,1\n2,0,1\n3,0,1\n4,0,3\n0,5,2\n1,5,2\n2,5,2\n3,5,2\nDONE\nTURN 4,0";
    assert_eq!(replies(script), ["OK", "4,5", "ERROR 4,0 is occupied"]);
}
