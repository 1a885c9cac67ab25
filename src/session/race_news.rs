//! Keeps a session in step with its room for races, and tells of a race's start, its first
//! arrival and its end.

use super::error::ErrorCode;
use super::screen::{RaceNews, Screen};
use super::state::{Effect, Reply, State};
use crate::screen::{Message, Style, count, whole_seconds};

/// Looks at the room again after an input, and adds its news to that input's effect.
pub fn follow(effect: Effect, state: &mut State) -> Effect {
    let Screen::Race(room) = &mut state.screen else {
        return effect;
    };
    room.refresh(state.mode.redraws(), state.now);
    // The refresh told the room that this screen has the lanes, so they must be drawn.
    let effect = match effect {
        Effect::Nothing if state.mode.redraws() => Effect::Redraw,
        effect => effect,
    };
    // A screen that is redrawn must not go on saying that the racer is held.
    if state.mode.redraws() && state.error == Some(ErrorCode::Held) && room.hold_left().is_none() {
        (state.message, state.error) = (Message::default(), None);
    }
    let is_answer = match effect {
        _ if state.delayed.is_some() => return effect,
        Effect::Nothing | Effect::Redraw => false,
        Effect::Show(Reply::Screen | Reply::Message) => true,
        _ => return effect,
    };
    if room.view.is_closed && state.role.member().is_some() {
        state.page.take_if(|page| !page.is_secret());
        state.go(Screen::Class);
        state.message = Message::warning("Your teacher has closed the room for races.");
        return Effect::Show(if is_answer {
            Reply::Screen
        } else {
            Reply::News { with_screen: false }
        });
    }
    let Some(news) = room.take_news() else {
        return effect;
    };
    let message = match news {
        RaceNews::Countdown => {
            let left = count(
                whole_seconds(room.until_start().unwrap_or_default()),
                "second",
            );
            Message::warning(match state.mode.redraws() {
                true => "Get ready!".into(),
                false => format!("Get ready! The race starts in {left}."),
            })
        }
        RaceNews::Start => {
            let kind = room.view.kind;
            Message::good(state.texts_of(kind).opening())
        }
        // A screen that is redrawn has the lanes, so this must not replace a hint or a guess's reason.
        RaceNews::FirstArrival if state.mode.redraws() && state.message.style != Style::PLAIN => {
            return effect;
        }
        RaceNews::FirstArrival => {
            let name = room.winner().map_or("", |lane| &lane.name);
            Message::warning(format!("{name} has reached the exit first!"))
        }
        RaceNews::End if state.mode.redraws() => Message::default(),
        RaceNews::End => Message::warning("The race is over."),
    };
    if news != RaceNews::FirstArrival {
        state.page.take_if(|page| !page.is_secret());
        (
            state.question,
            state.cursor,
            state.spoken_move,
            state.has_arrived,
        ) = (None, None, None, true);
    }
    if !is_answer || state.message.text.is_empty() {
        state.message = message;
    }
    let with_screen = matches!(news, RaceNews::Start | RaceNews::End);
    match is_answer {
        true if with_screen => Effect::Show(Reply::Screen),
        true => effect,
        false => Effect::Show(Reply::News { with_screen }),
    }
}
