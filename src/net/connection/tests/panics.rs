//! A panic costs the one session or run in which it happens.

use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::peer::Peer;
use crate::config::Limits;
use crate::games::{Kind, Playback};
use crate::hall::{Hall, Protocol, Refusal};
use crate::net::{Accepted, Listeners, Service, serve};
use crate::session::Session;
use crate::testing::{connect, hall, name};
use crate::util::now;

/// Telnet, but a session panics when it asks for its link's backlog, while it holds the
/// leaderboard's lock. Only a terminal's session asks, once it has had frames for a while.
struct Fragile(Arc<Hall>);

impl Service for Fragile {
    const PROTOCOL: Protocol = Protocol::Telnet;

    fn refusal(refusal: &Refusal) -> Vec<u8> {
        refusal.to_string().into()
    }

    async fn serve(self: Arc<Self>, stream: TcpStream, accepted: Accepted) {
        let session = Session::new(&self.0, connect(&self.0), now());
        let backlog = |_: &TcpStream| {
            let _held = self.0.results.leaderboard();
            panic!("on purpose")
        };
        let _ = serve(stream, backlog, None, session).await;
        drop(accepted.place);
    }
}

async fn ask(stream: &mut TcpStream, lines: &str, text: &str) {
    stream.write_all(lines.as_bytes()).await.unwrap();
    let mut got = Vec::new();
    while !String::from_utf8_lossy(&got).contains(text) {
        let read = tokio::time::timeout(Duration::from_secs(30), stream.read_buf(&mut got)).await;
        let so_far = String::from_utf8_lossy(&got);
        assert!(matches!(read, Ok(Ok(1..))), "{so_far}");
    }
}

#[tokio::test]
async fn a_session_that_panics_leaves_the_board_its_name_its_place_and_its_run() {
    let (hall, _folder) = hall(Limits::default());
    let mut config = crate::config::Config::default();
    config.limits.max_connections = 2;
    hall.apply(&config, Vec::new());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    Listeners::new(Arc::clone(&hall), CancellationToken::new())
        .listen(vec![listener], Fragile(hall));
    let connect = async || TcpStream::connect(address).await.unwrap();

    let (mut ada, mut bob) = (connect().await, connect().await);
    ask(&mut ada, "ada\nbeginner\nr2\n", "Steps: 2").await;
    let keys = b"mode keys\n\xff\xfd\x03\xff\xfd\x01bob\rbounce 1\r\rd";
    bob.write_all(keys).await.unwrap();
    let _ = bob.read_to_end(&mut Vec::new()).await;

    ask(&mut ada, "resign\n", "Rank: 1 of 1").await;
    ask(&mut ada, "scores\n", "Your rank is 1").await;
    ask(&mut connect().await, "bob\n", "Resumed").await;
}

#[tokio::test(start_paused = true)]
async fn a_run_whose_rules_panic_ends_with_what_it_had_and_verifies() {
    let mut ada = Peer::playing().await;
    let kind = Kind::named("bounce", "beginner", "classic").unwrap();
    let bob = (ada.hall.players)
        .enter(&connect(&ada.hall), &name("bob"), None, now())
        .unwrap();
    let run = bob.start(kind, false, now());
    bob.set_running(true, now());
    ada.wait(2000).await;
    bob.play(false, now(), |run| run.break_rules());
    ada.wait(1000).await;
    // This runs the ticks that are due, as a session that is unwinding would.
    drop(bob);
    ada.hall.settle();

    let (record, receipt) = run.visible(|it| (it.run.record(), it.receipt)).unwrap();
    assert_eq!(receipt.unwrap().standing.unwrap().rank, 1);
    assert_eq!(Playback::new(&record).unwrap().play_ms(), 2000);
    ada.send(b"\x1b[C").await;
    ada.shows("Steps: 1");
}
