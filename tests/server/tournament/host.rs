//! The host's commands.

use rustix::process::Signal;
use serde_json::json;

use super::{column, create, host, join, refused};
use crate::support::{Server, Terminal, code_in};

const ROSTER: &str = "Name,ID\nAda Lind,417\nJosé Muñoz,418\nAda Lind,419";

#[test]
fn a_command_in_the_wrong_state_names_the_state_and_what_can_be_done() {
    let server = Server::start(&[]);
    refused(&server, "start", &["no tournament \"7b\""]);
    create(
        &server,
        ROSTER,
        "--round boom:beginner:5 --round boom:beginner:5",
    );
    refused(&server, "create", &["already"]);
    for (wrong, state, way_out, step) in [
        (
            "pause,resume,next,end,add-time 1,make-up 1",
            "not started",
            "`start`",
            "start",
        ),
        (
            "start,resume,delete",
            "Round 1 of 2 is open",
            "`pause`",
            "pause",
        ),
        ("start,pause", "Round 1 of 2 is paused", "`resume`", "next"),
        ("resume", "Round 2 of 2 is open", "`end`", "next"),
        (
            "next,add-time 1,add-time 1 --student 1",
            "last round is over",
            "`end`",
            "end",
        ),
        (
            "start,pause,resume,next,end,auto",
            "has ended",
            "`gradebook`",
            "delete",
        ),
    ] {
        for command in wrong.split(',') {
            refused(&server, command, &[state, way_out]);
        }
        host(&server, step);
    }
}

#[test]
fn students_are_renamed_removed_restored_and_given_new_codes() {
    let mut server = Server::start(&[]);
    let codes = create(&server, ROSTER, "");
    host(&server, "start");
    let mut jose = join(&server, &codes[1]);
    jose.sees(&["José Muñoz"]);
    join(&server, &codes[2]).sees(&["Ada Lind #3"]);
    jose.says(&["play", "r"]);
    refused(&server, "remove ada", &["(seat 1) or Ada Lind (seat 3)"]);
    refused(&server, "remove 9", &["no student \"9\""]);
    refused(&server, "restore jose", &["has not been removed"]);
    refused(
        &server,
        "make-up jose --round 2",
        &["round 2 has not been opened"],
    );

    host(&server, "remove MUNOZ");
    assert!(jose.rest().contains("removed you"));
    join(&server, &codes[1]).sees(&["has removed that seat"]);
    assert!(!host(&server, "standings").contains("José"));
    assert!(host(&server, "gradebook").contains("José Muñoz,418,\n"));
    host(&server, "restore 2");
    let mut jose = join(&server, &codes[1]);
    jose.sees(&["Resumed", "Steps: 1"]);
    let code = code_in(&host(&server, "reset-code josé"));
    assert!(!jose.rest().contains(&code));
    join(&server, &codes[1]).sees(&["No seat has that code"]);
    host(&server, "rename 2 =Pepe");

    server.restart(Signal::KILL, &[]);
    host(&server, "resume");
    let mut jose = join(&server, &code);
    assert_eq!(
        column(&server, "state"),
        json!(["absent", "playing", "absent"])
    );
    jose.say("resign");
    assert_eq!(column(&server, "state")[1], "done");
    assert!(host(&server, "standings --csv").contains("\n1,'=Pepe,0.25,0.25,0.00,"));
    assert!(host(&server, "seats --csv").contains(&format!("'=Pepe,{code},2,418")));
    // One Ada came and did not play, and the other never came.
    let marks = "Name,ID,7b score\nAda Lind,417,\nJosé Muñoz,418,0.25\nAda Lind,419,0.00\n";
    assert_eq!(host(&server, "gradebook"), marks);
}

#[test]
fn frozen_standings_hide_later_results_from_the_class_until_the_reveal() {
    let mut server = Server::start(&[]);
    let codes = create(&server, ROSTER, "");
    host(&server, "start");
    join(&server, &codes[0]).says(&["play", "r", "resign"]);
    refused(&server, "reveal", &["not frozen"]);
    host(&server, "freeze");
    join(&server, &codes[1]).says(&["play", "r,d", "resign"]);
    let true_scores = host(&server, "standings --json");
    assert!(host(&server, "end").contains("`reveal`"));
    server.restart(Signal::KILL, &[]);
    assert_eq!(host(&server, "standings --json"), true_scores);
    // A clue can stop José after the first of his two steps.
    let totals = |text: &str| text.matches("0.25").count() + text.matches("0.51").count();
    assert_eq!(totals(&true_scores), 4);
    let mut ada = join(&server, &codes[0]);
    ada.sees(&["FROZEN"]);
    assert_eq!(
        (totals(&ada.screen), totals(&host(&server, "board"))),
        (2, 2)
    );
    host(&server, "reveal");
    ada.hears(&["revealed"]);
    assert_eq!(
        (totals(&ada.screen), totals(&host(&server, "board"))),
        (4, 4)
    );
}

