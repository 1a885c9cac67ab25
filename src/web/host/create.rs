//! Making a tournament.

use axum::Extension;
use axum::extract::{Multipart, Query};
use axum::response::Response;
use maud::{Markup, html};

use super::forms::{Fields, field, hidden, kind_list, tick};
use super::list_upload::{self, Upload, list_fields, summary};
use super::{Host, back_link, class_address};
use crate::games::Kind;
use crate::hall::tournament::{Draft, MAX_ROUNDS, PROPOSED_ROUNDS};
use crate::host::HostCommand;
use crate::host::commands::CreateTournament;
use crate::roster::Import;
use crate::util::slug;
use crate::web::Problem;

/// With the query `class`, the tournament is that class's.
pub(super) async fn page(
    Extension(host): Extension<Host>,
    Query(query): Query<Fields>,
) -> Result<Markup, Problem> {
    let class = query
        .text("class")
        .map(|name| host.class(&name))
        .transpose()?;
    let content = html! {
        @if let Some(class) = &class {
            (hidden("class", class.name()))
            section.card.stack {
                (field("Its name, like quiz-1", "name", ""))
                p.muted { "The students play with the codes that they have, and the mark goes into the class's gradebook." }
            }
        } @else {
            section.card { (field("Its name, like 7b", "name", "")) }
            section.card.stack {
                h2 { "The class" }
                p.muted { "With a list, each student gets a seat code, and you get the list back with marks. Without one, the class gets one code." }
                (list_fields())
            }
        }
        section.card.stack {
            h2 { "The rounds" }
            p.muted { "Logic rounds mark reasoning, while the points of clues and classic are largely luck. More rounds grade better. Bomberman and Bounce run in real time, which plain netcat cannot play, unless you pick their step variant." }
            ol #rounds data-most=(MAX_ROUNDS) { @for round in PROPOSED_ROUNDS { (round_line(round)) } }
            div.row { button #add type="button" { "Add a round" } }
            (tick("Give everybody the same map", "same_map"))
            (tick("Let bots play", "bots"))
        }
    };
    Ok(host.page(
        "New tournament",
        &["create.js"],
        html! {
            @if let Some(class) = &class { (back_link(&class_address(class.name()), class.name())) }
            h1 { "New tournament" }
            (list_upload::form(content, "Create the tournament"))
        },
    ))
}

/// `round` is as the command line takes it.
fn round_line(round: &str) -> Markup {
    let [game, difficulty, variant, minutes] = Vec::from_iter(round.split(':'))
        .try_into()
        .unwrap_or_default();
    html! {
        li { div.row {
            (kind_list(Kind::named(game, difficulty, variant), |_| true))
            label.tick { input.short name="minutes" value=(minutes) inputmode="decimal" required; "minutes" }
            button.link.drop type="button" { "Remove" }
        } }
    }
}

pub(super) async fn submit(
    Extension(host): Extension<Host>,
    form: Multipart,
) -> Result<Response, Problem> {
    let create = async |fields: &Fields, import: Option<Import>| {
        let rounds = fields.all("kind").zip(fields.all("minutes"));
        let draft = Draft {
            name: fields.get("name").into(),
            rounds: rounds
                .map(|(kind, minutes)| format!("{kind}:{minutes}"))
                .collect(),
            roster: import.map(|import| import.roster),
            same_map: fields.has("same_map"),
            bots: fields.has("bots"),
            by: host.actor.clone(),
        };
        let name = CreateTournament {
            draft,
            of_class: fields.text("class"),
        }
        .spawn(&host.app.hall)
        .await?
        .name;
        Ok((
            format!("Created {name}."),
            format!("/host/t/{}", slug(&name)),
        ))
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
