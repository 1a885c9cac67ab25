//! Shows a replay on the terminal that the command runs in.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetwinsize, tcsetattr};

use crate::net::{Input, KeyDecoder};
use crate::screen::{Grid, Key, MIN_WINDOW, PAGE_ROWS, Point, STANDARD, Size, Style, Terminal};
use crate::session::Projector;

/// How soon a resize is noticed while the replay stands still.
const GLANCE: Duration = Duration::from_millis(250);

/// The terminal in raw mode. Dropping it puts the terminal back.
struct Screen {
    terminal: Terminal,
    settings: Termios,
}

impl Screen {
    fn take() -> io::Result<Self> {
        let settings = tcgetattr(io::stdin())?;
        let mut raw = settings.clone();
        raw.make_raw();
        tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        let mut out = Vec::new();
        let terminal = Terminal::enter(&mut out);
        let screen = Self { terminal, settings };
        send(&out).map(|()| screen)
    }

    fn show(&mut self, projector: &Projector) -> io::Result<()> {
        let (mut grid, mut out, row) = (Grid::new(STANDARD), Vec::new(), PAGE_ROWS + 1);
        let mut panel = projector.draw_with_controls(&mut grid);
        panel.line("To stop, press q.", Style::PLAIN);
        super::draw_caption(projector, &mut grid);
        let col = grid.text(0, row, Projector::KEYS, Style::DIM);
        self.terminal.show(grid, Point { col, row }, &mut out);
        send(&out)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let mut out = Vec::new();
        std::mem::take(&mut self.terminal).leave(&mut out);
        let _ = send(&out);
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.settings);
    }
}

pub fn show(mut projector: Projector) -> Result<()> {
    let mut size = window();
    ensure!(
        size.holds(MIN_WINDOW),
        "this window is {} by {}, and a replay needs {} by {}",
        size.cols,
        size.rows,
        STANDARD.cols,
        STANDARD.rows
    );
    let (mut screen, mut keys) = (Screen::take()?, KeyDecoder::default());
    loop {
        if std::mem::replace(&mut size, window()) != size {
            screen.terminal.forget();
        }
        if size.holds(MIN_WINDOW) {
            projector.on_timer(Instant::now());
            screen.show(&projector)?;
        }
        let due = projector.deadline().filter(|_| size.holds(MIN_WINDOW));
        let wait = due.map_or(GLANCE, |due| (due - Instant::now()).min(GLANCE));
        let Some(bytes) = read(wait)? else {
            return Ok(());
        };
        for byte in bytes {
            keys.push(byte);
            while let Some(input) = keys.next() {
                match input {
                    Input::Key(Key::Char('q' | 'Q') | Key::Ctrl('c' | 'd')) => return Ok(()),
                    Input::Key(Key::Ctrl('l')) => screen.terminal.forget(),
                    Input::Key(key) => _ = projector.press(key, Instant::now()),
                    Input::Cursor(_) => {}
                }
            }
        }
    }
}

fn window() -> Size {
    let size = tcgetwinsize(io::stdout()).map_or((0, 0), |size| (size.ws_col, size.ws_row));
    Size::reported(size.0.into(), size.1.into())
}

/// What is typed within a time. `None` means that the terminal is gone.
fn read(wait: Duration) -> Result<Option<Vec<u8>>> {
    let (stdin, mut bytes) = (io::stdin(), [0; 256]);
    let mut watched = [PollFd::new(&stdin, PollFlags::IN)];
    match poll(&mut watched, Some(&Timespec::try_from(wait)?)) {
        Ok(0) | Err(Errno::INTR) => return Ok(Some(Vec::new())),
        ready => ready?,
    };
    let read = rustix::io::read(&stdin, &mut bytes)?;
    Ok((read > 0).then(|| bytes[..read].into()))
}

fn send(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush())
}
