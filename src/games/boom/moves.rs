//! Moves, as they are typed and as they are stored.

use super::map::COLS;
use crate::games::{Action, Direction};
use crate::screen::quoted;

fn direction_named(word: &str) -> Option<Direction> {
    match word {
        "left" | "l" => Some(Direction::Left),
        "right" | "r" => Some(Direction::Right),
        "top" | "t" | "up" | "u" => Some(Direction::Up),
        "bottom" | "b" | "down" | "d" => Some(Direction::Down),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub direction: Direction,
    pub steps: usize,
}

impl Move {
    /// Any move of `COLS` steps or more leaves the map, so longer ones are cut to that.
    pub fn new(direction: Direction, steps: usize) -> Self {
        let steps = steps.min(COLS);
        Self { direction, steps }
    }

    pub fn from_code(code: u32) -> Self {
        Self::new(Direction::ALL[code as usize & 3], code as usize >> 2)
    }
}

impl From<Move> for Action {
    fn from(wanted: Move) -> Self {
        Self::Play((wanted.steps as u32) << 2 | wanted.direction as u32)
    }
}

/// Reads moves between commas. One mistake refuses them all, so that a typing
/// error never costs a step.
pub fn parse_line(line: &str) -> Result<Vec<Action>, String> {
    let mut actions = Vec::new();
    for part in line.split(',').map(str::trim) {
        if !part.is_empty() {
            actions.push(parse_move(part)?.into());
        }
    }
    if actions.is_empty() {
        return Err("Type a direction and a number of steps, like: right 5".into());
    }
    Ok(actions)
}

fn parse_move(text: &str) -> Result<Move, String> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let (word, number) = if text.starts_with(is_letter) {
        let number = text.trim_start_matches(is_letter);
        (&text[..text.len() - number.len()], number.trim())
    } else {
        let number = text.trim_end_matches(is_letter);
        (&text[number.len()..], number.trim())
    };
    let not_a_move = || format!("{} is not a move. Try right 5, or help.", quoted(text));
    let direction = direction_named(word).ok_or_else(not_a_move)?;
    let word = direction.word();
    let is_whole = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    if number.is_empty() {
        Ok(Move::new(direction, 1))
    } else if is_whole(number) {
        // Digits alone fail to parse only by being huge.
        match number.parse().unwrap_or(usize::MAX) {
            0 => Err(format!("A move takes at least 1 step, like: {word} 1")),
            steps => Ok(Move::new(direction, steps)),
        }
    } else if number.strip_prefix('-').is_some_and(is_whole) {
        let back = direction.opposite().word();
        Err(format!(
            "Steps cannot be negative. Turn around instead, like: {back} 3"
        ))
    } else if has_second_direction(number) {
        Err("Put a comma between moves, like: right 5, down 3".into())
    } else {
        Err(format!(
            "The steps must be one whole number, like: {word} 3"
        ))
    }
}

fn has_second_direction(rest: &str) -> bool {
    let mut words = rest.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| direction_named(word).is_some())
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;

    #[test]
    fn reads_every_form_of_a_move() {
        let five = ["right 5", "5 right", "r5", "r 5", "5r", "right 05", "r5,"];
        for (lines, direction, steps) in [
            (&five[..], Right, 5),
            (&["left", "l", "left 1"], Left, 1),
            (&["top 2", "t2", "up 2", "u2"], Up, 2),
            (&["bottom 19", "b19", "down 19", "d 19"], Down, 19),
            (&["r 50", "right 99999999999999999999999999"], Right, 50),
        ] {
            for line in lines {
                let expected = Move { direction, steps }.into();
                assert_eq!(parse_line(line), Ok(vec![expected]), "{line}");
            }
        }
    }

    #[test]
    fn stored_codes_are_pinned() {
        let codes = [4, 21, 10, 79].map(Action::Play);
        assert_eq!(parse_line("l1, r5,u2 , d19").unwrap(), codes);
        assert_eq!(Move::from_code(79), Move::new(Down, 19));
    }

    #[test]
    fn a_mistake_is_named_with_an_example() {
        let no_move = "Type a direction and a number of steps, like: right 5";
        let negative =
            |back| format!("Steps cannot be negative. Turn around instead, like: {back} 3");
        let not_whole = "The steps must be one whole number, like: right 3";
        for (line, expected) in [
            ("", no_move),
            (", ,", no_move),
            ("jump 3", "\"jump 3\" is not a move. Try right 5, or help."),
            ("5", "\"5\" is not a move. Try right 5, or help."),
            ("右 5", "\"? 5\" is not a move. Try right 5, or help."),
            ("r2, oops", "\"oops\" is not a move. Try right 5, or help."),
            ("right 1,5", "\"5\" is not a move. Try right 5, or help."),
            ("d0", "A move takes at least 1 step, like: down 1"),
            ("right -3", &negative("left")),
            ("-3 up", &negative("down")),
            ("right 2.5", not_whole),
            ("right 1e3", not_whole),
            ("right 1 2", not_whole),
            ("right five", not_whole),
            ("r5 d3", "Put a comma between moves, like: right 5, down 3"),
        ] {
            assert_eq!(parse_line(line), Err(expected.into()), "{line}");
        }
    }
}
