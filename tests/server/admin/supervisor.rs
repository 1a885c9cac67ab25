//! What a server tells systemd, and takes from it. `tests/package` has the real one.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixDatagram;
use std::process::Command;
use std::sync::Arc;

use rustix::process::Signal;

use crate::support::{PATIENCE, Player, STUCK_WRITER, Server, boomhall};

struct Supervisor(UnixDatagram);

impl Supervisor {
    fn start() -> (Self, Server) {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        let socket = UnixDatagram::bind(folder.path().join("notify")).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let mut command = boomhall(folder.path(), &["--listen", "127.0.0.1:0"]);
        command
            .env("NOTIFY_SOCKET", folder.path().join("notify"))
            .env("WATCHDOG_USEC", "400000");
        (Self(socket), Server::spawn(folder, &mut command))
    }

    fn next(&self) -> String {
        let mut message = [0; 512];
        let length = self.0.recv(&mut message).unwrap();
        String::from_utf8_lossy(&message[..length]).into()
    }

    fn hears(&self, text: &str) -> String {
        let mut messages = (0..300).map(|_| self.next());
        messages.find(|message| message.contains(text)).expect(text)
    }
}

#[test]
fn systemd_hears_of_the_start_the_players_a_failing_disk_and_the_stop() {
    let (systemd, mut server) = Supervisor::start();
    assert_eq!(systemd.next(), "READY=1\n");
    let mut ada = server.player(&["ada", "beginner"]);
    systemd.hears("WATCHDOG=1\nSTATUS=1 player, 1 live game\n");
    server.sql("CREATE TRIGGER full BEFORE INSERT ON runs BEGIN SELECT raise(FAIL, 'full'); END");
    ada.say("resign");
    assert!(
        systemd
            .hears("RESULTS CANNOT BE SAVED")
            .contains("WATCHDOG=1")
    );
    server.sql("DROP TRIGGER full");
    systemd.hears("STATUS=1 player, 0 live games\n");
    rustix::process::kill_process(server.pid(), Signal::INT).unwrap();
    systemd.hears("STOPPING=1");
    assert!(ada.rest().contains("shutting down for a restart"));
    assert!(server.stop(Signal::TERM).success());
}

#[test]
fn a_stuck_writer_stops_feeding_the_watchdog() {
    let (systemd, server) = Supervisor::start();
    let mut ada = server.player(&["ada", "beginner"]);
    server.sql(STUCK_WRITER);
    ada.send(b"resign\n");
    // A busy machine can make one beat late, but only a stuck writer three in a row.
    let mut missed = 0;
    while missed < 3 {
        missed = if systemd.next().contains("WATCHDOG=1") {
            0
        } else {
            missed + 1
        };
    }
    assert_eq!(systemd.next(), "STATUS=the database's writer is stuck\n");
    server.player(&["bob"]).sees(&["Hello, bob"]);
}

#[test]
fn a_connection_made_between_two_servers_waits_on_the_handed_socket() {
    let (folder, socket) = (
        Arc::new(tempfile::tempdir().unwrap()),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let start = || {
        let mut command = Command::new("sh");
        let script = "LISTEN_FDS=1 LISTEN_PID=$$ exec \"$0\" --config /dev/null --web off --ssh off 3<&0 </dev/null";
        command
            .args(["-c", script, env!("CARGO_BIN_EXE_boomhall")])
            .env_clear();
        command
            .current_dir(folder.path())
            .stdin(OwnedFd::from(socket.try_clone().unwrap()));
        Server::spawn(Arc::clone(&folder), &mut command)
    };
    let mut first = start();
    assert_eq!(first.address, socket.local_addr().unwrap());
    first.player(&["ada", "beginner", "r1"]);
    first.stop(Signal::TERM);
    let mut early = Player::knock(first.address);
    let _second = start();
    early.greet();
    early.expect("ada", &["Resumed"]);
}

#[test]
fn closing_its_window_stops_a_server() {
    let folder = tempfile::tempdir().unwrap();
    let (pty, pts) = pty_process::blocking::open().unwrap();
    let args = [
        "--config=/dev/null",
        "--listen=127.0.0.1:0",
        "--web=off",
        "--ssh=off",
    ];
    let command = pty_process::blocking::Command::new(env!("CARGO_BIN_EXE_boomhall"));
    let mut child = command
        .args(args)
        .current_dir(folder.path())
        .spawn(pts)
        .unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(pty));
    assert!(lines.any(|line| line.unwrap().contains("listening telnet")));
    drop(lines);
    crate::support::until("the end", || child.try_wait().unwrap().is_some());
    assert!(child.wait().unwrap().success());
}
