//! The names and addresses that the host keeps out.

use std::collections::HashMap;
use std::fmt;
use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ipnet::IpNet;
use tracing::{info, warn};

use super::{Hall, Name, Refusal};
use crate::config::Networks;
use crate::screen::{bulletin, count};
use crate::store::{Ban, Durability};
use crate::util::{lock, now};

const MAX_BANS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BanTarget {
    Name(Name),
    Network(IpNet),
}

#[derive(Default)]
pub(super) struct Bans {
    all: HashMap<BanTarget, Ban>,
    /// Stored bans that spell the target of one in `all` another way. They go when that one does.
    duplicates: Vec<(BanTarget, Ban)>,
    /// The banned names by each of their [`Name::shapes`].
    shapes: HashMap<String, Name>,
    /// The prefix lengths in use, so that a look-up need not try every ban.
    lengths: Vec<u8>,
}

impl BanTarget {
    /// Takes an address also as the log has it, with its port.
    pub fn parse(typed: &str, is_name: bool) -> Result<Self> {
        let text = typed.trim();
        let digits = text.contains(|c: char| c.is_ascii_digit());
        let numeric = text.chars().all(|c| c.is_ascii_digit() || ".*".contains(c));
        let is_address = text.contains([':', '/']) || digits && numeric && text.contains('.');
        if is_name || !is_address {
            return Name::from_host(text).map(Self::Name);
        }
        let with_port = || text.parse().ok().map(|it: SocketAddr| it.ip());
        let alone = || {
            text.trim_matches(['[', ']'])
                .parse()
                .ok()
                .or_else(with_port)
        };
        let network = text.parse().ok().or_else(|| alone().map(around));
        let network = network.and_then(Networks::canonical);
        network.map(|it| Self::Network(it.trunc())).ok_or_else(|| {
            anyhow!(
                "{typed:?} is no address, like 192.0.2.7, or network, like 192.0.2.0/24; \
                 if it is a name, add --name"
            )
        })
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Name(_) => "name",
            Self::Network(_) => "address",
        }
    }
}

/// One machine can use any address of its /64.
fn around(address: IpAddr) -> IpNet {
    match address.to_canonical() {
        IpAddr::V6(v6) if !v6.is_loopback() => IpNet::new_assert(v6.into(), 64),
        single => single.into(),
    }
}

impl fmt::Display for BanTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Network(IpNet::V4(one)) if one.prefix_len() == 32 => one.addr().fmt(f),
            Self::Network(network) => network.fmt(f),
        }
    }
}

impl Bans {
    pub fn load(stored: Vec<Ban>) -> Self {
        let mut bans = Self::default();
        for ban in stored {
            match BanTarget::parse(&ban.target, ban.kind == "name") {
                Ok(banned) if bans.all.contains_key(&banned) => bans.duplicates.push((banned, ban)),
                Ok(banned) => bans.insert(banned, ban),
                Err(cause) => warn!("left out a damaged ban: {cause:#}"),
            }
        }
        bans
    }

    fn insert(&mut self, banned: BanTarget, ban: Ban) {
        match &banned {
            BanTarget::Name(name) => {
                let shapes = name.shapes().into_iter();
                (self.shapes).extend(shapes.map(|shape| (shape, name.clone())));
            }
            BanTarget::Network(it) if self.lengths.contains(&it.prefix_len()) => {}
            BanTarget::Network(it) => self.lengths.push(it.prefix_len()),
        }
        self.all.insert(banned, ban);
    }

    fn remove(&mut self, banned: &BanTarget) {
        let old = std::mem::take(self);
        self.duplicates = old.duplicates;
        self.duplicates.retain(|(other, _)| other != banned);
        let others = old.all.into_iter();
        (others.filter(|(other, _)| other != banned)).for_each(|(it, ban)| self.insert(it, ban));
    }

