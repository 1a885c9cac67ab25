//! A really full disk: a small tmpfs that only the test can see.

use std::fs::{self, File};
use std::io::{self, Read};
use std::process::Command;
use std::sync::Arc;

use rustix::process::Signal;

use super::erase::{create_class, has_trace};
use crate::support::{Server, code_in, failure, success};

/// Runs this test again in a mount namespace of its own, and there calls `test` with a
/// server whose data folder holds 16 MiB.
fn on_small_disk(test: impl FnOnce(&mut Server)) {
    const INSIDE: &str = "SMALL_DISK_TEST";
    if std::env::var_os(INSIDE).is_none() {
        let (mut again, thread) = (Command::new("unshare"), std::thread::current());
        again
            .args(["--map-root-user", "--mount"])
            .arg(std::env::current_exe().unwrap());
        again.args(["--ignored", "--exact", thread.name().unwrap()]);
        return assert!(success(again.env(INSIDE, "1")).contains("1 passed"));
    }
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let data = folder.path().join("boomhall-data");
    fs::create_dir(&data).unwrap();
    success(
        Command::new("mount")
            .args(["-t", "tmpfs", "-o", "size=16m", "tmpfs"])
            .arg(&data),
    );
    test(&mut Server::start_in(Arc::clone(&folder), &[]));
    success(Command::new("umount").arg(&data));
}

/// Takes all the room but so many bytes.
fn fill(server: &Server, spare: u64) {
    let mut filler = File::create(server.data().join("filler")).unwrap();
    let filled = io::copy(&mut io::repeat(1).take(32 << 20), &mut filler);
    assert_eq!(filled.unwrap_err().kind(), io::ErrorKind::StorageFull);
    filler
        .set_len(filler.metadata().unwrap().len() - spare)
        .unwrap();
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_full_disk_is_named_and_marks_can_still_be_got_out() {
    on_small_disk(|server| {
        fs::write(server.folder.path().join("class.csv"), "Name\nZoe Quill").unwrap();
        server.run(&["tournament", "create", "7b", "--roster", "class.csv"]);
        let code = code_in(&server.run(&["tournament", "seats", "7b"]));
        server.run(&["tournament", "start", "7b"]);
        server.player(&[&format!("join {code}"), "play", "r", "resign"]);
        server.run(&["tournament", "next", "7b"]);
        let gradebook = server.run(&["tournament", "gradebook", "7b"]);
        assert!(gradebook.contains("Zoe Quill,0.25"), "{gradebook}");
        fill(server, 0);
        let zoe = server.player(&[&format!("join {code}"), "play", "resign"]);
        zoe.sees(&["NOT SAVED"]);
        let backup = server.command(&["backup", "partial"]).output().unwrap();
        assert!(String::from_utf8_lossy(&backup.stderr).contains("lacks the results that wait"));
        assert!(!server.stop(Signal::TERM).success());
        let log = server.last_words();
        assert!(
            log.contains("everything: the disk is full") && log.contains("round 2, Zoe Quill"),
            "{log}"
        );

        let read_everything = |server: &Server| {
            fill(server, 0);
            assert_eq!(server.run(&["tournament", "gradebook", "7b"]), gradebook);
            assert!(server.run(&["backup", "copy"]).contains("1 run"));
            server.run(&["verify"]);
            for args in [
                &["--listen", "127.0.0.1:0"][..],
                &["tournament", "create", "7c"],
                &["backup", "boomhall-data/copy"],
                &["restore", "copy"],
            ] {
                let error = failure(&mut server.command(args));
                assert!(error.ends_with(": the disk is full\n"), "{args:?}: {error}");
            }
            fs::remove_file(server.data().join("filler")).unwrap();
        };
        read_everything(server);
        // The same for formats 10 to 6, which there is no room to migrate.
        server.sql("DROP TABLE racers; PRAGMA user_version = 10");
        read_everything(server);
        server.sql(
            "ALTER TABLE players DROP preferences; ALTER TABLE seats DROP preferences;
             ALTER TABLE class_lessons DROP preferences; PRAGMA user_version = 9",
        );
        read_everything(server);
        server.sql(
            "DROP TABLE teachers; DROP TABLE classes; DROP TABLE class_lessons; DROP TABLE class_attempts;
             ALTER TABLE host_tokens DROP teacher; ALTER TABLE tournaments DROP class;
             ALTER TABLE tournaments DROP teacher; ALTER TABLE tournaments DROP created_at;
             ALTER TABLE tournaments DROP visibility; ALTER TABLE tournaments DROP added_ms;
             ALTER TABLE seats DROP amendments; ALTER TABLE attempts DROP withdrawn; PRAGMA user_version = 8",
        );
        read_everything(server);
        server.sql(
            "ALTER TABLE players DROP lessons; ALTER TABLE seats DROP lessons;
             ALTER TABLE attempts DROP steps; DROP TABLE daily; PRAGMA user_version = 7",
        );
        read_everything(server);
        server.sql(
            "ALTER TABLE tournaments DROP join_closed; ALTER TABLE seats DROP admitted;
             ALTER TABLE seats DROP cleared; DROP INDEX unfinished_by_player; PRAGMA user_version = 6",
        );
        read_everything(server);
        server.start_again(&[]);
    });
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn deleting_a_tournament_needs_no_room_for_a_second_database() {
    on_small_disk(|server| {
        create_class(server, "7b", "Quillfeather");
        server
            .sql("CREATE TABLE bulk AS SELECT zeroblob(6 << 20); PRAGMA wal_checkpoint(TRUNCATE)");
        fill(server, 0);
        let error = failure(&mut server.command(&["tournament", "delete", "7b"]));
        assert!(
            error.contains("nothing was deleted: the disk is full"),
            "{error}"
        );
        fill(server, 256 << 10);
        server.run(&["tournament", "delete", "7b"]);
        assert!(!has_trace(server, "Quillfeather"));
    });
}
