//! How a client types, and how it is shown things. The session asks about the two separately.

/// What a client has negotiated, or a player has chosen with `mode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Whole lines in, plain text out.
    Lines,
    /// Single keys in, a screen redrawn in place out.
    Keys,
    /// A JSON object on each line, both ways.
    Json,
}

impl Mode {
    /// Whether the client sends each key as it is pressed, which real-time play needs.
    pub fn has_keys(self) -> bool {
        self == Self::Keys
    }

    /// Whether the client is a program that sends JSON requests.
    pub fn is_bot(self) -> bool {
        self == Self::Json
    }

    /// Whether the client's screen is redrawn in place, so that clocks and animation can show.
    pub fn redraws(self) -> bool {
        self == Self::Keys
    }
}

/// One line of advice for a client that cannot play in real time.
pub const REAL_TIME_TIP: &str =
    "For real time, use telnet and mode keys, or run stty raw -echo before nc.";

/// The version of the JSON protocol. Within one, commands, fields and codes are only ever added.
pub const JSON_VERSION: u32 = 1;
