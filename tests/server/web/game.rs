//! The web game's WebSocket.

use std::sync::Arc;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{CLASS, tournament};
use crate::speech::Listener;
use crate::support::{ALL, GamePage, Http, Page, Server, boomhall, code_in, map_of};

fn named(server: &Server, name: &str) -> GamePage {
    let mut page = GamePage::hello(server, json!({}));
    page.tell(json!({"answer": ["enter", name]}), "Hello,");
    page
}

fn in_run(server: &Server, name: &str, kind: &str) -> GamePage {
    let mut page = named(server, name);
    page.tell(json!({"line": kind}), "Steps 0");
    page
}

#[test]
fn every_screen_is_reached_by_buttons_and_none_says_what_to_type() {
    let server = Server::with_all(&[]);
    let _live = server.player(&["bob", "beginner"]);
    let mut page = named(&server, "ada");
    for step in [
        "Learn to play: Lesson 1 of 8",
        "Skip 1: Lesson 2 of 8",
        "Hint: is safe",
        "Menu: Hello, ada",
        "Daily map: everybody",
        "Give up: Give up this run?",
        "Yes: Streak",
        "Share: gives nothing away",
        "Home: Hello, ada",
        "Play Find the Way: Logic (recommended)",
        "boom advance logic: Booms 100",
        "Help: A guess is a step",
        "Back: Booms 100",
        "Hint: Hints 1",
        "Menu: Continue",
        "New game Find the Way: Your run waits",
        "boom beginner logic: for a new one",
        "Keep playing: Hint Help Menu",
        "Give up: Give up this run?",
        "Yes: Rank 1 of 1",
        "Review: Review 1 of 1",
        "Replay: Replay: Find the Way (advance, logic)",
        "Menu: Hello, ada",
        "Watch live games: Find the Way (beginner)",
        "Watch bob: You are watching bob",
        "Menu: Hello, ada",
        "Battle: Friends join",
        "Add a computer: 1 computer",
        "Start: Players left",
        "Give up: Leave the room?",
        "Yes: Hello, ada",
        "Play Bounce: In real time",
        "bounce beginner classic: Run and jump at",
        "Start: Goal 40",
        "Pause: Paused",
        "Menu: Continue",
        "Protect my name: Write it down",
        "I have written it down: Hello, ada",
        "My runs: Your bests",
        "Replace my key: Write it down",
        "I have written it down: Hello, ada",
        "Leaderboards: Find the Way (advance, logic)",
        "Sign out: You have signed out",
    ] {
        let (id, shown) = step.split_once(": ").unwrap();
        page.press(id, shown);
        let text = page.text().replace("You can also type moves", "");
        for word in ["type", "Type", "Press ", "boom beginner", "boom advance"] {
            assert!(!text.contains(word), "{step}: {text}");
        }
    }
}

#[test]
fn a_button_or_a_gesture_that_the_screen_lacks_does_nothing() {
    let server = Server::with_all(&[]);
    let mut page = in_run(&server, "ada", "boom 1 logic");
    for message in [
        json!({"choice": "boom advance classic"}),
        json!({"choice": "Yes"}),
        json!({"answer": ["enter", "eve"]}),
        json!({"key": "x"}),
        json!({"key": "Enter"}),
        json!({"text": "resign"}),
        json!({"point": [1e300, -1.0]}),
    ] {
        page.page.send(message);
    }
    page.tell(json!({"walk": [65535, 65535]}), "off the map");
    page.tell(json!({"key": "ArrowRight"}), "Steps 1");
    assert!(page.text().contains("beginner, logic") && page.text().contains("ada"));
}

#[test]
fn a_move_is_announced_as_speech_would_answer_it() {
    let server = Server::with_all(&[]);
    let mut page = in_run(&server, "ada", "boom 2 logic");
    let mut heard = Listener::new(&server, &["mode speech", "bob", "boom 2 logic"]);
    for (gesture, line) in [
        (json!({"key": "ArrowDown"}), "d1"),
        (json!({"line": "look"}), "look"),
        (json!({"choice": "Hint"}), "hint"),
    ] {
        page.page.told["say"].take();
        page.page.send(gesture);
        while page.page.told["say"].is_null() && page.read() {}
        let answer = heard.say(line);
        let spoken = answer.trim_end_matches("Move> ").split_whitespace();
        assert_eq!(page.page.told["say"], Vec::from_iter(spoken).join(" "));
    }
}

