//! The telnet and netcat side: sockets, the protocol and its limits.

mod client;
mod codec;
mod connection;
mod gate;
mod glyphs;
mod handshake;
mod keys;
mod listener;
mod pacer;
mod socket;
mod telnet;
mod throttle;

pub use keys::{Input, KeyDecoder};
pub use listener::serve;
pub use socket::bind;
