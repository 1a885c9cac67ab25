//! A server in a process of its own, and what it uses.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};

pub struct Server {
    child: Child,
    pub address: SocketAddr,
    pub web: Option<SocketAddr>,
}

impl Server {
    /// Boomhall with its defaults, except that all players may share an address.
    pub fn boomhall(folder: &Path) -> Result<Self> {
        let mut command = program(folder);
        command.args([
            "--listen",
            "127.0.0.1:0",
            "--web",
            "127.0.0.1:0",
            "--ssh",
            "off",
        ]);
        command.args(["--set", "max_connections_per_address=1000000"]);
        Self::start(command.stderr(fs::File::create(folder.join("log"))?), true)
    }

    pub fn floor(frame_bytes: usize) -> Result<Self> {
        Self::start(
            Command::new(std::env::current_exe()?).args(["floor", &frame_bytes.to_string()]),
            false,
        )
    }

    fn start(command: &mut Command, has_web: bool) -> Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(child.stdout.as_mut().context("no output")?);
        let mut listening = |name: &str| {
            let mut line = String::new();
            output.read_line(&mut line).ok()?;
            line.trim().strip_prefix(name)?.parse().ok()
        };
        let address = listening("listening telnet ").context("the server did not start")?;
        let web = has_web.then(|| listening("listening web ")).flatten();
        Ok(Self {
            child,
            address,
            web,
        })
    }

    /// User and system time of every thread, the writer and the logger included.
    pub fn cpu_time(&self) -> Result<Duration> {
        let mut nanos = 0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.child.id()))? {
            nanos += first_number(&fs::read_to_string(thread?.path().join("schedstat"))?)?;
        }
        Ok(Duration::from_nanos(nanos))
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

/// The program, on the data in a folder and with no settings.
pub fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boomhall"));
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
