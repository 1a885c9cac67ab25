use std::sync::mpsc;

use rusqlite::Connection;

use super::runs::Stored;
use super::*;
use crate::testing::resigned_run;

fn save(writer: &Writer, name: Option<&str>) -> Option<Stored> {
    let player = name.map(|name| Player {
        key: name.to_lowercase(),
        name: name.into(),
    });
    let run = resigned_run();
    let (done, result) = mpsc::channel();
    let run = NewRun::new(player, &run, run.world().outcome().unwrap());
    writer.save(run, move |stored| done.send(stored).unwrap());
    result.recv().ok()
}

fn summaries(folder: &Path) -> Vec<Summary> {
    let mut all = Vec::new();
    assert!(read(folder, |summary| all.push(summary)).unwrap());
    all
}

fn direct(folder: &Path) -> Connection {
    Connection::open(folder.join(DATABASE)).unwrap()
}

fn refusal(folder: &Path) -> String {
    let before = fs::read(folder.join(DATABASE)).unwrap();
    let error = format!("{:#}", open(folder, drop).unwrap_err());
    assert_eq!(format!("{:#}", read(folder, drop).unwrap_err()), error);
    assert_eq!(fs::read(folder.join(DATABASE)).unwrap(), before);
    error
}

#[test]
fn a_run_is_stored_with_its_seed_and_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let writer = open(folder.path(), drop).unwrap();
    let stored = save(&writer, Some("Robert'); DROP TABLE runs;--")).unwrap();
    assert_eq!(summaries(folder.path()), [stored.summary.unwrap()]);
    let query = "SELECT seed, inputs, rules, journal_mode FROM runs, pragma_journal_mode";
    let row: ([u8; 32], Vec<u8>, i64, String) = direct(folder.path())
        .query_row(query, [], |row| row.try_into())
        .unwrap();
    let run = resigned_run();
    assert_eq!(row, (run.seed().0, run.inputs().to_vec(), 1, "wal".into()));
}

#[test]
fn a_player_keeps_the_first_spelling_and_a_guest_is_not_ranked() {
    let folder = tempfile::tempdir().unwrap();
    let writer = open(folder.path(), drop).unwrap();
    let ids = [Some("Ada"), None, Some("ADA")].map(|name| save(&writer, name).unwrap().id.0);
    assert_eq!(ids, [1, 2, 3]);
    let names: Vec<_> = summaries(folder.path())
        .into_iter()
        .map(|s| s.player.name)
        .collect();
    assert_eq!(names, ["Ada", "Ada"]);
}

#[test]
fn a_folder_has_one_server_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let first = open(folder.path(), drop).unwrap();
    let error = open(folder.path(), drop).unwrap_err().to_string();
    assert!(
        error.contains("in use by another Boomhall server"),
        "{error}"
    );
    drop(first);
    assert!(open(folder.path(), drop).is_ok());
}

#[test]
fn a_newer_a_foreign_and_a_damaged_database_are_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    drop(open(folder, drop).unwrap());
    direct(folder)
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    assert!(refusal(folder).contains("newer version of Boomhall (format 99"));
    direct(folder)
        .execute_batch("PRAGMA application_id = 0")
        .unwrap();
    assert!(refusal(folder).contains("belongs to another program"));
    fs::write(folder.join(DATABASE), "not a database ".repeat(99)).unwrap();
    assert!(refusal(folder).contains("not a database"));
}

#[test]
fn a_damaged_row_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let writer = open(folder.path(), drop).unwrap();
    for name in ["a", "b", "c"] {
        save(&writer, Some(name)).unwrap();
    }
    let damage = "UPDATE runs SET game = 'chess' WHERE id = 1;
                  UPDATE runs SET points = 1 << 40 WHERE id = 2";
    direct(folder.path()).execute_batch(damage).unwrap();
    let ids: Vec<_> = summaries(folder.path()).iter().map(|s| s.id.0).collect();
    assert_eq!(ids, [3]);
}

#[test]
fn a_run_is_not_called_saved_once_the_database_is_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let writer = open(folder.path(), drop).unwrap();
    fs::remove_file(folder.path().join(DATABASE)).unwrap();
    assert!(save(&writer, Some("ada")).is_none());
}
