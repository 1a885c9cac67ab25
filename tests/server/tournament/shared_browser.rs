//! Students who share a browser, or move from one to another, in real Chromium.

use serde_json::json;

use super::{column, create, host};
use crate::support::{Chromium, Server, Tab, code_in};

const ROSTER: &str = "Ada Lind\nBob Berg";

fn stored(tab: &mut Tab) -> String {
    tab.until("JSON.stringify(sessionStorage)").to_string()
}

/// Waits until the page that was there has gone.
fn leave_by(tab: &mut Tab, script: &str) {
    tab.value(&format!("window.old = true, setTimeout(() => {script})"));
    tab.until("!window.old");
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
    tab.sees("7b  Bob Berg");
    assert!(!tab.text().contains("Leaderboards"));
    tab.press("Leave");
    tab.sees("Your name>");
    tab.sees("Leaderboards");
    tab.type_in(&format!("{}\n", codes[0]));
    tab.sees("7b  Ada Lind");
    tab.go(&link);
    tab.sees("7b  Bob Berg");
    leave_by(&mut tab, "location.reload()");
    tab.sees("7b  Bob Berg");

    // Back may be pressed by the next student, so it asks.
    for (answer, seen) in [
        ("Continue as Bob Berg", "7b  Bob Berg"),
        ("Start afresh", "Your name>"),
    ] {
        leave_by(&mut tab, "location.assign('/board')");
        tab.value("setTimeout(() => history.back())");
        tab.sees("This tab was last used by Bob Berg.");
        assert!(!stored(&mut tab).contains(&codes[1]));
        tab.press(answer);
        tab.sees(seen);
    }
    tab.go(&link);
    tab.sees("7b  Bob Berg");
    tab.type_in("code\nquit\n");
    tab.sees("Goodbye!");
    assert!(!(stored(&mut tab) + &tab.text()).contains(&codes[1]));
    tab.press("Connect again");
    tab.sees("Your name>");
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
    laptop.sees("Steps: 0");
    let mut phone = chromium.open_on_phone(&link);
    laptop.sees("Start afresh");
    leave_by(&mut laptop, "location.reload()");
    laptop.sees("Your name>");
    phone.press("→");
    phone.sees("Steps: 1");
    laptop.go(&link);
    phone.press("Continue as Ada Lind");
    laptop.press("Start afresh");
    laptop.sees("Your name>");
    phone.press("↓");
    phone.sees("Steps: 2");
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
    tab.sees("Type your full name");
    tab.type_in("Ada Lind\n");
    tab.press("Hide it");
    tab.sees("In: 1 of 1");
    tab.go(&link);
    tab.press("Continue as Ada Lind");
    tab.sees("In: 1 of 1");
    tab.go(&link);
    tab.press("Start afresh");
    tab.sees("Type your full name");
    tab.type_in("Bob Berg\n");
    tab.sees("Seat code:");
    assert_eq!(column(&server, "name"), json!(["Ada Lind", "Bob Berg"]));
}
