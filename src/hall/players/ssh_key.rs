//! The public keys that open a protected name over SSH.

use std::fmt;

use russh::keys::ssh_key::Fingerprint;
use russh::keys::{HashAlg, PublicKey};

/// A public key, by its SHA-256 fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SshKey(pub(super) [u8; 32]);

impl SshKey {
    pub fn of(key: &PublicKey) -> Option<Self> {
        key.fingerprint(HashAlg::Sha256).sha256().map(Self)
    }

    /// Finds the content of a `.pub` file in a line, whatever stands around it.
    pub fn find(line: &str) -> Option<Self> {
        let is_foreign = |c: char| !c.is_ascii_graphic() || "\"'`".contains(c);
        let words: Vec<_> = line.split(is_foreign).filter(|w| !w.is_empty()).collect();
        let mut pairs = words.windows(2).map(|pair| pair.join(" "));
        Self::of(&pairs.find_map(|pair| PublicKey::from_openssh(&pair).ok())?)
    }
}

/// As `ssh-keygen -l` shows it.
impl fmt::Display for SshKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Fingerprint::Sha256(self.0).fmt(f)
    }
}
