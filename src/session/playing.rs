//! The Playing state: turns lines and keys into the actions of a run.

use std::time::Instant;

use super::{Next, State, Visitor};
use crate::games::{Action, Flow, Kind, Run};
use crate::screen::{Grid, Key, Message, Style, count};

pub const PROMPT: &str = "Move> ";

pub struct Playing {
    run: Run,
    /// The run's clock is right up to this moment.
    clocked: Instant,
}

impl Playing {
    pub fn new(run: Run, now: Instant) -> Self {
        Self { run, clocked: now }
    }

    pub fn start(kind: Kind, visitor: &Visitor, now: Instant) -> Next {
        let playing = Self::new(visitor.hall.start_run(kind), now);
        Next::Go(
            State::Playing(playing),
            Message::plain(kind.game.about().opening),
        )
    }

    pub fn resume(run: Run, now: Instant) -> Next {
        let message = Message::good("Resumed your unfinished run. To give it up, type: resign");
        Next::Go(State::Playing(Self::new(run, now)), message)
    }

    /// Stops the clock and hands the run back.
    pub fn pause(mut self, now: Instant) -> Run {
        self.clock(now);
        self.run
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn on_line(&mut self, line: &str, visitor: &Visitor, now: Instant) -> Message {
        match self.run.world().read_line(line) {
            Ok(actions) => self.act(&actions, visitor, now),
            Err(why) => Message::warning(why),
        }
    }

    pub fn on_key(&mut self, key: Key, visitor: &Visitor, now: Instant) -> Option<Message> {
        let action = self.run.world().read_key(key)?;
        Some(self.act(&[action], visitor, now))
    }

    /// Applies actions until one calls for a look, and tells of the last.
    pub fn act(&mut self, actions: &[Action], visitor: &Visitor, now: Instant) -> Message {
        self.clock(now);
        let limit = visitor.hall.limits.max_moves_per_run;
        let mut message = Message::default();
        for (index, &action) in actions.iter().enumerate() {
            if action != Action::Resign && self.run.events() >= limit {
                let text = format!("A run holds at most {limit} moves. To end it, type: resign");
                return Message::warning(text);
            }
            let turn = self.run.act(action);
            message = turn.message;
            if self.run.world().outcome().is_some() {
                break;
            }
            let dropped = actions.len() - index - 1;
            if turn.flow != Flow::Continue && dropped > 0 {
                message.text += &format!(" ({} dropped)", count(dropped, "move"));
                break;
            }
        }
        message
    }

    fn clock(&mut self, now: Instant) {
        self.run
            .advance(now - std::mem::replace(&mut self.clocked, now));
    }

    pub fn draw(&self, grid: &mut Grid) {
        self.run.world().draw(grid);
        let about = self.run.kind().game.about();
        grid.paragraph(about.panel, about.line_tips, Style::PLAIN);
    }
}
