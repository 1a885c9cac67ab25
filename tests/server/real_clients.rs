//! Real client programs on a real terminal.

use crate::support::{Server, Terminal, safe_path};

/// Runs a client, with `PORT` filled in, and tells afterwards whether the
/// terminal's settings are as they were.
fn launch(server: &Server, client: &str) -> Terminal {
    let client = client.replace("PORT", &server.address.port().to_string());
    let mut terminal = Terminal::run(&format!(
        "echo my own screen; was=$(stty -g); {client} || [ $? != 127 ] || exit
         [ \"$was\" = \"$(stty -g)\" ] && echo the terminal is as it was"
    ));
    terminal.wait_for("Your name>");
    terminal
}

#[track_caller]
fn assert_clean(terminal: &Terminal) {
    let screen = terminal.screen();
    assert!(
        screen.is_ascii() && !screen.contains("^["),
        "junk in\n{screen}"
    );
}

/// Wins a game by typing, from the game menu on.
fn win(server: &Server, terminal: &mut Terminal) {
    let path = safe_path(&server.player(&["", "beginner", "resign"]).screen);
    terminal.wait_for("Hello, ada");
    assert_clean(terminal);
    terminal.type_in("beginner\r");
    terminal.wait_for("like: right 5");
    for run in path.as_bytes().chunk_by(u8::eq) {
        terminal.type_in(&format!("{}{}\r", run[0] as char, run.len()));
    }
    terminal.wait_for("You make it! Brilliant!");
    terminal.wait_for("Points: 3932");
    assert_clean(terminal);
    assert_eq!(server.leaderboard()[0]["name"], "ada");
}

fn plays_in_lines(client: &str) -> (Server, Terminal) {
    let server = Server::start(&[]);
    let mut terminal = launch(&server, client);
    assert_clean(&terminal);
    terminal.type_in("ada\r");
    win(&server, &mut terminal);
    terminal.type_in("quit\r");
    terminal.wait_for("Goodbye!");
    (server, terminal)
}

#[derive(PartialEq)]
enum Client {
    Telnet,
    /// It tells of no resize, so its player presses Ctrl-L.
    SimpleTelnet,
    /// The same, and it is found by its first key.
    Raw,
}

fn plays_with_keys(client: &str, kind: Client) {
    let raw = kind == Client::Raw;
    let server = Server::start(&[]);
    let mut terminal = launch(&server, client);
    terminal.type_in(if raw { "a" } else { "" });
    terminal.wait_until("a full screen", |t| {
        t.is_full_screen() && t.screen().contains("name>")
    });
    terminal.type_in(if raw { "dx\x7fa\r" } else { "adx\x7fa\r" });
    win(&server, &mut terminal);

    terminal.type_in("again\r\x1b[C\x1b[B");
    terminal.wait_for("|*@*");
    let player = &terminal.emulator.screen().row(2).unwrap().cells()[2];
    assert!(player.pen().foreground().is_some());
    for (cols, rows, expected) in [(60, 20, "too small: 60 by 20"), (100, 30, "Steps: 2")] {
        terminal.resize(cols, rows);
        terminal.type_in(if kind == Client::Telnet { "" } else { "\x0c" });
        terminal.wait_for(expected);
    }

    terminal.type_in("menu\rbomberman 1\r\r\x1b[C p");
    terminal.wait_for("##..@3..");
    terminal.type_in("p");
    terminal.wait_for("Time: 11");
    terminal.type_in("p");
    terminal.wait_for("Paused>");
    assert_clean(&terminal);

    terminal.type_in("menu\rbounce 1\r");
    terminal.wait_for("▀▀");
    terminal.type_in("\rv");
    terminal.wait_for("@@@@@");
    // Dragged all the way to the left wall.
    terminal.type_in("\x1b[<0;50;25M\x1b[<32;1;25M");
    terminal.wait_for("\n H");
    terminal.type_in("p");
    terminal.wait_for("Paused>");
    assert_clean(&terminal);

    terminal.type_in("quit\r");
    terminal.wait_for("the terminal is as it was");
    assert!(!terminal.is_full_screen() && terminal.emulator.cursor().visible);
    let text = terminal.emulator.screen().text().join(
        "
",
    );
    assert!(
        text.starts_with("my own screen") && text.contains("Goodbye!"),
        "{text}"
    );
}

#[test]
#[ignore = "needs inetutils-telnet"]
fn telnet() {
    plays_with_keys("inetutils-telnet 127.0.0.1 PORT", Client::Telnet);
}

#[test]
#[ignore = "needs inetutils-telnet"]
fn telnet_in_line_mode_shows_the_goodbye_after_ctrl_c() {
    let server = Server::start(&[]);
    let mut terminal = launch(&server, "TERM=dumb inetutils-telnet 127.0.0.1 PORT; exit");
    terminal.type_in("ada\r");
    win(&server, &mut terminal);
    assert!(!terminal.is_full_screen());
    terminal.type_in("\x03");
    terminal.wait_for("Goodbye!");
}

#[test]
#[ignore = "needs inetutils-telnet"]
fn telnet_takes_any_name_and_its_own_commands() {
    for (term, first) in [("xterm", ""), ("dumb", ""), ("xterm", "mode speech\r")] {
        let server = Server::start(&[]);
        let mut terminal = launch(
            &server,
            &format!("TERM={term} inetutils-telnet 127.0.0.1 PORT"),
        );
        // An answer shows that the negotiation is over.
        terminal.wait_until("its mode", |it| it.is_full_screen() == (term == "xterm"));
        terminal.type_in(if first.is_empty() { "help\r" } else { first });
        terminal.wait_for(if first.is_empty() {
            "COMMANDS"
        } else {
            "Mode speech is on"
        });
        terminal.type_in("李雷\r");
        terminal.wait_for("Hello, 李雷");
        for command in ["synch", "ayt"] {
            terminal.type_in("\x1d");
            terminal.wait_until("telnet's prompt", |it| {
                it.screen().trim_end().ends_with("telnet>") || it.screen().contains("telnet>\n")
            });
            terminal.type_in(&format!("send {command}\r"));
            terminal.wait_for(&format!("send {command}"));
        }
        terminal.wait_for("Boomhall is here");
        terminal.type_in("1\r");
        terminal.wait_for("Choose a difficulty");
    }
}

#[test]
#[ignore = "needs tintin++"]
fn tintin_gets_colour_gmcp_and_speech() {
    let server = Server::start(&[]);
    let script = server.folder.path().join("gmcp.tin");
    std::fs::write(
        &script,
        "#event {IAC WILL GMCP} {#send {\\xFF\\xFD\\xC9\\}}\n\
         #event {IAC SB GMCP Boomhall.State IAC SE} {#var it {%0};#showme {told $it[state] $it[game][row]}}\n",
    )
    .unwrap();
    let session = "-e '#session boomhall 127.0.0.1 PORT'";
    let mut terminal = launch(
        &server,
        &format!("tt++ -G -r {} {session}", script.display()),
    );
    terminal.type_in("ada\r");
    terminal.wait_for("Hello, ada");
    terminal.type_in("beginner\r");
    terminal.wait_for("like: right 5");
    let rows = terminal.emulator.screen().visible_rows();
    let is_exit = |cell: &avt::Cell| cell.pen().foreground().is_some();
    assert!({ rows }.any(|row| row.text().contains("E|") && is_exit(&row.cells()[50])));
    terminal.type_in("#showme {} ;s;#delay 1 {#showme {row $it[game][row]}}\r");
    terminal.wait_for("row 1");

    let mut terminal = launch(&server, &format!("tt++ -G -s {session}"));
    terminal.type_in("bob\r");
    terminal.wait_for("1, Find the Way");
}

#[test]
#[ignore = "needs busybox"]
fn busybox_telnet() {
    plays_with_keys("busybox telnet 127.0.0.1 PORT", Client::SimpleTelnet);
}

#[test]
#[ignore = "needs putty-tools"]
fn putty() {
    plays_with_keys("plink -telnet -P PORT 127.0.0.1", Client::Telnet);
}

#[test]
#[ignore = "needs netcat-openbsd"]
fn netcat_on_a_raw_terminal() {
    for settings in ["raw -echo", "raw"] {
        plays_with_keys(
            &format!("stty {settings}; nc.openbsd 127.0.0.1 PORT; stty \"$was\""),
            Client::Raw,
        );
    }
}

#[test]
#[ignore = "needs netcat-openbsd, netcat-traditional, busybox and socat"]
fn netcats_that_exit_after_the_goodbye() {
    for client in [
        "nc.openbsd 127.0.0.1 PORT",
        "nc.traditional 127.0.0.1 PORT",
        "busybox nc 127.0.0.1 PORT",
        "socat - TCP:127.0.0.1:PORT",
    ] {
        let (_server, mut terminal) = plays_in_lines(client);
        terminal.wait_for("the terminal is as it was");
    }
}

#[test]
#[ignore = "needs ncat"]
fn ncat() {
    plays_in_lines("ncat 127.0.0.1 PORT");
}

#[test]
#[ignore = "needs tintin++ and tf5"]
fn mud_clients() {
    plays_in_lines("tt++ -G -e '#session boomhall 127.0.0.1 PORT'");
    plays_in_lines("tf5 127.0.0.1 PORT");
}

#[test]
#[ignore = "needs netcat-openbsd, ncat, busybox, putty-tools and socat"]
fn a_pipe_gets_every_answer() {
    for client in [
        "nc.openbsd -N 127.0.0.1 PORT",
        "ncat 127.0.0.1 PORT",
        "busybox nc 127.0.0.1 PORT",
        "plink -raw -P PORT 127.0.0.1",
        "socat -t 30 - TCP:127.0.0.1:PORT",
    ] {
        let server = Server::start(&[]);
        let client = client.replace("PORT", &server.address.port().to_string());
        let script = format!("printf 'ada\\nboom\\nbeginner\\nright 49\\n' | {client}");
        let output = std::process::Command::new("sh")
            .args(["-c", &script])
            .output()
            .unwrap();
        let output = String::from_utf8_lossy(&output.stdout);
        let answers: Vec<_> = output.split_inclusive("> ").collect();
        let expected = [
            "Your name",
            "Hello, ada",
            "Choose a difficulty",
            "Steps: 0",
            "BOOM!",
        ];
        assert_eq!(answers.len(), expected.len(), "{client}: {output}");
        assert!(
            answers
                .iter()
                .zip(expected)
                .all(|(answer, text)| answer.contains(text)),
            "{output}"
        );
    }
}
