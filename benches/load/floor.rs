//! The least that a tokio server can do for a line.

use anyhow::Result;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

#[tokio::main]
pub async fn serve(frame: &str) -> Result<()> {
    let frame: &'static str = frame.to_owned().leak();
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("listening telnet {}", listener.local_addr()?);
    loop {
        let (stream, _) = listener.accept().await?;
        tokio::spawn(answer(stream, frame.as_bytes()));
    }
}

async fn answer(mut stream: TcpStream, frame: &[u8]) -> std::io::Result<()> {
    stream.set_nodelay(true)?;
    let mut input = [0; 256];
    while let read @ 1.. = stream.read(&mut input).await? {
        for _ in input[..read].iter().filter(|&&byte| byte == b'\n') {
            stream.write_all(frame).await?;
        }
    }
    Ok(())
}
