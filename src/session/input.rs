//! Takes keys and lines to the command or the state that they are for.

use std::time::Instant;

use super::battling::Battling;
use super::command::{self, Command};
use super::playing::Hand;
use super::refusal::Code;
use super::{Mode, Next, Session, State, hand, replaying, welcome};
use crate::hall::tournament::InputMethod;
use crate::screen::{Key, Message};

impl Session {
    /// `None` means that the key only changed what a terminal shows.
    pub(super) fn on_key(&mut self, key: Key, now: Instant) -> Option<Next> {
        let steers = match key {
            Key::Ctrl('c') => return Some(Next::Quit),
            Key::Ctrl('d') if self.editor.is_empty() => return Some(Next::Quit),
            Key::Enter => return self.on_enter(now),
            _ if key.is_arrow() => true,
            _ => match self.state {
                State::Replaying(_) => replaying::is_control(key),
                State::Battling(_) => Battling::is_control(key),
                _ => false,
            },
        };
        if steers && self.editor.is_empty() {
            return self.steer(key, now);
        }
        self.editor.press(key);
        None
    }

    fn on_enter(&mut self, now: Instant) -> Option<Next> {
        let Some(line) = self.editor.take() else {
            return Some(self.refuse_long_line());
        };
        let bare = line.trim().is_empty();
        let line = match &self.state {
            _ if bare && self.page.take().is_some() => return None,
            State::ChooseDifficulty(menu) if bare => menu.highlighted(self.mode),
            _ => line,
        };
        Some(self.on_line(&line, now))
    }

    /// Takes a key that was pressed on an empty line.
    fn steer(&mut self, key: Key, now: Instant) -> Option<Next> {
        // Nobody should walk into a boom while the map is hidden.
        if let Some(page) = &self.page {
            let turned = page.turned(matches!(key, Key::Right | Key::Down));
            self.page
                .take_if(|page| turned.is_none() && !page.is_secret());
            return turned.map(|(list, place)| self.list(list, place, now));
        } else if !self.window_fits() {
            return None;
        }
        match (&mut self.state, hand(&self.pass, &self.seat)) {
            (State::ChooseDifficulty(menu), _) => menu.move_highlight(key, self.mode),
            (State::Battling(battling), _) => battling.on_key(key),
            (State::Playing(playing), Some(hand)) => return playing.on_key(key, hand, now),
            (State::Replaying(projector), _) => {
                return Some(replaying::on_key(projector, key, now));
            }
            _ => {}
        }
        None
    }

    pub(super) fn on_line(&mut self, typed: &str, now: Instant) -> Next {
        if typed.contains(char::REPLACEMENT_CHARACTER) {
            return self.refuse_line(Code::BadJson, "That was not UTF-8 text.");
        }
        let open = self.page.take();
        if self.mode == Mode::Json {
            return self.on_json(typed, now);
        }
        let line = command::tidy(typed);
        let turned = command::turn(&line).and_then(|forward| open.as_ref()?.turned(forward));
        if let Some((list, place)) = turned {
            return self.list(list, place, now);
        }
        let greeting = self.is_greeting();
        match Command::parse(&line, greeting) {
            Some(Command::Join(_)) if greeting && welcome::is_player(typed, &self.hall) => {}
            Some(Command::ProtectSsh(_)) => {
                return self.obey(Command::ProtectSsh(typed), None, now);
            }
            Some(command) => return self.obey(command, open.and_then(|page| page.list()), now),
            None => {}
        }
        self.unless_code(typed, now, |session| {
            session.on_state_line(typed, &line, now)
        })
    }

    /// Gives the state a line that is no command and no code. `line` is `typed`, tidied.
    fn on_state_line(&mut self, typed: &str, line: &str, now: Instant) -> Next {
        match (&self.state, &self.seat) {
            (State::Ended(_), Some(_)) if line.is_empty() => {
                return self.obey(Command::Menu, None, now);
            }
            (State::Lobby | State::Ended(_), Some(seat)) => {
                return seat.on_line(line, self.mode, now);
            }
            _ => {}
        }
        match (&mut self.state, hand(&self.pass, &self.seat)) {
            (State::Welcome(welcome), _) => welcome.on_line(typed, &self.link, now),
            (State::ChooseDifficulty(menu), Some(Hand::Practice(pass))) => {
                menu.on_line(line, pass, self.mode, now)
            }
            (State::Playing(playing), Some(hand)) if playing.table.kind.is_real_time() => {
                playing.on_pause_line(line, hand, self.mode, now)
            }
            (State::Playing(playing), Some(hand)) => {
                playing.on_line(line, hand, InputMethod::Line, now)
            }
            (State::Ended(_), _) if line == "a" => self.again(now),
            (State::Ended(_), _) => {
                Code::WrongState.refuse("This run is over. For another one, type: again")
            }
            _ if matches!(line, "q" | "stop") => self.obey(Command::Menu, None, now),
            (State::Battling(battling), _) => battling.on_line(line, now),
            (State::Replaying(projector), _) => replaying::on_line(projector, line, now),
            _ if line.is_empty() => Next::Stay(Message::default()),
            _ => Code::WrongState.refuse("You are only watching. To play, type: menu"),
        }
    }

    pub(super) fn refuse_long_line(&mut self) -> Next {
        let limit = self.hall.settings.limits().max_line_bytes;
        let why = format!("That line is too long: the limit is {limit} bytes.");
        self.refuse_line(Code::LineTooLong, &why)
    }

    /// Refuses a line that no state could read.
    fn refuse_line(&mut self, code: Code, why: &str) -> Next {
        self.page = None;
        let example = match &self.state {
            _ if self.mode == Mode::Json => return code.refuse(why),
            State::Welcome(welcome) => welcome.example().into(),
            State::ChooseDifficulty(menu) => menu.highlighted(self.mode),
            State::Playing(playing) => playing.table.kind.game.about().example.into(),
            State::Ended(_) if self.seat.is_none() => "again".into(),
            State::Ended(_) | State::Lobby => "help".into(),
            State::Battling(_) | State::Watching(_) | State::Replaying(_) => "menu".into(),
        };
        code.refuse(format!("{why} Try: {example}"))
    }
}
