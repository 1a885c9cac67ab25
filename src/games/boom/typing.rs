//! Reads a typed line, in all the forms that players try.

use super::cells::Cell;
use super::moves::Move;
use crate::games::Direction;
use crate::screen::quoted;

/// One part of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Move(Move),
    /// Retraces so many steps.
    Back(usize),
    Go(Cell),
    GoToExit,
    Flag(Cell),
    Unflag(Cell),
    /// Flags the cell that is this many rows and columns from the player.
    FlagBeside(isize, isize),
    /// The open hint again, or else a new one.
    Hint,
    NewHint,
}

/// Words that add nothing to a move.
const FILLERS: [&str; 8] = ["go", "move", "walk", "to", "then", "and", "step", "steps"];

/// The words that are long enough to be recognised with one typing mistake.
const LONG_WORDS: [&str; 12] = [
    "right", "left", "down", "back", "flag", "hint", "look", "resign", "north", "south", "east",
    "west",
];

fn direction_named(word: &str) -> Option<Direction> {
    match word {
        "left" | "l" | "west" | "w" => Some(Direction::Left),
        "right" | "r" | "east" | "e" => Some(Direction::Right),
        "top" | "t" | "up" | "u" | "north" | "n" => Some(Direction::Up),
        "bottom" | "b" | "down" | "d" | "south" | "s" => Some(Direction::Down),
        _ => None,
    }
}

/// Reads the parts between commas. One mistake refuses them all, so that a typing error never
/// costs a step.
pub fn parse_line(line: &str) -> Result<Vec<Request>, String> {
    let (mut parts, mut requests) = (line.split([',', ';']).peekable(), Vec::new());
    while let Some(part) = parts.next() {
        let mut words = split(part);
        // The comma of `3,5` is inside a part.
        if matches!(numbers(without_verb(&words)).as_deref(), Some([_]))
            && let Some(rest) = parts.next_if(|rest| numbers(&split(rest)).is_some())
        {
            words.extend(split(rest));
        }
        parse_part(&words, part.trim(), &mut requests)?;
    }
    match requests[..] {
        [] => Err("Type a direction and a number of steps, like: right 5".into()),
        [_, _, ..] if requests.contains(&Request::Hint) || requests.contains(&Request::NewHint) => {
            Err("Type hint by itself.".into())
        }
        _ => Ok(requests),
    }
}

/// Reads a row and a column, like `3 5`, `3,5` or `row 3, column 5`.
pub fn parse_cell(text: &str) -> Option<Result<Cell, String>> {
    cell(&split(&text.replace(',', " ")))
}

/// Splits at spaces, and where letters begin or end.
fn split(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut rest in text.split([' ', '(', ')']) {
        while let Some(first) = rest.chars().next() {
            let is_other = |c: char| c.is_ascii_alphabetic() != first.is_ascii_alphabetic();
            let word;
            (word, rest) = rest.split_at(rest.find(is_other).unwrap_or(rest.len()));
            words.push(word);
        }
    }
    words
}

fn without_verb<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    match words {
        ["go", "to", rest @ ..] | ["go" | "goto" | "g" | "flag" | "unflag" | "f", rest @ ..] => {
            rest
        }
        _ => words,
    }
}

fn number(word: &str) -> Option<usize> {
    // Digits alone fail to parse only by being huge.
    let is_whole = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_whole.then(|| word.parse().unwrap_or(usize::MAX))
}

/// The numbers of words that hold nothing else but `row` and `column`.
fn numbers(words: &[&str]) -> Option<Vec<usize>> {
    let is_label = |word: &&&str| ["row", "col", "column"].contains(word);
    let rest = words.iter().filter(|word| !is_label(word));
    rest.map(|word| number(word)).collect()
}

fn cell(words: &[&str]) -> Option<Result<Cell, String>> {
    let [mut row, mut col] = numbers(words)?[..] else {
        return None;
    };
    if words[0].starts_with("col") {
        (row, col) = (col, row);
    }
    Some(match (row.checked_sub(1), col.checked_sub(1)) {
        (Some(row), Some(col)) => Ok(Cell::new(row, col)),
        _ => Err("Rows and columns count from 1.".into()),
    })
}

