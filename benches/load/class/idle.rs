//! Many classes with open homework, at an hour when nobody plays.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use tokio::time::{Instant, sleep};

use super::{create, teach};
use crate::line::Line;
use crate::process::Server;
use crate::report::Goal;
use crate::rig::SETTLE;

const STUDENTS: usize = 30;
const WATCH: Duration = Duration::from_secs(30);

#[tokio::main(flavor = "current_thread")]
pub async fn run(classes: usize) -> Result<Vec<Goal>> {
    let mut server = Server::boomhall()?;
    let folder = Arc::clone(&server.folder);
    let (empty_cpu, empty_mib) = (idle_cpu(&server).await?, server.resident_mib()?);
    for class in 0..classes {
        let codes = create(folder.path(), &format!("c{class}"), STUDENTS)?;
        teach(
            folder.path(),
            &format!(
                "homework create one --class c{class} --of boom:intermediate --maps 5 --due 7d"
            ),
        )?;
        try_join_all(codes.iter().map(async |code| {
            let mut line = Line::connect(server.address).await?;
            line.ask(&format!("join {code}\nplay\n"), "Move> ").await?;
            line.ask("r\n", "Move> ").await
        }))
        .await?;
    }
    let (cpu, mib) = (idle_cpu(&server).await?, server.resident_mib()?);
    server.stop().await?;
    let began = Instant::now();
    let _restarted = Server::boomhall_in(folder)?;
    println!(
        "{classes} classes of {STUDENTS} with open homework, in which every student has left a map unfinished\n"
    );
    println!("| | No class | With the classes |\n|---|---|---|");
    println!(
        "| CPU in {WATCH:?}, % of a core | {empty_cpu:.3} | {cpu:.3} |\n| Memory, MiB | {empty_mib:.1} | {mib:.1} |"
    );
    println!("\nThe server starts again in {:.2?}.", began.elapsed());
    Ok(vec![Goal::at_most(
        format!("CPU of {classes} idle classes with open homework"),
        0.1,
        cpu,
        "% of a core",
    )])
}

async fn idle_cpu(server: &Server) -> Result<f64> {
    sleep(2 * SETTLE).await;
    let before = server.cpu_time()?;
    sleep(WATCH).await;
    Ok(100.0 * (server.cpu_time()? - before).div_duration_f64(WATCH))
}
