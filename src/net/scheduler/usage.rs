//! The processor time that one connection has used lately.

use std::time::{Duration, Instant};

/// In this many seconds, past use fades by a factor of e.
const FADE_SECONDS: f64 = 5.0;
/// The share of a core from which a connection is heavy. Large Bounce frames take half that.
const HEAVY_SHARE: f64 = 0.01;
/// A connection that is younger than this has no record to be judged by.
const NEW_AGE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Usage {
    created: Instant,
    /// The faded sum of its work, as of `updated`.
    seconds: f64,
    updated: Instant,
}

impl Usage {
    pub fn new(now: Instant) -> Self {
        Self {
            created: now,
            seconds: 0.0,
            updated: now,
        }
    }

    pub fn add(&mut self, work: Duration, now: Instant) {
        let faded = (-(now - self.updated).as_secs_f64() / FADE_SECONDS).exp();
        self.seconds = self.seconds * faded + work.as_secs_f64();
        self.updated = now;
    }

    /// The usage after some more work.
    pub fn plus(mut self, work: Duration) -> Self {
        self.seconds += work.as_secs_f64();
        self
    }

    pub fn is_heavy(&self) -> bool {
        self.seconds > HEAVY_SHARE * FADE_SECONDS
    }

    pub fn is_new(&self, now: Instant) -> bool {
        now < self.created + NEW_AGE
    }

    /// When the usage will have faded to a microsecond, in microseconds from `epoch`. This orders
    /// connections by their usage at any one time, and the order holds while they wait. So
    /// nobody waits for ever.
    pub fn fades_at(&self, epoch: Instant) -> u64 {
        let fading = FADE_SECONDS * (self.seconds * 1e6).max(1.0).ln();
        (((self.updated - epoch).as_secs_f64() + fading) * 1e6) as u64
    }
}
