//! Tests of the built program, through real sockets.
//!
//! Those that need an outside program are ignored unless asked for; `.ci/run`
//! installs the programs and runs them.

mod admin;
mod bad_input;
mod bomberman;
mod bots;
mod bounce;
mod class;
mod command_line;
mod faults;
mod flood;
mod layout;
mod limits;
mod lists;
mod logic;
mod mud;
mod names;
mod playing;
mod races;
mod real_clients;
mod replay;
mod resume;
mod speech;
mod ssh;
mod support;
mod tournament;
mod web;
