//! `mode json`, and the example programs.

use std::collections::BTreeSet;
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Bot, Server, code_in, figure, key_in, map_of, success};

fn named(server: &Server, name: &str) -> Bot {
    let mut bot = Bot::connect(server.address);
    bot.ask(json!({"cmd": "name", "name": name}));
    bot
}

fn boards(server: &Server) -> Vec<(Value, Value)> {
    let rows = server.leaderboard().into_iter();
    rows.map(|row| (row["name"].clone(), row["bot"].clone()))
        .collect()
}

#[test]
fn a_bot_is_told_just_what_the_screen_shows() {
    let server = Server::start(&[]);
    for variant in ["classic", "clues"] {
        let mut bot = named(&server, "");
        let mut answer =
            bot.ask(json!({"cmd": "start", "difficulty": "advance", "variant": variant}));
        let mut twin = server.player(&["", &format!("advance {variant}")]);
        let mut steps = ["r"; 49].into_iter().chain(["d"; 19]);
        loop {
            let (screen, map) = (&twin.screen, map_of(&twin.screen));
            let row = map.iter().position(|row| row.contains(&b'@')).unwrap();
            let shown = |label: &str| {
                screen
                    .contains(&format!("{label}: "))
                    .then(|| figure(screen, label))
            };
            let over = shown("Points").is_some();
            let rating = answer["game"]["rating"]
                .as_str()
                .filter(|text| over && screen.contains(text));
            let expected = json!({
                "game": "boom", "difficulty": "advance", "variant": variant, "booms": 100,
                "map": map.iter().map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>(),
                "row": row, "col": map[row].iter().position(|&cell| cell == b'@'),
                "lives": shown("Lives"), "steps": shown("Steps"), "near": shown("Near"),
                "points": shown("Points"), "rating": rating,
                "won": over.then(|| screen.contains("You make it")),
            });
            assert_eq!(answer["game"], expected);
            assert!(screen.contains(answer["message"].as_str().unwrap()));
            let fields: Vec<_> = answer.as_object().unwrap().keys().cloned().collect();
            let last = if over { "result" } else { "resumed" };
            assert_eq!(
                fields,
                [
                    "game",
                    "message",
                    "name",
                    "ok",
                    "protected",
                    last,
                    "state",
                    "type",
                    "v"
                ]
            );
            if over {
                break;
            }
            let step = steps.next().unwrap();
            answer = bot.ask(json!({"cmd": "move", "move": step}));
            twin.say(step);
        }
    }
}

#[test]
fn one_move_by_a_bot_puts_a_run_on_the_bots_board_for_good() {
    let mut server = Server::start(&[]);
    let mut looks = Bot::from(server.player(&["looks", "beginner", "r1"]));
    assert_eq!(
        looks.send(json!({"cmd": "move", "move": "up"}))["ok"],
        false
    );
    assert_eq!(looks.ask(json!({"cmd": "resign"}))["result"]["bot"], false);
    named(&server, "starts").ask(json!({"cmd": "start", "difficulty": "beginner"}));
    Bot::from(server.player(&["moves", "beginner"])).ask(json!({"cmd": "move", "move": "r2"}));
    server.restart(Signal::TERM, &[]);
    for name in ["starts", "moves"] {
        let mut player = server.player(&[name, "r1"]);
        player.expect("resign", &["Played by a bot", "Rank: 1 of"]);
        player.expect("scores", &["classic (bots)"]);
    }
    let expected = [("looks", false), ("moves", true), ("starts", true)];
    assert_eq!(
        boards(&server),
        expected.map(|(name, bot)| (name.into(), bot.into()))
    );
}

