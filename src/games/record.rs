//! A run as it is stored, and playing it again.

use std::time::Duration;

use super::event::Cursor;
use super::{Event, Kind, Outcome, Run, Seed, World};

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
        let mut run = self.play()?;
        if run.world().outcome().is_some() {
            return Err(Damage::Finished);
        }
        let since_last_event = self.play_ms.saturating_sub(run.play_ms());
        run.advance(Duration::from_millis(since_last_event));
        Ok(run)
    }

    fn play(&self) -> Result<Run, Damage> {
        if self.rules != self.kind.game.about().rules_version {
            return Err(Damage::Rules(self.rules));
        }
        let (mut run, mut cursor) = (Run::at_start(self.kind, self.seed), Cursor::default());
        while let Some(event) = cursor.next(&self.inputs)? {
            let before = run.events();
            if event.slot == 0 && run.world().outcome().is_none() {
                run.advance(Duration::from_millis(event.time - run.play_ms()));
                run.act(event.action);
            }
            if run.events() == before {
                return Err(Damage::Illegal(before + 1));
            }
        }
        Ok(run)
    }
}

/// A finished run, a frame at a time. Frame 0 is the start, and each event
/// makes another.
pub struct Playback {
    whole: Run,
    outcome: Outcome,
    world: Box<dyn World>,
    cursor: Cursor,
    frame: usize,
}

impl Playback {
    /// Plays the whole run first, so that damage never shows halfway through.
    pub fn new(record: &Record) -> Result<Self, Damage> {
        let whole = record.play()?;
        let outcome = whole.world().outcome().ok_or(Damage::Unfinished)?;
        Ok(Self {
            world: record.kind.game.rules().start(record.kind, record.seed),
            whole,
            outcome,
            cursor: Cursor::default(),
            frame: 0,
        })
    }

    pub fn kind(&self) -> Kind {
        self.whole.kind()
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    pub fn play_ms(&self) -> u64 {
        self.whole.play_ms()
    }

    pub fn world(&self) -> &dyn World {
        self.world.as_ref()
    }

    pub fn frame(&self) -> usize {
        self.frame
    }

    pub fn last_frame(&self) -> usize {
        self.whole.events()
    }

    /// The play time between this frame and the next, if there is one.
    pub fn gap(&self) -> Option<Duration> {
        let (event, _) = self.peek()?;
        Some(Duration::from_millis(event.time - self.cursor.time()))
    }

    /// Goes to a frame, or to the last if there are fewer, and returns how many
    /// events that took. Going back starts again from the seed.
    pub fn seek(&mut self, frame: usize) -> usize {
        if frame < self.frame {
            let kind = self.kind();
            self.world = kind.game.rules().start(kind, self.whole.seed());
            (self.cursor, self.frame) = (Cursor::default(), 0);
        }
        let from = self.frame;
        while self.frame < frame
            && let Some((event, cursor)) = self.peek()
        {
            self.world.apply(event);
            (self.cursor, self.frame) = (cursor, self.frame + 1);
        }
        self.frame - from
    }

    fn peek(&self) -> Option<(Event, Cursor)> {
        let mut cursor = self.cursor;
        let event = cursor.next(self.whole.inputs()).ok()??;
        Some((event, cursor))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::{Action, GameId};
    use crate::screen::Key;
    use crate::testing::{plain, resigned_run, seeded};

    fn picture(world: &dyn World) -> String {
        plain(|grid| world.draw(grid))
    }

    #[test]
    fn damage_is_named() {
        let whole = resigned_run().record();
        let with = |inputs: &[u8]| Record {
            inputs: inputs.into(),
            ..whole.clone()
        };
        let (right, left) = (52, 48);
        for (record, damage) in [
            (with(&[0, right]), Damage::Unfinished),
            (with(&[0, left, 0, 0]), Damage::Illegal(1)),
            (with(&[0, 0, 0, right]), Damage::Illegal(2)),
            (with(&[0, 1]), Damage::Illegal(1)),
            (with(&[0, right, 0]), Damage::Unreadable("moves")),
            (
                Record {
                    rules: 99,
                    ..whole.clone()
                },
                Damage::Rules(99),
            ),
        ] {
            assert_eq!(Playback::new(&record).err(), Some(damage));
        }
        assert_eq!(whole.resume().err(), Some(Damage::Finished));
    }

    proptest! {
        #![proptest_config(seeded(48))]

        #[test]
        fn a_run_resumes_and_replays_as_it_was_played(
            kind in prop::sample::select(GameId::all().flat_map(GameId::kinds).collect::<Vec<_>>()),
            entropy: [u8; 32],
            keys in prop::collection::vec(
                prop::sample::select(vec![Key::Right, Key::Right, Key::Down, Key::Left, Key::Up]),
                0..200,
            ),
            visits in prop::collection::vec(any::<prop::sample::Index>(), 5),
        ) {
            let mut run = Run::new(kind, Seed(entropy));
            let mut actions: Vec<_> = keys.iter().filter_map(|&k| run.world().read_key(k)).collect();
            actions.push(Action::Resign);
            let mut frames = vec![picture(run.world())];
            for (index, action) in actions.into_iter().enumerate() {
                if run.world().outcome().is_some() {
                    break;
                }
                run.advance(Duration::from_millis(130));
                if index % 40 == 7 {
                    let record = run.record();
                    run = record.resume().unwrap();
                    prop_assert_eq!(run.record(), record);
                }
                run.act(action);
                frames.resize(run.events() + 1, picture(run.world()));
            }
            let mut playback = Playback::new(&run.record()).unwrap();
            prop_assert_eq!(Some(playback.outcome()), run.world().outcome());
            prop_assert_eq!(playback.play_ms(), run.play_ms());
            for frame in visits.iter().map(|visit| visit.index(frames.len())) {
                playback.seek(frame);
                prop_assert_eq!(&picture(playback.world()), &frames[frame]);
            }
            playback.seek(usize::MAX);
            prop_assert_eq!((playback.frame() + 1, playback.gap()), (frames.len(), None));
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn any_bytes_are_damage_or_a_run_that_is_over(
            inputs in prop::collection::vec(prop_oneof![any::<u8>(), Just(0), Just(0xff)], 0..24),
        ) {
            if let Ok(mut playback) = Playback::new(&Record { inputs, ..resigned_run().record() }) {
                playback.seek(usize::MAX);
                prop_assert_eq!(playback.world().outcome(), Some(playback.outcome()));
            }
        }
    }
}
