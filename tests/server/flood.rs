//! One client at the class's address cannot keep the others out. `cargo bench -- flood`
//! measures how promptly they are answered.

use std::io::Read;

use serde_json::json;

use crate::support::{Http, Page, Player, Server, code_in, key_in};

/// With 2 more for new names, and 2 more again for known ones.
const PLACES: usize = 8;

struct Lesson {
    server: Server,
    codes: Vec<String>,
    projector: String,
    host: Http,
}

impl Lesson {
    fn new(setting: &str) -> Self {
        let server = Server::with_all(&[setting]);
        let list = "Ada Lind\nBo Berg\nCy Holm\n";
        std::fs::write(server.folder.path().join("class"), list).unwrap();
        server.run(&["tournament", "create", "7b", "--roster", "class"]);
        let seats = server.run(&["tournament", "seats", "7b", "--csv"]);
        let code = |seat: &str| code_in(&seat.replace(',', " "));
        Self {
            codes: seats.lines().skip(1).map(code).collect(),
            projector: server.run(&["tournament", "projector", "7b"]),
            host: Http::host(&server),
            server,
        }
    }

    /// Students come in on all three ports, and the teacher's pages answer.
    fn goes_on(&self) {
        let (server, http) = (&self.server, Http::to(&self.server));
        let mut ada = server.player(&[&format!("join {}", self.codes[0])]);
        let page = http.get("/");
        let assets = page.is(200, &["game.js"]).body.split('"');
        for asset in assets.filter(|it| it.starts_with("/assets/")) {
            http.get(asset).is(200, &[]);
        }
        let mut bo = Page::hello(server, json!({"code": self.codes[1]}));
        bo.wait_for("Lobby>");
        let cy = crate::ssh::script(server, &self.codes[2], 0, b"quit\n");
        assert!(cy.contains("Lobby> ") && cy.contains("Goodbye"), "{cy}");
        http.follow(&self.projector).is(200, &["Ada Lind"]);
        self.host.get("/host/t/7b").is(200, &["Bo Berg"]);
        Http::host(server).get("/host").is(200, &["7b"]);
        http.get("/healthz").is(200, &["ok"]);
        ada.expect("code", &[&self.codes[0]]);
    }
}

/// The last words for somebody who gives a name, or none, and quits.
fn visit(server: &Server, lines: &str) -> String {
    let mut player = Player::knock(server.address);
    player.send(format!("{lines}\nquit\n").as_bytes());
    player.rest()
}

/// Holds every place that these names can get.
fn hold(server: &Server, name: impl Fn(usize) -> String) -> Vec<Player> {
    let connections = (0..).map(|number| {
        let mut player = Player::connect(server.address);
        player.send(format!("{}\nscores\n", name(number)).as_bytes());
        let mut seen = Vec::new();
        while !seen.ends_with(b"Nobody is on") {
            let mut byte = [0];
            player.stream.read_exact(&mut byte).ok()?;
            seen.push(byte[0]);
        }
        Some(player)
    });
    connections.map_while(|player| player).collect()
}

#[test]
fn silent_connections_on_every_port_keep_no_student_and_no_name_out() {
    for setting in ["max_connections_per_address", "max_connections"] {
        let lesson = Lesson::new(&format!("{setting}={PLACES}"));
        let server = &lesson.server;
        let mut held: Vec<_> = (0..2 * PLACES).map(|_| server.player(&[])).collect();
        let ports = [server.address, server.web(), server.ssh()];
        held.extend((0..60).map(|number| Player::knock(ports[number % 3])));
        lesson.goes_on();
        assert!(visit(server, "dee").contains("Goodbye"));
    }
}

#[test]
fn guests_and_made_up_names_keep_no_student_and_no_known_name_out() {
    let lesson = Lesson::new(&format!("max_connections_per_address={PLACES}"));
    let server = &lesson.server;
    let mut dee = server.player(&["dee"]);
    let key = key_in(dee.say("protect"));
    dee.send(b"quit\n");
    dee.rest();
    drop(dee);
    crate::support::until("no connection", || {
        server.run(&["status"]).contains("Connections    0")
    });

    let guests = hold(server, |_| String::new());
    assert!(visit(server, "").contains("A name or a seat code may still get you in."));
    let names = hold(server, |number| format!("made up {number}"));
    assert_eq!([guests.len(), names.len()], [PLACES, PLACES / 4]);
    assert!(visit(server, "eve").contains("Boomhall is full for your address."));
    Page::hello(server, json!({"name": ""})).wait_for("full for your address");
    Http::to(server).get("/board").is(503, &["full"]);
    assert!(visit(server, &format!("dee\n{key}")).contains("Goodbye"));
    lesson.goes_on();
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_overflow_sends_its_oldest_silent_connection_away_with_a_reason() {
    // This leaves 20 files for the reserve, and so 28 places in the overflow.
    let script = "ulimit -n 68 && exec \"$0\" --config /dev/null --listen 127.0.0.1:0 \
                  --web off --ssh off --set max_connections=8";
    let folder = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let mut command = std::process::Command::new("sh");
    command.env_clear().current_dir(folder.path());
    command.args(["-c", script, env!("CARGO_BIN_EXE_boomhall")]);
    let server = Server::spawn(folder, &mut command);
    let _guests: Vec<_> = (0..PLACES).map(|_| server.player(&[""])).collect();
    let mut typist = server.player(&[]);
    let mut flood: Vec<_> = (0..100).map(|_| Player::knock(server.address)).collect();
    for evicted in &mut flood[..70] {
        let words = evicted.rest();
        assert!(words.contains("Boomhall is full.") && words.contains("ssh CODE@HOST"));
    }
    typist.expect("ada", &["Hello, ada"]);
    typist.expect("beginner", &["Lives: 3"]);
}

#[test]
fn a_flood_of_requests_uses_up_only_the_public_pages() {
    let lesson = Lesson::new("web_requests_per_second=2");
    let http = Http::to(&lesson.server);
    let paths = ["/", "/healthz", "/host", "/t/7b?key=00", "/board", "/none"];
    let flood = paths.iter().cycle().take(20 * paths.len());
    let refused = flood.filter(|path| http.get(path).status == 429);
    let mut refused: Vec<_> = refused.copied().collect();
    refused.sort_unstable();
    refused.dedup();
    assert_eq!(refused, ["/board", "/none", "/t/7b?key=00"]);
    lesson.goes_on();
}
