//! A run as it is stored, and playing it again.

use std::time::Duration;

use super::event::Cursor;
use super::{Kind, Run, Seed};

/// All that it takes to play a run again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub kind: Kind,
    pub rules: u32,
    pub seed: Seed,
    pub inputs: Vec<u8>,
    pub play_ms: u64,
}

/// What is wrong with a stored run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("its {0} cannot be read")]
    Unreadable(&'static str),
    #[error("this version has no such game")]
    Kind,
    #[error("this version lacks version {0} of its rules")]
    Rules(u32),
    #[error("its move {0} breaks the rules")]
    Illegal(usize),
    #[error("its moves stop before the end")]
    Unfinished,
    #[error("it is stored as unfinished, but its moves end it")]
    Finished,
    #[error("it is stored with {stored} points, but its moves give {played}")]
    Points { stored: i32, played: i32 },
    #[error("its stored {0} is not that of its moves")]
    Differs(&'static str),
}

impl Record {
    /// The run after its last event, with its clock as it was stored.
    pub fn resume(&self) -> Result<Run, Damage> {
        Some(self.play()?)
            .filter(|run| !run.is_over())
            .ok_or(Damage::Finished)
    }

    pub(super) fn play(&self) -> Result<Run, Damage> {
        if self.rules != self.kind.game.about().rules_version {
            return Err(Damage::Rules(self.rules));
        }
        let (mut run, mut cursor) = (Run::at_start(self.kind, self.seed), Cursor::default());
        while let Some(event) = cursor.next(&self.inputs)? {
            let before = run.events();
            run.advance(Duration::from_millis(event.time - run.play_ms()));
            let has_slot = usize::from(event.slot) < self.kind.slots();
            if has_slot && run.play_ms() == event.time && !run.is_over() {
                run.act_as(event.slot, event.action);
            }
            if run.events() == before {
                return Err(Damage::Illegal(before + 1));
            }
        }
        if !run.is_over() {
            let since_last_event = self.play_ms.saturating_sub(run.play_ms());
            run.advance(Duration::from_millis(since_last_event));
        }
        Ok(run)
    }
}
