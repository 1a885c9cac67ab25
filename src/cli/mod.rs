//! The command line.

mod admin;
mod class;
mod class_list;
mod database;
mod fullscreen;
mod homework;
mod installed;
mod interrupt;
mod leaderboard;
mod log;
mod output;
mod player;
mod replay;
mod serve;
mod table;
mod teacher;
mod tournament;

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use serde::Serialize;
use tracing::level_filters::LevelFilter;

use self::tournament::CommandLine;
use crate::config::{self, Config, Flag, Loaded};
use crate::hall::tournament::TournamentError;

/// A text-game server for telnet, netcat, SSH and browsers. With no command, it serves.
#[derive(Parser)]
#[command(name = "boomhall", version)]
struct Cli {
    /// The settings file [default: config/boomhall.toml or /etc/boomhall/boomhall.toml, if there]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,

    /// The folder for the database [default: boomhall-data, or under sudo the service's]
    #[arg(long, global = true, value_name = "DIR")]
    data: Option<String>,

    /// Override any setting; may be repeated
    #[arg(long, global = true, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,

    #[command(flatten)]
    serve: ServeArgs,

    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Serve the games
    Serve(ServeArgs),
    /// Print the settings that would be in force
    CheckConfig {
        /// The settings file to check
        file: Option<PathBuf>,
    },
    /// Print the leaderboards, whether or not a server is running
    Leaderboard {
        /// Print an array of rows as JSON
        #[arg(long)]
        json: bool,
    },
    /// Play a finished run back: with keys in a terminal, or else frame by frame
    Replay {
        /// The run's number, from its end screen or a leaderboard
        run: String,
        /// Write an asciinema recording instead
        #[arg(long, value_name = "FILE")]
        cast: Option<PathBuf>,
    },
    /// Play every stored run again, and name any whose result differs
    Verify,
    /// Copy the database, even while games are played
    Backup {
        /// The file to write, or a folder for a dated one
        file: PathBuf,
        /// Take FILE as a folder, and keep only the newest N dated backups there
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
        keep: Option<u16>,
    },
    /// Check a backup, and put it in the place of the database, which is kept
    Restore {
        /// The backup. The server must be stopped
        file: PathBuf,
    },
    /// Delete the throw-away runs and names that a flood has left
    ///
    /// Those are runs lost within 10 seconds with no points, by guests or by open names that
    /// have no other result. A tournament's or a class's runs are never deleted.
    Prune(database::PruneArgs),
    /// Look after players' names and keys, whether or not a server is running
    #[command(subcommand)]
    Player(player::PlayerSubcommand),
    /// Keep a class for a term: one list, one code for each student, and a gradebook
    #[command(subcommand)]
    Class(class::ClassSubcommand),
    /// Set homework and solver assignments for a class
    #[command(subcommand)]
    Homework(homework::HomeworkSubcommand),
    /// Give teachers a console of their own
    #[command(subcommand)]
    Teacher(teacher::TeacherSubcommand),
    /// Hold a class tournament, from the roster to the gradebook
    #[command(subcommand)]
    Tournament(tournament::TournamentSubcommand),
    /// Print a link that signs a browser in to the host's console, once, within ten minutes
    HostLink {
        /// Sign every browser out instead, and make earlier links useless
        #[arg(long)]
        revoke: bool,
    },
    #[command(flatten)]
    Admin(admin::AdminSubcommand),
    /// Print a script that completes these commands in a shell
    Completions { shell: Shell },
}

#[derive(Args, Default, PartialEq)]
struct ServeArgs {
    /// Where players connect: a port, or an address with a port [default: 4000]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,

    /// Where the pages are served [default: port 4080 at the address of --listen, if it is free]
    #[arg(long, value_name = "ADDR|off")]
    web: Option<String>,

    /// Where SSH is served [default: port 4022 at the address of --listen, if it is free]
    #[arg(long, value_name = "ADDR|off")]
    ssh: Option<String>,

    /// Give every practice run the same map, for demos and tests
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// Runs the `boomhall` program with the arguments of this process.
pub fn main() -> ExitCode {
    match Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has seen enough.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&explain(&error));
            ExitCode::FAILURE
        }
    }
}

