//! The symbols of a code or a key that people read out and type.

use crate::text::normalised;

pub(super) struct Alphabet {
    pub symbols: &'static [u8],
    /// Pairs of what people mistake a symbol for, and that symbol.
    pub misread: &'static [(u8, u8)],
}

impl Alphabet {
    pub fn random<const N: usize>(&self) -> [u8; N] {
        std::array::from_fn(|_| self.symbols[rand::random_range(..self.symbols.len())])
    }

    /// Reads a code in any case, with any signs or spaces between its symbols.
    pub fn parse<const N: usize>(&self, typed: &str) -> Option<[u8; N]> {
        let typed = normalised(typed);
        let symbols = typed.chars().filter(|c| c.is_alphanumeric()).map(|c| {
            let byte = u8::try_from(c).ok()?.to_ascii_uppercase();
            let meant = self.misread.iter().find(|(seen, _)| *seen == byte);
            let symbol = meant.map_or(byte, |(_, symbol)| *symbol);
            self.symbols.contains(&symbol).then_some(symbol)
        });
        symbols.collect::<Option<Vec<u8>>>()?.try_into().ok()
    }
}
