//! Whole connections on virtual time.

mod clients;
mod names;
mod onlookers;
mod peer;
mod tournament;
