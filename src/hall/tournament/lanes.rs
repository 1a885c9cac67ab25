//! The lanes of an open round, as the class may see them.

use super::guard::TournamentGuard;
use super::{Attempt, Seat, Standings};
use crate::hall::lanes::{Lane, LaneState, keep_leaders, place_among};
use crate::store::{Phase, Visibility};

/// The width of a student's name. A longer one is cut, and gets its seat's number.
const NAME_COLS: usize = 40;

/// How far an attempt has come.
#[derive(Default)]
struct Reach {
    /// Present in a game with an exit.
    progress: Option<u8>,
    points: i32,
}

impl Attempt {
    fn reach(&self) -> Reach {
        let Some(run) = &self.run else {
            let points = self.mark.map_or(0, |mark| mark.points);
            return Reach {
                progress: self.progress,
                points,
            };
        };
        let seen = run.visible(|it| Reach {
            progress: it.run.world().progress(),
            points: it.run.world().points(),
        });
        // An arrival is shown only once it is committed.
        seen.unwrap_or(Reach {
            progress: self.progress.map(|it| it.min(99)),
            points: self.points_before_move,
        })
    }
}

/// A seat's progress and state.
pub(super) type LanePosition = (u8, LaneState);

impl TournamentGuard<'_> {
    /// Where each seat is in the open round. There is none outside a round.
    pub(super) fn lane_positions(&self) -> Vec<LanePosition> {
        let Phase::Open { .. } = self.state.progress.phase else {
            return Vec::new();
        };
        let (round, seats) = (self.state.progress.opened - 1, &self.state.seats);
        let reach = |seat: &Seat| {
            seat.latest_attempt(round, |_| true)
                .filter(|_| !seat.row.removed)
                .map(Attempt::reach)
        };
        let reaches = Vec::from_iter(seats.iter().map(|seat| reach(seat).unwrap_or_default()));
        // A game with no exit is measured against the round's best so far, as it is scored.
        let best = reaches.iter().map(|it| it.points).max();
        let perfect = self.state.rounds[round].kind.about().perfect;
        let full = perfect.or(best).unwrap_or(0).max(1);
        let position = |(seat, reach): (&Seat, Reach)| {
            let share = 100 * i64::from(reach.points.clamp(0, full)) / i64::from(full);
            let state = match seat.latest_attempt(round, |_| true) {
                Some(it) if it.mark.is_some() && reach.progress == Some(100) => LaneState::Arrived,
                Some(it) if it.mark.is_some() => LaneState::Stopped,
                _ if !seat.is_connected() => LaneState::Away,
                Some(it) if it.run.is_some() => LaneState::Moving,
                _ => LaneState::Waiting,
            };
            (reach.progress.unwrap_or(share as u8), state)
        };
        seats.iter().zip(reaches).map(position).collect()
    }

    /// In the order of the seats. While the class sees no standings they have no names.
    /// `standings` are the public ones.
    pub fn lanes(&self, standings: &Standings) -> Vec<Lane> {
        let progress = &self.state.progress;
        let positions = match (progress.phase, progress.frozen_at) {
            (Phase::Open { .. }, Some(_)) => self.state.frozen_lanes.clone(),
            _ => self.lane_positions(),
        };
        let mut totals = vec![None; self.state.seats.len()];
        for row in (standings.rows.iter()).filter(|row| row.has_score()) {
            totals[row.seat - 1] = (progress.visibility == Visibility::All).then_some(row.total);
        }
        let seated = (self.state.seats.iter().zip(positions).enumerate())
            .filter(|(_, (seat, _))| !seat.row.removed);
        let mut lanes = Vec::from_iter(seated.map(|(number, (_, (progress, state)))| Lane {
            name: self.students()[number].label(NAME_COLS).into(),
            progress,
            state,
            place: 0,
            total: totals[number],
            is_own: false,
        }));
        if progress.visibility == Visibility::Leaders {
            let all = Vec::from_iter(lanes.iter().map(|it| it.progress));
            for lane in &mut lanes {
                lane.place = place_among(&all, lane.progress);
            }
            keep_leaders(&mut lanes, |it| it);
            lanes.iter_mut().for_each(|lane| lane.place = 0);
        } else if progress.visibility == Visibility::None {
            // The order of the seats would tell whose lane is whose.
            lanes.sort_by_key(|lane| (std::cmp::Reverse(lane.progress), lane.state.name()));
            lanes.iter_mut().for_each(|lane| lane.name = "".into());
        }
        lanes
    }
}
