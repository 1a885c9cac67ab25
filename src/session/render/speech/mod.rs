//! `mode speech`: the view as sentences for a screen reader, with no picture and no columns.

mod class;
mod page;
pub(super) mod prose;
mod race;
mod run;

use super::text::UNASKED;
use super::wording;
use crate::games::{Difficulty, GameId};
use crate::screen::write_line;
use crate::session::screen::menu::{Entry, variant_suffix};
use crate::session::state::Reply;
use crate::session::view::{MenuView, ScreenView, View};

/// Writes a reply, without the prompt after it.
pub fn write_reply(view: &View<'_>, reply: Reply, out: &mut Vec<u8>) {
    let message = view.message.text.clone();
    let (mark, lines) = match reply {
        Reply::Screen => ("", answer(view)),
        Reply::Message if message.is_empty() => ("", answer(view)),
        Reply::Message => ("", vec![message]),
        Reply::Notice | Reply::News { with_screen: false } => (UNASKED, vec![message]),
        Reply::News { with_screen: true } if view.race_room().is_some() => (UNASKED, answer(view)),
        Reply::News { with_screen: true } => {
            (UNASKED, [vec![message], class::own_placing(view)].concat())
        }
        Reply::Frame => (UNASKED, run::frame(view)),
    };
    // The prompt's line is still open.
    write_line("", out);
    for line in tidied(&lines) {
        out.extend_from_slice(mark.as_bytes());
        write_line(&line, out);
    }
}

/// What speech says of a screen with a game that goes in turns, or of the end of any run.
pub(super) fn of_game(view: &View<'_>) -> String {
    let lines = match view.spoken_move {
        Some(text) => vec![prose::spell_cells(text)],
        None => answer(view),
    };
    Vec::from_iter(tidied(&lines)).join(" ")
}

fn tidied(texts: &[String]) -> impl Iterator<Item = String> {
    let lines = texts.iter().flat_map(|text| text.lines());
    lines.map(prose::tidy).filter(|line| !line.is_empty())
}

/// A screen is told when the player comes to it, or asks for it. Otherwise the message is enough.
fn answer(view: &View<'_>) -> Vec<String> {
    if let Some(page) = view.page {
        return page::speak(page);
    } else if let Some(room) = view.race_room() {
        return race::speak(room, view);
    }
    let message = run::message(view);
    if !(view.has_arrived || message.is_empty()) {
        return vec![message];
    }
    let screen = match &view.screen {
        ScreenView::Welcome(welcome) => {
            let (greeting, request, other_ways) = wording::welcome(welcome);
            vec![format!("{greeting} {request}"), other_ways.into()]
        }
        ScreenView::ChooseDifficulty(menu) => speak_menu(menu, view),
        ScreenView::Lobby(lobby) => class::lobby(lobby, view),
        ScreenView::Class(card) => view.member.map_or(Vec::new(), |it| class::page(card, it)),
        _ => return run::speak(view, message),
    };
    let motd = view.motd().map(|motd| motd.replace('\n', " "));
    [message].into_iter().chain(screen).chain(motd).collect()
}

fn speak_menu(menu: &MenuView, view: &View<'_>) -> Vec<String> {
    let (mut lines, mut variant) = (vec![wording::menu_title(menu, view)], None);
    for (number, item) in (1..).zip(&menu.entries) {
        match item.entry {
            Entry::Game(game) => {
                let waits = if item.waiting.is_some() {
                    " Your run waits there."
                } else {
                    ""
                };
                lines.push(format!(
                    "{number}, {}. {}{waits}",
                    game.about().title,
                    game.about().pitch
                ));
            }
            Entry::Kind(kind) => {
                if variant.replace(kind.variant) != Some(kind.variant) {
                    let pitch = kind
                        .game
                        .about()
                        .variants
                        .iter()
                        .find(|it| it.0 == kind.variant);
                    lines.push(format!("{} Type", pitch.map_or("", |it| it.1)));
                }
                let best = item
                    .best
                    .as_ref()
                    .map(|it| format!(", where your best is {}", it.points));
                let choice = format!(
                    " {}{} for {}, {}{}{}",
                    kind.difficulty as usize + 1,
                    variant_suffix(kind, view.mode),
                    kind.difficulty.name(),
                    kind.game.rules().describe(kind.difficulty).trim(),
                    best.unwrap_or_default(),
                    if kind.difficulty == Difficulty::Advance {
                        "."
                    } else {
                        ";"
                    }
                );
                lines
                    .last_mut()
                    .into_iter()
                    .for_each(|line| *line += &choice);
            }
            Entry::Battle(_) => {}
        }
    }
    if menu.game.is_none() {
        lines.push(match view.member {
            Some(_) => "Type its number. To go back to your page, type: class".into(),
            None => "Type its number. Or type race, daily, who, scores, me, or help.".into(),
        });
    }
    if menu.game.is_none_or(|game| game == GameId::MAIN) {
        lines.extend(wording::course_offer(menu).map(|(text, _)| text));
    }
    if menu.game.is_none() && view.name.is_some() && !view.is_protected {
        lines.push(wording::OPEN_NAME.replace('\n', " "));
    }
    lines
}
