//! The commands that print what a tournament holds.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use super::{CommandLine, how_to_join, write_table};
use crate::cli::class_list::write_slips;
use crate::cli::output::{Format, GradebookArgs};
use crate::cli::{complain, write_json};
use crate::config::Config;
use crate::hall::class::LoggedChange;
use crate::hall::tournament::{Listing, Placing, Stage, StudentStatus, TournamentReply};
use crate::host::HostCommand;
use crate::host::commands::{
    Gradebook, ListTournaments, Report, Rounds, Seats, Standings, Status, TournamentDialect,
    TournamentLog,
};
use crate::roster::Dialect;
use crate::screen::countdown;
use crate::store::{self, Visibility};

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

/// Asks for the CSV dialect of the tournament's list once that is needed.
fn dialect(listing: &Listing, config: &Config) -> impl FnOnce() -> Result<Dialect> {
    move || {
        TournamentDialect {
            name: listing.name.clone(),
        }
        .run(config)
    }
}

pub fn seats(name: String, format: &Format, config: &Config, out: &mut impl Write) -> Result<()> {
    let (listing, slips) = Seats { name }.run(config)?;
    write_slips(
        slips,
        &how_to_join(&listing),
        format,
        dialect(&listing, config),
        out,
    )
}

pub fn rounds(name: String, config: &Config, out: &mut impl Write) -> Result<()> {
    let (Listing { headline, .. }, rounds) = Rounds { name }.run(config)?;
    let rows = (1..).zip(rounds).map(|(number, round)| {
        let state = match number {
            _ if number == headline.round && headline.stage == Stage::Open => "open",
            _ if number <= headline.round => "played",
            _ => "",
        };
        vec![
            number.to_string(),
            round.kind.to_string(),
            countdown(round.length),
            state.into(),
        ]
    });
    Ok(write_table(&["Round ", "Game", "Length ", ""], rows, out)?)
}

pub fn log(name: String, format: &Format, config: &Config, out: &mut impl Write) -> Result<()> {
    let log = TournamentLog { name: name.clone() }.run(config)?;
    format.show(
        &LoggedChange::sheet(&log),
        || TournamentDialect { name }.run(config),
        out,
    )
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
    if listing.visibility != Visibility::All {
        writeln!(out, "{}.", listing.visibility.sentence())?;
    }
    if status.added_ms > 0 {
        writeln!(
            out,
            "Everybody has been given {} more in this round.",
            countdown(Duration::from_millis(status.added_ms))
        )?;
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
    format: &Format,
    json: bool,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    let (listing, standings) = Standings { name }.run(config)?;
    if json {
        let rows: Value = standings.rows.iter().map(Placing::to_json).collect();
        return Ok(write_json(&rows, out)?);
    } else if !format.is_for_terminal() {
        return format.write(&standings.sheet(), dialect(&listing, config), out);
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

pub fn report(name: String, format: &Format, config: &Config, out: &mut impl Write) -> Result<()> {
    let (listing, report) = Report { name }.run(config)?;
    if !format.is_for_terminal() {
        return format.write(&report.sheet(), dialect(&listing, config), out);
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
    args: &GradebookArgs,
    config: &Config,
    out: &mut impl Write,
) -> Result<()> {
    let (listing, export) = Gradebook {
        name,
        options: args.options()?,
    }
    .run(config)?;
    if let Some(why) = listing.why_not_final() {
        complain(&format!("these marks are not final. {why}."));
    }
    args.write(&export, out)
}
