//! Each of the console's forms acts once, and on the state that it showed.

use super::tournament;
use crate::support::{Answer, Http, Server, code_in};

const LESSON: &str = "/host/t/7b";
const ADA: &str = "/host/t/7b/seats/1";

/// A form of a page, as a browser would send it.
struct Form {
    action: String,
    body: String,
}

impl Form {
    /// The first form with a button of this label. It has the hidden fields and that button's.
    #[track_caller]
    fn of(page: &Answer, label: &str) -> Self {
        let attribute = |tag: &str, name: &str| {
            let (_, rest) = tag.split_once(&format!(" {name}=\""))?;
            Some(rest.split('"').next()?.replace('#', "%23"))
        };
        let button = format!(">{label}</button>");
        let (before, _) = page.body.split_once(&button).expect(&page.body);
        let tags: Vec<_> = before.rsplit_once("<form").unwrap().1.split('<').collect();
        let hidden = tags.iter().filter(|tag| tag.contains("type=\"hidden\""));
        let fields = hidden.chain(tags.last()).filter_map(|tag| {
            let (name, value) = (attribute(tag, "name")?, attribute(tag, "value")?);
            Some(format!("{name}={value}"))
        });
        Self {
            action: attribute(tags[0], "action").unwrap(),
            body: fields.collect::<Vec<_>>().join("&"),
        }
    }

    fn with(mut self, field: &str) -> Self {
        self.body += &format!("&{field}");
        self
    }

    /// Gives the address that the answer leads to. No answer may be a page.
    fn post(&self, host: &Http) -> String {
        let http = host.with("Content-Type", "application/x-www-form-urlencoded");
        let answer = http.send("POST", &self.action, self.body.as_bytes());
        answer.is(303, &[]).header("location").into()
    }

    fn send(&self, host: &Http) -> Answer {
        host.get(&self.post(host))
    }

    /// Sends three copies at once, and then one whose answer must be the first one's.
    #[track_caller]
    fn acts_once(&self, host: &Http, said: &str) {
        std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(|| self.post(host)))));
        self.send(host)
            .is(200, &[said, "acted once"])
            .lacks(&["note bad"]);
    }
}

fn give(server: &Server, command: &str) {
    server.run(&["tournament", command, "7b"]);
}

#[test]
fn a_form_that_is_sent_again_acts_once_and_gives_the_same_answer() {
    let server = Server::with_all(&[]);
    let (codes, host) = (tournament(&server), Http::host(&server));
    let form = |path, label| Form::of(&host.get(path), label);
    let answer = |question: Form, label| Form::of(&question.send(&host), label);

    form(LESSON, "Admit")
        .with("name=Cy")
        .acts_once(&host, "Cy has seat 4");
    assert_eq!(server.count("seats"), 4);
    form(LESSON, "Start round 1").acts_once(&host, "Round 1 of 2 is open");
    let pause = form(LESSON, "Pause");
    pause.acts_once(&host, "Paused.");
    form(LESSON, "Add")
        .with("minutes=60")
        .acts_once(&host, "Added");
    form(ADA, "Add")
        .with("minutes=2&every_round=on")
        .acts_once(&host, "2:00 more in every round");
    let status: serde_json::Value =
        serde_json::from_str(&server.run(&["tournament", "status", "7b", "--json"])).unwrap();
    assert!((61..=65).contains(&(status["left_ms"].as_u64().unwrap() / 60_000)));
    form(LESSON, "Resume").acts_once(&host, "Resumed.");
    pause.send(&host).lacks(&["is paused"]);

    let mut ada = server.player(&[&format!("join {}", codes[0])]);
    form("/host/server", "Send")
        .with("text=Hello")
        .acts_once(&host, "Sent to 1");
    form("/host/server", "Disconnect").acts_once(&host, "Disconnected Ada");
    assert_eq!(ada.rest().matches("From the host: Hello").count(), 1);

    answer(form(LESSON, "Next round"), "Close the round").acts_once(&host, "Round 2 of 2 is open");
    answer(form(ADA, "Grant a make-up").with("round=1"), "Grant it")
        .acts_once(&host, "has a make-up for round 1");
    let new_code = answer(form(ADA, "New code"), "Replace the code");
    let code = code_in(&new_code.send(&host).body.replace('<', " "));
    new_code.acts_once(&host, &code);
    answer(form(LESSON, "End the tournament"), "End the tournament").acts_once(&host, "has ended");
    let question = form(LESSON, "Delete the tournament").post(&host);
    form(&question, "Delete for good").acts_once(&host, "Deleted 7b");
    host.get(&question)
        .is(200, &["You have answered"])
        .lacks(&["Delete for good"]);
    host.get("/host/confirm/unknown").is(200, &["has expired"]);

    let fields = [
        ("form_id", "1"),
        ("name", "7c"),
        ("kind", "boom:beginner"),
        ("minutes", "5"),
        ("create", "yes"),
    ];
    for _ in 0..2 {
        host.upload(
            "/host/new",
            &fields.map(|(name, value)| (name, value.as_bytes())),
        )
        .is(200, &["Created 7c."]);
    }
}

