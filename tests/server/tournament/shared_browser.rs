//! Students who share a browser, or move from one to another, in real Chromium.

use serde_json::json;

use super::{column, create, host};
use crate::support::{Chromium, Server, Tab, code_in};

const ROSTER: &str = "Ada Lind\nBob Berg";

fn stored(tab: &mut Tab) -> String {
    tab.until("JSON.stringify(sessionStorage)").to_string()
}

#[test]
#[ignore = "needs chromium"]
fn a_link_opens_its_own_seat_and_a_tab_keeps_no_code_for_the_next_student() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let (codes, site) = (
        create(&server, ROSTER, ""),
        format!("http://{}", server.web()),
    );
    let link = format!("{site}/#join={}", codes[1]);
    let mut tab = chromium.open(&link);
    tab.sees("You are Bob Berg");
    assert!(!tab.text().contains("Leaderboards"));
    tab.press("Not you?");
    tab.sees("Your name, or a code");
    tab.sees("Leaderboards");
    tab.type_in(&format!("{}\n", codes[0]));
    tab.sees("You are Ada Lind");
    tab.go(&link);
    tab.sees("You are Bob Berg");
    tab.reload();
    tab.sees("You are Bob Berg");

    // Back may be pressed by the next student, so it asks.
    for (answer, seen) in [
        ("Continue as Bob Berg", "You are Bob Berg"),
        ("Start afresh", "Your name, or a code"),
    ] {
        tab.leave_by("location.assign('/board')");
        tab.value("setTimeout(() => history.back())");
        tab.sees("This tab was last used by Bob Berg.");
        assert!(!stored(&mut tab).contains(&codes[1]));
        tab.press(answer);
        tab.sees(seen);
    }
    tab.go(&link);
    tab.sees("You are Bob Berg");
    tab.click("#name");
    tab.press("Show my code");
    tab.sees(&codes[1]);
    tab.press("I have written it down");
    tab.press("Not you?");
    tab.sees("Your name, or a code");
    let html = tab.value("document.body.outerHTML").to_string();
    assert!(!(stored(&mut tab) + &html).contains(&codes[1]));
}

#[test]
#[ignore = "needs chromium"]
fn the_tab_that_a_student_has_moved_from_leaves_her_phone_alone() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let link = format!(
        "http://{}/#join={}",
        server.web(),
        create(&server, ROSTER, "")[0]
    );
    host(&server, "start");
    let mut laptop = chromium.open(&link);
    laptop.press("Play");
    laptop.sees("Steps\n0");
    let mut phone = chromium.open_on_phone(&link);
    laptop.sees("Start afresh");
    laptop.reload();
    laptop.sees("Your name, or a code");
    phone.click("[data-cell='0,1']");
    phone.sees("Steps\n1");
    laptop.go(&link);
    phone.press("Continue as Ada Lind");
    laptop.press("Start afresh");
    laptop.sees("Your name, or a code");
    phone.click("[data-cell='1,1']");
    phone.sees("Steps\n2");
}

#[test]
#[ignore = "needs chromium"]
fn the_classs_link_opened_again_asks_who_is_there() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let link = format!(
        "http://{}/#join={}",
        server.web(),
        code_in(&host(&server, "create"))
    );
    let mut tab = chromium.open(&link);
    tab.sees("Your full name");
    tab.type_in("Ada Lind\n");
    tab.press("I have written it down");
    tab.sees("1 of 1 are in");
    tab.go(&link);
    tab.press("Continue as Ada Lind");
    tab.sees("1 of 1 are in");
    tab.go(&link);
    tab.press("Start afresh");
    tab.sees("Your full name");
    tab.type_in("Bob Berg\n");
    tab.sees("Your seat code");
    assert_eq!(column(&server, "name"), json!(["Ada Lind", "Bob Berg"]));
}
