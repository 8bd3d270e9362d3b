//! Swap2, continuous games and Yixin-Board's dialect.

use super::replies;
use crate::fuzz::check_session;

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
    let script = "yxquerydatabaseallt\n7,7\ndone\nyxblockpath\n7,7\ndone\nyxhashload\nEND\nyxsetbestmovedatabase\n1,1\ndone\nSTART 9";
    let refusal = |word| format!("MESSAGE Fivefold does not offer {word}\n");
    let expected = ["yxblockpath", "yxhashload", "yxsetbestmovedatabase"].map(refusal).concat() + "OK\n";
    assert_eq!(check_session(script.as_bytes()), expected);
}

#[test]
fn info_lines_come_only_when_asked_for() {
    let output = |detail| {
        check_session(
            format!("INFO show_detail {detail}\nSTART 5\nyxboard\n1,2,2\ndone\nyxnbest 3\n").as_bytes(),
        )
    };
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

#[test]
fn yixin_boards_pairs_are_row_and_column_on_an_oblong_board_too() {
    let four = "BOARD\n9,15,1\n9,16,1\n9,17,1\n9,18,1\n9,14,2\n0,0,2\n0,2,2\n0,4,2\nDONE\n";
    let output = check_session(format!("yxshowinfo\nSTART 20 10\nRESTART\n{four}TAKEBACK 10,0").as_bytes());
    assert!(output.contains("five in a row, p1 q1 r1 s1 t1\n") && output.contains("\n9,19\n"), "{output}");
    assert!(output.contains("ERROR 10,0 is off the"), "{output}");
    assert_eq!(replies("START 20 10\nPLAY 19,9"), ["OK", "19,9"]);
}

#[test]
fn colours_outlast_a_dead_row_in_continuous_renju() {
    // Black has made a five, and so has fewer live stones. Its only win now would be an overline at 3,7.
    let stones = |points: &[(u8, u8)], field: u8| -> String {
        points.iter().map(|(x, y)| [x, y, &field].map(u8::to_string).join(",") + "\n").collect()
    };
    let row = [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)];
    let own = stones(&[(0, 7), (1, 7), (2, 7), (4, 7), (5, 7)], 1);
    let scattered: Vec<_> = (0..10).map(|at| (10 + at % 2 * 3, at / 2 * 3)).collect();
    let reply = |rest: String| replies(&format!("START 15\nINFO rule 6\nBOARD\n{own}{rest}DONE")).remove(1);
    for field in [3, 1] {
        let reply = reply(stones(&row, field) + &stones(&scattered, 2));
        assert!(reply != "3,7" && !reply.starts_with("ERROR"), "{reply}");
    }
    // Now the row was the opponent's, as Black; White has more live stones, and wins with an overline.
    assert_eq!(reply(stones(&row, 3) + &stones(&scattered[..1], 2)), "3,7");
}
