//! Reads a roster in a child process, with limits on its memory and its processor time.
//!
//! A workbook of a few kilobytes can make the library that parses it allocate gigabytes or
//! run for minutes. A thread could be neither limited nor stopped.

use std::env;
use std::io::{self, BufRead, BufWriter, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Error, Result, anyhow};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Hints, Import};
use crate::util::lock;

/// The child is this program, started under this name.
const PROCESS_NAME: &str = "boomhall-roster-worker";
/// The limit on the child's address space, which includes the program's code.
const MAX_MEMORY_BYTES: u64 = 256 << 20;
const MAX_CPU_SECONDS: u64 = 5;

/// A child process that reads one roster.
pub struct Worker(Mutex<Child>);

impl Worker {
    pub fn spawn() -> Result<Self> {
        // After an upgrade, the path of a running server names another version.
        let program = match cfg!(target_os = "linux") {
            true => PathBuf::from("/proc/self/exe"),
            false => env::current_exe()?,
        };
        let child = Command::new(program)
            .arg0(PROCESS_NAME)
            .env_remove("RUST_BACKTRACE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let child = child.context("cannot start the process that reads it")?;
        Ok(Self(Mutex::new(child)))
    }

    /// Like [`super::read`]. It blocks until the child answers, hits a limit or is killed.
    pub fn read(&self, bytes: &[u8], hints: &Hints) -> Result<Import> {
        let pipes = {
            let mut child = lock(&self.0);
            child.stdin.take().zip(child.stdout.take())
        };
        let (mut input, mut output) = pipes.context("a worker reads only one roster")?;
        // The hints go to the child as a line of JSON, before the file.
        let hints = serde_json::to_string(hints)?;
        // If the child has died, its exit status says why.
        let _ = writeln!(input, "{hints}").and_then(|()| input.write_all(bytes));
        drop(input);
        let mut answer = Vec::new();
        output.read_to_end(&mut answer)?;
        match lock(&self.0).wait()? {
            status if status.success() => {
                serde_json::from_slice::<Result<Import, String>>(&answer)?.map_err(Error::msg)
            }
            status => Err(explain(status)),
        }
    }

    pub fn kill(&self) {
        let _ = lock(&self.0).kill();
    }

    /// Reads a roster from standard input, if this process was started as a worker.
    pub fn run_if_child() -> Option<ExitCode> {
        let is_child = env::args_os().next()? == PROCESS_NAME;
        is_child.then(|| answer().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
        let _ = lock(&self.0).wait();
    }
}

fn explain(status: ExitStatus) -> Error {
    let cause = match status.signal() {
        // Rust aborts when an allocation fails.
        Some(libc::SIGABRT) => format!(
            "reading it takes more than {} MiB of memory",
            MAX_MEMORY_BYTES >> 20
        ),
        Some(libc::SIGXCPU) => format!("reading it takes more than {MAX_CPU_SECONDS} seconds"),
        _ => format!("the process that reads it failed ({status})"),
    };
    anyhow!("{cause}; copy the list into a new workbook, or save it as CSV")
}

fn answer() -> Result<()> {
    lower_limit(Resource::Core, 0, 0)?;
    // SIGXCPU comes at the soft limit, and SIGKILL at the hard one.
    lower_limit(Resource::Cpu, MAX_CPU_SECONDS, MAX_CPU_SECONDS + 1)?;
    // macOS maps more than this into every process, and refuses the limit.
    if cfg!(not(target_os = "macos")) {
        lower_limit(Resource::As, MAX_MEMORY_BYTES, MAX_MEMORY_BYTES)?;
    }
    let (mut input, mut hints, mut bytes) = (io::stdin().lock(), String::new(), Vec::new());
    input.read_line(&mut hints)?;
    input.read_to_end(&mut bytes)?;
    let hints: Hints = serde_json::from_str(&hints)?;
    let import = super::read(&bytes, &hints).map_err(|error| format!("{error:#}"));
    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut output, &import)?;
    Ok(output.flush()?)
}

/// Sets a resource limit, unless the inherited one is lower.
fn lower_limit(resource: Resource, soft: u64, hard: u64) -> rustix::io::Result<()> {
    let lower = |old: Option<u64>, new: u64| Some(old.map_or(new, |old| old.min(new)));
    let old = getrlimit(resource);
    let (current, maximum) = (lower(old.current, soft), lower(old.maximum, hard));
    setrlimit(resource, Rlimit { current, maximum })
}
