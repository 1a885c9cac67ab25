//! Walking, lives, guesses, flags and hints.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::time::Duration;

use super::Mode;
use super::advice::Explanation;
use super::cells::{Cell, Cells};
use super::map::{ENTRANCE, Map};
use super::moves::{Move, Play};
use super::position::Position;
use super::prover::is_guess;
use super::race::{RaceLog, Visit};
use crate::games::{Direction, Flow, Kind};

pub const LIVES: usize = 3;
/// The most steps that `back` retraces.
const TRAIL: usize = 64;
/// A player who unmasks a cell further than this from a hint's has left that hint behind.
const HINT_RANGE: usize = 5;

/// One attempt to cross a map.
#[derive(Clone, Debug)]
pub struct BoomWorld {
    pub kind: Kind,
    pub mode: Mode,
    pub map: Map,
    pub walked: Cells,
    pub flags: Cells,
    pub at: Cell,
    /// The last steps, less those that have been retraced.
    pub trail: VecDeque<Direction>,
    pub lives: usize,
    pub steps: usize,
    pub guesses: usize,
    pub hints: usize,
    /// The cell of the last hint, until it is walked.
    pub hinted: Option<Cell>,
    /// What came of the last event, for speech to tell.
    pub last_effect: Option<Effect>,
    pub has_left_hint: bool,
    /// If the last step was a guess, the cell that it was made from.
    guessed_from: Option<Cell>,
    /// Is worked out only if somebody looks, which a replay seldom does.
    explanation: OnceCell<Box<Explanation>>,
    /// The run was given up, or ran out of time.
    pub stopped: bool,
    pub hides_booms: bool,
    /// The least distance to the exit so far.
    pub closest: usize,
    pub race: Option<Box<RaceLog>>,
}

/// What came of a [`Play`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// With the steps that were taken.
    Moved(Move, Halt),
    /// The move would leave the map. This is the longest one in its direction that does not.
    OffMap(Move),
    Flagged(Cell),
    Unflagged(Cell),
    /// The cell is not masked.
    NoFlag(Cell),
    Hinted,
    /// The open hint was asked for again, which is free.
    HintRepeated {
        was_left: bool,
    },
    /// The variant has no hints, or the cell is not fit for one.
    NoHint,
}

/// Why a move ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Arrived,
    Clue,
    Boom,
    Guess,
    Exit,
    /// The next cell has a flag.
    Flag,
}

impl Effect {
    pub fn flow(self) -> Flow {
        match self {
            Self::Moved(Move { steps: 0, .. }, Halt::Flag) => Flow::Refused,
            Self::OffMap(_) | Self::NoFlag(_) | Self::NoHint => Flow::Refused,
            Self::Moved(_, Halt::Arrived) | Self::Flagged(_) | Self::Unflagged(_) => Flow::Continue,
            Self::Moved(_, Halt::Boom | Halt::Guess) | Self::Hinted => Flow::Setback,
            Self::Moved(..) | Self::HintRepeated { .. } => Flow::Stop,
        }
    }
}

/// Adds a step to a trail, or takes off the one that it undoes.
pub fn update_trail(trail: &mut VecDeque<Direction>, step: Direction) {
    if trail.back() == Some(&step.opposite()) {
        trail.pop_back();
        return;
    } else if trail.len() == TRAIL {
        trail.pop_front();
    }
    trail.push_back(step);
}

impl BoomWorld {
    pub fn new(kind: Kind, map: Map) -> Self {
        Self {
            kind,
            mode: Mode::of(kind),
            walked: Cells::from_iter([ENTRANCE]),
            flags: Cells::default(),
            at: ENTRANCE,
            trail: VecDeque::new(),
            lives: LIVES,
            steps: 0,
            guesses: 0,
            hints: 0,
            hinted: None,
            last_effect: None,
            has_left_hint: false,
            guessed_from: None,
            explanation: OnceCell::new(),
            stopped: false,
            hides_booms: false,
            closest: ENTRANCE.distance(map.exit),
            race: kind.is_race().then(Box::default),
            map,
        }
    }

    /// Plays at a play time. In a race, a move during a hold gives what is left of that instead.
    pub fn play_at(&mut self, play: Play, time: u64) -> Result<Effect, Duration> {
        let Some(race) = &mut self.race else {
            return Ok(self.play(play));
        };
        if let (Play::Move(_), Some(left)) = (play, race.hold_left(time)) {
            self.last_effect = None;
            return Err(left);
        }
        race.now = time;
        let effect = self.play(play);
        match (effect, &mut self.race) {
            (Effect::Moved(_, Halt::Guess), Some(race)) => {
                race.hold_for_guess(self.kind.difficulty, self.guesses)
            }
            (Effect::Hinted, Some(race)) => race.hold_for_hint(self.kind.difficulty, self.hints),
            _ => {}
        }
        Ok(effect)
    }

    pub fn play(&mut self, play: Play) -> Effect {
        let effect = match play {
            Play::Move(wanted) => self.walk(wanted, |_, _| {}),
            Play::Flag(cell) if !self.is_masked(cell) || cell == self.map.exit => {
                Effect::NoFlag(cell)
            }
            Play::Flag(cell) if self.flags.remove(cell) => Effect::Unflagged(cell),
            Play::Flag(cell) => {
                self.flags.insert(cell);
                Effect::Flagged(cell)
            }
            Play::Hint(cell) => self.take_hint(cell),
        };
        *self.last_effect.insert(effect)
    }

