//! The console and the projector in real Chromium, beside the path that was meant.

use serde_json::json;

use super::{CLASS, tournament};
use crate::support::{Chromium, Server, Tab};

fn console(server: &Server, chromium: &mut Chromium, path: &str) -> Tab {
    let mut tab = chromium.open(&server.run(&["host-link"]));
    tab.sees("New tournament");
    tab.go(&format!("http://{}/host{path}", server.web()));
    tab
}

#[test]
#[ignore = "needs chromium"]
fn a_refresh_changes_no_field_and_back_sends_nothing_again() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    std::fs::write(server.folder.path().join("class"), CLASS).unwrap();
    server.run(&["tournament", "create", "7b", "--roster=class"]);
    let give = |command| server.run(&["tournament", command, "7b"]);
    give("start");
    give("next");
    let mut teacher = console(&server, &mut chromium, "/t/7b/seats/1");
    teacher.click("[name=minutes]");
    teacher.type_in("5");
    teacher.value("document.querySelectorAll('select').forEach(it => it.value = 1)");
    let fields = "[...document.querySelectorAll('main :is(input:not([name=shown]), select)')].map(it => [it.value, it.checked])";
    let before = teacher.value(fields);
    for (command, shown) in [("next", "Round 3 of 5"), ("end", "has ended")] {
        give(command);
        teacher.sees(shown);
        assert_eq!(teacher.value(fields), before);
        assert_eq!(teacher.value("document.activeElement.name"), "minutes");
    }
    teacher.press("Grant a make-up");
    teacher.sees("Grant Ada Lind (seat 1) a make-up for round 1?");
    teacher.press("Grant it");
    teacher.sees("has a make-up for round 1");
    teacher.value("history.back()");
    teacher.sees("You have answered this question");
}

#[test]
#[ignore = "needs chromium"]
fn a_form_that_is_refused_keeps_what_was_typed() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    tournament(&server);
    let mut teacher = console(&server, &mut chromium, "/t/7b");
    for (name, said, kept) in [
        ("Cy 123456", "like an ID", "Cy 123456"),
        ("Cy", "has seat 4", ""),
    ] {
        let field = "document.querySelector('input[name=name]')";
        teacher.until(&format!("{field}.value = '{name}'"));
        teacher.press("Admit");
        teacher.sees(said);
        assert_eq!(teacher.value(&format!("{field}.value")), kept);
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_second_click_of_a_double_click_does_nothing_on_the_next_page() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    tournament(&server);
    let mut teacher = console(&server, &mut chromium, "/t/7b");
    for (label, said, next) in [
        ("Start round 1", "is open", "pause"),
        ("Pause", "Paused.", "resume"),
    ] {
        teacher.press(label);
        teacher.sees(said);
        teacher.value("addEventListener('submit', () => window.sent = true)");
        teacher.click_again(&format!("button[value={next}]"));
        assert_eq!(
            teacher.value("window.sent ?? document.querySelector('#note') == null"),
            false
        );
        teacher.sees(said);
    }
    assert!(
        server
            .run(&["tournament", "status", "7b"])
            .contains("is paused")
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_new_tournament_waits_for_its_list_and_outlasts_a_reload() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let [first, second] = ["first", "second"].map(|name| server.folder.path().join(name));
    std::fs::write(&first, CLASS).unwrap();
    std::fs::write(&second, "Only One").unwrap();
    let mut teacher = console(&server, &mut chromium, "/new");
    teacher.click("[name=name]");
    teacher.value("finish.onclick = () => window.pressed = true");
    teacher.type_in("7b\n");
    teacher.press("Remove");
    teacher.click("[name=minutes]");
    teacher.type_in("0");
    teacher.click("[name=bots]");
    teacher.key("Enter");
    assert_eq!(teacher.value("window.pressed ?? false"), false);
    teacher.choose_file("#file", &first);
    teacher.sees("The list has 3 students.");
    teacher.value(
        "addEventListener('input', () => window.meanwhile = [understood.innerText, finish.disabled])",
    );
    teacher.choose_file("#file", &second);
    assert_eq!(
        teacher.until("window.meanwhile"),
        json!(["Reading second…", true])
    );
    teacher.sees("The list has 1 student.");

    let fields =
        "[...new FormData(create)].filter(([name]) => !/^(file|form_id|name:.*)$/.test(name))";
    let typed = teacher.value(fields);
    teacher.call("Page.reload", json!({}));
    teacher.sees("Choose second again");
    assert_eq!(teacher.value(fields), typed);
    assert_eq!(teacher.value("finish.disabled"), true);
    teacher.press("Players");
    teacher.sees("Find");
    teacher.value("history.back()");
    teacher.sees("Choose second again");
    assert_eq!(teacher.value(fields), typed);

    teacher.choose_file("#file", &first);
    teacher.sees("The list has 3 students.");
    teacher.press("Create the tournament");
    teacher.sees("Created 7b.");
    assert_eq!(
        teacher.value("document.querySelectorAll('#plan li').length"),
        4
    );
    teacher.value("history.back()");
    teacher.until("document.querySelector('#create [name=name]')?.value === ''");
}

#[test]
#[ignore = "needs chromium"]
fn a_link_that_is_clicked_in_webmail_signs_in_over_plain_http() {
    let server = Server::with_all(&["host_from=127.0.0.1"]);
    let (mut chromium, link) = (Chromium::start(), server.run(&["host-link"]));
    let link = link
        .lines()
        .next()
        .unwrap()
        .replace("127.0.0.1", "games.test");
    let mut tab = chromium.open(&format!("http://mail.test:{}/board", server.web().port()));
    tab.sees("Leaderboards");
    tab.value(&format!(
        "Object.assign(document.querySelector('a'), {{href: '{link}', rel: 'noreferrer'}}).id = 'link'"
    ));
    tab.click("#link");
    tab.sees("New tournament");
}

#[test]
#[ignore = "needs chromium"]
fn the_projector_shows_every_name_whole_and_polls_without_its_key() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let names = (1..=30).map(|seat| format!("Maria Fernanda Rodriguez Alvarez {seat}\n"));
    std::fs::write(
        server.folder.path().join("class"),
        names.collect::<String>(),
    )
    .unwrap();
    let title = "Wednesday afternoon class of Ms Whitmore";
    let give = |command: &[&str]| {
        server.run(&[&["tournament", command[0], title], &command[1..]].concat())
    };
    give(&["create", "--roster=class", "--round=boom:beginner:5"]);
    let mut wall = chromium.open(&give(&["projector"]));
    let mut fits = |stage: &str| {
        wall.sees(stage);
        for (width, height) in [(1920, 1080), (1024, 768)] {
            wall.resize(width, height);
            wall.until(
                "(boxes => boxes.length == 32 && boxes.every((a, i) =>
                    a.top >= 0 && a.bottom <= innerHeight && a.left >= 0 && a.right <= innerWidth && boxes.slice(0, i).every(b =>
                        Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) < 1))
                )([...document.querySelectorAll('bdi, .stage')].map(it => it.getBoundingClientRect()))",
            );
        }
        wall.value("performance.getEntriesByType('resource').map(it => it.name)")
            .to_string()
    };
    fits("Waiting to start");
    give(&["start"]);
    for seat in give(&["seats", "--csv"]).lines().skip(1) {
        let join = format!("join {}", seat.split(',').nth(1).unwrap());
        server.player(&[&join, "play", "r1", "resign"]);
    }
    fits("30 done");
    give(&["end"]);
    let fetched = fits("has ended");
    assert!(
        fetched.contains("/t/") && !fetched.contains("key="),
        "{fetched}"
    );
}
