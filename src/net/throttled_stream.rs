//! A throttled socket for the SSH and HTTP libraries. It is shared, so that we can still close it.

use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep_until};

use super::throttle::Throttle;
use crate::config::Limits;
use crate::hall::{Place, Rank};
use crate::util::now;

pub struct ThrottledStream {
    stream: Arc<TcpStream>,
    place: Arc<Place>,
    /// Counts every byte, also of the packets that the library answers by itself.
    throttle: Throttle,
    /// The bytes that may still be read before the throttle applies.
    free: usize,
    pause: Option<Pin<Box<Sleep>>>,
}

impl ThrottledStream {
    pub fn new(stream: &Arc<TcpStream>, place: &Arc<Place>, limits: &Limits, free: usize) -> Self {
        Self {
            stream: Arc::clone(stream),
            place: Arc::clone(place),
            throttle: Throttle::new(limits, now()),
            free,
            pause: None,
        }
    }
}

impl AsyncRead for ThrottledStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Some(pause) = &mut self.pause {
            ready!(pause.as_mut().poll(context));
        }
        let read = loop {
            ready!(self.stream.poll_read_ready(context))?;
            match self.stream.try_read_buf(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                read => break read?,
            }
        };
        if self.place.rank() == Rank::Unnamed {
            self.place.heard();
        }
        let free = self.free.min(read);
        self.free -= free;
        let until = self.throttle.charge(read - free, false, now());
        self.pause = until.map(|until| Box::pin(sleep_until(until.into())));
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for ThrottledStream {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.stream.poll_write_ready(context))?;
            match self.stream.try_write(bytes) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                written => return Poll::Ready(written),
            }
        }
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(SockRef::from(&*self.stream).shutdown(Shutdown::Write))
    }
}
