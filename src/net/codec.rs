//! The line codec: a client's bytes in; lines, keys and telnet commands out.

use std::io;

use bytes::{Buf, BytesMut};
use tokio_util::codec::Decoder;
use unicode_width::UnicodeWidthStr;

use super::keys::{KeyDecoder, TerminalInput};
use super::telnet::{IAC, Item, Parser, TelnetCommand};
use crate::config::Limits;
use crate::screen::{Key, Size};
use crate::session::Mode;

/// The read buffer. It never grows, as the codec takes every byte it is given.
pub const READ_BYTES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frame {
    Line(String),
    /// A line went past the limit. The rest of it is dropped.
    LongLine,
    Key(Key),
    /// A terminal's report of its cursor's position.
    Cursor(Size),
    Telnet(TelnetCommand),
    /// Bytes arrived that complete no frame. The handshake and the throttle still count them.
    Partial,
}

/// What has been typed, as evidence of the kind of client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    Nothing,
    /// One key on a fresh line, with no LF: a line client never sends that.
    LoneKey,
    Text,
}

pub struct LineCodec {
    /// `None` over SSH, which has no telnet commands.
    telnet: Option<Parser>,
    /// What is to be echoed, for a terminal that does not edit its own lines.
    echo: Option<Vec<u8>>,
    keys: KeyDecoder,
    mode: Mode,
    line: String,
    max_line: usize,
    /// The line was reported as too long, and the rest of it is dropped.
    discarding: bool,
    /// A data byte to read before any more input.
    pending_byte: Option<u8>,
    last_byte: Option<u8>,
    /// The last key was the first of its line.
    began_line: bool,
    /// The next key will be the first of its line.
    fresh_line: bool,
    consumed: usize,
}

impl LineCodec {
    pub fn new(limits: &Limits) -> Self {
        Self {
            telnet: Some(Parser::new(limits.max_subnegotiation_bytes)),
            echo: None,
            keys: KeyDecoder::default(),
            mode: Mode::Lines,
            line: String::new(),
            max_line: limits.max_line_bytes,
            discarding: false,
            pending_byte: None,
            last_byte: None,
            began_line: false,
            fresh_line: true,
            consumed: 0,
        }
    }

    pub fn without_telnet(limits: &Limits, echoes: bool) -> Self {
        Self {
            telnet: None,
            echo: echoes.then(Vec::new),
            ..Self::new(limits)
        }
    }

    pub fn set_limits(&mut self, limits: &Limits) {
        self.max_line = limits.max_line_bytes;
        if let Some(parser) = &mut self.telnet {
            parser.max_sub = limits.max_subnegotiation_bytes;
        }
    }

    pub fn take_echo(&mut self) -> Option<Vec<u8>> {
        self.echo.as_mut().map(std::mem::take)
    }

    /// Sets the mode, and hands over the unfinished line if the codec no longer keeps it.
    pub fn set_mode(&mut self, mode: Mode) -> String {
        self.mode = mode;
        if mode != Mode::Keys {
            return String::new();
        }
        self.discarding = false;
        std::mem::take(&mut self.line)
    }

    pub fn typing(&self) -> Typing {
        match self.last_byte {
            None => Typing::Nothing,
            Some(byte) if self.began_line && !matches!(byte, b'\n' | 0) => Typing::LoneKey,
            Some(_) => Typing::Text,
        }
    }

    /// The bytes read since the last call.
    pub fn take_consumed(&mut self) -> usize {
        std::mem::take(&mut self.consumed)
    }

    /// Whether the input so far ends inside an escape sequence.
    pub fn in_sequence(&self) -> bool {
        self.keys.in_sequence()
    }

    pub fn drop_sequence(&mut self) {
        self.keys.drop_sequence();
    }

