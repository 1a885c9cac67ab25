//! Tells how far behind a page's link is. It goes by the browser's answers to pings, which
//! unlike TCP's come through a proxy too.

use std::time::{Duration, Instant};

use crate::net::Lag;

/// A frame takes a ping along if none has gone out for this long.
const GAP: Duration = Duration::from_millis(250);
/// A link is behind once a ping has had no answer for this long.
const LATE: Duration = Duration::from_millis(500);
const STALL: Duration = Duration::from_secs(2);
/// Proxies close a connection that is quiet for a minute.
const KEEP_ALIVE: Duration = Duration::from_secs(20);

pub struct Heartbeat {
    pinged: Instant,
    /// When the page last sent anything, if a ping is unanswered.
    awaited: Option<Instant>,
    /// How far behind the timer has found the link.
    lag: Lag,
    pub write_timeout: Duration,
}

impl Heartbeat {
    pub fn new(write_timeout: Duration, now: Instant) -> Self {
        Self {
            pinged: now,
            awaited: None,
            lag: Lag::Ready,
            write_timeout,
        }
    }

    pub fn lag(&self, now: Instant) -> Lag {
        match self.lag {
            Lag::Ready if self.awaited.is_some() && self.pinged + LATE <= now => Lag::Behind,
            lag => lag,
        }
    }

    /// Notes a frame, and tells whether a ping goes with it.
    pub fn ping_if_due(&mut self, now: Instant) -> bool {
        let ping = self.awaited.is_none() && self.pinged + GAP <= now;
        if ping {
            (self.pinged, self.awaited) = (now, Some(now));
        }
        ping
    }

    /// Tells whether the pong was asked for.
    pub fn on_pong(&mut self) -> bool {
        self.lag = Lag::Ready;
        self.awaited.take().is_some()
    }

    /// Notes other input, or a time in which none was read, as the pong may be queued behind it.
    pub fn note_life(&mut self, now: Instant) {
        self.awaited = self.awaited.map(|_| now);
    }

    pub fn deadline(&self) -> Instant {
        let wait = match self.lag {
            Lag::Ready => STALL.min(self.write_timeout),
            _ => self.write_timeout,
        };
        match self.awaited {
            None => self.pinged + KEEP_ALIVE,
            // A page that keeps sending and never reads must not put this off for ever.
            Some(since) => since.min(self.pinged + self.write_timeout) + wait,
        }
    }

    /// Tells whether a message is due to keep a quiet connection open.
    pub fn on_timer(&mut self, now: Instant) -> bool {
        let is_due = self.deadline() <= now;
        if is_due && self.awaited.is_some() {
            self.lag = match self.lag {
                Lag::Ready => Lag::Stalled,
                _ => Lag::Dead,
            };
        }
        is_due && self.awaited.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::Lag::{Behind, Dead, Ready, Stalled};

    #[test]
    fn an_unanswered_ping_holds_frames_then_stalls_then_drops() {
        let start = Instant::now();
        let at = |ms: u64| start + Duration::from_millis(ms);
        let mut link = Heartbeat::new(Duration::from_secs(30), start);
        let pings = [100, 300, 600].map(|ms| link.ping_if_due(at(ms)));
        assert_eq!(pings, [false, true, false]);
        assert_eq!([799, 800].map(|ms| link.lag(at(ms))), [Ready, Behind]);
        link.note_life(at(1000));
        let lags = [2999, 3000, 30_999, 31_000].map(|ms| {
            assert!(!link.on_timer(at(ms)));
            link.lag(at(ms))
        });
        assert_eq!(lags, [Behind, Stalled, Stalled, Dead]);
        assert!(link.on_pong() && !link.on_pong());
        assert!(link.lag(at(31_000)) == Ready && link.on_timer(at(31_000)));

        assert!(link.ping_if_due(at(40_000)));
        let lags = [71_999, 72_000, 99_999, 100_000].map(|ms| {
            link.note_life(at(ms));
            link.on_timer(at(ms));
            link.lag(at(ms))
        });
        assert_eq!(lags, [Behind, Stalled, Stalled, Dead]);
    }
}
