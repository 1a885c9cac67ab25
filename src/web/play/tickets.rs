//! Lets a page's new connection take over from its old one, which may not know yet that it is dead.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::hall::{PlayerHandle, Token};
use crate::util::lock;

/// The old connection may be waiting for the database.
const HANDOVER: Duration = Duration::from_secs(5);

/// Is answered, or dropped, once the old connection has given up its name. A guest's visit is sent on.
pub type Claim = oneshot::Sender<PlayerHandle>;

/// By the token's hash, so that the time of a lookup tells nothing.
#[derive(Default)]
pub struct Tickets(Mutex<HashMap<[u8; 32], oneshot::Sender<Claim>>>);

pub struct Ticket<'a> {
    pub token: Token,
    pub claims: oneshot::Receiver<Claim>,
    all: &'a Tickets,
}

impl Tickets {
    pub fn issue(&self) -> Ticket<'_> {
        let (token, (sender, claims)) = (Token::random(), oneshot::channel());
        lock(&self.0).insert(token.hash(), sender);
        Ticket {
            token,
            claims,
            all: self,
        }
    }

    /// Ends the connection that has a ticket, if one still does.
    pub async fn redeem(&self, token: &Token) -> Option<PlayerHandle> {
        let (holder, (claim, answer)) = (lock(&self.0).remove(&token.hash())?, oneshot::channel());
        holder.send(claim).ok()?;
        timeout(HANDOVER, answer).await.ok()?.ok()
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        lock(&self.all.0).remove(&self.token.hash());
    }
}
