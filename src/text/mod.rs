//! Text in any script: its encoding, its digits, its unseen characters and its direction.

mod direction;
mod encoding;
mod invisible;
mod typed;

pub use direction::{isolated, right_to_left_runs};
pub use encoding::{decode, encoding_named};
pub use invisible::{is_joiner, visible};
pub use typed::{normalised, parse_index, parse_number, parse_whole};
