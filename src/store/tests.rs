use std::fs;

use tempfile::TempDir;

use super::*;
use crate::games::{Action, Damage, Kind, Run, Seed};
use crate::testing::{beginner, resigned_run};

fn player(name: &str) -> Player {
    Player {
        key: name.to_lowercase(),
        name: name.into(),
    }
}

fn start(folder: &Path) -> Result<Store> {
    open(folder, |_| Ok(())).map(|(store, ())| store)
}

fn new_store() -> (TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = start(folder.path()).unwrap();
    (folder, store)
}

fn save(store: &Store, name: Option<&str>) -> Option<Stored> {
    save_run(store, name, resigned_run())
}

fn save_run(store: &Store, name: Option<&str>, run: Run) -> Option<Stored> {
    let player = name.map(player);
    let saved = store.writer.after_all(move |batch| {
        batch.insert_run(&NewRun {
            player: player.as_ref(),
            bot: false,
            record: run.record(),
            outcome: run.world().outcome().unwrap(),
        })
    });
    saved.blocking_recv().ok()
}

fn summaries(folder: &Path) -> Vec<Summary> {
    let mut all = Vec::new();
    let found = read(folder, |database| database.summaries(|run| all.push(run)));
    found.unwrap().unwrap();
    all
}

fn direct(folder: &Path) -> Connection {
    Connection::open(folder.join(DATABASE)).unwrap()
}

fn execute(folder: &Path, sql: &str) {
    direct(folder).execute_batch(sql).unwrap();
}

fn save_progress(store: &Store, id: i64, run: &Run, saved: usize) {
    let progress = Progress::new(UnfinishedId(id), run, false, saved);
    let save = move |batch: &Batch<'_>| batch.save_progress(Some(&player("ada")), &progress);
    store.writer.after_all(save).blocking_recv().unwrap();
}

fn refusal(folder: &Path) -> String {
    let before = fs::read(folder.join(DATABASE)).unwrap();
    let error = format!("{:#}", start(folder).err().unwrap());
    let read_error = read(folder, |_| Ok(())).unwrap_err();
    assert_eq!(format!("{read_error:#}"), error);
    assert_eq!(fs::read(folder.join(DATABASE)).unwrap(), before);
    error
}

#[test]
fn a_run_is_stored_with_its_seed_and_inputs() {
    let (folder, store) = new_store();
    let stored = save(&store, Some("Robert'); DROP TABLE runs;--")).unwrap();
    assert_eq!(summaries(folder.path()), [stored.summary.unwrap()]);
    let query = "SELECT seed, inputs, rules, journal_mode FROM runs, pragma_journal_mode";
    let row: ([u8; 32], Vec<u8>, i64, String) = direct(folder.path())
        .query_row(query, [], |row| row.try_into())
        .unwrap();
    let record = resigned_run().record();
    assert_eq!(row, (record.seed.0, record.inputs, 1, "wal".into()));
}

#[test]
fn runs_of_two_rules_versions_resume_and_replay_side_by_side() {
    let (folder, store) = new_store();
    let kind = Kind::named("guess", "beginner", "classic").unwrap();
    let mut record = Run::new(kind, Seed::from_number(0)).record();
    for version in [1, 2] {
        record.rules = version;
        save_progress(&store, version.into(), &record.resume().unwrap(), 0);
    }
    for unfinished in read(folder.path(), Database::unfinished).unwrap().unwrap() {
        let mut run = unfinished.record.unwrap().resume().unwrap();
        // The secret number of this seed.
        run.act(Action::Play(19));
        save_run(&store, None, run).unwrap();
    }
    let mut points = Vec::new();
    let replay = |_, run: Result<StoredRun, Damage>| {
        let mut playback = run.unwrap().replay().unwrap();
        playback.seek(1);
        points.push(playback.world().points());
    };
    read(folder.path(), |database| database.runs(replay)).unwrap();
    assert_eq!(points, [70, 130]);
}

#[test]
fn a_player_keeps_the_first_spelling_and_a_guest_is_not_ranked() {
    let (folder, store) = new_store();
    let ids = [Some("Ada"), None, Some("ADA")].map(|name| save(&store, name).unwrap().id.0);
    assert_eq!(ids, [1, 2, 3]);
    let ranked = summaries(folder.path());
    let names: Vec<_> = ranked.iter().map(|run| &run.player.name).collect();
    assert_eq!(names, ["Ada", "Ada"]);
}

#[test]
fn a_folder_has_one_server_at_a_time() {
    let (folder, first) = new_store();
    let error = start(folder.path()).err().unwrap().to_string();
    let expected = "in use by another Boomhall server";
    assert!(error.contains(expected), "{error}");
    drop(first);
    assert!(start(folder.path()).is_ok());
}

