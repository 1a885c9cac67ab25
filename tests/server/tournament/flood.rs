//! One student who makes seat after seat with the class's join code.

use rustix::process::Signal;
use serde_json::json;

use super::{column, create, host, join, refused};
use crate::support::{Player, Server, code_in};

const ALL_SEATS: usize = 2000;

fn enrol(server: &Server, class: &str, name: &str) -> (Player, String) {
    let mut student = join(server, class);
    let code = code_in(student.say(name));
    (student, code)
}

fn enrol_and_leave(server: &Server, class: &str, name: &str) -> String {
    let (mut student, code) = enrol(server, class, name);
    student.say("leave");
    code
}

#[test]
fn the_host_closes_the_code_and_clears_the_unused_seats_in_one_go() {
    let mut server = Server::start(&[]);
    let class = code_in(&host(&server, "create"));
    let (mut ada, _) = enrol(&server, &class, "Ada");
    let away = enrol_and_leave(&server, &class, "Bob");
    host(&server, "admit Cleo");
    for name in ["Junk A", "Junk B"] {
        enrol_and_leave(&server, &class, name);
    }
    assert!(host(&server, "clear-seats").contains("Cleared 3 unused seats and kept 2"));
    ada.expect("", &["In: 1 of 2"]);
    server.restart(Signal::KILL, &[]);
    assert_eq!(column(&server, "name"), json!(["Ada", "Cleo"]));
    assert!(!host(&server, "gradebook").contains("Junk"));
    assert!(host(&server, "status").contains("join code is closed"));
    join(&server, &class).sees(&["has closed the class's code"]);
    host(&server, "restore bob");
    join(&server, &away).sees(&["Bob", "Lobby> "]);

    let class = code_in(&host(&server, "reset-code"));
    let _dee = enrol(&server, &class, "Dee");
    host(&server, "close-code");
    assert!(!host(&server, "board").contains(&class));
    join(&server, &class).sees(&["has closed the class's code"]);
    host(&server, "start");
    let mut bob = join(&server, &away);
    bob.says(&["play", "r", "leave"]);
    host(&server, "clear-seats");
    assert_eq!(column(&server, "name"), json!(["Bob", "Cleo", "Dee"]));
}

#[test]
fn made_up_students_who_stay_connected_are_cleared_from_a_seat_on() {
    let mut server = Server::start(&[]);
    let class = code_in(&host(&server, "create"));
    let mut students = ["Ada", "Junk A", "Junk B"].map(|name| enrol(&server, &class, name).0);
    refused(&server, "clear-seats --from 4", &["the last is seat 3"]);
    assert!(host(&server, "clear-seats --from 2").contains("Cleared 2 unused seats and kept 1"));
    assert!(students[2].rest().contains("removed you"));
    // After a restart nobody is connected, so the host is told who may be real.
    server.restart(Signal::TERM, &[]);
    assert!(host(&server, "clear-seats").contains("real students who are away: Ada (seat 1)."));
}

#[test]
fn a_class_list_has_no_seats_to_clear() {
    let server = Server::start(&[]);
    create(&server, "Ada\nBob", "");
    for command in ["clear-seats", "close-code"] {
        refused(&server, command, &["has a class list"]);
    }
}

#[test]
fn a_full_tournament_gives_a_newcomer_the_seat_that_was_held_most_briefly() {
    let mut server = Server::start(&[]);
    let class = code_in(&host(&server, "create"));
    let early = enrol_and_leave(&server, &class, "Ada");
    server.stop(Signal::TERM);
    server.sql(&format!(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT {})
         INSERT INTO seats (tournament, seat, name, code, removed, came, extra_ms, allowance_ms)
         SELECT 1, n, 'Pupil ' || n, n, 0, 0, 0, 0 FROM numbers",
        ALL_SEATS - 2
    ));
    server.start_again(&[]);
    let junk = enrol_and_leave(&server, &class, "Junk");
    let _bob = enrol(&server, &class, "Bob");
    server.logs("clear-seats");
    join(&server, &junk).sees(&["No seat has that code"]);
    host(&server, "remove 7");
    assert!(host(&server, "admit Cleo").contains("Cleo has seat 7"));
    let names = column(&server, "name");
    assert_eq!(names.as_array().unwrap().len(), ALL_SEATS);
    assert_eq!(names[ALL_SEATS - 1], "Bob");
    join(&server, &early).sees(&["Ada", "Lobby> "]);
}
