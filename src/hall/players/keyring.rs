//! The protected names.

use std::collections::{HashMap, HashSet};

use subtle::ConstantTimeEq;

use super::key::SshKey;
use super::key::{KeyHash, NameKey};
use crate::hall::name::Name;
use crate::store::Database;

#[derive(Default)]
pub(super) struct Keyring {
    keys: HashMap<Name, KeyHash>,
    hashes: HashSet<KeyHash>,
    /// The names by each of their [`Name::shapes`].
    shapes: HashMap<String, Vec<Name>>,
    /// A name's public keys are removed when its key is replaced.
    ssh: HashMap<Name, Vec<SshKey>>,
}

impl Keyring {
    pub fn load(database: &Database) -> rusqlite::Result<Self> {
        let mut keyring = Self::default();
        database.keys(|player, hash| keyring.insert(Name::from_player(player), hash))?;
        database.ssh_keys(|player, fingerprint| {
            let keys = keyring.ssh.entry(Name::from_player(player)).or_default();
            keys.push(SshKey(fingerprint));
        })?;
        Ok(keyring)
    }

    pub fn insert(&mut self, name: Name, hash: KeyHash) {
        self.remove(&name);
        for shape in name.shapes() {
            self.shapes.entry(shape).or_default().push(name.clone());
        }
        self.hashes.insert(hash);
        self.keys.insert(name, hash);
    }

    pub fn remove(&mut self, name: &Name) -> Option<KeyHash> {
        let (name, hash) = self.keys.remove_entry(name)?;
        self.hashes.remove(&hash);
        self.ssh.remove(&name);
        for shape in name.shapes() {
            let mut alike = self.shapes.remove(&shape).unwrap_or_default();
            alike.retain(|other| *other != name);
            if !alike.is_empty() {
                self.shapes.insert(shape, alike);
            }
        }
        Some(hash)
    }

    pub fn rename(&mut self, old: &Name, new: &Name) {
        let ssh_keys = self.ssh_keys(old).into();
        if let Some(hash) = self.remove(old) {
            self.insert(new.clone(), hash);
            self.set_ssh_keys(new.clone(), ssh_keys);
        }
    }

    pub fn set_ssh_keys(&mut self, name: Name, keys: Vec<SshKey>) {
        self.ssh.insert(name, keys);
    }

    pub fn ssh_keys(&self, name: &Name) -> &[SshKey] {
        self.ssh.get(name).map_or(&[], Vec::as_slice)
    }

    /// The name as its owner spells it, if it is protected.
    pub fn protected(&self, name: &Name) -> Option<&Name> {
        self.keys.get_key_value(name).map(|(name, _)| name)
    }

    pub fn is_protected(&self, name: &Name) -> bool {
        self.keys.contains_key(name)
    }

    pub fn opens(&self, name: &Name, key: &NameKey) -> bool {
        let hash = self.keys.get(name);
        hash.is_some_and(|hash| hash.ct_eq(&key.hash()).into())
    }

    /// Whether this is any name's key.
    pub fn holds(&self, key: &NameKey) -> bool {
        self.hashes.contains(&key.hash())
    }

    /// The other protected names that this one could be taken for.
    pub fn look_alikes(&self, name: &Name) -> impl Iterator<Item = &Name> {
        let shapes = name.shapes().into_iter();
        let alike = shapes.filter_map(|shape| self.shapes.get(&shape)).flatten();
        alike.filter(move |other| *other != name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::name;

    fn looks_like(protected: &str, typed: &str) -> bool {
        let (mut keyring, typed) = (Keyring::default(), name(typed));
        keyring.insert(name(protected), [1; 32]);
        let alike = keyring.look_alikes(&typed).next().is_some();
        keyring.remove(&name(&protected.to_uppercase()));
        assert!(keyring.shapes.is_empty() && keyring.hashes.is_empty());
        alike
    }

    #[test]
    fn look_alikes_are_found_in_any_case() {
        for (protected, typed) in [
            ("ada", "\u{430}da"),
            ("ada", "\u{391}DA"),
            ("Ada", "\u{410}\u{501}\u{430}"),
            ("bob", "\u{412}\u{41e}\u{412}"),
            ("\u{412}\u{41e}\u{412}\u{410}", "BOBA"),
            ("Bob", "B0b"),
            ("Alice", "AIice"),
            ("alice", "A1ice"),
            ("Ian", "lan"),
            ("Tom", "Torn"),
            ("José", "J\u{43e}sé"),
        ] {
            assert!(looks_like(protected, typed), "{protected} and {typed}");
        }
    }

    #[test]
    fn different_names_stay_free() {
        for (protected, typed) in [
            ("ada", "ADA"),
            ("ada", "ada2"),
            ("ada", "adam"),
            ("José", "Jose"),
            ("Ali", "All"),
            ("李雷", "李蕾"),
        ] {
            assert!(!looks_like(protected, typed), "{protected} and {typed}");
        }
    }
}
