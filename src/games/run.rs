//! One run of any game: its kind, its seed and its inputs.

use std::time::Duration;

use super::event::{Cursor, Log};
use super::{Action, Damage, Event, Flow, Kind, Record, SLOTS, Seed, Turn, World};
use crate::util::contained;

pub struct Run {
    kind: Kind,
    rules_version: u32,
    seed: Seed,
    log: Log,
    played: Duration,
    ticks: u32,
    milestones: usize,
    /// The slots that the computer plays. Its actions are logged like anybody's,
    /// so it can get better without changing a stored run.
    computers: [bool; SLOTS],
    cut_short: bool,
    world: Box<dyn World>,
}

impl Run {
    /// Starts a run in a fair world that follows from `entropy`.
    pub fn new(kind: Kind, entropy: Seed) -> Self {
        Self::at_start(kind, kind.game.rules().choose_seed(kind, entropy))
    }

    /// Starts a run from a seed that has been chosen already.
    pub fn at_start(kind: Kind, seed: Seed) -> Self {
        Self::under_rules(kind, seed, kind.game.about().rules_version)
    }

    fn under_rules(kind: Kind, seed: Seed, rules_version: u32) -> Self {
        Self {
            kind,
            rules_version,
            seed,
            log: Log::default(),
            played: Duration::ZERO,
            ticks: 0,
            milestones: 0,
            computers: [false; SLOTS],
            cut_short: false,
            world: kind.game.rules().start(kind, seed, rules_version),
        }
    }

    /// The run's world as it was before the first event.
    pub(super) fn first_world(&self) -> Box<dyn World> {
        (self.kind.game.rules()).start(self.kind, self.seed, self.rules_version)
    }

    /// Lets play time pass, and in real time its ticks, up to the run's end.
    pub fn advance(&mut self, elapsed: Duration) {
        self.played += elapsed;
        let Some(tick) = self.kind.tick() else { return };
        while tick * (self.ticks + 1) <= self.played && !self.is_over() {
            self.world.tick();
            self.ticks += 1;
            self.milestones += usize::from(self.is_over());
            for slot in 0..SLOTS as u8 {
                while self.computers[usize::from(slot)]
                    && !self.is_over()
                    && let Some(action) = self.world.advise(slot)
                    && self.act_as(slot, action).flow != Flow::Refused
                {}
            }
        }
    }

    /// The play time until the picture may next change by itself.
    pub fn time_until_change(&self) -> Option<Duration> {
        let next = self.kind.tick()? * (self.ticks + self.world.ticks_until_change());
        Some(next.saturating_sub(self.played))
    }

    /// Applies the player's action, and records it unless it was refused.
    pub fn act(&mut self, action: Action) -> Turn {
        self.act_as(0, action)
    }

    pub fn act_as(&mut self, slot: u8, action: Action) -> Turn {
        let time = self.play_ms();
        let event = Event { time, slot, action };
        let turn = self.world.apply(event);
        self.note(event, turn.flow);
        turn
    }

    fn note(&mut self, event: Event, flow: Flow) {
        if flow != Flow::Refused {
            self.log.push(event);
            self.cut_short = event.action == Action::Deadline;
        }
        if flow == Flow::Setback || self.is_over() {
            self.milestones += 1;
        }
    }

    /// Runs `step`, and contains a panic of the rules, which could otherwise take down a shared
    /// task such as a tournament's timekeeper. The run then ends as it stood before the panic.
    pub fn guarded<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        contained(|| step(self)).or_else(|| {
            let restart = |_| Self::under_rules(self.kind, self.seed, self.rules_version);
            *self = self.record().play().unwrap_or_else(restart);
            self.keep_secrets();
            if !self.is_over() {
                self.act(Action::Deadline);
            }
            None
        })
    }

    #[cfg(test)]
    pub fn break_rules(&mut self) {
        self.world = Box::new(crate::testing::Broken);
    }

    pub fn give_to_computer(&mut self, slot: u8) {
        self.computers[usize::from(slot)] = true;
    }

    pub fn name_players(&mut self, names: &[String; SLOTS]) {
        self.world.name_players(names);
    }

    pub fn keep_secrets(&mut self) {
        self.world.keep_secrets();
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn seed(&self) -> Seed {
        self.seed
    }

    pub fn world(&self) -> &dyn World {
        self.world.as_ref()
    }

    pub fn is_over(&self) -> bool {
        self.world.outcome().is_some()
    }

    /// Whether a deadline ended the run.
    pub fn was_cut_short(&self) -> bool {
        self.cut_short
    }

    /// In real time, only whole ticks count.
    pub fn play_ms(&self) -> u64 {
        let played = (self.kind.tick()).map_or(self.played, |tick| tick * self.ticks);
        played.as_millis() as u64
    }

    pub fn ticks(&self) -> usize {
        self.ticks as usize
    }

    /// The number of events and ticks so far. The picture cannot change unless this does.
    pub fn age(&self) -> usize {
        self.events() + self.ticks()
    }

    /// How many actions the run holds.
    pub fn events(&self) -> usize {
        self.log.events
    }

    /// How many of its turns must be stored before anybody sees them: the
    /// setbacks and the end.
    pub fn milestones(&self) -> usize {
        self.milestones
    }

    pub fn record(&self) -> Record {
        self.record_from(0)
    }

    /// The record without its first `offset` bytes of inputs, for a save that has stored those.
    pub fn record_from(&self, offset: usize) -> Record {
        Record {
            kind: self.kind,
            rules: self.rules_version,
            seed: self.seed,
            inputs: self.log.bytes[offset..].into(),
            play_ms: self.play_ms(),
        }
    }

    /// The events in their stored form.
    pub fn inputs(&self) -> &[u8] {
        &self.log.bytes
    }
}

impl Record {
    /// The run after its last event, with its clock as it was stored.
    pub fn resume(&self) -> Result<Run, Damage> {
        Some(self.play()?)
            .filter(|run| !run.is_over())
            .ok_or(Damage::Finished)
    }

    pub(super) fn play(&self) -> Result<Run, Damage> {
        if !(1..=self.kind.game.about().rules_version).contains(&self.rules) {
            return Err(Damage::Rules(self.rules));
        }
        let mut run = Run::under_rules(self.kind, self.seed, self.rules);
        let mut cursor = Cursor::default();
        while let Some(event) = cursor.next(&self.inputs)? {
            let before = run.events();
            run.advance(Duration::from_millis(event.time - run.play_ms()));
            let has_slot = usize::from(event.slot) < self.kind.slots();
            if has_slot && run.play_ms() == event.time && !run.is_over() {
                let flow = run.world.replay(event);
                run.note(event, flow);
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
