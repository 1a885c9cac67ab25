//! Walking, lives and the rating.

use super::CLUES;
use super::map::{Cell, Cells, ENTRANCE, EXIT, Map};
use super::moves::Move;
use crate::games::Kind;

pub const LIVES: usize = 3;

/// One attempt to cross a map.
#[derive(Clone, Debug)]
pub struct BoomWorld {
    pub kind: Kind,
    pub map: Map,
    pub walked: Cells,
    pub at: Cell,
    pub lives: usize,
    pub steps: usize,
    /// The run was given up, or ran out of time.
    pub stopped: bool,
    pub hides_booms: bool,
    /// The least distance to the exit so far.
    pub closest: usize,
}

/// Why a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Arrived,
    Clue,
    Boom,
    Exit,
    /// The move was refused: only `room` steps stay on the map.
    OffMap {
        room: usize,
    },
}

impl BoomWorld {
    pub fn new(kind: Kind, map: Map) -> Self {
        Self {
            kind,
            map,
            walked: Cells::from_iter([ENTRANCE]),
            at: ENTRANCE,
            lives: LIVES,
            steps: 0,
            stopped: false,
            hides_booms: false,
            closest: ENTRANCE.distance_to_exit(),
        }
    }

    /// Walks cell by cell, and returns the steps taken and why they ended.
    pub fn walk(&mut self, wanted: Move) -> (usize, Halt) {
        let room = self.at.room(wanted.direction);
        if wanted.steps > room {
            return (0, Halt::OffMap { room });
        }
        for taken in 1..=wanted.steps {
            if let Some(halt) = self.enter(self.at.step(wanted.direction)) {
                return (taken, halt);
            }
        }
        (wanted.steps, Halt::Arrived)
    }

    fn enter(&mut self, cell: Cell) -> Option<Halt> {
        self.at = cell;
        self.steps += 1;
        self.closest = self.closest.min(cell.distance_to_exit());
        if !self.walked.insert(cell) {
            None
        } else if cell == EXIT {
            Some(Halt::Exit)
        } else if self.map.booms.contains(cell) {
            self.lives -= 1;
            Some(Halt::Boom)
        } else {
            self.clue(cell).filter(|&near| near > 0).map(|_| Halt::Clue)
        }
    }

    /// The booms around a cell, if this variant tells.
    pub fn clue(&self, cell: Cell) -> Option<usize> {
        (self.kind.variant == CLUES).then(|| self.map.booms.around(cell))
    }

    pub fn has_won(&self) -> bool {
        self.at == EXIT
    }

    pub fn is_over(&self) -> bool {
        self.has_won() || self.lives == 0 || self.stopped
    }

    pub fn shows_booms(&self) -> bool {
        self.is_over() && !self.hides_booms
    }

    /// The rating praises more steps, so it must never feed the points.
    pub fn rating(&self) -> &'static str {
        match self.steps {
            0..20 => "You need to try harder!",
            20..=50 => "You need a better luck",
            51..=80 => "Not too bad",
            _ => "You have the talent",
        }
    }
}
