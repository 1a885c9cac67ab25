//! What the host can do with a tournament in its present state.

use serde::{Deserialize, Serialize};

use super::{Headline, Stage, TournamentGuard};

/// Something that the host can do, without its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HostAction {
    Start,
    Pause,
    Resume,
    AddTime,
    /// Taking time back counts as this.
    Shorten,
    EditRounds,
    Next,
    Admit,
    Gradebook,
    MakeUp,
    End,
    Delete,
    Auto,
    Freeze,
    Reveal,
    ResetJoinCode,
    /// Clearing seats counts as this, as it closes the code too.
    CloseJoinCode,
    // Messages name the rest, but no state of the tournament decides on them.
    AddStudentTime,
    AddTimeToEveryRound,
    Restore,
    RestoreCleared,
    Standings,
    Status,
    List,
    /// Any change to a class's students.
    ChangeClass,
}

/// How the command line or the console names an action, in the sentences that the two share.
pub trait Wording {
    /// Comes before a list of [`Self::suggestion`]s.
    const YOU_CAN: &str = "You can";

    /// The action as a noun.
    fn name(action: HostAction) -> String {
        format!("{action:?}").to_lowercase()
    }

    /// The action as a verb with its object.
    fn verb(action: HostAction, object: &str) -> String {
        format!("{} {object}", Self::name(action))
    }

    fn suggestion(action: HostAction, _: Headline) -> String {
        Self::name(action)
    }
}

/// The wording for a reader who has neither commands nor buttons, such as the log's.
pub struct Plain;

impl Wording for Plain {}

impl TournamentGuard<'_> {
    /// Commands are checked against this list, and buttons and hints are made from it.
    pub fn allowed_actions(&self) -> Vec<HostAction> {
        use HostAction::*;
        let Headline { stage, paused, .. } = self.headline();
        let frozen = self.state.progress.frozen_at.is_some();
        let waiting = stage == Stage::Waiting;
        let under_way = !waiting && stage != Stage::Ended;
        let has_rounds_left = matches!(stage, Stage::Open | Stage::Between);
        let mut attempts = self.state.seats.iter().flat_map(|seat| &seat.attempts);
        let is_live = under_way || attempts.any(|attempt| attempt.is_open_make_up(self.time));
        let is_restarted =
            under_way && !self.state.clock.is_running() || !self.state.interrupted.is_empty();
        let rules = [
            (Start, waiting),
            (Pause, is_live && !paused),
            (Resume, paused || is_restarted),
            (AddTime, stage == Stage::Open),
            (Next, has_rounds_left),
            (Shorten, stage == Stage::Open),
            (EditRounds, stage != Stage::Ended),
            (Admit, self.state.class.is_none()),
            (Gradebook, true),
            (MakeUp, !waiting),
            (End, is_live),
            (Delete, !has_rounds_left),
            (Auto, stage != Stage::Ended),
            (Freeze, !frozen),
            (Reveal, frozen),
            (ResetJoinCode, self.has_join_code() && waiting),
            (CloseJoinCode, self.has_join_code()),
        ];
        let allowed = rules.into_iter().filter(|&(_, is_allowed)| is_allowed);
        allowed.map(|(action, _)| action).collect()
    }
}