#[test]
fn every_command_works() {
    let server = Server::start(&[]);
    let mut bot = named(&server, "R2 D2");
    let key = bot.ask(json!({"cmd": "protect", "v": 1}))["key"].clone();
    let started =
        bot.ask(json!({"cmd": "START", "game": "Boom", "difficulty": "beginner", "id": 7}));
    assert_eq!(
        [&started["id"], &started["resumed"], &started["protected"]],
        [&json!(7), &json!(false), &json!(true)]
    );
    let mut watcher = named(&server, "");
    assert_eq!(
        watcher.ask(json!({"cmd": "who"}))["who"]["games"][0]["name"],
        "R2 D2"
    );
    assert_eq!(
        watcher.ask(json!({"cmd": "watch", "name": "r2 d2"}))["game"],
        started["game"]
    );
    let moved = bot.ask(json!({"cmd": "move", "move": "Right 2, d1"}));
    let frame = watcher.next();
    assert!(frame["type"] == "frame" && frame["game"] == moved["game"] && moved["id"].is_null());
    assert_eq!(bot.ask(json!({"cmd": "menu"}))["state"], "menu");
    assert_eq!(bot.ask(json!({"cmd": "start"}))["resumed"], true);

    let mut newer = Bot::connect(server.address);
    let back = newer.ask(json!({"cmd": "name", "name": "r2 d2", "key": key}));
    assert_eq!(back["game"], moved["game"]);
    assert_eq!(
        (bot.next()["type"].take(), bot.0.rest()),
        ("bye".into(), String::new())
    );
    let mut bot = newer;
    let result = json!({"won": false, "points": 30, "bot": true, "run": "1", "rank": 1, "players": 1, "best": 30});
    assert_eq!(bot.ask(json!({"cmd": "resign"}))["result"], result);
    let scores = bot.ask(json!({"cmd": "scores", "difficulty": "beginner"}));
    assert_eq!(scores["scores"]["boards"][0]["own"]["points"], 30);
    let people = bot.ask(json!({"cmd": "scores", "difficulty": "beginner", "bot": false}));
    assert_eq!(
        people["scores"],
        json!({"boards": [], "page": 1, "pages": 1})
    );
    assert_eq!(bot.ask(json!({"cmd": "me"}))["me"]["runs"][0]["run"], "1");
    assert_eq!(
        bot.ask(json!({"cmd": "replay", "run": "1"}))["replay"]["last_frame"],
        3
    );
    assert_eq!(
        bot.ask(json!({"cmd": "frame", "frame": 2}))["game"],
        moved["game"]
    );
    assert_eq!(bot.ask(json!({"cmd": "again"}))["game"], started["game"]);
    assert_eq!(
        bot.send("\u{feff} { \"cmd\" : \"state\" }\r")["state"],
        "playing"
    );
    assert!(bot.ask(json!({"cmd": "help"}))["help"].is_string());
    bot.0.expect("mode lines", &["Steps: 0", "Move> "]);
    assert_eq!(Bot::from(bot.0).send(json!({"cmd": "quit"}))["type"], "bye");
}

