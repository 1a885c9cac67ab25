//! Coming in under a name, or as a guest.

use std::time::Duration;

use tracing::info;

use super::join::{self, JoinRequest, NO_SUCH_SEAT};
use super::words::tidy;
use super::{Command, Effect, State, preferences, room, run, watch};
use crate::hall::tournament::Occupancy;
use crate::hall::{Denial, Hall, Name, NameKey, PlayerHandle, Proof};
use crate::screen::Message;
use crate::session::error::{ErrorCode, GUESS_DELAY, Result};
use crate::session::role::Role;
use crate::session::screen::{Screen, Welcome};
use crate::store::RunId;

/// Somebody who reconnects at once can arrive before their old connection's end does, so a name
/// in use is tried again for a moment.
const RETRIES: usize = 6;
const RETRY_GAP: Duration = Duration::from_millis(50);

pub struct LoginRequest {
    /// As it was typed. An empty one is a guest's.
    pub name: String,
    pub proof: Option<Proof>,
    /// Whether a missing key is asked for. If not, that is a refusal.
    pub may_ask: bool,
}

/// Somebody who comes in with no question asked, as over SSH or on a page that reconnects.
pub enum Arrival {
    /// A seat's code is taken for a name too.
    Named(String, Option<Proof>),
    /// With the occupancy of a page that reconnects by itself.
    Code(String, Option<Occupancy>),
    /// With the handle of a guest who was on the page's last connection.
    Guest(Option<PlayerHandle>),
    /// The host, who may replay a tournament's run.
    HostReplay(RunId),
}

impl Arrival {
    pub(in crate::session) fn apply(self, state: &mut State) -> Result<Effect> {
        state.skipped_welcome = true;
        match self {
            Self::Code(code, resumed) => {
                let mut request = JoinRequest::typed(&code);
                request.resumed = resumed;
                request.apply(state)
            }
            Self::Named(code, _) if join::has_code(&code, &state.hall) => {
                JoinRequest::typed(&code).apply(state)
            }
            Self::Named(name, proof) => LoginRequest::typed(&name, proof).apply(state),
            Self::Guest(Some(mut guest)) => {
                guest.attach(&state.connection);
                Ok(admit(guest, state))
            }
            Self::Guest(None) => Ok(enter_as_guest(state)),
            Self::HostReplay(run) => {
                enter_as_guest(state);
                Ok(watch::open_replay(run, true, state))
            }
        }
    }
}

/// Reads the answer to the first screen's question.
pub fn parse(welcome: &Welcome, typed: &str) -> Command {
    let (name, proof) = match welcome {
        Welcome::Name => (typed, None),
        _ if tidy(typed).is_empty() => return Command::BackToName,
        Welcome::Key(name) => (name.as_str(), Some(Proof::Key(typed.into()))),
        Welcome::StudentName(code) => {
            return Command::Join(JoinRequest {
                code: Some(*code),
                name: Some(typed.trim().into()),
                ..JoinRequest::typed("")
            });
        }
    };
    Command::LogIn(LoginRequest::typed(name, proof))
}

impl LoginRequest {
    pub fn typed(name: &str, proof: Option<Proof>) -> Self {
        Self {
            name: name.into(),
            proof,
            may_ask: true,
        }
    }

    pub fn apply(self, state: &mut State) -> Result<Effect> {
        if !matches!(state.role, Role::Anonymous) {
            return ErrorCode::WrongState.refuse("A name has been given already.");
        } else if tidy(&self.name).is_empty() {
            return Ok(enter_as_guest(state));
        }
        self.log_in(state)
    }

    /// A player who is in already stays so if the name is refused.
    pub fn log_in(self, state: &mut State) -> Result<Effect> {
        // Everybody sees names, so none may look like a seat's code, unless it is stored already.
        let hall = &state.hall;
        if join::has_code(&self.name, hall) {
            return ErrorCode::BadName.refuse("That is a code. Join with it.");
        } else if hall.resembles_code(&self.name) && !is_known(&self.name, hall) {
            let why = format!("{NO_SUCH_SEAT} If it is a name, please choose another.");
            return ErrorCode::BadName.refuse(why);
        }
        match Name::parse(&self.name) {
            Ok(name) => self.try_name(name, RETRIES, state),
            Err(error) => ErrorCode::BadName.refuse(error.to_string()),
        }
    }

