//! The telnet protocol (RFC 854), as far as a game needs it.

mod options;
mod parser;
mod service;
mod stream;

pub use options::{Options, Side, Verb};
pub use parser::{Item, Parser, TelnetCommand};
pub use service::Telnet;

pub const IAC: u8 = 255;
pub const SB: u8 = 250;
pub const SE: u8 = 240;
/// Marks the end of a prompt for MUD clients (RFC 885).
pub const END_OF_RECORD: u8 = 239;

pub mod option {
    /// Eight-bit data (RFC 856).
    pub const BINARY: u8 = 0;
    pub const ECHO: u8 = 1;
    /// Suppress go-ahead (RFC 858). With `ECHO`, it means a key at a time.
    pub const SGA: u8 = 3;
    pub const TIMING_MARK: u8 = 6;
    /// Terminal type (RFC 1091).
    pub const TTYPE: u8 = 24;
    pub const EOR: u8 = 25;
    /// Window size (RFC 1073).
    pub const NAWS: u8 = 31;
    /// The Generic MUD Communication Protocol, which carries JSON beside the text.
    pub const GMCP: u8 = 201;
}
