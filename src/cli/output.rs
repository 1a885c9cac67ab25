//! How a command gives a table: for the terminal, as CSV or as a workbook.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::complain;
use super::table::write_table;
use crate::roster::{Cell, Dialect, Export, GradebookOptions, Sheet, System, is_full_marks};
use crate::screen::capitalised;

#[derive(Args)]
#[group(id = "format", multiple = false)]
pub struct Format {
    /// Print plain CSV
    #[arg(long)]
    csv: bool,
    /// Print CSV for Excel: with a byte-order mark, and the list's own separator and decimal mark
    #[arg(long)]
    excel: bool,
    /// Write an Excel workbook instead
    #[arg(long, value_name = "FILE")]
    xlsx: Option<PathBuf>,
}

#[derive(Args)]
pub struct GradebookArgs {
    /// Scale the marks so that full marks are N [default: 100, but in a tournament's plain gradebook 100 for each round]
    #[arg(long, value_name = "N", value_parser = super::class_list::number)]
    out_of: Option<f64>,
    /// Print only what this system imports: canvas, moodle, brightspace or blackboard
    #[arg(long = "for", value_name = "SYSTEM", value_parser = system, conflicts_with_all = ["excel", "xlsx"])]
    system: Option<System>,
    /// Name the one column of marks, which may be an assignment that the system has already
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    #[command(flatten)]
    format: Format,
}

fn system(typed: &str) -> Result<System, String> {
    System::named(typed)
        .ok_or_else(|| format!("choose from {}", System::ALL.map(System::name).join(", ")))
}

impl Format {
    pub fn is_for_terminal(&self) -> bool {
        !self.csv && !self.excel && self.xlsx.is_none()
    }

    /// Writes plain CSV unless another format was asked for. `excel` gives the dialect for Excel.
    pub fn write(
        &self,
        sheet: &Sheet,
        excel: impl FnOnce() -> Result<Dialect>,
        out: &mut impl Write,
    ) -> Result<()> {
        match &self.xlsx {
            Some(file) => write_file(file, &sheet.to_xlsx()?, out),
            None if self.excel => Ok(sheet.write_csv(excel()?, out)?),
            None => Ok(sheet.write_csv(Dialect::default(), out)?),
        }
    }

    /// Like [`Self::write`], but unless a format was asked for, prints columns.
    pub fn show(
        &self,
        sheet: &Sheet,
        excel: impl FnOnce() -> Result<Dialect>,
        out: &mut impl Write,
    ) -> Result<()> {
        if !self.is_for_terminal() {
            return self.write(sheet, excel, out);
        }
        let (header, rows) = (&sheet.0[0], &sheet.0[1..]);
        let titles = Vec::from_iter(header.iter().enumerate().map(|(column, title)| {
            let has_numbers = rows.iter().any(|row| !matches!(row[column], Cell::Text(_)));
            capitalised(&title.shown()) + if has_numbers { " " } else { "" }
        }));
        let rows = rows
            .iter()
            .map(|row| row.iter().map(|cell| cell.shown().into()).collect());
        Ok(write_table(
            &Vec::from_iter(titles.iter().map(String::as_str)),
            rows,
            out,
        )?)
    }
}

impl GradebookArgs {
    pub fn options(&self) -> Result<GradebookOptions> {
        let is_valid = self.out_of.is_none_or(is_full_marks);
        ensure!(is_valid, "--out-of is a number above 0, up to a million");
        Ok(GradebookOptions {
            out_of: self.out_of,
            system: self.system,
            column: self.column.clone(),
        })
    }

    /// The notes go to standard error, so that the output is only the file.
    pub fn write(&self, export: &Export, out: &mut impl Write) -> Result<()> {
        export.notes.iter().for_each(|note| complain(note));
        if let Some(source) = export.source.filter(|_| self.system.is_none()) {
            complain(&format!(
                "do not upload this file to {}: its copy of the old columns would overwrite what has been entered since. For an upload, add --for {}",
                source.title(),
                source.name()
            ));
        }
        self.format.write(&export.sheet, || Ok(export.excel), out)
    }
}

pub fn write_file(file: &Path, bytes: &[u8], out: &mut impl Write) -> Result<()> {
    let shown = file.display();
    std::fs::write(file, bytes).with_context(|| format!("cannot write {shown}"))?;
    Ok(writeln!(out, "Wrote {shown}.")?)
}
