mod console;
mod homework;
mod lists;
mod races;
mod solvers;
mod students;
mod teachers;
mod term;
mod tournaments;
mod uploads;

use crate::support::{Player, Server, failure, figure};

const LIST: &str = "Name,ID,Email\nAda Lind,71,ada@example.org\nBo Berg,72,bo@example.org\nCy Öz,73,cy@example.org\n";

/// Splits a command at its spaces. An underscore is a space inside a word.
fn words(command: &str) -> Vec<String> {
    command
        .split(' ')
        .map(|word| word.replace('_', " "))
        .collect()
}

fn teach(server: &Server, command: &str) -> String {
    answers(server, command).0
}

/// What a command that succeeds writes to standard output and to standard error.
#[track_caller]
fn answers(server: &Server, command: &str) -> (String, String) {
    let output = server.command(&[]).args(words(command)).output().unwrap();
    assert!(output.status.success(), "{command}: {output:?}");
    [output.stdout, output.stderr]
        .map(|bytes| String::from_utf8(bytes).unwrap())
        .into()
}

#[track_caller]
fn says(server: &Server, command: &str, texts: &[&str]) {
    has(&teach(server, command), texts);
}

#[track_caller]
fn refused(server: &Server, command: &str, text: &str) {
    has(&failure(server.command(&[]).args(words(command))), &[text]);
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in\n{text}");
    }
}

fn write_list(server: &Server, list: &str) {
    std::fs::write(server.folder.path().join("list"), list).unwrap();
}

/// Makes the class 7b, and returns its codes.
fn create(server: &Server, list: &str) -> Vec<String> {
    write_list(server, list);
    teach(server, "class create 7b --roster list --zone Europe/Berlin");
    codes(server)
}

fn codes(server: &Server) -> Vec<String> {
    column(&teach(server, "class seats 7b --csv"), "code")
}

/// A CSV column's cells under its header.
#[track_caller]
fn column(csv: &str, title: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|it| it == title)
        .expect(csv);
    reader
        .records()
        .map(|row| row.unwrap()[index].to_owned())
        .collect()
}

/// The gradebook's column for an activity, or for the total.
#[track_caller]
fn marks(server: &Server, activity: &str) -> Vec<String> {
    let title = if activity == "total" {
        "7b total".into()
    } else {
        format!("{activity} score")
    };
    column(&teach(server, "class gradebook 7b"), &title)
}

fn set_homework(server: &Server, name: &str, flags: &str) -> String {
    teach(
        server,
        format!("homework create {name} --class 7b --of boom:beginner --due 7d {flags}").trim(),
    )
}

fn join(server: &Server, code: &str) -> Player {
    server.player(&[&format!("join {code}")])
}

/// Walks blind to the exit, and returns the points.
fn walk(player: &mut Player) -> f64 {
    for _ in 0..68 {
        if !player.screen.ends_with("Move> ") {
            break;
        }
        player.say(&match [
            figure(&player.screen, "Row"),
            figure(&player.screen, "Column"),
        ] {
            [row, 50] => format!("down {}", 20 - row),
            [_, column] => format!("right {}", 50 - column),
        });
    }
    figure(&player.screen, "Points") as f64
}

/// Plays a map of `logic` for one safe step, which gives 11 points and the score 1.10.
fn one_step(player: &mut Player, play: &str) {
    player.says(&[play, "r"]);
    player.expect("resign", &["Points: 11"]);
}
