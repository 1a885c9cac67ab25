//! A round's lanes, and the position that the class discusses.

use rustix::process::Signal;

use super::{create, host, join, refused};
use crate::logic::{follow_hints, guess};
use crate::support::{Http, Server};

#[test]
fn a_round_has_lanes_that_obey_a_freeze_and_then_a_position_with_no_name() {
    let server = Server::with_all(&["lines_per_second=100000"]);
    let round = "--round boom:intermediate:logic:5";
    let codes = create(
        &server,
        "Name\nAlma\nBodil\nCyrus\nDirk",
        &format!("{round} {round}"),
    );
    let (link, console) = (host(&server, "projector"), Http::host(&server));
    let projector = || Http::to(&server).follow(&link);
    refused(&server, "discuss", &["only after a round has closed"]);
    host(&server, "start");
    let [mut alma, mut bodil, mut cyrus] = [0, 1, 2].map(|seat| join(&server, &codes[seat]));
    alma.say("play");
    follow_hints(&mut alma);
    bodil.says(&["play", "right"]);
    cyrus.say("play");
    let states = ["100%, arrived", "1%, moving", "0%, moving", "0%, away"];
    projector().is(200, &states).is(200, &["Dirk"]);
    let board = host(&server, "board");
    assert!(
        board.contains("Rank") && board.contains("= 100% arrived") && board.contains(".   1%"),
        "{board}"
    );
    host(&server, "show leaders");
    projector()
        .is(200, &["Alma", "Bodil"])
        .lacks(&["Cyrus", "Dirk"]);
    host(&server, "show none");
    projector().is(200, &states).lacks(&["Alma", "Dirk"]);
    host(&server, "show all");
    host(&server, "freeze");
    guess(&mut bodil);
    projector()
        .is(200, &["Standings frozen", "Bodil"])
        .is(200, &states);
    let board = host(&server, "board");
    assert!(
        board.contains("Frozen") && board.contains(".   1%"),
        "{board}"
    );
    refused(&server, "discuss", &["only after a round has closed"]);

    // Round 2 has no run, so round 1 is discussed both while it is open and after it.
    host(&server, "next");
    assert!(host(&server, "discuss").contains("of round 1"));
    host(&server, "discuss --off");
    host(&server, "end");
    console.get("/host/t/7b").is(200, &["Discuss a guess"]);
    console
        .post("/host/t/7b", "deed=discuss")
        .is(200, &["position 1 of", "Show the proof"]);
    projector()
        .is(200, &["Where would you step"])
        .lacks(&["Alma", "Bodil", "checked"]);
    assert!(!host(&server, "board").contains("is safe"));
    host(&server, "discuss --proof");
    projector().is(200, &["checked", "is safe"]);
    assert!(host(&server, "board").contains(" + "));
    assert!(host(&server, "discuss").contains("position 2 of"));
    projector().lacks(&["checked"]);
    host(&server, "discuss --off");
    projector()
        .is(200, &["Alma"])
        .lacks(&["Where would you step"]);
}

#[test]
fn finished_lanes_are_the_same_after_a_crash() {
    let mut server = Server::with_all(&["lines_per_second=100000"]);
    let codes = create(
        &server,
        "Name\nAlma\nBodil\nCyrus",
        "--round boom:beginner:logic:5",
    );
    host(&server, "start");
    let [mut alma, mut bodil] = [0, 1].map(|seat| join(&server, &codes[seat]));
    alma.say("play");
    follow_hints(&mut alma);
    bodil.says(&["play", "hint", "right", "resign"]);
    server.restart(Signal::KILL, &[]);
    let board = host(&server, "board");
    assert!(
        board.contains("100% arrived") && board.contains("  1% stopped"),
        "{board}"
    );
}
