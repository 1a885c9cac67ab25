//! Rooms, where up to four players and computers meet for battles.
//!
//! Each room has a task of its own, which runs the ticks and only rings the
//! players' bells. So no player can hold it up.

mod code;
mod pass;
mod room;

use std::collections::HashMap;
use std::sync::Arc;

pub use code::RoomCode;
pub use pass::{Entrant, RoomPass, RoomView};
pub use room::GRACE;

use self::room::Room;
use super::Pass;
use crate::games::Kind;
use crate::util::lock;

pub const MAX_ROOMS: usize = 2_000;

pub(super) type Rooms = HashMap<RoomCode, Arc<Room>>;

#[derive(Debug, PartialEq, Eq)]
pub enum RoomError {
    Unknown,
    Full,
    /// The server has no place for another room.
    TooMany,
    /// The client cannot play in real time.
    NoKeys,
}

impl Pass {
    /// Makes a room for battles of a kind, and takes its first corner.
    pub fn open_room(&self, kind: Kind) -> Result<RoomPass, RoomError> {
        let mut rooms = lock(&self.hall().rooms);
        let mut codes =
            std::iter::repeat_with(RoomCode::random).take_while(|_| rooms.len() < MAX_ROOMS);
        let code = (codes.find(|code| !rooms.contains_key(code))).ok_or(RoomError::TooMany)?;
        let room = Room::new(code, kind);
        let pass = self.enter(&room)?;
        rooms.insert(code, Arc::clone(&room));
        tokio::spawn(room.keep(Arc::clone(self.hall())));
        Ok(pass)
    }

    pub fn join_room(&self, code: RoomCode, has_keys: bool) -> Result<RoomPass, RoomError> {
        match lock(&self.hall().rooms).get(&code) {
            None => Err(RoomError::Unknown),
            Some(_) if !has_keys => Err(RoomError::NoKeys),
            Some(room) => self.enter(room),
        }
    }

    /// Takes the corner that is being kept for this name, if there is one.
    pub fn rejoin_room(&self) -> Option<RoomPass> {
        let name = self.name()?;
        let rooms = lock(&self.hall().rooms);
        let room = rooms.values().find(|room| room.state().awaits(name))?;
        self.enter(room).ok()
    }

    fn enter(&self, room: &Arc<Room>) -> Result<RoomPass, RoomError> {
        let slot = room.state().admit(&self.visit)?;
        Ok(RoomPass {
            hall: Arc::clone(self.hall()),
            room: Arc::clone(room),
            visit: Arc::clone(&self.visit),
            slot,
        })
    }
}