fn parse_part(words: &[&str], text: &str, requests: &mut Vec<Request>) -> Result<(), String> {
    let rest = without_verb(words);
    let request = match (words, cell(rest)) {
        ([], _) => return Ok(()),
        (["hint"], _) => Request::Hint,
        (["new", "hint"] | ["hint", "new"], _) => Request::NewHint,
        (["unflag", ..], Some(cell)) => Request::Unflag(cell?),
        (["flag" | "f", ..], Some(cell)) => Request::Flag(cell?),
        (["flag" | "unflag" | "f", ..], None) => flag_beside(rest)
            .ok_or("Give the row and the column, like: flag 3 5. Or a side, like: flag right")?,
        (_, Some(cell)) => Request::Go(cell?),
        (["go" | "goto" | "g", ..], _) if matches!(rest, ["e"] | ["exit"] | ["the", "exit"]) => {
            Request::GoToExit
        }
        (["go" | "goto" | "g", ..], _) if numbers(rest).is_some() => {
            return Err("Give the row and then the column, like: go 3 5".into());
        }
        (["exit"], _) => {
            return Err(
                "To leave the game, type menu or quit. To walk to the exit, type: go exit".into(),
            );
        }
        ([word], _) if direction_named(word).is_none() && flag_beside(words).is_some() => {
            return Err("There are no diagonal moves. Take two, like: south, east".into());
        }
        _ => return parse_moves(words, text, requests),
    };
    requests.push(request);
    Ok(())
}

/// Reads `right`, or for a corner `up right`, `northeast` or `ne`.
fn flag_beside<'a>(words: &[&'a str]) -> Option<Request> {
    let (mut rows, mut cols) = (0, 0);
    let halves = |word: &&'a str| match *word {
        "ne" | "nw" | "se" | "sw" => vec![&word[..1], &word[1..]],
        "northeast" | "northwest" | "southeast" | "southwest" => vec![&word[..5], &word[5..]],
        "-" => Vec::new(),
        word => vec![word],
    };
    for word in words.iter().flat_map(halves) {
        match direction_named(word)? {
            Direction::Left => cols -= 1,
            Direction::Right => cols += 1,
            Direction::Up => rows -= 1,
            Direction::Down => rows += 1,
        }
    }
    ((rows, cols) != (0, 0)).then_some(Request::FlagBeside(rows, cols))
}

/// Reads moves with no comma between them. Their numbers all come after the direction, or all
/// before it, as the first one's does.
fn parse_moves(words: &[&str], text: &str, requests: &mut Vec<Request>) -> Result<(), String> {
    let words = Vec::from_iter(words.iter().copied().filter(|it| !FILLERS.contains(it)));
    let not_a_move = || {
        let is_like = |known: &&&str| words.iter().any(|it| strsim::osa_distance(it, known) == 1);
        match LONG_WORDS.iter().find(is_like) {
            Some(meant) => format!("{} is not a move. Did you mean {meant}?", quoted(text)),
            None => format!("{} is not a move. Try right 5, or help.", quoted(text)),
        }
    };
    let is_way = |word: &str| word == "back" || direction_named(word).is_some();
    let moves: Vec<&[&str]> = match words.first() {
        Some(first) if is_way(first) => words.chunk_by(|_, next| !is_way(next)).collect(),
        Some(first) if !first.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            words.split_inclusive(|word| is_way(word)).collect()
        }
        _ => return Err(not_a_move()),
    };
    for words in moves {
        let (way, amount) = match words {
            [way, amount @ ..] | [amount @ .., way] if is_way(way) => (*way, amount),
            _ => return Err(not_a_move()),
        };
        let direction = direction_named(way);
        let steps = parse_steps(amount, direction)?;
        requests.push(direction.map_or(Request::Back(steps), |direction| {
            Request::Move(Move::new(direction, steps))
        }));
    }
    Ok(())
}

