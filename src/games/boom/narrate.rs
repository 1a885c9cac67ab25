//! A sentence for each move.

use super::rules::{BoomWorld, Halt};
use crate::games::Direction;
use crate::screen::{Message, Style, count};

/// Tells what happened on a move of `taken` steps, which `run` has just made.
pub fn sentence(run: &BoomWorld, direction: Direction, taken: usize, halt: Halt) -> Message {
    let way = direction.word();
    // Every move comes here, and `count` would allocate a second string.
    let plural = if taken == 1 { "" } else { "s" };
    let steps = format_args!("{taken} step{plural}");
    match halt {
        Halt::Arrived => {
            let to_go = run.at.distance_to_exit();
            Message::plain(format!("You walk {steps} {way}, safely. {to_go} to go."))
        }
        Halt::Clue => {
            let booms = count(run.map.booms.around(run.at), "boom");
            let text = format!("You stop after {steps} {way}: {booms} next to you.");
            Message::styled(text, Style::CYAN.bold())
        }
        Halt::Boom => Message::bad(match run.lives {
            0 => "BOOM! That was your last life.".into(),
            1 => format!("BOOM! You hit one after {steps} {way}. 1 life left."),
            lives => format!("BOOM! You hit one after {steps} {way}. {lives} lives left."),
        }),
        Halt::Exit => Message::good("You reach the exit."),
        Halt::OffMap { room } => {
            let example = match room {
                0 => format!("{} 1", direction.opposite().word()),
                _ => format!("{way} {room}"),
            };
            let most = count(room, "step");
            Message::warning(format!("Off the map: at most {most} {way}. Try: {example}"))
        }
    }
}
