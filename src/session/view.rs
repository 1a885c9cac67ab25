//! Puts a session's screen together: the page, the messages and the prompt.

use std::borrow::Cow;
use std::ops::Range;

use super::welcome::Welcome;
use super::{
    Mode, ReplayPlayer, Reply, Session, State, battling, ended, replaying, seat, watching,
};
use crate::games::Foot;
use crate::screen::{
    Grid, MIN_WINDOW, Message, PAGE_ROWS, Point, STANDARD, Size, Style, TEXT_COLS, display_width,
    write_line, write_rows,
};

impl Session {
    pub fn prompt(&self) -> &'static str {
        match &self.state {
            State::Welcome(welcome) => welcome.prompt(),
            State::ChooseDifficulty(menu) => menu.prompt(),
            State::Playing(playing) => playing.prompt(self.controls.motion),
            State::Battling(_) => battling::PROMPT,
            State::Ended(_) if self.seat.is_some() => seat::ENDED_PROMPT,
            State::Ended(_) => ended::PROMPT,
            State::Lobby => seat::LOBBY_PROMPT,
            State::Watching(_) => watching::PROMPT,
            State::Replaying(_) => replaying::PROMPT,
        }
    }

    /// Writes the first screen as plain text, without its prompt.
    pub fn write_banner(&self, out: &mut Vec<u8>) {
        write_rows(&self.draw_page(), out);
        write_line("", out);
    }

    /// Writes a reply for a client that is no terminal, without its prompt.
    pub fn write_reply(&self, reply: Reply, out: &mut Vec<u8>) {
        match reply {
            _ if self.mode == Mode::Json => self.write_json(reply, out),
            Reply::Screen => self.write_screen(out),
            Reply::Message => write_message("", &self.message, out),
            Reply::Notice => write_message("! ", &self.message, out),
            Reply::News { lobby } => {
                write_message("! ", &self.message, out);
                let mut rows = Vec::new();
                if lobby {
                    write_rows(&self.draw_state(), &mut rows);
                }
                for row in rows.split_inclusive(|&byte| byte == b'\n') {
                    out.extend([b"! ", row].concat());
                }
            }
            Reply::Frame => {
                write_message("! ", &self.caption().unwrap_or_default(), out);
                write_rows(&self.draw_state(), out);
            }
        }
    }

    /// Writes the last words, which have a mark unless the player asked to leave.
    pub fn write_farewell(&self, text: &str, asked: bool, out: &mut Vec<u8>) {
        if self.mode == Mode::Json {
            return Self::write_json_farewell(text, out);
        }
        write_marked(if asked { "" } else { "! " }, &Message::plain(text), out);
    }

    fn write_screen(&self, out: &mut Vec<u8>) {
        let (page, caption) = (self.draw_page(), self.caption());
        let messages = self.message_lines(caption.as_deref());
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

    /// The whole screen for a terminal, and where its cursor goes. There is none
    /// while a result is on its way to the database.
    pub fn frame(&mut self) -> Option<(Grid, Point)> {
        if !self.window_fits() {
            return Some(self.too_small());
        } else if let State::Watching(watching) = &mut self.state {
            watching.fit(&self.viewport)?;
        }
        let mut grid = self.draw_page();
        // Asked after drawing, as another task's tick can end the run at any moment.
        if self.is_held() {
            return None;
        }
        let first = match (self.live_table(), &self.page) {
            _ if self.shows_scenery() => Foot::Prompt.first_row(&grid),
            (Some(_), None) => PAGE_ROWS,
            _ => (grid.rows_used() + 1).min(PAGE_ROWS),
        };
        let prompt_row = (first + 2).min(self.window.rows - 1);
        let caption = self.caption();
        let mut lines = self.message_lines(caption.as_deref());
        self.add_notice(&mut lines, prompt_row - first);
        if self.is_steering() {
            return Some(self.steering_frame(grid, &lines, first..prompt_row));
        }
        let room = prompt_row - first;
        lines.drain(..lines.len().saturating_sub(room));
        lines.resize(lines.len().max(room - 1), ("", Style::PLAIN));
        lines.push((self.hint(), Style::DIM));
        for (row, (line, style)) in (first..prompt_row).zip(lines) {
            grid.text(0, row, line, style);
        }
        let cursor = self.draw_input(self.prompt(), prompt_row, &mut grid);
        Some((grid, cursor))
    }

    /// The keys stand where the prompt would.
    fn steering_frame(
        &self,
        mut grid: Grid,
        lines: &[(&str, Style)],
        rows: Range<usize>,
    ) -> (Grid, Point) {
        let last = rows.end;
        // A picture that fills the window gives up its last rows.
        let spare = rows.len().saturating_sub(lines.len()) * usize::from(self.shows_scenery());
        for (row, &(line, style)) in rows.skip(spare).zip(lines) {
            grid.clear_row(row);
            grid.text(0, row, line, style);
        }
        let real_time = self
            .live_table()
            .and_then(|table| table.kind.game.about().real_time.as_ref());
        let col = grid.text(0, last, real_time.map_or("", |it| it.key_tips), Style::DIM);
        let more = match (&self.state, &self.seat) {
            (State::Battling(_), _) => "   q: leave",
            (_, Some(_)) => "   q: give up",
            (_, None) => "   p: pause   q: give up",
        };
        grid.text(col, last, more, Style::DIM);
        (grid, Point { col: 0, row: last })
    }

    pub fn window_fits(&self) -> bool {
        self.window.holds(MIN_WINDOW)
    }

    fn draw_page(&self) -> Grid {
        let Some(page) = &self.page else {
            return self.draw_state();
        };
        let mut grid = Grid::new(STANDARD);
        page.draw(&mut grid);
        if let Some(seat) = &self.seat {
            seat.draw_corner(&mut grid);
        }
        grid
    }

    fn draw_state(&self) -> Grid {
        let mut grid = Grid::new(STANDARD);
        let (seat, motion, viewport) = (self.seat.as_deref(), self.controls.motion, &self.viewport);
        match (&self.state, &self.pass) {
            (State::Playing(_) | State::Ended(_), _) if self.is_paused() => {
                seat.inspect(|seat| seat.draw_pause(&mut grid));
            }
            (State::Lobby, _) => _ = seat.inspect(|seat| seat.draw_lobby(self.mode, &mut grid)),
            (State::Welcome(welcome), _) => welcome.draw(&mut grid),
            (State::ChooseDifficulty(menu), Some(pass)) => menu.draw(pass, self.mode, &mut grid),
            (State::ChooseDifficulty(_), None) => {}
            (State::Playing(playing), _) => playing.draw(seat, motion, viewport, &mut grid),
            (State::Battling(battling), _) => battling.draw(motion, viewport, &mut grid),
            (State::Ended(ended), _) => ended.draw(seat, viewport, &mut grid),
            (State::Watching(watching), _) => grid.clone_from(&watching.picture),
            (State::Replaying(projector), _) => {
                replaying::draw(projector, self.mode, viewport, &mut grid)
            }
        }
        self.draw_motd(&mut grid);
        grid
    }

    /// Whether a tournament's pause hides the run.
    pub(super) fn is_paused(&self) -> bool {
        self.seat.as_ref().is_some_and(|seat| seat.is_paused())
    }

    /// The sentence that stays under the state's picture.
    pub(super) fn caption(&self) -> Option<Cow<'_, Message>> {
        match &self.state {
            State::Ended(ended) => Some(Cow::Borrowed(&ended.verdict)),
            State::Battling(battling) => battling.caption(),
            State::Watching(watching) => Some(Cow::Borrowed(&watching.caption)),
            State::Replaying(projector) => Some(Cow::Owned(projector.caption())),
            _ => None,
        }
    }

    fn message_lines<'a>(&'a self, caption: Option<&'a Message>) -> Vec<(&'a str, Style)> {
        let caption = caption.filter(|_| self.page.is_none());
        let messages = caption.into_iter().chain([&self.message]);
        messages
            .flat_map(|m| m.lines().map(|line| (line, m.style)))
            .collect()
    }

    /// What the keys do here.
    fn hint(&self) -> &'static str {
        match (&self.page, &self.state) {
            (Some(page), _) if page.turned(true).is_some() => {
                "The arrow keys turn the page. Press Enter to go back."
            }
            (Some(page), _) if page.is_secret() => "Press Enter to hide it.",
            (Some(_), _) => "Press Enter to go back.",
            (_, State::ChooseDifficulty(_)) => "Or choose with the arrow keys and Enter.",
            _ if self.is_paused() => "",
            (_, State::Lobby) if self.seat.as_ref().is_some_and(|seat| seat.can_play()) => {
                "Or just press Enter."
            }
            (_, State::Playing(playing)) => match playing.table.kind.is_real_time() {
                true if playing.table.visible(crate::hall::RunState::is_at_title) == Some(true) => {
                    "To go back, type: menu"
                }
                true => "Press Enter to go on.",
                false => playing.table.kind.game.about().key_tips,
            },
            (_, State::Battling(battling)) => battling.hint(),
            (_, State::Replaying(_)) => ReplayPlayer::KEYS,
            _ => "",
        }
    }

    fn draw_input(&self, prompt: &str, row: usize, grid: &mut Grid) -> Point {
        let cols = grid.size().cols.min(TEXT_COLS);
        let start = grid.text(0, row, prompt, Style::BOLD);
        let (text, offset) = self.editor.view(cols.saturating_sub(start));
        match self.state {
            // The next seat can read the screen.
            State::Welcome(Welcome::Key(_)) => {
                grid.fill(start, row, display_width(text), b'*', Style::PLAIN);
            }
            _ => _ = grid.text(start, row, text, Style::PLAIN),
        }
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

/// Ends the prompt's line first.
fn write_message(mark: &str, message: &Message, out: &mut Vec<u8>) {
    write_line("", out);
    write_marked(mark, message, out);
}

/// Writes a message with a mark before each line.
fn write_marked(mark: &str, message: &Message, out: &mut Vec<u8>) {
    for line in message.wrapped(TEXT_COLS - mark.len()) {
        out.extend_from_slice(mark.as_bytes());
        write_line(line, out);
    }
}
