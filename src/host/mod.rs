//! The host's commands. The console runs them in the server. The command line sends them there
//! over a Unix socket, or else runs them on the data folder itself.

pub mod commands;
mod health_summary;
mod reload;
mod socket;

use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use tracing::Instrument;

pub use health_summary::{health_summary, span};
pub use reload::Reloader;
pub use socket::CommandSocket;

use self::commands::Request;
use crate::config::Config;
use crate::hall::Hall;
use crate::store::{self, FolderGuard};

#[derive(Debug, thiserror::Error)]
#[error("no server runs on the data folder {0}; start it, or name another with --data")]
pub struct NoServer(PathBuf);

pub trait HostCommand: Sized + Send + 'static {
    type Reply: DeserializeOwned + Send;

    /// Whether the command makes a database in a folder that has none.
    const CREATES_DATABASE: bool = false;

    fn execute(self, hall: &Arc<Hall>) -> impl Future<Output = Result<Self::Reply>> + Send;

    fn into_request(self) -> Request;

    /// Executes the command in this server, and to its end even if the caller stops waiting.
    async fn spawn(self, hall: &Arc<Hall>) -> Result<Self::Reply> {
        let hall = Arc::clone(hall);
        tokio::spawn(async move { self.execute(&hall).await }.in_current_span()).await?
    }

    /// Has the running server execute the command or, if none runs, opens the data folder.
    fn run(self, config: &Config) -> Result<Self::Reply> {
        let data = &config.data;
        let folder_guard = FolderGuard::acquire(data);
        if let Some(server) = socket::connect(data)? {
            drop(folder_guard);
            return socket::send(server, &self.into_request());
        }
        let can_open = Self::CREATES_DATABASE || store::exists(data)?;
        ensure!(can_open, store::missing(data));
        let hall = Arc::new(Hall::open(data, config.limits, None)?);
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_time().build()?.block_on(self.execute(&hall))
    }

    /// Has the running server execute the command, or fails with [`NoServer`].
    fn run_on_server(self, config: &Config) -> Result<Self::Reply> {
        socket::send(connect(config)?, &self.into_request())
    }
}

/// Has the running server read its settings again. This concerns the process and not the hall,
/// so it is no [`HostCommand`].
pub fn reload_server(config: &Config) -> Result<String> {
    socket::send(connect(config)?, &Request::Reload)
}

fn connect(config: &Config) -> Result<UnixStream> {
    socket::connect(&config.data)?.ok_or_else(|| NoServer(config.data.clone()).into())
}
