//! The map in words. They are made from the picture's own symbols, so they tell no more than it.

use super::cells::{Cell, Cells};
use super::moves::Move;
use super::rules::{BoomWorld, Effect, Halt};
use super::symbols::{self, CLEARED, FLAG, GOAL, HIT, MASKED, MISSED, PLAYER};
use super::{Mode, narrate, view};
use crate::games::speech::{self, Topic};
use crate::screen::{capitalised, count};

const CLUES_PER_PAGE: usize = 5;
const SAFE_CELLS: usize = 5;
/// The neighbours clockwise from the top, each with its rows down and its columns right.
const AROUND: [(&str, isize, isize); 8] = [
    ("up", -1, 0),
    ("up right", -1, 1),
    ("right", 0, 1),
    ("down right", 1, 1),
    ("down", 1, 0),
    ("down left", 1, -1),
    ("left", 0, -1),
    ("up left", -1, -1),
];

struct Scene<'a> {
    run: &'a BoomWorld,
    rows: Vec<String>,
}

pub fn speak(run: &BoomWorld, topic: Topic) -> String {
    let (scene, exit) = (Scene::of(run), run.map.exit);
    let (rows, cols) = (exit.row + 1, exit.col + 1);
    match topic {
        Topic::Place => format!("{}.{}", scene.place(), scene.ways_on()),
        Topic::Status => status(run),
        Topic::Around(cell) => scene.around(cell.map_or(run.at, Cell::from)),
        Topic::Clues { page } => scene.clues(page),
        Topic::Safe => scene.safe(),
        Topic::Reason => narrate::reason(run),
        Topic::Row(row) => {
            let row = row.unwrap_or(run.at.row + 1);
            speech::line("row", row, rows, cols, |col| {
                scene.word(Cell::new(row - 1, col - 1))
            })
        }
        Topic::Column(col) => {
            let col = col.unwrap_or(run.at.col + 1);
            speech::line("column", col, cols, rows, |row| {
                scene.word(Cell::new(row - 1, col - 1))
            })
        }
    }
}

/// `news` is what is said of anything but a move.
pub fn speak_move(run: &BoomWorld, news: &str, dropped: usize) -> String {
    let scene = Scene::of(run);
    let (place, ways_on) = (scene.place(), scene.ways_on());
    let dropped = match dropped {
        0 => String::new(),
        _ => format!(", with {} not made", count(dropped, "move")),
    };
    let (taken, halt) = match run.last_effect {
        Some(Effect::Moved(taken, halt)) => (taken, halt),
        Some(Effect::OffMap(Move { direction, steps })) => {
            let room = format!("{} {}", count(steps, "step"), direction.word());
            return format!("{place}. That move would leave the map, which has room for {room}.");
        }
        Some(_) => return news.into(),
        None => {
            return format!(
                "{place}. {}",
                news.split(". ")
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('.')
            ) + ".";
        }
    };
    let (way, here) = (taken.direction.word(), run.at.in_words());
    let is_hit = run.map.booms.contains(run.at);
    match (halt, run.mode, run.lives) {
        (Halt::Exit, ..) => format!("You reach the exit at {here}."),
        (Halt::Arrived, Mode::Classic, _) => {
            format!("{place}, safely. {} to go.", run.at.distance(run.map.exit))
        }
        (Halt::Arrived, ..) => format!("{place}.{ways_on}"),
        (Halt::Clue, ..) => format!("{place}, which stops you{dropped}.{ways_on}"),
        (Halt::Flag, ..) => {
            format!("{place}, stopped by your flag{dropped}. To take it off, type: flag {way}")
        }
        (Halt::Guess, ..) if is_hit => {
            format!(
                "BOOM! {place}: you guessed, and hit a boom{dropped}; for the reason, type: why"
            )
        }
        (Halt::Guess, ..) => {
            format!("{place}, stopped as that was a guess{dropped}. For the reason, type: why")
        }
        (Halt::Boom, Mode::Logic, _) => {
            format!("BOOM! {place}, at no cost, as that was too hard to judge{dropped}.")
        }
        (Halt::Boom, _, 0) => format!("BOOM! {place}, and that was your last life."),
        (Halt::Boom, _, 1) => format!("BOOM! {place}, with 1 life left{dropped}."),
        (Halt::Boom, _, lives) => format!("BOOM! {place}, with {lives} lives left{dropped}."),
    }
}

/// The exit's place has no comma, so that a MUD client's trigger does not take it for the player's.
pub fn exit(run: &BoomWorld) -> String {
    let Cell { row, col } = run.map.exit;
    format!("The exit is at row {} column {}.", row + 1, col + 1)
}

fn status(run: &BoomWorld) -> String {
    let counts = match run.mode {
        Mode::Logic => format!("Guesses: {}. Hints: {}.", run.guesses, run.hints),
        _ => format!("Lives: {}.", run.lives),
    };
    let last = match run.is_over() {
        true => run.rating().unwrap_or_default().into(),
        false => exit(run),
    };
    format!("{counts} Steps: {}. {last}", run.steps)
        .trim_end()
        .into()
}

impl<'a> Scene<'a> {
    fn of(run: &'a BoomWorld) -> Self {
        let rows = view::rows(run);
        Self { run, rows }
    }

    fn glyph(&self, cell: Cell) -> u8 {
        self.rows[cell.row].as_bytes()[cell.col]
    }

