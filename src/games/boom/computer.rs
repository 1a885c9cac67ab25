//! A computer that races. It reads one clue at a time, takes a person's time over that, and
//! sometimes steps on without thinking. It decides from a [`Position`] alone.

use std::collections::VecDeque;
use std::time::Duration;

use super::cells::{Cell, Cells};
use super::map::Map;
use super::moves::Play;
use super::position::Position;
use super::rules::{BoomWorld, Effect, Halt};
use super::solver::Knowledge;
use super::typing::Request;
use super::{planner, walker};
use crate::games::seed::Dice;
use crate::games::{Action, Direction, Kind, Seed};

/// After this many guesses the holds are so long that anybody would take more care.
const MAX_GUESSES: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strength {
    Easy,
    #[default]
    Medium,
    Hard,
}

/// How a computer plays. Each time varies by up to a half, either way.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub step_ms: u32,
    /// For reading a new clue.
    pub clue_ms: u32,
    /// For working out a cell that is next to no 0.
    pub deduction_ms: u32,
    /// The percentage of its deductions in place of which it guesses.
    pub guess_percent: u32,
}

pub struct ComputerRacer {
    pace: Pace,
    dice: Dice,
    /// A copy of the racer's run, which is one move ahead of it.
    world: BoomWorld,
    known: Knowledge,
    /// The walked cells whose clues have nothing more to tell.
    spent: Cells,
    /// The moves to the cell that it has chosen.
    plan: VecDeque<Action>,
}

impl Strength {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    pub(super) fn pace(self) -> Pace {
        let (step_ms, clue_ms, deduction_ms, guess_percent) = match self {
            Self::Easy => (600, 2200, 7000, 12),
            Self::Medium => (350, 1200, 4000, 7),
            Self::Hard => (200, 600, 2000, 3),
        };
        Pace {
            step_ms,
            clue_ms,
            deduction_ms,
            guess_percent,
        }
    }
}

impl ComputerRacer {
    /// `seed` is the map's, and `luck` decides the computer's own pauses and guesses.
    pub fn new(strength: Strength, kind: Kind, seed: Seed, luck: Seed) -> Self {
        Self::with_pace(strength.pace(), kind, seed, luck)
    }

    pub(super) fn with_pace(pace: Pace, kind: Kind, seed: Seed, luck: Seed) -> Self {
        Self {
            pace,
            dice: luck.dice(),
            world: BoomWorld::new(kind, Map::generate(kind, seed)),
            known: Knowledge::default(),
            spent: Cells::default(),
            plan: VecDeque::new(),
        }
    }

    /// The next move, and how long it takes once the racer is free to move. `None` at the exit.
    pub fn next_move(&mut self) -> Option<(Duration, Action)> {
        if self.world.is_over() {
            return None;
        }
        let mut millis = match self.plan.is_empty() {
            true => self.choose()?,
            false => 0,
        };
        let action = self.plan.pop_front()?;
        if let Action::Play(code) = action
            && let Effect::Moved(taken, halt) = self.world.play(Play::from_code(code))
        {
            millis += self.pace.step_ms * taken.steps as u32;
            if halt != Halt::Arrived {
                self.plan.clear();
            }
        }
        let millis = millis / 2 + self.dice.below(millis + 1);
        Some((Duration::from_millis(millis.into()), action))
    }

    /// Plans the way to a new cell, and gives the milliseconds of thought that this took.
    fn choose(&mut self) -> Option<u32> {
        let (position, at) = (self.world.position(), self.world.at);
        deduce(position, &mut self.known, &mut self.spent);
        let (mut cell, _) = walker::most_promising(at, position.walked(), &self.known.safe)?;
        let mut millis = self.pace.clue_ms * u32::from(position.count(at) > 0);
        if position.unknown().contains(cell) {
            let is_hasty =
                self.dice.below(100) < self.pace.guess_percent && self.world.guesses < MAX_GUESSES;
            let ahead = ahead(position, at, &self.known).filter(|_| is_hasty);
            match self.dice.pick(ahead) {
                Some(guess) => cell = guess,
                None => millis += self.pace.deduction_ms,
            }
        }
        self.plan = planner::plan(&self.world, &[Request::Go(cell)])
            .ok()?
            .into();
        Some(millis)
    }
}

/// Reads the clues one at a time, until none tells anything new.
fn deduce(position: Position<'_>, known: &mut Knowledge, spent: &mut Cells) {
    known.booms = known.booms.or(&position.hits());
    known.safe = known.safe.or(&position.walked().without(&known.booms));
    loop {
        let before = *spent;
        for clue in position.walked().without(spent).iter() {
            if known.learn(clue, position.count(clue)) {
                spent.insert(clue);
            }
        }
        if *spent == before {
            return;
        }
    }
}

/// The cells one step nearer to the exit that are not known to be safe.
fn ahead(
    position: Position<'_>,
    at: Cell,
    known: &Knowledge,
) -> impl Iterator<Item = Cell> + Clone {
    let (exit, open) = (position.exit(), position.unknown().without(&known.safe));
    let cells = [Direction::Right, Direction::Down].map(|way| at.step(way));
    (cells.into_iter()).filter(move |&it| it.row <= exit.row && open.contains(it))
}