impl Cli {
    fn run(mut self) -> Result<()> {
        ensure!(
            self.command.is_none() || self.serve == ServeArgs::default(),
            "--listen, --web, --ssh and --seed go after `serve`, and with no other command"
        );
        let command = self.command.take();
        let file = self.config.as_deref();
        let serve =
            |args: &ServeArgs| serve::run(self.load(file, args)?, self.flags(args), args.seed);
        let mut log = None;
        // A command that calls this prints its own results, so only trouble is logged.
        let mut set_up = || {
            let config = self.settings(file)?;
            log = Some(log::start(config.log.min(LevelFilter::WARN)));
            interrupt::clean_up_on_signal().context("cannot catch signals")?;
            anyhow::Ok(config)
        };
        let Some(command) = command else {
            return serve(&self.serve);
        };
        match command {
            CliCommand::Serve(args) => serve(&args),
            CliCommand::CheckConfig { file: named } => {
                let config = self.settings(named.as_deref().or(file))?;
                Ok(write!(io::stdout(), "{config}")?)
            }
            CliCommand::Completions { shell } => {
                // The library panics if it cannot write.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "boomhall", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
            CliCommand::Leaderboard { json } => leaderboard::print(&set_up()?.data, json),
            CliCommand::Replay { run, cast } => replay::run(&set_up()?.data, &run, cast.as_deref()),
            CliCommand::HostLink { revoke } => admin::host_link(revoke, &set_up()?),
            CliCommand::Backup { file, keep } => database::back_up(&set_up()?, &file, keep),
            CliCommand::Restore { file } => database::restore(&set_up()?.data, &file),
            CliCommand::Prune(args) => database::prune(&args, &set_up()?),
            CliCommand::Verify => database::verify(&set_up()?.data),
            CliCommand::Admin(command) => buffered(|out| admin::run(command, &set_up()?, out)),
            CliCommand::Player(command) => buffered(|out| player::run(command, &set_up()?, out)),
            CliCommand::Class(it) => buffered(|out| class::run(it, &set_up()?, out)),
            CliCommand::Homework(it) => buffered(|out| homework::run(it, &set_up()?, out)),
            CliCommand::Teacher(it) => buffered(|out| teacher::run(it, &set_up()?, out)),
            CliCommand::Tournament(it) => buffered(|out| tournament::run(it, &set_up()?, out)),
        }
    }

    /// The settings for any command but `serve`.
    fn settings(&self, file: Option<&Path>) -> Result<Config> {
        let load = |file: Option<&Path>| self.load(file, &self.serve);
        installed::settings(load(file)?, |file| load(Some(file)))
    }

    fn load(&self, file: Option<&Path>, serve: &ServeArgs) -> Result<Loaded> {
        let env: Vec<_> = std::env::vars_os().collect();
        let loaded = config::load(file, &env, &self.flags(serve))?;
        loaded.warnings.iter().for_each(|warning| complain(warning));
        Ok(loaded)
    }

    fn flags(&self, serve: &ServeArgs) -> Vec<Flag> {
        let flag = |origin: &'static str, key: &str, value: &String| Flag {
            origin,
            key: key.into(),
            value: value.clone(),
        };
        let named = [
            ("--data", &self.data),
            ("--listen", &serve.listen),
            ("--web", &serve.web),
            ("--ssh", &serve.ssh),
        ];
        let named = (named.into_iter())
            .filter_map(|(origin, value)| Some(flag(origin, &origin[2..], value.as_ref()?)));
        let set = |(key, value): &(String, String)| flag("--set", key, value);
        self.set.iter().map(set).chain(named).collect()
    }
}

fn buffered(print: impl FnOnce(&mut BufWriter<StdoutLock>) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    print(&mut out)?;
    Ok(out.flush()?)
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let hint = "expected KEY=VALUE, like max_connections=50";
    let (key, value) = text.split_once('=').ok_or(hint)?;
    Ok((key.trim().into(), value.into()))
}

fn explain(error: &anyhow::Error) -> String {
    match error.downcast_ref::<TournamentError>() {
        Some(error) => error.text::<CommandLine>(),
        None => format!("{error:#}"),
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn write_json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

/// Unlike `eprintln!`, does not panic if standard error is closed.
fn complain(text: &str) {
    let _ = writeln!(io::stderr(), "boomhall: {text}");
}

fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks yes or no on the terminal. Without one, as in a script, the answer is yes.
fn confirm(question: &str) -> io::Result<bool> {
    if !can_ask() {
        return Ok(true);
    }
    write!(io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(&*answer.trim().to_lowercase(), "y" | "yes"))
}
