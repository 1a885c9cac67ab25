//! Detects a load of costly polls. Without one, the runtime's own order is fair enough,
//! and ordinary play is spared the cost of taking turns.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A poll that takes this long is costly. A move takes a tenth of it, and a frame of Bounce half.
const COSTLY: Duration = Duration::from_micros(150);
/// Pressure builds up while costly polls take more than a fifth of a core.
const WEIGHT: u32 = 5;
/// A few costly polls, such as new maps, are no pressure yet.
const TOLERANCE: Duration = Duration::from_millis(20);
/// How long pressure outlasts its cause at most.
const LINGER: Duration = Duration::from_secs(2);

/// A leaky bucket of costly work.
pub struct Pressure {
    epoch: Instant,
    /// When the bucket will be empty, in microseconds from `epoch`.
    empty_at: AtomicU64,
}

impl Pressure {
    pub fn new(epoch: Instant) -> Self {
        let empty_at = AtomicU64::new(0);
        Self { epoch, empty_at }
    }

    /// Records work that a poll has done or announced.
    pub fn note(&self, work: Duration, now: Instant) {
        if work >= COSTLY {
            let (earliest, latest) = (self.micros(now), self.micros(now + LINGER));
            let added = (work * WEIGHT).as_micros() as u64;
            let fill = |at: u64| Some((at.max(earliest) + added).min(latest));
            let _ = self.empty_at.fetch_update(Relaxed, Relaxed, fill);
        }
    }

    pub fn raise(&self, now: Instant) {
        self.note(LINGER, now);
    }

    pub fn is_high(&self, now: Instant) -> bool {
        self.empty_at.load(Relaxed) > self.micros(now + TOLERANCE)
    }

    fn micros(&self, time: Instant) -> u64 {
        (time - self.epoch).as_micros() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a second of such polls leaves pressure, and whether that lasts three more.
    fn pressure_of(work_micros: u64, polls: u32) -> [bool; 2] {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let pressure = Pressure::new(start);
        for poll in 0..polls {
            let now = start + second * poll / polls;
            pressure.note(Duration::from_micros(work_micros), now);
        }
        [1, 4].map(|seconds| pressure.is_high(start + second * seconds))
    }

    #[test]
    fn only_much_costly_work_is_pressure_and_it_passes() {
        assert_eq!(pressure_of(20, 100_000), [false, false]);
        assert_eq!(pressure_of(1000, 100), [false, false]);
        assert_eq!(pressure_of(200, 2000), [true, false]);
        assert_eq!(pressure_of(6000, 1000), [true, false]);
    }
}
