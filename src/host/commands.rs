//! Every host command, with its arguments, its reply and what it does. Names are as the host typed them.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{HostCommand, Reloader};
use crate::games::Viewport;
use crate::hall::tournament::{
    self, Draft, HostAction, Listing, SeatSlip, TournamentCommand, TournamentReply,
};
use crate::hall::{self, Addresses, BanTarget, Hall, Name, NameKey};
use crate::roster::Sheet;
use crate::screen::{Grid, Size};
use crate::store;
use crate::util::now;

/// Makes a struct and a [`HostCommand`] of each entry, and the [`Request`] that holds any of them.
macro_rules! commands {
    (@struct $(#[$meta:meta])* $name:ident) => { $(#[$meta])* pub struct $name; };
    (@struct $(#[$meta:meta])* $name:ident $fields:tt) => { $(#[$meta])* pub struct $name $fields };
    (|$hall:ident| $(
        $(#[$meta:meta])*
        $name:ident $(($($field:ident: $type:ty),*))? -> $reply:ty $(where $flag:ident)? $body:block
    )*) => {
        $(
            commands!(@struct
                #[derive(Serialize, Deserialize)] $(#[$meta])* $name $({ $(pub $field: $type),* })?
            );

            impl HostCommand for $name {
                type Reply = $reply;
                $(const $flag: bool = true;)?

                async fn execute(self, $hall: &Arc<Hall>) -> Result<$reply> {
                    $(let Self { $($field),* } = self;)?
                    $body
                }

                fn into_request(self) -> Request {
                    Request::$name(self)
                }
            }
        )*

        /// A command as it crosses the Unix socket.
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Request { $($name($name),)* Reload }

        impl Request {
            pub(super) async fn execute(self, hall: &Arc<Hall>, reloader: &Reloader) -> Result<Value> {
                Ok(match self {
                    $(Self::$name(command) => json!(command.execute(hall).await?),)*
                    Self::Reload => json!(reloader.reload()?),
                })
            }
        }
    };
}

commands! { |hall|
    Health -> hall::Health { Ok(hall::Health::of(hall).await) }
    ListConnected -> Vec<hall::Connected> { Ok(hall.connections.list()) }
    Notice(text: String) -> String { hall.connections.send_notice(&text) }
    Disconnect(who: String) -> String { hall.connections.disconnect(&who) }
    HostLink -> ConsoleLinks { console_links(hall) }
    SignOutHost -> () { hall.console.sign_out(None).await }
    #[serde(transparent)]
    Prune(rule: hall::Prune) -> hall::Pruned { hall::prune(hall, rule).await }

    ListBans -> Vec<store::Ban> { Ok(hall.bans.list()) }
    Ban(target: String, is_name: bool, reason: String) -> String {
        hall.ban(BanTarget::parse(&target, is_name)?, &reason).await
    }
    Unban(target: String, is_name: bool) -> String {
        hall.bans.lift(BanTarget::parse(&target, is_name)?).await
    }

    ListPlayers -> Vec<hall::ListedPlayer> { hall.players.list().await }
    RenamePlayer(old: String, new: String) -> () {
        hall.players.rename(&Name::from_host(&old)?, &Name::from_host(&new)?).await
    }
    /// Replies with the new key, unless the name is made an open one.
    ResetKey(name: String, open: bool) -> Option<String> {
        let key = (!open).then(NameKey::random);
        hall.players.reset_key(&Name::from_host(&name)?, key.as_ref()).await?;
        Ok(key.map(|key| key.to_string()))
    }
    RemovePlayer(name: String) -> () { hall.players.remove(&Name::from_host(&name)?).await }

    ListTournaments -> Vec<Listing> { Ok(hall.tournaments.list()) }
    CreateTournament(draft: Draft) -> Listing where CREATES_DATABASE {
        Ok(hall.tournaments.create(draft).await?.listing())
    }
    DeleteTournament(name: String) -> () { hall.tournaments.delete(&name).await }
    /// Replies once the change is committed.
    ChangeTournament(name: String, command: TournamentCommand) -> TournamentReply {
        use HostAction::{Next, Pause, Resume, Start};
        let tournament = hall.tournaments.named(&name)?;
        let (word, action) = command.name_and_action();
        ensure!(
            hall.settings.addresses.get().is_some() || !matches!(action, Some(Start | Pause | Resume | Next)),
            "`{word}` needs a server, and none runs on this data folder; \
             start one with `boomhall serve`"
        );
        let (reply, saved) = tournament.lock_for_host().apply(command)?;
        saved.await.map(|()| reply)
    }
    Seats(name: String) -> (Listing, Vec<SeatSlip>) { hall.tournaments.named(&name)?.slips().await }
    Status(name: String) -> tournament::Status { Ok(hall.tournaments.named(&name)?.status().await) }
    Board(name: String) -> tournament::Board { Ok(hall.tournaments.named(&name)?.board()) }
    ProjectorLink(name: String) -> String {
        let path = hall.tournaments.named(&name)?.projector_path();
        let site = hall.settings.addresses.get().and_then(Addresses::site);
        Ok(site.context("no server with a web listener runs on this data folder")? + &path)
    }
    Standings(name: String) -> (Listing, tournament::Standings) {
        Ok(hall.tournaments.named(&name)?.standings().await)
    }
    Report(name: String) -> (Listing, tournament::ReasoningReport) {
        hall.tournaments.named(&name)?.reasoning_report().await
    }
    Gradebook(name: String, out_of: Option<f64>) -> (Listing, Sheet) {
        hall.tournaments.named(&name)?.gradebook(out_of).await
    }
    Picture(name: String, student: String, window: Option<Size>, pixels: bool) -> Grid {
        let viewport = window.map(|window| Viewport::terminal(window, pixels));
        hall.tournaments.named(&name)?.picture(&student, &mut viewport.unwrap_or_default()).await
    }
}

/// One sign-in link to the console, as this machine and as others reach it.
#[derive(Serialize, Deserialize)]
pub struct ConsoleLinks {
    pub local: Option<String>,
    pub remote: Option<String>,
}

fn console_links(hall: &Hall) -> Result<ConsoleLinks> {
    let addresses = (hall.settings.addresses.get().filter(|it| it.web.is_some()))
        .context("the server has no web listener; start it with --web 4080")?;
    let local = addresses.local_site();
    let remote = addresses.site().filter(|_| addresses.remote_host);
    ensure!(
        local.is_some() || remote.is_some(),
        "the console answers only on loopback, and the server does not listen there; \
         start it with --web 4080, or name the host's machine in the setting `host_from`"
    );
    let token = hall.console.issue_link(now());
    let [local, remote] =
        [local, remote].map(|site| Some(format!("{}/host/enter?token={token}", site?)));
    Ok(ConsoleLinks { local, remote })
}
