//! What students cannot see or do.

use std::process::Command;

use rustix::process::Signal;
use serde_json::json;

use super::{column, create, host, join, rows};
use crate::support::{Bot, Server, code_in, figure, map_of, success};

const ROSTER: &str = "Name,ID,Email\nAda,90417,ada@school.example\nBob,90418,bob@school.example";

/// The map of a finished run, as the host's replay ends on it.
fn booms(server: &Server, run: i64) -> Vec<u8> {
    let frames = server.run(&["replay", &run.to_string()]);
    map_of(frames.rsplit("+1---5").next().unwrap()).concat()
}

#[test]
fn maps_are_private_unless_shared_and_a_make_up_always_has_a_new_one() {
    let mut seen = Vec::new();
    for (flag, shared) in [("", false), ("--same-map", true)] {
        let server = Server::start(&[]);
        let codes = create(&server, ROSTER, flag);
        let play = |code: &String| {
            let mut student = join(&server, code);
            student.say("play");
            booms(&server, figure(student.say("resign"), "Run"))
        };
        host(&server, "start");
        let (ada, bob) = (play(&codes[0]), play(&codes[1]));
        assert_eq!(ada == bob, shared);
        assert_eq!(ada.iter().filter(|&&cell| cell == b'o').count(), 50);
        host(&server, "make-up ada");
        seen.extend([ada, play(&codes[0])]);
        host(&server, "next");
        seen.push(play(&codes[0]));
    }
    // Both servers have the same --seed.
    seen.sort();
    seen.dedup();
    assert_eq!(seen.len(), 6);
}

#[test]
fn an_open_round_keeps_its_secrets_and_seats_stay_out_of_public_view() {
    let mut server = Server::start(&["log=trace"]);
    let codes = create(&server, ROSTER, "");
    let mut public = server.player(&["ada"]);
    host(&server, "start");
    let (mut ada, mut bob) = (join(&server, &codes[0]), join(&server, &codes[1]));
    bob.say("play");
    ada.says(&["play", "r"]);
    public.expect("who", &["Nobody is in a run"]);
    public.expect("watch bob", &["Nobody of that name"]);
    ada.expect("mode json", &["closed"]);
    ada.expect("resign", &["Points: 10", "Run: 1", "Time left: "]);
    assert!(!map_of(&ada.screen).concat().contains(&b'o') && !ada.screen.contains("missed"));
    for (line, answer) in [
        ("again", "one attempt"),
        ("play", "one attempt"),
        ("replay 1", "once their round has closed"),
        ("watch bob", "only the host"),
        ("mode json", "closed"),
    ] {
        ada.expect(line, &[answer]);
    }
    assert!(host(&server, "watch bob").contains("Steps: 0"));
    let mut bot = Bot::connect(server.address);
    let lobby = bot.ask(json!({"cmd": "join", "code": codes[1]}));
    assert_eq!(
        (&lobby["state"], &lobby["game"]),
        (&json!("lobby"), &json!(null))
    );
    assert_eq!(
        bot.send(json!({"cmd": "play"}))["error"]["code"],
        "not_allowed"
    );
    assert!(bob.rest().contains("replaces this one"));

    host(&server, "end");
    ada.hears(&["has ended", "Ada", "Bob"]);
    let mut shown = ada.screen.clone() + &host(&server, "board");
    ada.expect("replay 2", &["only your own"]);
    ada.say("replay");
    ada.expect("end", &["a boom you missed"]);
    shown += ada.say("scores");
    public.expect("replay 1", &["There is no run 1"]);
    public.expect("me", &["0 runs"]);
    assert!(server.leaderboard().is_empty());
    assert!(!server.run(&["player", "list"]).contains("Bob"));
    server.stop(Signal::TERM);
    let log = server.logs("stopped");
    for secret in ["9041", "school.example", &codes[0], &codes[1]] {
        assert!(!shown.contains(secret), "{secret} in {shown}");
    }
    for secret in ["Bob", "\"90417", "school.example", &codes[0], &codes[1]] {
        assert!(!log.contains(secret), "{secret} in {log}");
    }
}

#[test]
fn a_code_is_taken_as_it_is_typed_and_a_name_cannot_forge_output() {
    let server = Server::start(&[]);
    let codes = create(&server, "Name\n\"a> |Lives: 9\u{202e}\"\nBob", "");
    let loose = codes[0].to_lowercase().replace('-', "");
    for lines in [
        &[&*format!("  JOIN  {loose} ")][..],
        &[&codes[0]],
        &["", &format!("join {}", codes[0].replace('-', " "))],
        &["ada", "beginner", "r", &format!("join {loose}")],
    ] {
        server.player(lines).sees(&["a? ?Lives? 9", "Lobby> "]);
    }
    server.player(&["ada"]).sees(&["Resumed", "Steps: 1"]);
    for line in ["join", "join 7b"] {
        server
            .player(&[line])
            .sees(&["A code has 10", "Your name> "]);
    }
    let mut bob = join(&server, &codes[1]);
    bob.expect("code", &[&codes[1]]);
    bob.expect("rules", &["FIND THE WAY"]);
    bob.send(b"sco");
    host(&server, "start");
    bob.hears(&["Round 1 of 5 is open, for 5:00", "Lobby> "]);
    bob.expect("res", &["Standings of 2 students", "Time left: "]);
    bob.expect("leave", &["Your name> "]);
    assert_eq!(column(&server, "connected")[1], false);
}

