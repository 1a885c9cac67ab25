//! Rooms for races, on virtual time.

use serde_json::Value;

use super::peer::{Peer, size};
use crate::games::{Action, ComputerRacer, Difficulty, Kind, Run, Seed, Strength};
use crate::hall::Health;

/// Ada on a line client in a new room, and the line by which a friend joins it.
async fn room() -> (Peer, String) {
    let mut ada = Peer::silent().await;
    let screen = ada.say("ada\nrace\n").await;
    let (_, rest) = screen.split_once("Room: ").unwrap();
    (ada, format!("race {}\n", &rest[..4]))
}

/// Ada and Bob on line clients, with their race just under way.
async fn duel() -> (Peer, Peer, String) {
    let (mut ada, join) = room().await;
    let mut bob = ada.beside(&format!("bob\n{join}")).await;
    ada.say("start\n").await;
    heard(3000, [&mut ada, &mut bob]).await;
    (ada, bob, join)
}

/// Lets time pass and any result be stored, and returns what each has been sent.
async fn heard<const N: usize>(millis: u64, peers: [&mut Peer; N]) -> [String; N] {
    let mut texts = [const { String::new() }; N];
    texts[0] = peers[0].text_after(millis).await;
    // The end of one run may end the others, whose commit then follows.
    for _ in 0..2 {
        peers[0].hall.settle();
        texts[0] += &peers[0].text_after(1).await;
    }
    for (text, peer) in texts.iter_mut().zip(peers) {
        *text += &peer.text_after(1).await;
    }
    texts
}

/// The lines that cross the tests' beginner map with no guess.
fn route() -> Vec<String> {
    let kind = Kind::race(Difficulty::Beginner);
    let routes = (0..).map(|luck| {
        let mut run = Run::new(kind, Seed::from_number(1));
        let mut computer =
            ComputerRacer::new(Strength::Hard, kind, run.seed(), Seed::from_number(luck));
        let actions = std::iter::from_fn(|| Some(computer.next_move()?.1));
        let actions = Vec::from_iter(actions.inspect(|&action| _ = run.act(action)));
        (run.world().tally().unwrap().guesses == 0).then_some(actions)
    });
    let line = |action| match action {
        Action::Play(code) => format!("{}{}\n", ["l", "r", "u", "d"][code as usize & 3], code >> 2),
        _ => unreachable!(),
    };
    routes
        .flatten()
        .next()
        .unwrap()
        .into_iter()
        .map(line)
        .collect()
}

