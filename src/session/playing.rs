//! The Playing state: turns lines and keys into the actions of a run.

use std::sync::Arc;
use std::time::Instant;

use super::panel::Panel;
use super::refusal::Code;
use super::seat::{self, Seated};
use super::{Mode, Next, Session, State, real_time};
use crate::games::{Action, Damage, Flow, Foot, GameId, Kind, Run, Viewport};
use crate::hall::tournament::InputMethod;
use crate::hall::{Hall, Motion, SharedRun};
use crate::screen::{Grid, Key, Message, Style, count};
use crate::session::link::Pass;
use crate::session::link::SeatPass;

const NEEDS_KEYS: &str = "This run is in real time. To start one in steps, first type: resign";

pub struct Playing {
    pub table: Arc<SharedRun>,
    pub resumed: bool,
}

/// What a run is played through.
#[derive(Clone, Copy)]
pub enum Hand<'a> {
    Practice(&'a Pass),
    Seat(&'a SeatPass),
}

impl Playing {
    /// A client that cannot play a kind in real time gets it in steps.
    pub fn start(mut kind: Kind, pass: &Pass, mode: Mode, now: Instant) -> Next {
        let about = kind.game.about();
        if kind.is_real_time() && mode != Mode::Keys {
            kind.variant = kind.game.line_variant();
        }
        let (table, resumed) = (pass.start(kind, mode == Mode::Json, now), false);
        let message = match mode {
            _ if kind.is_real_time() => Message::default(),
            Mode::Lines if about.real_time.is_some() => {
                Message::plain(format!("{}\n{}", about.opening, real_time::TIP))
            }
            _ => Message::plain(about.opening),
        };
        Next::Go(State::Playing(Self { table, resumed }), message)
    }

    /// Goes on with the run that waits in a game, or in any, if there is one.
    pub fn resume(game: Option<GameId>, pass: &Pass, mode: Mode, now: Instant) -> Option<Next> {
        // A player who comes back skips the menu, which would say that a name is open.
        let text = match game.is_none() && pass.name().is_some() && !pass.is_protected() {
            true => {
                "Resumed. This is an open name, which anybody can use. To keep it, type: protect"
            }
            false => "Resumed your unfinished run. To give it up, type: resign",
        };
        Some(match Self::take_up(game, pass, now)? {
            Ok(playing) if playing.table.kind.is_real_time() && mode != Mode::Keys => {
                let text = format!("Resumed. {NEEDS_KEYS}\n{}", real_time::TIP);
                Next::Go(State::Playing(playing), Message::warning(text))
            }
            Ok(playing) => Next::Go(State::Playing(playing), Message::good(text)),
            Err(damage) => damaged(&damage),
        })
    }

    /// Gives up the run that was left last.
    pub fn resign_waiting(pass: &Pass, now: Instant) -> Next {
        match Self::take_up(None, pass, now) {
            None => Code::WrongState.refuse("You have no run to give up."),
            Some(Err(damage)) => damaged(&damage),
            Some(Ok(playing)) => match playing.resign(Hand::Practice(pass), now) {
                Next::Stay(message) => Next::Go(State::Playing(playing), message),
                refusal => refusal,
            },
        }
    }

    fn take_up(game: Option<GameId>, pass: &Pass, now: Instant) -> Option<Result<Self, Damage>> {
        let (table, resumed) = (pass.resume(game, now)?, true);
        Some(table.map(|table| Self { table, resumed }))
    }

    pub fn on_line(&self, line: &str, hand: Hand<'_>, by: InputMethod, now: Instant) -> Next {
        if self.table.kind.is_real_time() {
            let why = match hand {
                Hand::Practice(_) => NEEDS_KEYS,
                Hand::Seat(_) => "This round is in real time, and your run goes on.",
            };
            return Code::RealTime.refuse(format!("{why}\n{}", real_time::TIP));
        }
        let actions = self.table.visible(|it| it.run.world().read_line(line));
        match actions.unwrap_or(Ok(Vec::new())) {
            Ok(actions) => self.act(&actions, hand, by, now),
            Err(why) => Code::BadMove.refuse(why),
        }
    }

    /// Takes a line that is no command, while a real-time run is not being steered.
    pub fn on_pause_line(&self, line: &str, hand: Hand<'_>, mode: Mode, now: Instant) -> Next {
        match (line, hand) {
            _ if mode != Mode::Keys => self.on_line(line, hand, InputMethod::Line, now),
            ("", Hand::Seat(_)) => Next::Stay(Message::default()),
            (_, Hand::Seat(_)) => {
                Code::WrongState.refuse("That is no command. For those, type: help")
            }
            ("" | "p", Hand::Practice(pass)) => {
                pass.set_running(true, now);
                Next::Stay(Message::default())
            }
            ("q", _) if self.table.visible(crate::hall::RunState::is_at_title) == Some(true) => {
                Session::to_menu()
            }
            ("q", _) => self.resign(hand, now),
            _ => Code::WrongState.refuse("That is no command. To play, press Enter alone."),
        }
    }

    /// Takes an arrow key at the prompt, where it moves only in a game of turns.
    pub fn on_key(&self, key: Key, hand: Hand<'_>, now: Instant) -> Option<Next> {
        let action = self.table.visible(|it| it.run.world().read_key(key))??;
        (!self.table.kind.is_real_time()).then(|| self.act(&[action], hand, InputMethod::Key, now))
    }

    /// Makes a move in real time, and tells whether there may be more to see.
    pub fn steer(&self, action: Action, hand: Hand<'_>, now: Instant) -> bool {
        let act = |run: &mut Run| run.act(action).flow != Flow::Refused;
        let changed = match hand {
            Hand::Practice(pass) => pass.play(false, now, act),
            Hand::Seat(pass) => pass.play(&self.table, InputMethod::Key, now, act).ok(),
        };
        let real_time = self.table.kind.game.about().real_time.as_ref();
        changed.is_none_or(|changed| changed && real_time.is_some_and(|it| it.shows_at_once))
    }

    /// Giving up takes no skill, so it never makes a run a bot's.
    pub fn resign(&self, hand: Hand<'_>, now: Instant) -> Next {
        self.act(&[Action::Resign], hand, InputMethod::Line, now)
    }

    fn act(&self, actions: &[Action], hand: Hand<'_>, by: InputMethod, now: Instant) -> Next {
        let moves = |hall: &Hall| {
            // A game with a clock of its own cannot go on for ever.
            let limit = match self.table.kind.game.about().real_time {
                Some(_) => usize::MAX,
                None => hall.settings.limits().max_moves_per_run,
            };
            move |run: &mut Run| apply(actions, run, limit)
        };
        match hand {
            Hand::Practice(pass) => (pass.play(by == InputMethod::Json, now, moves(pass.hall())))
                .unwrap_or_else(|| Code::WrongState.refuse("This run is no longer yours to play.")),
            Hand::Seat(pass) => (pass.play(&self.table, by, now, moves(pass.hall())))
                .unwrap_or_else(|barred| seat::barred(&barred)),
        }
    }

    pub fn warn_if_unsaved(&self, message: &mut Message) {
        if self.table.visible(|it| it.unsaved && !it.run.is_over()) == Some(true) {
            let gap = if message.text.is_empty() { "" } else { " " };
            message.text += &format!("{gap}The server cannot save this run; tell the host.");
        }
    }

    pub fn prompt(&self, motion: Motion) -> &'static str {
        match motion {
            Motion::Still if self.table.kind.is_real_time() => {
                match self.table.visible(crate::hall::RunState::is_at_title) == Some(true) {
                    true => "Press Enter to start> ",
                    false => "Paused> ",
                }
            }
            _ => "Move> ",
        }
    }

    pub fn draw(
        &self,
        seat: Option<&Seated>,
        motion: Motion,
        viewport: &Viewport,
        grid: &mut Grid,
    ) {
        let kind = self.table.kind;
        let foot = match motion {
            Motion::Still => Foot::Prompt,
            _ => Foot::Keys,
        };
        let drawn = self.table.visible(|state| {
            if state.is_at_title() {
                viewport.draw_title(kind, grid);
                return None;
            }
            viewport.draw(state.run.world(), kind, foot, grid);
            // Tips that cover a part of the picture go once they have been read.
            Some(!kind.fills_window() || state.run.events() == 0)
        });
        let Some(Some(has_tips)) = drawn else { return };
        let mut panel = Panel::on(kind, grid);
        panel.clock(seat);
        match motion {
            _ if !kind.is_real_time() && !has_tips => return,
            _ if !kind.is_real_time() => {
                let tips = kind.game.about().line_tips;
                // A seat's own lines leave less room.
                panel.lines(&tips[..tips.len().min(if seat.is_some() { 3 } else { 4 })]);
            }
            Motion::Still => panel.line("  PAUSED  ", Style::YELLOW.bold().reverse()),
            _ => return panel.countdown(motion, None),
        }
        panel.lines(match seat {
            Some(_) => &["help  scores  resign"],
            None => &["", "help  scores  resign", "menu  quit"],
        });
    }
}

/// Applies actions until one calls for a look, and tells the last news, or bad
/// news if there was any.
fn apply(actions: &[Action], run: &mut Run, limit: usize) -> Next {
    let (mut flow, mut message) = (Flow::Continue, Message::default());
    for (index, &action) in actions.iter().enumerate() {
        if action != Action::Resign && run.events() >= limit {
            let why = format!("A run holds at most {limit} moves. To end it, type: resign");
            return Code::TooManyMoves.refuse(why);
        }
        let turn = run.act(action);
        let is_news = !turn.message.text.is_empty() && (turn.message.is_bad() || !message.is_bad());
        if is_news || run.is_over() {
            message = turn.message;
        }
        flow = turn.flow;
        if run.is_over() {
            break;
        }
        let dropped = actions.len() - index - 1;
        if flow != Flow::Continue && dropped > 0 {
            message.text += &format!(" ({} dropped)", count(dropped, "move"));
            break;
        }
    }
    match flow {
        Flow::Refused => Code::IllegalMove.refuse(message.text),
        _ => Next::Stay(message),
    }
}

fn damaged(damage: &Damage) -> Next {
    let why = format!("Your unfinished run is damaged: {damage}. Please start another.");
    Code::DamagedRun.refuse(why)
}
