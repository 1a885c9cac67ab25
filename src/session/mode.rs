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
    /// Whole lines in, sentences for a screen reader out.
    Speech,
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

    /// Whether the client may be a script, which cannot answer a question that it does not expect.
    pub fn may_be_script(self) -> bool {
        matches!(self, Self::Lines | Self::Json)
    }

    /// Whether the player hears the output, and sees no picture.
    pub fn is_spoken(self) -> bool {
        self == Self::Speech
    }

    /// Whether the client's screen is redrawn in place, so that clocks and animation can show.
    pub fn redraws(self) -> bool {
        self == Self::Keys
    }

    /// One line of advice for a client that cannot play in real time.
    pub fn real_time_tip(self) -> &'static str {
        match self {
            Self::Speech => "Speech cannot play in real time. In a tournament, tell your teacher.",
            _ => "For real time, use telnet and mode keys, or run stty raw -echo before nc.",
        }
    }
}

/// What is at the other end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    /// Telnet, netcat, SSH or a program, in any [`Mode`].
    Terminal,
    /// The page that shows a terminal's grid.
    GridPage,
    /// The page that shows HTML and draws the games itself.
    WebGame,
}

impl Client {
    /// A page has only [`Mode::Keys`].
    pub fn is_page(self) -> bool {
        self != Self::Terminal
    }
}

/// The first line that any client is sent.
pub const SPEECH_TIP: &str = "With a screen reader, type: mode speech";

/// The version of the JSON protocol. Within one, commands, fields and codes are only ever added.
pub const JSON_VERSION: u32 = 1;
