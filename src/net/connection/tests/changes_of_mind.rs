//! Players who choose another run or another name than the one that they began with.

use super::peer::Peer;

async fn terminal(keys: &str) -> Peer {
    Peer::silent().await.terminal(keys).await
}

#[tokio::test(start_paused = true)]
async fn a_run_with_no_move_makes_way_for_another_and_leaves_no_result() {
    let mut ada = terminal("ada\rboom advance\rmenu\rboom\r").await;
    ada.shows("Choose a difficulty");
    ada.say("1 logic\r").await;
    ada.shows("beginner logic");
    ada.say("menu\rboom 2 clues\r").await;
    ada.shows("intermediate clues");
    ada.ask("me\r").await;
    ada.shows("has finished 0 runs");
    ada.ask("quit\r").await;
    let stored = ada.hall.store.reader.ask(|database| database.unfinished());
    let kinds = stored
        .await
        .unwrap()
        .into_iter()
        .map(|it| it.record.unwrap().kind.to_string());
    assert_eq!(Vec::from_iter(kinds), ["boom intermediate clues"]);
}

#[tokio::test(start_paused = true)]
async fn a_run_with_moves_is_given_up_only_after_a_yes() {
    let mut ada = terminal("ada\rboom 1 logic\rr1\rmenu\rboom 3\r").await;
    ada.shows("Resumed your beginner logic run. Give it up for advance classic?");
    ada.say("l1\ryes\r").await;
    ada.shows("Steps: 2");
    ada.ask("new\r3\ryes\r").await;
    ada.shows("advance classic");
    ada.ask("me\r").await;
    ada.shows("has finished 1 run");
}

#[tokio::test(start_paused = true)]
async fn a_script_gets_its_waiting_run_whatever_it_chooses_and_can_ask_for_another() {
    let mut script = Peer::silent().await.beside("ada\nboom 1\n").await;
    for line in ["menu\nboom\n", "menu\nbounce\nboom\n", "menu\nboom 3\n"] {
        let answer = script.say(line).await;
        assert!(answer.contains("Resumed") && answer.contains("beginner classic"));
    }
    assert!(
        script
            .say("new\n2\n")
            .await
            .contains("intermediate classic")
    );
    script.say("menu\nbounce 1\nmenu\n").await;
    assert!(script.ask("resign\n").await.contains("GAME OVER"));
}

#[tokio::test(start_paused = true)]
async fn resign_asks_which_of_two_waiting_runs_is_meant() {
    let mut ada = terminal("ada\rboom 1\rmenu\rbomberman 1 step\rmenu\rresign\r").await;
    ada.shows("Type: resign boom, or resign bomberman");
    ada.ask("resign boom\r").await;
    ada.shows("You do not make it");
    ada.say("menu\r").await;
    ada.ask("resign\r").await;
    ada.shows("GAME OVER");
}

#[tokio::test(start_paused = true)]
async fn a_guest_takes_a_new_name_and_keeps_the_run() {
    let mut guest = terminal("\rboom 1 logic\rr1\r").await;
    guest.terminal("bob\r").await.ask("protect\rquit\r").await;
    guest.ask("protect\r").await;
    guest.shows("name Ada");
    guest.say("name bob\r").await;
    guest.shows("can only go to a new one");
    guest.say("name Ada L\r").await;
    guest.shows("You play as Ada L now.");
    guest.shows("Steps: 1");
    guest.ask("protect\r").await;
    guest.say("\rkey\r").await;
    guest.shows("Key: ");
    guest.ask("\rresign\r").await;
    guest.shows("Rank: 1 of 1");
    guest.say("name bob\r").await;
    guest.shows("The name bob is protected.");
}

#[tokio::test(start_paused = true)]
async fn a_run_stays_with_the_name_that_signs_out_or_is_changed() {
    let mut peer = terminal("ada\rboom 1 logic\rr1\rname eve\r").await;
    peer.shows("Hello, eve.");
    peer.say("name a*b\r").await;
    peer.shows("Hello, eve.");
    peer.say("logout\r").await;
    peer.shows("Your name>");
    peer.say("ada\r").await;
    peer.shows("Steps: 1");
}

#[tokio::test(start_paused = true)]
async fn a_command_that_begins_with_p_leaves_a_pause_alone() {
    let mut ada = terminal("ada\rbomberman 1\r\rp").await;
    for (gap, shown) in [(300, "Paused> p"), (1500, "p: pause")] {
        ada.say("p").await;
        ada.wait(gap).await;
        ada.shows(shown);
        ada.say("ro").await;
        ada.wait(5000).await;
        ada.shows("Paused> pro");
        ada.say("\x15").await;
    }
    ada.shows("Time: 120");
    ada.say("pb").await;
    ada.shows("@3");
}

#[tokio::test(start_paused = true)]
async fn the_daily_map_is_not_given_up_in_place_of_its_games_run() {
    let mut ada = terminal("ada\rboom 1\rr1\rdaily\rresign boom\r").await;
    ada.shows("You are in another run.");
    ada.say("menu\rresign\r").await;
    ada.shows("resign boom, or daily and then resign");
}
