mod corrections;
mod fair_play;
mod flood;
mod host;
mod lesson;
mod projector;
mod reasoning;
mod restart;
mod rosters;
mod seats;
mod shared_browser;

use std::path::Path;

use serde_json::Value;

use crate::support::{Player, Server, boomhall, failure, success};

/// Splits a command at its spaces, and puts the tournament's name after the verb.
fn words(command: &str) -> Vec<&str> {
    let mut words: Vec<_> = command.split(' ').collect();
    words.insert(1, "7b");
    words.insert(0, "tournament");
    words
}

fn host(folder: impl AsRef<Path>, command: &str) -> String {
    success(&mut boomhall(folder.as_ref(), &words(command)))
}

#[track_caller]
fn refused(folder: impl AsRef<Path>, command: &str, texts: &[&str]) {
    let error = failure(&mut boomhall(folder.as_ref(), &words(command)));
    assert!(texts.iter().all(|text| error.contains(text)), "{error}");
}

impl AsRef<Path> for Server {
    fn as_ref(&self) -> &Path {
        self.folder.path()
    }
}

fn rows(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// Makes the tournament, and returns the codes in the roster's order.
fn create(folder: impl AsRef<Path>, roster: &str, flags: &str) -> Vec<String> {
    std::fs::write(folder.as_ref().join("class.csv"), roster).unwrap();
    host(&folder, format!("create --roster class.csv {flags}").trim());
    let seats = rows(&host(&folder, "seats --csv"));
    assert_eq!(seats[0][..2], ["name", "code"]);
    seats[1..].iter().map(|seat| seat[1].clone()).collect()
}

fn join(server: &Server, code: &str) -> Player {
    server.player(&[&format!("join {code}")])
}

/// A field of each student's status.
fn column(server: &Server, field: &str) -> Value {
    let status: Value = serde_json::from_str(&host(server, "status --json")).unwrap();
    let students = status["students"].as_array().unwrap();
    students
        .iter()
        .map(|student| student[field].clone())
        .collect()
}
