//! `protect`, which gives a name a key, and `protect ssh`, which ties public keys to it.

use super::command::tidy;
use super::pages::Page;
use super::refusal::Code;
use super::{Next, welcome};
use crate::hall::{MAX_SSH_KEYS, ProtectError, SshKey, SshKeyError};
use crate::screen::{Message, count};
use crate::session::link::Pass;

const HOW: &str = "Type protect ssh, and paste the line from a file like ~/.ssh/id_ed25519.pub";
const NOT_SAVED: &str = "No key could be saved, so nothing has changed. Tell the host.";

pub(super) fn with_key(pass: &Pass, anew: bool) -> Next {
    if pass.is_protected() && !anew {
        let why = "Your name is protected already. For another key, type: protect new";
        return Code::AlreadyProtected.refuse(why);
    }
    let key = pass.protect();
    Next::wait(async {
        match key.await {
            Ok(key) => Next::Open(Page::key(key)),
            Err(ProtectError::Guest) => Code::NameRequired
                .refuse("A guest has no name to protect. Connect again, and give one."),
            Err(ProtectError::LookAlike(other)) => welcome::look_alike(&other),
            Err(ProtectError::TooMany) => Code::StorageFailed
                .refuse("Too many new names want a key. Play a run of 10 seconds or more first."),
            Err(ProtectError::NotSaved) => Code::StorageFailed.refuse(NOT_SAVED),
        }
    })
}

/// `typed` is the whole line as it was typed, as case matters in a public key.
pub(super) fn with_ssh(typed: &str, pass: &Pass) -> Next {
    let key = match (&*tidy(typed), SshKey::find(typed)) {
        ("protect ssh", _) => {
            let tied = pass
                .name()
                .map_or(0, |name| pass.hall().players.ssh_keys(name).len());
            let tied = count(tied, "SSH key");
            let text = format!("Your name has {tied}. To untie all, type: protect ssh off\n{HOW}");
            return Next::Stay(Message::plain(text));
        }
        ("protect ssh off", _) => None,
        (line, None) if line.contains("private key") => {
            return Code::BadRequest.refuse(format!("Never paste a private key.\n{HOW}"));
        }
        (_, None) => return Code::BadRequest.refuse(format!("That is no public key.\n{HOW}")),
        (_, key) => key,
    };
    let tied = pass.change_ssh_keys(key);
    Next::wait(async move {
        match (tied.await, key) {
            (Ok(()), Some(key)) => Next::Stay(Message::good(format!(
                "Over SSH, this public key now opens your name:\n{key}"
            ))),
            (Ok(()), None) => Next::Stay(Message::plain("No SSH key opens your name now.")),
            (Err(SshKeyError::NotProtected), _) => Code::NotAllowed
                .refuse("Only a protected name can have an SSH key. First type: protect"),
            (Err(SshKeyError::TooMany), _) => Code::NotAllowed.refuse(format!(
                "A name has at most {MAX_SSH_KEYS} SSH keys. To untie all, type: protect ssh off"
            )),
            (Err(SshKeyError::NotSaved), _) => Code::StorageFailed.refuse(NOT_SAVED),
        }
    })
}
