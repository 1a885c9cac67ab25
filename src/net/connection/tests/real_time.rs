//! Bomberman alone at a terminal.

use super::peer::Peer;
use crate::config::Limits;

async fn at_title() -> Peer {
    let first = Peer::silent().await;
    first.terminal("ada\rbomberman beginner\r").await
}

async fn running() -> Peer {
    let mut ada = at_title().await;
    ada.say("\r").await;
    ada
}

fn column(peer: &Peer) -> usize {
    peer.screen().lines().nth(3).unwrap().find('@').unwrap() / 2
}

/// Checks that the differences have added up to the whole picture.
async fn assert_whole(peer: &mut Peer) {
    let patched = peer.screen();
    assert!(peer.say("\x0c").await.contains("\x1b[H\x1b[J"));
    assert_eq!(peer.screen(), patched);
}

#[tokio::test(start_paused = true)]
async fn the_title_waits_for_enter_and_leaving_it_leaves_no_run() {
    let mut ada = at_title().await;
    ada.shows("lay a bomb");
    assert_eq!(ada.text_after(200_000).await, "");
    ada.say("menu\r").await;
    assert!(!ada.screen().contains("Your run waits"));
    ada.say("bomberman advance\r\r").await;
    ada.wait(2000).await;
    ada.shows("Lives: 3   Score: 0        Time: 118    Floor: 1 of 50    Enemies: 4");
    assert!(!ada.screen().contains("> ") && !ada.terminal.cursor().visible);
    ada.say("\x03").await;
    assert!(ada.terminal.cursor().visible && !ada.is_full_screen());
}

#[tokio::test(start_paused = true)]
async fn a_key_shows_at_once_and_only_changes_are_sent() {
    let mut ada = running().await;
    let step = ada.say("d").await;
    assert!(column(&ada) == 2 && step.len() < 50, "{step:?}");
    assert_eq!(ada.say("wwsdd").await, "", "walls, and too soon");
    let heard = ada.text_after(700).await;
    assert_eq!(heard, "", "the enemies' first step is at 0.75");
    assert_ne!(ada.text_after(50).await, "");
    assert_whole(&mut ada).await;
}

#[tokio::test(start_paused = true)]
async fn a_held_key_or_a_flood_keeps_to_the_speed_limit() {
    for keys in ["d".into(), "D\x1b[C\x1bOC".repeat(200)] {
        let mut ada = running().await;
        for _ in 0..24 {
            ada.say(&keys).await;
            ada.wait(29).await;
        }
        assert_eq!(column(&ada), 1 + 750 / 150);
        ada.wait(400).await;
        assert!(column(&ada) <= 7, "no keys have piled up");
    }
}

#[tokio::test(start_paused = true)]
async fn strange_keys_and_half_a_sequence_are_harmless() {
    let mut ada = running().await;
    ada.send(b"x\r\x7f\x1b[99~\x00\xc3\x28\x1b[").await;
    ada.shows("That key does nothing here.");
    ada.wait(3000).await;
    ada.say("d").await;
    assert!(column(&ada) == 2 && !ada.screen().contains("does nothing"));
    assert_whole(&mut ada).await;
}

#[tokio::test(start_paused = true)]
async fn a_pause_a_small_window_and_a_dropped_connection_stop_the_clock() {
    let mut ada = running().await;
    ada.say("p").await;
    assert_eq!(ada.text_after(200_000).await, "");
    ada.say("help\r").await;
    ada.shows("IN REAL TIME");
    ada.say("\rp").await;
    ada.wait(1800).await;
    ada.shows("Time: 119");
    ada.send(&super::peer::size(40, 10)).await;
    ada.wait(9000).await;
    ada.send(&super::peer::size(80, 24)).await;
    ada.shows("PAUSED");
    ada.say("\rb").await;
    ada.wait(1000).await;

    let mut other = ada.beside("").await;
    drop(ada);
    other.wait(60_000).await;
    let answer = other.say("ada\nd\n").await;
    assert_eq!(answer.matches("\r\nFor real time, use telnet").count(), 2);
    other.say("quit\n").await;
    let mut ada = other.terminal("ada\r").await;
    ada.wait(9000).await;
    for text in ["Resumed", "Time: 118", "##@2", "Paused>"] {
        ada.shows(text);
    }
    ada.say("\r").await;
    ada.wait(1300).await;
    ada.shows("Lives: 2");
}

#[tokio::test(start_paused = true)]
async fn a_slow_link_skips_frames_and_its_keys_still_act() {
    let mut ada = running().await;
    ada.clog(9000);
    ada.wait(1300).await;
    for step in 1..=6 {
        ada.clog(9000 - step);
        assert_eq!(ada.say("d").await + &ada.text_after(400).await, "");
    }
    ada.clog(0);
    let frame = ada.text_after(100).await;
    assert_eq!((frame.matches("@@").count(), column(&ada)), (1, 7));
    ada.shows("Time: 117");
    assert_whole(&mut ada).await;
}

