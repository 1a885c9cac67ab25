//! `/healthz`, and `/metrics` for Prometheus. Neither holds a name.

use std::fmt;
use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::encoding::{EncodeMetric, MetricEncoder, NoLabelSet};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::{Registry, Unit};

use super::visitor::Visitor;
use super::{App, Problem, guard};
use crate::hall::{Health, Refusal};
use crate::timings::Spread;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Label = [(&'static str, String); 1];

pub async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Problem> {
    let why = "Results cannot be saved. The server's log says why.";
    match app.hall.health.can_save().await {
        true => Ok("ok\n"),
        false => Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, why)),
    }
}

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
    let mut text = String::new();
    encode(&mut text, &registry(app.hall.health.report().await)).map_err(Problem::failed)?;
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], text))
}

/// Dashboards and alerts rely on these names.
fn registry(health: Health) -> Registry {
    let mut registry = Registry::with_prefix("boomhall");
    let open = Family::<Label, Gauge>::default();
    for (listener, count) in health.connections {
        (open.get_or_create(&[("listener", listener)])).set(count as i64);
    }
    registry.register("connections", "Open connections", open);
    for (name, help, value) in [
        (
            "max_connections",
            "Connections that fit",
            health.max_connections,
        ),
        (
            "players",
            "Connections past the name prompt",
            health.players,
        ),
        (
            "live_games",
            "Players who are in a practice run or a battle",
            health.live_games,
        ),
        (
            "tournament_games",
            "Students' attempts under way",
            health.tournament_games,
        ),
        (
            "saving",
            "1 if results can be saved, or else 0",
            health.saving.into(),
        ),
        ("tasks", "Tasks in the runtime", health.tasks),
        (
            "up_seconds",
            "The time since the start",
            health.up_seconds as usize,
        ),
    ] {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    if let Some(age) = health.backup_seconds {
        let help = "The age of the newest backup in the data folder";
        registry.register("backup_age_seconds", help, ConstGauge::new(age as i64));
    }
    let no_room = [Refusal::Full, Refusal::AddressFull].map(|it| health.refusals[it.reason()]);
    for (name, help, value) in [
        (
            "refused_connections",
            "Connections turned away for lack of room",
            no_room.iter().sum(),
        ),
        (
            "failed_commits",
            "Commits that failed",
            health.failed_commits,
        ),
    ] {
        registry.register(name, help, ConstCounter::new(value));
    }
    for (name, help, label, counts) in [
        ("results", "Results that were saved", "game", health.results),
        (
            "refusals",
            "Clients that were turned away",
            "reason",
            health.refusals,
        ),
    ] {
        let family = Family::<Label, Counter>::default();
        for (value, count) in counts {
            family.get_or_create(&[(label, value)]).inc_by(count);
        }
        registry.register(name, help, family);
    }
    for (name, help, spread) in [
        (
            "tick_lateness",
            "How late a real-time game's tick ran",
            health.tick_lateness,
        ),
        ("commit", "How long a commit took", health.commit_time),
    ] {
        registry.register_with_unit(name, help, Unit::Seconds, Histogram(spread));
    }
    registry
}

#[derive(Debug)]
struct Histogram(Spread);

impl EncodeMetric for Histogram {
    fn encode(&self, mut encoder: MetricEncoder<'_>) -> fmt::Result {
        let Spread {
            count,
            sum,
            buckets,
            ..
        } = &self.0;
        let rest = count - buckets.iter().map(|(_, count)| count).sum::<u64>();
        let buckets = [buckets, &[(f64::INFINITY, rest)][..]].concat();
        encoder.encode_histogram::<NoLabelSet>(*sum, *count, &buckets, None)
    }

    fn metric_type(&self) -> MetricType {
        MetricType::Histogram
    }
}
