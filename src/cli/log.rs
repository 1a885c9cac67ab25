//! The log, on standard error.

use std::io::{self, IsTerminal};

use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

/// Log lines that may wait for a slow reader. More are dropped.
const LOG_BACKLOG: usize = 16_384;

/// Logs through a thread of its own, so that a paused terminal or a full pipe
/// cannot stop the game.
pub fn start(level: LevelFilter) -> WorkerGuard {
    let builder = NonBlockingBuilder::default().buffered_lines_limit(LOG_BACKLOG);
    let (writer, guard) = builder.thread_name("log").finish(io::stderr());
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    tracing_subscriber::fmt()
        .with_writer(writer)
        .with_max_level(level)
        .with_target(false)
        .with_ansi(colour)
        .init();
    guard
}
