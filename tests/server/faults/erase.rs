//! `tournament delete` leaves no name in the database's files.

use std::fs;

use rustix::process::Signal;

use crate::support::{Server, failure, folder_with, until};

/// Makes a tournament whose 300 students all have this family name.
pub fn create_class(server: &Server, name: &str, family: &str) {
    let rows = (0..300).map(|number| format!("Kim{number} {family},{number}\n"));
    let roster = format!("Name,ID\n{}", rows.collect::<String>());
    fs::write(server.folder.path().join("class.csv"), roster).unwrap();
    server.run(&["tournament", "create", name, "--roster", "class.csv"]);
}

pub fn has_trace(server: &Server, text: &str) -> bool {
    ["boomhall.db", "boomhall.db-wal"].iter().any(|file| {
        let bytes = fs::read(server.data().join(file)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains(text)
    })
}

#[test]
fn each_class_goes_without_a_trace_and_the_others_stay() {
    let mut server = Server::start(&[]);
    let classes = [
        ("form-7a", "Quillfeather"),
        ("form-7b", "Marrowby"),
        ("form-7c", "Thistlewood"),
    ];
    classes
        .iter()
        .for_each(|(name, family)| create_class(&server, name, family));
    for (name, family) in [classes[1], classes[0], classes[2]] {
        let seats = server.run(&["tournament", "seats", name, "--csv"]);
        assert_eq!(seats.matches(family).count(), 300);
        assert!(has_trace(&server, family));
        server.run(&["tournament", "delete", name]);
        assert!(!has_trace(&server, family) && !has_trace(&server, name));
        assert_eq!(server.count("pragma_foreign_key_check"), 0);
        server.restart(Signal::KILL, &[]);
    }
}

#[test]
fn what_an_earlier_format_left_in_free_pages_goes_too() {
    let dump = format!(
        "{}; PRAGMA secure_delete = OFF; CREATE TABLE old (name);
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 90000)
         INSERT INTO old SELECT 'Quillfeather' FROM n; DROP TABLE old",
        include_str!("../../data/format-6.sql")
    );
    let server = Server::start_in(folder_with(&dump), &[]);
    assert!(server.count("pragma_freelist_count WHERE freelist_count > 300") > 0);
    assert!(!has_trace(&server, "Quillfeather"));
}

#[test]
fn names_that_a_reader_holds_back_are_told_of_and_go_later() {
    let server = Server::start(&[]);
    create_class(&server, "7b", "Quillfeather");
    let reader = server.database();
    reader
        .execute_batch("BEGIN; SELECT count(*) FROM seats")
        .unwrap();
    let mut delete = server.command(&["tournament", "delete", "7b"]);
    std::thread::scope(|scope| {
        let deleting = scope.spawn(move || failure(&mut delete));
        until("deletion", || server.count("seats") == 0);
        server
            .player(&["ada", "beginner", "resign"])
            .sees(&["Run: 1"]);
        assert!(!deleting.is_finished());
        assert!(
            deleting
                .join()
                .unwrap()
                .contains("names are still in the database's files")
        );
    });
    drop(reader);
    until("erasure", || !has_trace(&server, "Quillfeather"));
}
