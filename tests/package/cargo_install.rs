//! `cargo install` gives a program that needs nothing beside it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::{TempDir, tempdir};

use crate::player::Player;
use crate::{cargo, play_a_homework, run, target};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The source is deleted before the program runs.
fn installs_and_serves(how: &[&str], source: TempDir) {
    let (root, folder) = (tempdir().unwrap(), tempdir().unwrap());
    let place = root.path().to_str().unwrap();
    cargo(&[&["install", "--debug", "--locked", "--root", place], how].concat());
    drop(source);
    let mut command = Command::new(root.path().join("bin/boomhall"));
    command.args([
        "--listen=127.0.0.1:0",
        "--web=127.0.0.1:0",
        "--ssh=off",
        "--set=log=warn",
    ]);
    command
        .env_clear()
        .current_dir(folder.path())
        .stdout(Stdio::piped());
    let mut server = Running(command.spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let mut address = || -> SocketAddr {
        let line = lines.next().unwrap().unwrap();
        line.rsplit(' ').next().unwrap().parse().unwrap()
    };
    let telnet = address();
    let (mut ada, mut web) = (
        Player::connect(telnet),
        TcpStream::connect(address()).unwrap(),
    );
    ada.says(&["ada", "beginner", "help", "resign"]);
    ada.sees(&["Run: 1"]);
    let mut page = String::new();
    web.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
    web.read_to_string(&mut page).unwrap();
    assert!(
        page.contains("200 OK") && page.contains("game.js"),
        "{page}"
    );
    assert!(folder.path().join("boomhall-data/boomhall.db").exists());
    std::fs::write(folder.path().join("list.csv"), "Name\nCy Berg\n").unwrap();
    let boomhall = |words: &str| {
        run(Command::new(root.path().join("bin/boomhall"))
            .args(words.split(' '))
            .env_clear()
            .current_dir(folder.path()))
    };
    play_a_homework(boomhall, || Player::connect(telnet));
}

#[test]
#[ignore = "builds the program again"]
fn from_a_package_archive() {
    cargo(&["package", "--locked", "--no-verify", "--allow-dirty"]);
    let (source, name) = (
        tempdir().unwrap(),
        concat!("boomhall-", env!("CARGO_PKG_VERSION")),
    );
    let archive = target().join(format!("package/{name}.crate"));
    run(Command::new("tar")
        .arg("-xzmf")
        .arg(archive)
        .current_dir(source.path()));
    let path = source.path().join(name);
    installs_and_serves(&["--path", path.to_str().unwrap()], source);
}

#[test]
#[ignore = "needs git, and builds the program again"]
fn from_a_git_address() {
    let (source, here) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    // A repository of the files as they stand, committed or not.
    let git = |args: &[&str]| {
        let mut command = Command::new("git");
        command.arg("--git-dir").arg(source.path().join(".git"));
        command.args(["-c", "user.name=test", "-c", "user.email=test@localhost"]);
        run(command
            .args(["--work-tree", "."])
            .args(args)
            .current_dir(here))
    };
    run(Command::new("git").arg("init").arg(source.path()));
    git(&["add", "--all"]);
    git(&["commit", "--no-gpg-sign", "--message", "Test"]);
    // Cargo takes what it has built from a git source for current, whichever commit that was.
    cargo(&["clean", "--package", "boomhall"]);
    let address = format!("file://{}", source.path().display());
    installs_and_serves(&["--git", &address], source);
}
