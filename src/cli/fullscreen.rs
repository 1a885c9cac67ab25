//! The terminal that a command runs in, as a whole screen.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetwinsize, tcsetattr};

use crate::net::{KeyDecoder, TerminalInput};
use crate::screen::{
    Abilities, Grid, Key, MIN_WINDOW, Point, STANDARD, Size, Terminal, write_rows,
};
use crate::util::lock;

/// The terminal's own settings, while a [`Screen`] has it.
static SETTINGS: Mutex<Option<Termios>> = Mutex::new(None);

/// The terminal in raw mode. Dropping it puts the terminal back.
pub struct Screen {
    terminal: Terminal,
    keys: KeyDecoder,
    size: Size,
}

impl Screen {
    pub fn is_possible() -> bool {
        let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !dumb
    }

    /// `what` is for the message that the window is too small.
    pub fn take(what: &str) -> Result<Self> {
        let size = window();
        if !size.holds(MIN_WINDOW) {
            let [has, needs] = [size, STANDARD].map(|it| format!("{} by {}", it.cols, it.rows));
            bail!("this window is {has}, and {what} needs {needs}");
        }
        let mut settings = lock(&SETTINGS);
        let mut raw = settings.insert(tcgetattr(io::stdin())?).clone();
        raw.make_raw();
        tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        let mut out = Vec::new();
        let screen = Self {
            terminal: Terminal::enter(&mut out),
            keys: KeyDecoder::default(),
            size,
        };
        let sent = send(&out);
        drop(settings);
        sent?;
        Ok(screen)
    }

    /// The window's size now, unless it has become too small.
    pub fn size(&mut self) -> Option<Size> {
        if std::mem::replace(&mut self.size, window()) != self.size {
            self.terminal.forget();
        }
        Some(self.size).filter(|size| size.holds(MIN_WINDOW))
    }

    pub fn show(&mut self, grid: Grid, cursor: Point) -> io::Result<()> {
        let mut out = Vec::new();
        self.terminal.show(grid, cursor, &mut out);
        let _still_taken = lock(&SETTINGS);
        send(&out)
    }

    /// The keys that are pressed within a time. `None` means that the user has
    /// seen enough, or that the terminal is gone.
    pub fn keys(&mut self, wait: Duration) -> Result<Option<Vec<Key>>> {
        let (stdin, mut bytes, mut keys) = (io::stdin(), [0; 256], Vec::new());
        let mut watched = [PollFd::new(&stdin, PollFlags::IN)];
        match poll(&mut watched, Some(&Timespec::try_from(wait)?)) {
            Ok(0) | Err(Errno::INTR) => return Ok(Some(keys)),
            ready => ready?,
        };
        let read = rustix::io::read(&stdin, &mut bytes)?;
        for &byte in &bytes[..read] {
            self.keys.push(byte);
            while let Some(input) = self.keys.next() {
                match input {
                    TerminalInput::Key(Key::Char('q' | 'Q') | Key::Ctrl('c' | 'd')) => {
                        return Ok(None);
                    }
                    TerminalInput::Key(Key::Ctrl('l')) => self.terminal.forget(),
                    TerminalInput::Key(key) => keys.push(key),
                    TerminalInput::Cursor(_) => {}
                }
            }
        }
        Ok((read > 0).then_some(keys))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let mut out = Vec::new();
        std::mem::take(&mut self.terminal).leave(&mut out);
        let _ = send(&out);
        if let Some(settings) = lock(&SETTINGS).take() {
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, &settings);
        }
    }
}

/// Puts the terminal back from another thread. It keeps the lock, so that the command
/// neither draws again nor takes the terminal before the process ends.
pub fn restore_for_exit() {
    let taken = lock(&SETTINGS);
    if let Some(settings) = &*taken {
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, settings);
        let mut bytes = Vec::new();
        Terminal::default().leave(&mut bytes);
        // The command may hold the lock on standard output throughout.
        let _ = rustix::io::write(io::stdout(), &bytes);
    }
    std::mem::forget(taken);
}

/// Prints a picture as plain lines, where there is no screen to take.
pub fn print(grid: &Grid, out: &mut impl Write) -> io::Result<()> {
    let mut rows = Vec::new();
    write_rows(grid, &mut rows);
    rows.retain(|&byte| byte != b'\r');
    out.write_all(&rows)
}

/// Whether the terminal's type and the locale allow for half blocks.
pub fn has_pixels() -> bool {
    let set = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set);
    let is_utf8 = |locale: String| locale.to_lowercase().replace('-', "").contains("utf8");
    locale.is_some_and(is_utf8) && Abilities::of(&set("TERM").unwrap_or_default()).pixels
}

pub fn window() -> Size {
    let size = tcgetwinsize(io::stdout()).map_or((0, 0), |size| (size.ws_col, size.ws_row));
    Size::reported(size.0.into(), size.1.into())
}

fn send(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush())
}
