//! The keys that protect names, and the public keys that open those over SSH.

use std::fmt;

use russh::keys::ssh_key::Fingerprint;
use russh::keys::{Algorithm, HashAlg, PublicKey};
use sha2::{Digest, Sha256};

use crate::hall::alphabet::Alphabet;

/// Crockford's base 32, which lacks the letters that pass for digits.
const ALPHABET: Alphabet = Alphabet {
    symbols: b"0123456789ABCDEFGHJKMNPQRSTVWXYZ",
    misread: &[(b'O', b'0'), (b'I', b'1'), (b'L', b'1')],
};
const GROUP: usize = 4;

pub type KeyHash = [u8; 32];

/// 80 random bits. It has no `Debug`, so that it cannot end up in the log.
#[derive(Clone, PartialEq, Eq)]
pub struct NameKey([u8; Self::LEN]);

impl NameKey {
    pub const LEN: usize = 16;

    pub fn random() -> Self {
        Self(ALPHABET.random())
    }

    /// Reads a key as people copy it, also with a label such as `Key:` before it.
    pub fn parse(typed: &str) -> Option<Self> {
        ALPHABET.parse(typed.rsplit(':').next()?).map(Self)
    }

    /// A key is too long to guess, so a fast hash with no salt is enough, and
    /// checking one costs the server nothing.
    pub(super) fn hash(&self) -> KeyHash {
        Sha256::digest(self.0).into()
    }
}

impl fmt::Display for NameKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups: Vec<_> = self.0.chunks(GROUP).map(String::from_utf8_lossy).collect();
        f.write_str(&groups.join("-"))
    }
}

/// A public key, by its SHA-256 fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SshKey(pub(super) [u8; 32]);

impl SshKey {
    pub fn of(key: &PublicKey) -> Option<Self> {
        key.fingerprint(HashAlg::Sha256).sha256().map(Self)
    }

    /// Finds the content of a `.pub` file in a line, whatever stands around it.
    pub fn find(line: &str) -> Option<PublicKey> {
        let is_foreign = |c: char| !c.is_ascii_graphic() || "\"'`".contains(c);
        let words: Vec<_> = line.split(is_foreign).filter(|w| !w.is_empty()).collect();
        let mut pairs = words.windows(2).map(|pair| pair.join(" "));
        pairs.find_map(|pair| PublicKey::from_openssh(&pair).ok())
    }

    /// Like [`Self::of`], but only for a key whose signatures the SSH port can check.
    pub fn usable(key: &PublicKey) -> Option<Self> {
        use Algorithm::{Ecdsa, Ed25519, Rsa, SkEcdsaSha2NistP256, SkEd25519};
        let is_known = matches!(
            key.algorithm(),
            Ed25519 | Ecdsa { .. } | Rsa { .. } | SkEd25519 | SkEcdsaSha2NistP256
        );
        Self::of(key).filter(|_| is_known)
    }
}

/// As `ssh-keygen -l` shows it.
impl fmt::Display for SshKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Fingerprint::Sha256(self.0).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_key_is_read_as_people_copy_it() {
        for typed in [
            "01AB-CDEF-GHJK-1XYZ",
            " 01abcdefghjk1xyz\t",
            "oIab cdef ghjk lxyz",
            "Key: \"01AB\u{2013}CDEF\u{2011}GHJK\u{a0}1XYZ\".",
            "\u{feff}０１ＡＢ－CDEF-GHJK-1XYZ",
        ] {
            let key = NameKey::parse(typed).expect(typed);
            assert_eq!(key.to_string(), "01AB-CDEF-GHJK-1XYZ");
        }
        for typed in [
            "",
            "01AB-CDEF-GHJK-1XY",
            "01AB-CDEF-GHJK-1XYZZ",
            "U1AB-CDEF-GHJK-1XYZ",
        ] {
            assert!(NameKey::parse(typed).is_none(), "{typed}");
        }
    }

    #[test]
    fn the_stored_hash_is_the_sha_256_of_the_symbols() {
        let hash = NameKey::parse("01ab-cdef-ghjk-1xyz").unwrap().hash();
        assert_eq!(hash[..4], [0xdb, 0xa9, 0x52, 0x58]);
    }

    #[test]
    fn every_place_of_a_key_takes_every_symbol() {
        let keys = (0..2000).map(|_| NameKey::random());
        let seen: HashSet<_> = keys.flat_map(|key| key.0.into_iter().enumerate()).collect();
        assert_eq!(seen.len(), 16 * 32);
    }
}
