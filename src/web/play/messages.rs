//! What the page and the server say to each other. `docs/browser.md` has the forms.

use serde::{Deserialize, Serialize};

use crate::hall::tournament::Occupancy;
use crate::screen::{Key, Mouse, Patch, Point, Size};
use crate::session::render::buttons::Buttons;
use crate::session::{Input, ReconnectInfo};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FromPage {
    Hello(Hello),
    /// A key, by the browser's name for it.
    Key(String),
    /// A letter key: its place, by its letter on QWERTY, and what it types.
    Place(char, char),
    /// Typed or pasted, key by key.
    Text(String),
    /// Keys that take the place of what is being typed.
    Start(String),
    Line(String),
    /// A button, by its id.
    Choice(String),
    Press(u16, u16),
    Drag(u16, u16),
    Release(u16, u16),
    /// The right button.
    Mark(u16, u16),
    Size(u16, u16),
    Away,
    /// Asks for a sign of life.
    Beat,
}

/// The first message: the window's size, and the ticket and identity that the page was last sent.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub size: (u16, u16),
    pub ticket: Option<String>,
    pub name: Option<String>,
    pub key: Option<String>,
    pub code: Option<String>,
    pub occupancy: Option<Occupancy>,
    pub line: Option<String>,
}

/// What has not changed is left out.
#[derive(Default, Serialize)]
pub struct ToPage<'a> {
    #[serde(flatten)]
    pub patch: Patch,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buttons: Option<&'a Buttons>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<&'a ReconnectInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
}

impl ToPage<'_> {
    pub fn is_empty(&self) -> bool {
        let has_more = self.cursor.is_some() || self.buttons.is_some() || self.identity.is_some();
        self.patch.is_empty() && !has_more
    }
}

#[derive(Serialize)]
pub struct Farewell<'a> {
    pub bye: &'a str,
    /// What the page should do: `retry` by itself, `ask` first, or `forget` who it was.
    pub then: &'static str,
}

impl FromPage {
    pub fn inputs(self, max_line_bytes: usize) -> Vec<Input> {
        let mouse = |what: Mouse, col: u16, row: u16| {
            let (col, row) = (col.into(), row.into());
            Input::Key(Key::Mouse(what, Point { col, row }))
        };
        vec![match self {
            Self::Hello(_) | Self::Beat => return Vec::new(),
            Self::Key(name) => match key(&name) {
                // The pad's buttons name a game's keys by their places.
                Some(Key::Char(place)) => Input::Place(place, None),
                other => return other.map(Input::Key).into_iter().collect(),
            },
            Self::Place(place, typed) if place.is_ascii_lowercase() && !typed.is_control() => {
                Input::Place(place, Some(typed))
            }
            Self::Place(..) => return Vec::new(),
            Self::Text(text) => {
                return printable(&text).map(|c| Input::Key(Key::Char(c))).collect();
            }
            Self::Start(text) => {
                let mut keys = vec![Key::End, Key::Ctrl('u')];
                keys.extend(printable(&text).map(Key::Char));
                return keys.into_iter().map(Input::Key).collect();
            }
            Self::Line(line) if line.len() > max_line_bytes => Input::LongLine,
            Self::Line(line) => Input::Line(printable(&line).collect()),
            Self::Choice(id) => Input::Choice(id),
            Self::Press(col, row) => mouse(Mouse::Press, col, row),
            Self::Drag(col, row) => mouse(Mouse::Drag, col, row),
            Self::Release(col, row) => mouse(Mouse::Release, col, row),
            Self::Mark(col, row) => mouse(Mouse::RightPress, col, row),
            Self::Size(cols, rows) => Input::Resize(Size::reported(cols.into(), rows.into())),
            Self::Away => Input::Away,
        }]
    }
}

/// A session is given no control characters by any transport.
pub fn printable(text: &str) -> impl Iterator<Item = char> {
    let to_space = |c: char| if c.is_ascii_whitespace() { ' ' } else { c };
    text.chars().map(to_space).filter(|c| !c.is_control())
}

fn key(name: &str) -> Option<Key> {
    Some(match name {
        "Enter" => Key::Enter,
        "Backspace" => Key::Backspace,
        "Delete" => Key::Delete,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "Home" => Key::Home,
        "End" => Key::End,
        "WheelUp" => Key::WheelUp,
        "WheelDown" => Key::WheelDown,
        _ => Key::Char(name.parse().ok().filter(|c: &char| !c.is_control())?),
    })
}
