//! The limits that need a real socket. Those of time are tested on virtual time,
//! beside the connection's code.

use crate::support::{Player, Server};

#[test]
fn a_full_server_says_so_and_has_room_again_later() {
    for (setting, words) in [
        ("max_connections=2", "! Sorry, Boomhall is full. "),
        (
            "max_connections_per_address=2",
            "! Sorry, Boomhall is full for your address. ",
        ),
    ] {
        let server = Server::start(&[setting]);
        let (mut ada, bob) = (server.player(&["ada"]), server.player(&["bob"]));
        let mut late = Player::knock(server.address);
        late.send(b"carol\n");
        assert!(late.rest().starts_with(words));
        ada.expect("beginner", &["Lives: 3"]);
        drop(bob);
        server.logs("closed");
        let admitted = || {
            let mut carol = Player::knock(server.address);
            carol.send(b"quit\n");
            carol.rest().contains("Goodbye")
        };
        assert!((0..1000).any(|_| admitted()));
    }
}

#[test]
fn a_run_at_its_move_limit_can_still_be_given_up() {
    let server = Server::start(&["max_moves_per_run=10"]);
    let mut ada = server.player(&["ada", "beginner"]);
    ada.expect(&"r,l,".repeat(6), &["at most 10 moves", "Steps: 10"]);
    ada.expect("resign", &["Points: 10"]);
}

#[test]
fn a_client_that_never_reads_holds_nobody_up_and_is_dropped() {
    let server = Server::start(&["write_timeout_seconds=1", "lines_per_second=10000"]);
    let mut deaf = server.player(&["deaf", "beginner"]);
    deaf.send("\n".repeat(20_000).as_bytes());
    server
        .player(&["ada", "beginner", "resign"])
        .sees(&["Rank: 1 of 1"]);
    server.logs("the client does not read");
    server.player(&["deaf"]).sees(&["Resumed"]);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_file_descriptors_only_makes_players_wait() {
    use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "beginner"]);
    let none = Rlimit {
        current: Some(3),
        ..getrlimit(Resource::Nofile)
    };
    let before = prlimit(Some(server.pid()), Resource::Nofile, none).unwrap();
    let mut late = Player::knock(server.address);
    server.logs("Too many open files");
    ada.expect("resign", &["Run: 1"]);
    prlimit(Some(server.pid()), Resource::Nofile, before).unwrap();
    late.greet();
    late.expect("bob", &["Hello, bob"]);
}

#[test]
fn a_low_file_limit_gives_a_warning_and_a_polite_refusal() {
    let folder = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let mut command = std::process::Command::new("sh");
    let script =
        "ulimit -n 52 && exec \"$0\" --config /dev/null --listen 127.0.0.1:0 --web off --ssh off";
    command.env_clear().current_dir(folder.path());
    command.args(["-c", script, env!("CARGO_BIN_EXE_boomhall")]);
    let server = Server::spawn(folder, &mut command);
    server.logs("only 12 connections fit");
    let mut seated: Vec<_> = (0..12).map(|_| server.player(&["", "beginner"])).collect();
    for mut late in [(); 50].map(|()| Player::knock(server.address)) {
        assert!(late.rest().contains("full"));
    }
    seated[0].expect("resign", &["Run: 1"]);
}