#[test]
fn a_newer_a_foreign_and_a_damaged_database_are_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    drop(start(folder).unwrap());
    execute(folder, "PRAGMA user_version = 99");
    assert!(refusal(folder).contains("newer version of Boomhall (format 99"));
    execute(folder, "PRAGMA application_id = 0");
    assert!(refusal(folder).contains("belongs to another program"));
    fs::write(folder.join(DATABASE), "not a database ".repeat(99)).unwrap();
    assert!(refusal(folder).contains("not a database"));
}

#[test]
fn a_damaged_row_costs_only_itself() {
    let (folder, store) = new_store();
    for name in ["a", "b", "c"] {
        save(&store, Some(name)).unwrap();
    }
    let damage = "UPDATE runs SET game = 'chess' WHERE id = 1;
                  UPDATE runs SET points = 1 << 40 WHERE id = 2";
    execute(folder.path(), damage);
    let ids: Vec<_> = summaries(folder.path()).iter().map(|s| s.id.0).collect();
    assert_eq!(ids, [3]);
}

#[test]
fn a_run_is_not_called_saved_once_the_database_is_deleted() {
    let (folder, store) = new_store();
    fs::remove_file(folder.path().join(DATABASE)).unwrap();
    assert!(save(&store, Some("ada")).is_none());
}

#[test]
fn a_long_run_saved_bit_by_bit_comes_back_whole() {
    let (folder, store) = new_store();
    let (mut run, mut saved) = (Run::new(beginner(), Seed::from_number(1)), 0);
    let unfinished = || {
        let all = read(folder.path(), Database::unfinished).unwrap().unwrap();
        all.into_iter().map(|run| run.record).collect::<Vec<_>>()
    };
    // A pair of moves takes four bytes, so these end before, on and past a part's end.
    for pairs in [0, 63, 1, 1, 200, 0] {
        for code in [5, 4].repeat(pairs) {
            run.act(Action::Play(code));
        }
        save_progress(&store, 7, &run, saved);
        saved = run.inputs().len();
        assert_eq!(unfinished(), [Ok(run.record())]);
    }
    assert_eq!(saved, 4 * 265);
    let lose_a_part = "DELETE FROM unfinished_parts WHERE part = 1";
    execute(folder.path(), lose_a_part);
    assert_eq!(unfinished(), [Err(Damage::Unreadable("moves"))]);
    let delete = |batch: &Batch<'_>| batch.delete_unfinished(UnfinishedId(7));
    store.writer.after_all(delete).blocking_recv().unwrap();
    let next = read(folder.path(), Database::next_unfinished_id).unwrap();
    assert_eq!(next, Some(UnfinishedId(1)), "no part is left behind");
}

#[test]
fn a_change_or_a_query_that_panics_stops_neither_thread() {
    let (_folder, store) = new_store();
    let written = store.writer.after_all::<()>(|_| panic!("on purpose"));
    let read = store.reader.ask::<()>(|_| panic!("on purpose"));
    assert!(written.blocking_recv().is_err() && read.blocking_recv().is_err());
    let id = save(&store, Some("Ada")).unwrap().id;
    let found = store.reader.ask(move |database| database.run(id));
    assert!(found.blocking_recv().unwrap().is_some());
}

#[test]
fn an_evicted_run_takes_its_name_along_only_if_that_has_nothing_else() {
    let (folder, store) = new_store();
    save(&store, Some("scored")).unwrap();
    let evicted = store.writer.after_all(|batch| {
        batch.set_key(&player("keyed"), Some([1; 32]))?;
        let run = Run::new(beginner(), Seed::from_number(1));
        for (id, name) in (1..).zip(["scored", "keyed", "junk", "twice", "twice"]) {
            let progress = Progress::new(UnfinishedId(id), &run, false, 0);
            batch.save_progress(Some(&player(name)), &progress)?;
        }
        (1..=4).try_for_each(|id| batch.evict_unfinished(UnfinishedId(id)))
    });
    evicted.blocking_recv().unwrap();
    let accounts = read(folder.path(), Database::accounts).unwrap().unwrap();
    let names: Vec<_> = accounts.into_iter().map(|it| it.player.name).collect();
    assert_eq!(names, ["scored", "keyed", "twice"]);
}

#[test]
fn a_sync_asks_macos_to_flush_the_drive() {
    let (_folder, store) = new_store();
    let settings = store.writer.after_all_with(Durability::Synced, |batch| {
        let read = |row: &rusqlite::Row<'_>| row.get::<_, i64>(0);
        let value = |name| batch.0.pragma_query_value(None, name, read);
        Ok(["synchronous", "fullfsync", "checkpoint_fullfsync"].map(|name| value(name).unwrap()))
    });
    assert_eq!(settings.blocking_recv().unwrap(), [2, 1, 1]);
}
