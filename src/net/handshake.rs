//! Finds out what kind of client has connected, without spoiling its screen.
//!
//! `docs/developers/clients.md` has the steps and the client behaviour that they rest on.

use std::time::{Duration, Instant};

use super::codec::Typing;
use super::telnet::option::{BINARY, ECHO, EOR, GMCP, NAWS, SGA, TIMING_MARK, TTYPE};
use super::telnet::{END_OF_RECORD, IAC, Options, SB, SE, Side, Verb};
use crate::screen::Abilities;
use crate::session::Mode;

/// A client that sends text within this time of connecting is a script.
const SCRIPT_WINDOW: Duration = Duration::from_millis(100);
/// Silence for this long after a lone key means that no line end follows.
const LONE_KEY_WAIT: Duration = Duration::from_millis(50);
/// A terminal reports its cursor within this time, even over a slow link.
const CURSOR_REPLY: Duration = Duration::from_secs(2);

/// Saves the cursor, sends it to the far corner, asks where it is, and restores it.
const ASK_SIZE: &[u8] = b"\x1b7\x1b[999;999H\x1b[6n\x1b8";

/// Asks for the terminal's type.
const ASK_TYPE: &[u8] = &[IAC, SB, TTYPE, 1, IAC, SE];
/// A MUD client answers the third request for its type with its flags (the MUD Terminal Type
/// Standard), as in `MTTS 65`.
const MTTS_REQUESTS: u8 = 3;
const MTTS_ANSI: u32 = 1;
const MTTS_SCREEN_READER: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// The banner is sent, and the first prompt is held back until `until`.
    Listening { until: Instant },
    /// No sign of telnet. After a lone key, the window's size is asked for at `probe`.
    Netcat { probe: Option<Instant> },
    /// The cursor's position has been asked for.
    Probed,
    /// Waiting for the answers about the terminal type and EOR.
    Telnet,
    /// A terminal that was offered character-at-a-time mode.
    Terminal,
    /// The mode is fixed: for a script, for raw netcat, or by the player.
    Settled,
}

#[derive(Debug)]
pub struct Handshake {
    stage: Stage,
    options: Options,
    mode: Mode,
    /// Whether the type names a full terminal, once the client has told it.
    full_screen: Option<bool>,
    /// What the terminal's type allows. A client that names no type is taken to have everything.
    abilities: Abilities,
    /// How often the client's terminal type has been asked for.
    type_requests: u8,
    type_answers: u8,
    has_asked_for_binary: bool,
    has_offered_gmcp: bool,
    /// The flags of a MUD client.
    mtts: u32,
    /// The client speaks no telnet: netcat on a raw terminal, or SSH.
    raw: bool,
    /// The client is known not to echo what is typed.
    never_echoes: bool,
    script: bool,
    /// Until this time, a cursor report answers our request for the window's size.
    size_due: Option<Instant>,
}

impl Handshake {
    pub fn new(now: Instant) -> Self {
        Self {
            stage: Stage::Listening {
                until: now + SCRIPT_WINDOW,
            },
            options: Options::new(),
            mode: Mode::Lines,
            full_screen: None,
            abilities: Abilities::ALL,
            type_requests: 0,
            type_answers: 0,
            has_asked_for_binary: false,
            has_offered_gmcp: false,
            mtts: 0,
            raw: false,
            never_echoes: false,
            script: false,
            size_due: None,
        }
    }

    /// A finished handshake, for SSH, which reports the terminal itself.
    pub fn known(terminal: Option<Abilities>, now: Instant) -> Self {
        Self {
            stage: Stage::Settled,
            mode: match terminal {
                Some(abilities) if abilities.full_screen => Mode::Keys,
                _ => Mode::Lines,
            },
            abilities: terminal.unwrap_or(Abilities::ALL),
            raw: true,
            never_echoes: terminal.is_some(),
            ..Self::new(now)
        }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities
    }

    /// Whether a client that prints lines has said that it can show them in colour.
    pub fn has_colour(&self) -> bool {
        self.mtts & MTTS_ANSI != 0
    }

    pub fn takes_gmcp(&self) -> bool {
        self.options.is_on(Side::Server, GMCP)
    }

    /// Whether the first prompt is still held back.
    pub fn is_listening(&self) -> bool {
        matches!(self.stage, Stage::Listening { .. })
    }

    /// Whether the client began to send before it could have read the banner.
    pub fn is_script(&self) -> bool {
        self.script
    }

    /// Whether the client may print what is typed by itself, as netcat does
    /// after `stty raw` without `-echo`.
    pub fn may_echo(&self) -> bool {
        !self.never_echoes && !self.options.is_on(Side::Server, ECHO)
    }

    pub fn deadline(&self) -> Option<Instant> {
        match self.stage {
            Stage::Listening { until } => Some(until),
            Stage::Netcat { probe } => probe,
            _ => None,
        }
    }

    pub fn on_timer(&mut self, now: Instant, out: &mut Vec<u8>) {
        if self.deadline().is_none_or(|deadline| now < deadline) {
            return;
        }
        if self.is_listening() {
            // Netcat prints these bytes, so the prompt goes over them.
            self.options.request(Side::Client, NAWS, true, out);
            out.push(b'\r');
            self.stage = Stage::Netcat { probe: None };
        } else {
            self.ask_size(now, out);
            self.stage = Stage::Probed;
        }
    }

    pub fn on_typing(&mut self, typing: Typing, now: Instant) {
        match &mut self.stage {
            _ if typing == Typing::Nothing => {}
            Stage::Listening { .. } => (self.stage, self.script) = (Stage::Settled, true),
            Stage::Netcat { probe } => {
                *probe = (typing == Typing::LoneKey).then(|| now + LONE_KEY_WAIT)
            }
            _ => {}
        }
    }

