//! Boards are drawn as on the screen.

mod battles;
mod computer;
mod floors;
mod rules;

use super::arena::{Arena, Bomber, Kit};
use super::board::{Board, Bomb, FUSE_PART};
use super::cells::Cell;
use super::climb::Climb;
use super::enemies::{Breed, Enemy, Horde};
use super::picture::PLAYER;
use super::*;
use crate::games::{Direction, Flow, Run};
use crate::screen::Key;
use crate::testing::{act, picture};

/// Enemies with this pace stand still.
const NEVER: Ticks = 1_000_000;

fn kind(variant: &str) -> Kind {
    Kind::named("bomberman", "beginner", variant).unwrap()
}

/// A real-time climb on this board. A bomb on it is nobody's, and reaches 2 cells.
fn staged(drawing: &str) -> Climb {
    let (mut board, mut bombers, mut enemies) = (Board::default(), Vec::new(), Vec::new());
    board.side = cells::SIDE;
    for (row, line) in drawing.trim().lines().map(str::trim).enumerate() {
        for col in 0..line.len() / 2 {
            let (at, symbol) = (Cell::at(row, col), &line[2 * col..2 * col + 2]);
            match symbol {
                "##" => continue,
                "  " => {}
                "[]" => board.bricks.insert(at),
                "+Q" => board.more_bombs.insert(at),
                "+*" => board.more_reach.insert(at),
                "@@" => bombers.push(Bomber::new(at, Kit::FIRST)),
                "Q1" | "Q2" | "Q3" => {
                    let due = FUSE_PART * symbol[1..].parse::<Ticks>().unwrap();
                    let (owner, reach) = (9, 2);
                    board.bombs.push(Bomb {
                        at,
                        owner,
                        reach,
                        due,
                    });
                }
                _ => {
                    let is_drawn = |breed: &Breed| picture::enemy(*breed).0 == symbol;
                    let breed = Breed::ALL.into_iter().find(is_drawn).expect(symbol);
                    let heading = Direction::Left;
                    enemies.push(Enemy { at, breed, heading });
                }
            }
            board.ground.insert(at);
        }
    }
    let mut climb = Climb::new(kind("classic"), Seed::from_number(1));
    let horde = Horde::new(enemies, NEVER, Seed([0; 32]).dice());
    climb.arena = Arena::new(board, bombers, horde);
    climb
}

impl Climb {
    fn press(&mut self, key: char) -> Flow {
        let action = self.read_key(Key::Char(key)).unwrap();
        act(self, action).flow
    }

    /// Presses keys at the speed limit.
    fn keys(&mut self, keys: &str) {
        for key in keys.chars() {
            self.press(key);
            self.wait(arena::STRIDE);
        }
    }

    fn wait(&mut self, ticks: Ticks) {
        for _ in 0..ticks {
            assert_eq!(self.outcome(), None);
            self.tick();
        }
    }

    #[track_caller]
    fn looks(&self, drawing: &str) {
        let wanted: Vec<_> = drawing.trim().lines().map(str::trim).collect();
        let rows = picture::rows(&self.arena, &[PLAYER]);
        let pairs = rows.iter().zip(&wanted);
        let rows: Vec<_> = pairs.map(|(row, wanted)| &row[..wanted.len()]).collect();
        assert!(rows == wanted, "it looks like\n{}", rows.join("\n"));
    }
}

#[track_caller]
fn shows(world: &dyn World, texts: &[&str]) {
    let screen = picture(world);
    for text in texts {
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
    }
}
