//! A server's health in words, for `boomhall status` and the console.

use std::collections::BTreeMap;

use crate::hall::Health;
use crate::screen::count;
use crate::timings::Spread;

/// Each line's label and text.
pub fn health_summary(health: &Health) -> Vec<(&'static str, String)> {
    let saving = match (health.saving, health.failed_commits as usize) {
        (false, _) => match &health.saving_fault {
            Some(cause) => format!("FAILING: results cannot be saved: {cause}"),
            None => "FAILING: results cannot be saved, and the log says why".into(),
        },
        (true, 0) => "works".into(),
        (true, failed) => format!("works again, after {}", count(failed, "failed commit")),
    };
    let (open, games) = (&health.connections, health.tournament_games);
    let room = format!(", room for {}", health.max_connections);
    let mut live = (health.live_games + games).to_string();
    if games > 0 {
        live += &format!(" ({games} in tournaments)");
    }
    let ago = |age| format!("{} ago", span(age));
    let backup = health.backup_seconds.map(ago);
    let backup = backup.unwrap_or("none in the data folder".into());
    let up = span(health.up_seconds);
    let mut lines = vec![
        ("Server", format!("Boomhall {}, up {up}", health.version)),
        ("Saving", saving),
        ("Players", health.players.to_string()),
        ("Connections", parts(open) + &room),
        ("Live games", live),
        ("Results", parts(&health.results)),
        ("Refusals", parts(&health.refusals)),
        ("Tick lateness", times(&health.tick_lateness)),
        ("Commit time", times(&health.commit_time)),
        ("Last backup", backup),
    ];
    if !health.needs_restart.is_empty() {
        let keys = health.needs_restart.join(", ");
        lines.push(("Restart", format!("needed for: {keys}")));
    }
    lines
}

/// A duration in the largest unit of which it has at least two.
pub fn span(seconds: u64) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let fits = units.into_iter().find(|(unit, _)| seconds >= 2 * unit);
    let (unit, name) = fits.unwrap_or((1, "second"));
    count((seconds / unit) as usize, name)
}

fn parts(counts: &BTreeMap<String, u64>) -> String {
    let some = counts.iter().filter(|(_, count)| **count > 0);
    let part = |(name, count): (&String, &u64)| format!("{} {count}", name.replace('_', " "));
    let some: Vec<_> = some.map(part).collect();
    match counts.values().sum::<u64>() {
        0 => "0".into(),
        total => format!("{total} ({})", some.join(", ")),
    }
}

fn times(spread: &Spread) -> String {
    if spread.count == 0 {
        return "none yet".into();
    }
    let [most, worst] = [spread.within(0.99), spread.worst].map(|seconds| seconds * 1e3);
    format!("99% within {most:.1} ms, the worst {worst:.1} ms")
}
