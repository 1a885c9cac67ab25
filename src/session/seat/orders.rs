//! What a seated student can type.

use std::time::{Duration, Instant};

use super::{Seated, barred};
use crate::games::Kind;
use crate::hall::tournament::{PlayError, Stage};
use crate::screen::Message;
use crate::session::command::{self, Command};
use crate::session::link::SeatPass;
use crate::session::link::SeatStatus;
use crate::session::pages::{self, List, Page};
use crate::session::playing::{Hand, Playing};
use crate::session::refusal::Code;
use crate::session::welcome::Welcome;
use crate::session::{Mode, Next, Session, State, real_time, replaying};
use crate::store::RunId;

const SEAT_DELAY: Duration = Duration::from_secs(1);
/// What follows a game's rules in place of the commands of practice.
const RUN_COMMANDS: &str = "  \
play     begin or go on      resign   give the run up, with its points
  scores   the standings       menu     the lobby. The round's clock runs on.";
const NO_JSON: &str =
    "This is no bot contest, so mode json is closed while there is a round to play.";

impl Session {
    /// Takes a seat. A student who was in a run goes straight back to it.
    pub(in crate::session) fn take_seat(
        &mut self,
        pass: SeatPass,
        new: bool,
        now: Instant,
    ) -> Next {
        self.start_over(Welcome::Name, now);
        self.state = State::Lobby;
        let seat = self.seat.insert(Seated::new(pass, now));
        let may_see = self.mode != Mode::Json || seat.pass.allows_bots();
        match seat.pass.running() {
            // The run's screen hides the map, and is there for the countdown after the pause.
            Some(table) if seat.is_paused() && self.mode == Mode::Keys => {
                let resumed = true;
                Next::Go(
                    State::Playing(Playing { table, resumed }),
                    Message::default(),
                )
            }
            Some(_) if may_see && seat.can_play() => seat.play(self.mode, now),
            // A person makes one seat, so a connection that makes more is slowed.
            _ if new && std::mem::replace(&mut self.has_made_seat, true) => {
                seat.show_code().not_before(now + SEAT_DELAY)
            }
            _ if new => seat.show_code(),
            _ => Next::Stay(Message::default()),
        }
    }

    /// `None` leaves the command to work as it does for anybody.
    pub(in crate::session) fn obey_seated(
        &self,
        command: &Command<'_>,
        seat: &Seated,
        now: Instant,
    ) -> Option<Next> {
        let in_run = matches!(self.state, State::Playing(_));
        Some(match (command, &self.state) {
            (Command::Mode("json"), _) if self.mode != Mode::Json && seat.bars_json() => {
                Code::NotAllowed.refuse(NO_JSON)
            }
            (Command::Quit | Command::Mode(_) | Command::Join(_), _) => return None,
            (Command::Help, State::Playing(playing)) => {
                Next::Open(Page::rules(playing.table.kind.game, RUN_COMMANDS))
            }
            (Command::Help, _) => Next::Open(Page::text(include_str!("help.txt"))),
            (Command::Scores(words), _) => {
                self.list(List::Standings, pages::place(words).ok()?, now)
            }
            (Command::Menu, _) => Next::Go(State::Lobby, Message::default()),
            (Command::Play | Command::Again, _) if in_run => Next::Stay(Message::default()),
            (Command::Play | Command::Again, _) => seat.play(self.mode, now),
            (Command::Resign, State::Playing(playing)) => {
                playing.resign(Hand::Seat(&seat.pass), now)
            }
            (Command::Resign, _) => {
                Code::WrongState.refuse("You are not in a run. To go to one, type: play")
            }
            (Command::Code, _) => seat.show_code(),
            (Command::Leave, _) => seat.leave(),
            (Command::Replay(which), _) => seat.replay(which, now),
            (Command::Watch(_), _) => {
                Code::NotAllowed.refuse("In a tournament, only the host may watch.")
            }
            (
                Command::Who(_)
                | Command::Me(_)
                | Command::Battle(_)
                | Command::Protect { .. }
                | Command::ProtectSsh(_),
                _,
            ) => Code::NotAllowed.refuse(
                "That is for practice, and you are in a tournament. For the class, type: scores",
            ),
        })
    }
}