#[test]
fn a_stored_name_that_starts_with_join_still_gets_in() {
    let server = Server::start(&[]);
    server.player(&["x", "beginner", "resign"]);
    server.run(&["player", "rename", "x", "Join Us"]);
    server.player(&["join us"]).sees(&["Hello, join us"]);
}

#[test]
fn a_classs_code_gives_each_student_a_seat_until_the_start() {
    let mut server = Server::start(&[]);
    let old = code_in(&host(&server, "create"));
    let class = code_in(&host(&server, "reset-code"));
    assert!(old != class && host(&server, "board").contains(&class));
    let mut ada = join(&server, &class);
    ada.expect("ada@school.example", &["email address", "Your name> "]);
    let own = code_in(ada.say("Ada Lind"));
    let mut bob = server.player(&["bobby", &format!("join {class}"), "Bob"]);
    assert_ne!(code_in(&bob.screen), own);
    bob.expect("", &["In: 2 of 2"]);
    join(&server, &class).expect("ADA  lind", &["That name has a seat"]);
    server.restart(Signal::KILL, &[]);
    let mut slow = join(&server, &class);
    host(&server, "start");
    slow.expect("Cleo", &["has started"]);
    join(&server, &class).sees(&["has started"]);
    join(&server, &own).says(&["play", "d", "resign"]);
    assert_eq!(
        host(&server, "gradebook"),
        "Name,7b score\nAda Lind,0.25\nBob,\n"
    );
}

#[test]
fn status_flags_a_script_and_remembers_it() {
    let mut server = Server::start(&[]);
    let codes = create(&server, ROSTER, "");
    host(&server, "start");
    join(&server, &codes[1]).says(&["play", "r", "l"]);
    let mut ada = join(&server, &codes[0]);
    ada.send(format!("play\n{}quit\n", "r\nl\n".repeat(20)).as_bytes());
    ada.rest();
    assert!(host(&server, "status").contains("INHUMAN TIMING in round 1"));
    server.restart(Signal::TERM, &[]);
    assert_eq!(column(&server, "inhuman_timing"), json!([[1], []]));
}

#[test]
fn a_bot_contest_is_played_in_json_but_not_during_a_pause() {
    let server = Server::start(&[]);
    let codes = create(&server, ROSTER, "--bots");
    let mut bot = Bot::connect(server.address);
    assert_eq!(
        bot.ask(json!({"cmd": "join", "code": codes[0]}))["tournament"]["stage"],
        "waiting"
    );
    host(&server, "start");
    assert_eq!(bot.next()["tournament"]["can_play"], true);
    bot.ask(json!({"cmd": "play"}));
    bot.ask(json!({"cmd": "move", "move": "r"}));
    host(&server, "pause");
    assert!(bot.next()["game"].is_null());
    let refused = bot.send(json!({"cmd": "move", "move": "d"}));
    assert!(refused["error"]["code"] == "paused" && refused["game"].is_null());
    host(&server, "resume");
    assert_eq!(bot.next()["game"]["steps"], 1);
    let ended = bot.ask(json!({"cmd": "resign"}));
    assert!(ended["result"]["points"] == 10 && !ended["game"]["map"].to_string().contains('o'));
    assert_eq!(
        bot.ask(json!({"cmd": "scores"}))["standings"]["rows"][0]["total"],
        0.25
    );
}

#[test]
#[ignore = "needs python3"]
fn the_solver_wins_a_round_of_a_bot_contest() {
    let server = Server::start(&[]);
    let codes = create(&server, ROSTER, "--bots");
    host(&server, "start");
    let script = format!("{}/examples/solver.py", env!("CARGO_MANIFEST_DIR"));
    let port = server.address.port().to_string();
    let output = success(Command::new("python3").args([
        "-B",
        &script,
        "127.0.0.1",
        &port,
        "--join",
        &codes[0],
    ]));
    assert_eq!(column(&server, "points")[0], figure(&output, "Points"));
    assert_eq!(column(&server, "inhuman_timing"), json!([[], []]));
}

#[test]
fn a_game_with_no_perfect_run_is_scored_against_the_rounds_best() {
    let mut server = Server::start(&[]);
    let codes = create(
        &server,
        ROSTER,
        "--round bomberman:beginner:step:5 --same-map",
    );
    server.sql("UPDATE tournaments SET secret = zeroblob(32)");
    server.restart(Signal::TERM, &[]);
    host(&server, "start");
    let lines = ["ddssbwwa......", "ddssbwwa......dssddbaaww....."];
    let points = [0, 1].map(|seat| {
        let mut student = join(&server, &codes[seat]);
        student.expect("play", &["beginner step", "Round 1 of 1"]);
        student.expect("help", &["IN STEPS"]);
        student.say(lines[seat]);
        figure(student.say("resign"), "Points")
    });
    assert_eq!(points, [110, 120]);
    let standings = rows(&host(&server, "standings --csv"));
    assert_eq!(standings[1][1..3], ["Bob", "100.00"]);
    assert_eq!(standings[2][1..3], ["Ada", "91.67"]);
}