    fn try_name(self, name: Name, retries: usize, state: &mut State) -> Result<Effect> {
        let (players, now) = (&state.hall.players, state.now);
        let guest = state
            .role
            .player()
            .filter(|it| it.name().is_none() && !players.knows(&name));
        match players.enter(&state.connection, &name, self.proof.as_ref(), now) {
            Ok(player) if !state.is_at_welcome() => {
                guest.inspect(|guest| player.take_over_from(guest, now));
                Ok(go_on_as(player, state))
            }
            Ok(player) => Ok(admit(player, state)),
            Err(Denial::NeedsKey) if self.may_ask => {
                if !state.is_at_welcome() {
                    state.log_out();
                }
                Ok(state.show(Screen::Welcome(Welcome::Key(name)), Message::default()))
            }
            Err(Denial::NeedsKey) => {
                ErrorCode::KeyRequired.refuse("That name is protected. Give its key too.")
            }
            Err(Denial::WrongKey) => {
                info!(name = name.as_str(), "a wrong key was given");
                let why = match self.proof.as_ref().and_then(Proof::key) {
                    Some(_) => "That is the wrong key for this name.".into(),
                    None => format!("Wrong key: a key has {} letters and digits.", NameKey::LEN),
                };
                ErrorCode::WrongKey.refuse_at(state.now + GUESS_DELAY, why)
            }
            Err(Denial::LookAlike(other)) => look_alike(&other),
            Err(Denial::Banned(why)) => ErrorCode::Banned.refuse(why),
            Err(Denial::IsKey) => {
                ErrorCode::BadName.refuse("That is a key. Type the name first, and then its key.")
            }
            Err(Denial::InUse) if retries > 0 => {
                let retry = move |state: &mut State| self.try_name(name, retries - 1, state);
                Ok(state.delay(now + RETRY_GAP, retry))
            }
            Err(Denial::InUse) => {
                let free = players.suggest(&name, now);
                ErrorCode::NameInUse.refuse(format!(
                    "That name is in use. If that is you, wait a minute. Or try: {}",
                    free.as_ref().map_or("another", Name::as_str)
                ))
            }
        }
    }
}

pub fn enter_as_guest(state: &mut State) -> Effect {
    let players = &state.hall.players;
    admit(players.enter_as_guest(&state.connection, state.now), state)
}

/// Takes a player who has come in to their room or their run, or else to the menu.
pub fn admit(player: PlayerHandle, state: &mut State) -> Effect {
    let name = player.name().map_or("", Name::as_str);
    match name {
        "" => info!("a guest came in"),
        name => info!(name, "a player came in"),
    }
    let message = match Command::parse(name, &tidy(name), false, None) {
        Some(_) => Message::warning("That was taken as your name. As a command, it works now."),
        None => Message::default(),
    };
    (state.role, state.screen) = (Role::Player(player), Screen::menu(None));
    preferences::adopt(state);
    if let Some(address) = state.destination.take() {
        let opened = Command::Open(address).apply(state);
        return state.show_arrival(opened);
    } else if let Some(rejoined) = room::rejoin(state) {
        return rejoined;
    }
    let resumed = run::resume(None, state);
    let result = resumed.map(|resumed| resumed.unwrap_or_else(|| state.answer(message)));
    state.show_arrival(result)
}

/// Changes from one name to another. A player who was in a run is put into their latest.
fn go_on_as(player: PlayerHandle, state: &mut State) -> Effect {
    let (was_playing, is_protected) = (state.playing().is_some(), player.is_protected());
    let name = player.name().map_or("", Name::as_str);
    info!(name, "a player came in");
    let mut text = format!("You play as {name} now.");
    if !is_protected {
        text += " To keep the name to yourself, type: protect";
    }
    state.log_out();
    state.role = Role::Player(player);
    preferences::adopt(state);
    let resumed = was_playing.then(|| state.role.resume_practice(None, state.now).ok()?);
    let screen = (resumed.flatten()).map_or(Screen::menu(None), |run| Screen::playing(run, true));
    state.show(screen, Message::good(text))
}

pub fn back_to_name(state: &mut State) -> Effect {
    if matches!(state.screen, Screen::Welcome(Welcome::StudentName(_))) {
        state.log_out();
    }
    state.show(Screen::Welcome(Welcome::Name), Message::default())
}

/// Whether a text is the name of a player whom the server knows.
pub fn is_known(typed: &str, hall: &Hall) -> bool {
    Name::parse(typed).is_ok_and(|name| hall.players.knows(&name))
}

pub fn look_alike(protected: &Name) -> Result<Effect> {
    let why = format!("That name looks too much like {protected}, which is protected.");
    ErrorCode::NameLookalike.refuse(why)
}
