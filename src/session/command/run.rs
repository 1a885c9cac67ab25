//! Starting a practice run, or resuming one.

use super::words::parse_kind;
use super::{Effect, State};
use crate::games::{Damage, GameId, Kind};
use crate::screen::Message;
use crate::session::Mode;
use crate::session::error::{CommandError, ErrorCode, Result};
use crate::session::screen::Screen;

pub const NEEDS_KEYS: &str = "This run is in real time. To start one in steps, first type: resign";

/// A client that cannot play a kind in real time gets it in steps.
pub fn start(mut kind: Kind, state: &mut State) -> Result<Effect> {
    let (about, mode) = (kind.about(), state.mode);
    if kind.is_real_time() && !mode.has_keys() {
        kind.variant = kind.game.line_variant();
    }
    let run = state.role.start_practice(kind, mode.is_bot(), state.now)?;
    let opening = state.texts_of(kind).opening();
    let message = if kind.is_real_time() {
        Message::default()
    } else if about.real_time.is_some() && mode == Mode::Lines {
        Message::plain(format!("{opening}\n{}", mode.real_time_tip()))
    } else {
        Message::plain(opening)
    };
    Ok(state.show(Screen::playing(run, false), message))
}

/// Goes on with the run that waits in a game, or in any. Gives `None` if no run waits.
pub fn resume(game: Option<GameId>, state: &mut State) -> Result<Option<Effect>> {
    let Some(run) = state.role.resume_practice(game, state.now)? else {
        return Ok(None);
    };
    let message = if run.kind.is_real_time() && !state.mode.has_keys() {
        Message::warning(format!(
            "Resumed. {NEEDS_KEYS}\n{}",
            state.mode.real_time_tip()
        ))
    } else if game.is_none()
        && state
            .role
            .player()
            .is_some_and(|it| it.name().is_some() && !it.is_protected())
    {
        // A player who comes back skips the menu, which would say that a name is open.
        Message::good(
            "Resumed. This is an open name, which anybody can use. To keep it, type: protect",
        )
    } else {
        Message::good(
            "Resumed your unfinished run. To give it up, type: resign\nFor another difficulty, type: new",
        )
    };
    Ok(Some(state.show(Screen::playing(run, true), message)))
}

/// Unlike the menu, never resumes a run of another kind than was asked for: a program would not notice.
pub fn start_exactly(game: GameId, kind: Option<Kind>, state: &mut State) -> Result<Effect> {
    state.role.require_practice()?;
    let practice = state.playing().filter(|_| state.role.may_pause());
    let (on_screen, suspended) = (
        practice.map(|playing| playing.run.kind),
        state.role.suspended_kind(game),
    );
    let unfinished = on_screen
        .filter(|kind| kind.game == game && !kind.is_daily())
        .or(suspended);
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
