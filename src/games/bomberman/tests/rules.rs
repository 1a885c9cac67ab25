//! The rules of the climb, one at a time.

use super::super::arena::{STRIDE, TIME};
use super::super::board::{BURN, FUSE};
use super::super::climb::{Phase, REST, SHIELD};
use super::*;

#[test]
fn a_blast_is_a_cross_that_walls_and_the_first_brick_stop() {
    let mut climb = staged(
        "
        ##################
        ##@@##  ######oo##
        ######[]##########
        ##[][]Q3        ##
        ######  ##########
        ##################",
    );
    climb.wait(FUSE - 1);
    climb.looks(
        "
        ##################
        ##@@##  ######oo##
        ######[]##########
        ##[][]Q1::::    ##
        ######::##########",
    );
    climb.wait(1);
    climb.looks(
        "
        ##################
        ##@@##  ######oo##
        ######**##########
        ##[]********    ##
        ######**##########",
    );
    climb.wait(BURN);
    climb.looks(
        "
        ##################
        ##@@##  ######oo##
        ######  ##########
        ##[]            ##
        ######  ##########",
    );
    assert_eq!(climb.score, 20);
}

#[test]
fn a_fuse_counts_down_under_its_owner_too_and_a_bomb_blocks_the_way_back() {
    let mut climb = staged(
        "
        ##################
        ##@@          ##oo",
    );
    climb.press('b');
    climb.looks("##################\n##@3......    ##oo");
    assert_eq!(climb.press('b'), Flow::Refused);
    climb.keys("da");
    assert_eq!(climb.press('b'), Flow::Refused, "one bomb at a time");
    climb.wait(FUSE_PART - 2 * STRIDE);
    climb.looks("##################\n##Q2@@....    ##oo");
    climb.keys("ddd");
    climb.wait(2 * FUSE_PART - 3 * STRIDE);
    climb.looks("##################\n##********@@  ##oo");
    assert_eq!((climb.lives, climb.press('b')), (3, Flow::Continue));
}

#[test]
fn a_chain_goes_off_at_once_and_a_brick_stops_all_of_it_and_scores_once() {
    let mut climb = staged(
        "
        ################
        ##Q1  Q3##@@##oo
        ##  ##  ########
        ##Q3[]Q3  ######
        ######[]########
        ######[]########
        ################",
    );
    let last_counts = picture(&climb).matches("Q1").count();
    assert_eq!(last_counts, 4, "fuses tell the truth");
    climb.wait(FUSE_PART);
    climb.looks(
        "
        ################
        ##******##@@##oo
        ##**##**########
        ##********######
        ######**########
        ######[]########",
    );
    assert_eq!((climb.score, climb.arena.board.bombs.len()), (20, 0));
}

#[test]
fn a_blast_kills_enemies_and_its_owner_who_starts_again_protected() {
    let mut climb = staged(
        "
        ################
        ##    oo@@oo##oo
        ################",
    );
    climb.press('b');
    climb.wait(FUSE);
    climb.looks("################\n##@@**xxXXxx##oo");
    shows(&climb, &["Lives: 2", "Score: 200", "Enemies: 1"]);
    shows(&climb, &["Time: 118", "Protected"]);
    shows(&climb, &["Your own bomb got you."]);
    climb.wait(SHIELD - FUSE - 1);
    climb.press('b');
    climb.wait(FUSE);
    assert_eq!(climb.lives, 2);
    climb.wait(1);
    assert_eq!(climb.lives, 1, "the fire outlasts the protection");
}

#[test]
fn walking_into_a_fire_is_deadly_until_it_is_out() {
    for (wait, lives) in [(BURN - 1, 2), (BURN, 3)] {
        let mut climb = staged("################\n##@@    Q1##oo##\n################");
        climb.wait(FUSE_PART + wait);
        climb.press('d');
        assert_eq!(climb.lives, lives);
    }
}

#[test]
fn touching_an_enemy_costs_a_life_whoever_moves_and_when_they_swap_cells() {
    let corridor = || {
        let mut climb = staged("##############\n##    @@  oo##\n##############");
        climb.arena.horde.pace = 2 * STRIDE;
        climb
    };
    let mut stands = corridor();
    stands.wait(4 * STRIDE - 1);
    assert_eq!(stands.lives, 3);
    stands.wait(1);
    shows(&stands, &["Lives: 2", "An enemy caught you."]);

    let mut walks = corridor();
    walks.keys("dd");
    assert_eq!(walks.lives, 2);

    // The second step is queued, so it falls in the very tick of the enemy's.
    let mut swaps = corridor();
    swaps.wait(STRIDE);
    swaps.press('d');
    swaps.wait(STRIDE - 1);
    swaps.looks("##############\n##      @@oo##");
    assert_eq!((swaps.press('d'), swaps.lives), (Flow::Continue, 3));
    swaps.wait(1);
    assert_eq!(swaps.lives, 2);
}

#[test]
fn three_deaths_are_game_over() {
    let mut climb = staged("############\n##@@  ##oo##\n############");
    for lives in [2, 1, 0] {
        climb.wait(SHIELD);
        climb.press('b');
        climb.wait(FUSE);
        assert_eq!(climb.lives, lives);
    }
    let outcome = climb.outcome().unwrap();
    let result = (outcome.won, outcome.points, outcome.text);
    assert_eq!(result, (false, 0, "GAME OVER"));
    shows(&climb, &["GAME OVER", "Lives: 0"]);
}

