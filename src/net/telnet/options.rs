//! Option negotiation that cannot loop: the Q method of RFC 1143.

use super::{IAC, option};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Will = 251,
    Wont = 252,
    Do = 253,
    Dont = 254,
}

impl Verb {
    pub fn from_byte(byte: u8) -> Option<Self> {
        let all = [Self::Will, Self::Wont, Self::Do, Self::Dont];
        all.into_iter().find(|&verb| verb as u8 == byte)
    }

    /// Whose option a received verb is about, and whether it is for or against.
    pub fn meaning(self) -> (Side, bool) {
        match self {
            Self::Will => (Side::Client, true),
            Self::Wont => (Side::Client, false),
            Self::Do => (Side::Server, true),
            Self::Dont => (Side::Server, false),
        }
    }
}

/// Who performs an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Server,
    Client,
}

/// The only options that are ever on.
const KNOWN: [(Side, u8); 7] = [
    (Side::Client, option::BINARY),
    (Side::Server, option::GMCP),
    (Side::Server, option::ECHO),
    (Side::Server, option::SGA),
    (Side::Server, option::EOR),
    (Side::Client, option::TTYPE),
    (Side::Client, option::NAWS),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Settled(bool),
    /// Our request for `asked` has no answer yet. `wanted` is our latest wish, which may differ.
    Pending {
        asked: bool,
        wanted: bool,
    },
}

#[derive(Debug)]
pub struct Options {
    states: [State; KNOWN.len()],
    /// A bit for each side of each option whose request has been refused.
    refused: [u64; 8],
}

impl Options {
    pub fn new() -> Self {
        Self {
            states: [State::Settled(false); KNOWN.len()],
            refused: [0; 8],
        }
    }

    /// Whether an option is on, or `None` while an answer is awaited.
    pub fn get(&self, side: Side, option: u8) -> Option<bool> {
        match index(side, option).map(|index| self.states[index]) {
            Some(State::Pending { .. }) => None,
            Some(State::Settled(on)) => Some(on),
            None => Some(false),
        }
    }

    pub fn is_on(&self, side: Side, option: u8) -> bool {
        self.get(side, option) == Some(true)
    }

    /// Asks for an option to be on or off, unless it is, or has been asked.
    pub fn request(&mut self, side: Side, option: u8, on: bool, out: &mut Vec<u8>) {
        let Some(index) = index(side, option) else {
            return;
        };
        match &mut self.states[index] {
            State::Pending { wanted, .. } => *wanted = on,
            State::Settled(now) if *now == on => {}
            state => {
                *state = State::Pending {
                    asked: on,
                    wanted: on,
                };
                send(side, option, on, out);
            }
        }
    }

    /// Handles a client's verb. `allowed` says whether the client may turn the option on unasked.
    pub fn receive(&mut self, verb: Verb, option: u8, allowed: bool, out: &mut Vec<u8>) {
        let (side, on) = verb.meaning();
        let Some(index) = index(side, option) else {
            return self.refuse(side, option, on, out);
        };
        match self.states[index] {
            State::Settled(now) if now == on => {}
            State::Settled(_) if on && !allowed => self.refuse(side, option, on, out),
            State::Settled(_) => {
                self.states[index] = State::Settled(on);
                send(side, option, on, out);
            }
            State::Pending { asked, wanted } if asked == on => {
                self.states[index] = State::Settled(on);
                self.request(side, option, wanted, out);
            }
            // The client refused our request. The RFC forbids refusing "off", but
            // asking again would start a loop.
            State::Pending { wanted, .. } => self.states[index] = State::Settled(on && wanted),
        }
    }

    /// Refuses an option only once, so that a client which asks again after every
    /// refusal causes no loop. `DO TIMING-MARK` is refused every time:
    /// inetutils `telnet` shows nothing until it is answered.
    fn refuse(&mut self, side: Side, option: u8, asked: bool, out: &mut Vec<u8>) {
        let bit = usize::from(option) << 1 | side as usize;
        let (word, mask) = (&mut self.refused[bit / 64], 1 << (bit % 64));
        if asked && (*word & mask == 0 || (side, option) == (Side::Server, option::TIMING_MARK)) {
            *word |= mask;
            send(side, option, false, out);
        }
    }
}

fn index(side: Side, option: u8) -> Option<usize> {
    KNOWN.iter().position(|&known| known == (side, option))
}

fn send(side: Side, option: u8, on: bool, out: &mut Vec<u8>) {
    let verb = match (side, on) {
        (Side::Server, true) => Verb::Will,
        (Side::Server, false) => Verb::Wont,
        (Side::Client, true) => Verb::Do,
        (Side::Client, false) => Verb::Dont,
    };
    out.extend_from_slice(&[IAC, verb as u8, option]);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Verb::*;
    use super::*;
    use crate::testing::seeded;

    fn verbs(out: &[u8]) -> Vec<(Verb, u8)> {
        out.chunks(3)
            .map(|c| (Verb::from_byte(c[1]).unwrap(), c[2]))
            .collect()
    }

    #[test]
    fn a_change_of_mind_waits_for_the_answer() {
        let (mut options, mut out) = (Options::new(), Vec::new());
        options.request(Side::Server, option::ECHO, true, &mut out);
        options.request(Side::Server, option::ECHO, false, &mut out);
        assert_eq!(verbs(&out), [(Will, 1)]);
        options.receive(Do, option::ECHO, false, &mut out);
        options.receive(Dont, option::ECHO, false, &mut out);
        assert_eq!(verbs(&out), [(Will, 1), (Wont, 1)]);
        assert_eq!(options.get(Side::Server, option::ECHO), Some(false));
    }

    #[test]
    fn a_request_is_refused_once_but_a_timing_mark_every_time() {
        let (mut options, mut out) = (Options::new(), Vec::new());
        for (verb, option) in [(Dont, 99), (Do, 99), (Will, 99), (Do, 6), (Do, 99), (Do, 6)] {
            options.receive(verb, option, true, &mut out);
        }
        assert_eq!(verbs(&out), [(Wont, 99), (Dont, 99), (Wont, 6), (Wont, 6)]);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        /// Each client answers everything: by agreeing, by always asking, or by always refusing.
        #[test]
        fn negotiation_dies_down(
            answers in prop::sample::select(vec![[Do, Dont, Will, Wont], [Do, Do, Will, Will], [Dont, Dont, Wont, Wont]]),
            opening in prop::collection::vec((251..=254_u8, prop::sample::select(vec![1, 3, 24, 25, 31, 200_u8])), 0..8),
            requests in prop::collection::vec((0..KNOWN.len(), any::<bool>()), 0..8),
            allowed: bool,
        ) {
            let (mut options, mut out) = (Options::new(), Vec::new());
            for (index, on) in requests {
                options.request(KNOWN[index].0, KNOWN[index].1, on, &mut out);
            }
            for (verb, option) in opening {
                options.receive(Verb::from_byte(verb).unwrap(), option, allowed, &mut out);
            }
            for _ in 0..4 {
                for (verb, option) in verbs(&std::mem::take(&mut out)) {
                    options.receive(answers[verb as usize - 251], option, allowed, &mut out);
                }
            }
            prop_assert_eq!(verbs(&out), []);
        }
    }
}
