//! Whole connections on virtual time.

mod battles;
mod bounce;
mod changes_of_mind;
mod clients;
mod from_host;
mod mud;
mod names;
mod onlookers;
mod panics;
mod peer;
mod pointing;
mod races;
mod real_time;
mod tournament;
