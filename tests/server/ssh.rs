//! The SSH port, through a client library and through the real `ssh`.

use std::process::{Command, Output};
use std::sync::Arc;

use russh::client::{self, Handle};
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{PrivateKey, PrivateKeyWithHashAlg};
use rustix::process::Signal;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::faults::Trusting;
use crate::support::{ALL, PATIENCE, Server, Terminal, key_in, success};

pub fn key(number: u8) -> PrivateKey {
    Ed25519Keypair::from_seed(&[number; 32]).into()
}

fn tie(number: u8) -> String {
    format!(
        "protect ssh {}",
        key(number).public_key().to_openssh().unwrap()
    )
}

/// Comes in as OpenSSH does: with nothing, or else with a key, or else interactively.
async fn log_in(server: &Server, user: &str, number: u8) -> Handle<Trusting> {
    let config = client::Config {
        inactivity_timeout: Some(PATIENCE),
        ..Default::default()
    };
    let mut ssh = client::connect(Arc::new(config), server.ssh(), Trusting)
        .await
        .unwrap();
    let key = PrivateKeyWithHashAlg::new(Arc::new(key(number)), None);
    if !ssh.authenticate_none(user).await.unwrap().success()
        && !ssh
            .authenticate_publickey(user, key)
            .await
            .unwrap()
            .success()
    {
        ssh.authenticate_keyboard_interactive_start(user, None)
            .await
            .unwrap();
    }
    ssh
}

/// All that a client with no terminal gets for its input.
#[tokio::main(flavor = "current_thread")]
pub async fn script(server: &Server, user: &str, key: u8, input: &[u8]) -> String {
    let ssh = log_in(server, user, key).await;
    let channel = ssh.channel_open_session().await.unwrap();
    assert!(ssh.channel_open_session().await.is_err());
    channel.request_shell(true).await.unwrap();
    let (mut stream, mut output) = (channel.into_stream(), String::new());
    stream.write_all(input).await.unwrap();
    stream.shutdown().await.unwrap();
    stream.read_to_string(&mut output).await.unwrap();
    output
}

#[test]
fn without_a_terminal_it_is_a_line_client_with_the_users_name() {
    let server = Server::with_all(&[]);
    let output = script(&server, "José", 0, b"beginner\nr1\n\xff\xfd\x01\nresign");
    assert!(
        output.contains("Hello, José")
            && output.contains("not UTF-8")
            && output.contains("Points: 10")
    );
    assert!(
        output.matches("> ").count() == 5 && !output.contains('\x1b'),
        "{output}"
    );
    assert_eq!(server.leaderboard()[0]["name"], "José");
    for (user, why) in [
        ("quit", "That is a command."),
        ("a\x1b[2J", "U+001B"),
        (&"a".repeat(9999), "too long"),
    ] {
        let output = script(&server, user, 0, b"bob\n");
        assert!(
            output.contains(why) && output.contains("Hello, bob"),
            "{output}"
        );
    }
}

#[test]
fn a_tied_key_opens_a_protected_name_and_no_other_does() {
    let mut server = Server::with_all(&[]);
    let gets_in = |server: &Server, user, key| script(server, user, key, b"").contains("Hello");
    let mut ada = server.player(&["ada"]);
    ada.expect(&tie(1), &["First type: protect"]);
    let own = key_in(ada.say("protect"));
    assert!(!gets_in(&server, "ada", 1));
    ada.expect("protect ssh ssh-ed25519 AAAA", &["no public key"]);
    ada.expect(
        "protect ssh -----BEGIN OPENSSH PRIVATE KEY-----",
        &["Never paste"],
    );
    let pasted = format!(
        "{}\" ada@laptop ",
        tie(1).replace("protect ssh ", "PROTECT\u{a0}ssh  \"")
    );
    ada.expect(
        &pasted,
        &[&key(1).fingerprint(Default::default()).to_string()],
    );
    ada.says(&[&tie(1), &tie(2)]);
    ada.expect("protect ssh", &["2 SSH keys"]);
    server.player(&["bob", "protect", &tie(3)]);
    server.run(&["player", "rename", "ada", "Ada L"]);
    for _ in 0..2 {
        assert_eq!(
            [1, 2, 3].map(|key| gets_in(&server, "ada l", key)),
            [true, true, false]
        );
        server.restart(Signal::KILL, ALL);
    }
    assert!(script(&server, "ada l", 3, own.as_bytes()).contains("Hello, Ada L"));

    let many: String = (3..10).map(|number| tie(number) + "\n").collect();
    assert_eq!(
        script(&server, "ada l", 1, many.as_bytes())
            .matches("at most 8")
            .count(),
        1
    );
    script(
        &server,
        "ada l",
        1,
        format!("protect ssh off\n{}", tie(2)).as_bytes(),
    );
    assert!(!gets_in(&server, "ada l", 1) && gets_in(&server, "ada l", 2));
    script(&server, "ada l", 2, b"protect new");
    server.run(&["player", "reset-key", "bob"]);
    assert!(!gets_in(&server, "ada l", 2) && !gets_in(&server, "bob", 3));
    assert_eq!(server.count("ssh_keys"), 0);
}

