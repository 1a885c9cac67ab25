//! Tournaments whose seats are a class's.

use rustix::process::Signal;

use super::*;
use crate::support::Http;

const QUIZ: &str = "tournament create quiz --class 7b --round boom:beginner:logic:5";

#[test]
fn a_stored_tournament_becomes_a_class_with_its_codes_and_marks() {
    let mut server = Server::start(&[]);
    write_list(&server, LIST);
    teach(
        &server,
        "tournament create old --roster list --round boom:beginner:logic:5",
    );
    teach(&server, "tournament admit old Di_Fox");
    teach(&server, "tournament correct old di --id 74");
    teach(&server, "tournament remove old cy");
    let before = column(&teach(&server, "tournament seats old --csv"), "code");
    teach(&server, "tournament start old");
    one_step(&mut join(&server, &before[0]), "play");
    teach(&server, "tournament end old");
    teach(&server, "class create 7b --from-tournament old");
    refused(
        &server,
        "class create 7c --from-tournament old",
        "belongs to a class already",
    );
    refused(
        &server,
        "tournament reset-code old ada",
        "those of the class 7b",
    );
    for _ in 0..2 {
        assert_eq!(codes(&server), before);
        assert_eq!(
            column(&teach(&server, "class gradebook 7b"), "ID"),
            ["71", "72", "73", "74"]
        );
        join(&server, &before[0]).sees(&["old", "Total: 1.10", "Class> "]);
        server.restart(Signal::KILL, &[]);
    }
    teach(&server, "tournament delete old");
    join(&server, &before[2]).sees(&["Di Fox", "Class> "]);
}

#[test]
fn the_teacher_chooses_how_much_of_the_standings_the_class_sees() {
    let server = Server::with_all(&[]);
    let codes = create(&server, LIST);
    teach(&server, QUIZ);
    teach(&server, "tournament start quiz");
    one_step(&mut join(&server, &codes[0]), "play");
    let mut bo = join(&server, &codes[1]);
    let projector = teach(&server, "tournament projector quiz");
    for (shown, sees_leader, sees_absent) in [
        ("", false, false),
        ("leaders", true, false),
        ("all", true, true),
        ("none", false, false),
    ] {
        if !shown.is_empty() {
            teach(&server, &format!("tournament show quiz {shown}"));
        }
        let page = Http::to(&server).follow(&projector).body;
        for text in [bo.say("menu").to_owned(), bo.say("scores").to_owned(), page] {
            assert_eq!(
                [text.contains("Ada Lind"), text.contains("Cy Öz")],
                [sees_leader, sees_absent],
                "{shown}: {text}"
            );
        }
    }
}

#[test]
fn a_round_calls_the_class_but_takes_nobody_out_of_a_run() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "one", "--maps 1");
    let [mut ada, mut bo] = [0, 1].map(|seat| join(&server, &codes[seat]));
    bo.says(&["play", "r"]);
    teach(&server, QUIZ);
    teach(&server, "tournament start quiz");
    ada.hears(&["Round 1 of quiz is open. Type play"]);
    one_step(&mut ada, "play");
    bo.hears(&["This run can wait. Type: play quiz"]);
    bo.expect("play quiz", &["Round 1 of 1", "Steps: 0"]);
    bo.says(&["resign", "class"]);
    bo.expect("play", &["Resumed", "Steps: 1"]);
    teach(&server, "class admit 7b Di_Fox");
    one_step(&mut join(&server, &super::codes(&server)[3]), "play");
    teach(&server, "class remove 7b di");
    teach(&server, "tournament end quiz");
    assert_eq!(marks(&server, "quiz"), ["1.10", "0.00", "", "1.10"]);
    has(
        &answers(&server, "class gradebook 7b").1,
        &["Absent from quiz, which does not count against them: Cy Öz."],
    );
    ada.hears(&["has ended"]);
    teach(&server, "tournament delete quiz");
    ada.hears(&["deleted that tournament", "Class> "]);
}

#[test]
fn a_student_who_is_connected_but_plays_no_round_is_absent() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    let mut at_home = join(&server, &codes[0]);
    teach(&server, QUIZ);
    teach(&server, "tournament start quiz");
    at_home.hears(&["Round 1 of quiz is open"]);
    join(&server, &codes[1]).says(&["play", "resign"]);
    teach(&server, "tournament end quiz");
    assert_eq!(marks(&server, "quiz"), ["", "0.00", ""]);
}

#[test]
fn an_archive_guards_a_tournaments_marks_and_a_deletion_is_logged() {
    let server = Server::start(&[]);
    create(&server, LIST);
    teach(&server, QUIZ);
    teach(&server, "tournament start quiz");
    teach(&server, "tournament end quiz");
    let set_mark = "tournament set-mark quiz ada 77 --round 1 --reason Oral";
    teach(&server, set_mark);
    teach(&server, "class archive 7b");
    refused(&server, set_mark, "is archived");
    refused(&server, "tournament delete quiz", "is archived");
    teach(&server, "class archive 7b --undo");
    says(&server, "tournament delete quiz", &["its marks in 7b"]);
    says(
        &server,
        "class log 7b",
        &["In quiz", "Oral", "Deleted the tournament quiz"],
    );
}
