//! The prompt of each screen, and its line on what the keys do.

use std::borrow::Cow;

use crate::games::{Lesson, World};
use crate::session::screen::{Phase, ReplayPlayer, Screen, Welcome};
use crate::session::state::State;

pub fn prompt(state: &State) -> &'static str {
    match &state.screen {
        Screen::Welcome(Welcome::Key(_)) => "Key> ",
        Screen::Welcome(_) => "Your name> ",
        Screen::ChooseDifficulty(menu) if menu.game.is_none() => "Game> ",
        Screen::ChooseDifficulty(_) => "Difficulty> ",
        Screen::Playing(_) if state.controls.is_at_title => "Press Enter to start> ",
        Screen::Playing(_) if state.is_still() => "Paused> ",
        Screen::Playing(_) => "Move> ",
        Screen::Ended(_) if state.role.student().is_some() => "Press Enter for the standings> ",
        Screen::Ended(_) if state.role.member().is_some_and(|it| it.is_practising()) => {
            "Type again, menu, class or quit> "
        }
        Screen::Ended(_) if state.role.member().is_some() => "Type play, review or class> ",
        Screen::Ended(_) => "Type again, menu, scores or quit> ",
        Screen::Learning(lesson) if lesson.outcome().is_some() => "Press Enter to go on> ",
        Screen::Learning(_) => "Move> ",
        Screen::Reviewing(_) => "Review> ",
        Screen::Race(room) if room.phase() == Phase::Racing => "Move> ",
        Screen::Room(_) | Screen::Race(_) => "Room> ",
        Screen::Watching(_) => "Watching> ",
        Screen::Replaying(_) => "Replay> ",
        Screen::Lobby => "Lobby> ",
        Screen::Class => "Class> ",
    }
}

pub fn hint(state: &State) -> Cow<'static, str> {
    if state.is_steering() {
        return state
            .keyboard()
            .name_keys(&steering_keys(state))
            .into_owned()
            .into();
    }
    let seat = state.role.seat();
    state
        .keyboard()
        .name_keys(match (&state.page, &state.screen) {
            (Some(page), _) if page.turned(true).is_some() => {
                "The arrow keys turn the page. Press Enter to go back."
            }
            (Some(page), _) if page.is_secret() => "Press Enter to hide it.",
            (Some(_), _) => "Press Enter to go back.",
            _ if seat.is_some_and(|seat| seat.is_paused()) => "",
            (_, Screen::ChooseDifficulty(_)) => "Or choose with the arrow keys and Enter.",
            (_, Screen::Lobby) if seat.is_some_and(|seat| seat.can_play()) => {
                "Or just press Enter."
            }
            (_, Screen::Learning(lesson)) if lesson.outcome().is_some() => "",
            (_, Screen::Playing(_) | Screen::Learning(_) | Screen::Race(_))
                if state.cursor.is_some() =>
            {
                "Arrow keys move the cursor. Enter goes there, Space flags, Backspace hides it."
            }
            (_, Screen::Learning(_)) => Lesson::KIND.about().key_tips,
            (_, Screen::Reviewing(_)) => "The left and right arrow keys step through the review.",
            (_, Screen::Playing(_)) if state.controls.is_at_title => match state.client.is_page() {
                true => "To go back, type: menu",
                false => "To go back, type: menu   Are these not your keys? Type: layout",
            },
            (_, Screen::Playing(it)) if it.run.kind.is_real_time() => "Press Enter to go on.",
            (_, Screen::Playing(playing)) => playing.run.kind.about().key_tips,
            (_, Screen::Room(room)) => match (room.view.under_way, room.view.may_start) {
                (false, _) if room.view.battle.is_none() => "To leave, type: menu",
                (false, _) => {
                    "Enter: rematch   + and -: computers   up and down: their skill   menu: leave"
                }
                (true, true) => "Only computers are left. Enter starts a rematch.",
                (true, false) => "You are out until the next battle. To leave, type: menu",
            },
            (_, Screen::Race(room)) => match (room.phase(), room.view.code) {
                (Phase::Countdown | Phase::Racing, _) => room.view.kind.about().key_tips,
                (Phase::Gathering, Some(_)) => {
                    "Enter: start   + and -: computers   up and down: the map's difficulty"
                }
                (Phase::Over, Some(_)) => {
                    "Enter: rematch   + and -: computers   left and right: other racers"
                }
                _ => "",
            },
            (_, Screen::Replaying(_)) => ReplayPlayer::KEYS,
            _ => "",
        })
}

fn steering_keys(state: &State) -> String {
    let kind = state.screen.kind_in_play();
    let real_time = kind.and_then(|kind| kind.about().real_time.as_ref());
    let others = match state.screen {
        Screen::Room(_) => "{q}: leave",
        _ if state.role.may_pause() => "{p}: pause   {q}: give up",
        _ => "{q}: give up",
    };
    format!("{}   {others}", real_time.map_or("", |it| it.key_tips))
}
