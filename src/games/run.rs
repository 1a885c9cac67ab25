//! One run of any game: its kind, its seed and its inputs.

use std::time::Duration;

use super::event::Log;
use super::{Action, Event, Flow, Kind, Seed, Turn, World};

pub struct Run {
    kind: Kind,
    seed: Seed,
    log: Log,
    played: Duration,
    world: Box<dyn World>,
}

impl Run {
    /// Starts a run in a fair world that follows from `entropy`.
    pub fn new(kind: Kind, entropy: Seed) -> Self {
        let rules = kind.game.rules();
        let seed = rules.choose_seed(kind, entropy);
        Self {
            kind,
            seed,
            log: Log::default(),
            played: Duration::ZERO,
            world: rules.start(kind, seed),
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
        turn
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

    /// The events in their stored form.
    pub fn inputs(&self) -> &[u8] {
        &self.log.bytes
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::GameId;
    use crate::games::event::tests::decode;
    use crate::screen::Key;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn the_seed_and_inputs_give_the_same_outcome_again(
            kind in prop::sample::select(GameId::all().flat_map(GameId::kinds).collect::<Vec<_>>()),
            entropy: [u8; 32],
            keys in prop::collection::vec(
                prop::sample::select(vec![Key::Right, Key::Right, Key::Down, Key::Left, Key::Up]),
                0..400,
            ),
        ) {
            let mut run = Run::new(kind, Seed(entropy));
            let mut actions: Vec<_> = keys.iter().filter_map(|&k| run.world().read_key(k)).collect();
            actions.push(Action::Resign);
            for action in actions {
                if run.world().outcome().is_none() {
                    run.advance(Duration::from_millis(130));
                    run.act(action);
                }
            }
            let events = decode(run.inputs());
            prop_assert_eq!(events.last().unwrap().time, run.play_ms());
            let mut again = kind.game.rules().start(kind, run.seed());
            for event in events {
                prop_assert_ne!(again.apply(event).flow, Flow::Refused);
            }
            prop_assert_eq!(again.outcome().unwrap(), run.world().outcome().unwrap());
        }
    }
}
