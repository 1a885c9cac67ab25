//! What the page and the server say to each other. `docs/developers/web.md` has the forms.

use serde::{Deserialize, Serialize};

use crate::games::{Aim, Scene};
use crate::hall::tournament::Occupancy;
use crate::screen::{Key, Mouse, Patch, Point, Size};
use crate::session::render::buttons::Buttons;
use crate::session::render::html::PageMode;
use crate::session::{Address, Client, Gesture, Input, ReconnectInfo};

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

    /// A form of the web game, by its id, with the text of its field.
    Answer(String, String),
    /// `Walk`, `Approach` and `Flag` have a cell's row and column.
    Walk(u16, u16),
    Approach(u16, u16),
    Flag(u16, u16),
    Point(f64, f64),
    Open(Address),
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
    /// The web game's address. A fresh visit to `/` sends none.
    pub address: Option<Address>,
}

/// What has not changed is left out.
#[derive(Default, Serialize)]
pub struct ToPage<'a> {
    #[serde(flatten)]
    pub grid: Option<GridChanges<'a>>,
    #[serde(flatten)]
    pub game: Option<GameChanges<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<&'a ReconnectInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
}

#[derive(Serialize)]
pub struct GridChanges<'a> {
    #[serde(flatten)]
    pub patch: Patch,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<[usize; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buttons: Option<&'a Buttons>,
}

#[derive(Serialize)]
pub struct GameChanges<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub html: Vec<&'a str>,
    #[serde(skip_serializing_if = "Scene::is_empty")]
    pub scene: Scene,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<&'a PageMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<&'a Address>,
    /// For a screen reader.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub say: Option<String>,
}

#[derive(Serialize)]
pub struct Farewell<'a> {
    pub bye: &'a str,
    /// What the page should do: `retry` by itself, `ask` first, or `forget` who it was.
    pub then: &'static str,
}

impl FromPage {
    /// A message that is meant for the other kind of page gives none.
    pub fn inputs(self, client: Client, max_line_bytes: usize) -> Vec<Input> {
        match self {
            Self::Line(text) | Self::Answer(_, text) if text.len() > max_line_bytes => {
                vec![Input::LongLine]
            }
            Self::Line(line) => vec![Input::Line(printable(&line).collect())],
            Self::Away => vec![Input::Away],
            _ if client == Client::WebGame => Vec::from_iter(self.gesture().map(Input::Gesture)),
            _ => self.keys(),
        }
    }

    fn gesture(self) -> Option<Gesture> {
        let aim = |aim: Aim, row: u16, col: u16| {
            let (col, row) = (col.into(), row.into());
            Gesture::Aim(aim, Point { col, row })
        };
        Some(match self {
            Self::Choice(id) => Gesture::Answer(id, String::new()),
            Self::Answer(id, text) => Gesture::Answer(id, printable(&text).collect()),
            Self::Key(name) => Gesture::Key(key(&name)?),
            Self::Walk(row, col) => aim(Aim::Walk, row, col),
            Self::Approach(row, col) => aim(Aim::Approach, row, col),
            Self::Flag(row, col) => aim(Aim::Flag, row, col),
            Self::Point(x, y) => Gesture::Point(x, y),
            Self::Open(address) => Gesture::Open(address),
            _ => return None,
        })
    }

    fn keys(self) -> Vec<Input> {
        let mouse = |what: Mouse, col: u16, row: u16| {
            let (col, row) = (col.into(), row.into());
            Input::Key(Key::Mouse(what, Point { col, row }))
        };
        vec![match self {
            Self::Key(name) => match key(&name) {
                // The pad's buttons name a game's keys by their places.
                Some(Key::Char(place)) => Input::Place(place, None),
                other => return other.map(Input::Key).into_iter().collect(),
            },
            Self::Place(place, typed) if place.is_ascii_lowercase() && !typed.is_control() => {
                Input::Place(place, Some(typed))
            }
            Self::Text(text) => {
                return printable(&text).map(|c| Input::Key(Key::Char(c))).collect();
            }
            Self::Start(text) => {
                let mut keys = vec![Key::End, Key::Ctrl('u')];
                keys.extend(printable(&text).map(Key::Char));
                return keys.into_iter().map(Input::Key).collect();
            }
            Self::Choice(id) => Input::Choice(id),
            Self::Press(col, row) => mouse(Mouse::Press, col, row),
            Self::Drag(col, row) => mouse(Mouse::Drag, col, row),
            Self::Release(col, row) => mouse(Mouse::Release, col, row),
            Self::Mark(col, row) => mouse(Mouse::RightPress, col, row),
            Self::Size(cols, rows) => Input::Resize(Size::reported(cols.into(), rows.into())),
            _ => return Vec::new(),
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
