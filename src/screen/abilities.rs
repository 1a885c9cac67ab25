//! What a terminal can do, by its type.

/// Parts of the types that cannot show a full screen.
const LINE_TYPES: [&str; 6] = ["MUD", "MUSH", "TINTIN", "TINYFUGUE", "DUMB", "EMACS"];
/// Prefixes of the types that are older than xterm's extensions. Windows telnet gives these too.
const BASIC_TYPES: [&str; 7] = ["VT1", "VT2", "VT3", "VT4", "VT5", "VTNT", "ANSI"];
/// Suffixes of the types that have few colours or none.
const FEW_COLOURS: [&str; 5] = ["-M", "-MONO", "-OLD", "-8COLOR", "-16COLOR"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abilities {
    pub full_screen: bool,
    /// Half blocks in 256 colours.
    pub pixels: bool,
    /// The terminal has a mouse and a title bar, or at least ignores their sequences.
    pub window: bool,
}

impl Abilities {
    pub const ALL: Self = Self {
        full_screen: true,
        pixels: true,
        window: true,
    };

    /// Nearly every terminal in use is like xterm, whatever it calls itself.
    pub fn of(terminal_type: &str) -> Self {
        let name = terminal_type.to_ascii_uppercase();
        let window = !BASIC_TYPES.iter().any(|start| name.starts_with(start));
        let pixels = window && !FEW_COLOURS.iter().any(|end| name.ends_with(end));
        let full_screen = !LINE_TYPES.iter().any(|part| name.contains(part));
        Self {
            full_screen,
            pixels,
            window,
        }
    }
}
