use super::*;

const VERSION_1: &[u8] = include_bytes!("../../../../tests/fixtures/v1.games");
const VERSION_2: &[u8] = include_bytes!("../../../../tests/fixtures/v2.games");

fn read(bytes: &[u8]) -> (Vec<Record>, Reader<&[u8]>) {
    let mut reader = Reader::new(bytes);
    let records = std::iter::from_fn(|| reader.next_game().unwrap()).map(|game| game.unpack()).collect();
    (records, reader)
}

fn to_bytes(records: &[Record]) -> Vec<u8> {
    records.iter().flat_map(Record::to_bytes).collect()
}

#[test]
fn version_1_opens_whole() {
    let (records, reader) = read(VERSION_1);
    assert_eq!((records.len(), reader.warnings.len(), reader.cut_at), (3, 0, None));
    let Record { rule, size, seed, index, winner, opening, turns, .. } = &records[1];
    let summary = format!(
        "{rule} {size} {seed} {index} {winner:?} {} {} {} {}",
        opening[0],
        turns.len(),
        turns[0].best,
        turns[0].score
    );
    assert_eq!(summary, "renju 9x12 7 1 None d1 69 e7 39");
    assert_eq!(to_bytes(&records), VERSION_1);
}

#[test]
fn version_2_opens_whole_and_merges_with_version_1() {
    let records = read(VERSION_2).0;
    assert_eq!(read(&to_bytes(&records)).0, records);
    let turn = &records[0].turns[0];
    assert_eq!(format!("{} {}", turn.best, turn.score), "f4 -36");
    assert_eq!(read(&[VERSION_1, VERSION_2].concat()).0, [read(VERSION_1).0, records].concat());
}

#[test]
fn version_3_opens_whole() {
    let bytes = include_bytes!("../../../../tests/fixtures/v3.games");
    let records = read(bytes).0;
    assert_eq!(to_bytes(&records), bytes);
    let Record { turns, opinions, .. } = &records[0];
    let [(point, share)] = opinions[1].moves()[..] else { panic!("not one move") };
    assert_eq!((turns, point), (&read(VERSION_1).0[0].turns, turns[1].best));
    assert_eq!(format!("{:.2?} {share:.2}", opinions[1].outcome()), "[0.60, 0.20, 0.20] 0.37");
}

#[test]
fn turns_keep_their_extremes() {
    for score in
        [Score::Estimate(-3001), Score::Estimate(3001), Score::Win(1), Score::Win(200), Score::Loss(2)]
    {
        let corner = Point::new(21, 21);
        let turn = Turn { best: corner, played: Point::new(0, 21), score };
        let mut bytes = Vec::new();
        turn.write(&mut bytes);
        assert_eq!(Turn::parse(&bytes), turn);
    }
}

#[test]
fn a_cut_loses_only_the_game_that_it_falls_in() {
    for len in 0..VERSION_1.len() {
        let (records, reader) = read(&VERSION_1[..len]);
        assert_eq!(to_bytes(&records), VERSION_1[..reader.cut_at.map_or(len, |at| at as usize)]);
        assert!(reader.warnings.is_empty());
    }
}

#[test]
fn damage_loses_only_the_game_that_it_falls_in_and_is_noticed() {
    let whole = read(VERSION_1).0;
    let owners = whole.iter().enumerate().flat_map(|(game, record)| vec![game; record.to_bytes().len()]);
    for (at, game) in owners.enumerate() {
        let mut damaged = VERSION_1.to_vec();
        damaged[at] ^= 0x10;
        let (records, reader) = read(&damaged);
        assert_eq!(records, [&whole[..game], &whole[game + 1..]].concat(), "{at}");
        assert_eq!(reader.warnings.len() + usize::from(reader.cut_at.is_some()), 1, "{at}");
    }
}

#[test]
fn games_are_found_after_a_stretch_longer_than_the_buffer() {
    for gap in (4 << 20) - 5..=4 << 20 {
        let bytes = [&vec![0; gap], VERSION_1].concat();
        let (records, reader) = read(&bytes);
        assert_eq!(to_bytes(&records), VERSION_1);
        assert_eq!(reader.warnings, [format!("skipped bytes 0 to {gap}: not Fivefold self-play data")]);
    }
}

#[test]
fn an_endless_source_and_a_later_version_are_refused() {
    let endless = Reader::new(std::io::repeat(0)).next_game().err().unwrap();
    assert!(endless.to_string().starts_with("not Fivefold self-play data"));
    let mut later = read(VERSION_1).0[0].to_bytes();
    later[4] = 9;
    assert!(Reader::new(&later[..]).next_game().err().unwrap().to_string().contains("format 9 is not known"));
}
