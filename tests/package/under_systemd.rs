//! The Debian package, from its install to its removal.

use std::fs;

use crate::machine::Machine;
use crate::player::{Player, code_in, figure};
use crate::waiting::STUCK_WRITER;
use crate::{cargo, play_a_homework};

const SETTINGS: &str = "/etc/boomhall/boomhall.toml";
const DATABASE: &str = "/var/lib/private/boomhall/boomhall.db";
const INSTALL: &str = "dpkg --install boomhall.deb";

/// A machine with a result, and a run in progress.
struct School {
    machine: Machine,
    /// Those of the run in progress.
    steps: i64,
}

#[test]
#[ignore = "needs root, cargo-deb, debootstrap and systemd-nspawn"]
fn the_service_keeps_every_score_and_run_through_its_life() {
    let package = cargo(&["deb", "--locked", "--profile=dev", "--fast"]);
    let machine = Machine::boot();
    fs::copy(package.trim(), machine.path("/root/boomhall.deb")).unwrap();
    machine.sh(INSTALL);
    let mut school = School { machine, steps: 0 };
    school.first_game();
    school.reload();
    school.restart();
    school.kill();
    school.commands_as_root();
    school.watchdog();
    school.socket_unit();
    school.back_up_and_restore();
    school.reinstall();
}

impl School {
    fn first_game(&self) {
        let machine = &self.machine;
        machine.says(
            "dpkg --listfiles boomhall",
            &[
                "man1/boomhall.1.gz",
                "completions/boomhall",
                "/_boomhall",
                "boomhall.fish",
                "docs/hosts/hosting.md",
            ],
        );
        machine.says(
            "dpkg-query --show --showformat='${Conffiles}' boomhall",
            &[SETTINGS],
        );
        machine.says(
            "bash -c '. /usr/share/bash-completion/completions/boomhall; complete -p boomhall'",
            &["-F _boomhall"],
        );
        machine.sh("systemctl is-active boomhall boomhall-backup.timer");
        machine.sh("! systemctl is-enabled boomhall.socket");
        assert_eq!(
            machine.sh("systemd-analyze verify --man=no /lib/systemd/system/boomhall*"),
            ""
        );
        machine
            .sh("systemd-analyze security --threshold=15 boomhall.service boomhall-backup.service");
        let pid = self.pid();
        machine.sh(&format!("test $(stat -c %u /proc/{pid}) != 0"));
        machine.sh(&format!(
            "test $(awk '/open files/ {{ print $4 }}' /proc/{pid}/limits) -gt 12040"
        ));
        machine
            .player(&["ada", "beginner", "resign"])
            .sees(&["Run: 1"]);
        let _bob = machine.player(&["bob", "beginner clues"]);
        machine.until("systemctl status boomhall | grep 'Status: \"1 player, 1 live game\"'");
        machine.until(
            "journalctl -u boomhall BOOMHALL_NAME=bob -o export | grep ^BOOMHALL_PEER=127.0.0.1:",
        );
    }

    fn pid(&self) -> String {
        let pid = self
            .machine
            .sh("systemctl show --value -p MainPID boomhall");
        pid.trim().into()
    }

    /// Checks that nothing is lost, and makes one more move.
    #[track_caller]
    fn all_is_there(&mut self) -> Player {
        self.machine.until("systemctl is-active boomhall");
        self.machine.says("boomhall leaderboard", &["1  ada"]);
        let mut bob = self.machine.player(&["bob"]);
        bob.sees(&["Resumed", "Lives: 3", &format!("Steps: {}\r", self.steps)]);
        // With clues, the cells around the start are safe.
        self.steps = figure(bob.say(["r1", "l1"][self.steps as usize % 2]), "Steps");
        bob
    }

    /// A ban is committed together with all that is queued.
    fn saved(&self) {
        self.machine.sh("boomhall ban eve");
    }

