//! The Battling state: in a room, before, during and after its battles.

mod draw;

use std::sync::Arc;
use std::time::Instant;

use super::refusal::Code;
use super::welcome::WRONG_KEY_DELAY;
use super::{Mode, Next, State, real_time};
use crate::games::{Difficulty, GameId};
use crate::hall::battle::{MAX_ROOMS, RoomCode, RoomError, RoomHandle, RoomView};
use crate::screen::{Key, Message, quoted};
use crate::session::link::Pass;

pub const PROMPT: &str = "Room> ";

pub struct Battling {
    pub pass: RoomHandle,
    /// As of the last event.
    pub view: RoomView,
    /// The battle in the view can be watched through this player.
    attending: bool,
}

impl Battling {
    /// Carries out `battle`, which opens a room, or `battle CODE`.
    pub fn start(words: &str, game: Option<GameId>, pass: &Pass, mode: Mode, now: Instant) -> Next {
        let difficulty = Difficulty::named(words);
        let room = match (RoomCode::parse(words), difficulty) {
            (Some(code), _) => pass.hall().rooms.join(pass, code, mode == Mode::Keys),
            _ if !words.is_empty() && difficulty.is_none() => {
                return Code::BadRequest.refuse(format!(
                    "{} is no room's code, which has {} letters and no vowel. Type it like: battle BCDF",
                    quoted(words),
                    RoomCode::LEN
                ));
            }
            _ if mode != Mode::Keys => Err(RoomError::NoKeys),
            _ => {
                let difficulty = difficulty.unwrap_or(Difficulty::Beginner);
                let mut games = game.into_iter().chain(GameId::all());
                let kind = games.find_map(|game| game.battle(difficulty));
                kind.map_or(Err(RoomError::Unknown), |kind| {
                    pass.hall().rooms.open(pass, kind)
                })
            }
        };
        match room {
            Ok(room) => Self::enter(room, Message::default()),
            // The wait slows guessing.
            Err(RoomError::Unknown) => Code::BadRequest
                .refuse("No room has that code. Check it, or open a room of your own: battle")
                .not_before(now + WRONG_KEY_DELAY),
            Err(RoomError::Full) => Code::NotAllowed
                .refuse("That room is full: it has four players. To open another, type: battle"),
            Err(RoomError::TooMany) => Code::NotAllowed.refuse(format!(
                "All {MAX_ROOMS} rooms are taken. Try again in a minute."
            )),
            Err(RoomError::NoKeys) => Code::RealTime.refuse(format!(
                "A battle is played in real time.\n{}",
                real_time::TIP
            )),
        }
    }

    /// Takes a player who has come back to the corner that was kept for them.
    pub fn resume(pass: &Pass) -> Option<Next> {
        let message = Message::good("Resumed. Your corner was kept for you.");
        Some(Self::enter(pass.hall().rooms.rejoin(pass)?, message))
    }

    fn enter(pass: RoomHandle, message: Message) -> Next {
        let (view, attending) = (pass.view(), false);
        let battling = Self {
            pass,
            view,
            attending,
        };
        Next::Go(State::Battling(Box::new(battling)), message)
    }

    /// Looks at the room again, and returns its news, which may be that old news is stale.
    pub fn refresh(&mut self, pass: &Pass, now: Instant) -> Option<Message> {
        let old = std::mem::replace(&mut self.view, self.pass.view());
        let view = &self.view;
        let is_new = old.battle.as_ref().map(Arc::as_ptr) != view.battle.as_ref().map(Arc::as_ptr);
        self.attending &= !is_new;
        if let Some(table) = view.battle.as_ref().filter(|_| view.under_way)
            && !std::mem::replace(&mut self.attending, true)
        {
            pass.show_battle(table, now);
        }
        if !view.under_way && old.under_way {
            pass.unlist();
        }
        pass.publish();
        let people = old.members.iter().zip(&view.members).enumerate();
        let mut news =
            people
                .filter(|&(slot, _)| slot != view.slot)
                .filter_map(|(_, (was, is))| {
                    let [was, is] =
                        [was, is].map(|corner| corner.as_ref().filter(|entrant| entrant.person));
                    Some(match (was, is) {
                        (None, Some(is)) => format!("{} has come in.", is.name),
                        (Some(was), None) => format!("{} has left.", was.name),
                        (Some(was), Some(is)) if was.away != is.away => {
                            let what = if is.away {
                                "has lost the connection"
                            } else {
                                "is back"
                            };
                            format!("{} {what}.", is.name)
                        }
                        _ => return None,
                    })
                });
        let turned = is_new || old.under_way != view.under_way;
        (news.next().map(Message::warning)).or(turned.then(Message::default))
    }

    /// Whether a key other than an arrow works the room when nothing is typed.
    pub fn is_control(key: Key) -> bool {
        matches!(key, Key::Char('+' | '=' | '-'))
    }

    pub fn on_key(&self, key: Key) {
        let level = self.view.kind.difficulty as usize;
        let set_level = |level: usize| {
            self.pass
                .set_difficulty(Difficulty::ALL[level.min(Difficulty::ALL.len() - 1)]);
        };
        match key {
            _ if self.view.under_way => {}
            Key::Char('+' | '=') | Key::Right => self.pass.add_computer(),
            Key::Char('-') | Key::Left => self.pass.remove_computer(),
            Key::Up => set_level(level + 1),
            Key::Down => set_level(level.saturating_sub(1)),
            _ => {}
        }
    }

    /// Takes a line that is no command.
    pub fn on_line(&self, line: &str, now: Instant) -> Next {
        if !line.is_empty() {
            return Code::WrongState.refuse("Enter alone starts a battle. To leave, type: menu");
        } else if !self.view.may_start {
            return Code::WrongState.refuse("The others are still at it. You are in the next one.");
        }
        self.pass.start(now);
        Next::Stay(Message::default())
    }
}
