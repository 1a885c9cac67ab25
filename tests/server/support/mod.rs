mod bot;
mod chromium;
mod http;
mod keyboard;
mod page;
mod player;
mod relay;
mod server;
mod terminal;

use std::time::Duration;

pub use bot::Bot;
pub use chromium::{Chromium, Tab};
pub use http::{Answer, Http};
pub use keyboard::Keyboard;
pub use page::Page;
pub use player::{Player, code_in, figure, key_in, map_of, safe_path};
pub use relay::Relay;
pub use server::{ALL, Server, boomhall, failure, success};
pub use terminal::Terminal;

/// Only a test that has already failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);
