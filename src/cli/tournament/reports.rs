//! The commands that print what a tournament holds.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{CommandLine, how_to_join, write_table};
use crate::cli::{complain, write_json};
use crate::config::Config;
use crate::hall::tournament::{
    Listing, Placing, SeatSlip, Stage, StudentStatus, TournamentReply, is_full_marks,
};
use crate::host::HostCommand;
use crate::host::commands::{Gradebook, ListTournaments, Report, Seats, Standings, Status};
use crate::screen::countdown;
use crate::store;

pub fn list(config: &Config, out: &mut impl Write) -> Result<()> {
    let all = match store::exists(&config.data)? {
        true => ListTournaments.run(config)?,
        false => Vec::new(),
    };
    if all.is_empty() {
        return Ok(writeln!(out, "No tournaments yet.")?);
    }
    let row = |one: &Listing| {
        let state = one.headline.to_string();
        vec![one.name.clone(), one.seats.to_string(), state]
    };
    let rows = all.iter().map(row);
    Ok(write_table(&["Name", "Seats ", "State"], rows, out)?)
}

pub fn seats(name: String, csv: bool, config: &Config, out: &mut impl Write) -> Result<()> {
    let (listing, slips) = Seats { name }.run(config)?;
    if csv {
        return Ok(SeatSlip::sheet(slips).write_csv(out)?);
    }
    let row = |slip: SeatSlip| vec![slip.seat.to_string(), slip.name, slip.code, slip.id];
    let rows = slips.into_iter().map(row);
    write_table(&["Seat ", "Name", "Code", "ID"], rows, out)?;
    Ok(writeln!(out, "\n{}", how_to_join(&listing))?)
}

pub fn status(name: String, json: bool, config: &Config, out: &mut impl Write) -> Result<()> {
    let status = Status { name }.run(config)?;
    if json {
        return Ok(write_json(&status, out)?);
    }
    let listing = &status.listing;
    writeln!(out, "{}: {}.", listing.name, listing.headline)?;
    if listing.headline.stage == Stage::Waiting {
        writeln!(out, "{}", how_to_join(listing))?;
    }
    if status.break_ms.is_some() && listing.headline.stage != Stage::Ended {
        let setting = TournamentReply::BreakSet(status.break_ms.map(Duration::from_millis));
        writeln!(out, "{}", setting.text::<CommandLine>())?;
    }
    if listing.headline.frozen {
        writeln!(out, "The class sees frozen standings.")?;
    }
    let counts = status.counts();
    let tally = counts.map(|(state, number)| format!("{number} {}", state.name()));
    writeln!(out, "{}\n", tally.join(", "))?;
    let row = |student: &StudentStatus| {
        let cells = [
            Some(student.seat.to_string()),
            Some(student.name.clone()),
            Some(student.state.name().into()),
            student.moves.map(|moves| moves.to_string()),
            student.left_ms.map(Duration::from_millis).map(countdown),
            student.points.map(|points| points.to_string()),
            student.run.clone(),
            Some(student.notes()),
        ];
        cells.map(Option::unwrap_or_default).into()
    };
    let rows = status.students.iter().map(row);
    let titles = [
        "Seat ", "Name", "State", "Moves ", "Left ", "Points ", "Run ", "Notes",
    ];
    Ok(write_table(&titles, rows, out)?)
}

pub fn standings(
    name: String,
    csv: bool,
    json: bool,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    let (listing, standings) = Standings { name }.run(config)?;
    if json {
        let rows: Value = standings.rows.iter().map(Placing::to_json).collect();
        return Ok(write_json(&rows, out)?);
    } else if csv {
        return Ok(standings.sheet().write_csv(out)?);
    }
    writeln!(out, "{}: {}.\n", listing.name, listing.headline)?;
    let opened = listing.headline.round;
    let rounds: Vec<_> = (1..=opened).map(|round| format!("R{round} ")).collect();
    let lead = ["Rank ", "Name", "Seat ", "Total "].into_iter();
    let titles: Vec<_> = lead.chain(rounds.iter().map(String::as_str)).collect();
    let row = |row: &Placing| {
        let shown = |score: &Option<f64>| score.map_or("-".into(), |score| format!("{score:.2}"));
        let total = shown(&row.present.then_some(row.total));
        let (rank, seat) = (row.rank.to_string(), row.seat.to_string());
        let mut cells = vec![rank, row.name.clone(), seat, total];
        cells.extend(row.scores[..opened].iter().map(shown));
        cells
    };
    let rows = standings.rows.iter().map(row);
    Ok(write_table(&titles, rows, out)?)
}

pub fn report(name: String, csv: bool, config: &Config, out: &mut impl Write) -> Result<()> {
    let (listing, report) = Report { name }.run(config)?;
    if csv {
        return Ok(report.sheet().write_csv(out)?);
    }
    writeln!(out, "{}: {}.\n", listing.name, listing.headline)?;
    let rows = report.rows.iter().map(|row| {
        let student = [row.seat.to_string(), row.name.clone()];
        student.into_iter().chain(row.figures()).collect()
    });
    let titles = [
        "Seat ", "Name", "Round ", "Points ", "Steps ", "Guesses ", "Hints ",
    ];
    write_table(&titles, rows, out)?;
    if !report.missed.is_empty() {
        let rows = report.missed.iter().map(|it| {
            let figures = [it.times, it.students, it.skill.lesson()].map(|it| it.to_string());
            [it.skill.title().into()]
                .into_iter()
                .chain(figures)
                .collect()
        });
        writeln!(out)?;
        write_table(
            &["Missed deduction", "Times ", "Students ", "Lesson "],
            rows,
            out,
        )?;
    }
    Ok(writeln!(out, "\n{}", report.advice())?)
}

pub fn gradebook(
    name: String,
    out_of: Option<f64>,
    xlsx: Option<&Path>,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    let is_valid = out_of.is_none_or(is_full_marks);
    ensure!(is_valid, "--out-of is a number above 0, up to a million");
    let (listing, sheet) = Gradebook { name, out_of }.run(config)?;
    if !listing.headline.is_final() {
        complain(&format!("these marks are not final. {}.", listing.headline));
    }
    let Some(file) = xlsx else {
        return Ok(sheet.write_csv(out)?);
    };
    let shown = file.display();
    std::fs::write(file, sheet.to_xlsx()?).with_context(|| format!("cannot write {shown}"))?;
    Ok(writeln!(out, "Wrote {shown}.")?)
}
