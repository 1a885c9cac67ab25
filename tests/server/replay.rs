//! Replays, recordings, `verify`, and the data of earlier releases.

use std::sync::Arc;

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{
    ALL, Http, Server, Terminal, boomhall, failure, figure, folder_with, map_of, success,
};

/// A server with run 1, and the screens that its player saw.
fn recorded() -> (Server, Vec<String>) {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada"]);
    let mut screens = Vec::new();
    for line in ["beginner clues", "r3", "d2", "r1", "resign"] {
        screens.push(ada.say(line).to_owned());
        ada.say("up 40");
    }
    (server, screens)
}

#[test]
fn a_line_client_steps_through_what_the_player_saw() {
    let (server, screens) = recorded();
    let mut guest = server.player(&["", "beginner", "r1"]);
    let steps = [
        ("replay 1", 0),
        ("", 1),
        ("next", 2),
        ("back", 1),
        ("end", 4),
        ("", 4),
        ("3", 3),
        ("start", 0),
    ];
    for (line, frame) in steps {
        guest.expect(line, &[&format!("REPLAY {frame} of 4"), "ada", "Replay> "]);
        assert_eq!(map_of(&guest.screen), map_of(&screens[frame]));
        assert_eq!(guest.screen.contains("Points: 60"), frame == 4);
        assert!(!guest.screen.contains("You walk") && !guest.screen.contains("Rank"));
    }
    guest.expect("right 5", &["Press Enter for the next frame"]);
    for unknown in [
        "replay 2",
        "replay -1",
        "replay x",
        "replay 99999999999999999999",
    ] {
        guest.expect(unknown, &["There is no run", "Replay> "]);
    }
    guest.expect("replay", &["Name a run"]);
    guest.expect("menu", &["Your run waits"]);
    guest.expect("boom", &["Resumed", "Steps: 1"]);
    guest.say("resign");
    guest.expect("replay", &["Run 2, played by a guest"]);
}

#[test]
fn the_command_prints_every_frame() {
    let (server, screens) = recorded();
    let output = server.run(&["replay", "#1"]);
    let frames: Vec<_> = output.split("\n\n").map(map_of).collect();
    assert_eq!(
        frames,
        screens.iter().map(|s| map_of(s)).collect::<Vec<_>>()
    );
    assert!(!output.contains(['\r', '\x1b']));
    assert_eq!((figure(&output, "Points"), figure(&output, "Run")), (60, 1));
    for (args, cause) in [
        (&["replay", "7"][..], "there is no run 7"),
        (&["replay", "seven"], "there is no run \"seven\""),
        (
            &["replay", "1", "--cast", "no/such.cast"],
            "cannot write no/such.cast",
        ),
        (
            &["replay", "1", "--data", "elsewhere"],
            "has no database yet",
        ),
        (&["verify", "--data", "elsewhere"], "has no database yet"),
    ] {
        assert!(
            failure(&mut server.command(args)).contains(cause),
            "{args:?}"
        );
    }
}

#[test]
fn the_command_takes_keys_in_a_terminal_and_puts_it_back() {
    let (server, _) = recorded();
    let replay = server.shell("replay 1");
    let mut terminal = Terminal::run(&format!(
        "was=$(stty -g); {replay} && [ \"$was\" = \"$(stty -g)\" ] && echo as it was"
    ));
    terminal.wait_for("Points: 60");
    terminal.type_in("\x1b[H\x1b[C+");
    terminal.wait_for("Paused, speed 2x");
    assert!(terminal.screen().contains("Steps: 3") && terminal.is_full_screen());
    terminal.type_in("q");
    terminal.wait_for("as it was");
    assert!(!terminal.is_full_screen());
}

