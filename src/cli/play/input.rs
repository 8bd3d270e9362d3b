//! From keys and clicks to actions.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::{Position, Rect};

use super::action::{Action, CONTROLS};
use super::screen::{Focus, Layout};
use super::sitting::Sitting;

const MAX_TYPED: usize = 200;

/// Applies `event`. False if it means quit.
pub fn handle(event: &Event, sitting: &mut Sitting, focus: &mut Focus, screen: Rect) -> bool {
    let layout = Layout::fit(sitting.game.size(), screen).ok();
    let action = match event {
        Event::Key(key) if key.kind != KeyEventKind::Release => press(*key, sitting, focus),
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
            if let Action::Place(point) = action {
                focus.cursor = if sitting.game.size().contains(point) { point } else { focus.cursor };
            }
            sitting.act(action);
        }
        _ => {}
    }
    true
}

fn press(key: KeyEvent, sitting: &mut Sitting, focus: &mut Focus) -> Option<Action> {
    let mut shift = |direction| {
        focus.cursor = focus
            .cursor
            .step(direction, 1)
            .filter(|&point| sitting.game.size().contains(point))
            .unwrap_or(focus.cursor);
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
                .map_err(|why| sitting.message = why)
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
