//! Runs that outlast a connection and a server.

use rustix::process::Signal;

use crate::support::{Player, Server, figure, map_of};

/// Walks along the top and then down until a boom is hit.
fn lose_a_life(player: &mut Player) {
    let mut steps = ["r"; 49].into_iter().chain(["d"; 19]);
    while !player.say(steps.next().unwrap()).contains("BOOM!") {}
}

#[test]
fn a_dropped_connection_comes_back_to_the_same_run() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "advance"]);
    lose_a_life(&mut ada);
    let before = ada.screen.clone();
    for _ in 0..20 {
        drop(ada);
        ada = server.player(&["ada"]);
        ada.sees(&["Resumed", "open name", "Lives: 2"]);
        assert_eq!(map_of(&ada.screen), map_of(&before));
    }
}

#[test]
fn a_clean_stop_loses_no_move() {
    let mut server = Server::start(&[]);
    let pacing = "r,l,".repeat(200);
    let mut here = server.player(&["here", "beginner clues", &pacing, &pacing]);
    let _at_menu = server.player(&["at menu", "beginner", "r7", "menu"]);
    server.player(&["gone", "beginner", "d2"]);
    for steps in [801, 802] {
        here.say("r");
        server.restart(Signal::TERM, &[]);
        here = server.player(&["here"]);
        here.sees(&["Resumed", "beginner clues", &format!("Steps: {steps}")]);
    }
    server.player(&["at menu"]).sees(&["Resumed", "Steps: 7"]);
    let mut gone = server.player(&["gone"]);
    gone.expect("resign", &["Points: 20"]);
    here.say("resign");
    assert!(server.run(&["verify"]).contains("2 runs"));
    assert_eq!(server.count("unfinished_parts"), 0);
}

#[test]
fn kill_9_gives_back_no_life_and_no_finished_run() {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada", "advance"]);
    for lives in [2, 1] {
        lose_a_life(&mut ada);
        let steps = figure(&ada.screen, "Steps");
        server.restart(Signal::KILL, &[]);
        ada = server.player(&["ada"]);
        ada.sees(&[
            "Resumed",
            &format!("Lives: {lives}"),
            &format!("Steps: {steps}\r"),
        ]);
    }
    ada.expect("resign", &["Run: 1"]);
    server.restart(Signal::KILL, &[]);
    server.player(&["ada"]).sees(&["Choose a game"]);
    server.run(&["verify"]);
}

#[test]
fn plain_moves_are_saved_without_being_asked() {
    let mut server = Server::start(&[]);
    let _guest = server.player(&["", "beginner", "r3"]);
    let _ada = server.player(&["ada", "beginner", "r3"]);
    server.until_stored("unfinished WHERE length(tail) > 0");
    assert_eq!(server.count("unfinished"), 1, "a guest cannot come back");
    server.restart(Signal::KILL, &[]);
    server.player(&["ada"]).sees(&["Resumed", "Steps: 3"]);
}

#[test]
fn a_run_expires_after_the_stated_time() {
    let mut server = Server::start(&[]);
    let _players = ["old", "new"].map(|name| server.player(&[name, "beginner", "r3"]));
    server.stop(Signal::TERM);
    server.sql(
        "UPDATE unfinished SET saved_at = saved_at - 60000 * iif(id = 1, 48 * 60, 48 * 60 - 5)",
    );
    // A command with other settings expires nothing.
    server.run(&["player", "list"]);
    server.start_again(&["resume_hours=48"]);
    server.player(&["old"]).sees(&["Choose a game"]);
    server.player(&["new"]).sees(&["Resumed"]);
    server.stop(Signal::TERM);
    assert_eq!(server.count("unfinished"), 1);
}

#[test]
fn a_damaged_unfinished_run_costs_only_itself() {
    let mut server = Server::start(&[]);
    let faults = [
        ("tail = x'80'", "moves cannot be read"),
        ("tail = x'0030'", "move 1 breaks the rules"),
        ("seed = x'00'", "seed cannot be read"),
        ("parts = 3", "moves cannot be read"),
        ("game = 'chess'", "no such game"),
    ];
    for number in 0..=faults.len() {
        server.player(&[&format!("p{number}"), "beginner", "r3"]);
    }
    server.stop(Signal::TERM);
    for (id, (damage, _)) in (2..).zip(faults) {
        server.sql(&format!("UPDATE unfinished SET {damage} WHERE id = {id}"));
    }
    server.start_again(&[]);
    for (number, (_, cause)) in (1..).zip(faults) {
        let mut player = server.player(&[&format!("p{number}")]);
        player.sees(&["Your unfinished run is damaged", "Choose a game"]);
        assert!(player.screen.replace("\r\n", " ").contains(cause));
        player.expect("beginner", &["Steps: 0"]);
    }
    server.player(&["p0"]).sees(&["Resumed", "Steps: 3"]);
}
