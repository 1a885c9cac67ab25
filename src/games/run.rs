//! One run of any game: its kind, its seed and its inputs.

use std::time::Duration;

use super::event::Log;
use super::{Action, Event, Flow, Kind, Record, Seed, Turn, World};

pub struct Run {
    kind: Kind,
    seed: Seed,
    log: Log,
    played: Duration,
    milestones: usize,
    world: Box<dyn World>,
}

impl Run {
    /// Starts a run in a fair world that follows from `entropy`.
    pub fn new(kind: Kind, entropy: Seed) -> Self {
        Self::at_start(kind, kind.game.rules().choose_seed(kind, entropy))
    }

    /// Starts a run from a seed that has been chosen already.
    pub fn at_start(kind: Kind, seed: Seed) -> Self {
        Self {
            kind,
            seed,
            log: Log::default(),
            played: Duration::ZERO,
            milestones: 0,
            world: kind.game.rules().start(kind, seed),
        }
    }

    /// Lets play time pass.
    pub fn advance(&mut self, elapsed: Duration) {
        self.played += elapsed;
    }

    /// Applies the player's action, and records it unless it was refused.
    pub fn act(&mut self, action: Action) -> Turn {
        let event = Event {
            time: self.play_ms(),
            slot: 0,
            action,
        };
        let turn = self.world.apply(event);
        if turn.flow != Flow::Refused {
            self.log.push(event);
        }
        if turn.flow == Flow::Setback || self.world.outcome().is_some() {
            self.milestones += 1;
        }
        turn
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

    pub fn play_ms(&self) -> u64 {
        self.played.as_millis() as u64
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
        Record {
            kind: self.kind,
            rules: self.kind.game.about().rules_version,
            seed: self.seed,
            inputs: self.log.bytes.clone(),
            play_ms: self.play_ms(),
        }
    }

    /// The events in their stored form.
    pub fn inputs(&self) -> &[u8] {
        &self.log.bytes
    }
}
