//! What the host is told can be done, by the command line and by the console.

use super::tournament;
use crate::support::{Answer, Http, Server, failure};

const LESSON: &str = "/host/t/7b";

fn note(page: &Answer) -> &str {
    let (_, rest) = page.body.split_once("id=\"note\"").expect(&page.body);
    rest.split_once("</div>").unwrap().0
}

#[test]
fn in_every_state_the_actions_on_offer_are_those_that_succeed() {
    let server = Server::with_all(&[]);
    let host = Http::host(&server);
    let mut made = 0;
    for steps in [
        "",
        "start",
        "start pause",
        "start done",
        "start done pause",
        "start next next",
        "start next next pause",
        "start end",
        "start end make-up&seat=1&round=1",
        "start end make-up&seat=1&round=1 pause",
    ] {
        let succeeds = |path: &str, action: &str| {
            let round = host.get(path).body.contains("id=\"after-2\"").then_some(2);
            let form = format!(
                "deed={action}&sure=yes&minutes=9&after={}",
                round.unwrap_or(1)
            );
            !note(&host.post(path, &form)).contains("role=\"alert\"")
        };
        let mut prepare = || {
            made += 1;
            let (name, round) = (format!("t{made}"), "--round=boom:beginner:5");
            let path = format!("/host/t/{name}");
            server.run(&["tournament", "create", &name, round, round]);
            assert!(succeeds(&path, "admit&name=Ada"));
            for step in steps.split_whitespace() {
                // A round that follows by itself closes once no student is left to play it.
                let done = ["auto", "remove&seat=1", "restore&seat=1"];
                let actions = if step == "done" { &done[..] } else { &[step] };
                assert!(actions.iter().all(|it| succeeds(&path, it)), "{steps}");
            }
            (name, path)
        };
        let (name, mut path) = prepare();
        let refused = if steps.is_empty() { "end" } else { "start" };
        let hint = failure(&mut server.command(&["tournament", refused, &name]));
        let (_, hint) = hint.split_once("You can").expect(&hint);
        let page = host.get(&path).body;
        let (_, controls) = page.split_once("id=\"controls\"").unwrap();
        let (controls, _) = controls.split_once("id=\"seating\"").unwrap();
        for action in ["start", "pause", "resume", "add-time", "next", "end"] {
            let is_listed = hint.contains(&format!("`{action}`"));
            let has_button = controls.contains(&format!("value=\"{action}\""));
            let works = succeeds(&path, action);
            assert_eq!(
                [is_listed, has_button],
                [works; 2],
                "{action} after {steps:?}"
            );
            if works {
                path = prepare().1;
            }
        }
    }
}

#[test]
fn the_console_speaks_of_its_buttons_and_never_of_commands() {
    let server = Server::with_all(&[]);
    let (codes, host) = (tournament(&server), Http::host(&server));
    let says = |path: &str, form: &str, text: &str| {
        let page = host.post(path, &format!("deed={form}&sure=yes"));
        let note = note(&page);
        assert!(note.contains(text), "no {text:?} in {note}");
        assert!(!note.contains("<code>") && !note.contains(" --"), "{note}");
    };
    says(LESSON, "end", "You can press “Start round 1”, “Admit”, or");
    says(
        LESSON,
        "add-time&seat=1&minutes=1",
        "“In every round” ticked",
    );
    says(LESSON, "start", "is open");
    server.player(&[&format!("join {}", codes[0]), "play", "resign"]);
    for (form, text) in [
        ("manual", "Each round waits for “Next round”."),
        ("add-time&seat=1&minutes=1", "“Grant a make-up” grants"),
        ("freeze", "until you press “Reveal the standings”"),
        ("freeze", "“Reveal the standings” shows the true ones"),
        ("remove&seat=2", "“Restore” undoes that"),
        ("remove&seat=2", "has been removed; “Restore”"),
        ("remove&seat=9", "page lists them all"),
        ("next&after=1", "Round 2 of 2 is open"),
        ("resume", "“Close the round”, or “End the tournament”"),
        ("next&after=2", "and then press “End the tournament”"),
        ("end", "“Gradebook” has the marks"),
    ] {
        says(LESSON, form, text);
    }
    for (form, text) in [
        ("disconnect&who=zed", "the Server page shows"),
        ("unban&target=zed", "the Server page shows"),
        ("ban&target=zed", "use “Remove”"),
        ("ban&target=1.2.3", "tick “It is a name”"),
    ] {
        says("/host/server", form, text);
    }
    says("/host/players", "remove&player=zed", "the Players page");
}
