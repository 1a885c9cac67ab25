//! How long something took each time, as a histogram that takes no lock.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The upper ends of the buckets, in microseconds. One more takes the rest.
const BOUNDS: [u64; 12] = [
    500, 1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000,
    5_000_000,
];

#[derive(Default)]
pub struct Timings {
    buckets: [AtomicU64; BOUNDS.len() + 1],
    sum: AtomicU64,
    worst: AtomicU64,
}

/// The timings so far, in seconds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Spread {
    pub count: u64,
    pub sum: f64,
    pub worst: f64,
    /// Each upper end, with how many lie between it and the one before.
    pub buckets: Vec<(f64, u64)>,
}

impl Timings {
    pub fn note(&self, took: Duration) {
        let micros = took.as_micros() as u64;
        self.buckets[BOUNDS.partition_point(|&bound| bound < micros)].fetch_add(1, Relaxed);
        self.sum.fetch_add(micros, Relaxed);
        self.worst.fetch_max(micros, Relaxed);
    }

    pub fn spread(&self) -> Spread {
        let seconds = |micros: u64| micros as f64 / 1e6;
        let counts = self.buckets.each_ref().map(|bucket| bucket.load(Relaxed));
        Spread {
            count: counts.iter().sum(),
            sum: seconds(self.sum.load(Relaxed)),
            worst: seconds(self.worst.load(Relaxed)),
            buckets: BOUNDS.into_iter().map(seconds).zip(counts).collect(),
        }
    }
}

impl Spread {
    /// A time that this share of all did not exceed.
    pub fn within(&self, share: f64) -> f64 {
        let mut seen = 0;
        let enough = self.buckets.iter().find(|(_, count)| {
            seen += count;
            seen as f64 >= share * self.count as f64
        });
        enough.map_or(self.worst, |(bound, _)| bound.min(self.worst))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_bounded_by_its_bucket_or_by_the_worst() {
        let timings = Timings::default();
        for millis in [1; 98].into_iter().chain([30, 9_000]) {
            timings.note(Duration::from_millis(millis));
        }
        let spread = timings.spread();
        assert_eq!((spread.count, spread.sum), (100, 9.128));
        let within = [0.5, 0.99, 1.0].map(|share| spread.within(share));
        assert_eq!(within, [0.001, 0.05, 9.0]);
    }
}
