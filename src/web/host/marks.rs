//! The page on which a gradebook is chosen, looked over and downloaded.

use anyhow::{Context, Result};
use axum::Extension;
use axum::extract::{Path, Query};
use maud::{Markup, html};

use super::forms::{Fields, optional};
use super::wording::Console;
use super::{Host, address_of, back_link, class_address};
use crate::hall::class::Columns;
use crate::roster::{Cell, Export, GradebookOptions, Sheet, System};
use crate::text::parse_number;
use crate::util::slug;
use crate::web::Problem;
use crate::web::layout::prose;

/// The rows and the last columns of a file that the page shows.
const PREVIEW_ROWS: usize = 300;
const PREVIEW_COLUMNS: usize = 12;

pub fn options(fields: &Fields) -> Result<GradebookOptions> {
    let system = |name: String| {
        System::named(&name).with_context(|| format!("{name:?} is no system that Boomhall knows"))
    };
    Ok(GradebookOptions {
        // The gradebook refuses what is no number as out of range.
        out_of: fields
            .text("out_of")
            .map(|typed| parse_number(&typed).unwrap_or(f64::NAN)),
        system: fields.text("for").map(system).transpose()?,
        column: fields.text("column"),
    })
}

pub fn columns(fields: &Fields) -> Columns {
    Columns {
        activities: fields.all("activity").map(String::from).collect(),
        total: fields.has("total"),
    }
}

/// A page that has just been opened proposes the system that the list came from.
fn proposed(mut fields: Fields, source: Option<System>) -> Fields {
    if let Some(system) = source.filter(|_| fields.0.is_empty()) {
        fields.0 = vec![("for".into(), system.name()), ("total".into(), "on".into())];
    }
    fields
}

pub(super) async fn of_tournament(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    Query(fields): Query<Fields>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let source = tournament.export(Sheet(Vec::new())).await.source;
    let fields = proposed(fields, source);
    let export = async {
        let (listing, mut export) = tournament.gradebook(&options(&fields)?).await?;
        export.notes.extend(
            listing
                .why_not_final()
                .map(|why| format!("The marks are not final. {why}.")),
        );
        Ok(export)
    };
    let page = Page {
        owner: tournament.name(),
        address: address_of(&tournament),
        source,
        fields: &fields,
    };
    Ok(page.show(
        &host,
        "100, or in the whole list 100 for each round",
        html! {},
        export.await,
    ))
}

pub(super) async fn of_class(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    Query(fields): Query<Fields>,
) -> Result<Markup, Problem> {
    let class = host.class(&name)?;
    let overview = class.overview_now();
    let fields = proposed(fields, overview.class.source);
    let chosen = columns(&fields);
    let export = async { class.gradebook(&chosen, &options(&fields)?).await }.await;
    let choice = html! {
        fieldset.row {
            legend { "Which marks. With none ticked, the file has them all." }
            label.tick { input type="checkbox" name="total" checked[chosen.total]; strong { "The total" } }
            @for activity in &overview.activities {
                label.tick { input type="checkbox" name="activity" value=(activity.name) checked[chosen.activities.contains(&activity.name)]; bdi { (activity.name) } }
            }
        }
    };
    let page = Page {
        owner: class.name(),
        address: class_address(class.name()),
        source: overview.class.source,
        fields: &fields,
    };
    Ok(page.show(&host, "100", choice, export))
}

struct Page<'a> {
    owner: &'a str,
    address: String,
    source: Option<System>,
    fields: &'a Fields,
}

impl Page<'_> {
    fn show(
        &self,
        host: &Host,
        usual_marks: &str,
        choice: Markup,
        export: Result<Export>,
    ) -> Markup {
        let (fields, system) = (self.fields, System::named(self.fields.get("for")));
        host.page(&format!("Gradebook of {}", self.owner), &["marks.js"], html! {
            (back_link(&self.address, self.owner))
            h1 { "Gradebook" }
            form #choice.card.stack autocomplete="off" {
                div.row {
                    label { "The file" select name="for" {
                        option value="" { "My whole list, with the marks" }
                        @for one in System::ALL {
                            option value=(one.name()) selected[system == Some(one)] {
                                "An upload for " (one.title()) @if self.source == Some(one) { ", where the list came from" }
                            }
                        }
                    } }
                    (optional("Full marks", "out_of", fields.get("out_of"), usual_marks))
                    (optional("Column's name", "column", fields.get("column"), "A new column"))
                }
                (choice)
                button hidden {}
            }
            section #result.card.stack aria-live="polite" {
                @match export {
                    Ok(export) => (self.result(&export, system)),
                    Err(error) => div.note.bad { (prose(&(Console::explain(&error) + "."))) },
                }
            }
        })
    }

    fn result(&self, export: &Export, system: Option<System>) -> Markup {
        let query = self
            .fields
            .0
            .iter()
            .map(|(name, value)| format!("{}={}&", slug(name), slug(value)));
        let query = String::from_iter(query);
        let file = |ending: &str, more: &str| {
            format!("{}/files/gradebook.{ending}?{query}{more}", self.address)
        };
        html! {
            div.row {
                @if let Some(system) = system {
                    a #gradebook.button.primary href=(file("csv", "")) { "Download for " (system.title()) }
                } @else {
                    a.button.primary href=(file("xlsx", "")) { "Download for Excel" }
                    a #gradebook.button href=(file("csv", "")) { "CSV" }
                    a.button href=(file("csv", "excel=yes")) { "CSV for Excel" }
                }
            }
            @if let Some(source) = self.source.filter(|_| system.is_none()) {
                p.warning { "Do not upload this file to " (source.title()) ": its copy of the old columns would overwrite what has been entered since." }
            }
            @for note in &export.notes { p.warning { (Console::reword(note.clone())) } }
            (preview(&export.sheet))
        }
    }
}

/// A wide list is shown with its first columns, which say who a student is, and its last.
fn preview(sheet: &Sheet) -> Markup {
    let width = sheet.0[0].len();
    let is_shown = |&(column, _): &(usize, &Cell)| column < 3 || column + PREVIEW_COLUMNS >= width;
    html! {
        div.scroll tabindex="0" role="region" aria-label="The file" { table {
            thead { tr { @for (_, title) in sheet.0[0].iter().enumerate().filter(is_shown) { th { bdi { (title.shown()) } } } } }
            tbody { @for row in sheet.0.iter().skip(1).take(PREVIEW_ROWS) { tr {
                @for (_, cell) in row.iter().enumerate().filter(is_shown) { td { bdi { (cell.shown()) } } }
            } } }
        } }
        @if width > PREVIEW_COLUMNS + 3 || sheet.0.len() > PREVIEW_ROWS + 1 { p.muted { "The file has more than is shown here." } }
    }
}
