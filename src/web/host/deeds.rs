//! Turns a form into a change to a tournament.

use anyhow::{Context, Result, anyhow, bail};
use axum::extract::Path;
use axum::response::Response;
use maud::{Markup, html};

use super::address_of;
use super::deed_questions::{delete_question, question};
use super::forms::{Fields, SHOWN, deed, fingerprint, form_id, hidden};
use super::submission::Submission;
use crate::hall::tournament::{
    Status, StudentCommand, StudentStatus, Tournament, TournamentCommand, parse_minutes,
};
use crate::host::HostCommand;

/// A tournament or one of its students, as a page shows it or as a form finds it.
pub struct Subject<'a> {
    pub tournament: &'a Tournament,
    pub status: &'a Status,
    pub student: Option<&'a StudentStatus>,
}

impl Subject<'_> {
    /// A form with one button, which says what state it was shown in.
    pub fn form(&self, word: &str, label: &str, class: &str, fields: Markup) -> Markup {
        html! {
            form.row name=(word) method="post" action=(address_of(self.tournament)) autocomplete="off" {
                (form_id()) (hidden(SHOWN, self.state_for(word)))
                @if let Some(student) = self.student { (hidden("seat", student.seat)) }
                (fields) (deed(word, label, class))
            }
        }
    }

    pub fn button(&self, word: &str, label: &str, class: &str) -> Markup {
        self.form(word, label, class, Markup::default())
    }

    /// The part of the state that gives a deed its meaning.
    fn state_for(&self, word: &str) -> String {
        let (listing, headline) = (&self.status.listing, self.status.listing.headline);
        let state = match (word, self.student) {
            ("pause" | "resume" | "end", _) => fingerprint(&headline.round),
            ("next" | "add-time" | "delete", _) => fingerprint(&(headline.round, headline.stage)),
            ("reset-code" | "close-code", None) => fingerprint(&listing.join_code),
            _ => String::new(),
        };
        // The key tells a tournament from a deleted one of the same name.
        let name = self.student.map(|student| &student.name);
        fingerprint(&(self.tournament.projector_key(), name, state))
    }

    fn describe(&self) -> String {
        let headline = self.status.listing.headline;
        match self.student {
            Some(student) => format!("Seat {} is {}. {headline}", student.seat, student.name),
            None => headline.to_string(),
        }
    }
}

pub(super) async fn submit(Path(name): Path<String>, mut form: Submission) -> Response {
    let hall = &form.host.app.hall.clone();
    let Ok(tournament) = hall.tournament(&name) else {
        let missing = anyhow!("Nothing was done, as there is no tournament {name:?}.");
        return form.finish(Err(missing), "/host");
    };
    let (name, word) = (tournament.name().to_owned(), form.fields.get("deed"));
    let (status, standings) = tournament.overview(hall).await;
    let seat = form.fields.get("seat");
    let student = (status.students.iter()).find(|student| Ok(student.seat) == seat.parse());
    let back = match student {
        Some(student) => format!("{}/seats/{}", address_of(&tournament), student.seat),
        None => address_of(&tournament),
    };
    let subject = Subject {
        tournament: &tournament,
        status: &status,
        student,
    };
    if let Err(error) = form.check_shown(&subject.state_for(word), &subject.describe()) {
        return form.finish(Err(error), &back);
    }
    if word == "delete" {
        if let Some(page) = form.unless_confirmed(delete_question(&subject), &back) {
            return page;
        }
        let said = format!("Deleted {name}, with its roster and its runs.");
        return match (HostCommand::DeleteTournament { name }).run(hall).await {
            Ok(()) => form.finish(Ok(said), "/host"),
            Err(error) => form.finish(Err(error), &back),
        };
    }
    let deed = match read(&form.fields) {
        Ok(deed) => deed,
        Err(error) => return form.finish(Err(error), &back),
    };
    let asked = question(&deed, &subject, &standings);
    if let Some(page) = asked.and_then(|question| form.unless_confirmed(question, &back)) {
        return page;
    }
    let said = HostCommand::ChangeTournament { name, deed }.run(hall).await;
    let in_this_form = |error: anyhow::Error| {
        anyhow!(format!("{error:#}").replace("--every-round", "“In every round” ticked"))
    };
    form.finish(said.map_err(in_this_form), &back)
}

/// The words are those of the command line.
fn read(fields: &Fields) -> Result<TournamentCommand> {
    let round = |name: &str| {
        fields
            .get(name)
            .parse()
            .context("that is no round's number")
    };
    let minutes = || parse_minutes(fields.get("minutes"));
    let for_one =
        |deed: StudentCommand| TournamentCommand::Student(fields.get("seat").into(), deed);
    Ok(match (fields.get("deed"), fields.has("seat")) {
        ("start", _) => TournamentCommand::Start,
        ("pause", _) => TournamentCommand::Pause,
        ("resume", _) => TournamentCommand::Resume,
        ("next", _) => TournamentCommand::NextAfter(round("after")?),
        ("end", _) => TournamentCommand::End,
        ("freeze", _) => TournamentCommand::Freeze,
        ("reveal", _) => TournamentCommand::Reveal,
        ("auto", _) => TournamentCommand::Auto(Some(minutes()?)),
        ("manual", _) => TournamentCommand::Auto(None),
        ("admit", _) => TournamentCommand::Admit(fields.get("name").into()),
        ("add-time", false) => TournamentCommand::AddTime(minutes()?),
        ("add-time", true) => for_one(StudentCommand::AddTime {
            more: minutes()?,
            every_round: fields.has("every_round"),
        }),
        ("reset-code", false) => TournamentCommand::ResetJoinCode,
        ("close-code", false) => TournamentCommand::CloseJoinCode,
        ("clear-seats", false) => TournamentCommand::ClearSeats,
        ("clear-from", false) => TournamentCommand::ClearSeatsFrom(
            fields
                .get("from")
                .trim()
                .parse()
                .context("that is no seat's number")?,
        ),
        ("reset-code", true) => for_one(StudentCommand::ResetCode),
        ("rename", true) => for_one(StudentCommand::Rename(fields.get("name").into())),
        ("remove", true) => for_one(StudentCommand::Remove),
        ("restore", true) => for_one(StudentCommand::Restore),
        ("make-up", true) => for_one(StudentCommand::MakeUp(Some(round("round")?))),
        _ => bail!("that form asks for nothing that the console knows"),
    })
}
