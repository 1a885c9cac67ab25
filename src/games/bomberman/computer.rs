//! The computer player. It sees what a person sees, and obeys the same speed limit.
//!
//! Each time that it may step, it takes the move that it can outlive the longest,
//! and among those the one that brings it nearest to its goal.

use std::cmp::Reverse;

use super::arena::{Arena, STRIDE};
use super::board::{BURN, Board, FUSE};
use super::cells::{Cell, Cells};
use super::moves::Move;
use super::{Ticks, seconds};
use crate::games::{Difficulty, Direction};

/// The computer expects enemies to come at most this many steps nearer.
const FEARED_STEPS: Ticks = 2;
/// The computer goes this many steps out of its way for a power-up.
const DETOUR: usize = 6;
/// The computer lays a bomb for an enemy or a rival who is this many steps away.
const RANGE: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// The time between its moves.
    pace: Ticks,
    /// How long before a blast it notices another player's bomb.
    foresight: Ticks,
}

impl Skill {
    pub const BEST: Self = Self {
        pace: STRIDE,
        foresight: FUSE,
    };

    /// No difficulty plays flawlessly, or a battle between computers would have no winner.
    pub fn at(difficulty: Difficulty) -> Self {
        let pace = match difficulty {
            Difficulty::Beginner => seconds(0.4),
            Difficulty::Intermediate => seconds(0.25),
            Difficulty::Advance => STRIDE,
        };
        let foresight = seconds(1.0);
        Self { pace, foresight }
    }
}

pub fn advise(arena: &Arena, slot: usize, skill: Skill) -> Option<Move> {
    let (me, now) = (&arena.bombers[slot], arena.now);
    if !me.is_alive() || now < me.ready || !now.is_multiple_of(skill.pace) {
        return None;
    }
    let mut board = arena.board.clone();
    let noticed = |owner: usize, due: Ticks| owner == slot || due <= now + skill.foresight;
    board.bombs.retain(|bomb| noticed(bomb.owner, bomb.due));
    let (dangers, aim) = (Dangers::new(arena, &board, skill), Aim::new(arena, slot));
    if arena.can_lay(slot) && !dangers.threatened.contains(me.at) && aim.wants_bomb(arena, slot) {
        board.bombs.push(arena.bomb_of(slot));
        let mut then = Dangers::new(arena, &board, skill);
        then.open.remove(me.at);
        if then.has_escape(me.at) {
            return Some(Move::Bomb);
        }
    }
    let shelter = (dangers.open | me.at.into()) - dangers.threatened;
    let best = dangers.moves(me.at).min_by_key(|&(way, to)| {
        let to_shelter = shelter.steps_to(to, dangers.open);
        let to_goal = aim.goal.steps_to(to, aim.paths);
        let far = |steps: Option<usize>| steps.unwrap_or(usize::MAX);
        (
            Reverse(dangers.survival(to)),
            far(to_shelter),
            far(to_goal),
            tie_breaker(now, me.at, way),
        )
    });
    best?.0.map(Move::Go)
}

/// Breaks ties, so that two computers do not mirror each other for ever.
fn tie_breaker(now: Ticks, at: Cell, way: Option<Direction>) -> u32 {
    let way = way.map_or(4, |way| way as usize);
    let mixed = (now << 12) + (at.row() * 200 + at.col() * 8 + way) as u32;
    mixed.wrapping_mul(0x9e37_79b9)
}

/// What will be deadly during each of the next moves.
struct Dangers {
    open: Cells,
    /// All that burns or will burn.
    threatened: Cells,
    /// For each move, the fire, and where an enemy could be.
    by_move: Vec<(Cells, Cells)>,
}

impl Dangers {
    fn new(arena: &Arena, board: &Board, skill: Skill) -> Self {
        let mut blasts = arena.fires.clone();
        blasts.extend(board.forecast());
        let open = arena.board.open();
        let burning = |from: Ticks, to: Ticks| {
            let lit = blasts
                .iter()
                .filter(|blast| blast.tick <= to && from < blast.out());
            lit.fold(Cells::default(), |all, blast| all | blast.cells)
        };
        let enemy_reach = arena.horde.cells().ripples(open);
        let enemy_reach: Vec<_> = enemy_reach.take(1 + FEARED_STEPS as usize).collect();
        let during_move = |from: Ticks| {
            let to = from + skill.pace;
            let beats = to / arena.horde.pace - arena.now / arena.horde.pace;
            let steps = (beats as usize).min(enemy_reach.len() - 1);
            (burning(from, to), enemy_reach[steps])
        };
        let starts = (arena.now..arena.now + FUSE + BURN).step_by(skill.pace as usize);
        Self {
            open,
            threatened: burning(arena.now, Ticks::MAX),
            by_move: starts.map(during_move).collect(),
        }
    }

    /// Standing still and each possible step, with where they lead.
    fn moves(&self, from: Cell) -> impl Iterator<Item = (Option<Direction>, Cell)> {
        let steps = Direction::ALL
            .into_iter()
            .map(move |way| (Some(way), from.next(way)));
        (steps.filter(|&(_, to)| self.open.contains(to))).chain([(None, from)])
    }

    /// How many moves can be outlived from a cell: of the fire alone, which is
    /// certain, and with the enemies at their worst.
    fn survival(&self, from: Cell) -> [usize; 2] {
        [false, true].map(|with_enemies| {
            let mut places = Cells::from(from);
            let outlived = self.by_move.iter().take_while(|&&(fire, enemies)| {
                let mut safe = places - fire;
                if with_enemies {
                    safe -= enemies;
                }
                places = safe.spread(self.open);
                !safe.is_empty()
            });
            outlived.count()
        })
    }

    /// Whether some move from a cell outlives every danger.
    fn has_escape(&self, from: Cell) -> bool {
        let all_moves = [self.by_move.len(); 2];
        (self.moves(from)).any(|(_, to)| self.survival(to) == all_moves)
    }
}

/// Where the computer wants to go.
struct Aim {
    goal: Cells,
    /// The cells that the way to the goal may cross. They include bricks if no way is free.
    paths: Cells,
    foes: Cells,
}

impl Aim {
    fn new(arena: &Arena, slot: usize) -> Self {
        let (board, at) = (&arena.board, arena.bombers[slot].at);
        let others = (arena.bombers.iter().enumerate())
            .filter(|&(other, bomber)| other != slot && bomber.is_alive());
        let foes = arena.horde.cells() | others.map(|(_, bomber)| bomber.at).collect();
        let clear = board.ground - board.bricks;
        let power_ups = (board.more_bombs | board.more_reach) & clear;
        let (goal, paths) = match power_ups.steps_to(at, clear) {
            Some(..=DETOUR) => (power_ups, clear),
            _ if foes.steps_to(at, clear).is_some() => (foes, clear),
            _ => (foes, board.ground),
        };
        Self { goal, paths, foes }
    }

    fn wants_bomb(&self, arena: &Arena, slot: usize) -> bool {
        let (board, me) = (&arena.board, &arena.bombers[slot]);
        let blast = board.cross(me.at, me.kit.reach);
        let is_near = (self.foes.steps_to(me.at, board.open())).is_some_and(|steps| steps <= RANGE);
        let is_walled_in = self.paths == board.ground;
        let next_to_brick = !(Cells::from(me.at).spread(board.bricks) & board.bricks).is_empty();
        // With enemies about, the clock leaves no time for digging that is not needed.
        let digs = next_to_brick && (is_walled_in || arena.horde.enemies.is_empty());
        is_near || digs || !(blast & self.foes).is_empty()
    }
}
