//! Who may use the console: the host's links, which work once, the teachers' links, which last,
//! and the sign-ins that both give.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::time::timeout;
use tracing::{info, warn};

use super::teachers::{Actor, Teacher, Teachers};
use crate::store::{DISK_WAIT, Durability, SignIn, Writer, unix_ms};
use crate::util::{hex, lock};

pub const LINK_LIFE: Duration = Duration::from_secs(10 * 60);
pub const SIGN_IN_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);
/// The most links, and the most sign-ins of one person. One more ends the oldest.
const MAX_TOKENS: usize = 32;

/// A link's or a cookie's secret. It has no `Debug`, so that it cannot end up in the log.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

impl Token {
    /// 256 random bits.
    pub fn random() -> Self {
        Self(hex(&rand::random::<[u8; 32]>()))
    }

    pub fn given(text: &str) -> Self {
        Self(text.trim().to_ascii_lowercase())
    }

    pub fn hash(&self) -> [u8; 32] {
        Sha256::digest(&self.0).into()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Console {
    writer: Writer,
    teachers: Arc<Teachers>,
    links: Mutex<Vec<([u8; 32], Instant)>>,
    sign_ins: Mutex<Vec<SignIn>>,
}

/// Adds an item, and drops the oldest of its like if they are too many.
fn push_newest<T>(list: &mut Vec<T>, item: T, is_like: impl Fn(&T) -> bool) {
    if list.iter().filter(|it| is_like(it)).count() >= MAX_TOKENS
        && let Some(oldest) = list.iter().position(is_like)
    {
        list.remove(oldest);
    }
    list.push(item);
}

fn is_same(one: &[u8; 32], other: &[u8; 32]) -> bool {
    one.ct_eq(other).into()
}

impl Console {
    pub(super) fn new(writer: &Writer, teachers: &Arc<Teachers>, sign_ins: Vec<SignIn>) -> Self {
        Self {
            writer: writer.clone(),
            teachers: Arc::clone(teachers),
            links: Mutex::default(),
            sign_ins: Mutex::new(sign_ins),
        }
    }

    pub fn issue_link(&self, now: Instant) -> Token {
        let token = Token::random();
        let link = (token.hash(), now + LINK_LIFE);
        push_newest(&mut lock(&self.links), link, |_| true);
        info!("the host asked for a link to the console");
        token
    }

    /// Adds a teacher, and gives the token for their link.
    pub async fn add_teacher(&self, name: &str) -> Result<(Teacher, Token)> {
        let token = Token::random();
        Ok((self.teachers.add(name, token.hash()).await?, token))
    }

    /// Makes a teacher's link useless, and signs their browsers out. `link` takes its place.
    pub async fn replace_link(&self, name: &str, link: Option<&Token>) -> Result<Teacher> {
        let teacher = self.teachers.set_link(name, link.map(Token::hash)).await?;
        self.change_sign_ins(|all| all.retain(|one| one.teacher != Some(teacher.id)))
            .await?;
        Ok(teacher)
    }

    /// Gives the token for a cookie. A link of the host's is used up by that.
    pub async fn sign_in(&self, link: &Token, now: Instant) -> Option<Token> {
        let (token, given) = (Token::random(), link.hash());
        let teacher = self.teachers.with_link(&given);
        if teacher.is_none() {
            let mut links = lock(&self.links);
            let index = links.iter().position(|(hash, _)| is_same(hash, &given))?;
            if links.remove(index).1 <= now {
                return None;
            }
        }
        let (hash, expires) = (token.hash(), unix_ms() + SIGN_IN_LIFE.as_millis() as i64);
        let sign_in = SignIn {
            hash,
            expires,
            teacher,
        };
        let saved =
            self.change_sign_ins(move |all| push_newest(all, sign_in, |it| it.teacher == teacher));
        match self.actor(&token)? {
            Actor::Host => info!("the host signed in"),
            Actor::Teacher(Teacher { name, .. }) => info!(teacher = name, "a teacher signed in"),
        }
        // A lesson must go on without the disk.
        if let Ok(Err(_)) = timeout(DISK_WAIT, saved).await {
            warn!("a sign-in to the console was not saved, and ends with the server");
        }
        Some(token)
    }

    /// Who is signed in with a cookie's token.
    pub fn actor(&self, token: &Token) -> Option<Actor> {
        let (given, now) = (token.hash(), unix_ms());
        let is_valid = |one: &&SignIn| is_same(&one.hash, &given) && now < one.expires;
        let teacher = lock(&self.sign_ins).iter().find(is_valid)?.teacher;
        match teacher {
            Some(id) => self
                .teachers
                .get(id)
                .filter(|it| it.has_access)
                .map(Actor::Teacher),
            None => Some(Actor::Host),
        }
    }

    pub async fn sign_out(&self, token: &Token) -> Result<()> {
        let given = token.hash();
        info!("a browser signed out of the console");
        self.change_sign_ins(|all| all.retain(|one| !is_same(&one.hash, &given)))
            .await
    }

    /// A teacher ends their own sign-ins. The host ends everybody's, and the host's links.
    pub async fn sign_out_everywhere(&self, by: &Actor) -> Result<()> {
        let teacher = by.teacher();
        if teacher.is_none() {
            lock(&self.links).clear();
        }
        info!(
            by = by.name(),
            "every browser was signed out of the console"
        );
        self.change_sign_ins(|all| all.retain(|one| teacher.is_some() && one.teacher != teacher))
            .await
    }

    /// The change is in force at once. The future tells whether it was saved.
    fn change_sign_ins<C: FnOnce(&mut Vec<SignIn>)>(
        &self,
        change: C,
    ) -> impl Future<Output = Result<()>> + use<C> {
        let mut all = lock(&self.sign_ins);
        change(&mut all);
        let copy = all.clone();
        let saved = (self.writer)
            .after_all_with(Durability::Synced, move |batch| batch.set_sign_ins(&copy));
        let why = "that is in force, but it could not be saved, and a restart could undo it";
        async move { saved.await.ok().context(why) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Limits;
    use crate::testing::hall;

    #[tokio::test]
    async fn a_link_works_once_and_for_ten_minutes() {
        let (hall, _folder) = hall(Limits::default());
        let (console, now) = (&hall.console, Instant::now());
        let [prompt, late] = [(); 2].map(|()| console.issue_link(now));
        let last_moment = now + Duration::from_secs(599);
        let token = console.sign_in(&prompt, last_moment).await.unwrap();
        let actors = [&token, &prompt, &late].map(|token| console.actor(token));
        assert_eq!(actors, [Some(Actor::Host), None, None]);
        for (link, at) in [(&prompt, now), (&token, now), (&late, now + LINK_LIFE)] {
            assert!(console.sign_in(link, at).await.is_none());
        }
        lock(&console.sign_ins)[0].expires = unix_ms();
        assert_eq!(console.actor(&token), None);
    }

    #[tokio::test]
    async fn only_the_newest_links_are_kept() {
        let (hall, _folder) = hall(Limits::default());
        let (console, now) = (&hall.console, Instant::now());
        let links: Vec<_> = (0..=MAX_TOKENS).map(|_| console.issue_link(now)).collect();
        assert!(console.sign_in(&links[0], now).await.is_none());
        assert!(console.sign_in(&links[1], now).await.is_some());
    }
}
