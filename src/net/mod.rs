//! Sockets, and the clients that speak in bytes: telnet, netcat and SSH.

mod client;
mod codec;
mod connection;
mod driver;
mod glyphs;
mod handshake;
mod keys;
mod listener;
mod pacer;
mod scheduler;
mod socket;
mod ssh;
mod telnet;
mod throttle;
mod throttled_stream;

pub use driver::{Ending, Lag, Received, Transport, does_not_read, drive};
pub use keys::{KeyDecoder, TerminalInput};
pub use listener::{Accepted, Listeners, Service};
pub use scheduler::Scheduler;
pub use socket::{bind, hang_up};
pub use ssh::Ssh;
pub use telnet::Telnet;
pub use throttled_stream::ThrottledStream;
#[cfg(any(test, fuzzing))]
pub use {codec::Frame, codec::LineCodec, connection::serve};
