//! Pages that cover the screen until the next input: help, a new key or code, and the lists.

mod daily;
mod lists;
mod marks;

use std::borrow::Cow;

pub use daily::DailyResult;
pub use lists::{BoardExcerpt, Me, Scores, Standings, Who, board_of};
pub use marks::Marks;

use crate::games::Kind;
use crate::hall::{BoardId, Lane, NameKey};
use crate::screen::Keyboard;

/// What follows a game's rules outside a tournament.
const PRACTICE_COMMANDS: &str = "  \
scores   the leaderboard     resign   give this run up     me    your runs
  menu     leave it for later  quit     leave the server     who   live games";
/// What follows a game's rules in a tournament.
const TOURNAMENT_COMMANDS: &str = "  \
play     begin or go on      resign   give the run up, with its points
  scores   the standings       menu     the lobby. The round's clock runs on.";

/// What follows a game's rules in a class.
const CLASS_COMMANDS: &str = "  \
class    your page. This run waits for you, also if you disconnect.
  resign   give the run up, with its points      quit   leave the server";

/// What follows the rules of a race.
const RACE_COMMANDS: &str = "  \
lanes    how far everybody has come      resign   give this race up
  start    begin a race, or a rematch      menu     leave the room";

pub struct Page {
    pub content: Content,
    /// Present for a list.
    pub paging: Option<Paging>,
}

pub enum Content {
    Help {
        /// Lines in capitals are its headings.
        text: Cow<'static, str>,
        /// Present if the text is a game's rules.
        kind: Option<Kind>,
    },
    Key(NameKey),
    SeatCode(String),
    /// The code of the seat that has just been left, with its student's name.
    LeftSeat {
        student: String,
        code: String,
    },
    Daily(DailyResult),
    Standings(Standings),
    Scores(Scores),
    Who(Who),
    Me(Me),
    Marks(Marks),
    /// A race's lanes, by their places.
    Lanes(Vec<Lane>),
}

/// A game's own texts, in the words that suit one player.
#[derive(Clone, Copy)]
pub struct GameTexts {
    pub kind: Kind,
    pub keyboard: Keyboard,
    pub is_spoken: bool,
    /// The player has a page that draws the game.
    pub is_drawn: bool,
}

impl GameTexts {
    /// The sentence that opens a run.
    pub fn opening(self) -> Cow<'static, str> {
        let about = self.kind.about();
        let text = if self.is_spoken {
            about.spoken_opening
        } else if self.is_drawn {
            about.guide.goal
        } else {
            about.opening
        };
        self.keyboard.name_keys(text)
    }

    fn page(self, commands: &str) -> Page {
        let about = self.kind.about();
        let help = if self.is_spoken {
            about.spoken_help
        } else {
            about.help
        };
        let text = format!("{}\n\nCOMMANDS\n{commands}\n", help.trim_end());
        Page::new(Content::Help {
            text: self.keyboard.name_keys(&text).into_owned().into(),
            kind: Some(self.kind),
        })
    }
}

/// Something that can take several pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// One board, or the top of each.
    Scores(Option<BoardId>),
    Who,
    Me,
    /// The standings of the tournament that the session has a seat in.
    Standings,
    /// A student's marks, or the parts of the one at this place among them.
    Marks(Option<usize>),
}

/// Which page of a list is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageRequest {
    /// Counted from 1. A number past the end means the last page.
    Number(usize),
    /// The page with the player's own line.
    Own,
}

#[derive(Clone, Copy)]
pub struct Paging {
    pub list: List,
    pub number: usize,
    pub pages: usize,
    per_page: usize,
}

impl Paging {
    fn new(list: List, request: PageRequest, items: usize, per_page: usize) -> Self {
        let pages = items.div_ceil(per_page).max(1);
        let number = match request {
            PageRequest::Number(number) => number.clamp(1, pages),
            PageRequest::Own => 1,
        };
        Self {
            list,
            number,
            pages,
            per_page,
        }
    }

    /// The number of items on the pages before this one.
    fn skip(self) -> usize {
        (self.number - 1) * self.per_page
    }

    fn page(self, content: Content) -> Page {
        let paging = Some(self);
        Page { content, paging }
    }
}

impl Page {
    pub fn new(content: Content) -> Self {
        let paging = None;
        Self { content, paging }
    }

    fn general_help(text: &'static str) -> Self {
        let (text, kind) = (text.into(), None);
        Self::new(Content::Help { text, kind })
    }

    /// The rules of a game in practice, or the general help.
    pub fn practice_help(texts: Option<GameTexts>) -> Self {
        let Some(texts) = texts else {
            return Self::general_help(include_str!("help.txt"));
        };
        let about = texts.kind.about();
        let more = match (&about.real_time, &about.battles) {
            _ if texts.is_spoken => "",
            (None, _) => "",
            (Some(_), None) => "\n  In real time, {p} pauses.",
            (Some(_), Some(_)) => {
                "\n  In real time, {p} pauses. For two to four players, type: battle"
            }
        };
        texts.page(&format!("{PRACTICE_COMMANDS}{more}"))
    }

    pub fn race_help(texts: GameTexts) -> Self {
        texts.page(RACE_COMMANDS)
    }

    /// The rules of a round's game, or the help for students.
    pub fn tournament_help(texts: Option<GameTexts>) -> Self {
        match texts {
            Some(texts) => texts.page(TOURNAMENT_COMMANDS),
            None => Self::general_help(include_str!("tournament_help.txt")),
        }
    }

    /// The rules of a homework's game, or the help for a class's students.
    pub fn class_help(texts: Option<GameTexts>) -> Self {
        match texts {
            Some(texts) => texts.page(CLASS_COMMANDS),
            None => Self::general_help(include_str!("class_help.txt")),
        }
    }

    /// Whether the page has a key or a code to write down, so that no stray key may close it.
    pub fn is_secret(&self) -> bool {
        use Content::{Key, LeftSeat, SeatCode};
        matches!(self.content, Key(_) | SeatCode(_) | LeftSeat { .. })
    }

    /// The next page or the one before, if the list has more than one.
    pub fn turned(&self, forward: bool) -> Option<(List, PageRequest)> {
        let Paging { list, number, .. } = self.paging.filter(|paging| paging.pages > 1)?;
        let number = if forward { number + 1 } else { number - 1 };
        Some((list, PageRequest::Number(number)))
    }
}
