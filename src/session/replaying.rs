//! The Replaying state: puts a [`ReplayPlayer`] in a player's hands.

use std::time::{Duration, Instant};

use super::refusal::{self, Code};
use super::{Mode, Next, ReplayPlayer, State, command};
use crate::games::Viewport;
use crate::hall::{Hall, ReplayError};
use crate::screen::{Grid, Key, Message, Style, quoted};
use crate::store::RunId;

pub const PROMPT: &str = "Replay> ";
const STEPS: &str = "Press Enter for the next frame, or type back, start, end or a frame's number.";
const WHERE: &str = "For run numbers, type scores or me.";

/// An answer waits this long for each event that it took to make, so that
/// jumping about in a long run cannot eat the server's time.
const EVENT_COST: Duration = Duration::from_micros(10);
const FREE_EVENTS: usize = 500;
/// Keeps a loop of refused replays from filling the queue of the database's reader.
const BUSY_DELAY: Duration = Duration::from_millis(250);

/// `last` is the run that has just ended, if any.
pub fn start(which: &str, last: Option<RunId>, hall: &Hall, now: Instant) -> Next {
    let id = match (RunId::parse(which), last) {
        (Some(id), _) => id,
        (None, Some(last)) if which.is_empty() => last,
        _ if which.is_empty() => {
            return Code::UnknownRun.refuse(format!("Name a run, like: replay 12. {WHERE}"));
        }
        _ => return Code::UnknownRun.refuse(format!("There is no run {}. {WHERE}", quoted(which))),
    };
    open(id, false, hall, now)
}

/// A tournament's run opens only as the player's `own`.
pub fn open(id: RunId, own: bool, hall: &Hall, now: Instant) -> Next {
    let replay = hall.archive.replay(id, own);
    Next::wait(async move {
        match replay.await {
            Some(Ok(replay)) => {
                let events = replay.playback.cost(replay.playback.last_frame());
                let state = State::Replaying(Box::new(ReplayPlayer::new(replay, now)));
                paid(Next::Go(state, Message::default()), events, now)
            }
            Some(Err(ReplayError::Unknown(id))) => {
                Code::UnknownRun.refuse(format!("There is no run {id}. {WHERE}"))
            }
            Some(Err(ReplayError::Damaged(id, damage))) => {
                Code::DamagedRun.refuse(format!("Run {id} is damaged: {damage}."))
            }
            Some(Err(ReplayError::Busy)) => Code::NotAllowed
                .refuse("Too many long replays are being opened. Try again in a few seconds.")
                .not_before(now + BUSY_DELAY),
            None => refusal::unreadable(),
        }
    })
}

/// Whether a key other than an arrow works the projector when nothing is typed.
pub fn is_control(key: Key) -> bool {
    matches!(key, Key::Char(' ' | '+' | '=' | '-') | Key::Home | Key::End)
}

pub fn on_key(projector: &mut ReplayPlayer, key: Key, now: Instant) -> Next {
    let events = projector.press(key, now);
    paid(Next::Stay(Message::default()), events, now)
}

pub fn on_line(projector: &mut ReplayPlayer, line: &str, now: Instant) -> Next {
    if let Some(forward) = command::turn(line).or(line.is_empty().then_some(true)) {
        return paid(Next::Stay(Message::default()), projector.step(forward), now);
    }
    let wanted = match line {
        "start" | "first" => 0,
        "end" | "last" => usize::MAX,
        _ => match line.parse() {
            Ok(number) => number,
            Err(_) => return Code::WrongState.refuse(STEPS),
        },
    };
    go_to(projector, wanted, now)
}

pub fn go_to(projector: &mut ReplayPlayer, frame: usize, now: Instant) -> Next {
    let events = projector.stop_at(frame);
    paid(Next::Stay(Message::default()), events, now)
}

pub fn draw(projector: &ReplayPlayer, mode: Mode, viewport: &Viewport, grid: &mut Grid) {
    let mut panel = match mode {
        Mode::Keys => projector.draw_with_controls(viewport, grid),
        Mode::Lines | Mode::Json => {
            let mut panel = projector.draw(viewport, grid);
            panel.line("Enter: the next frame", Style::PLAIN);
            panel.line("Or: back, start, end", Style::PLAIN);
            panel
        }
    };
    panel.line("To stop, type: menu", Style::PLAIN);
}

fn paid(next: Next, events: usize, now: Instant) -> Next {
    match events > FREE_EVENTS {
        true => next.not_before(now + EVENT_COST * events as u32),
        false => next,
    }
}
