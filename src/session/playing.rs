//! The Playing state: turns lines and keys into the actions of a run.

use std::sync::Arc;
use std::time::Instant;

use super::panel::Panel;
use super::refusal::Code;
use super::seat::{self, Seated};
use super::{Next, State};
use crate::games::{Action, Damage, Flow, GameId, Kind, Run};
use crate::hall::tournament::{Input, SeatPass};
use crate::hall::{Hall, Pass, Table};
use crate::screen::{Grid, Key, Message, count};

pub const PROMPT: &str = "Move> ";

pub struct Playing {
    pub table: Arc<Table>,
    pub resumed: bool,
}

/// What a run is played through.
#[derive(Clone, Copy)]
pub enum Hand<'a> {
    Practice(&'a Pass),
    Seat(&'a SeatPass),
}

impl Playing {
    pub fn start(kind: Kind, pass: &Pass, bot: bool, now: Instant) -> Next {
        let (table, resumed) = (pass.start(kind, bot, now), false);
        let message = Message::plain(kind.game.about().opening);
        Next::Go(State::Playing(Self { table, resumed }), message)
    }

    /// Goes on with the run that waits in a game, or in any, if there is one.
    pub fn resume(game: Option<GameId>, pass: &Pass, now: Instant) -> Option<Next> {
        // A player who comes back skips the menu, which would say that a name is open.
        let text = match game.is_none() && !pass.is_protected() {
            true => {
                "Resumed. This is an open name, which anybody can use. To keep it, type: protect"
            }
            false => "Resumed your unfinished run. To give it up, type: resign",
        };
        Some(match Self::take_up(game, pass, now)? {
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

    pub fn on_line(&self, line: &str, hand: Hand<'_>, by: Input, now: Instant) -> Next {
        let actions = self.table.state().run.world().read_line(line);
        match actions {
            Ok(actions) => self.act(&actions, hand, by, now),
            Err(why) => Code::BadMove.refuse(why),
        }
    }

    pub fn on_key(&self, key: Key, hand: Hand<'_>, now: Instant) -> Option<Next> {
        let action = self.table.state().run.world().read_key(key)?;
        Some(self.act(&[action], hand, Input::Key, now))
    }

    /// Giving up takes no skill, so it never makes a run a bot's.
    pub fn resign(&self, hand: Hand<'_>, now: Instant) -> Next {
        self.act(&[Action::Resign], hand, Input::Line, now)
    }

    fn act(&self, actions: &[Action], hand: Hand<'_>, by: Input, now: Instant) -> Next {
        let moves = |hall: &Hall| {
            let limit = hall.limits.max_moves_per_run;
            move |run: &mut Run| apply(actions, run, limit)
        };
        match hand {
            Hand::Practice(pass) => (pass.play(by == Input::Json, now, moves(pass.hall())))
                .unwrap_or_else(|| Code::WrongState.refuse("This run is no longer yours to play.")),
            Hand::Seat(pass) => (pass.play(&self.table, by, now, moves(pass.hall())))
                .unwrap_or_else(|barred| seat::barred(&barred)),
        }
    }

    pub fn warn_if_unsaved(&self, message: &mut Message) {
        let state = self.table.state();
        if state.unsaved && state.run.world().outcome().is_none() {
            let gap = if message.text.is_empty() { "" } else { " " };
            message.text += &format!("{gap}The server cannot save this run; tell the host.");
        }
    }

    pub fn draw(&self, seat: Option<&Seated>, grid: &mut Grid) {
        let kind = self.table.kind;
        let mut panel = Panel::beside(self.table.state().run.world(), kind, grid);
        panel.clock(seat);
        panel.lines(kind.game.about().line_tips);
        panel.lines(match seat {
            Some(_) => "help  scores  resign",
            None => "\nhelp  scores  resign\nmenu  quit",
        });
    }
}

/// Applies actions until one calls for a look, and tells of the last.
fn apply(actions: &[Action], run: &mut Run, limit: usize) -> Next {
    let (mut flow, mut message) = (Flow::Continue, Message::default());
    for (index, &action) in actions.iter().enumerate() {
        if action != Action::Resign && run.events() >= limit {
            let why = format!("A run holds at most {limit} moves. To end it, type: resign");
            return Code::TooManyMoves.refuse(why);
        }
        let turn = run.act(action);
        (flow, message) = (turn.flow, turn.message);
        if run.world().outcome().is_some() {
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
