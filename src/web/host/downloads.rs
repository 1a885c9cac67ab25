//! The files of a tournament or a class: they hold what the command line prints.

use anyhow::Result;
use axum::Extension;
use axum::extract::{Path, Query};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use tokio::task::spawn_blocking;

use super::forms::Fields;
use super::wording::Console;
use super::{Host, address_of, marks};
use crate::hall::class::LoggedChange;
use crate::hall::tournament::SeatSlip;
use crate::roster::{Dialect, Export, System};
use crate::util::slug;
use crate::web::{Problem, problem};

const CSV: &str = "text/csv; charset=utf-8";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/// A request for a file, such as `seats.xlsx`, or `seats.csv?excel=yes`.
pub struct Download {
    pub table: String,
    pub is_workbook: bool,
    pub fields: Fields,
}

/// The links to a table in each format. `address` lacks only the file's ending.
pub fn links(title: &str, address: &str) -> Markup {
    html! {
        p.files {
            span { (title) }
            a href={ (address) ".xlsx" } aria-label={ (title) " for Excel" } { "Excel" }
            a href={ (address) ".csv" } aria-label={ (title) " as CSV" } { "CSV" }
            a href={ (address) ".csv?excel=yes" } aria-label={ (title) " as CSV for Excel" } { "CSV for Excel" }
        }
    }
}

impl Download {
    pub async fn of(file: &str, fields: Fields) -> Result<Self, Problem> {
        match file.rsplit_once('.') {
            Some((table, ending @ ("csv" | "xlsx"))) => Ok(Self {
                table: table.into(),
                is_workbook: ending == "xlsx",
                fields,
            }),
            _ => Err(problem::not_found().await),
        }
    }

    /// Sends the table under a name that begins with `owner`, or says at `back` why there is none.
    pub(super) async fn send(
        self,
        export: Result<Export>,
        owner: &str,
        host: &Host,
        back: &str,
    ) -> Result<Response, Problem> {
        let export = match export {
            Ok(export) => export,
            Err(error) => return Ok(host.redirect_with(Err(Console::explain(&error)), back)),
        };
        let is_upload = self.fields.has("for");
        let dialect = if self.fields.has("excel") && !is_upload {
            export.excel
        } else {
            Dialect::default()
        };
        let is_workbook = self.is_workbook;
        let write = move || match is_workbook {
            true => Ok(export.sheet.to_xlsx()?),
            false => {
                let mut bytes = Vec::new();
                export
                    .sheet
                    .write_csv(dialect, &mut bytes)
                    .map(|()| bytes)
                    .map_err(Into::into)
            }
        };
        self.send_with(write, owner).await
    }

    pub async fn send_with(
        self,
        write: impl FnOnce() -> Result<Vec<u8>> + Send + 'static,
        owner: &str,
    ) -> Result<Response, Problem> {
        let bytes = spawn_blocking(write)
            .await
            .map_err(Problem::failed)?
            .map_err(Problem::failed)?;
        let (kind, ending) = if self.is_workbook {
            (XLSX, "xlsx")
        } else {
            (CSV, "csv")
        };
        let system = self
            .fields
            .text("for")
            .and_then(|name| System::named(&name));
        let file = format!(
            "{}{}.{ending}",
            self.table,
            system.map_or(String::new(), |it| format!("-{}", it.name()))
        );
        let saved_as = format!(
            "attachment; filename=\"{file}\"; filename*=UTF-8''{}",
            slug(&format!("{owner}-{file}"))
        );
        Ok((
            [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &saved_as)],
            bytes,
        )
            .into_response())
    }
}

pub(super) async fn of_tournament(
    Extension(host): Extension<Host>,
    Path((name, file)): Path<(String, String)>,
    Query(fields): Query<Fields>,
) -> Result<Response, Problem> {
    let (tournament, download) = (host.tournament(&name)?, Download::of(&file, fields).await?);
    let back = address_of(&tournament);
    let sheet = match &*download.table {
        "gradebook" => {
            let export = async {
                Ok(tournament
                    .gradebook(&marks::options(&download.fields)?)
                    .await?
                    .1)
            }
            .await;
            return download.send(export, tournament.name(), &host, &back).await;
        }
        "standings" => Ok(tournament.standings().await.1.sheet()),
        "report" => (tournament.reasoning_report().await).map(|(_, report)| report.sheet()),
        "seats" => (tournament.slips().await).map(|(_, slips)| SeatSlip::sheet(&slips)),
        "log" => Ok(LoggedChange::sheet(&LoggedChange::of_tournament(
            tournament.log(),
        ))),
        _ => return Err(problem::not_found().await),
    };
    let export = async { Ok(tournament.export(sheet?).await) }.await;
    download.send(export, tournament.name(), &host, &back).await
}
