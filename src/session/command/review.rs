//! `review`, which goes over the guesses and hints of any run that may be replayed.

use super::{Effect, ErrorCode, Result, State, watch};
use crate::games::Review;
use crate::screen::Message;
use crate::session::screen::{Reviewing, Screen};
use crate::store::RunId;

/// With no number, reviews the run that is being replayed, or else the one that ended last.
pub fn open(which: &str, state: &mut State) -> Result<Effect> {
    if let (Screen::Replaying(player), "") = (&state.screen, which) {
        return show(player.replay.id, Review::of(&player.replay.playback), state);
    }
    let (id, is_own) = watch::find_run(which, "review", state)?;
    Ok(watch::load(id, is_own, state, |replay, state| {
        show(replay.id, Review::of(&replay.playback), state)
    }))
}

fn show(run: RunId, review: Option<Review>, state: &mut State) -> Result<Effect> {
    let why = "Only Find the Way with logic or clues has a review. To see this run, type: replay";
    let review = review.ok_or_else(|| ErrorCode::NothingToReview.error(format!("{why} {run}")))?;
    Ok(match Reviewing::new(run, review) {
        Some(reviewing) => state.show(Screen::Reviewing(reviewing), Message::default()),
        None => state.answer(Message::good(format!(
            "Run {run} has no guess and no hint to go over. Every step was proven."
        ))),
    })
}