#[test]
fn a_recording_shows_every_frame_in_a_terminal() {
    let (server, screens) = recorded();
    server.run(&["replay", "1", "--cast", "run.cast"]);
    let cast = std::fs::read_to_string(server.folder.path().join("run.cast")).unwrap();
    let (header, events) = cast.split_once('\n').unwrap();
    let header: Value = serde_json::from_str(header).unwrap();
    assert_eq!(
        ["version", "width", "height"].map(|field| &header[field]),
        [2, 80, 24]
    );
    let (mut terminal, mut last) = (avt::Terminal::new(80, 24).unwrap(), -1.0);
    assert_eq!(events.lines().count(), screens.len() + 1);
    for (event, screen) in events.lines().zip(screens.iter().chain(screens.last())) {
        let (time, code, text): (f64, String, String) = serde_json::from_str(event).unwrap();
        assert!(time > std::mem::replace(&mut last, time) && code == "o");
        terminal.feed(text.as_str());
        assert_eq!(map_of(&terminal.screen().text().join("\n")), map_of(screen));
    }
}

#[test]
fn verify_and_replay_name_each_damaged_run_and_spare_the_rest() {
    let mut server = Server::start(&[]);
    let faults = [
        (
            "points = 3932",
            "stored with 3932 points, but its moves give 30",
        ),
        ("won = 1", "its stored outcome is not"),
        ("play_ms = play_ms + 1", "its stored time is not"),
        ("inputs = x'ffff'", "its moves cannot be read"),
        ("inputs = x''", "its moves stop before the end"),
        ("seed = x'0102'", "its seed cannot be read"),
        ("rules = 9", "lacks version 9 of its rules"),
        ("variant = 'odd'", "no such game"),
    ];
    let mut ada = server.player(&["ada", "beginner"]);
    for _ in 0..=faults.len() {
        ada.says(&["r3", "resign", "again"]);
    }
    assert!(server.run(&["verify"]).contains("Played 9 runs again"));
    server.stop(Signal::TERM);
    for (id, (damage, _)) in (1..).zip(faults) {
        server.sql(&format!("UPDATE runs SET {damage} WHERE id = {id}"));
    }
    server.start_again(&[]);
    let verdict = server.command(&["verify"]).output().unwrap();
    let named = String::from_utf8(verdict.stdout).unwrap();
    assert!(String::from_utf8_lossy(&verdict.stderr).contains("8 of 9 runs"));
    assert!(!verdict.status.success() && named.lines().count() == faults.len());
    let mut ada = server.player(&["ada"]);
    for ((id, (_, cause)), line) in (1..).zip(faults).zip(named.lines()) {
        assert!(
            line.starts_with(&format!("run {id}: ")) && line.contains(cause),
            "{line}"
        );
        assert!(failure(&mut server.command(&["replay", &id.to_string()])).contains(cause));
        ada.expect(&format!("replay {id}"), &["is damaged", cause, "Move> "]);
    }
    ada.expect("me", &["9 runs", "damaged"]);
    ada.expect("replay 9", &["REPLAY 0 of 2"]);
}

/// A recorded run has long since waited its time.
fn renew_unfinished(folder: &tempfile::TempDir) {
    let database = rusqlite::Connection::open(folder.path().join("boomhall-data/boomhall.db"));
    let unexpired = "UPDATE unfinished SET saved_at = unixepoch() * 1000";
    database.unwrap().execute_batch(unexpired).unwrap();
}

#[test]
fn format_2_keeps_its_runs_its_keys_and_its_unfinished_runs() {
    let folder = folder_with(include_str!("../data/format-2.sql"));
    let read = || {
        [
            &["verify"][..],
            &["leaderboard", "--json"],
            &["replay", "1"],
        ]
        .map(|args| success(&mut boomhall(folder.path(), args)))
    };
    let before = read();
    assert!(before[0].contains("Played 3 runs again"));
    renew_unfinished(&folder);

    let server = Server::start_in(Arc::clone(&folder), &[]);
    assert_eq!(read(), before);
    server
        .player(&["josé", "V54V-DRKN-DQC2-388R"])
        .sees(&["Hello, José"]);
    server
        .player(&["bob"])
        .sees(&["Resumed", "Lives: 2", "Steps: 27"]);
    server
        .player(&["李雷"])
        .expect("resign", &["Steps: 201", "Run: 4"]);
}