    fn next_frame(&mut self, src: &mut BytesMut) -> Option<Frame> {
        loop {
            if let Some(input) = self.keys.next() {
                match self.on_input(input, src) {
                    Some(frame) => return Some(frame),
                    None => continue,
                }
            }
            if let Some(byte) = self.pending_byte.take() {
                self.push_data(byte);
                continue;
            }
            let (byte, telnet) = (src.try_get_u8().ok()?, self.telnet.as_mut());
            match telnet.map_or(Some(Item::Data(byte)), |telnet| telnet.push(byte)) {
                Some(Item::Command(command)) => return Some(Frame::Telnet(command)),
                Some(Item::Data(byte)) => self.push_data(byte),
                Some(Item::AfterJunk(byte)) => {
                    self.push_data(IAC);
                    self.pending_byte = Some(byte);
                }
                None => {}
            }
        }
    }

    fn push_data(&mut self, byte: u8) {
        self.last_byte = Some(byte);
        self.keys.push(byte);
    }

    fn on_input(&mut self, input: TerminalInput, src: &mut BytesMut) -> Option<Frame> {
        let key = match input {
            TerminalInput::Key(key) => key,
            // A cursor report that LF follows came in a line, so this client sends no single keys.
            TerminalInput::Cursor(_) if self.mode != Mode::Keys && src.contains(&b'\n') => {
                return None;
            }
            TerminalInput::Cursor(size) => return Some(Frame::Cursor(size)),
        };
        self.began_line = std::mem::replace(&mut self.fresh_line, key == Key::Enter);
        // Taking the LF of a CR LF now saves a frame for it alone.
        if key == Key::Enter && src.first().is_some_and(|&byte| self.keys.is_tail(byte)) {
            self.push_data(src.get_u8());
        }
        match self.mode {
            Mode::Keys => Some(Frame::Key(key)),
            Mode::Lines | Mode::Json | Mode::Speech => self.edit_line(key),
        }
    }

    /// A line client edits its own line, so arrows and the like mean nothing here.
    fn edit_line(&mut self, key: Key) -> Option<Frame> {
        if let Some(echo) = self.echo.as_mut().filter(|_| !self.discarding) {
            let erased = |text: &str| b"\x08 \x08".repeat(text.width());
            let last = self.line.char_indices().next_back().map_or(0, |(at, _)| at);
            echo.extend(match key {
                Key::Char(c) => c.to_string().into_bytes(),
                Key::Enter => b"\r\n".into(),
                Key::Backspace => erased(&self.line[last..]),
                Key::Ctrl('u') => erased(&self.line),
                _ => Vec::new(),
            });
        }
        match key {
            Key::Ctrl('c') => return Some(Frame::Key(key)),
            Key::Enter if std::mem::take(&mut self.discarding) => {}
            _ if self.discarding => {}
            Key::Enter => return Some(Frame::Line(std::mem::take(&mut self.line))),
            Key::Char(c) if self.line.len() + c.len_utf8() > self.max_line => {
                self.line = String::new();
                self.discarding = true;
                return Some(Frame::LongLine);
            }
            Key::Char(c) => self.line.push(c),
            Key::Backspace => drop(self.line.pop()),
            Key::Ctrl('u') => self.line.clear(),
            Key::Ctrl('d') if self.line.is_empty() => return Some(Frame::Key(key)),
            _ => {}
        }
        None
    }
}

impl Decoder for LineCodec {
    type Item = Frame;
    type Error = io::Error;

    fn decode(&mut self, src: &mut BytesMut) -> io::Result<Option<Frame>> {
        let before = src.len();
        let frame = self.next_frame(src);
        self.consumed += before - src.len();
        if src.is_empty() {
            // Reclaims the whole buffer, so that a short line is never split over two reads.
            src.reserve(READ_BYTES);
        }
        Ok(frame.or((before > 0).then_some(Frame::Partial)))
    }

