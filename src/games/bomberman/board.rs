//! What stands on a board, and how bombs change it.

use super::cells::{Cell, Cells};
use super::{Ticks, seconds};
use crate::games::Direction;

/// A pillar stands where row and column are both one of these.
pub const PILLARS: [usize; 7] = [2, 4, 6, 8, 10, 12, 14];
/// A fuse reads 3, 2 and 1, each for this long.
pub const FUSE_PART: Ticks = seconds(0.75);
pub const FUSE: Ticks = 3 * FUSE_PART;
/// How long a blast burns.
pub const BURN: Ticks = seconds(0.5);

#[derive(Clone, Copy, Debug)]
pub struct Bomb {
    pub at: Cell,
    pub owner: usize,
    pub reach: usize,
    /// The tick at which its fuse ends. Another blast can set the bomb off sooner.
    pub due: Ticks,
}

/// The bombs that go off in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blast {
    pub tick: Ticks,
    pub cells: Cells,
    /// Where the bombs lay.
    pub cores: Cells,
    /// The bricks that it destroys.
    pub rubble: Cells,
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub side: usize,
    /// Every cell that is no wall.
    pub ground: Cells,
    pub bricks: Cells,
    /// The two power-ups, hidden or not.
    pub more_bombs: Cells,
    pub more_reach: Cells,
    pub bombs: Vec<Bomb>,
}

impl Board {
    /// The boundary wall and the pillars.
    pub fn bare(side: usize) -> Self {
        let inside = (1..side - 1).flat_map(|row| (1..side - 1).map(move |col| (row, col)));
        let has_pillars = |line: usize| PILLARS.contains(&line);
        let ground = inside.filter(|&(row, col)| !(has_pillars(row) && has_pillars(col)));
        Self {
            side,
            ground: ground.map(|(row, col)| Cell::at(row, col)).collect(),
            ..Self::default()
        }
    }

    pub fn bomb_cells(&self) -> Cells {
        self.bombs.iter().map(|bomb| bomb.at).collect()
    }

    /// The cells that can be entered.
    pub fn open(&self) -> Cells {
        self.ground - self.bricks - self.bomb_cells()
    }

    /// What one bomb would burn, the bricks that stop it included.
    pub fn cross(&self, at: Cell, reach: usize) -> Cells {
        let mut cells = Cells::from(at);
        for way in Direction::ALL {
            let mut cell = at;
            for _ in 0..reach {
                cell = cell.next(way);
                if !self.ground.contains(cell) {
                    break;
                }
                cells.insert(cell);
                if self.bricks.contains(cell) {
                    break;
                }
            }
        }
        cells
    }

    /// The tick of the next blast.
    pub fn next_due(&self) -> Option<Ticks> {
        self.bombs.iter().map(|bomb| bomb.due).min()
    }

    /// Sets off the bombs that are due first, and all that they reach. Bricks go
    /// only afterwards, so the order of the bombs does not matter.
    pub fn detonate(&mut self) -> Option<Blast> {
        let mut blast = Blast {
            tick: self.next_due()?,
            ..Blast::default()
        };
        while let Some(index) = (self.bombs.iter())
            .position(|bomb| bomb.due == blast.tick || blast.cells.contains(bomb.at))
        {
            let bomb = self.bombs.remove(index);
            blast.cells |= self.cross(bomb.at, bomb.reach);
            blast.cores.insert(bomb.at);
        }
        blast.rubble = blast.cells & self.bricks;
        self.bricks -= blast.rubble;
        Some(blast)
    }

    /// The blasts that will come if no more bombs are laid, the next first.
    pub fn forecast(&self) -> impl Iterator<Item = Blast> + use<> {
        let mut future = self.clone();
        std::iter::from_fn(move || future.detonate())
    }
}

impl Blast {
    /// The digit that the blast's bombs show as their countdown.
    pub fn count(&self, now: Ticks) -> Ticks {
        (self.tick - now).div_ceil(FUSE_PART)
    }

    /// The first tick in which the blast no longer burns.
    pub fn out(&self) -> Ticks {
        self.tick + BURN
    }
}
