//! `/host/c/NAME`: a class's pages.

mod files;
mod forms;
mod homework;
mod homework_form;
mod lists;
mod overview;
mod race;
mod student;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use maud::{Markup, html};

use super::{MAX_UPLOAD_BYTES, class_address, marks, slips};
use crate::hall::class::ActivityState;
use crate::util::slug;
use crate::web::App;
use crate::web::layout::score;

pub fn routes() -> Router<Arc<App>> {
    let upload = DefaultBodyLimit::max(MAX_UPLOAD_BYTES);
    Router::new()
        .route(
            "/host/new-class",
            get(lists::new_class).post(lists::create).layer(upload),
        )
        .route("/host/c/{class}", get(overview::page).post(forms::submit))
        .route(
            "/host/c/{class}/update",
            get(lists::newer_list).post(lists::update).layer(upload),
        )
        .route("/host/c/{class}/slips", get(slips::of_class))
        .route("/host/c/{class}/marks", get(marks::of_class))
        .route("/host/c/{class}/race", get(race::page).post(race::submit))
        .route("/host/c/{class}/log", get(overview::log))
        .route("/host/c/{class}/files/{file}", get(files::of_class))
        .route("/host/c/{class}/seats/{seat}", get(student::page))
        .route("/host/c/{class}/new-homework", get(homework_form::page))
        .route("/host/c/{class}/h/{name}", get(homework::page))
        .route("/host/c/{class}/h/{name}/report", get(homework::report))
        .route(
            "/host/c/{class}/h/{name}/files/{file}",
            get(files::of_homework),
        )
        .route(
            "/host/c/{class}/h/{name}/seats/{seat}",
            get(student::in_homework),
        )
}

fn homework_address(class: &str, name: &str) -> String {
    format!("{}/h/{}", class_address(class), slug(name))
}

fn state_tag(state: ActivityState) -> Markup {
    let class = match state {
        ActivityState::Open => "playing",
        ActivityState::Late | ActivityState::Upcoming => "waiting",
        ActivityState::Done => "done",
        ActivityState::Closed | ActivityState::Excused => "",
    };
    html! { span.tag.(class) { (state.name()) } }
}

/// A mark that is no part of the total stands in brackets.
fn mark(mark: Option<f64>, counts: bool) -> Markup {
    html! { @if counts || mark.is_none() { (score(mark)) } @else { span.muted { "(" (score(mark)) ")" } } }
}
