//! `mode lines`: the view as plain text that scrolls past.

use super::grid;
use crate::screen::{
    Grid, Message, STANDARD, TEXT_COLS, write_coloured_rows, write_line, write_rows,
};
use crate::session::state::Reply;
use crate::session::view::View;

/// Begins each line that answers no input.
pub(super) const UNASKED: &str = "! ";

type WriteRows = fn(&Grid, &mut Vec<u8>);

/// Writes the first screen, without its prompt.
pub fn write_banner(view: &View<'_>, out: &mut Vec<u8>) {
    write_picture(view, write_rows, out);
    write_line("", out);
}

/// Writes a reply, without the prompt after it.
pub fn write_reply(view: &View<'_>, reply: Reply, has_colour: bool, out: &mut Vec<u8>) {
    let rows: WriteRows = if has_colour {
        write_coloured_rows
    } else {
        write_rows
    };
    let no_caption = Message::default();
    let (mark, message) = match reply {
        Reply::Screen => return Grid::with_scratch(|grid| write_screen(view, rows, grid, out)),
        Reply::Message => ("", view.message),
        Reply::Notice | Reply::News { .. } => (UNASKED, view.message),
        Reply::Frame => (UNASKED, view.caption.as_deref().unwrap_or(&no_caption)),
    };
    // The prompt's line is still open.
    write_line("", out);
    write_marked(mark, message, out);
    match reply {
        Reply::Frame => write_picture(view, rows, out),
        // A map's rows must start their lines.
        Reply::News { with_screen: true } if view.picture.is_some() => {
            write_picture(view, rows, out)
        }
        Reply::News { with_screen: true } => {
            let mut screen = Vec::new();
            write_picture(view, rows, &mut screen);
            for row in screen.split_inclusive(|&byte| byte == b'\n') {
                out.extend([UNASKED.as_bytes(), row].concat());
            }
        }
        _ => {}
    }
}

/// Writes the last words, which have a mark unless the player asked to leave.
pub fn write_farewell(text: &str, asked: bool, out: &mut Vec<u8>) {
    write_marked(if asked { "" } else { UNASKED }, &Message::plain(text), out);
}

/// Writes the screen alone, with no page over it and no message.
fn write_picture(view: &View<'_>, write_rows: WriteRows, out: &mut Vec<u8>) {
    Grid::with_scratch(|grid| {
        grid::draw_screen(view, grid);
        write_rows(grid, out);
    });
}

fn write_screen(view: &View<'_>, write_rows: WriteRows, grid: &mut Grid, out: &mut Vec<u8>) {
    grid::draw(view, grid);
    let messages = grid::message_lines(view);
    let spare = (STANDARD.rows).saturating_sub(grid.rows_used() + messages.len() + 1);
    out.reserve(STANDARD.cols * STANDARD.rows);
    // A script's input is not echoed, so its prompt line is still open.
    if spare > 0 {
        write_line("", out);
    }
    write_rows(grid, out);
    if spare > 1 {
        write_line("", out);
    }
    for (line, _) in messages {
        write_line(line, out);
    }
}

fn write_marked(mark: &str, message: &Message, out: &mut Vec<u8>) {
    for line in message.wrapped(TEXT_COLS - mark.len()) {
        out.extend_from_slice(mark.as_bytes());
        write_line(line, out);
    }
}
