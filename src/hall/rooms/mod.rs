//! Rooms, where players and computers meet for battles or for races.
//!
//! Each room has a task of its own, which runs a battle's ticks or a race's computers and only
//! marks the players' mailboxes. So no player can hold it up.

mod battles;
mod class_room;
mod handle;
mod members;
mod race;
mod races;
mod room;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

pub use battles::BattleRoomView;
pub use class_room::{ClassRoom, RaceCommand};
pub use handle::{RoomHandle, RoomView};
pub use members::MemberView;
pub(super) use members::Student;
pub use race::RacerResult;
pub use races::{MAX_COMPUTERS, RaceRoomView, RaceView, RacerView};
pub use room::GRACE;

use self::members::Person;
use self::room::Room;
use super::alphabet::Alphabet;
use super::{PlayerHandle, Runs};
use crate::games::Kind;
use crate::store::Store;
use crate::util::{lock, now};

pub const MAX_ROOMS: usize = 2_000;

/// The most rooms that are only kept for players whose connections have dropped. They cost nobody a
/// connection, so a loop of connecting and dropping could otherwise take every room.
const MAX_DESERTED: usize = 200;

pub struct Rooms {
    store: Arc<Store>,
    runs: Arc<Runs>,
    by_code: Mutex<HashMap<RoomCode, Arc<Room>>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum RoomError {
    Unknown,
    /// With the number of its slots.
    Full(usize),
    TooManyComputers,
    /// The server has no place for another room.
    TooMany,
    /// The client cannot play in real time.
    NoKeys,
}

impl Rooms {
    pub(super) fn new(store: &Arc<Store>, runs: &Arc<Runs>) -> Arc<Self> {
        Arc::new(Self {
            store: Arc::clone(store),
            runs: Arc::clone(runs),
            by_code: Mutex::default(),
        })
    }

    /// Makes a room for battles or races of a kind, and gives the player its first slot.
    pub fn open(
        self: &Arc<Self>,
        player: &PlayerHandle,
        kind: Kind,
    ) -> Result<RoomHandle, RoomError> {
        let mut rooms = lock(&self.by_code);
        close_a_deserted_room(&mut rooms);
        let mut codes =
            std::iter::repeat_with(RoomCode::random).take_while(|_| rooms.len() < MAX_ROOMS);
        let code = (codes.find(|code| !rooms.contains_key(code))).ok_or(RoomError::TooMany)?;
        let room = Room::new(code, kind, &self.store, &self.runs);
        let handle = RoomHandle::enter(&room, person(player))?;
        rooms.insert(code, Arc::clone(&room));
        tokio::spawn(Arc::clone(self).run_room(room));
        Ok(handle)
    }

    pub fn join(
        &self,
        player: &PlayerHandle,
        code: RoomCode,
        has_keys: bool,
    ) -> Result<RoomHandle, RoomError> {
        match lock(&self.by_code).get(&code) {
            None => Err(RoomError::Unknown),
            Some(room) if !has_keys && room.state().kind.is_real_time() => Err(RoomError::NoKeys),
            Some(room) => RoomHandle::enter(room, person(player)),
        }
    }

    /// The kind of what the room with a code plays next, if there is such a room.
    pub fn kind_of(&self, code: RoomCode) -> Option<Kind> {
        Some(lock(&self.by_code).get(&code)?.state().kind)
    }

    /// Takes the slot that is being kept for the player, if there is one that their client can play in.
    pub fn rejoin(&self, player: &PlayerHandle, has_keys: bool) -> Option<RoomHandle> {
        let (rooms, person) = (lock(&self.by_code), person(player));
        let room = rooms.values().find(|room| {
            let state = room.state();
            state.members.slot_of(&person).is_some() && (has_keys || !state.kind.is_real_time())
        })?;
        RoomHandle::enter(room, person).ok()
    }

    /// Returns once the list of rooms can be locked.
    pub(super) fn probe_lock(&self) {
        drop(lock(&self.by_code));
    }

