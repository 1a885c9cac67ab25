//! Who may use the host's console: links that work once, and the sign-ins that they give.

use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::time::timeout;
use tracing::{info, warn};

use crate::store::{DISK_WAIT, Durability, SignIn, Writer, unix_ms};
use crate::util::{hex, lock};

pub const LINK_LIFE: Duration = Duration::from_secs(10 * 60);
pub const SIGN_IN_LIFE: Duration = Duration::from_secs(7 * 24 * 3600);
/// The most links, and the most sign-ins. One more ends the oldest.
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
    links: Mutex<Vec<([u8; 32], Instant)>>,
    sign_ins: Mutex<Vec<SignIn>>,
}

fn push_newest<T>(list: &mut Vec<T>, item: T) {
    list.push(item);
    list.drain(..list.len().saturating_sub(MAX_TOKENS));
}

fn is_same(one: &[u8; 32], other: &[u8; 32]) -> bool {
    one.ct_eq(other).into()
}

impl Console {
    pub(super) fn new(writer: &Writer, sign_ins: Vec<SignIn>) -> Self {
        Self {
            writer: writer.clone(),
            links: Mutex::default(),
            sign_ins: Mutex::new(sign_ins),
        }
    }

    pub fn issue_link(&self, now: Instant) -> Token {
        let token = Token::random();
        let link = (token.hash(), now + LINK_LIFE);
        push_newest(&mut lock(&self.links), link);
        info!("the host asked for a link to the console");
        token
    }

    /// Uses a link up, and gives the token for a cookie.
    pub async fn sign_in(&self, link: &Token, now: Instant) -> Option<Token> {
        let (token, given) = (Token::random(), link.hash());
        let saved = {
            let mut links = lock(&self.links);
            let index = links.iter().position(|(hash, _)| is_same(hash, &given))?;
            if links.remove(index).1 <= now {
                return None;
            }
            let (hash, expires) = (token.hash(), unix_ms() + SIGN_IN_LIFE.as_millis() as i64);
            self.change_sign_ins(move |all| push_newest(all, SignIn { hash, expires }))
        };
        info!("the host signed in");
        // A lesson must go on without the disk.
        if let Ok(Err(_)) = timeout(DISK_WAIT, saved).await {
            warn!("the host's sign-in was not saved, and ends with the server");
        }
        Some(token)
    }

    pub fn is_host(&self, token: &Token) -> bool {
        let (given, now) = (token.hash(), unix_ms());
        let all = lock(&self.sign_ins);
        (all.iter()).any(|one| is_same(&one.hash, &given) && now < one.expires)
    }

    /// Ends one sign-in, or with `None` every sign-in and every link.
    pub async fn sign_out(&self, token: Option<&Token>) -> Result<()> {
        let given = token.map(Token::hash);
        if given.is_none() {
            lock(&self.links).clear();
        }
        info!(everywhere = given.is_none(), "the host signed out");
        let stays = |one: &SignIn| given.is_some_and(|given| !is_same(&one.hash, &given));
        self.change_sign_ins(|all| all.retain(stays)).await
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
        assert!(console.is_host(&token) && !console.is_host(&prompt) && !console.is_host(&late));
        for (link, at) in [(&prompt, now), (&token, now), (&late, now + LINK_LIFE)] {
            assert!(console.sign_in(link, at).await.is_none());
        }
        lock(&console.sign_ins)[0].expires = unix_ms();
        assert!(!console.is_host(&token));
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
