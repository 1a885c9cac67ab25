//! Results that last, and results that cannot be saved.

use rustix::process::Signal;

use crate::support::{Server, boomhall, code_in, failure, folder_with, success};

#[test]
fn a_signal_tells_the_players_and_stops_cleanly() {
    for signal in [Signal::TERM, Signal::INT] {
        let mut server = Server::start(&[]);
        let mut players = [
            server.player(&[]),
            server.player(&["ada", "beginner", "r2", "resign", "again"]),
        ];
        assert!(server.stop(signal).success());
        for player in &mut players {
            assert!(
                player
                    .rest()
                    .starts_with("\r\n! The server is shutting down.")
            );
        }
        assert!(
            server
                .logs("stopped")
                .contains("connection{id=2 peer=127.0.0.1:")
        );
        assert!(
            !server
                .folder
                .path()
                .join("boomhall-data/boomhall.db-wal")
                .exists()
        );
        let table = success(&mut boomhall(server.folder.path(), &["leaderboard"]));
        assert!(
            table.starts_with("boom beginner classic\n") && table.contains("1  ada "),
            "{table}"
        );
    }
}

/// Breaks the disk during one result, which is saved once the disk is back.
fn outage<T>(cause: &str, begin: impl FnOnce(&Server) -> T, end: impl FnOnce(&Server, T)) {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "beginner", "r1", "resign", "again", "r9"]);
    let state = begin(&server);
    ada.expect("resign", &["Points: 90", "This result was not saved"]);
    assert!(!ada.screen.contains("Run:") && !ada.screen.contains("Rank:"));
    assert!(server.logs("result not saved").contains(cause));
    ada.expect("scores", &["with 10."]);
    ada.expect("protect", &["No key could be saved"]);
    ada.expect("again", &["Steps: 0"]);
    ada.say("r2");
    end(&server, state);
    server.logs("being saved again");
    server.until_stored("runs WHERE points = 90");
    ada.expect("resign", &["Run: 3", "Personal best: 90"]);
    assert_eq!(server.leaderboard()[0]["points"], 90);
    assert_eq!(server.count("unfinished"), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_takes_no_more_is_told_and_play_goes_on() {
    outage(
        "disk I/O error",
        |server| server.fill_disk(true),
        |server, ()| server.fill_disk(false),
    );
}

#[test]
fn a_locked_database_is_told_and_play_goes_on() {
    let lock = |server: &Server| {
        let other = server.database();
        other.execute_batch("BEGIN IMMEDIATE").unwrap();
        other
    };
    outage("database is locked", lock, |_, other| drop(other));
}

#[test]
fn a_lost_life_that_cannot_be_saved_is_told_and_saved_later() {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada", "advance"]);
    server.sql(
        "CREATE TRIGGER full BEFORE INSERT ON unfinished BEGIN SELECT raise(FAIL, 'full'); END;
                DELETE FROM unfinished",
    );
    ada.expect("r49", &["BOOM!", "Lives: 2", "tell the host"]);
    ada.expect("l1", &["cannot save this run"]);
    server.sql("DROP TRIGGER full");
    server.logs("being saved again");
    server.restart(Signal::KILL, &[]);
    server.player(&["ada"]).sees(&["Resumed", "Lives: 2"]);
}

#[test]
fn a_second_server_and_a_newer_database_are_refused() {
    let mut server = Server::start(&[]);
    let mut second = boomhall(server.folder.path(), &["--listen", "127.0.0.1:0"]);
    assert!(failure(&mut second).contains("boomhall-data is already in use by another"));
    server
        .player(&["ada", "beginner", "resign"])
        .sees(&["Run: 1"]);
    server.stop(Signal::TERM);
    server.sql("PRAGMA user_version = 999");
    assert!(failure(&mut second).contains("from a newer version of Boomhall"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_stop_names_every_result_that_it_could_not_save_and_fails() {
    let mut server = Server::start(&[]);
    std::fs::write(server.folder.path().join("class.csv"), "Name\nZoe Quill").unwrap();
    server.run(&["tournament", "create", "7b", "--roster", "class.csv"]);
    let code = code_in(&server.run(&["tournament", "seats", "7b"]));
    server.run(&["tournament", "start", "7b"]);
    server.fill_disk(true);
    server.player(&[&format!("join {code}"), "play", "r", "resign"]);
    server.player(&["ada", "beginner", "r2", "resign", "again", "r1"]);
    assert_eq!(server.stop(Signal::TERM).code(), Some(1));
    let log = server.last_words();
    for text in [
        "stopped without saving everything: disk I/O error",
        "  tournament 7b, round 1, Zoe Quill (seat 1): 10 points",
        "  ada: 20 points in boom beginner classic",
        "  the last moves of 1 unfinished run",
    ] {
        assert_eq!(log.matches(text).count(), 1, "{text}: {log}");
    }
}

#[test]
fn format_7_keeps_a_closed_code_and_the_flags_of_its_seats() {
    let mut server = Server::start_in(folder_with(include_str!("../../data/format-7.sql")), &[]);
    assert!(server.run(&["verify"]).contains("Played 1 run again"));
    server.run(&["tournament", "rename", "7b", "Late", "Later"]);
    server.stop(Signal::TERM);
    let rows = [
        "tournaments WHERE join_closed",
        "seats WHERE admitted AND name = 'Later'",
        "seats WHERE cleared",
    ];
    assert_eq!(rows.map(|rows| server.count(rows)), [1, 1, 1]);
}
