//! `mode json`: the session for a program. `docs/bots.md` describes it.
//!
//! Commands, fields and codes may be added within a version, but never changed.

mod reply;
mod request;

pub(super) use reply::{board, game};

const VERSION: u32 = 1;
