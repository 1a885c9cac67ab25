//! What a page offers beside the screen, for a player with a mouse or a finger.

use serde::Serialize;

use super::{Session, State};
use crate::games::{Kind, Layout, Pad};
use crate::hall::Motion;
use crate::session::welcome::Welcome;

#[derive(Debug, PartialEq, Serialize)]
pub struct Buttons {
    choices: Vec<Choice>,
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
struct Choice {
    label: String,
    #[serde(flatten)]
    sends: Sends,
    /// The row of the screen that can be clicked for the same.
    row: Option<usize>,
    /// The question to ask first.
    asks: Option<&'static str>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Sends {
    Line(String),
    Key(&'static str),
    /// The start of a line, for the player to finish.
    Start(&'static str),
}

fn choice(label: &str, sends: Sends) -> Choice {
    Choice {
        label: label.into(),
        sends,
        row: None,
        asks: None,
    }
}

/// A command that is its own label.
fn word(label: &str) -> Choice {
    line(label, &label.to_lowercase())
}

fn line(label: &str, line: &str) -> Choice {
    choice(label, Sends::Line(line.into()))
}

fn key(label: &str, key: &'static str) -> Choice {
    choice(label, Sends::Key(key))
}

impl Session {
    pub fn buttons(&self) -> Buttons {
        let (kind, steering) = (self.pictured(), self.is_steering());
        let takes_moves = match &self.state {
            State::Playing(playing) => steering || !playing.table.kind.is_real_time(),
            _ => steering,
        };
        Buttons {
            choices: self.choices(),
            pad: (kind.filter(|_| takes_moves)).and_then(Kind::pad),
            steering,
            mouse: self.wants_mouse(),
            prompt: self.prompt(),
            secret: matches!(self.state, State::Welcome(Welcome::Key(_))),
            fold: kind.and_then(|kind| match kind.game.about().layout {
                Layout::Page { panel } => Some(panel.col),
                Layout::Window => None,
            }),
        }
    }

    /// The kind of the run whose picture is on the screen.
    fn pictured(&self) -> Option<Kind> {
        let is_title = (self.live_table())
            .is_some_and(|table| table.visible(crate::hall::RunState::is_at_title) == Some(true));
        self.kind_in_view()
            .filter(|_| self.page.is_none() && !is_title)
    }

    fn choices(&self) -> Vec<Choice> {
        if let Some(page) = &self.page {
            let turns = page.turned(true).map(|_| [word("Previous"), word("Next")]);
            let turns = turns.into_iter().flatten();
            let close = if page.is_secret() { "Hide it" } else { "Back" };
            return [key(close, "Enter")].into_iter().chain(turns).collect();
        } else if self.controls.quitting {
            return vec![key("Go on", "n"), key("Yes", "y")];
        }
        let seated = self.seat.is_some();
        let resign = Choice {
            asks: Some("Give up this run? It ends with the points that it has."),
            ..line("Give up", "resign")
        };
        match &self.state {
            State::Welcome(Welcome::Name) => {
                vec![
                    line("Play as a guest", ""),
                    choice("Join a tournament", Sends::Start("join ")),
                    word("Scores"),
                    word("Help"),
                ]
            }
            State::Welcome(_) => vec![line("Back", "")],
            State::ChooseDifficulty(menu) => {
                let entries = self.pass.iter().flat_map(|pass| menu.rows(pass, self.mode));
                let entries = entries.map(|(entry, row)| Choice {
                    row: Some(row),
                    ..line(&(entry[..1].to_uppercase() + &entry[1..]), &entry)
                });
                let others = match menu.asks_for_game() {
                    true => vec![word("Scores"), word("Help")],
                    false => vec![line("Back", "menu")],
                };
                entries.chain(others).collect()
            }
            State::Battling(_) if self.is_steering() => vec![key("Leave", "q")],
            State::Playing(_) if self.is_steering() => {
                let pause = (!seated).then(|| key("Pause", "p"));
                pause.into_iter().chain([key("Give up", "q")]).collect()
            }
            State::Playing(playing) => {
                let waits = playing.table.kind.is_real_time()
                    && self.controls.motion == Motion::Still
                    && !seated;
                match waits {
                    true if playing.table.visible(crate::hall::RunState::is_at_title)
                        == Some(true) =>
                    {
                        vec![line("Start", ""), word("Help"), word("Menu")]
                    }
                    true => vec![line("Go on", ""), word("Help"), word("Menu"), resign],
                    false if seated => vec![word("Help"), word("Scores"), resign],
                    false => vec![word("Help"), word("Menu"), resign],
                }
            }
            State::Ended(_) if seated => vec![line("Standings", "menu"), word("Leave")],
            State::Ended(_) => ["Again", "Menu", "Scores", "Replay"].map(word).into(),
            State::Battling(battling) if battling.view.may_start => vec![
                line("Start", ""),
                key("Add a computer", "+"),
                key("Take one away", "-"),
                key("Harder", "ArrowUp"),
                key("Easier", "ArrowDown"),
                line("Leave", "menu"),
            ],
            State::Battling(_) | State::Watching(_) => vec![line("Leave", "menu")],
            State::Replaying(_) => vec![
                key("Play or pause", " "),
                key("Step back", "ArrowLeft"),
                key("Step", "ArrowRight"),
                key("Slower", "-"),
                key("Faster", "+"),
                key("End", "End"),
                word("Menu"),
            ],
            State::Lobby => {
                let can_play = self.seat.as_ref().is_some_and(|seat| seat.can_play());
                let others = ["Rules", "Scores", "Help", "Leave"].map(word);
                (can_play.then(|| word("Play")).into_iter().chain(others)).collect()
            }
        }
    }
}
