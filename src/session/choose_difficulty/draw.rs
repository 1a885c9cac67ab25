//! The two pages of the menu.

use super::BATTLE;
use super::kinds::{battles, example, offered, variant_suffix};
use crate::games::{GameId, Variant};
use crate::hall::BoardId;
use crate::screen::{Grid, Point, Style};
use crate::session::link::Pass;
use crate::session::{Mode, real_time};

const OPEN_NAME: &str = "\
Yours is an open name: anybody can type it, and play your runs.
To keep it to yourself, type: protect";

/// `entry_style` gets each entry's place in the list, and its row.
pub fn games(pass: &Pass, mut entry_style: impl FnMut(usize, usize) -> Style, grid: &mut Grid) {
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
            entry_style(index, row),
        );
        grid.text(17, row, about.title, Style::BOLD);
        grid.text(17, row + 1, about.pitch, Style::PLAIN);
        row += 3;
        if pass.suspended_kind(game).is_some() {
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

pub fn kinds(
    game: GameId,
    pass: &Pass,
    mode: Mode,
    mut entry_style: impl FnMut(usize, usize) -> Style,
    grid: &mut Grid,
) {
    let about = game.about();
    grid.text(
        0,
        0,
        &format!("{}. Choose a difficulty.", about.title),
        Style::YELLOW.bold(),
    );
    let mut row = 2;
    let is_offered = |variant: Variant| offered(game, mode).any(|kind| kind.variant == variant);
    for &(variant, pitch) in about
        .variants
        .iter()
        .filter(|(variant, _)| is_offered(*variant))
    {
        grid.text(0, row, pitch, Style::BOLD);
        for (index, kind) in offered(game, mode)
            .enumerate()
            .filter(|(_, k)| k.variant == variant)
        {
            row += 1;
            let number = kind.difficulty as usize + 1;
            let entry = format!(" {number}{} ", variant_suffix(kind, mode));
            let entry = format!("{entry:10}{:13}", kind.difficulty.name());
            let col = grid.text(2, row, &entry, entry_style(index, row));
            let col = grid.text(
                col + 1,
                row,
                &game.rules().describe(kind.difficulty),
                Style::PLAIN,
            );
            let best = pass.name().and_then(|name| {
                pass.hall()
                    .results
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
    if let Some(pitch) = battles(game, mode) {
        grid.text(0, row, &format!("Battle: {pitch}"), Style::BOLD);
        let style = entry_style(offered(game, mode).count(), row + 1);
        let col = grid.text(2, row + 1, &format!(" {BATTLE:22}"), style);
        grid.text(
            col + 1,
            row + 1,
            "opens a room. To join one, type: battle CODE",
            Style::PLAIN,
        );
        row += 3;
    } else if about.real_time.is_some() && mode != Mode::Keys {
        grid.text(0, row, real_time::TIP, Style::CYAN);
        row += 2;
    }
    let example = example(game, mode);
    grid.text(
        0,
        row,
        &format!("Type a number or a name, like 1, or {example}."),
        Style::PLAIN,
    );
}
