//! Open and protected names, and the host's commands for them.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Server, Terminal, boomhall, failure, key_in, success};

fn players(server: &Server) -> Vec<Value> {
    serde_json::from_str(&server.run(&["player", "list", "--json"])).unwrap()
}

#[test]
fn a_protected_name_asks_for_its_key_even_after_kill_9() {
    let mut server = Server::start(&["log=trace"]);
    let mut ada = server.player(&["Ada"]);
    ada.sees(&["open name", "protect"]);
    let key = key_in(ada.say("protect"));
    ada.expect("protect", &["protected already"]);
    assert!(!ada.say("menu").contains("open name"));
    let mut kept = server.logs("got a key").into_bytes();
    server.stop(Signal::KILL);
    for file in std::fs::read_dir(server.data()).unwrap() {
        kept.extend(std::fs::read(file.unwrap().path()).unwrap_or_default());
    }
    let kept = String::from_utf8_lossy(&kept)
        .to_uppercase()
        .replace('-', "");
    assert!(!kept.contains(&key.replace('-', "")));

    server.start_again(&[]);
    let mut ada = server.player(&["ADA"]);
    ada.sees(&["is protected", "Key> "]);
    ada.expect("help", &["COMMANDS", "Key> "]);
    ada.expect("", &["Your name> "]);
    ada.expect(&key, &["That is a key", "Your name> "]);
    ada.say("ada");
    ada.expect(&key.to_lowercase().replace('-', " "), &["Hello, Ada"]);
    let newer = key_in(ada.say("protect new"));
    server.player(&["ada", &key]).sees(&["wrong key"]);
    server.player(&["ada", &newer]).sees(&["Hello, Ada"]);
    assert!(
        ada.rest()
            .contains("! Your name and key were given on another")
    );
}

#[test]
fn a_look_alike_of_a_protected_name_is_refused() {
    let server = Server::start(&[]);
    let mut early = server.player(&["\u{430}da"]);
    let mut ada = server.player(&["ada", "protect"]);
    early.expect("protect", &["looks too much like ada"]);
    let mut late = server.player(&["ad\u{430}"]);
    late.sees(&["looks too much like ada", "Your name> "]);
    late.expect("", &["Hello, guest"]);
    late.expect("protect", &["A guest has no name"]);
    ada.expect("protect new", &["Key: "]);
}

#[test]
fn an_open_name_in_use_is_refused_with_one_that_works() {
    let server = Server::start(&[]);
    server.player(&["ada2", "beginner", "resign"]);
    let mut ada = server.player(&["ada", "beginner"]);
    let mut other = server.player(&["ada"]);
    other.sees(&["in use", "try: ada3"]);
    other.expect("ada3", &["Hello, ada3"]);
    ada.expect("r", &["Steps: 1"]);
}