    fn reload(&mut self) {
        let (mut bob, pid, machine) = (self.all_is_there(), self.pid(), &self.machine);
        machine.sh(&format!("sed -i 's/^motd.*/motd = \"Club at two\"/; s/^proxies.*/proxies = \"::1\"/' {SETTINGS}; systemctl reload boomhall"));
        machine.player(&[]).sees(&["Club at two"]);
        machine
            .until("systemctl status boomhall | grep 'Status: .*restart is needed for: proxies'");
        machine.sh(&format!(
            "echo 'oops =' >> {SETTINGS}; ! systemctl reload boomhall"
        ));
        machine.until(
            "journalctl -u boomhall -p err | grep 'not reloaded: the old settings stay in force'",
        );
        machine.sh(&format!("sed -i '$d' {SETTINGS}"));
        machine.player(&[]).sees(&["Club at two"]);
        assert_eq!(self.pid(), pid);
        bob.send(b"quit\n");
        assert!(bob.rest().contains("Goodbye"));
    }

    fn restart(&mut self) {
        let mut bob = self.all_is_there();
        self.machine.sh("systemctl restart boomhall");
        assert!(bob.rest().contains("shutting down for a restart"));
    }

    fn kill(&mut self) {
        let mut bob = self.all_is_there();
        self.saved();
        self.machine.sh(&format!("kill -9 {}", self.pid()));
        bob.rest();
        self.machine
            .until("journalctl -u boomhall | grep 'Scheduled restart'");
    }

    fn commands_as_root(&mut self) {
        let mut bob = self.all_is_there();
        let machine = &self.machine;
        // A source checkout has settings of its own, which must not mislead a command.
        machine.sh(&format!("mkdir -m 700 lesson lesson/config; cp {SETTINGS} lesson/config; echo 'Name\nAda Lind' > lesson/class.csv"));
        machine.says(
            "cd lesson; boomhall tournament create 7b --roster class.csv",
            &["Created 7b", "4000"],
        );
        assert!(upload(machine, "Ann\nBo\nCy").contains("has 3 students"));
        machine.sh("systemctl stop boomhall");
        assert!(bob.rest().contains("shutting down. Thank you"));
        machine.sh("cd lesson; umask 77; rm /var/lib/boomhall/boomhall.lock; boomhall tournament create 8a --roster class.csv");
        machine.sh("boomhall ban eve; boomhall verify; boomhall backup /var/lib/boomhall/backups/");
        self.owns_its_files();
        machine.sh(
            "test ! -e lesson/boomhall-data; test ! -e boomhall-data; systemctl start boomhall",
        );
        let code = code_in(&machine.sh("boomhall tournament seats 8a"));
        machine
            .player(&[&format!("join {code}")])
            .sees(&["Ada Lind"]);
        machine.says(
            "cd /; ! setpriv --reuid=nobody boomhall status",
            &["for the service, use sudo"],
        );
        machine.sh("echo 'Name\nCy Berg' > list.csv");
        play_a_homework(
            |words| machine.sh(&format!("boomhall {words}")),
            || machine.player(&[]),
        );
    }

    #[track_caller]
    fn owns_its_files(&self) {
        assert_eq!(self.machine.sh("find /var/lib/boomhall/ -user root"), "");
    }

    fn watchdog(&mut self) {
        let unit = "/etc/systemd/system/boomhall.service.d";
        self.machine.sh(&format!("mkdir {unit}; echo '[Service]\nWatchdogSec=4' > {unit}/quick.conf; systemctl daemon-reload; systemctl restart boomhall"));
        let sql = |school: &Self, statements: &str| {
            let database = rusqlite::Connection::open(school.machine.path(DATABASE));
            database.unwrap().execute_batch(statements).unwrap();
        };
        let trips = |times: usize| {
            format!("test $(journalctl -u boomhall | grep -c \"result 'watchdog'\") = {times}")
        };
        let mut cy = self.machine.player(&["cy", "beginner"]);
        sql(self, STUCK_WRITER);
        cy.send(b"resign\n");
        self.machine.until(&trips(1));
        sql(self, "DROP TRIGGER stuck; DROP VIEW endless");
        let _bob = self.all_is_there();
        self.saved();
        self.machine.sh(&format!("kill -STOP {}", self.pid()));
        self.machine.until(&trips(2));
        self.machine.sh(&format!(
            "rm -r {unit}; systemctl daemon-reload; systemctl restart boomhall"
        ));
    }

