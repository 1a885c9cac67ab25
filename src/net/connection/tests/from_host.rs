//! Notices on a terminal, and limits that change under a connection.

use super::peer::Peer;
use crate::config::Config;

#[tokio::test(start_paused = true)]
async fn a_notice_outlasts_busy_fingers_and_then_goes_with_a_key() {
    let mut ada = Peer::playing().await;
    let text = format!("{}end", "word ".repeat(20));
    ada.hall.connections.send_notice(&text).unwrap();
    ada.wait(1).await;
    ada.say("\x1b[C").await;
    ada.shows("Steps: 1");
    ada.shows("From the host: word");
    ada.say("nonsense\r").await;
    ada.shows("nonsense");
    ada.say("\x1b[D").await;
    ada.wait(60_000).await;
    ada.shows("word end");
    ada.say("\x1b[C").await;
    assert!(!ada.screen().contains("word"));
}

#[tokio::test(start_paused = true)]
async fn a_notice_shows_in_a_real_time_game_and_does_not_stop_it() {
    for game in ["bomberman", "bounce"] {
        let keys = format!("ada\r{game} beginner\r\r");
        let mut ada = Peer::silent().await.terminal(&keys).await;
        let connections = &ada.hall.connections;
        connections.send_notice("Five minutes left").unwrap();
        ada.wait(100).await;
        ada.say("d").await;
        ada.wait(1_000).await;
        ada.shows("From the host: Five minutes left");
        ada.shows("p: pause");
    }
}

#[tokio::test(start_paused = true)]
async fn a_shorter_idle_time_counts_from_the_reload() {
    let mut ada = Peer::silent().await.beside("ada\n").await;
    ada.wait(600_000).await;
    let mut config = Config::default();
    config.limits.idle_timeout_seconds = 120;
    ada.hall.apply(&config, Vec::new());
    assert_eq!(ada.text_after(59_000).await, "");
    assert!(ada.text_after(2_000).await.contains("Still there?"));
    assert!(ada.text_after(60_000).await.contains("idle for 2 minutes"));
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_notices_keeps_the_newest_and_the_dismissal() {
    let mut ada = Peer::silent().await.beside("ada\n").await;
    for number in 0..100 {
        let text = format!("n{number}.");
        ada.hall.connections.send_notice(&text).unwrap();
    }
    ada.hall.connections.disconnect("ada").unwrap();
    let text = ada.text_after(1).await;
    assert_eq!(text.matches("From the host").count(), 15);
    assert!(text.contains("n99.") && text.ends_with("disconnected you.\r\n"));
}
