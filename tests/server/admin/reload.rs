//! Changing the settings of a server that runs.

use std::fs;
use std::sync::Arc;

use rustix::process::{Signal, kill_process};
use serde_json::json;

use crate::support::{ALL, Bot, Http, Page, Player, Server, boomhall, failure};

fn serving(settings: &str) -> Server {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    fs::write(folder.path().join("my.toml"), settings).unwrap();
    let mut command = boomhall(folder.path(), &["--config=my.toml", "--listen=127.0.0.1:0"]);
    command.args(ALL.iter().flat_map(|setting| ["--set", setting]));
    Server::spawn(folder, &mut command)
}

fn edit(server: &Server, settings: &str) {
    fs::write(server.folder.path().join("my.toml"), settings).unwrap();
}

#[test]
fn a_reload_applies_what_it_can_and_names_the_rest() {
    let server = serving("motd = 'Old news'");
    let mut ada = server.player(&[]);
    ada.sees(&["Old news"]);
    ada.says(&["ada", "beginner"]);
    edit(
        &server,
        "motd = \"Club at 14:00\\nRoom 2\"\nlog = 'debug'\nmax_line_bytes = 32\nproxies = '::1'\nlisten = 1",
    );
    assert_eq!(
        server.run(&["reload"]),
        "Reloaded. Now in force: log, max_line_bytes, motd\nA restart is needed for: proxies\n"
    );
    ada.expect(&"r".repeat(33), &["the limit is 32 bytes"]);
    ada.say("resign");
    server.logs("DEBUG");
    server
        .player(&[])
        .sees(&["  Club at 14:00\r\n  Room 2\r\n"]);
    let mut bot = Bot::connect(server.address);
    assert_eq!(
        bot.ask(json!({"cmd": "state"}))["motd"],
        "Club at 14:00\nRoom 2"
    );
    Page::hello(&server, json!({"name": "bob"})).wait_for("Room 2");
    assert!(server.run(&["status"]).contains("needed for: proxies"));

    edit(&server, "max_connections = 1");
    kill_process(server.pid(), Signal::HUP).unwrap();
    server.logs("applied=\"log, max_connections");
    assert!(Player::knock(server.address).rest().contains("full"));
    Http::to(&server).get("/").is(503, &["full"]);
    ada.expect("again", &["Steps: 0"]);
    assert!(!server.run(&["status"]).contains("Restart"));
}

#[test]
fn a_broken_or_missing_file_leaves_the_old_settings() {
    let server = serving("motd = 'Old news'");
    let refused = |cause: &str| {
        let error = failure(&mut server.command(&["reload"]));
        assert!(
            error.contains("the old settings stay in force") && error.contains(cause),
            "{error}"
        );
        assert!(server.logs("not reloaded").contains(cause));
        server.player(&[]).sees(&["Old news"]);
    };
    for (settings, cause) in [
        (
            "motd = 'New'\nmax_conections = 5",
            "line 2: unknown setting",
        ),
        ("motd = 'New", "not valid TOML"),
        ("motd = \"\\u001b[2J\"", "U+001B"),
        ("motd = \"1\\n2\\n3\\n4\\n5\\n6\"", "5 lines"),
    ] {
        edit(&server, settings);
        refused(cause);
    }
    fs::remove_file(server.folder.path().join("my.toml")).unwrap();
    refused("cannot read the settings file");
}

#[test]
fn the_longest_message_of_the_day_fits_the_first_screen() {
    let motd = vec!["x".repeat(76); 5].join("\n");
    let server = Server::with_all(&[&format!("motd={motd}")]);
    assert_eq!(server.player(&[]).screen.matches(&motd[..76]).count(), 5);
    let menu = crate::ssh::script(&server, "ada", 1, b"");
    assert_eq!(menu.matches(&motd[..76]).count(), 5);
}
