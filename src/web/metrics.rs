//! `/healthz`, and `/metrics` for Prometheus. Neither shows a player's name.

use std::collections::BTreeMap;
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
    match app.hall.disk.can_save(&app.hall.store.writer).await {
        true => Ok("ok\n"),
        false => Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, why)),
    }
}

pub async fn page(
    State(app): State<Arc<App>>,
    Extension(visitor): Extension<Visitor>,
) -> Result<impl IntoResponse, Problem> {
    if !visitor.is_local_or_in(&app.site.metrics_from) {
        let refusal = guard::loopback_only("This page", "metrics_from", &visitor, &app);
        return Err(refusal);
    }
    let mut text = String::new();
    encode(&mut text, &registry(Health::of(&app.hall).await)).map_err(Problem::failed)?;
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
    let mut gauge = |name: &str, help: &str, value: usize| {
        registry.register(name, help, ConstGauge::new(value as i64));
    };
    let help = "Connections that fit";
    gauge("max_connections", help, health.max_connections);
    let help = "Connections past the name prompt";
    gauge("players", help, health.players);
    let help = "Players who are in a practice run, a battle or a race";
    gauge("live_games", help, health.live_games);
    let help = "Students' attempts under way";
    gauge("tournament_games", help, health.tournament_games);
    let help = "1 if results can be saved, or else 0";
    gauge("saving", help, health.saving.into());
    gauge("tasks", "Tasks in the runtime", health.tasks);
    let help = "The time since the start";
    gauge("up_seconds", help, health.up_seconds as usize);
    if let Some(age) = health.backup_seconds {
        let help = "The age of the newest backup in the data folder";
        gauge("backup_age_seconds", help, age as usize);
    }
    let no_room = [Refusal::Full, Refusal::AddressFull].map(|it| health.refusals[it.reason()]);
    let refused = ConstCounter::new(no_room.iter().sum::<u64>());
    let help = "Connections turned away for lack of room";
    registry.register("refused_connections", help, refused);
    let failed = ConstCounter::new(health.failed_commits);
    registry.register("failed_commits", "Commits that failed", failed);
    let results = counters("game", health.results);
    registry.register("results", "Results that were saved", results);
    let refusals = counters("reason", health.refusals);
    registry.register("refusals", "Clients that were turned away", refusals);
    let mut histogram = |name: &str, help: &str, spread| {
        registry.register_with_unit(name, help, Unit::Seconds, Histogram(spread));
    };
    let help = "How late a real-time game's tick ran";
    histogram("tick_lateness", help, health.tick_lateness);
    histogram("commit", "How long a commit took", health.commit_time);
    registry
}

/// A counter for each value of a label.
fn counters(label: &'static str, counts: BTreeMap<String, u64>) -> Family<Label, Counter> {
    let family = Family::<Label, Counter>::default();
    for (value, count) in counts {
        family.get_or_create(&[(label, value)]).inc_by(count);
    }
    family
}

#[derive(Debug)]
struct Histogram(Spread);

impl EncodeMetric for Histogram {
    fn encode(&self, mut encoder: MetricEncoder<'_>) -> fmt::Result {
        let (spread, mut buckets) = (&self.0, self.0.buckets.clone());
        let bounded: u64 = buckets.iter().map(|(_, count)| count).sum();
        buckets.push((f64::INFINITY, spread.count - bounded));
        encoder.encode_histogram::<NoLabelSet>(spread.sum, spread.count, &buckets, None)
    }

    fn metric_type(&self) -> MetricType {
        MetricType::Histogram
    }
}
