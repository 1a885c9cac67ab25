//! A WebSocket of JSON messages, with its limits.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures::SinkExt;
use serde::Serialize;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tracing::{Instrument, Span};

use super::{App, Connection};
use crate::net::does_not_read;

pub const MAX_MESSAGE_BYTES: usize = 16 * 1024;
/// The library's own is 128 KiB for each socket.
const READ_BUFFER: usize = 512;
/// Holds the largest frame.
const WRITE_BUFFER: usize = 512 * 1024;
/// How long a page has to take the last words and hang up.
const LINGER: Duration = Duration::from_secs(1);

pub struct Socket {
    pub stream: WebSocket,
    /// How long a page may refuse to read.
    pub write_timeout: Duration,
    pub stop: CancellationToken,
}

/// Answers the request, and then serves the socket as a task that a stop waits for.
pub fn accept<F: Future<Output = ()> + Send + 'static>(
    upgrade: WebSocketUpgrade,
    app: &App,
    connection: Arc<Connection>,
    serve: impl FnOnce(Socket) -> F + Send + 'static,
) -> Response {
    let write_timeout = app.hall.settings.limits().write_timeout();
    let (tracked, span) = (app.tasks.token(), Span::current());
    let scheduler = Arc::clone(&app.scheduler);
    connection.place.heard();
    upgrade
        .read_buffer_size(READ_BUFFER)
        .max_write_buffer_size(WRITE_BUFFER)
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .on_upgrade(async move |stream| {
            let stop = connection.stop.clone();
            let socket = Socket {
                stream,
                write_timeout,
                stop,
            };
            let task = pin!(serve(socket).instrument(span));
            scheduler.run(&connection.place, task).await;
            drop((connection, tracked));
        })
}

impl Socket {
    pub async fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let text = serde_json::to_string(message)?;
        self.write(vec![Message::text(text)]).await
    }

    pub async fn write(&mut self, messages: Vec<Message>) -> io::Result<()> {
        let write = async {
            for message in messages {
                self.stream.feed(message).await?;
            }
            self.stream.flush().await
        };
        let written = timeout(self.write_timeout, write).await;
        (written.map_err(|_| does_not_read())?).map_err(io::Error::other)
    }

    /// Waits for the page to close too, as a reset could take the last words with it.
    pub async fn close(&mut self, last_words: Option<&impl Serialize>) {
        let close = async {
            if let Some(words) = last_words {
                self.send(words).await.ok()?;
            }
            self.stream.close().await.ok()?;
            while self.stream.recv().await?.is_ok() {}
            Some(())
        };
        let _ = timeout(LINGER, close).await;
    }
}
