//! A teacher's slips, and how each is put right.

use rustix::process::Signal;
use serde_json::json;

use super::*;
use crate::support::Http;

const ROSTER: &str = "Name,ID\nAda Lind,71\nBo Berg,72\n";
const ROUND: &str = "--round boom:beginner:logic:50";

#[track_caller]
fn says(server: &Server, command: &str, text: &str) {
    let answer = host(server, command);
    assert!(answer.contains(text), "no {text:?} in {answer}");
}

fn marks(server: &Server) -> Vec<String> {
    rows(&host(server, "gradebook"))[1..]
        .iter()
        .map(|row| row.last().unwrap().clone())
        .collect()
}

#[test]
fn rounds_change_until_they_open_and_the_open_one_can_be_shortened() {
    let mut server = Server::start(&[]);
    let codes = create(&server, ROSTER, &[ROUND; 3].join(" "));
    let mut ada = join(&server, &codes[0]);
    host(&server, "edit-round 3 boom:advance:clues:7");
    host(&server, "move-round 3 2");
    host(&server, "add-round bounce:beginner:step:2 --at 3");
    host(&server, "start");
    ada.hears(&["Round 1 of 4 is open"]);
    refused(
        &server,
        "edit-round 1 5",
        &["round 1 is open, so it can only be shortened"],
    );
    refused(&server, "move-round 2 1", &["round 1 is open"]);
    refused(&server, "edit-round 2 5h", &["no time from 1 second"]);
    refused(&server, "shorten 60", &["would not shorten it"]);
    host(&server, "remove-round 4");
    host(&server, "edit-round 3 90s");
    says(&server, "shorten 5", "with 5:00 left");
    ada.hears(&["has shortened the time"]);
    server.restart(Signal::KILL, &[]);
    let rounds = host(&server, "rounds");
    let rounds = Vec::from_iter(
        rounds
            .lines()
            .skip(1)
            .map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
    );
    assert!(
        rounds[0].starts_with("1 boom beginner logic 5:0"),
        "{rounds:?}"
    );
    assert_eq!(
        rounds[1..],
        ["2 boom advance clues 7:00", "3 bounce beginner step 1:30"]
    );
    host(&server, "next");
    join(&server, &codes[0]).expect("play", &["advance clues"]);
    refused(&server, "remove-round 1", &["has been played"]);
    refused(
        &server,
        "create --round boom:beginner:5 --round boom:beginner:0",
        &["round 2 will not do"],
    );
}

#[test]
fn time_that_was_given_can_be_seen_and_taken_back() {
    let server = Server::start(&[]);
    create(&server, ROSTER, ROUND);
    host(&server, "start");
    host(&server, "pause");
    let before = column(&server, "left_ms");
    for flags in ["20", "3 --student ada", "4 --student ada --every-round"] {
        host(&server, &format!("add-time {flags}"));
    }
    says(&server, "status", "Everybody has been given 20:00 more");
    says(&server, "status", "+3:00 this round; +4:00 every round");
    for command in [
        "take-time",
        "take-time --student ada",
        "take-time --student ada --every-round",
    ] {
        says(&server, command, "Took back");
        refused(&server, command, &["has been given no time"]);
    }
    assert_eq!(column(&server, "left_ms"), before);
}

#[test]
fn a_withdrawn_make_up_and_an_undone_mark_bring_the_old_mark_back() {
    let mut server = Server::with_all(&[]);
    let codes = create(&server, ROSTER, ROUND);
    host(&server, "start");
    join(&server, &codes[0]).says(&["play", "r", "resign"]);
    host(&server, "end");
    host(&server, "make-up ada");
    let warning = server
        .command(&["tournament", "gradebook", "7b"])
        .output()
        .unwrap()
        .stderr;
    assert!(String::from_utf8_lossy(&warning).contains("not final. A make-up is pending"));
    Http::host(&server)
        .get("/host/t/7b")
        .is(200, &["not final yet. A make-up is pending"]);
    join(&server, &codes[0]).says(&["play", "resign"]);
    assert_eq!(marks(&server), ["0.00", ""]);
    says(&server, "withdraw ada", "11 points counts again");
    refused(&server, "withdraw ada", &["has no make-up"]);
    host(&server, "make-up bo");
    host(&server, "withdraw bo");
    host(&server, "set-mark bo 60 --reason Oral");
    refused(&server, "make-up bo", &["set by hand"]);
    server.restart(Signal::KILL, &[]);
    assert_eq!(marks(&server), ["1.10", "60.00"]);
    assert_eq!(column(&server, "marked_by_hand"), json!([[], [1]]));
    join(&server, &codes[1]).expect("play", &["has ended"]);
    host(&server, "set-mark bo --undo");
    assert_eq!(marks(&server), ["1.10", ""]);
    says(
        &server,
        "log",
        "the host  Bo Berg (seat 2) has 60.00 for every round so far: Oral",
    );
}

#[test]
fn a_correction_reaches_the_gradebook() {
    let server = Server::start(&[]);
    create(&server, ROSTER, "");
    host(&server, "admit Cy");
    host(
        &server,
        "correct ada --name Ada-Marie --email ada@example.org",
    );
    host(&server, "correct cy --id 73");
    refused(&server, "correct bo --email bo", &["is no email address"]);
    assert_eq!(
        host(&server, "gradebook"),
        "Name,ID,Email,7b score\nAda-Marie,71,ada@example.org,\nBo Berg,72,,\nCy,73,,\n"
    );
}

#[test]
fn the_console_makes_each_correction() {
    let server = Server::with_all(&[]);
    create(&server, ROSTER, &[ROUND; 2].join(" "));
    let console = Http::host(&server);
    for (form, text) in [
        (
            "edit-round&round=2&kind=boom:advance:logic&minutes=7",
            "Round 2 is now boom advance logic, for 7:00",
        ),
        ("add-round&kind=boom:advance:logic&minutes=x", "is no time"),
        ("move-round&round=2&to=1", "Round 2 is now round 1"),
        ("remove-round&round=2", "Removed round 2"),
        ("start", "is open"),
        ("add-time&minutes=2", "Take back 2:00"),
        ("take-time", "Took back 2:00"),
        ("shorten&minutes=1", "Leave round 1 only 1:00?"),
        ("show&standings=leaders", "sees only the leaders"),
        (
            "make-up&seat=1&round=1&sure=yes",
            "Withdraw the make-up for round 1",
        ),
        ("withdraw&seat=1&round=1&sure=yes", "Withdrew"),
        (
            "set-mark&seat=1&round=1&mark=50&reason=Oral",
            "Undo the mark for round 1",
        ),
        ("unset-mark&seat=1&round=1", "count again"),
        (
            "correct&seat=2&id=99&old_id=72",
            "Corrected the ID of Bo Berg",
        ),
        ("make-class&name=Term", "keep their codes"),
    ] {
        console
            .post("/host/t/7b", &format!("deed={form}"))
            .is(200, &[text]);
    }
}
