//! What stands around the board: the status, the legend and the banners.

use super::arena::{Arena, Fate};
use super::battle::Battle;
use super::climb::{Climb, Phase};
use super::enemies::Breed;
use super::floors::{self, FLOORS};
use super::picture::{self, BADGES, PLAYER, Symbol, TOP, explain};
use super::{SECOND, splash};
use crate::games::{World, lives_style};
use crate::screen::{Grid, Point, Style, count, fitted};

const PANEL_COL: usize = 40;
pub const FREE_PANEL: Point = Point {
    col: PANEL_COL,
    row: 13,
};
const NAME_COLS: usize = 22;
const NEWS_ROW: usize = 20;
/// From this many seconds down, the clock is red.
pub const HURRY: usize = 20;

const LEGEND: [[(Symbol, &str); 2]; 3] = [
    [(picture::BOMB, "bomb, fuse"), (picture::BRICK, "brick")],
    [
        (picture::DANGER, "will burn"),
        (picture::MORE_BOMBS, "one more bomb"),
    ],
    [
        (picture::FIRE, "blast"),
        (picture::MORE_REACH, "longer blast"),
    ],
];

pub fn climb(climb: &Climb, grid: &mut Grid) {
    let (arena, bomber) = (&climb.arena, climb.bomber());
    grid.figure(0, 0, "Lives: ", climb.lives, lives_style(climb.lives));
    grid.figure(11, 0, "Score: ", climb.score, Style::YELLOW.bold());
    draw_clock(arena, 27, grid);
    let col = grid.figure(PANEL_COL, 0, "Floor: ", climb.floor, Style::BOLD);
    grid.figure(col, 0, " of ", FLOORS, Style::PLAIN);
    let enemies = arena.horde.enemies.len();
    grid.figure(58, 0, "Enemies: ", enemies, Style::MAGENTA.bold());

    let col = grid.text(PANEL_COL, 2, "BOMBERMAN", Style::YELLOW.bold());
    let col = grid.text(col + 2, 2, climb.kind.difficulty.name(), Style::PLAIN);
    grid.text(col + 1, 2, climb.kind.variant.name(), Style::PLAIN);
    let col = grid.figure(PANEL_COL, 3, "Bombs: ", bomber.kit.bombs, Style::PLAIN);
    let col = grid.figure(col + 3, 3, "Reach: ", bomber.kit.reach, Style::PLAIN);
    if arena.is_shielded(bomber) {
        grid.text(col + 3, 3, "Protected", Style::BOLD.reverse());
    }
    explain(PANEL_COL, 5, (PLAYER, "you"), grid);
    let breeds = Breed::ALL.into_iter().zip(floors::breeds(climb.floor));
    for (row, (breed, _)) in (6..).zip(breeds.filter(|&(_, number)| number > 0)) {
        explain(PANEL_COL, row, (picture::enemy(breed), habit(breed)), grid);
    }
    draw_legend(9, grid);

    match climb.phase {
        Phase::Surfaced => splash::surface(grid),
        phase => {
            picture::draw(arena, &[PLAYER], grid);
            draw_banner(climb, phase, grid);
        }
    }
    if let Some((news, _)) = &climb.news {
        grid.text(0, NEWS_ROW, &news.text, news.style);
    }
}

fn habit(breed: Breed) -> &'static str {
    match breed {
        Breed::Drifter => "drifter: walks at random",
        Breed::Hunter => "hunter: comes for you",
        Breed::Fox => "fox: hunts, and dodges blasts",
    }
}

/// Warns of a new breed on the next floor, or else counts its enemies.
pub fn next_foes(floor: usize) -> String {
    let (now, next) = (floors::breeds(floor), floors::breeds(floor + 1));
    match (0..3).find(|&breed| now[breed] == 0 && next[breed] > 0) {
        Some(new) => format!("Beware of the {}!", Breed::ALL[new].name()),
        None => format!("Next: {} enemies", next.iter().sum::<usize>()),
    }
}

