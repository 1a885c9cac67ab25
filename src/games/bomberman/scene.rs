//! The board as data, for a page that draws it.

use serde_json::{Value, json};

use super::arena::Arena;
use super::battle::Battle;
use super::cells::Cells;
use super::climb::{Climb, Phase};
use super::floors::FLOORS;
use super::pages::{HURRY, next_foes};
use super::{SECOND, TICK};
use crate::games::scene::scene;
use crate::games::{Figure, Guide, Scene};
use crate::screen::Message;

pub const GUIDE: Guide = Guide {
    title: "Bomberman",
    sprite: "bomb",
    goal: "Blow up every enemy on a floor within 120 seconds, and climb 50 floors to the surface.",
    legend: &[
        ("bomber", "You, with three lives"),
        ("bomb", "A bomb counts 3, 2, 1. Get off the red tiles!"),
        ("drifter", "An enemy: 100 points. Its touch costs a life."),
        ("brick", "A brick: 10 points"),
    ],
    rules: &[
        "Lay a bomb in an enemy's path, and duck round a pillar. Walls stop a blast. It breaks the first brick, and sets off other bombs.",
        "From floor 2, some bricks hide one more bomb or a longer blast. Further up, blue hunters come for you, and foxes dodge blasts.",
        "In a battle, the last one alive wins. In steps, each move takes a quarter of a second, and a bomb goes off after nine.",
    ],
    keys: "The arrow keys or W, A, S and D move. Space lays a bomb.",
    touch: "Steer with your left thumb, and lay bombs with your right.",
};

/// A power-up under a brick stays hidden, and a fuse tells only its count.
pub fn of(arena: &Arena) -> Scene {
    let board = &arena.board;
    let mut map = vec![vec![b'#'; board.side]; board.side];
    let mut cover = |cells: Cells, symbol: u8| {
        (cells.iter()).for_each(|cell| map[cell.row()][cell.col()] = symbol);
    };
    cover(board.ground, b' ');
    let blasts = Vec::from_iter(board.forecast());
    for blast in blasts.iter().rev() {
        cover(
            blast.cells,
            if blast.count(arena.now) == 1 {
                b':'
            } else {
                b'.'
            },
        );
    }
    cover(board.more_bombs, b'Q');
    cover(board.more_reach, b'+');
    cover(board.bricks, b'B');
    cover(arena.burning(), b'*');
    for blast in &blasts {
        cover(blast.cores, b'0' + blast.count(arena.now) as u8);
    }
    let enemies = arena.horde.enemies.iter();
    let bombers = arena.bombers.iter().map(|it| {
        json!(
            it.is_alive()
                .then(|| (it.at.row(), it.at.col(), arena.is_shielded(it)))
        )
    });
    scene([
        (
            "map",
            map.iter().map(|row| String::from_utf8_lossy(row)).collect(),
        ),
        ("bombers", bombers.collect()),
        (
            "enemies",
            enemies
                .map(|it| json!((it.at.row(), it.at.col(), it.breed.name())))
                .collect(),
        ),
        (
            "graves",
            arena
                .graves
                .iter()
                .map(|it| json!((it.at.row(), it.at.col(), it.slot)))
                .collect(),
        ),
        (
            "pace_ms",
            Value::from((TICK * arena.horde.pace).as_millis() as u64),
        ),
    ])
}

fn clock(arena: &Arena) -> Figure {
    let left = arena.time_left().div_ceil(SECOND) as usize;
    Figure::new("Time", left).alarming_if(left <= HURRY)
}

pub fn climb_figures(climb: &Climb) -> Vec<Figure> {
    let kit = climb.bomber().kit;
    vec![
        Figure::new("Lives", climb.lives).alarming_if(climb.lives <= 1),
        Figure::new("Score", climb.score),
        clock(&climb.arena),
        Figure::new("Floor", format!("{}/{FLOORS}", climb.floor)),
        Figure::new("Bombs", kit.bombs),
        Figure::new("Reach", kit.reach),
    ]
}

pub fn battle_figures(battle: &Battle) -> Vec<Figure> {
    vec![
        clock(&battle.arena),
        Figure::new("Players left", battle.alive().count()),
    ]
}

pub fn news(climb: &Climb) -> Option<Message> {
    match climb.phase {
        Phase::Lost(cause) => Some(Message::bad(cause)),
        Phase::Cleared(_) => {
            let (floor, foes) = (climb.floor, next_foes(climb.floor));
            Some(Message::good(format!("Floor {floor} is clear! {foes}")))
        }
        _ => climb.news.as_ref().map(|(news, _)| news.clone()),
    }
}
