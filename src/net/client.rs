//! What is known of a telnet, netcat or SSH client, with no I/O. Frames go in and become a
//! session's inputs, and the session's view comes out as bytes.

use std::collections::VecDeque;
use std::time::Instant;

use tracing::debug;

use super::codec::{Frame, Typing};
use super::driver::Ending;
use super::glyphs::Glyphs;
use super::handshake::Handshake;
use super::telnet::{IAC, SB, SE, TelnetCommand, option};
use crate::screen::{Key, Size, Terminal, write_line};
use crate::session::render::{self, json, speech, text};
use crate::session::{Arrival, Input, Mode, Reply, SPEECH_TIP, Session};

/// The name of the GMCP message that has the session's state.
const GMCP_STATE: &str = "Boomhall.State";

pub struct Client {
    /// What the session has yet to take.
    pub inputs: VecDeque<Input>,
    /// What has yet to be written.
    pub out: Vec<u8>,
    handshake: Handshake,
    glyphs: Glyphs,
    /// Present in key mode.
    terminal: Option<Box<Terminal>>,
    /// The terminal's screen is behind. It is drawn once for a burst of keys.
    stale: bool,
}

impl Client {
    pub fn new(handshake: Handshake, session: &mut Session, now: Instant) -> Self {
        session.handle(Input::Pixels(handshake.abilities().pixels), now);
        let mut out = Vec::new();
        if handshake.is_listening() {
            session.render(|view| text::write_banner(view, &mut out));
        } else {
            write_line(SPEECH_TIP, &mut out);
        }
        Self {
            inputs: VecDeque::new(),
            out,
            handshake,
            glyphs: Glyphs::default(),
            terminal: None,
            stale: false,
        }
    }

    /// Takes the place of the handshake and the first question.
    pub fn arrive(&mut self, arrival: Arrival, window: Size, session: &mut Session, now: Instant) {
        self.adopt_mode(session, now);
        self.resize(window);
        self.inputs.push_back(Input::Arrive(Box::new(arrival)));
    }

    pub fn mode(&self) -> Mode {
        self.handshake.mode()
    }

    pub fn is_script(&self) -> bool {
        self.handshake.is_script()
    }

    /// Whether [`Self::paint`] has anything to do.
    pub fn is_stale(&self) -> bool {
        self.stale && self.terminal.is_some()
    }

    /// When [`Self::on_timer`] is due.
    pub fn deadline(&self) -> Option<Instant> {
        let deadlines = [self.handshake.deadline(), self.glyphs.deadline()];
        deadlines.into_iter().flatten().min()
    }

    pub fn on_timer(&mut self, session: &mut Session, now: Instant) {
        self.negotiate(session, now, |handshake, out| handshake.on_timer(now, out));
        self.glyphs.on_timer(now);
    }

    /// Gives an ending if the frame asks for one.
    pub fn on_frame(
        &mut self,
        frame: Frame,
        typing: Typing,
        session: &mut Session,
        now: Instant,
    ) -> Option<Ending> {
        self.negotiate(session, now, |it, _| it.on_typing(typing, now));
        match frame {
            Frame::Line(line) => self.inputs.push_back(Input::Line(line)),
            Frame::LongLine => self.inputs.push_back(Input::LongLine),
            Frame::Key(key) => self.on_key(key, session, now),
            Frame::Cursor(at) if self.glyphs.on_cursor(at, &mut self.out) => {
                self.terminal.as_mut()?.forget();
                self.stale = true;
            }
            Frame::Cursor(size) if self.negotiate(session, now, |it, _| it.on_cursor(now)) => {
                self.resize(size);
            }
            Frame::Cursor(_) | Frame::Partial => {}
            Frame::Telnet(command) => return self.on_telnet(command, session, now),
        }
        None
    }

    fn on_key(&mut self, key: Key, session: &Session, now: Instant) {
        if let Some(terminal) = &mut self.terminal {
            match (key, self.handshake.may_echo()) {
                // An echo of Enter can scroll the whole screen.
                (Key::Ctrl('l'), _) | (Key::Enter, true) => terminal.forget(),
                (_, true) => terminal.erase_echo(&mut self.out),
                (_, false) => {}
            }
            if key == Key::Ctrl('l') || !session.window_fits() {
                self.handshake.ask_size(now, &mut self.out);
            }
        }
        self.inputs.push_back(Input::Key(key));
    }

    fn on_telnet(
        &mut self,
        command: TelnetCommand,
        session: &mut Session,
        now: Instant,
    ) -> Option<Ending> {
        match command {
            TelnetCommand::Negotiate(verb, option) => {
                self.negotiate(session, now, |it, out| it.on_negotiation(verb, option, out));
            }
            TelnetCommand::TerminalType(name) => {
                debug!(name, "terminal type");
                self.negotiate(session, now, |it, out| it.on_terminal_type(&name, out));
                (self.inputs).push_back(Input::Pixels(self.handshake.abilities().pixels));
            }
            TelnetCommand::WindowSize(size) => self.resize(size),
            TelnetCommand::Interrupt => {
                // A timing mark follows, and `telnet` hides the goodbye until it is answered.
                self.handshake.refuse_timing_mark(&mut self.out);
                return Some(Ending::Quit);
            }
            TelnetCommand::AreYouThere => {
                (self.inputs).push_back(Input::Notice("Yes, Boomhall is here.".into()));
            }
            TelnetCommand::Oversized => {
                let limit = session.limits().max_subnegotiation_bytes;
                let text = format!("Ignored a telnet subnegotiation: the limit is {limit} bytes.");
                self.inputs.push_back(Input::Notice(text));
            }
        }
        None
    }

