//! Finished runs, fetched from the database.

use std::ops::Range;

use super::{Hall, Name};
use crate::games::{Damage, Playback};
use crate::screen::fitted;
use crate::store::{Battler, Database, History, RunId};

/// A finished run, ready to be shown.
pub struct Replay {
    pub id: RunId,
    /// `None` for a guest or a battle.
    pub name: Option<String>,
    pub playback: Playback,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("there is no run {0}")]
    Unknown(RunId),
    #[error("run {0} is damaged: {1}")]
    Damaged(RunId, Damage),
}

impl Replay {
    pub fn load(database: &Database, id: RunId) -> rusqlite::Result<Result<Self, ReplayError>> {
        let Some(stored) = database.run(id)? else {
            return Ok(Err(ReplayError::Unknown(id)));
        };
        let played = stored.and_then(|stored| Ok((stored.replay()?, stored.name)));
        let (mut playback, name) = match played {
            Ok(played) => played,
            Err(damage) => return Ok(Err(ReplayError::Damaged(id, damage))),
        };
        if playback.kind().is_battle() {
            let battlers = database.battlers(id)?;
            playback.name_players(std::array::from_fn(|slot| {
                match battlers.iter().find(|(taken, _)| *taken == slot as i64) {
                    Some((_, Battler::Player(player))) => player.name.clone(),
                    Some((_, Battler::Computer)) => "computer".into(),
                    Some((_, Battler::Guest)) | None => "guest".into(),
                }
            }));
        }
        let student = database.student_of(id)?;
        let name = name.or(student.map(|name| fitted(&name, Name::MAX_COLS)));
        Ok(Ok(Self { id, name, playback }))
    }
}

/// Each gives `None` if the database cannot be read.
impl Hall {
    /// A tournament's run is unknown unless it is the asker's `own`.
    pub fn replay(
        &self,
        id: RunId,
        own: bool,
    ) -> impl Future<Output = Option<Result<Replay, ReplayError>>> + use<> {
        let answer = self.store.reader.ask(move |database| {
            match own || database.student_of(id)?.is_none() {
                true => Replay::load(database, id),
                false => Ok(Err(ReplayError::Unknown(id))),
            }
        });
        async { answer.await.ok() }
    }

    pub fn history<W: FnOnce(usize) -> Range<usize> + Send + 'static>(
        &self,
        name: &Name,
        window: W,
    ) -> impl Future<Output = Option<History>> + use<W> {
        let name = name.clone();
        let query = move |database: &Database| database.history(name.player(), window);
        let answer = self.store.reader.ask(query);
        async { answer.await.ok() }
    }
}
