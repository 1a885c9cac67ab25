//! Holds a page's frames back while its link is behind. It goes by the browser's answers to
//! pings, which unlike TCP's come through a proxy too.

use std::time::{Duration, Instant};

/// A frame takes a ping along if none has gone out for this long.
const GAP: Duration = Duration::from_millis(250);
const LATE: Duration = Duration::from_millis(500);
const STALL: Duration = Duration::from_secs(2);
/// Proxies close a connection that is quiet for a minute.
const HEARTBEAT: Duration = Duration::from_secs(20);

#[derive(Debug, PartialEq, Eq)]
pub enum Lapse {
    /// Nothing has been sent for a while.
    Quiet,
    Stalled,
    Dead,
}

pub struct Flow {
    pinged: Instant,
    /// While the ping is unanswered: the last sign of life.
    awaited: Option<Instant>,
    stalled: bool,
    pub patience: Duration,
}

impl Flow {
    pub fn new(patience: Duration, now: Instant) -> Self {
        let (awaited, stalled) = (None, false);
        Self {
            pinged: now,
            awaited,
            stalled,
            patience,
        }
    }

    pub fn allows(&self, now: Instant) -> bool {
        self.awaited.is_none() || now < self.pinged + LATE
    }

    /// Notes a frame, and tells whether a ping goes with it.
    pub fn send(&mut self, now: Instant) -> bool {
        let ping = self.awaited.is_none() && self.pinged + GAP <= now;
        if ping {
            (self.pinged, self.awaited) = (now, Some(now));
        }
        ping
    }

    /// Tells whether it was asked for.
    pub fn on_pong(&mut self) -> bool {
        self.stalled = false;
        self.awaited.take().is_some()
    }

    /// For other input, or a time in which none was read: the answer may be behind it.
    pub fn excuse(&mut self, now: Instant) {
        self.awaited = self.awaited.map(|_| now);
    }

    pub fn deadline(&self) -> Instant {
        match self.awaited {
            None => self.pinged + HEARTBEAT,
            Some(since) => {
                let wait = if self.stalled { self.patience } else { STALL };
                // A page that keeps sending and never reads runs out of excuses.
                since.min(self.pinged + self.patience) + wait.min(self.patience)
            }
        }
    }

    pub fn check(&mut self, now: Instant) -> Option<Lapse> {
        (self.deadline() <= now).then(|| match self.awaited {
            None => Lapse::Quiet,
            Some(_) if std::mem::replace(&mut self.stalled, true) => Lapse::Dead,
            Some(_) => Lapse::Stalled,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unanswered_ping_holds_frames_then_stalls_then_drops() {
        let start = Instant::now();
        let at = |ms: u64| start + Duration::from_millis(ms);
        let mut flow = Flow::new(Duration::from_secs(30), start);
        assert_eq!(
            [100, 300, 600].map(|ms| flow.send(at(ms))),
            [false, true, false]
        );
        assert_eq!([799, 800].map(|ms| flow.allows(at(ms))), [true, false]);
        flow.excuse(at(1000));
        let lapses = [2999, 3000, 30_999, 31_000].map(|ms| flow.check(at(ms)));
        assert_eq!(
            lapses,
            [None, Some(Lapse::Stalled), None, Some(Lapse::Dead)]
        );
        assert!(flow.on_pong() && !flow.on_pong());
        assert!(flow.allows(at(31_000)));
        assert_eq!(flow.check(at(31_000)), Some(Lapse::Quiet));

        assert!(flow.send(at(40_000)));
        let lapses = [71_999, 72_000, 99_999, 100_000].map(|ms| {
            flow.excuse(at(ms));
            flow.check(at(ms))
        });
        assert_eq!(
            lapses,
            [None, Some(Lapse::Stalled), None, Some(Lapse::Dead)]
        );
    }
}
