//! Races through real sockets: every kind of client in one room, and what is stored.

use rustix::process::Signal;
use serde_json::json;

use crate::logic::hinted_cell;
use crate::support::{Bot, GamePage, Http, Page, Player, Server, figure, folder_with};

/// The lines that cross the tests' beginner map with no guess, which a practice run finds by hints.
pub fn route(server: &Server) -> Vec<String> {
    let (mut scout, mut lines) = (server.player(&["", "1 logic"]), Vec::new());
    while scout.screen.ends_with("Move> ") {
        lines.push(format!("go {}", hinted_cell(&mut scout)));
        scout.say(&lines[lines.len() - 1]);
    }
    lines
}

pub fn room_in(screen: &str) -> String {
    screen.split_once("Room: ").expect(screen).1[..4].into()
}

/// Reads answers until one has a text.
pub fn until_told(player: &mut Player, text: &str) {
    while !player.screen.contains(text) {
        player.answer();
    }
}

pub fn walk(player: &mut Player, lines: &[String]) {
    lines.iter().for_each(|line| _ = player.say(line));
}

#[test]
fn every_kind_of_client_is_in_one_race_which_is_stored_and_verified() {
    let mut server = Server::with_all(&["lines_per_second=100000"]);
    let route = route(&server);
    let mut ada = server.player(&["ada", "race"]);
    let code = room_in(&ada.screen);
    ada.sees(&[&format!("{}/?room={code}", server.web())]);
    let qr = Http::to(&server).get(&format!("/room/{code}/qr.svg"));
    assert_eq!(
        qr.is(200, &["xmlns"]).header("content-type"),
        "image/svg+xml"
    );
    let mut web = GamePage::hello(&server, json!({"name": "web", "address": {"room": code}}));
    web.wait_for("Friends join");
    let mut grid = Page::hello(
        &server,
        json!({"name": "grid", "line": format!("race {code}")}),
    );
    grid.wait_for("In the room: 3");
    let mut bot = Bot::from(server.player(&["bot"]));
    bot.ask(json!({"cmd": "race", "room": code}));
    web.press("Start", "1st of 4");
    until_told(&mut ada, "Move> ");
    while bot.next()["state"] != "playing" {}

    walk(&mut ada, &route);
    ada.sees(&["Place: 1 of 4", "Run: 2"]);
    grid.wait_for("ada  =");
    while web.scene["lane_progress"][0] != json!(100) {
        web.read();
    }
    assert!(web.received.iter().all(|it| it["scene"]["paths"].is_null()));
    assert_eq!(bot.next()["message"], "ada has reached the exit first!");
    let moved = bot.ask(json!({"cmd": "move", "move": route[0]}));
    assert_eq!(
        moved["race"]["racers"][0],
        json!({"name": "ada", "place": 1, "progress": 100, "state": "arrived"})
    );
    assert_eq!(bot.ask(json!({"cmd": "resign"}))["result"]["place"], 4);
    // Back asks before it gives a race up, and a reload keeps the racer in it.
    web.tell(json!({"open": {}}), "Give up this race?");
    let mut web = web.again(&server);
    web.wait_for("of 4");
    web.page.send(json!({"line": route[0]}));
    while web.scene["at"] == json!([0, 0]) {
        web.read();
    }

    // A stop stores the runs that are still going, as they stand.
    server.restart(Signal::TERM, &[]);
    assert_eq!(server.count("racers WHERE race = 1 AND size = 4"), 4);
    assert!(server.run(&["verify"]).contains("Played 5 runs again"));
    assert!(
        server
            .run(&["replay", "2"])
            .contains("played by ada (1st of 4 in a race)")
    );
    assert!(server.leaderboard().is_empty());
    let mut web = server.player(&["web", "me"]);
    web.sees(&["beginner race"]);
    web.expect("replay 4", &["web (2nd of 4 in a race)"]);

    server.sql("UPDATE racers SET place = 1 - place + 4 WHERE run IN (2, 3)");
    let verified = server.command(&["verify"]).output().unwrap();
    let report = String::from_utf8(verified.stdout).unwrap();
    assert!(
        !verified.status.success() && report.contains("run 3: its map or its place"),
        "{report}"
    );
}

#[test]
fn format_11_keeps_its_race_with_its_holds() {
    let server = Server::start_in(folder_with(include_str!("../data/format-11.sql")), &[]);
    assert!(server.run(&["verify"]).contains("Played 4 runs again"));
    let mut ada = server.player(&["ada", "me"]);
    ada.expect("review 1", &["REVIEW 1 of 3"]);
    ada.expect("replay 1", &["ada (4th of 4 in a race)"]);
    assert_eq!(figure(ada.say("end"), "Guesses"), 2);
}
