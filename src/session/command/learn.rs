//! `learn`: the course, which leaves a waiting run alone and stores only which lessons are finished.

use super::words::turns_forward;
use super::{Command, Effect, ErrorCode, Result, State, seat};
use crate::games::{GameId, Lesson, World};
use crate::hall::tournament::InputMethod;
use crate::screen::Message;
use crate::session::screen::Screen;

/// Reads a line of the Learning screen. In a lesson that is not finished, `back` is a move.
pub fn parse(lesson: &Lesson, line: String) -> Result<Command> {
    let is_finished = lesson.outcome().is_some();
    Ok(match (line.as_str(), is_finished) {
        ("next" | "skip", _) | ("", true) => Command::NextLesson,
        ("q" | "stop", _) | ("exit", true) => Command::Menu,
        ("", false) => Command::Status,
        (word, _) if turns_forward(word) == Some(false) && (is_finished || word != "back") => {
            Command::Learn(Some((lesson.number - 1).max(1)))
        }
        (_, true) => {
            let why = "This lesson is finished. Press Enter to go on, or type again or menu.";
            return ErrorCode::WrongState.refuse(why);
        }
        _ => Command::Move(line, InputMethod::Line),
    })
}

/// Reads what follows `learn`. Words that name no lesson give 0.
pub fn parse_number(words: &str) -> Option<usize> {
    let number = words.trim_start_matches("lesson").trim();
    (!words.is_empty()).then(|| number.parse().unwrap_or(0))
}

/// With no number, opens the first lesson that is not finished.
pub fn open(number: Option<usize>, state: &mut State) -> Result<Effect> {
    seat::check_no_clock("lesson", state)?;
    if state.role.seat().is_none() {
        state.role.require_practice()?;
    }
    let number = number.or(state.role.profile().lessons.next()).unwrap_or(1);
    let Some(lesson) = Lesson::new(number) else {
        let why = format!(
            "The lessons are 1 to {}. Type it like: learn 3",
            Lesson::COUNT
        );
        return ErrorCode::BadRequest.refuse(why);
    };
    let message =
        Message::plain("If stuck, type hint. You can also type next, previous, again or menu.");
    Ok(state.show(Screen::Learning(Box::new(lesson)), message))
}

/// After the last lesson comes the real game.
pub fn next(state: &mut State) -> Result<Effect> {
    match &state.screen {
        Screen::Learning(lesson) if lesson.number < Lesson::COUNT => {
            open(Some(lesson.number + 1), state)
        }
        _ if state.role.player().is_none() => Command::Menu.apply(state),
        _ => {
            let message =
                Message::good("That was the last lesson. Now for a real map, type: 1 logic");
            Ok(state.show(Screen::menu(Some(GameId::MAIN)), message))
        }
    }
}

/// Answers the moves of a lesson, which may have finished it.
pub fn answer(message: Message, state: &mut State) -> Effect {
    let Screen::Learning(lesson) = &state.screen else {
        return state.answer(message);
    };
    let Some(outcome) = lesson.outcome() else {
        return state.answer(message);
    };
    (state.role).change_profile(state.now, |it| it.lessons = it.lessons.with(lesson.number));
    state.answer(Message::good(format!("Well done! {}", outcome.text)))
}
