//! What a bot is told: the picture, and its contents as numbers.

use serde::Serialize;

use super::arena::Arena;
use super::battle::Battle;
use super::cells::{Cell, Cells};
use super::climb::{Climb, Phase};
use super::picture::{self, BADGES, PLAYER, Symbol};
use super::{TICK, Ticks};

#[derive(Serialize)]
pub struct ClimbView {
    #[serde(flatten)]
    arena: ArenaView,
    #[serde(flatten)]
    at: Place,
    lives: usize,
    score: usize,
    floor: usize,
    max_bombs: usize,
    reach: usize,
    protected: bool,
    cleared: bool,
}

#[derive(Serialize)]
pub struct BattleView {
    #[serde(flatten)]
    arena: ArenaView,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct ArenaView {
    map: Vec<String>,
    time_ms: u64,
    enemies: Vec<Enemy>,
    bombs: Vec<Bomb>,
    danger: Vec<Place>,
}

#[derive(Serialize)]
struct Player {
    #[serde(flatten)]
    at: Place,
    letter: &'static str,
    name: String,
    alive: bool,
}

#[derive(Serialize)]
struct Enemy {
    #[serde(flatten)]
    at: Place,
    breed: &'static str,
}

#[derive(Serialize)]
struct Bomb {
    #[serde(flatten)]
    at: Place,
    fuse_ms: u64,
}

#[derive(Serialize)]
struct Place {
    row: usize,
    col: usize,
}

pub fn climb(climb: &Climb) -> ClimbView {
    let bomber = climb.bomber();
    ClimbView {
        arena: arena(&climb.arena, &[PLAYER]),
        at: place(bomber.at),
        lives: climb.lives,
        score: climb.score,
        floor: climb.floor,
        max_bombs: bomber.kit.bombs,
        reach: bomber.kit.reach,
        protected: climb.arena.is_shielded(bomber),
        cleared: matches!(climb.phase, Phase::Cleared(_) | Phase::Surfaced),
    }
}

pub fn battle(battle: &Battle) -> BattleView {
    let bombers = &battle.arena.bombers;
    let player = |slot: usize| Player {
        at: place(bombers[slot].at),
        letter: &BADGES[slot].0[..1],
        name: battle.names[slot].clone(),
        alive: bombers[slot].is_alive(),
    };
    BattleView {
        arena: arena(&battle.arena, &BADGES),
        players: battle.entrants().map(player).collect(),
    }
}

fn arena(arena: &Arena, players: &[Symbol]) -> ArenaView {
    let enemies = arena.horde.enemies.iter().map(|enemy| Enemy {
        at: place(enemy.at),
        breed: enemy.breed.name(),
    });
    let (mut bombs, mut danger) = (Vec::new(), Cells::default());
    for blast in arena.board.forecast() {
        danger |= blast.cells;
        let fuse_ms = millis(blast.tick - arena.now);
        bombs.extend(blast.cores.iter().map(place).map(|at| Bomb { at, fuse_ms }));
    }
    ArenaView {
        map: picture::rows(arena, players),
        time_ms: millis(arena.time_left()),
        enemies: enemies.collect(),
        bombs,
        danger: danger.iter().map(place).collect(),
    }
}

fn place(cell: Cell) -> Place {
    let (row, col) = (cell.row(), cell.col());
    Place { row, col }
}

fn millis(ticks: Ticks) -> u64 {
    (TICK * ticks).as_millis() as u64
}
