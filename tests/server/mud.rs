//! GMCP, and telnet's urgent data.

use std::io::BufRead;

use serde_json::Value;
use socket2::SockRef;

use crate::support::{Player, Server, code_in};

/// Types a line, and returns the state that comes before its answer.
fn state_after(player: &mut Player, line: &str) -> Value {
    player.send(format!("{line}\n").as_bytes());
    let mut bytes = Vec::new();
    while !bytes.ends_with(b"\xff\xf0") {
        assert!(player.stream.read_until(0xf0, &mut bytes).unwrap() > 0);
    }
    player.answer();
    let start = bytes.iter().position(|&byte| byte == b'{').unwrap();
    assert!(bytes[..start].ends_with(b"\xff\xfa\xc9Boomhall.State "));
    serde_json::from_slice(&bytes[start..bytes.len() - 2]).unwrap()
}

fn with_gmcp(server: &Server) -> Player {
    let mut player = server.player(&[]);
    player.send(b"\xff\xfd\xc9\xff\xfa\xc9Core.Hello {\"client\":\"test\"}\xff\xf0");
    player
}

#[test]
fn gmcp_has_the_fields_of_mode_json() {
    let server = Server::start(&[]);
    let mut ada = with_gmcp(&server);
    assert_eq!(state_after(&mut ada, "ada")["state"], "menu");
    state_after(&mut ada, "beginner logic");
    let state = state_after(&mut ada, "south 1");
    assert_eq!([&state["game"]["row"], &state["game"]["steps"]], [1, 1]);

    ada.send(b"\xff\xfe\xc9mode json\n");
    let lines = ada.stream.split(b'\n').map(Result::unwrap);
    let answer: Value = { lines }
        .find_map(|line| serde_json::from_slice(&line).ok())
        .unwrap();
    for (field, value) in state
        .as_object()
        .unwrap()
        .iter()
        .filter(|it| it.0 != "type")
    {
        assert_eq!(&answer[field], value, "{field}");
    }
}

#[test]
fn gmcp_has_no_state_in_a_round_unless_bots_may_play() {
    for (flag, is_open) in [("", false), ("--bots", true)] {
        let server = Server::start(&[]);
        std::fs::write(server.folder.path().join("list"), "Ada").unwrap();
        server.run_line(
            format!("tournament create quiz --roster list --round boom:beginner:5 {flag}").trim(),
        );
        server.run_line("tournament start quiz");
        let mut ada = with_gmcp(&server);
        state_after(
            &mut ada,
            &code_in(&server.run_line("tournament seats quiz")),
        );
        let state = state_after(&mut ada, "play");
        ada.sees(&["Steps: 0"]);
        assert_eq!(state["game"].is_object(), is_open, "{state}");
        assert_eq!(state["error"]["code"] == "not_allowed", !is_open);
    }
}

#[test]
fn a_synch_types_nothing_whichever_of_its_bytes_is_urgent() {
    let server = Server::start(&[]);
    let mut ada = server.player(&["ada"]);
    for (urgent, rest) in [(&b"\xff"[..], &b"\xf2help\n"[..]), (b"\xff\xf2", b"help\n")] {
        for _ in 0..20 {
            SockRef::from(ada.stream.get_ref())
                .send_out_of_band(urgent)
                .unwrap();
            ada.send(rest);
            assert!(ada.answer().contains("COMMANDS"), "{}", ada.screen);
        }
    }
}
