//! What reaches the disk, and in which order, as strace sees it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use rustix::process::Signal;

use crate::support::{Server, boomhall, success};

fn under_strace(options: &[&str], command: &Command) -> Command {
    let mut strace = Command::new("strace");
    strace.args(["-f", "-o", "trace"]).args(options);
    strace.arg(command.get_program()).args(command.get_args());
    strace.envs(
        command
            .get_envs()
            .filter_map(|(key, value)| Some((key, value?))),
    );
    strace.current_dir(command.get_current_dir().unwrap());
    strace
}

fn files(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(Result::unwrap)
}

#[test]
#[ignore = "needs strace"]
fn a_restore_that_is_killed_at_any_step_leaves_the_old_data_or_the_backups() {
    let mut crashed = Server::start(&[]);
    crashed.player(&["ada", "beginner", "r2", "resign"]);
    crashed.run(&["backup", "one"]);
    crashed.player(&["bob", "beginner", "r3", "resign"]);
    crashed.stop(Signal::KILL);
    let (backup, mut outcomes) = (crashed.folder.path().join("one"), Vec::new());
    // strace counts each call apart, and passes over a name with `?` that the system lacks.
    for call in
        "unlink unlinkat rename renameat renameat2 fsync ftruncate pwrite64 mkdir".split(' ')
    {
        for step in 1.. {
            let folder = Arc::new(tempfile::tempdir().unwrap());
            let data = folder.path().join("boomhall-data");
            fs::create_dir(&data).unwrap();
            for file in files(&crashed.data()).filter(|it| it.path().is_file()) {
                fs::copy(file.path(), data.join(file.file_name())).unwrap();
            }
            let restore = boomhall(folder.path(), &["restore", backup.to_str().unwrap()]);
            let kill = format!("inject=?{call}:signal=KILL:when={step}");
            let output = under_strace(&["-e", &kill], &restore).output().unwrap();
            let server = Server::start_in(folder, &[]);
            let results = server.leaderboard().len();
            assert!([1, 2].contains(&results), "{call} {step}: {results}");
            let kept: Vec<_> = files(&data.join("backups")).map(|it| it.path()).collect();
            assert!(results == 2 || kept.len() == 1, "{call} {step}: {kept:?}");
            for kept in kept {
                let said = server.run(&["restore", kept.to_str().unwrap(), "--data", "other"]);
                assert!(said.contains("2 runs"), "{call} {step}: {said}");
            }
            assert!(files(&data).all(|it| !it.file_name().to_string_lossy().contains("draft")));
            if output.status.success() {
                break;
            }
            assert_eq!(output.status.code(), None, "{output:?}");
            outcomes.push(results);
        }
    }
    assert!(outcomes.len() > 20 && outcomes.contains(&1) && outcomes.contains(&2));
}

#[test]
#[ignore = "needs strace"]
fn a_change_of_a_key_or_a_name_is_synced_before_it_is_confirmed() {
    let folder = Arc::new(tempfile::tempdir().unwrap());
    let serve = boomhall(folder.path(), &["--listen", "127.0.0.1:0"]);
    // With -D the server stays this process's child.
    let options = ["-D", "-y", "-e", "trace=fsync,fdatasync"];
    let server = Server::spawn(Arc::clone(&folder), &mut under_strace(&options, &serve));
    let syncs = || {
        let trace = fs::read_to_string(folder.path().join("trace")).unwrap();
        trace.matches("boomhall.db-wal>").count()
    };
    let mut ada = server.player(&["ada", "beginner", "resign"]);
    let mut before = syncs();
    let mut assert_synced =
        |what: &str| assert!(std::mem::replace(&mut before, syncs()) < before, "{what}");
    let ssh = "protect ssh ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILM+rvN+ot98qgEN796jTiQfZfG1KaT0PtFDJ/XFSqti";
    for line in ["protect", "protect new", ssh] {
        ada.say(line);
        assert_synced(line);
    }
    for command in ["reset-key ada", "rename ada eve", "remove eve"] {
        success(server.command(&["player"]).args(command.split(' ')));
        assert_synced(command);
    }
}
