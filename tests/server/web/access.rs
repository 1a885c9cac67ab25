//! Who gets to the console and the metrics, and the limits of the web and SSH ports.

use std::io::Read;

use rustix::process::Signal;
use serde_json::json;

use super::tournament;
use crate::support::{ALL, Http, Page, Player, Server, failure};

const PAGES: [&str; 9] = [
    "/host",
    "/host/new",
    "/host/players",
    "/host/replay/1",
    "/host/t/7b",
    "/host/t/7b/slips",
    "/host/t/7b/files/gradebook.csv",
    "/host/t/7b/files/seats.csv",
    "/host/t/7b/seats/1",
];
const SOCKETS: [&str; 2] = ["/host/t/7b/seats/1/socket", "/host/replay/1/socket"];
const FORMS: [&str; 4] = ["/host/t/7b", "/host/players", "/host/new", "/host/leave"];

#[track_caller]
fn cannot_change(http: &Http, why: &str) {
    for path in FORMS {
        http.post(path, "deed=delete&sure=yes").is(403, &[why]);
    }
    for path in SOCKETS {
        assert_eq!(Page::open(http, path).err(), Some(403), "{path}");
    }
}

#[track_caller]
fn is_shut_out(http: &Http, why: &str) {
    for path in PAGES {
        http.get(path).is(403, &[why]).lacks(&["Ada"]);
    }
    cannot_change(http, why);
}

#[test]
fn a_link_signs_in_once_and_no_secret_is_logged_or_stored() {
    let mut server = Server::with_all(&["log=trace"]);
    let (codes, http) = (tournament(&server), Http::to(&server));
    is_shut_out(&http, "boomhall host-link");
    let link = server.run(&["host-link"]);
    let token = link.trim().split_once("token=").unwrap().1;
    is_shut_out(
        &http.with("Cookie", &format!("boomhall_host={token}")),
        "not signed in",
    );
    http.send("HEAD", &format!("/host/enter?token={token}"), b"")
        .is(200, &[]);

    let answer = http.follow(&link);
    let (cookie, rules) = answer
        .is(303, &[])
        .header("set-cookie")
        .split_once("; ")
        .unwrap();
    assert_eq!(
        rules,
        "Path=/host; Max-Age=604800; HttpOnly; SameSite=Strict"
    );
    http.follow(&link).is(403, &["has been used"]);
    let host = http.with("Cookie", &format!("other=é; {cookie}"));
    for path in PAGES {
        assert_eq!(
            host.get(path).is(200, &[]).header("cache-control"),
            "no-store"
        );
    }
    let projector = server.run(&["tournament", "projector", "7b"]);
    http.follow(&projector).is(200, &[]);
    Page::hello(&server, json!({"code": codes[0]})).wait_for("Lobby>");

    server.stop(Signal::TERM);
    let (log, database) = (
        server.logs("stopped"),
        std::fs::read(server.data().join("boomhall.db")).unwrap(),
    );
    for secret in [
        token,
        &cookie[14..],
        projector.trim().split_once("key=").unwrap().1,
    ] {
        assert!(!log.contains(secret) && !String::from_utf8_lossy(&database).contains(secret));
    }
    assert!(!log.contains(&codes[0]) && !log.contains("Lind"), "{log}");
}

#[test]
fn a_browser_that_may_come_from_another_site_is_not_redirected() {
    let server = Server::with_all(&[]);
    let browser = Http::to(&server).with("Accept", "text/html,*/*");
    for (site, status) in [("", 200), ("cross-site", 200), ("none", 303)] {
        let link = server.run(&["host-link"]);
        let answer = browser.with("Sec-Fetch-Site", site).follow(&link);
        let onward = if status == 200 { "refresh" } else { "location" };
        assert!(answer.is(status, &[]).header(onward).ends_with("/host"));
        assert!(answer.header("set-cookie").contains("SameSite=Strict"));
    }
}

#[test]
fn a_sign_in_outlasts_a_crash_until_it_is_revoked() {
    let mut server = Server::with_all(&[]);
    tournament(&server);
    let cookies = [(); 3].map(|()| Http::host(&server).headers.swap_remove(1).1);
    let browser = |server: &Server, index: usize| {
        Http::to(server)
            .with("Cookie", &cookies[index])
            .with("Origin", &format!("http://{}", server.web()))
    };
    browser(&server, 0)
        .post("/host/leave", "")
        .is(200, &["Sign out?"]);
    browser(&server, 0)
        .post("/host/leave", "sure=yes")
        .is(200, &["signed out"]);
    server.restart(Signal::KILL, ALL);
    is_shut_out(&browser(&server, 0), "not signed in");
    let mut watching = Page::open(&browser(&server, 1), SOCKETS[0]).unwrap();
    watching.wait_for("Ada Lind is absent.");

    let unused = server.run(&["host-link"]);
    server.run(&["host-link", "--revoke"]);
    while watching.read() {}
    Http::to(&server).follow(&unused).is(403, &[]);
    is_shut_out(&browser(&server, 1), "not signed in");
    server.restart(Signal::KILL, &[]);
    assert!(failure(&mut server.command(&["host-link"])).contains("no web listener"));
    assert_eq!(server.count("host_tokens"), 0);
}

