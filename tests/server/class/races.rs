use super::{LIST, create, join, marks, refused, says, set_homework, teach};
use crate::races::{route, until_told, walk};
use crate::support::{Http, Server};

const PAGE: &str = "/host/c/7b/race";

#[test]
fn a_teacher_runs_a_race_that_counts_for_nothing_and_stays_in_the_class() {
    let server = Server::with_all(&["lines_per_second=100000"]);
    let (codes, route) = (
        create(&server, &format!("{LIST}Di Ek,74,\n")),
        route(&server),
    );
    set_homework(&server, "week", "--maps 1");
    let (console, mut ada, mut bo) = (
        Http::host(&server),
        join(&server, &codes[0]),
        join(&server, &codes[1]),
    );
    ada.expect("race", &["Your class has no race just now"]);
    bo.say("play");
    console.get("/host/c/7b").is(200, &["Warm-up race"]);
    let page = console.post(PAGE, "deed=open");
    let link = page
        .body
        .split('"')
        .find(|it| it.starts_with("/r/7b?key="))
        .unwrap()
        .to_owned();
    ada.hears(&["has opened a room for races", "Ada Lind (you)"]);
    ada.expect("start", &["Your teacher runs this room"]);
    ada.expect("mode json", &["played by hand"]);
    bo.hears(&["To go there, type: race"]);
    bo.expect("race", &["In the room: 2"]);
    let mut cy = join(&server, &codes[2]);
    cy.sees(&["In the room: 3"]);
    let projector = || Http::to(&server).get(&link);
    projector().is(200, &["3 in the room", "Cy Öz"]);
    Http::to(&server)
        .get("/r/7b?key=00")
        .is(403, &[])
        .lacks(&["Ada"]);

    console
        .post(PAGE, "deed=start&difficulty=beginner")
        .is(200, &["with 3 students"]);
    console
        .post(PAGE, "deed=start")
        .is(200, &["under way already"]);
    let late = join(&server, &codes[3]);
    late.sees(&["You are in the next one"]);
    for student in [&mut ada, &mut bo, &mut cy] {
        until_told(student, "Move> ");
    }
    walk(&mut ada, &route[..20]);
    walk(&mut bo, &route[..5]);
    projector().is(200, &["Ada Lind", "Bo Berg", "Cy Öz", "7%, moving"]);
    console.post(PAGE, "deed=show-leaders");
    projector()
        .is(200, &["Ada Lind", "Bo Berg"])
        .lacks(&["Cy Öz"]);
    assert!(!bo.say("lanes").contains("Cy"), "{}", bo.screen);
    says(&server, "class race 7b freeze", &["until you reveal"]);
    walk(&mut cy, &route[..9]);
    bo.expect("flag 19 9", &["2nd of 3"]);
    walk(&mut bo, &route[5..12]);
    let mut ada = join(&server, &codes[0]);
    walk(&mut ada, &route[20..]);
    ada.sees(&["Place: 1 of 3"]);
    projector().is(200, &["Lanes frozen"]).lacks(&["arrived"]);
    assert!(!bo.say("lanes").contains("arrived"), "{}", bo.screen);
    console.get(PAGE).is(200, &["arrived", "Cy Öz"]);
    console.post(PAGE, "deed=reveal");
    console.post(PAGE, "deed=stop");
    until_told(&mut bo, "Place: 2 of 3");
    projector()
        .is(200, &["The race is over", "Ada Lind"])
        .lacks(&["Cy Öz"]);
    bo.expect("replay 2", &["Ada Lind (1st of 3"]);
    until_told(&mut cy, "Place: 3 of 3");
    server
        .player(&["eve", "replay 2"])
        .sees(&["There is no run 2"]);

    ada.says(&["class", "race"]);
    console.post(PAGE, "deed=start");
    console.post(PAGE, "deed=stop");
    until_told(&mut ada, "The race is over");
    let row = ada
        .screen
        .lines()
        .find(|it| it.contains("  Ada Lind"))
        .unwrap();
    assert!(
        row.contains(" 7 "),
        "3 from before she left, and 4 for a tie: {row}"
    );

    teach(&server, "class race 7b close");
    until_told(&mut bo, "has closed the room");
    bo.expect("play", &["Resumed"]);
    projector().is(200, &["no race just now"]).lacks(&["Ada"]);
    refused(&server, "class race 7b start", "no room for races open");
    assert_eq!(marks(&server, "total"), ["", "", "", ""]);
    assert_eq!(server.count("racers"), 7);
    teach(&server, "class delete 7b --yes");
    assert_eq!(
        ["racers", "battlers", "runs"].map(|it| server.count(it)),
        [0, 0, 1]
    );
}

#[test]
fn a_round_takes_students_out_of_a_race_and_archiving_closes_its_room() {
    let server = Server::with_all(&[]);
    let codes = create(&server, LIST);
    teach(
        &server,
        "tournament create quiz --class 7b --round boom:beginner:logic:5",
    );
    teach(&server, "class race 7b open");
    let mut ada = join(&server, &codes[0]);
    teach(&server, "class race 7b start");
    until_told(&mut ada, "Get ready");
    teach(&server, "tournament start quiz");
    until_told(&mut ada, "Round 1 of quiz is open. Type play to begin.");
    ada.expect("play", &["Guesses: 0"]);
    teach(&server, "tournament end quiz");
    teach(&server, "class archive 7b");
    refused(&server, "class race 7b start", "no room for races open");
}
