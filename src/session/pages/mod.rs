//! Pages that cover the screen for a moment: help, a new key and the lists.

mod me;
mod scores;
pub(super) mod standings;
mod who;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

pub(super) use scores::parse_scores;

use super::refusal::Code;
use super::{Next, seat, welcome};
use crate::games::GameId;
use crate::hall::{BoardId, Hall, NameKey};
use crate::screen::{Grid, PAGE_ROWS, Point, Style};
use crate::session::link::Pass;

const KEY_ADVICE: &str = "\
Write it down now. The server keeps only a hash, and cannot show it again.
From now on your name asks for this key. Case and hyphens do not matter.

If somebody has seen it, type: protect new
If you lose it, the host can give you another.
To come in over SSH with a public key instead, type: protect ssh";

const CODE_ADVICE: &str = "\
Write it down, and keep it to yourself: whoever has it can play as you.
If you lose your connection, connect again and type join and this code.

Press Enter for the lobby.";

const LEAVING_ADVICE: &str = "\
Write it down if that is you:
with join and this code, you come back to your seat.

Anybody else: type your own code, or the class's.";

/// What follows a game's rules outside a tournament.
const PRACTICE_COMMANDS: &str = "  \
scores   the leaderboard     resign   give this run up     me    your runs
  menu     leave it for later  quit     leave the server     who   live games";

pub struct Page {
    content: Content,
    paging: Option<Paging>,
}

enum Content {
    Help(Cow<'static, str>),
    Key(NameKey),
    Code(String),
    /// The code of the seat that has just been left, with its student's name.
    LeftCode {
        student: String,
        code: String,
    },
    Standings(standings::Standings),
    Scores(scores::Scores),
    Who(who::Who),
    Me(me::Me),
}

/// Something that can take several pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// One board, or the top of each.
    Scores(Option<BoardId>),
    Who,
    Me,
    /// Of the tournament that the session has a seat in.
    Standings,
}

/// Which page of a list is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Counted from 1. A number past the end means the last page.
    Page(usize),
    /// The page with the player's own line.
    Own,
}

#[derive(Clone, Copy)]
struct Paging {
    list: List,
    number: usize,
    pages: usize,
    per_page: usize,
}

impl Paging {
    fn new(list: List, place: Place, items: usize, per_page: usize) -> Self {
        let pages = items.div_ceil(per_page).max(1);
        let number = match place {
            Place::Page(number) => number.clamp(1, pages),
            Place::Own => 1,
        };
        Self {
            list,
            number,
            pages,
            per_page,
        }
    }

    /// The items on the pages before this one.
    fn skip(self) -> usize {
        (self.number - 1) * self.per_page
    }

    fn open(self, content: Content) -> Next {
        let paging = Some(self);
        Next::Open(Box::new(Page { content, paging }))
    }
}

impl List {
    pub(super) fn open(
        self,
        place: Place,
        hall: &Arc<Hall>,
        pass: Option<&Pass>,
        now: Instant,
    ) -> Next {
        match (self, pass) {
            (Self::Scores(only), _) => {
                scores::open(only, place, hall, pass.and_then(|pass| pass.name()))
            }
            (_, None) => welcome::name_first(),
            (Self::Standings, _) => seat::no_seat(),
            (Self::Who, _) => who::open(place, hall, now),
            (Self::Me, Some(pass)) => me::open(place, pass),
        }
    }
}

/// Reads `page 2`, `2` or nothing.
pub(super) fn place(words: &str) -> Result<Place, Next> {
    match words.strip_prefix("page").unwrap_or(words).trim().parse() {
        Ok(number @ 1..) => Ok(Place::Page(number)),
        _ if words.is_empty() => Ok(Place::Page(1)),
        _ => Err(Code::BadRequest.refuse("Pages are numbered from 1, like: page 2")),
    }
}

impl Page {
    /// The rules of a game in practice, or the general help.
    pub fn help(game: Option<GameId>) -> Box<Self> {
        let Some(game) = game else {
            return Self::text(include_str!("help.txt"));
        };
        let more = match (&game.about().real_time, &game.about().battles) {
            (None, _) => "",
            (Some(_), None) => "\n  In real time, p pauses.",
            (Some(_), Some(_)) => {
                "\n  In real time, p pauses. For two to four players, type: battle"
            }
        };
        Self::rules(game, &format!("{PRACTICE_COMMANDS}{more}"))
    }