#[test]
fn recorded_runs_of_format_1_keep_their_points_before_and_after_migration() {
    let folder = folder_with(include_str!("../data/format-1.sql"));
    let read = || {
        [
            &["verify"][..],
            &["leaderboard", "--json"],
            &["replay", "12"],
        ]
        .map(|args| success(&mut boomhall(folder.path(), args)))
    };
    let before = read();
    assert!(before[0].contains("Played 18 runs again"));
    assert_eq!(figure(&before[2], "Points"), 1816);

    let server = Server::start_in(Arc::clone(&folder), &[]);
    assert_eq!(read(), before);
    let mut jose = server.player(&["josé", "protect"]);
    jose.expect("me", &["a protected name", "4 runs", "3932"]);
    jose.say("beginner");
    jose.expect("resign", &["Run: 19"]);
}

#[test]
fn format_3_keeps_its_tournament_and_goes_on_with_the_round() {
    let folder = folder_with(include_str!("../data/format-3.sql"));
    assert!(success(&mut boomhall(folder.path(), &["verify"])).contains("Played 3 runs again"));
    let server = Server::start_in(folder, &[]);
    let marks = server.run(&["tournament", "gradebook", "7b"]);
    assert!(
        marks.contains("008,José Ruiz,jose@example.org,1.27"),
        "{marks}"
    );
    server.run(&["tournament", "resume", "7b"]);
    server
        .player(&["join ZWS7Z-7CWGP"])
        .sees(&["Resumed", "Round 2 of 2", "Steps: 2"]);
    assert_eq!(server.leaderboard()[0]["points"], 70);
}

#[test]
fn format_4_keeps_its_battles_and_a_whole_climb_to_the_surface() {
    let folder = folder_with(include_str!("../data/format-4.sql"));
    renew_unfinished(&folder);
    let server = Server::start_in(folder, &[]);
    assert!(server.run(&["verify"]).contains("Played 4 runs again"));
    let mut ada = server.player(&["ada"]);
    ada.sees(&["Resumed", "Score: 20", "Time: 117"]);
    ada.say("replay 3");
    ada.expect(
        "end",
        &["Floor: 50 of 50", "YOU REACH THE SURFACE", "Points: 50190"],
    );
    ada.say("replay 4");
    ada.expect("end", &["Ada", "BB computer", "Time: 90"]);
}

#[test]
fn format_5_keeps_its_ssh_key_its_sign_in_and_its_projector_link() {
    let renew = "UPDATE host_tokens SET expires_at = (unixepoch() + 3600) * 1000;";
    let folder = folder_with(&format!("{}{renew}", include_str!("../data/format-5.sql")));
    let server = Server::start_in(folder, ALL);
    assert!(server.run(&["verify"]).contains("Played 1 run again"));
    assert!(crate::ssh::script(&server, "ada", 1, b"").contains("Hello, Ada"));
    let http = Http::to(&server);
    let cookie = "boomhall_host=950ff9a5da2a702310b0020ec1261464caa219c595c9e9dfb6e09a9aaf339f38";
    http.with("Cookie", cookie).get("/host").is(200, &["7b"]);
    http.get("/t/7b?key=3affd23a0b82ec17d8cdddc0f57ad6c7")
        .is(200, &["7b"]);
}

#[test]
fn format_6_keeps_its_bans() {
    let server = Server::start_in(folder_with(include_str!("../data/format-6.sql")), &[]);
    assert!(server.run(&["verify"]).contains("Played 1 run again"));
    server
        .player(&["STRASSE"])
        .sees(&["banned this name", "See me first."]);
    let bans: Vec<Value> = serde_json::from_str(&server.run(&["bans", "--json"])).unwrap();
    let mut targets: Vec<_> = bans
        .iter()
        .map(|ban| ban["target"].as_str().unwrap())
        .collect();
    targets.sort_unstable();
    assert_eq!(targets, ["192.0.2.7", "2001:db8::/64", "Straße"]);
}
