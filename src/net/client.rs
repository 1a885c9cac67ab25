//! Joins one client's handshake and session, with no I/O: frames and time go
//! in, and bytes come out.

use std::task::{Context, Poll};
use std::time::Instant;

use tracing::debug;

use super::codec::{Frame, Typing};
use super::glyphs::Glyphs;
use super::handshake::Handshake;
use super::telnet::TelnetCommand;
use crate::screen::{Key, Size, Terminal, write_line};
use crate::session::{Answer, Arrival, Effect, Event, Link, Mode, Pending, Reply, Session};

/// Why a connection ends.
#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    /// The server ends it, with this explanation.
    Dismissed(String),
    /// The client stopped sending, or cannot be reached.
    Gone,
}

impl Ending {
    /// The last words, if anybody is there to read them.
    pub fn farewell(&self, run_waits: bool) -> Option<&str> {
        match self {
            Self::Gone => None,
            Self::Quit if run_waits => Some("Goodbye! Give the same name to go on with your run."),
            Self::Quit => Some("Goodbye!"),
            Self::Dismissed(why) => Some(why),
        }
    }
}

/// What the client needs of its connection.
pub enum Request {
    Wait(Pending),
    Close(Ending),
    /// Take up the hall's new limits.
    Retune,
}

pub struct Client {
    session: Session,
    handshake: Handshake,
    glyphs: Glyphs,
    /// Present in key mode.
    terminal: Option<Box<Terminal>>,
    /// The terminal's screen is behind. It is drawn once for a burst of keys.
    stale: bool,
    out: Vec<u8>,
}

impl Client {
    pub fn new(link: Link, handshake: Handshake, now: Instant) -> Self {
        let mut session = Session::new(link, now);
        session.handle(Event::Pixels(handshake.abilities().pixels), now);
        let mut out = Vec::new();
        if handshake.is_listening() {
            session.write_banner(&mut out);
        }
        Self {
            session,
            handshake,
            glyphs: Glyphs::default(),
            terminal: None,
            stale: false,
            out,
        }
    }

    /// Takes the place of the handshake and the first question.
    pub fn arrive(&mut self, arrival: Arrival, window: Size, now: Instant) -> Option<Request> {
        self.adopt_mode(now);
        self.resize(window, now);
        self.send(Event::Arrive(Box::new(arrival)), now)
    }

    pub fn echo(&mut self, typed: &[u8]) {
        self.out.extend_from_slice(typed);
    }

    pub fn mode(&self) -> Mode {
        self.handshake.mode()
    }

    pub fn is_script(&self) -> bool {
        self.handshake.is_script()
    }

    pub fn takes_input(&self) -> bool {
        self.session.takes_input()
    }

    pub fn is_steering(&self) -> bool {
        self.session.is_steering()
    }

    /// Whether [`Self::paint`] has anything to do.
    pub fn is_stale(&self) -> bool {
        self.stale && self.terminal.is_some()
    }

    /// When [`Self::on_timer`] is due.
    pub fn deadline(&self) -> Instant {
        let own = [self.handshake.deadline(), self.glyphs.deadline()];
        (own.into_iter().flatten()).fold(self.session.deadline(), Instant::min)
    }

    pub fn output_len(&self) -> usize {
        self.out.len()
    }

