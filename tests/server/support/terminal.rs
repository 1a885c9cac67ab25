use std::io::{Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use pty_process::Size;
use pty_process::blocking::{Command, Pty};

use super::PATIENCE;

/// A shell command on a real pseudo-terminal, with an emulator for its screen.
pub struct Terminal {
    child: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    rest: Vec<u8>,
    pub emulator: avt::Terminal,
    _home: tempfile::TempDir,
}

impl Terminal {
    pub fn run(script: &str) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let home = tempfile::tempdir().unwrap();
        let path = format!("{}:/usr/games", std::env::var("PATH").unwrap());
        let env = [("TERM", "xterm"), ("LANG", "C.UTF-8"), ("PATH", &path)];
        let command = Command::new("sh")
            .args(["-c", script])
            .envs(env)
            .env("HOME", home.path());
        let child = command.spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), channel());
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(read @ 1..) = (&*reader).read(&mut buffer) {
                let _ = sender.send(buffer[..read].to_vec());
            }
        });
        let emulator = avt::Terminal::with_scrollback(80, 24, None).unwrap();
        Self {
            child,
            pty,
            output,
            rest: Vec::new(),
            emulator,
            _home: home,
        }
    }

    pub fn type_in(&mut self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.emulator.resize(cols.into(), rows.into());
        self.pty.resize(Size::new(rows, cols)).unwrap();
    }

    pub fn screen(&self) -> String {
        let rows = self.emulator.screen().visible_rows();
        rows.map(|row| format!("{}\n", row.text().trim_end()))
            .collect()
    }

    pub fn is_full_screen(&self) -> bool {
        self.emulator.active_screen_kind() == avt::ScreenKind::Alternate
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |terminal| terminal.screen().contains(text));
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {what:?} in\n{}", self.screen());
            };
            // A read may end in the middle of a character.
            self.rest.extend(bytes);
            let whole = match std::str::from_utf8(&self.rest) {
                Err(error) if error.error_len().is_none() => error.valid_up_to(),
                _ => self.rest.len(),
            };
            let bytes: Vec<_> = self.rest.drain(..whole).collect();
            let text = String::from_utf8_lossy(&bytes);
            self.emulator.feed(&*text);
            // The server asks only after sending the cursor to the far corner.
            if text.contains("\x1b[999;999H\x1b[6n") {
                let (cols, rows) = self.emulator.size();
                self.type_in(&format!("\x1b[{rows};{cols}R"));
            } else if text.contains("±\x1b[6n") {
                self.type_in("\x1b[2;2R");
            }
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // The shell leads the terminal's session, so its end hangs up on the client.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
