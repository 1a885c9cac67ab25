//! The arrow keys, the cursor and the mouse in Find the Way.

use super::peer::Peer;

const RIGHT: &[u8] = b"\x1b[C";
const DOWN: &[u8] = b"\x1b[B";

async fn playing(kind: &str) -> Peer {
    let keys = format!("ada\r{kind}\r");
    Peer::silent().await.terminal(&keys).await
}

fn figure(peer: &Peer, label: &str) -> usize {
    let screen = peer.screen();
    let (_, rest) = screen.split_once(&format!("{label}: ")).expect(&screen);
    rest.split_whitespace().next().unwrap().parse().unwrap()
}

/// Lets time pass, and the commit of any setback in it.
async fn pass(peer: &mut Peer, millis: u64) {
    peer.wait(millis).await;
    peer.hall.settle();
    peer.wait(1).await;
}

/// Presses a key and holds it for two seconds, as a keyboard repeats it.
async fn hold(peer: &mut Peer, key: &[u8], delay: u64, gap: u64) {
    peer.send(key).await;
    pass(peer, delay).await;
    for _ in 0..2000 / gap {
        peer.send(key).await;
        pass(peer, gap).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_stop_holds_until_the_key_is_pressed_anew() {
    for (delay, gap) in [(30, 30), (250, 30), (500, 90), (660, 40)] {
        let mut peer = playing("advance clues").await;
        hold(&mut peer, RIGHT, delay, gap).await;
        pass(&mut peer, 1000).await;
        let first_clue = figure(&peer, "Steps");
        assert!(figure(&peer, "Near") > 0 && figure(&peer, "Lives") == 3);
        // Now the very first step is stopped, and the first repeat looks like a new press.
        hold(&mut peer, RIGHT, delay, gap).await;
        pass(&mut peer, 1000).await;
        assert_eq!(figure(&peer, "Steps"), first_clue + 1, "{delay} {gap}");
    }
}

#[tokio::test(start_paused = true)]
async fn every_tap_after_a_stop_is_a_step() {
    let mut peer = playing("advance logic").await;
    for tap in 1..=12 {
        peer.send(RIGHT).await;
        pass(&mut peer, 150).await;
        assert_eq!(figure(&peer, "Steps"), tap);
    }
    assert!(figure(&peer, "Guesses") > 0);
    peer.send(&[RIGHT, DOWN].concat()).await;
    pass(&mut peer, 150).await;
    assert_eq!((figure(&peer, "Row"), figure(&peer, "Column")), (2, 14));
}

#[tokio::test(start_paused = true)]
async fn the_mouse_and_the_cursor_go_and_flag() {
    let mut peer = playing("beginner logic").await;
    let click = b"\x1b[<0;3;3M\x1b[<0;3;3m";
    peer.send(&click.repeat(2)).await;
    peer.shows("Row: 2  Column: 2");
    peer.shows("You walk to 2,2");
    peer.send(b"\x1b[<2;11;6M\x1b[<2;11;6m").await;
    peer.shows("You flag 5,10.");
    peer.send(b"\x1b[<0;40;9M").await;
    peer.shows("No known way leads to 8,39.");

    peer.send(&[b" ", DOWN].concat()).await;
    peer.shows("3,2 is hidden, and safe");
    peer.send(b" ").await;
    peer.shows("You flag 3,2.");
    peer.send(b" \r").await;
    peer.shows("Row: 3  Column: 2");
    peer.send(b"  u1\r").await;
    peer.shows("Row: 2  Column: 2");
}

#[tokio::test(start_paused = true)]
async fn a_click_on_a_page_over_the_map_makes_no_move() {
    let mut peer = playing("beginner logic").await;
    peer.send(b"help\r\x1b[<0;3;3M\r").await;
    peer.shows("Steps: 0");
}
