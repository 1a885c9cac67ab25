//! Turns a form into a change to a tournament.

use std::sync::Arc;

use crate::text::parse_whole;
use anyhow::{Context, Result, anyhow, bail};
use axum::extract::Path;
use axum::response::Response;
use maud::{Markup, html};
use tokio::time::timeout;

use super::forms::{ACTION, Fields, SHOWN, fingerprint, form, hidden};
use super::submission::Submission;
use super::tournament_questions::{delete_question, question};
use super::wording::Console;
use super::{address_of, class_address};
use crate::hall::class::{ClassDraft, StudentSource};
use crate::hall::tournament::{
    DiscussionCommand, HostAction, RoundEdit, Status, StudentCommand, StudentStatus, Tournament,
    TournamentCommand, parse_minutes,
};
use crate::host::HostCommand;
use crate::host::commands::{CreateClass, DeleteTournament};
use crate::store::{DISK_WAIT, Visibility};

const NOT_SAVED_YET: &str = "That is in force, and will be saved as soon as the database allows. Until then, a restart could undo it.";

/// A tournament or one of its students, as a page shows it or as a form finds it.
pub struct Subject<'a> {
    pub tournament: &'a Tournament,
    pub status: &'a Status,
    pub student: Option<&'a StudentStatus>,
}

