//! `/healthz`, `/metrics` and `boomhall status`.

use rustix::process::Signal;
use serde_json::Value;

use crate::support::{Http, Keyboard, Player, Server, failure, until};

fn metric(server: &Server, name: &str) -> f64 {
    let page = Http::to(server).get("/metrics").body;
    let value = page
        .lines()
        .find_map(|line| line.strip_prefix(&format!("boomhall_{name} ")));
    value.expect(&page).parse().unwrap()
}

#[test]
fn health_follows_the_database_though_nobody_plays() {
    let server = Server::with_all(&[]);
    let http = Http::to(&server);
    let (path, moved) = (
        server.data().join("boomhall.db"),
        server.data().join("moved"),
    );
    std::fs::rename(&path, &moved).unwrap();
    http.get("/healthz").is(503, &["Results cannot be saved"]);
    server.logs("results cannot be saved: the database was moved");
    assert_eq!(metric(&server, "saving"), 0.0);
    let status = server.command(&["status"]).output().unwrap();
    assert!(
        !status.status.success() && String::from_utf8_lossy(&status.stdout).contains("FAILING")
    );
    std::fs::rename(&moved, &path).unwrap();
    until("health", || http.get("/healthz").status == 200);
    assert!(server.run(&["status"]).contains("works again, after"));

    let other = server.database();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    until("failure", || http.get("/healthz").status == 503);
    drop(other);
    until("health", || http.get("/healthz").status == 200);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_takes_no_more_is_found_by_asking() {
    let server = Server::with_all(&[]);
    server.fill_disk(true);
    Http::to(&server).get("/healthz").is(503, &[]);
}

#[test]
fn a_result_that_waits_for_the_disk_is_not_healthy() {
    let server = Server::with_all(&[]);
    server.sql("CREATE TRIGGER full BEFORE INSERT ON runs BEGIN SELECT raise(FAIL, 'full'); END");
    server
        .player(&["ada", "beginner", "resign"])
        .sees(&["not saved"]);
    until("failure", || {
        Http::to(&server).get("/healthz").status == 503
    });
    assert_eq!(metric(&server, "results_total{game=\"boom\"}"), 0.0);
    server.sql("DROP TRIGGER full");
    until("health", || Http::to(&server).get("/healthz").status == 200);
    assert_eq!(metric(&server, "results_total{game=\"boom\"}"), 1.0);
}

#[test]
fn a_full_server_still_gives_its_figures_and_no_names() {
    let mut server = Server::with_all(&["max_connections=3"]);
    let _ada = server.player(&["ada", "beginner", "resign", "again"]);
    let _nobody = server.player(&[]);
    let mut bob = Keyboard::connect(server.address, "bob\rbounce beginner\r\r");
    bob.wait_for("p: pause");
    assert!(Player::knock(server.address).rest().contains("full"));
    until("ticks", || {
        metric(&server, "tick_lateness_seconds_count") > 0.0
    });
    let http = Http::host(&server);
    http.get("/healthz").is(200, &[]);
    http.get("/host/server")
        .is(200, &["3 (telnet 3), room for 3"]);
    http.get("/metrics")
        .is(200, &["# TYPE boomhall_commit_seconds histogram", "# EOF"])
        .lacks(&["ada", "bob", "127.0"]);
    for (name, value) in [
        ("connections{listener=\"telnet\"}", 3.0),
        ("players", 2.0),
        ("live_games", 2.0),
        ("results_total{game=\"boom\"}", 1.0),
        ("results_total{game=\"bounce\"}", 0.0),
        ("refusals_total{reason=\"full\"}", 1.0),
        ("refused_connections_total", 1.0),
        ("saving", 1.0),
    ] {
        assert_eq!(metric(&server, name), value, "{name}");
    }
    assert!(metric(&server, "commit_seconds_bucket{le=\"+Inf\"}") >= 1.0);
    let status = server.run(&["status"]);
    for line in [
        "Players        2\n",
        "Results        1 (boom 1)\n",
        "Refusals       1 (full 1)\n",
        "Tick lateness  99% within",
    ] {
        assert!(status.contains(line), "{status}");
    }
    let json: Value = serde_json::from_str(&server.run(&["status", "--json"])).unwrap();
    assert_eq!(
        (&json["live_games"], &json["saving"]),
        (&2.into(), &true.into())
    );
    server.stop(Signal::TERM);
    assert!(failure(&mut server.command(&["status"])).contains("no server runs"));
}

#[test]
fn the_documented_alerts_name_real_series() {
    let server = Server::with_all(&[]);
    server.run(&["backup", "boomhall-data/backups/"]);
    let (_, rules) = include_str!("../../../docs/hosts/monitoring.md")
        .split_once("```yaml")
        .unwrap();
    let words = rules
        .split("```")
        .next()
        .unwrap()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    let series: Vec<_> = words
        .filter_map(|word| word.strip_prefix("boomhall_"))
        .collect();
    assert!(series.contains(&"backup_age_seconds"));
    assert!(series.iter().all(|name| metric(&server, name) >= 0.0));
}
