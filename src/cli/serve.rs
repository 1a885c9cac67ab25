//! `boomhall serve`.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::{invitation, log};
use crate::config::Loaded;
use crate::hall::Hall;
use crate::host::Control;
use crate::net;
use crate::store::Door;

pub fn run(settings: Loaded, seed: Option<u64>) -> Result<()> {
    let _log = log::start(settings.config.log);
    let runtime = tokio::runtime::Runtime::new().context("cannot start the runtime")?;
    runtime.block_on(serve(settings, seed))?;
    // Dropping the last tasks drops the hall, which waits for the writer.
    drop(runtime);
    info!("stopped");
    Ok(())
}

async fn serve(Loaded { config, file, .. }: Loaded, seed: Option<u64>) -> Result<()> {
    let stop = stop_on_signal().context("cannot catch signals")?;
    let listener = net::bind(config.listen)?;
    let door = Door::enter(&config.data);
    let hall = Arc::new(Hall::open(&config.data, config.limits, seed)?);
    let address = listener.local_addr()?;
    hall.address.get_or_init(|| address);
    match Control::bind(&config.data, Arc::clone(&hall)) {
        Ok(control) => drop(tokio::spawn(control.serve())),
        Err(error) => warn!(%error, "cannot make the socket for the host's commands"),
    }
    drop(door);
    let data = std::path::absolute(&config.data)?;
    let settings = file.as_deref().unwrap_or(Path::new("none"));
    info!(%address, data = %data.display(), settings = %settings.display(), "serving");
    if let Some(seed) = seed {
        warn!("--seed {seed} gives every practice run the same map, so scores prove nothing");
    }
    // Nobody has to be reading.
    let _ = write!(
        io::stdout(),
        "listening telnet {address}\n{}",
        invitation::text(address)
    );
    let timekeeper = tokio::spawn(Arc::clone(&hall).keep_time(stop.clone()));
    tokio::spawn(net::serve(listener, hall, stop)).await?;
    timekeeper.await?;
    Ok(())
}

fn stop_on_signal() -> io::Result<CancellationToken> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // Once caught, a file-size limit is a failed write and not the end of the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let stop = CancellationToken::new();
    let trigger = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        info!("shutting down");
        trigger.cancel();
    });
    Ok(stop)
}