#[test]
fn a_key_acts_at_once_and_no_flood_beats_the_speed_limit() {
    let mut climb =
        staged("####################################\n##@@                          ##oo##");
    assert_eq!(climb.press('d'), Flow::Continue);
    assert_eq!(climb.bomber().at, Cell::at(1, 2));
    let mut logged = 0;
    for _ in 0..4 * STRIDE {
        logged += (0..99)
            .filter(|_| climb.press('d') != Flow::Refused)
            .count();
        climb.wait(1);
    }
    assert_eq!((climb.bomber().at, logged), (Cell::at(1, 6), 4));
    climb.press('d');
    climb.wait(SECOND);
    let at = climb.bomber().at;
    assert_eq!(at, Cell::at(1, 6), "no step after letting go");
}

#[test]
fn a_quick_turn_and_the_bomb_after_it_are_kept_in_order() {
    let mut climb = staged(
        "
        ##########
        ##@@  ##oo
        ####  ####
        ##########",
    );
    for key in ['d', 's', 'b'] {
        assert_eq!(climb.press(key), Flow::Continue);
    }
    climb.looks("##########\n##  @@##oo\n####  ####");
    climb.wait(STRIDE);
    climb.looks("##########\n##  ..##oo\n####@3####");
}

#[test]
fn the_run_is_lost_when_the_time_is_up() {
    let mut climb = staged("##########\n##@@##oo##\n##########");
    climb.wait(TIME - 1);
    shows(&climb, &["Time: 1 "]);
    climb.wait(1);
    shows(&climb, &["Time: 0 ", "GAME OVER", "time is up", "Lives: 3"]);
    assert!(!climb.outcome().unwrap().won);
}

#[test]
fn a_hidden_power_up_shows_when_its_brick_has_burnt_and_scores_nothing() {
    let mut climb = staged("################\n##@@+Q[]  Q1##oo\n################");
    climb.arena.board.more_reach.insert(Cell::at(1, 3));
    climb.looks("################\n##@@+Q[]::Q1##oo");
    assert!(!climb.view().to_string().contains("+*"));
    climb.wait(FUSE_PART + BURN);
    climb.looks("################\n##@@+Q+*    ##oo");
    climb.keys("dbdb");
    climb.looks("################\n##..Q3@3....##oo");
    shows(&climb, &["Bombs: 2", "Reach: 4", "Score: 10 "]);
}

#[test]
fn the_last_kill_clears_a_floor_even_in_the_last_tick_and_on_floor_50_wins() {
    let last_enemy = || staged("################\n##@@+Q##Q1oo####\n################");
    let mut climb = last_enemy();
    climb.press('d');
    climb.arena.board.bombs[0].due = TIME;
    climb.wait(TIME);
    shows(&climb, &["FLOOR 1 CLEARED", "49 floors to the surface"]);
    assert_eq!(climb.press('a'), Flow::Refused);
    climb.wait(REST);
    let status = ["Floor: 2 of 50", "Time: 120", "Score: 100", "Bombs: 2"];
    shows(&climb, &status);

    let mut climb = last_enemy();
    climb.floor = 50;
    climb.wait(FUSE_PART);
    shows(&climb, &["YOU REACH THE SURFACE"]);
    let outcome = climb.outcome().unwrap();
    assert_eq!((outcome.won, outcome.points), (true, 100));
}

#[test]
fn dying_for_the_last_time_with_the_last_enemy_loses_but_scores() {
    let mut climb = staged("##########\n##@@Q1oo##\n##########");
    climb.lives = 1;
    climb.wait(FUSE_PART);
    assert!(matches!(climb.phase, Phase::Lost(_)) && climb.points() == 100);
}

#[test]
fn a_hunter_comes_round_corners_and_only_a_fox_dodges() {
    let mut climb = staged(
        "
        ##############
        ##    ><    ##
        ##  ######  ##
        ##      @@  ##
        ##############",
    );
    climb.arena.horde.pace = 5;
    climb.wait(5 * 5);
    assert_eq!(climb.lives, 2);

    for (breed, survivors) in [("><", 0), ("^^", 1)] {
        let drawing = "
            ##############
            ##@@##Q1  ??##
            ##########  ##
            ##############";
        let mut climb = staged(&drawing.replace("??", breed));
        climb.arena.horde.pace = FUSE_PART - 1;
        climb.wait(FUSE_PART);
        assert_eq!(climb.arena.horde.enemies.len(), survivors, "{breed}");
    }
}

#[test]
fn a_step_lasts_a_quarter_second_and_time_passes_in_no_other_way() {
    let mut run = Run::new(kind("step"), Seed::from_number(1));
    run.advance(Duration::from_secs(500));
    let play = |run: &mut Run, line: &str| {
        for action in run.world().read_line(line).unwrap() {
            assert_eq!(run.act(action).flow, Flow::Continue);
        }
        run.world().view()
    };
    assert_eq!(play(&mut run, "")["time_ms"], 120_000);
    let view = play(&mut run, "w b dd s");
    let fields = [&view["time_ms"], &view["row"], &view["col"]];
    assert_eq!(fields, [118_750, 2, 3]);
    assert_eq!(view["bombs"][0]["fuse_ms"], 1250);
    assert_eq!(play(&mut run, "....")["bombs"][0]["fuse_ms"], 250);
    let view = play(&mut run, ".");
    assert!(view["map"][1].as_str().unwrap().starts_with("##******"));
    for line in ["ddx", "j", "right 5", "\x1b"] {
        let refusal = run.world().read_line(line).unwrap_err();
        assert!(refusal.contains("nothing was played"));
    }
}
