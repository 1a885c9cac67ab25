//! The guesses and hints of a finished run, each with the position in which it came.

use serde::Serialize;

use super::advice::{self, Explanation, Skill};
use super::cells::{Cell, Cells};
use super::map::Map;
use super::moves::Play;
use super::prover::is_guess;
use super::puzzle::Puzzle;
use super::rules::BoomWorld;
use super::symbols::Marks;
use super::view::ExplanationView;
use super::{Mode, draw, reasons, scene};
use crate::games::{Action, GameId, GameView, Kind, Playback, Scene, Tally, World};
use crate::screen::{Grid, Point};

pub struct Review {
    /// With the guesses of a `clues` run too, which its own rules do not count.
    pub tally: Tally,
    pub moments: Vec<Moment>,
}

/// A guess or a hint.
pub struct Moment {
    before: BoomWorld,
    cell: Cell,
    is_guess: bool,
}

/// A moment with all that was proven in it.
pub struct Analysis {
    before: BoomWorld,
    explanation: Explanation,
    deducible: Cells,
}

#[derive(Serialize)]
struct AnalysisView {
    #[serde(flatten)]
    explanation: ExplanationView,
    proven: Vec<Cell>,
}

impl Review {
    /// Whether runs of a kind have clues to reason from.
    pub fn covers(kind: Kind) -> bool {
        kind.game == GameId::MAIN && Mode::of(kind) != Mode::Classic
    }

    pub fn of(playback: &Playback) -> Option<Self> {
        let kind = Some(playback.kind()).filter(|&kind| Self::covers(kind))?;
        let mut world = BoomWorld::new(kind, Map::generate(kind, playback.seed()));
        let mut moments = Vec::new();
        let mut note = |before: &BoomWorld, cell: Cell, is_guess: bool| {
            moments.push(Moment {
                before: before.clone(),
                cell,
                is_guess,
            });
        };
        for action in playback.actions() {
            let Action::Play(code) = action else { break };
            match Play::from_code(code) {
                Play::Move(wanted) => {
                    world.walk(wanted, |before, cell| {
                        if is_guess(before.position(), cell) {
                            note(before, cell, true);
                        }
                    });
                }
                Play::Hint(cell) => {
                    if world.hinted != Some(cell) {
                        note(&world, cell, false);
                    }
                    world.play(Play::Hint(cell));
                }
                flag => _ = world.play(flag),
            }
        }
        let tally = Tally {
            steps: world.steps,
            guesses: moments.len() - world.hints,
            hints: world.hints,
        };
        Some(Self { tally, moments })
    }
}

impl Moment {
    fn explanation(&self) -> Explanation {
        match self.is_guess {
            true => Explanation::of_guess(self.before.position(), self.before.at, self.cell),
            false => Explanation::of_hint(self.before.position(), self.cell),
        }
    }

    pub fn missed_skill(&self) -> Skill {
        self.explanation().skill(self.before.at)
    }

    /// What the player did and what they could have done, in one line.
    pub fn summary(&self) -> String {
        let analysis = Analysis {
            before: self.before.clone(),
            explanation: self.explanation(),
            deducible: Cells::default(),
        };
        format!(
            "After step {}. {} {}",
            self.before.steps,
            analysis.event(),
            analysis.advice()
        )
        .replace('\n', " ")
    }

    pub fn puzzle(&self) -> Option<Puzzle> {
        Puzzle::of(&self.before, &self.explanation())
    }

    pub fn analyse(&self) -> Analysis {
        Analysis {
            before: self.before.clone(),
            explanation: self.explanation(),
            deducible: advice::deducible(self.before.position()),
        }
    }
}

impl Analysis {
    /// What the player did.
    pub fn event(&self) -> String {
        match &self.explanation.guess {
            Some(guess) => {
                let why = reasons::why_guess(self.before.position(), guess);
                format!("A guess: {why}.")
            }
            None => "A hint was asked for here.".into(),
        }
    }

    /// The best step that there was, and why it was safe.
    pub fn advice(&self) -> String {
        let Some(proof) = &self.explanation.safe else {
            return "The clues proved no cell safe.".into();
        };
        let why = reasons::why_safe(self.before.position(), proof);
        format!("Proven safe: {}. {why}", proof.cell.in_words())
    }

    /// Draws the position as the player saw it, with what was proven on top.
    pub fn draw(&self, grid: &mut Grid) {
        let (marks, safe) = (self.marks(), self.explanation.safe.as_ref());
        let centre = safe.map_or(self.before.at, |proof| proof.cell);
        draw::draw_plain(&self.before, grid);
        draw::explain(&self.before, &marks, centre, grid);
        for (cell, (glyph, style)) in marks.symbols() {
            let Point { col, row } = draw::point_of(cell);
            grid.put(col, row, glyph, style);
        }
    }

    pub fn scene(&self) -> Scene {
        let mut scene = scene::of(&self.before, &self.marks());
        let subject = (self.explanation.safe.as_ref()).map(|it| [it.cell.row, it.cell.col]);
        scene.insert("subject".into(), serde_json::json!(subject));
        scene
    }

    fn marks(&self) -> Marks {
        let mut marks = Marks::of_proof(&self.explanation);
        marks.safe = marks.safe.or(&self.deducible);
        marks
    }

    /// The run as it stood.
    pub fn world(&self) -> &dyn World {
        &self.before
    }

    pub fn game_view(&self) -> GameView {
        GameView::new(self.before.kind, &self.before)
    }

    /// What was proven, for a program.
    pub fn view(&self) -> serde_json::Value {
        serde_json::json!(AnalysisView {
            explanation: ExplanationView::of(&self.explanation),
            proven: self.deducible.iter().collect(),
        })
    }
}