impl Subject<'_> {
    /// A form with one button, which says what state it was shown in.
    pub fn form(&self, word: &str, label: &str, class: &str, fields: Markup) -> Markup {
        form(
            &address_of(self.tournament),
            word,
            label,
            class,
            html! {
                (hidden(SHOWN, self.state_for(word)))
                @if let Some(student) = self.student { (hidden("seat", student.seat)) }
                (fields)
            },
        )
    }

    pub fn button(&self, word: &str, label: &str, class: &str) -> Markup {
        self.form(word, label, class, Markup::default())
    }

    /// An action's form under its usual label, if the action is allowed now.
    pub fn offer(&self, action: HostAction, word: &str, class: &str, fields: Markup) -> Markup {
        html! { @if self.allows(action) { (self.form(word, &self.label(action), class, fields)) } }
    }

    pub fn allows(&self, action: HostAction) -> bool {
        self.status.allowed_actions.contains(&action)
    }

    pub fn label(&self, action: HostAction) -> String {
        Console::label(action, self.status.listing.headline)
    }

    /// The part of the state that gives a form its meaning.
    fn state_for(&self, word: &str) -> String {
        let (listing, headline) = (&self.status.listing, self.status.listing.headline);
        let state = match (word, self.student) {
            ("pause" | "resume" | "end", _) => fingerprint(&headline.round),
            ("edit-round" | "move-round" | "remove-round", _) => fingerprint(&self.status.plan),
            ("next" | "add-time" | "take-time" | "shorten" | "delete", _) => {
                fingerprint(&(headline.round, headline.stage))
            }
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
    let hall = &Arc::clone(&form.host.app.hall);
    let Ok(tournament) = form.host.tournament(&name) else {
        let missing = anyhow!("Nothing was done, as there is no tournament {name:?}.");
        return form.finish(Err(missing), "/host");
    };
    let mut back = address_of(&tournament);
    match form.fields.get(ACTION) {
        "make-class" => return make_class(&tournament, form).await,
        word if word.starts_with("discuss") => {
            let command = match word {
                "discuss-proof" => DiscussionCommand::Proof,
                "discuss-end" => DiscussionCommand::End,
                _ => DiscussionCommand::Next,
            };
            return form.finish(tournament.discuss(command).await, &back);
        }
        word if word.ends_with("-round") => back += "/rounds",
        _ => {}
    }
    // One hold of the lock covers the checks and the command, so no other change comes between them.
    let applied = {
        let guard = tournament.lock_for_host();
        let (status, standings) = guard.overview();
        let seat = form.fields.get("seat").parse();
        let student = status.students.iter().find(|it| Ok(it.seat) == seat);
        back.extend(student.map(|student| format!("/seats/{}", student.seat)));
        let subject = Subject {
            tournament: &tournament,
            status: &status,
            student,
        };
        let state = subject.state_for(form.fields.get(ACTION));
        let checked = form.check_shown(&state, &subject.describe());
        let command = match checked.and_then(|()| read(&form.fields)) {
            Ok(command) => command,
            Err(error) => return form.finish(Err(error), &back),
        };
        let asked = match &command {
            Some(command) => question(command, &status, student, &standings),
            None => Some(delete_question(&status)),
        };
        if let Some(page) = asked.and_then(|question| form.unless_confirmed(question, &back)) {
            return page;
        }
        let headline = status.listing.headline;
        let is_behind = form.fields.get("after").parse() != Ok(headline.round);
        command.map(|command| match command {
            // A second click, or a script that is behind, must not cost the class a round.
            TournamentCommand::Next if is_behind => {
                bail!("Nothing was done, as the tournament has moved on. {headline}.")
            }
            command => guard.apply(command, &form.host.actor),
        })
    };
    let result = match applied {
        Some(Ok((reply, saved))) => match timeout(DISK_WAIT, saved).await {
            Ok(saved) => saved.map(|()| reply.text::<Console>()),
            Err(_) => Ok(format!("{}\n{NOT_SAVED_YET}", reply.text::<Console>())),
        },
        Some(Err(error)) => Err(error),
        None => {
            let name = tournament.name().to_owned();
            let by = form.host.actor.clone();
            let deleted = DeleteTournament { name, by }.spawn(hall).await;
            if deleted.is_ok() {
                back = "/host".into();
            }
            deleted
        }
    };
    form.finish(result, &back)
}

async fn make_class(tournament: &Tournament, form: Submission) -> Response {
    let draft = ClassDraft {
        name: form.fields.get("name").into(),
        students: StudentSource::Tournament(tournament.name().into()),
        zone: form.fields.text("zone"),
        by: form.host.actor.clone(),
    };
    match (CreateClass { draft }).spawn(&form.host.app.hall).await {
        Ok(class) => form.finish(
            Ok(format!(
                "Made the class {}. The students keep their codes.",
                class.name
            )),
            &class_address(&class.name),
        ),
        Err(error) => form.finish(Err(error), &address_of(tournament)),
    }
}

/// The command that a form asks for, or `None` if it asks to delete the tournament.
fn read(fields: &Fields) -> Result<Option<TournamentCommand>> {
    use TournamentCommand::*;
    let number = |name: &str, what: &str| {
        parse_whole(fields.get(name)).with_context(|| format!("that is no {what}'s number"))
    };
    let minutes = || parse_minutes(fields.get("minutes"));
    let round = || number("round", "round");
    let any_round = || fields.has("round").then(round).transpose();
    let typed_round = || format!("{}:{}", fields.get("kind"), fields.get("minutes"));
    let for_one = |command| Student(fields.get("seat").into(), command);
    Ok(Some(match (fields.get(ACTION), fields.has("seat")) {
        ("delete", _) => return Ok(None),
        ("start", _) => Start,
        ("pause", _) => Pause,
        ("resume", _) => Resume,
        ("next", _) => number("after", "round").map(|_| Next)?,
        ("end", _) => End,
        ("freeze", _) => Freeze,
        ("reveal", _) => Reveal,
        ("auto", _) => Auto(Some(minutes()?)),
        ("manual", _) => Auto(None),
        ("admit", _) => Admit(fields.get("name").into()),
        ("add-time", false) => AddTime(minutes()?),
        ("add-time", true) => for_one(StudentCommand::AddTime {
            more: minutes()?,
            every_round: fields.has("every_round"),
        }),
        ("take-time", false) => TakeTime,
        ("take-time", true) => for_one(StudentCommand::TakeTime {
            every_round: fields.has("every_round"),
        }),
        ("shorten", _) => Shorten(minutes()?),
        ("show", _) => {
            Show(Visibility::named(fields.get("standings")).context("choose what the class sees")?)
        }
        ("edit-round", _) => EditRounds(RoundEdit::Replace(round()?, typed_round())),
        ("add-round", _) => EditRounds(RoundEdit::Add(None, typed_round())),
        ("remove-round", _) => EditRounds(RoundEdit::Remove(round()?)),
        ("move-round", _) => EditRounds(RoundEdit::Move {
            from: round()?,
            to: number("to", "round")?,
        }),
        ("correct", true) => for_one(StudentCommand::Correct(fields.correction())),
        ("withdraw", true) => for_one(StudentCommand::WithdrawMakeUp(any_round()?)),
        ("set-mark", true) => for_one(StudentCommand::SetMark {
            round: any_round()?,
            score: fields.number("mark", "a mark")?,
            reason: fields.get("reason").into(),
        }),
        ("unset-mark", true) => for_one(StudentCommand::UnsetMark(any_round()?)),
        ("reset-code", false) => ResetJoinCode,
        ("close-code", false) => CloseJoinCode,
        ("clear-seats", false) => ClearSeats(None),
        ("clear-from", false) => ClearSeats(Some(number("from", "seat")?)),
        ("reset-code", true) => for_one(StudentCommand::ResetCode),
        ("rename", true) => for_one(StudentCommand::Rename(fields.get("name").into())),
        ("remove", true) => for_one(StudentCommand::Remove),
        ("restore", true) => for_one(StudentCommand::Restore),
        ("make-up", true) => for_one(StudentCommand::MakeUp(Some(round()?))),
        _ => bail!("that form asks for nothing that the console knows"),
    }))
}
