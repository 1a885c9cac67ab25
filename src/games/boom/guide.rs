//! The rules, for a page that draws the map.

use crate::games::Guide;

pub const WITH_LIVES: Guide = Guide {
    title: "Find the Way",
    sprite: "boom",
    goal: "Get to the door at the bottom right. Booms hide under the tiles.",
    legend: &[
        ("walker", "You"),
        ("door", "The exit"),
        (
            "boom",
            "A boom. It stops you, and costs one of your three lives.",
        ),
        ("flag", "Your note of a boom. No move will enter it."),
    ],
    rules: &[
        "With clues, a number counts the booms in the eight tiles around it, and there is always a way with no guess. Classic has no numbers.",
        "At the exit you get 1000 points for each life left, plus 1000 less your steps. Short of it, you get 10 for each tile that you came closer.",
    ],
    keys: "Click a tile to walk there, and right-click to flag it. The arrow keys step. Space gives a cursor, which Enter walks to and Space flags. You can also type moves, like: right 5",
    touch: "Tap a tile to walk there, and hold it to flag it. A step onto a tile that may have a boom asks first. Drag to look around.",
};

pub const LOGIC: Guide = Guide {
    goal: "Get to the door at the bottom right, and step only where you are sure. Green tiles are safe.",
    legend: &[
        ("walker", "You"),
        ("door", "The exit"),
        (
            "safe",
            "A safe tile: it touches one with no boom around it.",
        ),
        (
            "clue",
            "A number counts the booms in the eight tiles around it.",
        ),
        ("flag", "Your note of a boom. No move will enter it."),
    ],
    rules: &[
        "You never have to guess. When nothing ahead is sure, go back and try another way.",
        "You get up to 800 points for how near you come to the exit, and 200 more for reaching it.",
        "A guess is a step that the numbers did not prove safe. It costs 15% of your points, boom or no boom, and a hint costs 5%. At advance, they cost 10% and 3%.",
    ],
    ..WITH_LIVES
};

pub const RACE: Guide = Guide {
    goal: "Be the first at the door. Green tiles are safe, and a guess holds you still.",
    rules: &[
        "Everybody has a copy of the same map. You see how far the others have come, and never where they walk.",
        "You never have to guess. When nothing ahead is sure, go back and try another way.",
        "A guess is a step that the numbers did not prove safe. It holds you still, boom or no boom, and for longer each time. A hint holds you too, for less.",
        "Those who are still on the way when the time is up are placed by how near they came.",
    ],
    ..LOGIC
};