    /// Takes a report of the cursor's position, and tells whether it is the
    /// window's size. Shift-F3 looks the same, so only an answer counts.
    pub fn on_cursor(&mut self, now: Instant) -> bool {
        let answer = self.size_due.take().is_some_and(|due| now < due);
        if answer && self.stage == Stage::Probed {
            (self.stage, self.mode, self.raw) = (Stage::Settled, Mode::Keys, true);
        }
        answer
    }

    /// Asks for the window's size, as raw netcat and `busybox telnet` report no resize.
    pub fn ask_size(&mut self, now: Instant, out: &mut Vec<u8>) {
        out.extend_from_slice(ASK_SIZE);
        self.size_due = Some(now + CURSOR_REPLY);
    }

    pub fn refuse_timing_mark(&mut self, out: &mut Vec<u8>) {
        self.options.receive(Verb::Do, TIMING_MARK, false, out);
    }

    pub fn on_negotiation(&mut self, verb: Verb, option: u8, out: &mut Vec<u8>) {
        let (side, positive) = verb.meaning();
        let was_on = self.options.is_on(side, option);
        let undecided = matches!(
            self.stage,
            Stage::Listening { .. } | Stage::Netcat { .. } | Stage::Probed
        );
        let allowed = match option {
            ECHO | SGA => self.mode == Mode::Keys,
            GMCP => true,
            _ => self.stage != Stage::Settled || self.mode == Mode::Keys,
        };
        self.options.receive(verb, option, allowed, out);
        if undecided && positive {
            self.stage = Stage::Telnet;
            for (side, option) in [
                (Side::Client, TTYPE),
                (Side::Server, EOR),
                (Side::Client, NAWS),
            ] {
                self.options.request(side, option, true, out);
            }
        }
        if !was_on && self.options.is_on(side, option) {
            match option {
                TTYPE => self.ask_type(out),
                // Marks the prompt that was sent before EOR came on.
                EOR => self.mark_prompt(out),
                _ => {}
            }
        }
        self.decide(out);
    }

    fn ask_type(&mut self, out: &mut Vec<u8>) {
        self.type_requests = self.type_requests.saturating_add(1);
        out.extend_from_slice(ASK_TYPE);
    }

    pub fn on_terminal_type(&mut self, name: &str, out: &mut Vec<u8>) {
        self.type_answers = self.type_answers.saturating_add(1);
        if let Some(flags) = name.strip_prefix("MTTS ") {
            self.mtts = flags.trim().parse().unwrap_or_default();
            if self.mtts & MTTS_SCREEN_READER != 0 && self.stage == Stage::Telnet {
                self.choose(Mode::Speech, out);
            }
        } else if self.type_requests <= 1 {
            self.abilities = Abilities::of(name);
            self.full_screen = Some(self.abilities.full_screen);
        }
        self.decide(out);
    }

    /// Offers a client what its kind needs, once that is known.
    fn follow_up(&mut self, out: &mut Vec<u8>) {
        let takes_eor = self.options.get(Side::Server, EOR);
        if self.stage != Stage::Telnet || takes_eor.is_none() {
            return;
        }
        if takes_eor == Some(false) {
            self.ask_for_binary(out);
        }
        if takes_eor == Some(true) || self.full_screen == Some(false) {
            if !std::mem::replace(&mut self.has_offered_gmcp, true) {
                self.options.request(Side::Server, GMCP, true, out);
            }
            // No full terminal is asked again, as it may switch to each type that it names.
            let is_answered = self.type_answers == self.type_requests;
            if is_answered && (1..MTTS_REQUESTS).contains(&self.type_requests) {
                self.ask_type(out);
            }
        }
    }

    /// Without this, inetutils `telnet` takes the byte 9D of a UTF-8 letter for its escape key.
    fn ask_for_binary(&mut self, out: &mut Vec<u8>) {
        if !std::mem::replace(&mut self.has_asked_for_binary, true) {
            self.options.request(Side::Client, BINARY, true, out);
        }
    }

    /// Sets the mode by hand, which ends all probing.
    pub fn choose(&mut self, mode: Mode, out: &mut Vec<u8>) {
        (self.stage, self.mode) = (Stage::Settled, mode);
        if self.raw {
            return;
        }
        let keys = mode == Mode::Keys;
        if keys {
            self.options.request(Side::Client, NAWS, true, out);
            self.ask_for_binary(out);
        }
        self.options.request(Side::Server, SGA, keys, out);
        self.options.request(Side::Server, ECHO, keys, out);
    }

    /// Tells a MUD client that a prompt is complete.
    pub fn mark_prompt(&self, out: &mut Vec<u8>) {
        if self.options.is_on(Side::Server, EOR) {
            out.extend_from_slice(&[IAC, END_OF_RECORD]);
        }
    }

    fn decide(&mut self, out: &mut Vec<u8>) {
        self.follow_up(out);
        let typeless = self.options.get(Side::Client, TTYPE) == Some(false);
        let full_screen = self.full_screen.or(typeless.then_some(true));
        let server = |option: u8| self.options.get(Side::Server, option);
        match (self.stage, self.mode) {
            (Stage::Telnet, _) if server(EOR) == Some(false) && full_screen == Some(true) => {
                self.options.request(Side::Server, SGA, true, out);
                self.stage = Stage::Terminal;
            }
            // MUD clients take ECHO for a password prompt, so it comes last, and only after SGA.
            (Stage::Terminal, Mode::Lines) if server(SGA) == Some(true) => {
                self.options.request(Side::Server, ECHO, true, out);
                self.mode = Mode::Keys;
            }
            (Stage::Terminal, Mode::Keys) if server(ECHO) == Some(false) => {
                self.choose(Mode::Lines, out);
            }
            _ => {}
        }
    }
}
