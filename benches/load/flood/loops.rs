//! The flood: nine kinds of loop, on a thread of their own.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use futures::future::pending;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy, sink};
use tokio::net::TcpStream;
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::http::Http;
use crate::browser::Page;
use crate::line::{Line, TERMINAL};

/// The flood ends by itself after this time, whatever becomes of the lesson.
const LONGEST: Duration = Duration::from_secs(180);
/// Before a loop that was refused or cut off tries again.
const RETRY: Duration = Duration::from_millis(100);
/// For the loops that stay connected to get in, before every place is taken.
const LEAD: Duration = Duration::from_millis(500);

pub struct Flood {
    /// Of telnet, the web and SSH.
    pub ports: [SocketAddr; 3],
    pub class_codes: [String; 2],
    pub long_run: String,
    pub console: Http,
    pub workbooks: [Vec<u8>; 2],
    /// By kind, how often the server did what was asked.
    pub done: [AtomicUsize; KINDS.len()],
}

#[derive(Clone, Copy)]
enum Kind {
    Bounce,
    Resign,
    Replay,
    Hold,
    Request,
    ClassCode,
    Battle,
    Upload,
    Open,
}

/// Each with its loops, the least milliseconds from one try to the next, and what is counted.
const KINDS: [(Kind, usize, u64, &str); 9] = [
    (Kind::Bounce, 20, 0, "Lines of 800 keys in Bounce"),
    (Kind::Resign, 20, 0, "Runs resigned"),
    (Kind::Replay, 1_000, 5_000, "Long replays asked for"),
    (Kind::Hold, 1_200, 0, "Tries to hold a connection"),
    (Kind::Request, 12, 10, "Web requests answered or refused"),
    (Kind::ClassCode, 4, 10, "Seats taken and left"),
    (Kind::Battle, 4, 2, "Rooms opened and dropped"),
    (Kind::Upload, 2, 1_000, "Oversized workbooks answered"),
    (Kind::Open, 10, 10, "More connections opened and kept"),
];

/// The flood goes on until this is dropped.
pub struct Running(Option<Runtime>);

