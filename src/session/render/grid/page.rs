//! The pages that cover the screen.

use super::{class, lists, race};
use crate::hall::NameKey;
use crate::screen::{Grid, PAGE_ROWS, Point, Style};
use crate::session::page::{Content, Page, Paging};
use crate::session::render::wording::{CODE_ADVICE, KEY_ADVICE, LEAVING_ADVICE};

pub fn draw(page: &Page, grid: &mut Grid) {
    let tip = match &page.content {
        Content::Help { text, .. } => return draw_help(text, grid),
        Content::Key(key) => return draw_key(key, grid),
        Content::SeatCode(code) => return draw_code("You have a seat.", code, CODE_ADVICE, grid),
        Content::LeftSeat { student, code } => {
            let advice = format!("This code is only for {student}. {LEAVING_ADVICE}");
            return draw_code("You have left your seat.", code, &advice, grid);
        }
        Content::Daily(daily) => lists::daily(daily, grid),
        Content::Standings(standings) => lists::standings(standings, grid),
        Content::Scores(scores) => lists::scores(scores, grid),
        Content::Who(who) => lists::who(who, grid),
        Content::Lanes(lanes) => race::draw_page(lanes, grid),
        Content::Me(me) => lists::me(me, grid),
        Content::Marks(marks) => class::marks(marks, grid),
    };
    let row = (grid.rows_used() + 1).min(PAGE_ROWS - 1);
    let mut col = 0;
    if let Some(Paging { number, pages, .. }) = page.paging.filter(|paging| paging.pages > 1) {
        let text = format!("Page {number} of {pages}: type next or back. ");
        col = grid.text(0, row, &text, Style::CYAN.bold());
    }
    grid.text(col, row, &tip, Style::PLAIN);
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
