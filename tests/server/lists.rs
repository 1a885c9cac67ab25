//! `scores`, `me`, `who` and `watch`.

use crate::support::{Server, map_of};

#[test]
fn scores_pages_through_a_board_and_always_shows_the_own_rank() {
    let server = Server::start(&[]);
    for number in 1..=40 {
        let pacing = format!("r{}", 41 - number);
        server.player(&[&format!("p{number:02}"), "beginner", &pacing, "resign"]);
    }
    let mut player = server.player(&["p20"]);
    for (line, page, first, last) in [
        ("scores beginner", 1, 1, 15),
        ("next", 2, 16, 30),
        ("NEXT", 3, 31, 40),
        ("next", 3, 31, 40),
        ("back", 2, 16, 30),
        ("scores page 1", 1, 1, 15),
        ("back", 1, 1, 15),
        ("scores me", 2, 16, 30),
        ("scores boom 1 page 99", 3, 31, 40),
    ] {
        player.expect(line, &[&format!("Page {page} of 3"), "Your rank is 20,"]);
        let shown = (1..=40).filter(|n| player.screen.contains(&format!(" {n}  p{n:02} ")));
        let expected = (1..=40).filter(|n| (first..=last).contains(n) || *n == 20);
        assert!(shown.eq(expected), "{}", player.screen);
    }
    for bad in ["scores page 0", "scores 1 page x", "scores page"] {
        player.expect(bad, &["numbered from 1"]);
    }
    player.expect(
        "scores beginner bots",
        &["Nobody is on boom beginner classic (bots)"],
    );
    server
        .player(&["new", "scores 1"])
        .sees(&["You have no result"]);
    server
        .player(&["scores 1", "next"])
        .sees(&["16  p16", "Your name> "]);
}

#[test]
fn me_gives_the_bests_and_then_every_run() {
    let server = Server::start(&[]);
    server.player(&["", "me"]).sees(&["A guest has no history"]);
    server.player(&["bob", "beginner", "r30", "resign"]);
    let mut ada = server.player(&["ada", "me"]);
    ada.sees(&["ada, an open name, has finished 0 runs"]);
    ada.says(&["beginner clues", "resign", "menu", "beginner"]);
    for steps in 1..=20 {
        ada.says(&[&format!("r{steps}"), "resign", "again"]);
    }
    let mut lines = Vec::new();
    for line in ["me", "next"] {
        ada.expect(line, &["has finished 21 runs", "of 2"]);
        let rows = ada.screen.lines().filter(|row| row.starts_with("boom"));
        lines.extend(rows.map(|row| {
            let words: Vec<_> = row.split_whitespace().collect();
            [2, 3, 5, 6].map(|index| words[index]).join(" ")
        }));
    }
    let mut expected = vec!["classic 200 22 2".to_owned(), "clues 0 2 1".into()];
    expected.extend(
        (1..=20)
            .rev()
            .map(|n| format!("classic {} {} lost", 10 * n, n + 2)),
    );
    expected.push("clues 0 2 lost".into());
    assert_eq!(lines, expected);
}

#[test]
fn who_lists_the_live_games_and_no_others() {
    let server = Server::start(&[]);
    let mut me = server.player(&["me"]);
    me.sees(&["taken as your name"]);
    me.expect("who", &["Nobody is in a run"]);
    let _others = [
        server.player(&["idle", "beginner", "menu"]),
        server.player(&["done", "beginner", "resign"]),
    ];
    let _guest = server.player(&["", "advance clues"]);
    let _class: Vec<_> = (0..17)
        .map(|n| server.player(&[&format!("p{n}"), "beginner"]))
        .collect();
    me.expect(
        "who",
        &["18 live games", "guest #4 ", "boom advance clues", "p14 "],
    );
    assert!(!me.screen.contains("idle") && !me.screen.contains("done"));
    me.expect("next", &["Page 2 of 2", "p15 ", "p16 "]);
    for (line, answer) in [
        ("watch", "Name a player"),
        ("watch nobody", "Nobody of that name"),
        ("watch #5", "Nobody of that name"),
        ("watch a> b", "Nobody of that name"),
        ("watch idle", "not in a run"),
        ("watch ME", "That is you"),
        ("watch guest #4", "advance clues"),
        ("watch DONE", "Points: 0"),
    ] {
        me.expect(line, &[answer]);
    }
}

#[test]
fn a_watcher_gets_the_picture_and_nothing_else() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "advance", "r1"]);
    let mut bob = server.player(&["bob", "watch ada"]);
    bob.sees(&["You are watching ada", "Steps: 1", "Watching> "]);
    bob.expect("r5", &["only watching"]);
    bob.expect("resign", &["no run to give up"]);
    for line in ["r48", "resign"] {
        ada.say("hunter2");
        ada.say("protect new");
        ada.say(line);
        let frame = bob.answer();
        assert_eq!(map_of(frame), map_of(&ada.screen));
        assert!(frame.starts_with("\r\n! ") && frame.contains("Lives: 2"));
        for private in ["hunter2", "Key", "BOOM", "You give up", "Move>", "Personal"] {
            assert!(!frame.contains(private), "{frame}");
        }
    }
    bob.expect("menu", &["Choose a game"]);
    ada.say("again");
    bob.expect("who", &["1 live game"]);
}
