//! What a student has with their code.

use rustix::process::Signal;

use super::*;
use crate::support::folder_with;

#[test]
fn the_page_shows_what_is_open_and_nothing_of_anybody_else() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    let mut ada = join(&server, &codes[0]);
    ada.sees(&["7b", "Ada Lind", "has set nothing yet", "Class> "]);
    set_homework(&server, "one", "--maps 1");
    ada.hears(&["one is open. Type: play one"]);
    let mut bo = join(&server, &codes[1]);
    one_step(&mut bo, "play");
    bo.sees(&["Done! Mark: 1.10"]);
    let run = figure(&bo.screen, "Run");
    set_homework(&server, "a_second_homework_with_a_long_name", "--maps 3");
    ada.hears(&["is open"]);
    set_homework(&server, "later", "--maps 1 --opens 2d");
    for line in [
        "class",
        "marks",
        "marks one",
        "me",
        "scores",
        "who",
        "watch bo",
    ] {
        assert!(
            !ada.say(line).contains("Bo") && !ada.screen.contains("1.10"),
            "{}",
            ada.screen
        );
    }
    ada.expect(
        "class",
        &["OPEN NOW", "0 of 3 maps, due", "COMING", "opens"],
    );
    for command in ["replay", "review"] {
        ada.expect(&format!("{command} {run}"), &["There is no run"]);
    }
    ada.expect("play", &["Several are open: one, a second"]);
    ada.expect("play nothing", &["no activity \"nothing\""]);
    ada.expect("play later", &["later opens"]);
    one_step(&mut ada, "play a sec");
    ada.expect("play", &["Map 2 of 3"]);
    ada.expect(&codes[2], &["Cy Öz", "Class> "]);
}

#[test]
fn a_long_term_fits_the_screen() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    for week in 0..20 {
        let opens = if week % 3 == 0 { "--opens 1d" } else { "" };
        set_homework(
            &server,
            &format!("a_rather_long_name_for_the_week_{week}"),
            &format!("--maps 200 --late 10 --late-until 9d {opens}"),
        );
    }
    teach(
        &server,
        "homework edit a_rather_long_name_for_the_week_1 --due now",
    );
    teach(
        &server,
        "homework excuse a_rather_long_name_for_the_week_2 ada",
    );
    let mut ada = join(&server, &codes[0]);
    ada.sees(&["For 11 more, type: marks", "late, 0 of 200 maps, until"]);
    ada.expect("marks", &["Page 1 of 2"]);
    ada.expect("next", &["Page 2 of 2"]);
    ada.expect("marks a rather long name for the week 1", &["loses 10%"]);
}

#[test]
fn a_student_practises_learns_and_reviews_on_no_public_board() {
    let mut server = Server::start(&[]);
    let codes = create(&server, LIST);
    let mut ada = join(&server, &codes[0]);
    ada.expect("practice", &["for no mark", "Game> "]);
    ada.says(&["boom", "1 logic"]);
    walk(&mut ada);
    ada.expect("review", &["REVIEW 1 of"]);
    ada.expect("replay", &["REPLAY 0 of"]);
    ada.says(&["class", "bomberman beginner", "d", "class"]);
    ada.say("learn");
    ada.expect("right 7, down 3", &["Well done!"]);
    server
        .player(&["eve"])
        .expect("who", &["Nobody is in a run"]);
    server.restart(Signal::TERM, &[]);
    let mut ada = join(&server, &codes[0]);
    ada.expect(
        "me",
        &["Ada Lind has finished 1 run", "boom beginner logic"],
    );
    ada.expect("practice bomberman", &["Resumed"]);
    assert!(server.leaderboard().is_empty() && server.count("players") == 0);
    assert_eq!(
        column(&teach(&server, "class status 7b --csv"), "course"),
        ["1 of 8", "0 of 8", "0 of 8"]
    );
    assert_eq!(marks(&server, "total"), ["", "", ""]);
}

#[test]
fn only_the_latest_practice_runs_are_kept() {
    let mut server = Server::start(&["lines_per_second=100000"]);
    let mut ada = join(&server, &create(&server, LIST)[0]);
    ada.say("beginner");
    (0..205).for_each(|_| ada.says(&["resign", "again"]));
    server.stop(Signal::TERM);
    assert_eq!(
        [server.count("runs"), server.count("class_attempts")],
        [199, 200]
    );
}

#[test]
fn a_code_works_on_one_screen_until_the_teacher_ends_that() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    let mut first = join(&server, &codes[0]);
    let [mut ada, mut bo, mut cy] = [0, 1, 2].map(|seat| join(&server, &codes[seat]));
    has(&first.rest(), &["given on another connection"]);
    teach(&server, "class reset-code 7b ada");
    has(&ada.rest(), &["new code"]);
    join(&server, &codes[0]).sees(&["No seat has that code"]);
    teach(&server, "class remove 7b bo");
    has(&bo.rest(), &["off this class's list"]);
    teach(&server, "class restore 7b bo");
    teach(&server, "class archive 7b");
    has(&cy.rest(), &["closed this class"]);
    join(&server, &codes[1]).sees(&["That class is over"]);
    refused(&server, "class admit 7b Di", "is archived");
    teach(&server, "class archive 7b --undo");
    join(&server, &codes[1]).sees(&["Bo Berg"]);
}

#[test]
fn format_9_keeps_a_class_with_its_marks_and_its_unfinished_map() {
    let server = Server::start_in(folder_with(include_str!("../../data/format-9.sql")), &[]);
    has(&teach(&server, "verify"), &["Played 3 runs again"]);
    assert_eq!(marks(&server, "quiz"), ["1.10", "50.00", ""]);
    assert_eq!(marks(&server, "one"), ["0.55", "80.00", ""]);
    assert_eq!(marks(&server, "bots"), ["0.44", "", ""]);
    says(&server, "teacher list", &["Ms Holm  yes     7b"]);
    join(&server, &codes(&server)[0]).expect("play one", &["Resumed", "Steps: 1"]);
}
