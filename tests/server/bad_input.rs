//! Bad input gets a message, costs nothing and keeps the connection.

use rustix::process::Signal;

use crate::support::{Player, Server};

#[test]
fn a_bad_move_costs_no_step_and_no_life() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "beginner", "r2"]);
    let long = "r1,".repeat(5000);
    for (line, cause) in [
        (&b"dance"[..], "\"dance\" is not a move"),
        (b"r1, dance> ", "\"dance?\" is not a move"),
        (b"right 0", "at least 1 step"),
        (b"right -1", "cannot be negative"),
        (b"right 1.5", "whole number"),
        (b"right 99999999999999999999999", "at most 47 steps"),
        (b"", "Type a direction"),
        (b"\x1b[C\x1b[C", "Type a direction"),
        (b"right \xc3\x28", "not UTF-8"),
        (b"right \xff", "not UTF-8"),
        (b"\xff\xfe", "not UTF-8"),
        (long.as_bytes(), "the limit is 1024 bytes"),
    ] {
        ada.send(&[line, b"\n"].concat());
        assert!(ada.answer().is_ascii());
        ada.sees(&[cause, "Steps: 2", "Lives: 3"]);
        let message = ada.screen.lines().nth_back(1).unwrap();
        assert!(
            message.contains("right ") || message.contains("left "),
            "no example: {message}"
        );
    }
    ada.expect("r", &["Steps: 3"]);
}

#[test]
fn a_stream_of_nonsense_ends_no_session_and_no_server() {
    use rand_chacha::rand_core::{Rng, SeedableRng};

    let pieces: [&[u8]; 24] = [
        b"\n",
        b"\r",
        b"r5",
        b"d,",
        b"1\n",
        b"resign\n",
        b"again\n",
        b"menu\n",
        b"scores\n",
        b"help\n",
        b"mode keys\n",
        b"mode lines\n",
        b"\x1b[C",
        b"\x1b[",
        b"\x1b[1;1R",
        b"\x0c",
        b"\x7f",
        b"\x17",
        "李\u{301}\u{200d}".as_bytes(),
        b"\xe6",
        b"\xff\xfd\x01",
        b"\xff\xfe\x01",
        b"\xff\xfa\x1f\x00\x02\x00\x01\xff\xf0",
        b"\xff\xfa\x1f\x7f\x00\x7f\x00\xff\xf0",
    ];
    let server = Server::start(&["lines_per_second=1000000"]);
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..8 {
        let mut input: Vec<u8> = (0..500)
            .flat_map(|_| pieces[rng.next_u32() as usize % pieces.len()])
            .copied()
            .collect();
        input.extend(b"\nquit\n");
        let mut player = Player::knock(server.address);
        player.send(&input);
        assert!(player.rest().contains("Goodbye!"));
    }
}

#[test]
fn a_bad_choice_is_asked_again() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada"]);
    for line in ["", "0", "9", "chess", "clues"] {
        ada.expect(line, &["like: boom", "Game> "]);
    }
    ada.say("boom");
    for line in ["", "0", "4", "hard", "clues", "1 2", "1 step"] {
        ada.expect(line, &["advance clues", "Difficulty> "]);
    }
}

#[test]
fn every_line_end_works_when_sent_a_byte_at_a_time() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada", "beginner"]);
    let lines: [&[u8]; 5] = [
        b"r\r\n",
        b"r\r\0",
        b"r\n",
        b"r\r",
        b"rx\x7f\xff\xf1 9\x081\r\n",
    ];
    for (index, line) in lines.into_iter().enumerate() {
        line.chunks(1).for_each(|byte| ada.send(byte));
        ada.answer();
        ada.sees(&[&format!("Steps: {}", index + 1), "You walk 1 step"]);
    }
}

#[test]
fn an_oversized_subnegotiation_gets_a_notice() {
    let server = Server::start(&["max_subnegotiation_bytes=64"]);
    let mut ada = server.player(&[]);
    ada.send(&[b"a\xff\xfa\x18", &[b'x'; 50_000][..], b"\xff\xf0"].concat());
    let notice = "\r\n! Ignored a telnet subnegotiation: the limit is 64 bytes.\r\nYour name> ";
    assert_eq!(ada.answer(), notice);
    ada.expect("da", &["Hello, ada"]);
}

#[test]
fn no_name_steers_another_screen_or_the_log() {
    let mut server = Server::start(&["log=trace"]);
    let mut eve = server.player(&[]);
    for name in [
        "eve\u{202e}",
        "e\u{9b}2J",
        "a> b",
        "Lives: 9",
        "qu\u{200b}it",
        &"e".repeat(33),
    ] {
        eve.expect(name, &["Ada", "Your name> "]);
    }
    eve.send(b"\xff\xfa\x18\x00\x1b[2J\xe2\x80\xae\n\xff\xf0");
    for line in ["\x1b[31mO'B\x07rien\u{200f}", "beginner", "resign"] {
        eve.say(line);
    }
    server.player(&["scores"]).sees(&["1  O'Brien  "]);
    assert_eq!(server.leaderboard()[0]["name"], "O'Brien");
    server.stop(Signal::TERM);
    let log = server.logs("stopped");
    assert!(
        log.contains("terminal type") && log.contains("name=\"O'Brien\""),
        "{log}"
    );
    assert!(
        log.chars().all(|c| c == '\n' || (' '..='~').contains(&c)),
        "{log:?}"
    );
}
