//! `mode speech`.

mod solver;

use std::io::BufRead;

use rustix::process::Signal;

use crate::support::{Player, Server, folder_with};

/// A client in speech. It checks on every answer that nothing is drawn.
pub struct Listener(Player);

impl Listener {
    /// Connects, and types these lines.
    pub fn new(server: &Server, lines: &[&str]) -> Self {
        let mut listener = Self(server.player(&[]));
        for line in lines {
            listener.say(line);
        }
        listener
    }

    fn hear(&mut self) -> String {
        let mut bytes = Vec::new();
        while !bytes.ends_with(b"> ") {
            assert!(self.0.stream.read_until(b' ', &mut bytes).unwrap() > 0);
        }
        let text = String::from_utf8(bytes).unwrap();
        let is_drawn = text.contains("  ") || text.contains(['|', '*', '#', '@', '{', '\x1b']);
        assert!(!is_drawn, "not fit to be heard:\n{text}");
        text
    }

    pub fn say(&mut self, line: &str) -> String {
        self.0.send(format!("{line}\n").as_bytes());
        self.hear()
    }

    #[track_caller]
    fn expect(&mut self, line: &str, text: &str) {
        let answer = self.say(line);
        assert!(
            answer.contains(text),
            "no {text:?} after {line:?} in\n{answer}"
        );
    }

    /// Makes a move, and checks the length of its answer, prompt included.
    fn play(&mut self, line: &str) -> String {
        let answer = self.say(line);
        assert!(answer.len() <= 200, "too long: {answer}");
        if answer.ends_with("Move> ") {
            let sentences = answer.matches(". ").count() + answer.matches("! ").count() + 1;
            assert!(sentences <= 2, "too many sentences: {answer}");
        }
        answer
    }
}

#[test]
fn the_very_first_line_tells_of_speech() {
    let server = Server::start(&[]);
    let mut line = String::new();
    Player::knock(server.address)
        .stream
        .read_line(&mut line)
        .unwrap();
    assert_eq!(line, "With a screen reader, type: mode speech\r\n");
}

#[test]
fn the_questions_tell_what_the_map_shows() {
    let server = Server::start(&[]);
    let mut ada = Listener::new(&server, &["mode speech", "ada", "learn 5"]);
    for (line, answer) in [
        (
            "look",
            "At row 2, column 3: you on clue 2. Hidden: up right, right, down right. Clue 2: up. Clue 1: down. Clue 0: down left, left, up left.",
        ),
        (
            "look 1 7",
            "At row 1, column 7: hidden. Hidden: down, down left, left. The rest is off the map.",
        ),
        ("flag ne", "You flag row 1 column 4."),
        (
            "row 1",
            "Row 1: 1 to 2, clue 0; at 3, clue 2; at 4, flag; 5 to 7, hidden.",
        ),
        ("repeat", "Row 1: 1 to 2"),
        ("column ٧", "Column 7: 1 to 2, hidden; at 3, exit."),
        ("row 9", "The rows are 1 to 3."),
        (
            "clues",
            "At row 1, column 3, clue 2, beside 1 flag. Hidden: down right.",
        ),
        (
            "east",
            "At row 2, column 3, clue 2. Not there: the 2 at row 1 column 3 proved a boom at row 2 column 4.",
        ),
        ("row 3 column 1", "At row 3, column 1, clue 0."),
        ("status", "Lesson 5 of 8"),
        ("hint", "Hint: row 3, column 4 is safe."),
        ("go 3 4", "1 boom to go, and row 2 column 4 is one"),
        ("", "At row 3, column 1"),
    ] {
        ada.expect(line, answer);
    }
}

#[test]
fn every_screen_can_be_heard() {
    let server = Server::start(&[]);
    let _bob = server.player(&["bob", "beginner", "r1"]);
    let mut ada = Listener::new(
        &server,
        &[
            "mode speech",
            "help",
            "scores",
            "ada",
            "help",
            "1",
            "3 logic",
        ],
    );
    while !ada.play("r9").contains("guess") {}
    for (line, text) in [
        ("why", "was a guess"),
        ("hint", "Hint: row"),
        ("help", "look: the eight cells"),
        ("resign", "Points: "),
        ("status", "Guesses: 1. Hints: 1."),
        ("review", "Review 1 of 2."),
        ("look", "you on clue"),
        ("replay 1", "Frame 0 of"),
        ("scores all", "Rank 1: ada"),
        ("me", "Run 1: boom, advance logic, lost"),
        ("who", "bob: boom, beginner classic"),
        ("watch bob", "At row 1, column 2."),
        ("protect", "Key: "),
        ("daily", "At row 1, column 1"),
        ("resign", "Points: 0"),
        ("daily", "Streak"),
    ] {
        ada.expect(line, text);
    }
    for lesson in 1..=8 {
        ada.expect(&format!("learn {lesson}"), "The exit is at row");
    }
}

