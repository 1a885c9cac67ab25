//! `/metrics`, for Prometheus. It holds no names.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use super::visitor::Visitor;
use super::{App, Problem, guard};
use crate::net::Transport;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn page(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
) -> Result<impl IntoResponse, Problem> {
    if !visitor.is_local_or_in(&app.site.metrics_from) {
        return Err(guard::not_from_here(
            "This page",
            "metrics_from",
            &visitor,
            &app,
        ));
    }
    let connections = Family::<[(&str, &str); 1], Gauge>::default();
    for (transport, name) in Transport::ALL {
        let open = app.gate.open(transport) as i64;
        connections.get_or_create(&[("listener", name)]).set(open);
    }
    let mut registry = Registry::with_prefix("boomhall");
    registry.register("connections", "Open connections", connections);
    let refused = ConstCounter::new(app.gate.refused());
    registry.register(
        "refused_connections",
        "Connections turned away for lack of room",
        refused,
    );
    let live = ConstGauge::new(app.hall.live_count() as i64);
    registry.register(
        "live_games",
        "Players who are in a practice run or a battle",
        live,
    );
    let mut text = String::new();
    encode(&mut text, &registry).map_err(Problem::failed)?;
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], text))
}
