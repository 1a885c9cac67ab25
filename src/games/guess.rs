//! The smallest game, to copy from: guess a number. It is not in `GAMES`, and is built
//! only for tests. `docs/developers/contributing.md` has the steps for adding one.

use serde::Serialize;

use super::{
    About, Action, Difficulty, Event, Flow, Game, Guide, Kind, Layout, Outcome, Pad, Ranking, Seed,
    Turn, Variant, World,
};
use crate::screen::{Grid, Message, Point, Style};

pub struct Guess;

const TRIES: u32 = 7;

const ABOUT: About = About {
    id: "guess",
    title: "Guess",
    pitch: "Find a number in seven tries.",
    rules_version: 2,
    variants: &[(Variant::CLASSIC, "Classic: higher or lower.")],
    round_variant: Variant::CLASSIC,
    perfect: None,
    ranking: Ranking::BestRun,
    has_hints: false,
    opening: "Type a number, like: 8",
    spoken_opening: "Type a number, like 8.",
    spoken_help: "Each try tells you higher or lower.",
    example: "8",
    help: "GUESS\nEach try tells you higher or lower.\nA win scores 10, and 20 for each try left.",
    line_tips: &["Type a number."],
    key_tips: "",
    guide: &Guide {
        title: "Guess",
        sprite: "doubt",
        goal: "Find the number.",
        legend: &[],
        rules: &[],
        keys: "",
        touch: "",
    },
    pad: Pad::ARROWS,
    layout: Layout::Page {
        panel: Point { col: 56, row: 0 },
    },
    real_time: None,
    battles: None,
};

#[derive(Clone)]
struct GuessWorld {
    points_per_try: u32,
    highest: u32,
    secret: u32,
    tries_left: u32,
    won: bool,
}

#[derive(Serialize)]
struct View {
    highest: u32,
    tries: u32,
}

fn highest(difficulty: Difficulty) -> u32 {
    [20, 50, 100][difficulty as usize]
}

impl Game for Guess {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe(&self, difficulty: Difficulty) -> String {
        format!("1 to {}", highest(difficulty))
    }

    fn start(&self, kind: Kind, seed: Seed, rules_version: u32) -> Box<dyn World> {
        let highest = highest(kind.difficulty);
        Box::new(GuessWorld {
            // Runs that began under version 1 keep its scoring.
            points_per_try: if rules_version == 1 { 10 } else { 20 },
            highest,
            secret: 1 + seed.dice().below(highest),
            tries_left: TRIES,
            won: false,
        })
    }
}

impl World for GuessWorld {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        let number = line.parse().map_err(|_| ABOUT.opening)?;
        Ok(vec![Action::Play(number)])
    }

    fn apply(&mut self, event: Event) -> Turn {
        let (flow, text) = match event.action {
            // A stored run can hold any action, so the rules are checked here.
            Action::Play(number) if !(1..=self.highest).contains(&number) => {
                (Flow::Refused, "That number is out of range.")
            }
            Action::Play(number) => {
                self.won = number == self.secret;
                self.tries_left -= 1;
                match number.cmp(&self.secret) {
                    std::cmp::Ordering::Less => (Flow::Setback, "Higher."),
                    std::cmp::Ordering::Greater => (Flow::Setback, "Lower."),
                    std::cmp::Ordering::Equal => (Flow::Stop, "That is it."),
                }
            }
            ending => {
                self.tries_left = 0;
                (Flow::Stop, ending.cause())
            }
        };
        Turn::new(flow, Message::plain(text))
    }

    fn points(&self) -> i32 {
        (10 + self.points_per_try * self.tries_left) as i32 * i32::from(self.won)
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.won || self.tries_left == 0).then(|| Outcome {
            won: self.won,
            points: self.points(),
            text: if self.won { "You win!" } else { "You lose." },
        })
    }

    fn draw(&self, grid: &mut Grid) {
        let highest = self.highest as usize;
        grid.figure(0, 0, "A number from 1 to ", highest, Style::BOLD);
        grid.figure(0, 2, "Tries: ", self.tries_left as usize, Style::PLAIN);
    }

    fn speak(&self, _topic: super::Topic) -> Option<String> {
        Some(format!("Tries: {}.", self.tries_left))
    }

    fn view(&self) -> serde_json::Value {
        serde_json::json!(View {
            highest: self.highest,
            tries: self.tries_left
        })
    }
}

#[test]
fn halving_always_wins() {
    for seed in 0..50 {
        let kind = Kind::named("guess", "advance", "classic").unwrap();
        let (mut run, mut range) = (super::Run::new(kind, Seed::from_number(seed)), 1..101);
        while !run.is_over() {
            let middle = (range.start + range.end) / 2;
            let action = run.world().read_line(&middle.to_string()).unwrap()[0];
            match &*run.act(action).message.text {
                "Higher." => range.start = middle + 1,
                _ => range.end = middle,
            }
        }
        assert!(run.world().outcome().unwrap().won && run.world().points() >= 10);
    }
}
