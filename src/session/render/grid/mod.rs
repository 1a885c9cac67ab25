//! Draws the view as cells, which both plain text and a terminal's frame are made from.

mod class;
mod lanes;
mod lists;
mod lobby;
mod menu;
mod page;
mod panel;
mod race;
mod race_result;
mod room;
mod run;
mod seat;
mod standings;
mod welcome;

pub use lanes::{MIN_LANE_COLS, draw_lanes};
pub use run::draw_replay;
pub use standings::StandingsTable;

use self::panel::Panel;
use crate::games::World;
use crate::screen::{Grid, PAGE_ROWS, Point, STANDARD, Size, Style};
use crate::session::view::{ScreenView, View};

/// The size of the grid to draw a terminal's frame on.
pub fn size_for(view: &View<'_>) -> Size {
    race::wide_size(view).unwrap_or(STANDARD)
}

/// Draws the page, or else the screen, on an empty grid.
pub fn draw(view: &View<'_>, grid: &mut Grid) {
    let Some(page) = view.page else {
        return draw_screen(view, grid);
    };
    page::draw(page, grid);
    if let Some(seat) = view.seat {
        seat::draw_corner(seat, grid);
    }
}

pub fn draw_screen(view: &View<'_>, grid: &mut Grid) {
    let viewport = view.viewport;
    match (&view.screen, view.picture) {
        (ScreenView::Welcome(welcome), _) => {
            grid.text(0, 0, view.speech_tip().unwrap_or_default(), Style::PLAIN);
            welcome::draw(welcome, grid);
            draw_motd(view, 2, grid);
        }
        (ScreenView::ChooseDifficulty(menu), _) => {
            menu::draw(menu, view, grid);
            grid.text(0, 1, view.speech_tip().unwrap_or_default(), Style::DIM);
            draw_motd(view, 0, grid);
        }
        (ScreenView::Lobby(lobby), _) => lobby::draw(lobby, view.mode, grid),
        (ScreenView::Class(card), _) => {
            _ = view
                .member
                .inspect(|member| class::draw(card, member, grid))
        }
        (&ScreenView::Playing { is_at_title, .. }, Some(picture)) if is_at_title => {
            viewport.draw_title(picture.kind, view.keyboard, grid);
        }
        (&ScreenView::Playing { has_moves, .. }, Some(picture)) => {
            run::draw_playing(picture, has_moves, view, grid);
        }
        (ScreenView::Ended(result), Some(picture)) => {
            run::draw_result(result, view, Panel::beside(picture, viewport, grid));
        }
        (ScreenView::Playing { .. } | ScreenView::Ended(_), None) => {
            seat::draw_pause(view.seat, grid)
        }
        (ScreenView::Learning(lesson), _) => {
            lesson.draw(grid);
            view.seat.inspect(|seat| seat::draw_corner(seat, grid));
        }
        (ScreenView::Reviewing(reviewing), _) => run::draw_review(reviewing, view.seat, grid),
        (ScreenView::Room(room), None) => room::draw_gathering(room, view.keyboard, grid),
        (ScreenView::Room(room), Some(picture)) => {
            let panel = Panel::beside(picture, viewport, grid);
            room::draw_battle(room, view.motion.unwrap_or_default(), panel);
        }
        (ScreenView::Race(room), _) => race::draw(room, view, grid),
        (ScreenView::Watching(_), None) => {}
        (ScreenView::Watching(_), Some(picture)) => run::draw_watched(picture, viewport, grid),
        (ScreenView::Replaying(player), _) => run::draw_replay_screen(player, view, grid),
    }
}

/// The lines under the grid: the caption, unless a page covers its picture, and the message.
pub fn message_lines<'a>(view: &'a View<'_>) -> Vec<(&'a str, Style)> {
    let caption = view.caption.as_deref().filter(|_| view.page.is_none());
    let messages = caption.into_iter().chain([view.message]);
    let lines = messages.flat_map(|it| it.lines().map(|line| (line, it.style)));
    lines.collect()
}

/// The row of each entry, if the grid shows the menu.
pub fn menu_rows(view: &View<'_>) -> Vec<usize> {
    match (&view.screen, view.page) {
        (ScreenView::ChooseDifficulty(menu), None) => {
            menu::draw(menu, view, &mut Grid::new(STANDARD))
        }
        _ => Vec::new(),
    }
}

fn draw_motd(view: &View<'_>, col: usize, grid: &mut Grid) {
    let Some(motd) = view.motd() else { return };
    let used = grid.rows_used();
    let row = (used + 1).min(PAGE_ROWS - motd.lines().count());
    if row >= used {
        grid.paragraph(Point { col, row }, &motd, Style::MAGENTA.bold());
    }
}