    /// The rules of a game, and under them the commands that are open.
    pub fn rules(game: GameId, commands: &str) -> Box<Self> {
        let text = format!("{}\n\nCOMMANDS\n{commands}\n", game.about().help.trim_end());
        Self::single(Content::Help(text.into()))
    }

    /// Lines in capitals are its headings.
    pub fn text(text: &'static str) -> Box<Self> {
        Self::single(Content::Help(text.into()))
    }

    pub fn code(code: String) -> Box<Self> {
        Self::single(Content::Code(code))
    }

    pub fn code_on_leaving(student: &str, code: String) -> Box<Self> {
        let student = student.into();
        Self::single(Content::LeftCode { student, code })
    }

    pub fn key(key: NameKey) -> Box<Self> {
        Self::single(Content::Key(key))
    }

    fn single(content: Content) -> Box<Self> {
        let paging = None;
        Box::new(Self { content, paging })
    }

    /// Whether it has something to write down, so that no stray key may close it.
    pub fn is_secret(&self) -> bool {
        matches!(
            self.content,
            Content::Key(_) | Content::Code(_) | Content::LeftCode { .. }
        )
    }

    /// Whether it is the page that `code` opens.
    pub fn shows_seat_code(&self) -> bool {
        matches!(self.content, Content::Code(_))
    }

    pub fn list(&self) -> Option<List> {
        self.paging.map(|paging| paging.list)
    }

    /// The next page or the one before, if the list has more than one.
    pub fn turned(&self, forward: bool) -> Option<(List, Place)> {
        let Paging { list, number, .. } = self.paging.filter(|paging| paging.pages > 1)?;
        let number = if forward { number + 1 } else { number - 1 };
        Some((list, Place::Page(number)))
    }

    pub fn draw(&self, grid: &mut Grid) {
        let tip = match &self.content {
            Content::Help(text) => return draw_help(text, grid),
            Content::Key(key) => return draw_key(key, grid),
            Content::Code(code) => return draw_code("You have a seat.", code, CODE_ADVICE, grid),
            Content::LeftCode { student, code } => {
                let advice = format!("This code is only for {student}. {LEAVING_ADVICE}");
                return draw_code("You have left your seat.", code, &advice, grid);
            }
            Content::Standings(standings) => standings.draw(grid),
            Content::Scores(scores) => scores.draw(grid),
            Content::Who(who) => who.draw(grid),
            Content::Me(me) => me.draw(grid),
        };
        let row = (grid.rows_used() + 1).min(PAGE_ROWS - 1);
        let mut col = 0;
        if let Some(Paging { number, pages, .. }) = self.paging.filter(|paging| paging.pages > 1) {
            let text = format!("Page {number} of {pages}: type next or back. ");
            col = grid.text(0, row, &text, Style::CYAN.bold());
        }
        grid.text(col, row, &tip, Style::PLAIN);
    }

    /// The page as a field of a JSON answer.
    pub fn to_json(&self) -> (&'static str, Value) {
        let (field, mut value) = match &self.content {
            Content::Help(text) => ("help", json!(text)),
            Content::Key(key) => ("key", json!(key.to_string())),
            Content::Code(code) | Content::LeftCode { code, .. } => ("code", json!(code)),
            Content::Standings(standings) => ("standings", standings.to_json()),
            Content::Scores(scores) => ("scores", scores.to_json()),
            Content::Who(who) => ("who", who.to_json()),
            Content::Me(me) => ("me", me.to_json()),
        };
        if let Some(paging) = self.paging {
            value["page"] = paging.number.into();
            value["pages"] = paging.pages.into();
        }
        (field, value)
    }
}

fn draw_help(text: &str, grid: &mut Grid) {
    for (row, line) in text.lines().enumerate() {
        let style = match line.contains(char::is_lowercase) {
            true => Style::PLAIN,
            false => Style::YELLOW.bold(),
        };
        grid.text(0, row, line, style);
    }
}

fn draw_key(key: &NameKey, grid: &mut Grid) {
    grid.text(0, 0, "Your name is protected.", Style::GREEN.bold());
    grid.text(4, 2, &format!("Key: {key}"), Style::YELLOW.bold());
    grid.paragraph(Point { col: 0, row: 4 }, KEY_ADVICE, Style::PLAIN);
}

fn draw_code(title: &str, code: &str, advice: &str, grid: &mut Grid) {
    grid.text(0, 0, title, Style::GREEN.bold());
    grid.text(4, 2, &format!("Seat code: {code}"), Style::YELLOW.bold());
    grid.paragraph(Point { col: 0, row: 4 }, advice, Style::PLAIN);
}
