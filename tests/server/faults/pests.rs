//! Clients that misbehave, on each port. The benchmark uses them too.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use russh::keys::PublicKeyOrCertificate;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::sleep;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Telnet,
    Http,
    WebSocket,
    /// Before any key exchange.
    SshPort,
    SshShell,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    NeverReads,
    Drips,
    /// What it sends never ends, and has no answer.
    Rambles,
    Floods,
}

#[derive(Clone)]
pub struct Pest {
    pub way: Way,
    pub habit: Habit,
    opening: Vec<u8>,
    refrain: Vec<u8>,
}

pub fn all() -> Vec<Pest> {
    use {Habit::*, Way::*};
    // A client's frame, with a mask of zeros.
    let frame =
        |lead: u8, text: &[u8]| [&[lead, 0x80 | text.len() as u8, 0, 0, 0, 0], text].concat();
    let text = |json: &str| frame(0x81, json.as_bytes());
    let hello = text(r#"{"hello":{"name":"","line":"beginner"}}"#);
    let pacing = [text(r#"{"line":"r"}"#), text(r#"{"line":"l"}"#)].concat();
    let paused = text(r#"{"hello":{"name":"","line":"bounce 1"}}"#);
    let resizes = [text(r#"{"size":[250,80]}"#), text(r#"{"size":[249,80]}"#)].concat();
    let unfinished = [hello.clone(), frame(1, b"a")].concat();
    let bounce = b"mode keys\n\xff\xfd\x03\xff\xfd\x01\rbounce 1\r\r\xff\xfb\x1f";
    let resize = b"\xff\xfa\x1f\x00\xfa\x00\x50\xff\xf0";
    let get = b"GET /board HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let head = b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: ";
    let post =
        b"POST /host/enter HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n";
    let pests: [(Way, Habit, &[u8], &[u8]); 26] = [
        (Telnet, NeverReads, b"\nbeginner\n", b"\n"),
        (Telnet, Drips, b"", b"a"),
        (Telnet, Rambles, b"\n", b"a"),
        (Telnet, Rambles, b"\n\xff\xfa\x18", b"a"),
        (Telnet, Rambles, b"\n\x1b]", b"a"),
        (Telnet, Floods, b"\nadvance clues\n", b"resign\nagain\n"),
        (Telnet, Floods, b"\n", b"\xff\xfd\x63"),
        (Telnet, Floods, bounce, resize),
        (Http, NeverReads, b"", get),
        (Http, Drips, head, b"a"),
        (Http, Rambles, head, b"a"),
        (Http, Rambles, post, b"1\r\na\r\n"),
        (Http, Floods, b"", get),
        (WebSocket, NeverReads, &hello, &frame(0x89, &[0; 125])),
        (WebSocket, NeverReads, &hello, &pacing),
        (WebSocket, Drips, b"\x81\xfe\x10\x00", b"\0"),
        (WebSocket, Rambles, &unfinished, &frame(0, &[b'a'; 125])),
        (WebSocket, Rambles, &unfinished, &frame(0, b"")),
        (WebSocket, Floods, &hello, &pacing),
        (WebSocket, Floods, &paused, &resizes),
        (SshPort, Drips, b"SSH-2.0-", b"a"),
        (SshPort, Rambles, b"", b"a"),
        (SshPort, Rambles, b"SSH-2.0-a\r\n\x7f", b"a"),
        (SshShell, NeverReads, b"beginner\n", b"\n"),
        (SshShell, Rambles, b"", b"a"),
        (SshShell, Floods, b"beginner\n", b"r\nl\n"),
    ];
    let pest = |(way, habit, opening, refrain): (_, _, &[u8], &[u8])| Pest {
        way,
        habit,
        opening: opening.into(),
        refrain: refrain.into(),
    };
    pests.map(pest).into()
}

impl Pest {
    /// Goes on until it has sent its refrain so many times, or is cut off, which is no
    /// error. `ports` are those of telnet, the web and SSH.
    pub async fn visit(&self, ports: [SocketAddr; 3], times: usize, drip: Duration) -> Result<()> {
        let [telnet, web, ssh] = ports;
        match self.way {
            Way::Telnet => {
                self.pester(TcpStream::connect(telnet).await?, times, drip)
                    .await
            }
            Way::Http => {
                self.pester(TcpStream::connect(web).await?, times, drip)
                    .await
            }
            Way::SshPort => {
                self.pester(TcpStream::connect(ssh).await?, times, drip)
                    .await
            }
            Way::WebSocket => {
                let (url, stream) = (format!("ws://{web}/play"), TcpStream::connect(web).await?);
                let (socket, _) = tokio_tungstenite::client_async(url, stream).await?;
                self.pester(socket.into_inner(), times, drip).await;
            }
            Way::SshShell => {
                let mut login = russh::client::connect(Arc::default(), ssh, Trusting).await?;
                let name = format!("pest {}", rand::random::<u32>());
                login.authenticate_none(name).await?;
                let channel = login.channel_open_session().await?;
                channel.request_shell(true).await?;
                let (mut from, to) = channel.split();
                let stream = tokio::io::join(from.make_reader(), to.make_writer());
                // A client that is stuck on what it does not read never hears of the end.
                let patience = 40 * drip;
                let _ = tokio::time::timeout(patience, self.pester(stream, times, drip)).await;
            }
        }
        Ok(())
    }

    async fn pester(&self, stream: impl AsyncRead + AsyncWrite, times: usize, drip: Duration) {
        let (mut from, mut to) = tokio::io::split(stream);
        let at_once = if self.habit == Habit::Drips { 1 } else { 512 };
        let packet = self.refrain.repeat(at_once);
        let send = async {
            to.write_all(&self.opening).await?;
            for _ in 0..times / at_once {
                to.write_all(&packet).await?;
                match self.habit {
                    Habit::Drips => sleep(drip).await,
                    _ => tokio::task::yield_now().await,
                }
            }
            to.shutdown().await?;
            std::future::pending::<std::io::Result<()>>().await
        };
        let mut sink = tokio::io::sink();
        tokio::select! {
            _ = send => {}
            _ = tokio::io::copy(&mut from, &mut sink), if self.habit != Habit::NeverReads => {}
        }
    }
}

pub struct Trusting;

impl russh::client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}