    fn word(&self, cell: Cell) -> String {
        let clue = self.run.shown_clue(cell).map(|near| format!("clue {near}"));
        let with_clue = |what: &str| {
            clue.as_ref()
                .map_or(what.into(), |clue| format!("{what} on {clue}"))
        };
        let is = |symbol: symbols::Symbol| self.glyph(cell) == symbol.0;
        match () {
            () if is(MASKED) => "hidden".into(),
            () if is(CLEARED) => "safe".into(),
            () if is(FLAG) => "flag".into(),
            () if is(MISSED) => "boom".into(),
            () if is(GOAL) => "exit".into(),
            () if is(PLAYER) && self.run.map.booms.contains(cell) => {
                with_clue("you and a hit boom")
            }
            () if is(PLAYER) => with_clue("you"),
            () if is(HIT) => with_clue("hit boom"),
            () => clue.clone().unwrap_or("walked".into()),
        }
    }

    fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (&'static str, Cell)> {
        AROUND.into_iter().filter_map(move |(way, down, right)| {
            let next = Cell::new(
                cell.row.checked_add_signed(down)?,
                cell.col.checked_add_signed(right)?,
            );
            self.run.map.contains(next).then_some((way, next))
        })
    }

    /// The ways from a cell to its neighbours that have a symbol.
    fn ways_to(&self, cell: Cell, symbol: symbols::Symbol) -> Vec<&'static str> {
        let found = self
            .neighbours(cell)
            .filter(|&(_, next)| self.glyph(next) == symbol.0);
        found.map(|(way, _)| way).collect()
    }

    /// Like `At row 3, column 5, clue 2`.
    fn place(&self) -> String {
        let clue = self
            .run
            .shown_clue(self.run.at)
            .map(|near| format!(", clue {near}"));
        format!("At {}{}", self.run.at.in_words(), clue.unwrap_or_default())
    }

    /// Beside a clue, a sentence on what it takes to go on: the cells that are not walked.
    fn ways_on(&self) -> String {
        if self
            .run
            .shown_clue(self.run.at)
            .is_none_or(|near| near == 0)
            || self.run.is_over()
        {
            return String::new();
        }
        let groups = [
            ("hidden", MASKED),
            ("safe", CLEARED),
            ("flag", FLAG),
            ("hit boom", HIT),
        ];
        let group = |(name, symbol): (&str, symbols::Symbol)| {
            let ways = self.ways_to(self.run.at, symbol);
            (!ways.is_empty()).then(|| format!("{name}: {}", ways.join(", ")))
        };
        match Vec::from_iter(groups.into_iter().filter_map(group)).join("; ") {
            text if text.is_empty() => text,
            text => format!(" {}.", capitalised(&text)),
        }
    }

    /// Neighbours of one kind are named together.
    fn around(&self, cell: Cell) -> String {
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for (way, next) in self.neighbours(cell) {
            let word = self.word(next);
            match groups.iter_mut().find(|group| group.0 == word) {
                Some(group) => group.1.push(way),
                None => groups.push((word, vec![way])),
            }
        }
        groups.sort_by_key(|group| group.0.starts_with("clue"));
        let groups = groups
            .iter()
            .map(|(word, ways)| format!(" {}: {}.", capitalised(word), ways.join(", ")));
        let edge = if self.neighbours(cell).count() < AROUND.len() {
            " The rest is off the map."
        } else {
            ""
        };
        format!(
            "At {}: {}.{}{edge}",
            cell.in_words(),
            self.word(cell),
            String::from_iter(groups)
        )
    }

    fn nearest_first(&self, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let mut cells = Vec::from_iter(cells);
        cells.sort_by_key(|cell| cell.distance(self.run.at));
        cells
    }

    fn clues(&self, page: usize) -> String {
        if self.run.mode == Mode::Classic {
            return "This variant has no clues.".into();
        }
        let is_open = |&cell: &Cell| {
            self.run.shown_clue(cell) > Some(0) && !self.ways_to(cell, MASKED).is_empty()
        };
        let open = self.nearest_first(self.run.walked.iter().filter(is_open));
        let pages = open.len().div_ceil(CLUES_PER_PAGE);
        if open.is_empty() {
            return "No clue has a hidden cell beside it.".into();
        }
        let (page, hits) = (page.clamp(1, pages), self.run.position().hits());
        let tell = |&cell: &Cell| {
            let found = |cells: &Cells, noun: &str| match cells.around(cell) {
                0 => String::new(),
                found => format!(", beside {}", count(found, noun)),
            };
            let (flags, hits) = (found(&self.run.flags, "flag"), found(&hits, "hit boom"));
            let (clue, hidden) = (
                self.run.shown_clue(cell).unwrap_or(0),
                self.ways_to(cell, MASKED).join(", "),
            );
            format!(
                "\nAt {}, clue {clue}{flags}{hits}. Hidden: {hidden}.",
                cell.in_words()
            )
        };
        let shown = open
            .iter()
            .skip((page - 1) * CLUES_PER_PAGE)
            .take(CLUES_PER_PAGE);
        let more = (page < pages).then(|| format!("\nFor more, type: clues {}", page + 1));
        let title = format!(
            "{} beside hidden cells, the nearest first.",
            count(open.len(), "clue")
        );
        title + &String::from_iter(shown.map(tell)) + &more.unwrap_or_default()
    }

    /// The nearest to the exit come first, as those are the ways on.
    fn safe(&self) -> String {
        if self.run.mode != Mode::Logic {
            return "Only the logic variant marks safe cells.".into();
        }
        let is_marked = |&cell: &Cell| self.glyph(cell) == CLEARED.0;
        let mut cells = self.nearest_first(self.run.commas().iter().filter(is_marked));
        cells.sort_by_key(|cell| cell.distance(self.run.map.exit));
        let named = Vec::from_iter(cells.iter().take(SAFE_CELLS).map(|cell| cell.in_words()));
        match cells.len() {
            0 => "No cell is marked safe. To work one out, type clues, or hint.".into(),
            all => format!(
                "{}, from the exit back: {}.",
                count(all, "safe cell"),
                named.join("; ")
            ),
        }
    }
}
