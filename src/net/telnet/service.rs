//! The port for telnet and netcat.

use std::sync::Arc;

use tokio::net::TcpStream;
use tracing::info;

use super::stream::TelnetStream;
use crate::hall::{Hall, Protocol, Refusal};
use crate::net::connection::{self, Closed};
use crate::net::{Accepted, Service, socket};
use crate::session::Session;
use crate::util::now;

pub struct Telnet(pub Arc<Hall>);

impl Service for Telnet {
    const PROTOCOL: Protocol = Protocol::Telnet;

    fn refusal(refusal: &Refusal) -> Vec<u8> {
        format!("! {}\r\n", refusal.to_string().replace('\n', "\r\n! ")).into()
    }

    async fn serve(self: Arc<Self>, mut stream: TcpStream, accepted: Accepted) {
        info!("connected");
        let (address, place) = (accepted.peer.ip(), Some(accepted.place));
        let connections = &self.0.connections;
        let handle = connections.open(accepted.number, address, Self::PROTOCOL, place);
        let session = Session::new(&self.0, handle, now());
        let telnet = TelnetStream::new(&mut stream);
        match connection::serve(telnet, |it| socket::backlog(it.socket), None, session).await {
            Ok(Closed { ending, script }) => {
                info!(?ending, "closed");
                socket::hang_up(&mut stream, !script).await;
            }
            Err(error) => {
                info!(%error, "dropped");
                socket::reset_on_close(&stream);
            }
        }
    }
}
