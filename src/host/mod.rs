//! The host's commands. One set of them runs either in the server, for its console or
//! over a Unix socket, or on the data folder itself.

mod health_summary;
mod reload;
mod socket;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tracing::Instrument;

pub use health_summary::{health_summary, span};
pub use reload::Reloader;
pub use socket::Control;

use crate::config::Config;
use crate::games::Viewport;
use crate::hall::tournament::{Draft, TournamentCommand};
use crate::hall::{Addresses, BanTarget, Hall, Name, NameKey, Prune};
use crate::screen::Size;
use crate::store::{self, FolderGuard};
use crate::util::now;

/// A command, as it travels to the server. Names are as the host typed them.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostCommand {
    ListPlayers,
    RenamePlayer {
        old: String,
        new: String,
    },
    ResetKey {
        name: String,
        open: bool,
    },
    RemovePlayer {
        name: String,
    },
    Prune(Prune),
    HostLink,
    SignOutHost,
    ListTournaments,
    CreateTournament(Draft),
    DeleteTournament {
        name: String,
    },
    ChangeTournament {
        name: String,
        deed: TournamentCommand,
    },
    ReadTournament {
        name: String,
        query: Query,
    },
    Health,
    Reload,
    ListConnected,
    Notice {
        text: String,
    },
    Disconnect {
        who: String,
    },
    Ban {
        target: String,
        is_name: bool,
        reason: String,
    },
    Unban {
        target: String,
        is_name: bool,
    },
    ListBans,
}

/// What is asked of a tournament.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Query {
    Seats,
    Status,
    Board,
    ProjectorLink,
    Standings,
    Gradebook {
        out_of: Option<f64>,
    },
    Picture {
        student: String,
        window: Option<Size>,
        pixels: bool,
    },
}

/// One link to the console, for this machine and for others.
#[derive(Serialize, Deserialize)]
pub struct HostLink {
    pub local: Option<String>,
    pub remote: Option<String>,
}

impl HostCommand {
    /// Carries it out in this server, and to its end even if nobody waits for that.
    pub async fn run<T: DeserializeOwned>(self, hall: &Arc<Hall>) -> Result<T> {
        let hall = Arc::clone(hall);
        let answer = tokio::spawn(async move { self.carry_out(&hall).await }.in_current_span());
        Ok(serde_json::from_value(answer.await??)?)
    }

    /// Has the server carry it out or, if none runs, does so itself.
    pub fn give<T: DeserializeOwned>(self, config: &Config) -> Result<T> {
        let data: &Path = &config.data;
        let door = FolderGuard::enter(data);
        let answer = if let Some(server) = socket::connect(data)? {
            drop(door);
            socket::ask(server, &self)?
        } else {
            let creates = matches!(self, Self::CreateTournament(_));
            ensure!(creates || store::exists(data)?, store::missing(data));
            let hall = Arc::new(Hall::open(data, config.limits, None)?);
            let runtime = tokio::runtime::Builder::new_current_thread().build()?;
            runtime.block_on(self.carry_out(&hall))?
        };
        serde_json::from_value(answer).context(socket::OTHER_VERSION)
    }

    /// The same for what only a running server can do.
    pub fn give_to_server<T: DeserializeOwned>(self, config: &Config) -> Result<T> {
        let server = socket::connect(&config.data)?.with_context(|| {
            let data = config.data.display();
            format!(
                "no server runs on the data folder {data}; start it, or name another with --data"
            )
        })?;
        serde_json::from_value(socket::ask(server, &self)?).context(socket::OTHER_VERSION)
    }

    async fn carry_out(self, hall: &Arc<Hall>) -> Result<Value> {
        Ok(match self {
            Self::ListPlayers => json!(hall.list_players().await?),
            Self::RenamePlayer { old, new } => {
                json!(
                    hall.rename_player(&Name::from_host(&old)?, &Name::from_host(&new)?)
                        .await?
                )
            }
            Self::ResetKey { name: typed, open } => {
                let key = (!open).then(NameKey::random);
                hall.reset_key(&Name::from_host(&typed)?, key.as_ref())
                    .await?;
                json!(key.map(|key| key.to_string()))
            }
            Self::RemovePlayer { name: typed } => {
                json!(hall.remove_player(&Name::from_host(&typed)?).await?)
            }
            Self::Prune(prune) => json!(hall.prune(prune).await?),
            Self::HostLink => json!(host_link(hall)?),
            Self::SignOutHost => json!(hall.sign_out(None).await?),
            Self::Health => json!(hall.health().await),
            Self::Reload => bail!("only a server's socket takes a reload"),
            Self::ListConnected => json!(hall.connected()),
            Self::Notice { text } => json!(hall.send_notice(&text)?),
            Self::Disconnect { who } => json!(hall.disconnect(&who)?),
            Self::Ban {
                target,
                is_name,
                reason,
            } => {
                json!(
                    hall.ban(BanTarget::parse(&target, is_name)?, &reason)
                        .await?
                )
            }
            Self::Unban { target, is_name } => {
                json!(hall.unban(BanTarget::parse(&target, is_name)?).await?)
            }
            Self::ListBans => json!(hall.list_bans()),
            Self::ListTournaments => json!(hall.list_tournaments()),
            Self::CreateTournament(draft) => {
                json!(hall.create_tournament(draft).await?.listing(hall))
            }
            Self::DeleteTournament { name } => json!(hall.delete_tournament(&name).await?),
            Self::ChangeTournament { name, deed } => {
                json!(hall.tournament(&name)?.carry_out(hall, deed).await?)
            }
            Self::ReadTournament { name, query } => {
                let tournament = hall.tournament(&name)?;
                match query {
                    Query::Seats => json!(tournament.slips(hall).await?),
                    Query::Status => json!(tournament.status(hall).await),
                    Query::Board => json!(tournament.board(hall)),
                    Query::ProjectorLink => {
                        let site = hall.addresses.get().and_then(Addresses::site);
                        json!(site.map(|site| site + &tournament.projector_path()))
                    }
                    Query::Standings => json!(tournament.standings(hall).await),
                    Query::Gradebook { out_of } => json!(tournament.gradebook(hall, out_of).await?),
                    Query::Picture {
                        student,
                        window,
                        pixels,
                    } => {
                        let viewport = window.map(|window| Viewport::terminal(window, pixels));
                        json!(tournament.picture(hall, &student, &viewport.unwrap_or_default())?)
                    }
                }
            }
        })
    }
}

fn host_link(hall: &Hall) -> Result<HostLink> {
    let addresses = hall
        .addresses
        .get()
        .filter(|addresses| addresses.web.is_some());
    let addresses =
        addresses.context("the server has no web listener; start it with --web 4080")?;
    let (local, remote) = (
        addresses.local_site(),
        addresses.site().filter(|_| addresses.remote_host),
    );
    ensure!(
        local.is_some() || remote.is_some(),
        "the console answers only on loopback, and the server does not listen there; \
         start it with --web 4080, or name the host's machine in the setting `host_from`"
    );
    let token = hall.issue_link(now());
    let [local, remote] =
        [local, remote].map(|site| Some(format!("{}/host/enter?token={token}", site?)));
    Ok(HostLink { local, remote })
}
