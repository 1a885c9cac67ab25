//! Holds a terminal's frames back while its link is behind.
//!
//! The kernel would take a minute of frames without complaint, and the player
//! would see them all, ever later. A frame that is held back is never sent: the
//! next one is the difference from what the terminal has.

use std::time::{Duration, Instant};

use super::driver::Lag;

/// A frame that is not acknowledged within this time is late.
const LATE: Duration = Duration::from_millis(500);
/// A link with more bytes waiting than this is behind at once. A few more large frames would
/// fill the socket, and no key is read while a write is stuck.
const MAX_BACKLOG: usize = 32 * 1024;
/// How often a link that is behind is looked at.
const RECHECK: Duration = Duration::from_millis(100);
/// A link that is behind, and takes nothing for this long, has stalled.
const STALL: Duration = Duration::from_millis(1500);

#[derive(Debug, Default)]
pub struct Pacer {
    /// When the first frame since the last look was sent, and the bytes sent after it.
    mark: Option<(Instant, usize)>,
    behind: Option<Behind>,
}

#[derive(Debug)]
struct Behind {
    backlog: usize,
    /// When the backlog last shrank.
    since: Instant,
    looked: Instant,
}

impl Pacer {
    pub fn sent(&mut self, bytes: usize, now: Instant) {
        match &mut self.mark {
            _ if bytes == 0 => {}
            Some((_, after)) => *after += bytes,
            None => self.mark = Some((now, 0)),
        }
    }

    /// Whether a frame may go out. `backlog` gives the bytes that are not acknowledged.
    pub fn allows(&mut self, now: Instant, backlog: impl FnOnce() -> usize) -> bool {
        let may_lag = |&(at, after): &(Instant, usize)| at + LATE <= now || after >= MAX_BACKLOG;
        let Some((at, after)) = self.mark.filter(may_lag) else {
            return true;
        };
        let (backlog, before, is_due) = (backlog(), self.behind.take(), at + LATE <= now);
        let most = match before {
            // Once behind, it has to catch up altogether.
            Some(_) => 0,
            None => after.min(MAX_BACKLOG),
        };
        if backlog <= most {
            self.mark.take_if(|_| is_due || backlog == 0);
            return true;
        }
        let stuck = before.filter(|before| before.backlog <= backlog);
        self.behind = Some(Behind {
            backlog,
            since: stuck.map_or(now, |stuck| stuck.since),
            looked: now,
        });
        false
    }

    pub fn is_behind(&self) -> bool {
        self.behind.is_some()
    }

    /// When to ask again.
    pub fn deadline(&self) -> Option<Instant> {
        self.behind.as_ref().map(|behind| behind.looked + RECHECK)
    }

    pub fn lag(&self, write_timeout: Duration) -> Lag {
        match (self.behind.as_ref()).map(|behind| behind.looked - behind.since) {
            None => Lag::Ready,
            Some(stuck) if stuck < STALL => Lag::Behind,
            Some(stuck) if stuck < write_timeout => Lag::Stalled,
            Some(_) => Lag::Dead,
        }
    }
}
