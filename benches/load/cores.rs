//! How the server and its clients share the cores, which tells whose a delay is.

use std::time::{Duration, Instant};
use std::{fmt, fs, process};

use anyhow::{Context, Result};

/// The sums over a process's threads.
pub struct ThreadTimes {
    pub running: Duration,
    /// Ready to run, while other threads had the cores.
    waiting: Duration,
}

pub struct CoreWatch {
    began: Instant,
    idle: Duration,
    /// The server and the clients, each with its process id.
    before: [(u32, ThreadTimes); 2],
}

pub struct Cores {
    pub server: Share,
    pub clients: Share,
    /// The cores that nothing used, whether in the benchmark or outside it.
    pub idle: f64,
}

/// In cores. A thread whose two parts add up to 1 never rests, and so is falling behind.
pub struct Share {
    pub running: f64,
    pub waiting: f64,
}

impl ThreadTimes {
    pub fn of(pid: u32) -> Result<Self> {
        let mut sums = [Duration::ZERO; 2];
        for thread in fs::read_dir(format!("/proc/{pid}/task"))? {
            let text = fs::read_to_string(thread?.path().join("schedstat"))?;
            let mut nanos = text.split_whitespace();
            for sum in &mut sums {
                *sum += Duration::from_nanos(nanos.next().context("no time")?.parse()?);
            }
        }
        let [running, waiting] = sums;
        Ok(Self { running, waiting })
    }
}

impl CoreWatch {
    pub fn start(server: u32) -> Result<Self> {
        let times = |pid| ThreadTimes::of(pid).map(|times| (pid, times));
        Ok(Self {
            began: Instant::now(),
            idle: idle_time()?,
            before: [times(server)?, times(process::id())?],
        })
    }

    pub fn stop(self) -> Result<Cores> {
        let length = self.began.elapsed();
        // A thread that has ended takes its times with it.
        let cores = |now: Duration, before| now.saturating_sub(before).div_duration_f64(length);
        let [server, clients] = self.before.map(|(pid, before)| {
            ThreadTimes::of(pid).map(|now| Share {
                running: cores(now.running, before.running),
                waiting: cores(now.waiting, before.waiting),
            })
        });
        Ok(Cores {
            server: server?,
            clients: clients?,
            idle: cores(idle_time()?, self.idle),
        })
    }
}

/// The sum over the machine's cores.
fn idle_time() -> Result<Duration> {
    let text = fs::read_to_string("/proc/uptime")?;
    let seconds = text.split_whitespace().nth(1).context("no idle time")?;
    Ok(Duration::from_secs_f64(seconds.parse()?))
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (running, waiting) = (self.running * 100.0, self.waiting * 100.0);
        write!(f, "{running:.0}% and {waiting:.0}%")
    }
}
