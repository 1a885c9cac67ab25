//! The rules of a battle.

use proptest::prelude::*;

use super::super::floors::{CORNERS, battlefield};
use super::super::moves::Move;
use super::*;
use crate::games::{Action, Playback};
use crate::testing::seeded;

fn battle(players: u8) -> Run {
    let mut run = Run::new(kind("battle"), Seed::from_number(1));
    (players..4).for_each(|slot| _ = run.act_as(slot, Action::Resign));
    run.name_players(&["ada", "bob", "李雷", "dan"].map(String::from));
    run
}

fn winners(run: &Run) -> Vec<u8> {
    assert!(run.is_over());
    (0..4).filter(|&slot| run.world().stands(slot)).collect()
}

#[test]
fn the_last_one_alive_wins() {
    let mut run = battle(3);
    shows(run.world(), &["Players left: 3", "ada", "bob", "李雷"]);
    assert!(!picture(run.world()).contains("DD"));
    run.act_as(0, Move::Bomb.into());
    run.advance(Duration::from_secs(3));
    assert!(!run.is_over());
    assert_eq!(run.act_as(0, Move::Bomb.into()).flow, Flow::Refused);
    run.act_as(1, Action::Resign);
    assert_eq!(winners(&run), [2]);
    shows(run.world(), &["THE WINNER IS", "CC 李雷", "out", "left"]);
}

#[test]
fn dying_together_or_120_seconds_is_a_draw() {
    let (mut together, mut idle) = (battle(2), battle(2));
    (0..2).for_each(|slot| _ = together.act_as(slot, Move::Bomb.into()));
    for (run, millis) in [(&mut together, 2250), (&mut idle, 120_000)] {
        run.advance(Duration::from_secs(999));
        assert_eq!((winners(run).len(), run.play_ms()), (0, millis));
        shows(run.world(), &["A DRAW"]);
    }
}

#[test]
fn a_computer_hunts_down_a_player_who_stands_still_and_replays_without_thinking() {
    for difficulty in Difficulty::ALL {
        let kind = kind("battle").game.battle(difficulty).unwrap();
        let mut run = Run::new(kind, Seed::from_number(1));
        (2..4).for_each(|slot| _ = run.act_as(slot, Action::Resign));
        run.give_to_computer(1);
        run.advance(Duration::from_secs(60));
        assert_eq!(winners(&run), [1]);
        let playback = Playback::new(&run.record()).unwrap();
        assert_eq!(playback.outcome().text, "Player B wins the battle.");
        shows(playback.world(), &["Players left: 2", "Time: 120"]);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_board_is_17_by_17_and_the_same_from_every_corner(seed: [u8; 32]) {
        let Arena { board, bombers, .. } = battlefield(Seed(seed));
        prop_assert!(board.side == 17 && board.bricks.len() > 40);
        prop_assert!(bombers.iter().map(|bomber| bomber.at).eq(CORNERS));
        for cells in [board.ground, board.bricks, board.more_bombs, board.more_reach] {
            for (row, col) in cells.iter().map(|cell| (cell.row(), cell.col())) {
                let images = [Cell::at(16 - row, col), Cell::at(row, 16 - col)];
                prop_assert!(images.into_iter().all(|cell| cells.contains(cell)));
            }
        }
        prop_assert!(cells::Cells::from(CORNERS[0]).region(board.open()).contains(Cell::at(3, 2)));
    }
}