    /// Every stored ban on exactly this target.
    fn stored(&self, banned: &BanTarget) -> Vec<Ban> {
        let duplicates = self.duplicates.iter().filter(|(other, _)| other == banned);
        let all = self.all.get(banned).into_iter();
        all.chain(duplicates.map(|(_, ban)| ban)).cloned().collect()
    }

    fn on_address(&self, address: IpAddr) -> Option<&Ban> {
        let around = |&length: &u8| IpNet::new(address.to_canonical(), length).ok();
        let mut networks = self.lengths.iter().filter_map(around);
        networks.find_map(|network| self.all.get(&BanTarget::Network(network.trunc())))
    }

    /// What to tell somebody who gives this name, if it is banned. A name that only looks like
    /// a banned one is too, unless it `is_owned`.
    pub fn on_name(&self, name: &Name, is_owned: bool) -> Option<String> {
        self.ban_on_name(name, is_owned).map(words)
    }

    fn ban_on_name(&self, name: &Name, is_owned: bool) -> Option<&Ban> {
        if self.shapes.is_empty() {
            return None;
        }
        let shapes = name.shapes().into_iter().filter(|_| !is_owned);
        let alike = shapes.filter_map(|shape| self.shapes.get(&shape));
        let mut names = std::iter::once(name).chain(alike);
        names.find_map(|name| self.all.get(&BanTarget::Name(name.clone())))
    }
}

fn words(ban: &Ban) -> String {
    let reason = ban.reason.as_ref().map(|it| format!("\n{it}"));
    let (kind, reason) = (&ban.kind, reason.unwrap_or_default());
    format!("The host has banned this {kind}.{reason}")
}

impl Hall {
    pub fn check_address(&self, address: IpAddr) -> Result<(), Refusal> {
        let bans = lock(&self.bans);
        (bans.on_address(address)).map_or(Ok(()), |ban| Err(Refusal::Banned(words(ban))))
    }

    /// The oldest first.
    pub fn list_bans(&self) -> Vec<Ban> {
        let mut all: Vec<Ban> = lock(&self.bans).all.values().cloned().collect();
        all.sort_by(|a, b| (&a.since, &a.target).cmp(&(&b.since, &b.target)));
        all
    }

    /// Banning again replaces the reason.
    pub async fn ban(&self, banned: BanTarget, reason: &str) -> Result<String> {
        let reason = bulletin(reason, 1).context("nothing was banned; cannot show the reason")?;
        let (kind, target, _turn) = (
            banned.kind(),
            banned.to_string(),
            self.ban_turn.lock().await,
        );
        let (old, room) = {
            let bans = lock(&self.bans);
            (bans.stored(&banned), bans.all.len() < MAX_BANS)
        };
        ensure!(
            room || !old.is_empty(),
            "a server holds at most {MAX_BANS} bans; `unban` some, or ban a whole network"
        );
        let stored = self.commit(Durability::Synced, move |batch| {
            old.iter().try_for_each(|old| batch.delete_ban(old))?;
            batch.insert_ban(kind, &target, Some(&*reason).filter(|it| !it.is_empty()))
        });
        let ban = stored.await?;
        let (why, mut said) = (words(&ban), format!("Banned the {kind} {banned}."));
        lock(&self.bans).insert(banned.clone(), ban);
        info!(kind, banned = %banned, "the host set a ban");
        let closed = match &banned {
            BanTarget::Network(network) => {
                self.dismiss_where(&why, |it| network.contains(&it.address))
            }
            BanTarget::Name(name) => {
                if !self.knows(name) {
                    said += " No player has it now. For a tournament's student, use `tournament remove`.";
                }
                self.end_banned_visits()
            }
        };
        if closed > 0 {
            said += &format!(" Closed {}.", count(closed, "connection"));
        }
        Ok(said)
    }

