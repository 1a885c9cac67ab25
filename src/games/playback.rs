//! A finished run, a frame at a time.

use std::time::Duration;

use super::event::Cursor;
use super::{Action, Damage, Event, Kind, Outcome, Record, Run, SLOTS, Seed, Tally, World, step};

/// This many ticks take about as long to play again as one event of a game in turns.
const TICKS_PER_EVENT: usize = 10;
/// A step that the prover judges may take as long as this many other events.
const EVENTS_PER_PROOF: usize = 8;

/// Frame 0 is the start. In a game of turns each event makes another, and in
/// real time each tick does, with the events that followed it.
pub struct Playback {
    whole: Run,
    outcome: Outcome,
    /// The world before the first event.
    start: Box<dyn World>,
    world: Box<dyn World>,
    cursor: Cursor,
    frame: usize,
}

impl Playback {
    /// Plays the whole run first, so that damage never shows halfway through.
    pub fn new(record: &Record) -> Result<Self, Damage> {
        let whole = record.play()?;
        let outcome = whole.world().outcome().ok_or(Damage::Unfinished)?;
        let mut playback = Self {
            start: whole.first_world(),
            world: whole.first_world(),
            whole,
            outcome,
            cursor: Cursor::default(),
            frame: 0,
        };
        playback.finish_tick();
        Ok(playback)
    }

    pub fn name_players(&mut self, names: [String; SLOTS]) {
        self.world.name_players(&names);
        self.start.name_players(&names);
    }

