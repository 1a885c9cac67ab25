//! Finished runs, fetched from the database.

use std::ops::Range;
use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::races::RacesUnderWay;
use crate::games::{Damage, Playback, Review, Tally};
use crate::hall::calendar::today;
use crate::hall::name::Name;
use crate::screen::fitted;
use crate::store::{Battler, Database, History, RacePlace, RunId, Store, StoredRun};

/// A run with more bytes of inputs than this, or about 2,000 moves, takes milliseconds to check.
const LONG_RUN_BYTES: usize = 4096;
/// A run whose steps the prover judges takes milliseconds to check from this many bytes on.
const LONG_PROVEN_RUN_BYTES: usize = 256;
/// Long replays that may wait to be checked.
const MAX_WAITING: usize = 64;

/// A finished run, ready to be shown.
pub struct Replay {
    pub id: RunId,
    /// `None` for a guest or a battle.
    pub name: Option<String>,
    pub playback: Playback,
    /// Present for a racer's run.
    pub race: Option<RacePlace>,
    /// Present if it was asked for, and the run has clues.
    pub review: Option<Review>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("there is no run {0}")]
    Unknown(RunId),
    #[error("run {0} is damaged: {1}")]
    Damaged(RunId, Damage),
    #[error("run {0} is on today's daily map, which nobody may see until the day is over")]
    Today(RunId),
    #[error("run {0} is of a race that is not over")]
    Racing(RunId),
    #[error("too many long replays are being opened")]
    Busy,
}

/// A run as it was read, before it has been played again.
struct Unchecked {
    id: RunId,
    stored: StoredRun,
    battlers: Vec<(i64, Battler)>,
    student: Option<String>,
    race: Option<RacePlace>,
    wants_review: bool,
}

pub struct Archive {
    store: Arc<Store>,
    races: Arc<RacesUnderWay>,
    public: Arc<CheckQueue>,
    /// For a tournament's runs, which only their students and the host can open.
    own: Arc<CheckQueue>,
}

/// Has long replays checked one at a time, on a thread that nothing else waits for.
struct CheckQueue {
    places: Semaphore,
    turn: Semaphore,
}

impl Default for CheckQueue {
    fn default() -> Self {
        Self {
            places: Semaphore::new(MAX_WAITING),
            turn: Semaphore::new(1),
        }
    }
}

impl Replay {
    pub fn load(database: &Database, id: RunId) -> rusqlite::Result<Result<Self, ReplayError>> {
        Ok(Unchecked::read(database, id, false)?.and_then(Unchecked::check))
    }
}

impl Unchecked {
    fn read(
        database: &Database,
        id: RunId,
        wants_review: bool,
    ) -> rusqlite::Result<Result<Self, ReplayError>> {
        Ok(match database.run(id)? {
            None => Err(ReplayError::Unknown(id)),
            Some(Err(damage)) => Err(ReplayError::Damaged(id, damage)),
            Some(Ok(stored)) if stored.day().is_some_and(|day| day >= today()) => {
                Err(ReplayError::Today(id))
            }
            Some(Ok(stored)) => Ok(Self {
                id,
                race: match stored.kind().is_race() {
                    true => database.race_place(id)?,
                    false => None,
                },
                battlers: match stored.kind().is_of_room() {
                    true => database.battlers(id)?,
                    false => Vec::new(),
                },
                stored,
                student: database.student_of(id)?,
                wants_review,
            }),
        })
    }

    fn check(self) -> Result<Replay, ReplayError> {
        let id = self.id;
        let played = self.stored.replay();
        let mut playback = played.map_err(|damage| ReplayError::Damaged(id, damage))?;
        let name_in = |slot: usize| match self.battlers.iter().find(|it| it.0 == slot as i64) {
            Some((_, Battler::Player(player))) => Some(player.name.clone()),
            Some((_, Battler::Computer)) => Some("computer".into()),
            Some((_, Battler::Guest)) | None => None,
        };
        if playback.kind().is_battle() {
            playback.name_players(std::array::from_fn(|slot| {
                name_in(slot).unwrap_or("guest".into())
            }));
        }
        let student = self.student.map(|name| fitted(&name, Name::MAX_COLS));
        let name = (self.race.and_then(|_| name_in(0)))
            .or(self.stored.name)
            .or(student);
        let review = self.wants_review.then(|| Review::of(&playback)).flatten();
        Ok(Replay {
            id,
            name,
            playback,
            race: self.race,
            review,
        })
    }
}