    /// A last line needs no line end.
    fn decode_eof(&mut self, src: &mut BytesMut) -> io::Result<Option<Frame>> {
        let frame = self.decode(src)?;
        Ok(frame.or_else(|| {
            (!self.line.is_empty()).then(|| Frame::Line(std::mem::take(&mut self.line)))
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn codec() -> LineCodec {
        LineCodec::new(&Limits {
            max_line_bytes: 32,
            ..Limits::default()
        })
    }

    fn feed(codec: &mut LineCodec, packet: &[u8]) -> Vec<Frame> {
        let mut buffer = BytesMut::from(packet);
        let frames = std::iter::from_fn(|| codec.decode(&mut buffer).unwrap());
        frames.filter(|frame| *frame != Frame::Partial).collect()
    }

    fn line(text: &str) -> Frame {
        Frame::Line(text.into())
    }

    #[test]
    fn backspace_edits_a_line_and_arrows_are_dropped() {
        let typed = "rigx\x08h李\x7ft\x1b[A 5\n\x7foops\x15d\n";
        let frames = feed(&mut codec(), typed.as_bytes());
        assert_eq!(frames, [line("right 5"), line("d")]);
    }

    #[test]
    fn a_long_line_is_refused_at_once_and_only_once() {
        let mut codec = codec();
        assert_eq!(feed(&mut codec, &[b'a'; 32]), []);
        assert_eq!(feed(&mut codec, b"a"), [Frame::LongLine]);
        assert_eq!(feed(&mut codec, &[b'a'; 999]), []);
        assert_eq!(feed(&mut codec, b"\r\nok\r\n"), [line("ok")]);
    }

    #[test]
    fn the_last_line_needs_no_line_end() {
        let mut codec = codec();
        feed(&mut codec, b"quit");
        let mut empty = BytesMut::new();
        assert_eq!(codec.decode_eof(&mut empty).unwrap(), Some(line("quit")));
        assert_eq!(codec.decode_eof(&mut empty).unwrap(), None);
    }

    #[test]
    fn only_a_first_key_without_lf_is_lone() {
        for (bytes, lone) in [
            ("a", true),
            ("李", true),
            ("\r", true),
            ("ada\nb", true),
            ("ada\r\nb", true),
            ("ad", false),
            ("ada\r", false),
            ("\n", false),
            ("\r\n", false),
            ("\r\0", false),
        ] {
            let mut codec = codec();
            feed(&mut codec, bytes.as_bytes());
            assert_eq!(codec.typing() == Typing::LoneKey, lone, "{bytes:?}");
        }
    }

    #[test]
    fn a_cursor_report_inside_a_line_does_not_count() {
        let size = Size { cols: 80, rows: 24 };
        assert_eq!(feed(&mut codec(), b"a\x1b[24;80R"), [Frame::Cursor(size)]);
        assert_eq!(feed(&mut codec(), b"a\x1b[24;80Rda\n"), [line("ada")]);
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn lines_survive_any_line_end_negotiation_and_split(
            lines in prop::collection::vec(
                ("[a-z5 é李]{1,8}", prop::sample::select(vec!["\r\n", "\r\0", "\n", "\r"])),
                1..6,
            ),
            commands in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![
                &b"\xff\xfb\x1f"[..], b"\xff\xfd\x06", b"\xff\xf1", b"\xff\xfa\x1f\x00\xff\xff\x00\x0d\xff\xf0",
            ])), 0..6),
            packet in 1..12_usize,
        ) {
            let text: String = lines.iter().flat_map(|(line, end)| [line, *end]).collect();
            let mut pieces: Vec<&[u8]> = text.as_bytes().chunks(1).collect();
            for (at, command) in commands {
                pieces.insert(at.index(pieces.len()), command);
            }
            let mut codec = codec();
            let mut frames: Vec<_> = pieces.concat().chunks(packet).flat_map(|p| feed(&mut codec, p)).collect();
            frames.retain(|frame| !matches!(frame, Frame::Telnet(_)));
            prop_assert_eq!(frames, lines.iter().map(|l| line(&l.0)).collect::<Vec<_>>());
        }

        #[test]
        fn any_bytes_give_short_lines_without_controls(bytes in prop::collection::vec(any::<u8>(), 0..600)) {
            for frame in feed(&mut codec(), &bytes) {
                if let Frame::Line(line) = frame {
                    prop_assert!(line.len() <= 32 && !line.contains(char::is_control));
                }
            }
        }
    }
}
