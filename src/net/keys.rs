//! Turns a terminal's bytes into key presses.

use vte::{Params, Perform};

use crate::screen::{Key, Mouse, Point, Size};

const ESC: u8 = 0x1b;
/// The bits of a mouse button's number for Shift, Alt and Ctrl.
const MODIFIERS: usize = 4 | 8 | 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerminalInput {
    Key(Key),
    /// The answer to a request for the cursor's position.
    Cursor(Size),
}

#[derive(Default)]
pub struct KeyDecoder {
    /// The parser has no buffer for OSC sequences, which no key sends.
    parser: vte::Parser<0>,
    sink: Sink,
    after_cr: bool,
}

#[derive(Default)]
struct Sink {
    /// A byte gives two inputs when it breaks off a UTF-8 character.
    inputs: [Option<TerminalInput>; 2],
    in_sequence: bool,
    /// `ESC O` came, so the next letter names a key.
    after_ss3: bool,
    /// After `ESC [ M`: how many of a mouse report's three bytes have come, and those bytes.
    report: Option<(usize, [u8; 3])>,
}

impl KeyDecoder {
    /// Takes a byte. Call [`Self::next`] until it gives `None` before the next one.
    pub fn push(&mut self, byte: u8) {
        let is_tail = self.is_tail(byte);
        self.after_cr = byte == b'\r';
        if is_tail {
            return;
        }
        if self.sink.take_report_byte(byte) {
            return;
        }
        // Half a sequence must never swallow Enter, Backspace or Ctrl-C.
        if byte.is_ascii_control() || !byte.is_ascii() {
            self.drop_sequence();
        }
        self.parser.advance(&mut self.sink, &[byte]);
        self.sink.in_sequence |= byte == ESC;
    }

    pub fn next(&mut self) -> Option<TerminalInput> {
        self.sink.inputs.iter_mut().find_map(Option::take)
    }

    /// Whether this byte would only complete a CR LF or a CR NUL.
    pub fn is_tail(&self, byte: u8) -> bool {
        self.after_cr && matches!(byte, b'\n' | 0)
    }

    pub fn in_sequence(&self) -> bool {
        self.sink.in_sequence
    }

    /// Forgets an unfinished escape sequence.
    pub fn drop_sequence(&mut self) {
        if self.sink.in_sequence {
            self.parser = vte::Parser::default();
            (self.sink.in_sequence, self.sink.after_ss3, self.sink.report) = (false, false, None);
        }
    }
}

impl Sink {
    fn emit(&mut self, input: Option<TerminalInput>) {
        self.in_sequence = false;
        let free = usize::from(self.inputs[0].is_some());
        self.inputs[free] = input;
    }

    fn key(&mut self, key: Option<Key>) {
        self.emit(key.map(TerminalInput::Key));
    }

    /// A terminal without the newer form of mouse report sends three numbers as bytes,
    /// which must not be taken for keys. Each is 32 too high, or 0 if it does not fit.
    fn take_report_byte(&mut self, byte: u8) -> bool {
        let Some((count, bytes)) = self.report.as_mut().filter(|_| !(1..32).contains(&byte)) else {
            return false;
        };
        bytes[*count] = byte.wrapping_sub(32);
        *count += 1;
        if let Some((_, bytes)) = self.report.take_if(|(count, _)| *count == 3) {
            let [button, col, row] = bytes.map(usize::from);
            let released = button & !MODIFIERS == 3;
            self.key(mouse(if released { 0 } else { button }, col, row, released));
        }
        true
    }
}

impl Perform for Sink {
    fn print(&mut self, c: char) {
        let key = match c {
            _ if std::mem::take(&mut self.after_ss3) => cursor_key(c),
            '\x7f' => Some(Key::Backspace),
            _ if c.is_control() => Some(Key::Char(char::REPLACEMENT_CHARACTER)),
            _ => Some(Key::Char(c)),
        };
        self.key(key);
    }

    fn execute(&mut self, byte: u8) {
        self.key(match byte {
            b'\r' | b'\n' => Some(Key::Enter),
            b'\t' => Some(Key::Char(' ')),
            0x08 => Some(Key::Backspace),
            1..=26 => Some(Key::Ctrl(char::from(b'a' + byte - 1))),
            // `vte` reports some bytes that are not UTF-8 as controls.
            0x80.. => Some(Key::Char(char::REPLACEMENT_CHARACTER)),
            _ => None,
        });
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], ignore: bool, action: char) {
        let mut numbers = params.iter().map(|param| usize::from(param[0]));
        match (action, numbers.next(), numbers.next()) {
            ('M' | 'm', Some(button), Some(col)) if intermediates == b"<" && params.len() == 3 => {
                let row = numbers.next();
                self.key(row.and_then(|row| mouse(button, col, row, action == 'm')));
            }
            _ if ignore || !intermediates.is_empty() => self.key(None),
            ('M', Some(0), None) => self.report = Some((0, [0; 3])),
            ('R', Some(rows), Some(cols)) => {
                self.emit(Some(TerminalInput::Cursor(Size { cols, rows })))
            }
            ('~', Some(1 | 7), _) => self.key(Some(Key::Home)),
            ('~', Some(3), _) => self.key(Some(Key::Delete)),
            ('~', Some(4 | 8), _) => self.key(Some(Key::End)),
            _ => self.key(cursor_key(action)),
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _ignore: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'O') => self.after_ss3 = true,
            // The Escape key, and then a letter or a digit.
            ([], _) if byte.is_ascii_alphanumeric() => self.key(Some(Key::Char(byte.into()))),
            _ => self.key(None),
        }
    }
}