/// Returns the last answer.
async fn walk(peer: &mut Peer, lines: &[String]) -> String {
    let mut answer = String::new();
    for line in lines {
        peer.wait(10).await;
        answer = peer.ask(line).await;
    }
    answer
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_line_client_is_told_unasked_only_of_the_start_the_first_arrival_and_the_end() {
    let (mut ada, join) = room().await;
    let mut bob = ada.beside(&format!("bob\n{}", join.to_lowercase())).await;
    let mut cy = ada.beside(&format!("cy\n{}", &join[5..])).await;
    assert_eq!(ada.text_after(1000).await, "");
    has(
        &ada.say("\n").await,
        &["In the room: 3", "ada (you)", "bob", "cy"],
    );
    has(
        &bob.say("start\n").await,
        &["The race starts in 3 seconds", "Room> "],
    );
    has(
        &ada.text_after(1).await,
        &["! Get ready! The race starts in 3 seconds."],
    );
    has(&ada.say("right\n").await, &["Not yet!"]);
    cy.wait(2900).await;
    for text in heard(100, [&mut ada, &mut bob, &mut cy]).await {
        has(&text, &["! Go!", "\n|@", "1st of 3", "Move> "]);
    }
    let route = route();
    has(&walk(&mut cy, &route[..9]).await, &["1st of 3"]);
    has(
        &walk(&mut bob, &route).await,
        &[
            "You are 1st at the exit!",
            "Place: 1 of 3",
            "Run: 1",
            "Room> ",
        ],
    );
    let [text, _] = heard(1, [&mut ada, &mut cy]).await;
    assert_eq!(text, "\r\n! bob has reached the exit first!\r\nMove> ");
    has(
        &ada.say("flag 9 9\n").await,
        &["3rd of 3", " 1 bob =====", " 2 cy "],
    );
    has(&walk(&mut cy, &route[9..]).await, &["Place: 2 of 3"]);
    assert_eq!(heard(1, [&mut ada, &mut bob]).await, ["", ""]);
    has(&ada.ask("resign\n").await, &["Place: 3 of 3"]);
    let [text, _] = heard(1, [&mut bob, &mut cy]).await;
    has(
        &text,
        &[
            "! The race is over.",
            "! You win!",
            "gave up",
            "1. bob",
            "2. cy",
            "###",
        ],
    );
    assert!(
        text.lines().count() <= 24 && text.lines().all(|line| line.len() < 80),
        "{text}"
    );
}

#[tokio::test(start_paused = true)]
async fn nobody_sees_a_path_or_a_boom_until_the_race_is_over() {
    let (mut ada, mut bob, join) = duel().await;
    let answer = walk(&mut ada, &route()).await;
    assert!(!answer.contains('|') && !answer.contains('#'), "{answer}");
    let mut eve = ada.beside("eve\n").await;
    for (peer, line) in [(&mut eve, "replay 1\n"), (&mut ada, "review\n")] {
        has(&peer.ask(line).await, &["it opens once the race is over"]);
    }
    has(
        &eve.say("watch bob\n").await,
        &["not in a run that can be watched"],
    );
    let late = eve.say(&join).await;
    has(&late, &["You are in the next one", "ada", "100% arrived"]);
    assert!(!late.contains('|') && !late.contains("Run:"), "{late}");
    has(
        &bob.ask("replay 1\n").await,
        &["No replay while you are in a race"],
    );
    bob.ask("resign\n").await;
    heard(1, [&mut eve]).await;
    let mut replay = eve.ask("replay 1\n").await;
    while !replay.ends_with("> ") {
        replay += &eve.text_after(10).await;
    }
    has(&replay, &["played by ada (1st of 2 in a race)"]);
    has(&eve.say("scores\n").await, &["Nobody is on"]);

    // The next race calls Eve back from the replay, and she is in it.
    ada.say("again\n").await;
    has(
        &heard(3000, [&mut eve]).await[0],
        &["Get ready!", "1st of 3"],
    );
}

#[tokio::test(start_paused = true)]
async fn a_guess_holds_a_racer_and_the_others_see_that() {
    let (ada, join) = room().await;
    let mut bot = ada.beside("bot\nmode json\n").await;
    let mut ask = async |request: String| {
        let text = bot.say(&(request + "\n")).await;
        serde_json::from_str::<Value>(text.lines().last().unwrap()).unwrap()
    };
    let joined = ask(format!(r#"{{"cmd":"race","room":"{}"}}"#, join[5..].trim())).await;
    assert_eq!(
        (&joined["state"], &joined["race"]["members"][0]),
        (&"room".into(), &"ada".into())
    );
    assert_eq!(
        ask(r#"{"cmd":"start"}"#.into()).await["race"]["starts_in_ms"],
        3000
    );
    tokio::time::sleep(std::time::Duration::from_secs(3)).await;
    let right = || r#"{"cmd":"move","move":"right"}"#.to_owned();
    let mut answer = ask(right()).await;
    while answer["game"]["guesses"] == 0 {
        answer = ask(right()).await;
    }
    assert_eq!(answer["race"]["held_ms"], 4000);
    assert_eq!(answer["race"]["racers"][1]["state"], "held");
    tokio::time::sleep(std::time::Duration::from_millis(3990)).await;
    assert_eq!(ask(right()).await["error"]["code"], "held");
    tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    assert_eq!(ask(right()).await["ok"], true);
}

#[tokio::test(start_paused = true)]
async fn somebody_alone_races_three_computers_and_their_waiting_run_is_left_alone() {
    let mut ada = Peer::playing().await;
    ada.say("\x1b[Crace\r\r").await;
    ada.shows("GET READY: 3");
    ada.wait(3000).await;
    ada.say("\x1b[C").await;
    for text in ["Steps: 1", "1st of 4", "easy CPU", "hard CPU", "5:00"] {
        ada.shows(text);
    }
    for _ in 0..299 {
        heard(996, [&mut ada]).await;
    }
    ada.shows("4th of 4");
    heard(3000, [&mut ada]).await;
    for text in ["CPU wins!", "Place: 4 of 4", "1%", "4. ada"] {
        ada.shows(text);
    }
    ada.say("menu\rboom\r").await;
    ada.shows("Resumed your unfinished run");
}

#[tokio::test(start_paused = true)]
async fn a_racer_who_drops_comes_back_and_the_room_outlives_its_opener() {
    let (mut ada, mut bob, join) = duel().await;
    let route = route();
    walk(&mut ada, &route[..5]).await;
    drop(ada);
    bob.wait(100_000).await;
    has(&bob.say("lanes\n").await, &["ada", "away"]);
    let mut guest = bob.beside("\n").await;
    has(&guest.say(&join).await, &["You are in the next one"]);
    let mut ada = bob.beside("").await;
    has(&ada.say("Ada\n").await, &["Your lane was kept", "Move> "]);
    has(&walk(&mut ada, &route[5..]).await, &["Place: 1 of 2"]);
    ada.say("quit\n").await;

    // Bob has stopped playing, and the race waits a minute and a half for him.
    assert!(!heard(89_000, [&mut guest]).await[0].contains("over"));
    has(
        &heard(1000, [&mut bob, &mut guest]).await[0],
        &["ada wins!", "Place: 2 of 2"],
    );
    guest.say("start\n").await;
    heard(3000, [&mut bob, &mut guest]).await;
    guest.ask("resign\n").await;
    walk(&mut bob, &route).await;
    let table = heard(1, [&mut guest]).await[0].clone();
    let row = table.lines().find(|line| line.contains("1  bob")).unwrap();
    assert_eq!(
        row.split_whitespace().nth(6),
        Some("3"),
        "1 point and then 2: {row}"
    );
}

#[tokio::test(start_paused = true)]
async fn a_room_holds_sixty_and_every_screen_of_it_fits() {
    let (mut ada, join) = room().await;
    for _ in 0..7 {
        ada.say("add easy\n").await;
    }
    has(&ada.say("add\n").await, &["at most 7 computers"]);
    let mut wide = ada.terminal(&format!("wide\r{}\r", join.trim())).await;
    let mut others = Vec::new();
    for number in 2..60 {
        others.push(
            ada.beside(&format!("a rather long name {number}\n{join}"))
                .await,
        );
    }
    has(
        &ada.beside("eve\n").await.say(&join).await,
        &["That room is full: it has 60 players."],
    );
    let mut screens = vec![ada.say("\n").await];
    ada.say("start\n").await;
    screens.extend(heard(3000, [&mut ada]).await);
    for (index, other) in others.iter_mut().enumerate().step_by(7) {
        walk(other, &route()[..index]).await;
    }
    screens.extend([
        ada.say("lanes\n").await,
        ada.say("r\n").await,
        ada.ask("resign\n").await,
    ]);
    assert_eq!(screens[2].matches("a rat").count(), 58, "{}", screens[2]);
    wide.wait(300).await;
    wide.shows("of 60");
    let frame = String::from_utf8(wide.send(&size(200, 24)).await).unwrap();
    assert!(frame.matches("a rather").count() >= 58, "{frame}");
    screens.extend(heard(90_000, [&mut ada]).await);
    screens.push(ada.say("next\n").await);
    has(
        screens.last().unwrap(),
        &["Place: 60 of 60", "Page 2 of 15"],
    );
    for screen in screens {
        let lines = Vec::from_iter(screen.lines());
        assert!(
            lines.len() <= 24 && lines.iter().all(|it| it.len() < 80),
            "{screen}"
        );
        assert_eq!(screen.matches("> ").count(), 1, "{screen}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_terminal_is_sent_few_frames_however_many_move_and_none_is_late() {
    let (mut ada, join) = room().await;
    let mut terminal = ada.terminal(&format!("bob\r{}\r", join.trim())).await;
    ada.say("start\n").await;
    heard(3100, [&mut ada, &mut terminal]).await;
    let (mut frames, mut age) = (0, 0);
    for line in &route()[..80] {
        ada.say(line).await;
        let is_sent = !terminal.wait(9).await.is_empty();
        frames += usize::from(is_sent);
        age = if is_sent { 0 } else { age + 10 };
        assert!(age <= 350);
    }
    assert!((2..=4).contains(&frames), "{frames} frames in 0.8 seconds");
}

#[tokio::test(start_paused = true)]
async fn speech_hears_the_code_the_start_its_place_and_the_result() {
    let (mut ada, join) = room().await;
    let mut bob = ada.beside("mode speech\nbob\n").await;
    has(
        &bob.say(&join).await,
        &["2 in the room: ada, bob.", "That is ", "type: start"],
    );
    ada.say("start\n").await;
    has(
        &heard(3000, [&mut bob, &mut ada]).await[0],
        &["! Go! Be the first", "row 1, column 1"],
    );
    walk(&mut ada, &route()[..3]).await;
    let answer = bob.say("right\n").await;
    has(
        &answer,
        &["column 2", "You are 2nd of 2, at 1 percent. ada is at 4."],
    );
    assert!(!answer.contains('|') && !answer.contains("  "), "{answer}");
    has(&bob.ask("resign\n").await, &["Place: 2 of 2."]);
    walk(&mut ada, &route()[3..]).await;
    has(
        &heard(1, [&mut bob]).await[0],
        &["ada wins!", "2nd, bob, who gave up", "For a rematch"],
    );
}

#[tokio::test(start_paused = true)]
async fn slips_in_a_room_lose_nothing() {
    let (mut ada, join) = room().await;
    let code = join[5..].trim();
    for (line, answer) in [
        ("race\n", code),
        ("race advanced\n", "difficulty is advance"),
        ("beginner\n", "difficulty is beginner"),
        ("race oops\n", "is no difficulty"),
        ("add silly\n", "easy, medium or hard"),
        ("remove\n", "no computer"),
        ("right 5\n", "type: start"),
        ("resign\n", "No race is under way"),
        ("start\nstart\n", "about to start"),
    ] {
        has(&ada.say(line).await, &[answer]);
    }
    ada.wait(3000).await;
    for (line, answer) in [
        ("start\n", "under way"),
        ("race\n", "Move> "),
        ("menu\n", "Finish the race first"),
        ("daily\n", "Finish the race first"),
        ("learn\n", "Finish the race first"),
        ("new\n", "Finish the race first"),
        ("race BCDF\n", "Finish the race first"),
        ("mode speech\n", "1st of 4"),
        ("help\n", "holds you still"),
    ] {
        has(&ada.say(line).await, &[answer]);
    }
    has(&ada.beside("").await.say("race\n").await, &["Hello, race"]);
    let mut bob = ada.beside("").await;
    has(
        &bob.say(&join).await,
        &["Give your name, and you are in room"],
    );
    has(
        &bob.say("\n").await,
        &["You are in the next one", "cannot come back"],
    );
}

#[tokio::test(start_paused = true)]
async fn lanes_are_those_of_the_moment_and_racers_count_as_live_games() {
    let (mut ada, mut bob, _) = duel().await;
    walk(&mut ada, &route()[..3]).await;
    has(&bob.say("lanes\n").await, &["  4%"]);
    assert_eq!(Health::of(&ada.hall).await.live_games, 2);
}

#[tokio::test(start_paused = true)]
async fn neither_a_hold_nor_flags_keep_a_room_waiting() {
    let (mut ada, mut bob, _) = duel().await;
    bob.ask("hint\n").await;
    ada.ask("resign\n").await;
    bob.wait(80_000).await;
    has(&bob.say("flag 19 9\n").await, &["Move> "]);
    has(
        &heard(10_000, [&mut ada, &mut bob]).await[0],
        &["The race is over"],
    );
}
