//! The page's WebSocket.

use rustix::process::Signal;
use serde_json::json;

use super::tournament;
use crate::support::{ALL, Http, Keyboard, Page, Server, code_in, key_in};

#[test]
fn a_page_plays_for_the_same_board_as_telnet() {
    let server = Server::with_all(&[]);
    let mut page = Page::hello(&server, json!({}));
    page.send(json!({"text": "oops"}));
    page.send(json!({"start": "Jo"}));
    page.send(json!({"text": "s\u{1b}é\u{3}x"}));
    for key in [
        "Backspace",
        "Escape",
        "Enter",
        "Enter",
        "Enter",
        "ArrowRight",
    ] {
        page.send(json!({"key": key}));
    }
    page.wait_for("Steps: 1");
    assert_eq!(page.told["buttons"]["pad"]["right"], "ArrowRight");
    page.say("mode json", "A page has only this mode.");
    page.say(&"r".repeat(1025), "too long");
    page.say("resign", "Points: 10");
    server.player(&["bob", "scores"]).sees(&["José"]);
    page.say("quit", "Goodbye!");
    assert!(page.told["then"] == "forget" && !page.read());
}

#[test]
fn every_button_does_something_that_is_not_refused() {
    press_every_button(|choice| {
        let field = if choice["key"].is_string() {
            "key"
        } else {
            "line"
        };
        json!({field: choice[field]})
    });
}

#[test]
fn every_button_does_the_same_when_it_is_given_by_its_id() {
    press_every_button(|choice| json!({"choice": choice["id"]}));
}

#[test]
fn a_click_that_comes_after_its_button_has_gone_does_nothing() {
    let server = Server::with_all(&[]);
    let mut page = Page::hello(&server, json!({}));
    page.send(json!({"line": ""}));
    page.say("bounce 1", "to start>");
    page.say("", "p: pause");
    // While the run goes, the server asks before giving up. Once it is paused, the page does.
    let choices = page.told["buttons"]["choices"].as_array().unwrap().clone();
    assert_eq!(
        [&choices[0]["label"], &choices[1]["label"]],
        ["Pause", "Give up"]
    );
    for choice in choices {
        page.send(json!({"choice": choice["id"]}));
    }
    page.send(json!({"text": "x"}));
    page.wait_for("Paused> x");
}

fn press_every_button(message_for: fn(&serde_json::Value) -> serde_json::Value) {
    let server = Server::with_all(&[]);
    let mut page = Page::hello(&server, json!({}));
    page.wait_for("Your name>");
    for step in [
        "Help: COMMANDS",
        "Back: Watch your step",
        "Play as a guest: Hello, guest",
        "Boom: Difficulty>",
        "Back: Game>",
        "Boom: Difficulty>",
        "Advance clues: Near:",
        "Give up: Points:",
        "Replay: REPLAY",
        "Menu: Game>",
        "Bounce: Difficulty>",
        "Beginner: to start>",
        "Start: p: pause",
        "Pause: Paused>",
        "Go on: p: pause",
        "Give up: Give up this run?",
        "Yes: Points:",
        "Again: to start>",
        "Menu: Game>",
        "Bomberman: Difficulty>",
        "Battle: Room:",
        "Harder: intermediate",
        "Start: GET READY",
        "Leave: Leave the room?",
        "Yes: Game>",
    ] {
        let (label, shown) = step.split_once(": ").unwrap();
        let choices = page.told["buttons"]["choices"].as_array().unwrap();
        let choice = choices
            .iter()
            .find(|choice| choice["label"] == label)
            .expect(step)
            .clone();
        if let Some(row) = choice["row"].as_u64() {
            let word = label.split(' ').next().unwrap().to_lowercase();
            assert!(
                page.screen()
                    .lines()
                    .nth(row as usize)
                    .unwrap()
                    .contains(&word),
                "{step}"
            );
        }
        page.send(message_for(&choice));
        page.wait_for(shown);
    }
}

