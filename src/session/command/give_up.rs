//! Giving a run up: `resign`, and the questions that come before it.

use super::{Command, Effect, ErrorCode, Result, State, moves, run};
use crate::games::{Action, GameId, Kind};
use crate::hall::tournament::InputMethod;
use crate::screen::Message;
use crate::session::screen::{Question, Screen};

/// Outside a run, gives up the one that waits in `game`, or else the only one. A script gives up
/// the one that was left last.
pub fn resign(game: Option<GameId>, state: &mut State) -> Result<Effect> {
    match (&state.screen, &state.role) {
        (Screen::Playing(it), _)
            if game.is_some_and(|game| game != it.run.kind.game || it.run.kind.is_daily()) =>
        {
            return ErrorCode::WrongState.refuse("You are in another run. First type: menu");
        }
        (Screen::Playing(_), _) => {}
        (Screen::Race(_), _) if game.is_some() => {
            return ErrorCode::WrongState.refuse("You are in a room. First type: menu");
        }
        (Screen::Race(_), _) => {}
        (Screen::Room(_) | Screen::Learning(_), _) => return Command::Menu.apply(state),
        (screen, role)
            if role.student().is_some()
                || role.member().is_some() && !matches!(screen, Screen::ChooseDifficulty(_)) =>
        {
            return ErrorCode::WrongState.refuse("You are not in a run. To go to one, type: play");
        }
        (_, role)
            if game.is_none() && !state.mode.may_be_script() && role.suspended_count() > 1 =>
        {
            let games = GameId::all().filter(|&game| role.suspended_kind(game).is_some());
            let lines = Vec::from_iter(games.map(|game| format!("resign {}", game.about().id)));
            let daily =
                (lines.len() < role.suspended_count()).then(|| "daily and then resign".into());
            let lines = Vec::from_iter(lines.into_iter().chain(daily)).join(", or ");
            let question = format!("Several runs wait. Which do you give up?\nType: {lines}");
            return Ok(state.answer(Message::warning(question)));
        }
        (_, role) => {
            let Some(run) = role.resume_practice(game, state.now)? else {
                return ErrorCode::WrongState.refuse("You have no run to give up.");
            };
            state.go(Screen::playing(run, true));
        }
    }
    // Giving up takes no skill, so it never makes a run a bot's.
    moves::play_action(Action::Resign, InputMethod::Line, state)
}

/// Asks about a run that goes in turns.
pub fn ask(state: &mut State) -> Effect {
    state.question = Some(Question::GiveUp);
    state.answer(Message::warning(match state.is_racing() {
        true => "Give up this race? You take the last place that is free.",
        false => "Give up this run? It ends with the points that it has.",
    }))
}

/// Asks whether the run that has just been resumed should make way for one of another kind.
pub fn ask_to_replace(old: Kind, new: Kind, state: &mut State) -> Effect {
    let [old_words, new_words] = [old, new].map(|kind| kind.names()[1..].join(" "));
    let way_on = match old.is_real_time() && !state.mode.has_keys() {
        true => "It is in real time, which needs mode keys.",
        false => "Or just play on.",
    };
    state.question = Some(Question::Replace(new));
    state.answer(Message::warning(format!(
        "Resumed your {old_words} run. Give it up for {new_words}?\nIf so, type yes. {way_on}"
    )))
}

pub fn answer(question: Question, yes: bool, state: &mut State) -> Result<Effect> {
    match (question, yes) {
        (_, false) => Ok(state.answer(Message::default())),
        (Question::GiveUp, true) => resign(None, state),
        (Question::Replace(kind), true) => replace(kind, state),
    }
}

/// Starts a run in place of the one on the screen. That counts as it stands, unless it has no move.
pub fn replace(kind: Kind, state: &mut State) -> Result<Effect> {
    if (state.role.player()).is_some_and(|player| player.discard_unmoved(state.now)) {
        return run::start(kind, state);
    }
    resign(None, state)?.then(state, Box::new(move |state| run::start(kind, state)))
}
