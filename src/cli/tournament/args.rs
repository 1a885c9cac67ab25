//! The arguments of `boomhall tournament`.

use std::time::Duration;

use clap::{Args, Subcommand};

use crate::cli::class_list::{Details, ListArgs, MarkArgs, whole};
use crate::cli::output::{Format, GradebookArgs};
use crate::hall::tournament::parse_minutes;
use crate::store::Visibility;

#[derive(Subcommand)]
pub enum TournamentSubcommand {
    /// Make a tournament, for a class, from a list, or with one join code
    Create(Create),
    /// List the tournaments
    List,
    /// Print each student's seat code
    Seats {
        name: String,
        #[command(flatten)]
        format: Format,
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
    /// Take back the time that `add-time` gave
    TakeTime {
        name: String,
        /// What this student was given, and not everybody
        #[arg(long)]
        student: Option<String>,
        /// What they were given for every round
        #[arg(long, requires = "student")]
        every_round: bool,
    },
    /// Leave the open round only this much time
    Shorten {
        name: String,
        /// From now, like 5, 0.5 or 90s
        #[arg(value_parser = parse_minutes)]
        minutes: Duration,
    },
    /// List the rounds
    Rounds { name: String },
    /// Change a round that has not opened
    EditRound {
        name: String,
        #[arg(value_parser = whole::<usize>)]
        round: usize,
        /// Its length alone, or all of it
        #[arg(value_name = "MINUTES|GAME:DIFFICULTY[:VARIANT]:MINUTES")]
        new: String,
    },
    /// Add a round
    AddRound {
        name: String,
        #[arg(value_name = "GAME:DIFFICULTY[:VARIANT]:MINUTES")]
        new: String,
        /// The number that it gets [default: after the last]
        #[arg(long, value_name = "ROUND", value_parser = whole::<usize>)]
        at: Option<usize>,
    },
    /// Remove a round that has not opened
    RemoveRound { name: String, round: usize },
    /// Give a round that has not opened another place
    MoveRound {
        name: String,
        #[arg(value_parser = whole::<usize>)]
        round: usize,
        #[arg(value_parser = whole::<usize>)]
        to: usize,
    },
    /// Choose how much of the standings the class and the projector show
    Show {
        name: String,
        #[arg(value_name = "all|leaders|none", value_parser = visibility)]
        standings: Visibility,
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
        #[arg(long, value_name = "SEAT", value_parser = whole::<usize>)]
        from: Option<usize>,
    },
    /// Change the name that a student is shown with
    Rename {
        name: String,
        student: String,
        new: String,
    },
    /// Correct a student's name, ID or email, in the gradebook too
    Correct {
        name: String,
        student: String,
        #[arg(long = "name", value_name = "NAME")]
        new_name: Option<String>,
        #[command(flatten)]
        details: Details,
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
        #[arg(long, value_parser = whole::<usize>)]
        round: Option<usize>,
    },
    /// Withdraw a student's make-up, played or not. Their earlier result counts again
    Withdraw {
        name: String,
        student: String,
        /// Needed if they have make-ups for several rounds
        #[arg(long, value_parser = whole::<usize>)]
        round: Option<usize>,
    },
    /// Set a student's mark by hand
    SetMark {
        name: String,
        student: String,
        #[command(flatten)]
        mark: MarkArgs,
        /// Only for this round [default: every round that has been opened]
        #[arg(long, value_parser = whole::<usize>)]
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
    /// Show a round's lanes and the standings on the whole screen, for a projector
    Board { name: String },
    /// Print the link to the same as a web page
    Projector { name: String },
    /// Put a position of the last closed round on the projector, with no name, or go on to the next
    Discuss {
        name: String,
        /// Show the position's proof
        #[arg(long)]
        proof: bool,
        /// Show the standings again
        #[arg(long, conflicts_with = "proof")]
        off: bool,
    },
    /// Follow a student's run
    Watch { name: String, student: String },
    /// Print the true standings, frozen or not
    Standings {
        name: String,
        #[command(flatten)]
        format: Format,
        #[arg(long, conflicts_with = "format")]
        json: bool,
    },
    /// Print each student's guesses and hints, and the kind of deduction that the class missed most
    Report {
        name: String,
        #[command(flatten)]
        format: Format,
    },
    /// Print the roster as CSV, with a last column for the score
    Gradebook {
        name: String,
        #[command(flatten)]
        args: GradebookArgs,
    },
    /// Print who changed which student's time or mark, the oldest first
    Log {
        name: String,
        #[command(flatten)]
        format: Format,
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
    #[command(flatten)]
    pub list: ListArgs,
    /// Seat this class, with the codes that its students have
    #[arg(long, conflicts_with = "roster")]
    pub class: Option<String>,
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

fn visibility(typed: &str) -> Result<Visibility, &'static str> {
    Visibility::named(&typed.trim().to_lowercase()).ok_or("choose all, leaders or none")
}
