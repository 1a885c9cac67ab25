//! The names and addresses that the host keeps out.

mod target;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};
use ipnet::IpNet;
use tracing::{info, warn};

pub use target::BanTarget;

use super::{Name, Refusal};
use crate::screen::bulletin;
use crate::store::{Ban, Batch, Durability, Writer};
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
        let delete = move |batch: &Batch<'_>| stored.iter().try_for_each(|it| batch.delete_ban(it));
        self.writer.commit(Durability::Synced, delete).await?;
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

/// The bans in force, indexed for look-ups.
#[derive(Default)]
struct BanList {
    all: HashMap<BanTarget, Ban>,
    /// Stored bans that spell the target of one in `all` another way. They go when that one does.
    duplicates: Vec<(BanTarget, Ban)>,
    /// The banned names by each of their [`Name::shapes`].
    shapes: HashMap<String, Name>,
    /// The prefix lengths in use, so that a look-up need not try every ban.
    prefix_lengths: Vec<u8>,
}

impl BanList {
    fn load(stored: Vec<Ban>) -> Self {
        let mut bans = Self::default();
        for ban in stored {
            match BanTarget::parse(&ban.target, ban.kind == "name") {
                Ok(target) if bans.all.contains_key(&target) => bans.duplicates.push((target, ban)),
                Ok(target) => bans.insert(target, ban),
                Err(cause) => warn!("left out a damaged ban: {cause:#}"),
            }
        }
        bans
    }

    fn insert(&mut self, target: BanTarget, ban: Ban) {
        match &target {
            BanTarget::Name(name) => {
                let shapes = name.shapes().into_iter();
                (self.shapes).extend(shapes.map(|shape| (shape, name.clone())));
            }
            BanTarget::Network(it) if self.prefix_lengths.contains(&it.prefix_len()) => {}
            BanTarget::Network(it) => self.prefix_lengths.push(it.prefix_len()),
        }
        self.all.insert(target, ban);
    }

    fn remove(&mut self, target: &BanTarget) {
        let old = std::mem::take(self);
        self.duplicates = old.duplicates;
        self.duplicates.retain(|(other, _)| other != target);
        let others = old.all.into_iter();
        (others.filter(|(other, _)| other != target)).for_each(|(it, ban)| self.insert(it, ban));
    }

    /// Every stored ban on exactly this target.
    fn stored(&self, target: &BanTarget) -> Vec<Ban> {
        let duplicates = self.duplicates.iter().filter(|(other, _)| other == target);
        let all = self.all.get(target).into_iter();
        all.chain(duplicates.map(|(_, ban)| ban)).cloned().collect()
    }

    fn on_address(&self, address: IpAddr) -> Option<&Ban> {
        let around = |&length: &u8| IpNet::new(address.to_canonical(), length).ok();
        let mut networks = self.prefix_lengths.iter().filter_map(around);
        networks.find_map(|network| self.all.get(&BanTarget::Network(network.trunc())))
    }

    /// A name that only looks like a banned one is banned too, unless it is protected.
    fn on_name(&self, name: &Name, is_protected: bool) -> Option<&Ban> {
        if self.shapes.is_empty() {
            return None;
        }
        let shapes = name.shapes().into_iter().filter(|_| !is_protected);
        let alike = shapes.filter_map(|shape| self.shapes.get(&shape));
        let mut names = std::iter::once(name).chain(alike);
        names.find_map(|name| self.all.get(&BanTarget::Name(name.clone())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::name;

    fn bans(targets: &[&str]) -> BanList {
        let ban = |target: &&str| Ban {
            kind: BanTarget::parse(target, false).unwrap().kind().into(),
            target: target.to_string(),
            reason: None,
            since: String::new(),
        };
        BanList::load(targets.iter().map(ban).collect())
    }

    #[test]
    fn a_ban_covers_its_network_and_no_more() {
        let mut bans = bans(&["192.0.2.0/28", "198.51.100.7", "2001:db8::1"]);
        let banned = |bans: &BanList, it: &str| bans.on_address(it.parse().unwrap()).is_some();
        for address in ["192.0.2.15", "::ffff:198.51.100.7", "2001:db8::ff"] {
            assert!(banned(&bans, address), "{address}");
        }
        for address in ["192.0.2.16", "198.51.100.8", "2001:db8:0:1::1"] {
            assert!(!banned(&bans, address), "{address}");
        }
        bans.remove(&BanTarget::parse("198.51.100.7", false).unwrap());
        assert!(!banned(&bans, "198.51.100.7") && banned(&bans, "192.0.2.1"));
    }

    #[test]
    fn a_ban_that_is_stored_in_two_spellings_is_lifted_whole() {
        let mut bans = bans(&["::ffff:192.0.2.7/128", "192.0.2.7", "192.0.2.8"]);
        let banned = BanTarget::parse("192.0.2.7", false).unwrap();
        assert_eq!(bans.stored(&banned).len(), 2);
        bans.remove(&banned);
        assert!(bans.stored(&banned).is_empty());
    }

    #[test]
    fn a_look_alike_is_banned_too_unless_somebody_owns_it() {
        let bans = bans(&["Bob"]);
        let banned = |typed, is_protected| bans.on_name(&name(typed), is_protected).is_some();
        assert!(banned("BOB", true) && banned("B0b", false));
        assert!(!banned("B0b", true) && !banned("Bobby", false));
    }
}
