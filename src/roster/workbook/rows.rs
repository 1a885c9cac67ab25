//! Collects a sheet's cells into rows, within the limits.

use anyhow::{Context, Result};

use crate::roster::{Line, check_limits, clean};

/// A cell's row and column, from 0.
pub type Position = (usize, usize);

pub struct Rows<'a> {
    pub lines: Vec<Line>,
    /// How many hidden rows had text.
    pub left_out: usize,
    last_left_out: Option<usize>,
    /// The bytes of text that the workbook may still have.
    budget: &'a mut usize,
}

impl<'a> Rows<'a> {
    pub fn new(budget: &'a mut usize) -> Self {
        Self {
            lines: Vec::new(),
            left_out: 0,
            last_left_out: None,
            budget,
        }
    }

    /// Takes the cells in the order of their rows.
    pub fn add(&mut self, (row, column): Position, text: &str, is_hidden: bool) -> Result<()> {
        // One long blank string can be shared by every cell, so blanks count too.
        self.spend(text.len())?;
        let text = clean(text);
        if text.trim().is_empty() {
            return Ok(());
        } else if is_hidden {
            self.left_out += usize::from(self.last_left_out.replace(row) != Some(row));
            return Ok(());
        }
        let number = row.saturating_add(1);
        if self.lines.last().is_none_or(|line| line.number != number) {
            let cells = Vec::new();
            self.lines.push(Line { number, cells });
        }
        let last = self.lines.len() - 1;
        check_limits(last, number, column)?;
        self.spend(column.saturating_sub(self.lines[last].cells.len()) + 1)?;
        let cells = &mut self.lines[last].cells;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        let left = self.budget.checked_sub(bytes);
        *self.budget = left.context("it has more than 4 MiB of text")?;
        Ok(())
    }
}
