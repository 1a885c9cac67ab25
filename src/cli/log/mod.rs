//! The log: on standard error, or with its fields in the journal if that is where
//! standard error leads.

mod journal;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, IsTerminal};
use std::sync::Mutex;

use tracing::level_filters::LevelFilter;
use tracing::{Metadata, callsite, error};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{fmt, registry};

use self::journal::Journal;
use crate::util::lock;

/// Log lines that may wait for a slow reader. More are dropped.
const LOG_BACKLOG: usize = 16_384;

/// Each call site caches whether it logs, so this lock is taken only when the level changes.
static LEVEL: Mutex<LevelFilter> = Mutex::new(LevelFilter::OFF);

/// Logs through a thread of its own, so that a paused terminal, a full pipe or a
/// busy journal cannot stop the game.
pub fn start(level: LevelFilter) -> WorkerGuard {
    set_level(level);
    log_panics();
    let builder = NonBlockingBuilder::default().buffered_lines_limit(LOG_BACKLOG);
    let builder = builder.thread_name("log");
    let filtered = registry().with(filter_fn(|it: &Metadata<'_>| *it.level() <= *lock(&LEVEL)));
    if let Some(journal) = Journal::at_standard_error() {
        let (writer, guard) = builder.finish(journal);
        let layer = fmt::layer().fmt_fields(journal::Format);
        (filtered.with(layer.event_format(journal::Format).with_writer(writer))).init();
        return guard;
    }
    let (writer, guard) = builder.finish(io::stderr());
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let layer = fmt::layer().with_target(false).with_ansi(colour);
    filtered.with(layer.with_writer(writer)).init();
    guard
}

/// In the log, a panic names its connection. A backtrace comes only if it is asked for.
fn log_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let trace =
            Some(Backtrace::capture()).filter(|it| it.status() == BacktraceStatus::Captured);
        let (cause, trace) = (panic.to_string(), trace.map(|it| it.to_string()));
        error!(cause, trace, "a fault in Boomhall; please report it");
    }));
}

pub fn set_level(level: LevelFilter) {
    *lock(&LEVEL) = level;
    callsite::rebuild_interest_cache();
}
