//! A server in a process of its own, and what it uses.

use std::ffi::OsStr;
use std::fs;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;
use tokio::time::sleep;

use crate::cores::{CoreWatch, ThreadTimes};

/// A move is saved within this time.
const SAVE_TIME: Duration = Duration::from_secs(1);
const STOP_TIME: Duration = Duration::from_secs(60);
/// Lets all players share an address.
const ONE_ADDRESS: [&str; 2] = [
    "max_connections_per_address=1000000",
    "web_requests_per_second=1000000",
];

pub struct Server {
    child: Child,
    pub address: SocketAddr,
    /// The floor has neither.
    pub web_and_ssh: Option<(SocketAddr, SocketAddr)>,
    pub folder: Arc<TempDir>,
}

impl Server {
    pub fn boomhall() -> Result<Self> {
        Self::boomhall_in(Arc::new(tempfile::tempdir()?))
    }

    /// Boomhall with its defaults, except that all players may share an address.
    pub fn boomhall_in(folder: Arc<TempDir>) -> Result<Self> {
        Self::with_settings(folder, &ONE_ADDRESS)
    }

    /// The same, and every run of a kind has the same map.
    pub fn with_one_map() -> Result<Self> {
        let folder = Arc::new(tempfile::tempdir()?);
        let mut command = program(folder.path());
        command.args(["--seed", "1"]);
        Self::of(command, folder, &ONE_ADDRESS)
    }

    pub fn with_default_limits() -> Result<Self> {
        Self::with_settings(Arc::new(tempfile::tempdir()?), &[])
    }

    fn with_settings(folder: Arc<TempDir>, settings: &[&str]) -> Result<Self> {
        Self::of(program(folder.path()), folder, settings)
    }

    /// The build that `BENCH_BASELINE` names, if it names one.
    pub fn baseline() -> Result<Option<Self>> {
        let Some(path) = std::env::var_os("BENCH_BASELINE") else {
            return Ok(None);
        };
        let folder = Arc::new(tempfile::tempdir()?);
        Self::of(program_at(&path, folder.path()), folder, &ONE_ADDRESS).map(Some)
    }

    fn of(mut command: Command, folder: Arc<TempDir>, settings: &[&str]) -> Result<Self> {
        for listener in ["--listen", "--web", "--ssh"] {
            command.args([listener, "127.0.0.1:0"]);
        }
        command.args(settings.iter().flat_map(|setting| ["--set", setting]));
        command.stderr(fs::File::create(folder.path().join("log"))?);
        Self::start(&mut command, folder, true)
    }

    pub fn floor(frame: &str) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        Self::start(
            command.args(["floor", frame]),
            Arc::new(tempfile::tempdir()?),
            false,
        )
    }

    fn start(command: &mut Command, folder: Arc<TempDir>, real: bool) -> Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(child.stdout.as_mut().context("no output")?);
        let mut listening = || {
            let mut line = String::new();
            output.read_line(&mut line).ok()?;
            line.trim().rsplit(' ').next()?.parse().ok()
        };
        let address = listening().context("the server did not start")?;
        let web_and_ssh = real.then(|| listening().zip(listening())).flatten();
        Ok(Self {
            child,
            address,
            web_and_ssh,
            folder,
        })
    }

    pub fn status(&self) -> Result<Value> {
        let output = program(self.folder.path())
            .args(["status", "--json"])
            .output()?;
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    pub async fn await_saves(&self) {
        if self.web_and_ssh.is_some() {
            sleep(SAVE_TIME).await;
        }
    }

    pub async fn await_no_connection(&self) -> Result<()> {
        for _ in 0..1000 {
            let status = self.status()?;
            let open = status["connections"]
                .as_object()
                .context("no connections")?;
            if open.values().all(|count| count == 0) {
                return Ok(());
            }
            sleep(Duration::from_millis(10)).await;
        }
        bail!("connections stay open")
    }

    /// Stops the server as a supervisor would, and returns how long that took.
    pub async fn stop(&mut self) -> Result<Duration> {
        let began = Instant::now();
        kill_process(Pid::from_child(&self.child), Signal::TERM)?;
        while self.child.try_wait()?.is_none() {
            ensure!(began.elapsed() < STOP_TIME, "the server does not stop");
            sleep(Duration::from_millis(5)).await;
        }
        Ok(began.elapsed())
    }

    pub fn descriptors(&self) -> Result<usize> {
        Ok(fs::read_dir(format!("/proc/{}/fd", self.child.id()))?.count())
    }

    /// User and system time of every thread, the writer and the logger included.
    pub fn cpu_time(&self) -> Result<Duration> {
        Ok(ThreadTimes::of(self.child.id())?.running)
    }

    /// Starts to watch how the server and its clients, which are this process, share the cores.
    pub fn watch_cores(&self) -> Result<CoreWatch> {
        CoreWatch::start(self.child.id())
    }

    pub fn resident_mib(&self) -> Result<f64> {
        Ok(self.resident_bytes()? as f64 / f64::from(1 << 20))
    }

    pub fn resident_bytes(&self) -> Result<usize> {
        let memory = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.child.id()))?;
        let (_, kib) = memory.split_once("Rss:").context("no Rss")?;
        Ok(first_number(kib)? as usize * 1024)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The program, on the data in a folder and with no settings. `BENCH_PROGRAM` names another build.
pub fn program(folder: &Path) -> Command {
    let path = std::env::var_os("BENCH_PROGRAM");
    program_at(
        &path.unwrap_or(env!("CARGO_BIN_EXE_boomhall").into()),
        folder,
    )
}

fn program_at(path: &OsStr, folder: &Path) -> Command {
    let mut command = Command::new(path);
    command.env_clear().current_dir(folder);
    command.args(["--config", "/dev/null"]);
    command
}

fn first_number(text: &str) -> Result<u64> {
    Ok(text
        .split_whitespace()
        .next()
        .context("no number")?
        .parse()?)
}
