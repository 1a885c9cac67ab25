//! A lesson while the writer cannot commit, as when another program holds the database.

use serde_json::Value;

use crate::support::{Http, Player, STUCK_WRITER, Server, code_in, until};

const LESSON: &str = "/host/t/7b";

/// A server in round 1, with two students who are playing.
fn lesson() -> (Server, [Player; 2]) {
    let server = Server::with_all(&[]);
    std::fs::write(server.folder.path().join("class"), "Name\nAda\nBob").unwrap();
    server.run(&["tournament", "create", "7b", "--roster=class"]);
    server.run(&["tournament", "start", "7b"]);
    let seats = server.run(&["tournament", "seats", "7b"]);
    let students = [1, 2].map(|line| {
        let code = code_in(seats.lines().nth(line).unwrap());
        server.player(&[&format!("join {code}"), "play", "r"])
    });
    (server, students)
}

fn status(server: &Server) -> Value {
    serde_json::from_str(&server.run(&["tournament", "status", "7b", "--json"])).unwrap()
}

#[test]
fn status_the_console_and_a_pause_do_not_wait_for_a_commit() {
    let (server, [mut ada, mut bob]) = lesson();
    let host = Http::host(&server);
    server.sql(STUCK_WRITER);
    ada.send(b"resign\r\n");
    // Her result is never committed, so the host does not see its points.
    until("result", || {
        status(&server)["students"][0]["points_so_far"].is_null()
    });
    assert_eq!(status(&server)["students"][0]["points"], Value::Null);
    assert_eq!(status(&server)["students"][1]["points_so_far"], 10);
    for page in [
        "/host",
        LESSON,
        "/host/t/7b/seats/1",
        "/host/t/7b/slips",
        "/host/players",
    ] {
        host.get(page).is(200, &[]);
    }
    host.get("/host/server").is(200, &["slow to answer", "Bob"]);

    host.post(LESSON, "deed=pause")
        .is(200, &["Paused.", "will be saved as soon as", "is paused"]);
    bob.hears(&["The host has paused"]);
    let left = status(&server)["left_ms"].clone();
    assert!(!bob.say("r").contains("Steps:"));
    assert_eq!(status(&server)["left_ms"], left);
    host.post(LESSON, "deed=resume").is(200, &["Resumed."]);
    bob.hears(&["The pause is over"]);
}

#[test]
fn exported_marks_wait_for_a_result_that_is_on_its_way() {
    let (server, _students) = lesson();
    let (host, other) = (Http::host(&server), server.database());
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    host.post(LESSON, "deed=end&sure=yes")
        .is(200, &["has ended"]);
    host.get("/host/t/7b/files/gradebook.csv")
        .is(200, &["Ada,0.25", "Bob,0.25"]);
    drop(other);
    server.until_stored("runs WHERE points = 10");
}
