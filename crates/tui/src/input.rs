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
    let layout = Layout::fit(session.game().size(), screen).ok();
    let action = match event {
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        Event::Key(key) if is_interrupt(*key) => return false,
        // Nothing is played on a board that cannot be seen.
        Event::Key(key) if layout.is_none() => return plain_code(*key) != Some(KeyCode::Char('Q')),
        Event::Key(key) => plain_code(*key).and_then(|code| press(code, session, focus)),
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
            focus.typed.clear();
            focus.before_key = None;
            layout.and_then(|layout| layout.action_at(Position::new(mouse.column, mouse.row)))
        }
        _ => None,
    };
    match action.and_then(|action| confirmed(action, session, focus)) {
        Some(Action::Quit) => return false,
        Some(action) => {
            if let Action::Place(point) = action
                && session.game().size().contains(point)
            {
                focus.cursor = point;
            }
            session.act(action);
        }
        None => {}
    }
    true
}

/// What is to be done now. An action that would lose unsaved moves waits to be repeated, or for a save.
fn confirmed(action: Action, session: &mut Session, focus: &mut Focus) -> Option<Action> {
    match (focus.waiting.take(), action) {
        (Some(waiting), save @ Action::Save(_)) => {
            session.act(save);
            (!session.has_unsaved_moves()).then_some(waiting)
        }
        (Some(waiting), action) if action == waiting => Some(action),
        (_, action @ (Action::New | Action::Quit)) if session.has_unsaved_moves() => {
            focus.waiting = Some(action);
            None
        }
        (_, action) => Some(action),
    }
}

fn is_interrupt(key: KeyEvent) -> bool {
    matches!(key.code, KeyCode::Char('c' | 'd')) && key.modifiers == KeyModifiers::CONTROL
}

/// `None` for a letter with Ctrl or Alt. Windows reports `AltGr`, which does type letters, as both.
fn plain_code(key: KeyEvent) -> Option<KeyCode> {
    let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
    match key.code {
        KeyCode::Char('j') if has_control => Some(KeyCode::Enter),
        KeyCode::Char('h') if has_control => Some(KeyCode::Backspace),
        KeyCode::Char(_) if has_control != key.modifiers.contains(KeyModifiers::ALT) => None,
        code => Some(code),
    }
}

fn press(code: KeyCode, session: &mut Session, focus: &mut Focus) -> Option<Action> {
    if let Some((column, before)) = focus.before_key.take()
        && matches!(code, KeyCode::Char('1'..='9'))
    {
        // The capital began a point after all.
        *session = before;
        focus.waiting = None;
        focus.typed.push(column);
    }
    let mut shift = |direction| {
        if let Some(point) = focus.cursor.step(direction, 1)
            && session.game().size().contains(point)
        {
            focus.cursor = point;
        }
    };
    match code {
        KeyCode::Left => shift((-1, 0)),
        KeyCode::Right => shift((1, 0)),
        KeyCode::Up => shift((0, 1)),
        KeyCode::Down => shift((0, -1)),
        KeyCode::Enter | KeyCode::Char(' ') if focus.typed.is_empty() => {
            return focus.waiting.is_none().then_some(Action::Place(focus.cursor));
        }
        KeyCode::Enter => {
            let typed = std::mem::take(&mut focus.typed);
            let control = CONTROLS.into_iter().find(|control| typed.chars().eq([control.key]));
            let action = control.map_or_else(|| Action::parse(&typed), |control| Ok(control.action));
            return action.map_err(|why| session.message = why).ok();
        }
        KeyCode::Backspace => drop(focus.typed.pop()),
        KeyCode::Esc => {
            focus.typed.clear();
            focus.waiting = None;
        }
        KeyCode::Char(letter) => return type_letter(letter, session, focus),
        _ => {}
    }
    None
}

/// A button's key acts at once. If it also names a column, a digit after it takes the action back.
fn type_letter(letter: char, session: &Session, focus: &mut Focus) -> Option<Action> {
    let control = CONTROLS.into_iter().find(|control| control.key == letter && focus.typed.is_empty());
    let is_column = focus.waiting.is_none()
        && ('A'..='Z').take(session.game().size().width()).any(|column| column == letter);
    // What cannot be taken back waits for Enter.
    let must_wait = |action: &Action| is_column && matches!(action, Action::Save(_) | Action::Quit);
    let action = control.map(|control| control.action).filter(|action| !must_wait(action));
    if action.is_none() {
        focus.typed.extend((focus.typed.len() < MAX_TYPED).then_some(letter));
    } else if is_column {
        focus.before_key = Some((letter, session.clone()));
    }
    action
}
