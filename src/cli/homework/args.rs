//! The arguments of `boomhall homework`.

use std::time::Duration;

use clap::{Args, Subcommand};

use crate::cli::class_list::{MarkArgs, number, whole};
use crate::cli::output::Format;
use crate::hall::class::HomeworkSettings;
use crate::hall::tournament::parse_minutes;

#[derive(Subcommand)]
pub enum HomeworkSubcommand {
    /// Set a homework, or with --bots a solver assignment
    #[command(
        mut_arg("of", |arg| arg.required(true)),
        mut_arg("maps", |arg| arg.required(true)),
        mut_arg("due", |arg| arg.required(true))
    )]
    Create {
        name: String,
        #[arg(long)]
        class: String,
        #[command(flatten)]
        settings: Settings,
        /// It is for the students' programs, which play in `mode json`
        #[arg(long)]
        bots: bool,
    },
    /// List the homework
    List {
        #[arg(long)]
        class: Option<String>,
    },
    /// Show how far each student has come
    Status {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        format: Format,
        #[arg(long, conflicts_with = "format")]
        json: bool,
    },
    /// Print each map's guesses and hints, or each map that a solver lost, with its review
    Report {
        #[command(flatten)]
        which: Which,
        /// Only this student: a name, a word of one, or a seat's number
        #[arg(long)]
        student: Option<String>,
        #[command(flatten)]
        format: Format,
    },
    /// Change what was set
    Edit {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        settings: Settings,
        /// Give it another name
        #[arg(long, value_name = "NAME")]
        rename: Option<String>,
        /// Accept no more late work. What has come in counts in full
        #[arg(long, conflicts_with_all = ["late", "late_until"])]
        no_late: bool,
    },
    /// Give one student more time
    Extend {
        #[command(flatten)]
        whose: Whose,
        /// Their new due time, or how much longer they have, like 2d
        #[arg(required_unless_present = "undo")]
        when: Option<String>,
        /// Take the time back
        #[arg(long, conflicts_with = "when")]
        undo: bool,
    },
    /// Give one student another try on new maps, or their program another submission. The best counts
    Retry {
        #[command(flatten)]
        whose: Whose,
        /// Only this many maps [default: as many as make the mark]
        #[arg(long, value_name = "N", value_parser = whole::<usize>)]
        maps: Option<usize>,
        /// Take back what they have not begun
        #[arg(long, conflicts_with = "maps")]
        undo: bool,
    },
    /// Leave one student's mark blank, and out of their total
    Excuse {
        #[command(flatten)]
        whose: Whose,
        #[arg(long)]
        undo: bool,
    },
    /// Set one student's mark by hand
    SetMark {
        #[command(flatten)]
        whose: Whose,
        #[command(flatten)]
        mark: MarkArgs,
    },
    /// Delete a homework with its runs and its marks
    Delete {
        #[command(flatten)]
        which: Which,
        /// Do not ask first. Without a terminal, nothing is asked anyway
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Which {
    pub name: String,
    /// Needed if several classes have a homework of that name
    #[arg(long)]
    pub class: Option<String>,
}

#[derive(Args)]
pub struct Whose {
    #[command(flatten)]
    pub which: Which,
    /// A name, a word of one, or a seat's number
    pub student: String,
}

#[derive(Args)]
pub struct Settings {
    /// The kind of map, like boom:intermediate. The variant is logic unless named, or step in another game
    #[arg(long, value_name = "GAME:DIFFICULTY[:VARIANT]")]
    of: Option<String>,
    /// How many maps make the mark, up to 200
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    maps: Option<usize>,
    /// Allow N more maps. The best ones count
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    extra: Option<usize>,
    /// Like monday, "monday 8:00" or 2027-01-04 [default: now]
    #[arg(long, value_name = "WHEN")]
    opens: Option<String>,
    /// Like "friday 16:00", 7d or 2027-01-08. A day alone means its end
    #[arg(long, value_name = "WHEN")]
    due: Option<String>,
    /// Accept late work. A late map loses this much of its score
    #[arg(long, value_name = "PERCENT", value_parser = number)]
    late: Option<f64>,
    /// When late work ends, or how long after the due time [default: never]
    #[arg(long, value_name = "WHEN")]
    late_until: Option<String>,
    /// How many submissions a program has. The best counts [default: 3]
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    submissions: Option<usize>,
    /// A program's time for one map, like 10s or 2 [default: 30s]
    #[arg(long, value_name = "MINUTES", value_parser = parse_minutes)]
    time_limit: Option<Duration>,
    /// How much it counts in the class's total [default: 1]
    #[arg(long, value_parser = number)]
    weight: Option<f64>,
}

impl From<Settings> for HomeworkSettings {
    fn from(typed: Settings) -> Self {
        Self {
            kind: typed.of,
            maps: typed.maps,
            extra_maps: typed.extra,
            opens: typed.opens,
            due: typed.due,
            late_penalty: typed.late,
            late_until: typed.late_until,
            submissions: typed.submissions,
            time_limit: typed.time_limit,
            weight: typed.weight,
            ..Self::default()
        }
    }
}
