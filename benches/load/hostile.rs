//! Players beside clients that misbehave in every way, on all three ports.

#[path = "../../tests/server/faults/pests.rs"]
mod pests;

use std::time::Duration;

use anyhow::{Context, Result};

use crate::report::{Goal, row};
use crate::rig::Rig;

const PLAYERS: usize = 100;
const PAUSE: Duration = Duration::from_millis(100);
const LENGTH: Duration = Duration::from_secs(15);
const DRIP: Duration = Duration::from_secs(60);
/// A pest that is cut off comes back after this time.
const SULK: Duration = Duration::from_millis(100);

#[tokio::main(flavor = "current_thread")]
pub async fn run(each: usize) -> Result<Vec<Goal>> {
    let mut rig = Rig::boomhall(PLAYERS).await?;
    let measure = async |rig: &mut Rig| {
        let sample = rig.measure(PAUSE, LENGTH).await?;
        let mib = rig.server.resident_mib()?;
        let busy = sample.cpu_micros * sample.per_second / 1e4;
        anyhow::Ok([sample.p99, sample.held_p99, mib, busy])
    };
    let alone = measure(&mut rig).await?;
    let (web, ssh) = rig.server.web_and_ssh.context("no listeners")?;
    let (ports, kinds) = ([rig.server.address, web, ssh], pests::all());
    // On a thread of their own, so that they do not delay the players' reading.
    let mut swarm = tokio::runtime::Builder::new_multi_thread();
    let swarm = swarm.worker_threads(1).enable_all().build()?;
    for pest in vec![kinds.clone(); each].concat() {
        swarm.spawn(async move {
            loop {
                let _ = pest.visit(ports, usize::MAX, DRIP).await;
                tokio::time::sleep(SULK).await;
            }
        });
    }
    let (first, second) = (measure(&mut rig).await, measure(&mut rig).await);
    swarm.shutdown_background();
    let (first, second) = (first?, second?);

    println!(
        "{PLAYERS} players beside {each} each of {} kinds of pest\n",
        kinds.len()
    );
    println!("| Measure | With them | Alone | Ratio |\n|---|---|---|---|");
    row("99th-percentile answer, ms", [second[0], alone[0]]);
    row("The same after a commit, ms", [second[1], alone[1]]);
    row("Share of a core, %", [second[3], alone[3]]);
    row(
        &format!("Memory after {LENGTH:?}, MiB"),
        [first[2], alone[2]],
    );
    row(
        &format!("Memory after {:?}, MiB", 2 * LENGTH),
        [second[2], alone[2]],
    );
    Ok(Vec::new())
}
