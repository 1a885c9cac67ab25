use std::time::{Duration, Instant};

/// Only a test that has already failed waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Makes the commit of the next result run for ever.
pub const STUCK_WRITER: &str = "
    CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n;
    CREATE TRIGGER stuck BEFORE INSERT ON runs BEGIN SELECT * FROM endless; END";

#[track_caller]
pub fn until(what: &str, mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() {
        assert!(began.elapsed() < PATIENCE, "no {what}");
        std::thread::yield_now();
    }
}
