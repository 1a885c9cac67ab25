//! Helpers that the unit tests share.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use crate::config::Limits;
use crate::games::{Action, Event, Kind, Outcome, Run, Seed, Turn, World};
use crate::hall::{ConnectionHandle, Hall, Name, Protocol};
use crate::screen::{Grid, STANDARD, write_rows};

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(4000),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn plain(draw: impl FnOnce(&mut Grid)) -> String {
    let (mut grid, mut out) = (Grid::new(STANDARD), Vec::new());
    draw(&mut grid);
    write_rows(&grid, &mut out);
    String::from_utf8(out).unwrap()
}

pub fn picture(world: &dyn World) -> String {
    plain(|grid| world.draw(grid))
}

/// Applies the first player's action to a world that belongs to no run.
pub fn act(world: &mut dyn World, action: Action) -> Turn {
    let (time, slot) = (0, 0);
    world.apply(Event { time, slot, action })
}

pub fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

pub fn beginner() -> Kind {
    Kind::named("boom", "beginner", "classic").unwrap()
}

pub fn resigned_run() -> Run {
    let mut run = Run::new(beginner(), Seed::from_number(1));
    run.act(Action::Resign);
    run
}

/// A hall with a fixed map, and the folder that must outlive it.
pub fn hall(limits: Limits) -> (Arc<Hall>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let hall = Hall::open(folder.path(), limits, Some(1)).unwrap();
    (Arc::new(hall), folder)
}

/// A connection that nothing drives.
pub fn connect(hall: &Hall) -> ConnectionHandle {
    let (number, address) = (rand::random(), [127, 0, 0, 1].into());
    (hall.connections).open(number, address, Protocol::Telnet, None)
}

/// A world whose next tick or move panics.
#[derive(Clone)]
pub struct Broken;

impl World for Broken {
    fn read_line(&self, _: &str) -> Result<Vec<Action>, String> {
        Ok(Vec::new())
    }

    fn apply(&mut self, _: Event) -> Turn {
        panic!("on purpose")
    }

    fn tick(&mut self) {
        panic!("on purpose")
    }

    fn points(&self) -> i32 {
        0
    }

    fn outcome(&self) -> Option<Outcome> {
        None
    }

    fn draw(&self, _: &mut Grid) {}

    fn speak(&self, _topic: crate::games::Topic) -> Option<String> {
        None
    }

    fn view(&self) -> serde_json::Value {
        serde_json::Value::Null
    }
}
