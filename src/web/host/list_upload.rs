//! The forms that take a class list. The page's script sends such a form as it changes, and shows
//! what was understood.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use clap::ValueEnum;
use maud::{Markup, html};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;

use super::Host;
use super::forms::{Fields, form_id};
use super::submission::Submission;
use super::wording::Console;
use crate::roster::{self, Hints, Import, StudentName, Worker};
use crate::screen::count;
use crate::web::Problem;
use crate::web::layout::prose;

/// The largest roster, and room for the rest of the form.
pub const MAX_UPLOAD_BYTES: usize = roster::MAX_BYTES + (1 << 20);
const UNUSABLE: &str = "the list cannot be used";

/// The encodings that school systems and Excel write, each with its label in the form.
const ENCODINGS: [(&str, &str); 20] = [
    ("utf-8", "UTF-8"),
    ("utf-16le", "UTF-16"),
    ("windows-1252", "Western European (windows-1252)"),
    ("macintosh", "Western European, old Mac (macintosh)"),
    ("windows-1250", "Central European (windows-1250)"),
    ("iso-8859-2", "Central European (ISO-8859-2)"),
    ("windows-1251", "Cyrillic (windows-1251)"),
    ("koi8-u", "Cyrillic (KOI8-U)"),
    ("ibm866", "Cyrillic, DOS (IBM866)"),
    ("windows-1253", "Greek (windows-1253)"),
    ("windows-1254", "Turkish (windows-1254)"),
    ("windows-1255", "Hebrew (windows-1255)"),
    ("windows-1256", "Arabic (windows-1256)"),
    ("windows-1257", "Baltic (windows-1257)"),
    ("windows-1258", "Vietnamese (windows-1258)"),
    ("windows-874", "Thai (windows-874)"),
    ("gbk", "Simplified Chinese (GBK)"),
    ("big5", "Traditional Chinese (Big5)"),
    ("shift_jis", "Japanese (Shift_JIS)"),
    ("euc-kr", "Korean (EUC-KR)"),
];

/// One list is read at a time, so the limit on one worker's memory holds for all uploads.
static WORKERS: Semaphore = Semaphore::const_new(1);

/// A form as it has come, with its list read.
pub struct Upload {
    pub fields: Fields,
    pub import: Result<Option<Import>>,
}

/// `finish` is the label of the button that acts.
pub fn form(content: Markup, finish: &str) -> Markup {
    html! {
        form #create.stack method="post" enctype="multipart/form-data" autocomplete="off" data-max-bytes=(roster::MAX_BYTES) {
            (form_id())
            // Enter in a field presses a form's first button. This one only has the list read.
            button hidden formnovalidate {}
            (content)
            div #refusal role="alert" {}
            div.row { button #finish.primary name="create" value="yes" { (finish) } }
        }
    }
}

pub fn list_fields() -> Markup {
    html! {
        div.pair {
            div.stack {
                label { "Upload a list: Excel, LibreOffice, CSV or plain text" input #file type="file" name="file"; }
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
                (choice("First row", "first_row", "As it seems", &[("header", "A header"), ("student", "A student")]))
                (choice("Encoding", "encoding", "As it seems", &ENCODINGS))
            }
        }
        div.row #order {
            (choice("Order of names", "name_order", "As is usual for the name", &[("given-first", "Given name first"), ("family-first", "Family name first")]))
        }
        div #understood aria-live="polite" {}
    }
}

/// A list to choose from. `unset` is the label for leaving it to the reader.
fn choice(label: &str, name: &str, unset: &str, options: &[(&str, &str)]) -> Markup {
    html! { label { (label) select name=(name) {
        option value="" { (unset) }
        @for (value, text) in options { option value=(value) { (text) } }
    } } }
}

