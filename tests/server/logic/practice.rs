use rustix::process::Signal;
use serde_json::json;

use super::{follow_hints, guess, hinted_cell};
use crate::support::{Bot, Server, figure, folder_with, map_of};

#[test]
fn guesses_hints_and_flags_outlast_a_crash_and_replay() {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada", "boom"]);
    let place = |text| ada.screen.find(text).unwrap();
    assert!(place("Logic (recommended)") < place("Classic"));
    ada.says(&["2 logic", "flag 9,9"]);
    guess(&mut ada);
    let cell = hinted_cell(&mut ada);
    server.restart(Signal::KILL, &[]);
    let mut ada = server.player(&["ada"]);
    ada.sees(&["Resumed", "Guesses: 1 Hints: 1"]);
    assert_eq!(
        (map_of(&ada.screen)[8][8], hinted_cell(&mut ada)),
        (b'F', cell)
    );
    let bob = server.player(&["bob", "watch ada"]);
    bob.sees(&["Guesses: 1 Hints: 1"]);
    ada.expect(
        "resign",
        &["Best 5 in a row", "(1 of the 5 played)", "review"],
    );
    assert!(server.run(&["verify"]).contains("Played 1 run again"));
    assert!(server.run(&["replay", "1"]).contains("Guesses: 1 Hints: 1"));

    ada.expect(
        "review",
        &[
            "REVIEW 1 of 2",
            "A guess:",
            "Proven safe: row",
            "Guesses: 0",
        ],
    );
    assert!(!map_of(&ada.screen).concat().contains(&b'o'));
    ada.expect("", &["REVIEW 2 of 2", "A hint was asked"]);
    ada.expect("back", &["REVIEW 1 of 2"]);
    ada.expect("what", &["Type next, back", "Review> "]);
    ada.expect("exit", &["Game> "]);
    ada.expect("review", &["REVIEW 1 of 2"]);
    ada.says(&["menu", "beginner", "resign"]);
    ada.expect("review", &["Only Find the Way with logic or clues"]);
    ada.says(&["menu", "beginner clues", "r", "resign"]);
    ada.expect("review", &["no guess and no hint"]);
}

#[test]
fn a_board_has_the_mean_of_five_and_an_expired_run_counts() {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada", "beginner logic"]);
    follow_hints(&mut ada);
    ada.sees(&["You make it! Brilliant!", "Guesses: 0"]);
    let mut sum = figure(&ada.screen, "Points");
    for _ in 0..3 {
        ada.says(&["again", "r"]);
        sum += figure(ada.say("resign"), "Points");
    }
    ada.says(&["again", "r, d"]);
    server.player(&["bob", "beginner clues", "r"]);
    server.stop(Signal::TERM);
    server.sql("UPDATE unfinished SET saved_at = 0");
    server.start_again(&[]);
    server.player(&["ada"]).sees(&["Hello, ada"]);
    server.until_stored("runs WHERE id = 5");
    let rows = server.leaderboard();
    let row = json!([
        rows.len(),
        rows[0]["variant"],
        rows[0]["points"],
        rows[0]["run"]
    ]);
    assert_eq!(row, json!([1, "logic", (sum + 23) / 5, "5"]));
}

#[test]
fn a_bad_run_cannot_be_moved_to_the_bots_board() {
    let server = Server::start(&[]);
    let mut ada = Bot::from(server.player(&["ada", "beginner logic", "r"]));
    let refusal = ada.send(json!({"cmd": "move", "move": "r"}));
    assert_eq!(refusal["error"]["code"], "not_allowed");
    assert_eq!(ada.ask(json!({"cmd": "resign"}))["result"]["bot"], false);
}

