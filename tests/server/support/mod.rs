mod bot;
mod keyboard;
mod player;
mod server;
mod terminal;

use std::time::Duration;

pub use bot::Bot;
pub use keyboard::Keyboard;
pub use player::{Player, code_in, figure, key_in, map_of, safe_path};
pub use server::{Server, boomhall, failure, success};
pub use terminal::Terminal;

/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(30);