#[test]
fn the_games_in_steps_say_what_is_near() {
    let server = Server::start(&[]);
    let mut ada = Listener::new(&server, &["mode speech", "ada", "bomberman 3", "help"]);
    assert!(
        ada.play("w")
            .contains("A wall stops you. At row 1, column 1")
    );
    assert!(ada.play("b").contains("danger, this cell burns in 8 keys"));
    ada.expect(
        "look",
        "A bomb here goes off in 8 keys. The nearest shelter is",
    );
    for keys in ["d", "s", "bd", "..", "aw"].iter().cycle() {
        match ada.play(keys) {
            answer if answer.contains("GAME OVER") => break,
            answer => assert!(answer.contains("At row "), "{answer}"),
        }
    }
    ada.say("menu");
    ada.expect("bounce 1", "on the ground; ");
    ada.expect(
        "look",
        "Trampoline 28 left; pond 38 right; magnet 98 right.",
    );
    for keys in ["ddj", "..", "aaaj", "j"].iter().cycle() {
        match ada.play(keys) {
            answer if answer.contains("Points: ") => break,
            answer => assert!(answer.contains(" of 240, "), "{answer}"),
        }
    }
}

#[test]
fn speech_and_the_layout_are_remembered_for_a_name_a_seat_and_a_student() {
    let mut server = Server::start(&[]);
    std::fs::write(server.folder.path().join("list"), "Ada Lind\nBo Berg").unwrap();
    server.run_line("class create 7b --roster list");
    server.run_line("homework create one --class 7b --of boom:beginner:logic --maps 2 --due 7d");
    server.run_line("tournament create quiz --roster list --round bomberman:beginner:step:5");
    let joins = |seats: &str| {
        let csv = server.run_line(seats);
        Vec::from_iter(
            csv.lines()
                .skip(1)
                .map(|row| format!("join {}", row.split(',').nth(1).unwrap())),
        )
    };
    let (class, seats) = (
        joins("class seats 7b --csv"),
        joins("tournament seats quiz --csv"),
    );
    for arrival in ["ada", &class[0]] {
        Listener::new(&server, &["mode speech", arrival, "layout azerty"]);
    }
    let mut seated = Listener(server.player(&[&seats[0]]));
    seated.expect("mode speech", "Ada Lind, in the tournament quiz.");
    seated.say("layout azerty");
    // The next student at that computer is told how to turn it off.
    seated.expect(&seats[1], "To turn speech off");
    seated.0.expect("mode lines", &["Bo Berg"]);
    server.restart(Signal::TERM, &[]);

    server.player(&[]).expect(&seats[1], &["Commands: play"]);
    Listener::new(&server, &["ada"]).expect("bomberman 1", "z up, q left");
    let mut student = Listener::new(&server, &[]);
    student.expect(&class[0], "Open: one, 0 of 2 maps");
    student.expect("play", "Ada Lind. one. Map 1 of 2.");
    student.expect("resign", "The next map: play");
    student.expect("marks one", "Map 1: 0.00");
    student.say("help");
    let mut seated = Listener::new(&server, &[&seats[0]]);
    server.run_line("tournament start quiz");
    assert!(seated.hear().contains("! Round 1 of 1 is open"));
    seated.expect("play", "Time left: ");
    assert!(seated.play("zq").contains("At row 1, column 1"));
    seated.say("resign");
    seated.expect("scores", "Rank 1: You, total 0.00");

    seated.0.expect("mode lines", &["Mode lines"]);
    server.player(&[]).expect(&seats[0], &["Commands: play"]);
}

#[test]
fn format_10_keeps_a_players_preferences() {
    let server = Server::start_in(folder_with(include_str!("../../data/format-10.sql")), &[]);
    assert!(server.run(&["verify"]).contains("Played 1 run again"));
    Listener::new(&server, &["ada"]).expect("bounce 1", "ф left, в right");
}
