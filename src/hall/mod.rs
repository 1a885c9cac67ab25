//! The hall: all that connections share.
//!
//! Locks nest only in this order: the lobby or the list of rooms, then a visit, a
//! room or a tournament, then a table or the list of live games, then the writer's
//! queue. The locks of the leaderboard, retention and the list of tournaments are held alone.
//! Under the links only an entry is locked, and under the bans, the settings or the
//! gate nothing.

mod addresses;
mod alphabet;
mod archive;
mod bans;
pub mod battle;
mod bell;
mod console;
mod gate;
mod health;
mod key;
mod keyring;
mod leaderboard;
mod links;
mod lobby;
mod name;
mod pass;
mod players;
mod prune;
mod retention;
mod settings;
mod ssh_keys;
mod table;
pub mod tournament;
mod visit;
mod waiting;
mod watch;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

pub use addresses::Addresses;
pub use archive::{Replay, ReplayError};
pub use bans::BanTarget;
pub use console::{LINK_LIFE, SIGN_IN_LIFE, Token};
pub use gate::{LINGERING_REFUSALS, Place, Rank, Refusal, Transport, source};
pub use health::Health;
pub use key::NameKey;
pub use leaderboard::{Board, BoardId, Leaderboard, Row, Standing};
pub use links::{Connected, ControlMessage, Link, Who};
pub use lobby::{Denial, Proof};
pub use name::Name;
pub use pass::{PlayerHandle, ProtectError};
pub use players::Listed;
pub use prune::{Prune, Pruned};
pub use ssh_keys::{MAX_SSH_KEYS, SshKey, TieError};
pub use table::{Motion, Receipt, SharedRun};
pub use watch::{Live, Presence, Target, Watch, WatchError};

use self::archive::ReplayQueue;
use self::bans::Bans;
use self::battle::Rooms;
use self::console::Console;
use self::gate::Gate;
use self::health::Tally;
use self::keyring::Keyring;
use self::links::Links;
use self::lobby::Lobby;
use self::retention::Retention;
use self::settings::Settings;
use self::tournament::Tournaments;
use self::visit::OnlinePlayer;
use self::waiting::WaitingRoom;
use crate::config::Limits;
use crate::games::{Kind, Run, Seed};
use crate::store::{self, LossReport, Store};
use crate::util::lock;

pub struct Hall {
    pub gate: Arc<Gate>,
    pub tally: Arc<Tally>,
    settings: Mutex<Settings>,
    links: Mutex<Links>,
    bans: Mutex<Bans>,
    /// Is held while a ban is set or lifted.
    ban_turn: tokio::sync::Mutex<()>,
    /// Where players connect, once a server is serving them.
    pub addresses: OnceLock<Addresses>,
    /// Gives every practice run the same map, for demos and tests.
    fixed_seed: Option<Seed>,
    leaderboard: Arc<Mutex<Leaderboard>>,
    retention: Arc<Mutex<Retention>>,
    /// Wakes the task that deletes a flood's oldest results.
    trim_due: Arc<tokio::sync::Notify>,
    lobby: Mutex<Lobby>,
    /// The visits that are in a run, by number.
    live: Mutex<BTreeMap<u64, Arc<OnlinePlayer>>>,
    rooms: Mutex<Rooms>,
    console: Console,
    replays: ReplayQueue,
    next_visit: AtomicU64,
    next_table: AtomicI64,
    store: Store,
    /// Outlives the store, whose last report names the students with unsaved results.
    tournaments: Tournaments,
}

impl Hall {
    pub fn open(data: &Path, limits: Limits, fixed_seed: Option<u64>) -> anyhow::Result<Self> {
        let mut keyring = Keyring::default();
        let (store, (leaderboard, unfinished, tournaments, next_table, sign_ins, bans)) =
            store::open(data, |database| {
                database.keys(|player, hash| keyring.insert(Name::from_player(player), hash))?;
                database.ssh_keys(|player, print| {
                    let name = Name::from_player(player);
                    let keys = [keyring.ssh_keys(&name), &[SshKey(print)]].concat();
                    keyring.tie(name, keys);
                })?;
                Ok((
                    Leaderboard::load(database)?,
                    database.unfinished()?,
                    database.tournaments()?,
                    database.next_unfinished_id()?,
                    database.sign_ins()?,
                    database.bans()?,
                ))
            })?;
        let mut waiting = WaitingRoom::new(limits.resume_hours);
        unfinished.into_iter().for_each(|run| waiting.load(run));
        Ok(Self {
            gate: Arc::default(),
            tally: Arc::default(),
            settings: Mutex::new(Settings {
                limits,
                ..Settings::default()
            }),
            links: Mutex::default(),
            bans: Mutex::new(Bans::load(bans)),
            ban_turn: tokio::sync::Mutex::default(),
            addresses: OnceLock::new(),
            console: Console::new(sign_ins),
            fixed_seed: fixed_seed.map(Seed::from_number),
            leaderboard: Arc::new(Mutex::new(leaderboard)),
            retention: Arc::default(),
            trim_due: Arc::default(),
            lobby: Mutex::new(Lobby::new(keyring, waiting)),
            live: Mutex::default(),
            replays: ReplayQueue::default(),
            rooms: Mutex::default(),
            tournaments: Tournaments::load(tournaments, &store.writer),
            next_visit: AtomicU64::new(1),
            next_table: AtomicI64::new(next_table.0),
            store,
        })
    }

    /// On a full disk, a hall opens only to be read.
    pub fn ensure_writable(&self) -> anyhow::Result<()> {
        self.store.ensure_writable()
    }

    /// Is complete once the hall has been dropped.
    pub fn loss_report(&self) -> LossReport {
        self.store.writer.loss_report()
    }

    /// A new run outside a tournament.
    fn practice_run(&self, kind: Kind) -> Run {
        Run::new(kind, self.fixed_seed.unwrap_or_else(Seed::random))
    }

    /// Locks the leaderboard. The guard must not be held across an `await`.
    pub fn leaderboard(&self) -> MutexGuard<'_, Leaderboard> {
        lock(&self.leaderboard)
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
