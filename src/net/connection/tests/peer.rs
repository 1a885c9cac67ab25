//! The far end of a connection.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::FutureExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::task::JoinHandle;

use crate::config::Limits;
use crate::hall::Hall;
use crate::net::connection::{Closed, serve};
use crate::session::Session;
use crate::testing::{connect, hall};
use crate::util::now;

pub const WILL_ECHO: &[u8] = b"\xff\xfb\x01";
const WILL_NAWS: &[u8] = b"\xff\xfb\x1f";

pub struct Peer {
    pub stream: DuplexStream,
    pub task: JoinHandle<io::Result<Closed>>,
    /// Everything received, telnet commands aside.
    pub terminal: avt::Terminal,
    pub hall: Arc<Hall>,
    /// What the server takes to be unacknowledged.
    backlog: Arc<AtomicUsize>,
    pub folder: Arc<tempfile::TempDir>,
}

impl Peer {
    pub fn connect(limits: Limits) -> Self {
        let (hall, folder) = hall(limits);
        Self::join(hall, Arc::new(folder))
    }

    /// A script on the same server, which has sent these lines.
    pub async fn beside(&self, lines: &str) -> Self {
        let mut peer = Self::join(Arc::clone(&self.hall), Arc::clone(&self.folder));
        peer.send(lines.as_bytes()).await;
        peer
    }

    fn join(hall: Arc<Hall>, folder: Arc<tempfile::TempDir>) -> Self {
        let (stream, theirs) = tokio::io::duplex(1 << 16);
        let backlog = Arc::<AtomicUsize>::default();
        let shared = Arc::clone(&backlog);
        let unsent = move |_: &DuplexStream| shared.load(Ordering::Relaxed);
        let session = Session::new(&hall, connect(&hall), now());
        let task = tokio::spawn(serve(theirs, unsent, None, session));
        let terminal = avt::Terminal::new(80, 24).unwrap();
        Self {
            stream,
            task,
            terminal,
            hall,
            backlog,
            folder,
        }
    }

    /// A client that has said nothing, and has had its prompt.
    pub async fn silent() -> Self {
        let mut peer = Self::connect(Limits::default());
        peer.wait(200).await;
        peer
    }

    /// Answers as a telnet client of this type would, up to the offer of SGA.
    pub async fn negotiated(kind: &str, eor: u8) -> (Self, Vec<u8>) {
        let mut peer = Self::silent().await;
        let asked = peer.send(&[WILL_NAWS, &size(80, 24)].concat()).await;
        assert_eq!(asked, b"\xff\xfd\x18\xff\xfb\x19");
        let mut got = peer.send(&[0xff, 0xfb, 24, 0xff, eor, 25]).await;
        assert!(got.starts_with(b"\xff\xfa\x18\x01\xff\xf0"));
        let terminal_type = [b"\xff\xfa\x18\x00", kind.as_bytes(), b"\xff\xf0"].concat();
        got.extend(peer.send(&terminal_type).await);
        (peer, got)
    }

    /// A telnet terminal at the start of a run.
    pub async fn playing() -> Self {
        let (mut peer, got) = Self::negotiated("xterm", 0xfe).await;
        assert!(got.ends_with(b"\xff\xfb\x03"));
        assert!(peer.send(b"\xff\xfd\x03").await.starts_with(WILL_ECHO));
        peer.send(b"\xff\xfd\x01ada\r\0boom\r\0beginner\r\0").await;
        peer
    }

    /// A terminal on the same server, which has typed these keys.
    pub async fn terminal(&self, keys: &str) -> Self {
        let mut peer = self.beside("mode keys\n").await;
        peer.send(&[b"\xff\xfd\x03\xff\xfd\x01", keys.as_bytes()].concat())
            .await;
        peer
    }

    pub fn clog(&self, bytes: usize) {
        self.backlog.store(bytes, Ordering::Relaxed);
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.stream.write_all(bytes).await.unwrap();
        self.wait(1).await
    }

    /// Lets virtual milliseconds pass, and returns what came.
    pub async fn wait(&mut self, millis: u64) -> Vec<u8> {
        tokio::time::sleep(Duration::from_millis(millis)).await;
        let mut got = Vec::with_capacity(1 << 16);
        self.stream.read_buf(&mut got).now_or_never();
        let mut parser = crate::net::telnet::Parser::new(99);
        let data = got.iter().filter_map(|&byte| match parser.push(byte) {
            Some(crate::net::telnet::Item::Data(byte)) => Some(byte),
            _ => None,
        });
        self.terminal
            .feed(String::from_utf8(data.collect()).unwrap().as_str());
        got
    }

    /// Sends a line whose answer comes from the store's threads, and returns it.
    pub async fn ask(&mut self, line: &str) -> String {
        let mut got = self.send(line.as_bytes()).await;
        self.hall.settle();
        got.extend(self.wait(1).await);
        String::from_utf8(got).unwrap()
    }

    pub async fn say(&mut self, line: &str) -> String {
        String::from_utf8(self.send(line.as_bytes()).await).unwrap()
    }

    pub async fn text_after(&mut self, millis: u64) -> String {
        String::from_utf8(self.wait(millis).await).unwrap()
    }

    pub fn screen(&self) -> String {
        let rows = self.terminal.screen().visible_rows();
        rows.map(|row| format!("{}\n", row.text().trim_end()))
            .collect()
    }

    #[track_caller]
    pub fn shows(&self, text: &str) {
        let screen = self.screen();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
    }

    pub fn is_full_screen(&self) -> bool {
        self.terminal.active_screen_kind() == avt::ScreenKind::Alternate
    }
}

pub fn size(cols: u8, rows: u8) -> [u8; 9] {
    [0xff, 0xfa, 31, 0, cols, 0, rows, 0xff, 0xf0]
}

pub fn has(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

pub fn prompts(bytes: &[u8]) -> usize {
    bytes.windows(2).filter(|pair| pair == b"> ").count()
}
