//! Filters, and games that stand twice.

use super::collect;
use crate::{Collection, Date, Filter, ResultFilter, opening_named};
use fivefold_records::GameResult;
use fivefold_rules::{Color, Rule};

const CLUB: &str = "\
    (;PB[Ando Meritée]PW[Ann]RE[B+]DT[2019-08-03]EV[World Championship]RU[Soosyrv-8];B[hh];W[hi];B[ii])\
    (;PB[Anna Łoś]PW[MERITEE, ANDO]RE[B+]DT[2020]EV[Open]RU[Tarannikov];B[hh];W[ii];B[jj])\
    (;PB[Ann]PW[Søren Anna]RE[0]RU[Standard];B[aa])";

fn sources(collection: &Collection, change: impl FnOnce(&mut Filter)) -> String {
    let mut filter = Filter::default();
    change(&mut filter);
    collection.select(&filter).games().map(crate::CollectedGame::source).collect()
}

#[test]
fn names_match_without_case_accents_or_order_and_the_closest_win() {
    let club = collect(CLUB);
    for (name, games) in [
        ("meritee ando", "12"),
        ("MÉRIT", "12"),
        ("ann", "13"),
        ("anna", "23"),
        ("los", "2"),
        ("soren", "3"),
        ("?", ""),
    ] {
        assert_eq!(sources(&club, |filter| filter.player = Some(name.into())), games, "{name}");
    }
}

#[test]
fn each_filter_chooses_its_games() {
    let club = collect(CLUB);
    let ando = |change: fn(&mut Filter)| {
        sources(&club, |filter| {
            filter.player = Some("ando".into());
            change(filter);
        })
    };
    assert_eq!(ando(|filter| filter.color = Some(Color::White)), "2");
    assert_eq!(ando(|filter| filter.opponent = Some("ann".into())), "1");
    assert_eq!(ando(|filter| filter.result = Some(ResultFilter::Win)), "1");
    assert_eq!(ando(|filter| filter.result = Some(ResultFilter::Loss)), "2");
    assert_eq!(sources(&club, |filter| filter.result = Some(ResultFilter::Draw)), "3");
    assert_eq!(sources(&club, |filter| filter.event = Some("champion".into())), "1");
    assert_eq!(sources(&club, |filter| filter.since = "2019-09".parse().ok()), "2");
    assert_eq!(sources(&club, |filter| filter.since = "2020-06-01".parse().ok()), "2");
    assert_eq!(sources(&club, |filter| filter.until = "2019".parse().ok()), "1");
    assert_eq!(sources(&club, |filter| filter.rule = Some(Rule::Renju)), "12");
    assert_eq!(sources(&club, |filter| filter.opening_rule = Some("soosorv8".into())), "1");
    assert_eq!(sources(&club, |filter| filter.opening_rule = Some("tarannikov".into())), "2");
    assert_eq!(sources(&club, |filter| filter.opening = opening_named("kagetsu")), "1");
    assert_eq!(sources(&club, |filter| filter.opening = opening_named("i1")), "2");
    assert_eq!(opening_named("D14"), None);
}

#[test]
fn a_swap_credits_whoever_ends_up_with_the_colour() {
    let games =
        collect("[Black \"opener\"]\n[White \"chooser\"]\n[Result \"0-1\"]\n1. h8 h9 2. h6 black 3. i9 i8\n");
    let winner = |name: &str| {
        sources(&games, |filter| {
            (filter.player, filter.color) = (Some(name.into()), Some(Color::Black));
            filter.result = Some(ResultFilter::Win);
        })
    };
    assert_eq!([winner("chooser"), winner("opener")], ["1", ""]);
}

#[test]
fn a_game_stands_twice_unless_its_headings_differ() {
    let twice = |first: &str, second: &str| {
        collect(&format!("(;{first};B[hh];W[hi];B[ii])(;{second};B[hh];W[gh];B[gg])"))
    };
    for (first, second) in
        [("PB[a]", "PB[b]"), ("DT[2019-01]", "DT[2019-02]"), ("RO[1]", "RO[2]"), ("RE[B+]", "RE[0]")]
    {
        assert_eq!(twice(first, second).len(), 2, "{first} {second}");
    }
    let joined = twice("PB[Jüri Kask]DT[2019]", "PB[kask, juri]DT[2019.02.03]RE[W+]EV[Open]");
    let game = joined.get(0).unwrap();
    assert_eq!((joined.len(), joined.repeats()), (1, 1));
    assert_eq!((game.date_text(), game.event()), ("2019.02.03", "Open"));
    assert_eq!(game.result(), Some(GameResult::Win(Color::White)));
}

#[test]
fn dates_are_read_as_far_as_they_are_sure() {
    for (text, date) in [
        ("2019-08-03,04", "2019-08-03"),
        ("2019年8月", "2019-08"),
        ("20190803", "2019-08-03"),
        ("03.08.2019 12:10", "2019"),
    ] {
        assert_eq!(Date::find(text), Some(date.parse().unwrap()), "{text}");
    }
    assert_eq!(Date::find("????.??.??"), None);
    for text in ["19", "2019-13", "03.08.2019", "2019-08-03x", ""] {
        assert!(text.parse::<Date>().is_err(), "{text}");
    }
}
