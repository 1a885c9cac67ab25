//! The console's forms.

use std::io::Write;

use serde_json::json;

use super::{CLASS, tournament};
use crate::support::{Answer, Http, Page, Server};

/// Checks that the form first asks, and then answers yes.
#[track_caller]
fn confirmed(host: &Http, path: &str, form: &str) -> Answer {
    host.post(path, form).is(200, &["id=\"question\""]);
    host.post(path, &format!("{form}&sure=yes"))
}

#[test]
fn a_roster_is_shown_as_it_was_understood_before_anything_is_made() {
    let server = Server::with_all(&[]);
    let host = Http::host(&server);
    let utf16: Vec<_> = format!("\u{feff}{CLASS}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let pasted = CLASS.replace(',', "\t").replace('\n', "\r\n");
    for list in [("file", &utf16[..]), ("pasted", pasted.as_bytes())] {
        host.upload("/host/new", &[list])
            .is(200, &["has 3 students", "李雷", "s-0007", "&lt;img"])
            .lacks(&["<img"]);
    }
    host.upload("/host/new", &[("pasted", b"Ann\nann")])
        .is(200, &["same name as seat 1"]);
    host.upload("/host/new", &[("pasted", b"Ann"), ("file", b"Bo")])
        .is(200, &["both a file and"]);
    let unclear = ("pasted", &b"Pupil;Pet\nAnn Lee;Rex\n"[..]);
    host.upload("/host/new", &[unclear, ("column", b"Pet")])
        .is(200, &["value=\"Rex\""]);

    let mut packed = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    packed
        .start_file(
            "xl/workbook.xml",
            zip::write::SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
    packed.write_all(&vec![b' '; 65 << 20]).unwrap();
    host.upload("/host/new", &[("file", packed.finish().unwrap().get_ref())])
        .is(200, &["64 MiB"]);

    let create = |list: &str, minutes: &str| {
        let fields = [
            ("name", "7b"),
            ("file", list),
            ("kind", "bounce:advance:step"),
            ("minutes", minutes),
            ("create", "yes"),
        ];
        host.upload(
            "/host/new",
            &fields.map(|(name, value)| (name, value.as_bytes())),
        )
    };
    create("", "5").is(422, &["Nothing was created"]);
    create(CLASS, "soon").is(422, &["is no time", "has 3 students"]);
    assert_eq!(server.count("tournaments"), 0);
    create(CLASS, "2,5").is(200, &["Created 7b.", "Bounce (advance, step), 2:30"]);
    create(CLASS, "5").is(422, &["already"]);
}

#[test]
fn the_console_gives_every_tournament_command() {
    let server = Server::with_all(&[]);
    let (codes, host) = (tournament(&server), Http::host(&server));
    let (path, mut ada) = (
        "/host/t/7b",
        Page::hello(&server, json!({"code": codes[0]})),
    );
    let does = |form: &str, said: &str| host.post(path, form).is(200, &[said]).lacks(&["<img"]);
    let asks = |form: &str, said: &str| {
        confirmed(&host, path, form)
            .is(200, &[said])
            .lacks(&["<img"])
    };
    host.get("/host/t/7b/slips")
        .is(200, &[&codes[0], &codes[2], "s-0009"])
        .lacks(&["<img"]);
    does("deed=pause", "cannot be paused now");
    does("deed=admit&name=Cy+Ode", "Cy Ode has seat 4");
    does("deed=start", "Round 1 of 2 is open");
    ada.wait_for("is open");
    ada.say("play", "Steps: 0");
    let mut watching = Page::open(&host, "/host/t/7b/seats/1/socket").unwrap();
    ada.say("r1", "Steps: 1");
    watching.wait_for("Steps: 1");
    host.get(path)
        .is(200, &["1 playing", "10 points", "1 move, "]);
    for (form, said) in [
        ("deed=pause", "Paused."),
        ("deed=resume", "Resumed."),
        ("deed=add-time&minutes=x", "is no time"),
        ("deed=add-time&minutes=90s", "Added 1:30."),
        (
            "deed=add-time&minutes=1&seat=2&every_round=on",
            "1:00 more in every round",
        ),
        ("deed=auto&minutes=1", "with a break of 1:00"),
        ("deed=manual", "Each round waits"),
        ("deed=freeze", "The class sees frozen"),
        ("deed=reveal", "the true standings again"),
        ("deed=rename&seat=3&name=Li+Lei", "is now called Li Lei"),
        ("deed=explode", "nothing that the console knows"),
    ] {
        does(form, said);
    }
    asks("deed=remove&seat=2", "Removed &lt;img");
    does("deed=restore&seat=2", "is back");
    asks("deed=reset-code&seat=2", "no longer works");
    asks("deed=delete", "cannot be deleted now");
    asks("deed=next&after=1", "Round 2 of 2 is open");
    asks("deed=next&after=1", "Nothing was done");
    asks("deed=make-up&seat=3&round=1", "has a make-up for round 1");
    asks("deed=end", "has ended");

    host.get("/host/t/7b/seats/1").is(200, &["/host/replay/1"]);
    let mut replay = Page::open(&host, "/host/replay/1/socket").unwrap();
    replay.send(json!({"hello": {}}));
    replay.wait_for("Points: 10");
    Page::hello(&server, json!({"name": "", "line": "replay 1"})).wait_for("There is no run 1.");
    for (file, command) in [
        ("gradebook.csv?out_of=12,5", ["gradebook", "--out-of=12.5"]),
        ("standings.csv", ["standings", "--csv"]),
        ("seats.csv", ["seats", "--csv"]),
    ] {
        let printed = server.run(&["tournament", command[0], "7b", command[1]]);
        assert_eq!(host.get(&format!("{path}/files/{file}")).body, printed);
    }
    assert!(
        host.get("/host/t/7b/files/gradebook.xlsx?out_of=")
            .body
            .starts_with("PK")
    );
    for full in ["0", "NaN", "1,000"] {
        host.get(&format!("{path}/files/gradebook.csv?out_of={full}"))
            .is(303, &[]);
        host.with("X-Live", "1")
            .get(path)
            .lacks(&["a number above 0"]);
        host.get(path).is(200, &["a number above 0"]);
    }
    asks("deed=delete", "Deleted 7b");
    while watching.read() {}
    assert_eq!(server.count("seats"), 0);
}

#[test]
fn the_console_gives_every_player_command() {
    let server = Server::with_all(&[]);
    let (host, path) = (Http::host(&server), "/host/players");
    let _here = ["ada", "bob"].map(|name| server.player(&[name, "beginner", "r1", "resign"]));
    host.get("/host/players?find=AD")
        .is(200, &["1 player", "online", "1 run"])
        .lacks(&["bob"]);
    host.post(path, "deed=rename&player=ada&name=bob")
        .is(200, &["already"]);
    host.post(path, "deed=rename&player=ada&name=Ada+L")
        .is(200, &["Renamed ada to Ada L."]);
    let said = confirmed(&host, path, "deed=reset-key&player=Ada+L").body;
    let key = &said.split_once("Key: <code>").unwrap().1[..19];
    host.get(path).is(200, &["protected"]).lacks(&[key]);
    server.player(&["ada l", key]).sees(&["Hello, Ada L"]);
    confirmed(&host, path, "deed=open&player=Ada+L").is(200, &["an open name now"]);
    confirmed(&host, path, "deed=remove&player=bob").is(200, &["Removed bob."]);
    assert_eq!(server.leaderboard().len(), 1);
}
