//! Shows a player the host's notices, and what has changed in their room or tournament.

use std::sync::Arc;
use std::time::Duration;

use super::Mode;
use super::role::{LAST_MINUTE, Student};
use super::screen::Screen;
use super::state::{Effect, Reply, State};
use crate::hall::rooms::{RoomHandle, RoomView};
use crate::hall::tournament::{AvailableAttempt, SeatStatus, Stage};
use crate::hall::{ControlMessage, RunState, RunStatus};
use crate::screen::{MESSAGE_ROWS, Message, Style, countdown};

pub fn on_mail(message: ControlMessage, state: &mut State) -> Effect {
    match (message, &mut state.screen) {
        (ControlMessage::Close(reason), _) => Effect::Close(reason.to_string()),
        (ControlMessage::Notice(text), _) => from_host(&text, state),
        (ControlMessage::Limits(limits), _) => {
            state.editor.max_bytes = limits.max_line_bytes;
            state.idle.set_limits(&limits, state.now);
            state.limits = limits;
            Effect::Nothing
        }
        (ControlMessage::Changed, Screen::Watching(watching)) => {
            match watching.on_change(state.mode, state.now) {
                true => Effect::Show(Reply::Frame),
                false => Effect::Nothing,
            }
        }
        (ControlMessage::Changed, Screen::Room(_) | Screen::Race(_)) => Effect::Redraw,
        (ControlMessage::Changed, _) if state.room_behind.is_some() => Effect::Redraw,
        (ControlMessage::Changed, _) => from_tournament(state),
    }
}

fn from_host(text: &str, state: &mut State) -> Effect {
    if !state.mode.redraws() {
        return state.notify(text.into());
    }
    let notice = Message::styled(text, Style::MAGENTA.bold());
    // An old warning must not keep the notice off the screen, but an open question does.
    let rows = state.message.lines().count() + notice.lines().count();
    if rows > MESSAGE_ROWS && !state.is_asking() {
        state.message = Message::default();
    }
    state.notice = Some(Box::new((notice, state.now)));
    Effect::Redraw
}

/// Looks at the room again, if the session is in one, and tells whether the message changed.
/// A battle or a race that begins ends a replay that was opened from the room.
pub fn from_room(state: &mut State) -> bool {
    let calls_back = |room: &RoomHandle| match room.view(false, state.now) {
        RoomView::Battles(view) => view.fighting,
        RoomView::Races(view) => view.is_closed || view.race.is_some_and(|race| race.run.is_some()),
    };
    if let Some(screen) = state
        .room_behind
        .take_if(|it| it.room().is_some_and(calls_back))
    {
        state.page.take_if(|page| !page.is_secret());
        state.go(*screen);
    }
    let (Screen::Room(room), Some(player)) = (&mut state.screen, state.role.player()) else {
        return false;
    };
    // News must not take the place of a question that is being answered.
    let news = (room.refresh(player, state.now)).filter(|_| !state.controls.asks_to_give_up);
    news.map(|news| state.message = news).is_some()
}

/// Compares a student's status with the one that they were last told of, and tells what differs.
pub fn from_tournament(state: &mut State) -> Effect {
    return_to_real_time_run(state);
    let Some(student) = state.role.student_mut() else {
        return Effect::Nothing;
    };
    let mut news = Vec::new();
    if let Some(run) = &student.run {
        let Some(status) = run.visible(RunState::status) else {
            return Effect::wait(run.committed(), |(), state| Ok(from_tournament(state)));
        };
        news.extend(result(status, student));
        student.run.take_if(|_| status.outcome.is_some());
    }
    let new = student.seat.status.clone();
    let (old, _) = std::mem::replace(&mut student.told, (new.clone(), student.seat.as_of));
    let milestone = !news.is_empty() || is_milestone(&old, &new);
    news.extend(sentences(&old, &new, state.mode));
    if news.is_empty() {
        return Effect::Redraw;
    }
    state.message = Message::warning(news.join(" "));
    let is_in_run = student.run.is_some() && matches!(state.screen, Screen::Playing(_));
    if is_in_run || !(milestone || is_offer(&old, &new)) {
        return Effect::Show(Reply::News { with_screen: false });
    }
    state.page.take_if(|page| !page.is_secret());
    state.screen = Screen::Lobby;
    Effect::Show(Reply::News {
        with_screen: milestone,
    })
}

/// Puts a real-time run that is going on a terminal's screen, whatever was there.
fn return_to_real_time_run(state: &mut State) {
    if let Some(student) = state.role.student_mut()
        && state.mode.has_keys()
        && student.seat.can_play()
        && (student.seat.status.attempt).is_some_and(|it| it.begun && it.kind.is_real_time())
        && let Some(run) = student.seat.status.run.clone()
        && run.visible(|state| state.run.is_over()) == Some(false)
    {
        state.page = None;
        if !matches!(state.screen, Screen::Playing(_)) {
            student.run = Some(Arc::clone(&run));
            state.screen = Screen::playing(run, true);
        }
    }
}