impl Drop for Running {
    fn drop(&mut self) {
        // A runtime cannot be waited for from within another.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Flood {
    pub async fn start(self: &Arc<Self>) -> Result<Running> {
        let mut builder = Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build()?;
        let end = Instant::now() + LONGEST;
        for (kind, loops, gap, _) in KINDS {
            for number in 0..loops {
                let flood = Arc::clone(self).repeat(kind, number, Duration::from_millis(gap));
                runtime.spawn(async move { timeout_at(end, flood).await });
            }
            if matches!(kind, Kind::Resign) {
                sleep(LEAD).await;
            }
        }
        Ok(Running(Some(runtime)))
    }

    /// Fails if a kind of loop never got through, as the lesson then met less than the whole flood.
    pub fn print(&self) -> Result<()> {
        println!("| The flood | Count |\n|---|---|");
        for (kind, _, _, label) in KINDS {
            let count = self.done[kind as usize].load(Relaxed);
            println!("| {label} | {count} |");
            ensure!(count > 0, "a part of the flood had no effect: {label}");
        }
        Ok(())
    }

    async fn repeat(self: Arc<Self>, kind: Kind, number: usize, gap: Duration) {
        for round in 0.. {
            let began = Instant::now();
            let tried = match kind {
                Kind::Bounce => self.bounce().await,
                Kind::Resign => self.resign(number).await,
                Kind::Replay => self.replay(round).await,
                Kind::Hold => self.hold(number).await,
                Kind::Request => self.request(number + round).await,
                Kind::ClassCode => self.class_code(round).await,
                Kind::Battle => self.battle().await,
                Kind::Open => self.open(number).await,
                Kind::Upload => self.upload(number).await,
            };
            sleep_until(began + tried.map_or(gap.max(RETRY), |()| gap)).await;
        }
    }

    fn count(&self, kind: Kind) {
        self.done[kind as usize].fetch_add(1, Relaxed);
    }

    async fn bounce(&self) -> Result<()> {
        let (mut line, keys) = (
            Line::connect(self.ports[0]).await?,
            "djaj".repeat(200) + "\n",
        );
        line.ask("\nbounce 1\n", "Move> ").await?;
        loop {
            line.ask(&keys, "> ").await?;
            self.count(Kind::Bounce);
            line.ask("again\n", "Move> ").await?;
        }
    }

    async fn resign(&self, number: usize) -> Result<()> {
        let name = [String::new(), made_up_name()][number % 2].clone();
        let mut line = Line::connect(self.ports[0]).await?;
        line.ask(&format!("{name}\nbeginner\n"), "Move> ").await?;
        loop {
            line.ask("resign\nagain\n", "Move> ").await?;
            self.count(Kind::Resign);
        }
    }

    /// The first wave comes as guests. Later there is no place for those, so names are made up.
    async fn replay(&self, round: usize) -> Result<()> {
        let name = (round > 0).then(made_up_name).unwrap_or_default();
        let mut line = Line::connect(self.ports[0]).await?;
        line.send(format!("{name}\nreplay {}\n", self.long_run).as_bytes())
            .await?;
        line.until_text("Type your name").await?;
        self.count(Kind::Replay);
        Ok(())
    }

    /// Half are silent, on all three ports. The rest are guests, by telnet and in a browser.
    async fn hold(&self, number: usize) -> Result<()> {
        self.count(Kind::Hold);
        if number % 4 == 3 {
            let mut page = Page::connect(self.ports[1]).await?;
            page.tell(json!({"hello": {"name": ""}})).await?;
            page.idle(Instant::now() + LONGEST).await?;
            return pending().await;
        }
        let (port, says) = match number % 2 {
            0 => (self.ports[number % 3], ""),
            _ => (self.ports[0], "\n"),
        };
        let mut stream = TcpStream::connect(port).await?;
        stream.write_all(says.as_bytes()).await?;
        let _ = copy(&mut stream, &mut sink()).await;
        sleep(RETRY).await;
        Ok(())
    }

    /// Half of these type a key, as a student would. Each stays until the server closes it.
    async fn open(&self, number: usize) -> Result<()> {
        let mut stream = TcpStream::connect(self.ports[0]).await?;
        stream.write_all(&b"j"[..number % 2]).await?;
        tokio::spawn(async move { while let Ok(1..) = stream.read(&mut [0; 256]).await {} });
        self.count(Kind::Open);
        Ok(())
    }

    async fn request(&self, turn: usize) -> Result<()> {
        let paths = [
            "/",
            "/board",
            "/assets/0/game.js",
            "/healthz",
            "/t/t",
            "/host",
        ];
        let http = Http::to(self.ports[1]);
        http.get(paths[turn % paths.len()]).await?;
        self.count(Kind::Request);
        Ok(())
    }

    async fn class_code(&self, round: usize) -> Result<()> {
        let (code, name) = (&self.class_codes[round % 2], made_up_name());
        let mut line = Line::connect(self.ports[0]).await?;
        line.send(format!("join {code}\n{name}\nleave\nquit\n").as_bytes())
            .await?;
        line.until_text("Goodbye").await?;
        if line.screen().contains("left your seat") {
            self.count(Kind::ClassCode);
        }
        Ok(())
    }

    async fn battle(&self) -> Result<()> {
        let mut line = Line::connect(self.ports[0]).await?;
        let keys = format!("{}\rbattle\r", made_up_name());
        line.send(&[TERMINAL, keys.as_bytes()].concat()).await?;
        line.until_text("Room:").await?;
        self.count(Kind::Battle);
        Ok(())
    }

    async fn upload(&self, number: usize) -> Result<()> {
        let answer = self.console.upload("/host/new", &self.workbooks[number]);
        ensure!(
            answer.await?.starts_with("HTTP/1.1 200"),
            "the file was not read"
        );
        self.count(Kind::Upload);
        Ok(())
    }
}

fn made_up_name() -> String {
    // A name may not look like an ID or a code, so it is made of syllables.
    let pick = |letters: &[u8]| char::from(letters[rand::random_range(0..letters.len())]);
    let syllables = (0..5).flat_map(|_| [pick(b"bdfgklmnprstvz"), pick(b"aeiou")]);
    format!("Flood {}", syllables.collect::<String>())
}
