//! Whole games, as a line client plays them.

use std::net::Shutdown;

use crate::support::{Player, Server, figure, map_of, safe_path};

const WON: &str = "You make it! Brilliant!";
const LOST: &str = "You do not make it to the finish line";

fn count(screen: &str, symbol: u8) -> usize {
    map_of(screen)
        .concat()
        .iter()
        .filter(|&&cell| cell == symbol)
        .count()
}

#[test]
fn every_kind_of_game_can_be_won() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada"]);
    for variant in ["classic", "clues"] {
        for (difficulty, booms) in [("beginner", 10), ("intermediate", 50), ("advance", 100)] {
            ada.expect("boom", &["Choose a difficulty"]);
            ada.expect(
                &format!("{difficulty} {variant}"),
                &["Lives: 3", "Steps: 0", "@ you"],
            );
            assert_eq!(ada.screen.contains("Near: 0"), variant == "clues");
            assert_eq!(count(&ada.screen, b'*'), 998);
            ada.expect("resign", &[LOST, "You need to try harder!", "Points: 0"]);
            assert_eq!(count(&ada.screen, b'o'), booms);
            let path = safe_path(&ada.screen);
            ada.say("again");
            for step in path.chars() {
                assert_eq!(count(&ada.screen, b'o'), 0);
                ada.expect(&step.to_string(), &["Lives: 3"]);
            }
            ada.sees(&[WON, "Not too bad", "Rank: 1 of 1", "That is a new best!"]);
            let points = 4000 - path.len() as i64;
            assert_eq!(figure(&ada.screen, "Points"), points);
            assert_eq!(figure(&ada.screen, "Personal best"), points);
            let row = serde_json::json!({
                "game": "boom", "difficulty": difficulty, "variant": variant, "bot": false,
                "rank": 1, "name": "ada", "points": points,
                "run": figure(&ada.screen, "Run").to_string(),
            });
            assert_eq!(server.leaderboard().last(), Some(&row));
            ada.say("menu");
        }
    }
}

#[test]
fn three_booms_lose_a_game() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "advance"]);
    let mut lives = vec![3];
    for step in ["r"; 49].into_iter().chain(["d"; 19]) {
        let left = figure(ada.say(step), "Lives");
        assert_eq!(ada.screen.contains("BOOM!"), Some(&left) != lives.last());
        lives.push(left);
        if left == 0 {
            break;
        }
    }
    ada.sees(&[LOST, &format!("Points: {}", 10 * (lives.len() - 1))]);
    assert_eq!(
        (count(&ada.screen, b'X'), count(&ada.screen, b'o')),
        (2, 97)
    );
    ada.expect("r", &["This run is over"]);
}

#[test]
fn a_boom_a_clue_or_a_refusal_drops_the_rest_of_the_line() {
    let server = Server::start(&[]);
    for (kind, line, sentence) in [
        ("advance", "r49, d19, l1, u1", "BOOM!"),
        ("advance clues", "r49, d1, l1", "You stop after"),
        ("beginner", "r1, u1, r1, r1", "at most 0 steps up"),
    ] {
        let mut guest = server.player(&["", kind]);
        guest.expect(line, &[sentence, "moves dropped)"]);
        assert!(map_of(&guest.screen)[0].contains(&b'@'), "{}", guest.screen);
    }
}

#[test]
fn a_script_gets_every_answer_in_order() {
    let server = Server::start(&[]);
    let mut script = Player::knock(server.address);
    let paste = "right\nleft\n".repeat(400);
    script.send(format!("ada\nboom\nbeginner\n{paste}right").as_bytes());
    script.stream.get_ref().shutdown(Shutdown::Write).unwrap();
    let output = script.rest();
    let answers: Vec<_> = output.split_inclusive("> ").skip(3).collect();
    assert!(output.ends_with("> "));
    assert!(
        answers
            .iter()
            .map(|answer| figure(answer, "Steps"))
            .eq(0..=801)
    );
}

