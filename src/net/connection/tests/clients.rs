//! The handshake, the terminal and every time limit.

use std::io;

use tokio::io::AsyncWriteExt;

use super::peer::{Peer, WILL_ECHO, has, prompts, size};
use crate::config::Limits;
use crate::net::Ending;
use crate::session::Session;
use crate::testing::{connect, hall};
use crate::util::now;

const DO_NAWS: &[u8] = b"\xff\xfd\x1f";
const ASK_CURSOR: &[u8] = b"\x1b[6n";
const START: &[u8] = b"ada\nboom\nbeginner\n";

#[tokio::test(start_paused = true)]
async fn a_script_gets_no_negotiation_and_no_probe() {
    let mut peer = Peer::connect(Limits::default());
    let mut got = peer.wait(90).await;
    assert!(has(&got, b"Type your name") && prompts(&got) == 0);
    got.extend(peer.send(b"a").await);
    got.extend(peer.wait(5000).await);
    got.extend(peer.send(b"da\n").await);
    assert!(got.is_ascii() && !got.contains(&0x1b));
    assert!(has(&got, b"Hello, ada") && prompts(&got) == 2);
}

#[tokio::test(start_paused = true)]
async fn a_silent_client_is_asked_for_its_size_under_the_prompt() {
    let mut peer = Peer::connect(Limits::default());
    peer.wait(99).await;
    assert_eq!(peer.wait(2).await, [DO_NAWS, b"\rYour name> "].concat());
    let mut got = peer.send(b"\xff\xfc\x1fada\r\n").await;
    got.extend(peer.wait(5000).await);
    assert!(got.is_ascii() && !got.contains(&0x1b) && got.ends_with(b"Game> "));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_negotiates_first_is_answered_and_prompted_once() {
    let mut peer = Peer::connect(Limits::default());
    let mut got = peer.send(b"\xff\xfb\x1f\xff\xfd\x01").await;
    got.extend(peer.wait(5000).await);
    assert!(has(&got, DO_NAWS) && has(&got, b"\xff\xfc\x01"));
    assert_eq!(prompts(&got), 1);
}

#[tokio::test(start_paused = true)]
async fn a_mud_client_gets_marked_prompts_and_never_echo() {
    for (kind, eor, end) in [
        ("xterm", 0xfd, &b"> \xff\xef"[..]),
        ("Mudlet", 0xfe, b"> "),
        ("dumb", 0xfe, b"> "),
    ] {
        let (mut peer, mut got) = Peer::negotiated(kind, eor).await;
        got.extend(peer.send(b"\xff\xfd\x03\xff\xfd\x01ada\r\n").await);
        assert!(got.ends_with(end), "{kind}");
        assert!(!has(&got, WILL_ECHO) && !got.contains(&0x1b), "{kind}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_takes_back_echo_gets_lines_again() {
    let mut peer = Peer::playing().await;
    assert!(peer.send(b"\xff\xfe\x01").await.ends_with(b"Move> "));
    assert!(!peer.is_full_screen());
}

#[tokio::test(start_paused = true)]
async fn raw_netcat_is_found_by_a_lone_key_and_keeps_that_key() {
    let mut peer = Peer::silent().await;
    assert_eq!(peer.send(b"a").await, b"");
    assert!(has(&peer.wait(60).await, ASK_CURSOR));
    peer.send(b"\x1b[24;80Rda\r").await;
    assert!(peer.is_full_screen());
    peer.shows("Hello, ada");
    assert_eq!(peer.send(b"\x1b[1;2R").await, b"", "Shift-F3 is no size");
    assert!(has(&peer.send(b"\x0c").await, ASK_CURSOR));
    peer.send(b"\x1b[10;40R").await;
    peer.shows("too small: 40 by 10");
    peer.send(b"\x03").await;
    assert!(!peer.is_full_screen());
    assert_eq!(peer.task.await.unwrap().unwrap().ending, Ending::Quit);
}

#[tokio::test(start_paused = true)]
async fn the_terminal_is_probed_at_most_once_and_never_after_mode_lines() {
    for (first, probes) in [(&b"help\n"[..], 1), (b"mode lines\n", 0)] {
        let mut peer = Peer::silent().await;
        peer.send(first).await;
        let mut seen = 0;
        for key in b"ada\nb" {
            peer.send(&[*key]).await;
            seen += usize::from(has(&peer.wait(100).await, ASK_CURSOR));
        }
        assert_eq!(seen, probes);
    }
}

#[tokio::test(start_paused = true)]
async fn the_mode_can_be_set_by_hand() {
    let mut peer = Peer::connect(Limits::default());
    assert!(has(&peer.send(b"mode keys\r\n").await, WILL_ECHO));
    peer.send(b"\xff\xfd\x03\xff\xfd\x01ad").await;
    assert!(peer.is_full_screen());
    peer.shows("Your name> ad");
    let got = peer.send(b"\x15MODE  Lines\r\0").await;
    assert!(has(&got, b"\xff\xfc\x01") && has(&got, b"\xff\xfc\x03"));
    assert!(!peer.is_full_screen() && got.ends_with(b"Your name> "));
}

#[tokio::test(start_paused = true)]
async fn arrows_step_on_an_empty_line_and_edit_any_other() {
    let mut peer = Peer::playing().await;
    let got = peer.send(b"\x1b[C").await;
    let is_coloured = has(&got, b";33m");
    assert!(got.len() < 400 && is_coloured, "a coloured difference");
    peer.send(b"\x1bOBr3\x1b[Dight ").await;
    peer.shows("Steps: 2");
    peer.shows("Move> right 3");
    assert_eq!(peer.terminal.cursor().col, "Move> right ".len());
    peer.send(b"\r\0").await;
    peer.shows("|*...@*");
}

#[tokio::test(start_paused = true)]
async fn menus_take_arrows_and_enter() {
    let mut peer = Peer::playing().await;
    peer.send(b"r1\rmenu\r").await;
    peer.shows("Your run waits");
    peer.send(b"\r").await;
    peer.shows("Resumed");
    let (mut peer, _) = Peer::negotiated("vt100", 0xfe).await;
    peer.send(b"\xff\xfd\x03help\r\r").await;
    peer.shows("Type your name");
    peer.send(b"\r\r\x1b[A\x1b[A\r").await;
    peer.shows("intermediate logic");
}

#[tokio::test(start_paused = true)]
async fn half_an_escape_sequence_is_forgotten() {
    let mut peer = Peer::playing().await;
    peer.send(b"\x1b").await;
    peer.wait(100).await;
    peer.send(b"[C\x1b]").await;
    peer.wait(600).await;
    peer.send(b"r2\r").await;
    peer.shows("Steps: 3");
}

#[tokio::test(start_paused = true)]
async fn a_small_window_gets_a_message_and_a_resize_redraws() {
    let mut peer = Peer::playing().await;
    let before = peer.screen();
    for (cols, rows) in [(79, 24), (80, 22), (20, 9), (2, 2), (1, 1)] {
        peer.terminal.resize(cols.into(), rows.into());
        peer.send(&[&size(cols, rows)[..], b"\x1b[Cx\x7f"].concat())
            .await;
        assert!(cols < 20 || peer.screen().replace('\n', " ").contains("too small"));
    }
    for (cols, rows) in [(200, 60), (0, 0)] {
        peer.terminal.resize(80, 24);
        peer.send(&size(cols, rows)).await;
        assert_eq!(peer.screen(), before, "no step was taken blind");
    }
    peer.terminal.resize(80, 23);
    peer.send(&size(80, 23)).await;
    peer.shows("like: right 5\nMove>");
    peer.shows("+1---5");
}

#[tokio::test(start_paused = true)]
async fn every_ending_gives_the_terminal_back() {
    for (input, millis, last_words) in [
        (&b"quit\r"[..], 1, "Goodbye"),
        (b"\x03", 1, "Goodbye"),
        (b"\x04", 1, "Goodbye"),
        (b"", 1_800_000, "! You were idle"),
        (b"", 0, "! The server is shutting down"),
    ] {
        let mut peer = Peer::playing().await;
        if millis == 0 {
            peer.hall.connections.shut_down();
        }
        peer.send(input).await;
        peer.wait(millis).await;
        peer.shows(last_words);
        assert!(!peer.is_full_screen() && peer.terminal.cursor().visible);
        assert!(peer.task.is_finished());
    }
}

#[tokio::test(start_paused = true)]
async fn an_interrupt_answers_the_timing_mark_before_the_goodbye() {
    let mut peer = Peer::silent().await;
    let got = peer.send(b"\xff\xf4").await;
    assert_eq!(got, b"\xff\xfc\x06\r\nGoodbye!\r\n");
}

#[tokio::test(start_paused = true)]
async fn typing_does_not_extend_the_time_for_a_name() {
    let mut peer = Peer::silent().await;
    peer.wait(299_000).await;
    assert!(peer.send(b"help\n").await.ends_with(b"> "));
    let expected = "\r\n! No name was given in 5 minutes. Connect again to play.\r\n";
    assert_eq!(peer.text_after(1000).await, expected);
}

#[tokio::test(start_paused = true)]
async fn an_idle_player_is_warned_and_then_let_go() {
    let mut peer = Peer::connect(Limits::default());
    let warning =
        "\r\n! Still there? You will be disconnected in 1 minute. Press Enter to stay.\r\nMove> ";
    for line in [START, b"\n"] {
        peer.send(line).await;
        assert_eq!(peer.text_after(1_739_000).await, "");
        assert_eq!(peer.text_after(2000).await, warning);
    }
    peer.send(b"\xff\xf1").await;
    let heard = peer.text_after(58_000).await;
    assert_eq!(heard, "", "a keep-alive is no input");
    let heard = peer.text_after(2000).await;
    assert!(heard.contains("! You were idle for 30 minutes"));
}

#[tokio::test(start_paused = true)]
async fn a_fast_sender_is_slowed_and_loses_no_line() {
    let mut peer = Peer::connect(Limits {
        lines_per_second: 10,
        ..Limits::default()
    });
    let got = peer.send("!\n".repeat(100).as_bytes()).await;
    assert_eq!(prompts(&got), 1 + 51);
    assert_eq!(prompts(&peer.wait(2050).await), 20);
    assert_eq!(prompts(&peer.wait(9000).await), 29);
}

#[tokio::test(start_paused = true)]
async fn bytes_that_make_no_line_are_slowed_too() {
    let mut peer = Peer::connect(Limits {
        bytes_per_second: 1000,
        ..Limits::default()
    });
    let got = peer.send(&[&[b'x'; 9000][..], b"\nada\n"].concat()).await;
    assert!(has(&got, b"the limit is 1024 bytes"));
    assert_eq!(peer.text_after(3500).await, "");
    assert!(peer.text_after(1000).await.contains("Hello, ada"));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_never_reads_is_dropped() {
    let mut peer = Peer::connect(Limits::default());
    let began = now();
    let lines = "help\n".repeat(500);
    peer.stream.write_all(lines.as_bytes()).await.unwrap();
    let error = peer.task.await.unwrap().unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::TimedOut);
    assert_eq!((now() - began).as_secs(), 30);
}

#[tokio::test(start_paused = true)]
async fn a_sender_who_never_pauses_cannot_put_a_deadline_off() {
    let (hall, _folder) = hall(Limits {
        bytes_per_second: 1_000_000_000,
        name_timeout_seconds: 1,
        ..Limits::default()
    });
    let session = Session::new(&hall, connect(&hall), now());
    let endless = tokio::io::join(tokio::io::repeat(b'a'), tokio::io::sink());
    let served = tokio::spawn(crate::net::serve(endless, |_| 0, None, session));
    for _ in 0..50 {
        tokio::time::advance(std::time::Duration::from_millis(100)).await;
    }
    assert!(served.is_finished());
}
