//! A class in the console.

use super::*;
use crate::support::{Chromium, Http};

const CLASS: &str = "/host/c/7b";

#[test]
fn each_form_of_a_class_does_what_its_command_does() {
    let server = Server::with_all(&[]);
    let (codes, host) = (create(&server, LIST), Http::host(&server));
    let homework = "name=one&kind=boom:beginner:logic&maps=1&extra_maps=0&weight=1&opens=now";
    for (form, text) in [
        (
            &*format!("add-homework&{homework}&due=someday"),
            "is no time like",
        ),
        (
            &format!("add-homework&{homework}&due=7d&late_penalty=10%25"),
            "loses 10% of its score",
        ),
        (
            &format!("edit-homework&homework=one&{homework}&due=8d&shown=old"),
            "things have changed",
        ),
        ("extend&homework=one&seat=1&when=2d", "Take the time back"),
        ("retry&homework=one&seat=1&maps=2", "2 maps more"),
        ("excuse&homework=one&seat=2", "Undo the excuse"),
        (
            "set-mark&homework=one&seat=3&mark=72,5&reason=%3Cb%3E",
            "72.50 for one: &lt;b&gt;",
        ),
        ("weight&activity=one&weight=lots", "a weight is a number"),
        ("admit&name=Di+Fox&id=74", "Di Fox has seat 4"),
        (
            "correct&seat=1&name=Ada+Lind&old_name=Ada+Lind&id=99&old_id=71",
            "Corrected the ID of Ada Lind",
        ),
        ("remove&seat=4", "Remove Di Fox?"),
        ("zone&zone=Mars", "is no time zone"),
    ] {
        host.post(CLASS, &format!("deed={form}"))
            .is(200, &[text])
            .lacks(&["`", " --", "boomhall class", "boomhall homework"]);
    }
    assert_eq!(marks(&server, "one"), ["", "", "72.50", ""]);
    assert_eq!(
        host.get("/host/c/7b/files/gradebook.csv").body,
        teach(&server, "class gradebook 7b")
    );
    host.get("/host/c/7b/slips")
        .is(200, &[&codes[0], "These slips open nowhere else"]);
    host.post(CLASS, "deed=delete&sure=yes")
        .is(200, &["Deleted 7b", "A class lasts a term"]);
}

#[test]
fn the_gradebook_page_proposes_the_system_that_the_list_came_from() {
    let server = Server::with_all(&[]);
    create(
        &server,
        "Student,ID,SIS User ID,SIS Login ID,Section\n\"Lind, Ada\",11,71,ada,7B\n",
    );
    teach(&server, "class admit 7b Eve");
    set_homework(&server, "one", "--maps 1");
    let host = Http::host(&server);
    let page = host.get("/host/c/7b/marks");
    page.is(
        200,
        &[
            "Download for Canvas",
            "Left out Eve",
            "one is not final",
            "gradebook.csv?for=canvas&amp;total=on",
        ],
    );
    host.get("/host/c/7b/marks?for=canvas")
        .is(200, &["count twice"])
        .lacks(&[" --"]);
    host.get("/host/c/7b/marks?for=")
        .is(200, &["Do not upload this file to Canvas"]);
    let file = host.get("/host/c/7b/files/gradebook.csv?for=canvas&total=on");
    assert_eq!(
        file.body,
        teach(&server, "class gradebook 7b --for canvas --total")
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_teacher_goes_from_a_list_to_a_total_in_a_browser() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let list = server.folder.path().join("list");
    let mut teacher = chromium.open(&teach(&server, "teacher add Ms_Holm"));
    teacher.press("New class");
    teacher.click("#create [name=name]");
    teacher.type_in("7b");
    write_list(
        &server,
        "Student,ID,SIS User ID,SIS Login ID,Section\n\"Lind, Ada\",11,71,ada,7B\n",
    );
    teacher.choose_file("#file", &list);
    teacher.sees("The list has 1 student.");
    teacher.press("Create the class");
    teacher.press("Admit");
    teacher.type_in("Bo Berg\n");
    teacher.sees("Bo Berg has seat 2");

    teacher.press("Set homework");
    teacher.click("[name=due]");
    teacher.type_in("fridya");
    teacher.click("[name=name]");
    teacher.type_in("one\n");
    teacher.sees("is no time like");
    assert_eq!(
        teacher.value("document.querySelector('[name=name]').value"),
        "one"
    );
    teacher.value("document.querySelector('[name=due]').value = '7d'");
    teacher.press("Set it");
    teacher.sees("0 done, 2 not begun");
    one_step(&mut join(&server, &codes(&server)[1]), "play");
    teacher.sees("1 begun");
    teach(&server, "homework edit one --due now");

    teacher.go(&format!("http://{}{CLASS}/update", server.web()));
    write_list(
        &server,
        "Student,ID,SIS User ID,SIS Login ID,Section\n\"Lind, Ada\",11,71,ada,7B\n\"Bergh, Bo\",12,72,bo,7B\n",
    );
    teacher.choose_file("#file", &list);
    teacher.sees("Who is Bo Bergh, 72?");
    teacher.click("[type=radio]");
    teacher.sees("Bo Berg (seat 2) becomes Bo Bergh, 72");
    teacher.press("Update the class");
    teacher.press("Gradebook");
    teacher.click("[name=out_of]");
    teacher.type_in("50");
    teacher.sees("0.11");
    teacher.press("Download for Canvas");
    let upload = std::fs::read_to_string(chromium.downloaded("7b-gradebook-canvas.csv")).unwrap();
    has(
        &upload,
        &[
            "Section,7b total\n",
            "\"Lind, Ada\",11,71,ada,7B,0.00\n\"Bergh, Bo\",12,72,bo,7B,0.11\n",
        ],
    );
}
