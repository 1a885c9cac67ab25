//! Flags, `go` and `back`, which every variant has.

use super::*;
use crate::games::{Aim, Field};

#[test]
fn a_flag_stops_a_move_before_it_until_it_is_taken_off() {
    for variant in [CLASSIC, CLUES, LOGIC] {
        let mut run = start(variant, &[]);
        assert_eq!(play(&mut run, "flag 1 4").flow, Flow::Continue);
        assert_eq!(play(&mut run, "r6").flow, Flow::Stop);
        assert_eq!(corner(&run, 1), ["S.@F***"]);
        assert_eq!(play(&mut run, "r").flow, Flow::Refused);
        assert!(run.read_line("go 1 4").unwrap_err().contains("your flag"));
        assert_eq!(play(&mut run, "flag right, r4").flow, Flow::Continue);
        assert_eq!(run.steps, 6);
        for cell in ["1 2", "20 50"] {
            assert_eq!(play(&mut run, &format!("flag {cell}")).flow, Flow::Refused);
        }
    }
}

#[test]
fn go_takes_a_shortest_way_over_known_ground() {
    let mut run = start(CLUES, &[]);
    play(&mut run, "r4, d2, l4");
    let moves = |run: &BoomWorld, line: &str| run.read_line(line);
    assert_eq!(moves(&run, "go 1 3"), moves(&run, "r4, u2, l2"));
    assert_eq!(moves(&run, "go 2 2"), moves(&run, "r1, u1"));
    assert_eq!(moves(&run, "u2, go 1 3"), moves(&run, "u2, r2"));
    for (line, cause) in [
        ("go 5 1", "No known way leads to 5,1."),
        ("go 3 1", "You are at 3,1 already."),
        ("go 21 1", "off the map"),
        ("flag 1 99999999999999999999999", "off the map"),
        ("flag left", "no cell on that side"),
    ] {
        assert!(moves(&run, line).unwrap_err().contains(cause), "{line}");
    }
}

#[test]
fn go_crosses_commas_and_goes_round_flags() {
    let mut run = start(LOGIC, &[]);
    play(&mut run, "r4, d2, l4");
    assert_eq!(run.read_line("go 1 1"), run.read_line("u2"));
    play(&mut run, "flag 2 1, go 1 1");
    assert_eq!((run.at, run.steps), (ENTRANCE, 14));
}

#[test]
fn a_refusal_tells_nothing_of_what_an_earlier_move_on_the_line_would_find() {
    let line = "r1, go 2 4";
    let read = |booms| start(LOGIC, booms).read_line(line);
    assert_eq!(read(&[]), read(&[(1, 2)]));
}

#[test]
fn back_retraces_the_way() {
    let mut run = start(CLASSIC, &[]);
    play(&mut run, "r2, d2, r1, l1");
    play(&mut run, "back");
    assert_eq!(run.at, Cell::new(1, 2));
    play(&mut run, "back 9");
    assert_eq!(run.at, ENTRANCE);
    assert!(run.read_line("back").is_err());
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn heading_for_any_cells_is_never_a_guess_and_hits_no_boom(
        kind in kinds(),
        entropy: [u8; 32],
        cells in prop::collection::vec((0..ROWS, 0..COLS, any::<bool>()), 60),
    ) {
        let mut run = BoomWorld::new(kind, fair_map(kind, entropy));
        for (row, col, is_flag) in cells {
            let aim = if is_flag { Aim::Flag } else { Aim::Approach };
            let actions = run.read_aim(aim, Cell::new(row, col).into()).unwrap_or_default();
            for action in actions {
                if run.is_over() || act(&mut run, action).flow != Flow::Continue {
                    break;
                }
            }
        }
        prop_assert!(run.guesses == 0 && run.position().hits().is_empty());
        prop_assert!(kind.variant != CLASSIC || run.steps == 0);
    }
}

#[test]
fn a_far_cell_is_headed_for_up_to_the_first_new_clue() {
    for (variant, aim, col) in [
        (LOGIC, Aim::Approach, 5),
        (CLUES, Aim::Walk, 5),
        (CLASSIC, Aim::Walk, 6),
    ] {
        let mut run = start(variant, &[(0, 6)]);
        let actions = run.read_aim(aim, Cell::new(3, 9).into()).unwrap();
        _ = actions
            .into_iter()
            .all(|action| act(&mut run, action).flow == Flow::Continue);
        assert_eq!(run.at.col, col, "{variant:?}");
    }
}
