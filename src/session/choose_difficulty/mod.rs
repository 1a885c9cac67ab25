//! The ChooseDifficulty state: asks for the game, then for its difficulty.

mod draw;
mod kinds;

use std::time::Instant;

pub use kinds::parse_kind;

use self::kinds::{battles, offered, typed_form};
use super::battling::Battling;
use super::playing::Playing;
use super::refusal::Code;
use super::{Mode, Next, State};
use crate::games::{Difficulty, GameId};
use crate::hall::battle::RoomCode;
use crate::screen::{Grid, Key, Message, STANDARD, Style, quoted};
use crate::session::link::Pass;

const BATTLE: &str = "battle";

pub struct ChooseDifficulty {
    game: Option<GameId>,
    /// The entry that Enter picks in a terminal.
    highlight: usize,
}

impl ChooseDifficulty {
    pub fn enter() -> State {
        Self::asking(None)
    }

    fn asking(game: Option<GameId>) -> State {
        State::ChooseDifficulty(Self { game, highlight: 0 })
    }

    pub fn prompt(&self) -> &'static str {
        match self.game {
            None => "Game> ",
            Some(_) => "Difficulty> ",
        }
    }

    /// What a player would type for each entry.
    fn entries(&self, mode: Mode) -> Vec<String> {
        match self.game {
            None => GameId::all().map(|game| game.about().id.into()).collect(),
            Some(game) => {
                let kinds = offered(game, mode).map(|kind| typed_form(kind, mode));
                kinds
                    .chain(battles(game, mode).map(|_| BATTLE.into()))
                    .collect()
            }
        }
    }

    pub fn highlighted(&self, mode: Mode) -> String {
        self.entries(mode).swap_remove(self.highlight)
    }

    /// Another mode may have fewer entries.
    pub fn reset_highlight(&mut self) {
        self.highlight = 0;
    }

    pub fn move_highlight(&mut self, key: Key, mode: Mode) {
        let entries = self.entries(mode).len();
        match key {
            Key::Down => self.highlight = (self.highlight + 1) % entries,
            Key::Up => self.highlight = (self.highlight + entries - 1) % entries,
            _ => {}
        }
    }

    pub fn on_line(&self, line: &str, pass: &Pass, mode: Mode, now: Instant) -> Next {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let numbered = || GameId::all().nth(first.parse::<usize>().ok()?.checked_sub(1)?);
        let (game, rest) = match (GameId::named(first), self.game) {
            (Some(named), _) => (named, rest),
            (None, Some(chosen)) => (chosen, line),
            (None, None) => match numbered() {
                Some(game) => (game, rest),
                None if Difficulty::named(first).is_some() => (GameId::MAIN, line),
                None if RoomCode::parse(line).is_some() => {
                    return Battling::start(line, None, pass, mode, now);
                }
                None => return unknown_game(line),
            },
        };
        if let Some(words) = rest
            .strip_prefix(BATTLE)
            .filter(|_| game.about().battles.is_some())
        {
            return Battling::start(words.trim(), Some(game), pass, mode, now);
        }
        if let Some(resumed) = Playing::resume(Some(game), pass, mode, now) {
            return resumed;
        }
        if rest.is_empty() && !line.is_empty() {
            return Next::Go(Self::asking(Some(game)), Message::default());
        }
        match parse_kind(game, rest, mode) {
            Ok(kind) => Playing::start(kind, pass, mode, now),
            Err(why) => Code::UnknownGame.refuse(why),
        }
    }

    /// Only a terminal shows the highlight, as only it can move it.
    pub fn draw(&self, pass: &Pass, mode: Mode, grid: &mut Grid) {
        let entry_style = |index: usize, _: usize| match index == self.highlight {
            true => Style::CYAN.bold().reverse(),
            false => Style::CYAN.bold(),
        };
        self.draw_with(pass, mode, entry_style, grid);
    }

    /// Each entry with the row that it is drawn in.
    pub fn rows(&self, pass: &Pass, mode: Mode) -> Vec<(String, usize)> {
        let mut rows: Vec<_> = self.entries(mode).into_iter().map(|e| (e, 0)).collect();
        let note = |index: usize, row: usize| {
            rows[index].1 = row;
            Style::PLAIN
        };
        self.draw_with(pass, mode, note, &mut Grid::new(STANDARD));
        rows
    }

    pub fn asks_for_game(&self) -> bool {
        self.game.is_none()
    }

    fn draw_with(
        &self,
        pass: &Pass,
        mode: Mode,
        entry_style: impl FnMut(usize, usize) -> Style,
        grid: &mut Grid,
    ) {
        match self.game {
            None => draw::games(pass, entry_style, grid),
            Some(game) => draw::kinds(game, pass, mode, entry_style, grid),
        }
    }
}

fn unknown_game(line: &str) -> Next {
    let example = format!(
        "Type a game's name or number, like: {}",
        GameId::MAIN.about().id
    );
    Code::UnknownGame.refuse(match line {
        "" => example,
        _ => format!("{} is not a game. {example}", quoted(line)),
    })
}
