//! How far each player has come, in a race or in a tournament's round. It tells nothing of a map.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The leaders are those with one of this many first places.
pub const LEADERS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// The name is shared, as every racer's screen gets a copy of every lane several times a second.
    pub name: Arc<str>,
    /// The percentage of the way that is covered.
    pub progress: u8,
    pub state: LaneState,
    /// Counted from 1. Players who are level share a place. A round's lanes have 0, as speed earns
    /// nothing there.
    pub place: usize,
    /// A student's total in a tournament, once they have one that the class may see.
    pub total: Option<f64>,
    /// The lane is that of the player who is looking.
    pub is_own: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LaneState {
    /// The player has not begun.
    Waiting,
    Moving,
    /// A guess or a hint holds the racer still.
    Held,
    /// The player is not connected.
    Away,
    Arrived,
    /// The run has ended short of the exit.
    Stopped,
}

impl LaneState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Moving => "moving",
            Self::Held => "held",
            Self::Away => "away",
            Self::Arrived => "arrived",
            Self::Stopped => "stopped",
        }
    }
}

/// The place that a progress has among all of them. Those who are level share a place.
pub(super) fn place_among(all: &[u8], progress: u8) -> usize {
    1 + all.iter().filter(|&&it| it > progress).count()
}

/// Keeps the leaders' lanes and the viewer's own. However few play, nobody is shown to be last.
pub(super) fn keep_leaders<T>(items: &mut Vec<T>, lane: impl Fn(&T) -> &Lane) {
    let last_place = items.iter().map(|it| lane(it).place).max().unwrap_or(0);
    let last_shown = last_place.saturating_sub(1).clamp(1, LEADERS);
    items.retain(|it| {
        let lane = lane(it);
        lane.is_own || lane.place <= last_shown && lane.progress > 0
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leaders(lanes: &[(usize, u8)]) -> Vec<usize> {
        let lane = |&(place, progress)| Lane {
            name: Arc::default(),
            progress,
            state: LaneState::Moving,
            place,
            total: None,
            is_own: false,
        };
        let mut lanes = Vec::from_iter(lanes.iter().map(lane));
        keep_leaders(&mut lanes, |it| it);
        lanes.iter().map(|it| it.place).collect()
    }

    #[test]
    fn the_leaders_never_include_the_last_or_anybody_at_the_start() {
        assert_eq!(
            leaders(&[(5, 1), (1, 90), (4, 9), (2, 50), (3, 40)]),
            [1, 2, 3]
        );
        assert_eq!(leaders(&[(1, 90), (2, 50), (3, 40)]), [1, 2]);
        assert_eq!(leaders(&[(1, 90), (2, 50), (2, 50)]), [1]);
        assert_eq!(leaders(&[(1, 100), (1, 100)]), [1, 1]);
        assert_eq!(leaders(&[(1, 0), (1, 0)]), [0; 0]);
    }
}
