use std::sync::Arc;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::support::{Player, Server, boomhall, failure, map_of};

/// The dates in these two zones are always one day apart.
const WEST: &str = "WEST+12";
const EAST: &str = "EAST-12";

fn serve(folder: &Arc<TempDir>, zone: &str) -> Server {
    let mut command = boomhall(folder.path(), &["serve", "--listen", "127.0.0.1:0"]);
    Server::spawn(Arc::clone(folder), command.env("TZ", zone))
}

/// Walks the top row and the last column but for the exit, and returns what that has shown.
fn explore(player: &mut Player) -> Vec<u8> {
    player.says(&[["r"; 49].as_slice(), &["d"; 18]].concat());
    map_of(&player.screen).concat()
}

#[test]
fn everybody_has_one_try_at_one_map_which_is_shut_until_the_next_day() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let mut server = serve(&folder, WEST);
    let mut ada = server.player(&["ada", "beginner", "r3"]);
    let mut bob = server.player(&["bob", "watch ada"]);
    ada.expect("daily", &["You have one try", "Guesses: 0"]);
    while !bob.answer().contains("nobody may watch") {}
    bob.expect("watch ada", &["nobody may watch"]);
    let map = explore(&mut ada);
    assert_eq!(explore(&mut server.player(&["", "daily"])), map);
    ada.says(&["menu"]);
    ada.expect("boom", &["Resumed", "Lives: "]);
    ada.expect("daily", &["Resumed the daily map", "Steps: 67"]);
    ada.expect("d", &["Rank: 1 of 1", "Streak: 1 day", "Run: 1"]);
    assert!(!map_of(&ada.screen).concat().contains(&b'o'));
    for command in ["replay", "review"] {
        ada.expect(command, &["opens tomorrow"]);
        bob.expect(&format!("{command} 1"), &["opens tomorrow"]);
    }
    assert!(
        failure(server.command(&["replay", "1"]).env("TZ", WEST)).contains("today's daily map")
    );
    ada.expect("again", &["You have played", "/1000, ", "streak 1"]);
    bob.expect("scores daily", &["1  ada"]);
    bob.says(&["daily", "r"]);
    assert_eq!(server.leaderboard().len(), 0);

    server.stop(Signal::TERM);
    let mut server = serve(&folder, WEST);
    server.player(&["ada", "daily"]).sees(&["You have played"]);
    server.stop(Signal::TERM);

    let server = serve(&folder, EAST);
    let mut ada = server.player(&["ada"]);
    ada.expect("scores daily", &["Nobody is on"]);
    ada.expect("review 1", &["REVIEW 1 of"]);
    ada.say("daily");
    assert_ne!(explore(&mut ada), map);
    ada.expect("resign", &["Streak: 2 days"]);
    // A run that was left yesterday ends as it stood.
    let mut bob = server.player(&["bob"]);
    bob.expect("daily", &["You have one try", "Steps: 0"]);
    bob.expect("resign", &["Rank: 2 of 2", "Streak: 2 days"]);
    assert!(server.run(&["verify"]).contains("Played 4 runs again"));
}
