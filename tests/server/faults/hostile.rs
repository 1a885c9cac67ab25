//! Clients that misbehave cost bounded memory, and a player beside them is answered.
//! `cargo bench -- hostile` measures how promptly.

use std::time::Duration;

use futures::future::try_join_all;

use super::pests::{self, Habit, Way};
use crate::support::{PATIENCE, Server};

/// A rambler sends more than this, so none of it can be kept.
const MAX_GROWTH: usize = 6 << 20;
/// With the shortened limits, this stands for a byte a minute.
const DRIP: Duration = Duration::from_millis(100);

fn heap_bytes(server: &Server) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let (_, rest) = status.split_once("RssAnon:").unwrap();
    rest.split_whitespace()
        .next()
        .unwrap()
        .parse::<usize>()
        .unwrap()
        << 10
}

#[tokio::main(flavor = "current_thread")]
async fn pester(ways: &[Way], ports: [std::net::SocketAddr; 3]) {
    let pests = pests::all().into_iter().filter(|it| ways.contains(&it.way));
    let visits = pests.map(async |pest| {
        let times = match pest.habit {
            // Only the server can end these.
            Habit::NeverReads | Habit::Drips => usize::MAX,
            Habit::Rambles => MAX_GROWTH * 5 / 4,
            Habit::Floods => 512,
        };
        let visit = tokio::time::timeout(PATIENCE, pest.visit(ports, times, DRIP));
        (visit.await).unwrap_or_else(|_| panic!("{:?} on {:?} stays", pest.habit, pest.way))
    });
    try_join_all(visits).await.unwrap();
}

fn withstands(ways: &'static [Way]) {
    let server = Server::with_all(&[
        "bytes_per_second=100000000",
        "lines_per_second=100000",
        "name_timeout_seconds=3",
        "write_timeout_seconds=1",
    ]);
    let mut ada = server.player(&["ada", "beginner clues", "resign", "again"]);
    let (before, ports) = (
        heap_bytes(&server),
        [server.address, server.web(), server.ssh()],
    );
    let pests = std::thread::spawn(move || pester(ways, ports));
    while !pests.is_finished() {
        ada.expect("r, l", &["Steps: 2"]);
        ada.expect("resign", &["Run: "]);
        ada.expect("again", &["Steps: 0"]);
        let growth = heap_bytes(&server).saturating_sub(before);
        assert!(growth < MAX_GROWTH, "grew by {growth} bytes");
    }
    pests.join().unwrap();
}

#[test]
fn on_the_telnet_port() {
    withstands(&[Way::Telnet]);
}

#[test]
fn on_the_web_port() {
    withstands(&[Way::Http, Way::WebSocket]);
}

#[test]
fn on_the_ssh_port() {
    withstands(&[Way::SshPort, Way::SshShell]);
}
