use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use super::{PATIENCE, Server};

/// Requests with some headers. It checks what every answer promises.
#[derive(Clone)]
pub struct Http {
    pub address: SocketAddr,
    pub headers: Vec<(&'static str, String)>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Http {
    pub fn to(server: &Server) -> Self {
        let address = server.web();
        Self {
            address,
            headers: vec![("Host", address.to_string())],
        }
    }

    /// The host's browser, signed in.
    pub fn host(server: &Server) -> Self {
        let http = Self::to(server);
        let answer = http.follow(&server.run(&["host-link"]));
        http.with(
            "Cookie",
            answer.header("set-cookie").split(';').next().unwrap(),
        )
        .with("Origin", &format!("http://{}", http.address))
    }

    /// An empty value takes the header away.
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut http = self.clone();
        http.headers.retain(|(other, _)| *other != name);
        http.headers
            .extend((!value.is_empty()).then(|| (name, value.into())));
        http
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, b"")
    }

    /// The status of the answer to a WebSocket's handshake.
    pub fn open_socket(&self, path: &str) -> u16 {
        let handshake = [
            ("Connection", "Upgrade"),
            ("Upgrade", "websocket"),
            ("Sec-WebSocket-Version", "13"),
            ("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="),
        ];
        let http = handshake
            .into_iter()
            .fold(self.clone(), |http, (name, value)| http.with(name, value));
        let mut start = [0; 12];
        http.request("GET", path, b"")
            .read_exact(&mut start)
            .unwrap();
        str::from_utf8(&start[9..]).unwrap().parse().unwrap()
    }

    pub fn follow(&self, link: &str) -> Answer {
        self.get(&format!(
            "/{}",
            link.lines().next().unwrap().splitn(4, '/').last().unwrap()
        ))
    }

    /// Sends a form, and goes where the answer leads.
    pub fn post(&self, path: &str, form: &str) -> Answer {
        let http = self.with("Content-Type", "application/x-www-form-urlencoded");
        self.onward(http.send("POST", path, form.as_bytes()))
    }

    pub fn upload(&self, path: &str, fields: &[(&str, &[u8])]) -> Answer {
        self.onward(Answer::read(self.begin_upload(path, fields)))
    }

    /// Does not wait for the answer.
    pub fn begin_upload(&self, path: &str, fields: &[(&str, &[u8])]) -> TcpStream {
        let mut body = Vec::new();
        for (name, value) in fields {
            let file = if *name == "file" {
                "; filename=\"list\""
            } else {
                ""
            };
            let head =
                format!("--=-=\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n");
            body.extend([head.as_bytes(), value, b"\r\n"].concat());
        }
        body.extend(b"--=-=--\r\n");
        let http = self.with("Content-Type", "multipart/form-data; boundary=\"=-=\"");
        http.request("POST", path, &body)
    }

    fn onward(&self, answer: Answer) -> Answer {
        match answer.status {
            303 => self.get(answer.header("location")),
            _ => answer,
        }
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Answer {
        Answer::read(self.request(method, path, body))
    }

    fn request(&self, method: &str, path: &str, body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let headers: String = self
            .headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n"))
            .collect();
        let head = format!(
            "{method} {path} HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        stream
    }
}

impl Answer {
    fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").expect(&text);
        let answer = Self {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        };
        let policy = answer.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        assert!(
            answer.status < 400 || answer.body.starts_with("<!DOCTYPE html>"),
            "{answer:?}"
        );
        answer
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let mut lines = self.head.lines();
        lines
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
            .expect(&self.head)
    }

    #[track_caller]
    pub fn is(&self, status: u16, texts: &[&str]) -> &Self {
        assert_eq!(self.status, status, "{}", self.body);
        for text in texts {
            assert!(self.body.contains(text), "no {text:?} in {}", self.body);
        }
        self
    }

    #[track_caller]
    pub fn lacks(&self, texts: &[&str]) {
        for text in texts {
            assert!(!self.body.contains(text), "{text:?} in {}", self.body);
        }
    }
}