impl Upload {
    pub async fn receive(form: Multipart) -> Result<Self, Problem> {
        let (fields, file) = receive(form).await.map_err(|error| match error.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                let why = format!("A class list may take {} MiB.", roster::MAX_BYTES >> 20);
                Problem::new(error.status(), why)
            }
            status => Problem::new(status, error.body_text()),
        })?;
        let import = read_roster(&fields, file).await;
        Ok(Self { fields, import })
    }

    /// A form without the field `create` only gets `preview` of its list. Any other acts once:
    /// `act` gives what was done, and the address to go to. A refusal begins with `nothing_done`.
    pub(super) async fn answer(
        self,
        host: &Host,
        nothing_done: &str,
        preview: impl FnOnce(&Import) -> Result<Markup>,
        act: impl AsyncFnOnce(&Fields, Option<Import>) -> Result<(String, String)>,
    ) -> Response {
        let bad = |text: String| html! { div.note.bad { (prose(&text)) } };
        let understood = match self.import.as_ref().map(Option::as_ref) {
            Ok(import) => import
                .map(preview)
                .transpose()
                .map_err(|error| Console::explain(&error)),
            Err(error) => Err(Console::explain(error)),
        };
        let refusal = match self.import {
            _ if !self.fields.has("create") => None,
            Ok(import) => {
                let form = Submission::new(host.clone(), nothing_done.into(), self.fields).await;
                if let Some(answer) = form.repeated_answer() {
                    return answer;
                }
                let renamed = import.map(|it| with_corrected_names(it, &form.fields));
                let done = async { act(&form.fields, renamed.transpose()?).await };
                match done.await {
                    Ok((done, address)) => return form.finish(Ok(done), &address),
                    Err(error) => Some(error),
                }
            }
            Err(error) => Some(error),
        };
        let understood = understood.map_or_else(|why| bad(why + "."), Option::unwrap_or_default);
        let needs_hints = Console::names_a_field(&understood.0);
        let content = html! {
            div #understood { (understood) @if needs_hints { span data-opens-hints hidden {} } }
            div #refusal { @if let Some(error) = &refusal { (bad(format!("{nothing_done}: {}.", Console::explain(error)))) } }
        };
        let status = refusal.map_or(StatusCode::OK, |_| StatusCode::UNPROCESSABLE_ENTITY);
        (status, host.page("The list", &[], content)).into_response()
    }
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
    let columns = fields.all("column").filter(|column| !column.is_empty());
    let hints = Hints {
        name_columns: columns.map(String::from).collect(),
        sheet: fields.text("sheet"),
        // A browser sends pasted text as UTF-8.
        encoding: fields.text("encoding").filter(|_| file.is_some()),
        first_row: ValueEnum::from_str(fields.get("first_row"), true).ok(),
        name_order: ValueEnum::from_str(fields.get("name_order"), true).ok(),
    };
    let Some(bytes) = file.or(pasted.map(|(_, text)| text.clone().into())) else {
        return Ok(None);
    };
    let _permit = WORKERS.acquire().await?;
    let worker = Arc::new(Worker::spawn().context(UNUSABLE)?);
    let _kill = KillOnDrop(Arc::clone(&worker));
    let import = spawn_blocking(move || worker.read(&bytes, &hints));
    import.await?.map(Some).context(UNUSABLE)
}

/// Kills the worker when its request is dropped, or a stopping server would wait for its thread.
struct KillOnDrop(Arc<Worker>);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill();
    }
}

/// The field for each student's name in the preview. It goes by the listed name and not by the seat,
/// so that a correction stays with its student when the list changes.
fn name_fields(import: &Import) -> Vec<String> {
    let mut bearers: HashMap<String, usize> = HashMap::new();
    let field = |(name, _): (&StudentName, _)| {
        let words = StudentName::words(name.as_str()).join(" ");
        let number = bearers.entry(words.clone()).or_default();
        *number += 1;
        format!("name:{number}:{words}")
    };
    import.roster.students().map(field).collect()
}

fn with_corrected_names(mut import: Import, fields: &Fields) -> Result<Import> {
    let typed = Vec::from_iter(name_fields(&import).iter().map(|field| fields.text(field)));
    for (student, typed) in typed.iter().enumerate() {
        if let Some(typed) = typed {
            import.roster.rename(student, typed)?;
        }
    }
    Ok(import)
}

pub fn how_it_was_read(import: &Import) -> Markup {
    html! {
        div.note {
            p { strong { "The list has " (count(import.roster.students().count(), "student")) "." } }
            @for note in &import.notes { p { (Console::reword(note.clone())) } }
        }
    }
}

pub fn summary(import: &Import) -> Markup {
    let (roster, fields) = (&import.roster, name_fields(import));
    let students: Vec<_> = roster
        .students_with_school_ids()
        .zip(roster.namesakes())
        .collect();
    html! {
        (how_it_was_read(import))
        div.scroll tabindex="0" role="region" aria-label="The students" { table {
            thead { tr { th.number { "Seat" } th { "Name, which you can correct" } th { "ID" } th { "Note" } } }
            tbody {
                @for (seat, ((name, id), namesake)) in (1..).zip(students) {
                    tr {
                        td.number { (seat) }
                        td { input.listed name=(fields[seat - 1]) value=(name) dir="auto" aria-label={ "The name in seat " (seat) }; }
                        td.muted { bdi { (id) } }
                        td.warning { @if let Some(other) = namesake { "The same name as seat " (other) } }
                    }
                }
            }
        } }
    }
}
