//! `watch` and `replay`, which show a run without playing it.

use std::time::Duration;

use super::words::turns_forward;
use super::{Effect, State, seat};
use crate::hall::{Name, Replay, ReplayError, WatchError, WatchTarget};
use crate::screen::{Message, quoted};
use crate::session::error::{self, ErrorCode, Result};
use crate::session::role::Student;
use crate::session::screen::{RaceRoom, ReplayControl, ReplayPlayer, Screen, Watching};
use crate::store::RunId;

const STEPS: &str = "Press Enter for the next frame, or type back, start, end or a frame's number.";
const WHERE: &str = "For run numbers, type scores or me.";

/// An answer waits this long for each event that it took to make, so that jumping about in a
/// long run cannot eat the server's time.
const EVENT_COST: Duration = Duration::from_micros(10);
const FREE_EVENTS: usize = 500;
/// Keeps a loop of refused replays from filling the queue of the database's reader.
const BUSY_DELAY: Duration = Duration::from_millis(250);

pub fn watch(whom: &str, waits: bool, state: &mut State) -> Result<Effect> {
    if state.role.student().is_some() {
        return ErrorCode::NotAllowed.refuse("In a tournament, only the host may watch.");
    }
    if let Some(member) = state.role.member() {
        let watching = Watching::new(member.handle.watch_program(), state.mode, state.now);
        return Ok(state.show(Screen::Watching(watching), Message::default()));
    }
    let player = state.role.require_player()?;
    let target = match whom.split_once('#') {
        Some(("" | "guest" | "guest ", number)) => {
            number.trim().parse().ok().map(WatchTarget::Guest)
        }
        _ => Name::parse(whom).ok().map(WatchTarget::Named),
    };
    let watched = (target.as_ref()).map_or(Err(WatchError::Absent), |it| player.watch(it));
    let watched = match (watched, target) {
        (Err(error), Some(WatchTarget::Named(name))) if waits && error != WatchError::Oneself => {
            Ok(player.wait_for(name, state.now))
        }
        (watched, _) => watched,
    };
    let why = match watched {
        Ok(watch) => {
            let watching = Watching::new(Box::new(watch), state.mode, state.now);
            return Ok(state.show(Screen::Watching(watching), Message::default()));
        }
        Err(_) if whom.is_empty() => "Name a player, like: watch ada.",
        Err(WatchError::Absent) => "Nobody of that name is here.",
        Err(WatchError::NotPlaying) => "That player is not in a run that can be watched.",
        Err(WatchError::Oneself) => "That is you.",
        Err(WatchError::Daily) => "That player is on the daily map, which nobody may watch.",
    };
    ErrorCode::NotPlaying.refuse(format!("{why} For the live games, type: who"))
}

/// With no number, replays the run that has just ended.
pub fn replay(which: &str, state: &mut State) -> Result<Effect> {
    let (id, is_own) = find_run(which, "replay", state)?;
    Ok(open_replay(id, is_own, state))
}

/// The run that the words after `command` name, and whether it is a student's own.
pub fn find_run(which: &str, command: &str, state: &State) -> Result<(RunId, bool)> {
    if let Some(student) = state.role.student() {
        return Ok((own_run(which, command, student, state)?, true));
    }
    state.role.require_practice()?;
    if state.is_racing() {
        return ErrorCode::NotAllowed.refuse(format!("No {command} while you are in a race."));
    }
    let mut own = state
        .role
        .member()
        .map_or(Vec::new(), |member| member.handle.runs(state.now));
    own.extend(
        state
            .race_room()
            .into_iter()
            .flat_map(RaceRoom::run_numbers),
    );
    let shown = match &state.screen {
        Screen::Race(room) => room.own_result().and_then(|result| result.run),
        Screen::Replaying(player) if state.race_room().is_some() => Some(player.replay.id),
        Screen::Reviewing(reviewing) => Some(reviewing.run),
        Screen::Playing(_) => None,
        screen => match screen.shared_run() {
            Some(run) => run.number(),
            None => own.last().copied().or(state.last_run),
        },
    };
    let why = match (RunId::parse(which), shown) {
        (Some(id), _) => return Ok((id, own.contains(&id))),
        (None, Some(shown)) if which.is_empty() => return Ok((shown, own.contains(&shown))),
        _ if which.is_empty() => format!("Name a run, like: {command} 12"),
        _ => format!("There is no run {}", quoted(which)),
    };
    ErrorCode::UnknownRun.refuse(format!("{why}. {WHERE}"))
}

