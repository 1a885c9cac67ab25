//! What a tournament waits for after a restart.

use rustix::process::Signal;
use serde_json::json;

use super::{column, create, host, join};
use crate::support::Server;

#[test]
fn the_log_says_that_a_tournament_waits_for_resume() {
    let mut server = Server::start(&[]);
    create(&server, "Ada\nBob", "");
    host(&server, "start");
    server.restart(Signal::KILL, &[]);
    server.logs("waits for `boomhall tournament resume`");
}

#[test]
fn a_make_up_after_the_last_round_waits_for_its_student_and_blocks_no_other() {
    for last in ["end", "next"] {
        let mut server = Server::start(&[]);
        let codes = create(&server, "Ada\nBob", "--round boom:beginner:5");
        for command in ["start", last, "make-up ada"] {
            host(&server, command);
        }
        join(&server, &codes[0]).says(&["play", "r"]);
        server.restart(Signal::TERM, &[]);
        server.logs("a make-up waits for its student");
        assert!(!host(&server, "status").contains("paused"));
        let left = column(&server, "left_ms")[0].clone();
        host(&server, "make-up bob");
        let mut bob = join(&server, &codes[1]);
        bob.expect("play", &["Make-up, round 1"]);
        bob.says(&["d", "resign"]);
        assert_eq!(column(&server, "left_ms")[0], left);
        let mut ada = join(&server, &codes[0]);
        ada.sees(&["Resumed", "Steps: 1"]);
        assert_ne!(column(&server, "left_ms")[0], left);
        ada.says(&["d", "resign"]);
        assert_eq!(column(&server, "points"), json!([20, 10]));
    }
}

#[test]
fn resume_after_a_restart_starts_every_make_up() {
    let mut server = Server::start(&[]);
    let codes = create(&server, "Ada\nBob", "--round boom:beginner:5");
    for command in ["start", "end", "make-up ada"] {
        host(&server, command);
    }
    join(&server, &codes[0]).says(&["play", "r"]);
    server.restart(Signal::TERM, &[]);
    let left = column(&server, "left_ms")[0].clone();
    host(&server, "resume");
    assert_ne!(column(&server, "left_ms")[0], left);
}
