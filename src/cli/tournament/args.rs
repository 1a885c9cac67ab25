//! The arguments of `boomhall tournament`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand};

use crate::hall::tournament::parse_minutes;

#[derive(Subcommand)]
pub enum TournamentSubcommand {
    /// Make a tournament, from a class list or with one join code for the class
    Create(Create),
    /// List the tournaments
    List,
    /// Print each student's seat code
    Seats {
        name: String,
        /// Print CSV with the columns name, code, seat and id
        #[arg(long)]
        csv: bool,
    },
    /// Open round 1
    Start { name: String },
    /// Stop the clock and hide the maps
    Pause { name: String },
    /// Go on after a pause or a restart
    Resume { name: String },
    /// Close the round, and open the following one
    Next { name: String },
    /// End every run where it stands, and the tournament with them
    End { name: String },
    /// Give the open round more time
    AddTime {
        name: String,
        /// Like 2, 0.5 or 90s
        #[arg(value_parser = parse_minutes)]
        minutes: Duration,
        /// Only for this student: a name, a word of one, or a seat's number
        #[arg(long)]
        student: Option<String>,
        /// In every round, and not only the open one
        #[arg(long, requires = "student")]
        every_round: bool,
    },
    /// Let rounds follow by themselves
    Auto {
        name: String,
        /// The break between rounds, like 1 or 30s
        #[arg(long = "break", value_name = "MINUTES", default_value = "30s", value_parser = parse_minutes)]
        rest: Duration,
        /// Wait for `next` again
        #[arg(long, conflicts_with = "rest")]
        off: bool,
    },
    /// Give a late student a seat, and print its code
    Admit { name: String, student: String },
    /// Print a new code for a student, or with none for the class; the old one stops working
    ResetCode {
        name: String,
        student: Option<String>,
    },
    /// Close the class's join code before the start; `reset-code` opens a new one
    CloseCode { name: String },
    /// Close the join code, and remove the seats made with it that are not connected and have not played
    ClearSeats {
        name: String,
        /// Clear this seat and all later ones instead, also where the student is connected
        #[arg(long, value_name = "SEAT")]
        from: Option<usize>,
    },
    /// Change the name that a student is shown with
    Rename {
        name: String,
        student: String,
        new: String,
    },
    /// Take a student out of the tournament
    Remove { name: String, student: String },
    /// Undo `remove` or `clear-seats` for one student
    Restore { name: String, student: String },
    /// Grant a student another attempt, on a new map and with a clock of its own
    MakeUp {
        name: String,
        student: String,
        /// The round's number [default: the one opened last]
        #[arg(long)]
        round: Option<usize>,
    },
    /// Keep the standings that the class sees as they are now
    Freeze { name: String },
    /// Show the class the true standings again
    Reveal { name: String },
    /// Show who is absent, playing and done
    Status {
        name: String,
        #[arg(long)]
        json: bool,
    },
    /// Show the live standings on the whole screen, for a projector
    Board { name: String },
    /// Print the link to the same as a web page
    Projector { name: String },
    /// Follow a student's run
    Watch { name: String, student: String },
    /// Print the true standings, frozen or not
    Standings {
        name: String,
        /// Print CSV with the columns rank, name, total, round1 and so on
        #[arg(long)]
        csv: bool,
        #[arg(long, conflicts_with = "csv")]
        json: bool,
    },
    /// Print each student's guesses and hints, and the kind of deduction that the class missed most
    Report {
        name: String,
        /// Print CSV with the columns name, round, points, steps, guesses and hints
        #[arg(long)]
        csv: bool,
    },
    /// Print the roster as CSV, with a last column for the score
    Gradebook {
        name: String,
        /// Scale the score so that full marks are N [default: 100 for each round]
        #[arg(long, value_name = "N")]
        out_of: Option<f64>,
        /// Write an Excel workbook instead
        #[arg(long, value_name = "FILE")]
        xlsx: Option<PathBuf>,
    },
    /// Delete a tournament with its roster and all its runs
    Delete {
        name: String,
        /// Do not ask first. Without a terminal, nothing is asked anyway
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Create {
    pub name: String,
    /// The class list: CSV, TSV, .xlsx, or one name on each line. With -, standard input
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// The column with the names, by header, number or letter; twice for first and last name
    #[arg(long, value_name = "COLUMN", requires = "roster")]
    pub name_column: Vec<String>,
    /// The workbook's sheet with the class
    #[arg(long, requires = "roster")]
    pub sheet: Option<String>,
    /// A round; may be repeated. For marks, use boom:intermediate:logic:6 [default: five of boom:intermediate:clues:5]
    #[arg(long, value_name = "GAME:DIFFICULTY[:VARIANT]:MINUTES")]
    pub round: Vec<String>,
    /// Give everybody the same map in a round
    #[arg(long)]
    pub same_map: bool,
    /// Make it a bot contest, in which `mode json` is open
    #[arg(long)]
    pub bots: bool,
    /// Only print what was understood
    #[arg(long)]
    pub dry_run: bool,
}