#[test]
fn the_menus_take_names_numbers_and_any_case() {
    let server = Server::start(&[]);
    for (lines, kind) in [
        (&["1", "2"][..], "intermediate classic"),
        (&["  BOOM ", "3   Clues"], "advance clues"),
        (&["Beginner clues"], "beginner clues"),
        (&["boom advanced"], "advance classic"),
        (&["boom", "boom", "clues 1"], "beginner clues"),
    ] {
        server
            .player(&[&[""], lines].concat())
            .sees(&[kind, "Move> "]);
    }
}

#[test]
fn the_commands_work_at_every_prompt() {
    let server = Server::start(&[]);
    let way = ["", "boom", "1", "resign"];
    for (state, prompt) in ["name> ", "Game> ", "Difficulty> ", "Move> ", "quit> "]
        .into_iter()
        .enumerate()
    {
        let mut player = server.player(&way[..state]);
        player.expect("HELP", &["COMMANDS", prompt]);
        player.expect(" scores", &["Be the first!", prompt]);
        player.expect("scores nonsense", &["no such board", prompt]);
        player.expect("mode", &["Mode lines", prompt]);
        player.expect("mode morse", &["is not a mode", prompt]);
        player.expect(
            "menu",
            &[if state == 0 {
                "Hello, menu"
            } else {
                "Hello, guest"
            }],
        );
        let mut player = server.player(&way[..state]);
        player.send(b"Quit\nhelp\n");
        assert_eq!(player.rest(), "\r\nGoodbye!\r\n");
    }
}

#[test]
fn the_end_screen_gives_the_rank_and_the_personal_best() {
    let server = Server::start(&[]);
    server.player(&["李雷", "beginner", "r5", "resign"]);
    let mut jose = server.player(&["José", "beginner", "r3"]);
    jose.expect(
        "resign",
        &["Points: 30", "Rank: 2 of 2", "Personal best: 30"],
    );
    drop(jose);
    let mut jose = server.player(&["JOSE\u{301}", "beginner", "r1"]);
    jose.expect(
        "resign",
        &["Points: 10", "Rank: 2 of 2", "Personal best: 30"],
    );
    assert!(!jose.screen.contains("new best"));
    let mut guest = server.player(&["", "beginner", "r9"]);
    guest.expect("resign", &["Guests are not ranked", "Run: 4"]);
    let pad = " ".repeat(34);
    jose.expect(
        "scores",
        &[
            "2 players",
            &format!("1  李雷{pad}50"),
            &format!("2  José{pad}30"),
        ],
    );
}

#[test]
fn full_boards_still_fit_the_screen_and_show_the_own_rank() {
    let server = Server::start(&[]);
    for number in 0..20 {
        let mut player = server.player(&[&format!("{number:w>32}")]);
        for kind in ["1", "2", "3", "1 clues", "2 clues", "3 clues"] {
            for line in ["boom", kind, "r", "resign", "menu"] {
                player.say(line);
            }
        }
    }
    let mut last = server.player(&["last", "advance clues", "resign"]);
    last.expect("scores", &["   15  www", "Your rank is 21, with 0."]);
    last.expect(
        "scores all",
        &["boom beginner classic", "boom advance clues, 21 players"],
    );
    last.expect(
        "scores boom 2 clues",
        &["boom intermediate clues, 20 players"],
    );
}

#[test]
fn an_unfinished_run_waits_for_its_player() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "beginner", "r3", "menu"]);
    ada.expect("boom", &["Resumed", "Steps: 3"]);
    ada.send(b"r\nquit\n");
    assert!(ada.rest().contains("Give the same name"));
    let mut ada = server.player(&["ADA"]);
    ada.sees(&["Resumed", "Steps: 4"]);
    ada.say("menu");
    ada.expect("resign", &[LOST, "Points: 40"]);
    ada.expect("resign", &["no run to give up"]);
}

#[test]
fn without_a_seed_every_run_has_its_own_map() {
    let folder = std::sync::Arc::new(tempfile::tempdir().unwrap());
    let mut command = crate::support::boomhall(folder.path(), &["--listen", "127.0.0.1:0"]);
    let server = Server::spawn(folder, &mut command);
    let [first, second] = [(); 2].map(|()| server.player(&["", "advance", "resign"]).screen);
    assert_ne!(map_of(&first), map_of(&second));
}
