//! Making the moves of a lesson, or of any run that goes in turns.

use std::sync::Arc;

use super::run::NEEDS_KEYS;
use super::{Command, Effect, State, learn, race};
use crate::games::{Action, Event, Flow, Run, Turn, World};
use crate::hall::BoardId;
use crate::hall::tournament::InputMethod;
use crate::screen::{Key, MESSAGE_ROWS, Message, count};
use crate::session::Client;
use crate::session::error::{ErrorCode, Result};
use crate::session::held_key::HeldKey;
use crate::session::screen::{Phase, Playing, Screen};

/// Reads a line of the Playing screen. A real-time run takes one only while it is not steered.
pub fn parse(playing: &Playing, line: String, state: &State) -> Result<Command> {
    if !(playing.run.kind.is_real_time() && state.mode.has_keys()) {
        return Ok(Command::Move(line, InputMethod::Line));
    }
    match (line.as_str(), state.role.may_pause()) {
        ("", false) => Ok(Command::Status),
        (_, false) => ErrorCode::WrongState.refuse("That is no command. For those, type: help"),
        ("" | "p", true) => Ok(Command::Unpause),
        ("q", true) if state.controls.is_at_title => Ok(Command::Menu),
        ("q", true) => Ok(Command::AskToGiveUp),
        _ => ErrorCode::WrongState.refuse("That is no command. To play, press Enter alone."),
    }
}

pub fn play_line(line: &str, method: InputMethod, state: &mut State) -> Result<Effect> {
    if (state.playing()).is_some_and(|playing| playing.run.kind.is_real_time()) {
        let why = match state.role.may_pause() {
            true => NEEDS_KEYS,
            false => "This round is in real time, and your run goes on.",
        };
        return ErrorCode::RealTime.refuse(format!("{why}\n{}", state.mode.real_time_tip()));
    }
    if method == InputMethod::Json && is_in_own_series(state) {
        let why = "This run counts among your five in a row, so a program cannot take it over.";
        return ErrorCode::NotAllowed.refuse(why);
    }
    if (state.screen.kind()).is_none_or(|kind| kind.about().real_time.is_none()) {
        return play(|world| world.read_line(line), method, state);
    }
    // In steps, a line is a string of keys.
    let places = match method {
        InputMethod::Json => line.into(),
        _ => state.keys.places(line),
    };
    let keyboard = state.keyboard();
    let read = |world: &dyn World| {
        (world.read_line(&places)).map_err(|why| keyboard.name_keys(&why).into())
    };
    play(read, method, state)
}

/// A move in JSON makes a run a bot's, which would be a way to drop a bad one from a series.
fn is_in_own_series(state: &State) -> bool {
    let playing = state.playing().filter(|_| state.role.name().is_some());
    let run = playing.filter(|it| BoardId::people(it.run.kind).ranks_series());
    run.and_then(|it| it.run.visible(|it| !it.bot && it.run.events() > 0)) == Some(true)
}

pub fn play_action(action: Action, method: InputMethod, state: &mut State) -> Result<Effect> {
    play(|_| Ok(vec![action]), method, state)
}

/// If the key's move is stopped, the key moves no further until it is pressed anew.
pub fn play_key(key: Key, action: Action, state: &mut State) -> Result<Effect> {
    let (effect, flow) = play_with_flow(|_| Ok(vec![action]), InputMethod::Key, state)?;
    state.held_key = (flow != Flow::Continue).then(|| HeldKey::new(key, state.now));
    Ok(effect)
}

/// Makes the moves that `read` gives, in the run or the lesson on the screen.
pub fn play(
    read: impl Fn(&dyn World) -> std::result::Result<Vec<Action>, String>,
    method: InputMethod,
    state: &mut State,
) -> Result<Effect> {
    Ok(play_with_flow(read, method, state)?.0)
}

