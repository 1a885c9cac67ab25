use std::collections::BTreeMap;
use std::net::TcpStream;
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::{Http, PATIENCE, Server};

/// Speaks on a WebSocket as the page's script does.
pub struct Page {
    pub socket: WebSocket<TcpStream>,
    rows: Vec<String>,
    /// The latest of each field.
    pub told: Value,
    last: Value,
}

impl Page {
    /// The error is the status of a refusal.
    pub fn open(http: &Http, path: &str) -> Result<Self, u16> {
        let mut request = format!("ws://{}{path}", http.address)
            .into_client_request()
            .unwrap();
        for (name, value) in &http.headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(http.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(Self {
                socket,
                rows: Vec::new(),
                told: json!({}),
                last: Value::Null,
            }),
            Err(HandshakeError::Failure(Error::Http(answer))) => Err(answer.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub fn hello(server: &Server, hello: Value) -> Self {
        let mut page = Self::open(&Http::to(server), "/play").unwrap();
        page.send(json!({"hello": hello}));
        page
    }

    /// The same page on a new connection. The old one is left open, as after a lost network.
    pub fn again(&self, server: &Server) -> Self {
        let mut hello = self.told["identity"].clone();
        hello["ticket"] = self.told["ticket"].clone();
        Self::hello(server, hello)
    }

    pub fn send(&mut self, message: Value) {
        self.socket
            .send(Message::text(message.to_string()))
            .unwrap();
    }

    #[track_caller]
    pub fn say(&mut self, line: &str, text: &str) {
        self.send(json!({"line": line}));
        self.wait_for(text);
    }

    /// The rows, and then any last words.
    pub fn screen(&self) -> String {
        format!(
            "{}\n{}",
            self.rows.join("\n"),
            self.told["bye"].as_str().unwrap_or_default()
        )
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        // The server's pings keep a read from timing out.
        let deadline = Instant::now() + PATIENCE;
        while !self.screen().contains(text) {
            let goes_on = self.read() && Instant::now() < deadline;
            assert!(goes_on, "no {text:?} in\n{}", self.screen());
        }
    }

    /// Takes one message, and tells whether the connection is still open.
    pub fn read(&mut self) -> bool {
        let message: Value = match self.socket.read() {
            Ok(Message::Text(text)) => serde_json::from_str(&text).unwrap(),
            Ok(Message::Ping(_)) => return true,
            Err(Error::Io(error)) => panic!("{error} at\n{}", self.screen()),
            _ => return false,
        };
        if let Some(rows) = message["size"]["rows"].as_u64() {
            self.rows = vec![String::new(); rows as usize];
        }
        for row in message["rows"].as_array().into_iter().flatten() {
            let spans = row[1].as_array().unwrap().iter();
            self.rows[row[0].as_u64().unwrap() as usize] =
                spans.map(|span| span[0].as_str().unwrap()).collect();
        }
        for (name, value) in message.as_object().unwrap() {
            self.told[name] = value.clone();
        }
        self.last = message;
        true
    }
}

/// Speaks on a WebSocket as the web game's script does.
pub struct GamePage {
    pub page: Page,
    /// The HTML of each part, by its id.
    parts: BTreeMap<String, String>,
    pub scene: Value,
    /// Every message so far, without the ticket.
    pub received: Vec<Value>,
}

impl GamePage {
    pub fn hello(server: &Server, hello: Value) -> Self {
        let mut page = Page::open(&Http::to(server), "/game").unwrap();
        page.send(json!({"hello": hello}));
        let (parts, scene, received) = (BTreeMap::new(), json!({}), Vec::new());
        Self {
            page,
            parts,
            scene,
            received,
        }
    }

    /// The same page on a new connection, as after a reload.
    pub fn again(&self, server: &Server) -> Self {
        let mut hello = self.page.told["identity"].clone();
        for field in ["ticket", "address"] {
            hello[field] = self.page.told[field].clone();
        }
        Self::hello(server, hello)
    }

    /// What the parts say, without their tags.
    pub fn text(&self) -> String {
        let pieces = self.parts.values().flat_map(|html| html.split('<'));
        let words =
            pieces.flat_map(|it| it.split_once('>').map_or("", |it| it.1).split_whitespace());
        Vec::from_iter(words).join(" ")
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        while !self.text().contains(text) {
            assert!(
                self.read() && Instant::now() < deadline,
                "no {text:?} in\n{}",
                self.text()
            );
        }
    }

    #[track_caller]
    pub fn tell(&mut self, message: Value, text: &str) {
        self.page.send(message);
        self.wait_for(text);
    }

    #[track_caller]
    pub fn press(&mut self, id: &str, text: &str) {
        let is_there = |html: &String| html.contains(&format!("value=\"{id}\""));
        assert!(
            self.parts.values().any(is_there),
            "no button {id} in\n{}",
            self.text()
        );
        self.tell(json!({"choice": id}), text);
    }

    pub fn read(&mut self) -> bool {
        let is_open = self.page.read();
        let mut message = self.page.last.take();
        for html in message["html"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(Value::as_str)
        {
            self.parts
                .insert(html.split('"').nth(1).unwrap().into(), html.into());
        }
        for (name, value) in message["scene"].as_object().into_iter().flatten() {
            self.scene[name] = value.clone();
        }
        if let Some(fields) = message.as_object_mut() {
            fields.remove("ticket");
            self.received.push(message);
        }
        is_open
    }
}
