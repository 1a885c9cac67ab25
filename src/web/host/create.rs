//! Making a tournament. The page's script sends the form as it changes, and shows what was understood.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use axum::Extension;
use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use maud::{Markup, html};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::Host;
use super::forms::{Fields, field, form_id, tick};
use super::submission::Submission;
use super::wording::Console;
use crate::games::{GameId, Kind};
use crate::hall::tournament::{Draft, Listing, MAX_ROUNDS, PROPOSED_ROUNDS};
use crate::host::HostCommand;
use crate::host::commands::CreateTournament;
use crate::roster::{self, Hints, Import, Worker};
use crate::screen::count;
use crate::util::slug;
use crate::web::Problem;
use crate::web::layout::{level, prose};

/// The largest roster, and room for the rest of the form.
pub const MAX_UPLOAD_BYTES: usize = roster::MAX_BYTES + (1 << 20);
const UNUSABLE: &str = "the list cannot be used";

/// One list is read at a time, so the limit on one worker's memory holds for all uploads.
static WORKERS: Semaphore = Semaphore::const_new(1);

pub(super) async fn page(Extension(host): Extension<Host>) -> Markup {
    host.page("New tournament", &["create.js"], html! {
        h1 { "New tournament" }
        form #create.stack method="post" enctype="multipart/form-data" autocomplete="off" data-max-bytes=(roster::MAX_BYTES) {
            (form_id())
            // Enter in a field presses a form's first button. This one only has the list read.
            button hidden formnovalidate {}
            section.card { (field("Its name, like 7b", "name", "")) }
            section.card.stack {
                h2 { "The class" }
                p.muted { "With a list, each student gets a seat code, and you get the list back with marks. Without one, the class gets one code." }
                div.pair {
                    div.stack {
                        label { "Upload a list: Excel, CSV or plain text" input #file type="file" name="file"; }
                        button #clear type="button" hidden { "Take the file away" }
                    }
                    label { "Or paste a table, or one name on each line" textarea #pasted name="pasted" rows="5" {} }
                }
                details #hints {
                    summary { "If the list is misread" }
                    div.row {
                        label { "Name column: a header, number or letter" input name="column"; }
                        label { "Last-name column, if apart" input name="column"; }
                        label { "Sheet" input name="sheet"; }
                    }
                }
                div #understood aria-live="polite" {}
            }
            section.card.stack {
                h2 { "The rounds" }
                p.muted { "Logic rounds mark reasoning, while the points of clues and classic are largely luck. More rounds grade better. Bomberman and Bounce run in real time, which plain netcat cannot play, unless you pick their step variant." }
                ol #rounds data-most=(MAX_ROUNDS) { @for round in PROPOSED_ROUNDS { (round_line(round)) } }
                div.row { button #add type="button" { "Add a round" } }
                (tick("Give everybody the same map", "same_map"))
                (tick("Let bots play", "bots"))
            }
            div #refusal role="alert" {}
            div.row { button #finish.primary name="create" value="yes" { "Create the tournament" } }
        }
    })
}

/// `round` is as the command line takes it.
fn round_line(round: &str) -> Markup {
    let (chosen, minutes) = round.rsplit_once(':').unwrap_or_default();
    let value = |kind: Kind| kind.to_string().replace(' ', ":");
    html! {
        li { div.row {
            select name="kind" aria-label="Game" {
                @for game in GameId::all() {
                    optgroup label=(game.about().title) {
                        @for kind in game.kinds() {
                            option value=(value(kind)) selected[value(kind) == chosen] {
                                (game.about().title.split(" and ").next().unwrap_or_default()) ": " (level(kind))
                            }
                        }
                    }
                }
            }
            label.tick { input.short name="minutes" value=(minutes) inputmode="decimal" required; "minutes" }
            button.link.drop type="button" { "Remove" }
        } }
    }
}

/// A form without the field `create` only gets a preview of its list.
pub(super) async fn submit(
    Extension(host): Extension<Host>,
    form: Multipart,
) -> Result<Response, Problem> {
    let (fields, file) = receive(form).await.map_err(|error| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            let why = format!("A class list may take {} MiB.", roster::MAX_BYTES >> 20);
            Problem::new(error.status(), why)
        }
        status => Problem::new(status, error.body_text()),
    })?;
    let import = read_roster(&fields, file).await;
    let understood = html! {
        @match &import {
            Ok(Some(import)) => (summary(import)),
            Ok(None) => {}
            Err(error) => div.note.bad { (prose(&(Console::explain(error) + "."))) },
        }
    };
    let refusal = match import {
        _ if !fields.has("create") => None,
        Ok(import) => {
            let form = Submission::new(host.clone(), "/host/new".into(), fields).await;
            if let Some(answer) = form.repeated_answer() {
                return Ok(answer);
            }
            match create(&form.fields, import, &host).await {
                Ok(Listing { name, .. }) => {
                    let note = Ok(format!("Created {name}."));
                    return Ok(form.finish(note, &format!("/host/t/{}", slug(&name))));
                }
                Err(error) => Some(error),
            }
        }
        Err(error) => Some(error),
    };
    let content = html! {
        div #understood { (understood) }
        div #refusal { @if let Some(error) = &refusal {
            div.note.bad { (prose(&format!("Nothing was created: {}.", Console::explain(error)))) }
        } }
    };
    let page = host.page("New tournament", &[], content);
    let status = refusal.map_or(StatusCode::OK, |_| StatusCode::UNPROCESSABLE_ENTITY);
    Ok((status, page).into_response())
}