#[test]
fn deleting_leaves_no_trace_of_a_class_and_spares_one_that_runs_beside_it() {
    let mut server = Server::start(&[]);
    let codes = create(
        &server,
        "Name,Email\nZebedee,zeb@school.example\nYolanda,y@school.example",
        "",
    );
    let other = code_in(&server.run(&["tournament", "create", "7c"]));
    let mut cleo = server.player(&[&format!("join {other}"), "Cleo"]);
    let own = code_in(&cleo.screen);
    server.run(&["tournament", "start", "7C"]);
    cleo.hears(&["is open"]);
    cleo.says(&["play", "r"]);
    host(&server, "start");
    join(&server, &codes[0]).says(&["play", "resign"]);
    host(&server, "pause");
    cleo.expect("l", &["Steps: 2"]);
    host(&server, "end");
    host(&server, "make-up yolanda");
    let mut yolanda = join(&server, &codes[1]);
    yolanda.says(&["play", "r"]);
    host(&server, "delete");
    assert!(yolanda.rest().contains("deleting this tournament"));
    for file in ["boomhall.db", "boomhall.db-wal"] {
        let bytes = std::fs::read(server.data().join(file)).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            ["Zebedee", "school.example", &codes[0]]
                .iter()
                .all(|trace| !text.contains(trace))
        );
    }
    assert_eq!(
        ["runs", "unfinished", "attempts", "seats"].map(|rows| server.count(rows)),
        [0, 1, 1, 1]
    );
    server.restart(Signal::TERM, &[]);
    refused(&server, "status", &["no tournament"]);
    server.run(&["tournament", "resume", "7c"]);
    join(&server, &own).sees(&["Steps: 2"]);
}

#[test]
fn a_lesson_goes_on_while_the_disk_fails_and_is_saved_afterwards() {
    let mut server = Server::start(&[]);
    let codes = create(&server, ROSTER, "");
    host(&server, "start");
    let mut ada = join(&server, &codes[0]);
    ada.says(&["play", "r"]);
    server.sql(
        "CREATE TRIGGER full BEFORE INSERT ON runs BEGIN SELECT raise(FAIL, 'disk full'); END",
    );
    refused(
        &server,
        "next",
        &["Round 2 of 5 is open", "could not be saved"],
    );
    ada.hears(&["Points: 10", "not saved", "Round 2 of 5 is open"]);
    assert!(host(&server, "gradebook").contains("417,0.25"));
    assert_eq!(column(&server, "unsaved"), json!([true, false, false]));
    server.sql("DROP TRIGGER full");
    assert_eq!(column(&server, "unsaved"), json!([false, false, false]));
    server.restart(Signal::KILL, &[]);
    assert!(host(&server, "status").contains("Round 2 of 5 is paused"));
    assert!(host(&server, "gradebook").contains("417,0.25"));
}

#[test]
fn a_damaged_tournament_costs_only_itself() {
    let mut server = Server::start(&[]);
    create(&server, ROSTER, "");
    server.run(&["tournament", "create", "7c"]);
    server.stop(Signal::TERM);
    server.sql("UPDATE rounds SET game = 'chess' WHERE tournament = 2");
    server.start_again(&[]);
    server.logs("left out a damaged tournament");
    let list = server.run(&["tournament", "list"]);
    assert!(list.contains("7b") && !list.contains("7c"), "{list}");
}

#[test]
fn the_board_and_a_watched_run_are_live_on_a_terminal() {
    let mut server = Server::start(&[]);
    let codes = create(&server, ROSTER, "");
    let mut board = Terminal::run(&format!(
        "{}; echo back; cat",
        server.shell("tournament board 7b")
    ));
    let mut watch = Terminal::run(&server.shell("tournament watch 7b jose"));
    board.wait_for("In: 0 of 3");
    watch.wait_for("is absent");
    let mut jose = join(&server, &codes[1]);
    board.wait_for("+ José Muñoz");
    host(&server, "start");
    jose.hears(&["is open"]);
    jose.says(&["play", "r"]);
    watch.wait_for("Steps: 1");
    jose.say("resign");
    board.wait_for("0.25");
    server.stop(Signal::KILL);
    board.wait_for("Not live");
    server.start_again(&[]);
    board.wait_for("is paused");
    board.type_in("q");
    board.wait_for("back");
    assert!(!board.is_full_screen());
}

#[test]
fn a_live_board_says_when_no_server_is_running() {
    let mut server = Server::start(&[]);
    create(&server, ROSTER, "");
    let mut board = Terminal::run(&server.shell("tournament board 7b"));
    board.wait_for("In: 0 of 3");
    server.stop(Signal::TERM);
    board.wait_for("Not live: no server is running. To stop, press q.");
}
