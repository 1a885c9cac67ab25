//! What an administrator does to a server.

mod backups;
mod health;
mod oversight;
mod reload;
mod supervisor;
