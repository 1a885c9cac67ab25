//! A TCP stream that reads on past urgent data.
//!
//! A read stops short before an urgent byte, and tokio takes a short read to mean that nothing more
//! is waiting. What follows a Synch would then lie unread until the client sent more.

use std::io::{self, Read};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use socket2::SockRef;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use super::IAC;

pub struct TelnetStream<'a> {
    pub socket: &'a mut TcpStream,
    /// A read has ended inside a command, as it does at a Synch.
    may_have_more: bool,
}

impl<'a> TelnetStream<'a> {
    pub fn new(socket: &'a mut TcpStream) -> Self {
        let may_have_more = false;
        Self {
            socket,
            may_have_more,
        }
    }
}

impl AsyncRead for TelnetStream<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.may_have_more {
            match (&*SockRef::from(&*self.socket)).read(buffer.initialize_unfilled()) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    self.may_have_more = false
                }
                read => return Poll::Ready(read.map(|bytes| buffer.advance(bytes))),
            }
        }
        ready!(Pin::new(&mut *self.socket).poll_read(context, buffer))?;
        self.may_have_more = buffer.filled().last() == Some(&IAC);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for TelnetStream<'_> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.socket).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.socket).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.socket).poll_shutdown(context)
    }
}
