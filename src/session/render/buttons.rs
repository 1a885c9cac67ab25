//! What a page shows around the grid: the view's choices as buttons, and a game's pad.

use std::borrow::Cow;

use serde::Serialize;

use super::grid;
use crate::games::{Kind, Layout, Pad};
use crate::session::view::{ScreenView, Shortcut, View};

#[derive(Debug, PartialEq, Serialize)]
pub struct Buttons {
    choices: Vec<Button>,
    pad: Option<Pad>,
    /// Keys are moves, and a held button repeats.
    steering: bool,
    /// The picture takes the mouse.
    mouse: bool,
    prompt: &'static str,
    /// What is typed must not be shown.
    secret: bool,
    /// The column at which a narrow page may put the side panel under the picture.
    fold: Option<usize>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Button {
    id: String,
    label: Cow<'static, str>,
    #[serde(flatten)]
    shortcut: Shortcut,
    /// The row of the grid on which a click does what the button does.
    row: Option<usize>,
    /// The question to ask first.
    asks: Option<&'static str>,
}

pub fn buttons(view: &View<'_>) -> Buttons {
    let (is_playing, is_at_title) = match view.screen {
        ScreenView::Playing { is_at_title, .. } => (true, is_at_title),
        ScreenView::Learning(_) | ScreenView::Race(_) => (view.has_field, false),
        _ => (false, false),
    };
    let is_covered = view.page.is_some() || is_at_title;
    let kind = view.picture.filter(|_| !is_covered).map(|it| it.kind);
    let takes_moves = view.is_steering || is_playing && view.motion.is_none();
    // The menu's entries are its first choices.
    let mut rows = grid::menu_rows(view).into_iter();
    let choices = view.choices().into_iter().map(|choice| Button {
        id: choice.id(),
        label: choice.label,
        shortcut: choice.shortcut,
        row: rows.next(),
        asks: choice.asks,
    });
    Buttons {
        choices: choices.collect(),
        pad: kind.filter(|_| takes_moves).and_then(Kind::pad),
        steering: view.is_steering,
        mouse: view.takes_mouse(),
        prompt: view.prompt(),
        secret: view.is_input_secret(),
        fold: kind.and_then(|kind| match kind.game.about().layout {
            _ if matches!(view.screen, ScreenView::Learning(_)) => None,
            Layout::Page { panel } => Some(panel.col),
            Layout::Window => None,
        }),
    }
}
