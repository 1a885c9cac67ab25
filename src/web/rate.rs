//! Counts each address's requests.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::net;
use crate::util::{lock, now};

/// This many seconds' worth may come at once, as when a class opens the page together.
pub const WINDOW: Duration = Duration::from_secs(5);

pub struct Rates {
    per_window: usize,
    /// Since when, and how many.
    counts: Mutex<(Instant, HashMap<IpAddr, usize>)>,
}

impl Rates {
    pub fn new(per_second: usize) -> Self {
        Self {
            per_window: per_second * WINDOW.as_secs() as usize,
            counts: Mutex::new((now(), HashMap::new())),
        }
    }

    pub fn allows(&self, address: IpAddr, now: Instant) -> bool {
        let mut counts = lock(&self.counts);
        if counts.0 + WINDOW <= now {
            *counts = (now, HashMap::new());
        }
        let count = counts.1.entry(net::source(address)).or_default();
        *count += 1;
        *count <= self.per_window
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gets_its_share_in_each_window() {
        let (rates, now) = (Rates::new(2), now());
        let allowed = |last: u8, at| {
            (0..99)
                .filter(|_| rates.allows([10, 0, 0, last].into(), at))
                .count()
        };
        assert_eq!(
            [allowed(1, now), allowed(2, now), allowed(1, now)],
            [10, 10, 0]
        );
        assert_eq!(allowed(1, now + WINDOW), 10);
    }
}
