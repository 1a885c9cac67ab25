//! Assignments for programs.

use std::net::SocketAddr;
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::*;
use crate::support::{Bot, success, until};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn program(server: &Server, code: &str) -> Bot {
    let mut bot = Bot::connect(server.address);
    assert_eq!(
        bot.ask(json!({"cmd": "join", "code": code}))["state"],
        "class"
    );
    bot
}

/// Takes so many steps to the right on the next map, and gives up.
fn give_up(bot: &mut Bot, play: Value, steps: usize) -> Value {
    bot.ask(play);
    (0..steps).for_each(|_| _ = bot.ask(json!({"cmd": "move", "move": "r"})));
    bot.ask(json!({"cmd": "resign"}))
}

#[test]
fn the_best_submission_counts_and_practice_is_free() {
    let mut server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "bots", "--maps 2 --bots --submissions 2");
    join(&server, &codes[0]).expect("play", &["is for your program"]);
    let (mut bot, play) = (program(&server, &codes[0]), json!({"cmd": "play"}));
    for _ in 0..3 {
        give_up(&mut bot, json!({"cmd": "play", "practice": true}), 1);
        let end = give_up(&mut bot, play.clone(), 1);
        assert_eq!(
            [&end["homework"]["practice"], &end["homework"]["mark"]],
            [&json!(true), &json!(0.88)]
        );
        bot.ask(json!({"cmd": "class"}));
    }
    assert_eq!(marks(&server, "bots")[0], "");
    assert_eq!(server.count("runs"), 2, "only the latest practice is kept");

    give_up(&mut bot, play.clone(), 1);
    bot.ask(play.clone());
    assert_eq!(
        bot.send(json!({"cmd": "move", "move": "hint"}))["error"]["code"],
        "not_allowed"
    );
    server.restart(Signal::TERM, &[]);
    let mut bot = program(&server, &codes[0]);
    let end = give_up(&mut bot, play.clone(), 0);
    assert_eq!(
        [&end["homework"]["map"], &end["homework"]["mark"]],
        [&json!(2), &json!(0.44)]
    );
    assert_eq!(
        bot.send(&play)["error"]["code"],
        "no_attempt",
        "one loop makes one submission"
    );
    bot.ask(json!({"cmd": "class"}));
    (0..2).for_each(|_| _ = give_up(&mut bot, play.clone(), 0));
    let page = bot.ask(json!({"cmd": "class"}));
    assert_eq!(
        [&page["activities"][0]["state"], &page["total"]],
        [&json!("done"), &json!(0.44)]
    );
    assert_eq!(
        bot.send(json!({"cmd": "play", "name": "bots"}))["error"]["code"],
        "no_attempt"
    );
    says(
        &server,
        "homework report bots",
        &["Ada Lind    1      11", "No guess."],
    );
    teach(&server, "homework retry bots ada");
    assert_eq!(bot.ask(play)["homework"]["map"], 1);
}

#[test]
fn a_map_ends_where_it_stands_when_its_time_is_up() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "bots", "--maps 2 --bots --time-limit 1s");
    let mut bot = program(&server, &codes[0]);
    assert!(
        bot.ask(json!({"cmd": "play"}))["homework"]["left_ms"]
            .as_u64()
            .unwrap()
            <= 1000
    );
    until("end of the map", || marks(&server, "bots")[0] == "0.00");
    let late = bot.send(json!({"cmd": "move", "move": "r"}));
    assert_eq!(
        [
            &late["error"]["code"],
            &late["state"],
            &late["result"]["points"]
        ],
        [&json!("no_attempt"), &json!("ended"), &json!(0)]
    );
    has(late["error"]["message"].as_str().unwrap(), &["too late"]);
    assert_eq!(bot.ask(json!({"cmd": "play"}))["homework"]["map"], 2);
}

#[test]
fn a_student_watches_their_program_from_a_second_connection() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "bots", "--maps 2 --bots");
    let mut bot = program(&server, &codes[0]);
    let mut ada = join(&server, &codes[0]);
    ada.expect("watch", &["Your program is not in a run"]);
    bot.ask(json!({"cmd": "play"}));
    has(ada.answer(), &["You are watching your program", "Steps: 0"]);
    bot.ask(json!({"cmd": "move", "move": "r"}));
    has(ada.answer(), &["Steps: 1"]);

    let mut second = program(&server, &codes[0]);
    bot.ask(json!({"cmd": "state"}));
    assert_eq!(second.ask(json!({"cmd": "play"}))["resumed"], true);
    assert_eq!(bot.next()["type"], "bye");
}

/// Runs a program for one pass, and returns the mark that it prints.
fn pass(command: &mut Command, address: SocketAddr, code: &str) -> String {
    let port = address.port().to_string();
    let output = success(command.args(["127.0.0.1", &port, "--join", code]));
    let last = output
        .lines()
        .last()
        .and_then(|line| line.strip_prefix("Submission: "));
    last.expect(&output).trim_end_matches(" of 100").into()
}

fn python(script: &str) -> Command {
    let mut command = Command::new("python3");
    command
        .arg("-B")
        .arg(format!("{ROOT}/{script}"))
        .env("PYTHONPATH", format!("{ROOT}/examples"));
    command
}

#[test]
#[ignore = "needs python3, cc and java"]
fn each_starter_makes_a_submission() {
    let server = Server::start(&[]);
    let codes = create(&server, LIST);
    set_homework(&server, "bots", "--maps 3 --bots");
    let built = server.folder.path().join("starter");
    success(
        Command::new("cc")
            .arg("-o")
            .arg(&built)
            .arg(format!("{ROOT}/examples/starter.c")),
    );
    let mut java = Command::new("java");
    java.arg(format!("{ROOT}/examples/Starter.java"));
    let mut starters = [python("examples/starter.py"), Command::new(built), java];
    let printed = Vec::from_iter(
        starters
            .iter_mut()
            .zip(&codes)
            .map(|(it, code)| pass(it, server.address, code)),
    );
    assert_eq!(marks(&server, "bots"), printed);
    assert_eq!(server.count("runs WHERE won"), 9);
}

/// The maps are random, so it takes this many for steady marks.
#[test]
#[ignore = "needs python3"]
fn four_solvers_get_four_clearly_different_marks() {
    let server = Server::start(&["lines_per_second=100000"]);
    let codes = create(&server, "Blind\nZeros\nSolver\nBetter\n");
    teach(
        &server,
        "homework create bots --class 7b --of boom:intermediate --maps 100 --due 7d --bots",
    );
    let scripts = [
        "examples/starter.py",
        "tests/solvers/zeros.py",
        "examples/solver.py",
        "tests/solvers/better.py",
    ];
    std::thread::scope(|scope| {
        for (script, code) in scripts.iter().zip(&codes) {
            let address = server.address;
            scope.spawn(move || pass(&mut python(script), address, code));
        }
    });
    let marks = Vec::from_iter(
        marks(&server, "bots")
            .iter()
            .map(|it| it.parse::<f64>().unwrap()),
    );
    println!("{scripts:?} get {marks:?}");
    assert!(
        marks.is_sorted_by(|worse, better| worse + 3.0 < *better),
        "{marks:?}"
    );
}
