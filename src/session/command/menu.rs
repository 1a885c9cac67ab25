//! The menu, and the commands that lead from one run to the next.

use super::room::{self, RoomControl};
use super::words::parse_kind;
use super::{Command, Effect, ErrorCode, Result, State, moves, run, seat};
use crate::games::{Action, Difficulty, GameId};
use crate::hall::battle::RoomCode;
use crate::hall::tournament::InputMethod;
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
        _ if RoomCode::parse(line).is_some() => return Ok(Command::Battle(line.into(), None)),
        _ => {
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
    // A run that waits is resumed whatever follows its game.
    let has_run = state.role.suspended_kind(game).is_some();
    let entry = match has_run || rest.is_empty() && !line.is_empty() {
        true => Entry::Game(game),
        false => Entry::Kind(parse_kind(game, &[rest], state.mode)?),
    };
    Ok(Command::Choose(entry))
}

/// A student's menu is their tournament's lobby, or else their class's page, unless they practise.
pub fn open(state: &mut State) -> Result<Effect> {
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
        Entry::Battle(game) => return room::enter("", Some(game), state),
        Entry::Game(game) => game,
        Entry::Kind(kind) => kind.game,
    };
    match (run::resume(Some(game), state)?, entry) {
        (Some(resumed), _) => Ok(resumed),
        (None, Entry::Kind(kind)) => run::start(kind, state),
        (None, _) => Ok(state.show(Screen::menu(Some(game)), Message::default())),
    }
}

pub fn again(state: &mut State) -> Result<Effect> {
    if let Screen::Learning(lesson) = &state.screen {
        return Command::Learn(Some(lesson.number)).apply(state);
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

/// Outside a run, gives up the one that was left last.
pub fn resign(state: &mut State) -> Result<Effect> {
    match (&state.screen, &state.role) {
        (Screen::Playing(_), _) => {}
        (Screen::Room(_) | Screen::Learning(_), _) => return open(state),
        (screen, role)
            if role.student().is_some()
                || role.member().is_some() && !matches!(screen, Screen::ChooseDifficulty(_)) =>
        {
            return ErrorCode::WrongState.refuse("You are not in a run. To go to one, type: play");
        }
        (_, role) => {
            let Some(run) = role.resume_practice(None, state.now)? else {
                return ErrorCode::WrongState.refuse("You have no run to give up.");
            };
            state.go(Screen::playing(run, true));
        }
    }
    // Giving up takes no skill, so it never makes a run a bot's.
    moves::play_action(Action::Resign, InputMethod::Line, state)
}
