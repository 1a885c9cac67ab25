//! The commands that print what a class holds.

use std::io::Write;

use anyhow::Result;

use super::dialect;
use crate::cli::output::Format;
use crate::cli::table::write_table;
use crate::cli::write_json;
use crate::config::Config;
use crate::host::HostCommand;
use crate::host::commands::{ClassOverview, ListClasses, ReportCard};
use crate::screen::count;
use crate::store;

pub fn list(config: &Config, out: &mut impl Write) -> Result<()> {
    let all = if store::exists(&config.data)? {
        ListClasses.run(config)?
    } else {
        Vec::new()
    };
    if all.is_empty() {
        return Ok(writeln!(out, "No classes yet.")?);
    }
    let rows = all.into_iter().map(|class| {
        let state = if class.archived { "archived" } else { "" };
        vec![
            class.name,
            class.students.to_string(),
            class.activities.to_string(),
            class.teachers.join(", "),
            state.into(),
        ]
    });
    Ok(write_table(
        &["Name", "Students ", "Activities ", "Teachers", ""],
        rows,
        out,
    )?)
}

pub fn status(
    name: String,
    format: &Format,
    json: bool,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    let overview = ClassOverview { name: name.clone() }.run(config)?;
    if json {
        return Ok(write_json(&overview, out)?);
    } else if format.is_for_terminal() {
        let (class, archived) = (
            &overview.class,
            if overview.class.archived {
                " It is archived."
            } else {
                ""
            },
        );
        writeln!(
            out,
            "{} has {}. Its times are for {}.{archived}\n",
            class.name,
            count(class.students, "student"),
            class.zone
        )?;
        let rows = overview.activities.iter().map(|it| {
            vec![
                it.name.clone(),
                it.kind.name().into(),
                it.weight.to_string(),
                it.summary.clone(),
            ]
        });
        if rows.len() > 0 {
            write_table(&["Activity", "Kind", "Weight ", "State"], rows, out)?;
            writeln!(out)?;
        }
    }
    format.show(&overview.sheet(), dialect(name, config), out)
}

pub fn marks(name: String, student: String, config: &Config, out: &mut impl Write) -> Result<()> {
    let card = ReportCard { name, student }.run(config)?;
    for entry in &card.entries {
        writeln!(out, "{}: {}", entry.name, entry.shown_score())?;
        entry
            .how
            .iter()
            .try_for_each(|sentence| writeln!(out, "  {sentence}"))?;
        entry
            .parts
            .iter()
            .try_for_each(|part| writeln!(out, "{part}"))?;
        writeln!(out)?;
    }
    let total = card.total.map_or("no total yet".into(), |total| {
        format!("a total of {total:.2}")
    });
    Ok(writeln!(
        out,
        "{} (seat {}) has {total}. It is the weighted mean of the marks that count.",
        card.student, card.seat
    )?)
}
