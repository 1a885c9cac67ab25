//! Seeds, and the random numbers that follow from them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The source of all randomness in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub [u8; 32]);

/// A date, in days since the start of 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(pub i32);

impl Seed {
    /// A seed that nobody can guess.
    pub fn random() -> Self {
        Self(rand::random())
    }

    pub fn from_number(number: u64) -> Self {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&number.to_le_bytes());
        Self(bytes)
    }

    /// A daily map's seed ends in its day, so that every stored run says which day it is for.
    pub fn with_day(mut self, day: Day) -> Self {
        self.0[28..].copy_from_slice(&day.0.to_le_bytes());
        self
    }

    pub fn day(self) -> Day {
        let [.., a, b, c, d] = self.0;
        Day(i32::from_le_bytes([a, b, c, d]))
    }

    pub(super) fn dice(self) -> Dice {
        Dice(ChaCha8Rng::from_seed(self.0))
    }
}

/// Random numbers that are the same on every machine and in every release.
///
/// ChaCha's stream is fixed, but `rand`'s range helpers may change theirs, which
/// would change the map of every stored run.
#[derive(Clone)]
pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    /// A number from 0 to just under `bound`, each as likely as the next.
    pub fn below(&mut self, bound: u32) -> u32 {
        let unbiased = u32::MAX - u32::MAX % bound;
        loop {
            let value = self.0.next_u32();
            if value < unbiased {
                return value % bound;
            }
        }
    }

    /// A number from `low` to just under `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 4_294_967_296.0
    }

    /// One of the items, if there are any.
    pub fn pick<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = Some(items.clone().count() as u32).filter(|&count| count > 0)?;
        items.nth(self.below(count) as usize)
    }

    pub fn seed(&mut self) -> Seed {
        let mut bytes = [0; 32];
        self.0.fill_bytes(&mut bytes);
        Seed(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_chacha8() {
        // The ChaCha8 key stream for an all-zero key and nonce.
        let start = [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6];
        assert_eq!(Seed::from_number(0).dice().seed().0[..8], start);
    }
}
