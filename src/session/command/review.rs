//! `review`, which goes over the guesses and hints of any run that may be replayed.

use super::{Effect, ErrorCode, Result, State, watch};
use crate::hall::Replay;
use crate::screen::Message;
use crate::session::screen::{Reviewing, Screen};

/// With no number, reviews the run that is being replayed, or else the one that ended last.
pub fn open(which: &str, state: &mut State) -> Result<Effect> {
    let (id, may_see_tournament) = match (&state.screen, which) {
        (Screen::Replaying(player), "") => (player.replay.id, true),
        _ => watch::find_run(which, "review", state)?,
    };
    Ok(watch::load(id, may_see_tournament, true, state, show))
}

fn show(replay: Replay, state: &mut State) -> Result<Effect> {
    let (run, review) = (replay.id, replay.review);
    let why = "Only Find the Way with logic or clues has a review. To see this run, type: replay";
    let review = review.ok_or_else(|| ErrorCode::NotAllowed.error(format!("{why} {run}")))?;
    Ok(match Reviewing::new(run, review) {
        Some(reviewing) => state.show(Screen::Reviewing(reviewing), Message::default()),
        None => state.answer(Message::good(format!(
            "Run {run} has no guess and no hint to go over. Every step was proven."
        ))),
    })
}
