//! The two pages of the menu.

use crate::games::GameId;
use crate::screen::{Grid, Point, Style};
use crate::session::render::wording::{self, OPEN_NAME};
use crate::session::screen::menu::{BATTLE, Entry, example, variant_suffix};
use crate::session::view::{MenuView, View};

/// Returns the row of each entry.
pub fn draw(menu: &MenuView, view: &View<'_>, grid: &mut Grid) -> Vec<usize> {
    grid.text(0, 0, &wording::menu_title(menu, view), Style::YELLOW.bold());
    // `row` is where the next heading or game would go.
    let (mut rows, mut row, mut variant) = (Vec::new(), 2, None);
    for (index, item) in menu.entries.iter().enumerate() {
        let style = match index == menu.highlight {
            true => Style::CYAN.bold().reverse(),
            false => Style::CYAN.bold(),
        };
        match item.entry {
            Entry::Game(game) => {
                let about = game.about();
                rows.push(row);
                grid.text(2, row, &format!(" {}  {} ", index + 1, about.id), style);
                grid.text(17, row, about.title, Style::BOLD);
                grid.text(17, row + 1, about.pitch, Style::PLAIN);
                if item.waiting.is_some() {
                    let id = about.id;
                    let text = format!("Your run waits: choose it to go on, or type resign {id}");
                    grid.text(17, row + 2, &text, Style::GREEN.bold());
                }
                row += 3 + usize::from(item.waiting.is_some());
            }
            Entry::Kind(kind) => {
                if variant.replace(kind.variant) != Some(kind.variant) {
                    let mut variants = kind.game.about().variants.iter();
                    let pitch = variants.find(|(variant, _)| *variant == kind.variant);
                    grid.text(0, row, pitch.map_or("", |(_, pitch)| pitch), Style::BOLD);
                    row += 2;
                }
                rows.push(row - 1);
                let number = kind.difficulty as usize + 1;
                let typed = format!(" {number}{} ", variant_suffix(kind, view.mode));
                let label = format!("{typed:10}{:13}", kind.difficulty.name());
                let col = grid.text(2, row - 1, &label, style);
                let meaning = kind.game.rules().describe(kind.difficulty);
                let col = grid.text(col + 1, row - 1, &meaning, Style::PLAIN);
                if let Some(best) = &item.best {
                    let text = format!("your best {}, rank {}", best.points, best.rank);
                    grid.text(col + 4, row - 1, &text, Style::GREEN);
                }
                row += 1;
            }
            Entry::Battle(game) => {
                let pitch = game.about().battles.as_ref().map_or("", |it| it.pitch);
                grid.text(0, row, &format!("Battle: {pitch}"), Style::BOLD);
                rows.push(row + 1);
                let col = grid.text(2, row + 1, &format!(" {BATTLE:22}"), style);
                let text = "opens a room. To join one, type: battle CODE";
                grid.text(col + 1, row + 1, text, Style::PLAIN);
                row += 3;
            }
        }
    }
    match menu.game {
        None => advise_on_games(menu, view, row, grid),
        Some(game) => advise_on_kinds(game, menu, view, row, grid),
    }
    rows
}

fn advise_on_games(menu: &MenuView, view: &View<'_>, row: usize, grid: &mut Grid) {
    let others = match view.member {
        Some(_) => "To go back to your page, type: class",
        None => "Or type race, daily for the map of the day, battle, who, scores, me or help.",
    };
    let text = format!("Type its name or number, like: 1\n{others}");
    grid.paragraph(Point { col: 0, row }, &text, Style::PLAIN);
    offer_course(menu, row + 2, grid);
    if view.name.is_some() && !view.is_protected {
        let row = row + 3;
        grid.paragraph(Point { col: 0, row }, OPEN_NAME, Style::CYAN);
    }
}

fn advise_on_kinds(
    game: GameId,
    menu: &MenuView,
    view: &View<'_>,
    mut row: usize,
    grid: &mut Grid,
) {
    if game.about().real_time.is_some() && !view.mode.has_keys() {
        grid.text(0, row, view.mode.real_time_tip(), Style::CYAN);
        row += 2;
    }
    let text = match game {
        GameId::MAIN => "Type a number or a name, like 1 logic, or advance clues.".into(),
        _ => format!(
            "Type a number or a name, like 1, or {}.",
            example(game, view.mode)
        ),
    };
    grid.text(0, row, &text, Style::PLAIN);
    if game == GameId::MAIN {
        offer_course(menu, row + 1, grid);
    }
}

fn offer_course(menu: &MenuView, row: usize, grid: &mut Grid) {
    if let Some((text, style)) = wording::course_offer(menu) {
        grid.text(0, row, &text, style);
    }
}
