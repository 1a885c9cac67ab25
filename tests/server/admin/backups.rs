//! Backups, restoring, and a damaged database.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering};

use rustix::process::Signal;

use crate::support::{Server, boomhall, failure, figure, folder_with, success};

const SERVE: &[&str] = &["--listen", "127.0.0.1:0"];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn number(file: &Path, query: &str) -> i64 {
    let database = rusqlite::Connection::open(file).unwrap();
    database.query_row(query, [], |row| row.get(0)).unwrap()
}

/// A server with one result, and a backup of it named `one`.
fn backed_up() -> Server {
    let server = Server::start(&[]);
    server.player(&["ada", "beginner", "r2", "resign"]);
    let said = server.run(&["backup", "one"]);
    assert_eq!(said, "Wrote one, with 1 run and 1 player.\n");
    server
}

#[test]
fn a_backup_made_during_play_has_every_result_shown_before_it() {
    let (server, shown) = (backed_up(), AtomicI64::new(0));
    let (mut bob, file) = (
        server.player(&["bob", "beginner"]),
        server.folder.path().join("one"),
    );
    std::thread::scope(|scope| {
        let playing = scope.spawn(|| {
            for _ in 0..150 {
                bob.say("r1");
                shown.store(figure(bob.say("resign"), "Run"), Ordering::Relaxed);
                bob.say("again");
            }
        });
        while !playing.is_finished() {
            let before = shown.load(Ordering::Relaxed);
            server.run(&["backup", "one"]);
            let runs = number(&file, "SELECT count(*) FROM runs");
            assert!(runs >= before && runs == number(&file, "SELECT max(id) FROM runs"));
        }
    });
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(files(server.folder.path()), [server.data(), file]);
    server.run(&["restore", "one", "--data", "elsewhere"]);
    assert!(
        server
            .run(&["verify", "--data", "elsewhere"])
            .contains("Every result is as stored")
    );
}

#[test]
fn a_backup_overwrites_nothing_but_a_backup() {
    let server = backed_up();
    let roster = server.folder.path().join("class.csv");
    fs::write(&roster, "Name\nAda\n").unwrap();
    std::os::unix::fs::symlink(
        server.data().join("boomhall.db"),
        roster.with_file_name("link"),
    )
    .unwrap();
    let alias = roster.with_file_name("alias");
    fs::hard_link(server.data().join("boomhall.db"), alias).unwrap();
    for (target, cause) in [
        ("class.csv", "no earlier backup"),
        ("link", "not a plain file"),
        ("alias", "no earlier backup"),
        ("boomhall-data/boomhall.db", "server's own files"),
        ("./boomhall-data/boomhall.lock", "server's own files"),
        ("nowhere/copy", "nowhere/copy: No such file or directory"),
    ] {
        let error = failure(&mut server.command(&["backup", target]));
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(fs::read_to_string(roster).unwrap(), "Name\nAda\n");
    assert!(
        failure(&mut server.command(&["backup", "x", "--data", "none"])).contains("no database")
    );
}

#[test]
fn only_the_oldest_dated_backups_make_room() {
    let server = backed_up();
    let folder = server.data().join("backups");
    fs::create_dir(&folder).unwrap();
    let others = [
        "boomhall-2001-01-01T030000Z.db",
        "boomhall-2999-01-01T030000Z.db",
        "boomhall-mine.db",
        "format-1-2001-01-01T030000Z.db",
    ];
    let others = others.map(|name| folder.join(name));
    others
        .iter()
        .for_each(|other| fs::write(other, "").unwrap());
    server.run(&["backup", "--keep", "2", "boomhall-data/backups"]);
    let left = files(&folder);
    assert_eq!(left[1..], others[1..]);
    assert_eq!(number(&left[0], "SELECT count(*) FROM runs"), 1);
    assert!(!server.run(&["status"]).contains("none in the data folder"));
}

#[test]
fn a_restore_keeps_what_it_replaces_and_that_can_be_restored_in_turn() {
    let mut server = backed_up();
    server.player(&["bob", "beginner", "r3", "resign"]);
    assert!(failure(&mut server.command(&["restore", "one"])).contains("stop it first"));
    // Bob's result is then only in the write-ahead log.
    server.stop(Signal::KILL);
    let said = server.run(&["restore", "one"]);
    assert!(
        said.starts_with("Restored one, with 1 run and 1 player."),
        "{said}"
    );
    server.start_again(&[]);
    assert_eq!(server.leaderboard().len(), 1);
    server.stop(Signal::TERM);
    let kept = said.split_whitespace().last().unwrap();
    fs::copy(
        server.folder.path().join(kept),
        server.folder.path().join("alone"),
    )
    .unwrap();
    assert!(server.run(&["restore", "alone"]).contains("2 runs"));
    server.start_again(&[]);
    assert_eq!(server.leaderboard()[0]["name"], "bob");
}

#[test]
fn a_file_that_is_no_sound_backup_changes_nothing() {
    let mut server = backed_up();
    server.stop(Signal::TERM);
    let (one, bad) = (
        server.folder.path().join("one"),
        server.folder.path().join("bad"),
    );
    let good = fs::read(one).unwrap();
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let state = || {
        files(&server.data())
            .into_iter()
            .map(|it| (fs::read(&it).unwrap(), it))
            .collect::<Vec<_>>()
    };
    let before = state();
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (b"Name\nAda\n".into(), "no Boomhall backup"),
        (b"\x1f\x8b\x08".into(), "unpack it first"),
        (good[..50].into(), "it is damaged"),
        (good[..good.len() / 2].into(), "it is damaged"),
        (with(good.len() - 4096, &[0xff; 64]), "it is damaged"),
        (with(60, &[0, 0, 0, 99]), "newer version"),
        (with(68, b"Else"), "another program"),
    ] {
        fs::write(&bad, bytes).unwrap();
        let error = failure(&mut server.command(&["restore", "bad"]));
        assert!(
            error.contains("nothing was restored") && error.contains(cause),
            "{error}"
        );
        assert!(state() == before, "{error}");
    }
    let itself = failure(&mut server.command(&["restore", "boomhall-data/boomhall.db"]));
    assert!(itself.contains("the database itself"));
}