/// Also gives the flow of the last move.
fn play_with_flow(
    read: impl Fn(&dyn World) -> std::result::Result<Vec<Action>, String>,
    method: InputMethod,
    state: &mut State,
) -> Result<(Effect, Flow)> {
    let read = |world: &dyn World| read(world).or_else(|why| ErrorCode::BadMove.refuse(why));
    let is_spoken = state.mode.is_spoken();
    state.question = None;
    let (is_web_game, mut spoken_move) = (state.client == Client::WebGame, None);
    let mut narrate_for_client = |(turn, dropped): (Turn, usize), world: &dyn World| {
        if is_web_game && world.outcome().is_none() {
            spoken_move = Some(world.speak_move(&turn.message.text, dropped));
        }
        // A player who clicked did not choose the single moves, and is not told of dropped ones.
        let is_counted = !is_web_game || method == InputMethod::Line;
        let dropped = if is_counted { dropped } else { 0 };
        narrate((turn, dropped), Some(world).filter(|_| is_spoken))
    };
    let run = match &mut state.screen {
        Screen::Playing(playing) => Arc::clone(&playing.run),
        Screen::Race(room) => match room.run().filter(|_| room.phase() == Phase::Racing) {
            Some(run) => Arc::clone(run),
            None => return race::no_move(room),
        },
        Screen::Learning(lesson) if lesson.outcome().is_none() => {
            let applied = apply(&read(&**lesson)?, |action| {
                let (time, slot) = (0, 0);
                Ok((
                    lesson.apply(Event { time, slot, action }),
                    lesson.outcome().is_some(),
                ))
            })?;
            let turn = narrate_for_client(applied, &**lesson)?;
            state.spoken_move = spoken_move;
            return Ok((learn::answer(turn.message, state), turn.flow));
        }
        _ => return ErrorCode::WrongState.refuse("No run is being played. Start one first."),
    };
    // A game with a clock of its own ends by itself, so it needs no limit on moves.
    let limit = match run.kind.game.about().real_time {
        Some(_) => usize::MAX,
        None => state.limits.max_moves_per_run,
    };
    let homework = state.role.member().and_then(|member| member.homework());
    let bars_hints = homework.is_some_and(|map| map.is_for_programs);
    let moves = |run: &mut Run| {
        let actions = read(run.world())?;
        if bars_hints && actions.iter().any(|&action| run.world().is_hint(action)) {
            return ErrorCode::NotAllowed.refuse("A program gets no hints in an assignment.");
        }
        let applied = apply(&actions, |action| {
            if action != Action::Resign && run.events() >= limit {
                let why = format!("A run holds at most {limit} moves. To end it, type: resign");
                return ErrorCode::TooManyMoves.refuse(why);
            }
            Ok((run.act(action), run.is_over()))
        })?;
        let log = run.world().race_log();
        let is_held = log.is_some_and(|it| it.hold_left(run.play_ms()).is_some());
        narrate_for_client(applied, run.world()).map_err(|error| match is_held {
            true => ErrorCode::Held.error(error.text),
            false => error,
        })
    };
    let played = match state.screen.race_room() {
        Some(room) => (room
            .handle
            .play(method == InputMethod::Json, state.now, moves))
        .map_or_else(|| race::no_move(room), Ok),
        None => state.role.play(&run, method, state.now, moves),
    };
    let (turn, status) = played.map_err(|error| {
        // A line that is no move is refused as that, also during a pause.
        let unread = run.visible(|state| read(state.run.world()).err());
        unread.flatten().unwrap_or(error)
    })?;
    let turn = match turn {
        // The screen shows the hold, and a key must not take away the reason for it.
        Err(error) if error.code == ErrorCode::Held && method == InputMethod::Key => {
            return Ok((Effect::Redraw, Flow::Continue));
        }
        turn => turn?,
    };
    (state.message, state.error, state.spoken_move) = (turn.message, None, spoken_move);
    if let Some(tip) = turn.tip.filter(|_| !state.mode.is_bot() && !is_spoken)
        && !std::mem::replace(&mut state.has_had_tip, true)
    {
        state.message.text += &format!("\n{tip}");
    }
    Ok((state.reply_in_run(status), turn.flow))
}

/// Applies actions until one interrupts the rest. `act` also tells whether that was the end.
/// Returns the last turn, with the last message or else the last bad one, and how many actions
/// were dropped.
fn apply(
    actions: &[Action],
    mut act: impl FnMut(Action) -> Result<(Turn, bool)>,
) -> Result<(Turn, usize)> {
    let mut last = Turn::silent(true);
    for (index, &action) in actions.iter().enumerate() {
        let (mut turn, is_over) = act(action)?;
        let is_news =
            !turn.message.text.is_empty() && (turn.message.is_bad() || !last.message.is_bad());
        if !(is_news || is_over) {
            turn.message = last.message;
        }
        last = turn;
        if is_over {
            break;
        }
        if last.flow != Flow::Continue {
            return Ok((last, actions.len() - index - 1));
        }
    }
    Ok((last, 0))
}

/// Finishes the answer to a line of moves. With `spoken`, that world tells it for the ear.
fn narrate((mut turn, dropped): (Turn, usize), spoken: Option<&dyn World>) -> Result<Turn> {
    if let Some(world) = spoken {
        turn.message.text = world.speak_move(&turn.message.text, dropped);
    } else if dropped > 0 {
        let note = format!("{} ({} dropped)", turn.message.text, count(dropped, "move"));
        let noted = Message::styled(note, turn.message.style);
        if noted.lines().count() <= MESSAGE_ROWS {
            turn.message = noted;
        }
    }
    match turn.flow {
        Flow::Refused => ErrorCode::IllegalMove.refuse(turn.message.text),
        _ => Ok(turn),
    }
}
