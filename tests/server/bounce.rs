//! Bounce in steps and in real time, from the menu to the database.

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Bot, Keyboard, Server, figure};

#[test]
fn a_line_client_plays_in_steps_through_a_restart() {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada", "3"]);
    ada.expect(
        "beginner",
        &[
            "Score: 0",
            "Time: 60",
            "40 more points for level 2",
            "j jump",
            "@@@@@",
        ],
    );
    ada.expect("dd b", &["\"b\" is no key", "Time: 60"]);
    ada.expect("A A J.", &["Time: 59"]);

    server.restart(Signal::TERM, &[]);
    let mut ada = server.player(&["ada"]);
    ada.sees(&["Resumed", "Time: 59"]);
    let sweep = ["aj".repeat(12), "dj".repeat(12)].concat();
    ada.expect(
        &sweep.repeat(20),
        &["Level: 3", "the last level!", "Run: 1", "Rank: 1 of 1"],
    );
    let points = figure(&ada.screen, "Points");
    assert_eq!(figure(&ada.screen, "Score"), points);
    let row = &server.leaderboard()[0];
    assert!(row["game"] == "bounce" && row["variant"] == "step" && row["points"] == points);
    server.run(&["verify"]);
    assert_eq!(figure(&server.run(&["replay", "1"]), "Points"), points);
}

#[test]
fn a_bot_sees_the_park_as_numbers_and_may_end_below_zero() {
    let server = Server::start(&[]);
    let mut bot = Bot::connect(server.address);
    bot.ask(json!({"cmd": "name", "name": "bot"}));
    let start = json!({"cmd": "start", "game": "bounce", "difficulty": "advance"});
    let game = bot.ask(start)["game"].take();
    assert!(game["variant"] == "step" && game["level"] == 3 && game["target"].is_null());
    let (_, docs) = include_str!("../../docs/developers/bots.md")
        .split_once("Bounce adds")
        .unwrap();
    for part in [
        &game,
        &game["player"],
        &game["balls"][0],
        &game["pond"],
        &game["magnet"],
    ] {
        for field in part.as_object().unwrap().keys() {
            let common = ["game", "difficulty", "variant", "won", "points"].contains(&&**field);
            assert!(common || docs.contains(&format!("`{field}`")), "{field}");
        }
    }
    let balls = game["balls"].as_array().unwrap();
    for field in ["radius", "vx", "vy", "slab"] {
        assert!(balls.iter().any(|ball| ball[field] != balls[0][field]));
    }
    let game = bot.ask(json!({"cmd": "move", "move": "d".repeat(19)}))["game"].take();
    let points = game["score"].as_i64().unwrap();
    assert!(points < 0 && game["time_ms"] == 55_250, "{game}");
    assert_eq!(
        bot.ask(json!({"cmd": "resign"}))["result"]["points"],
        points
    );
    assert_eq!(server.leaderboard()[0]["points"], points);
    server.run(&["verify"]);
}

#[test]
fn a_real_time_run_outlasts_a_crash_and_replays_to_its_points() {
    let mut server = Server::start(&[]);
    let mut ada = Keyboard::connect(server.address, "ada\rbounce advance\rv\r");
    ada.wait_for("q: give up");
    ada.press("\x1b[<0;1;17M");
    ada.wait_for("Time: 5");
    ada.press(" p");
    server.until_stored("unfinished WHERE length(tail) > 0");

    server.restart(Signal::KILL, &[]);
    let mut ada = Keyboard::connect(server.address, "ada\rv");
    ada.wait_for("Paused>");
    ada.press("\ra");
    ada.wait_for("q: give up");
    ada.press("presign\r");
    ada.wait_for("Run: 1");
    let row = &server.leaderboard()[0];
    assert!(
        row["variant"] == "classic" && ada.screen().contains(&format!("Points: {}", row["points"]))
    );
    server.run(&["verify"]);
    assert!(server.run(&["replay", "1"]).contains("GAME OVER"));
}
