//! Web requests, each on a connection of its own.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Http {
    address: SocketAddr,
    headers: String,
}

impl Http {
    pub fn to(address: SocketAddr) -> Self {
        let headers = format!("Host: {address}\r\nOrigin: http://{address}\r\n");
        Self { address, headers }
    }

    pub fn with_cookie(mut self, cookie: &str) -> Self {
        self.headers += &format!("Cookie: {cookie}\r\n");
        self
    }

    /// Returns the whole answer, whatever its status.
    pub async fn get(&self, path: &str) -> Result<String> {
        let request = format!("GET {path} HTTP/1.1\r\n{}\r\n", self.headers);
        self.send(request.as_bytes()).await
    }

    pub async fn page(&self, path: &str) -> Result<String> {
        let answer = self.get(path).await?;
        ensure!(answer.starts_with("HTTP/1.1 200"), "{path}: {answer:.40}");
        Ok(answer)
    }

    pub async fn upload(&self, path: &str, file: &[u8]) -> Result<String> {
        let lead = "--cut\r\nContent-Disposition: form-data; name=\"file\"; \
                    filename=\"class.xlsx\"\r\n\r\n";
        let body = [lead.as_bytes(), file, b"\r\n--cut--\r\n"].concat();
        let head = format!(
            "POST {path} HTTP/1.1\r\n{}Content-Type: multipart/form-data; boundary=cut\r\n\
             Content-Length: {}\r\n\r\n",
            self.headers,
            body.len()
        );
        self.send(&[head.as_bytes(), &body].concat()).await
    }

    async fn send(&self, request: &[u8]) -> Result<String> {
        let exchange = async {
            let (mut stream, mut answer) = (TcpStream::connect(self.address).await?, String::new());
            stream.write_all(request).await?;
            stream.read_to_string(&mut answer).await?;
            Ok(answer)
        };
        timeout(PATIENCE, exchange).await?
    }
}
