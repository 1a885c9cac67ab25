use rustix::process::Signal;

use super::{create, host, join, rows};
use crate::logic::{guess, hinted_cell};
use crate::support::{Http, Server, figure};

#[test]
fn a_logic_round_is_marked_reviewed_and_reported() {
    let mut server = Server::with_all(&[]);
    let rounds = "--same-map --round boom:intermediate:logic:5 --round bounce:beginner:step:5";
    let codes = create(&server, "Name\nAl\nBo\n=Cy\nDi", rounds);
    let [mut al, mut bo, mut cy] = [0, 1, 2].map(|seat| join(&server, &codes[seat]));
    al.sees(&["type: learn"]);
    al.says(&["learn", "r7 d3"]);
    al.expect("", &["Lesson 2 of 8", "Al"]);
    host(&server, "start");
    for student in [&mut al, &mut bo, &mut cy] {
        student.hears(&["Round 1 of 2 is open", "Lobby> "]);
    }
    al.expect("learn", &["No lesson while your clock is running"]);
    al.says(&["play", "r, l, r", "resign"]);
    bo.says(&["play", "r", "resign"]);
    cy.say("play");
    hinted_cell(&mut cy);
    guess(&mut cy);
    let steps = figure(&cy.screen, "Steps");
    let points = figure(cy.say("resign"), "Points");
    assert_eq!(points, 800 * steps * 85 * 95 / 680_000);
    cy.expect("review", &["once their round has closed"]);
    host(&server, "next");
    cy.answer();
    cy.says(&["play", "resign"]);
    host(&server, "end");
    server.restart(Signal::TERM, crate::support::ALL);

    let standings = rows(&host(&server, "standings --csv"));
    let ranks = Vec::from_iter(standings[2..4].iter().map(|row| row[..3].join(" ")));
    assert_eq!(
        ranks,
        ["2 Bo 1.10", "3 Al 1.10"],
        "fewer steps break the tie"
    );
    let report = host(&server, "report --csv");
    let expected = format!(
        "name,round,points,steps,guesses,hints\nAl,1,11,3,0,0\nAl,2,,,,\nBo,1,11,1,0,0\nBo,2,,,,\n\
         '=Cy,1,{points},{steps},1,1\n'=Cy,2,0,,,\nDi,1,,,,\nDi,2,,,,\n"
    );
    assert_eq!(report, expected);
    assert!(host(&server, "report").contains("The class missed \""));
    let console = Http::host(&server);
    console
        .get("/host/t/7b/report")
        .is(200, &["The class missed", "=Cy"]);
    console
        .get("/host/t/7b/files/report.csv")
        .is(200, &[&expected]);
    console
        .get("/host/new")
        .is(200, &["value=\"boom:intermediate:logic\" selected"]);
    Http::to(&server).get("/host/t/7b/report").lacks(&["=Cy"]);

    join(&server, &codes[0]).expect("learn", &["Lesson 2 of 8"]);
    join(&server, &codes[2]).expect("review 3", &["REVIEW 1 of 2"]);
    join(&server, &codes[1]).expect("review 3", &["only your own runs"]);
    server
        .player(&["eve", "review 3"])
        .sees(&["There is no run 3"]);
}
