//! Several teachers, each with a console of their own.

use rustix::process::Signal;

use super::*;
use crate::support::{ALL, Http};

fn sign_in(server: &Server, link: &str) -> Http {
    let http = Http::to(server);
    let answer = http.follow(link);
    http.with(
        "Cookie",
        answer.header("set-cookie").split(';').next().unwrap(),
    )
    .with("Origin", &format!("http://{}", http.address))
}

fn add(server: &Server, name: &str) -> Http {
    sign_in(server, &teach(server, &format!("teacher add {name}")))
}

/// Every address of the console that takes a class, a tournament or a run, read from its source.
fn routes() -> Vec<String> {
    let source = [
        include_str!("../../../src/web/host/mod.rs"),
        include_str!("../../../src/web/host/class/mod.rs"),
    ]
    .concat();
    let routes = source.split('"').filter(|it| {
        it.starts_with("/host/") && it.contains('{') && !it.contains("{}") && !it.contains("{key}")
    });
    let mut filled = Vec::new();
    for route in routes {
        let (name, files): (_, &[&str]) = match route {
            _ if route.contains("/h/") => ("one", &["status", "report"]),
            _ if route.contains("/c/") => ("", &["gradebook", "students", "seats", "log", "class"]),
            _ => (
                "quiz",
                &["gradebook", "standings", "report", "seats", "log"],
            ),
        };
        let route = route
            .replace("{class}", "7b")
            .replace("{name}", name)
            .replace("{seat}", "1")
            .replace("{run}", "1");
        filled.extend(
            files
                .iter()
                .map(|file| route.replace("{file}", &format!("{file}.xlsx"))),
        );
        filled.extend(
            files
                .iter()
                .filter(|&&it| it != "class")
                .map(|file| route.replace("{file}", &format!("{file}.csv"))),
        );
    }
    filled.sort();
    filled.dedup();
    filled
}

fn open(browser: &Http, route: &str) -> u16 {
    match route.ends_with("/socket") {
        true => browser.open_socket(route),
        false => browser.get(route).status,
    }
}

#[test]
fn no_route_and_no_download_opens_to_the_wrong_teacher() {
    let server = Server::with_all(&[]);
    let [holm, other] = ["Ms_Holm", "Mr_Other"].map(|name| add(&server, name));
    holm.upload(
        "/host/new-class",
        &[
            ("name", b"7b"),
            ("pasted", LIST.as_bytes()),
            ("create", b"yes"),
        ],
    )
    .is(200, &["Created 7b"]);
    set_homework(&server, "one", "--maps 1");
    teach(&server, "tournament create quiz --class 7b");
    one_step(&mut join(&server, &codes(&server)[0]), "play");
    let routes = [routes(), vec!["/host/new?class=7b".into()]].concat();
    assert!(routes.len() > 40, "{routes:?}");
    let log = teach(&server, "class log 7b");
    for route in &routes {
        assert!([200, 101].contains(&open(&holm, route)), "{route}");
        assert_eq!(open(&other, route), 404, "{route}");
    }
    other.get("/host").lacks(&["7b", "quiz", "/host/server"]);
    for (path, form) in [
        ("/host/c/7b", "delete"),
        ("/host/c/7b", "share&teacher=Mr+Other"),
        ("/host/t/quiz", "start"),
        ("/host/t/quiz", "make-class&name=x"),
    ] {
        other
            .post(path, &format!("deed={form}&sure=yes"))
            .is(200, &["Nothing was done, as there is no"]);
    }
    other
        .upload(
            "/host/c/7b/update",
            &[("pasted", b"Eve"), ("create", b"yes")],
        )
        .is(404, &[]);
    let round: [(_, &[u8]); 5] = [
        ("name", b"x"),
        ("class", b"7b"),
        ("kind", b"boom:beginner"),
        ("minutes", b"5"),
        ("create", b"yes"),
    ];
    other
        .upload("/host/new", &round)
        .is(422, &["there is no class"]);
    let question = holm
        .with("Content-Type", "application/x-www-form-urlencoded")
        .send("POST", "/host/c/7b", b"deed=remove&seat=1");
    other.get(question.header("location")).lacks(&["Ada"]);
    for page in ["/host/players", "/host/server", "/host/teachers"] {
        holm.get(page).is(403, &["only for the server's host"]);
        holm.post(page, "deed=ban&target=zed&sure=yes").is(403, &[]);
    }
    assert_eq!(teach(&server, "class log 7b"), log);

    holm.post("/host/c/7b", "deed=share&teacher=Mr+Other")
        .is(200, &["can now see"]);
    assert!(
        routes
            .iter()
            .all(|route| [200, 101].contains(&open(&other, route)))
    );
    other
        .post("/host/c/7b", "deed=unshare&teacher=Ms+Holm")
        .is(200, &["only the host can take off"]);
    other
        .post(
            "/host/c/7b",
            "deed=set-mark&homework=one&seat=2&mark=50&reason=Oral",
        )
        .is(200, &["has 50.00"]);
    says(
        &server,
        "class log 7b",
        &["Mr Other  Bo Berg (seat 2) has 50.00 for one: Oral"],
    );
    holm.post("/host/c/7b", "deed=unshare&teacher=Mr+Other");
    assert!(routes.iter().all(|route| open(&other, route) == 404));
}

#[test]
fn a_teachers_own_tournament_is_theirs_alone_and_so_are_its_runs() {
    let server = Server::with_all(&[]);
    let [holm, other] = ["Ms_Holm", "Mr_Other"].map(|name| add(&server, name));
    let round: [(_, &[u8]); 4] = [
        ("name", b"quiz"),
        ("kind", b"boom:beginner"),
        ("minutes", b"5"),
        ("create", b"yes"),
    ];
    holm.upload("/host/new", &round).is(200, &["Created quiz"]);
    server.player(&["eve", "beginner", "resign"]);
    let host = Http::host(&server);
    assert_eq!(
        [&holm, &other, &host].map(|it| it.get("/host/t/quiz").status),
        [200, 404, 200]
    );
    assert_eq!(
        [&holm, &host].map(|it| it.get("/host/replay/1").status),
        [404, 200]
    );
}

#[test]
fn a_link_lasts_until_the_host_takes_it_back() {
    let mut server = Server::with_all(&[]);
    let link = teach(&server, "teacher add Ms_Holm");
    refused(&server, "teacher add ms_holm", "already");
    let cookie = sign_in(&server, &link).headers[1].1.clone();
    server.restart(Signal::KILL, ALL);
    let (first, second, host) = (
        Http::to(&server).with("Cookie", &cookie),
        sign_in(&server, &link),
        Http::host(&server),
    );
    first.get("/host").is(200, &["Ms Holm"]);
    second.post("/host/leave", "everywhere=yes&sure=yes");
    assert_eq!([&first, &host].map(|it| it.get("/host").status), [403, 200]);
    let third = sign_in(&server, &link);
    let renewed = teach(&server, "teacher link Ms_Holm");
    let fourth = sign_in(&server, &renewed);
    assert_eq!(
        [&third, &fourth].map(|it| it.get("/host").status),
        [403, 200]
    );
    host.post("/host/teachers", "deed=revoke&name=Ms+Holm&sure=yes")
        .is(200, &["no access"]);
    fourth.get("/host").is(403, &[]);
    for link in [link, renewed] {
        Http::to(&server).follow(&link).is(403, &["revoked"]);
    }
}
