//! Commands that a signal ends.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Server, Terminal, until};

fn drafts(folder: &Path) -> usize {
    let names = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    names
        .filter(|name| name.to_string_lossy().contains("draft"))
        .count()
}

fn stopped_with_a_backup() -> Server {
    let mut server = Server::start(&[]);
    server.player(&["ada", "beginner", "r2", "resign"]);
    server.run(&["backup", "one"]);
    server.stop(Signal::TERM);
    server
}

/// Starts a restore from a pipe, which stays half done until its input is closed.
fn half_restore(server: &Server, command: &mut Command) -> Child {
    let child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let backup = fs::read(server.folder.path().join("one")).unwrap();
    child.stdin.as_ref().unwrap().write_all(&backup).unwrap();
    until("a draft", || drafts(&server.data()) > 0);
    child
}

/// Returns the signal that it died of.
fn end(mut child: Child, signal: Signal) -> Option<i32> {
    let _input = child.stdin.take();
    kill_process(Pid::from_child(&child), signal).unwrap();
    child.wait().unwrap().signal()
}

#[test]
fn a_restore_leaves_no_draft_and_the_next_start_clears_a_killed_ones() {
    let mut server = stopped_with_a_backup();
    for (signal, left) in [(Signal::TERM, 0), (Signal::KILL, 1)] {
        let restore = half_restore(&server, &mut server.command(&["restore", "/dev/stdin"]));
        assert_eq!(end(restore, signal), Some(signal.as_raw()));
        assert_eq!(drafts(&server.data()), left);
    }
    server.start_again(&[]);
    assert_eq!((drafts(&server.data()), server.leaderboard().len()), (0, 1));
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let server = stopped_with_a_backup();
    let script = format!("trap '' HUP; exec {}", server.shell("restore /dev/stdin"));
    let mut restore = half_restore(&server, Command::new("sh").args(["-c", &script]));
    kill_process(Pid::from_child(&restore), Signal::HUP).unwrap();
    assert!(restore.wait().unwrap().success());
}

#[test]
fn a_backup_leaves_no_draft() {
    let server = stopped_with_a_backup();
    // Checking this index takes far longer than the test.
    server.sql(
        "CREATE TABLE slow (size);
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
         INSERT INTO slow SELECT 0 FROM n;
         CREATE INDEX slowly ON slow (length(hex(zeroblob(size + 1))));
         PRAGMA writable_schema = ON;
         UPDATE sqlite_schema
         SET sql = replace(sql, 'length(hex(zeroblob(size + 1)))', 'min(2, length(hex(zeroblob(size + 999999))))')",
    );
    let backup = server.command(&["backup", "two"]).spawn().unwrap();
    until("a draft", || drafts(server.folder.path()) > 0);
    assert_eq!(end(backup, Signal::TERM), Some(Signal::TERM.as_raw()));
    assert_eq!(drafts(server.folder.path()), 0);
    assert!(!server.folder.path().join("two").exists());
}

#[test]
fn a_full_screen_command_puts_the_terminal_back() {
    let server = stopped_with_a_backup();
    server.run(&["tournament", "create", "7b"]);
    let pid = server.folder.path().join("pid");
    for (command, signal) in [
        ("replay 1", Signal::TERM),
        ("tournament board 7b", Signal::HUP),
    ] {
        let mut terminal = Terminal::run(&format!(
            "before=$(stty -g); sh -c \"echo \\$\\$ >'{}'; exec {}\"; \
             [ \"$before\" = \"$(stty -g)\" ] && echo ended cooked || echo ended raw; cat",
            pid.display(),
            server.shell(command)
        ));
        terminal.wait_until("a full screen", Terminal::is_full_screen);
        let pid = fs::read_to_string(&pid).unwrap().trim().parse().unwrap();
        kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
        terminal.wait_for("ended ");
        terminal.wait_for("ended cooked");
        assert!(!terminal.is_full_screen());
    }
}

#[test]
fn a_server_that_waits_for_its_folder_stops_when_told() {
    let server = stopped_with_a_backup();
    let folder = File::open(server.data()).unwrap();
    folder.lock().unwrap();
    let mut serve = server.command(&["--listen", "127.0.0.1:0"]);
    let mut waiting = serve.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("waiting for another command")));
    kill_process(Pid::from_child(&waiting), Signal::TERM).unwrap();
    until("the stop", || waiting.try_wait().unwrap().is_some());
    assert!(waiting.wait().unwrap().success());
}