    /// Takes the bytes to send. No buffer is kept between answers, as most
    /// connections are idle most of the time.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.out)
    }

    pub fn on_timer(&mut self, now: Instant) -> Option<Request> {
        self.shake(now, |handshake, out| handshake.on_timer(now, out));
        self.glyphs.on_timer(now);
        self.send(Event::Timer, now)
    }

    pub fn on_stall(&mut self, now: Instant) {
        self.send(Event::Stall, now);
    }

    pub fn on_answer(&mut self, answer: Answer, now: Instant) -> Option<Request> {
        self.send(Event::Answer(answer), now)
    }

    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.session.poll_news(context)
    }

    pub fn on_news(&mut self, now: Instant) -> Option<Request> {
        self.send(Event::News, now)
    }

    pub fn on_frame(&mut self, frame: Frame, typing: Typing, now: Instant) -> Option<Request> {
        self.shake(now, |handshake, _| handshake.on_typing(typing, now));
        match frame {
            Frame::Line(line) => self.send(Event::Line(line), now),
            Frame::LongLine => self.send(Event::LongLine, now),
            Frame::Key(key) => self.on_key(key, now),
            Frame::Cursor(at) if self.glyphs.on_cursor(at, &mut self.out) => {
                self.terminal.as_mut()?.forget();
                self.stale = true;
                None
            }
            Frame::Cursor(size) if self.shake(now, |h, _| h.on_cursor(now)) => {
                self.resize(size, now)
            }
            Frame::Telnet(command) => self.on_telnet(command, now),
            Frame::Cursor(_) | Frame::Partial => None,
        }
    }

    /// Sets the player's runs aside, gives the terminal back and says goodbye.
    pub fn close(&mut self, ending: &Ending, now: Instant) {
        let run_waits = self.session.leave(now);
        let at_line_start = self.mode() != Mode::Lines || self.handshake.is_listening();
        if let Some(terminal) = self.terminal.take() {
            terminal.leave(&mut self.out);
        }
        let Some(farewell) = ending.farewell(run_waits) else {
            return;
        };
        if !at_line_start {
            write_line("", &mut self.out);
        }
        let asked = *ending == Ending::Quit;
        self.session.write_farewell(farewell, asked, &mut self.out);
    }

    fn on_key(&mut self, key: Key, now: Instant) -> Option<Request> {
        if let Some(terminal) = &mut self.terminal {
            match (key, self.handshake.may_echo()) {
                // An echo of Enter can scroll the whole screen.
                (Key::Ctrl('l'), _) | (Key::Enter, true) => terminal.forget(),
                (_, true) => terminal.erase_echo(&mut self.out),
                (_, false) => {}
            }
            if key == Key::Ctrl('l') || !self.session.window_fits() {
                self.handshake.ask_size(now, &mut self.out);
            }
        }
        self.send(Event::Key(key), now)
    }

    fn on_telnet(&mut self, command: TelnetCommand, now: Instant) -> Option<Request> {
        match command {
            TelnetCommand::Negotiate(verb, option) => {
                self.shake(now, |handshake, out| {
                    handshake.on_negotiation(verb, option, out)
                });
                None
            }
            TelnetCommand::TerminalType(name) => {
                debug!(name, "terminal type");
                self.shake(now, |handshake, out| handshake.on_terminal_type(&name, out));
                self.send(Event::Pixels(self.handshake.abilities().pixels), now)
            }
            TelnetCommand::WindowSize(size) => self.resize(size, now),
            TelnetCommand::Interrupt => {
                // A timing mark follows, and `telnet` hides the goodbye until it is answered.
                self.handshake.refuse_timing_mark(&mut self.out);
                Some(Request::Close(Ending::Quit))
            }
            TelnetCommand::Oversized => {
                let limit = self.session.limits().max_subnegotiation_bytes;
                let text = format!("Ignored a telnet subnegotiation: the limit is {limit} bytes.");
                self.send(Event::Notice(text), now)
            }
        }
    }

    fn resize(&mut self, size: Size, now: Instant) -> Option<Request> {
        let size = Size::reported(size.cols, size.rows);
        if let Some(terminal) = &mut self.terminal {
            terminal.forget();
        }
        self.send(Event::Resize(size), now)
    }

    /// Runs a step of the handshake, and follows up what it changed.
    fn shake<T>(
        &mut self,
        now: Instant,
        step: impl FnOnce(&mut Handshake, &mut Vec<u8>) -> T,
    ) -> T {
        let was_listening = self.handshake.is_listening();
        let result = step(&mut self.handshake, &mut self.out);
        if was_listening && !self.handshake.is_listening() {
            self.prompt();
        }
        if self.adopt_mode(now) {
            self.show(Reply::Screen, now);
        }
        result
    }

    /// Brings the terminal and the session into the handshake's mode, and tells
    /// whether that was a change.
    fn adopt_mode(&mut self, now: Instant) -> bool {
        let mode = self.handshake.mode();
        if mode == self.session.mode() {
            return false;
        }
        debug!(?mode, "mode");
        self.session.set_mode(mode, now);
        if let Some(terminal) = self.terminal.take() {
            terminal.leave(&mut self.out);
        }
        match mode {
            Mode::Keys => self.terminal = Some(Box::new(Terminal::enter(&mut self.out))),
            // The first object must not share the prompt's line.
            Mode::Json => write_line("", &mut self.out),
            Mode::Lines => {}
        }
        true
    }

    fn send(&mut self, event: Event, now: Instant) -> Option<Request> {
        match self.session.handle(event, now) {
            Effect::Nothing => {}
            Effect::Redraw => self.stale = true,
            Effect::Show(reply) => self.show(reply, now),
            Effect::Switch(mode) => {
                self.handshake.choose(mode, &mut self.out);
                self.adopt_mode(now);
                self.show(Reply::Screen, now);
            }
            Effect::Wait(pending) => return Some(Request::Wait(pending)),
            Effect::Retune => return Some(Request::Retune),
            Effect::Quit => return Some(Request::Close(Ending::Quit)),
            Effect::Dismiss(why) => return Some(Request::Close(Ending::Dismissed(why))),
        }
        None
    }

    fn show(&mut self, reply: Reply, now: Instant) {
        if self.terminal.is_some() {
            self.stale = true;
            // Any answer may have to be read, but a frame can be skipped.
            if reply != Reply::Frame {
                self.paint(now);
            }
            return;
        }
        self.session.write_reply(reply, &mut self.out);
        if !self.handshake.is_listening() && self.mode() != Mode::Json {
            self.prompt();
        }
    }

    fn prompt(&mut self) {
        self.out.extend_from_slice(self.session.prompt().as_bytes());
        self.handshake.mark_prompt(&mut self.out);
    }

    pub fn paint(&mut self, now: Instant) {
        let (true, Some(terminal)) = (std::mem::take(&mut self.stale), &mut self.terminal) else {
            return;
        };
        let Some((grid, cursor)) = self.session.frame() else {
            return;
        };
        match (grid.has_pixels()).then(|| self.glyphs.show(now, &mut self.out)) {
            None | Some(Some(true)) => {}
            Some(Some(false)) => {
                self.send(Event::Pixels(false), now);
                return self.paint(now);
            }
            Some(None) => {
                self.stale = true;
                return terminal.forget();
            }
        }
        if self.handshake.abilities().window {
            terminal.report_mouse(self.session.wants_mouse(), &mut self.out);
            terminal.show_title(&grid, &mut self.out);
        }
        terminal.hide_cursor(self.session.is_steering(), &mut self.out);
        terminal.show(grid, cursor, &mut self.out);
    }
}
