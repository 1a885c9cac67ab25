//! Every connection that has a session, so that the host can see it and reach it.

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, ready};
use std::time::Instant;

use anyhow::{Context as _, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tracing::info;

use super::bell::Bell;
use super::{Hall, Name, Place, Rank, Refusal, Transport};
use crate::roster::StudentName;
use crate::screen::{MESSAGE_ROWS, bulletin, count};
use crate::util::{lock, now};

/// Posts that may wait for one connection. One more takes the place of the oldest notice.
const MAX_POSTS: usize = 16;

/// By the number that the log gives a connection.
pub(super) type Links = BTreeMap<u64, Arc<Entry>>;

pub(super) struct Entry {
    number: u64,
    pub address: IpAddr,
    transport: Transport,
    since: Instant,
    who: Mutex<Option<Who>>,
    posts: Mutex<VecDeque<ControlMessage>>,
    bell: Bell,
}

/// A session's entry, which goes when this is dropped.
pub struct Link {
    hall: Arc<Hall>,
    entry: Arc<Entry>,
    place: Option<Arc<Place>>,
}

pub enum Who {
    Player(Name),
    /// With what other players call them.
    Guest(Box<str>),
    /// A name and a tournament.
    Student(Box<(String, String)>),
}

/// What the host sends a session.
#[derive(Clone)]
pub enum ControlMessage {
    Notice(Arc<str>),
    Dismissal(Arc<str>),
    /// The limits have changed.
    Limits,
}

/// A line of the host's list of connections.
#[derive(Debug, Serialize, Deserialize)]
pub struct Connected {
    pub connection: u64,
    /// `None` at the name prompt.
    pub name: Option<String>,
    pub guest: bool,
    pub tournament: Option<String>,
    pub address: IpAddr,
    pub listener: String,
    pub seconds: u64,
}

impl Connected {
    pub fn title(&self) -> String {
        match (&self.name, &self.tournament) {
            (None, _) => "(no name yet)".into(),
            (Some(name), None) => name.clone(),
            (Some(name), Some(tournament)) => format!("{name} (in {tournament})"),
        }
    }
}

impl Link {
    pub fn hall(&self) -> &Arc<Hall> {
        &self.hall
    }

    /// Makes the connection's place depend on who it turns out to be.
    pub fn with_place(mut self, place: Arc<Place>) -> Self {
        self.place = Some(place);
        self
    }

    pub fn place(&self) -> Option<&Arc<Place>> {
        self.place.as_ref()
    }

    /// A player for whom the server has no place is dismissed.
    pub fn identify(&self, who: Option<Who>) {
        if let Some(place) = &self.place {
            let rank = who.as_ref().map_or(Rank::Unnamed, |who| self.rank_of(who));
            place.set_rank(rank);
            if let Some(refusal) = place.overflow().filter(|_| who.is_some()) {
                self.entry.post(self.refuse(&refusal, rank));
            }
        }
        *lock(&self.entry.who) = who;
    }

    fn rank_of(&self, who: &Who) -> Rank {
        let has_key = |name| lock(&self.hall.lobby).keyring.protected(name).is_some();
        let has_result = |name| self.hall.leaderboard().rows_of(name).next().is_some();
        match who {
            Who::Guest(_) => Rank::Guest,
            Who::Player(name) if has_key(name) || has_result(name) => Rank::KnownName,
            Who::Player(_) => Rank::NewName,
            Who::Student(_) => Rank::Student,
        }
    }

    fn refuse(&self, refusal: &Refusal, rank: Rank) -> ControlMessage {
        self.hall.tally.refused(refusal);
        let hint = match rank {
            Rank::Guest => "\nA name or a seat code may still get you in.",
            Rank::NewName => "\nA seat code, or a name that has played here, may still get you in.",
            Rank::Silent | Rank::Unnamed => {
                "\nTo get in with no typing, open the link on your slip, or use: ssh CODE@HOST"
            }
            _ => "",
        };
        ControlMessage::Dismissal(format!("{refusal}{hint}").into())
    }

    pub fn poll_post(&self, context: &mut Context<'_>) -> Poll<ControlMessage> {
        // The connection's task is woken for an eviction anyway.
        if let Some(place) = self.place.as_ref().filter(|place| place.is_evicted())
            && let Some(refusal) = place.overflow()
        {
            return Poll::Ready(self.refuse(&refusal, place.rank()));
        }
        ready!(self.entry.bell.poll(context));
        let mut posts = lock(&self.entry.posts);
        let post = posts.pop_front();
        match posts.is_empty() {
            true => posts.shrink_to_fit(),
            false => self.entry.bell.ring(),
        }
        post.map_or(Poll::Pending, Poll::Ready)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        lock(&self.hall.links).remove(&self.entry.number);
    }
}

impl Entry {
    fn post(&self, post: ControlMessage) {
        let mut posts = lock(&self.posts);
        let is_limits = |post: &ControlMessage| matches!(post, ControlMessage::Limits);
        posts.retain(|old| !(is_limits(old) && is_limits(&post)));
        if posts.len() >= MAX_POSTS {
            let oldest = posts
                .iter()
                .position(|old| matches!(old, ControlMessage::Notice(_)));
            oldest.and_then(|oldest| posts.remove(oldest));
        }
        posts.push_back(post);
        self.bell.ring();
    }

    fn is_called(&self, typed: &str, name: Option<&Name>) -> bool {
        match &*lock(&self.who) {
            None => false,
            Some(Who::Player(own)) => name == Some(own),
            Some(Who::Guest(title)) => typed.eq_ignore_ascii_case(title),
            Some(Who::Student(student)) => StudentName::key(&student.0) == StudentName::key(typed),
        }
    }

    fn listed(&self) -> Connected {
        let who = lock(&self.who);
        let (name, tournament) = match &*who {
            None => (None, None),
            Some(Who::Player(name)) => (Some(name.to_string()), None),
            Some(Who::Guest(title)) => (Some(title.to_string()), None),
            Some(Who::Student(student)) => (Some(student.0.clone()), Some(student.1.clone())),
        };
        Connected {
            connection: self.number,
            name,
            guest: matches!(*who, Some(Who::Guest(_))),
            tournament,
            address: self.address,
            listener: self.transport.name().into(),
            seconds: (now() - self.since).as_secs(),
        }
    }
}

impl Hall {
    pub fn link(self: &Arc<Self>, number: u64, address: IpAddr, transport: Transport) -> Link {
        let entry = Arc::new(Entry {
            number,
            address,
            transport,
            since: now(),
            who: Mutex::default(),
            posts: Mutex::default(),
            bell: Bell::default(),
        });
        lock(&self.links).insert(number, Arc::clone(&entry));
        // A ban or the end may have come since the connection was let in.
        if let Err(refusal) = self.check_address(address) {
            entry.post(ControlMessage::Dismissal(refusal.to_string().into()));
        } else if lock(&self.settings).closed {
            entry.post(ControlMessage::Dismissal(self.last_words().into()));
        }
        let hall = Arc::clone(self);
        Link {
            hall,
            entry,
            place: None,
        }
    }

    /// Those who are past the name prompt.
    pub fn player_count(&self) -> usize {
        let links = lock(&self.links);
        let players = links.values().filter(|entry| lock(&entry.who).is_some());
        players.count()
    }

    /// In the order in which they came.
    pub fn connected(&self) -> Vec<Connected> {
        self.entries().iter().map(|entry| entry.listed()).collect()
    }

    pub fn send_notice(&self, typed: &str) -> Result<String> {
        const LEAD: &str = "From the host:";
        let notice = bulletin(&format!("{LEAD} {}", typed.trim()), MESSAGE_ROWS)
            .context("the notice was not sent")?;
        ensure!(notice != LEAD, "the notice is empty");
        info!(notice, "the host sent a notice");
        let told = self.post_to_all(&ControlMessage::Notice(notice.into()));
        Ok(format!("Sent to {}.", count(told, "connection")))
    }

    /// `typed` is a name or a connection's number. With a `#` before it, it is only that.
    pub fn disconnect(&self, typed: &str) -> Result<String> {
        let (typed, name) = (typed.trim(), Name::parse(typed).ok());
        let number = typed.trim_start_matches('#').parse().ok();
        let mut found = self.entries();
        found.retain(|entry| number == Some(entry.number) || entry.is_called(typed, name.as_ref()));
        let listed = match &found[..] {
            [] => bail!("nobody is connected as {typed:?}; `boomhall who` shows them all"),
            [one] => one.listed(),
            several => {
                let numbers = several.iter().map(|entry| format!("\"#{}\"", entry.number));
                let numbers = numbers.collect::<Vec<_>>().join(" or ");
                bail!("{typed:?} could mean connection {numbers}; name one of those")
            }
        };
        let (number, address) = (listed.connection, listed.address);
        self.dismiss_where("The host has disconnected you.", |it| it.number == number);
        info!(number, "the host closed a connection");
        let name = listed.name.unwrap_or(format!("connection {number}"));
        Ok(format!("Disconnected {name}, at {address}."))
    }

    pub(super) fn post_to_all(&self, post: &ControlMessage) -> usize {
        let entries = self.entries();
        entries.iter().for_each(|entry| entry.post(post.clone()));
        entries.len()
    }

    pub(super) fn dismiss_where(&self, why: &str, wanted: impl Fn(&Entry) -> bool) -> usize {
        let (post, mut links) = (ControlMessage::Dismissal(why.into()), lock(&self.links));
        let before = links.len();
        links.retain(|_, entry| {
            let goes = wanted(entry);
            if goes {
                entry.post(post.clone());
            }
            !goes
        });
        before - links.len()
    }

    fn entries(&self) -> Vec<Arc<Entry>> {
        lock(&self.links).values().cloned().collect()
    }
}
