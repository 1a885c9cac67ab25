//! Counts each address's requests.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::hall::source;
use crate::util::{lock, now};

/// This many seconds' worth may come at once, as when a class opens the page together.
pub const WINDOW: Duration = Duration::from_secs(5);

/// Since when, and how many.
pub struct Rates(Mutex<(Instant, HashMap<IpAddr, usize>)>);

impl Default for Rates {
    fn default() -> Self {
        Self(Mutex::new((now(), HashMap::new())))
    }
}

impl Rates {
    pub fn allows(&self, address: IpAddr, per_second: usize, now: Instant) -> bool {
        let mut counts = lock(&self.0);
        if counts.0 + WINDOW <= now {
            *counts = (now, HashMap::new());
        }
        let count = counts.1.entry(source(address)).or_default();
        *count += 1;
        *count <= per_second * WINDOW.as_secs() as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gets_its_share_in_each_window() {
        let (rates, now) = (Rates::default(), now());
        let allowed = |last: u8, at| {
            (0..99)
                .filter(|_| rates.allows([10, 0, 0, last].into(), 2, at))
                .count()
        };
        assert_eq!(
            [allowed(1, now), allowed(2, now), allowed(1, now)],
            [10, 10, 0]
        );
        assert_eq!(allowed(1, now + WINDOW), 10);
    }
}