#[test]
fn a_new_connection_takes_over_the_run_of_a_name_a_guest_or_a_seat() {
    let server = Server::with_all(&[]);
    let code = format!("join {}", tournament(&server)[0]);
    server.run(&["tournament", "start", "7b"]);
    for lines in [["ada", "beginner"], ["", "beginner"], [&code, "play"]] {
        let mut old = Page::hello(&server, json!({}));
        old.send(json!({"line": lines[0]}));
        old.say(lines[1], "Steps: 0");
        old.say("r1", "Steps: 1");
        let mut new = old.again(&server);
        new.wait_for("Resumed");
        old.wait_for("another tab");
        assert_eq!(old.told["then"], "ask");
        new.say("l1", "Steps: 2");
        // And once more, when the server has seen the connection end.
        new.socket.close(None).unwrap();
        while new.read() {}
        new.again(&server).wait_for("Steps: 2");
    }
}

#[test]
fn a_wrong_ticket_opens_nothing() {
    let server = Server::with_all(&[]);
    let mut ada = Page::hello(&server, json!({"name": "ada"}));
    ada.say("protect", "Key: ");
    let mut stranger = Page::hello(
        &server,
        json!({"name": "ada", "ticket": "0", "line": "beginner"}),
    );
    stranger.wait_for("Key>");
    assert!(stranger.told["buttons"]["secret"] == true && !stranger.screen().contains("rong key"));
    ada.say("beginner", "Steps: 0");
}

#[test]
fn a_page_comes_back_through_a_restart_with_its_key_or_its_new_seat() {
    let mut server = Server::with_all(&[]);
    let mut ada = Page::hello(&server, json!({"name": "ada"}));
    ada.say("protect", "Key: ");
    assert_eq!(ada.told["identity"]["key"], key_in(&ada.screen()));
    ada.send(json!({"line": "beginner"}));
    ada.say("r2", "Steps: 2");
    let class = code_in(&server.run(&["tournament", "create", "7b"]));
    let mut student = Page::hello(&server, json!({"code": class}));
    student.say("Bo Berg", "Seat code:");
    server.restart(Signal::TERM, ALL);
    ada.wait_for("shutting down");
    assert_eq!(ada.told["then"], "retry");
    ada.again(&server).wait_for("Steps: 2");
    student.again(&server).wait_for(&code_in(&student.screen()));
}

#[test]
fn a_guest_gets_their_corner_back_in_a_battle_with_a_terminal() {
    let server = Server::with_all(&[]);
    let mut page = Page::hello(&server, json!({"name": "", "line": "battle"}));
    page.wait_for("Room: ");
    let keys = format!("bob\r{}\r", page.told["identity"]["line"].as_str().unwrap());
    let _friend = Keyboard::connect(server.address, &keys);
    page.wait_for("bob has come in.");
    page.say("", "Players left: 2");
    page.again(&server).wait_for("Players left: 2");
}

#[test]
fn bounce_fills_the_page_in_pixels_and_pauses_when_it_is_hidden() {
    let server = Server::with_all(&[]);
    let mut page = Page::hello(
        &server,
        json!({"name": "ada", "line": "bounce 1", "size": [120, 36]}),
    );
    page.say("", "p: pause");
    assert_eq!(page.told["size"], json!({"cols": 120, "rows": 36}));
    assert!(page.told["pixels"].is_array() && page.told["buttons"]["mouse"] == true);
    page.send(json!({"size": [65535, 65535]}));
    page.send(json!({"press": [65535, 0]}));
    page.send(json!("away"));
    page.wait_for("PAUSED");
    assert_eq!(page.told["size"], json!({"cols": 250, "rows": 80}));
}

#[test]
fn a_message_that_is_too_large_or_strange_is_named() {
    let server = Server::with_all(&[]);
    for (message, why) in [
        (json!({"text": "a".repeat(17_000)}), "may take 16 KiB"),
        (json!({"key": 5}), "not of Boomhall's protocol"),
    ] {
        let mut page = Page::hello(&server, json!({}));
        page.send(message);
        page.wait_for(why);
    }
    let mut page = Page::open(&Http::to(&server), "/play").unwrap();
    page.say("ada", "must be a hello");
}