#[test]
fn a_form_from_a_page_that_is_behind_does_nothing() {
    let server = Server::with_all(&[]);
    tournament(&server);
    let host = Http::host(&server);
    let form = |path, label| Form::of(&host.get(path), label);
    give(&server, "start");
    let stale = [
        form(LESSON, "Pause"),
        form(LESSON, "One more minute"),
        form(LESSON, "Next round"),
        Form::of(&form(LESSON, "Next round").send(&host), "Close the round"),
        form(LESSON, "End the tournament").with("sure=yes"),
        form(ADA, "Add").with("minutes=9"),
    ];
    give(&server, "next");
    for form in stale {
        form.send(&host)
            .is(200, &["Nothing was done", "Round 2 of 2 is open"]);
    }
    let remove = form(ADA, "Remove").with("sure=yes");
    server.run(&["tournament", "rename", "7b", "1", "Somebody Else"]);
    remove
        .send(&host)
        .is(200, &["Nothing was done", "Seat 1 is Somebody Else"]);

    let mut player = server.player(&[]);
    let disconnect = form("/host/server", "Disconnect");
    player.says(&["bob"]);
    disconnect
        .send(&host)
        .is(200, &["Nothing was done", "is now bob"]);

    let (start, gone) = (form(LESSON, "Admit").with("name=Cy"), form(LESSON, "Pause"));
    give(&server, "end");
    give(&server, "delete");
    gone.send(&host).is(200, &["there is no tournament"]);
    tournament(&server);
    start.send(&host).is(200, &["Nothing was done"]);
    assert_eq!(server.count("seats"), 3);
}

#[test]
fn a_question_names_what_is_lost_and_is_asked_again_if_that_grows() {
    let server = Server::with_all(&[]);
    let (codes, host) = (tournament(&server), Http::host(&server));
    let form = |path, label| Form::of(&host.get(path), label);
    let make_up = |round| form(ADA, "Grant a make-up").with(round).send(&host);
    give(&server, "start");
    let early = make_up("round=1");
    early.is(
        200,
        &[
            "Grant Ada Lind (seat 1) a make-up for round 1?",
            "no result",
        ],
    );
    let close = form(LESSON, "Next round").send(&host);
    close
        .is(200, &["Close round 1 and open round 2?"])
        .lacks(&["at once"]);

    let mut ada = server.player(&[&format!("join {}", codes[0]), "play", "r1"]);
    let warning = "They are playing round 1 now, and that run ends at once.";
    Form::of(&early, "Grant it")
        .send(&host)
        .is(200, &["Nothing was done yet", warning]);
    form(ADA, "Remove")
        .send(&host)
        .is(200, &["Remove Ada Lind (seat 1)?", "playing round 1"]);
    let close = Form::of(&close, "Close the round").send(&host);
    close.is(
        200,
        &[
            "Nothing was done yet",
            "Ada Lind (seat 1) is playing, and that run ends",
        ],
    );
    ada.expect("d1", &["Steps: 2"]);
    Form::of(&close, "Close the round")
        .send(&host)
        .is(200, &["Round 2 of 2 is open"]);

    let _playing = [0, 2].map(|seat| server.player(&[&format!("join {}", codes[seat]), "play"]));
    make_up("round=1").is(
        200,
        &["They have 0.51 for round 1.", "run in round 2 goes on"],
    );
    form(LESSON, "End the tournament").send(&host).is(
        200,
        &["2 live runs end at once: Ada Lind (seat 1), 李雷 (seat 3)."],
    );
}

#[test]
fn signing_out_ends_on_a_page_that_is_safe_to_reload() {
    let server = Server::with_all(&[]);
    let browser = Http::host(&server).with("Accept", "text/html");
    let question = Form::of(&browser.get("/host"), "Sign out").send(&browser);
    let (_, question_form) = question.body.split_once("<main>").unwrap();
    let answer = Form::of(
        &Answer {
            body: question_form.into(),
            ..question
        },
        "Sign out",
    );
    for _ in 0..2 {
        answer.send(&browser).is(200, &["You are signed out"]);
    }
    browser.get("/host").is(403, &["not signed in"]);
}

#[test]
fn the_host_closes_the_join_code_and_clears_unused_seats() {
    let server = Server::with_all(&[]);
    let code = code_in(&server.run(&["tournament", "create", "7b"]));
    let (host, join) = (Http::host(&server), format!("join {code}"));
    let form = |label| Form::of(&host.get(LESSON), label);
    let _here = [("Ann", "leave"), ("Bo", "leave"), ("Cy", "help")]
        .map(|(name, then)| server.player(&[&join, name, then]));

    form("Close the join code").acts_once(&host, "The join code is closed");
    host.follow(&server.run(&["tournament", "projector", "7b"]))
        .is(200, &["The join code is closed"])
        .lacks(&[&code, "<svg"]);
    let question = form("Clear 2 unused seats").send(&host);
    question.is(200, &["Clear 2 unused seats of 7b?"]);
    Form::of(&question, "Clear the seats").acts_once(&host, "1 student");
    host.get(LESSON)
        .is(200, &["<bdi>Cy"])
        .lacks(&["<bdi>Ann", "unused seat"]);
    form("New join code").acts_once(&host, "Close the join code");
    let question = form("Clear from there on").with("from=3").send(&host);
    question.is(200, &["Clear seat 3, Cy, and all later seats of 7b?"]);
    Form::of(&question, "Clear the seats").acts_once(&host, "0 students");
}
