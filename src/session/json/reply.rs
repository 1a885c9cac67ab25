//! Writes what a program is told: what the screen would show, and no more.

use serde_json::{Value, json};

use super::VERSION;
use crate::games::{GameView, Kind, World};
use crate::hall::{BoardId, Name, RunState};
use crate::screen::write_line;
use crate::session::ended::Ended;
use crate::session::{Reply, Session, State};

impl Session {
    pub(in crate::session) fn write_json(&self, reply: Reply, out: &mut Vec<u8>) {
        let value = match reply {
            Reply::Notice => aside("notice", &self.message.text),
            Reply::Frame => self.state_json("frame"),
            Reply::News { .. } => {
                let mut value = self.state_json("notice");
                value["message"] = self.message.text.as_str().into();
                value
            }
            Reply::Screen | Reply::Message => self.answer_json(),
        };
        write_line(&value.to_string(), out);
    }

    pub(in crate::session) fn write_json_farewell(text: &str, out: &mut Vec<u8>) {
        write_line(&aside("bye", text).to_string(), out);
    }

    fn answer_json(&self) -> Value {
        let mut value = self.state_json("answer");
        value["ok"] = self.refused.is_none().into();
        if !self.message.text.is_empty() {
            value["message"] = self.message.text.as_str().into();
        }
        if let Some(code) = self.refused {
            value["error"] = json!({ "code": code, "message": self.message.text });
        }
        if let Some(id) = &self.request_id {
            value["id"] = Value::clone(id);
        }
        if let Some(page) = &self.page {
            let (field, page) = page.to_json();
            value[field] = page;
        }
        value
    }

    fn state_json(&self, kind: &str) -> Value {
        let caption = self.caption().map(|caption| caption.text.clone());
        let mut value = aside(kind, &caption.unwrap_or_default());
        value["name"] = self
            .pass
            .as_ref()
            .and_then(|pass| pass.name())
            .map(Name::as_str)
            .into();
        value["protected"] = self
            .pass
            .as_ref()
            .is_some_and(|pass| pass.is_protected())
            .into();
        value["state"] = match &self.state {
            State::Welcome(_) => {
                let motd = self.hall.settings.motd();
                if !motd.is_empty() {
                    value["motd"] = (*motd).into();
                }
                "welcome"
            }
            // Only a terminal can be in a room.
            State::ChooseDifficulty(_) | State::Battling(_) => "menu",
            State::Lobby => "lobby",
            State::Playing(playing) => {
                value["game"] = playing
                    .table
                    .visible(|it| game(playing.table.kind, it.run.world()))
                    .into();
                value["resumed"] = playing.resumed.into();
                "playing"
            }
            State::Ended(ended) => {
                value["game"] = ended
                    .table
                    .visible(|it| game(ended.table.kind, it.run.world()))
                    .into();
                value["result"] = ended.table.visible(|it| result(ended, it)).into();
                "ended"
            }
            State::Watching(watching) => {
                value["game"] = watching.view.clone();
                value["watching"] = watching.player().into();
                "watching"
            }
            State::Replaying(projector) => {
                let (replay, playback) = (&projector.replay, &projector.replay.playback);
                value["game"] = game(playback.kind(), playback.world());
                value["replay"] = json!({
                    "run": replay.id.to_string(),
                    "name": replay.name,
                    "frame": playback.frame(),
                    "last_frame": playback.last_frame(),
                });
                "replaying"
            }
        }
        .into();
        if let Some(seat) = &self.seat {
            value["tournament"] = seat.to_json();
        }
        if self.is_paused() && matches!(self.state, State::Playing(_) | State::Ended(_)) {
            value["game"] = Value::Null;
        }
        value
    }
}

fn aside(kind: &str, message: &str) -> Value {
    json!({ "v": VERSION, "type": kind, "message": message })
}

pub(in crate::session) fn board(id: BoardId) -> Value {
    let mut value = json!(id.kind);
    value["bot"] = id.bot.into();
    value
}

/// A run's picture and status.
pub(in crate::session) fn game(kind: Kind, world: &dyn World) -> Value {
    json!(GameView::new(kind, world))
}

fn result(ended: &Ended, state: &RunState) -> Value {
    let standing = state.receipt.and_then(|receipt| receipt.standing);
    json!({
        "won": ended.outcome.won,
        "points": ended.outcome.points,
        "bot": state.bot,
        "run": state.receipt.map(|receipt| receipt.run.to_string()),
        "rank": standing.map(|standing| standing.rank),
        "players": standing.map(|standing| standing.players),
        "best": standing.map(|standing| standing.best),
    })
}
