//! The computer player.

use super::super::board::{BURN, FUSE};
use super::super::climb::Phase;
use super::*;

impl Climb {
    fn leave_to_computer(&mut self, ticks: Ticks) {
        for _ in 0..ticks {
            while let Some(action) = self.advise(0) {
                assert_eq!(act(self, action).flow, Flow::Continue);
            }
            if self.phase != Phase::Fighting {
                return;
            }
            self.tick();
        }
    }
}

/// The computer has no power-ups but those that it finds on the floor.
#[test]
fn it_clears_floors_1_25_and_50_at_every_difficulty() {
    for difficulty in Difficulty::ALL {
        for floor in [1, 25, 50] {
            let clears = |seed| {
                let kind = Kind::named("bomberman", difficulty.name(), "classic").unwrap();
                let mut climb = Climb::new(kind, Seed::from_number(seed));
                climb.enter_floor(floor);
                climb.leave_to_computer(arena::TIME);
                matches!(climb.phase, Phase::Cleared(_) | Phase::Surfaced)
            };
            assert!((0..100).any(clears), "{difficulty:?}, floor {floor}");
        }
    }
}

#[test]
fn it_dodges_a_chain_by_the_one_way_out() {
    let mut climb = staged(
        "
        ##################
        ##Q1  Q3##oo######
        ######@@  ########
        ##  ##  ##########
        ##################",
    );
    climb.arena.bombers[0].kit.bombs = 0;
    climb.leave_to_computer(FUSE + BURN);
    assert_eq!((climb.lives, climb.arena.board.bombs.len()), (3, 0));
}

#[test]
fn it_lays_no_bomb_that_it_cannot_outrun_and_digs_to_its_enemy() {
    let mut trapped = staged("############\n##@@  []oo##\n############");
    trapped.leave_to_computer(10 * SECOND);
    assert_eq!((trapped.lives, trapped.score), (3, 0));

    let mut free = staged(
        "
        ######################
        ##@@      [][]    oo##
        ##  ##  ##############
        ##      ##############
        ######################",
    );
    free.leave_to_computer(30 * SECOND);
    assert_eq!((free.lives, free.score), (3, 120));
}
