mod access;
mod accessibility;
mod actions;
mod browser;
mod console;
mod forms;
mod game;
mod game_in_browsers;
mod pages;
mod playing;
mod teacher;
mod uploads;

use crate::support::Server;

const CLASS: &str = "Name,ID,Email\nAda Lind,s-0007,ada@example.org\n\
                     <img src=x onerror=alert(1)> Berg,s-0008,bo@example.org\n李雷,s-0009,li@example.org\n";

/// Makes the tournament 7b, of two rounds, and returns its seat codes.
fn tournament(server: &Server) -> Vec<String> {
    std::fs::write(server.folder.path().join("class"), CLASS).unwrap();
    let round = "--round=boom:beginner:5";
    server.run(&["tournament", "create", "7b", "--roster=class", round, round]);
    let seats = server.run(&["tournament", "seats", "7b", "--csv"]);
    seats
        .lines()
        .skip(1)
        .map(|seat| seat.split(',').nth(1).unwrap().into())
        .collect()
}