#[test]
fn every_documented_error_has_its_code_and_harms_nothing() {
    let server = Server::start(&["max_moves_per_run=10"]);
    let _taken = server.player(&["taken", "beginner", "resign"]);
    let key = key_in(server.player(&["ada"]).say("protect"));
    server.sql("UPDATE runs SET inputs = x''");
    let (mut bot, mut seen) = (Bot::connect(server.address), BTreeSet::new());
    let deep = "[".repeat(900);
    let long = "x".repeat(2000);
    let enter = json!({"cmd": "name", "name": "ada", "key": key}).to_string();
    for (line, code) in [
        ("", "bad_json"),
        ("right 5", "bad_json"),
        (r#"{"cmd":"state""#, "bad_json"),
        ("{'cmd': 'state'}", "bad_json"),
        (&deep, "bad_json"),
        (&long, "line_too_long"),
        ("[1]", "bad_request"),
        ("{}", "bad_request"),
        (r#"{"cmd":5}"#, "bad_request"),
        (r#"{"cmd":"name"}"#, "bad_request"),
        (r#"{"cmd":"name","name":"x","kye":"y"}"#, "bad_request"),
        (r#"{"cmd":"who","page":-1}"#, "bad_request"),
        (r#"{"cmd":"dance"}"#, "unknown_command"),
        (r#"{"cmd":"state","v":2}"#, "unsupported_version"),
        (r#"{"cmd":"move","move":"r"}"#, "wrong_state"),
        (r#"{"cmd":"start","difficulty":"1"}"#, "wrong_state"),
        (r#"{"cmd":"name","name":"a\u001b[2J"}"#, "bad_name"),
        (r#"{"cmd":"name","name":"a\nb"}"#, "bad_name"),
        (r#"{"cmd":"name","name":"quit"}"#, "bad_name"),
        (r#"{"cmd":"name","name":"taken"}"#, "name_in_use"),
        (r#"{"cmd":"name","name":"\u0430da"}"#, "name_lookalike"),
        (r#"{"cmd":"name","name":"ada"}"#, "key_required"),
        (r#"{"cmd":"name","name":"ada","key":""}"#, "wrong_key"),
        (&enter, ""),
        (&enter, "wrong_state"),
        (r#"{"cmd":"protect"}"#, "already_protected"),
        (r#"{"cmd":"start"}"#, "unknown_game"),
        (r#"{"cmd":"start","game":"chess"}"#, "unknown_game"),
        (
            r#"{"cmd":"start","game":"bomberman","difficulty":"1","variant":"classic"}"#,
            "real_time",
        ),
        (r#"{"cmd":"start","difficulty":"beginner"}"#, ""),
        (
            r#"{"cmd":"start","difficulty":"advance"}"#,
            "unfinished_run",
        ),
        (r#"{"cmd":"move","move":"quit"}"#, "bad_move"),
        (r#"{"cmd":"move","move":"up"}"#, "illegal_move"),
        (r#"{"cmd":"move","move":"r,l,r,l,r,l,r,l,r,l"}"#, ""),
        (r#"{"cmd":"move","move":"r"}"#, "too_many_moves"),
        (r#"{"cmd":"replay","run":2}"#, "unknown_run"),
        (r#"{"cmd":"replay","run":1}"#, "damaged_run"),
        (r#"{"cmd":"watch","name":"nobody"}"#, "not_playing"),
    ] {
        let answer = bot.send(line);
        assert_eq!(
            answer["error"]["code"].as_str().unwrap_or(""),
            code,
            "{line}: {answer}"
        );
        assert_eq!(answer["ok"], code.is_empty());
        seen.insert(answer["error"]["code"].as_str().map(str::to_owned));
    }
    let mut refusal = |bot: &mut Bot, request: Value, code: &str| {
        assert_eq!(bot.send(request)["error"]["code"], code);
        seen.insert(Some(code.into()));
    };
    let mut student = Bot::connect(server.address);
    refusal(
        &mut student,
        json!({"cmd": "join", "code": "x"}),
        "unknown_seat",
    );
    let class = code_in(&server.run(&["tournament", "create", "t", "--bots"]));
    student.ask(json!({"cmd": "join", "code": class, "name": "Ada"}));
    refusal(&mut student, json!({"cmd": "play"}), "no_attempt");
    refusal(&mut student, json!({"cmd": "who"}), "not_allowed");
    for command in ["start", "pause"] {
        server.run(&["tournament", command, "t"]);
        assert_eq!(student.next()["type"], "notice");
    }
    refusal(&mut student, json!({"cmd": "play"}), "paused");
    refusal(
        &mut student,
        json!({"cmd": "join", "code": class}),
        "seat_refused",
    );
    std::fs::write(server.folder.path().join("list"), "Ada Lind").unwrap();
    server.run(&["class", "create", "8a", "--roster=list"]);
    for name in ["one", "two"] {
        let flags = [
            "--class=8a",
            "--of=boom:beginner",
            "--maps=1",
            "--due=7d",
            "--bots",
        ];
        server.run(&[&["homework", "create", name][..], &flags].concat());
    }
    let seats = server.run(&["class", "seats", "8a", "--csv"]);
    let mut solver = Bot::connect(server.address);
    solver.ask(json!({"cmd": "join", "code": seats.split([',', '\n']).nth(5)}));
    refusal(&mut solver, json!({"cmd": "play"}), "activity_required");
    refusal(
        &mut solver,
        json!({"cmd": "play", "name": "three"}),
        "unknown_activity",
    );
    let mut racer = named(&server, "racer");
    refusal(
        &mut racer,
        json!({"cmd": "race", "room": "BCDF"}),
        "unknown_room",
    );
    racer.ask(json!({"cmd": "race"}));
    racer.ask(json!({"cmd": "start"}));
    assert_eq!(racer.next()["state"], "playing");
    racer.ask(json!({"cmd": "move", "move": "hint"}));
    refusal(&mut racer, json!({"cmd": "move", "move": "right"}), "held");
    server.run(&["ban", "eve"]);
    let refused = Bot::connect(server.address).send(json!({"cmd": "name", "name": "eve"}));
    seen.insert(refused["error"]["code"].as_str().map(str::to_owned));
    server.sql("ALTER TABLE runs RENAME TO gone");
    for mut bot in [named(&server, ""), named(&server, "bob")] {
        seen.insert(
            bot.send(json!({"cmd": "me"}))["error"]["code"]
                .as_str()
                .map(str::to_owned),
        );
    }
    assert_eq!(bot.ask(json!({"cmd": "state"}))["game"]["steps"], 10);

    let (_, table) = include_str!("../../docs/developers/bots.md")
        .split_once("## Errors")
        .unwrap();
    let rows = table
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    let documented: BTreeSet<_> = rows.map(str::to_owned).collect();
    assert_eq!(
        seen.into_iter().flatten().collect::<BTreeSet<_>>(),
        documented
    );
}

#[test]
#[ignore = "needs python3"]
fn the_starter_finishes_a_run_and_the_solver_wins_advance_clues() {
    let folder = std::sync::Arc::new(tempfile::tempdir().unwrap());
    for (seed, script) in [(1, "starter"), (2, "solver"), (3, "solver"), (4, "solver")] {
        let seed = seed.to_string();
        let args = ["--listen", "127.0.0.1:0", "--seed", &seed];
        let server = Server::spawn(
            folder.clone(),
            &mut crate::support::boomhall(folder.path(), &args),
        );
        let name = format!("{script} {seed}");
        server.player(&[&name, "intermediate"]);
        let path = format!("{}/examples/{script}.py", env!("CARGO_MANIFEST_DIR"));
        let port = server.address.port().to_string();
        let output = success(Command::new("python3").args([
            "-B",
            &path,
            "127.0.0.1",
            &port,
            "--name",
            &name,
        ]));
        let rows = server.leaderboard();
        let row = rows
            .iter()
            .find(|row| row["name"] == name && row["bot"] == true)
            .unwrap();
        assert_eq!(row["points"], figure(&output, "Points"));
        if script == "solver" {
            assert!(
                output.contains("You make it!") && !output.contains('X'),
                "{output}"
            );
            assert!(row["difficulty"] == "advance" && row["variant"] == "clues");
        }
        server.run(&["verify"]);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_solver_gets_full_points_in_logic() {
    let server = Server::start(&[]);
    let path = format!("{}/examples/solver.py", env!("CARGO_MANIFEST_DIR"));
    let port = server.address.port().to_string();
    let args = ["-B", &path, "127.0.0.1", &port, "--variant", "logic"];
    let output = success(Command::new("python3").args(args));
    assert_eq!(figure(&output, "Points"), 1000);
}
