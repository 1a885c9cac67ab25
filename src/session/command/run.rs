//! Starting a practice run, and making the moves of any run that goes in turns.

use super::words::parse_kind;
use super::{Command, Effect, State};
use crate::games::{Action, Damage, Flow, GameId, Kind, Run, World};
use crate::hall::tournament::InputMethod;
use crate::screen::{Message, count};
use crate::session::error::{CommandError, ErrorCode, Result};
use crate::session::mode::REAL_TIME_TIP;
use crate::session::screen::{Playing, Screen};

const NEEDS_KEYS: &str = "This run is in real time. To start one in steps, first type: resign";

/// Reads a line of the Playing screen. A real-time run takes one only while it is not steered.
pub fn parse(playing: &Playing, line: String, state: &State) -> Result<Command> {
    if !(playing.run.kind.is_real_time() && state.mode.has_keys()) {
        return Ok(Command::Move(line, InputMethod::Line));
    }
    match (line.as_str(), state.role.may_pause()) {
        ("", false) => Ok(Command::Look),
        (_, false) => ErrorCode::WrongState.refuse("That is no command. For those, type: help"),
        ("" | "p", true) => Ok(Command::Unpause),
        ("q", true) if state.controls.is_at_title => Ok(Command::Menu),
        ("q", true) => Ok(Command::Resign),
        _ => ErrorCode::WrongState.refuse("That is no command. To play, press Enter alone."),
    }
}

pub fn play_line(line: &str, method: InputMethod, state: &mut State) -> Result<Effect> {
    if playing(state)?.run.kind.is_real_time() {
        let why = match state.role.may_pause() {
            true => NEEDS_KEYS,
            false => "This round is in real time, and your run goes on.",
        };
        return ErrorCode::RealTime.refuse(format!("{why}\n{REAL_TIME_TIP}"));
    }
    let read =
        |world: &dyn World| (world.read_line(line)).or_else(|why| ErrorCode::BadMove.refuse(why));
    play(read, method, state)
}

pub fn play_action(action: Action, method: InputMethod, state: &mut State) -> Result<Effect> {
    play(|_| Ok(vec![action]), method, state)
}

fn playing(state: &State) -> Result<&Playing> {
    let why = "No run is being played. Start one first.";
    (state.playing()).ok_or_else(|| ErrorCode::WrongState.error(why))
}

fn play(
    read: impl Fn(&dyn World) -> Result<Vec<Action>>,
    method: InputMethod,
    state: &mut State,
) -> Result<Effect> {
    let run = &playing(state)?.run;
    // A game with a clock of its own ends by itself, so it needs no limit on moves.
    let limit = match run.kind.game.about().real_time {
        Some(_) => usize::MAX,
        None => state.limits.max_moves_per_run,
    };
    let moves = |run: &mut Run| apply(&read(run.world())?, run, limit);
    let played = state.role.play(run, method, state.now, moves);
    let (message, status) = played.map_err(|error| {
        // A line that is no move is refused as that, also during a pause.
        let unread = run.visible(|state| read(state.run.world()).err());
        unread.flatten().unwrap_or(error)
    })?;
    (state.message, state.error) = (message?, None);
    Ok(state.reply_in_run(status))
}

/// Applies actions until one interrupts the rest. Returns the last message, or the last bad one.
fn apply(actions: &[Action], run: &mut Run, limit: usize) -> Result<Message> {
    let (mut flow, mut message) = (Flow::Continue, Message::default());
    for (index, &action) in actions.iter().enumerate() {
        if action != Action::Resign && run.events() >= limit {
            let why = format!("A run holds at most {limit} moves. To end it, type: resign");
            return ErrorCode::TooManyMoves.refuse(why);
        }
        let (turn, is_over) = (run.act(action), run.is_over());
        let is_news = !turn.message.text.is_empty() && (turn.message.is_bad() || !message.is_bad());
        if is_news || is_over {
            message = turn.message;
        }
        flow = turn.flow;
        if is_over {
            break;
        }
        let dropped = actions.len() - index - 1;
        if flow != Flow::Continue && dropped > 0 {
            message.text += &format!(" ({} dropped)", count(dropped, "move"));
            break;
        }
    }
    match flow {
        Flow::Refused => ErrorCode::IllegalMove.refuse(message.text),
        _ => Ok(message),
    }
}

/// A client that cannot play a kind in real time gets it in steps.
pub fn start(mut kind: Kind, state: &mut State) -> Result<Effect> {
    let (about, mode) = (kind.game.about(), state.mode);
    if kind.is_real_time() && !mode.has_keys() {
        kind.variant = kind.game.line_variant();
    }
    let player = state.role.require_player()?;
    let run = player.start(kind, mode.is_bot(), state.now);
    let message = if kind.is_real_time() {
        Message::default()
    } else if about.real_time.is_some() && !mode.has_keys() && !mode.is_bot() {
        Message::plain(format!("{}\n{REAL_TIME_TIP}", about.opening))
    } else {
        Message::plain(about.opening)
    };
    Ok(state.show(Screen::playing(run, false), message))
}

/// Goes on with the run that waits in a game, or in any. Gives `None` if no run waits.
pub fn resume(game: Option<GameId>, state: &mut State) -> Result<Option<Effect>> {
    let player = state.role.require_player()?;
    let Some(run) = player.resume(game, state.now).transpose()? else {
        return Ok(None);
    };
    let message = if run.kind.is_real_time() && !state.mode.has_keys() {
        Message::warning(format!("Resumed. {NEEDS_KEYS}\n{REAL_TIME_TIP}"))
    } else if game.is_none() && player.name().is_some() && !player.is_protected() {
        // A player who comes back skips the menu, which would say that a name is open.
        Message::good(
            "Resumed. This is an open name, which anybody can use. To keep it, type: protect",
        )
    } else {
        Message::good("Resumed your unfinished run. To give it up, type: resign")
    };
    Ok(Some(state.show(Screen::playing(run, true), message)))
}

/// Unlike the menu, never resumes a run of another kind than was asked for: a program would not notice.
pub fn start_exactly(game: GameId, kind: Option<Kind>, state: &mut State) -> Result<Effect> {
    let on_screen = state.playing().map(|playing| playing.run.kind);
    let suspended = state.role.require_player()?.suspended_kind(game);
    let unfinished = on_screen.filter(|kind| kind.game == game).or(suspended);
    match (unfinished, kind) {
        (None, None) => start(parse_kind(game, &[], state.mode)?, state),
        (None, Some(kind)) if kind.is_real_time() => ErrorCode::RealTime.refuse(format!(
            "Bots cannot play in real time. Choose the variant {}.",
            game.line_variant().name()
        )),
        (None, Some(kind)) => start(kind, state),
        (Some(other), Some(kind)) if other != kind => ErrorCode::UnfinishedRun.refuse(format!(
            "A run of {other} is unfinished. Finish it, or resign."
        )),
        (Some(_), _) => {
            let resumed = resume(Some(game), state)?;
            Ok(resumed.unwrap_or_else(|| state.answer(Message::default())))
        }
    }
}

impl From<Damage> for CommandError {
    fn from(damage: Damage) -> Self {
        let why = format!("Your unfinished run is damaged: {damage}. Please start another.");
        ErrorCode::DamagedRun.error(why)
    }
}