    async fn run_room(self: Arc<Self>, room: Arc<Room>) {
        room.run().await;
        let mut rooms = lock(&self.by_code);
        // The code of a room that was closed early may be another's by now.
        if (rooms.get(&room.code)).is_some_and(|listed| Arc::ptr_eq(listed, &room)) {
            rooms.remove(&room.code);
        }
    }
}

fn person(player: &PlayerHandle) -> Person {
    Person::Player(Arc::clone(&player.player))
}

/// Closes a deserted room if there are too many of those, or no code is left. Those with the
/// fewest players go first, and of those the one that has been deserted longest.
fn close_a_deserted_room(rooms: &mut HashMap<RoomCode, Arc<Room>>) {
    if rooms.len() < MAX_DESERTED {
        return;
    }
    let deserted =
        (rooms.values()).filter_map(|room| Some((room.state().members.deserted()?, room.code)));
    let deserted: Vec<_> = deserted.collect();
    if (deserted.len() >= MAX_DESERTED || rooms.len() >= MAX_ROOMS)
        && let Some((_, code)) = deserted.iter().min_by_key(|(worth, _)| worth)
        && let Some(room) = rooms.remove(code)
    {
        room.change(|state| state.close(now()));
    }
}

/// With no vowel, a code spells no word, so it is never a command or a difficulty.
const ALPHABET: Alphabet = Alphabet {
    symbols: b"BCDFGHJKMNPQRSTVWXZ",
    misread: &[],
};

/// A code is short enough to call across a classroom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RoomCode([u8; Self::LEN]);

impl RoomCode {
    pub const LEN: usize = 4;

    fn random() -> Self {
        Self(ALPHABET.random())
    }

    /// The address that leads a browser into the room. `site` is the start of the pages' addresses.
    pub fn link(self, site: &str) -> String {
        format!("{site}/?room={self}")
    }

    pub fn parse(typed: &str) -> Option<Self> {
        ALPHABET.parse(typed).map(Self)
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::config::Limits;
    use crate::games::{Difficulty, GameId};
    use crate::hall::Hall;
    use crate::testing::{connect, hall};

    fn open(hall: &Arc<Hall>) -> Result<RoomHandle, RoomError> {
        let kind = GameId::all().find_map(|game| game.battle(Difficulty::Beginner));
        let guest = hall.players.enter_as_guest(&connect(hall), now());
        hall.rooms.open(&guest, kind.unwrap())
    }

    fn join(hall: &Arc<Hall>, code: RoomCode) -> Result<RoomHandle, RoomError> {
        let guest = hall.players.enter_as_guest(&connect(hall), now());
        hall.rooms.join(&guest, code, true)
    }

    #[tokio::test(start_paused = true)]
    async fn a_loop_of_dropped_connections_takes_nobodys_room() {
        let (hall, _folder) = hall(Limits::default());
        let (alone, friends) = (open(&hall).unwrap(), open(&hall).unwrap());
        let codes = [&alone, &friends].map(|room| room.code().unwrap());
        drop((join(&hall, codes[1]).unwrap(), friends));
        for _ in 0..2 * MAX_ROOMS {
            drop(open(&hall).unwrap());
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        assert_eq!(lock(&hall.rooms.by_code).len(), MAX_DESERTED + 1);
        assert!(codes.iter().all(|&code| join(&hall, code).is_ok()));
        let metrics = tokio::runtime::Handle::current().metrics();
        assert_eq!(metrics.num_alive_tasks(), MAX_DESERTED + 1);
    }

    #[tokio::test(start_paused = true)]
    async fn the_rooms_run_out_only_when_somebody_is_in_each() {
        let (hall, _folder) = hall(Limits::default());
        let mut rooms: Vec<_> = std::iter::from_fn(|| open(&hall).ok()).collect();
        assert_eq!(rooms.len(), MAX_ROOMS);
        rooms.pop();
        assert!(open(&hall).is_ok());
    }
}
