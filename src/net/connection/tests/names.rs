//! Who may have a name, and when.

use super::peer::{Peer, has};
use crate::config::Limits;

/// A connection as ada, whose name has the key that is returned.
async fn protected() -> (Peer, String) {
    let mut ada = Peer::connect(Limits::default());
    ada.say("ada\nbeginner\nr2\n").await;
    let page = ada.ask("protect\n").await;
    let key = page.split("Key: ").nth(1).unwrap().lines().next().unwrap();
    (ada, format!("{key}\n"))
}

#[tokio::test(start_paused = true)]
async fn an_open_name_is_held_until_its_connection_is_silent_for_a_minute() {
    let mut ada = Peer::connect(Limits::default());
    ada.say("ada\nbeginner\n").await;
    let _ada2 = ada.beside("ada2\n").await;
    ada.wait(59_000).await;
    ada.say("r3\n").await;
    ada.wait(59_000).await;
    let mut other = ada.beside("ADA\n").await;
    let refusal = other.text_after(400).await;
    assert!(refusal.contains("in use") && refusal.ends_with("try: ADA3\r\nYour name> "));
    other.wait(600).await;
    let screen = other.say("ADA\n").await;
    assert!(screen.contains("Resumed") && screen.contains("Steps: 3"));
    let heard = ada.text_after(1).await;
    assert!(heard.contains("! This open name fell silent"));
    assert!(ada.task.is_finished());
    assert!(other.say("r1\n").await.contains("Steps: 4"));
}

#[tokio::test(start_paused = true)]
async fn a_player_who_is_back_before_the_old_connection_ends_is_let_in() {
    let mut old = Peer::connect(Limits::default());
    old.say("ada\nbeginner\n").await;
    let mut new = old.beside("ada\nr1\n").await;
    new.wait(100).await;
    drop(old);
    let answers = new.text_after(100).await;
    assert!(answers.contains("Resumed") && answers.contains("Steps: 1"));
}

#[tokio::test(start_paused = true)]
async fn each_wrong_key_takes_a_second_and_a_right_one_none() {
    let (mut ada, key) = protected().await;
    let wrong_keys = "0000-0000-0000-0000\n".repeat(9);
    let mut guesser = ada.beside(&format!("ada\nx\n{wrong_keys}")).await;
    assert_eq!(guesser.text_after(990).await, "");
    let heard = guesser.text_after(20).await;
    assert!(heard.contains("16 letters and digits"));
    let heard = guesser.text_after(3000).await;
    assert_eq!(heard.matches("wrong key").count(), 3);
    assert!(!ada.task.is_finished());

    let owner = ada.beside(&format!("ada\n{key}")).await;
    owner.shows("Resumed");
    owner.shows("Steps: 2");
    let heard = ada.text_after(1).await;
    assert!(heard.contains("! Your name and key were given on another"));
}

#[tokio::test(start_paused = true)]
async fn guessing_keys_does_not_extend_the_time_for_a_name() {
    let (ada, _) = protected().await;
    let mut guesser = ada.beside(&format!("ada\n{}", "x\n".repeat(400))).await;
    let heard = guesser.text_after(302_000).await;
    assert!(heard.contains("! No name was given"));
}

#[tokio::test(start_paused = true)]
async fn a_terminal_hides_a_typed_key_and_keeps_a_new_one_on_screen() {
    let (ada, key) = protected().await;
    let mut terminal = ada.beside("mode keys\r\n").await;
    let typed = format!("ada\r{}", key.trim());
    let bytes = [b"\xff\xfd\x03\xff\xfd\x01", typed.as_bytes()].concat();
    let echo = terminal.send(&bytes).await;
    assert!(!has(&echo, key.trim().as_bytes()));
    terminal.shows(&format!("Key> {}\n", "*".repeat(19)));
    terminal.ask("\rprotect new\r").await;
    terminal.say("\x1b[C").await;
    terminal.shows("Key: ");
    terminal.say("\r").await;
    terminal.shows("Steps: 2");
}
