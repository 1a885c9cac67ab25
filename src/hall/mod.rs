//! The hall: all that connections share. Each part owns its state, and [`Hall`] only wires them.
//!
//! Locks nest only in this order: the register of names or the list of rooms or a class's link to
//! its room, a room, an online player or a tournament or a class, a run, a class's attempt or the
//! writer's queue or the races under way. Apart from those, a connection's
//! identity comes before its place and then the gate, and the console's links before its sign-ins
//! and then the writer's queue. No other lock is taken under any of the rest.
//!
//! The store closes when its last owner is dropped, which waits for the writer thread. So what a
//! queued job can reach (runs, results, a tournament, a mailbox) holds only a [`store::Writer`].

mod alphabet;
mod bans;
mod calendar;
pub mod class;
mod connections;
mod console;
mod gate;
mod health;
mod lanes;
mod name;
mod players;
mod prune;
mod results;
pub mod rooms;
mod runs;
mod settings;
mod teachers;
#[cfg(test)]
mod tests;
pub mod tournament;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

pub use bans::BanTarget;
pub use calendar::{date_of, today};
pub use connections::{Connected, ConnectionHandle, ControlMessage, Mailbox, Reason};
pub use console::{LINK_LIFE, SIGN_IN_LIFE, Token};
pub use gate::{LINGERING_REFUSALS, Place, Protocol, Rank, Refusal, source};
pub use health::Health;
pub use lanes::{LEADERS, Lane, LaneState};
pub use name::Name;
pub use players::{
    Denial, ListedPlayer, LiveGame, MAX_SSH_KEYS, NameKey, PlayerHandle, Presence, Proof,
    ProtectError, SshKey, SshKeyError, WatchError, WatchTarget, Watched,
};
pub use prune::{Prune, Pruned, prune, trim_floods};
pub use results::{Board, BoardId, Leaderboard, Replay, ReplayError, Row, SERIES, Standing};
pub use runs::{Motion, Receipt, RunState, RunStatus, SharedRun};
pub use settings::Addresses;
pub use teachers::{Actor, Teacher};

use self::bans::Bans;
use self::class::Classes;
use self::connections::Connections;
use self::console::Console;
use self::gate::Gate;
use self::health::DiskProbe;
use self::players::{Names, Players};
use self::results::{Archive, Results};
use self::rooms::Rooms;
use self::runs::Runs;
use self::settings::Settings;
use self::teachers::Teachers;
use self::tournament::{Code, Tournaments};
use crate::config::{Config, Limits};
use crate::screen::count;
use crate::store::{self, Store};
use crate::util::now;

/// Each part knows only parts that are listed before it.
pub struct Hall {
    pub store: Arc<Store>,
    pub settings: Arc<Settings>,
    pub teachers: Arc<Teachers>,
    pub console: Console,
    pub gate: Arc<Gate>,
    pub bans: Arc<Bans>,
    pub connections: Arc<Connections>,
    pub results: Arc<Results>,
    pub archive: Archive,
    runs: Arc<Runs>,
    pub players: Arc<Players>,
    pub rooms: Arc<Rooms>,
    pub tournaments: Arc<Tournaments>,
    pub classes: Classes,
    pub disk: DiskProbe,
    started: Instant,
}

impl Hall {
    /// A `fixed_seed` gives every practice run the same map, for demos and tests.
    pub fn open(data: &Path, limits: Limits, fixed_seed: Option<u64>) -> Result<Self> {
        let (store, stored) = store::open(data, |database| {
            Ok((
                Names::load(database, limits.resume_hours)?,
                Leaderboard::load(database)?,
                database.tournaments()?,
                (database.next_unfinished_id()?, database.next_race_id()?),
                database.sign_ins()?,
                database.bans()?,
                database.daily_secret()?,
                (database.teachers()?, database.classes()?),
            ))
        })?;
        let (
            names,
            leaderboard,
            tournaments,
            (next_run, next_race),
            sign_ins,
            bans,
            secret,
            school,
        ) = stored;
        let store = Arc::new(store);
        let settings = Settings::new(limits);
        let gate = Arc::<Gate>::default();
        let bans = Bans::new(&store.writer, bans);
        let results = Results::new(leaderboard, next_race);
        let runs = Runs::new(&store.writer, &results, next_run, fixed_seed, secret);
        let teachers = Arc::new(Teachers::new(&store.writer, school.0));
        let tournaments = Tournaments::new(&store, &settings, &runs, tournaments);
        Ok(Self {
            console: Console::new(&store.writer, &teachers, sign_ins),
            connections: Connections::new(&gate, &bans),
            archive: Archive::new(&store, &results.races),
            players: Players::new(&store, &bans, &results, &runs, names),
            rooms: Rooms::new(&store, &runs),
            classes: Classes::new(&store, &runs, &teachers, &tournaments, school.1),
            disk: DiskProbe::default(),
            started: now(),
            store,
            settings,
            teachers,
            tournaments,
            gate,
            bans,
            results,
            runs,
        })
    }

    /// Puts new settings in force, also for those who are connected.
    pub fn apply(&self, config: &Config, needs_restart: Vec<&'static str>) {
        self.gate.resize(&config.limits);
        self.players.set_resume_hours(config.limits.resume_hours);
        if self.settings.update(config, needs_restart) {
            (self.connections).broadcast(&ControlMessage::Limits(config.limits));
        }
    }

    /// Sets a ban, closes the connections that it covers, and says what was done.
    pub async fn ban(&self, target: BanTarget, reason: &str) -> Result<String> {
        let reason = Reason::Banned(self.bans.add(&target, reason).await?);
        let mut report = format!("Banned the {} {target}.", target.kind());
        let closed = match &target {
            BanTarget::Network(network) => self.connections.close_network(network, &reason),
            BanTarget::Name(name) => {
                if !self.players.knows(name) {
                    report += " No player has it now. For a tournament's student, use `tournament remove`.";
                }
                self.players.close_banned()
            }
        };
        if closed > 0 {
            report += &format!(" Closed {}.", count(closed, "connection"));
        }
        Ok(report)
    }

    /// Whether a text may be a mistyped seat code. On a server with no tournament or class, none is.
    pub fn resembles_code(&self, typed: &str) -> bool {
        Code::resembles(typed) && self.tournaments.has_codes() && !self.players.is_key(typed)
    }

    /// Blocks until the store's threads have done all that is queued.
    #[cfg(test)]
    pub fn settle(&self) {
        let written = self.store.writer.after_all(|_| Ok(()));
        let read = self.store.reader.ask(|_| Ok(()));
        let wait = move || drop((written.blocking_recv(), read.blocking_recv()));
        std::thread::spawn(wait).join().unwrap();
    }
}
