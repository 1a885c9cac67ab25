//! Setting homework, and what a teacher can do about it.

use std::sync::Arc;

use rustix::process::Signal;
use serde_json::json;

use super::*;
use crate::support::{Bot, boomhall};

#[test]
fn settings_that_will_not_do_are_refused_with_their_cause() {
    let server = Server::start(&[]);
    create(&server, LIST);
    has(
        &set_homework(&server, "one", "--maps 2"),
        &["2 maps of boom beginner logic", "(Europe/Berlin)"],
    );
    teach(&server, "tournament create quiz --class 7b");
    for (flags, cause) in [
        (
            "ONE --of boom:beginner --maps 1 --due 7d",
            "has an activity \"ONE\" already",
        ),
        (
            "quiz --of boom:beginner --maps 1 --due 7d",
            "has an activity \"quiz\" already",
        ),
        (
            "x --of boom:beginner --maps 201 --due 7d",
            "from 1 to 200 maps",
        ),
        (
            "x --of boom --maps 1 --due 7d",
            "needs a game and a difficulty",
        ),
        (
            "x --of bounce:beginner:classic --maps 1 --due 7d",
            "not in real time",
        ),
        (
            "x --of boom:beginner --maps 1 --due fridya",
            "\"fridya\" is no time like",
        ),
        (
            "x --of boom:beginner --maps 1 --due 2020-01-01",
            "not after it opens",
        ),
        (
            "x --of boom:beginner --maps 1 --due 7d --late 120",
            "from 0 to 100",
        ),
        (
            "x --of boom:beginner --maps 1 --due 7d --late-until 2d",
            "needs its penalty",
        ),
        (
            "x --of boom:beginner --maps 1 --due 7d --submissions 2",
            "only an assignment for programs",
        ),
    ] {
        refused(
            &server,
            &format!("homework create {flags} --class 7b"),
            cause,
        );
    }
    refused(
        &server,
        "tournament create One --class 7b",
        "has a homework \"One\" already",
    );
    refused(&server, "homework status two", "no homework \"two\"");
    teach(&server, "class create 7c --roster list");
    teach(
        &server,
        "homework create one --class 7c --of bomberman:beginner --maps 1 --due 7d",
    );
    refused(
        &server,
        "homework status one",
        "7b, 7c; choose one with --class",
    );
    says(
        &server,
        "homework status one --class 7c",
        &["bomberman beginner step", "3 not begun"],
    );
}

#[test]
fn a_run_ends_where_it_stands_at_the_due_time_whether_or_not_its_student_is_there() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "one", "--maps 2");
    let mut ada = join(&server, &codes[0]);
    ada.says(&["play", "r"]);
    join(&server, &codes[1]).says(&["play", "r"]);
    assert_eq!(marks(&server, "one"), ["", "", ""]);
    refused(
        &server,
        "homework edit one --of boom:advance",
        "begun by 2 students",
    );
    says(&server, "homework edit one --due 200d", &["check the year"]);
    says(
        &server,
        "homework edit one --due now",
        &[
            "Before: It opens",
            "ends the unfinished map of Ada Lind (seat 1), Bo",
        ],
    );
    ada.hears(&["Time is up", "Points: 11"]);
    ada.expect("play one", &["one closed"]);
    assert_eq!(marks(&server, "one"), ["0.55", "0.55", "0.00"]);
    assert_eq!(marks(&server, "total"), ["0.55", "0.55", "0.00"]);
}

#[test]
fn each_exception_for_a_student_can_be_undone_and_is_logged() {
    let mut server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "one", "--maps 1");
    join(&server, &codes[0]).says(&["play", "resign"]);
    teach(&server, "homework edit one --due now");
    says(
        &server,
        "homework retry one ada",
        &["1 map more", "give them more time too"],
    );
    says(
        &server,
        "homework extend one ada 2d",
        &["For Ada Lind (seat 1), one is now due"],
    );
    assert_eq!(marks(&server, "total")[0], "", "it is not due for her");
    one_step(&mut join(&server, &codes[0]), "play");
    refused(
        &server,
        "homework retry one ada --undo",
        "that they have not begun",
    );
    teach(&server, "homework extend one bo 2d");
    teach(&server, "homework extend one bo --undo");
    join(&server, &codes[1]).expect("play one", &["one closed"]);
    teach(&server, "homework set-mark one bo 72,5 --reason On_paper");
    teach(&server, "homework excuse one cy");
    server.restart(Signal::KILL, &[]);
    assert_eq!(marks(&server, "one"), ["1.10", "72.50", ""]);
    join(&server, &codes[1]).expect(
        "marks one",
        &["Set to 72.50 by the host: On paper", "The maps give 0.00"],
    );
    refused(
        &server,
        "homework set-mark one bo 101 --reason x",
        "from 0 to 100",
    );
    teach(&server, "homework set-mark one bo --undo");
    teach(&server, "homework excuse one cy --undo");
    assert_eq!(marks(&server, "one"), ["1.10", "0.00", "0.00"]);
    says(
        &server,
        "class log 7b",
        &[
            "the host  Bo Berg (seat 2) has 72.50 for one: On paper",
            "no longer excused",
        ],
    );
}

