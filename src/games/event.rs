//! A run's inputs, and the form in which they are stored.

use super::Damage;

/// No event of a real run is this late, so a sum of times cannot overflow.
const MAX_TIME: u64 = 1 << 48;
/// Codes below this are kept for actions that every game has.
const FIRST_GAME_CODE: u64 = 8;
const SLOT_BITS: u32 = 2;

/// Something that a player does, in the world's terms: never a key or a place
/// on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Resign,
    /// A tournament's round is over, by its clock or by the host, and the run ends where it stands.
    Deadline,
    /// An action whose meaning the game defines.
    Play(u32),
}

impl Action {
    /// What to tell the player of an action that ends the run from outside.
    pub(super) fn cause(self) -> &'static str {
        match self {
            Self::Deadline => "The round is over.",
            _ => "You give up.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// Milliseconds of play since the run began. In real time, that of the last tick.
    pub time: u64,
    /// Which of up to four players acted.
    pub slot: u8,
    pub action: Action,
}

/// The events of a run, kept in their stored form: two LEB128 numbers each, the
/// time since the last event and `code << 2 | slot`.
#[derive(Debug, Default)]
pub(super) struct Log {
    pub bytes: Vec<u8>,
    pub events: usize,
    last_time: u64,
}

impl Log {
    pub fn push(&mut self, event: Event) {
        debug_assert!(event.slot < 1 << SLOT_BITS);
        let code = match event.action {
            Action::Resign => 0,
            Action::Deadline => 1,
            Action::Play(code) => FIRST_GAME_CODE + u64::from(code),
        };
        self.push_number(event.time - self.last_time);
        self.push_number(code << SLOT_BITS | u64::from(event.slot));
        self.last_time = event.time;
        self.events += 1;
    }

    fn push_number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

/// A reading position in stored events.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    offset: usize,
    time: u64,
}

impl Cursor {
    /// The time of the last event read.
    pub fn time(self) -> u64 {
        self.time
    }

    pub fn next(&mut self, bytes: &[u8]) -> Result<Option<Event>, Damage> {
        if self.offset == bytes.len() {
            return Ok(None);
        }
        let event = self.event(bytes).ok_or(Damage::Unreadable("moves"))?;
        Ok(Some(event))
    }

    fn event(&mut self, bytes: &[u8]) -> Option<Event> {
        self.time = Some(self.time + self.number(bytes)?).filter(|&time| time < MAX_TIME)?;
        let word = self.number(bytes)?;
        let action = match word >> SLOT_BITS {
            0 => Action::Resign,
            1 => Action::Deadline,
            code => Action::Play(code.checked_sub(FIRST_GAME_CODE)?.try_into().ok()?),
        };
        Some(Event {
            time: self.time,
            slot: (word % (1 << SLOT_BITS)) as u8,
            action,
        })
    }

    fn number(&mut self, bytes: &[u8]) -> Option<u64> {
        let rest = &bytes[self.offset..];
        let last = rest.iter().take(8).position(|byte| byte & 0x80 == 0)?;
        self.offset += last + 1;
        let digits = rest[..=last].iter().map(|byte| u64::from(byte & 0x7f));
        Some(digits.rfold(0, |number, digit| number << 7 | digit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<Vec<Event>, Damage> {
        let mut cursor = Cursor::default();
        std::iter::from_fn(|| cursor.next(bytes).transpose()).collect()
    }

    #[test]
    fn cut_off_reserved_and_huge_numbers_are_damage() {
        for bytes in [
            &[5][..],
            &[5, 0x80],
            &[5, 8],
            &[0xff; 30],
            &[0, 0xff, 0xff, 0xff, 0xff, 0x7f],
            &[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f, 0],
        ] {
            assert_eq!(decode(bytes), Err(Damage::Unreadable("moves")), "{bytes:?}");
        }
    }

    #[test]
    fn the_stored_form_is_pinned() {
        let events = [
            (5, 0, Action::Play(21)),
            (305, 3, Action::Resign),
            (305, 0, Action::Deadline),
        ]
        .map(|(time, slot, action)| Event { time, slot, action });
        let mut log = Log::default();
        events.into_iter().for_each(|event| log.push(event));
        assert_eq!(log.bytes, [5, 116, 0xac, 0x02, 3, 0, 4]);
        assert_eq!(decode(&log.bytes).unwrap(), events);
    }
}
