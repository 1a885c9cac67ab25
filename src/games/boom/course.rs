//! A lesson being played. Its rules are those of `logic`, but a guess is explained and not made.

use super::cells::{Cell, Cells};
use super::close_up::CloseUp;
use super::lessons::{LESSONS, Plan};
use super::map::{ENTRANCE, Map};
use super::moves::{Move, Play};
use super::proof::Proof;
use super::prover::{MAX_WORK, Prover};
use super::rules::{BoomWorld, Effect, Halt};
use super::symbols::{self, Marks, Symbol};
use super::{LOGIC, advice, narrate, reasons, scene, speech};
use crate::games::{
    Action, Aim, Difficulty, Event, Field, Flow, GameId, Kind, Outcome, Scene, Topic, Turn, World,
};
use crate::screen::{Grid, Key, Message, Point, Style, TEXT_COLS, count};

const MAP_AT: Point = Point { col: 0, row: 8 };
const LEGEND_COL: usize = 58;

/// The lessons that somebody has finished, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CourseProgress(pub u8);

impl CourseProgress {
    /// Lessons are counted from 1.
    pub fn has(self, lesson: usize) -> bool {
        self.0 >> (lesson - 1) & 1 == 1
    }

    pub fn with(self, lesson: usize) -> Self {
        Self(self.0 | 1 << (lesson - 1))
    }

    pub fn finished(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The first lesson that is not finished.
    pub fn next(self) -> Option<usize> {
        (1..=Lesson::COUNT).find(|&lesson| !self.has(lesson))
    }
}

#[derive(Clone)]
pub struct Lesson {
    /// Counted from 1.
    pub number: usize,
    world: BoomWorld,
    /// Shows why the last try was wrong.
    correction: Option<Marks>,
}

impl Lesson {
    pub const COUNT: usize = LESSONS.len();
    pub const KIND: Kind = Kind {
        game: GameId::MAIN,
        variant: LOGIC,
        difficulty: Difficulty::Beginner,
    };

    pub fn new(number: usize) -> Option<Self> {
        let rows = LESSONS.get(number.checked_sub(1)?)?.map;
        let exit = Cell::new(rows.len() - 1, rows[0].len() - 1);
        let cells = |symbols: &[u8]| {
            let has = |cell: &Cell| symbols.contains(&rows[cell.row].as_bytes()[cell.col]);
            Cells::from_iter(Cells::up_to(exit).iter().filter(has))
        };
        let booms = cells(b"oX");
        let mut world = BoomWorld::new(Self::KIND, Map { booms, exit });
        world.walked = cells(b"@wX");
        world.at = cells(b"@").iter().next().unwrap_or(ENTRANCE);
        Some(Self {
            number,
            world,
            correction: None,
        })
    }

    fn plan(&self) -> &'static Plan {
        &LESSONS[self.number - 1]
    }

    pub fn title(&self) -> &'static str {
        self.plan().title
    }

    /// What the lesson teaches, and what it asks for.
    pub fn text(&self) -> [&'static str; 2] {
        [self.plan().teaching, self.plan().task]
    }

    /// [`Self::text`] for a player who hears it.
    pub fn spoken_text(&self) -> &'static str {
        self.plan().spoken
    }

    /// [`Self::text`] for a page that draws the map.
    pub fn drawn_text(&self) -> [&'static str; 2] {
        self.plan().drawn
    }

    pub fn asks_for_flags(&self) -> bool {
        self.plan().flags > 0
    }

    fn marks(&self) -> Marks {
        let hint = || self.world.explanation().map(Marks::of);
        self.correction.clone().or_else(hint).unwrap_or_default()
    }

    fn close_up(&self) -> CloseUp {
        CloseUp {
            at: MAP_AT,
            first: ENTRANCE,
            last: self.world.map.exit,
        }
    }

    fn walk(&mut self, wanted: Move) -> Turn {
        let mut tried = self.world.clone();
        let effect = tried.play(Play::Move(wanted));
        let missing = self.plan().flags.saturating_sub(self.world.flags.len());
        let guess = tried.explanation().and_then(|it| it.guess.as_ref());
        if let (Effect::Moved(taken, Halt::Guess), Some(guess)) = (effect, guess) {
            let proven_part = Move::new(taken.direction, taken.steps - 1);
            self.world.play(Play::Move(proven_part));
            self.world.last_effect = None;
            self.correction = Some(Marks {
                clues: guess.clues,
                guess: Some(guess.cell),
                ..Marks::default()
            });
            let why = reasons::why_guess(self.world.position(), guess);
            let lead = guess
                .certain_boom
                .map_or("That would be a guess", |_| "Not there");
            let text = format!("{lead}: {why}. Try another way, or type: hint");
            return Turn::new(Flow::Stop, Message::warning(text));
        } else if missing > 0 && tried.walked != self.world.walked {
            let mut text = format!("Put the flags first: {} to go", count(missing, "boom"));
            // A hint names a safe cell, which is no help yet.
            let mut unflagged = self
                .world
                .position()
                .masked()
                .without(&self.world.flags)
                .iter();
            let boom = self
                .world
                .hinted
                .and_then(|_| unflagged.find(|&it| !self.is_wrong_flag(it)));
            text += &boom.map_or(".".into(), |boom| {
                format!(", and {boom} is one. Type: flag {boom}")
            });
            return Turn::new(Flow::Refused, Message::warning(text));
        }
        self.world = tried;
        Turn::new(effect.flow(), narrate::sentence(&self.world, effect))
    }

    /// A flag is a mistake unless the clues prove a boom under it.
    fn is_wrong_flag(&self, cell: Cell) -> bool {
        if !self.world.is_masked(cell) || self.world.flags.contains(cell) {
            return false;
        }
        let mut prover = Prover::new(self.world.position());
        Proof::of_boom(&mut prover, cell, &mut { MAX_WORK }).is_none()
    }

    fn draw_legend(&self, marks: &Marks, grid: &mut Grid) {
        let mut shown = vec![symbols::MASKED.0];
        symbols::each(&self.world, |_, (glyph, _)| shown.push(glyph));
        shown.extend(marks.symbols().map(|(_, (glyph, _))| glyph));
        let legend: [(Symbol, &str); 12] = [
            (symbols::PLAYER, "you"),
            (symbols::START, "start"),
            (symbols::GOAL, "exit"),
            (symbols::MASKED, "hidden"),
            (symbols::CLEARED, "hidden, but safe"),
            (symbols::WALKED, "no boom around it"),
            (symbols::HIT, "a boom, found"),
            (symbols::FLAG, "your flag"),
            (symbols::MISSED, "a boom"),
            (symbols::PROVEN_SAFE, "proven safe"),
            (symbols::PROVEN_BOOM, "a proven boom"),
            (symbols::GUESSED, "not proven safe"),
        ];
        let entries = legend
            .iter()
            .filter(|((glyph, _), _)| shown.contains(glyph));
        for (row, &((glyph, style), meaning)) in (MAP_AT.row..).zip(entries) {
            grid.put(LEGEND_COL, row, glyph, style);
            grid.text(LEGEND_COL + 2, row, meaning, Style::PLAIN);
        }
    }
}

