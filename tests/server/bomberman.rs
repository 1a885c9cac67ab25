//! Bomberman in steps and in real time, from the menu to the database.

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Bot, Keyboard, Server, figure};

/// On the fixed map, this breaks one brick and lives.
const ONE_BRICK: &str = "ddss b wwa .....";

#[test]
fn a_line_client_plays_in_steps_and_is_told_of_real_time_in_one_line() {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada", "2"]);
    assert!(!ada.screen.contains("Classic"));
    ada.expect(
        "beginner classic",
        &["beginner step", "Lives: 3", "Score: 0", "Time: 120"],
    );
    let tip = "\r\nFor real time, use telnet and mode keys, or run stty raw -echo before nc.\r\n";
    ada.sees(&[tip]);
    ada.expect("dd x", &["\"x\" is no key", "##@@  ", "Time: 120"]);
    ada.expect("", &["Time: 120"]);
    ada.expect(&ONE_BRICK.to_uppercase(), &["**", "Score: 10", "Time: 117"]);
    ada.expect(
        "b \u{2026}\u{2026}\u{2026}\u{2026}",
        &["Lives: 2", "Your own bomb got you."],
    );

    server.restart(Signal::TERM, &[]);
    let mut ada = server.player(&["ada"]);
    ada.sees(&["Resumed", "Lives: 2", "Time: 114"]);
    ada.expect(&".".repeat(500), &["GAME OVER", "Run: 1", "Rank: 1 of 1"]);
    let points = figure(&ada.screen, "Points");
    ada.expect(
        "scores bomberman beginner",
        &["bomberman beginner step", "ada"],
    );
    ada.expect("again", &["beginner step", tip]);
    let row = &server.leaderboard()[0];
    assert!(row["game"] == "bomberman" && row["variant"] == "step" && row["points"] == points);
    server.run(&["verify"]);
    assert_eq!(figure(&server.run(&["replay", "1"]), "Points"), points);
}

#[test]
fn a_bot_plays_in_steps_and_sees_the_board_as_numbers() {
    let server = Server::start(&[]);
    let mut bot = Bot::connect(server.address);
    bot.ask(json!({"cmd": "name", "name": "bot"}));
    let start = json!({"cmd": "start", "game": "bomberman", "difficulty": "advance"});
    let game = bot.ask(start)["game"].take();
    assert!(game["variant"] == "step" && game["enemies"][3]["breed"] == "drifter");
    let (_, docs) = include_str!("../../docs/developers/bots.md")
        .split_once("Bomberman adds")
        .unwrap();
    for field in game.as_object().unwrap().keys() {
        let common = ["game", "difficulty", "variant", "won", "points"].contains(&&**field);
        assert!(common || docs.contains(&format!("`{field}`")), "{field}");
    }
    let game = bot.ask(json!({"cmd": "move", "move": "bd"}))["game"].take();
    assert_eq!(
        game["bombs"],
        json!([{"row": 1, "col": 1, "fuse_ms": 1750}])
    );
    assert!(game["map"][1].as_str().unwrap().starts_with("##Q3@@...."));
    assert_eq!(game["danger"].as_array().unwrap().len(), 7);
    assert_eq!(bot.ask(json!({"cmd": "resign"}))["result"]["bot"], true);
}

#[test]
fn a_real_time_run_outlasts_a_crash_and_replays_to_its_points() {
    let mut server = Server::start(&[]);
    let mut ada = Keyboard::connect(server.address, "ada\rbomberman beginner\r\r");
    ada.wait_for("Enemies: 4");
    ada.press("bp");
    server.until_stored("unfinished WHERE length(tail) > 0");

    server.restart(Signal::KILL, &[]);
    let mut ada = Keyboard::connect(server.address, "ada\r");
    ada.wait_for("Paused>");
    ada.press("\r");
    ada.wait_for("Lives: 2");
    ada.press("presign\r");
    ada.wait_for("Run: 1");
    assert_eq!(server.leaderboard()[0]["variant"], "classic");
    server.run(&["verify"]);
    let frames = server.run(&["replay", "1"]);
    assert!(
        frames.contains("##@1::") && frames.contains("##@@**"),
        "{frames}"
    );
}

#[test]
fn a_battle_is_stored_with_its_players_and_follows_the_hosts_changes() {
    let server = Server::start(&[]);
    let mut ada = Keyboard::connect(server.address, "ada\rbattle\r");
    ada.wait_for("Room>");
    let screen = ada.screen();
    let join = format!("battle {}\r", &screen.split_once("Room: ").unwrap().1[..4]);
    let mut others = ["bob", "rude"].map(|name| {
        let other = Keyboard::connect(server.address, &format!("{name}\r{join}"));
        ada.wait_for(&format!("{name} has come in."));
        other
    });
    ada.press("\r");
    ada.wait_for("Players left: 3");
    server.run(&["player", "remove", "rude"]);
    for leaver in [&mut ada, &mut others[0]] {
        leaver.wait_for("Time: 11");
        leaver.press("qy");
    }
    server.until_stored("battlers");
    server.run(&["player", "rename", "bob", "Robert"]);
    assert_eq!((server.count("battlers"), server.count("players")), (3, 2));
    let frames = server.run(&["replay", "1"]);
    for text in ["ada", "Robert", "CC guest", "Player C wins the battle."] {
        assert!(frames.contains(text), "no {text}");
    }
    server.run(&["player", "remove", "ada"]);
    assert!(!server.run(&["replay", "1"]).contains("ada"));
    assert!(server.leaderboard().is_empty());
    server.run(&["verify"]);
}
