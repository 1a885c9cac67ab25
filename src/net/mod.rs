//! Sockets, and the clients that speak in bytes: telnet, netcat and SSH.

mod client;
mod codec;
mod connection;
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
mod wire;

pub use client::Ending;
pub use connection::does_not_read;
pub use keys::{KeyDecoder, TerminalInput};
pub use listener::{Caller, Front, Service};
pub use scheduler::{Scheduler, TimeSlice, announce_line};
pub use socket::{bind, hang_up};
pub use ssh::Ssh;
pub use telnet::Telnet;
pub use throttle::Throttle;
pub use wire::Wire;
#[cfg(any(test, fuzzing))]
pub use {codec::Frame, codec::LineCodec, connection::serve};