#[test]
fn an_unfinished_map_keeps_its_score_after_the_due_time_until_a_late_move() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "one", "--maps 1 --late 50");
    codes[..2]
        .iter()
        .for_each(|code| join(&server, code).says(&["play", "r"]));
    teach(&server, "homework edit one --due now");
    assert_eq!(marks(&server, "total"), ["1.10", "1.10", "0.00"]);
    let mut ada = join(&server, &codes[0]);
    ada.expect("play", &["this map loses 50%"]);
    ada.say("resign");
    join(&server, &codes[1]).says(&["play", "l", "resign"]);
    assert_eq!(marks(&server, "one"), ["1.10", "0.55", "0.00"]);
    says(
        &server,
        "homework edit one --no-late",
        &["lifts the penalty from 1 late map"],
    );
    teach(&server, "homework set-mark one cy 50 --reason Oral");
    says(&server, "homework retry one cy", &["is set by hand"]);
}

#[test]
fn deleting_a_homework_takes_its_runs_and_its_students_out_of_it() {
    let mut server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "one", "--maps 2");
    let mut ada = join(&server, &codes[0]);
    one_step(&mut ada, "play");
    ada.says(&["play", "r"]);
    teach(&server, "homework delete one");
    ada.hears(&["has deleted that homework"]);
    ada.expect("play", &["Nothing is open"]);
    server.stop(Signal::TERM);
    assert_eq!(
        ["runs", "unfinished", "class_attempts"].map(|table| server.count(table)),
        [0; 3]
    );
}

#[test]
fn homework_is_closed_to_programs_and_a_script_is_flagged() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "one", "--maps 1");
    let mut ada = join(&server, &codes[0]);
    ada.say("play");
    ada.expect("mode json", &["played by hand"]);
    ada.send("r\nl\n".repeat(8).as_bytes());
    (0..16).for_each(|_| _ = ada.answer());
    let mut bot = Bot::connect(server.address);
    bot.ask(json!({"cmd": "join", "code": codes[0]}));
    assert_eq!(
        bot.send(json!({"cmd": "play"}))["error"]["code"],
        "not_allowed"
    );
    says(&server, "homework status one", &["INHUMAN TIMING"]);
}

#[test]
#[ignore = "needs libfaketime"]
fn homework_goes_by_the_calendar_across_a_change_of_summer_time() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let start_at = |utc: &str| {
        let mut command = boomhall(folder.path(), &["serve", "--listen", "127.0.0.1:0"]);
        command.env("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1");
        command.envs([
            ("FAKETIME", &*format!("@{utc}")),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
            ("TZ", "UTC"),
        ]);
        Server::spawn(Arc::clone(&folder), &mut command)
    };
    let server = start_at("2027-03-26 09:00:00");
    let codes = create(&server, LIST);
    let set = "homework create one --class 7b --of boom:beginner --maps 2 --opens saturday --due monday_16:00";
    says(
        &server,
        set,
        &[
            "opens Sat 2027-03-27 00:00 CET",
            "due Mon 2027-03-29 16:00 CEST",
        ],
    );
    join(&server, &codes[0]).expect("play one", &["one opens Sat 2027-03-27 00:00 CET"]);
    drop(server);
    let mut server = start_at("2027-03-29 13:55:00");
    join(&server, &codes[0]).says(&["play", "r"]);
    server.stop(Signal::TERM);
    let server = start_at("2027-03-29 14:00:00");
    assert_eq!(marks(&server, "one"), ["0.55", "0.00", "0.00"]);
}
