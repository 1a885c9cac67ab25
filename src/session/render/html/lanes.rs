//! Lanes, for the web game and the projector.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::class::score;
use crate::hall::{Lane, LaneState};

/// Each lane as it stands.
pub fn lanes<'a>(lanes: impl IntoIterator<Item = &'a Lane>) -> Markup {
    list(lanes, true)
}

/// The lanes with only what stays the same during a race, so that a move changes no HTML.
/// `lanes.js` fills in the rest from [`lane_values`].
pub(super) fn empty_lanes<'a>(lanes: impl IntoIterator<Item = &'a Lane>) -> Markup {
    list(lanes, false)
}

pub(super) fn lane_values<'a>(lanes: impl IntoIterator<Item = &'a Lane>) -> Value {
    let values = |lane: &Lane| json!([lane.progress, lane.state.name(), lane.place]);
    lanes.into_iter().map(values).collect()
}

fn list<'a>(lanes: impl IntoIterator<Item = &'a Lane>, is_filled: bool) -> Markup {
    let lanes = Vec::from_iter(lanes);
    let has_totals = lanes.iter().any(|lane| lane.total.is_some());
    html! {
        ol.lanes {
            @for lane in lanes {
                @let (progress, state) = if is_filled { (lane.progress, lane.state) } else { (0, LaneState::Waiting) };
                li.mine[lane.is_own] data-state=(state.name()) {
                    span.place { @if state == LaneState::Arrived && lane.place > 0 { (lane.place) } }
                    bdi { (lane.name) }
                    svg role="img" aria-label={ (progress) "%, " (state.name()) } {
                        rect.road width="100%" {}
                        rect.covered width={ (progress) "%" } {}
                        circle cx={ (progress) "%" } cy="50%" {}
                    }
                    @if has_totals { span.total { (score(lane.total)) } }
                }
            }
        }
    }
}
