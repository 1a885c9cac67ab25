//! The course's lessons.
//!
//! In a map, `@` is the player, `w` a walked cell, `X` a boom that was hit, `o` a masked boom and
//! `.` any other masked cell. Stored progress goes by a lesson's place in the list.

use super::advice::Skill;

pub struct Plan {
    pub title: &'static str,
    pub teaching: &'static str,
    pub task: &'static str,
    /// `teaching` and `task` for a player who hears them.
    pub spoken: &'static str,
    /// `teaching` and `task` for a page that draws the map.
    pub drawn: [&'static str; 2],
    /// Repeats the point, once the exit is reached.
    pub summary: &'static str,
    /// The booms to flag before going on.
    pub flags: usize,
    /// Whether a hint passes over the commas, which would not show what the lesson is about.
    pub hint_skips_commas: bool,
    pub map: &'static [&'static str],
}

pub const LESSONS: [Plan; 8] = [
    Plan {
        title: "Moving",
        teaching: "You are the @, and E is the exit. A move is a direction and a number of steps. \
                   The directions are right, left, up and down.",
        task: "Walk to E. Type right 7, and then down 3.",
        spoken: "A move is a direction and a number of steps. The directions are right, left, up \
                 and down. The exit is at the bottom right. Type right 7, and then down 3.",
        drawn: [
            "You are the yellow walker, and the door is the exit. Pick any tile, and you walk \
             towards it.",
            "Walk to the door.",
        ],
        summary: "You can type short moves, on one line: r7 d3",
        flags: 0,
        hint_skips_commas: false,
        map: &["@.......", "........", "........", "........"],
    },
    Plan {
        title: "No boom near",
        teaching: "Booms hide under some * cells. A walked cell counts the booms in the eight cells \
                   around it, diagonals too. A dot means 0, so the cells around a dot are safe, \
                   and show as commas.",
        task: "Walk to E, and step only on commas. A new number stops you.",
        spoken: "Booms hide under some cells. A walked cell's clue counts the booms in the eight \
                 cells around it, diagonals too. So around a clue of 0, every cell is safe. Type \
                 look to hear those eight cells. Walk to the exit, and step only on safe cells. A \
                 new clue stops you.",
        drawn: [
            "Booms hide under some tiles. A walked tile counts the booms in the eight tiles \
             around it, diagonals too. A blank one has none, so the tiles around it are safe, and \
             turn green.",
            "Walk to the door, on green tiles only. A new number stops you.",
        ],
        summary: "The cells around a 0 are always safe.",
        flags: 0,
        hint_skips_commas: false,
        map: &[
            "@...o....",
            ".........",
            ".........",
            ".........",
            ".o.......",
        ],
    },
    Plan {
        title: "A clue that is used up",
        teaching: "The X is a boom that has gone off, so it is harmless now. You stand on a 1, and the X is next to you. \
                   So your 1 has its boom: it is used up, and every other cell around you is safe.",
        task: "Step down. Then go on past the X, from one used-up 1 to the next.",
        spoken: "To your right is a boom that has gone off, so it is harmless now. You stand on a \
                 clue of 1, so your clue has its boom: it is used up, and every other cell around \
                 you is safe. Step down. Then go on to the right, from one used-up clue to the \
                 next.",
        drawn: [
            "The boom beside you has gone off, so it is harmless now. You stand on a 1, and it \
             has its boom: it is used up, and every other tile around you is safe.",
            "Step down. Then go on past the boom, from one used-up 1 to the next.",
        ],
        summary: "Once a clue has all its booms, its other cells are safe.",
        flags: 0,
        hint_skips_commas: true,
        map: &["ww.o..", ".@X...", "......"],
    },
    Plan {
        title: "A clue that needs all its cells",
        teaching: "Look at the 1 in row 2, column 2, or 2,2 for short. Only one cell around it is \
                   hidden, so that cell must be its boom. The same boom uses up the other 1s beside it.",
        task: "Work out where the boom is, and walk round it to E.",
        spoken: "Type look 2 2 for the cells around row 2, column 2. Its clue is 1, and only one \
                 cell around it is hidden, so that cell must be its boom. The same boom uses up \
                 the other clues beside it. Type clues to hear those. Work out where the boom is, \
                 and walk round it to the exit.",
        drawn: [
            "Look at the 1 in row 2, column 2, or 2,2 for short. Only one tile around it is \
             hidden, so that tile must be its boom. The same boom uses up the other 1s beside it.",
            "Work out where the boom is, and walk round it to the door.",
        ],
        summary: "A clue with just as many hidden cells as booms gives them all away.",
        flags: 0,
        hint_skips_commas: true,
        map: &["www.o.", "ww@...", "wwo...", "......"],
    },
    Plan {
        title: "Flags",
        teaching: "The 2 at 1,3 has just two hidden cells, so both are booms. A flag is your note \
                   of a boom. It costs nothing, and no move of yours will step on it.",
        task: "Type flag 1 4, and flag the other boom too. Then walk to E.",
        spoken: "The clue of 2 at row 1, column 3 has just two hidden cells, so both are booms. A \
                 flag is your note of a boom. It costs nothing, and no move of yours will step on \
                 it. Type clues to hear the two cells. Type flag 1 4, and flag the other boom \
                 too. Then walk to the exit.",
        drawn: [
            "The 2 in row 1, column 3 has just two hidden tiles, so both are booms. A flag is \
             your note of a boom. It costs nothing, and no move of yours will step on it.",
            "Flag both booms. Then walk to the door.",
        ],
        summary: "With flags on the booms, it is easy to see which clues are used up.",
        flags: 2,
        hint_skips_commas: true,
        map: &["wwwo.o.", "ww@o...", "www...."],
    },
    Plan {
        title: "Two clues together",
        teaching: "The 1 at 1,3 has its boom at 1,4 or at 2,4. You need not know which: your own 1 \
                   touches both of them. So either way your 1 is used up, and its third cell is safe.",
        task: "Step on that third cell, and find your way to E.",
        spoken: "The clue of 1 just above you has its boom up right of you, or right of you. You \
                 need not know which: your own clue of 1 touches both of them. So either way \
                 yours is used up, and its third hidden cell is safe. Walk to that third cell, \
                 and find your way to the exit.",
        drawn: [
            "The 1 above you has its boom at 1,4 or at 2,4. You need not know which: your own 1 \
             touches both. So either way your 1 is used up, and its third hidden tile is safe.",
            "Step on that third tile, and find your way to the door.",
        ],
        summary: "You can know that a clue is used up, without knowing by which cell.",
        flags: 0,
        hint_skips_commas: true,
        map: &["www..o.", "ww@o...", "www...."],
    },
    Plan {
        title: "Going round",
        teaching: "This is a dead end. When nothing ahead is sure, do not guess: go back, and try \
                   somewhere else. Steps cost no points, and go takes you over known ground at once.",
        task: "Type go 2 3 for row 2, column 3. Then find another way to E.",
        spoken: "This is a dead end. When nothing ahead is sure, do not guess: go back, and try \
                 somewhere else. Steps cost no points, and go takes you over known ground at \
                 once. Type safe to hear where you could go. Type go 2 3 for row 2, column 3. \
                 Then find another way to the exit.",
        drawn: [
            "This is a dead end. When nothing ahead is sure, do not guess: go back, and try \
             somewhere else. Steps cost no points.",
            "Go back to row 2, column 3. Then find another way to the door.",
        ],
        summary: "There is always a safe cell somewhere, though it may be behind you.",
        flags: 0,
        hint_skips_commas: false,
        map: &[
            "wwwww@o....",
            "...wwwo....",
            "....ooo....",
            "...........",
            "...........",
            "...........",
        ],
    },
    Plan {
        title: "A whole crossing",
        teaching: "A real map is like this one, only larger. You never have to guess. There a guess \
                   costs points even if it hits no boom, and a hint costs fewer.",
        task: "Cross the map. If you are stuck, type: hint",
        spoken: "A real map is like this one, only larger. You never have to guess. There a guess \
                 costs points even if it hits no boom, and a hint costs fewer. Cross the map. \
                 Type row to hear your whole row. If you are stuck, type safe, clues, or hint.",
        drawn: [
            "A real map is like this one, only larger. You never have to guess. There a guess \
             costs points even if it hits no boom, and a hint costs fewer.",
            "Cross the map. If you are stuck, ask for a hint.",
        ],
        summary: "You have crossed a map by reasoning alone.",
        flags: 0,
        hint_skips_commas: false,
        map: &[
            "@....o.......",
            "..........o..",
            "....o........",
            ".............",
            ".........o...",
            "...o.........",
            "........o....",
        ],
    },
];

impl Skill {
    /// The lesson that teaches it, counted from 1.
    pub fn lesson(self) -> usize {
        match self {
            Self::Zero => 2,
            Self::UsedUp => 3,
            Self::NeedsAll => 4,
            Self::Together => 6,
            Self::GoingRound => 7,
        }
    }

    pub fn title(self) -> &'static str {
        LESSONS[self.lesson() - 1].title
    }
}
