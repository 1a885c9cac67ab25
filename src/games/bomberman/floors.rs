//! Makes the floors of the climb, and the board of a battle.

use super::Ticks;
use super::arena::{Arena, Bomber, Kit};
use super::board::Board;
use super::cells::{Cell, Cells, SIDE};
use super::enemies::{Breed, Enemy, Horde};
use crate::games::seed::Dice;
use crate::games::{Difficulty, Direction, SLOTS, Seed};

pub const FLOORS: usize = 50;
pub const BRICKS: usize = 30;
pub const START: Cell = Cell::at(1, 1);
/// The least distance from the start to an enemy.
pub const HEAD_START: usize = 9;
/// How many bricks hide each power-up, from floor 2.
const POWER_UPS: usize = 2;

const BATTLE_SIDE: usize = 17;
/// The first two are opposite each other.
pub const CORNERS: [Cell; SLOTS] = [START, Cell::at(15, 15), Cell::at(1, 15), Cell::at(15, 1)];
/// The bricks of a quarter of the board, and how many of them hide each power-up.
const BATTLE_BRICKS: usize = 15;
const BATTLE_POWER_UPS: usize = 2;

/// The ticks between the enemies' steps on the first floor, and on the last.
pub fn paces(difficulty: Difficulty) -> (Ticks, Ticks) {
    match difficulty {
        Difficulty::Beginner => (15, 10),
        Difficulty::Intermediate => (10, 7),
        Difficulty::Advance => (7, 5),
    }
}

/// How many drifters, hunters and foxes a floor has.
pub fn breeds(floor: usize) -> [usize; 3] {
    let (all, hunters, foxes) = (4 + (floor + 4) / 6, (floor + 7) / 10, (floor + 5) / 11);
    [all - hunters - foxes, hunters, foxes]
}

pub fn floor(number: usize, difficulty: Difficulty, kit: Kit, seed: Seed) -> Arena {
    let (mut board, mut dice) = (Board::bare(SIDE), seed.dice());
    let reachable = loop {
        board.bricks = draw(BRICKS, board.ground - shelter(), &mut dice);
        let reachable = Cells::from(START).region(board.open());
        if 4 * reachable.len() >= 3 * board.open().len() {
            break reachable;
        }
    };
    if number > 1 {
        hide(POWER_UPS, &mut board, &mut dice);
    }
    let far = reachable
        .iter()
        .filter(|cell| cell.distance(START) >= HEAD_START);
    let (mut far, mut enemies) = (far.collect::<Cells>(), Vec::new());
    for (breed, count) in Breed::ALL.into_iter().zip(breeds(number)) {
        let places = draw(count, far, &mut dice);
        far -= places;
        enemies.extend(places.iter().map(|at| {
            let heading = Direction::ALL[dice.below(4) as usize];
            Enemy { at, breed, heading }
        }));
    }
    let (first, last) = paces(difficulty);
    let climbed = (number - 1) as Ticks;
    let pace = first - (first - last + 1) * climbed / FLOORS as Ticks;
    let horde = Horde::new(enemies, pace, dice);
    Arena::new(board, vec![Bomber::new(START, kit)], horde)
}

/// A battle's board, mirrored so that no corner has an advantage.
pub fn battlefield(seed: Seed) -> Arena {
    let (mut board, mut dice) = (Board::bare(BATTLE_SIDE), seed.dice());
    let last = BATTLE_SIDE - 1;
    let in_quarter = |cell: &Cell| cell.row().max(cell.col()) <= last / 2;
    let quarter: Cells = board.ground.iter().filter(in_quarter).collect();
    board.bricks = draw(BATTLE_BRICKS, quarter - shelter(), &mut dice);
    hide(BATTLE_POWER_UPS, &mut board, &mut dice);
    for cells in [
        &mut board.bricks,
        &mut board.more_bombs,
        &mut board.more_reach,
    ] {
        let images = cells.iter().flat_map(|cell| {
            let (row, col) = (cell.row(), cell.col());
            [row, last - row].map(|row| [col, last - col].map(|col| Cell::at(row, col)))
        });
        *cells = images.flatten().collect();
    }
    let bombers = CORNERS.map(|corner| Bomber::new(corner, Kit::FIRST));
    Arena::new(board, bombers.into(), Horde::new(Vec::new(), 1, dice))
}

/// The cells around the start that have no brick: a bomb laid on any of them can
/// be outrun round a pillar, however far it reaches.
fn shelter() -> Cells {
    let square = (1..=3).flat_map(|row| (1..=3).map(move |col| Cell::at(row, col)));
    square.collect()
}

fn hide(each: usize, board: &mut Board, dice: &mut Dice) {
    board.more_bombs = draw(each, board.bricks, dice);
    board.more_reach = draw(each, board.bricks - board.more_bombs, dice);
}

/// Picks `count` cells at random.
fn draw(count: usize, from: Cells, dice: &mut Dice) -> Cells {
    let mut rest = from;
    for _ in 0..count {
        rest -= dice.pick(rest.iter()).into_iter().collect();
    }
    from - rest
}
