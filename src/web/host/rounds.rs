//! The page on which a tournament's rounds are changed.

use std::time::Duration;

use axum::Extension;
use axum::extract::Path;
use maud::{Markup, html};

use super::forms::{hidden, kind_list, usual_kind};
use super::tournament_forms::Subject;
use super::{Host, address_of, back_link};
use crate::games::Kind;
use crate::hall::tournament::{HostAction, MAX_ROUNDS};
use crate::screen::countdown;
use crate::web::Problem;

pub(super) async fn page(
    Extension(host): Extension<Host>,
    Path(name): Path<String>,
) -> Result<Markup, Problem> {
    let tournament = host.tournament(&name)?;
    let (status, _) = tournament.lock_for_host().overview();
    let subject = Subject {
        tournament: &tournament,
        status: &status,
        student: None,
    };
    let (opened, all, may_edit) = (
        status.listing.headline.round,
        status.plan.len(),
        subject.allows(HostAction::EditRounds),
    );
    let shift = |number: usize, to: usize, label: &str| {
        subject.form(
            "move-round",
            label,
            "link",
            html! { (hidden("round", number)) (hidden("to", to)) },
        )
    };
    Ok(host.page("Rounds", &[], html! {
        (back_link(&address_of(&tournament), tournament.name()))
        h1 { "Rounds" }
        section.card.stack {
            p.muted { "A round can be changed until it opens, and the slips stay valid. The open round is shortened on the tournament's page." }
            ol #rounds { @for (number, round) in (1..).zip(&status.plan) { li {
                @if number <= opened || !may_edit { span.muted { (round.kind.title()) ", " (countdown(round.length)) } }
                @else { div.row {
                    (subject.form("edit-round", "Save", "", html! { (hidden("round", number)) (fields(Some(round.kind), round.length)) }))
                    @if number > opened + 1 { (shift(number, number - 1, "Earlier")) }
                    @if number < all { (shift(number, number + 1, "Later")) }
                    @if all > 1 { (subject.form("remove-round", "Remove", "link", hidden("round", number))) }
                } }
            } } }
            @if may_edit && all < MAX_ROUNDS {
                h2 { "Another round" }
                (subject.form("add-round", "Add", "", fields(usual_kind(), Duration::from_secs(360))))
            }
        }
    }))
}

fn fields(kind: Option<Kind>, length: Duration) -> Markup {
    // A number of minutes that never ends would not come back as the same length.
    let typed = match length.as_millis() % 600 {
        0 => (length.as_millis() as f64 / 60_000.0).to_string(),
        _ => format!("{}s", length.as_secs_f64()),
    };
    html! { (kind_list(kind, |_| true)) label.tick { input.short name="minutes" value=(typed) inputmode="decimal" required; "minutes" } }
}