fn server_with_seed(seed: &str) -> Server {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let args = "serve --listen 127.0.0.1:0 --web 127.0.0.1:0 --ssh 127.0.0.1:0 --seed";
    let mut command = boomhall(
        folder.path(),
        &Vec::from_iter(args.split(' ').chain([seed])),
    );
    Server::spawn(folder, &mut command)
}

#[test]
fn two_maps_that_look_the_same_so_far_send_the_page_the_same() {
    let [one, other] = ["1", "2"].map(|seed| {
        let server = server_with_seed(seed);
        let mut page = in_run(&server, "ada", "boom 1 clues");
        page.tell(json!({"key": "ArrowRight"}), "Steps 1");
        page.tell(json!({"flag": [10, 10]}), "You flag");
        page.tell(json!({"open": {"game": "bomberman"}}), "In real time");
        page.press("bomberman beginner classic", "Start");
        let before_the_end = page.received.clone();
        page.tell(json!({"open": {"play": "boom"}}), "Steps 1");
        page.tell(json!({"line": "resign"}), "Play again");
        (before_the_end, page.scene["map"].take())
    });
    assert_eq!(one.0, other.0);
    assert!(one.1 != other.1 && one.1.to_string().contains('o'));
}

#[test]
fn the_page_gets_the_map_that_a_terminal_does() {
    let server = Server::with_all(&[]);
    let mut page = in_run(&server, "ada", "boom 3 logic");
    let mut terminal = server.player(&["bob", "boom 3 logic"]);
    for turn in 1..=12 {
        let line = format!("{}1", ["r", "d"][turn % 2]);
        page.tell(json!({"line": line}), &format!("Steps {turn} "));
        let rows = map_of(terminal.say(&line))
            .into_iter()
            .map(String::from_utf8_lossy);
        assert_eq!(page.scene["map"], Value::from_iter(rows));
    }
}

#[test]
fn a_tournaments_pause_and_its_result_keep_the_map_secret() {
    let server = Server::with_all(&[]);
    let code = &tournament(&server)[0];
    server.run(&["tournament", "start", "7b"]);
    let mut page = GamePage::hello(&server, json!({"code": code, "address": {"play": "boom"}}));
    // An address begins no attempt.
    page.wait_for("You have one attempt at Find the Way (beginner");
    page.press("Play", "Steps 0");
    assert_eq!(page.page.told["mode"]["marked"], true);
    server.run(&["tournament", "pause", "7b"]);
    page.wait_for("Your run is hidden");
    assert!(page.scene.as_object().unwrap().values().all(Value::is_null));
    let mut page = page.again(&server);
    page.wait_for("hidden");
    assert!(page.received.iter().all(|it| it["scene"].is_null()));
    server.run(&["tournament", "resume", "7b"]);
    page.wait_for("Steps 0");
    page.tell(json!({"line": "resign"}), "Standings");
    assert!(!page.scene["map"].to_string().contains('o'));
}

#[test]
fn a_reload_finds_each_screen_again() {
    let server = Server::with_all(&[]);
    let mut page = GamePage::hello(&server, json!({"address": {}, "name": ""}));
    page.tell(json!({"line": "boom 1 logic"}), "Steps 0");
    page.tell(json!({"key": "ArrowRight"}), "Steps 1");
    for (line, shown) in [
        ("r1", "Steps 2"),
        ("help", "A guess is a step"),
        ("menu", "Continue"),
        ("learn 3", "Lesson 3"),
        ("scores beginner clues", "Find the Way (beginner, clues)"),
        ("battle", "you empty empty empty"),
        ("menu", "Continue"),
        ("name ada", "Hello, ada"),
        ("protect", "Write it down"),
        ("boom", "Steps 2"),
        ("resign", "Play again"),
        ("me", "1 finished run"),
    ] {
        page.tell(json!({"line": line}), shown);
        let address = page.page.told["address"].clone();
        page = page.again(&server);
        page.wait_for(shown);
        assert!(page.page.told["address"] == address, "{line}");
    }
}

