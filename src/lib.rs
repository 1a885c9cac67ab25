//! Boomhall, a text-game server for telnet, netcat, SSH and browsers.
//!
//! Other programs use it through its commands and its line protocol, so the
//! library's whole interface is [`main`]. `docs/developers/architecture.md` is the guide to
//! the code.

mod cli;
mod config;
mod files;
#[cfg(fuzzing)]
pub mod fuzz;
#[cfg(all(test, not(fuzzing)))]
mod fuzz;
mod games;
mod hall;
mod host;
mod net;
mod roster;
mod screen;
mod session;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod timings;
mod util;
mod web;

/// Runs the `boomhall` program with the arguments of this process.
pub fn main() -> std::process::ExitCode {
    roster::Worker::run_if_child().unwrap_or_else(cli::main)
}
