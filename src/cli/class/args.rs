//! The arguments of `boomhall class`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand};

use crate::cli::class_list::{Details, ListArgs, number};
use crate::cli::output::{Format, GradebookArgs};
use crate::games::Difficulty;
use crate::hall::rooms::RaceCommand;
use crate::roster::Answer;
use crate::text::parse_index;

#[derive(Subcommand)]
pub enum ClassSubcommand {
    /// Make a class from a list, or from a tournament's seats
    Create(Create),
    /// Bring a class in line with a newer list. Codes and marks survive
    Update(Update),
    /// List the classes
    List,
    /// Print each student's code
    Seats {
        name: String,
        #[command(flatten)]
        format: Format,
    },
    /// Show the activities, and each student's total and lessons of the course
    Status {
        name: String,
        #[command(flatten)]
        format: Format,
        #[arg(long, conflicts_with = "format")]
        json: bool,
    },
    /// Show how each of a student's marks came about
    Marks {
        name: String,
        /// A name, a word of one, or a seat's number
        student: String,
    },
    /// Print the list as CSV, with a column for each activity and a last one for the total
    Gradebook {
        name: String,
        /// Only the total
        #[arg(long)]
        total: bool,
        /// Only this activity; may be repeated
        #[arg(long, value_name = "NAME")]
        activity: Vec<String>,
        #[command(flatten)]
        args: GradebookArgs,
    },
    /// Run races for the class, as a warm-up that is not marked
    Race {
        name: String,
        #[command(subcommand)]
        step: RaceStep,
    },
    /// Set how much a homework or a tournament counts in the total. Each begins with 1
    Weight {
        name: String,
        activity: String,
        #[arg(value_parser = number)]
        weight: f64,
    },
    /// Add a student who is on no list, and print their code
    Admit {
        name: String,
        student: String,
        #[command(flatten)]
        details: Details,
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
    /// Print a new code for a student; the old one stops working
    ResetCode { name: String, student: String },
    /// Take a student off the list. Their marks stay
    Remove { name: String, student: String },
    /// Undo `remove`, or a list's removal of a student
    Restore { name: String, student: String },
    /// Let a teacher see and change the class
    Share {
        name: String,
        teacher: String,
        /// Take the class from that teacher instead
        #[arg(long)]
        undo: bool,
    },
    /// Set the time zone in which the class's times are typed and shown
    Zone {
        name: String,
        /// Like Europe/Berlin
        zone: String,
    },
    /// Print who changed what, the oldest first
    Log {
        name: String,
        #[command(flatten)]
        format: Format,
    },
    /// Close a class: its codes stop working, and its marks stay
    Archive {
        name: String,
        /// Reopen it instead
        #[arg(long)]
        undo: bool,
    },
    /// Write the whole class as one Excel workbook: marks, results, students, codes and log
    Export { name: String, file: PathBuf },
    /// Delete a class with its list, its homework, its tournaments and all their runs
    Delete {
        name: String,
        /// Do not ask first. Without a terminal, nothing is asked anyway
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Args)]
#[command(group(ArgGroup::new("students").required(true).args(["roster", "from_tournament"])))]
pub struct Create {
    pub name: String,
    #[command(flatten)]
    pub list: ListArgs,
    /// Take over this tournament, with its seats and their codes
    #[arg(long, value_name = "NAME")]
    pub from_tournament: Option<String>,
    /// The time zone, like Europe/Berlin [default: the server's]
    #[arg(long)]
    pub zone: Option<String>,
    /// Only print what was understood
    #[arg(long, conflicts_with = "from_tournament")]
    pub dry_run: bool,
}

#[derive(Args)]
#[command(mut_arg("roster", |arg| arg.required(true)))]
pub struct Update {
    pub name: String,
    #[command(flatten)]
    pub list: ListArgs,
    /// Say who the Nth student of the new list is, where that is unclear; may be repeated
    #[arg(long, value_name = "N=SEAT|new", value_parser = answer)]
    pub same: Vec<Answer>,
    /// Only print what would change
    #[arg(long)]
    pub dry_run: bool,
    /// Do not ask before it acts. Without a terminal, nothing is asked anyway
    #[arg(long, short)]
    pub yes: bool,
}

fn answer(typed: &str) -> Result<Answer, &'static str> {
    let answer = typed
        .split_once('=')
        .and_then(|(student, seat)| match seat.trim() {
            "new" => Some((parse_index(student)?, None)),
            seat => Some((parse_index(student)?, Some(parse_index(seat)?))),
        });
    answer.ok_or("expected a student's number in the new list and a seat, like 4=7, or 4=new")
}

#[derive(Subcommand)]
pub enum RaceStep {
    /// Open the room, which calls the students in, and print the projector's link
    Open,
    /// Start a race for those who are in the room
    Start {
        /// beginner, intermediate or advance; by default that of the last race
        #[arg(value_parser = |typed: &str| Difficulty::named(&typed.to_lowercase()).ok_or("it is beginner, intermediate or advance"))]
        difficulty: Option<Difficulty>,
    },
    /// End the race where it stands
    Stop,
    /// Show the class only the leaders
    Leaders,
    /// Show the class every lane
    All,
    /// Keep the lanes that the class sees as they are now
    Freeze,
    /// Show the class the true lanes again
    Reveal,
    /// Close the room, and send the students back to their class's page
    Close,
}

impl From<RaceStep> for RaceCommand {
    fn from(step: RaceStep) -> Self {
        match step {
            RaceStep::Open => Self::Open,
            RaceStep::Start { difficulty } => Self::Start(difficulty),
            RaceStep::Stop => Self::Stop,
            RaceStep::Leaders => Self::LeadersOnly(true),
            RaceStep::All => Self::LeadersOnly(false),
            RaceStep::Freeze => Self::Freeze(true),
            RaceStep::Reveal => Self::Freeze(false),
            RaceStep::Close => Self::Close,
        }
    }
}
