//! Bounce at a terminal: pixels, the mouse, the title bar and the view.

use super::peer::{Peer, size};

const ASKED: &str = "±\x1b[6n";
const NARROW: &str = "\x1b[2;2R";
const MOUSE_ON: &str = "\x1b[?1002h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1002l\x1b[?1006l";
const TITLE_BACK: &str = "\x1b]2;\x07\x1b[23;2t";
const SKIN: Option<avt::Color> = Some(avt::Color::Indexed(220));

/// A terminal of some type that has chosen Bounce, and what it got for that.
async fn chooses(kind: &str) -> (Peer, String) {
    let (mut ada, _) = Peer::negotiated(kind, 0xfe).await;
    ada.send(b"\xff\xfd\x03\xff\xfd\x01ada\r").await;
    let got = ada.say("bounce 1\r").await;
    (ada, got)
}

async fn running() -> Peer {
    let (mut ada, _) = chooses("xterm-256color").await;
    ada.say(&format!("{NARROW}\r")).await;
    ada
}

/// Lets ticks pass, and returns what came with each.
pub async fn ticks(peer: &mut Peer, ticks: usize) -> Vec<String> {
    let mut frames = Vec::new();
    for _ in 0..ticks {
        frames.push(peer.text_after(40).await);
    }
    frames
}

fn has_blocks(text: &str) -> bool {
    text.contains('▀')
}

/// The first column and row of the player on the screen, and its width without the mouth.
fn player(peer: &Peer) -> Option<(usize, usize, usize)> {
    let mut cells = Vec::new();
    for (row, line) in peer.terminal.screen().visible_rows().enumerate() {
        for (col, cell) in line.cells().iter().enumerate() {
            let ink = cell.pen().foreground().filter(|_| cell.char() != ' ');
            if cell.pen().background() == SKIN || ink == SKIN {
                cells.push((col, row));
            }
        }
    }
    let cols = || cells.iter().map(|cell| cell.0);
    Some((cols().min()?, cells[0].1, cols().max()? - cols().min()? + 1))
}

#[tokio::test(start_paused = true)]
async fn half_blocks_go_only_where_they_show() {
    for (kind, answer, blocks) in [
        ("xterm-256color", Some(NARROW), true),
        ("xterm", Some(""), true),
        ("xterm", Some("\x1b[2;3R"), false),
        ("xterm-mono", None, false),
        ("vt100", None, false),
        ("ansi", None, false),
    ] {
        let (mut ada, mut got) = chooses(kind).await;
        assert_eq!(got.contains(ASKED), answer.is_some());
        assert!(!has_blocks(&got));
        got += &ada.say(answer.unwrap_or("")).await;
        got += &ada.text_after(500).await;
        ada.shows("porcupine");
        got += &ada.say("\r").await;
        assert_eq!(has_blocks(&got), blocks);
        assert_eq!(ada.screen().contains("@@@@@"), !blocks);
        assert!(!ada.screen().contains('±'));
        let is_basic = !kind.starts_with("xterm");
        let extras = [MOUSE_ON, "\x1b]2;"].map(|part| got.contains(part));
        assert_eq!(extras, [!is_basic; 2]);
        assert!(!is_basic || got.is_ascii());
    }
}

#[tokio::test(start_paused = true)]
async fn v_switches_to_letters_and_to_half_blocks_unless_they_do_not_show() {
    for (answer, blocks) in [(NARROW, true), ("\x1b[2;3R", false)] {
        let (mut ada, _) = chooses("vt100").await;
        assert!(ada.say("v").await.contains(ASKED));
        assert_eq!(has_blocks(&ada.say(answer).await), blocks);
        assert!(!has_blocks(&ada.say("v").await));
        ada.shows("@@@@@");
    }
    let (mut late, _) = chooses("xterm").await;
    assert!(has_blocks(&late.text_after(500).await));
    assert!(late.say("\x1b[2;3R").await.starts_with("\x1bW"));
    late.shows("@@@@@");
}

