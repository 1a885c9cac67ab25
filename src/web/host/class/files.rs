//! The files of a class and of its homework.

use axum::Extension;
use axum::extract::{Path, Query};
use axum::response::Response;

use super::homework_address;
use crate::hall::class::LoggedChange;
use crate::hall::tournament::SeatSlip;
use crate::roster::to_workbook;
use crate::web::host::downloads::Download;
use crate::web::host::forms::Fields;
use crate::web::host::{Host, class_address, marks};
use crate::web::{Problem, problem};

pub(super) async fn of_class(
    Extension(host): Extension<Host>,
    Path((name, file)): Path<(String, String)>,
    Query(fields): Query<Fields>,
) -> Result<Response, Problem> {
    let (class, download) = (host.class(&name)?, Download::of(&file, fields).await?);
    let export = match &*download.table {
        "gradebook" => {
            async {
                class
                    .gradebook(
                        &marks::columns(&download.fields),
                        &marks::options(&download.fields)?,
                    )
                    .await
            }
            .await
        }
        "students" => Ok(class.export(class.overview().await.sheet())),
        "seats" => Ok(class.export(SeatSlip::sheet(&class.slips()))),
        "log" => Ok(class.export(LoggedChange::sheet(&class.log()))),
        "class" if download.is_workbook => {
            let sheets = class.export_all().await.map_err(Problem::failed)?;
            let write = move || {
                Ok(to_workbook(
                    sheets.iter().map(|(name, sheet)| (&**name, sheet)),
                )?)
            };
            return download.send_with(write, class.name()).await;
        }
        _ => return Err(problem::not_found().await),
    };
    download
        .send(export, class.name(), &host, &class_address(class.name()))
        .await
}

pub(super) async fn of_homework(
    Extension(host): Extension<Host>,
    Path((class, name, file)): Path<(String, String, String)>,
    Query(fields): Query<Fields>,
) -> Result<Response, Problem> {
    let (class, download) = (host.class(&class)?, Download::of(&file, fields).await?);
    let status = class
        .homework_status(&name)
        .await
        .map_err(Problem::missing)?;
    let sheet = match &*download.table {
        "status" => Ok(status.sheet()),
        "report" => class
            .homework_report(&name, None)
            .await
            .map(|(_, report)| report.homework_sheet()),
        _ => return Err(problem::not_found().await),
    };
    let (owner, back) = (
        format!("{}-{}", class.name(), status.homework.name),
        homework_address(class.name(), &name),
    );
    download
        .send(sheet.map(|sheet| class.export(sheet)), &owner, &host, &back)
        .await
}
