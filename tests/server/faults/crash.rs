//! `kill -9` at random moments under load. `KILLS=200` makes a long run of it.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::Stdio;
use std::sync::atomic::{AtomicU32, Ordering};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::Signal;

use crate::support::{PATIENCE, Server, figure, until};

const PLAYERS: usize = 24;
/// Each with its moves. Most walk into booms.
const GAMES: [(&str, [&str; 3]); 4] = [
    ("boom advance", ["r7", "d3", "r9"]),
    ("boom intermediate", ["r9", "d4", "r12"]),
    ("bomberman advance", ["bomb", "wait 9", "r"]),
    ("bounce advance", ["right 9", "jump", "left 3"]),
];

/// What one player has been shown.
#[derive(Default)]
struct Witness {
    number: usize,
    /// Each run's number and points.
    results: Vec<(i64, i64)>,
    /// In the run on the last screen, if any were lost.
    lives: Option<i64>,
}

impl Witness {
    /// Plays until the server is gone.
    fn play(&mut self, address: SocketAddr, seed: u64, answers: &AtomicU32) -> Option<()> {
        let (mut stream, mut rng) = (
            TcpStream::connect(address).ok()?,
            ChaCha8Rng::seed_from_u64(seed),
        );
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        let (game, moves) = GAMES[self.number % GAMES.len()];
        let mut line = format!("player {}", self.number);
        loop {
            let screen = ask(&mut stream, &line)?;
            answers.fetch_add(1, Ordering::Relaxed);
            let lives = (game.starts_with("boom") && screen.ends_with("Move> "))
                .then(|| figure(&screen, "Lives"));
            if let (Some(before), Some(lives)) = (self.lives, lives) {
                assert!(lives <= before, "a life came back:\n{screen}");
            }
            self.lives = lives.filter(|&lives| lives < 3);
            line = if screen.ends_with("Game> ") {
                game
            } else if screen.ends_with("quit> ") {
                (self.results).push((figure(&screen, "Run"), figure(&screen, "Points")));
                "again"
            } else {
                let choice = rng.next_u32() as usize % 16;
                if choice == 0 {
                    "resign"
                } else {
                    moves[choice % 3]
                }
            }
            .into();
        }
    }

    fn check(&self, database: &rusqlite::Connection) {
        let query =
            "SELECT name, points FROM runs JOIN players ON players.id = player WHERE runs.id = ?";
        let mut query = database.prepare_cached(query).unwrap();
        for &(run, points) in &self.results {
            let stored = query.query_row([run], |row| row.try_into());
            assert_eq!(
                stored,
                Ok((format!("player {}", self.number), points)),
                "run {run}"
            );
        }
    }
}

pub fn ask(stream: &mut TcpStream, line: &str) -> Option<String> {
    stream.write_all(format!("{line}\n").as_bytes()).ok()?;
    let (mut answer, mut bytes) = (Vec::new(), [0; 4096]);
    while !answer.ends_with(b"> ") || answer.ends_with(b"Your name> ") {
        let read = stream.read(&mut bytes).ok().filter(|&read| read > 0)?;
        answer.extend(&bytes[..read]);
    }
    String::from_utf8(answer).ok()
}

#[test]
fn all_that_was_shown_survives_kill_9() {
    let kills = std::env::var("KILLS").map_or(5, |kills| kills.parse().unwrap());
    let settings = ["lines_per_second=100000"];
    let (mut server, mut rng) = (Server::start(&settings), ChaCha8Rng::seed_from_u64(9));
    let mut witnesses: Vec<_> = (0..PLAYERS)
        .map(|number| Witness {
            number,
            ..Witness::default()
        })
        .collect();
    for kill in 0..kills {
        let (address, answers, enough) =
            (server.address, &AtomicU32::new(0), rng.next_u32() % 4000);
        std::thread::scope(|scope| {
            for witness in &mut witnesses {
                let seed = rng.next_u64();
                scope.spawn(move || witness.play(address, seed, answers));
            }
            until("load", || answers.load(Ordering::Relaxed) >= enough);
            server.stop(Signal::KILL);
        });
        if kill % 4 == 3 {
            kill_while_starting(&server, rng.next_u32() % 40_000);
        }
        server.start_again(&settings);
        let database = server.database();
        witnesses.iter().for_each(|it| it.check(&database));
    }
    let shown: usize = witnesses.iter().map(|it| it.results.len()).sum();
    let verified = server.run(&["verify"]);
    println!("{kills} kills, {shown} results shown. {verified}");
    assert!(shown > kills && server.count("runs") >= shown as i64);
    let integrity = "pragma_integrity_check WHERE integrity_check != 'ok'";
    assert_eq!(server.count(integrity), 0);
    for witness in witnesses {
        let (name, rows) = (format!("player {}", witness.number), server.leaderboard());
        let best = rows.iter().find(|row| row["name"] == name);
        let best = best.and_then(|row| row["points"].as_i64());
        assert!(best >= witness.results.iter().map(|result| result.1).max());
    }
}

/// The start recovers the last crash's log, and may be cut short too.
fn kill_while_starting(server: &Server, micros: u32) {
    let mut command = server.command(&["serve", "--listen", "127.0.0.1:0"]);
    let began = std::time::Instant::now();
    let mut child = (command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()).unwrap();
    until("moment", || began.elapsed().as_micros() >= micros.into());
    child.kill().unwrap();
    child.wait().unwrap();
}
