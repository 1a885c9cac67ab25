//! Notices, disconnecting and bans.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{ALL, Bot, Http, Page, Player, Server, code_in, failure};

/// Ada Lind, in the lobby of the tournament 7b.
fn student(server: &Server) -> Player {
    std::fs::write(server.folder.path().join("class"), "Name\nAda Lind\n").unwrap();
    server.run(&["tournament", "create", "7b", "--roster=class"]);
    let code = code_in(&server.run(&["tournament", "seats", "7b"]));
    server.player(&[&format!("join {code}")])
}

#[test]
fn a_notice_reaches_every_kind_of_client_and_costs_no_move() {
    let server = Server::with_all(&[]);
    let mut lines = [
        server.player(&["ada", "beginner", "r2"]),
        server.player(&[]),
        student(&server),
    ];
    let mut bot = Bot::connect(server.address);
    let mut page = Page::hello(&server, json!({"name": "bob"}));
    page.wait_for("Hello, bob");
    assert_eq!(
        server.run(&["notice", "Back", "at 14:00 -> hall"]),
        "Sent to 5 connections.\n"
    );
    let text = "From the host: Back at 14:00 ->hall";
    lines.iter_mut().for_each(|player| player.hears(&[text]));
    assert_eq!(
        bot.next(),
        json!({"v": 1, "type": "notice", "message": text})
    );
    page.wait_for(text);
    lines[0].expect("r1", &["Steps: 3"]);
    for (text, cause) in [
        (" ", "empty"),
        ("a\x1b[2J", "U+001B"),
        (&"ab ".repeat(50), "2 lines"),
    ] {
        assert!(failure(&mut server.command(&["notice", text])).contains(cause));
    }
}

#[test]
fn one_connection_is_closed_by_its_name_or_its_number() {
    let server = Server::with_all(&[]);
    let mut ada = server.player(&["ada", "beginner", "r2"]);
    let (mut nobody, mut two, mut student) =
        (server.player(&[]), server.player(&["2"]), student(&server));
    let mut page = Page::hello(&server, json!({"name": ""}));
    page.wait_for("Hello, guest");
    let who: Vec<Value> = serde_json::from_str(&server.run(&["who", "--json"])).unwrap();
    let column = |field: &str| Value::from_iter(who.iter().map(|one| one[field].clone()));
    assert_eq!(
        column("name"),
        json!(["ada", null, "2", "Ada Lind", "guest #3"])
    );
    assert_eq!(column("listener")[4], "web");
    assert!(
        server
            .run(&["who"])
            .contains("4  Ada Lind (in 7b)  127.0.0.1  telnet")
    );
    assert!(failure(&mut server.command(&["disconnect", "2"])).contains("\"#2\" or \"#3\""));
    assert!(
        failure(&mut server.command(&["disconnect", "eve"])).contains("nobody is connected as")
    );
    for (who, player) in [
        ("ADA", &mut ada),
        ("#2", &mut nobody),
        ("ada lind", &mut student),
    ] {
        server.run(&["disconnect", who]);
        assert!(player.rest().contains("! The host has disconnected you."));
    }
    server.run(&["disconnect", "guest", "#3"]);
    page.wait_for("The host has disconnected you.");
    assert_eq!(page.told["then"], "ask");
    two.expect("beginner", &["Steps: 0"]);
    server.player(&["ada"]).sees(&["Resumed", "Steps: 2"]);
}

#[test]
fn a_renamed_student_is_listed_and_disconnected_by_the_new_name() {
    let server = Server::start(&[]);
    let mut ada = student(&server);
    server.run(&["tournament", "rename", "7b", "Ada Lind", "Ada Berg"]);
    let who = server.run(&["who"]);
    assert!(who.contains("Ada Berg (in 7b)"), "{who}");
    let error = failure(&mut server.command(&["disconnect", "Ada Lind"]));
    assert!(error.contains("nobody is connected as"), "{error}");
    let reply = server.run(&["disconnect", "Ada Berg"]);
    assert_eq!(reply, "Disconnected Ada Berg, at 127.0.0.1.\n");
    assert!(ada.rest().contains("! The host has disconnected you."));
}

#[test]
fn a_student_who_gives_their_own_code_again_stays_until_they_leave() {
    let server = Server::start(&[]);
    let mut ada = student(&server);
    let code = code_in(&server.run(&["tournament", "seats", "7b"]));
    ada.expect(&format!("join {code}"), &["Lobby> "]);
    assert!(server.run(&["who"]).contains("Ada Lind (in 7b)"));
    ada.expect("leave", &["Your name> "]);
    assert!(server.run(&["who"]).contains("(no name yet)"));
}