    /// Walks cell by cell, and shows `observe` each masked cell before it is entered.
    pub fn walk(&mut self, wanted: Move, mut observe: impl FnMut(&Self, Cell)) -> Effect {
        let direction = wanted.direction;
        let room = self.map.room(self.at, direction);
        if wanted.steps > room {
            return Effect::OffMap(Move::new(direction, room));
        }
        for taken in 0..wanted.steps {
            let cell = self.at.step(direction);
            if self.flags.contains(cell) {
                return Effect::Moved(Move::new(direction, taken), Halt::Flag);
            } else if self.is_masked(cell) {
                observe(self, cell);
            }
            update_trail(&mut self.trail, direction);
            if let Some(halt) = self.enter(cell) {
                return Effect::Moved(Move::new(direction, taken + 1), halt);
            }
        }
        Effect::Moved(wanted, Halt::Arrived)
    }

    fn enter(&mut self, cell: Cell) -> Option<Halt> {
        let from = std::mem::replace(&mut self.at, cell);
        self.steps += 1;
        self.closest = self.closest.min(cell.distance(self.map.exit));
        if self.guessed_from.take().is_some() || self.is_masked(cell) {
            self.explanation.take();
        }
        if !self.is_masked(cell) {
            return None;
        }
        // Most steps are from a 0, and need no prover.
        let is_guess = self.mode == Mode::Logic
            && self.clue(from) != Some(0)
            && is_guess(self.position(), cell);
        self.walked.insert(cell);
        if let Some(race) = &mut self.race {
            let (cell, time) = (cell.into(), race.now);
            race.path.push(Visit {
                cell,
                time,
                is_guess,
            });
        }
        self.hinted.take_if(|hinted| *hinted == cell);
        self.has_left_hint |= (self.hinted).is_some_and(|it| it.distance(cell) > HINT_RANGE);
        if is_guess {
            self.guesses += 1;
            self.guessed_from = Some(from);
            Some(Halt::Guess)
        } else if cell == self.map.exit {
            Some(Halt::Exit)
        } else if self.map.booms.contains(cell) {
            self.lives -= usize::from(self.mode != Mode::Logic);
            Some(Halt::Boom)
        } else {
            self.clue(cell).filter(|&near| near > 0).map(|_| Halt::Clue)
        }
    }

    /// A stored run can hold any cell, so a new hint is checked.
    fn take_hint(&mut self, cell: Cell) -> Effect {
        let effect = if self.hinted == Some(cell) {
            let was_left = self.has_left_hint;
            Effect::HintRepeated { was_left }
        } else if self.mode == Mode::Logic
            && self.is_masked(cell)
            && !is_guess(self.position(), cell)
        {
            self.hints += 1;
            Effect::Hinted
        } else {
            return Effect::NoHint;
        };
        (self.hinted, self.has_left_hint, self.guessed_from) = (Some(cell), false, None);
        self.explanation.take();
        effect
    }

    /// The explanation of the last step if it was a guess, or else of a hint that is being followed.
    pub fn explanation(&self) -> Option<&Explanation> {
        let explain = || match (self.guessed_from, self.hinted) {
            (Some(from), _) => {
                let before = self.walked.without(&Cells::from_iter([self.at]));
                Explanation::of_guess(Position::new(&self.map, &before), from, self.at)
            }
            (None, hinted) => Explanation::of_hint(self.position(), hinted.unwrap_or(self.at)),
        };
        let hinted = self.hinted.filter(|_| !self.has_left_hint);
        let has_one = self.guessed_from.or(hinted).is_some() && !self.is_over();
        has_one.then(|| &**self.explanation.get_or_init(|| Box::new(explain())))
    }

    pub fn position(&self) -> Position<'_> {
        Position::new(&self.map, &self.walked)
    }

    /// The count that a walked cell shows, on the map or beside it.
    pub fn shown_clue(&self, cell: Cell) -> Option<usize> {
        self.clue(cell).filter(|_| !self.is_masked(cell))
    }

    pub fn is_masked(&self, cell: Cell) -> bool {
        self.map.contains(cell) && !self.walked.contains(cell)
    }

    /// The masked cells that are drawn as safe.
    pub fn commas(&self) -> Cells {
        match self.mode {
            Mode::Logic => self.position().cleared(),
            _ => Cells::default(),
        }
    }

    /// The booms around a cell, if this variant tells.
    pub fn clue(&self, cell: Cell) -> Option<usize> {
        (self.mode != Mode::Classic).then(|| self.map.booms.around(cell))
    }

    pub fn has_won(&self) -> bool {
        self.at == self.map.exit
    }

    pub fn is_over(&self) -> bool {
        self.has_won() || self.lives == 0 || self.stopped
    }

    pub fn shows_booms(&self) -> bool {
        self.is_over() && !self.hides_booms
    }

    /// The rating of a run that is over. It praises more steps, so it must never feed the points.
    pub fn rating(&self) -> Option<&'static str> {
        (self.is_over() && self.mode != Mode::Logic).then_some(match self.steps {
            0..20 => "You need to try harder!",
            20..=50 => "You need a better luck",
            51..=80 => "Not too bad",
            _ => "You have the talent",
        })
    }
}
