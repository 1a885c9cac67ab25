//! Times a poll, without the time in which its thread did not run.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

use crate::util::now;

/// Reading a thread's processor time takes a system call, so a reading is used for this long.
const PRECISION: Duration = Duration::from_micros(500);

thread_local! {
    /// When this thread's processor time was last read, and what it was.
    static READING: Cell<Option<(Instant, Duration)>> = const { Cell::new(None) };
}

/// A stopwatch must be stopped on the thread that started it.
pub struct Stopwatch {
    pub began: Instant,
    thread_time: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        let began = now();
        let recent = READING.get().filter(|&(at, _)| began < at + PRECISION);
        let (at, thread_time) = recent.unwrap_or_else(|| (began, thread_time()));
        READING.set(Some((at, thread_time)));
        Self { began, thread_time }
    }

    /// Returns the work since the start, and the present time. On a busy machine, the wall clock
    /// alone would charge a student for other programs' work.
    pub fn stop(self) -> (Duration, Instant) {
        let ended = now();
        let work = match ended - self.began {
            short if short < PRECISION => short,
            long => long.min(thread_time().saturating_sub(self.thread_time)),
        };
        (work, ended)
    }
}

fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn time_in_which_the_thread_did_not_run_is_no_work() {
        let (began, stopwatch) = (now(), Stopwatch::start());
        tokio::time::advance(Duration::from_secs(3600)).await;
        let (work, ended) = stopwatch.stop();
        assert_eq!((work.as_secs() / 60, (ended - began).as_secs()), (0, 3600));
    }
}
