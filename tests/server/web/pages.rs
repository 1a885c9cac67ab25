//! The leaderboards and the projector.

use serde_json::json;

use super::tournament;
use crate::support::{Http, Page, Server, code_in};

#[test]
fn the_board_links_every_run_and_every_live_game() {
    let server = Server::with_all(&[]);
    let http = Http::to(&server);
    http.get("/board").is(200, &["Nobody is playing", "No run"]);
    for number in 0..51 {
        server.player(&[&format!("p{number}"), "beginner", "resign"]);
    }
    let _playing = [
        server.player(&["O'Neil 李", "beginner", "r1"]),
        server.player(&["", "beginner"]),
    ];
    let links = [
        "/?watch=O%27Neil%20%E6%9D%8E",
        "/?watch=guest%20%2353",
        "/board?of=boom-beginner-classic",
    ];
    http.get("/board").is(200, &links);
    let pages = ["1", "99"]
        .map(|page| http.get(&format!("{}&page={page}", links[2])).body)
        .concat();
    assert!((1..=51).all(|run| pages.matches(&format!("\"/?replay={run}\"")).count() == 1));
    http.get(&links[0].replace("/?", "/terminal?"))
        .is(200, &["data-line=\"watch O'Neil 李\""]);
    http.get("/terminal?replay=%22%3E")
        .is(200, &["data-line=\"replay &quot;&gt;\""]);
    for (line, shown) in [
        ("watch O'Neil 李", "Steps: 1"),
        ("watch guest #53", "LIVE"),
        ("replay 7", "p6"),
    ] {
        Page::hello(&server, json!({"name": "", "line": line})).wait_for(shown);
    }
}

#[test]
fn the_projector_needs_its_key_respects_the_freeze_and_keeps_the_secrets() {
    let server = Server::with_all(&["public_url=https://games.example"]);
    let (codes, http) = (tournament(&server), Http::to(&server));
    let give = |command| server.run(&["tournament", command, "7b"]);
    let link = give("projector");
    for path in [
        "/t/7b",
        "/t/7b?key=",
        "/t/7b?key=00000000000000000000000000000000",
        "/t/none",
    ] {
        http.get(path).is(403, &["needs the key"]).lacks(&["Ada"]);
    }
    let shows = |texts: &[&str], hidden: &[&str]| {
        let secrets = [
            &codes[0],
            &codes[1],
            &codes[2],
            "s-000",
            "example.org",
            "<img",
            "*****",
        ];
        http.follow(&link)
            .is(200, texts)
            .lacks(&[&secrets, hidden].concat());
    };
    let mut class = [0, 1].map(|seat| server.player(&[&format!("join {}", codes[seat])]));
    shows(
        &[
            "2 of 3 are in",
            "https://games.example",
            "<svg class=\"qr\"",
            "&lt;img",
            "李雷",
        ],
        &[],
    );
    give("start");
    class
        .iter_mut()
        .for_each(|student| student.hears(&["is open"]));
    class[0].says(&["play", "r1", "resign"]);
    give("freeze");
    class[1].hears(&[]);
    class[1].says(&["play", "r1", "d1", "resign"]);
    shows(&["Round 1 of 2", "data-left=", "0.25", "frozen"], &["0.51"]);
    give("end");
    shows(&["has ended", "0.25"], &["0.51", "podium"]);
    give("reveal");
    shows(
        &["podium", "<strong>1</strong>0.51", "<strong>2</strong>0.25"],
        &["李雷"],
    );
}

#[test]
fn the_projector_takes_its_key_in_a_header_and_is_no_referrer() {
    let server = Server::with_all(&[]);
    tournament(&server);
    let (http, link) = (
        Http::to(&server),
        server.run(&["tournament", "projector", "7b"]),
    );
    assert_eq!(http.follow(&link).header("referrer-policy"), "no-referrer");
    let key = link.trim().split_once("key=").unwrap().1;
    let poll = |key| http.with("X-Projector-Key", key).get("/t/7b");
    poll(key).is(200, &["Ada Lind"]);
    poll(&key[1..]).is(403, &["needs the key"]);
}

#[test]
fn a_class_with_no_list_gets_its_join_code_until_the_start() {
    let server = Server::with_all(&[]);
    let made = server.run(&["tournament", "create", "Año 7.b"]);
    let link = made
        .lines()
        .find_map(|line| line.strip_prefix("To project:"))
        .unwrap()
        .trim();
    Http::to(&server)
        .follow(link)
        .is(200, &["Año 7.b", &code_in(&made)]);
    server.run(&["tournament", "start", "año 7.b"]);
    Http::to(&server)
        .follow(link)
        .is(200, &[])
        .lacks(&[&code_in(&made)]);
}
