//! The menu, and the commands that lead from one run to the next.

use super::battle::{self, RoomControl};
use super::race::RaceControl;
use super::words::parse_kind;
use super::{Command, Effect, ErrorCode, Result, State, give_up, run, seat};
use crate::games::{Difficulty, GameId};
use crate::hall::rooms::RoomCode;
use crate::screen::{Message, quoted};
use crate::session::role::Role;
use crate::session::screen::menu::{BATTLE, Entry};
use crate::session::screen::{Menu, Screen};

pub fn parse(menu: &Menu, line: &str, state: &State) -> Result<Command> {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let numbered = || GameId::all().nth(first.parse::<usize>().ok()?.checked_sub(1)?);
    let (game, rest) = match (GameId::named(first), menu.game, numbered()) {
        // Only the main game has `logic`, so this number is a difficulty at either page.
        (None, None, Some(_)) if rest == "logic" => (GameId::MAIN, line),
        (Some(game), ..) | (None, None, Some(game)) => (game, rest),
        (None, Some(chosen), _) => (chosen, line),
        _ if Difficulty::named(first).is_some() || first == "logic" => (GameId::MAIN, line),
        _ => {
            if let Some(code) = RoomCode::parse(line) {
                return Ok(Command::JoinRoom(code));
            }
            let main = GameId::MAIN.about().id;
            let example = format!("Type a game's name or number, like: {main}");
            return ErrorCode::UnknownGame.refuse(match line {
                "" => example,
                _ => format!("{} is not a game. {example}", quoted(line)),
            });
        }
    };
    if let Some(words) = rest.strip_prefix(BATTLE)
        && game.about().battles.is_some()
    {
        return Ok(Command::Battle(words.trim().into(), Some(game)));
    }
    if let (GameId::MAIN, Some(words)) = (game, rest.strip_prefix("race")) {
        return Ok(Command::Race(words.trim().into()));
    }
    let entry = match parse_kind(game, &[rest], state.mode) {
        Ok(kind) => Entry::Kind(kind),
        Err(_) if rest.is_empty() && !line.is_empty() => Entry::Game(game),
        // A run that waits is resumed whatever follows its game.
        Err(_) if state.role.suspended_kind(game).is_some() => Entry::Game(game),
        Err(error) => return Err(error),
    };
    Ok(Command::Choose(entry))
}

/// A student's menu is their tournament's lobby, or else their class's page, unless they practise.
/// A replay that was opened from a room leads back there.
pub fn open(state: &mut State) -> Result<Effect> {
    if let Some(room) = state.room_behind.take() {
        return Ok(state.show(*room, Message::default()));
    }
    let has_chosen_game =
        matches!(&state.screen, Screen::ChooseDifficulty(menu) if menu.game.is_some());
    let screen = match &state.role {
        role if role.student().is_some() => Screen::Lobby,
        Role::Member(member) if !member.is_practising() && !has_chosen_game => {
            return Command::Class.apply(state);
        }
        role => role.require_practice().map(|()| Screen::menu(None))?,
    };
    Ok(state.show(screen, Message::default()))
}

pub fn choose(entry: Entry, state: &mut State) -> Result<Effect> {
    let game = match entry {
        Entry::Battle(game) => return battle::enter("", Some(game), state),
        Entry::Game(game) => game,
        Entry::Kind(kind) => kind.game,
    };
    let has_listed = matches!(&state.screen, Screen::ChooseDifficulty(it) if it.game == Some(game));
    let resumed = run::resume(Some(game), state)?;
    let (Some(resumed), Some(playing)) = (resumed, state.playing()) else {
        return match entry {
            Entry::Kind(kind) => run::start(kind, state),
            _ => difficulties(Some(game), state),
        };
    };
    // A script relies on any choice of a game resuming its run.
    let may_drop = playing.run.is_unmoved() && (has_listed || !state.mode.may_be_script());
    match entry {
        Entry::Kind(kind) if kind == playing.run.kind => Ok(resumed),
        Entry::Kind(kind) if may_drop => give_up::replace(kind, state),
        Entry::Kind(kind) => Ok(give_up::ask_to_replace(playing.run.kind, kind, state)),
        _ if may_drop => difficulties(Some(game), state),
        _ => Ok(resumed),
    }
}

pub fn difficulties(game: Option<GameId>, state: &mut State) -> Result<Effect> {
    state.role.require_practice()?;
    seat::check_no_clock("practice", state)?;
    let on_screen = match &state.screen {
        Screen::ChooseDifficulty(menu) => menu.game,
        screen => screen.kind().map(|kind| kind.game),
    };
    let game = game.or(on_screen).unwrap_or(GameId::MAIN);
    Ok(state.show(Screen::menu(Some(game)), Message::default()))
}

pub fn again(state: &mut State) -> Result<Effect> {
    if let Screen::Learning(lesson) = &state.screen {
        return Command::Learn(Some(lesson.number)).apply(state);
    } else if state.race_room().is_some() {
        if state.room_behind.is_some() {
            open(state)?;
        }
        return RaceControl::Start.apply(state);
    } else if state.role.student().is_some() {
        return seat::play(state);
    } else if state
        .role
        .member()
        .is_some_and(|member| member.homework().is_some())
    {
        return Command::Play(String::new()).apply(state);
    }
    state.role.require_practice()?;
    match (&state.screen, state.last_kind) {
        (Screen::Playing(_), _) => {
            ErrorCode::WrongState.refuse("This run is not over. To give it up, type: resign")
        }
        (Screen::Room(_), _) => RoomControl::Start.apply(state),
        (_, Some(kind)) if kind.is_daily() => Command::Daily.apply(state),
        (_, Some(kind)) => choose(Entry::Kind(kind), state),
        _ => ErrorCode::WrongState.refuse("You have played no run yet. To choose one, type: menu"),
    }
}
