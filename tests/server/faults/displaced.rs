//! The data folder's files are deleted, moved or overwritten under a running server.

use std::fs;
use std::path::PathBuf;

use rustix::process::{Signal, kill_process};

use crate::support::{ALL, Http, Server, failure, until};

/// A server with ada's result, a backup `one` of that, and then bob's result.
fn with_two_results() -> Server {
    let server = Server::with_all(&[]);
    server.player(&["ada", "beginner", "r2", "resign"]);
    server.run(&["backup", "one"]);
    server.player(&["bob", "beginner", "r3", "resign"]);
    server
}

fn at(server: &Server, path: &str) -> PathBuf {
    server.folder.path().join(path)
}

/// Nobody has to ask for the log to tell.
fn assert_failing(server: &mut Server, cause: &str) -> String {
    let log = server.logs(cause);
    Http::to(server).get("/healthz").is(503, &[]);
    until("status", || {
        let status = server.command(&["status"]).output().unwrap();
        let said = String::from_utf8_lossy(&status.stdout);
        !status.status.success() && said.contains("FAILING") && said.contains(cause)
    });
    server
        .player(&["eve", "beginner", "r1", "resign"])
        .sees(&["not saved"]);
    assert!(!server.stop(Signal::TERM).success());
    assert!(server.last_words().contains("eve: 10 points"));
    log
}

fn assert_sound_with(server: &mut Server, results: usize) {
    server.start_again(&[]);
    assert_eq!(server.leaderboard().len(), results);
    assert_eq!(
        server.count("pragma_integrity_check WHERE integrity_check != 'ok'"),
        0
    );
}

#[test]
fn a_deleted_log_or_index_is_made_again_and_nothing_is_lost() {
    for endings in [&["-wal"][..], &["-shm"], &["-wal", "-shm"]] {
        let mut server = with_two_results();
        for ending in endings {
            fs::remove_file(at(&server, &format!("boomhall-data/boomhall.db{ending}"))).unwrap();
        }
        server.logs("write-ahead log was deleted");
        let mut eve = server.player(&["eve", "beginner", "r1", "resign"]);
        eve.sees(&["Run: 3"]);
        eve.expect("replay 3", &["eve"]);
        server.stop(Signal::KILL);
        assert_sound_with(&mut server, 3);
    }
}

#[test]
fn a_database_that_is_replaced_or_deleted_is_rescued() {
    let replace = |it: &Server| fs::rename(at(it, "one"), at(it, "boomhall-data/boomhall.db"));
    let delete = |it: &Server| fs::remove_file(at(it, "boomhall-data/boomhall.db"));
    let delete_folder = |it: &Server| {
        // Stopped, it cannot make a file while the folder is being emptied.
        kill_process(it.pid(), Signal::STOP)?;
        fs::remove_dir_all(it.data())?;
        Ok(kill_process(it.pid(), Signal::CONT)?)
    };
    for (change, left) in [
        (replace as fn(&Server) -> _, 1),
        (delete, 0),
        (delete_folder, 0),
    ] {
        let mut server = with_two_results();
        change(&server).unwrap();
        let log = assert_failing(&mut server, "and `boomhall restore` that file");
        assert_sound_with(&mut server, left);
        server.stop(Signal::TERM);
        let rescued = log.split([' ', ';']).find(|word| word.contains("rescued-"));
        assert!(
            server
                .run(&["restore", rescued.unwrap()])
                .contains("2 runs")
        );
    }
}

#[test]
fn a_replaced_folder_is_told_and_the_old_one_is_whole() {
    let mut server = with_two_results();
    server.run(&["restore", "one", "--data", "new"]);
    fs::rename(server.data(), at(&server, "old")).unwrap();
    fs::rename(at(&server, "new"), server.data()).unwrap();
    assert_failing(&mut server, "move it back");
    assert_sound_with(&mut server, 1);
    assert!(server.run(&["verify", "--data", "old"]).contains("2 runs"));
}

