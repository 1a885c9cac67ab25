//! A modelled student, who knows only what the screen shows.

use std::collections::VecDeque;

use anyhow::{Context, Result};

use crate::line::Line;

const ROWS: usize = 20;
const COLS: usize = 50;
pub const EXIT: usize = ROWS * COLS - 1;

#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing,
    Safe,
    Boom,
}

/// How a student chooses the next step.
#[derive(Clone, Copy)]
pub enum Style {
    /// Reads one clue at a time, but at this share of new clues steps on without thinking.
    Careless(f64),
    /// Steps only next to a walked 0, and gives up when that is over.
    ZerosOnly,
}

pub struct Student {
    style: Style,
    at: usize,
    counts: Vec<Option<usize>>,
    known: Vec<Known>,
    /// The walked cells that still count an unknown one.
    unread: Vec<usize>,
    is_at_new_clue: bool,
}

fn around(cell: usize) -> impl Iterator<Item = usize> + Clone {
    let span = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
    let rows = span(cell / COLS, ROWS);
    let block = rows.flat_map(move |row| span(cell % COLS, COLS).map(move |col| row * COLS + col));
    block.filter(move |&other| other != cell)
}

fn beside(cell: usize) -> impl Iterator<Item = usize> {
    around(cell).filter(move |other| other / COLS == cell / COLS || other % COLS == cell % COLS)
}

pub fn distance_to_exit(cell: usize) -> usize {
    ROWS - 1 - cell / COLS + COLS - 1 - cell % COLS
}

/// The number after `label: ` on the last screen.
pub fn figure(line: &Line, label: &str) -> Result<usize> {
    let (_, rest) = (line.screen().rsplit_once(&format!("{label}: ")))
        .with_context(|| line.screen().to_owned())?;
    Ok(rest.split_whitespace().next().unwrap_or("").parse()?)
}

pub fn place(line: &Line) -> Result<usize> {
    Ok((figure(line, "Row")? - 1) * COLS + figure(line, "Column")? - 1)
}

pub fn is_playing(line: &Line) -> bool {
    line.screen().ends_with("Move> ")
}

/// Plays the run on the screen to its end, and returns its points and the lines that it took.
pub async fn play(line: &mut Line, style: Style) -> Result<(usize, usize)> {
    let mut student = Student {
        style,
        at: 0,
        counts: vec![None; ROWS * COLS],
        known: vec![Known::Nothing; ROWS * COLS],
        unread: Vec::new(),
        is_at_new_clue: false,
    };
    let mut lines = 0;
    while is_playing(line) {
        student.read(line)?;
        let next = student.choose().map_or("resign".into(), |cell| {
            format!("go {} {}", cell / COLS + 1, cell % COLS + 1)
        });
        line.ask(&(next + "\n"), "> ").await?;
        lines += 1;
    }
    Ok((figure(line, "Points")?, lines))
}

impl Student {
    fn read(&mut self, line: &Line) -> Result<()> {
        self.at = place(line)?;
        let near = figure(line, "Near")?;
        self.is_at_new_clue = near > 0 && self.counts[self.at].is_none();
        let rows = line
            .screen()
            .lines()
            .filter_map(|row| row.strip_prefix('|'));
        // A move may have crossed new zeros on its way.
        for (cell, symbol) in rows.flat_map(|row| row.bytes().take(COLS)).enumerate() {
            if self.counts[cell].is_none() && (symbol == b'.' || cell == self.at) {
                let is_hit = cell == self.at && line.screen().contains("BOOM!");
                self.counts[cell] = Some(if cell == self.at { near } else { 0 });
                self.known[cell] = if is_hit { Known::Boom } else { Known::Safe };
                self.unread.push(cell);
            }
        }
        self.known[EXIT] = Known::Safe;
        while self.deduce() {}
        Ok(())
    }

    fn deduce(&mut self) -> bool {
        let before = self.unread.len();
        self.unread.retain(|&clue| {
            let have = |what: Known| around(clue).filter(|&it| self.known[it] == what).count();
            let count = self.counts[clue].unwrap_or(0);
            let settled = match (count - have(Known::Boom), self.style) {
                (_, Style::ZerosOnly) if count > 0 => return true,
                (0, _) => Known::Safe,
                (missing, _) if missing == have(Known::Nothing) => Known::Boom,
                _ => return true,
            };
            for cell in around(clue) {
                if self.known[cell] == Known::Nothing {
                    self.known[cell] = settled;
                }
            }
            false
        });
        self.unread.len() < before
    }

    fn choose(&self) -> Option<usize> {
        let is_new = |cell: &usize| self.counts[*cell].is_none();
        if let Style::Careless(share) = self.style
            && self.is_at_new_clue
            && rand::random_bool(share)
        {
            let onward = beside(self.at)
                .filter(|&cell| cell > self.at)
                .filter(is_new);
            if let cells @ [_, ..] = &Vec::from_iter(onward)[..] {
                return Some(cells[rand::random_range(0..cells.len())]);
            }
        }
        let (mut seen, mut queue) = (vec![false; ROWS * COLS], VecDeque::from([(self.at, 1)]));
        let mut best = None;
        while let Some((from, way)) = queue.pop_front() {
            for cell in beside(from).filter(|&cell| !std::mem::replace(&mut seen[cell], true)) {
                let option = (way + 3 * distance_to_exit(cell), cell);
                if !is_new(&cell) {
                    queue.push_back((cell, way + 1));
                } else if self.known[cell] == Known::Safe && best.is_none_or(|it| option < it) {
                    best = Some(option);
                }
            }
        }
        best.map(|(_, cell)| cell)
    }
}
