//! The journal's native protocol: a datagram of `NAME=value` lines for each entry.
//!
//! `tracing-journald` would send from the thread that logs, and wait there for a busy
//! journal. It also leaves the fields out of the message, which is all that `journalctl` shows.

use std::fmt::{self, Debug};
use std::io::{self, Write};
use std::os::unix::net::UnixDatagram;
use std::path::Path;

use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::field::RecordFields;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, FormattedFields};
use tracing_subscriber::registry::LookupSpan;

const SOCKET: &str = "/run/systemd/journal/socket";
/// Keeps an entry within one datagram.
const MAX_VALUE_CHARS: usize = 2_000;

pub struct Journal(UnixDatagram);

impl Journal {
    /// A program that a service starts inherits the variable, but maybe not the stream.
    pub fn at_standard_error() -> Option<Self> {
        let stream = rustix::fs::fstat(io::stderr()).ok()?;
        let named = std::env::var("JOURNAL_STREAM").ok()?;
        let is_journal = named == format!("{}:{}", stream.st_dev, stream.st_ino);
        let socket = (is_journal && Path::new(SOCKET).exists()).then(UnixDatagram::unbound);
        socket?.ok().map(Self)
    }
}

impl Write for Journal {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        self.0.send_to(entry, SOCKET)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Format;

/// A `name=value` line for each field.
struct Lines(String);

impl Visit for Lines {
    fn record_str(&mut self, field: &Field, value: &str) {
        // With a line end, a user's text could add fields of its own.
        let plain = |c: char| if c.is_control() { ' ' } else { c };
        let value: String = value.chars().take(MAX_VALUE_CHARS).map(plain).collect();
        self.0 += &format!("{field}={value}\n");
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

impl<'a> FormatFields<'a> for Format {
    fn format_fields<R: RecordFields>(&self, mut writer: Writer<'a>, fields: R) -> fmt::Result {
        let mut lines = Lines(String::new());
        fields.record(&mut lines);
        writer.write_str(&lines.0)
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> FormatEvent<S, Self> for Format {
    fn format_event(
        &self,
        context: &FmtContext<'_, S, Self>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let mut lines = Lines(String::new());
        event.record(&mut lines);
        for span in context.event_scope().into_iter().flatten() {
            let fields = span.extensions();
            let fields = fields.get::<FormattedFields<Self>>();
            lines.0 += fields.map_or("", |it| it.as_str());
        }
        let (mut message, mut details) = ("", String::new());
        for (name, value) in lines.0.lines().filter_map(|line| line.split_once('=')) {
            if name == "message" {
                message = value;
                continue;
            }
            writeln!(writer, "BOOMHALL_{}={value}", name.to_uppercase())?;
            details += &match value.contains([' ', '=', '"']) {
                true => format!(" {name}={value:?}"),
                false => format!(" {name}={value}"),
            };
        }
        let priority = match *event.metadata().level() {
            Level::ERROR => 3,
            Level::WARN => 4,
            Level::INFO => 6,
            _ => 7,
        };
        writeln!(writer, "MESSAGE={message}{details}")?;
        writeln!(writer, "PRIORITY={priority}\nSYSLOG_IDENTIFIER=boomhall")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_has_its_fields_twice_and_no_text_adds_one() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let subscriber = tracing_subscriber::fmt()
            .fmt_fields(Format)
            .event_format(Format)
            .with_writer(file.reopen().unwrap());
        tracing::subscriber::with_default(subscriber.finish(), || {
            let _span = tracing::error_span!("connection", id = 7).entered();
            tracing::warn!(name = "a\nPRIORITY=0", "came in");
        });
        assert_eq!(
            std::fs::read_to_string(file).unwrap(),
            "BOOMHALL_NAME=a PRIORITY=0\nBOOMHALL_ID=7\n\
             MESSAGE=came in name=\"a PRIORITY=0\" id=7\nPRIORITY=4\nSYSLOG_IDENTIFIER=boomhall\n"
        );
    }
}