    fn socket_unit(&mut self) {
        self.machine.sh("systemctl stop boomhall.service; systemctl enable --now boomhall.socket; systemctl start boomhall.service");
        let (mut bob, machine) = (self.all_is_there(), &self.machine);
        knocks_during(machine, "systemctl restart boomhall");
        assert!(bob.rest().contains("for a restart"));
        let mut web = machine.knock(4080);
        web.send(b"GET /healthz HTTP/1.0\r\n\r\n");
        assert!(web.rest().ends_with("ok\n"));
        let mut ssh = machine.knock(4022);
        ssh.send(b"no SSH\r\n");
        assert!(ssh.rest().starts_with("SSH-2.0-Boomhall"));
    }

    fn back_up_and_restore(&mut self) {
        let _bob = self.all_is_there();
        self.saved();
        let machine = &self.machine;
        machine.sh("for day in 1 2 3 4 5 6 7 8; do systemctl reset-failed; systemctl start boomhall-backup; done");
        assert_eq!(
            machine.sh("ls /var/lib/boomhall/backups").lines().count(),
            7
        );
        machine.sh("boomhall backup copy.db; boomhall player remove ada");
        machine.says("! boomhall restore copy.db", &["stop it first"]);
        machine.sh(&format!("systemctl stop boomhall.socket boomhall; echo junk > {DATABASE}; ! systemctl start boomhall"));
        machine.until("journalctl -u boomhall | grep 'it is damaged.*the newest is /var/lib/boomhall/backups/boomhall-'");
        machine.sh("systemctl stop boomhall.socket boomhall");
        machine.says(
            "boomhall restore copy.db",
            &["kept as /var/lib/boomhall/backups/replaced-"],
        );
        self.owns_its_files();
        machine.sh("systemctl start boomhall.socket boomhall");
    }

    fn reinstall(&mut self) {
        let mut bob = self.all_is_there();
        knocks_during(&self.machine, INSTALL);
        assert!(bob.rest().contains("for a restart"));
        for (way, keeps_settings) in [("remove", true), ("purge", false)] {
            let _bob = self.all_is_there();
            self.machine
                .says(&format!("dpkg --{way} boomhall"), &["the data is kept"]);
            self.machine
                .sh("! systemctl is-active boomhall boomhall.socket");
            self.machine.sh(INSTALL);
            assert_eq!(
                self.machine.player(&[]).screen.contains("Club at two"),
                keeps_settings
            );
        }
        self.all_is_there();
        self.machine.says(
            "boomhall tournament list; boomhall verify",
            &["7b", "8a", "as stored"],
        );
    }
}

/// Connects again and again while a script runs. Each connection must be taken, and greeted.
fn knocks_during(machine: &Machine, script: &str) {
    std::thread::scope(|scope| {
        let script = scope.spawn(|| machine.sh(script));
        while !script.is_finished() {
            let mut player = machine.knock(4000);
            player.send(b"quit\n");
            assert!(player.rest().contains("Type your name"));
        }
    });
}

/// Sends the console a class list, which the service reads in a child process inside its sandbox.
fn upload(machine: &Machine, list: &str) -> String {
    let request = |start: &str, headers: &str, body: &str| {
        let (mut web, length) = (machine.knock(4080), body.len());
        let head = format!("{start} HTTP/1.0\r\nHost: 127.0.0.1:4080\r\nContent-Length: {length}");
        web.send(format!("{head}\r\n{headers}\r\n{body}").as_bytes());
        web.rest()
    };
    let link = machine.sh("boomhall host-link");
    let token = link.split("token=").nth(1).expect(&link).lines().next();
    let signed_in = request(&format!("GET /host/enter?token={}", token.unwrap()), "", "");
    let cookie = signed_in.split("set-cookie: ").nth(1).expect(&signed_in);
    let headers = format!(
        "Cookie: {}\r\nOrigin: http://127.0.0.1:4080\r\nContent-Type: multipart/form-data; boundary=b\r\n",
        cookie.split(';').next().unwrap()
    );
    let field = "Content-Disposition: form-data; name=\"pasted\"";
    let body = format!("--b\r\n{field}\r\n\r\n{list}\r\n--b--\r\n");
    request("POST /host/new", &headers, &body)
}
