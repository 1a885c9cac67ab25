//! What a run is worth.

use super::Mode;
use super::map::ENTRANCE;
use super::rules::BoomWorld;
use crate::games::Difficulty;

/// The percentages of its points that a `logic` run keeps at a guess, and at a hint. They are
/// milder at `advance`, which has three times the clues to read.
fn factors(difficulty: Difficulty) -> (usize, usize) {
    match difficulty {
        Difficulty::Advance => (90, 97),
        _ => (85, 95),
    }
}

pub fn of(run: &BoomWorld) -> usize {
    let distance = ENTRANCE.distance(run.map.exit);
    let covered = distance - run.closest;
    match (run.mode, run.has_won()) {
        (Mode::Logic, won) => {
            let (guess, hint) = factors(run.kind.difficulty);
            let percentages = std::iter::repeat_n(guess, run.guesses);
            let percentages = percentages.chain(std::iter::repeat_n(hint, run.hints));
            let earned = 800 * covered + 200 * distance * usize::from(won);
            take_percentages(earned, percentages) / distance
        }
        (_, true) => 1000 * run.lives + 1000_usize.saturating_sub(run.steps),
        (_, false) => 10 * covered,
    }
}

/// Multiplies exactly, and rounds down only once.
fn take_percentages(mut whole: usize, percentages: impl Iterator<Item = usize>) -> usize {
    // The digits after the point, in base 100 and with the least significant first.
    let mut fraction = Vec::new();
    for percentage in percentages {
        let mut carry = 0;
        for digit in &mut fraction {
            let product = *digit * percentage + carry;
            (*digit, carry) = (product % 100, product / 100);
        }
        let product = whole * percentage + carry;
        fraction.push(product % 100);
        whole = product / 100;
        if whole == 0 {
            break;
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentages_are_rounded_down_once() {
        for (guesses, hints) in (0..9).flat_map(|guesses| (0..8).map(move |it| (guesses, it))) {
            let exact = 68_000 * 85_u128.pow(guesses) * 95_u128.pow(hints);
            let exact = exact / 100_u128.pow(guesses + hints);
            let all = [vec![85; guesses as usize], vec![95; hints as usize]].concat();
            assert_eq!(take_percentages(68_000, all.into_iter()) as u128, exact);
        }
        assert_eq!(take_percentages(68_000, std::iter::repeat(97)), 0);
    }
}
