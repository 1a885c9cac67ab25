//! A tournament's files: they hold what the command line prints.

use axum::Extension;
use axum::extract::{Path, Query};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use tokio::task::spawn_blocking;

use super::forms::Fields;
use super::wording::Console;
use super::{Host, address_of};
use crate::hall::tournament::SeatSlip;
use crate::roster::Sheet;
use crate::util::slug;
use crate::web::{Problem, problem};

const CSV: &str = "text/csv; charset=utf-8";
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

pub(super) async fn file(
    Extension(host): Extension<Host>,
    Path((name, file)): Path<(String, String)>,
    Query(fields): Query<Fields>,
) -> Result<Response, Problem> {
    let tournament = host.tournament(&name)?;
    let sheet = match &*file {
        "gradebook.csv" | "gradebook.xlsx" => {
            let out_of = fields.has("out_of").then(|| number(fields.get("out_of")));
            let gradebook = tournament.gradebook(out_of).await;
            gradebook.map(|(_, sheet)| sheet)
        }
        "standings.csv" => Ok(tournament.standings().await.1.sheet()),
        "report.csv" => (tournament.reasoning_report().await).map(|(_, report)| report.sheet()),
        "seats.csv" => (tournament.slips().await).map(|(_, slips)| SeatSlip::sheet(slips)),
        _ => return Err(problem::not_found().await),
    };
    let sheet = match sheet {
        Ok(sheet) => sheet,
        Err(error) => {
            let note = Err(Console::explain(&error));
            return Ok(host.redirect_with(note, &address_of(&tournament)));
        }
    };
    let kind = if file.ends_with(".csv") { CSV } else { XLSX };
    let written = spawn_blocking(move || match kind {
        CSV => to_csv(&sheet),
        _ => Ok(sheet.to_xlsx()?),
    });
    let written = written.await.map_err(Problem::failed)?;
    let bytes = written.map_err(Problem::failed)?;
    let named = slug(&format!("{}-{file}", tournament.name()));
    let saved_as = format!("attachment; filename=\"{file}\"; filename*=UTF-8''{named}");
    let headers = [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &saved_as)];
    Ok((headers, bytes).into_response())
}

fn to_csv(sheet: &Sheet) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    sheet.write_csv(&mut bytes)?;
    Ok(bytes)
}

/// A comma is a decimal sign, unless it could also separate thousands. Any other text gives NaN,
/// which the gradebook refuses as out of range.
fn number(typed: &str) -> f64 {
    let is_unclear = matches!(typed.split_once(','), Some((_, rest)) if rest.len() == 3);
    let number = typed.replace(',', ".").parse().ok();
    number.filter(|_| !is_unclear).unwrap_or(f64::NAN)
}
