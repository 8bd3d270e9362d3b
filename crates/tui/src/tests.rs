use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Rect;
use ratatui::style::Color as TermColor;

use super::jobs::{Job, JobRunner, Purpose};
use super::screen::{self, Focus};
use super::session::{Player, Session};
use fivefold_rules::testing::points;
use fivefold_rules::{Game, Rule, Size, format_moves};

const HUMANS: [Player; 2] = [Player::Human; 2];

struct Harness {
    session: Session,
    focus: Focus,
    area: Rect,
}

impl Harness {
    fn new(rule: Rule, size: &str, players: [Player; 2], moves: &str) -> Self {
        let game = Game::from_moves(rule, size.parse().unwrap(), &points(moves)).unwrap();
        let focus = Focus::new(game.size(), false);
        Self { session: Session::new(game.into(), players, 3), focus, area: Rect::new(0, 0, 80, 24) }
    }

    fn send(&mut self, event: &Event) -> bool {
        super::input::handle(event, &mut self.session, &mut self.focus, self.area)
    }

    fn click(&mut self, column: u16, row: u16) {
        self.send(&Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
    }

    fn click_button(&mut self, label: &str) {
        let screen = self.screen();
        let (row, line) = screen.lines().enumerate().find(|(_, line)| line.contains(label)).unwrap();
        self.click(line[..line.find(label).unwrap()].chars().count() as u16, row as u16);
    }

    fn keys(&mut self, text: &str) {
        for letter in text.chars() {
            self.send(&Event::Key(
                if letter == '\n' { KeyCode::Enter } else { KeyCode::Char(letter) }.into(),
            ));
        }
    }

    fn let_engine_think(&mut self) {
        let job = self.session.job().unwrap();
        self.session
            .accept(&job, &JobRunner::new(Duration::from_secs(1), Some(1)).run(&job, || false).unwrap());
    }

    fn moves(&self) -> String {
        format_moves(self.session.game().moves(), "")
    }

    fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(self.area);
        screen::draw(&mut buffer, &self.session, &self.focus);
        buffer
    }

    fn screen(&self) -> String {
        let buffer = self.buffer();
        let rows = buffer
            .content
            .chunks(self.area.width.into())
            .map(|row| row.iter().map(ratatui::buffer::Cell::symbol).collect::<String>());
        rows.map(|row| row.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }
}

#[test]
fn a_click_takes_the_nearest_intersection() {
    let placed = |area: Rect, column, row| {
        let mut harness = Harness { area, ..Harness::new(Rule::Freestyle, "15", HUMANS, "") };
        harness.click(column, row);
        harness.moves()
    };
    let small = Rect::new(0, 0, 80, 24);
    assert_eq!(
        [(18, 7), (19, 7), (20, 7), (3, 14), (33, 0), (1, 7), (18, 15)].map(|(x, y)| placed(small, x, y)),
        ["h8", "h8", "i8", "a1", "o15", "", ""]
    );
    // Here a cell is four columns by two rows, and h8 is at 32,14.
    let large = Rect::new(0, 0, 120, 40);
    assert_eq!(
        [(31, 14), (33, 14), (35, 14), (32, 15), (33, 16), (29, 12)].map(|(x, y)| placed(large, x, y)),
        ["h8", "h8", "i8", "h7", "h7", "g9"]
    );
}

#[test]
fn keys_place_stones_and_refusals_give_the_reason() {
    let mut harness = Harness::new(Rule::Renju, "15", HUMANS, "f8a1g8a3h6a5h7");
    harness.send(&Event::Key(KeyCode::Up.into()));
    harness.send(&Event::Key(KeyCode::Right.into()));
    harness.keys("\nh8\n");
    assert!(harness.moves().ends_with("h7i9"));
    insta::assert_snapshot!("forbidden", harness.screen());
    for (typed, reason) in [
        ("f8\n", "f8 is occupied"),
        ("z1\n", "z1 is off the 15x15 board"),
        ("what\n", "\"what\" is not a point"),
    ] {
        harness.keys(typed);
        assert!(harness.screen().contains(reason), "{}", harness.screen());
    }
    assert!(!harness.send(&Event::Key(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL))));
}