#[test]
fn a_database_that_is_overwritten_in_place_is_told_and_not_damaged() {
    for source in ["one", "earlier"] {
        let mut server = with_two_results();
        server.stop(Signal::TERM);
        let database = server.data().join("boomhall.db");
        fs::copy(&database, at(&server, "earlier")).unwrap();
        server.start_again(&[]);
        server.player(&["cy", "beginner", "r4", "resign"]);
        server.restart(Signal::TERM, ALL);
        server.player(&["dan", "beginner", "r5", "resign"]);
        fs::copy(at(&server, source), &database).unwrap();
        assert_failing(&mut server, "overwrote the database");
        assert_sound_with(&mut server, if source == "one" { 1 } else { 2 });
    }
}

#[test]
fn a_backup_copied_in_after_a_crash_does_not_get_the_old_log() {
    let mut server = with_two_results();
    server.stop(Signal::KILL);
    fs::copy(at(&server, "one"), server.data().join("boomhall.db")).unwrap();
    for args in [&["leaderboard"][..], &["backup", "copy"]] {
        let error = failure(&mut server.command(args));
        assert!(error.contains("belongs to another database"), "{error}");
    }
    assert_sound_with(&mut server, 1);
    server.logs("boomhall.db-wal.orphan");
}

#[test]
fn a_start_without_the_database_names_the_newest_backup() {
    let mut server = with_two_results();
    server.run(&["backup", "boomhall-data/backups/"]);
    server.stop(Signal::TERM);
    fs::remove_file(server.data().join("boomhall.db")).unwrap();
    assert_sound_with(&mut server, 0);
    assert!(
        server
            .logs("the database is gone")
            .contains("backups/boomhall-")
    );
}

#[test]
fn another_programs_checkpoint_or_touch_is_no_fault() {
    let server = with_two_results();
    for (run, mode) in (3..).zip(["PASSIVE", "TRUNCATE", "RESTART"]) {
        server.sql(&format!("PRAGMA wal_checkpoint({mode})"));
        let eve = server.player(&["", "beginner", "resign"]);
        eve.sees(&[&format!("Run: {run}")]);
    }
    let database = fs::File::open(server.data().join("boomhall.db")).unwrap();
    server.player(&["", "beginner", "resign"]);
    database.set_modified(std::time::UNIX_EPOCH).unwrap();
    server.player(&["", "beginner", "resign"]).sees(&["Run: 7"]);
}

#[test]
fn a_deleted_lock_lets_nobody_else_in() {
    let mut server = with_two_results();
    // Stopped, it cannot notice first.
    kill_process(server.pid(), Signal::STOP).unwrap();
    for file in ["boomhall.lock", "boomhall.sock"] {
        fs::remove_file(server.data().join(file)).unwrap();
    }
    for args in [
        &["restore", "one"][..],
        &["--listen", "127.0.0.1:0"],
        &["player", "remove", "ada"],
    ] {
        let error = failure(&mut server.command(args));
        assert!(
            error.contains("stop it first") || error.contains("in use"),
            "{error}"
        );
    }
    kill_process(server.pid(), Signal::CONT).unwrap();
    server.logs("locked again");
    until("the socket", || {
        server
            .command(&["status"])
            .output()
            .unwrap()
            .status
            .success()
    });
    server.player(&["eve", "beginner", "r1", "resign"]);
    server.stop(Signal::KILL);
    assert_sound_with(&mut server, 3);
}

#[test]
fn a_database_that_cannot_be_rescued_does_not_damage_its_successor() {
    let mut server = with_two_results();
    // Unlike a backup, this file is in WAL mode and would take any log.
    let mut other = Server::start(&[]);
    other.stop(Signal::TERM);
    fs::write(server.data().join("backups"), "in the way").unwrap();
    let [new, old] = [&other, &server].map(|it| it.data().join("boomhall.db"));
    fs::rename(new, old).unwrap();
    assert_failing(&mut server, "no copy of it could be made");
    assert!(server.data().join("boomhall.db-wal.orphan").exists());
    assert_sound_with(&mut server, 0);
}