#[test]
fn a_beginner_is_understood_and_gets_one_tip() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "boom"]);
    ada.expect("back", &["Game> "]);
    ada.say("1 logic");
    ada.expect("r1 d1", &["Row: 2  Column: 2"]);
    ada.expect("go left", &["Row: 2  Column: 1"]);
    ada.expect("1,2", &["Row: 1  Column: 2"]);
    ada.expect("r30", &["You stop after", "Diagonals count", "going back"]);
    let steps = figure(&ada.screen, "Steps");
    assert!(!ada.say("d").contains("Diagonals"));
    ada.expect("look 1,1", &["1,1 is walked, with 0 booms around it."]);
    ada.expect("exit", &["type menu or quit", "Move> "]);
    ada.expect("help", &["LOGIC", "15%"]);
    assert_eq!(
        figure(ada.say("back"), "Steps"),
        steps + 1,
        "only the page closes"
    );
    assert_eq!(figure(ada.say("back"), "Row"), 1);
    ada.say("menu");
    ada.send(b"exit\n");
    assert!(ada.rest().contains("Goodbye"));
    for name in ["learn", "daily", "review", "exit", "back"] {
        server.player(&[name]).sees(&[&format!("Hello, {name}")]);
    }
}

#[test]
fn a_program_gets_the_same_as_data() {
    let server = Server::start(&[]);
    let mut bot = Bot::connect(server.address);
    bot.ask(json!({"cmd": "name", "name": "bot"}));
    let mut game =
        bot.ask(json!({"cmd": "start", "difficulty": "advance", "variant": "logic"}))["game"]
            .take();
    assert!(game["lives"].is_null() && game["map"][1].as_str().unwrap().starts_with(",,*"));
    while game["hits"] == json!([]) {
        let way = if game["col"] == 49 { "d" } else { "r" };
        game = bot.ask(json!({"cmd": "move", "move": way}))["game"].take();
    }
    let hit = json!([{"row": game["row"], "col": game["col"], "near": game["near"]}]);
    assert_eq!((&game["hits"], &game["guess"]["col"]), (&hit, &game["col"]));
    let hinted = bot.ask(json!({"cmd": "move", "move": "hint"}));
    let [row, col] = ["row", "col"].map(|it| hinted["game"]["safe"][it].as_u64().unwrap() + 1);
    assert!(
        hinted["message"]
            .as_str()
            .unwrap()
            .contains(&format!("row {row}, column {col} "))
    );
    bot.ask(json!({"cmd": "resign"}));
    let review = bot.ask(json!({"cmd": "review"}))["review"].take();
    assert_eq!(review["guesses"], game["guesses"]);
    let last = bot.ask(json!({"cmd": "frame", "frame": review["last_frame"]}));
    assert_eq!(last["review"]["safe"], hinted["game"]["safe"]);
    let lesson = bot.ask(json!({"cmd": "learn", "lesson": 1}));
    assert_eq!(
        (&lesson["state"], &lesson["lesson"]["number"]),
        (&json!("learning"), &json!(1))
    );
    assert_eq!(
        bot.ask(json!({"cmd": "move", "move": "r7 d3"}))["game"]["won"],
        true
    );
    bot.ask(json!({"cmd": "daily"}));
    bot.ask(json!({"cmd": "resign"}));
    assert_eq!(
        bot.ask(json!({"cmd": "daily"}))["daily"]["board"]["bot"],
        true
    );
}

#[test]
fn format_8_keeps_its_logic_runs_lessons_and_steps() {
    let server = Server::start_in(folder_with(include_str!("../../data/format-8.sql")), &[]);
    assert!(server.run(&["verify"]).contains("Played 6 runs again"));
    let mut ada = server.player(&["ada"]);
    ada.expect("learn", &["Lesson 2 of 8"]);
    ada.expect("review 1", &["REVIEW 1 of"]);
    let standings = server.run(&["tournament", "standings", "7b", "--csv"]);
    assert!(
        standings.contains("1,Bo,") && standings.contains("2,Al,"),
        "{standings}"
    );
}

#[test]
fn a_clues_run_of_the_first_format_has_a_review() {
    let server = Server::start_in(folder_with(include_str!("../../data/format-1.sql")), &[]);
    let query = "SELECT min(id) FROM runs WHERE variant = 'clues'";
    let run: i64 = server
        .database()
        .query_row(query, [], |row| row.get(0))
        .unwrap();
    let answer = server.player(&["", &format!("review {run}")]).screen;
    assert!(
        answer.contains("REVIEW 1 of") || answer.contains("no guess"),
        "{answer}"
    );
}