fn shell(line: &str) -> Output {
    Command::new("sh").args(["-c", line]).output().unwrap()
}

#[test]
#[ignore = "needs ssh"]
fn ssh_plays_on_a_terminal_and_follows_its_size() {
    let server = Server::with_all(&[]);
    let mut ada = Terminal::run(&format!(
        "{} ada@127.0.0.1; echo \"status $?\"",
        server.ssh_line()
    ));
    ada.wait_for("Hello, ada");
    assert!(ada.is_full_screen());
    ada.type_in("\r\r\x1b[C");
    ada.wait_for("Steps: 1");
    ada.resize(60, 20);
    ada.wait_for("too small: 60 by 20");
    ada.resize(120, 30);
    ada.type_in("menu\rbounce 1\r");
    ada.wait_until("a wide picture", |it| {
        it.screen().contains('▀') && it.screen().lines().nth(29).unwrap().contains("to start>")
    });
    ada.type_in("mode lines\rscorex\x7fs");
    ada.wait_for("> scores");
    ada.type_in("\r\x03");
    ada.wait_for("status 0");
    assert!(!ada.is_full_screen() && ada.screen().contains("Goodbye!"));
}

#[test]
#[ignore = "needs ssh and ssh-keygen"]
fn ssh_knows_the_server_again_and_gets_in_with_each_kind_of_key() {
    let mut server = Server::with_all(&[]);
    let mut ada = server.player(&["ada", "protect"]);
    let files = ["ed25519", "ecdsa", "rsa"].map(|kind| {
        let file = server.folder.path().join(kind);
        success(
            Command::new("ssh-keygen")
                .args(["-q", "-N", "", "-t", kind, "-f"])
                .arg(&file),
        );
        let public = std::fs::read_to_string(file.with_extension("pub")).unwrap();
        ada.expect(&format!("protect ssh {}", public.trim()), &["now opens"]);
        file
    });
    let nist = "-o KexAlgorithms=ecdh-sha2-nistp256";
    let asked = shell(&format!("{} {nist} -T ada@127.0.0.1", server.ssh_line()));
    assert!(asked.stdout.ends_with(b"Key> "), "{asked:?}");
    server.restart(Signal::TERM, ALL);
    for file in files {
        let output = shell(&format!(
            "{} -T -i '{}' ada@127.0.0.1",
            server.ssh_line(),
            file.display()
        ));
        assert!(
            output.stdout.ends_with(b"Game> ") && output.stderr.is_empty(),
            "{output:?}"
        );
    }
}

#[test]
#[ignore = "needs ssh"]
fn ssh_gets_no_command_forwarding_or_file_transfer() {
    let server = Server::with_all(&[]);
    let ssh = format!(
        "{} -T -o BatchMode=yes -o ExitOnForwardFailure=yes",
        server.ssh_line()
    );
    for (line, why) in [
        (format!("{ssh} ada@127.0.0.1 ls"), "no shell, commands"),
        (format!("{ssh} -s ada@127.0.0.1 sftp"), "or file transfer"),
        (
            format!("{ssh} -W {} ada@127.0.0.1", server.address),
            "prohibited",
        ),
        (
            format!("{ssh} -N -R 0:{} ada@127.0.0.1", server.address),
            "forwarding failed",
        ),
        (
            format!("yes | {ssh} bob@127.0.0.1 >/dev/null"),
            "at most 256 KiB",
        ),
    ] {
        let output = shell(&line);
        let is_told = String::from_utf8_lossy(&output.stderr).contains(why);
        assert!(
            is_told && !output.status.success() && output.stdout.is_empty(),
            "{output:?}"
        );
    }
    let full = Server::with_all(&["max_connections=1"]);
    let _ada = full.player(&[]);
    let output = shell(&format!("{} -T bob@127.0.0.1", full.ssh_line()));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("Boomhall is full."),
        "{output:?}"
    );
}

#[test]
fn a_key_that_could_open_nothing_is_refused() {
    let server = Server::with_all(&[]);
    let line = format!("protect ssh {}", include_str!("../data/dsa.pub").trim());
    let mut ada = server.player(&["ada", "protect"]);
    ada.expect(&line, &["no key of that kind", "ed25519"]);
    ada.expect("protect ssh", &["0 SSH keys"]);
}
