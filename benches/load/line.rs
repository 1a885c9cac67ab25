//! A line client's connection.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(30);
/// Makes a connection a terminal: it asks for key mode, and agrees to the telnet options.
pub const TERMINAL: &[u8] = b"mode keys\n\xff\xfd\x03\xff\xfd\x01";

pub struct Line {
    stream: TcpStream,
    answer: Vec<u8>,
}

impl Line {
    pub async fn connect(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let answer = Vec::with_capacity(4096);
        Ok(Self { stream, answer })
    }

    /// Sends lines, and reads until the answers end in `prompt`.
    pub async fn ask(&mut self, lines: &str, prompt: &str) -> Result<()> {
        self.send(lines.as_bytes()).await?;
        while !self.answer.ends_with(prompt.as_bytes()) {
            self.read().await?;
        }
        Ok(())
    }

    pub async fn send(&mut self, bytes: &[u8]) -> Result<()> {
        self.answer.clear();
        Ok(self.stream.write_all(bytes).await?)
    }

    /// Reads until `text` has come, which need not be in a whole answer.
    pub async fn until_text(&mut self, text: &str) -> Result<()> {
        while !String::from_utf8_lossy(&self.answer).contains(text) {
            self.read().await?;
        }
        Ok(())
    }

    async fn read(&mut self) -> Result<()> {
        let read = timeout(PATIENCE, self.stream.read_buf(&mut self.answer)).await??;
        ensure!(
            read > 0,
            "the server closed the connection: {}",
            self.screen()
        );
        Ok(())
    }

    /// Sends lines, and reads answers until one holds `text`.
    pub async fn until(&mut self, lines: &str, text: &str) -> Result<()> {
        self.ask(lines, "> ").await?;
        while !self.screen().contains(text) {
            self.ask("", "> ").await?;
        }
        Ok(())
    }

    pub fn into_stream(self) -> TcpStream {
        self.stream
    }

    pub fn screen(&self) -> &str {
        std::str::from_utf8(&self.answer).unwrap_or("not UTF-8")
    }

    /// The steps on the last screen.
    pub fn steps(&self) -> Result<usize> {
        let (_, steps) = self.screen().rsplit_once("Steps: ").context("no steps")?;
        Ok(steps.lines().next().unwrap_or("").parse()?)
    }
}