    fn resize(&mut self, size: Size) {
        if let Some(terminal) = &mut self.terminal {
            terminal.forget();
        }
        (self.inputs).push_back(Input::Resize(Size::reported(size.cols, size.rows)));
    }

    /// Runs a step of the handshake, and follows up what it changed.
    fn negotiate<T>(
        &mut self,
        session: &mut Session,
        now: Instant,
        step: impl FnOnce(&mut Handshake, &mut Vec<u8>) -> T,
    ) -> T {
        let was_listening = self.handshake.is_listening();
        let result = step(&mut self.handshake, &mut self.out);
        if was_listening && !self.handshake.is_listening() {
            self.prompt(session);
        }
        if self.adopt_mode(session, now) {
            self.show(Some(Reply::Screen), session, now);
        }
        result
    }

    pub fn switch_mode(&mut self, mode: Mode, session: &mut Session, now: Instant) {
        self.handshake.choose(mode, &mut self.out);
        self.adopt_mode(session, now);
        self.show(Some(Reply::Screen), session, now);
    }

    /// Brings the terminal and the session into the handshake's mode, and tells whether that
    /// was a change.
    fn adopt_mode(&mut self, session: &mut Session, now: Instant) -> bool {
        let mode = self.handshake.mode();
        if mode == session.mode() {
            return false;
        }
        debug!(?mode, "mode");
        session.set_mode(mode, now);
        if let Some(terminal) = self.terminal.take() {
            terminal.leave(&mut self.out);
        }
        match mode {
            Mode::Keys => self.terminal = Some(Box::new(Terminal::enter(&mut self.out))),
            // The first object must not share the prompt's line.
            Mode::Json => write_line("", &mut self.out),
            Mode::Lines | Mode::Speech => {}
        }
        true
    }

    /// Picks the renderer for the client's mode.
    pub fn show(&mut self, reply: Option<Reply>, session: &mut Session, now: Instant) {
        self.stale = true;
        let (mode, out) = (session.mode(), &mut self.out);
        let Some(reply) = reply else { return };
        let handshake = &self.handshake;
        match mode {
            // Any answer may have to be read, but a frame can be skipped.
            Mode::Keys if reply == Reply::Frame => return,
            Mode::Keys => return self.paint(session, now),
            _ => {}
        }
        let written = session.render(|view| {
            if handshake.takes_gmcp() {
                // JSON is UTF-8, which never has the byte of IAC.
                out.extend([IAC, SB, option::GMCP]);
                out.extend(format!("{GMCP_STATE} {}", json::state(view)).bytes());
                out.extend([IAC, SE]);
            }
            match mode {
                Mode::Json => json::write_reply(view, reply, out),
                Mode::Speech => speech::write_reply(view, reply, out),
                _ => text::write_reply(view, reply, handshake.has_colour(), out),
            }
        });
        if written.is_none() {
            self.inputs.push_front(Input::Retry(reply));
        } else if mode != Mode::Json && !self.handshake.is_listening() {
            self.prompt(session);
        }
    }

    fn prompt(&mut self, session: &Session) {
        self.out.extend_from_slice(session.prompt().as_bytes());
        self.handshake.mark_prompt(&mut self.out);
    }

    pub fn paint(&mut self, session: &mut Session, now: Instant) {
        let (true, Some(terminal)) = (std::mem::take(&mut self.stale), &mut self.terminal) else {
            return;
        };
        let frame = session.render(|view| (render::terminal::frame(view), view.takes_mouse()));
        let Some(((grid, cursor), takes_mouse)) = frame else {
            return;
        };
        match (grid.has_pixels()).then(|| self.glyphs.show(now, &mut self.out)) {
            None | Some(Some(true)) => {}
            Some(Some(false)) => {
                session.handle(Input::Pixels(false), now);
                self.stale = true;
                return self.paint(session, now);
            }
            Some(None) => {
                self.stale = true;
                return terminal.forget();
            }
        }
        if self.handshake.abilities().window {
            terminal.report_mouse(takes_mouse, &mut self.out);
            terminal.show_title(&grid, &mut self.out);
        }
        terminal.hide_cursor(session.is_steering(), &mut self.out);
        terminal.show(grid, cursor, &mut self.out);
    }

    /// Gives the terminal back and says goodbye.
    pub fn close(&mut self, ending: &Ending, run_waits: bool) {
        if let Some(terminal) = self.terminal.take() {
            terminal.leave(&mut self.out);
        }
        let Some(farewell) = ending.farewell(run_waits) else {
            return;
        };
        match self.mode() {
            Mode::Json => return json::write_farewell(farewell, &mut self.out),
            // The prompt's line is still open.
            Mode::Lines | Mode::Speech if !self.handshake.is_listening() => {
                write_line("", &mut self.out)
            }
            _ => {}
        }
        text::write_farewell(farewell, *ending == Ending::Quit, &mut self.out);
    }
}
