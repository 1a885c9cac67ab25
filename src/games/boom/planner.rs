//! Turns what a player asks for into the actions that a run stores. `go` and `back` become moves.
//!
//! A later part of a line is planned as if the earlier ones had not been stopped. It never looks
//! at what they would unmask, or a refusal would give that away at no cost.

use std::collections::VecDeque;

use super::cells::{Cell, Cells};
use super::moves::{Move, Play};
use super::rules::{BoomWorld, update_trail};
use super::typing::Request;
use super::{Mode, advice};
use crate::games::{Action, Direction};

struct Planner<'a> {
    world: &'a BoomWorld,
    at: Cell,
    walked: Cells,
    flags: Cells,
    trail: VecDeque<Direction>,
    actions: Vec<Action>,
}

pub fn plan(world: &BoomWorld, requests: &[Request]) -> Result<Vec<Action>, String> {
    if let [Request::Move(only)] = requests {
        return Ok(vec![(*only).into()]);
    }
    let mut planner = Planner::new(world);
    for &request in requests {
        planner.add(request)?;
    }
    Ok(planner.actions)
}

/// Heads for a cell: to the safe one that is nearest to it, and from there straight on. That is
/// never a guess, as each new cell either stops the moves or shows that the next is safe. A map
/// with no clues has no safe cells, so there it goes on only if `may_go_blind`.
pub fn approach(world: &BoomWorld, to: Cell, may_go_blind: bool) -> Result<Vec<Action>, String> {
    let (mut planner, is_blind) = (Planner::new(world), world.mode == Mode::Classic);
    let mut safe = if is_blind {
        Cells::default()
    } else {
        world.position().cleared()
    };
    safe.insert(world.map.exit);
    let (ground, mut reached) = (planner.ground(), Cells::from_iter([world.at]));
    while reached != reached.with_steps().and(&ground) {
        reached = reached.with_steps().and(&ground);
    }
    let ends = reached.or(&reached.with_steps().and(&safe).without(&world.flags));
    let cost = |cell: &Cell| (cell.distance(to), cell.distance(world.at));
    let nearest = ends.iter().min_by_key(cost).unwrap_or(world.at);
    if nearest != world.at {
        planner.walk_all(&planner.route(nearest)?);
    }
    let is_open = world.is_masked(nearest) || world.clue(nearest) == Some(0);
    if is_open || is_blind && may_go_blind {
        planner.walk_straight_to(to);
    }
    match planner.actions.is_empty() {
        true => Err(
            "No way there is known to be safe. Choose a cell next to one that you have walked."
                .into(),
        ),
        false => Ok(planner.actions),
    }
}

/// Gives the cell back if it is on the map.
pub fn on_map(world: &BoomWorld, cell: Cell) -> Result<Cell, String> {
    let Cell { row, col } = world.map.exit;
    world.map.contains(cell).then_some(cell).ok_or_else(|| {
        let (rows, cols) = (row + 1, col + 1);
        format!("That is off the map. The row comes first, 1 to {rows}, and then the column, 1 to {cols}.")
    })
}

impl<'a> Planner<'a> {
    fn new(world: &'a BoomWorld) -> Self {
        Self {
            world,
            at: world.at,
            walked: world.walked,
            flags: world.flags,
            trail: world.trail.clone(),
            actions: Vec::new(),
        }
    }

    fn add(&mut self, request: Request) -> Result<(), String> {
        let world = self.world;
        match request {
            Request::Move(wanted) => self.walk(wanted),
            Request::Back(_) if self.trail.is_empty() => {
                return Err("There is no step to take back. To leave the game, type: menu".into());
            }
            Request::Back(steps) => {
                let steps = self.trail.iter().rev().take(steps);
                self.walk_all(&Vec::from_iter(steps.map(|step| step.opposite())));
            }
            Request::Go(cell) => self.walk_all(&self.route(on_map(world, cell)?)?),
            Request::GoToExit => self.walk_all(&self.route(world.map.exit)?),
            Request::Unflag(cell) if !self.flags.contains(on_map(world, cell)?) => {
                return Err(format!("There is no flag at {cell}."));
            }
            Request::Flag(cell) | Request::Unflag(cell) => self.flag(on_map(world, cell)?),
            Request::FlagBeside(rows, cols) => {
                let Cell { row, col } = self.at;
                let cell = Cell::new(row.wrapping_add_signed(rows), col.wrapping_add_signed(cols));
                self.flag(on_map(world, cell).or(Err("The map has no cell on that side."))?);
            }
            Request::Hint | Request::NewHint if world.mode != Mode::Logic => {
                return Err("Only the logic variant has hints. For its course, type: learn".into());
            }
            Request::Hint | Request::NewHint => {
                let position = world.position();
                let open = world.hinted.filter(|_| request == Request::Hint);
                let cell = open.or_else(|| advice::hint(position, world.at, &position.masked()));
                let cell = cell.ok_or("The clues prove no cell safe.")?;
                self.actions.push(Play::Hint(cell).into());
            }
        }
        Ok(())
    }

