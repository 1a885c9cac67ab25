//! What a bot is told: the picture, and the same again as numbers.

use serde_json::{Value, json};

use super::arena::Arena;
use super::battle::Battle;
use super::cells::{Cell, Cells};
use super::climb::{Climb, Phase};
use super::picture::{self, BADGES, PLAYER, Symbol};
use super::{TICK, Ticks};

pub fn climb(climb: &Climb) -> Value {
    let (mut value, bomber) = (arena(&climb.arena, &[PLAYER]), climb.bomber());
    for (field, figure) in [
        ("row", bomber.at.row()),
        ("col", bomber.at.col()),
        ("lives", climb.lives),
        ("score", climb.score),
        ("floor", climb.floor),
        ("max_bombs", bomber.kit.bombs),
        ("reach", bomber.kit.reach),
    ] {
        value[field] = figure.into();
    }
    value["protected"] = climb.arena.is_shielded(bomber).into();
    value["cleared"] = matches!(climb.phase, Phase::Cleared(_) | Phase::Surfaced).into();
    value
}

pub fn battle(battle: &Battle) -> Value {
    let mut value = arena(&battle.arena, &BADGES);
    let players = battle.entrants().map(|slot| {
        let bomber = &battle.arena.bombers[slot];
        let mut player = place(bomber.at);
        player["letter"] = BADGES[slot].0[..1].into();
        player["name"] = battle.names[slot].as_str().into();
        player["alive"] = bomber.is_alive().into();
        player
    });
    value["players"] = players.collect();
    value
}

fn arena(arena: &Arena, players: &[Symbol]) -> Value {
    let enemies = arena.horde.enemies.iter().map(|enemy| {
        let mut value = place(enemy.at);
        value["breed"] = enemy.breed.name().into();
        value
    });
    let (mut bombs, mut danger) = (Vec::new(), Cells::default());
    for blast in arena.board.forecast() {
        danger |= blast.cells;
        bombs.extend(blast.cores.iter().map(|at| {
            let mut value = place(at);
            value["fuse_ms"] = millis(blast.tick - arena.now).into();
            value
        }));
    }
    json!({
        "map": picture::rows(arena, players),
        "time_ms": millis(arena.time_left()),
        "enemies": enemies.collect::<Value>(),
        "bombs": bombs,
        "danger": danger.iter().map(place).collect::<Value>(),
    })
}

fn place(cell: Cell) -> Value {
    json!({ "row": cell.row(), "col": cell.col() })
}

fn millis(ticks: Ticks) -> u64 {
    (TICK * ticks).as_millis() as u64
}