async fn receive(mut form: Multipart) -> Result<(Fields, Option<Bytes>), MultipartError> {
    let (mut fields, mut file) = (Fields::default(), None);
    while let Some(part) = form.next_field().await? {
        match part.name().unwrap_or_default().to_owned() {
            // A browser sends a part with no file name when no file is chosen.
            name if name == "file" && part.file_name() != Some("") => {
                file = Some(part.bytes().await?)
            }
            name => fields.0.push((name, part.text().await?)),
        }
    }
    Ok((fields, file))
}

async fn read_roster(fields: &Fields, file: Option<Bytes>) -> Result<Option<Import>> {
    // Untrimmed, as a pasted table may start with an empty cell.
    let mut parts = fields.0.iter();
    let pasted = parts.find(|(name, text)| name == "pasted" && !text.trim().is_empty());
    if file.is_some() && pasted.is_some() {
        bail!("there is both a file and a pasted list; take one away");
    }
    let Some(bytes) = file.or(pasted.map(|(_, text)| text.clone().into())) else {
        return Ok(None);
    };
    let columns = fields.all("column").filter(|column| !column.is_empty());
    let columns: Vec<_> = columns.map(String::from).collect();
    let sheet = fields.all("sheet").find(|sheet| !sheet.is_empty());
    let sheet = sheet.map(String::from);
    let _permit = WORKERS.acquire().await?;
    let worker = Arc::new(Worker::spawn().context(UNUSABLE)?);
    let _kill = KillOnDrop(Arc::clone(&worker));
    let import = spawn_blocking(move || {
        let hints = Hints {
            name_columns: &columns,
            sheet: sheet.as_deref(),
        };
        worker.read(&bytes, hints)
    });
    import.await?.map(Some).context(UNUSABLE)
}

/// Kills the worker when its request is dropped, or a stopping server would wait for its thread.
struct KillOnDrop(Arc<Worker>);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill();
    }
}

async fn create(fields: &Fields, import: Option<Import>, host: &Host) -> Result<Listing> {
    let rounds = fields.all("kind").zip(fields.all("minutes"));
    let rounds = rounds.map(|(kind, minutes)| format!("{kind}:{minutes}"));
    let draft = Draft {
        name: fields.get("name").into(),
        rounds: rounds.collect(),
        roster: import.map(|import| import.roster),
        same_map: fields.has("same_map"),
        bots: fields.has("bots"),
    };
    CreateTournament { draft }.spawn(&host.app.hall).await
}

fn summary(import: &Import) -> Markup {
    let roster = &import.roster;
    let students: Vec<_> = roster.students().zip(roster.namesakes()).collect();
    html! {
        div.note {
            p { strong { "The list has " (count(students.len(), "student")) "." } }
            @for note in &import.notes { p { (note) } }
        }
        div.scroll tabindex="0" role="region" aria-label="The students" { table {
            thead { tr { th.number { "Seat" } th { "Name" } th { "ID" } th {} } }
            tbody {
                @for (seat, ((name, id), namesake)) in (1..).zip(students) {
                    tr {
                        td.number { (seat) } td { bdi { (name) } } td.muted { (id) }
                        td.warning { @if let Some(other) = namesake { "The same name as seat " (other) } }
                    }
                }
            }
        } }
    }
}
