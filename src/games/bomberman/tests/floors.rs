//! What holds of every floor.

use proptest::prelude::*;

use super::super::board::{BURN, FUSE};
use super::super::cells::Cells;
use super::super::floors::{BRICKS, FLOORS, HEAD_START, START, breeds, floor, paces};
use super::*;
use crate::screen::{Point, STANDARD, Terminal};
use crate::testing::seeded;

#[test]
fn the_board_is_18_by_18_with_pillars_on_even_rows_and_columns() {
    let mut climb = Climb::new(kind("classic"), Seed::from_number(1));
    (climb.arena.board.bricks, climb.arena.horde.enemies) = Default::default();
    let rows = picture::rows(&climb.arena, &[PLAYER]);
    assert_eq!(rows.len(), 18);
    let screen = picture(&climb);
    let mut drawn = screen.lines().skip(picture::TOP);
    for (index, row) in rows.iter().enumerate() {
        let expected = match index {
            0 | 17 => "####################################",
            1 => "##@@                              ##",
            2..=14 if index % 2 == 0 => "##  ##  ##  ##  ##  ##  ##  ##    ##",
            _ => "##                                ##",
        };
        assert_eq!(row, expected);
        assert!(drawn.next().unwrap().starts_with(row));
    }
}

#[test]
fn later_floors_have_more_faster_and_smarter_enemies() {
    assert_eq!([1, 25, 50].map(breeds), [[4, 0, 0], [3, 3, 2], [3, 5, 5]]);
    for difficulty in Difficulty::ALL {
        let floors = (1..=FLOORS).map(|n| floor(n, difficulty, Kit::FIRST, Seed([0; 32])).horde);
        let floors: Vec<_> = floors.collect();
        assert!(floors.is_sorted_by(|a, b| a.pace >= b.pace && a.enemies.len() <= b.enemies.len()));
        assert_eq!((floors[0].pace, floors[FLOORS - 1].pace), paces(difficulty));
    }
}

fn keys() -> impl Strategy<Value = Vec<(char, Ticks)>> {
    let key = prop::sample::select(vec!['w', 'a', 's', 's', 'd', 'd', 'b']);
    prop::collection::vec((key, 0..12_u32), 0..60)
}

fn drawn(climb: &Climb) -> Grid {
    let mut grid = Grid::new(STANDARD);
    climb.draw(&mut grid);
    grid
}

fn climb_at(number: usize, seed: [u8; 32]) -> Climb {
    let mut climb = Climb::new(kind("classic"), Seed(seed));
    climb.enter_floor(number);
    climb.arena.bombers[0].kit = Kit::FULL;
    climb
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_floor_has_a_survivable_start_and_reachable_enemies(
        seed: [u8; 32], number in 1..=FLOORS,
    ) {
        let mut climb = climb_at(number, seed);
        let (board, enemies) = (&climb.arena.board, climb.arena.horde.cells());
        prop_assert_eq!((board.bricks & board.ground).len(), BRICKS);
        prop_assert_eq!(enemies.len(), breeds(number).iter().sum::<usize>());
        prop_assert!((enemies - Cells::from(START).region(board.open())).is_empty());
        prop_assert!(enemies.iter().all(|cell| cell.distance(START) >= HEAD_START));
        let power_ups = board.more_bombs | board.more_reach;
        prop_assert_eq!((power_ups & board.bricks).len(), if number == 1 { 0 } else { 4 });
        prop_assert!((power_ups - board.bricks).is_empty());
        climb.keys("bdds");
        climb.wait(FUSE + BURN - 4 * arena::STRIDE);
        prop_assert!(climb.lives == 3 && climb.arena.board.bombs.is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn nothing_changes_before_it_is_due(seed: [u8; 32], number in 1..=FLOORS, keys in keys()) {
        let mut climb = climb_at(number, seed);
        climb.wait(1);
        for (key, waits) in keys {
            climb.press(key);
            for _ in 0..waits / 3 {
                if climb.outcome().is_some() {
                    return Ok(());
                }
                let before = drawn(&climb);
                climb.wait(climb.ticks_until_change() - 1);
                prop_assert!(drawn(&climb) == before);
                climb.wait(1);
            }
            if climb.outcome().is_some() {
                break;
            }
        }
    }

    #[test]
    fn a_terminal_that_is_fed_the_differences_shows_what_a_full_redraw_does(
        seed: [u8; 32], number in 1..=FLOORS, keys in keys(),
    ) {
        let mut climb = climb_at(number, seed);
        let feed = |climb: &Climb, terminal: &mut Terminal, emulator: &mut avt::Terminal| {
            let mut out = Vec::new();
            terminal.show(drawn(climb), Point::default(), &mut out);
            emulator.feed(std::str::from_utf8(&out).unwrap());
        };
        let (mut terminal, mut patched) = (Terminal::default(), avt::Terminal::new(80, 24).unwrap());
        for (key, ticks) in keys {
            climb.press(key);
            (0..ticks).for_each(|_| _ = climb.outcome().is_none().then(|| climb.tick()));
            feed(&climb, &mut terminal, &mut patched);
            let mut whole = avt::Terminal::new(80, 24).unwrap();
            feed(&climb, &mut Terminal::default(), &mut whole);
            for (a, b) in patched.screen().visible_rows().zip(whole.screen().visible_rows()) {
                prop_assert_eq!(a.cells(), b.cells());
            }
            let text = picture(&climb);
            prop_assert!(text.is_ascii() && !text.contains("> "));
            if climb.outcome().is_some() {
                break;
            }
        }
    }
}

#[test]
fn a_scene_tells_nothing_of_the_power_ups_under_the_bricks() {
    let mut climb = Climb::new(kind("classic"), Seed::from_number(1));
    climb.enter_floor(2);
    let (scene, board) = (climb.scene(), &mut climb.arena.board);
    assert!(!(board.more_bombs | board.more_reach).is_empty());
    (board.more_bombs, board.more_reach) = Default::default();
    assert_eq!(climb.scene(), scene);
}
