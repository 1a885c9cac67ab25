//! Reading a class list, and the arguments about students that several commands share.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::Args;

use super::output::Format;
use super::table::write_table;
use crate::hall::Addresses;
use crate::hall::tournament::SeatSlip;
use crate::roster::{self, Dialect, FirstRow, Hints, Import, NameOrder};
use crate::screen::count;
use crate::store::Correction;
use crate::text::{encoding_named, parse_index, parse_number, parse_whole};

#[derive(Args)]
pub struct ListArgs {
    /// The class list: CSV, TSV, .xlsx, .xls, .ods, or one name on each line. With -, standard input
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The column with the names, by header, number or letter; twice for first and last name
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    name_column: Vec<String>,
    /// The workbook's sheet with the class
    #[arg(long, requires = "roster")]
    sheet: Option<String>,
    /// The encoding of a text file, like windows-1254 or shift_jis, if the guess is wrong
    #[arg(long, value_parser = encoding, requires = "roster")]
    encoding: Option<String>,
    /// What the list's first row is
    #[arg(long, value_name = "WHAT", requires = "roster")]
    first_row: Option<FirstRow>,
    /// Which name the class sees first, where the list tells the two apart
    #[arg(long, value_name = "ORDER", requires = "roster")]
    name_order: Option<NameOrder>,
    /// Show a student under another name, like 3="Robin Quill". The number is theirs in a dry run
    #[arg(long, value_name = "SEAT=NAME", value_parser = renaming, requires = "roster")]
    rename: Vec<(usize, String)>,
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

pub fn whole<T: FromStr>(typed: &str) -> Result<T, &'static str> {
    parse_whole(typed).ok_or("expected a whole number, like 3")
}

fn encoding(label: &str) -> Result<String, &'static str> {
    let known = encoding_named(label).map(|it| it.name().into());
    known.ok_or("expected an encoding, like utf-8, windows-1250, gbk or shift_jis")
}

/// Gives the student's index, from 0.
fn renaming(typed: &str) -> Result<(usize, String), &'static str> {
    let parts = typed.split_once('=');
    let read = parts.and_then(|(seat, name)| Some((parse_index(seat)?, name.into())));
    read.ok_or("expected a seat's number and a name, like 3=\"Robin Quill\"")
}

impl ListArgs {
    /// `None` if no list was named.
    pub fn read(&self) -> Result<Option<Import>> {
        let hints = Hints {
            name_columns: self.name_column.clone(),
            sheet: self.sheet.clone(),
            encoding: self.encoding.clone(),
            first_row: self.first_row,
            name_order: self.name_order,
        };
        let read = |file: &Path| {
            let import = read(file, &hints);
            let mut import =
                import.with_context(|| format!("cannot use the roster {}", file.display()))?;
            for (student, name) in &self.rename {
                import
                    .roster
                    .rename(*student, name)
                    .context("cannot use --rename")?;
            }
            Ok(import)
        };
        self.roster.as_deref().map(read).transpose()
    }
}

fn read(file: &Path, hints: &Hints) -> Result<Import> {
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
