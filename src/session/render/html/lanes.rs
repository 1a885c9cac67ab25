//! Lanes, for the web game and the projector.

use maud::{Markup, html};

use super::class::score;
use crate::games::Scene;
use crate::hall::{LEADERS, Lane, LaneState};

/// Each lane as it stands.
pub fn lanes<'a>(lanes: impl IntoIterator<Item = &'a Lane>) -> Markup {
    list(lanes, true)
}

/// The lanes with only what stays the same during a race, so that a move changes no HTML.
/// `lanes.js` fills in the rest from [`lane_values`].
pub(super) fn empty_lanes<'a>(lanes: impl IntoIterator<Item = &'a Lane>) -> Markup {
    list(lanes, false)
}

/// Progress, places and states are separate fields, so that only those that change are sent.
pub(super) fn lane_values(lanes: &[&Lane]) -> Scene {
    let states = Vec::from_iter(lanes.iter().map(|it| it.state.name()));
    Scene::from_iter([
        (
            "lane_progress".into(),
            lanes.iter().map(|it| it.progress).collect(),
        ),
        (
            "lane_places".into(),
            lanes.iter().map(|it| it.place).collect(),
        ),
        ("lane_states".into(), states.join(" ").into()),
    ])
}

fn list<'a>(lanes: impl IntoIterator<Item = &'a Lane>, is_filled: bool) -> Markup {
    let lanes = Vec::from_iter(lanes);
    let has_totals = lanes.iter().any(|lane| lane.total.is_some());
    html! {
        ol.lanes {
            @for lane in lanes {
                @let (progress, state) = if is_filled { (lane.progress, lane.state) } else { (0, LaneState::Waiting) };
                li.mine[lane.is_own] data-state=(state.name()) {
                    span.place { @if lane.place > 0 && (state == LaneState::Arrived || progress > 0 && lane.place <= LEADERS) { (lane.place) } }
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
