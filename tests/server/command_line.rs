//! Starting the server, its settings, and the other commands.

use std::fs;
use std::net::{Ipv6Addr, TcpListener};
use std::sync::Arc;

use crate::support::{Player, Server, boomhall, failure, success};

#[test]
fn it_serves_ipv4_and_ipv6_and_prints_what_to_type() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let mut command = boomhall(folder.path(), &["--listen", "0"]);
    let server = Server::spawn(folder, &mut command);
    let port = server.address.port();
    let invitation = server
        .stdout
        .iter()
        .find(|line| line.contains("type:  telnet "))
        .unwrap();
    let [.., host, printed_port] = invitation.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{invitation}");
    };
    assert!(!host.parse::<std::net::IpAddr>().unwrap().is_unspecified());
    assert_eq!(printed_port, port.to_string());
    server.player(&["ada"]).sees(&["Hello, ada"]);
    if TcpListener::bind("[::1]:0").is_ok() {
        Player::connect((Ipv6Addr::LOCALHOST, port).into()).expect("bob", &["Hello, bob"]);
    } else {
        assert!(server.logs("serving").contains("address=0.0.0.0:"));
    }
}

#[test]
fn a_fixed_seed_is_warned_of() {
    assert!(
        Server::start(&[])
            .logs("the same map")
            .contains("WARN --seed 1")
    );
}

#[test]
fn check_config_prints_what_would_be_in_force() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("config")).unwrap();
    let file = "config/boomhall.toml";
    fs::write(
        folder.path().join(file),
        "listen = 1\ndata = 'file'\nlog = 'warn'",
    )
    .unwrap();
    let mut named = boomhall(folder.path(), &["check-config", file, "--data", "flag"]);
    let mut found = boomhall(folder.path(), &["--data", "flag", "check-config"]);
    found.env_remove("BOOMHALL_CONFIG");
    for command in [&mut named, &mut found] {
        command.envs([("BOOMHALL_DATA", "variable"), ("BOOMHALL_LISTEN", "2")]);
        let expected = "listen = \"2\"\ndata = \"flag\"\nlog = \"warn\"\nmax_connections = 12000\n";
        assert!(success(command).starts_with(expected));
    }
}

#[test]
fn a_failure_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.toml"), "lisen = 0").unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (args, cause) in [
        (
            &["--config", "bad.toml"][..],
            "bad.toml, line 1: unknown setting `lisen`",
        ),
        (
            &["check-config", "missing.toml"],
            "cannot read the settings file missing.toml",
        ),
        (
            &["serve", "--listen", "here"],
            "--listen: bad value \"here\"",
        ),
        (&["--listen", &taken], &format!("{taken} is already in use")),
        (
            &["--listen", "127.0.0.1:0", "--data", "bad.toml"],
            "data folder bad.toml",
        ),
        (&["serve", "--web", "yes"], "--web: bad value \"yes\""),
        (
            &["--listen", "127.0.0.1:0", "--ssh", &taken],
            "another with --ssh",
        ),
        (&["host-link"], "no server runs"),
        (&["--seed", "1", "leaderboard"], "go after `serve`"),
    ] {
        let error = failure(&mut boomhall(folder.path(), args));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_leaderboard_of_a_new_folder_is_empty_and_makes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        success(&mut boomhall(folder.path(), &["leaderboard", "--json"])),
        "[]\n"
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_man_page_the_manual_and_the_completions_have_every_command() {
    let run = |args: &[&str]| success(&mut boomhall(".".as_ref(), args));
    let (help, completions) = (run(&["--help"]), run(&["completions", "fish"]));
    let man = include_str!("../../packaging/boomhall.1").replace("\\-", "-");
    let entries: Vec<_> = man
        .split(".TP\n")
        .filter_map(|it| it.split_whitespace().nth(1))
        .collect();
    let manual = include_str!("../../docs/hosts/configuration.md");
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = lines
        .map_while(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.contains(&"backup"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        assert!(entries.contains(&command), "{command}");
        assert!(
            manual.contains(&format!("`boomhall {command}")),
            "{command}"
        );
        assert!(
            completions.contains(&format!("-a \"{command}\"")),
            "{command}"
        );
    }
}