impl World for Lesson {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        let world = &self.world;
        let wants_reason =
            line == "hint" && self.plan().hint_skips_commas && world.hinted.is_none();
        let unknown = wants_reason.then(|| world.position().unknown());
        match unknown.and_then(|cells| advice::hint(world.position(), world.at, &cells)) {
            Some(cell) => Ok(vec![Play::Hint(cell).into()]),
            None => world.read_line(line),
        }
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        self.world.read_key(key)
    }

    fn field(&self) -> Option<&dyn Field> {
        Some(self)
    }

    fn apply(&mut self, event: Event) -> Turn {
        (self.correction, self.world.last_effect) = (None, None);
        let Action::Play(code) = event.action else {
            return Turn::silent(false);
        };
        match Play::from_code(code) {
            Play::Move(wanted) => self.walk(wanted),
            Play::Flag(cell) if self.is_wrong_flag(cell) => {
                let text = format!("The clues do not prove a boom at {cell}. Type the row first.");
                Turn::new(Flow::Refused, Message::warning(text))
            }
            _ => self.world.apply(event),
        }
    }

    fn points(&self) -> i32 {
        0
    }

    fn outcome(&self) -> Option<Outcome> {
        self.world.has_won().then(|| Outcome {
            won: true,
            points: self.points(),
            text: self.plan().summary,
        })
    }

    fn draw(&self, grid: &mut Grid) {
        let title = format!(
            "Lesson {} of {}: {}",
            self.number,
            Self::COUNT,
            self.title()
        );
        grid.text(0, 0, &title, Style::YELLOW.bold());
        for (row, line) in (2..).zip(Message::plain(self.plan().teaching).wrapped(TEXT_COLS)) {
            grid.text(0, row, line, Style::PLAIN);
        }
        grid.text(0, MAP_AT.row - 2, self.plan().task, Style::CYAN.bold());
        let marks = self.marks();
        self.close_up().draw(&self.world, &marks, grid);
        self.draw_legend(&marks, grid);
    }

    fn scene(&self) -> Scene {
        scene::of(&self.world, &self.marks())
    }

    fn speak(&self, topic: Topic) -> Option<String> {
        match topic {
            // A lesson counts nothing.
            Topic::Status => Some(speech::exit(&self.world)),
            _ => self.world.speak(topic),
        }
    }

    fn speak_move(&self, news: &str, dropped: usize) -> String {
        self.world.speak_move(news, dropped)
    }

    fn view(&self) -> serde_json::Value {
        self.world.view()
    }
}

impl Field for Lesson {
    fn player(&self) -> Point {
        self.world.player()
    }

    fn last_cell(&self) -> Point {
        self.world.last_cell()
    }

    fn cell_at(&self, point: Point) -> Option<Point> {
        self.close_up().cell_at(point).map(Point::from)
    }

    fn point_of(&self, cell: Point) -> Point {
        self.close_up().point_of(cell.into())
    }

    fn read_cell(&self, text: &str) -> Result<Point, String> {
        self.world.read_cell(text)
    }

    fn read_aim(&self, aim: Aim, cell: Point) -> Result<Vec<Action>, String> {
        self.world.read_aim(aim, cell)
    }

    fn has_left_hint(&self) -> bool {
        self.world.has_left_hint()
    }

    fn describe(&self, cell: Point) -> String {
        self.world.describe(cell)
    }
}