impl CheckQueue {
    /// A short run is checked at once, in the time of the connection that asks for it.
    async fn check(&self, run: Unchecked) -> Option<Result<Replay, ReplayError>> {
        let most = match run.wants_review || run.stored.kind().about().has_hints {
            true => LONG_PROVEN_RUN_BYTES,
            false => LONG_RUN_BYTES,
        };
        if run.stored.input_bytes() <= most {
            return Some(run.check());
        }
        let Ok(_place) = self.places.try_acquire() else {
            return Some(Err(ReplayError::Busy));
        };
        let _turn = self.turn.acquire().await.ok()?;
        spawn_blocking(|| run.check()).await.ok()
    }
}

/// Each query gives `None` if the database cannot be read.
impl Archive {
    pub(in crate::hall) fn new(store: &Arc<Store>, races: &Arc<RacesUnderWay>) -> Self {
        Self {
            races: Arc::clone(races),
            store: Arc::clone(store),
            public: Arc::default(),
            own: Arc::default(),
        }
    }

    /// A tournament's run is unknown unless it is the asker's `own`.
    pub fn replay(
        &self,
        id: RunId,
        own: bool,
        wants_review: bool,
    ) -> impl Future<Output = Option<Result<Replay, ReplayError>>> + use<> {
        let answer = self.store.reader.ask(move |database| {
            match own || database.student_of(id)?.is_none() {
                true => Unchecked::read(database, id, wants_review),
                false => Ok(Err(ReplayError::Unknown(id))),
            }
        });
        let queue = Arc::clone(if own { &self.own } else { &self.public });
        let races = Arc::clone(&self.races);
        async move {
            match answer.await.ok()? {
                Ok(run) if run.race.is_some_and(|it| races.contains(it.race)) => {
                    Some(Err(ReplayError::Racing(id)))
                }
                Ok(run) => queue.check(run).await,
                Err(error) => Some(Err(error)),
            }
        }
    }

    /// The counts of a run, which give nothing of its map away.
    pub fn tally(&self, id: RunId) -> impl Future<Output = Option<Tally>> + use<> {
        let answer = self.store.reader.ask(move |database| database.run(id));
        let queue = Arc::clone(&self.public);
        async move {
            let run = Unchecked {
                id,
                stored: answer.await.ok()??.ok()?,
                battlers: Vec::new(),
                student: None,
                race: None,
                wants_review: false,
            };
            queue.check(run).await?.ok()?.playback.tally()
        }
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

#[cfg(test)]
mod tests {
    use futures::future::{join_all, poll_immediate};

    use super::*;
    use crate::config::Limits;
    use crate::games::Action;
    use crate::hall::Hall;
    use crate::testing::{beginner, connect, hall};
    use crate::util::now;

    fn store_run(hall: &Arc<Hall>, moves: usize) -> RunId {
        let guest = hall.players.enter_as_guest(&connect(hall), now());
        let shared = guest.start(beginner(), false, now());
        guest.play(false, now(), |run| {
            let actions = run.world().read_line("r,l").unwrap();
            for &action in actions.iter().cycle().take(moves) {
                run.act(action);
            }
            run.act(Action::Resign);
        });
        hall.settle();
        shared.visible(|state| state.receipt.unwrap().run).unwrap()
    }

    #[tokio::test]
    async fn a_queue_of_long_replays_is_bounded_and_holds_up_nothing_else() {
        let (hall, _folder) = hall(Limits::default());
        let (long, short) = (store_run(&hall, LONG_RUN_BYTES / 2), store_run(&hall, 70));
        let slow_check = hall.archive.public.turn.acquire().await.unwrap();
        let ask = |_| Box::pin(hall.archive.replay(long, false, false));
        let mut waiting: Vec<_> = (0..MAX_WAITING).map(ask).collect();
        hall.settle();
        for replay in &mut waiting {
            assert!(poll_immediate(replay).await.is_none());
        }

        let one_more = hall.archive.replay(long, false, false).await;
        assert!(matches!(one_more, Some(Err(ReplayError::Busy))));
        let short = hall.archive.replay(short, false, false).await;
        assert!(matches!(short, Some(Ok(_))));
        assert!(matches!(
            hall.archive.replay(long, true, false).await,
            Some(Ok(_))
        ));
        assert!(hall.players.list().await.is_ok());

        waiting.truncate(2);
        waiting.push(ask(0));
        drop(slow_check);
        for replay in join_all(waiting).await {
            assert_eq!(replay.unwrap().unwrap().id, long);
        }
    }
}
