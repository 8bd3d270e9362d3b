//! From keys and clicks to actions.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use super::action::{Action, CONTROLS};
use super::screen::{Focus, Layout};
use super::session::Session;

const MAX_TYPED: usize = 200;

/// Applies `event`. False if it means quit.
pub fn handle(event: &Event, session: &mut Session, focus: &mut Focus, screen: Rect) -> bool {
    let layout = Layout::fit(session.game.size(), screen).ok();
    let action = match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => press(*key, session, focus),
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
            focus.typed.clear();
            layout.as_ref().and_then(|layout| layout.action_at(Position::new(mouse.column, mouse.row)))
        }
        _ => None,
    };
    match action {
        Some(Action::Quit) => return false,
        // Nothing is played on a board that cannot be seen.
        Some(action) if layout.is_some() => {
            if let Action::Place(point) = action
                && session.game.size().contains(point)
            {
                focus.cursor = point;
            }
            session.act(action);
        }
        _ => {}
    }
    true
}

fn press(key: KeyEvent, session: &mut Session, focus: &mut Focus) -> Option<Action> {
    let mut shift = |direction| {
        if let Some(point) = focus.cursor.step(direction, 1)
            && session.game.size().contains(point)
        {
            focus.cursor = point;
        }
    };
    match key.code {
        KeyCode::Char('c' | 'd') if key.modifiers == KeyModifiers::CONTROL => return Some(Action::Quit),
        KeyCode::Left => shift((-1, 0)),
        KeyCode::Right => shift((1, 0)),
        KeyCode::Up => shift((0, 1)),
        KeyCode::Down => shift((0, -1)),
        KeyCode::Enter | KeyCode::Char(' ') if focus.typed.is_empty() => {
            return Some(Action::Place(focus.cursor));
        }
        KeyCode::Enter => {
            return Action::parse(&std::mem::take(&mut focus.typed))
                .map_err(|why| session.message = why)
                .ok();
        }
        KeyCode::Backspace => drop(focus.typed.pop()),
        KeyCode::Esc => focus.typed.clear(),
        KeyCode::Char(letter) => {
            match CONTROLS.into_iter().find(|control| control.key == letter && focus.typed.is_empty()) {
                Some(control) => return Some(control.action),
                None => focus.typed.extend((focus.typed.len() < MAX_TYPED).then_some(letter)),
            }
        }
        _ => {}
    }
    None
}
