//! A sentence for each thing that a player does.

use std::time::Duration;

use super::cells::Cell;
use super::moves::Move;
use super::rules::{BoomWorld, Effect, Halt};
use super::{Mode, reasons};
use crate::screen::{Message, Style, count, whole_seconds};

pub const FIRST_CLUE_TIP: &str =
    "Diagonals count too. If you are not sure, going back and round is often right.";

/// Tells of an effect that `run` has just had.
pub fn sentence(run: &BoomWorld, effect: Effect) -> Message {
    match effect {
        Effect::Moved(taken, halt) => of_move(run, taken, halt),
        Effect::OffMap(Move { direction, steps }) => {
            let way = direction.word();
            let example = match steps {
                0 => format!("{} 1", direction.opposite().word()),
                _ => format!("{way} {steps}"),
            };
            let most = count(steps, "step");
            Message::warning(format!("Off the map: at most {most} {way}. Try: {example}"))
        }
        Effect::Flagged(cell) => Message::plain(format!("You flag {cell}. No move will enter it.")),
        Effect::Unflagged(cell) => Message::plain(format!("You take the flag off {cell}.")),
        Effect::NoFlag(cell) => Message::warning(format!(
            "A flag goes on a hidden cell, and {cell} is {}.",
            if cell == run.map.exit {
                "the exit"
            } else {
                "walked"
            }
        )),
        Effect::Hinted | Effect::HintRepeated { was_left: false } => of_hint(run),
        Effect::HintRepeated { was_left: true } => Message::warning(format!(
            "Hint: {} is safe. That is your last hint again, at no cost.\n\
             To pay for one from where you are now, type: new hint",
            run.hinted.unwrap_or(run.at).in_words()
        )),
        Effect::NoHint => Message::warning("There is no hint for that cell."),
    }
}

/// Refuses a racer's move. `left` is what remains of their hold.
pub fn held(left: Duration) -> Message {
    let left = count(whole_seconds(left), "second");
    Message::warning(format!(
        "You are held still for another {left}. Read the clues meanwhile."
    ))
}

fn of_move(run: &BoomWorld, taken: Move, halt: Halt) -> Message {
    let way = taken.direction.word();
    // Every move comes here, and `count` would allocate a second string.
    let plural = if taken.steps == 1 { "" } else { "s" };
    let steps = format_args!("{} step{plural}", taken.steps);
    match halt {
        Halt::Arrived => {
            let to_go = run.at.distance(run.map.exit);
            Message::plain(match run.mode {
                // The move may be the last of several that `go` has made.
                Mode::Logic => format!("You walk to {}, safely. {to_go} to go.", run.at),
                _ => format!("You walk {steps} {way}, safely. {to_go} to go."),
            })
        }
        Halt::Clue => {
            let booms = count(run.map.booms.around(run.at), "boom");
            let text = format!("You stop after {steps} {way}: {booms} next to you.");
            Message::styled(text, Style::CYAN.bold())
        }
        Halt::Boom => Message::bad(match run.lives {
            _ if run.mode == Mode::Logic => {
                "BOOM! That was too hard to judge, so it is free.".into()
            }
            0 => "BOOM! That was your last life.".into(),
            1 => format!("BOOM! You hit one after {steps} {way}. 1 life left."),
            lives => format!("BOOM! You hit one after {steps} {way}. {lives} lives left."),
        }),
        Halt::Guess => of_guess(run),
        Halt::Exit => Message::good("You reach the exit."),
        Halt::Flag => {
            let flag = run.at.step(taken.direction);
            let text = format!("Your flag at {flag} stops you. To take it off, type: flag {flag}");
            Message::warning(text)
        }
    }
}

fn of_guess(run: &BoomWorld) -> Message {
    let mut text = String::from(match run.map.booms.contains(run.at) {
        true => "BOOM! That was a guess",
        false => "No boom, but that was a guess",
    });
    if let Some(explanation) = run.explanation() {
        if let Some(guess) = &explanation.guess {
            text += &format!(": {}", reasons::why_guess(run.position(), guess));
        }
        if let Some(safe) = &explanation.safe {
            text += &format!(". The clues proved {} safe", safe.cell);
        }
    }
    Message::bad(text + ".")
}

fn of_hint(run: &BoomWorld) -> Message {
    let cell = run.hinted.unwrap_or(run.at);
    let mut text = format!("Hint: {} is safe.", cell.in_words());
    if let Some(proof) = run.explanation().and_then(|it| it.safe.as_ref()) {
        text += &format!(" {}", reasons::why_safe(run.position(), proof));
    }
    Message::styled(text, Style::CYAN.bold())
}

/// The explanation that the picture has of the last guess or hint.
pub fn reason(run: &BoomWorld) -> String {
    match run.explanation() {
        Some(explanation) if explanation.guess.is_some() => of_guess(run).text,
        Some(_) => of_hint(run).text,
        None => "There is no guess and no hint to explain just now.".into(),
    }
}

/// What the map shows of a cell.
pub fn describe(run: &BoomWorld, cell: Cell) -> String {
    let what = match cell {
        _ if cell == run.map.exit => "the exit",
        _ if run.flags.contains(cell) => "hidden, and has your flag",
        _ if run.commas().contains(cell) => "hidden, and safe, as it is next to a 0",
        _ if run.is_masked(cell) => "hidden",
        _ if run.map.booms.contains(cell) => "a boom that you hit",
        _ if cell == run.at => "where you are",
        _ => "walked",
    };
    let clue = run.shown_clue(cell);
    let around = clue.map(|near| format!(", with {} around it", count(near, "boom")));
    format!("{cell} is {what}{}.", around.unwrap_or_default())
}