#[test]
fn another_origin_can_change_nothing_and_open_no_socket() {
    let server = Server::with_all(&[]);
    tournament(&server);
    let host = Http::host(&server);
    cannot_change(&host.with("Origin", ""), "no Origin");
    for origin in ["http://evil.example", "http://127.0.0.1:1", "null"] {
        cannot_change(&host.with("Origin", origin), "another site");
        assert_eq!(
            Page::open(&host.with("Origin", origin), "/play").err(),
            Some(403)
        );
    }
    host.get("/host/t/7b").is(200, &["Ada Lind"]);
}

#[test]
fn the_console_and_the_metrics_stay_on_loopback_unless_a_setting_says_otherwise() {
    let server = Server::with_all(&[]);
    tournament(&server);
    let (host, _ada) = (Http::host(&server), server.player(&["ada", "beginner"]));
    let figures = [
        "boomhall_connections{listener=\"telnet\"} 1",
        "boomhall_live_games 1",
    ];
    host.get("/metrics").is(200, &figures).lacks(&["ada"]);
    let renamed = host
        .with("Host", "evil.example")
        .with("Origin", "http://evil.example");
    for far in [host.with("X-Forwarded-For", "127.0.0.1"), renamed] {
        is_shut_out(&far, "ssh -L");
        far.get("/metrics").is(403, &["metrics_from"]);
        far.follow(&server.run(&["host-link"]))
            .is(403, &["host_from"]);
        far.get("/healthz").is(200, &["ok"]);
    }

    let server = Server::with_all(&[
        "proxies=127.0.0.1",
        "host_from=192.0.2.0/28",
        "metrics_from=192.0.2.99",
        "public_url=https://games.example",
    ]);
    let from = |chain| {
        Http::to(&server)
            .with("Host", "games.example")
            .with("X-Forwarded-For", chain)
    };
    let links = server.run(&["host-link"]);
    let link = links
        .lines()
        .nth(1)
        .filter(|link| link.starts_with("https://games.example/host/"))
        .unwrap();
    from("192.0.2.1, 192.0.2.99")
        .follow(link)
        .is(403, &["Yours is 192.0.2.99."]);
    assert!(
        from("192.0.2.1")
            .follow(link)
            .header("set-cookie")
            .ends_with("; Secure")
    );
    from("192.0.2.1").get("/metrics").is(403, &[]);
    from("192.0.2.99").get("/metrics").is(200, &[]);
}

#[test]
fn every_listener_counts_against_the_same_limits() {
    let server = Server::with_all(&["max_connections=3"]);
    let mut ssh = Player::knock(server.ssh());
    ssh.stream.read_exact(&mut [0; 4]).unwrap();
    let mut page = Page::hello(&server, json!({}));
    page.wait_for("Your name>");
    let _telnet = server.player(&[]);
    Http::to(&server).get("/").is(503, &["Boomhall is full."]);
    for address in [server.address, server.ssh()] {
        assert!(Player::knock(address).rest().contains("Boomhall is full."));
    }
}

#[test]
fn behind_a_proxy_each_visitor_has_a_share_of_their_own() {
    let settings = [
        "proxies=127.0.0.1",
        "max_connections_per_address=1",
        "web_requests_per_second=1",
    ];
    let server = Server::with_all(&settings);
    let from = |address| Http::to(&server).with("X-Forwarded-For", address);
    let _pages =
        ["192.0.2.1", "192.0.2.2"].map(|address| Page::open(&from(address), "/play").unwrap());
    from("192.0.2.1")
        .get("/")
        .is(503, &["full for your address"]);
    let mut answers = (0..999).map(|_| from("192.0.2.3").get("/healthz"));
    answers
        .find(|answer| answer.status == 429)
        .unwrap()
        .is(429, &["may ask for 1 "]);
    from("192.0.2.4").get("/healthz").is(200, &[]);
}

#[test]
fn a_bad_request_gets_a_page_that_says_why() {
    let server = Server::with_all(&[]);
    tournament(&server);
    let host = Http::host(&server);
    host.get("/nothing").is(404, &["No page has that address"]);
    host.get("/host/t/%3Cb%3E")
        .is(404, &["no tournament &quot;&lt;b&gt;"]);
    host.get("/host/t/7b/seats/0").is(404, &["no seat 0"]);
    host.get("/host/t/%FF").is(400, &["cannot be read"]);
    host.get("/board?of=chess")
        .is(404, &["no such leaderboard"]);
    host.get("/play").is(400, &["upgrade"]);
    host.post("/board", "").is(405, &["method"]);
    host.get(&format!("/?{}", "a".repeat(17_000)))
        .is(431, &["16 KiB"]);
    host.post("/host/t/7b", &"a".repeat(17_000))
        .is(413, &["16 KiB"]);
    host.upload("/host/new", &[("file", &vec![b'a'; 5 << 20])])
        .is(413, &["4 MiB"]);
    host.upload("/host/new", &[("file", &vec![b'a'; (4 << 20) + 1])])
        .is(200, &["larger than 4 MiB"]);
}
