//! A tournament's files: the same that the command line prints.

use axum::Extension;
use axum::extract::{Path, Query};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use tokio::task::spawn_blocking;

use super::forms::Fields;
use super::{Host, address_of};
use crate::hall::tournament::SeatSlip;
use crate::util::slug;
use crate::web::{Problem, problem};

const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

pub(super) async fn file(
    Extension(host): Extension<Host>,
    Path((name, file)): Path<(String, String)>,
    Query(fields): Query<Fields>,
) -> Result<Response, Problem> {
    let (tournament, hall) = (host.tournament(&name)?, &host.app.hall);
    let sheet = match &*file {
        "gradebook.csv" | "gradebook.xlsx" => {
            let out_of = fields.has("out_of").then(|| number(fields.get("out_of")));
            tournament
                .gradebook(hall, out_of)
                .await
                .map(|(_, sheet)| sheet)
        }
        "standings.csv" => Ok(tournament.standings(hall).await.1.sheet()),
        "seats.csv" => tournament
            .slips(hall)
            .await
            .map(|(_, slips)| SeatSlip::sheet(slips)),
        _ => return Err(problem::not_found().await),
    };
    let sheet = match sheet {
        Ok(sheet) => sheet,
        Err(error) => {
            let note = Err(format!("{error:#}"));
            return Ok(host.redirect_with(note, &address_of(&tournament)));
        }
    };
    let is_csv = file.ends_with(".csv");
    let write = move || match is_csv {
        true => {
            let mut bytes = Vec::new();
            sheet
                .write_csv(&mut bytes)
                .map(|()| bytes)
                .map_err(Problem::failed)
        }
        false => sheet.to_xlsx().map_err(Problem::failed),
    };
    let bytes = spawn_blocking(write).await.map_err(Problem::failed)??;
    let named = slug(&format!("{}-{file}", tournament.name()));
    let saved_as = format!("attachment; filename=\"{file}\"; filename*=UTF-8''{named}");
    let kind = if is_csv {
        "text/csv; charset=utf-8"
    } else {
        XLSX
    };
    Ok((
        [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, &saved_as)],
        bytes,
    )
        .into_response())
}

/// A comma is a decimal sign, unless it could also part thousands. What is no number is
/// refused with those that are out of range.
fn number(typed: &str) -> f64 {
    let is_unclear = typed
        .split_once(',')
        .is_some_and(|(_, rest)| rest.len() == 3);
    let number = typed.replace(',', ".").parse().ok();
    number.filter(|_| !is_unclear).unwrap_or(f64::NAN)
}
