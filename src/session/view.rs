//! Puts a session's screen together: the page, the messages and the prompt.

use super::{Reply, Session, State, ended, playing, welcome};
use crate::screen::{
    Grid, Message, PAGE_ROWS, Point, STANDARD, Size, Style, TEXT_COLS, write_line, write_rows,
};

/// One row under the standard is enough, as tmux takes one for its status bar.
const MIN_ROWS: usize = STANDARD.rows - 1;

impl Session {
    pub fn prompt(&self) -> &'static str {
        match &self.state {
            State::Welcome => welcome::PROMPT,
            State::ChooseDifficulty(menu) => menu.prompt(),
            State::Playing(_) => playing::PROMPT,
            State::Ended(_) => ended::PROMPT,
        }
    }

    /// Writes the first screen as plain text, without its prompt.
    pub fn write_banner(&self, out: &mut Vec<u8>) {
        write_rows(&self.draw_page(), out);
        write_line("", out);
    }

    /// Writes a reply as plain text, without its prompt.
    pub fn write_reply(&self, reply: Reply, out: &mut Vec<u8>) {
        if reply != Reply::Screen {
            write_line("", out);
            for line in self.message.lines() {
                out.extend_from_slice(if reply == Reply::Notice { b"! " } else { b"" });
                write_line(line, out);
            }
            return;
        }
        let page = self.draw_page();
        let messages = self.message_lines();
        let spare = STANDARD
            .rows
            .saturating_sub(page.rows_used() + messages.len() + 1);
        out.reserve(STANDARD.cols * STANDARD.rows);
        // A script's input is not echoed, so its prompt line is still open.
        if spare > 0 {
            write_line("", out);
        }
        write_rows(&page, out);
        if spare > 1 {
            write_line("", out);
        }
        for (line, _) in messages {
            write_line(line, out);
        }
    }

    /// The whole screen for a terminal, and where its cursor goes.
    pub fn frame(&self) -> (Grid, Point) {
        if !self.window_fits() {
            return self.too_small();
        }
        let mut grid = self.draw_page();
        let first = (grid.rows_used() + 1).min(PAGE_ROWS);
        let prompt_row = (first + 2).min(self.window.rows - 1);
        let mut lines = self.message_lines();
        let room = prompt_row - first;
        lines.drain(..lines.len().saturating_sub(room));
        lines.resize(lines.len().max(room - 1), ("", Style::PLAIN));
        lines.push((self.hint(), Style::DIM));
        for (row, (line, style)) in (first..prompt_row).zip(lines) {
            grid.text(0, row, line, style);
        }
        let cursor = self.draw_input(self.prompt(), prompt_row, &mut grid);
        (grid, cursor)
    }

    pub fn window_fits(&self) -> bool {
        self.window.cols >= STANDARD.cols && self.window.rows >= MIN_ROWS
    }

    fn draw_page(&self) -> Grid {
        if let Some(page) = &self.page {
            return Grid::clone(page);
        }
        let mut grid = Grid::new(STANDARD);
        match &self.state {
            State::Welcome => welcome::draw(&mut grid),
            State::ChooseDifficulty(menu) => menu.draw(&self.visitor, &mut grid),
            State::Playing(playing) => playing.draw(&mut grid),
            State::Ended(ended) => ended.draw(&mut grid),
        }
        grid
    }

    fn message_lines(&self) -> Vec<(&str, Style)> {
        let verdict = match &self.state {
            State::Ended(ended) if self.page.is_none() => Some(ended.verdict()),
            _ => None,
        };
        let messages = verdict.into_iter().chain([&self.message]);
        messages
            .flat_map(|m| m.lines().map(|line| (line, m.style)))
            .collect()
    }

    /// What the keys do here.
    fn hint(&self) -> &'static str {
        match &self.state {
            _ if self.page.is_some() => "Press Enter to go back.",
            State::ChooseDifficulty(_) => "Or choose with the arrow keys and Enter.",
            State::Playing(playing) => playing.run().kind().game.about().key_tips,
            State::Welcome | State::Ended(_) => "",
        }
    }

    fn draw_input(&self, prompt: &str, row: usize, grid: &mut Grid) -> Point {
        let cols = grid.size().cols.min(TEXT_COLS);
        let start = grid.text(0, row, prompt, Style::BOLD);
        let (text, offset) = self.editor.view(cols.saturating_sub(start));
        grid.text(start, row, text, Style::PLAIN);
        let col = (start + offset).min(cols);
        Point { col, row }
    }

    fn too_small(&self) -> (Grid, Point) {
        let Size { cols, rows } = self.window;
        let size = Size {
            cols: cols.min(STANDARD.cols) - 1,
            rows: rows.min(STANDARD.rows),
        };
        let message = Message::warning(format!(
            "This window is too small: {cols} by {rows}. Make it at least {} by {} \
             and press a key, or type: mode lines",
            STANDARD.cols, STANDARD.rows
        ));
        let mut grid = Grid::new(size);
        let mut row = 0;
        for line in message.wrapped(size.cols).take(size.rows - 1) {
            grid.text(0, row, line, message.style);
            row += 1;
        }
        let cursor = self.draw_input("> ", row, &mut grid);
        (grid, cursor)
    }
}
