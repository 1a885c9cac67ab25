//! Turns a form into a change to a class.

use anyhow::{Result, anyhow, bail};
use axum::extract::Path;
use axum::response::Response;

use super::{homework_address, homework_form};
use crate::hall::class::{Class, ClassCommand, HomeworkCommand, MemberCommand, Relief};
use crate::host::HostCommand;
use crate::host::commands::{ChangeClass, DeleteClass};
use crate::screen::count;
use crate::web::host::class_address;
use crate::web::host::forms::{ACTION, Fields};
use crate::web::host::question::Question;
use crate::web::host::submission::Submission;

pub(super) async fn submit(Path(name): Path<String>, mut form: Submission) -> Response {
    let Ok(class) = form.host.class(&name) else {
        return form.finish(
            Err(anyhow!("Nothing was done, as there is no class {name:?}.")),
            "/host",
        );
    };
    let back = page_of(&class, &form.fields);
    if let Some(page) =
        question(&class, &form.fields).and_then(|question| form.unless_confirmed(question, &back))
    {
        return page;
    }
    let (result, fields) = (act(&class, &form).await, &form.fields);
    let onward = match fields.get(ACTION) {
        _ if result.is_err() => back,
        // The class is gone, or no longer this teacher's.
        _ if form.host.class(&name).is_err() => "/host".into(),
        "add-homework" | "edit-homework" if fields.has("name") => {
            homework_address(class.name(), fields.get("name"))
        }
        "delete-homework" => class_address(class.name()),
        _ => back,
    };
    form.finish(result, &onward)
}

/// The page that has a form.
fn page_of(class: &Class, fields: &Fields) -> String {
    let homework = fields
        .text("homework")
        .filter(|name| class.homework_now(name).is_ok());
    let page = homework.map_or(class_address(class.name()), |name| {
        homework_address(class.name(), &name)
    });
    match (fields.get(ACTION), fields.get("seat").parse::<usize>()) {
        ("add-homework", _) => {
            page + if fields.has("bots") {
                "/new-homework?bots=on"
            } else {
                "/new-homework"
            }
        }
        (_, Ok(seat)) => format!("{page}/seats/{seat}"),
        _ => page,
    }
}

fn question(class: &Class, fields: &Fields) -> Option<Question> {
    let name = class.name();
    let student = || {
        class
            .slips()
            .into_iter()
            .find(|it| fields.get("seat").parse() == Ok(it.seat))
            .map(|it| it.name)
    };
    Some(match fields.get(ACTION) {
        "delete" => {
            let students = count(class.listing().students, "student");
            let detail = format!(
                "Its {students}, its homework, its tournaments and all their marks go for good. Download the whole class first, or archive it instead."
            );
            Question::new(format!("Delete {name}?"), detail, "Delete for good")
        }
        "archive" => Question::new(
            format!("Archive {name}?"),
            "Its students are disconnected, and their codes stop working. The marks stay, and you can reopen it.",
            "Archive",
        ),
        "delete-homework" => {
            let status = class.homework_now(fields.get("homework")).ok()?;
            let detail = format!(
                "Its runs and its marks go for good: {}. To keep it out of the total, give it the weight 0 instead.",
                status.tally()
            );
            Question::new(
                format!("Delete {}?", status.homework.name),
                detail,
                "Delete for good",
            )
        }
        "reset-code" => Question::new(
            format!("Give {} a new code?", student()?),
            "They are disconnected. The old code stops working, and so does its QR code.",
            "Replace the code",
        ),
        "remove" => Question::new(
            format!("Remove {}?", student()?),
            "They are disconnected, and their code stops working. Their marks stay, and you can restore them.",
            "Remove",
        ),
        _ => return None,
    })
}

async fn act(class: &Class, form: &Submission) -> Result<String> {
    let (hall, name, by) = (
        &form.host.app.hall,
        class.name().to_owned(),
        form.host.actor.clone(),
    );
    match form.fields.get(ACTION) {
        "delete" => {
            let done = format!("Deleted {name}, with its list, its activities and their runs.");
            return DeleteClass { name, by }.spawn(hall).await.map(|()| done);
        }
        "edit-homework" => {
            let homework = class.homework_now(form.fields.get("homework"))?.homework;
            form.check_shown(
                &homework_form::state(&homework),
                homework.description.join(" ").trim_end_matches('.'),
            )?;
        }
        _ => {}
    }
    ChangeClass {
        name,
        command: read(&form.fields)?,
        by,
    }
    .spawn(hall)
    .await
}

fn read(fields: &Fields) -> Result<ClassCommand> {
    use ClassCommand::*;
    let text = |name: &str| fields.get(name).to_owned();
    let student = |command| Student(text("seat"), command);
    let homework = |command| Homework(text("homework"), command);
    let relief = |relief| homework(HomeworkCommand::Student(text("seat"), relief));
    Ok(match fields.get(ACTION) {
        "admit" => Admit(fields.correction()),
        "share" => Share(text("teacher")),
        "unshare" => Unshare(text("teacher")),
        "archive" => Archive(true),
        "reopen" => Archive(false),
        "zone" => Zone(text("zone")),
        "weight" => Weight(text("activity"), fields.number("weight", "a weight")?),
        "correct" => student(MemberCommand::Correct(fields.correction())),
        "reset-code" => student(MemberCommand::ResetCode),
        "remove" => student(MemberCommand::Remove),
        "restore" => student(MemberCommand::Restore),
        "add-homework" => AddHomework {
            name: text("name"),
            bots: fields.has("bots"),
            settings: homework_form::read(fields)?,
        },
        "edit-homework" => homework(HomeworkCommand::Edit(homework_form::read(fields)?)),
        "delete-homework" => homework(HomeworkCommand::Delete),
        "extend" => relief(Relief::Extend(text("when"))),
        "unextend" => relief(Relief::Unextend),
        "retry" => relief(Relief::Retry(
            fields
                .has("maps")
                .then(|| fields.whole_number("maps", "the number of maps"))
                .transpose()?,
        )),
        "unretry" => relief(Relief::Unretry),
        "excuse" => relief(Relief::Excuse(true)),
        "unexcuse" => relief(Relief::Excuse(false)),
        "set-mark" => relief(Relief::SetMark {
            score: fields.number("mark", "a mark")?,
            reason: text("reason"),
        }),
        "unset-mark" => relief(Relief::UnsetMark),
        _ => bail!("that form asks for nothing that the console knows"),
    })
}
