//! Carries out the commands that work in more than one state.

use std::time::Instant;

use super::battling::Battling;
use super::command::{self, Command};
use super::pages::{self, List, Page, Place};
use super::playing::{Hand, Playing};
use super::refusal::Code;
use super::watching::Watching;
use super::{Next, Session, State, protect, replaying, seat, welcome};
use crate::hall::BoardId;
use crate::hall::battle::RoomCode;
use crate::screen::Message;

impl Session {
    /// `open` is the list that was on the screen.
    pub(super) fn obey(&self, command: Command<'_>, open: Option<List>, now: Instant) -> Next {
        let seated = (self.seat.as_ref()).and_then(|seat| self.obey_seated(&command, seat, now));
        if let Some(next) = seated {
            return next;
        }
        let listed = |list: List, words: &str| match pages::place(words) {
            Ok(place) => self.list(list, place, now),
            Err(refusal) => refusal,
        };
        match (command, &self.pass) {
            (Command::Quit, _) => Next::Quit,
            (Command::Mode(which), _) => command::mode(which, self.mode),
            (Command::Help, _) => Next::Open(Page::help(match &self.state {
                State::Playing(playing) => Some(playing.table.kind.game),
                State::Battling(battling) => Some(battling.view.kind.game),
                _ => None,
            })),
            (Command::Scores(words), _) => {
                match pages::parse_scores(words, self.board(), open, self.mode) {
                    Ok((list, place)) => self.list(list, place, now),
                    Err(refusal) => refusal,
                }
            }
            (Command::Join(code), _) if RoomCode::parse(code).is_some() => {
                self.obey(Command::Battle(code), open, now)
            }
            (Command::Join(code), _) => self.join(code, now),
            (Command::Play | Command::Code | Command::Leave, _) => seat::no_seat(),
            (_, None) => welcome::name_first(),
            (Command::Menu, _) => Self::to_menu(),
            (Command::Battle(words), Some(pass)) => match &self.state {
                State::Battling(battling) if RoomCode::parse(words) == Some(battling.view.code) => {
                    Next::Stay(Message::plain("You are in that room."))
                }
                _ => Battling::start(words, None, pass, self.mode, now),
            },
            (Command::Again, _) => self.again(now),
            (Command::Who(words), _) => listed(List::Who, words),
            (Command::Me(words), _) => listed(List::Me, words),
            (Command::Resign, Some(pass)) => match &self.state {
                State::Playing(playing) => playing.resign(Hand::Practice(pass), now),
                State::Battling(_) => Self::to_menu(),
                _ => Playing::resign_waiting(pass, now),
            },
            (Command::Protect { anew }, Some(pass)) => protect::with_key(pass, anew),
            (Command::ProtectSsh(typed), Some(pass)) => protect::with_ssh(typed, pass),
            (Command::Watch(whom), Some(pass)) => {
                Watching::start(whom, pass, self.mode, &self.viewport, now)
            }
            (Command::Replay(which), _) => {
                let last = match &self.state {
                    State::Ended(ended) => ended.table.visible(|it| it.receipt).flatten(),
                    State::Battling(_) => self
                        .live_table()
                        .and_then(|table| table.visible(|it| it.receipt)?),
                    _ => None,
                };
                let last = last.map(|receipt| receipt.run);
                replaying::start(which, last, &self.hall, now)
            }
        }
    }

    pub(super) fn list(&self, list: List, place: Place, now: Instant) -> Next {
        match (list, &self.seat) {
            (List::Standings, Some(seat)) => pages::standings::open(place, &seat.pass, now),
            _ => list.open(place, &self.hall, self.pass.as_ref(), now),
        }
    }

    pub(super) fn again(&self, now: Instant) -> Next {
        match (&self.state, self.last_kind, &self.pass) {
            (State::Playing(_), ..) => {
                Code::WrongState.refuse("This run is not over. To give it up, type: resign")
            }
            (State::Battling(battling), ..) => battling.on_line("", now),
            (_, Some(kind), Some(pass)) => Playing::resume(Some(kind.game), pass, self.mode, now)
                .unwrap_or_else(|| Playing::start(kind, pass, self.mode, now)),
            _ => Code::WrongState.refuse("You have played no run yet. To choose one, type: menu"),
        }
    }

    /// The board of the run on screen.
    pub(super) fn board(&self) -> Option<BoardId> {
        let table = match &self.state {
            State::Playing(playing) => &playing.table,
            State::Ended(ended) => &ended.table,
            _ => return None,
        };
        let (bot, kind) = (table.visible(|it| it.bot)?, table.kind);
        Some(BoardId { bot, kind })
    }
}