    /// Sends away everybody who could not come in now, look-alikes included, and counts them.
    fn end_banned_visits(&self) -> usize {
        let names: Vec<Name> = lock(&self.lobby).visits.keys().cloned().collect();
        let end_if_banned = |name: &&Name| {
            let mut lobby = lock(&self.lobby);
            let is_owned = lobby.keyring.protected(name).is_some();
            let why = lock(&self.bans).on_name(name, is_owned);
            let goes = why.is_some() && lobby.visits.contains_key(name);
            if goes {
                lobby.end_visit(self, name, why, now());
            }
            goes
        };
        names.iter().filter(end_if_banned).count()
    }

    pub async fn unban(&self, banned: BanTarget) -> Result<String> {
        let (kind, _turn) = (banned.kind(), self.ban_turn.lock().await);
        let wider = || match &banned {
            BanTarget::Network(it) => lock(&self.bans).on_address(it.addr()).cloned(),
            BanTarget::Name(it) => lock(&self.bans).ban_on_name(it, false).cloned(),
        };
        let stored = lock(&self.bans).stored(&banned);
        if stored.is_empty() {
            match wider() {
                Some(ban) => bail!("{banned} has no ban of its own, but {} has", ban.target),
                None => bail!("the {kind} {banned} is not banned; `boomhall bans` shows what is"),
            }
        }
        self.commit(Durability::Synced, move |batch| {
            stored.iter().try_for_each(|ban| batch.delete_ban(ban))
        })
        .await?;
        lock(&self.bans).remove(&banned);
        info!(kind, banned = %banned, "the host lifted a ban");
        let still = wider().map(|ban| format!(" The ban on {} still holds.", ban.target));
        let still = still.unwrap_or_default();
        Ok(format!("Lifted the ban on the {kind} {banned}.{still}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::name;

    fn bans(targets: &[&str]) -> Bans {
        let ban = |target: &&str| Ban {
            kind: BanTarget::parse(target, false).unwrap().kind().into(),
            target: target.to_string(),
            reason: None,
            since: String::new(),
        };
        Bans::load(targets.iter().map(ban).collect())
    }

    #[test]
    fn a_target_is_read_as_people_copy_it() {
        for (typed, kind, shown) in [
            (" 192.0.2.7:51234 ", "address", "192.0.2.7"),
            ("::ffff:192.0.2.7", "address", "192.0.2.7"),
            ("::ffff:192.0.2.7/128", "address", "192.0.2.7"),
            ("::ffff:c000:207/120", "address", "192.0.2.0/24"),
            ("192.0.2.7/24", "address", "192.0.2.0/24"),
            ("[2001:DB8::5]:80", "address", "2001:db8::/64"),
            ("[::1]", "address", "::1/128"),
            ("J. R.", "name", "J. R."),
            ("42", "name", "42"),
        ] {
            let banned = BanTarget::parse(typed, false).unwrap();
            assert_eq!((banned.kind(), &*banned.to_string()), (kind, shown));
            assert_eq!(BanTarget::parse(shown, false).unwrap(), banned);
        }
        for slip in [
            "192.0.2.256",
            "192.0.2",
            "192.0.2.*",
            "192.0.2.0/33",
            "::ffff:192.0.2.0/24",
        ] {
            let error = BanTarget::parse(slip, false).unwrap_err().to_string();
            assert!(error.contains("is no address"), "{error}");
        }
        assert_eq!(BanTarget::parse("1.2.3.4", true).unwrap().kind(), "name");
    }

    #[test]
    fn a_ban_covers_its_network_and_no_more() {
        let mut bans = bans(&["192.0.2.0/28", "198.51.100.7", "2001:db8::1"]);
        let banned = |bans: &Bans, it: &str| bans.on_address(it.parse().unwrap()).is_some();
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
        let banned = |typed, is_owned| bans.on_name(&name(typed), is_owned).is_some();
        assert!(banned("BOB", true) && banned("B0b", false));
        assert!(!banned("B0b", true) && !banned("Bobby", false));
    }
}
