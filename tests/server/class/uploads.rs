//! The files that go to a school's system, or to Excel.

use calamine::{Reader, Xlsx};

use super::*;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (7)\n    Points Possible,,,,,,25.00\n\
                      \"Lind, Ada\",11,00071,ada,7B,,21.50\n\"Berg, Bo\",12,00072,bo,7B,+1 late day,\n";

/// A class in which the first student has 85.5, the second is excused, and a third has no ID.
fn marked(list: &str) -> Server {
    let server = Server::start(&[]);
    create(&server, list);
    teach(&server, "class admit 7b Eve_Guest");
    set_homework(&server, "one", "--maps 1");
    teach(&server, "homework set-mark one 1 85.5 --reason x");
    teach(&server, "homework excuse one 2");
    teach(&server, "homework edit one --due now");
    server
}

#[test]
fn each_system_gets_only_what_it_takes() {
    for (system, list, expected) in [
        (
            "canvas",
            CANVAS,
            "Student,ID,SIS User ID,SIS Login ID,Section,7b total\n    Points Possible,,,,,100.00\n\
             \"Lind, Ada\",11,00071,ada,7B,85.50\n\"Berg, Bo\",12,00072,bo,7B,\n",
        ),
        (
            "moodle",
            "First name,Last name,ID number,Institution,Email address,Course total (Real)\nAda,Lind,00071,,ada@x.org,21\nBo,Berg,,,bo@x.org,-\n",
            "First name,Last name,Email address,7b total\nAda,Lind,ada@x.org,85.50\nBo,Berg,bo@x.org,-\n",
        ),
        (
            "brightspace",
            "OrgDefinedId,Username,Last Name,First Name,Essay Points Grade,End-of-Line Indicator\n#71,#ada,Lind,Ada,21,#\n#72,#bo,Berg,Bo,,#\n",
            "OrgDefinedId,Username,7b total Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator\n#71,#ada,85.50,#\n#72,#bo,,#\n",
        ),
        (
            "blackboard",
            "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tEssay\nLind\tAda\tada\t71\t\t21\nBerg\tBo\tbo\t72\t\t\n",
            "Last Name,First Name,Username,7b total\nLind,Ada,ada,85.50\nBerg,Bo,bo,\n",
        ),
    ] {
        let server = marked(list);
        let (file, notes) = answers(
            &server,
            &format!("class gradebook 7b --total --for {system}"),
        );
        assert_eq!(file, expected);
        has(&notes, &["Left out Eve Guest, who has no"]);
        has(
            &answers(&server, "class gradebook 7b").1,
            &["do not upload this file", &format!("--for {system}")],
        );
    }
}

#[test]
fn an_upload_can_fill_an_existing_column_and_warns_of_counting_twice() {
    let server = marked(CANVAS);
    teach(&server, "class correct 7b eve --id 00090");
    teach(&server, "class remove 7b bo");
    let (file, notes) = answers(
        &server,
        "class gradebook 7b --activity ONE --column essay --out-of 25 --for canvas",
    );
    has(
        &file,
        &[
            "Section,Essay (7)\n",
            ",25.00\n",
            ",21.38\n",
            "Eve Guest,,00090,,,0.00",
        ],
    );
    has(
        &notes,
        &["Left out Bo Berg, who has left", "replace those of essay"],
    );
    has(
        &answers(&server, "class gradebook 7b --for canvas").1,
        &["would count twice"],
    );
    refused(
        &server,
        "class gradebook 7b --activity two",
        "no activity \"two\"; it has one",
    );
    refused(
        &server,
        "class gradebook 7b --total --for canvas --column section",
        "says who a student is",
    );
    refused(
        &server,
        "class gradebook 7b --column x",
        "only a single column",
    );
}

#[test]
fn a_tournament_has_uploads_too_and_they_are_out_of_100() {
    let server = Server::start(&[]);
    write_list(&server, CANVAS);
    teach(&server, "tournament create quiz --roster list");
    for command in [
        "start quiz",
        "next quiz",
        "set-mark quiz ada 80 --reason x",
        "end quiz",
    ] {
        teach(&server, &format!("tournament {command}"));
    }
    has(
        &teach(&server, "tournament gradebook quiz"),
        &["21.50,160.00", "'+1 late day"],
    );
    let upload = teach(&server, "tournament gradebook quiz --for canvas");
    assert!(
        upload.contains("7B,80.00\n") && !upload.contains("late") && !upload.contains("21.50"),
        "{upload}"
    );
}

#[test]
fn every_table_can_be_had_for_excel() {
    let server = marked("Name;ID;Test\nJürgen Groß;71;1,5\nBo Berg;72;\n");
    has(
        &teach(&server, "class gradebook 7b --excel"),
        &["\u{feff}Name;ID;Test;one score;7b total\nJürgen Groß;71;1,5;85,50;85,50\n"],
    );
    teach(&server, "tournament create quiz --class 7b");
    let of_class = ["seats", "status", "gradebook", "log"].map(|it| format!("class {it} 7b"));
    let of_homework = ["status", "report"].map(|it| format!("homework {it} one"));
    let of_tournament = ["seats", "standings", "report", "gradebook", "log"]
        .map(|it| format!("tournament {it} quiz"));
    for command in [&of_class[..], &of_homework, &of_tournament].concat() {
        let plain = teach(&server, &format!("{command} --csv"));
        let header = plain.lines().next().unwrap();
        assert!(
            teach(&server, &format!("{command} --excel"))
                .starts_with(&format!("\u{feff}{}", header.replace(',', ";"))),
            "{command}"
        );
        teach(&server, &format!("{command} --xlsx table.xlsx"));
        let mut workbook: Xlsx<_> =
            calamine::open_workbook(server.folder.path().join("table.xlsx")).unwrap();
        assert_eq!(
            workbook
                .worksheet_range_at(0)
                .unwrap()
                .unwrap()
                .headers()
                .unwrap()
                .join(","),
            header
        );
    }
}
