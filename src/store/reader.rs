//! The thread that reads, so that a query holds up neither a game nor a commit.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;
use tracing::error;

use super::Database;
use crate::util::{contained, lock};

pub const NOT_READ: &str = "cannot read the database; the log says why";

type Query = Box<dyn FnOnce(&Database) + Send>;

/// A handle to the reader thread. Its queue needs no bound of its own: a
/// connection waits for its one answer.
#[derive(Debug)]
pub struct Reader(Option<(Sender<Query>, JoinHandle<()>)>);

impl Reader {
    /// The writer thread takes the lock only to open the database again.
    pub(super) fn start(database: Arc<Mutex<Database>>) -> std::io::Result<Self> {
        let (queries, queue) = mpsc::channel::<Query>();
        let work = move || {
            for query in queue {
                contained(|| query(&lock(&database)));
            }
        };
        let thread = thread::Builder::new().name("reader".into()).spawn(work)?;
        Ok(Self(Some((queries, thread))))
    }

    /// Queues a query at once. If it fails, the answer is an error and the log says why.
    pub fn ask<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Database) -> rusqlite::Result<T> + Send + 'static,
    ) -> oneshot::Receiver<T> {
        let (sender, answer) = oneshot::channel();
        if let Some((queries, _)) = &self.0 {
            let _ = queries.send(Box::new(move |database| match query(database) {
                Ok(found) => drop(sender.send(found)),
                Err(error) => error!(%error, "cannot read the database"),
            }));
        }
        answer
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        if let Some((queries, thread)) = self.0.take() {
            drop(queries);
            // A panic there has been logged already.
            let _ = thread.join();
        }
    }
}
