//! Reading a class list, and the arguments about students that several commands share.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::output::Format;
use super::table::write_table;
use crate::hall::Addresses;
use crate::hall::tournament::SeatSlip;
use crate::roster::{self, Dialect, Hints, Import};
use crate::screen::count;
use crate::store::Correction;
use crate::util::parse_number;

#[derive(Args)]
pub struct ListArgs {
    /// The class list: CSV, TSV, .xlsx, or one name on each line. With -, standard input
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The column with the names, by header, number or letter; twice for first and last name
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    name_column: Vec<String>,
    /// The workbook's sheet with the class
    #[arg(long, requires = "roster")]
    sheet: Option<String>,
}

#[derive(Args)]
pub struct Details {
    /// The student's ID in the school's system
    #[arg(long)]
    id: Option<String>,
    #[arg(long)]
    email: Option<String>,
}

#[derive(Args)]
pub struct MarkArgs {
    /// Out of 100
    #[arg(value_parser = number, required_unless_present = "undo", requires = "reason")]
    pub mark: Option<f64>,
    /// Why. The student sees this
    #[arg(long)]
    pub reason: Option<String>,
    /// Let the student's runs count again
    #[arg(long, conflicts_with_all = ["mark", "reason"])]
    undo: bool,
}

impl Details {
    pub fn with_name(self, name: Option<String>) -> Correction {
        Correction {
            name,
            id: self.id,
            email: self.email,
        }
    }
}

/// A percentage may have its sign.
pub fn number(typed: &str) -> Result<f64, &'static str> {
    parse_number(typed.trim_end_matches('%')).ok_or("expected a number, like 20 or 12.5")
}

impl ListArgs {
    /// `None` if no list was named.
    pub fn read(&self) -> Result<Option<Import>> {
        let hints = Hints {
            name_columns: &self.name_column,
            sheet: self.sheet.as_deref(),
        };
        let read = |file: &Path| {
            read(file, hints).with_context(|| format!("cannot use the roster {}", file.display()))
        };
        self.roster.as_deref().map(read).transpose()
    }
}

fn read(file: &Path, hints: Hints<'_>) -> Result<Import> {
    let source: Box<dyn Read> = match file == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(file)?),
    };
    let mut bytes = Vec::new();
    let mut bounded = source.take(roster::MAX_BYTES as u64 + 1);
    bounded.read_to_end(&mut bytes)?;
    roster::Worker::spawn()?.read(&bytes, hints)
}

pub fn write_notes(import: &Import, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "The roster has {}.",
        count(import.roster.students().count(), "student")
    )?;
    import
        .notes
        .iter()
        .try_for_each(|note| writeln!(out, "{note}"))
}

pub fn write_import(import: &Import, out: &mut impl Write) -> io::Result<()> {
    write_notes(import, out)?;
    let seats = (1_usize..)
        .zip(import.roster.students_with_school_ids())
        .zip(import.roster.namesakes());
    let rows = seats.map(|((seat, (name, id)), namesake)| {
        let note = namesake.map(|other| format!("the same name as seat {other}"));
        let note = note.unwrap_or_default();
        vec![seat.to_string(), name.to_string(), id.into(), note]
    });
    writeln!(out)?;
    write_table(&["Seat ", "Name", "ID", ""], rows, out)?;
    writeln!(out)
}

/// `footer` follows the table for the terminal.
pub fn write_slips(
    slips: Vec<SeatSlip>,
    footer: &str,
    format: &Format,
    excel: impl FnOnce() -> Result<Dialect>,
    out: &mut impl Write,
) -> Result<()> {
    if !format.is_for_terminal() {
        return format.write(&SeatSlip::sheet(&slips), excel, out);
    }
    let row = |slip: SeatSlip| vec![slip.seat.to_string(), slip.name, slip.code, slip.id];
    write_table(
        &["Seat ", "Name", "Code", "ID"],
        slips.into_iter().map(row),
        out,
    )?;
    Ok(writeln!(out, "\n{footer}")?)
}

/// With no `code`, each student has their own.
pub fn how_to_join(addresses: Option<&Addresses>, code: Option<&str>) -> String {
    let code = code.unwrap_or("THEIR-CODE");
    let Some(addresses) = addresses else {
        return format!("Once a server runs, students connect and type: join {code}");
    };
    let or = addresses
        .site()
        .map_or(String::new(), |site| format!(" or open {site}"));
    format!(
        "Students connect with `{}`{or}, and type: join {code}",
        addresses.command("telnet")
    )
}

/// A name as one word of a command.
pub fn shell_word(name: &str) -> String {
    if name.contains(' ') {
        format!("\"{name}\"")
    } else {
        name.into()
    }
}
