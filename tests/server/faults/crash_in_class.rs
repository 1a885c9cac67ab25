//! `kill -9` at random moments, with homework and races under way. `KILLS=200` makes a long run of it.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::Signal;
use serde_json::{Value, json};

use super::crash::ask;
use crate::races::route;
use crate::support::{PATIENCE, Server, figure, until};

const STUDENTS: usize = 8;
const RACERS: usize = 8;
const SETTINGS: [&str; 1] = ["lines_per_second=100000"];

/// What everybody has been shown.
#[derive(Default)]
struct Shown {
    /// Each homework's run with its points.
    homework: Mutex<Vec<(i64, i64)>>,
    /// Each racer's run with its place.
    places: Mutex<Vec<(i64, i64)>>,
    /// The racers' moves since the last start.
    moves: AtomicU32,
}

fn connect(address: SocketAddr) -> Option<TcpStream> {
    let stream = TcpStream::connect(address).ok()?;
    stream.set_read_timeout(Some(PATIENCE)).ok()?;
    stream.set_nodelay(true).ok()?;
    Some(stream)
}

/// Plays a homework's maps from the race's start until the server is gone. `guesses` are those of
/// the map that was on the screen.
fn do_homework(
    address: SocketAddr,
    code: &str,
    name: &str,
    guesses: &mut i64,
    shown: &Shown,
) -> Option<()> {
    let mut stream = connect(address)?;
    ask(&mut stream, &format!("join {code}"))?;
    until("race", || shown.moves.load(Ordering::Relaxed) > 0);
    let mut line = format!("play {name}");
    for turn in 0.. {
        let screen = ask(&mut stream, &line)?;
        line = if screen.ends_with("Move> ") {
            let is_resumed = screen.contains("Resumed") || turn > 0;
            let before = std::mem::replace(guesses, figure(&screen, "Guesses"));
            assert!(
                before <= *guesses || !is_resumed,
                "a guess was taken back:\n{screen}"
            );
            if turn % 40 == 39 {
                "resign"
            } else {
                ["r2", "d"][turn % 2]
            }
            .into()
        } else if screen.contains("Run: ") {
            *guesses = 0;
            shown
                .homework
                .lock()
                .unwrap()
                .push((figure(&screen, "Run"), figure(&screen, "Points")));
            format!("play {name}")
        } else {
            break;
        };
    }
    None
}

/// Races a computer until the server is gone, and gives up after `steps` moves unless it has arrived.
fn race(
    address: SocketAddr,
    name: &str,
    route: &[String],
    steps: usize,
    shown: &Shown,
) -> Option<()> {
    let mut stream = BufReader::new(connect(address)?);
    let opening = format!("{name}\nrace\nadd\nstart\nmode json\n");
    stream.get_mut().write_all(opening.as_bytes()).ok()?;
    let moves = route
        .iter()
        .take(steps)
        .map(|go| json!({"cmd": "move", "move": go}));
    let mut requests = moves.chain([json!({"cmd": "resign"})]);
    loop {
        let mut line = String::new();
        stream
            .read_line(&mut line)
            .ok()
            .filter(|_| line.ends_with('\n'))?;
        let answer: Value = serde_json::from_str(&line).unwrap_or_default();
        if answer["state"] == "playing" {
            writeln!(stream.get_mut(), "{}", requests.next()?).ok()?;
            shown.moves.fetch_add(1, Ordering::Relaxed);
        } else if let Some(run) = answer["result"]["run"].as_str() {
            let place = answer["result"]["place"].as_i64().unwrap();
            shown
                .places
                .lock()
                .unwrap()
                .push((run.parse().unwrap(), place));
            return None;
        }
    }
}

#[test]
fn homework_and_places_that_were_shown_survive_kill_9() {
    let kills = std::env::var("KILLS").map_or(2, |kills| kills.parse().unwrap());
    let (mut server, mut rng) = (Server::start(&SETTINGS), ChaCha8Rng::seed_from_u64(9));
    let (route, shown) = (route(&server), Shown::default());
    let list = String::from_iter(
        (0..STUDENTS).map(|it| format!("Student {}\n", char::from(b'A' + it as u8))),
    );
    std::fs::write(server.folder.path().join("list"), format!("Name\n{list}")).unwrap();
    server.run_line("class create 7b --roster list");
    let seats = server.run_line("class seats 7b --csv");
    let codes = Vec::from_iter(
        seats
            .lines()
            .skip(1)
            .map(|row| row.split(',').nth(1).unwrap()),
    );
    let mut guesses = [0; STUDENTS];
    for kill in 0..kills {
        // A homework lasts for several kills, so that its maps are resumed.
        let name = &format!("week{}", kill / 4);
        if kill % 4 == 0 {
            server.run_line(&format!(
                "homework create {name} --class 7b --of boom:beginner:logic --maps 20 --due 7d"
            ));
            guesses = [0; STUDENTS];
        }
        let (address, shown, route) = (server.address, &shown, &route);
        // Half of the racers give up on the way, and every racer makes at least half of the moves.
        let enough =
            (RACERS * route.len() / 2) as u32 + rng.next_u32() % (RACERS * route.len() / 4) as u32;
        shown.moves.store(0, Ordering::Relaxed);
        std::thread::scope(|scope| {
            for (code, guesses) in codes.iter().zip(&mut guesses) {
                scope.spawn(move || do_homework(address, code, name, guesses, shown));
            }
            for racer in 0..RACERS {
                let steps = route.len() / (1 + racer % 2);
                scope.spawn(move || race(address, &format!("racer {racer}"), route, steps, shown));
            }
            let has_results = || {
                !shown.places.lock().unwrap().is_empty()
                    && !shown.homework.lock().unwrap().is_empty()
            };
            until("load", || {
                shown.moves.load(Ordering::Relaxed) >= enough && has_results()
            });
            server.stop(Signal::KILL);
        });
        server.start_again(&SETTINGS);
    }
    let (homework, places) = (
        shown.homework.into_inner().unwrap(),
        shown.places.into_inner().unwrap(),
    );
    for (run, points) in &homework {
        assert_eq!(
            server.count(&format!(
                "runs JOIN class_attempts ON run = id WHERE id = {run} AND points = {points}"
            )),
            1,
            "run {run}"
        );
    }
    for (run, place) in &places {
        assert_eq!(
            server.count(&format!("racers WHERE run = {run} AND place = {place}")),
            1,
            "run {run}"
        );
    }
    println!(
        "{kills} kills, {} maps of homework and {} places shown. {}",
        homework.len(),
        places.len(),
        server.run(&["verify"])
    );
    assert_eq!(
        server.count("pragma_integrity_check WHERE integrity_check != 'ok'"),
        0
    );
}