fn own_run(which: &str, command: &str, student: &Student, state: &State) -> Result<RunId> {
    seat::check_no_clock(command, state)?;
    let own = student.handle.replayable(state.now);
    let wanted = match which {
        "" => own.last().copied(),
        _ => RunId::parse(which).filter(|run| own.contains(run)),
    };
    let why = format!(
        "In a tournament you can {command} only your own runs, once their round has closed."
    );
    wanted.ok_or_else(|| ErrorCode::NotAllowed.error(why))
}

pub fn open_replay(id: RunId, may_see_tournament: bool, state: &State) -> Effect {
    load(id, may_see_tournament, false, state, |replay, state| {
        let screen = Screen::Replaying(Box::new(ReplayPlayer::new(replay, state.now)));
        Ok(state.show(screen, Message::default()))
    })
}

/// Fetches a run and goes on with it. A tournament's run opens only with `may_see_tournament`.
pub fn load(
    id: RunId,
    may_see_tournament: bool,
    wants_review: bool,
    state: &State,
    then: fn(Replay, &mut State) -> Result<Effect>,
) -> Effect {
    let replay = state
        .hall
        .archive
        .replay(id, may_see_tournament, wants_review);
    Effect::wait(replay, move |replay, state| {
        match replay.ok_or_else(error::unreadable_store)? {
            Ok(replay) => {
                let events = replay.playback.cost(replay.playback.last_frame());
                after_cost(events, state, move |state| then(replay, state))
            }
            Err(ReplayError::Today(_)) => ErrorCode::NotAllowed
                .refuse("That run is on today's daily map, so it opens tomorrow."),
            Err(ReplayError::Racing(_)) => ErrorCode::NotAllowed
                .refuse("That run is of a race, so it opens once the race is over."),
            Err(ReplayError::Unknown(id)) => {
                ErrorCode::UnknownRun.refuse(format!("There is no run {id}. {WHERE}"))
            }
            Err(ReplayError::Damaged(id, damage)) => {
                ErrorCode::DamagedRun.refuse(format!("Run {id} is damaged: {damage}."))
            }
            Err(ReplayError::Busy) => ErrorCode::NotAllowed.refuse_at(
                state.now + BUSY_DELAY,
                "Too many long replays are being opened. Try again in a few seconds.",
            ),
        }
    })
}

pub fn parse_control(line: &str) -> Result<ReplayControl> {
    Ok(match (line, turns_forward(line), line.parse()) {
        (_, Some(forward), _) => ReplayControl::Step(forward),
        ("", ..) => ReplayControl::Step(true),
        ("start" | "first", ..) => ReplayControl::Seek(0),
        ("end" | "last", ..) => ReplayControl::Seek(usize::MAX),
        (.., Ok(frame)) => ReplayControl::Seek(frame),
        _ => return ErrorCode::WrongState.refuse(STEPS),
    })
}

pub fn control(control: ReplayControl, state: &mut State) -> Result<Effect> {
    let events = match &mut state.screen {
        Screen::Replaying(player) => player.control(control, state.now),
        Screen::Reviewing(reviewing) => {
            reviewing.control(control);
            0
        }
        _ => return ErrorCode::WrongState.refuse("No run is being replayed."),
    };
    after_cost(events, state, |state| Ok(state.answer(Message::default())))
}

fn after_cost(
    events: usize,
    state: &mut State,
    answer: impl FnOnce(&mut State) -> Result<Effect> + Send + 'static,
) -> Result<Effect> {
    match events > FREE_EVENTS {
        true => Ok(state.delay(state.now + EVENT_COST * events as u32, answer)),
        false => answer(state),
    }
}
