//! Making a class from a list, and bringing it in line with a newer one.

use anyhow::{Context, Result};
use axum::Extension;
use axum::extract::{Multipart, Path};
use axum::response::Response;
use maud::{Markup, html};

use crate::hall::class::{Class, ClassCommand, ClassDraft, StudentSource};
use crate::host::HostCommand;
use crate::host::commands::{ChangeClass, CreateClass};
use crate::roster::{Answer, Import};
use crate::web::Problem;
use crate::web::host::forms::{Fields, SHOWN, field, fingerprint, hidden};
use crate::web::host::list_upload::{self, Upload, how_it_was_read, list_fields, summary};
use crate::web::host::{Host, back_link, class_address};

const NO_LIST: &str = "upload or paste a list first";

pub(super) async fn new_class(Extension(host): Extension<Host>) -> Markup {
    let content = html! {
        section.card { div.row {
            (field("Its name, like 7b", "name", ""))
            label { "Its time zone" input name="zone" data-own-zone placeholder="The server's"; }
        } }
        section.card.stack {
            h2 { "The students" }
            p.muted { "An export from Canvas, Moodle, Brightspace or Blackboard is best, as the marks can then go back there. You can bring a newer list at any time." }
            (list_fields())
        }
    };
    host.page(
        "New class",
        &["create.js"],
        html! { h1 { "New class" } (list_upload::form(content, "Create the class")) },
    )
}

pub(super) async fn create(
    Extension(host): Extension<Host>,
    form: Multipart,
) -> Result<Response, Problem> {
    let create = async |fields: &Fields, import: Option<Import>| {
        let draft = ClassDraft {
            name: fields.get("name").into(),
            students: StudentSource::List(import.context(NO_LIST)?.roster),
            zone: fields.text("zone"),
            by: host.actor.clone(),
        };
        let name = CreateClass { draft }.spawn(&host.app.hall).await?.name;
        Ok((format!("Created {name}."), class_address(&name)))
    };
    Ok(Upload::receive(form)
        .await?
        .answer(
            &host,
            "Nothing was created",
            |import| Ok(summary(import)),
            create,
        )
        .await)
}

pub(super) async fn newer_list(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let class = host.class(&name)?;
    let content = html! {
        section.card.stack {
            p.muted { "Students are found by ID, then by email, then by name. You see who joins, leaves or changes before anything is done. Codes and marks stay, a leaver's too." }
            (list_fields())
        }
    };
    Ok(host.page(
        "Update the list",
        &["create.js"],
        html! {
            (back_link(&class_address(class.name()), class.name()))
            h1 { "Update the list" }
            (list_upload::form(content, "Update the class"))
        },
    ))
}

pub(super) async fn update(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    form: Multipart,
) -> Result<Response, Problem> {
    let class = host.class(&name)?;
    let upload = Upload::receive(form).await?;
    let sent = upload.fields.clone();
    let update = async |fields: &Fields, import: Option<Import>| {
        let import = import.context(NO_LIST)?;
        let (answers, shown) = (answers(fields, &import), fields.text(SHOWN));
        let command = ClassCommand::Update {
            list: import.roster,
            answers,
            shown,
        };
        let last_seat = class.slips().last().map_or(0, |slip| slip.seat);
        let done = ChangeClass {
            name: class.name().into(),
            command,
            by: host.actor.clone(),
        }
        .spawn(&host.app.hall)
        .await?;
        let here = class_address(class.name());
        Ok(
            match class
                .slips()
                .last()
                .is_some_and(|slip| slip.seat > last_seat)
            {
                true => (
                    format!("{done} Here are the slips of those who join."),
                    format!("{here}/slips?from={}", last_seat + 1),
                ),
                false => (done, here),
            },
        )
    };
    Ok(upload
        .answer(
            &host,
            "Nothing was changed",
            |import| changes(&class, import, &sent),
            update,
        )
        .await)
}

/// The start of the name of each answer's field. Answers about another list are ignored.
fn answer_prefix(import: &Import) -> String {
    format!("same-{}-", fingerprint(&import.roster))
}

fn answers(fields: &Fields, import: &Import) -> Vec<Answer> {
    let prefix = answer_prefix(import);
    let answer = |(name, value): &(String, String)| {
        let seat = if value == "new" {
            None
        } else {
            Some(value.parse().ok()?)
        };
        Some((name.strip_prefix(&prefix)?.parse().ok()?, seat))
    };
    fields.0.iter().filter_map(answer).collect()
}

fn changes(class: &Class, import: &Import, fields: &Fields) -> Result<Markup> {
    let (answers, prefix) = (answers(fields, import), answer_prefix(import));
    // A question stays on the page once it is answered, so that the answer can be changed.
    let (mut questions, changes) = (
        class.compare(&import.roster, &[])?.questions,
        class.compare(&import.roster, &answers),
    );
    for later in changes.iter().flat_map(|it| &it.questions) {
        if !questions.iter().any(|it| it.student == later.student) {
            questions.push(later.clone());
        }
    }
    Ok(html! { div.stack {
        (how_it_was_read(import))
        @for question in &questions {
            @let name = format!("{prefix}{}", question.student);
            fieldset {
                legend { "Who is " bdi { (question.label) } "?" }
                @for (seat, label) in &question.candidates {
                    label.tick { input type="radio" name=(name) value=(seat) checked[answers.contains(&(question.student, Some(*seat)))] required; bdi { (label) } }
                }
                label.tick { input type="radio" name=(name) value="new" checked[answers.contains(&(question.student, None))] required; "A new student" }
            }
        }
        @match changes {
            Ok(changes) => {
                (hidden(SHOWN, changes.fingerprint()))
                @for (heading, students) in changes.groups() { div { h3 { (heading) } ul { @for student in students { li { bdi { (student) } } } } } }
                p { strong { (changes.summary()) } " " span.warning { (changes.warning().unwrap_or_default()) } }
            }
            Err(error) => div.note.bad { p { (error) "." } },
        }
    } })
}