fn parse_steps(amount: &[&str], direction: Option<Direction>) -> Result<usize, String> {
    let way = direction.map_or("back", Direction::word);
    let word = match amount {
        [] => return Ok(1),
        [word] => word,
        _ => "",
    };
    match (
        number(word),
        word.strip_prefix('-').and_then(number),
        direction,
    ) {
        (Some(0), ..) => Err(format!("A move takes at least 1 step, like: {way} 1")),
        (Some(steps), ..) => Ok(steps),
        (_, Some(_), Some(direction)) => Err(format!(
            "Steps cannot be negative. Turn around instead, like: {} 3",
            direction.opposite().word()
        )),
        _ => Err(format!("The steps must be one whole number, like: {way} 3")),
    }
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;

    fn walk(direction: Direction, steps: usize) -> Request {
        Request::Move(Move { direction, steps })
    }

    #[track_caller]
    fn all_mean(lines: &[&str], requests: &[Request]) {
        for line in lines {
            assert_eq!(parse_line(line).as_deref(), Ok(requests), "{line}");
        }
    }

    #[test]
    fn reads_every_form_of_a_move() {
        let five = ["right 5", "5 right", "r5", "r 5", "5r", "right 05", "r5,"];
        all_mean(&five, &[walk(Right, 5)]);
        all_mean(&["go right 5", "move 5 steps right"], &[walk(Right, 5)]);
        all_mean(&["left", "l", "left 1", "go left"], &[walk(Left, 1)]);
        all_mean(&["top 2", "t2", "up 2", "u2"], &[walk(Up, 2)]);
        all_mean(&["bottom 19", "b19", "down 19", "d 19"], &[walk(Down, 19)]);
        all_mean(
            &["r 50", "right 99999999999999999999999"],
            &[walk(Right, 50)],
        );
        let two = ["r5 d3", "r5d3", "5r 3d", "right 5 then down 3", "r5; 3 d"];
        all_mean(&two, &[walk(Right, 5), walk(Down, 3)]);
        all_mean(&["right down 3"], &[walk(Right, 1), walk(Down, 3)]);
        all_mean(
            &["south 1", "s", "s1", "1 s", "go south", "go s"],
            &[walk(Down, 1)],
        );
        all_mean(
            &["east 5", "e5", "5e", "go e 5", "walk 5 steps east"],
            &[walk(Right, 5)],
        );
        all_mean(
            &["n2w3", "north 2, west 3", "2n 3w"],
            &[walk(Up, 2), walk(Left, 3)],
        );
        all_mean(&["go e", "go to e"], &[Request::GoToExit]);
        all_mean(&["back", "go back", "1 step back"], &[Request::Back(1)]);
    }

    #[test]
    fn reads_every_form_of_a_cell() {
        let cell = Cell::new(2, 4);
        let go = ["go 3 5", "go 3,5", "go to 3, 5", "3,5", "3 5", "g (3,5)"];
        all_mean(&go, &[Request::Go(cell)]);
        let labelled = ["go row 3, column 5", "row 3 col 5", "go column 5, row 3"];
        all_mean(&labelled, &[Request::Go(cell)]);
        all_mean(&["flag 3 5", "f3,5", "flag 3, 5"], &[Request::Flag(cell)]);
        all_mean(
            &["flag up right", "f r u", "flag ne", "flag north-east"],
            &[Request::FlagBeside(-1, 1)],
        );
        let mixed = [Request::Flag(cell), Request::Go(cell), walk(Right, 2)];
        all_mean(&["flag 3,5, go 3,5, 2 right"], &mixed);
    }

    #[test]
    fn a_mistake_is_named_with_an_example() {
        let no_move = "Type a direction and a number of steps, like: right 5";
        let negative =
            |back| format!("Steps cannot be negative. Turn around instead, like: {back} 3");
        let not_whole = "The steps must be one whole number, like: right 3";
        let no_cell = "Give the row and then the column, like: go 3 5";
        for (line, expected) in [
            ("", no_move),
            (", ,", no_move),
            ("jump 3", "\"jump 3\" is not a move. Try right 5, or help."),
            ("5", "\"5\" is not a move. Try right 5, or help."),
            ("右 5", "\"? 5\" is not a move. Try right 5, or help."),
            ("r2, oops", "\"oops\" is not a move. Try right 5, or help."),
            ("right 1,5", "\"5\" is not a move. Try right 5, or help."),
            (
                "5 r d 3",
                "\"5 r d 3\" is not a move. Try right 5, or help.",
            ),
            ("d0", "A move takes at least 1 step, like: down 1"),
            ("right -3", &negative("left")),
            ("-3 up", &negative("down")),
            ("right 2.5", not_whole),
            ("right 1 2", not_whole),
            ("right five", not_whole),
            ("rihgt 6", "\"rihgt 6\" is not a move. Did you mean right?"),
            (
                "se",
                "There are no diagonal moves. Take two, like: south, east",
            ),
            ("go", no_cell),
            ("go 3", no_cell),
            ("go 0 4", "Rows and columns count from 1."),
            ("r2, hint", "Type hint by itself."),
        ] {
            assert_eq!(parse_line(line), Err(expected.into()), "{line}");
        }
    }
}