    pub fn kind(&self) -> Kind {
        self.whole.kind()
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The tally at the end of the run, whatever the frame.
    pub fn tally(&self) -> Option<Tally> {
        self.whole.world().tally()
    }

    /// The progress at the end of the run, whatever the frame.
    pub fn progress(&self) -> Option<u8> {
        self.whole.world().progress()
    }

    pub(super) fn seed(&self) -> Seed {
        self.whole.seed()
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = Action> {
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || Some(cursor.next(self.whole.inputs()).ok()??.action))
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
        match self.kind().is_real_time() {
            true => self.whole.ticks(),
            false => self.whole.events(),
        }
    }

    /// How many frames a viewer's single step moves, as one tick seldom changes anything.
    pub fn stride(&self) -> usize {
        (self.kind().tick()).map_or(1, |tick| step::ticks(tick) as usize)
    }

    /// The work of playing some frames, counted in events.
    pub fn cost(&self, frames: usize) -> usize {
        match self.kind().is_real_time() {
            true => frames / TICKS_PER_EVENT,
            false if self.kind().about().has_hints => frames * EVENTS_PER_PROOF,
            false => frames,
        }
    }

    /// The play time between this frame and the next, if there is one.
    pub fn gap(&self) -> Option<Duration> {
        if let Some(tick) = self.kind().tick() {
            return (self.frame < self.last_frame()).then_some(tick);
        }
        let (event, _) = self.peek()?;
        Some(Duration::from_millis(event.time - self.cursor.time()))
    }

    /// Goes to a frame, or to the last if there are fewer, and returns the
    /// [`Self::cost`]. Going back starts again from the seed.
    pub fn seek(&mut self, frame: usize) -> usize {
        if frame < self.frame {
            self.world = self.start.snapshot();
            self.cursor = Cursor::default();
            self.frame = 0;
            self.finish_tick();
        }
        let frames = frame.min(self.last_frame()) - self.frame;
        for _ in 0..frames {
            self.frame += 1;
            if self.kind().is_real_time() {
                self.world.tick();
                self.finish_tick();
            } else {
                self.apply_until(u64::MAX);
            }
        }
        self.cost(frames)
    }

    /// In real time, applies the events of this frame's tick.
    fn finish_tick(&mut self) {
        if let Some(tick) = self.kind().tick() {
            while self.apply_until(tick.as_millis() as u64 * self.frame as u64) {}
        }
    }

    /// Applies the next event unless it is later than `time`, and tells whether it did.
    fn apply_until(&mut self, time: u64) -> bool {
        let next = self.peek().filter(|(event, _)| event.time <= time);
        if let Some((event, cursor)) = next {
            self.world.replay(event);
            self.cursor = cursor;
        }
        next.is_some()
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
    use crate::games::{Difficulty, GameId};
    use crate::screen::Key;
    use crate::testing::{picture, resigned_run, seeded};

    #[test]
    fn damage_is_named() {
        let whole = resigned_run().record();
        let with = |inputs: &[u8]| Record {
            inputs: inputs.into(),
            ..whole.clone()
        };
        let under = |rules| Record {
            rules,
            ..whole.clone()
        };
        let (right, left) = (52, 48);
        for (record, damage) in [
            (with(&[0, right]), Damage::Unfinished),
            (with(&[0, left, 0, 0]), Damage::Illegal(1)),
            (with(&[0, 0, 0, right]), Damage::Illegal(2)),
            (with(&[0, 1]), Damage::Illegal(1)),
            (with(&[0, right, 0]), Damage::Unreadable("moves")),
            (under(0), Damage::Rules(0)),
            (under(99), Damage::Rules(99)),
        ] {
            assert_eq!(Playback::new(&record).err(), Some(damage));
        }
        assert_eq!(whole.resume().err(), Some(Damage::Finished));
    }

    #[test]
    fn a_real_time_run_has_its_events_on_ticks_and_ends_when_it_says() {
        let kind = Kind::named("bomberman", "beginner", "classic").unwrap();
        let mut run = Run::new(kind, Seed::from_number(1));
        run.advance(Duration::MAX / 2);
        let (whole, end) = (run.record(), run.play_ms());
        let with = |inputs: &[u8], play_ms| {
            let mut record = whole.clone();
            record.inputs = inputs.into();
            record.play_ms = play_ms;
            Playback::new(&record).map(|playback| playback.play_ms())
        };
        assert_eq!(with(&[], end), Ok(end));
        assert_eq!(with(&[], u64::MAX), Ok(end));
        assert_eq!(with(&[], end - 1), Err(Damage::Unfinished));
        assert_eq!(with(&[50, 0], 50), Ok(50));
        assert_eq!(with(&[51, 0], 51), Err(Damage::Illegal(1)));
        assert_eq!(with(&[50, 1], 50), Err(Damage::Illegal(1)));
        let far_too_late = [0xff, 0xff, 0xff, 0x7f, 0];
        assert_eq!(with(&far_too_late, end), Err(Damage::Illegal(1)));
        assert_eq!(whole.resume().err(), Some(Damage::Finished));
    }

    fn kinds() -> Vec<Kind> {
        let solo = GameId::all().flat_map(GameId::kinds);
        let battles = GameId::all().filter_map(|game| game.battle(Difficulty::Advance));
        solo.chain(battles).collect()
    }

    proptest! {
        #![proptest_config(seeded(96))]

        #[test]
        fn a_run_resumes_and_replays_as_it_was_played(
            kind in prop::sample::select(kinds()),
            entropy: [u8; 32],
            keys in prop::collection::vec(
                prop::sample::select(vec![
                    Key::Right, Key::Right, Key::Down, Key::Left, Key::Up, Key::Char(' '),
                ]),
                0..200,
            ),
            visits in prop::collection::vec(any::<prop::sample::Index>(), 5),
        ) {
            let mut run = Run::new(kind, Seed(entropy));
            let mut actions: Vec<_> = keys.iter().filter_map(|&k| run.world().read_key(k)).collect();
            actions.push(Action::Deadline);
            let mut frames = Vec::new();
            let mut note = |run: &Run| {
                frames.truncate(if kind.is_real_time() { run.ticks() } else { run.events() });
                frames.push(run.world().snapshot());
            };
            note(&run);
            for (index, action) in actions.into_iter().enumerate() {
                run.advance(Duration::from_millis(37));
                if run.is_over() {
                    break;
                }
                if index % 40 == 7 {
                    let record = run.record();
                    run = record.resume().unwrap();
                    prop_assert_eq!(run.record(), record);
                }
                (1..kind.slots()).for_each(|slot| run.give_to_computer(slot as u8));
                run.act(action);
                note(&run);
                if run.is_over() {
                    break;
                }
            }
            note(&run);
            let mut playback = Playback::new(&run.record()).unwrap();
            prop_assert_eq!(Some(playback.outcome()), run.world().outcome());
            prop_assert_eq!(playback.play_ms(), run.play_ms());
            for frame in visits.iter().map(|visit| visit.index(frames.len())) {
                playback.seek(frame);
                prop_assert_eq!(picture(playback.world()), picture(&*frames[frame]));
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
