//! Soosorv, as Yixin-Board uses it.

use super::database::with_database;
use crate::fuzz::check_session;

pub const FOUR: &str = "7,7\n6,7\n5,7\n6,6\n";

fn soosorv(script: &str) -> Vec<String> {
    let output = check_session(format!("START 15\nINFO rule 2\n{script}").as_bytes());
    output.lines().skip(1).map(|line| line.replace("MESSAGE SOOSORV ", "")).collect()
}

#[test]
fn each_step_of_soosorv_has_its_reply() {
    let laid = soosorv("yxsoosorvstep1");
    assert!(laid.len() == 3 && laid[0] == "MOVE1 7 7" && laid[2].starts_with("MOVE3 "), "{laid:?}");
    assert!(matches!(&*soosorv("yxsoosorvstep2\n7,7\n6,8\n7,9\ndone")[0], "SWAP1 Y" | "SWAP1 N"));
    let fourth = soosorv("yxsoosorvstep3\n7,7\n6,8\n7,9\ndone").concat();
    assert!(
        matches!(fourth.split(' ').collect::<Vec<_>>()[..], ["MOVE4", _, _, count] if ("1"..="8").contains(&count))
    );
    assert_eq!(soosorv("yxsoosorvstep4 1\n7,7\n6,7\n6,8\n0,0\ndone"), ["SWAP2 N"]);
    let offers = soosorv(&format!("yxsoosorvstep5 8\n{FOUR}done"));
    assert_eq!((offers.len(), &*offers[0], &*offers[9]), (10, "MOVE5 REFRESH", "MOVE5 DONE"));
    let kept = soosorv("yxsoosorvstep6\n7,7\n6,7\n6,8\n8,6\n7,8\n0,0\ndone\nstart 15\nyxshowforbid");
    assert_eq!(kept, ["MOVE5C 0 0", "OK", "FORBID ."]);
}

#[test]
fn a_bad_step_is_refused_but_mirrored_offers_are_not() {
    let script = format!(
        "yxsoosorvstep2\n{FOUR}done\nyxsoosorvstep3\n7,7\n0,0\n1,1\ndone\nyxsoosorvstep5 9\n{FOUR}done\n\
        yxsoosorvstep6\n{FOUR}done\nyxsoosorvstep6\n{FOUR}7,8\n5,8\ndone"
    );
    let expected = [
        "ERROR step 2 of Soosorv needs 3 stones, not 4",
        "ERROR step 3 of Soosorv: a1 is not within the central 3x3",
        "ERROR YXSOOSORVSTEP5: 9 is not a number of offers from 1 to 8",
        "ERROR step 6 of Soosorv needs 4 stones and the offers, not 4",
        "MESSAGE offers that mirror each other count as one",
        "MOVE5C 7 8",
    ];
    assert_eq!(soosorv(&script), expected);
}

#[test]
fn nbestsym_leaves_out_mirrored_fifth_moves() {
    let lines = |flag| {
        let script =
            format!("info nbestsym {flag}\nyxboard\n7,7,1\n6,7,2\n5,7,1\n6,6,2\ndone\nyxsearchdefend");
        let folder = tempfile::tempdir().unwrap();
        // A line is shown only once it has been searched, so the limit is a whole depth.
        let replies = with_database(&folder.path().join("a.db"), &format!("INFO max_depth 1\n{script}"));
        let ranks = replies.iter().filter_map(|line| line.split_once("multipv ")?.1.split(' ').next());
        ranks.collect::<std::collections::HashSet<_>>().len()
    };
    // The axis is row 6, so rows 7 to 12 have twins.
    assert_eq!([lines(0), lines(1)], [221, 221 - (6 * 15 - 1)]);
}
