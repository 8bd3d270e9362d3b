//! The whole screen: the board, a panel with buttons beside it, and a line for messages below.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::action::{Action, CONTROLS, Control};
use super::board_view::BoardView;
use super::session::{Player, Session};
use fivefold_report::opening;
use fivefold_rules::{Color, Point, Size};

const BUTTON_WIDTH: u16 = 14;
const PANEL_WIDTH: u16 = 2 * BUTTON_WIDTH + 1;
/// The panel's lines of text, above its buttons.
const TEXT_ROWS: u16 = 9;
const PANEL_HEIGHT: u16 = TEXT_ROWS + CONTROLS.len().div_ceil(2) as u16;

/// What the player is pointing at and typing.
pub struct Focus {
    pub cursor: Point,
    pub typed: String,
    pub has_color: bool,
    /// New or quit, while the offer to save stands.
    pub waiting: Option<Action>,
    /// A button's key that also names a column, and the session before it acted.
    pub before_key: Option<(char, Session)>,
}

impl Focus {
    pub fn new(size: Size, has_color: bool) -> Self {
        Self { cursor: size.centre(), typed: String::new(), has_color, waiting: None, before_key: None }
    }
}

pub struct Layout {
    pub board: BoardView,
    panel_left: u16,
    /// All that is drawn.
    extent: Rect,
}

impl Layout {
    /// The largest that fits `screen`, or else the size that the smallest needs.
    pub fn fit(size: Size, screen: Rect) -> Result<Self, Rect> {
        let at_scale = |scale| {
            let board = BoardView::new(size, scale);
            let panel_left = board.area().width + 2;
            Self {
                board,
                panel_left,
                extent: Rect::new(0, 0, panel_left + PANEL_WIDTH, board.area().height.max(PANEL_HEIGHT) + 1),
            }
        };
        let fits =
            |layout: &Self| layout.extent.width <= screen.width && layout.extent.height <= screen.height;
        [2, 1].into_iter().map(at_scale).find(fits).ok_or_else(|| at_scale(1).extent)
    }

    fn buttons(&self) -> impl Iterator<Item = (Rect, Control)> {
        let place = |at: u16| {
            Rect::new(self.panel_left + at % 2 * (BUTTON_WIDTH + 1), TEXT_ROWS + at / 2, BUTTON_WIDTH, 1)
        };
        (0..).map(place).zip(CONTROLS)
    }

    pub fn action_at(&self, click: Position) -> Option<Action> {
        let button = self.buttons().find(|(area, _)| area.contains(click)).map(|(_, control)| control.action);
        button.or_else(|| self.board.point_at(click).map(Action::Place))
    }
}

pub fn draw(buffer: &mut Buffer, session: &Session, focus: &Focus) {
    let screen = buffer.area;
    let layout = match Layout::fit(session.game().size(), screen) {
        Ok(layout) => layout,
        Err(needed) => {
            let text = format!(
                "The terminal is too small: this board needs {}x{}. Enlarge it, or press Q.",
                needed.width, needed.height
            );
            return Paragraph::new(text).wrap(Wrap { trim: true }).render(screen, buffer);
        }
    };
    layout.board.draw(buffer, session, focus.cursor, focus.has_color);
    for (y, line) in (0..).zip(panel_lines(session)) {
        let style = if y == 0 || y == 5 { Style::new().add_modifier(Modifier::BOLD) } else { Style::new() };
        buffer.set_stringn(layout.panel_left, y, line, PANEL_WIDTH.into(), style);
    }
    for (area, Control { key, word, action }) in layout.buttons() {
        let label = match action {
            Action::Switch(_) => format!("swap {word}"),
            Action::Pause if session.is_paused => "resume".to_owned(),
            _ => word.to_owned(),
        };
        buffer.set_string(area.x, area.y, format!("[{key} {label:<10}]"), Style::new());
    }
    // A refusal may quote the prompt.
    let prompt = session.prompt().filter(|_| !session.message.contains("is not possible now"));
    let bottom_line = match session.result() {
        _ if !focus.typed.is_empty() => format!("> {}_", focus.typed),
        _ if focus.waiting == Some(Action::New) => offer('N', "starts a new game"),
        _ if focus.waiting.is_some() => offer('Q', "quits"),
        _ if !session.message.is_empty() => {
            [session.message.clone()].into_iter().chain(prompt).collect::<Vec<_>>().join(". ")
        }
        Some((_, reason)) => reason,
        None => session.prompt().unwrap_or_else(|| {
            "Click, use the arrows and Enter, or type h8. Button keys take Shift.".to_owned()
        }),
    };
    buffer.set_stringn(0, layout.extent.height - 1, bottom_line, screen.width.into(), Style::new());
}

fn offer(key: char, effect: &str) -> String {
    format!("Unsaved moves: S saves first, {key} {effect} anyway, Esc goes back.")
}

/// The win rate while the game goes on, and then its result.
fn standing(session: &Session) -> String {
    const BAR: usize = 18;
    if session.result().is_some() {
        let points = session.live.winner().map_or("½-½", |winner| ["1-0", "0-1"][winner.index()]);
        return format!("Result: {points}");
    }
    if !session.shows.bar {
        return String::new();
    }
    let filled = ((session.win_rate * BAR as f32).round() as usize).min(BAR);
    format!("Black {}{} {:.0}%", "█".repeat(filled), "░".repeat(BAR - filled), 100.0 * session.win_rate)
}

fn panel_lines(session: &Session) -> [String; TEXT_ROWS as usize - 1] {
    let game = session.game();
    let [black, white] = Color::BOTH.map(|color| match session.players()[color.index()] {
        Player::Human => format!("{color}: human"),
        Player::Engine => format!("{color}: engine, level {}", session.level),
    });
    let state = match (session.result(), session.is_engines_turn()) {
        (Some((result, _)), _) => result,
        (None, true) if session.is_paused => "Paused".to_owned(),
        (None, true) => format!("{} is thinking", session.live.actor()),
        (None, false) => format!("{} to move", session.live.actor()),
    };
    let last =
        game.moves().last().map_or_else(String::new, |last| format!("Move {}: {last}", game.moves().len()));
    [
        format!("Fivefold: {} {}", game.rule(), game.size()),
        session.live.opening().map_or_else(String::new, opening::heading),
        black,
        white,
        String::new(),
        state,
        last,
        standing(session),
    ]
}
