//! The enemies, and how each breed chooses its way.

use super::Ticks;
use super::board::Board;
use super::cells::{Cell, Cells};
use crate::games::Direction;
use crate::games::seed::Dice;

/// How many steps away a hunter or a fox notices a player.
const SIGHT: usize = 7;
/// An enemy that could go straight on chooses anew once in this many steps.
const TURN_ODDS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breed {
    /// Walks at random.
    Drifter,
    /// Comes for a player who is near.
    Hunter,
    /// Hunts, stays out of fire, and has one step to get away from a blast.
    Fox,
}

impl Breed {
    pub const ALL: [Self; 3] = [Self::Drifter, Self::Hunter, Self::Fox];

    pub fn name(self) -> &'static str {
        match self {
            Self::Drifter => "drifter",
            Self::Hunter => "hunter",
            Self::Fox => "fox",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Enemy {
    pub at: Cell,
    pub breed: Breed,
    pub heading: Direction,
}

/// A floor's enemies. All step on the same beat, which a player can learn, and
/// which makes one frame of many moves.
#[derive(Clone)]
pub struct Horde {
    pub enemies: Vec<Enemy>,
    /// The time between beats.
    pub pace: Ticks,
    dice: Dice,
}

impl Horde {
    pub fn new(enemies: Vec<Enemy>, pace: Ticks, dice: Dice) -> Self {
        Self {
            enemies,
            pace,
            dice,
        }
    }

    pub fn cells(&self) -> Cells {
        self.enemies.iter().map(|enemy| enemy.at).collect()
    }

    /// The first beat after a tick, unless nobody is left to step.
    pub fn next_beat(&self, after: Ticks) -> Option<Ticks> {
        (!self.enemies.is_empty()).then(|| (after + 1).next_multiple_of(self.pace))
    }

    /// Takes one beat's steps. No two enemies share a cell, so all can be seen.
    pub fn walk(&mut self, board: &Board, prey: Cells, burning: Cells, now: Ticks) {
        let open = board.open();
        let imminent = (board.forecast()).take_while(|blast| blast.tick <= now + self.pace);
        let deadly = imminent.fold(burning, |all, blast| all | blast.cells);
        let mut free = open - self.cells();
        for enemy in &mut self.enemies {
            let at = enemy.at;
            let mut allowed = free;
            if enemy.breed == Breed::Fox {
                allowed -= deadly;
            }
            if enemy.breed != Breed::Drifter {
                let near = Cells::from(at).spread(allowed) - at.into();
                let mut closer = prey.ripples(open).take(SIGHT).map(|ring| ring & near);
                allowed = closer.find(|cells| !cells.is_empty()).unwrap_or(allowed);
            }
            if let Some(way) = enemy.wander(allowed, &mut self.dice) {
                (enemy.at, enemy.heading) = (at.next(way), way);
                free = (free | open & at.into()) - enemy.at.into();
            }
        }
    }
}

impl Enemy {
    /// Mostly goes straight on, so that a bomb can be laid in its path. It turns
    /// back only where it must.
    fn wander(&self, allowed: Cells, dice: &mut Dice) -> Option<Direction> {
        let leads_on = |way: &Direction| allowed.contains(self.at.next(*way));
        if leads_on(&self.heading) && dice.below(TURN_ODDS) > 0 {
            return Some(self.heading);
        }
        let back = self.heading.opposite();
        let forward = Direction::ALL
            .into_iter()
            .filter(|way| *way != back && leads_on(way));
        dice.pick(forward).or(Some(back).filter(leads_on))
    }
}
