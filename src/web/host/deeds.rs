//! Turns a form into a change to a tournament.

use anyhow::{Context, Result, bail};
use axum::extract::Path;
use axum::response::Response;
use axum::{Extension, Form};

use super::forms::{Fields, Question};
use super::{Host, address_of};
use crate::hall::tournament::{Deed, Headline, Stage, StudentDeed, parse_minutes};
use crate::host::Order;
use crate::web::Problem;

pub(super) async fn submit(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    Form(fields): Form<Fields>,
) -> Result<Response, Problem> {
    let (tournament, hall) = (host.tournament(&name)?, &host.app.hall);
    let (name, seat) = (
        tournament.name().to_owned(),
        fields.get("seat").parse::<usize>().ok(),
    );
    let back = match seat {
        Some(seat) => format!("{}/seats/{seat}", address_of(&tournament)),
        None => address_of(&tournament),
    };
    let status = tournament.status(hall).await;
    let student = seat.and_then(|seat| status.students.get(seat.checked_sub(1)?));
    let (headline, subject) = (
        status.listing.headline,
        student.map_or(&name, |it| &it.name),
    );
    let asked = question(fields.get("deed"), subject, headline);
    if let Some(page) = asked.and_then(|question| question.unless_sure(&fields, &back, &host)) {
        return Ok(page);
    }
    if fields.get("deed") == "delete" {
        let said = format!("Deleted {name}, with its roster and its runs.");
        return Ok(match (Order::DeleteTournament { name }).run(hall).await {
            Ok(()) => host.tell(Ok(said), "/host"),
            Err(error) => host.tell(Err(error), &back),
        });
    }
    let said = match read(&fields) {
        Ok(deed) => Order::ChangeTournament { name, deed }.run(hall).await,
        Err(error) => Err(error),
    };
    Ok(host.tell(said, &back))
}

/// The words are those of the command line.
fn read(fields: &Fields) -> Result<Deed> {
    let round = |name: &str| {
        fields
            .get(name)
            .parse()
            .context("that is no round's number")
    };
    let minutes = || parse_minutes(fields.get("minutes"));
    let for_one = |deed: StudentDeed| Deed::Student(fields.get("seat").into(), deed);
    Ok(match (fields.get("deed"), fields.has("seat")) {
        ("start", _) => Deed::Start,
        ("pause", _) => Deed::Pause,
        ("resume", _) => Deed::Resume,
        ("next", _) => Deed::NextAfter(round("after")?),
        ("end", _) => Deed::End,
        ("freeze", _) => Deed::Freeze,
        ("reveal", _) => Deed::Reveal,
        ("auto", _) => Deed::Auto(Some(minutes()?)),
        ("manual", _) => Deed::Auto(None),
        ("admit", _) => Deed::Admit(fields.get("name").into()),
        ("add-time", false) => Deed::AddTime(minutes()?),
        ("add-time", true) => for_one(StudentDeed::AddTime {
            more: minutes()?,
            every_round: fields.has("every_round"),
        }),
        ("reset-code", false) => Deed::ResetJoinCode,
        ("reset-code", true) => for_one(StudentDeed::ResetCode),
        ("rename", true) => for_one(StudentDeed::Rename(fields.get("name").into())),
        ("remove", true) => for_one(StudentDeed::Remove),
        ("restore", true) => for_one(StudentDeed::Restore),
        ("make-up", true) => for_one(StudentDeed::MakeUp(Some(round("round")?))),
        _ => bail!("that form asks for nothing that the console knows"),
    })
}

/// `subject` is the student, or else the tournament.
fn question(deed: &str, subject: &str, headline: Headline) -> Option<Question> {
    let (title, detail, answer) = match deed {
        "next" if headline.stage == Stage::Open => (
            format!("Close round {} now?", headline.round),
            "Every run that is still going ends where it stands.",
            "Close the round",
        ),
        "end" => (
            format!("End {subject}?"),
            "Every run ends where it stands, and no further round can be opened.",
            "End the tournament",
        ),
        "delete" => (
            format!("Delete {subject}?"),
            "Its list, its marks and its runs go for good. Download the gradebook first.",
            "Delete for good",
        ),
        "reset-code" => (
            format!("Give {subject} a new code?"),
            "The old one stops working, and so does its QR code.",
            "Replace the code",
        ),
        "remove" => (
            format!("Remove {subject}?"),
            "They are disconnected, and left out of the standings. You can restore them.",
            "Remove",
        ),
        "make-up" => (
            format!("Grant {subject} a make-up?"),
            "Its result replaces the one that they have for that round, even if it is worse.",
            "Grant it",
        ),
        _ => return None,
    };
    Some(Question {
        title,
        detail,
        answer,
    })
}
