//! The daily map's boards, and each player's streak.

use std::collections::HashMap;

use super::board::Board;
use crate::games::Day;
use crate::hall::name::Name;
use crate::store::{RunId, Summary};

/// The days in a row on which a name has finished the daily map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streak {
    pub days: usize,
    pub last_day: Day,
    pub last_run: RunId,
}

#[derive(Debug, Default)]
pub(super) struct Daily {
    /// The latest day that has a result.
    day: Day,
    /// That day's board for people, and the one for bots.
    boards: [Board; 2],
    streaks: HashMap<Name, Streak>,
}

impl Daily {
    pub fn board(&self, bot: bool, day: Day) -> Option<&Board> {
        let board = &self.boards[usize::from(bot)];
        (self.day == day && board.players() > 0).then_some(board)
    }

    pub fn streak(&self, name: &Name) -> Option<Streak> {
        self.streaks.get(name).copied()
    }

    /// Only a name's first run of a day counts.
    pub fn record(&mut self, name: &Name, run: &Summary, day: Day) {
        let days = match self.streak(name) {
            Some(streak) if streak.last_day >= day => return,
            Some(streak) if streak.last_day.0 + 1 == day.0 => streak.days + 1,
            _ => 1,
        };
        let streak = Streak {
            days,
            last_day: day,
            last_run: run.id,
        };
        self.streaks.insert(name.clone(), streak);
        if day > self.day {
            (self.day, self.boards) = (day, Default::default());
        }
        if day == self.day {
            self.boards[usize::from(run.bot)].record(name, run);
        }
    }

    /// Moves a player's line and streak to another name, or with `None` removes them.
    pub fn rename(&mut self, old: &Name, new: Option<&Name>) {
        self.boards.iter_mut().for_each(|it| it.rename(old, new));
        let streak = self.streaks.remove(old);
        self.streaks.extend(new.cloned().zip(streak));
    }
}
