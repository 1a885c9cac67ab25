//! A class's list: bringing a newer one, and exporting and deleting the class.

use calamine::{Reader, Xlsx};

use super::*;
use crate::faults::erase::has_trace;
use crate::support::{Terminal, code_in};

#[test]
fn a_newer_list_is_shown_first_and_a_doubt_needs_an_answer() {
    let server = Server::start(&[]);
    let before = create(&server, "Ada Lind\nBo Berg\nCy Öz\n");
    let guest = code_in(&teach(&server, "class admit 7b Eve_Guest --id 90"));
    refused(
        &server,
        "class correct 7b ada --id 90",
        "is that of Eve Guest (seat 4)",
    );
    write_list(
        &server,
        "Name,ID\n\"Lind, Ada\",71\nBo Bergh,72\nDi Fox,74\n",
    );
    let preview = teach(&server, "class update 7b --roster list --dry-run");
    has(
        &preview,
        &[
            "Joins:\n  Di Fox, 74",
            "Leaves:\n  Cy Öz (seat 3)",
            "becomes Ada Lind, 71",
            "Eve Guest, 90 (seat 4)",
        ],
    );
    has(
        &preview,
        &[
            "who Bo Bergh, 72 is",
            "--same 2=2",
            "--same 2=new",
            "dry run",
        ],
    );
    let unanswered = server
        .command(&["class", "update", "7b", "--roster", "list"])
        .output()
        .unwrap();
    assert!(!unanswered.status.success());
    assert_eq!(codes(&server).len(), 4);
    teach(&server, "class update 7b --roster list --same 2=2");
    let seats = teach(&server, "class seats 7b --csv");
    assert_eq!(column(&seats, "id"), ["71", "72", "90", "74"]);
    assert_eq!(
        column(&seats, "code")[..3],
        [&*before[0], &before[1], &guest]
    );

    write_list(
        &server,
        "Name,ID\nAda Lind,71\nBo Bergh,72\nDi Fox,74\nCy Öz,73\n",
    );
    says(
        &server,
        "class update 7b --roster list",
        &["Comes back:\n  Cy Öz"],
    );
    join(&server, &before[2]).sees(&["Cy Öz"]);
}

#[test]
fn at_a_terminal_the_teacher_is_asked() {
    let server = Server::start(&[]);
    let before = create(&server, "Ada Lind\nBo Berg\n");
    write_list(&server, "Ada Lind\nBo Bergh\n");
    let list = server.folder.path().join("list");
    let mut terminal =
        Terminal::run(&server.shell(&format!("class update 7b --roster '{}'", list.display())));
    for (question, answer) in [
        ("seat's number, or new", "2\r"),
        ("Update the class?", "y\r"),
        ("Updated the list", ""),
    ] {
        terminal.wait_for(question);
        terminal.type_in(answer);
    }
    assert_eq!(codes(&server), before);
}

#[test]
fn a_class_is_exported_whole_and_deleted_without_a_trace() {
    let server = Server::start(&[]);
    let codes = create(&server, "Zoe Quillfeather\n");
    set_homework(&server, "one", "--maps 2");
    teach(&server, "tournament create quiz --class 7b");
    let mut zoe = join(&server, &codes[0]);
    one_step(&mut zoe, "play");
    zoe.says(&["play", "r"]);
    teach(&server, "class export 7b all.xlsx");
    let mut workbook: Xlsx<_> =
        calamine::open_workbook(server.folder.path().join("all.xlsx")).unwrap();
    assert_eq!(
        workbook.sheet_names(),
        [
            "Gradebook",
            "Students",
            "Activities",
            "Results",
            "Codes",
            "Log"
        ]
    );
    let results = workbook.worksheet_range("Results").unwrap();
    assert_eq!(
        results[1][2..5]
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        ["one", "Map 1", "1.1"]
    );

    teach(&server, "tournament start quiz");
    refused(&server, "class delete 7b", "quiz is under way");
    teach(&server, "tournament end quiz");
    teach(&server, "class delete 7b");
    has(&zoe.rest(), &["closed this class"]);
    assert!(!has_trace(&server, "Quillfeather") && !has_trace(&server, &codes[0]));
    assert_eq!(
        ["runs", "unfinished", "tournaments", "class_attempts"].map(|table| server.count(table)),
        [0; 4]
    );
    join(&server, &codes[0]).sees(&["No seat has that code"]);
}

#[test]
fn flags_overrule_what_was_guessed_of_a_list() {
    let server = Server::start(&[]);
    std::fs::write(
        server.folder.path().join("list"),
        b"Nemendur\nNagy, \x83va\nQuill, Robert\n",
    )
    .unwrap();
    let create = "class create 7b --roster list --first-row header --encoding macintosh";
    refused(
        &server,
        &format!("{create} --rename 3=Al"),
        "the list has no seat 3",
    );
    teach(
        &server,
        &format!("{create} --name-order family-first --rename 2=Robin_O’Quill"),
    );
    assert_eq!(
        column(&teach(&server, "class seats 7b --csv"), "name"),
        ["Nagy Éva", "Robin O’Quill"]
    );
    says(
        &server,
        "class correct 7b o'quill --id 7",
        &["Robin O’Quill"],
    );
}
