//! The board in words. Its rows and columns count from 1, inside the boundary wall.

use super::arena::Arena;
use super::battle::Battle;
use super::board::Blast;
use super::cells::{Cell, Cells};
use super::climb::Climb;
use super::enemies::Breed;
use super::floors::FLOORS;
use super::picture::{self, BOMB, BRICK, FIRE, MORE_BOMBS, MORE_REACH, PLAYER, WALL};
use super::{SECOND, TICK};
use crate::games::speech::{self, Topic};
use crate::games::{Direction, World, step};
use crate::screen::{capitalised, count};

const ENEMIES_TOLD: usize = 4;
const WAYS: [Direction; 4] = [
    Direction::Up,
    Direction::Right,
    Direction::Down,
    Direction::Left,
];

struct Scene<'a> {
    arena: &'a Arena,
    at: Cell,
    /// The picture, two characters to a cell. A brick hides what is under it here too.
    rows: Vec<String>,
    /// The blasts to come, the earliest first.
    blasts: Vec<Blast>,
    /// The cells that burn now, or will.
    danger: Cells,
}

pub fn climb(climb: &Climb, topic: Topic) -> Option<String> {
    let (arena, bomber) = (&climb.arena, climb.bomber());
    let (scene, inside) = (Scene::of(arena, bomber.at), arena.board.side - 2);
    Some(match topic {
        Topic::Place => scene.place(),
        Topic::Around(_) => scene.around(),
        Topic::Status => format!(
            "Lives: {}. Score: {}. Floor {} of {FLOORS}, with {} left. Enemies: {}. Bombs: {}, of reach {}.{}",
            climb.lives,
            climb.score,
            climb.floor,
            seconds_left(arena),
            arena.horde.enemies.len(),
            bomber.kit.bombs,
            bomber.kit.reach,
            if arena.is_shielded(bomber) {
                " You are protected for a moment."
            } else {
                ""
            }
        ),
        Topic::Row(row) => {
            let row = row.unwrap_or(bomber.at.row());
            speech::line("row", row, inside, inside, |col| {
                scene.word(Cell::at(row, col)).into()
            })
        }
        Topic::Column(col) => {
            let col = col.unwrap_or(bomber.at.col());
            speech::line("column", col, inside, inside, |row| {
                scene.word(Cell::at(row, col)).into()
            })
        }
        Topic::Clues { .. } | Topic::Safe | Topic::Reason => return None,
    })
}

pub fn after_move(climb: &Climb, news: &str) -> String {
    if climb.outcome().is_some() {
        return news.into();
    }
    let scene = Scene::of(&climb.arena, climb.bomber().at);
    let obstacle = climb.blocked.map(|way| scene.word(scene.at.next(way)));
    let stop = obstacle.filter(|word| news.is_empty() && ["wall", "brick", "bomb"].contains(word));
    speech::after_news(
        &stop.map_or(news.into(), |word| format!("A {word} stops you.")),
        &scene.place(),
    )
}

/// A battle is in real time, so only an onlooker hears it.
pub fn battle(battle: &Battle, topic: Topic) -> Option<String> {
    let player = |slot: usize| {
        let (at, name) = (battle.arena.bombers[slot].at, &battle.names[slot]);
        format!("{name} at row {}, column {}", at.row(), at.col())
    };
    match topic {
        Topic::Status => Some(format!(
            "A battle, with {} left.",
            seconds_left(&battle.arena)
        )),
        Topic::Place | Topic::Around(_) if battle.alive().count() == 0 => {
            Some("Nobody is left.".into())
        }
        Topic::Place | Topic::Around(_) => {
            Some(Vec::from_iter(battle.alive().map(player)).join("; ") + ".")
        }
        _ => None,
    }
}

fn seconds_left(arena: &Arena) -> String {
    count(arena.time_left().div_ceil(SECOND) as usize, "second")
}

impl<'a> Scene<'a> {
    fn of(arena: &'a Arena, at: Cell) -> Self {
        let mut danger = Cells::default();
        let blasts = Vec::from_iter(arena.board.forecast());
        (blasts.iter().chain(&arena.fires)).for_each(|blast| danger |= blast.cells);
        let rows = picture::rows(arena, &[PLAYER]);
        Self {
            arena,
            at,
            rows,
            blasts,
            danger,
        }
    }

