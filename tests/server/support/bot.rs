use std::io::BufRead;
use std::net::SocketAddr;

use serde_json::Value;

use super::Player;

/// A JSON client. It checks that every line is one object with a version.
pub struct Bot(pub Player);

impl Bot {
    pub fn connect(address: SocketAddr) -> Self {
        Self::from(Player::connect(address))
    }

    /// Switches a line client over.
    pub fn from(mut player: Player) -> Self {
        player.send(b"mode json\n");
        let mut bot = Self(player);
        assert_eq!(bot.line(), "\r\n");
        assert_eq!(bot.next()["ok"], true);
        bot
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.stream.read_line(&mut line).unwrap();
        line
    }

    pub fn next(&mut self) -> Value {
        let line = self.line();
        let object: Value = serde_json::from_str(&line).expect(&line);
        assert!(object["v"] == 1 && object["type"].is_string(), "{line}");
        object
    }

    pub fn send(&mut self, line: impl ToString) -> Value {
        self.0.send(format!("{}\n", line.to_string()).as_bytes());
        self.next()
    }

    /// Sends a request that must succeed.
    #[track_caller]
    pub fn ask(&mut self, request: Value) -> Value {
        let answer = self.send(request);
        assert!(
            answer["ok"] == true && answer["error"].is_null(),
            "{answer}"
        );
        answer
    }
}
