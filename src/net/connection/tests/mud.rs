//! What a MUD client negotiates, and telnet's rarer commands.

use super::peer::{Peer, has};

const ASK_TYPE: &[u8] = b"\xff\xfa\x18\x01\xff\xf0";
const DO_BINARY: &[u8] = b"\xff\xfd\x00";
const WILL_GMCP: &[u8] = b"\xff\xfb\xc9";

/// A client that names its types in turn, and what it got for the last.
async fn with_flags(flags: u32) -> (Peer, String) {
    let (mut peer, mut got) = Peer::negotiated("Mudlet", 0xfd).await;
    assert!(has(&got, WILL_GMCP) && !has(&got, DO_BINARY));
    for name in ["ANSI-TRUECOLOR".into(), format!("MTTS {flags}")] {
        assert!(got.ends_with(ASK_TYPE));
        got = peer
            .send(&[b"\xff\xfa\x18\x00", name.as_bytes(), b"\xff\xf0"].concat())
            .await;
    }
    assert!(!has(&got, ASK_TYPE));
    (peer, String::from_utf8_lossy(&got).into())
}

#[tokio::test(start_paused = true)]
async fn only_a_client_that_says_so_gets_colour_in_its_lines() {
    let mut screens = Vec::new();
    for (flags, has_colour) in [(4, false), (5, true)] {
        let (mut peer, _) = with_flags(flags).await;
        let got = peer.send(b"ada\r\nbeginner\r\n").await;
        assert_eq!(got.contains(&0x1b), has_colour);
        assert!(got.ends_with(b"Move> \xff\xef") && !peer.is_full_screen());
        screens.push(peer.screen());
    }
    assert_eq!(screens[0], screens[1]);
}

#[tokio::test(start_paused = true)]
async fn the_screen_reader_flag_turns_speech_on() {
    let (mut peer, got) = with_flags(69).await;
    assert!(
        got.contains("Type your name") && !got.contains('#'),
        "{got}"
    );
    let got = peer.send(b"ada\r\nbeginner\r\ns\r\n").await;
    assert!(has(&got, b"At row 2, column 1") && !got.contains(&0x1b));
}

#[tokio::test(start_paused = true)]
async fn a_terminal_is_asked_for_eight_bits_and_for_its_type_only_once() {
    let (_, got) = Peer::negotiated("ansi", 0xfe).await;
    assert!(has(&got, DO_BINARY) && !has(&got, WILL_GMCP));
    assert!(!has(&got[1..], ASK_TYPE));
}

#[tokio::test(start_paused = true)]
async fn are_you_there_is_answered() {
    let mut peer = Peer::silent().await;
    let got = peer.send(b"\xff\xf6").await;
    assert_eq!(got, b"\r\n! Yes, Boomhall is here.\r\nYour name> ");
}
