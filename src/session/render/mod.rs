//! The renderers. Each turns a [`View`](super::View) into what one kind of client is sent.

pub mod buttons;
pub mod grid;
pub mod html;
pub mod json;
mod race_wording;
pub mod speech;
pub mod terminal;
pub mod text;
mod wording;
