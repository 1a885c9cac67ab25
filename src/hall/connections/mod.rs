//! Every connection that has a session, so that the host can see it and reach it.

mod handle;
mod mailbox;

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use anyhow::{Context, Result, bail, ensure};
use ipnet::IpNet;
use tracing::info;

pub use handle::{Connected, ConnectionHandle};
pub(super) use handle::{Identity, LoginGuard, Seating};
pub use mailbox::{ControlMessage, Mailbox, Reason};

use self::handle::Connection;
use super::{Bans, Gate, Name, Place, Protocol};
use crate::screen::{MESSAGE_ROWS, bulletin, count};
use crate::util::{lock, now};

pub struct Connections {
    gate: Arc<Gate>,
    bans: Arc<Bans>,
    /// The number is the one that the log gives a connection.
    by_number: Mutex<BTreeMap<u64, Weak<Connection>>>,
    restarting: AtomicBool,
    shut_down: AtomicBool,
}

impl Connections {
    pub(super) fn new(gate: &Arc<Gate>, bans: &Arc<Bans>) -> Arc<Self> {
        Arc::new(Self {
            gate: Arc::clone(gate),
            bans: Arc::clone(bans),
            by_number: Mutex::default(),
            restarting: AtomicBool::new(false),
            shut_down: AtomicBool::new(false),
        })
    }

    /// A `place` gets the rank of whoever the connection turns out to be.
    pub fn open(
        self: &Arc<Self>,
        number: u64,
        address: IpAddr,
        protocol: Protocol,
        place: Option<Arc<Place>>,
    ) -> ConnectionHandle {
        let connection = Arc::new(Connection {
            list: Arc::clone(self),
            number,
            address,
            protocol,
            since: now(),
            place,
            mailbox: Arc::default(),
            identity: Mutex::default(),
        });
        lock(&self.by_number).insert(number, Arc::downgrade(&connection));
        // A ban or the shutdown may have come since the gate let the connection in.
        if let Err(ban) = self.bans.check_address(address) {
            connection.mailbox.close(Reason::Banned(ban.to_string()));
        } else if self.shut_down.load(Ordering::SeqCst) {
            connection.mailbox.close(self.shutdown_reason());
        }
        ConnectionHandle(connection)
    }

    /// The oldest connection comes first.
    pub fn list(&self) -> Vec<Connected> {
        self.all_open().iter().map(|it| it.listed()).collect()
    }

    /// How many connections are past the name prompt.
    pub(super) fn player_count(&self) -> usize {
        (self.all_open().iter().filter_map(|it| it.identity())).count()
    }

    pub fn send_notice(&self, typed: &str) -> Result<String> {
        const LEAD: &str = "From the host:";
        let notice = bulletin(&format!("{LEAD} {}", typed.trim()), MESSAGE_ROWS)
            .context("the notice was not sent")?;
        ensure!(notice != LEAD, "the notice is empty");
        info!(notice, "the host sent a notice");
        let reached = self.broadcast(&ControlMessage::Notice(notice.into()));
        Ok(format!("Sent to {}.", count(reached, "connection")))
    }

    /// `typed` is a name or a connection's number. With a `#` before it, it is only a number.
    pub fn disconnect(&self, typed: &str) -> Result<String> {
        let (typed, name) = (typed.trim(), Name::parse(typed).ok());
        let number = crate::text::parse_whole(typed.trim_start_matches('#'));
        let is_meant = |identity: Arc<Identity>| identity.is_called(typed, name.as_ref());
        let mut found = self.all_open();
        found.retain(|it| number == Some(it.number) || it.identity().is_some_and(is_meant));
        let connection = match &found[..] {
            [] => bail!("nobody is connected as {typed:?}; `boomhall who` shows them all"),
            [one] => one,
            several => {
                let numbers = several.iter().map(|it| format!("\"#{}\"", it.number));
                let numbers = numbers.collect::<Vec<_>>().join(" or ");
                bail!("{typed:?} could mean connection {numbers}; name one of those")
            }
        };
        let number = connection.number;
        let name = (connection.listed().name).unwrap_or(format!("connection {number}"));
        connection.mailbox.close(Reason::Disconnected);
        info!(number, "the host closed a connection");
        Ok(format!("Disconnected {name}, at {}.", connection.address))
    }

    /// Makes a shutdown tell the players that the server will be back.
    pub fn expect_restart(&self) {
        self.restarting.store(true, Ordering::SeqCst);
    }

    pub fn shutdown_reason(&self) -> Reason {
        match self.restarting.load(Ordering::SeqCst) {
            true => Reason::Restart,
            false => Reason::Shutdown,
        }
    }

    /// Closes every connection, and any that is still on its way in.
    pub fn shut_down(&self) {
        self.shut_down.store(true, Ordering::SeqCst);
        for connection in self.all_open() {
            connection.mailbox.close(self.shutdown_reason());
        }
    }

    /// Returns how many connections it closed.
    pub(super) fn close_network(&self, network: &IpNet, reason: &Reason) -> usize {
        let mut found = self.all_open();
        found.retain(|it| network.contains(&it.address) && it.mailbox.close(reason.clone()));
        found.len()
    }

    /// Returns how many connections it reached.
    pub(super) fn broadcast(&self, message: &ControlMessage) -> usize {
        let all = self.all_open();
        all.iter().for_each(|it| it.mailbox.send(message.clone()));
        all.len()
    }

    fn all_open(&self) -> Vec<Arc<Connection>> {
        let by_number = lock(&self.by_number);
        let mut all: Vec<_> = by_number.values().filter_map(Weak::upgrade).collect();
        // Dropping a connection takes this lock.
        drop(by_number);
        all.retain(|connection| !connection.mailbox.is_closed());
        all
    }
}
