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
pub use pass::{Entrant, RoomHandle, RoomView};
pub use room::GRACE;

use self::room::Room;
use super::PlayerHandle;
use crate::games::Kind;
use crate::util::{lock, now};

pub const MAX_ROOMS: usize = 2_000;

/// Rooms that are only kept for players whose connections have dropped. They cost nobody a
/// connection, so a loop of connecting and dropping could otherwise take every room.
const MAX_DESERTED: usize = 200;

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

impl PlayerHandle {
    /// Makes a room for battles of a kind, and takes its first corner.
    pub fn open_room(&self, kind: Kind) -> Result<RoomHandle, RoomError> {
        let mut rooms = lock(&self.hall().rooms);
        make_room(&mut rooms);
        let mut codes =
            std::iter::repeat_with(RoomCode::random).take_while(|_| rooms.len() < MAX_ROOMS);
        let code = (codes.find(|code| !rooms.contains_key(code))).ok_or(RoomError::TooMany)?;
        let room = Room::new(code, kind);
        let pass = self.enter(&room)?;
        rooms.insert(code, Arc::clone(&room));
        tokio::spawn(room.keep(Arc::clone(self.hall())));
        Ok(pass)
    }

    pub fn join_room(&self, code: RoomCode, has_keys: bool) -> Result<RoomHandle, RoomError> {
        match lock(&self.hall().rooms).get(&code) {
            None => Err(RoomError::Unknown),
            Some(_) if !has_keys => Err(RoomError::NoKeys),
            Some(room) => self.enter(room),
        }
    }

    /// Takes the corner that is being kept for this name, if there is one.
    pub fn rejoin_room(&self) -> Option<RoomHandle> {
        let name = self.name()?;
        let rooms = lock(&self.hall().rooms);
        let room = rooms.values().find(|room| room.state().awaits(name))?;
        self.enter(room).ok()
    }

    fn enter(&self, room: &Arc<Room>) -> Result<RoomHandle, RoomError> {
        let slot = room.state().admit(&self.visit)?;
        Ok(RoomHandle {
            hall: Arc::clone(self.hall()),
            room: Arc::clone(room),
            visit: Arc::clone(&self.visit),
            slot,
        })
    }
}

/// Closes a deserted room if there are too many, or no other is left. Those with the fewest
/// players go first, and of those the one that has been deserted longest.
fn make_room(rooms: &mut Rooms) {
    if rooms.len() < MAX_DESERTED {
        return;
    }
    let deserted = (rooms.values()).filter_map(|room| Some((room.state().deserted()?, room.code)));
    let deserted: Vec<_> = deserted.collect();
    if (deserted.len() >= MAX_DESERTED || rooms.len() >= MAX_ROOMS)
        && let Some((_, code)) = deserted.iter().min_by_key(|(worth, _)| worth)
        && let Some(room) = rooms.remove(code)
    {
        room.close(now());
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::config::Limits;
    use crate::games::{Difficulty, GameId};
    use crate::hall::Hall;
    use crate::testing::hall;

    fn open(hall: &Arc<Hall>) -> Result<RoomHandle, RoomError> {
        let kind = GameId::all().find_map(|game| game.battle(Difficulty::Beginner));
        hall.enter_as_guest(now()).open_room(kind.unwrap())
    }

    fn join(hall: &Arc<Hall>, code: RoomCode) -> Result<RoomHandle, RoomError> {
        hall.enter_as_guest(now()).join_room(code, true)
    }

    #[tokio::test(start_paused = true)]
    async fn a_loop_of_dropped_connections_takes_nobodys_room() {
        let (hall, _folder) = hall(Limits::default());
        let (alone, friends) = (open(&hall).unwrap(), open(&hall).unwrap());
        let codes = [&alone, &friends].map(|room| room.look().code);
        drop((join(&hall, codes[1]).unwrap(), friends));
        for _ in 0..2 * MAX_ROOMS {
            drop(open(&hall).unwrap());
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        assert_eq!(lock(&hall.rooms).len(), MAX_DESERTED + 1);
        assert!(codes.iter().all(|&code| join(&hall, code).is_ok()));
        let tasks = tokio::runtime::Handle::current()
            .metrics()
            .num_alive_tasks();
        assert_eq!(tasks, MAX_DESERTED + 1);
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