impl Seated {
    fn bars_json(&self) -> bool {
        let situation = self.situation();
        let open = situation.headline.stage == Stage::Open || situation.chance.is_some();
        open && !self.pass.allows_bots()
    }

    /// A round is one variant for everybody, or its marks would not compare.
    fn needs_keys(&self, mode: Mode) -> Option<String> {
        let real_time = self.situation().chance?.kind.is_real_time();
        (real_time && mode != Mode::Keys)
            .then(|| format!("This round is in real time.\n{}", real_time::TIP))
    }

    pub(in crate::session) fn play(&self, mode: Mode, now: Instant) -> Next {
        if mode == Mode::Json && self.bars_json() {
            return Code::NotAllowed.refuse(NO_JSON);
        }
        if let Some(why) = self.needs_keys(mode).filter(|_| self.can_play()) {
            return Code::RealTime.refuse(why);
        }
        match self.pass.begin_or_resume(mode == Mode::Json, now) {
            Ok((table, resumed)) => {
                let message = match resumed {
                    true => Message::good("Resumed. The round's clock has not waited for you."),
                    false if table.kind.is_real_time() => Message::default(),
                    false => Message::plain(table.kind.game.about().opening),
                };
                Next::Go(State::Playing(Playing { table, resumed }), message)
            }
            Err(PlayError::NoAttempt) => Code::NoAttempt.refuse(self.why_not()),
            Err(paused) => barred(&paused),
        }
    }

    /// Takes a line that is no command, from a student who is not in a run.
    pub(in crate::session) fn on_line(&self, line: &str, mode: Mode, now: Instant) -> Next {
        match line {
            "" if mode == Mode::Keys && self.can_play() => self.play(mode, now),
            "" => Next::Go(State::Lobby, Message::default()),
            "rules" => Next::Open(match self.coming_kind() {
                Some(kind) => Page::rules(kind.game, RUN_COMMANDS),
                None => Page::text(include_str!("help.txt")),
            }),
            _ if command::turn(line).is_some() => {
                Code::WrongState.refuse("For all the standings, type: scores")
            }
            _ if self.can_play() => {
                let why = format!("You are not in your run. Type: play\n{}", self.whose());
                Code::WrongState.refuse(why)
            }
            _ if self.is_paused() => barred(&PlayError::Paused),
            _ => Code::NoAttempt.refuse(self.why_not()),
        }
    }

    pub(super) fn coming_kind(&self) -> Option<Kind> {
        let SeatStatus { headline, chance } = self.situation();
        let next = self.pass.round(headline.rounds.min(headline.round + 1));
        (chance.map(|chance| chance.kind)).or(next.map(|(kind, _)| kind))
    }

    fn why_not(&self) -> &'static str {
        match self.situation().headline.stage {
            Stage::Waiting => "The tournament has not started. You will be told when it does.",
            Stage::Open => "This round is over for you: there is one attempt per round.",
            Stage::Between => "The round is over. You will be told when the next one opens.",
            Stage::Played => "The last round is over.",
            Stage::Ended => "The tournament has ended. To practise, type: leave",
        }
    }

    /// A student of a class with no list has no slip, so this is their last look at the code.
    fn leave(&self) -> Next {
        match self.pass.join_code().and_then(|_| self.pass.code()) {
            Some(code) => Next::LeaveSeat(Page::code_on_leaving(&self.label, code)),
            None => {
                let text = "You have left your seat. To come back, join with your seat code.";
                Next::StartOver(Welcome::Name, Message::plain(text))
            }
        }
    }

    fn show_code(&self) -> Next {
        (self.pass.code()).map_or(Next::Stay(Message::default()), |code| {
            Next::Open(Page::code(code))
        })
    }

    fn replay(&self, which: &str, now: Instant) -> Next {
        if (self.situation().chance).is_some_and(|chance| chance.deadline.is_some()) {
            return Code::NotAllowed.refuse("No replay while your clock is running. Type: play");
        }
        let own = self.pass.replayable(now);
        let wanted = match which {
            "" => own.last().copied(),
            _ => RunId::parse(which).filter(|run| own.contains(run)),
        };
        match wanted {
            Some(run) => replaying::open(run, true, self.pass.hall(), now),
            None => Code::NotAllowed.refuse(
                "In a tournament you can replay only your own runs, once their round has closed.",
            ),
        }
    }
}
