//! The key by which clients know this server.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use russh::keys::PrivateKey;
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::Ed25519Keypair;

use crate::files::{Draft, PRIVATE, folder_of};

const FILE: &str = "ssh_host_ed25519_key";

/// A damaged key is never replaced, as every client would then warn of an impostor.
pub fn load_or_make(folder: &Path) -> Result<PrivateKey> {
    let path = folder.join(FILE);
    let key = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let failed = || format!("cannot write the SSH host key {}", path.display());
            return make(&path).with_context(failed);
        }
        read => read.map_err(Into::into).and_then(|bytes| parse(&bytes)),
    };
    key.with_context(|| {
        let path = path.display();
        format!("cannot read the SSH host key {path}; restore it, or delete it to get a new one")
    })
}

/// Tolerates the byte-order mark, line ends and spaces that an editor may add to a copied key.
fn parse(bytes: &[u8]) -> Result<PrivateKey> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let lines = text.split(['\r', '\n']).map(str::trim);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let key = PrivateKey::from_openssh(lines.join("\n"))?;
    ensure!(!key.is_encrypted(), "it has a passphrase");
    Ok(key)
}

fn make(path: &Path) -> Result<PrivateKey> {
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&rand::random()));
    let draft = Draft::new(folder_of(path), PRIVATE)?;
    (draft.file()).write_all(key.to_openssh(LineEnding::LF)?.as_bytes())?;
    draft.place(path)?;
    Ok(key)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn the_key_is_private_and_kept_and_a_damaged_one_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE);
        let key = load_or_make(folder.path()).unwrap();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let text = fs::read_to_string(&path).unwrap();
        for saved in [
            text.clone(),
            format!("\u{feff}\n{}", text.replace('\n', " \r\n")),
        ] {
            fs::write(&path, saved).unwrap();
            assert_eq!(load_or_make(folder.path()).unwrap(), key);
        }
        fs::write(&path, &text[..99]).unwrap();
        let error = load_or_make(folder.path()).unwrap_err().to_string();
        assert!(error.contains(FILE), "{error}");
        assert!(error.contains("restore it"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text[..99]);
    }
}
