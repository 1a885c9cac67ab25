//! Students at a shared computer: nobody plays in another's seat, and no code is put on show.

use serde_json::json;

use super::{column, create, host, join};
use crate::support::{Bot, Page, Server, code_in};

const ROSTER: &str = "Ada Lind\nBob Berg";

#[test]
fn a_code_means_its_own_seat_at_every_prompt() {
    let server = Server::start(&[]);
    let codes = create(&server, ROSTER, "");
    host(&server, "start");
    let (ada, bob) = (&*format!("join {}", codes[0]), &codes[1]);
    for before in [
        &[ada][..],
        &[ada, "scores"],
        &[ada, "play"],
        &[ada, "resign"],
        &[""],
        &["", "boom"],
        &["", "bomberman beginner"],
        &["", "beginner", "resign", "replay"],
    ] {
        let mut player = server.player(before);
        player.expect(bob, &["Bob Berg", "You have one attempt", "Lobby> "]);
    }
    let tight = bob.replace('-', "").to_lowercase();
    for line in [
        format!("join{bob}"),
        format!("join{tight}"),
        format!("join-{bob}"),
        format!("join: {bob}"),
        format!("jion {bob}"),
        format!("play {bob}"),
        format!("{bob}Ada"),
        format!("http://127.0.0.1:4080/#join={bob}"),
    ] {
        for before in [&[][..], &["eve"], &[ada]] {
            let mut player = server.player(before);
            player.expect(&line, &["Bob Berg", "You have one attempt"]);
        }
    }
}

#[test]
fn a_mistyped_code_says_whose_seat_this_still_is() {
    let server = Server::start(&[]);
    let codes = create(&server, ROSTER, "");
    host(&server, "start");
    let (mut ada, short) = (join(&server, &codes[0]), &codes[1][1..]);
    for line in [short, &format!("join {short}"), "join BCD34-FGH79", "bob"] {
        let answer = ada.say(line).replace("\r\n", " ");
        assert!(answer.contains("in the seat of Ada Lind."), "{answer}");
    }
    assert_eq!(column(&server, "state"), json!(["waiting", "absent"]));
    ada.say("play");
    ada.expect(short, &["no seat has it", "Not you?"]);
}

#[test]
fn namesakes_are_told_apart_in_a_run() {
    let server = Server::start(&[]);
    let codes = create(&server, "Name,ID\nAda Lind,1\nAda Lind,2", "");
    host(&server, "start");
    join(&server, &codes[1]).expect("play", &["Ada Lind #2", "Steps: 0"]);
}

#[test]
fn nothing_like_a_code_becomes_a_name() {
    let server = Server::start(&[]);
    let code = &create(&server, ROSTER, "")[0];
    let class = code_in(&server.run(&["tournament", "create", "7c"]));
    let mut student = join(&server, &class);
    let mut bot = Bot::connect(server.address);
    let lines = [
        code[1..].to_owned(),
        format!("jion {}", &code[..10]),
        format!("{}O", &code[..10]),
    ];
    for line in &lines {
        server
            .player(&[line])
            .sees(&["looks like a code", "Your name> "]);
    }
    student.expect(&lines[0], &["looks like a code", "Your name> "]);
    for name in [&lines[0], &format!("join{code}")] {
        let refused = bot.send(json!({"cmd": "name", "name": name}));
        assert_eq!(refused["error"]["code"], "bad_name");
    }
    let refused = bot.send(json!({"cmd": "join", "code": class, "name": code}));
    assert_eq!(refused["error"]["code"], "bad_name");
    assert!(!server.run(&["who"]).contains(&code[1..5]));
    student.expect("Krzysztof Schmidt", &["Seat code:"]);
}

#[test]
fn a_stored_name_that_is_like_a_code_still_gets_in() {
    let server = Server::start(&[]);
    server.player(&["bcd34fgh79", "beginner", "resign"]);
    create(&server, ROSTER, "");
    server.player(&["bcd34fgh79"]).sees(&["Hello, bcd34fgh79"]);
}

#[test]
fn every_screen_of_a_seat_names_its_student_and_offers_only_open_commands() {
    let server = Server::start(&[]);
    let games = [
        "boom:beginner",
        "bomberman:beginner:step",
        "bounce:beginner:step",
    ];
    let rounds = games.map(|game| format!("--round {game}:5")).join(" ");
    let mut ada = join(&server, &create(&server, ROSTER, &rounds)[0]);
    for command in ["start", "next", "next"] {
        host(&server, command);
        ada.hears(&["is open"]);
        for line in [
            "", "rules", "help", "code", "scores", "play", "help", "resign",
        ] {
            ada.expect(line, &["Ada Lind"]);
            for closed in [
                "battle",
                "p pauses",
                "live games",
                "your runs",
                "leaderboard",
            ] {
                assert!(!ada.screen.contains(closed), "{}", ada.screen);
            }
        }
    }
    let mut practice = server.player(&["eve", "bomberman beginner"]);
    practice.expect("help", &["type: battle", "p pauses", "live games"]);
    practice.says(&["menu", "bounce beginner"]);
    practice.expect("help", &["p pauses", "live games"]);
}

#[test]
fn a_class_with_no_list_keeps_each_student_in_one_seat() {
    let server = Server::start(&[]);
    let class = code_in(&host(&server, "create"));
    let mut ada = server.player(&["xXsniperXx", &class]);
    ada.sees(&["Type your full name"]);
    let own = code_in(ada.say("Ada Lind"));
    for line in [&class, &format!("join {class}")] {
        ada.expect(line, &["you have a seat already", "Ada Lind", "Lobby> "]);
    }
    assert_eq!(column(&server, "name"), json!(["Ada Lind"]));
    assert_eq!(column(&server, "connected"), json!([true]));
    ada.expect("leave", &["only for Ada Lind", &own, "Your name> "]);
    ada.expect(&own, &["Ada Lind", "Lobby> "]);
}

#[test]
fn a_page_comes_back_to_the_name_question_and_to_its_new_code() {
    let server = Server::with_all(&[]);
    let class = code_in(&host(&server, "create"));
    let mut page = Page::hello(&server, json!({"code": class}));
    page.wait_for("Type your full name");
    let mut page = page.again(&server);
    page.wait_for("Type your full name");
    page.say("Ada Lind", "Seat code:");
    let own = code_in(&page.screen());
    let mut page = page.again(&server);
    page.wait_for(&own);
    page.send(json!({"key": "Enter"}));
    page.wait_for("In: 1 of 1");
    page.again(&server).wait_for("In: 1 of 1");
}

#[test]
fn a_page_that_reconnects_by_itself_never_takes_a_seat_back() {
    let server = Server::with_all(&[]);
    let codes = create(&server, ROSTER, "");
    let mut laptop = Page::hello(&server, json!({"code": codes[0]}));
    laptop.wait_for("Ada Lind");
    let mut phone = Page::hello(&server, json!({"code": codes[0]}));
    phone.wait_for("Ada Lind");
    // Also while the phone is away for a moment.
    for _ in 0..2 {
        let mut woken = laptop.again(&server);
        woken.wait_for("taken on another device");
        assert_eq!(woken.told["then"], "ask");
        phone = phone.again(&server);
        phone.wait_for("Ada Lind");
        phone.socket.close(None).unwrap();
        while phone.read() {}
    }
}