#[test]
fn between_humans_undo_and_redo_move_one_stone() {
    let mut harness = Harness::new(Rule::Freestyle, "15", HUMANS, "h8i9j10");
    harness.click_button("U undo");
    assert_eq!(harness.moves(), "h8i9");
    harness.keys("UUUY");
    assert_eq!(harness.moves(), "h8");
    harness.keys("a1\nY");
    assert_eq!(
        (harness.moves().as_str(), harness.session.message.as_str()),
        ("h8a1", "There is nothing to redo")
    );
}

#[test]
fn against_the_engine_undo_returns_to_the_humans_turn() {
    let mut harness = Harness::new(Rule::Freestyle, "15", [Player::Engine, Player::Human], "");
    harness.let_engine_think();
    harness.keys("Ua1\n");
    harness.let_engine_think();
    let three = harness.moves();
    harness.keys("a15\nb15\n");
    assert_eq!(harness.session.message, "It is the engine's turn");
    // Undone while the engine thinks, whose late answer is then dropped.
    let job = harness.session.job().unwrap();
    harness.keys("U");
    harness
        .session
        .accept(&job, &JobRunner::new(Duration::from_secs(1), Some(1)).run(&job, || false).unwrap());
    assert_eq!(harness.moves(), three);
    harness.keys("U");
    assert_eq!(harness.moves(), "h8");
    harness.keys("Y");
    assert_eq!(harness.moves(), three);
}

#[test]
fn between_engines_undo_pauses() {
    let mut harness = Harness::new(Rule::Freestyle, "15", [Player::Engine; 2], "h8i9");
    harness.keys("U");
    harness.let_engine_think();
    assert!(harness.moves() == "h8" && harness.screen().contains("Paused"));
    harness.keys("P");
    harness.let_engine_think();
    assert_eq!(harness.session.game().moves().len(), 2);
}

#[test]
fn resigning_loses_for_the_mover_and_a_new_game_keeps_the_mode() {
    let mut harness = Harness::new(Rule::Caro, "19", HUMANS, "j10");
    harness.click_button("R resign");
    insta::assert_snapshot!("resigned", harness.screen());
    harness.keys("a1\nU");
    assert!(harness.moves() == "j10" && harness.session.result().is_none());
    harness.keys("W+");
    harness.click_button("N new");
    let session = &harness.session;
    assert_eq!(
        (session.game(), session.players(), session.level),
        (&Game::new(Rule::Caro, "19".parse().unwrap()), [Player::Human, Player::Engine], 4)
    );
}

#[test]
fn a_finished_game_shows_its_row_and_takes_no_more_stones() {
    let mut harness = Harness::new(Rule::Standard, "15", HUMANS, "d4a1e5a2f6a3g7a4");
    harness.keys("H");
    harness.let_engine_think();
    assert_eq!(harness.session.win_rate.to_bits(), 1f32.to_bits());
    assert!(harness.screen().contains(">┼<"));
    harness.keys("h8\n");
    insta::assert_snapshot!("won", harness.screen());
    harness.keys("a5\n");
    assert!(harness.moves().ends_with("h8") && harness.screen().contains("The game is over"));
    harness.keys("Ua5\n");
    assert!(harness.moves().ends_with("a4a5"));
}

#[test]
fn any_terminal_gets_the_board_or_a_message_and_colour_is_optional() {
    let mut harness = Harness::new(Rule::Renju, "22", HUMANS, "a1v22k11");
    let plain = harness.screen();
    harness.keys("T");
    assert!(harness.screen().matches('9').count() > plain.matches('9').count());
    assert!(harness.screen().contains("a b c"));
    assert!(
        harness
            .buffer()
            .content
            .iter()
            .all(|cell| cell.bg == TermColor::Reset && cell.fg == TermColor::Reset)
    );
    harness.focus.has_color = true;
    assert_ne!(harness.buffer()[(4, 4)].bg, TermColor::Reset);
    for (width, height) in [(1, 1), (79, 24), (80, 23), (30, 5), (200, 60)] {
        harness.area = Rect::new(0, 0, width, height);
        assert_eq!(harness.screen().contains("too small"), (2..80).contains(&width) || height == 23);
    }
}

