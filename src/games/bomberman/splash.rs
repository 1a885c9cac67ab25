//! The two pictures without a board: the title and the surface.

use super::enemies::Breed;
use super::picture::{self, PLAYER, TOP, explain};
use crate::games::Kind;
use crate::screen::{Grid, Keyboard, Point, Style};

const LOGO: &str = "\
#####    ####   ##   ##  #####   #####  #####   ##   ##   ####   ##  ##
##  ##  ##  ##  ### ###  ##  ##  ##     ##  ##  ### ###  ##  ##  ### ##
#####   ##  ##  ## # ##  #####   ####   #####   ## # ##  ######  ######
##  ##  ##  ##  ##   ##  ##  ##  ##     ## ##   ##   ##  ##  ##  ## ###
#####    ####   ##   ##  #####   #####  ##  ##  ##   ##  ##  ##  ##  ##";

const STORY: &str = "\
You are 50 floors underground, with three lives and a bag of bombs.
Blow up every enemy on a floor within 120 seconds, and climb on.";

const KEYS: [(&str, &str); 5] = [
    ("Enter", "start"),
    ("{w a s d}, arrows", "move"),
    ("{b}, Space", "lay a bomb"),
    ("{p}", "pause"),
    ("{q}", "quit the run"),
];

/// The picture of a win, as rows with their colours.
const SURFACE: [(&str, Style); 18] = [
    (r"                        \   :   /", Style::YELLOW.bold()),
    (r"                          .---.", Style::YELLOW.bold()),
    (r"                      -- (     ) --", Style::YELLOW.bold()),
    (r"                          '---'", Style::YELLOW.bold()),
    (r"                        /   :   \", Style::YELLOW.bold()),
    (r"     .--.", Style::CYAN),
    (r"  .-(    ).       v", Style::CYAN),
    (r" (___.__)__)         v", Style::CYAN),
    (r"", Style::PLAIN),
    (r"        YOU REACH THE SURFACE", Style::GREEN.bold()),
    (r"", Style::PLAIN),
    (r"               \@@/", Style::GREEN.bold()),
    (r"                ()", Style::GREEN.bold()),
    (r"  \!/    ,      /\      ,    \!/", Style::GREEN.bold()),
    (r"wwwwwwwwwwwwwwwwwwwwHHwwwwwwwwwwwwww", Style::GREEN),
    (r"[][][][][][][][][][]HH[][][][][][][]", Style::YELLOW),
    (r"####################HH##############", Style::BLUE),
    (r"####################HH##############", Style::BLUE),
];

pub fn title(kind: Kind, keyboard: Keyboard, grid: &mut Grid) {
    const LEFT: usize = 4;

    for (row, line) in (1..).zip(LOGO.lines()) {
        let shade = if row <= 3 { Style::YELLOW } else { Style::RED };
        for (col, _) in line.match_indices('#') {
            grid.put(LEFT + col, row, b'#', shade.reverse());
        }
    }
    grid.paragraph(Point { col: LEFT, row: 7 }, STORY, Style::PLAIN);
    let things = [
        (PLAYER, "you"),
        (picture::enemy(Breed::Drifter), "an enemy: 100 points"),
        (picture::BRICK, "a brick: 10 points"),
        (picture::BOMB, "a bomb counts 3, 2, 1"),
        (picture::DANGER, "get off these cells"),
    ];
    for ((row, (keys, meaning)), thing) in (10..).zip(KEYS).zip(things) {
        grid.text(LEFT, row, &keyboard.name_keys(keys), Style::CYAN.bold());
        grid.text(LEFT + 18, row, meaning, Style::PLAIN);
        explain(LEFT + 37, row, thing, grid);
    }
    let tip = "Lay a bomb in an enemy's path, and duck round a pillar.";
    grid.text(LEFT, 16, tip, Style::BOLD);
    let col = grid.text(LEFT, 17, "Difficulty: ", Style::PLAIN);
    grid.text(col, 17, kind.difficulty.name(), Style::PLAIN);
}

pub fn surface(grid: &mut Grid) {
    for (row, (line, style)) in (TOP..).zip(SURFACE) {
        grid.text(0, row, line, style);
    }
}
