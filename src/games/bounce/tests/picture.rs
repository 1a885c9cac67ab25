//! What is drawn.

use proptest::prelude::*;

use super::super::SECOND;
use super::super::park::MAGNET;
use super::*;
use crate::games::{Foot, Viewport};
use crate::screen::{Grid, Key, STANDARD, Size, write_rows};
use crate::testing::{plain, seeded};

fn letters(sim: Simulation) -> String {
    let kind = kind(Difficulty::Beginner, "step");
    let world = BounceWorld::new(sim, kind);
    plain(|grid| Viewport::default().draw(&world, kind, Foot::Prompt, grid)).replace('\r', "")
}

#[test]
fn every_thing_can_be_told_in_letters() {
    let mut sim = Simulation::new(Difficulty::Beginner, Seed::from_number(1));
    sim.body = Body::standing(180.0);
    sim.porcupines[1].x = 203.0;
    let slabs = [(148.0, None), (162.0, Some(20)), (178.0, Some(120))];
    sim.balls = slabs.map(|(x, slab)| ball(vec2(x, 17.0), slab)).into();
    insta::assert_snapshot!(letters(sim));
}

#[test]
fn a_prick_has_a_label_and_not_only_a_colour() {
    let mut sim = Simulation::new(Difficulty::Beginner, Seed::from_number(1));
    sim.body = Body::standing(sim.porcupines[0].x);
    assert!(!letters(sim.clone()).contains("-1"));
    sim.advance(SECOND / 2);
    assert!(
        letters(sim).matches("-1").count() == 2,
        "the score, and a label"
    );
}

#[test]
fn the_countdown_is_in_seven_segments() {
    let clock = |seconds: Steps| {
        let mut sim = empty(park::START);
        sim.advance((60 - seconds) * SECOND);
        let picture = letters(sim);
        let rows = picture.lines().skip(1).take(3);
        rows.map(|row| format!("{row:12.12}")).collect::<Vec<_>>()
    };
    let digits = [1, 23, 45, 56, 7, 8, 9].map(clock);
    let row = |row: usize| String::from_iter(digits.iter().map(|pair| &pair[row][2..]));
    assert_eq!(
        [0, 1, 2].map(row),
        [
            " __        __   __        __   __   __   __   __   __   __   __   __  ",
            "|  |    |  __|  __| |__| |__  |__  |__  |  |    | |  | |__| |  | |__| ",
            "|__|    | |__   __|    |  __|  __| |__| |__|    | |__| |__| |__|  __| ",
        ]
    );
}

#[test]
fn the_beam_shows_just_while_the_magnet_pulls() {
    for (gap, is_pulled) in [(20.0, true), (MAGNET.reach, false)] {
        let picture = letters(empty(MAGNET.at.x - gap));
        let has_beam = picture.lines().skip(1).any(|row| row.contains(':'));
        assert_eq!(has_beam, is_pulled);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_window_and_zoom_show_the_player_and_nothing_like_a_prompt(
        (cols, rows) in (80..300_usize, 23..100_usize),
        zoom in -9..9_i32,
        (seed, x, steps) in (any::<u64>(), 4.0..236.0, 0..300_u32),
        pixels: bool,
    ) {
        let kind = kind(Difficulty::Advance, "step");
        let mut world = world(Difficulty::Advance, "step", seed);
        world.sim.body = Body::standing(x);
        world.sim.steering.jump(0);
        world.sim.advance(steps);
        world.sim.traces.clear();
        let mut viewport = Viewport::terminal(Size { cols, rows }, pixels);
        for _ in 0..zoom.abs() {
            viewport.press(if zoom < 0 { Key::WheelDown } else { Key::WheelUp });
        }
        let (mut grid, mut out) = (Grid::new(STANDARD), Vec::new());
        viewport.draw_title(kind, Default::default(), &mut grid);
        write_rows(&grid, &mut out);
        out.retain(|&byte| byte != b'@');
        viewport.draw(&world, kind, Foot::Keys, &mut grid);
        prop_assert_eq!(grid.size(), Size { cols: cols.min(250), rows: rows.min(80) });
        write_rows(&grid, &mut out);
        let text = String::from_utf8(out).unwrap();
        prop_assert!(text.is_ascii() && !text.contains(['>', '!']));
        prop_assert!(text.contains("porcupine") && text.contains("Level 3: score all you can"));
        prop_assert!(pixels || text.contains('@'), "{}", text);
    }
}

#[test]
fn a_scene_tells_nothing_of_a_ball_or_a_porcupine_that_is_to_come() {
    let [one, other] = [10.0, 200.0].map(|x| {
        let mut world = world(Difficulty::Beginner, "classic", 1);
        let (ball, porcupine) = (&mut world.sim.balls[0], &mut world.sim.porcupines[0]);
        (ball.born, ball.at.x, ball.radius) = (SECOND, x, x);
        (porcupine.returns, porcupine.x) = (Some(SECOND), x);
        world.scene()
    });
    assert!(one == other && one["balls"][2].is_number());
}