/// Each command gives the same whether it goes to the server or to the folder.
fn host_commands(running: bool) {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada", "beginner", "r5", "resign", "again", "r2"]);
    let key = key_in(ada.say("protect"));
    let mut bob = server.player(&["bob", "beginner", "r9", "resign", "again", "r1"]);
    let mut eve = server.player(&["eve", "protect"]);
    let _cat = server.player(&["cat", "beginner", "protect"]);
    if !running {
        server.stop(Signal::TERM);
    }

    let listed = players(&server);
    assert_eq!(listed.len(), 4);
    assert_eq!(
        ["name", "protected", "online", "runs"].map(|field| &listed[0][field]),
        [&json!("ada"), &json!(true), &json!(running), &json!(1)]
    );
    assert!(server.run(&["player", "list"]).contains("\nbob  "));
    for (args, cause) in [
        (&["rename", "ada", "BOB"][..], "a player named BOB already"),
        (&["rename", "bob", "\u{430}da"], "looks like ada"),
        (&["rename", "bob", "quit"], "That is a command"),
        (
            &["rename", "bob", "a\x1b[2J"],
            "cannot hold the hidden U+001B",
        ),
        (&["rename", "nobody", "x"], "no player named nobody"),
        (&["reset-key", "nobody"], "no player named nobody"),
        (&["remove", "nobody"], "no player named nobody"),
    ] {
        let error = failure(&mut server.command(&[&["player"], args].concat()));
        assert!(error.contains(cause) && !error.contains('\x1b'), "{error}");
    }
    server.run(&["player", "rename", "ADA", "ada l"]);
    server.run(&["player", "rename", "ada l", "Ada L"]);
    server.run(&["player", "remove", "bob"]);
    let eves = key_in(&server.run(&["player", "reset-key", "eve"]));
    server.run(&["player", "reset-key", "cat", "--open"]);
    if running {
        assert!(
            ada.rest()
                .contains("! The host is renaming you. Connect again as ada l.")
        );
        assert!(bob.rest().contains("! The host is removing"));
        assert!(eve.rest().contains("! The host is resetting"));
    } else {
        server.start_again(&[]);
    }

    for _ in ["from memory", "from the database"] {
        let mut ada = server.player(&["ada l", &key]);
        ada.sees(&["Resumed", "Steps: 2"]);
        ada.expect(
            "scores",
            &["1 player. Your rank is 1, with 50.", "1  Ada L "],
        );
        server.player(&["ada"]).sees(&["Hello, ada."]);
        server.player(&["bob", "me"]).sees(&["0 runs"]);
        server.player(&["bob", "replay 2"]).sees(&["no run 2"]);
        server.player(&["eve", &eves]).sees(&["Hello, eve"]);
        server.player(&["cat"]).sees(&["Resumed", "open name"]);
        server.restart(Signal::TERM, &[]);
    }
    let names: Vec<_> = players(&server).iter().map(|p| p["name"].clone()).collect();
    assert_eq!(names, ["Ada L", "cat", "eve"]);
}

#[test]
fn the_host_looks_after_players_while_the_server_runs() {
    host_commands(true);
}

#[test]
fn the_host_looks_after_players_while_it_does_not() {
    host_commands(false);
}

#[test]
fn commands_cope_with_a_dead_socket_a_long_path_and_each_other() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let deep = format!("data={}", "deep/".repeat(40));
    let list = || boomhall(folder.path(), &["player", "list", "--set", &deep]);
    assert!(failure(&mut list()).contains("has no database yet"));
    assert!(!folder.path().join("deep").exists());
    let mut server = Server::start_in(Arc::clone(&folder), &[&deep]);
    let _ada = server.player(&["ada", "protect"]);
    assert!(success(&mut list()).contains("protected yes"));
    server.stop(Signal::KILL);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert!(success(&mut list()).contains("protected no")));
        }
        server.start_again(&[&deep]);
    });
}

#[test]
fn removing_a_player_at_a_terminal_asks_first() {
    let server = Server::start(&[]);
    server.player(&["ada", "beginner", "resign"]);
    for (answer, said, left) in [("\r", "nothing was removed", 1), ("Y\r", "Removed ada", 0)] {
        let mut terminal = Terminal::run(&server.shell("player remove ada"));
        terminal.wait_for("for good? [y/N]");
        terminal.type_in(answer);
        terminal.wait_for(said);
        assert_eq!(server.leaderboard().len(), left);
    }
}

#[test]
#[ignore = "needs root, or sudo without a password"]
fn another_user_may_give_no_command() {
    const NOBODY: u32 = 65534;
    let server = Server::start(&[]);
    server.player(&["ada", "beginner", "resign"]);
    let (program, socket) = (
        server.folder.path().join("boomhall"),
        server.data().join("boomhall.sock"),
    );
    success(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_boomhall"))
            .arg(&program),
    );
    assert_eq!(
        socket.metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );
    let open = |path: &std::path::Path| {
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o777)).unwrap();
    };
    for path in [server.folder.path(), &server.data(), &program] {
        open(path);
    }
    for _ in ["by the socket's mode", "by the server"] {
        let mut command = Command::new("sudo");
        command
            .args(["-n", "-u", &format!("#{NOBODY}")])
            .arg(&program);
        if rustix::process::geteuid().is_root() {
            command = Command::new(&program);
            command.uid(NOBODY).gid(NOBODY);
        }
        command.current_dir(server.folder.path());
        let error = failure(command.args(["--config", "/dev/null", "player", "remove", "ada"]));
        assert!(error.contains("only the server's user and root"), "{error}");
        open(&socket);
    }
    server.logs("refused a command from another user");
    assert_eq!(server.leaderboard().len(), 1);
}
