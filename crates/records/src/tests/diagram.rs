use super::*;
use fivefold_rules::testing::points;
use fivefold_rules::{Color, Game, Rule, Size};

pub const BOARD: &str = " 6 . . . . . .\n 5 . . . . O .\n 4 . . . . . .\n 3 . . X X . .\n 2 . . . . . .\n 1 . . . . . .\n   a b c d e f\n";

fn stones(game: &Game) -> String {
    game.stones().map(|(point, color)| format!("{color} {point}")).collect::<Vec<_>>().join(", ")
}

#[test]
fn diagrams_are_drawn_in_many_ways() {
    let bare = "......\n....o.\n......\n..xx..\n......\n......\n";
    let framed: String = bare.lines().map(|row| ["$$ | ", row, " |\n"].concat()).collect();
    for diagram in [
        BOARD.to_owned(),
        BOARD.replace('\n', " \r\n\r\n").to_uppercase(),
        BOARD.replace('.', "+").replace('X', "●").replace('O', "○"),
        BOARD.replace(" X .", "(X)."),
        format!("Problem 7\n   A B C D E F\n{BOARD}White to play and lose\n"),
        "  a b c d e f\n1 . . . . . . 1\n2 . . . . . . 2\n3 . . X X . . 3\n4 . . . . . . 4\n5 . . . . O . 5\n6 . . . . . . 6".to_owned(),
        bare.to_owned(),
        bare.replace('.', "-"),
        format!("------\n{bare}------\n"),
        format!("$$ +--------+\n{framed}$$ +--------+\n"),
    ] {
        let game = read(&diagram).game().unwrap();
        assert_eq!(stones(&game), "Black c3, Black d3, White e5", "{diagram}");
        assert_eq!((game.size(), game.to_move()), (Size::new(6, 6).unwrap(), Color::White), "{diagram}");
    }
}

#[test]
fn the_caption_or_the_last_move_tells_the_turn() {
    let game = |diagram: String| read(diagram).game().unwrap();
    assert_eq!(game(format!("{BOARD}Black to move")).to_move(), Color::Black);
    let marked = game(BOARD.replace(" O", ">O"));
    assert_eq!((marked.to_move(), marked.moves()), (Color::Black, &points("e5")[..]));
    assert_eq!(read(format!("{BOARD}White to move under standard")).rule(), Some(Rule::Standard));
    assert_eq!(read(BOARD.replace(" 2 . .", " 2 . *")).rule(), None, "a star point");
    assert_eq!(
        read_named("two", format!("{BOARD}White to move\n{BOARD}").as_bytes()).into_iter().flatten().count(),
        2
    );
}

#[test]
fn a_part_of_a_diagram_is_refused() {
    let without =
        |row: &str| BOARD.lines().filter(|line| !line.starts_with(row)).collect::<Vec<_>>().join("\n");
    for diagram in [without(" 1"), without(" 3"), BOARD.replace(" 2 . .", " 2 . ?"), ".....\n".repeat(6)] {
        assert!(error(&diagram).starts_with("the diagram lacks some rows"), "{}", error(&diagram));
    }
    assert_eq!(
        error(BOARD.replace(" 4 . ", " 4 ")),
        "line 3 of the diagram has 5 points, and the first has 6"
    );
}