fn draw_banner(climb: &Climb, phase: Phase, grid: &mut Grid) {
    let (arena, row) = (&climb.arena, climb.bomber().at.row());
    match phase {
        Phase::Lost(cause) => banner(arena, row, &["GAME OVER", "", cause], Style::RED, grid),
        Phase::Cleared(_) => {
            let foes = next_foes(climb.floor);
            let cleared = format!("FLOOR {} CLEARED", climb.floor);
            let left = format!("{} to the surface", count(FLOORS - climb.floor, "floor"));
            let lines = [&*cleared, "", &left, &foes];
            banner(arena, row, &lines, Style::GREEN, grid);
        }
        Phase::Fighting | Phase::Surfaced => {}
    }
}

pub fn battle(battle: &Battle, grid: &mut Grid) {
    let arena = &battle.arena;
    let name = |slot: usize| fitted(&battle.names[slot], NAME_COLS);
    draw_clock(arena, 0, grid);
    grid.figure(13, 0, "Players left: ", battle.alive().count(), Style::BOLD);
    grid.text(PANEL_COL, 0, "BOMBERMAN BATTLE", Style::YELLOW.bold());
    grid.text(PANEL_COL + 3, 2, "Bombs Reach", Style::DIM);
    for (row, slot) in (3..).zip(battle.entrants()) {
        let bomber = &arena.bombers[slot];
        grid.text(PANEL_COL, row, BADGES[slot].0, BADGES[slot].1);
        let col = PANEL_COL + 3;
        match bomber.fate {
            None => {
                grid.figure(col + 2, row, "", bomber.kit.bombs, Style::PLAIN);
                grid.figure(col + 8, row, "", bomber.kit.reach, Style::PLAIN)
            }
            Some(Fate::Left) => grid.text(col, row, "left", Style::RED),
            Some(_) => grid.text(col, row, "out", Style::RED.bold()),
        };
        let style = bomber.fate.map_or(Style::BOLD, |_| Style::DIM);
        grid.text(col + 12, row, &name(slot), style);
    }
    draw_legend(8, grid);
    picture::draw(arena, &BADGES, grid);
    if battle.outcome().is_some() {
        let row = arena.board.side;
        match battle.winner() {
            Some(slot) => {
                let winner = format!("{} {}", BADGES[slot].0, name(slot));
                let lines = ["THE WINNER IS", "", &winner];
                banner(arena, row, &lines, Style::GREEN, grid);
            }
            None => banner(arena, row, &["A DRAW"], Style::YELLOW, grid),
        }
    }
}

fn draw_clock(arena: &Arena, col: usize, grid: &mut Grid) {
    let left = arena.time_left().div_ceil(SECOND) as usize;
    let style = if left <= HURRY {
        Style::RED.bold().reverse()
    } else {
        Style::BOLD
    };
    grid.figure(col, 0, "Time: ", left, style);
}

fn draw_legend(top: usize, grid: &mut Grid) {
    for (row, [left, right]) in (top..).zip(LEGEND) {
        explain(PANEL_COL, row, left, grid);
        explain(PANEL_COL + 18, row, right, grid);
    }
}

/// Draws a box that leaves the last death in sight, or else `row` of the board.
fn banner(arena: &Arena, row: usize, lines: &[&str], colour: Style, grid: &mut Grid) {
    let scene = arena.graves.last().map_or(row, |grave| grave.at.row());
    let (side, rows) = (arena.board.side, lines.len() + 2);
    let top = TOP + if scene < side / 2 { side - 2 - rows } else { 2 };
    let (cols, style) = (2 * side - 8, colour.bold().reverse());
    for row in top..top + rows {
        grid.fill(4, row, cols, b' ', style);
    }
    for (row, line) in (top + 1..).zip(lines) {
        grid.centred(side, row, line, style);
    }
}
