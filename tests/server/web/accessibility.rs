//! What axe finds on every screen, in both themes, and whether the web game fits a small phone.

use std::collections::BTreeSet;

use serde_json::json;

use super::{CLASS, tournament};
use crate::support::{Chromium, Server, Tab, code_in};

fn check_both_themes(tab: &mut Tab) {
    for theme in ["light", "dark"] {
        tab.value(&format!(
            "document.documentElement.dataset.theme = '{theme}'"
        ));
        tab.is_accessible();
    }
}

/// Each step is a button's id and a text of the screen that it leads to.
fn tour(tab: &mut Tab, steps: &[&str]) {
    for step in steps {
        let (id, shown) = step.split_once(": ").unwrap();
        match id {
            "" => {}
            "name" => tab.click("#name"),
            _ => tab.click(&format!("button[value='{id}']")),
        }
        tab.sees(shown);
        check_both_themes(tab);
        let faults = tab.value(
            "[...document.querySelectorAll('body *')].filter(it => it.checkVisibility()).filter(it =>
               parseFloat(getComputedStyle(it).fontSize) < 16 || it.matches('main') && it.scrollWidth > innerWidth
             ).map(it => it.tagName)",
        );
        assert_eq!(faults, json!([]), "{step}");
    }
}

fn small_screen(chromium: &mut Chromium, url: &str) -> Tab {
    let mut tab = chromium.open("about:blank");
    tab.resize(320, 568);
    tab.go(url);
    tab
}

#[test]
#[ignore = "needs chromium and axe"]
fn a_players_screens() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let _live = server.player(&["bob", "beginner"]);
    let site = format!("http://{}", server.web());
    let mut tab = small_screen(&mut chromium, &site);
    tour(&mut tab, &[": Watch your step"]);
    tab.type_in("Maximiliana Longname\n");
    tour(
        &mut tab,
        &[
            ": Hello,",
            "Learn to play: Lesson 1",
            "Menu: Hello,",
            "Play Find the Way: Logic",
            "boom beginner logic: Steps",
            "Hint: is safe",
            "Give up: Keep playing",
            "Yes: points",
            "Review: Review 1",
            "Replay: Replay:",
            "Menu: Hello,",
            "Play Bounce: Classic",
            "bounce beginner classic: Start",
            "Start: Goal",
            "Pause: Paused",
            "Menu: Hello,",
            "Battle: Friends",
            "Start: Players left",
            "Give up: Leave the room?",
            "Yes: Hello,",
            "Race: Friends",
            "add hard: hard CPU",
            "Start: of 2",
            ": Be the first",
            "Give up: Give up this race?",
            "Yes: Rematch",
            "Leave: Hello,",
            "Watch live games: bob",
            "Watch bob: Live:",
            "name: Theme",
            "Protect my name: Write it down",
            "I have written it down: Live:",
            "Menu: Hello,",
            "Daily map: Steps",
            "Give up: Keep playing",
            "Yes: points",
            "Share: Copy",
            "Home: Hello,",
            "Leaderboards: player",
            "Back: Hello,",
            "How to play: Bomberman",
            "name: Theme",
            "My runs: Your bests",
        ],
    );
    for (path, shown) in [
        ("/board", "Playing now"),
        ("/board?of=boom-beginner-logic", "Maxi"),
        ("/board?page=abc", "cannot be read"),
    ] {
        tab.go(&format!("{site}{path}"));
        tour(&mut tab, &[&format!(": {shown}")]);
    }
    tab.go(&format!("{site}/terminal"));
    tab.sees("last used by");
    tab.is_accessible();
    tab.press("Start afresh");
    tab.sees("Your name>");
    tab.is_accessible();
}

#[test]
#[ignore = "needs chromium and axe"]
fn a_students_screens_and_the_console() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let (site, seats) = (format!("http://{}", server.web()), tournament(&server));
    std::fs::write(server.folder.path().join("list"), CLASS).unwrap();
    server.run_line("class create 8a --roster list");
    server.run_line("homework create week --class 8a --of boom:beginner:logic --maps 1 --due 2099-01-01T00:00:00Z");
    let code = code_in(&server.run_line("class seats 8a"));
    let mut tab = small_screen(&mut chromium, &format!("{site}/#join={code}"));
    tour(
        &mut tab,
        &[
            ": Open now",
            "Play week: Map 1 of 1",
            "Give up: Keep playing",
            "Yes: Your mark",
            "Done: Done or closed",
            "Marks: Your marks",
            "0.00 for week: Map 1",
        ],
    );
    tab.leave_by(&format!("location.assign('/#join={}')", seats[0]));
    tour(&mut tab, &[": 1 of 3 are in"]);
    server.run_line("tournament start 7b");
    tour(
        &mut tab,
        &[
            "Play: Steps",
            "Give up: Keep playing",
            "Yes: points",
            "Standings: You are done",
        ],
    );

    // One page of each kind that a link leads to.
    let mut host = chromium.open(&server.run(&["host-link"]));
    host.sees("New tournament");
    let (mut open, mut seen) = (vec![format!("{site}/host")], BTreeSet::new());
    while let Some(url) = open.pop() {
        if url.contains("/files/") || !seen.insert(url.replace(|c: char| c.is_ascii_digit(), "")) {
            continue;
        }
        host.leave_by(&format!("location.assign({})", json!(url)));
        check_both_themes(&mut host);
        let links = host.until("[...document.links].filter(it => /^\\/(host|t)\\b/.test(it.pathname)).map(it => it.href.split('#')[0])");
        open.extend(
            links
                .as_array()
                .unwrap()
                .iter()
                .map(|link| link.as_str().unwrap().to_owned()),
        );
    }
    assert!(seen.len() > 20, "{seen:?}");
}
