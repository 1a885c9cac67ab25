//! What a page keeps so that it can reconnect to where it was.

use serde::Serialize;

use super::Client;
use super::page::Content;
use super::role::Role;
use super::screen::{Screen, Welcome};
use super::state::State;
use crate::hall::tournament::Occupancy;

/// Holds keys and codes, so it must not derive `Debug` and reach the log.
#[derive(Default, PartialEq, Eq, Serialize)]
pub struct ReconnectInfo {
    /// Empty for a guest.
    name: Option<String>,
    key: Option<String>,
    code: Option<String>,
    /// The line to give once the page is in again.
    line: Option<String>,
    #[serde(flatten)]
    seat: Option<SeatInfo>,
}

/// What a page needs so that it never enters a seat unasked.
#[derive(PartialEq, Eq, Serialize)]
struct SeatInfo {
    occupancy: Occupancy,
    student: String,
    /// The class's join code, if the tournament has no list.
    join_code: Option<String>,
}

impl ReconnectInfo {
    pub(super) fn of(state: &State) -> Self {
        let page = state.page.as_ref().map(|page| &page.content);
        let member = state.role.member();
        let is_guest = state.role.player().is_some_and(|it| it.name().is_none());
        let line = match (&state.screen, page) {
            (_, Some(Content::SeatCode(_))) => Some("code".into()),
            (_, Some(Content::Key(_))) => Some("key".into()),
            (Screen::Playing(playing), _) => {
                member
                    .filter(|it| it.student.is_none())
                    .map(|member| match member.homework() {
                        Some(map) => format!("play {}", map.name),
                        None => format!("practice {}", playing.run.kind),
                    })
            }
            // The web game's address tells the rest.
            _ if state.client == Client::WebGame => None,
            (Screen::Watching(_), _) if member.is_some() => Some("watch".into()),
            (Screen::Watching(watching), _) => Some(format!("watch {}", watching.player())),
            (Screen::ChooseDifficulty(_), _) if is_guest => Some("menu".into()),
            _ => state.room().and_then(|room| {
                let word = if state.race_room().is_some() {
                    "race"
                } else {
                    "battle"
                };
                Some(format!("{word} {}", room.code()?))
            }),
        };
        let mut info = Self {
            line,
            ..Self::default()
        };
        match (&state.role, &state.screen) {
            (Role::Anonymous, Screen::Welcome(Welcome::StudentName(code))) => {
                info.code = Some(code.to_string());
            }
            (Role::Anonymous, _) => {}
            (Role::Player(player), _) => {
                info.name = Some(player.name().map(ToString::to_string).unwrap_or_default());
                info.key = player.key().map(|key| key.to_string());
            }
            (Role::Member(member), _) => {
                info.code = member.status.code().map(String::from);
                info.seat = Some(SeatInfo {
                    occupancy: member.handle.occupancy,
                    student: member.status.name().into(),
                    join_code: None,
                });
            }
            (Role::Student(student), _) => {
                let status = &student.seat.status;
                info.code = status.code.map(|code| code.to_string());
                info.seat = Some(SeatInfo {
                    occupancy: student.handle.occupancy,
                    student: status.student.name.clone(),
                    join_code: status.join_code.map(|code| code.to_string()),
                });
            }
        }
        info
    }
}
