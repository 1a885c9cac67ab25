//! Counts each address's requests.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::hall::source;
use crate::util::{lock, now};

/// Requests are counted in windows of this length, so a whole window's worth may come at once.
pub const WINDOW: Duration = Duration::from_secs(5);

/// An address has a separate count for each budget, so that a flood of one kind spares the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Budget {
    Public,
    Projector,
    Monitor,
}

type Counts = HashMap<(IpAddr, Budget), usize>;

/// The start of the current window, and the counts within it.
pub struct Rates(Mutex<(Instant, Counts)>);

impl Default for Rates {
    fn default() -> Self {
        Self(Mutex::new((now(), HashMap::new())))
    }
}

impl Rates {
    pub fn allows(&self, address: IpAddr, budget: Budget, per_second: usize, now: Instant) -> bool {
        let mut counts = lock(&self.0);
        if counts.0 + WINDOW <= now {
            *counts = (now, HashMap::new());
        }
        let count = counts.1.entry((source(address), budget)).or_default();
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
            let request = || rates.allows([10, 0, 0, last].into(), Budget::Public, 2, at);
            (0..99).filter(|_| request()).count()
        };
        assert_eq!([1, 2, 1].map(|last| allowed(last, now)), [10, 10, 0]);
        assert!(rates.allows([10, 0, 0, 1].into(), Budget::Projector, 2, now));
        assert_eq!(allowed(1, now + WINDOW), 10);
    }
}
