//! The wall clock jumps, for the server alone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Server, boomhall, until};

const DAY: i64 = 86_400;

#[test]
#[ignore = "needs libfaketime"]
fn a_jump_of_the_wall_clock_changes_no_rounds_length() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let offset = folder.path().join("offset");
    let jump = |days: i64| {
        std::fs::write(offset.with_extension("new"), format!("{:+}", days * DAY)).unwrap();
        std::fs::rename(offset.with_extension("new"), &offset).unwrap();
    };
    jump(0);
    let mut command = boomhall(folder.path(), &["serve", "--listen", "127.0.0.1:0"]);
    command.env("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1");
    command.env("FAKETIME_TIMESTAMP_FILE", &offset);
    command.envs([
        ("FAKETIME_NO_CACHE", "1"),
        ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
    ]);
    let server = Server::spawn(Arc::clone(&folder), &mut command);
    let host =
        |words: &str| server.run(&format!("tournament {words}").split(' ').collect::<Vec<_>>());
    let status =
        |name| serde_json::from_str::<Value>(&host(&format!("status {name} --json"))).unwrap();

    host("create long --round boom:beginner:600s");
    let began = Instant::now();
    host("start long");
    for days in [400, -400] {
        jump(days);
        server.player(&["", "beginner", "resign"]);
        let moved = format!(
            "runs WHERE abs(finished_at - unixepoch() - {}) < 600",
            days * DAY
        );
        assert_eq!(server.count(&moved), 1, "the server's clock did not jump");
        let left = status("long")["left_ms"].as_f64().unwrap() / 1e3;
        assert!(
            (599.0 - began.elapsed().as_secs_f64()..=600.0).contains(&left),
            "{left}"
        );
    }

    host("create short --round boom:beginner:2s");
    let began = Instant::now();
    host("start short");
    jump(-800);
    until("end of the round", || status("short")["stage"] != "open");
    assert!(began.elapsed() >= Duration::from_secs(2));
}