    fn flag(&mut self, cell: Cell) {
        if !self.flags.remove(cell) {
            self.flags.insert(cell);
        }
        self.actions.push(Play::Flag(cell).into());
    }

    fn walk(&mut self, wanted: Move) {
        let Move { direction, steps } = wanted;
        for _ in 0..steps.min(self.world.map.room(self.at, direction)) {
            self.at = self.at.step(direction);
            self.walked.insert(self.at);
            update_trail(&mut self.trail, direction);
        }
        self.actions.push(wanted.into());
    }

    fn walk_all(&mut self, steps: &[Direction]) {
        for straight in steps.chunk_by(PartialEq::eq) {
            self.walk(Move::new(straight[0], straight.len()));
        }
    }

    /// Walks along the row and then along the column, each as far as the cells are new.
    fn walk_straight_to(&mut self, to: Cell) {
        let Cell { row, col } = self.at;
        let across = if to.col < col {
            Direction::Left
        } else {
            Direction::Right
        };
        let along = if to.row < row {
            Direction::Up
        } else {
            Direction::Down
        };
        for (way, wanted) in [
            (across, to.col.abs_diff(col)),
            (along, to.row.abs_diff(row)),
        ] {
            let (taken, mut cell) = (self.walked.or(&self.flags), self.at);
            let is_new = |_: &usize| {
                cell = cell.step(way);
                !taken.contains(cell)
            };
            let steps = (0..wanted).take_while(is_new).count();
            self.walk_all(&vec![way; steps]);
        }
    }

    /// The cells that a way may lead over.
    fn ground(&self) -> Cells {
        let mut ground = self.walked.or(&self.world.commas()).without(&self.flags);
        ground.remove(self.world.map.exit);
        ground.insert(self.at);
        ground
    }

    /// The steps of a shortest way over walked cells and commas.
    fn route(&self, to: Cell) -> Result<Vec<Direction>, String> {
        let map = &self.world.map;
        if to == self.at {
            return Err(format!("You are at {to} already."));
        } else if self.flags.contains(to) {
            return Err(format!(
                "{to} has your flag. To take it off, type: flag {to}"
            ));
        }
        let ground = self.ground();
        // `within[n]` has the cells that are at most `n` steps from the goal.
        let (mut within, mut reached) = (Vec::new(), Cells::from_iter([to]));
        while !reached.contains(self.at) {
            within.push(reached);
            reached = reached.or(&reached.with_steps().and(&ground));
            if within.last() == Some(&reached) {
                return Err(format!(
                    "No known way leads to {to}. Choose a cell next to {}.",
                    match self.world.mode {
                        Mode::Logic => "a walked one or a safe one",
                        _ => "one that you have walked",
                    }
                ));
            }
        }
        let (mut at, mut steps) = (self.at, Vec::new());
        for nearer in within.iter().rev() {
            let leads_on =
                |&way: &Direction| map.room(at, way) > 0 && nearer.contains(at.step(way));
            // A new cell may stop the move, and each turn is one more move to store.
            let cost = |way: &Direction| {
                let is_new = !self.walked.contains(at.step(*way));
                (is_new, steps.last() != Some(way))
            };
            let best = Direction::ALL.into_iter().filter(leads_on).min_by_key(cost);
            let way = best.expect("a reached cell has a nearer neighbour");
            at = at.step(way);
            steps.push(way);
        }
        Ok(steps)
    }
}
