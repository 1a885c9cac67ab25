//! The pace of watching and of replays.

use super::peer::{Peer, prompts};
use crate::config::Limits;

async fn ada_playing() -> Peer {
    let mut ada = Peer::connect(Limits::default());
    ada.say("ada\nbeginner\n").await;
    ada
}

#[tokio::test(start_paused = true)]
async fn a_watcher_skips_frames_and_always_gets_the_last() {
    let mut ada = ada_playing().await;
    let mut watcher = ada.beside("\nwatch ada\n").await;
    for _ in 0..20 {
        ada.say("r\nl\n").await;
    }
    let frames = watcher.text_after(1000).await;
    let start = "\r\n! You are watching ada.\r\n+1---5";
    assert!(frames.starts_with(start), "{frames}");
    assert!(frames.contains("Steps: 40") && prompts(frames.as_bytes()) == 1);
    ada.say("secret\nhelp\nup 9\nwho\n").await;
    assert_eq!(watcher.text_after(1000).await, "", "only moves make frames");
}

#[tokio::test(start_paused = true)]
async fn a_watcher_that_never_reads_is_dropped_and_delays_no_answer() {
    let mut ada = ada_playing().await;
    let deaf = ada.beside("\nwatch ada\n").await;
    for steps in 1..=200 {
        let answer = ada.say(["l\n", "r\n"][steps % 2]).await;
        assert!(answer.contains(&format!("Steps: {steps}\r")));
        ada.wait(250).await;
    }
    assert!(deaf.task.await.unwrap().is_err());
}

#[tokio::test(start_paused = true)]
async fn a_watcher_sees_the_ending_and_follows_the_player_everywhere() {
    let mut ada = ada_playing().await;
    let mut watcher = ada.beside("\nwatch ada\n").await;
    ada.ask("r2\nresign\nagain\n").await;
    let frames = watcher.text_after(1000).await;
    let (ending, next) = frames.split_once("> ").unwrap();
    assert!(ending.contains("! ada: You do not make it") && ending.contains("Points: 20"));
    assert!(next.contains("Steps: 0") && !next.contains("o*"));
    ada.say("menu\n").await;
    let heard = watcher.text_after(300).await;
    assert!(heard.contains("! ada is not in a run"));
    ada.say("quit\n").await;
    assert!(watcher.text_after(300).await.contains("! ada has left."));
    assert_eq!(watcher.text_after(5000).await, "");
    let _back = ada.beside("ada\nr1\n").await;
    assert!(watcher.text_after(1100).await.contains("Steps: 1"));
}

#[tokio::test(start_paused = true)]
async fn a_terminal_replay_runs_pauses_steps_and_speeds_up() {
    let mut peer = Peer::playing().await;
    for _ in 0..9 {
        peer.wait(999).await;
        peer.say("\x1b[C").await;
    }
    peer.wait(600_000).await;
    peer.ask("resign\r").await;
    peer.ask("replay\r").await;
    for (keys, millis, expected) in [
        ("", 900, "REPLAY 0 of 10"),
        ("", 1200, "REPLAY 2 of 10"),
        (" ", 9000, "REPLAY 2 of 10"),
        ("\x1b[D", 9000, "Steps: 1"),
        ("\x1b[C\x1b[C", 0, "Paused"),
        ("++ ", 1100, "REPLAY 7 of 10"),
        ("help\r", 9000, "COMMANDS"),
        ("\r --", 0, "Paused, speed 1x"),
        ("9\r ", 1600, "Points: 90"),
        (" ", 0, "REPLAY 0 of 10"),
        ("again\r", 9000, "Move>"),
    ] {
        peer.say(keys).await;
        peer.wait(millis).await;
        peer.shows(expected);
    }
}

#[tokio::test(start_paused = true)]
async fn jumping_about_in_a_long_replay_is_slowed() {
    let mut ada = ada_playing().await;
    ada.say(&format!("{}\n", "r,l,".repeat(250)).repeat(20))
        .await;
    ada.ask("resign\n").await;
    assert_eq!(ada.ask("replay 1\n").await, "");
    assert!(ada.text_after(110).await.contains("REPLAY 0 of 10001"));
    assert_eq!(ada.say("end\nback\nback\n").await, "");
    assert_eq!(prompts(&ada.wait(250).await), 2);
    assert!(ada.text_after(100).await.contains("REPLAY 9999 of"));
}
