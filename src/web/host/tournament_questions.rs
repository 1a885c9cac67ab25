//! What the host is asked before a change to a tournament.

use super::question::{Question, Warning};
use crate::hall::tournament::{
    Stage, Standings, Status, StudentCommand, StudentStatus, TournamentCommand, seat_label,
};
use crate::screen::{count, countdown};

/// How many of those who are playing a warning names.
const NAMED: usize = 5;

pub fn question(
    command: &TournamentCommand,
    status: &Status,
    student: Option<&StudentStatus>,
    standings: &Standings,
) -> Option<Question> {
    let (listing, students) = (&status.listing, &status.students);
    let (name, headline, round) = (&listing.name, listing.headline, listing.headline.round);
    Some(match command {
        TournamentCommand::Next if headline.stage == Stage::Open => {
            let title = match round < headline.rounds {
                true => format!("Close round {round} and open round {}?", round + 1),
                false => format!("Close round {round}, the last one?"),
            };
            let detail = format!("Whoever has not begun round {round} then needs a make-up.");
            // A make-up has a clock of its own, and goes on.
            let in_round = |student: &&StudentStatus| {
                student.playing_round == Some(round) && !student.make_ups.contains(&round)
            };
            Question::new(title, detail, "Close the round")
                .warn(runs_end(students.iter().filter(in_round)))
        }
        TournamentCommand::End => {
            let detail = format!(
                "{headline}. No further round can be opened, \
                 and make-ups that nobody has begun are withdrawn."
            );
            let playing = students.iter().filter(|it| it.playing_round.is_some());
            Question::new(format!("End {name}?"), detail, "End the tournament")
                .warn(runs_end(playing))
        }
        TournamentCommand::ResetJoinCode if listing.join_code.is_some() => Question::new(
            format!("Give {name} a new join code?"),
            "The old one stops working, and so does its QR code. Students keep their seats.",
            "Replace the code",
        ),
        TournamentCommand::ClearSeats(None) => Question::new(
            format!(
                "Clear {} of {name}?",
                count(status.clearable, "unused seat")
            ),
            "That clears every seat that was made with the join code, and whose student is not \
             connected and has not played. It also closes the join code.\n\
             You can restore a cleared seat on the tournament's page.",
            "Clear the seats",
        ),
        TournamentCommand::ClearSeats(Some(first)) => {
            let student = students.iter().find(|student| student.seat == *first);
            let whose = student.map_or(String::new(), |it| format!(", {},", it.name));
            Question::new(
                format!("Clear seat {first}{whose} and all later seats of {name}?"),
                "That also sends away students who are connected, and closes the join code. \
                 Seats that have played, or that you gave out, stay.\n\
                 You can restore a cleared seat on the tournament's page.",
                "Clear the seats",
            )
        }
        TournamentCommand::Shorten(left) => Question::new(
            format!("Leave round {round} only {}?", countdown(*left)),
            format!("{headline}. Runs that are not over by then end where they stand."),
            "Shorten it",
        ),
        TournamentCommand::Student(_, command) => {
            return about_student(command, student?, standings);
        }
        _ => return None,
    })
}

pub fn delete_question(status: &Status) -> Question {
    let listing = &status.listing;
    let seats = count(listing.seats, "seat");
    let detail =
        format!("Its {seats}, its marks and its runs go for good. Download the gradebook first.");
    let playing = (status.students.iter()).filter(|it| it.playing_round.is_some());
    let title = format!("Delete {}?", listing.name);
    Question::new(title, detail, "Delete for good").warn(runs_end(playing))
}

fn about_student(
    command: &StudentCommand,
    student: &StudentStatus,
    standings: &Standings,
) -> Option<Question> {
    let who = label(student);
    let interruption = student.playing_round.map(|round| Warning {
        kind: "interrupts",
        text: format!("They are playing round {round} now. That run stays, and its clock goes on."),
    });
    Some(match *command {
        StudentCommand::ResetCode => Question::new(
            format!("Give {who} a new code?"),
            "They are disconnected. The old code stops working, and so does its QR code.",
            "Replace the code",
        )
        .warn(interruption),
        StudentCommand::Remove => Question::new(
            format!("Remove {who}?"),
            "They are disconnected, and left out of the standings. You can restore them.",
            "Remove",
        )
        .warn(interruption),
        StudentCommand::MakeUp(Some(round)) => make_up(student, round, standings),
        StudentCommand::WithdrawMakeUp(Some(round)) => Question::new(
            format!("Withdraw the make-up of {who} for round {round}?"),
            "Its result will not count, and any earlier one counts again.",
            "Withdraw it",
        )
        .warn(runs_end(
            Some(student)
                .filter(|it| it.playing_round == Some(round))
                .into_iter(),
        )),
        _ => return None,
    })
}

fn make_up(student: &StudentStatus, round: usize, standings: &Standings) -> Question {
    let placing = standings.rows.iter().find(|row| row.seat == student.seat);
    let score = placing.and_then(|row| *row.scores.get(round.checked_sub(1)?)?);
    let is_live = student.playing_round == Some(round);
    let warning = match (is_live, score) {
        (true, _) => Some(Warning {
            kind: "ends",
            text: format!("They are playing round {round} now, and that run ends at once."),
        }),
        (false, Some(score)) => Some(Warning {
            kind: "replaces",
            text: format!("They have {score:.2} for round {round}."),
        }),
        (false, None) => None,
    };
    let mut detail = match warning {
        Some(_) => "The make-up's result replaces that, even if it is worse.".to_owned(),
        None => format!("They have no result for round {round}, and the make-up's will count."),
    };
    if let Some(other) = student.playing_round.filter(|_| !is_live) {
        detail += &format!("\nTheir run in round {other} goes on.");
    }
    let title = format!("Grant {} a make-up for round {round}?", label(student));
    Question::new(title, detail, "Grant it").warn(warning)
}

fn runs_end<'a>(playing: impl Iterator<Item = &'a StudentStatus>) -> Option<Warning> {
    let labels: Vec<_> = playing.map(label).collect();
    let text = match &labels[..] {
        [] => return None,
        [one] => format!("{one} is playing, and that run ends at once."),
        all if all.len() > NAMED => {
            let named = all[..NAMED].join(", ");
            format!("{} live runs end at once, among them {named}.", all.len())
        }
        all => format!("{} live runs end at once: {}.", all.len(), all.join(", ")),
    };
    Some(Warning { kind: "ends", text })
}

fn label(student: &StudentStatus) -> String {
    seat_label(&student.name, student.seat)
}