#[test]
fn a_rooms_link_asks_for_a_name_and_then_leads_in() {
    let server = Server::with_all(&[]);
    let mut ada = named(&server, "ada");
    ada.press("Battle", "Friends join");
    let mut bob = GamePage::hello(&server, json!({"address": ada.page.told["address"]}));
    bob.wait_for("Join room");
    bob.tell(json!({"answer": ["enter-room", "bob"]}), "Friends join");
    let code = ada.page.told["address"]["room"]
        .as_str()
        .unwrap()
        .to_lowercase();
    named(&server, "cy").tell(json!({"answer": ["join", code]}), "ada bob cy you");
    ada.press("Start", "Players left");
    ada.tell(json!({"open": {}}), "Leave the room?");
}

#[test]
fn a_watcher_waits_through_a_restart_for_the_player() {
    let mut server = Server::with_all(&[]);
    let _ada = server.player(&["ada", "beginner", "r1"]);
    let mut page = GamePage::hello(&server, json!({"address": {"watch": "ada"}}));
    let mut grid = Page::hello(&server, json!({"name": "", "line": "watch ada"}));
    page.wait_for("Steps 1");
    grid.wait_for("Steps: 1");
    server.restart(Signal::TERM, ALL);
    let (mut page, mut grid) = (page.again(&server), grid.again(&server));
    page.wait_for("waits for them");
    grid.wait_for("waits for them");
    let _ada = server.player(&["ada", "l1"]);
    page.wait_for("Steps 2");
    grid.wait_for("Steps: 2");
}

#[test]
fn a_guest_of_the_grid_comes_back_to_the_menu_with_the_run_that_waits() {
    let server = Server::with_all(&[]);
    let mut page = Page::hello(&server, json!({"name": "", "line": "beginner"}));
    page.say("r1", "Steps: 1");
    page.say("menu", "Your run waits");
    page.again(&server).wait_for("Your run waits");
}

#[test]
fn a_bad_address_gets_words() {
    let server = Server::with_all(&[]);
    let host = Http::host(&server);
    for path in ["/board?page=abc", "/board?page=1&page=2", "/host/replay/x"] {
        host.get(path)
            .is(400, &["cannot be read"])
            .lacks(&["deserialize", "Invalid URL"]);
    }
    for (address, why) in [
        (json!({"replay": "abc"}), "There is no run"),
        (json!({"game": "chess"}), "no such game"),
        (json!({"scores": "x", "page": "abc"}), "no such leaderboard"),
        (json!({"learn": "99"}), "The lessons are 1 to 8"),
    ] {
        GamePage::hello(&server, json!({"name": "", "address": address})).wait_for(why);
    }
}

#[test]
fn a_link_is_not_followed_as_a_guest_after_a_refusal_nor_by_the_next_student() {
    let server = Server::with_all(&[]);
    named(&server, "ada").press("Protect my name", "Write it down");
    let hello = json!({"name": "ada", "address": {"watch": "bob"}});
    GamePage::hello(&server, hello).wait_for("ada is protected");

    let mut page = GamePage::hello(&server, json!({"address": {"daily": ""}}));
    page.tell(
        json!({"answer": ["enter", tournament(&server)[0]]}),
        "You are Ada Lind",
    );
    page.press("Not you?", "Your name, or a code");
    page.tell(
        json!({"answer": ["enter", "BCDF"]}),
        "No room has that code",
    );
    page.tell(json!({"answer": ["enter", "bob"]}), "Hello, bob");
    server.run(&["notice", "Five minutes left"]);
    page.wait_for("Five minutes left");
    assert!(
        page.page.told["say"]
            .as_str()
            .unwrap()
            .contains("Five minutes left")
    );
}

#[test]
fn a_student_in_a_homework_has_a_button_to_an_open_round_until_they_go() {
    let server = Server::with_all(&[]);
    std::fs::write(server.folder.path().join("list"), CLASS).unwrap();
    server.run_line("class create 8a --roster list");
    server.run_line("homework create week --class 8a --of boom:beginner:logic --maps 1 --due 2099-01-01T00:00:00Z");
    server.run_line("tournament create quiz --class 8a --round bounce:beginner:5");
    let hello = json!({"code": code_in(&server.run_line("class seats 8a")), "line": "play week"});
    let mut page = GamePage::hello(&server, hello);
    page.wait_for("Map 1 of 1");
    server.run_line("tournament start quiz");
    page.wait_for("A round of quiz is open");
    page.tell(json!({"key": "ArrowRight"}), "Steps 1");
    page.press("Round of quiz", "You have one attempt at Bounce (beginner)");
    assert!(!page.text().contains("Go there"));
}