    fn word(&self, cell: Cell) -> &'static str {
        let symbol = &self.rows[cell.row()][2 * cell.col()..][..2];
        let things = [
            (WALL, "wall"),
            (BRICK, "brick"),
            (FIRE, "fire"),
            (MORE_BOMBS, "extra bomb"),
            (MORE_REACH, "longer blast"),
        ];
        let enemies = Breed::ALL.map(|breed| (picture::enemy(breed), breed.name()));
        match things
            .into_iter()
            .chain(enemies)
            .find(|(it, _)| it.0 == symbol)
        {
            Some((_, word)) => word,
            None if cell == self.at => "you",
            None if symbol[..1] == BOMB.0[..1] => "bomb",
            None if self.danger.contains(cell) => "will burn",
            None => "free",
        }
    }

    fn offset(&self, cell: Cell) -> String {
        let by = |part: fn(Cell) -> usize| part(cell) as i32 - part(self.at) as i32;
        speech::offset(by(Cell::col), by(Cell::row))
    }

    fn keys_until(&self, tick: u32) -> String {
        count(
            (tick - self.arena.now).div_ceil(step::ticks(TICK)) as usize,
            "key",
        )
    }

    fn enemies(&self) -> Vec<String> {
        let mut enemies = Vec::from_iter(&self.arena.horde.enemies);
        enemies.sort_by_key(|enemy| enemy.at.distance(self.at));
        let tell = enemies
            .iter()
            .map(|it| format!("{} {}", it.breed.name(), self.offset(it.at)));
        tell.collect()
    }

    /// One sentence, with what matters most first.
    fn place(&self) -> String {
        let mut parts = vec![format!(
            "At row {}, column {}",
            self.at.row(),
            self.at.col()
        )];
        parts.extend(
            match (
                self.blasts.iter().find(|it| it.cells.contains(self.at)),
                self.blasts.first(),
            ) {
                (Some(blast), _) => Some(format!(
                    "danger, this cell burns in {}",
                    self.keys_until(blast.tick)
                )),
                (None, Some(blast)) => Some(format!(
                    "clear of the blast in {}",
                    self.keys_until(blast.tick)
                )),
                (None, None) => None,
            },
        );
        parts.extend(self.enemies().into_iter().take(1));
        let open = self.arena.board.open();
        let way = |way: Direction| {
            let cell = Some(self.at.next(way)).filter(|&cell| open.contains(cell))?;
            Some(match self.word(cell) {
                "free" => way.word().into(),
                "fire" => return None,
                word => format!("{} {}", way.word(), word.replace("will", "which will")),
            })
        };
        let fires = WAYS
            .into_iter()
            .filter(|&way| self.word(self.at.next(way)) == "fire");
        parts.extend(fires.map(|way| format!("fire {}", way.word())));
        parts.push(
            match Vec::from_iter(WAYS.into_iter().filter_map(way)).join(", ") {
                ways if ways.is_empty() => "no way is open".into(),
                ways => format!("open: {ways}"),
            },
        );
        parts.join("; ") + "."
    }

    /// What lies each way up to the first obstacle, and where the bombs and the enemies are.
    fn around(&self) -> String {
        let mut text = format!("At row {}, column {}.", self.at.row(), self.at.col());
        for way in WAYS {
            let (mut cell, mut words) = (self.at, Vec::new());
            while words
                .last()
                .is_none_or(|word| !["wall", "brick"].contains(word))
            {
                cell = cell.next(way);
                words.push(self.word(cell));
            }
            let run = |run: &[&str]| match run[0] {
                "free" | "will burn" | "fire" => format!("{} {}", run.len(), run[0]),
                _ => run.join(", "),
            };
            let runs = Vec::from_iter(words.chunk_by(|a, b| a == b).map(run));
            text += &format!(" {}: {}.", capitalised(way.word()), runs.join(", "));
        }
        for blast in &self.blasts {
            for bomb in blast.cores.iter() {
                text += &format!(
                    " A bomb {} goes off in {}.",
                    self.offset(bomb),
                    self.keys_until(blast.tick)
                );
            }
        }
        text.extend(
            self.shelter()
                .map(|cell| format!(" The nearest shelter is {}.", self.offset(cell))),
        );
        let extras = self
            .arena
            .board
            .ground
            .iter()
            .filter(|&it| ["extra bomb", "longer blast"].contains(&self.word(it)));
        text.extend(
            extras.map(|cell| format!(" {}: {}.", capitalised(self.word(cell)), self.offset(cell))),
        );
        match self.enemies() {
            enemies if enemies.is_empty() => text,
            enemies => format!(
                "{text} Enemies: {}.",
                enemies[..enemies.len().min(ENEMIES_TOLD)].join("; ")
            ),
        }
    }

    /// For a player in danger, the nearest cell that can be walked to and will not burn.
    fn shelter(&self) -> Option<Cell> {
        let (open, mut reached) = (self.arena.board.open(), Cells::from(self.at));
        while (reached - self.danger).is_empty() {
            reached = Some(reached.spread(open)).filter(|&wider| wider != reached)?;
        }
        (reached - self.danger)
            .iter()
            .next()
            .filter(|&cell| cell != self.at)
    }
}