#[tokio::test(start_paused = true)]
async fn a_dead_link_pauses_the_run_frees_the_name_and_is_dropped() {
    for comes_back in [true, false] {
        let mut ada = running().await;
        ada.clog(9000);
        ada.wait(20_000).await;
        if comes_back {
            let again = ada.terminal("ada\r").await;
            again.shows("Time: 117");
        }
        assert_eq!(ada.task.await.unwrap().is_ok(), comes_back);
    }
}

#[tokio::test(start_paused = true)]
async fn q_always_asks_first() {
    let mut ada = running().await;
    ada.say("qqq").await;
    ada.shows("Give up this run?");
    ada.say("npq\r").await;
    ada.shows("Give up this run?");
    ada.ask("y").await;
    ada.shows("Points: 0");
    ada.say("again\r\r").await;
    for key in "ddssbwwaww".chars() {
        ada.say(&key.to_string()).await;
        ada.wait(400).await;
    }
    ada.say("q").await;
    ada.shows("Give up this run?");
    assert_eq!(ada.text_after(9000).await, "");
    ada.say("a").await;
    assert_ne!(ada.text_after(1000).await, "");
    ada.ask("qy").await;
    ada.shows("You give up. GAME OVER");
    ada.shows("Points: 10");
}

#[tokio::test(start_paused = true)]
async fn a_run_that_a_tick_ends_is_stored_watched_and_replayed() {
    let mut ada = running().await;
    let mut watcher = ada.terminal("\rwatch ada\r").await;
    let board = |peer: &Peer| {
        let screen = peer.screen();
        let rows = screen.lines().take(20).map(|row| format!("{row:36.36}"));
        rows.collect::<Vec<_>>()
    };
    while !ada.screen().contains("Lives: 0") {
        assert_eq!(board(&watcher), board(&ada));
        ada.ask("b").await;
        ada.wait(120).await;
        ada.hall.settle();
        ada.wait(126).await;
        watcher.wait(1).await;
        ada.wait(1).await;
    }
    ada.shows("Run: 1");
    ada.say("bdd ").await;
    let screen = ada.screen();
    assert!(screen.ends_with("quit>\n"), "late moves are no typing");
    let ending = board(&ada);
    watcher.wait(500).await;
    watcher.shows("ada: GAME OVER");
    ada.ask("replay\r").await;
    ada.wait(2010).await;
    ada.shows("REPLAY 40 of");
    ada.say("\x1b[C").await;
    ada.shows("REPLAY 45 of");
    ada.say("++++ ").await;
    ada.wait(1000).await;
    assert_eq!(board(&ada), ending);
}

#[tokio::test(start_paused = true)]
async fn the_limit_on_moves_is_not_for_a_game_with_a_clock() {
    let mut ada = Peer::connect(Limits {
        max_moves_per_run: 10,
        ..Limits::default()
    });
    let answer = ada.say("ada\nbomberman 1\nwwwwwwwwwwww\n").await;
    assert!(answer.contains("Time: 117"), "{answer}");
}

#[tokio::test(start_paused = true)]
async fn another_scripts_letters_are_the_keys_that_they_sit_on() {
    for (right, left, tips, quit) in [
        ("в", "Ф", "ц ф ы в or arrows", "йнй\r"),
        ("δ", "α", "ς α σ δ or arrows", ";\r"),
        ("ג", "ש", "ש ד ג or arrows", "/\r"),
        ("ｄ", "ａ", "w a s d or arrows", "qy"),
    ] {
        let mut ada = running().await;
        ada.say(right).await;
        assert_eq!(column(&ada), 2, "{right}");
        ada.wait(200).await;
        ada.say(left).await;
        assert_eq!(column(&ada), 1, "{left}");
        let screen = ada.screen().replace('\u{200e}', "");
        assert!(screen.contains(tips), "{screen}");
        ada.ask(quit).await;
        ada.shows("Points: 0");
    }
}

#[tokio::test(start_paused = true)]
async fn azerty_is_chosen_at_the_question_and_remembered() {
    let mut ada = running().await;
    ada.say("dq").await;
    ada.shows("If your keyboard is AZERTY, press z");
    ada.say("z").await;
    ada.wait(200).await;
    ada.say("q").await;
    assert_eq!(column(&ada), 1);
    ada.shows("z q s d or arrows: move   b or Space: bomb   p: pause   a: give up");
    ada.say("pquit\r").await;

    let mut ada = ada.terminal("ada\rhelp\r").await;
    ada.shows("z q s d or the arrows move");
    ada.say("layout dvorak\r\re").await;
    ada.wait(200).await;
    assert_eq!(column(&ada), 2);
    let bob = ada.terminal("bob\rbomberman 1\r").await;
    bob.shows("w a s d, arrows");
}