#[test]
fn a_banned_name_stays_out_through_a_restart_and_loses_nothing() {
    let mut server = Server::with_all(&[]);
    let (mut bob, _ada) = (
        server.player(&["Bob", "beginner", "r2"]),
        server.player(&["ada"]),
    );
    let said = server.run(&["ban", "BOB", "--reason", "See me first."]);
    assert_eq!(said, "Banned the name BOB. Closed 1 connection.\n");
    assert!(
        bob.rest()
            .ends_with("! The host has banned this name.\r\n! See me first.\r\n")
    );
    assert!(
        failure(&mut server.command(&["player", "rename", "ada", "B0b"])).contains("is banned")
    );
    server.restart(Signal::KILL, ALL);
    let mut again = server.player(&[]);
    for name in ["bob", "B0b"] {
        again.expect(name, &["banned this name", "See me first.", "Your name> "]);
    }
    assert!(crate::ssh::script(&server, "bob", 1, b"").contains("banned this name"));
    assert!(server.run(&["bans"]).contains("name  BOB"));
    server.run(&["unban", "bob"]);
    again.expect("bob", &["Resumed", "Steps: 2"]);
    assert!(failure(&mut server.command(&["unban", "bob"])).contains("is not banned"));
}

#[test]
fn a_ban_closes_whoever_it_would_keep_out() {
    let server = Server::start(&[]);
    let (mut alike, mut other) = (server.player(&["B0b"]), server.player(&["Bobby"]));
    let mut owner = server.player(&["Ade1e", "protect"]);
    assert!(server.run(&["ban", "Bob"]).contains("Closed 1 connection."));
    assert!(alike.rest().contains("The host has banned this name."));
    let error = failure(&mut server.command(&["unban", "B0b"]));
    assert!(
        error.contains("has no ban of its own, but Bob has"),
        "{error}"
    );
    assert!(!server.run(&["ban", "Adele"]).contains("Closed"));
    owner.expect("beginner", &["Lives: 3"]);
    other.expect("beginner", &["Lives: 3"]);

    let said = server.run(&["ban", "::ffff:127.0.0.1/128"]);
    assert_eq!(
        said,
        "Banned the address 127.0.0.1. Closed 2 connections.\n"
    );
    assert!(Player::knock(server.address).rest().contains("banned"));
    server.run(&["unban", "127.0.0.1"]);
    server.player(&["Bobby"]).sees(&["Resumed"]);
}

#[test]
fn a_banned_address_gets_no_game_on_any_port_but_the_host_keeps_the_console() {
    let mut server = Server::with_all(&[]);
    let (mut ada, mut page) = (server.player(&["ada"]), Page::hello(&server, json!({})));
    page.wait_for("Your name>");
    assert!(
        server
            .run(&["ban", "127.0.0.0/8"])
            .contains("Closed 2 connections.")
    );
    let words = "The host has banned this address.";
    assert!(ada.rest().contains(words));
    page.wait_for(words);
    server.restart(Signal::TERM, ALL);
    for address in [server.address, server.ssh()] {
        assert!(Player::knock(address).rest().contains(words));
    }
    let host = Http::host(&server);
    host.get("/").is(403, &[words]);
    assert_eq!(Page::open(&host, "/play").err(), Some(403));
    host.get("/metrics")
        .is(200, &["refusals_total{reason=\"banned\"} 4"]);
    host.get("/host/server").is(200, &["127.0.0.0/8"]);
    assert!(failure(&mut server.command(&["unban", "127.0.0.1"])).contains("but 127.0.0.0/8 has"));
    server.stop(Signal::TERM);
    server.run(&["unban", "127.0.0.0/8"]);
    server.start_again(&[]);
    server.player(&["ada"]).sees(&["Hello, ada"]);
}

#[test]
fn behind_a_proxy_a_ban_goes_by_the_visitor() {
    let server = Server::with_all(&["proxies=127.0.0.1"]);
    let from = |address| Http::to(&server).with("X-Forwarded-For", address);
    let mut page = Page::open(&from("192.0.2.7"), "/play").unwrap();
    page.send(json!({"hello": {}}));
    server.run(&["ban", "192.0.2.7", "--reason", "<b>No</b>"]);
    page.wait_for("banned this address");
    from("192.0.2.7").get("/board").is(403, &["&lt;b&gt;No"]);
    from("192.0.2.8").get("/board").is(200, &[]);
}

#[test]
fn the_console_gives_the_same_orders() {
    let server = Server::with_all(&[]);
    let (mut ada, mut bob) = (server.player(&["ada"]), server.player(&["bob"]));
    let host = Http::host(&server);
    let post = |form| host.post("/host/server", form);
    host.get("/host/server?find=BO")
        .is(200, &["<bdi>bob"])
        .lacks(&["<bdi>ada"]);
    post("deed=notice&text=Hello").is(200, &["Sent to 2"]);
    ada.hears(&["From the host: Hello"]);
    post("deed=disconnect&who=%232").is(200, &["Disconnected bob"]);
    assert!(bob.rest().contains("disconnected"));
    post("deed=ban&target=ada").is(200, &["Ban ada?"]);
    ada.expect("beginner", &["Steps: 0"]);
    post("deed=ban&target=ada&reason=%3Ci%3E&sure=yes")
        .is(200, &["Banned the name ada", "&lt;i&gt;"]);
    post("deed=unban&target=ada&is_name=yes").is(200, &["Lifted the ban"]);
    assert_eq!(server.run(&["bans", "--json"]), "[]\n");
}