#[tokio::test(start_paused = true)]
async fn the_mouse_and_the_title_are_put_back_on_every_way_out() {
    for keys in [
        "\x03",
        "pmenu\r",
        "phelp\r",
        "pmode lines\r",
        "pquit\r",
        "stop",
        "idle",
    ] {
        let (mut ada, _) = chooses("xterm").await;
        let began = ada.say(&format!("{NARROW}\r")).await;
        let title = "\x1b]2;Bounce: 40 more points for level 2\x07";
        assert!(began.contains(MOUSE_ON) && began.contains(title));
        assert_eq!(began.matches("\x1b[22;2t").count(), 1);
        ada.shows("Goal: 40 more points for level 2");
        let got = match keys {
            "stop" => {
                ada.hall.connections.shut_down();
                ada.wait(1).await
            }
            "idle" => [ada.send(b"p").await, ada.wait(1_800_000).await].concat(),
            keys => ada.send(keys.as_bytes()).await,
        };
        let got = String::from_utf8_lossy(&got);
        let resets = [MOUSE_OFF, TITLE_BACK].map(|part| got.matches(part).count());
        assert_eq!(resets, [1; 2], "{keys}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_tick_is_a_frame_and_keys_add_none() {
    let mut ada = running().await;
    for _ in 0..25 {
        assert_eq!(ada.say("a").await, "");
        assert_ne!(ada.text_after(39).await, "");
    }
    ada.shows("Time: 59");
    assert_eq!(player(&ada).unwrap().0, 80 / 3 - 2, "the view follows");
}

#[tokio::test(start_paused = true)]
async fn a_drag_moves_the_player_and_goes_on_while_the_button_is_down() {
    let mut ada = running().await;
    assert_eq!(player(&ada), Some((37, 14, 6)));
    ada.say("\x1b[<0;40;17M\x1b[<32;35;17M\x1b[<0;30;17m").await;
    ticks(&mut ada, 40).await;
    assert_eq!(player(&ada).unwrap().0, 28);
    ada.say("\x1b[<32;60;17M").await;
    ticks(&mut ada, 9).await;
    assert_eq!(player(&ada).unwrap().0, 28, "no button is down");
    ada.say("\x1b[<0;1;17M").await;
    ticks(&mut ada, 150).await;
    assert!(player(&ada).unwrap().0 < 6, "at the wall");
}

#[tokio::test(start_paused = true)]
async fn the_wheel_zooms_and_the_arrows_pan_with_no_trace_in_the_run() {
    let mut ada = running().await;
    for (keys, expected) in [
        ("\x1b[<64;1;1M+", Some((35, 10))),
        ("\x1b[<65;1;1M-\x1b[C", Some((27, 6))),
        (&"\x1b[C".repeat(99), None),
        (&"\x1b[<65;1;1M".repeat(99), Some((33, 2))),
    ] {
        ada.say(keys).await;
        ticks(&mut ada, 1).await;
        assert_eq!(player(&ada).map(|at| (at.0, at.2)), expected, "{keys:?}");
    }
    ada.ask("qy").await;
    ada.send(b"mode json\r").await;
    let answer = ada.say("{\"cmd\":\"state\"}\n").await;
    assert!(answer.contains("\"x\":102.0,\"y\":3.5"), "{answer}");
}

#[tokio::test(start_paused = true)]
async fn broken_reports_and_extreme_windows_are_harmless() {
    let mut ada = running().await;
    ada.send(b"\x1b[<0;99999999999;99999m\x1b[<;;M\x1b[<0;1\x1b[M\x22pq\x1b[<65535;0;0M")
        .await;
    ticks(&mut ada, 20).await;
    assert_eq!(player(&ada), Some((37, 14, 6)));
    ada.say("\x1b[<0;65535;65535M\x1b[<0;65535;65535m").await;
    ticks(&mut ada, 9).await;
    assert!(player(&ada).unwrap().0 > 40 && !ada.screen().contains("does nothing"));

    let huge = b"\xff\xfa\x1f\xff\xff\xff\xff\xff\xff\xff\xff\xff\xf0".to_vec();
    for (window, cols, rows) in [
        (huge, 250, 80),
        (size(131, 41).into(), 131, 41),
        (size(80, 23).into(), 80, 23),
    ] {
        ada.terminal.resize(cols + 5, rows + 5);
        ada.send(&window).await;
        let screen = ada.terminal.screen();
        let painted = |row| {
            let cells = screen.row(row).unwrap().cells().iter();
            cells.filter(|c| c.pen().background().is_some()).count()
        };
        assert_eq!([1, rows - 2, rows - 1].map(painted), [cols, cols, 0]);
        assert!(screen.row(rows - 1).unwrap().text().contains("q: give up"));
    }
    let small = ada.send(&size(1, 1)).await;
    assert!(String::from_utf8_lossy(&small).contains(MOUSE_OFF));
    ada.send(&size(0, 0)).await;
    ada.shows("PAUSED");
}

#[tokio::test(start_paused = true)]
async fn a_link_that_large_frames_would_fill_is_held_back_at_once() {
    let mut ada = running().await;
    let mut sent = 0;
    for cols in 200..210 {
        ada.clog(sent);
        sent += ada.send(&size(cols, 80)).await.len();
    }
    assert!((32_000..96_000).contains(&sent), "{sent}");
    ada.wait(3000).await;
    ada.clog(0);
    ada.terminal.resize(209, 80);
    ada.wait(100).await;
    ada.shows("Your connection stalled");
}

#[tokio::test(start_paused = true)]
async fn a_watcher_and_a_replay_have_a_view_of_their_own() {
    let mut ada = running().await;
    let mut watcher = ada.terminal("\rwatch ada\r").await;
    watcher.say(&format!("{NARROW}+\x1b[C")).await;
    watcher.shows("LIVE");
    assert_eq!([&ada, &watcher].map(|peer| player(peer).unwrap().2), [6, 8]);
    ada.say("a ").await;
    ticks(&mut ada, 10).await;
    watcher.wait(1).await;
    assert!(player(&watcher).unwrap().1 < 9);
    let lines = ada.beside("\nwatch ada\n").await;
    lines.shows("@@@@@");

    ada.ask("presign\r").await;
    ada.shows("Run: 1");
    ada.ask("replay\r").await;
    ada.say(" \x1b[H\x1b[<64;1;1M").await;
    assert_eq!(player(&ada).unwrap().2, 8);
    ada.say("\x1b[C+").await;
    ada.shows("REPLAY 6 of 10");
    ada.shows("speed 2x");

    ada.say("quit\r").await;
    watcher.wait(3000).await;
    watcher.terminal.resize(100, 30);
    watcher.send(&size(100, 30)).await;
    assert_eq!(watcher.screen().lines().nth(27), Some("ada has left."));
}

#[tokio::test(start_paused = true)]
async fn asking_for_whole_frames_counts_against_the_rate() {
    let first = Peer::connect(crate::config::Limits {
        lines_per_second: 10,
        ..Default::default()
    });
    let mut ada = first.terminal("ada\rbounce 1\r").await;
    ada.wait(5000).await;
    let mut frames = 0;
    for cols in (100..=101).cycle().take(40) {
        frames += usize::from(ada.send(&size(cols, 40)).await.len() > 4096);
    }
    assert!((20..30).contains(&frames), "{frames}");
}
