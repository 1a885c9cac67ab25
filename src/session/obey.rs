//! Carries out the commands that work in more than one state.

use std::time::Instant;

use super::choose_difficulty::ChooseDifficulty;
use super::command::{self, Command};
use super::pages::{self, List, Page, Place};
use super::playing::{Hand, Playing};
use super::refusal::Code;
use super::watching::Watching;
use super::{Mode, Next, Session, State, replaying, seat, welcome};
use crate::hall::{BoardId, Name, Pass, ProtectError};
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
                _ => None,
            })),
            (Command::Scores(words), _) => match pages::parse_scores(words, self.board(), open) {
                Ok((list, place)) => self.list(list, place, now),
                Err(refusal) => refusal,
            },
            (Command::Join(code), pass) => {
                let name = pass.as_ref().and_then(Pass::name).map(Name::as_str);
                seat::join(code, name, true, &self.hall, now)
            }
            (Command::Play | Command::Code | Command::Leave, _) => seat::no_seat(),
            (_, None) => welcome::name_first(),
            (Command::Menu, _) => Next::Go(ChooseDifficulty::enter(), Message::default()),
            (Command::Again, _) => self.again(now),
            (Command::Who(words), _) => listed(List::Who, words),
            (Command::Me(words), _) => listed(List::Me, words),
            (Command::Resign, Some(pass)) => match &self.state {
                State::Playing(playing) => playing.resign(Hand::Practice(pass), now),
                _ => Playing::resign_waiting(pass, now),
            },
            (Command::Protect { anew }, Some(pass)) => protect(pass, anew),
            (Command::Watch(whom), Some(pass)) => Watching::start(whom, pass, self.mode, now),
            (Command::Replay(which), _) => {
                let last = match &self.state {
                    State::Ended(ended) => ended.table.state().receipt.map(|receipt| receipt.run),
                    _ => None,
                };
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
            (_, Some(kind), Some(pass)) => Playing::resume(Some(kind.game), pass, now)
                .unwrap_or_else(|| Playing::start(kind, pass, self.mode == Mode::Json, now)),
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
        let (bot, kind) = (table.state().bot, table.kind);
        Some(BoardId { bot, kind })
    }
}

fn protect(pass: &Pass, anew: bool) -> Next {
    if pass.is_protected() && !anew {
        let why = "Your name is protected already. For another key, type: protect new";
        return Code::AlreadyProtected.refuse(why);
    }
    let key = pass.protect();
    Next::wait(async {
        match key.await {
            Ok(key) => Next::Open(Page::key(key)),
            Err(ProtectError::Guest) => Code::NameRequired
                .refuse("A guest has no name to protect. Connect again, and give one."),
            Err(ProtectError::LookAlike(other)) => welcome::look_alike(&other),
            Err(ProtectError::NotSaved) => Code::StorageFailed
                .refuse("No key could be saved, so nothing has changed. Tell the host."),
        }
    })
}
