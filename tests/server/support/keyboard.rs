use std::io::BufRead;
use std::net::SocketAddr;

use super::Player;

/// A client in key mode, with an emulator for its screen.
pub struct Keyboard {
    player: Player,
    emulator: avt::Terminal,
}

impl Keyboard {
    pub fn connect(address: SocketAddr, keys: &str) -> Self {
        let mut player = Player::knock(address);
        player.send(b"mode keys\n\xff\xfd\x03\xff\xfd\x01");
        player.send(keys.as_bytes());
        let emulator = avt::Terminal::new(80, 24).unwrap();
        Self { player, emulator }
    }

    pub fn press(&mut self, keys: &str) {
        self.player.send(keys.as_bytes());
    }

    pub fn screen(&self) -> String {
        let rows = self.emulator.screen().visible_rows();
        rows.map(|row| row.text() + "\n").collect()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        while !self.screen().contains(text) {
            let bytes = self.player.stream.fill_buf().unwrap_or_default().to_vec();
            assert!(!bytes.is_empty(), "no {text:?} in\n{}", self.screen());
            self.player.stream.consume(bytes.len());
            self.emulator.feed(&*String::from_utf8_lossy(&bytes));
        }
    }
}
