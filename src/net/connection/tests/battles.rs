//! Rooms and their battles.

use super::peer::Peer;

/// Ada in a new room, and what a friend types to join it.
async fn room() -> (Peer, String) {
    let ada = Peer::silent().await.terminal("ada\rbattle\r").await;
    let screen = ada.screen();
    let (_, rest) = screen.split_once("Room: ").unwrap();
    (ada, format!("battle {}\r", &rest[..4]))
}

/// Ada and Bob, with their battle just under way.
async fn duel() -> (Peer, Peer, String) {
    let (mut ada, join) = room().await;
    let mut bob = ada.terminal(&format!("bob\r{join}\r")).await;
    pass(3000, [&mut ada, &mut bob]).await;
    (ada, bob, join)
}

/// Lets time pass, and any result be stored.
async fn pass<const N: usize>(millis: u64, peers: [&mut Peer; N]) {
    peers[0].wait(millis).await;
    peers[0].hall.settle();
    for peer in peers {
        peer.wait(1).await;
    }
}

#[tokio::test(start_paused = true)]
async fn two_play_a_battle_and_one_key_starts_the_rematch() {
    let (mut ada, join) = room().await;
    let mut bob = ada.terminal(&format!("bob\r{}", join.to_lowercase())).await;
    ada.wait(1).await;
    ada.shows("bob has come in.");
    ada.say("\r").await;
    bob.say("bw").await;
    bob.shows("GET READY: 3");
    bob.shows("You are BB");
    let mut watcher = ada.beside("\nwatch bob\n").await;
    pass(3000, [&mut ada, &mut bob]).await;
    bob.say("p").await;
    bob.shows("A battle has no pause.");
    bob.say("b").await;
    ada.wait(1).await;
    ada.shows("B3##");
    pass(2300, [&mut ada, &mut bob]).await;
    for peer in [&ada, &bob] {
        peer.shows("AA ada");
        peer.shows("1 win");
        peer.shows("replay 1");
    }
    let heard = watcher.text_after(300).await;
    assert!(heard.contains("! Player A wins the battle."));
    assert!(watcher.say("who\n").await.contains("Nobody is in a run"));

    bob.say("\r").await;
    pass(4000, [&mut ada, &mut bob]).await;
    ada.shows("Time: 119    Players left: 2");
    assert!(watcher.say("who\n").await.contains("2 live games"));
    assert!(watcher.say("scores\n").await.contains("Nobody is on"));
    let replay = watcher.ask("replay 1\n").await + &watcher.say("end\n").await;
    assert!(replay.contains("AA ada") && replay.contains("bob") && !replay.contains("Points"));
    bob.ask("qy").await;
    bob.ask("me\r").await;
    assert_eq!(bob.screen().matches("  lost ").count(), 2);
    ada.wait(100).await;
    ada.ask("me\r").await;
    assert_eq!(ada.screen().matches("  won ").count(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_player_who_drops_has_ten_seconds() {
    let (mut ada, bob, _) = duel().await;
    drop(bob);
    ada.wait(9900).await;
    ada.shows("bob has lost the connection.");
    let mut bob = ada.terminal("Bob\r").await;
    bob.shows("Resumed");
    bob.say("b").await;
    bob.shows("B3##");
    bob.say("w").await;
    for key in ["w", "a"] {
        bob.wait(200).await;
        bob.say(key).await;
    }
    drop(bob);
    pass(9900, [&mut ada]).await;
    ada.shows("Players left: 2");
    pass(200, [&mut ada]).await;
    ada.shows("THE WINNER IS");
    ada.terminal("bob\r").await.shows("Choose a game");
}

#[tokio::test(start_paused = true)]
async fn a_player_whose_link_is_stuck_does_not_stall_the_room() {
    let (mut ada, bob, _) = duel().await;
    bob.clog(9000);
    for seconds in (111..120).rev() {
        ada.wait(1000).await;
        ada.shows(&format!("Time: {seconds}"));
    }
    ada.terminal("bob\r").await.shows("BB is you.");
}

#[tokio::test(start_paused = true)]
async fn computers_fill_corners_make_way_for_people_and_keep_nobody_waiting() {
    let (mut ada, join) = room().await;
    ada.say("++++-\x1b[A").await;
    assert_eq!(ada.screen().matches("  computer\n").count(), 2);
    ada.shows("skill: intermediate");
    ada.say("--\r").await;
    let mut late = ada.terminal(&format!("\r{join}")).await;
    pass(3000, [&mut ada, &mut late]).await;
    assert_eq!(ada.screen().matches("computer").count(), 3);
    late.say("b\x7f\r").await;
    late.shows("You are in the next one.");
    late.say("help\r").await;
    ada.say("b").await;
    pass(2300, [&mut ada, &mut late]).await;
    ada.shows("Only computers are left.");
    ada.say("\r").await;
    late.wait(1).await;
    late.shows("You are DD");
}

#[tokio::test(start_paused = true)]
async fn a_wrong_or_full_code_and_a_line_client_are_told_why() {
    let (mut ada, join) = room().await;
    let mut inside = Vec::new();
    let keys = format!("\r{}", join.replace("battle", "join"));
    for _ in 0..3 {
        inside.push(ada.terminal(&keys).await);
    }
    ada.say(&join).await;
    ada.shows("You are in that room.");
    let mut fifth = ada.terminal("eve\r").await;
    let wrong = match join.contains("BBBB") {
        true => "battle cccc\r",
        false => "battle bbbb\r",
    };
    for (line, answer) in [
        (&*join, "That room is full"),
        (wrong, "No room has that code."),
        ("battle oops!\r", "\"oops!\" is no room's code"),
    ] {
        fifth.say(line).await;
        fifth.wait(1000).await;
        fifth.shows(answer);
    }
    let mut plain = ada.beside("\n").await;
    for line in ["battle\n", "bomberman battle\n", &join] {
        assert!(plain.say(line).await.contains("For real time, use telnet"));
    }

    inside[0].send(b"mode lines\r").await;
    inside[0].shows("Choose a game");
    fifth.say(&join["battle ".len()..]).await;
    fifth.shows("BB  eve");
    drop((inside, fifth));
    ada.say("menu\r").await;
    ada.wait(10_000).await;
    ada.say(&join).await;
    ada.wait(1000).await;
    ada.shows("No room has that code.");
}

#[tokio::test(start_paused = true)]
async fn news_does_not_cancel_the_question_whether_to_leave() {
    let (mut ada, _bob, join) = duel().await;
    ada.say("q").await;
    let _eve = ada.terminal(&format!("eve\r{join}")).await;
    ada.say("y").await;
    ada.shows("Choose a game");
}

#[tokio::test(start_paused = true)]
async fn a_replay_leads_back_to_the_room_and_so_does_the_next_battle() {
    let (mut ada, mut bob, _) = duel().await;
    bob.say("b").await;
    pass(2300, [&mut ada, &mut bob]).await;
    for way_back in ["menu\r", ""] {
        ada.ask("replay 1\r").await;
        ada.shows("REPLAY");
        match way_back {
            "" => _ = bob.say("\r").await,
            line => _ = ada.say(line).await,
        }
        pass(10, [&mut ada, &mut bob]).await;
        ada.shows(if way_back.is_empty() {
            "You are AA"
        } else {
            "1 win"
        });
    }
}

#[tokio::test(start_paused = true)]
async fn a_rooms_code_alone_works_before_the_name_at_any_menu_and_in_a_run() {
    let (ada, join) = room().await;
    let code = &join["battle ".len()..];
    for keys in [
        format!("{code}bob\r"),
        format!("join {code}\r"),
        format!("cy\rboom\r{code}"),
        format!("di\rboom 1\r{code}"),
    ] {
        let mut friend = ada.terminal(&keys).await;
        friend.shows("AA  ada");
        friend.say("quit\r").await;
    }
}
