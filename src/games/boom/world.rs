//! A run of Find the Way, as the rest of the server sees it.

use super::map::ENTRANCE;
use super::moves::{Move, Play};
use super::race::RaceLog;
use super::rules::{BoomWorld, Effect, Halt};
use super::symbols::Marks;
use super::typing::{self, Request};
use super::{draw, narrate, planner, points, scene, speech, view};
use crate::games::{
    Action, Aim, Direction, Event, Field, Figure, Flow, Outcome, Scene, Tally, Topic, Turn, World,
};
use crate::screen::{Grid, Key, Message, Point};

impl World for BoomWorld {
    fn read_line(&self, line: &str) -> Result<Vec<Action>, String> {
        planner::plan(self, &typing::parse_line(line)?)
    }

    fn is_hint(&self, action: Action) -> bool {
        matches!(action, Action::Play(code) if matches!(Play::from_code(code), Play::Hint(_)))
    }

    fn read_key(&self, key: Key) -> Option<Action> {
        Some(Move::new(Direction::of_arrow(key)?, 1).into())
    }

    fn field(&self) -> Option<&dyn Field> {
        Some(self)
    }

    fn apply(&mut self, event: Event) -> Turn {
        let Action::Play(code) = event.action else {
            return Turn::new(self.replay(event), Message::plain(event.action.cause()));
        };
        let effect = match self.play_at(Play::from_code(code), event.time) {
            Ok(effect) => effect,
            Err(left) => return Turn::new(Flow::Refused, narrate::held(left)),
        };
        let is_clue = matches!(effect, Effect::Moved(_, Halt::Clue));
        Turn {
            tip: is_clue.then_some(narrate::FIRST_CLUE_TIP),
            ..Turn::new(effect.flow(), narrate::sentence(self, effect))
        }
    }

    fn replay(&mut self, event: Event) -> Flow {
        let Action::Play(code) = event.action else {
            (self.stopped, self.last_effect) = (true, None);
            return Flow::Stop;
        };
        (self.play_at(Play::from_code(code), event.time)).map_or(Flow::Refused, Effect::flow)
    }

    fn progress(&self) -> Option<u8> {
        let distance = ENTRANCE.distance(self.map.exit);
        Some((100 * (distance - self.closest) / distance) as u8)
    }

    fn race_log(&self) -> Option<&RaceLog> {
        self.race.as_deref()
    }

    fn points(&self) -> i32 {
        points::of(self) as i32
    }

    fn tally(&self) -> Option<Tally> {
        Some(Tally {
            steps: self.steps,
            guesses: self.guesses,
            hints: self.hints,
        })
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over().then(|| Outcome {
            won: self.has_won(),
            points: self.points(),
            text: match self.has_won() {
                true => "You make it! Brilliant!",
                false => "You do not make it to the finish line",
            },
        })
    }

    fn keep_secrets(&mut self) {
        self.hides_booms = true;
    }

    fn draw(&self, grid: &mut Grid) {
        draw::draw(self, grid);
    }

    fn scene(&self) -> Scene {
        scene::of(self, &self.explanation().map(Marks::of).unwrap_or_default())
    }

    fn figures(&self) -> Vec<Figure> {
        scene::figures(self)
    }

    fn speak(&self, topic: Topic) -> Option<String> {
        Some(speech::speak(self, topic))
    }

    fn speak_move(&self, news: &str, dropped: usize) -> String {
        speech::speak_move(self, news, dropped)
    }

    fn view(&self) -> serde_json::Value {
        serde_json::json!(view::of(self))
    }
}

impl Field for BoomWorld {
    fn player(&self) -> Point {
        self.at.into()
    }

    fn last_cell(&self) -> Point {
        self.map.exit.into()
    }

    fn cell_at(&self, point: Point) -> Option<Point> {
        draw::cell_at(point).map(Point::from)
    }

    fn point_of(&self, cell: Point) -> Point {
        draw::point_of(cell.into())
    }

    fn read_cell(&self, text: &str) -> Result<Point, String> {
        let cell = typing::parse_cell(text).ok_or("Give the row and the column, like: look 3 5")?;
        planner::on_map(self, cell?).map(Point::from)
    }

    fn read_aim(&self, aim: Aim, cell: Point) -> Result<Vec<Action>, String> {
        let cell = planner::on_map(self, cell.into())?;
        let go = || planner::plan(self, &[Request::Go(cell)]);
        match aim {
            Aim::Go => go(),
            Aim::Walk if self.flags.contains(cell) => go(),
            Aim::Walk => go().or_else(|_| planner::approach(self, cell, true)),
            Aim::Approach => planner::approach(self, cell, false),
            Aim::Flag => planner::plan(self, &[Request::Flag(cell)]),
        }
    }

    fn has_left_hint(&self) -> bool {
        self.hinted.is_some() && self.has_left_hint
    }

    fn describe(&self, cell: Point) -> String {
        narrate::describe(self, cell.into())
    }
}
