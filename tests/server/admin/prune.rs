//! Floods of throw-away results, and `boomhall prune`.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;

use rustix::process::Signal;

use crate::support::{Server, code_in, figure, until};

#[test]
fn prune_deletes_a_flood_and_no_real_result() {
    let mut server = Server::start(&[]);
    server.player(&["ada", "beginner", "resign", "again", "r2", "resign"]);
    server.player(&["keyed", "beginner", "resign", "protect"]);
    server.player(&["slow", "beginner", "resign"]);
    server.sql("UPDATE runs SET play_ms = 10000 WHERE id = 4");
    std::fs::write(server.folder.path().join("class.csv"), "Name\nZoe Quill").unwrap();
    server.run(&["tournament", "create", "7b", "--roster", "class.csv"]);
    server.run(&["tournament", "start", "7b"]);
    let code = code_in(&server.run(&["tournament", "seats", "7b"]));
    server.player(&[&format!("join {code}"), "play", "resign"]);
    for name in ["", "junk1", "junk2"] {
        server.player(&[name, "beginner", "resign", "again", "resign"]);
    }
    server.player(&["stepper", "beginner", "r1", "resign"]);
    // More than one step's worth, from long ago.
    server.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
         INSERT INTO runs SELECT NULL, player, game, difficulty, variant, rules, bot, seed, inputs,
                                 won, points, play_ms, 0 FROM runs, n WHERE runs.id = 11;
         INSERT INTO players (key, name) VALUES ('nothing', 'nothing')",
    );
    server.restart(Signal::TERM, &[]);
    for (flags, said, runs) in [
        (
            "--dry-run",
            "Would delete 5006 throw-away runs and 3 names.\n",
            5012,
        ),
        ("--hours=1", "Deleted 4 throw-away runs and 1 name.\n", 5008),
        ("--yes", "Deleted 5002 throw-away runs and 2 names.\n", 6),
    ] {
        assert_eq!(server.run(&["prune", flags]), said);
        assert_eq!(server.count("runs"), runs);
    }
    let mut guest = server.player(&[""]);
    guest.expect("scores beginner", &["ada", "keyed", "slow", "stepper"]);
    assert!(!guest.screen.contains("junk"), "{}", guest.screen);
    server.stop(Signal::TERM);
    assert!(
        server
            .run(&["prune", "--max-points", "10"])
            .contains("1 throw-away run and 1 name")
    );
    assert_eq!(["runs", "players"].map(|rows| server.count(rows)), [5, 3]);
}

#[test]
fn prune_counts_only_the_names_that_it_deletes() {
    let mut server = Server::start(&[]);
    server.player(&["busy", "beginner", "resign", "again", "r"]);
    server.restart(Signal::TERM, &[]);
    let _online = server.player(&["here", "beginner", "resign"]);
    assert_eq!(
        server.run(&["prune"]),
        "Deleted 2 throw-away runs and 0 names.\n"
    );
    assert_eq!(server.count("players"), 2);
}

#[test]
fn prune_stops_when_its_command_has_gone() {
    let server = Server::start(&["log=debug"]);
    server.player(&["", "beginner", "resign"]);
    server.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200000)
         INSERT INTO runs SELECT NULL, player, game, difficulty, variant, rules, bot, seed, inputs,
                                 won, points, play_ms, 0 FROM runs, n",
    );
    let mut command = UnixStream::connect(server.data().join("boomhall.sock")).unwrap();
    let order = r#"{"prune": {"max_points": 0, "hours": null, "dry_run": false}}"#;
    command.write_all(order.as_bytes()).unwrap();
    command.shutdown(Shutdown::Write).unwrap();
    command.read_exact(&mut [0]).unwrap();
    drop(command);
    server.logs("a command did not get its answer");
    assert!(server.count("runs") > 0);
}

#[test]
fn a_flood_stops_growing_and_costs_nobody_else_a_result() {
    let server = Server::start(&["lines_per_second=100000", "bytes_per_second=10000000"]);
    server.player(&["ada", "beginner", "r2", "resign"]);
    // Each of these runs holds about 40 KB of moves.
    let moves = format!("{}\n", ["r,l"; 250].join(",")).repeat(39);
    let flood = |runs: usize| {
        let mut guest = server.player(&["", "beginner"]);
        for _ in 0..runs {
            guest.send(moves.as_bytes());
            (0..39).for_each(|_| _ = guest.answer());
            guest.says(&["resign", "again"]);
        }
    };
    flood(60);
    server.logs("a flood of quick results");
    let mut newcomer = server.player(&["bob", "beginner", "r3", "resign"]);
    let bobs = figure(&newcomer.screen, "Run");
    flood(200);
    until("trimming", || server.count("runs") < 250);
    newcomer.expect(&format!("replay {bobs}"), &["bob"]);
    assert_eq!(server.leaderboard().len(), 2);
}
