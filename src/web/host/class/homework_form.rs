//! The form that sets a homework, or changes it.

use anyhow::Result;
use axum::Extension;
use axum::extract::{Path, Query};
use maud::{Markup, html};

use crate::hall::class::{
    DEFAULT_SUBMISSIONS, DEFAULT_TIME_LIMIT, HomeworkSettings, HomeworkSummary, MAX_MAPS,
};
use crate::hall::tournament::parse_minutes;
use crate::web::Problem;
use crate::web::host::forms::{
    Fields, SHOWN, field, fingerprint, form_id, hidden, kind_list, optional, submit_button,
    usual_kind,
};
use crate::web::host::{Host, back_link, class_address};

/// With the query `bots`, it is a solver assignment.
pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
    Query(query): Query<Fields>,
) -> Result<Markup, Problem> {
    let (class, bots) = (host.class(&name)?.listing(), query.has("bots"));
    let (here, title) = (
        class_address(&class.name),
        if bots {
            "Set a solver assignment"
        } else {
            "Set homework"
        },
    );
    Ok(host.page(title, &[], html! {
        (back_link(&here, &class.name))
        h1 { (title) }
        section.card.stack.form-width {
            p.muted { @if bots {
                "Each student's program plays fresh maps in one go. Four fifths of the mark are for never guessing, and one fifth is for a short way. The handout and the starters in Python, C and Java come with Boomhall."
            } @else {
                "Each student gets maps of their own, about equally hard, and plays them at any hour. The mark is their mean. Logic maps mark reasoning, while clues and classic are largely luck."
            } }
            (form(&here, &class.zone, bots, None))
        }
    }))
}

/// With `old`, the form changes that homework.
pub fn form(address: &str, zone: &str, bots: bool, old: Option<&HomeworkSummary>) -> Markup {
    let text = |value: fn(&HomeworkSummary) -> Option<String>, usual: &str| {
        old.map_or(Some(usual.into()), value).unwrap_or_default()
    };
    let maps = text(
        |it| Some(it.maps.to_string()),
        if bots { "100" } else { "5" },
    );
    html! {
        form.stack name="homework" method="post" action=(address) autocomplete="off" {
            (form_id())
            @if bots { (hidden("bots", "on")) }
            @if let Some(old) = old { (hidden("homework", &old.name)) (hidden(SHOWN, state(old))) }
            div.row {
                (field("Its name, like week-1", "name", &text(|it| Some(it.name.clone()), "")))
                label { "Kind of map" (kind_list(old.map(|it| it.kind).or(usual_kind()), |kind| !kind.is_real_time())) }
            }
            div.row {
                (field(&format!("Maps, up to {MAX_MAPS}"), "maps", &maps))
                @if bots {
                    (field("Submissions; the best counts", "submissions", &text(|it| Some(it.submissions?.to_string()), &DEFAULT_SUBMISSIONS.to_string())))
                    (field("Time for a map", "time_limit", &text(|it| Some(format!("{}s", it.time_limit_ms? as f64 / 1000.0)), &format!("{}s", DEFAULT_TIME_LIMIT.as_secs()))))
                } @else {
                    (field("Extra maps; the best count", "extra_maps", &text(|it| Some(it.extra_maps.to_string()), "0")))
                }
                (field("Weight in the total", "weight", &text(|it| Some(it.weight.to_string()), "1")))
            }
            div.row {
                (field("Opens", "opens", &text(|it| Some(it.opens.clone()), "now")))
                label { "Due" input name="due" value=(text(|it| Some(it.due.clone()), "")) placeholder="friday 16:00" required; }
            }
            small.muted { "Type a time like " code { "friday 16:00" } ", " code { "7d" } " or " code { "2027-01-08" } ". A day alone is due at its end. The time zone is " (zone) "." }
            div.row {
                (optional("Late work loses, in %", "late_penalty", &text(|it| Some(it.late_penalty?.to_string()), ""), "Not accepted"))
                (optional("Late work ends", "late_until", &text(|it| it.late_until.clone(), ""), "Never"))
            }
            div.row { @match old {
                Some(_) => (submit_button("edit-homework", "Save the changes", "primary")),
                None => (submit_button("add-homework", "Set it", "primary")),
            } }
        }
    }
}

/// Tells whether a form showed the homework as it is set now, so that it undoes no colleague's change.
pub fn state(homework: &HomeworkSummary) -> String {
    fingerprint(&homework.description)
}

pub fn read(fields: &Fields) -> Result<HomeworkSettings> {
    let whole = |name: &str, what: &str| {
        fields
            .has(name)
            .then(|| fields.whole_number(name, what))
            .transpose()
    };
    let number = |name: &str, what: &str| {
        fields
            .has(name)
            .then(|| fields.number(name, what))
            .transpose()
    };
    Ok(HomeworkSettings {
        name: fields.text("name"),
        kind: fields.text("kind"),
        maps: whole("maps", "the number of maps")?,
        extra_maps: whole("extra_maps", "the number of extra maps")?,
        opens: fields.text("opens"),
        due: fields.text("due"),
        late_penalty: number("late_penalty", "the penalty for late work")?,
        late_until: Some(fields.get("late_until").into()),
        refuses_late_work: !fields.has("late_penalty"),
        submissions: whole("submissions", "the number of submissions")?,
        time_limit: fields
            .text("time_limit")
            .as_deref()
            .map(parse_minutes)
            .transpose()?,
        weight: number("weight", "the weight")?,
    })
}
