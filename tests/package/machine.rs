//! A new Debian machine in a container, with real systemd and a network of its own.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};
use tempfile::TempDir;

use crate::player::Player;
use crate::waiting::until;
use crate::{run, target};

/// Of its folder, and so of the container.
const NAME: &str = "boomhall-test";

pub struct Machine {
    nspawn: Child,
    init: String,
    folder: TempDir,
}

impl Machine {
    /// From here on, this thread's loopback is the machine's.
    pub fn boot() -> Self {
        assert!(geteuid().is_root(), "this test must run as root");
        let folder = tempfile::tempdir_in(target()).unwrap();
        let root = folder.path().join(NAME);
        run(Command::new("cp").arg("-a").arg(debian()).arg(&root));
        let console = File::create(target().join("console.log")).unwrap();
        let mut command = Command::new("systemd-nspawn");
        command.args([
            "--private-network",
            "--register=no",
            "--keep-unit",
            "--console=pipe",
            "-b",
            "-D",
        ]);
        command
            .arg(root)
            .stdin(Stdio::piped())
            .stdout(console.try_clone().unwrap())
            .stderr(console);
        let (nspawn, init) = (command.spawn().unwrap(), String::new());
        let mut machine = Self {
            nspawn,
            init,
            folder,
        };
        let children = format!("/proc/{0}/task/{0}/children", machine.nspawn.id());
        until("systemd in the container", || {
            machine.init = fs::read_to_string(&children).unwrap().trim().into();
            let name = fs::read_to_string(format!("/proc/{}/comm", machine.init));
            name.is_ok_and(|name| name == "systemd\n")
        });
        machine.until("systemctl is-active multi-user.target");
        let network = File::open(format!("/proc/{}/ns/net", machine.init)).unwrap();
        move_into_link_name_space(network.as_fd(), Some(LinkNameSpaceType::Network)).unwrap();
        machine
    }

    /// Where one of its files is, seen from outside.
    pub fn path(&self, inside: &str) -> PathBuf {
        self.folder.path().join(NAME).join(&inside[1..])
    }

    fn command(&self, script: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args([
            "--target", &self.init, "--mount", "--pid", "--net", "--uts", "--ipc",
        ]);
        command.args(["sh", "-ec", &format!("exec 2>&1; cd /root; {script}")]);
        command
            .env_clear()
            .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        command
    }

    /// Runs a script as root, and returns all that it prints.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        run(&mut self.command(script))
    }

    #[track_caller]
    pub fn says(&self, script: &str, texts: &[&str]) {
        let said = self.sh(script);
        assert!(
            texts.iter().all(|text| said.contains(text)),
            "{script}: no {texts:?} in\n{said}"
        );
    }

    #[track_caller]
    pub fn until(&self, script: &str) {
        until(script, || {
            self.command(script).output().unwrap().status.success()
        });
    }

    /// A player who has typed these lines.
    pub fn player(&self, lines: &[&str]) -> Player {
        let mut player = self.knock(4000);
        player.greet();
        player.says(lines);
        player
    }

    pub fn knock(&self, port: u16) -> Player {
        Player::knock(([127, 0, 0, 1], port).into())
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let journal = self
                .command("journalctl -n 40 --no-pager")
                .output()
                .unwrap();
            eprintln!("{}", String::from_utf8_lossy(&journal.stdout));
        }
        // That shuts the container down in order.
        let _ = kill_process(Pid::from_child(&self.nspawn), Signal::TERM);
        let _ = self.nspawn.wait();
    }
}

/// It is made once, and kept for later runs.
fn debian() -> PathBuf {
    let (done, draft) = (target().join("bookworm"), target().join("bookworm.draft"));
    if !Path::exists(&done) {
        let _ = fs::remove_dir_all(&draft);
        let args = ["--variant=minbase", "--include=systemd,dbus", "bookworm"];
        run(Command::new("debootstrap").args(args).arg(&draft));
        fs::rename(draft, &done).unwrap();
    }
    done
}
