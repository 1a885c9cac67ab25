//! A tournament's rounds opening for a very large class.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use tokio::task::spawn_blocking;
use tokio::time::Instant;

use crate::line::Line;
use crate::process::{Server, program};
use crate::report::{Goal, median};

const LESSONS: usize = 5;
/// Each kind of round, with the mark for one step.
const KINDS: [(&str, &str); 3] = [
    ("intermediate:clues", "0.25"),
    ("intermediate:logic", "1.10"),
    ("advance:logic", "1.10"),
];

#[tokio::main(flavor = "current_thread")]
pub async fn run(students: usize) -> Result<Vec<Goal>> {
    println!("A tournament of {students} students, median and slowest of {LESSONS} lessons\n");
    println!("| Rounds | `create`, ms | `start`, ms | `next`, ms |\n|---|---|---|---|");
    let mut slowest_round: f64 = 0.0;
    for (kind, mark) in KINDS {
        let mut lessons = Vec::new();
        for _ in 0..LESSONS {
            lessons.push(lesson(students, kind, mark).await?);
        }
        let figures = [0, 1, 2].map(|index| {
            let times = || lessons.iter().map(|times| times[index].as_secs_f64() * 1e3);
            let slowest = times().fold(0.0, f64::max);
            slowest_round = slowest_round.max(if index > 0 { slowest } else { 0.0 });
            format!("{:.0}, {slowest:.0}", median(times()))
        });
        println!("| {kind} | {} |", figures.join(" | "));
    }
    let work = format!("From opening a round until {students} students have matched maps");
    Ok(vec![Goal::at_most(work, 1000.0, slowest_round, " ms")])
}

async fn lesson(students: usize, kind: &str, mark: &str) -> Result<[Duration; 3]> {
    let server = Server::boomhall()?;
    let folder = server.folder.path();
    let ((codes, created), mut class) = (create_of(folder, students, kind)?, Vec::new());
    for code in codes {
        let mut line = Line::connect(server.address).await?;
        line.ask(&format!("join {code}\n"), "Lobby> ").await?;
        class.push(line);
    }
    let started = open_round(folder, "start t", &mut class).await?;
    let next = open_round(folder, "next t", &mut class).await?;
    let standings = host(folder.into(), "standings t --csv")?;
    ensure!(
        standings.matches(&format!(",{mark},{mark},")).count() == students,
        "a mark is missing"
    );
    Ok([created, started, next])
}

/// Makes the tournament `t`, and returns its seat codes and the time that it took.
pub fn create(folder: &Path, students: usize) -> Result<(Vec<String>, Duration)> {
    create_of(folder, students, "intermediate:clues")
}

/// The same with five rounds of a difficulty and a variant.
pub fn create_of(folder: &Path, students: usize, kind: &str) -> Result<(Vec<String>, Duration)> {
    let names: Vec<_> = (0..students)
        .map(|number| format!("Student {number}"))
        .collect();
    std::fs::write(folder.join("class"), names.join("\n"))?;
    let began = Instant::now();
    let rounds = format!(" --round boom:{kind}:5").repeat(5);
    host(folder.into(), &format!("create t --roster class{rounds}"))?;
    let (time, seats) = (began.elapsed(), host(folder.into(), "seats t --csv")?);
    let codes = seats
        .lines()
        .skip(1)
        .filter_map(|seat| seat.split(',').nth(1));
    Ok((codes.map(String::from).collect(), time))
}

/// Every student types `play` on being told, and then takes a step.
async fn open_round(folder: &Path, command: &'static str, class: &mut [Line]) -> Result<Duration> {
    let (began, folder) = (Instant::now(), folder.to_owned());
    let host = spawn_blocking(move || host(folder, command));
    try_join_all(class.iter_mut().map(async |line| {
        line.until("", "is open").await?;
        line.ask("play\n", "Move> ").await?;
        ensure!(line.steps()? == 0, "{}", line.screen());
        Ok(())
    }))
    .await?;
    let time = began.elapsed();
    host.await??;
    try_join_all(class.iter_mut().map(|line| line.ask("r\n", "Move> "))).await?;
    Ok(time)
}

pub fn host(folder: PathBuf, command: &str) -> Result<String> {
    let output = program(&folder)
        .arg("tournament")
        .args(command.split(' '))
        .output()?;
    ensure!(output.status.success(), "{output:?}");
    Ok(String::from_utf8(output.stdout)?)
}
