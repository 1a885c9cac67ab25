//! Lets a page's new connection take over from its old one, which may not know yet that it is dead.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;

use crate::hall::{Mailbox, PlayerHandle, Reason, Token};
use crate::util::lock;

/// How long a new connection waits for the old one to end, which may be waiting for the database.
const HANDOVER: Duration = Duration::from_secs(5);

/// The old connection drops this once it has given up its name, or sends a guest's handle through it.
pub type Claim = oneshot::Sender<PlayerHandle>;
type Holder = (Arc<Mailbox>, oneshot::Sender<Claim>);

/// By the token's hash, so that the time of a lookup tells nothing.
#[derive(Default)]
pub struct Tickets(Mutex<HashMap<[u8; 32], Holder>>);

pub struct Ticket<'a> {
    pub token: Token,
    claims: oneshot::Receiver<Claim>,
    claim: Option<Claim>,
    all: &'a Tickets,
}

impl Tickets {
    pub fn issue(&self, mailbox: &Arc<Mailbox>) -> Ticket<'_> {
        let (token, (sender, claims)) = (Token::random(), oneshot::channel());
        lock(&self.0).insert(token.hash(), (Arc::clone(mailbox), sender));
        Ticket {
            token,
            claims,
            claim: None,
            all: self,
        }
    }

    /// Closes the connection that has a ticket, if one still does.
    pub async fn redeem(&self, token: &Token) -> Option<PlayerHandle> {
        let (mailbox, holder) = lock(&self.0).remove(&token.hash())?;
        let (claim, answer) = oneshot::channel();
        holder.send(claim).ok()?;
        mailbox.close(Reason::OtherTab);
        timeout(HANDOVER, answer).await.ok()?.ok()
    }
}

impl Ticket<'_> {
    /// Ends when a new connection gives the token.
    pub async fn claimed(&mut self) {
        self.claim = (&mut self.claims).await.ok();
    }

    pub fn take_claim(&mut self) -> Option<Claim> {
        self.claim.take().or_else(|| self.claims.try_recv().ok())
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        lock(&self.all.0).remove(&self.token.hash());
    }
}