#[test]
fn a_capital_and_a_digit_are_a_point_whatever_the_key_does() {
    for column in 'A'..='V' {
        let mut harness = Harness::new(Rule::Freestyle, "22", HUMANS, "a1");
        harness.keys("a2\n");
        assert!(harness.send(&Event::Key(KeyCode::Char(column).into())), "{column}");
        harness.keys("15\n");
        let mut clicked = Harness::new(Rule::Freestyle, "22", HUMANS, "a1a2");
        clicked.keys(&format!("{column}15\n").to_lowercase());
        assert_eq!((harness.screen(), harness.moves()), (clicked.screen(), clicked.moves()), "{column}");
        assert_eq!(harness.session.game().moves().len(), 3);
    }
    let mut harness = Harness::new(Rule::Freestyle, "22", HUMANS, "");
    harness.keys("Q");
    assert!(!harness.send(&Event::Key(KeyCode::Enter.into())));
}

#[test]
fn new_and_quit_offer_to_save_and_new_can_be_undone() {
    let quit = Event::Key(KeyCode::Char('Q').into());
    let mut harness = Harness::new(Rule::Freestyle, "15", HUMANS, "h8");
    assert!(!harness.send(&quit), "what was loaded is not lost");
    harness.keys("i9\n");
    assert!(harness.send(&quit) && harness.screen().contains("S saves first, Q quits anyway"));
    harness.send(&Event::Key(KeyCode::Esc.into()));
    assert!(harness.send(&quit) && !harness.send(&quit));

    harness.keys("N");
    assert_eq!(harness.moves(), "h8i9");
    harness.keys("NNN");
    assert_eq!(harness.moves(), "");
    harness.keys("U");
    assert_eq!(harness.session.resume_command().unwrap(), "fivefold play h8i9 --rule freestyle --size 15x15");

    let folder = tempfile::TempDir::new().unwrap();
    harness.keys(&format!("Nsave {}\n", folder.path().join("missing/a.sgf").display()));
    assert_eq!(harness.moves(), "h8i9");
    let file = folder.path().join("a.sgf");
    harness.keys(&format!("Nsave {}\n", file.display()));
    assert!(harness.moves().is_empty() && std::fs::read_to_string(file).unwrap().contains(";B[hh];W[ii]"));
}

#[test]
fn the_command_to_resume_keeps_a_composed_start() {
    let mut harness = Harness::new(Rule::Renju, "15", HUMANS, "");
    harness.session.live =
        fivefold_rules::testing::composed(Rule::Renju, "h8i8", "", fivefold_rules::Color::White).into();
    harness.keys("a1\n");
    let words = shell_words::split(&harness.session.resume_command().unwrap()).unwrap();
    assert_eq!(
        words[2].parse::<fivefold_records::Record>().unwrap().game().unwrap(),
        *harness.session.game()
    );
}

#[test]
fn control_letters_are_not_letters() {
    let mut harness = Harness::new(Rule::Freestyle, "15", HUMANS, "h8");
    let before = harness.screen();
    for letter in ['a', 'l', 'z', 'U', ' '] {
        for modifiers in [KeyModifiers::CONTROL, KeyModifiers::ALT] {
            assert!(harness.send(&Event::Key(KeyEvent::new(KeyCode::Char(letter), modifiers))));
        }
    }
    assert_eq!(harness.screen(), before);
}

#[test]
fn numbers_and_the_bar_switch_and_a_finished_game_shows_its_result() {
    let mut harness = Harness::new(Rule::Freestyle, "15", HUMANS, "h9i9");
    assert!(harness.screen().contains("X(O)") && harness.screen().contains("50%"));
    harness.keys("ME");
    assert!(harness.screen().contains("┼ 1 2)") && !harness.screen().contains('%'), "{}", harness.screen());
    let loaded = Harness::new(Rule::Freestyle, "15", HUMANS, "o1a1o3a2o5a3o7a4o9a5").screen();
    assert!(loaded.contains("Result: 0-1") && !loaded.contains('%'), "{loaded}");
}

#[test]
fn the_engine_plays_a_forced_move_at_once_but_rates_it_in_full() {
    let game = Game::from_moves(Rule::Standard, Size::default(), &points("d8c8e8h10f8m3g8")).unwrap();
    for (purpose, seed) in [(Purpose::Move(10), None), (Purpose::Move(10), Some(1)), (Purpose::WinRate, None)]
    {
        let job = Job { live: game.clone().into(), purpose };
        let answer = JobRunner::new(Duration::from_secs(5), seed).run(&job, || false);
        let Some(fivefold_engine::Decision::Move(found)) = answer else { panic!("no move") };
        assert_eq!(found.nodes < 100, purpose != Purpose::WinRate, "{found:?}");
    }
}
