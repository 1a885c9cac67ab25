//! The screen of a player who is in a room for battles.

use std::sync::Arc;
use std::time::Instant;

use crate::hall::PlayerHandle;
use crate::hall::rooms::{BattleRoomView, MemberView, RoomHandle, RoomView};
use crate::screen::Message;

pub struct Room {
    pub handle: RoomHandle,
    /// The room as it was after the last input.
    pub view: BattleRoomView,
    /// The battle in the view can be watched through this player.
    is_watchable: bool,
}

impl Room {
    pub fn new(handle: RoomHandle, view: BattleRoomView) -> Box<Self> {
        Box::new(Self {
            view,
            handle,
            is_watchable: false,
        })
    }

    /// Looks at the room again, and returns its news. An empty message clears news that is stale.
    pub fn refresh(&mut self, player: &PlayerHandle, now: Instant) -> Option<Message> {
        let RoomView::Battles(view) = self.handle.view(true, now) else {
            return None;
        };
        let old = std::mem::replace(&mut self.view, view);
        let view = &self.view;
        let is_new = old.battle.as_ref().map(Arc::as_ptr) != view.battle.as_ref().map(Arc::as_ptr);
        self.is_watchable &= !is_new;
        if let Some(battle) = view.battle.as_ref().filter(|_| view.under_way)
            && !std::mem::replace(&mut self.is_watchable, true)
        {
            player.show_battle(battle, now);
        }
        if !view.under_way && old.under_way {
            player.unlist();
        }
        player.publish();
        let mut others = (0..view.members.len()).filter(|&slot| slot != view.slot);
        let news = others.find_map(|slot| news_of(&old.members[slot], &view.members[slot]));
        let has_moved_on = is_new || old.under_way != view.under_way;
        (news.map(Message::warning)).or(has_moved_on.then(Message::default))
    }
}

fn news_of(was: &Option<MemberView>, is: &Option<MemberView>) -> Option<String> {
    let [was, is] = [was, is].map(|slot| slot.as_ref().filter(|member| member.person));
    Some(match (was, is) {
        (None, Some(is)) => format!("{} has come in.", is.name),
        (Some(was), None) => format!("{} has left.", was.name),
        (Some(was), Some(is)) if is.away && !was.away => {
            format!("{} has lost the connection.", is.name)
        }
        (Some(was), Some(is)) if was.away && !is.away => format!("{} is back.", is.name),
        _ => return None,
    })
}
