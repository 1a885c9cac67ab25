//! The page on which the host gives teachers their links.

use anyhow::{Result, bail};
use axum::Extension;
use axum::response::Response;
use maud::{Markup, html};

use super::forms::{ACTION, field, form, hidden};
use super::question::Question;
use super::submission::Submission;
use super::{Host, class_address};
use crate::host::HostCommand;
use crate::host::commands::{AddTeacher, ListTeachers, RenewTeacherLink, RevokeTeacher};
use crate::web::Problem;

const HERE: &str = "/host/teachers";

pub(super) async fn page(Extension(host): Extension<Host>) -> Result<Markup, Problem> {
    let teachers = ListTeachers
        .execute(&host.app.hall)
        .await
        .map_err(Problem::failed)?;
    Ok(host.page("Teachers", &[], html! {
        h1 { "Teachers" }
        section.card.stack {
            p.muted { "A teacher sees only their own classes and tournaments, and those that a colleague shares. They cannot ban, reload or look at other players." }
            (form(HERE, "add", "Make their link", "primary", field("A new teacher's name", "name", "")))
        }
        div.cards { @for (teacher, classes) in &teachers {
            section.card.stack {
                h2 { bdi { (teacher.name) } @if !teacher.has_access { " " span.tag.removed { "no access" } } }
                p.row {
                    @for class in classes { a href=(class_address(class)) { bdi { (class) } } }
                    @if classes.is_empty() { span.muted { "No class yet" } }
                }
                div.row {
                    (form(HERE, "renew", "New link", "", hidden("name", &teacher.name)))
                    @if teacher.has_access { (form(HERE, "revoke", "Take the access back", "danger", hidden("name", &teacher.name))) }
                }
            }
        } }
    }))
}

pub(super) async fn submit(mut form: Submission) -> Response {
    let name = form.fields.get("name");
    let question = match form.fields.get(ACTION) {
        "renew" => Some(Question::new(
            format!("Give {name} a new link?"),
            "Their old link stops working, and their browsers are signed out.",
            "Replace the link",
        )),
        "revoke" => Some(Question::new(
            format!("Take the access of {name} back?"),
            "They are signed out at once. Their classes go on, and you can share them with a colleague.",
            "Take it back",
        )),
        _ => None,
    };
    if let Some(page) = question.and_then(|question| form.unless_confirmed(question, HERE)) {
        return page;
    }
    let result = act(&form).await;
    form.finish(result, HERE)
}

async fn act(form: &Submission) -> Result<String> {
    let (hall, name) = (&form.host.app.hall, form.fields.get("name").into());
    let (teacher, links) = match form.fields.get(ACTION) {
        "add" => AddTeacher { name }.spawn(hall).await?,
        "renew" => RenewTeacherLink { name }.spawn(hall).await?,
        "revoke" => return RevokeTeacher { name }.spawn(hall).await,
        _ => bail!("that form asks for nothing that the console knows"),
    };
    Ok(format!(
        "`{}`\n{}",
        links.for_teacher(),
        links.advice_for(&teacher)
    ))
}
