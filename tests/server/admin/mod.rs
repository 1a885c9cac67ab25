//! What an administrator does to a server.

mod backups;
mod health;
mod interrupts;
mod oversight;
mod prune;
mod reload;
mod supervisor;
