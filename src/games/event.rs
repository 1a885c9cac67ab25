//! A run's inputs, and the form in which they are stored.

/// Codes below this are kept for actions that every game has.
const FIRST_GAME_CODE: u64 = 8;
const SLOT_BITS: u32 = 2;

/// Something that a player does, in the world's terms: never a key or a place
/// on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Resign,
    /// An action whose meaning the game defines.
    Play(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// Milliseconds of play since the run began.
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

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Reads stored inputs as `docs/architecture.md` describes them.
    pub fn decode(bytes: &[u8]) -> Vec<Event> {
        let numbers: Vec<u64> = bytes
            .split_inclusive(|byte| byte & 0x80 == 0)
            .map(|part| part.iter().rfold(0, |n, b| n << 7 | u64::from(b & 0x7f)))
            .collect();
        let mut time = 0;
        let event = |pair: &[u64]| {
            time += pair[0];
            let action = match pair[1] >> 2 {
                0 => Action::Resign,
                code => Action::Play(code as u32 - 8),
            };
            let slot = pair[1] as u8 & 3;
            Event { time, slot, action }
        };
        numbers.chunks(2).map(event).collect()
    }

    #[test]
    fn the_stored_form_is_pinned() {
        let events = [(5, 0, Action::Play(21)), (305, 3, Action::Resign)]
            .map(|(time, slot, action)| Event { time, slot, action });
        let mut log = Log::default();
        events.into_iter().for_each(|event| log.push(event));
        assert_eq!(log.bytes, [5, 116, 0xac, 0x02, 3]);
        assert_eq!(decode(&log.bytes), events);
    }
}
