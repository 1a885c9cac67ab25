//! What a student can do with a seat.

use super::words::turns_forward;
use super::{Command, Effect, ErrorCode, Result, State};
use crate::hall::tournament::{PlayError, Stage};
use crate::screen::Message;
use crate::session::Mode;
use crate::session::page::{Content, Page};
use crate::session::role::SeatView;
use crate::session::screen::{Screen, Welcome};

pub const CLASS_RACE_BY_HAND: &str =
    "A class's races are played by hand, so mode json is closed in its room.";

/// Reads the line of a student who is not in a run.
pub fn parse(line: &str, seat: &SeatView, mode: Mode) -> Result<Command> {
    match line {
        "" if mode.has_keys() && seat.can_play() => Ok(Command::Play(String::new())),
        "" => Ok(Command::Menu),
        "rules" => Ok(Command::Rules),
        _ if turns_forward(line).is_some() => {
            ErrorCode::WrongState.refuse("For all the standings, type: scores")
        }
        _ if seat.can_play() => {
            let why = format!(
                "You are not in your run. Type: play\n{}",
                whose(&seat.label())
            );
            ErrorCode::WrongState.refuse(why)
        }
        _ if seat.is_paused() => Err(PlayError::Paused.into()),
        _ => no_attempt(seat),
    }
}

/// Begins the attempt that is open, or goes back to it.
pub fn play(state: &mut State) -> Result<Effect> {
    let (student, mode) = (state.role.require_student()?, state.mode);
    if state.playing().is_some() {
        return Ok(state.answer(Message::default()));
    } else if mode.is_bot() {
        check_bots_allowed(state)?;
    }
    // A round is one variant for everybody, or its marks would not compare.
    let is_real_time = (student.seat.status.attempt).is_some_and(|it| it.kind.is_real_time());
    if is_real_time && student.seat.can_play() && !mode.has_keys() {
        return ErrorCode::RealTime.refuse(format!(
            "This round is in real time.\n{}",
            mode.real_time_tip()
        ));
    }
    let (run, resumed) = match student.handle.begin_or_resume(mode.is_bot(), state.now) {
        Err(PlayError::NoAttempt) => return no_attempt(&student.seat),
        begun => begun?,
    };
    let message = match resumed {
        true => Message::good("Resumed. The round's clock has not waited for you."),
        false if run.kind.is_real_time() => Message::default(),
        false => Message::plain(state.texts_of(run.kind).opening()),
    };
    Ok(state.show(Screen::playing(run, resumed), message))
}

/// Refuses JSON to a student with a round or a map to play, unless that is for bots.
pub fn check_bots_allowed(state: &State) -> Result<()> {
    if state.role.member().is_some() && state.race_room().is_some() {
        return ErrorCode::NotAllowed.refuse(CLASS_RACE_BY_HAND);
    }
    let homework = state.role.member().and_then(|member| member.homework());
    if state.playing().is_some() && homework.is_some_and(|map| !map.is_for_programs) {
        return ErrorCode::NotAllowed.refuse(
            "This homework is played by hand, so mode json is closed while it is on the screen.",
        );
    }
    let is_barred = state.role.student().is_some_and(|student| {
        let status = &student.seat.status;
        let has_round = status.headline.stage == Stage::Open || status.attempt.is_some();
        has_round && !student.handle.allows_bots()
    });
    let why = "This is no bot contest, so mode json is closed while there is a round to play.";
    match is_barred {
        true => ErrorCode::NotAllowed.refuse(why),
        false => Ok(()),
    }
}

/// Refuses something that would take a student from a round whose clock is running.
pub fn check_no_clock(what: &str, state: &State) -> Result<()> {
    match state.role.seat().is_some_and(SeatView::has_deadline) {
        true => ErrorCode::NotAllowed
            .refuse(format!("No {what} while your clock is running. Type: play")),
        false => Ok(()),
    }
}

pub fn rules(state: &mut State) -> Result<Effect> {
    let kind = state.role.require_student()?.coming_kind();
    let texts = kind.map(|kind| state.texts_of(kind));
    Ok(state.open(Page::tournament_help(texts)))
}

pub fn show_code(state: &mut State) -> Result<Effect> {
    let code = match state.role.member() {
        Some(member) => member.status.code().map(String::from),
        None => state
            .role
            .require_student()?
            .seat
            .status
            .code
            .map(|code| code.to_string()),
    };
    Ok(match code {
        Some(code) => state.open(Page::new(Content::SeatCode(code))),
        None => state.answer(Message::default()),
    })
}

pub fn leave(state: &mut State) -> Result<Effect> {
    if state.role.player().is_some() && state.screen.room().is_some() {
        return Command::Menu.apply(state);
    } else if state.role.member().is_some() {
        state.room().inspect(|room| room.leave(state.now));
        state.log_out();
        let text = "You have signed out of your class. To come back, join with your code.";
        return Ok(state.show(Screen::Welcome(Welcome::Name), Message::plain(text)));
    }
    let seat = &state.role.require_student()?.seat;
    // A student of a class with no list has no slip, so this is their last look at the code.
    let code = (seat.status.join_code.and(seat.status.code)).map(|code| code.to_string());
    let student = seat.label();
    state.log_out();
    let text = "You have left your seat. To come back, join with your seat code.";
    Ok(match code {
        Some(code) => state.open(Page::new(Content::LeftSeat { student, code })),
        None => state.show(Screen::Welcome(Welcome::Name), Message::plain(text)),
    })
}

/// Says whose seat this is, to somebody who may have sat down at another student's screen.
pub fn whose(label: &str) -> String {
    format!("You are in the seat of {label}. Not you? Type: leave")
}

fn no_attempt<T>(seat: &SeatView) -> Result<T> {
    ErrorCode::NoAttempt.refuse(match seat.status.headline.stage {
        Stage::Waiting => "The tournament has not started. You will be told when it does.",
        Stage::Open => "This round is over for you: there is one attempt per round.",
        Stage::Between => "The round is over. You will be told when the next one opens.",
        Stage::Played => "The last round is over.",
        Stage::Ended if seat.status.is_of_class => {
            "The tournament has ended. For your page, type: class"
        }
        Stage::Ended => "The tournament has ended. To practise, type: leave",
    })
}
