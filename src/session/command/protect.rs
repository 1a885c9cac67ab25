//! `protect`, which gives a name a key, and `protect ssh`, which ties public keys to it.

use super::login::look_alike;
use super::words::tidy;
use super::{Effect, ErrorCode, Result, State};
use crate::hall::{MAX_SSH_KEYS, ProtectError, SshKey, SshKeyError};
use crate::screen::{Message, count};
use crate::session::error::CommandError;
use crate::session::page::{Content, Page};

const HOW: &str = "Type protect ssh, and paste the line from a file like ~/.ssh/id_ed25519.pub";
const NO_NAME: &str = "\
A guest has no name to protect.
To take one and keep your run, type it like: name Ada";
const NOT_SAVED: &str = "No key could be saved, so nothing has changed. Tell the host.";

pub fn with_key(anew: bool, state: &mut State) -> Result<Effect> {
    let player = state.role.require_player()?;
    if player.is_protected() && !anew {
        let why = "Your name is protected already. For another key, type: protect new";
        return ErrorCode::AlreadyProtected.refuse(why);
    }
    Ok(Effect::wait(player.protect(), |key, state| match key {
        Ok(key) => Ok(state.open(Page::new(Content::Key(key)))),
        Err(ProtectError::Guest) => ErrorCode::NameRequired.refuse(NO_NAME),
        Err(ProtectError::LookAlike(other)) => look_alike(&other),
        Err(ProtectError::TooMany) => ErrorCode::StorageFailed
            .refuse("Too many new names want a key. Play a run of 10 seconds or more first."),
        Err(ProtectError::NotSaved) => ErrorCode::StorageFailed.refuse(NOT_SAVED),
    }))
}

/// Only the connection that was given the key, or gave it, has it to show.
pub fn show_key(state: &mut State) -> Result<Effect> {
    let player = state.role.require_player()?;
    match (player.is_protected(), player.key()) {
        (true, Some(key)) => Ok(state.open(Page::new(Content::Key(key)))),
        (true, None) => ErrorCode::NotAllowed
            .refuse("The server cannot show your key. For a new one, type: protect new"),
        (false, _) => ErrorCode::NotAllowed.refuse("You have no key. To get one, type: protect"),
    }
}

/// `typed` is the whole line as it was typed, as case matters in a public key.
pub fn with_ssh(typed: &str, state: &mut State) -> Result<Effect> {
    let player = state.role.require_player()?;
    let key = match (&*tidy(typed), SshKey::find(typed)) {
        ("protect ssh", _) => {
            let keys = (player.name()).map_or(0, |name| state.hall.players.ssh_keys(name).len());
            let keys = count(keys, "SSH key");
            let text = format!("Your name has {keys}. To untie all, type: protect ssh off\n{HOW}");
            return Ok(state.answer(Message::plain(text)));
        }
        ("protect ssh off", _) => None,
        (line, None) if line.contains("private key") => {
            return ErrorCode::BadRequest.refuse(format!("Never paste a private key.\n{HOW}"));
        }
        (_, None) => return ErrorCode::BadRequest.refuse(format!("That is no public key.\n{HOW}")),
        (_, Some(key)) => Some(SshKey::usable(&key).ok_or_else(|| {
            ErrorCode::BadRequest.error(
                "The server takes no key of that kind. Make another with: ssh-keygen -t ed25519",
            )
        })?),
    };
    let changed = player.change_ssh_keys(key);
    Ok(Effect::wait(changed, move |result, state| {
        result.map_err(explain)?;
        Ok(state.answer(match key {
            Some(key) => Message::good(format!(
                "Over SSH, this public key now opens your name:\n{key}"
            )),
            None => Message::plain("No SSH key opens your name now."),
        }))
    }))
}

fn explain(error: SshKeyError) -> CommandError {
    match error {
        SshKeyError::NotProtected => ErrorCode::NotAllowed
            .error("Only a protected name can have an SSH key. First type: protect"),
        SshKeyError::TooMany => ErrorCode::NotAllowed.error(format!(
            "A name has at most {MAX_SSH_KEYS} SSH keys. To untie all, type: protect ssh off"
        )),
        SshKeyError::NotSaved => ErrorCode::StorageFailed.error(NOT_SAVED),
    }
}
