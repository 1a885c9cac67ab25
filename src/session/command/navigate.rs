//! Goes to an address of the web game, after Back, a reload or a link.

use super::words::tidy;
use super::{Command, Effect, ErrorCode, Result, State, login, run, seat, watch};
use crate::games::GameId;
use crate::hall::BoardId;
use crate::hall::tournament::AvailableAttempt;
use crate::screen::Message;
use crate::session::address::Address;
use crate::session::location;
use crate::session::page::{List, PageRequest};
use crate::session::screen::{Ended, ReplayPlayer, Screen};
use crate::session::state::Reply;
use crate::store::RunId;

pub fn open(address: Address, state: &mut State) -> Result<Effect> {
    // Only its own button closes a key or a code.
    if let Some(secret) = state.page.take_if(|page| page.is_secret()) {
        let cover = |state: &mut State| {
            state.page = Some(secret);
            Ok(Effect::Redraw)
        };
        let beneath = open(address.screen_only(), state).unwrap_or(Effect::Redraw);
        return beneath.then(state, Box::new(cover));
    }
    (state.page, state.has_arrived) = (None, true);
    let effect = match location::of_screen(state).screen() == address.screen() {
        true => Effect::Show(Reply::Screen),
        // A swipe at the screen's edge is Back, and must not forfeit a battle or a race.
        false if state.room().is_some() && state.is_steering() || state.is_racing() => {
            return Command::AskToGiveUp.apply(state);
        }
        false => open_screen(&address, state)?,
    };
    match page_of(&address)? {
        Some(page) => effect.then(state, Box::new(|state| page.apply(state))),
        None => Ok(effect),
    }
}

fn open_screen(address: &Address, state: &mut State) -> Result<Effect> {
    let (name, value) = address.screen().unwrap_or_default();
    let value = tidy(value);
    if state.is_at_welcome() {
        state.destination = None;
        match name {
            // Somebody whose name was refused gets to see why.
            "replay" | "review" | "watch" if !state.skipped_welcome => {
                _ = login::enter_as_guest(state)
            }
            "room" => {}
            _ => {
                let is_for_anybody =
                    !matches!(name, "" | "practice" | "lobby" | "race" | "play" | "result");
                state.destination = is_for_anybody.then(|| address.screen_only());
                return Ok(Effect::Show(Reply::Screen));
            }
        }
    }
    let game = || {
        GameId::named(&value).ok_or_else(|| ErrorCode::UnknownGame.error("There is no such game."))
    };
    match name {
        "practice" => Command::Practice(String::new()),
        "game" => Command::Difficulties(Some(game()?)),
        "play" => return resume(game()?, state),
        "daily" => Command::Daily,
        "result" if !value.is_empty() => return result(value, state),
        "learn" => Command::Learn(value.parse().ok()),
        "review" => Command::Review(value),
        "room" if !value.is_empty() => Command::Battle(value, None),
        "race" if state.role.member().is_some() => Command::Race(String::new()),
        "watch" => Command::WatchOrWait(value),
        "replay" => Command::Replay(value),
        "lobby" if state.role.student().is_some() => Command::Menu,
        _ => return home(state),
    }
    .apply(state)
}

fn home(state: &mut State) -> Result<Effect> {
    match (state.role.member(), state.role.player()) {
        (Some(_), _) => Command::Class.apply(state),
        (_, Some(_)) => Ok(state.show(Screen::menu(None), Message::default())),
        _ => Command::Menu.apply(state),
    }
}

/// An address only goes back to a run, so that Back never begins an attempt.
fn resume(game: GameId, state: &mut State) -> Result<Effect> {
    let has_begun = |attempt: AvailableAttempt| attempt.begun;
    match (state.role.seat(), state.role.player()) {
        (Some(seat), _) if seat.can_play() && seat.status.attempt.is_some_and(has_begun) => {
            seat::play(state)
        }
        (Some(_), _) => Command::Menu.apply(state),
        (_, Some(_)) => match run::resume(Some(game), state)? {
            Some(resumed) => Ok(resumed),
            None => Command::Difficulties(Some(game)).apply(state),
        },
        _ => home(state),
    }
}

/// Any result but this connection's last is shown as the end of its replay.
fn result(run: String, state: &mut State) -> Result<Effect> {
    let is_wanted = |ended: &mut Box<Ended>| ended.run.number() == RunId::parse(&run);
    if let Some(ended) = state.last_result.take_if(is_wanted) {
        state.go(Screen::menu(None));
        state.last_kind = Some(ended.run.kind);
        return Ok(state.show(Screen::Ended(*ended), Message::default()));
    }
    state.role.require_player()?;
    let (id, _) = watch::find_run(&run, "replay", state)?;
    Ok(watch::load(id, false, false, state, |replay, state| {
        let player = Box::new(ReplayPlayer::at_result(replay, state.now));
        Ok(state.show(Screen::Replaying(player), Message::default()))
    }))
}

fn page_of(address: &Address) -> Result<Option<Command>> {
    let number = |name: &str| address.get(name)?.parse::<usize>().ok();
    let has = |name: &str| address.get(name).is_some();
    let list = match address.get("scores") {
        Some("") => List::Scores(None),
        Some(slug) => match BoardId::from_slug(slug) {
            None => return ErrorCode::UnknownGame.refuse("There is no such leaderboard."),
            board => List::Scores(board),
        },
        None if has("help") => return Ok(Some(Command::Help)),
        None if has("live") => List::Who,
        None if has("history") => List::Me,
        None if has("standings") => List::Standings,
        None if has("marks") => List::Marks(number("marks").and_then(|it| it.checked_sub(1))),
        None => return Ok(None),
    };
    let page = PageRequest::Number(number("page").unwrap_or(1));
    Ok(Some(Command::List(list, page)))
}