#[test]
fn a_damaged_database_is_named_left_alone_and_kept_by_a_restore() {
    let mut server = backed_up();
    server.run(&["backup", "boomhall-data/backups/"]);
    server.stop(Signal::TERM);
    let (path, backups) = (
        server.data().join("boomhall.db"),
        server.data().join("backups"),
    );
    let (good, newest) = (fs::read(&path).unwrap(), files(&backups).remove(0));
    let name = newest.file_name().unwrap().to_str().unwrap();
    let page_lost = [&good[..4096], &[0; 4096], &good[8192..]].concat();
    for damaged in [&[][..], &good[..5000], &good[1..], &page_lost] {
        fs::write(&path, damaged).unwrap();
        for args in [
            SERVE,
            &["tournament", "create", "7b"],
            &["backup", "--keep=1", "boomhall-data/backups"],
        ] {
            let error = failure(&mut server.command(args));
            let texts = ["it is damaged", "boomhall restore FILE", name];
            assert!(
                texts.iter().all(|text| error.contains(text)),
                "{args:?}: {error}"
            );
            assert!(fs::read(&path).unwrap() == damaged);
        }
    }
    server.run(&["restore", newest.to_str().unwrap()]);
    assert!(fs::read(&files(&backups)[1]).unwrap() == page_lost);
    server.start_again(&[]);
    assert_eq!(server.leaderboard().len(), 1);
}

#[test]
fn a_migration_begins_with_a_backup_or_not_at_all() {
    let folder = folder_with(include_str!("../../data/format-2.sql"));
    let data = folder.path().join("boomhall-data");
    let (path, backups) = (data.join("boomhall.db"), data.join("backups"));
    fs::write(&backups, "in the way").unwrap();
    assert!(failure(&mut boomhall(folder.path(), SERVE)).contains("no backup could be made first"));
    assert_eq!(number(&path, "PRAGMA user_version"), 2);
    fs::remove_file(&backups).unwrap();
    let board = success(&mut boomhall(folder.path(), &["leaderboard"]));
    let mut server = Server::start_in(folder, &[]);
    assert!(server.logs("migrating").contains("backups/format-2-"));
    server.restart(Signal::TERM, &[]);
    let [copy] = &files(&backups)[..] else {
        panic!("{:?}", files(&backups));
    };
    assert_eq!(number(copy, "PRAGMA user_version"), 2);
    server.stop(Signal::TERM);
    server.run(&["restore", copy.to_str().unwrap()]);
    server.start_again(&[]);
    assert_eq!(server.run(&["leaderboard"]), board);
}

#[test]
fn a_log_without_its_database_is_put_aside() {
    let mut server = backed_up();
    server.stop(Signal::KILL);
    fs::remove_file(server.data().join("boomhall.db")).unwrap();
    server.start_again(&[]);
    server.logs("boomhall.db-wal.orphan");
    server
        .player(&["bob", "beginner", "resign"])
        .sees(&["Run: 1"]);
}

#[test]
fn a_servers_own_file_is_restored_with_its_log_or_else_with_a_warning() {
    let mut server = backed_up();
    server.stop(Signal::KILL);
    let restore = |ending: &str| {
        let from = server.data().join(format!("boomhall.db{ending}"));
        fs::copy(from, server.folder.path().join(format!("copy{ending}"))).unwrap();
        let output = server
            .command(&["restore", "copy", "--data", "new"])
            .output()
            .unwrap();
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap())
    };
    assert!(restore("")[1].contains("no copy-wal beside it"));
    let [said, warned] = restore("-wal");
    assert!(
        said.contains("1 run") && warned.is_empty(),
        "{said}{warned}"
    );
}

#[test]
fn a_link_is_followed_and_one_that_leads_nowhere_is_refused() {
    let mut server = backed_up();
    server.stop(Signal::TERM);
    let (link, disk) = (
        server.data().join("boomhall.db"),
        server.folder.path().join("disk"),
    );
    fs::create_dir(&disk).unwrap();
    fs::rename(&link, disk.join("real.db")).unwrap();
    std::os::unix::fs::symlink(disk.join("real.db"), &link).unwrap();
    server.start_again(&[]);
    server.player(&["bob", "beginner", "r3", "resign"]);
    server.stop(Signal::KILL);
    let said = server.run(&["restore", "one"]);
    let kept = server
        .folder
        .path()
        .join(said.split_whitespace().last().unwrap());
    assert_eq!(
        (
            number(&kept, "SELECT count(*) FROM runs"),
            server.leaderboard().len()
        ),
        (2, 1)
    );

    std::os::unix::fs::symlink(&disk, server.folder.path().join("linked")).unwrap();
    fs::rename(&disk, disk.with_file_name("unmounted")).unwrap();
    for data in ["boomhall-data", "linked", "linked/below"] {
        for args in [
            SERVE,
            &["tournament", "create", "7b"],
            &["restore", "one"],
            &["leaderboard"],
        ] {
            let error = failure(server.command(args).args(["--data", data]));
            assert!(error.contains("mount its disk"), "{data} {args:?}: {error}");
        }
    }
    assert!(link.is_symlink() && !disk.exists());
}
