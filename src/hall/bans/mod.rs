//! The names and addresses that the host keeps out.

mod list;
mod target;

use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use tracing::info;

pub use target::BanTarget;

use self::list::BanList;
use super::gate::Refusal;
use super::name::Name;
use crate::screen::bulletin;
use crate::store::{Ban, Durability, Writer};
use crate::util::lock;

const MAX_BANS: usize = 10_000;

pub struct Bans {
    writer: Writer,
    list: Mutex<BanList>,
    /// Is held while a ban is set or lifted.
    changing: tokio::sync::Mutex<()>,
}

impl Bans {
    pub(super) fn new(writer: &Writer, stored: Vec<Ban>) -> Arc<Self> {
        Arc::new(Self {
            writer: writer.clone(),
            list: Mutex::new(BanList::load(stored)),
            changing: Default::default(),
        })
    }

    pub fn check_address(&self, address: IpAddr) -> Result<(), Refusal> {
        let message = lock(&self.list).on_address(address).map(message);
        message.map_or(Ok(()), |message| Err(Refusal::Banned(message)))
    }

    /// What to tell somebody who gives this name, if it is banned.
    pub(super) fn on_name(&self, name: &Name, is_protected: bool) -> Option<String> {
        lock(&self.list).on_name(name, is_protected).map(message)
    }

    /// The oldest ban comes first.
    pub fn list(&self) -> Vec<Ban> {
        let mut all: Vec<Ban> = lock(&self.list).all.values().cloned().collect();
        all.sort_by(|a, b| (&a.since, &a.target).cmp(&(&b.since, &b.target)));
        all
    }

    /// Returns what to tell whoever is banned. Banning again replaces the reason.
    pub(super) async fn add(&self, target: &BanTarget, reason: &str) -> Result<String> {
        let reason = bulletin(reason, 1).context("nothing was banned; cannot show the reason")?;
        let _changing = self.changing.lock().await;
        let old = lock(&self.list).stored(target);
        ensure!(
            !old.is_empty() || lock(&self.list).all.len() < MAX_BANS,
            "a server holds at most {MAX_BANS} bans; `unban` some, or ban a whole network"
        );
        let (kind, text) = (target.kind(), target.to_string());
        let stored = self.writer.commit(Durability::Synced, move |batch| {
            old.iter().try_for_each(|old| batch.delete_ban(old))?;
            batch.insert_ban(kind, &text, Some(&*reason).filter(|it| !it.is_empty()))
        });
        let ban = stored.await?;
        let message = message(&ban);
        lock(&self.list).insert(target.clone(), ban);
        info!(kind, banned = %target, "the host set a ban");
        Ok(message)
    }

    pub async fn lift(&self, target: BanTarget) -> Result<String> {
        let _changing = self.changing.lock().await;
        let kind = target.kind();
        let wider = || match &target {
            BanTarget::Network(it) => lock(&self.list).on_address(it.addr()).cloned(),
            BanTarget::Name(it) => lock(&self.list).on_name(it, false).cloned(),
        };
        let stored = lock(&self.list).stored(&target);
        if stored.is_empty() {
            match wider() {
                Some(ban) => bail!("{target} has no ban of its own, but {} has", ban.target),
                None => bail!("the {kind} {target} is not banned; `boomhall bans` shows what is"),
            }
        }
        let deleted = self.writer.commit(Durability::Synced, move |batch| {
            stored.iter().try_for_each(|ban| batch.delete_ban(ban))
        });
        deleted.await?;
        lock(&self.list).remove(&target);
        info!(kind, banned = %target, "the host lifted a ban");
        let still = wider().map(|ban| format!(" The ban on {} still holds.", ban.target));
        let still = still.unwrap_or_default();
        Ok(format!("Lifted the ban on the {kind} {target}.{still}"))
    }
}

fn message(ban: &Ban) -> String {
    match &ban.reason {
        Some(reason) => format!("The host has banned this {}.\n{reason}", ban.kind),
        None => format!("The host has banned this {}.", ban.kind),
    }
}
