//! Splits a client's bytes into data and telnet commands, in bounded memory.

use super::{IAC, SB, SE, Verb, option};
use crate::screen::Size;

const EOF: u8 = 236;
const INTERRUPT: u8 = 244;
const ARE_YOU_THERE: u8 = 246;
const ERASE_CHARACTER: u8 = 247;
const ERASE_LINE: u8 = 248;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Data(u8),
    /// A byte that followed a stray `FF`: that `FF` was broken text, not telnet.
    AfterJunk(u8),
    Command(TelnetCommand),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TelnetCommand {
    Negotiate(Verb, u8),
    WindowSize(Size),
    /// The terminal type's name, in upper case.
    TerminalType(String),
    /// Ctrl-C, or the end of input.
    Interrupt,
    AreYouThere,
    /// A subnegotiation went past the limit.
    Oversized,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Data,
    Iac,
    Option(Verb),
    Sub,
    SubIac,
}

#[derive(Debug, Default)]
pub struct Parser {
    state: State,
    sub: Vec<u8>,
    pub max_sub: usize,
    oversized: bool,
    has_negotiated: bool,
}

impl Parser {
    pub fn new(max_sub: usize) -> Self {
        Self {
            max_sub,
            ..Self::default()
        }
    }

    pub fn push(&mut self, byte: u8) -> Option<Item> {
        match (std::mem::take(&mut self.state), byte) {
            (State::Data, IAC) => self.state = State::Iac,
            (State::Data, _) => return Some(Item::Data(byte)),
            (State::Iac, _) => return self.after_iac(byte),
            // `FF FE` and a line end is binary junk. Read as a long-dead
            // option, it would swallow the line end and get no answer.
            (State::Option(_), b'\r' | b'\n') if !self.has_negotiated => {
                return Some(Item::AfterJunk(byte));
            }
            (State::Option(verb), _) => {
                self.has_negotiated = true;
                return Some(Item::Command(TelnetCommand::Negotiate(verb, byte)));
            }
            (State::Sub, IAC) => self.state = State::SubIac,
            // A line end frees a client whose subnegotiation never closes.
            (State::Sub, b'\n') if self.oversized => self.oversized = false,
            (State::Sub, _) | (State::SubIac, IAC) => return self.collect(byte),
            (State::SubIac, _) => {
                let sub = std::mem::take(&mut self.sub);
                self.oversized = false;
                // Any other command breaks the subnegotiation off.
                return match byte {
                    SE => subnegotiation(&sub).map(Item::Command),
                    _ => self.after_iac(byte),
                };
            }
        }
        None
    }

    fn after_iac(&mut self, byte: u8) -> Option<Item> {
        if let Some(verb) = Verb::from_byte(byte) {
            self.state = State::Option(verb);
            return None;
        }
        match byte {
            IAC => Some(Item::Data(IAC)),
            SB => {
                self.state = State::Sub;
                None
            }
            EOF | INTERRUPT => Some(Item::Command(TelnetCommand::Interrupt)),
            ARE_YOU_THERE => Some(Item::Command(TelnetCommand::AreYouThere)),
            ERASE_CHARACTER => Some(Item::Data(0x08)),
            ERASE_LINE => Some(Item::Data(0x15)),
            0..EOF => Some(Item::AfterJunk(byte)),
            _ => None,
        }
    }

    fn collect(&mut self, byte: u8) -> Option<Item> {
        self.state = State::Sub;
        if self.oversized {
            return None;
        }
        self.sub.push(byte);
        self.oversized = self.sub.len() > self.max_sub;
        self.oversized.then(|| {
            self.sub = Vec::new();
            Item::Command(TelnetCommand::Oversized)
        })
    }
}

fn subnegotiation(bytes: &[u8]) -> Option<TelnetCommand> {
    const IS: u8 = 0;
    match *bytes {
        [option::NAWS, w1, w0, h1, h0] => Some(TelnetCommand::WindowSize(Size {
            cols: u16::from_be_bytes([w1, w0]).into(),
            rows: u16::from_be_bytes([h1, h0]).into(),
        })),
        [option::TTYPE, IS, ref name @ ..] => {
            let name = String::from_utf8_lossy(name).to_ascii_uppercase();
            Some(TelnetCommand::TerminalType(name))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn parse(bytes: &[u8]) -> Vec<Item> {
        let mut parser = Parser::new(16);
        bytes.iter().filter_map(|&byte| parser.push(byte)).collect()
    }

    #[test]
    fn a_doubled_ff_is_one_byte_in_data_and_in_a_window_size() {
        let size = TelnetCommand::WindowSize(Size {
            cols: 255,
            rows: 10,
        });
        let items = parse(b"\xff\xff\xff\xfa\x1f\x00\xff\xff\x00\x0a\xff\xf0a");
        let expected = [Item::Data(255), Item::Command(size), Item::Data(b'a')];
        assert_eq!(items, expected);
    }

    #[test]
    fn an_oversized_subnegotiation_is_dropped_up_to_its_end_or_a_line_end() {
        let start = |len| [b"\xff\xfa\x18\x00", &*vec![b'x'; len]].concat();
        let fits = TelnetCommand::TerminalType("X".repeat(14));
        let items = parse(&[&start(14), &b"\xff\xf0"[..]].concat());
        assert_eq!(items, [Item::Command(fits)]);
        for (len, end) in [(15, &b"\xff\xf0a"[..]), (999, b"\r\na")] {
            let items = parse(&[&start(len), end].concat());
            let oversized = Item::Command(TelnetCommand::Oversized);
            assert_eq!(items, [oversized, Item::Data(b'a')]);
        }
    }

    #[test]
    fn a_command_breaks_off_a_subnegotiation() {
        let will = TelnetCommand::Negotiate(Verb::Will, 3);
        let items = parse(b"\xff\xfa\x18ab\xff\xfb\x03a");
        assert_eq!(items, [Item::Command(will), Item::Data(b'a')]);
    }

    #[test]
    fn binary_junk_does_not_swallow_a_line_end() {
        for junk in [&b"\xff\n"[..], b"\xff\xfe\n"] {
            assert_eq!(parse(junk), [Item::AfterJunk(b'\n')]);
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn any_bytes_take_bounded_memory(
            bytes in prop::collection::vec(prop_oneof![any::<u8>(), Just(IAC), Just(SB), Just(b'x')], 0..500),
        ) {
            let mut parser = Parser::new(16);
            for byte in bytes {
                parser.push(byte);
                prop_assert!(parser.sub.len() <= 16);
            }
        }
    }
}
