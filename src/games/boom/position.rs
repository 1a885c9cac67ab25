//! What a player knows of a map. The prover and the hints get nothing else, and the fields are
//! private, so neither can tell more about the map.

use super::cells::{Cell, Cells};
use super::map::Map;

#[derive(Clone, Copy)]
pub struct Position<'a> {
    map: &'a Map,
    walked: &'a Cells,
}

impl<'a> Position<'a> {
    pub fn new(map: &'a Map, walked: &'a Cells) -> Self {
        Self { map, walked }
    }

    pub fn exit(self) -> Cell {
        self.map.exit
    }

    pub fn walked(self) -> &'a Cells {
        self.walked
    }

    /// The booms around a walked cell.
    pub fn count(self, cell: Cell) -> usize {
        assert!(self.walked.contains(cell), "a masked cell shows no count");
        self.map.booms.around(cell)
    }

    /// The booms that have been stepped on.
    pub fn hits(self) -> Cells {
        self.walked.and(&self.map.booms)
    }

    /// The walked cells whose count is 0.
    pub fn zeros(self) -> Cells {
        let mut zeros = self.walked.without(&self.map.booms.with_neighbours());
        for hit in self.hits().iter().filter(|&hit| self.count(hit) == 0) {
            zeros.insert(hit);
        }
        zeros
    }

    /// The cells that have not been walked, the exit included.
    pub fn masked(self) -> Cells {
        Cells::up_to(self.map.exit).without(self.walked)
    }

    /// The masked cells next to a 0, which `logic` draws as commas.
    pub fn cleared(self) -> Cells {
        self.zeros().with_neighbours().and(&self.masked())
    }

    /// The masked cells that it takes reasoning to know about.
    pub fn unknown(self) -> Cells {
        let mut unknown = self.masked().without(&self.zeros().with_neighbours());
        unknown.remove(self.map.exit);
        unknown
    }

    /// The walked cells that count an unknown one.
    pub fn open_clues(self) -> Cells {
        self.unknown().with_neighbours().and(self.walked)
    }
}
