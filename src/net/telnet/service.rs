//! The port for telnet and netcat.

use std::sync::Arc;

use tokio::net::TcpStream;
use tracing::info;

use crate::hall::Hall;
use crate::net::connection::{self, Closed};
use crate::net::{Caller, Refusal, Service, Transport, socket};

pub struct Telnet(pub Arc<Hall>);

impl Service for Telnet {
    const TRANSPORT: Transport = Transport::Telnet;

    fn refusal(refusal: Refusal) -> Vec<u8> {
        format!("! {refusal}\r\n").into()
    }

    async fn attend(self: Arc<Self>, mut stream: TcpStream, caller: Caller) {
        info!("connected");
        let (hall, Caller { place, stop, .. }) = (Arc::clone(&self.0), caller);
        match connection::serve(&mut stream, |s| socket::backlog(s), None, hall, stop).await {
            Ok(Closed { ending, script }) => {
                info!(?ending, "closed");
                socket::hang_up(&mut stream, !script).await;
            }
            Err(error) => {
                info!(%error, "dropped");
                socket::reset_on_close(&stream);
            }
        }
        drop(place);
    }
}
