//! The ways to install Boomhall. They build it again, which takes minutes, so they are
//! ignored unless asked for; `.ci/run` runs them.

mod cargo_install;
mod machine;
#[expect(dead_code, reason = "the server's tests use the rest")]
#[path = "../server/support/player.rs"]
mod player;
mod under_systemd;
#[path = "../server/support/waiting.rs"]
mod waiting;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use player::{Player, code_in};
use waiting::PATIENCE;

/// Sets a homework with the installed program, and plays it. `boomhall` runs one of its commands.
fn play_a_homework(boomhall: impl Fn(&str) -> String, connect: impl Fn() -> Player) {
    boomhall("class create 9c --roster list.csv");
    boomhall("homework create week --class 9c --of boom:beginner --maps 1 --due 7d");
    let mut student = connect();
    let join = format!("join {}", code_in(&boomhall("class seats 9c")));
    student.says(&[&join, "play", "right"]);
    student.expect("resign", &["Points: 11"]);
    let marks = boomhall("homework status week");
    assert!(marks.contains("1.10"), "{marks}");
}

/// These builds share it, and leave the other tests' program alone.
fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("package")
}

/// One at a time, or a build could replace the program that another is about to copy.
#[track_caller]
fn cargo(args: &[&str]) -> String {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let mut command = Command::new(env!("CARGO"));
    command.args(args).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env("CARGO_TARGET_DIR", target());
    command.env("CARGO_PROFILE_DEV_DEBUG", "false");
    command.env("CARGO_INCREMENTAL", "0");
    run(&mut command)
}

#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{command:?}:\n{out}{errors}");
    out
}