/// What to say of a run that something other than a move has ended.
fn result(status: RunStatus, student: &Student) -> Option<String> {
    let (points, (told, since)) = (status.outcome?.points, &student.told);
    let left = told.attempt.map_or(Duration::ZERO, |attempt| attempt.left);
    let is_time_up = !told.headline.paused && *since + left <= student.seat.as_of;
    let why = match status.was_cut_short {
        true if is_time_up => "Time is up.",
        true => "The host has ended your run.",
        false => "Your run is over.",
    };
    Some(match status.receipt {
        Some(receipt) => format!("{why} Points: {points}  Run: {} ", receipt.run),
        None => format!("{why} Points: {points}  That is not saved yet; tell the host."),
    })
}

fn has_closed(old: &SeatStatus, new: &SeatStatus) -> bool {
    let (old, new) = (old.headline, new.headline);
    old.stage == Stage::Open && (new.stage != Stage::Open || new.round != old.round)
}

fn has_ended(old: &SeatStatus, new: &SeatStatus) -> bool {
    old.headline.stage != Stage::Ended && new.headline.stage == Stage::Ended
}

/// Whether the standings have become worth showing: a round, a freeze or the tournament ended.
fn is_milestone(old: &SeatStatus, new: &SeatStatus) -> bool {
    has_closed(old, new) || has_ended(old, new) || old.headline.frozen && !new.headline.frozen
}

fn is_same(old: &AvailableAttempt, new: &AvailableAttempt) -> bool {
    (old.round, old.make_up) == (new.round, new.make_up)
}

/// Whether there is something new to play.
fn is_offer(old: &SeatStatus, new: &SeatStatus) -> bool {
    (new.attempt)
        .is_some_and(|new| !new.begun && old.attempt.is_none_or(|old| !is_same(&old, &new)))
}

fn sentences(old: &SeatStatus, new: &SeatStatus, mode: Mode) -> Vec<String> {
    let (was, is) = (old.headline, new.headline);
    let mut news = Vec::new();
    if has_ended(old, new) {
        news.push("The tournament has ended.".into());
    } else if has_closed(old, new) {
        news.push(format!("Round {} is over.", was.round));
    }
    match (was.paused, is.paused) {
        (false, true) => news.push("The host has paused the tournament.".into()),
        (true, false) if news.is_empty() => news.push("The pause is over.".into()),
        _ => {}
    }
    let (round, rounds) = (is.round, is.rounds);
    // A terminal's message stays on the screen, where a time in it would go stale beside the clock.
    let has_clock = mode.redraws();
    match (old.attempt, new.attempt) {
        (_, Some(attempt)) if is_offer(old, new) => {
            let left = countdown(attempt.left);
            let offer = match attempt.make_up {
                0 if has_clock => format!("Round {round} of {rounds} is open"),
                0 => format!("Round {round} of {rounds} is open, for {left}"),
                _ => format!("You have a make-up for round {}, of {left}", attempt.round),
            };
            let advice = match mode.is_spoken() && attempt.kind.is_real_time() {
                true => mode.real_time_tip(),
                false => "Type play to begin.",
            };
            news.push(format!("{offer}. {advice}"));
        }
        (Some(before), Some(attempt)) if is_same(&before, &attempt) => {
            let left = countdown(attempt.left);
            if before.deadline.is_some() && attempt.deadline > before.deadline {
                news.push(match has_clock {
                    true => "The host has added time.".into(),
                    false => format!("The host has added time: you have {left} left."),
                });
            } else if attempt.deadline.is_some() && attempt.deadline < before.deadline {
                news.push(match has_clock {
                    true => "The host has shortened the time.".into(),
                    false => format!("The host has shortened the time: you have {left} left."),
                });
            } else if was.paused && !is.paused && !has_clock {
                news.push(format!("You have {left} left. Type play to go on."));
            } else if !has_clock && before.left > LAST_MINUTE && attempt.left <= LAST_MINUTE {
                news.push("One minute is left.".into());
            }
            if is.stage == Stage::Open && is.round != was.round {
                let text = format!("Round {round} is open too, and its clock is running.");
                news.push(text);
            }
        }
        (Some(before), None) if before.make_up > 0 && !before.begun && news.is_empty() => {
            news.push("The host has withdrawn your make-up.".into());
        }
        _ => {}
    }
    match (was.frozen, is.frozen) {
        (false, true) => news.push("The standings are frozen until the reveal.".into()),
        (true, false) => news.push("The standings are revealed!".into()),
        _ => {}
    }
    news
}
