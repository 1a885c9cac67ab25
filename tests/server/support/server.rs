use std::cell::OnceCell;
use std::io::{BufRead, BufReader, Read};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{PATIENCE, Player, until};

/// The program, run in `folder` and shut off from this machine's settings.
pub fn boomhall(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boomhall"));
    command.env_clear().env("BOOMHALL_CONFIG", "/dev/null");
    command.envs([("BOOMHALL_WEB", "off"), ("BOOMHALL_SSH", "off")]);
    command.current_dir(folder).args(args);
    command
}

pub fn success(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

pub fn failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        !output.status.success() && output.stdout.is_empty(),
        "{output:?}"
    );
    String::from_utf8(output.stderr).unwrap()
}

/// A folder whose data is this recorded database.
pub fn folder_with(dump: &str) -> Arc<TempDir> {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let data = folder.path().join("boomhall-data");
    std::fs::create_dir(&data).unwrap();
    let database = rusqlite::Connection::open(data.join("boomhall.db")).unwrap();
    database.execute_batch(dump).unwrap();
    folder
}

/// The settings for every listener.
pub const ALL: &[&str] = &["web=127.0.0.1:0", "ssh=127.0.0.1:0"];

pub struct Server {
    child: Child,
    pub address: SocketAddr,
    pub folder: Arc<TempDir>,
    others: OnceCell<[SocketAddr; 2]>,
    pub stdout: Receiver<String>,
    log: Receiver<String>,
}

impl Server {
    /// A server whose runs all have the same map.
    pub fn start(settings: &[&str]) -> Self {
        Self::start_in(Arc::new(tempfile::tempdir().unwrap()), settings)
    }

    pub fn with_all(settings: &[&str]) -> Self {
        Self::start(&[ALL, settings].concat())
    }

    pub fn start_in(folder: Arc<TempDir>, settings: &[&str]) -> Self {
        let args = ["serve", "--listen", "127.0.0.1:0", "--seed", "1"];
        let mut command = boomhall(folder.path(), &args);
        command.args(settings.iter().flat_map(|setting| ["--set", setting]));
        Self::spawn(folder, &mut command)
    }

    pub fn spawn(folder: Arc<TempDir>, command: &mut Command) -> Self {
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let stdout = lines(child.stdout.take().unwrap());
        let log = lines(child.stderr.take().unwrap());
        let Ok(ready) = stdout.recv_timeout(PATIENCE) else {
            child.kill().unwrap();
            panic!("{:?}: {:?}", child.wait(), log.iter().collect::<Vec<_>>());
        };
        let bound: SocketAddr = ready
            .strip_prefix("listening telnet ")
            .unwrap()
            .parse()
            .unwrap();
        let address = (Ipv4Addr::LOCALHOST, bound.port()).into();
        Self {
            child,
            address,
            folder,
            others: OnceCell::new(),
            stdout,
            log,
        }
    }

    /// For a server that was started with [`ALL`].
    fn others(&self) -> &[SocketAddr; 2] {
        self.others.get_or_init(|| {
            ["listening web ", "listening ssh "].map(|lead| {
                let line = self.stdout.recv_timeout(PATIENCE).unwrap();
                line.strip_prefix(lead).expect(&line).parse().unwrap()
            })
        })
    }

    pub fn web(&self) -> SocketAddr {
        self.others()[0]
    }

    pub fn ssh(&self) -> SocketAddr {
        self.others()[1]
    }

    /// The real client, before its other arguments.
    pub fn ssh_line(&self) -> String {
        let (port, known) = (self.ssh().port(), self.folder.path().join("known_hosts"));
        format!(
            "ssh -F /dev/null -p {port} -o IdentityAgent=none -o IdentityFile=none -o LogLevel=INFO \
             -o StrictHostKeyChecking=accept-new -o HostKeyAlias=boomhall -o UserKnownHostsFile='{}'",
            known.display()
        )
    }

    /// A player who has typed these lines.
    pub fn player(&self, lines: &[&str]) -> Player {
        let mut player = Player::connect(self.address);
        player.says(lines);
        player
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn stop(&mut self, signal: Signal) -> ExitStatus {
        kill_process(self.pid(), signal).unwrap();
        self.child.wait().unwrap()
    }

    /// Makes every write to a file fail, or work again.
    #[cfg(target_os = "linux")]
    pub fn fill_disk(&self, full: bool) {
        use rustix::process::{Resource, getrlimit, prlimit};

        let mut limit = getrlimit(Resource::Fsize);
        if full {
            limit.current = Some(0);
        }
        prlimit(Some(self.pid()), Resource::Fsize, limit).unwrap();
    }

    /// Starts a server that has stopped again, on its data.
    pub fn start_again(&mut self, settings: &[&str]) {
        *self = Self::start_in(Arc::clone(&self.folder), settings);
    }

    pub fn restart(&mut self, signal: Signal, settings: &[&str]) {
        self.stop(signal);
        self.start_again(settings);
    }

    /// A command on this server's data.
    pub fn command(&self, args: &[&str]) -> Command {
        boomhall(self.folder.path(), args)
    }

    pub fn run(&self, args: &[&str]) -> String {
        success(&mut self.command(args))
    }

    /// The same for a shell.
    pub fn shell(&self, args: &str) -> String {
        let (program, data) = (env!("CARGO_BIN_EXE_boomhall"), self.data());
        format!(
            "'{program}' --config /dev/null --data '{}' {args}",
            data.display()
        )
    }

    /// Runs a command whose words have single spaces between them.
    pub fn run_line(&self, line: &str) -> String {
        self.run(&Vec::from_iter(line.split(' ')))
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("boomhall-data")
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.data().join("boomhall.db")).unwrap()
    }

    pub fn sql(&self, statements: &str) {
        self.database().execute_batch(statements).unwrap();
    }

    /// The rows of a table, with a condition if any.
    pub fn count(&self, rows: &str) -> i64 {
        let query = format!("SELECT count(*) FROM {rows}");
        self.database()
            .query_row(&query, [], |row| row.get(0))
            .unwrap()
    }

    /// Waits until there are such rows.
    pub fn until_stored(&self, rows: &str) {
        until(rows, || self.count(rows) > 0);
    }

    /// Waits for a log line with this text, and returns the log up to it.
    pub fn logs(&self, text: &str) -> String {
        let mut log = String::new();
        while !log.contains(text) {
            let line = self.log.recv_timeout(PATIENCE);
            log += &line.unwrap_or_else(|_| panic!("no {text:?} in the log:\n{log}"));
            log.push('\n');
        }
        log
    }

    /// The rest of the log of a server that has stopped.
    pub fn last_words(&self) -> String {
        self.log.iter().map(|line| line + "\n").collect()
    }

    pub fn leaderboard(&self) -> Vec<serde_json::Value> {
        serde_json::from_str(&self.run(&["leaderboard", "--json"])).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lines(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = channel();
    let read = BufReader::new(pipe).lines().map_while(Result::ok);
    std::thread::spawn(move || read.for_each(|line| drop(sender.send(line))));
    lines
}
