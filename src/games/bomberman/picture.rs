//! The board as cells on the screen, two characters to each.

use super::Ticks;
use super::arena::Arena;
use super::board::PILLARS;
use super::cells::{Cell, Cells};
use super::enemies::Breed;
use crate::games::SLOTS;
use crate::screen::{Grid, Style};

/// The screen row of the board's top wall.
pub const TOP: usize = 2;

pub type Symbol = (&'static str, Style);

pub const WALL: Symbol = ("##", Style::BLUE.reverse());
pub const BRICK: Symbol = ("[]", Style::YELLOW.bold());
pub const BOMB: Symbol = ("Q3", Style::BOLD.reverse());
pub const DANGER: Symbol = ("..", Style::RED);
const IMMINENT: Symbol = ("::", Style::RED.bold());
pub const FIRE: Symbol = ("**", Style::RED.bold().reverse());
const CORE: Symbol = ("**", Style::YELLOW.bold().reverse());
const KILL: Symbol = ("xx", Style::BOLD.reverse());
pub const MORE_BOMBS: Symbol = ("+Q", Style::GREEN.bold());
pub const MORE_REACH: Symbol = ("+*", Style::GREEN.bold());
pub const PLAYER: Symbol = ("@@", Style::GREEN.bold().reverse());
const SHIELDED: Style = Style::BOLD.reverse();
pub const BADGES: [Symbol; SLOTS] = [
    ("AA", Style::GREEN.bold().reverse()),
    ("BB", Style::CYAN.bold().reverse()),
    ("CC", Style::MAGENTA.bold().reverse()),
    ("DD", Style::YELLOW.bold().reverse()),
];

pub fn enemy(breed: Breed) -> Symbol {
    match breed {
        Breed::Drifter => ("oo", Style::MAGENTA.bold().reverse()),
        Breed::Hunter => ("><", Style::CYAN.bold().reverse()),
        Breed::Fox => ("^^", Style::YELLOW.bold().reverse()),
    }
}

pub fn draw(arena: &Arena, players: &[Symbol], grid: &mut Grid) {
    // The walls are half of the picture, so they are not looked up cell by cell.
    let last = arena.board.side - 1;
    for row in [0, last] {
        grid.fill(0, TOP + row, 2 * arena.board.side, b'#', WALL.1);
    }
    for row in 1..last {
        let pillars = PILLARS.into_iter().filter(|_| PILLARS.contains(&row));
        for col in pillars.chain([0, last]) {
            grid.put_all(2 * col, TOP + row, b"##", WALL.1);
        }
    }
    symbols(arena, players, |cell, glyphs, style| {
        grid.put_all(2 * cell.col(), TOP + cell.row(), &glyphs, style);
    });
}

/// The board's rows as they are drawn.
pub fn rows(arena: &Arena, players: &[Symbol]) -> Vec<String> {
    let side = arena.board.side;
    let mut rows = vec![vec![[b'#'; 2]; side]; side];
    (arena.board.ground.iter()).for_each(|cell| rows[cell.row()][cell.col()] = [b' '; 2]);
    symbols(arena, players, |cell, glyphs, _| {
        rows[cell.row()][cell.col()] = glyphs
    });
    let text = |row: &Vec<[u8; 2]>| String::from_utf8_lossy(row.as_flattened()).into();
    rows.iter().map(text).collect()
}

/// Gives the symbol of each cell that is neither empty nor a wall. Later ones cover earlier ones.
fn symbols(arena: &Arena, players: &[Symbol], mut put: impl FnMut(Cell, [u8; 2], Style)) {
    let board = &arena.board;
    let mut cover = |cells: Cells, (text, style): Symbol| {
        let glyphs = [text.as_bytes()[0], text.as_bytes()[1]];
        cells.iter().for_each(|cell| put(cell, glyphs, style));
    };
    // A bomb in a chain counts down to the blast that will set it off.
    let blasts: Vec<_> = board.forecast().collect();
    for blast in blasts.iter().rev() {
        let last = blast.count(arena.now) == 1;
        cover(blast.cells, if last { IMMINENT } else { DANGER });
    }
    cover(board.more_bombs, MORE_BOMBS);
    cover(board.more_reach, MORE_REACH);
    cover(board.bricks, BRICK);
    for fire in &arena.fires {
        cover(fire.cells, FIRE);
        cover(fire.cores, CORE);
    }
    for grave in &arena.graves {
        let symbol = grave.slot.map_or(KILL, |slot| ("XX", players[slot].1));
        cover(grave.at.into(), symbol);
    }
    for blast in &blasts {
        cover(blast.cores, fuse(blast.count(arena.now)));
    }
    for foe in &arena.horde.enemies {
        cover(foe.at.into(), enemy(foe.breed));
    }
    let bombers = arena.bombers.iter().zip(players);
    let alive = bombers.filter(|(bomber, _)| bomber.is_alive());
    for (bomber, &(badge, style)) in alive.clone() {
        // The second character shows another player on the cell, or else a fuse.
        let other = alive
            .clone()
            .find(|(other, symbol)| other.at == bomber.at && symbol.0 != badge);
        let under = blasts.iter().find(|blast| blast.cores.contains(bomber.at));
        let second = (other.map(|(_, symbol)| symbol.0))
            .or(under.map(|blast| fuse(blast.count(arena.now)).0))
            .unwrap_or(badge);
        let style = if arena.is_shielded(bomber) {
            SHIELDED
        } else {
            style
        };
        let glyphs = [badge.as_bytes()[0], second.as_bytes()[1]];
        put(bomber.at, glyphs, style);
    }
}

fn fuse(count: Ticks) -> Symbol {
    match count {
        1 => ("Q1", Style::RED.bold().reverse()),
        2 => ("Q2", BOMB.1),
        _ => BOMB,
    }
}

/// Draws an entry of a legend.
pub fn explain(col: usize, row: usize, (symbol, meaning): (Symbol, &str), grid: &mut Grid) {
    grid.text(col, row, symbol.0, symbol.1);
    grid.text(col + 3, row, meaning, Style::PLAIN);
}
