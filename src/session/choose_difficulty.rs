//! The ChooseDifficulty state: asks for the game, then for its difficulty.

use std::time::Instant;

use super::playing::Playing;
use super::refusal::Code;
use super::{Next, State};
use crate::games::{Difficulty, GameId, Kind};
use crate::hall::{BoardId, Pass};
use crate::screen::{Grid, Key, Message, Point, Style, quoted};

const OPEN_NAME: &str = "\
Yours is an open name: anybody can type it, and play your runs.
To keep it to yourself, type: protect";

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
    fn entries(&self) -> Vec<String> {
        match self.game {
            None => GameId::all().map(|game| game.about().id.into()).collect(),
            Some(game) => game.kinds().map(typed_form).collect(),
        }
    }

    pub fn highlighted(&self) -> String {
        self.entries().swap_remove(self.highlight)
    }

    pub fn move_highlight(&mut self, key: Key) {
        let entries = self.entries().len();
        match key {
            Key::Down => self.highlight = (self.highlight + 1) % entries,
            Key::Up => self.highlight = (self.highlight + entries - 1) % entries,
            _ => {}
        }
    }

    pub fn on_line(&self, line: &str, pass: &Pass, now: Instant) -> Next {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let numbered = || GameId::all().nth(first.parse::<usize>().ok()?.checked_sub(1)?);
        let (game, rest) = match (GameId::named(first), self.game) {
            (Some(named), _) => (named, rest),
            (None, Some(chosen)) => (chosen, line),
            (None, None) => match numbered() {
                Some(game) => (game, rest),
                None if Difficulty::named(first).is_some() => (GameId::MAIN, line),
                None => return unknown_game(line),
            },
        };
        if let Some(resumed) = Playing::resume(Some(game), pass, now) {
            return resumed;
        }
        if rest.is_empty() && !line.is_empty() {
            return Next::Go(Self::asking(Some(game)), Message::default());
        }
        match parse_kind(game, rest) {
            Ok(kind) => Playing::start(kind, pass, false, now),
            Err(why) => Code::UnknownGame.refuse(why),
        }
    }

    /// Only a terminal shows the highlight, as only it can move it.
    pub fn draw(&self, pass: &Pass, grid: &mut Grid) {
        let entry_style = |index: usize| match index == self.highlight {
            true => Style::CYAN.bold().reverse(),
            false => Style::CYAN.bold(),
        };
        match self.game {
            None => draw_games(pass, entry_style, grid),
            Some(game) => draw_kinds(game, pass, entry_style, grid),
        }
    }
}

/// Reads a difficulty or its number, and a variant if any, in either order.
pub fn parse_kind(game: GameId, words: &str) -> Result<Kind, String> {
    let (mut difficulty, mut variant) = (None, None);
    let example = game.kinds().last().map(typed_form).unwrap_or_default();
    for word in words.split([' ', ',']).filter(|word| !word.is_empty()) {
        let numbered = || {
            Difficulty::ALL
                .get(word.parse::<usize>().ok()?.checked_sub(1)?)
                .copied()
        };
        let repeated = if let Some(named) = Difficulty::named(word).or_else(numbered) {
            difficulty.replace(named).is_some()
        } else if let Some(named) = game.variant_named(word) {
            variant.replace(named).is_some()
        } else {
            let word = quoted(word);
            return Err(format!(
                "{word} is not on the list. Try 1, beginner, or {example}."
            ));
        };
        if repeated {
            return Err(format!("Choose just one, like: {example}"));
        }
    }
    let missing = || format!("Type a difficulty or its number, like 1, beginner, or {example}.");
    Ok(Kind {
        game,
        difficulty: difficulty.ok_or_else(missing)?,
        variant: variant.unwrap_or(game.default_variant()),
    })
}

fn typed_form(kind: Kind) -> String {
    format!("{}{}", kind.difficulty.name(), variant_suffix(kind))
}

fn variant_suffix(kind: Kind) -> String {
    match kind.variant == kind.game.default_variant() {
        true => String::new(),
        false => format!(" {}", kind.variant.name()),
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

fn draw_games(pass: &Pass, entry_style: impl Fn(usize) -> Style, grid: &mut Grid) {
    let name = pass.name().map_or("guest", |name| name.as_str());
    grid.text(
        0,
        0,
        &format!("Hello, {name}. Choose a game."),
        Style::YELLOW.bold(),
    );
    let mut row = 2;
    for (index, game) in GameId::all().enumerate() {
        let about = game.about();
        grid.text(
            2,
            row,
            &format!(" {}  {} ", index + 1, about.id),
            entry_style(index),
        );
        grid.text(17, row, about.title, Style::BOLD);
        grid.text(17, row + 1, about.pitch, Style::PLAIN);
        row += 3;
        if pass.waiting(game).is_some() {
            let text = "Your run waits: choose it to go on, or type resign.";
            grid.text(17, row - 1, text, Style::GREEN.bold());
            row += 1;
        }
    }
    grid.text(0, row, "Type its name or number, like: 1", Style::PLAIN);
    let others = "To look around first, type who, scores, me or help.";
    grid.text(0, row + 1, others, Style::PLAIN);
    if pass.name().is_some() && !pass.is_protected() {
        grid.paragraph(
            Point {
                col: 0,
                row: row + 3,
            },
            OPEN_NAME,
            Style::CYAN,
        );
    }
}

fn draw_kinds(game: GameId, pass: &Pass, entry_style: impl Fn(usize) -> Style, grid: &mut Grid) {
    let about = game.about();
    grid.text(
        0,
        0,
        &format!("{}. Choose a difficulty.", about.title),
        Style::YELLOW.bold(),
    );
    let mut row = 2;
    for &(variant, pitch) in about.variants {
        grid.text(0, row, pitch, Style::BOLD);
        for (index, kind) in game
            .kinds()
            .enumerate()
            .filter(|(_, k)| k.variant == variant)
        {
            row += 1;
            let number = kind.difficulty as usize + 1;
            let entry = format!(" {number}{} ", variant_suffix(kind));
            let entry = format!("{entry:10}{:13}", kind.difficulty.name());
            let col = grid.text(2, row, &entry, entry_style(index));
            let col = grid.text(
                col + 1,
                row,
                &game.rules().describe(kind.difficulty),
                Style::PLAIN,
            );
            let best = pass.name().and_then(|name| {
                pass.hall()
                    .leaderboard()
                    .board(BoardId::people(kind))?
                    .row_of(name)
            });
            if let Some(best) = best {
                let text = format!("your best {}, rank {}", best.points, best.rank);
                grid.text(col + 4, row, &text, Style::GREEN);
            }
        }
        row += 2;
    }
    let example = game.kinds().last().map(typed_form).unwrap_or_default();
    grid.text(
        0,
        row,
        &format!("Type a number or a name, like 1, or {example}."),
        Style::PLAIN,
    );
}