/// The key of a mouse report, whose columns and rows count from 1.
fn mouse(button: usize, col: usize, row: usize, released: bool) -> Option<Key> {
    // Only a drag can leave the window.
    let is_inside = col > 0 && row > 0;
    let (col, row) = (col.saturating_sub(1), row.saturating_sub(1));
    let at = Point { col, row };
    match (button & !MODIFIERS, released) {
        (0, true) => Some(Key::Mouse(Mouse::Release, at)),
        (0, false) if is_inside => Some(Key::Mouse(Mouse::Press, at)),
        (2, false) if is_inside => Some(Key::Mouse(Mouse::RightPress, at)),
        (32, false) => Some(Key::Mouse(Mouse::Drag, at)),
        (64, false) => Some(Key::WheelUp),
        (65, false) => Some(Key::WheelDown),
        _ => None,
    }
}

fn cursor_key(letter: char) -> Option<Key> {
    match letter {
        'A' => Some(Key::Up),
        'B' => Some(Key::Down),
        'C' => Some(Key::Right),
        'D' => Some(Key::Left),
        'F' => Some(Key::End),
        'H' => Some(Key::Home),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screen::Key::*;

    fn keys(bytes: &[u8]) -> Vec<Key> {
        let (mut decoder, mut keys) = (KeyDecoder::default(), Vec::new());
        for &byte in bytes {
            decoder.push(byte);
            while let Some(TerminalInput::Key(key)) = decoder.next() {
                keys.push(key);
            }
        }
        keys
    }

    #[test]
    fn reads_the_keys_of_common_terminals() {
        let arrows = b"\x1b[A\x1bOB\x1b[1;5C\x1bOD";
        assert_eq!(keys(arrows), [Up, Down, Right, Left]);
        let editing = b"\x1b[H\x1b[1~\x1bOF\x1b[4~\x1b[3~";
        assert_eq!(keys(editing), [Home, Home, End, End, Delete]);
        let controls = b"\x7f\x08\x03\t";
        assert_eq!(keys(controls), [Backspace, Backspace, Ctrl('c'), Char(' ')]);
        assert_eq!(keys("é李".as_bytes()), [Char('é'), Char('李')]);
    }

    #[test]
    fn each_line_end_is_one_enter() {
        assert_eq!(keys(b"\r\n\r\0\n\r\r"), [Enter; 5]);
    }

    #[test]
    fn unknown_keys_are_ignored() {
        assert_eq!(keys(b"\x1bOP\x1b[15~\x1b[<1;1;1M\x1b[200~\0a"), [Char('a')]);
    }

    #[test]
    fn reads_both_forms_of_mouse_report() {
        let at = |mouse, col, row| Mouse(mouse, Point { col, row });
        use crate::screen::Mouse::*;
        let expected = [
            at(Press, 80, 1),
            at(Drag, 199, 0),
            at(Release, 0, 4),
            WheelUp,
            WheelDown,
        ];
        let newer = b"\x1b[<0;81;2M\x1b[<48;200;1M\x1b[<0;0;5m\x1b[<64;1;1M\x1b[<69;1;1M";
        assert_eq!(keys(newer), expected);
        let older = b"\x1b[M q\"\x1b[M@\xe8!\x1b[M#!%\x1b[M`!!\x1b[Ma\0\0";
        assert_eq!(keys(older), expected);
        let right = b"\x1b[<2;3;4M\x1b[<2;3;4m\x1b[M\"#$";
        assert_eq!(keys(right), [at(RightPress, 2, 3); 2]);
    }

    #[test]
    fn a_broken_mouse_report_is_no_key() {
        for broken in [
            "<M",
            "<0;1M",
            "<;;M",
            "<0;1;2;3M",
            "<999999999999;1;1M",
            "<0;-1;1M",
            "<64;1;1m",
            "M!pq",
            "32;1;1M",
        ] {
            let typed = format!("\x1b[{broken}a");
            assert_eq!(keys(typed.as_bytes()), [Char('a')], "{broken}");
        }
    }

    #[test]
    fn half_a_sequence_never_swallows_enter() {
        for half in [
            &b"\x1b"[..],
            b"\x1b[",
            b"\x1b[1;",
            b"\x1bO",
            b"\x1b[<0;1",
            b"\x1b[M q",
            b"\x1b]0;title",
            b"\x1bPq",
        ] {
            assert_eq!(keys(&[half, b"\ra"].concat()), [Enter, Char('a')]);
        }
        assert_eq!(keys(b"\x1br"), [Char('r')]);
    }

    #[test]
    fn broken_utf8_is_marked() {
        for broken in [
            &b"\xe9"[..],
            b"\x80",
            b"\xff",
            b"\xe6\x9d",
            b"\xc2\x9b",
            b"\xc3\x1b[Z",
        ] {
            let typed = [broken, b"\n"].concat();
            assert_eq!(keys(&typed), [Char('\u{fffd}'), Enter], "{broken:x?}");
        }
    }
}
