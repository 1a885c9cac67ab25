//! How closely a tournament's ranks follow skill.

use anyhow::{Context, Result};
use futures::future::try_join_all;

use super::student::{self, Style};
use crate::line::Line;
use crate::process::Server;
use crate::report::Goal;
use crate::tournament::{create_of, host};

const STUDENTS: usize = 30;
const ROUNDS: usize = 5;
/// The weakest student steps without thinking at this share of their clues, and the best at none.
const MOST_CARELESS: f64 = 0.35;

#[tokio::main(flavor = "current_thread")]
pub async fn run(lessons: usize) -> Result<Vec<Goal>> {
    println!("Rank against skill, {STUDENTS} students, the mean of {lessons} lessons\n");
    println!("| Variant | 1 round | 3 rounds | 5 rounds | Worst lesson |\n|---|---|---|---|---|");
    let mut goals = Vec::new();
    for variant in ["logic", "clues"] {
        let mut all = Vec::new();
        for _ in 0..lessons {
            all.push(lesson(variant).await?);
        }
        let mean = |round: usize| all.iter().map(|it| it[round - 1]).sum::<f64>() / lessons as f64;
        let worst = all.iter().map(|it| it[ROUNDS - 1]).fold(1.0, f64::min);
        let [one, three, five] = [1, 3, ROUNDS].map(mean);
        println!("| {variant} | {one:.2} | {three:.2} | {five:.3} | {worst:.2} |");
        if variant == "logic" {
            let work = "Rank against skill after five logic rounds";
            goals.extend([0.9, 0.95].map(|least| Goal::at_least(work, least, five, "")));
        }
    }
    Ok(goals)
}

/// Gives the correlation after each round.
async fn lesson(variant: &str) -> Result<Vec<f64>> {
    let server = Server::boomhall()?;
    let folder = server.folder.path();
    let (codes, _) = create_of(folder, STUDENTS, &format!("intermediate:{variant}"))?;
    let mut correlations = Vec::new();
    for round in 0..ROUNDS {
        host(folder.into(), if round == 0 { "start t" } else { "next t" })?;
        try_join_all(codes.iter().enumerate().map(async |(index, code)| {
            let mut line = Line::connect(server.address).await?;
            line.ask(&format!("join {code}\nplay\n"), "Move> ").await?;
            let share = MOST_CARELESS * index as f64 / (STUDENTS - 1) as f64;
            student::play(&mut line, Style::Careless(share)).await
        }))
        .await?;
        correlations.push(spearman(&host(folder.into(), "standings t --csv")?)?);
    }
    Ok(correlations)
}

/// A student's number is their rank by skill. Students who tie get the mean of their places.
fn spearman(standings: &str) -> Result<f64> {
    let read = |row: &str| {
        let (rank, rest) = row.split_once(",Student ")?;
        Some((rank.parse().ok()?, rest.split(',').next()?.parse().ok()?))
    };
    let rows: Option<Vec<(usize, f64)>> = standings.lines().skip(1).map(read).collect();
    let (rows, middle) = (rows.context("no standings")?, (STUDENTS - 1) as f64 / 2.0);
    let (mut product, mut ranks, mut skills) = (0.0, 0.0, 0.0);
    for &(rank, skill) in &rows {
        let tied = rows.iter().filter(|row| row.0 == rank).count();
        let (rank, skill) = (
            (rank - 1) as f64 + (tied - 1) as f64 / 2.0 - middle,
            skill - middle,
        );
        product += rank * skill;
        ranks += rank * rank;
        skills += skill * skill;
    }
    Ok(product / (ranks * skills).sqrt())
}
