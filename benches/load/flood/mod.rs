//! A lesson on a server with the default limits, while one client at the class's address floods
//! it in nine ways at once.

mod http;
mod loops;
mod students;
mod workbooks;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::{join_all, try_join_all};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, sleep_until};

use self::http::Http;
use self::loops::Flood;
use self::students::{Student, TYPING, Ticket};
use crate::line::Line;
use crate::player::{Player, Tally};
use crate::process::{Server, program};
use crate::report::{Goal, figure, p99};
use crate::tournament::{create, host};

/// The flood runs for this long before the first student comes, which fills the overflow.
const HEAD_START: Duration = Duration::from_secs(16);
/// The students come one after another within this time.
const ARRIVALS: Duration = Duration::from_secs(6);
const ROUND: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_secs(1);
/// Named players who practise meanwhile, and the time between one's moves.
const PRACTISING: usize = 5;
const PAUSE: Duration = Duration::from_millis(200);
const GOAL_MS: f64 = 50.0;

#[tokio::main(flavor = "current_thread")]
pub async fn run(students: usize) -> Result<Vec<Goal>> {
    let mut server = Server::with_default_limits()?;
    let (folder, telnet) = (server.folder.path().to_owned(), server.address);
    let (web, ssh) = server.web_and_ssh.context("no listeners")?;

    // Half of the class is on a list, and half takes seats with a code that the flood has too.
    let (seat_codes, _) = create(&folder, students.div_ceil(2))?;
    let class_codes = [class_code(&folder, "open")?, class_code(&folder, "later")?];
    let class = std::iter::repeat_n(Ticket::Class(class_codes[0].clone()), students / 2);
    let tickets = seat_codes.into_iter().map(Ticket::Seat).chain(class);
    let (public, console) = (Http::to(web), sign_in(&folder, Http::to(web)).await?);
    let projector = path_of(&host(folder.clone(), "projector t")?)?;
    let join = |number| Player::join(telnet, number, true);
    let mut practising = try_join_all((0..PRACTISING).map(join)).await?;

    let flood = Arc::new(Flood {
        ports: [telnet, web, ssh],
        class_codes,
        long_run: long_run(&server).await?,
        console: console.clone(),
        workbooks: workbooks::oversized()?,
        done: Default::default(),
    });
    let stored = data_bytes(&folder)?;
    let (began, cpu) = (Instant::now(), server.cpu_time()?);
    let flooding = flood.start().await?;
    sleep(HEAD_START).await;

    let (first, end) = (
        Instant::now(),
        Instant::now() + ARRIVALS + 2 * TYPING + ROUND,
    );
    let lesson = async {
        let arrivals = tickets.enumerate().map(async |(number, ticket)| {
            sleep_until(first + ARRIVALS * number as u32 / students as u32).await;
            Student::join(number, ticket, telnet, web).await
        });
        let mut class: Vec<_> = join_all(arrivals).await;
        for command in ["start t", "start open"] {
            timed(&folder, command).await?;
        }
        let rounds = class.drain(..).zip(0..).map(async |(student, number)| {
            let due = Instant::now() + PAUSE * number / students as u32;
            student?.play(due, end).await
        });
        anyhow::Ok(join_all(rounds).await)
    };
    let practice = try_join_all(practising.iter_mut().map(|it| it.play(first, PAUSE, end)));
    let pages = join_all([
        poll(&public, &projector, "Student 0", end),
        poll(&console, "/host/t/t", "Student 0", end),
        poll(&public, "/healthz", "ok", end),
    ]);
    let (rounds, practice, pages) = tokio::join!(lesson, practice, pages);

    let busy = (server.cpu_time()? - cpu).as_secs_f64() / began.elapsed().as_secs_f64();
    let (memory, seconds) = (server.resident_mib()?, began.elapsed().as_secs());
    let status = server.status()?;
    let open = status["connections"]
        .as_object()
        .context("no connections")?;
    let open: f64 = open.values().filter_map(serde_json::Value::as_f64).sum();
    let gradebook = timed(&folder, "gradebook t").await?;
    let stop = server.stop().await?;
    drop(flooding);
    let grown = data_bytes(&folder)?.saturating_sub(stored) as f64 / f64::from(1 << 20);

    let (mut answers, mut joins, mut finished) = (Vec::new(), Vec::new(), 0);
    for round in rounds? {
        match round {
            Ok(waits) => {
                answers.extend(waits.joining.iter().chain(&waits.playing));
                joins.extend(waits.joining);
                finished += 1;
            }
            Err(error) => eprintln!("A student was stopped: {error:.200}"),
        }
    }
    let mut practised = Tally::default();
    practice?.into_iter().for_each(|it| practised.add(it));
    practised.waits.append(&mut practised.held);

    println!("A lesson of {students} in a flood of {seconds} seconds from its own address\n");
    flood.print()?;
    println!("\n| Answers | Count | 99th percentile, ms | Slowest, ms |\n|---|---|---|---|");
    print_waits("The students', all", &mut answers);
    print_waits("Of those, while joining", &mut joins);
    print_waits("Named players' in practice", &mut practised.waits);
    let mut failed = 0;
    let labels = ["The projector", "The console", "`/healthz`"];
    for (label, (mut waits, failures)) in labels.into_iter().zip(pages) {
        print_waits(label, &mut waits);
        failed += failures;
    }
    println!("\n| Measure | In the flood |\n|---|---|");
    for (label, value) in [
        ("`gradebook`, ms", gradebook.as_secs_f64() * 1e3),
        ("The stop, ms", stop.as_secs_f64() * 1e3),
        ("Connections at the end", open),
        ("Share of a core, %", busy * 100.0),
        ("Memory, MiB", memory),
        ("Growth of the data folder, MiB", grown),
    ] {
        println!("| {label} | {} |", figure(value));
    }
    Ok(vec![
        Goal {
            work: "Students who get in and finish their run in a flood".into(),
            goal: format!("all {students}"),
            measured: finished.to_string(),
            met: finished == students,
        },
        Goal::at_most(
            "Their 99th-percentile answer",
            GOAL_MS,
            p99(&mut answers),
            " ms",
        ),
        Goal {
            work: "Failed requests of the projector, the console and `/healthz` meanwhile".into(),
            goal: "none".into(),
            measured: failed.to_string(),
            met: failed == 0,
        },
    ])
}

fn print_waits(label: &str, waits: &mut [Duration]) {
    let (count, p99) = (waits.len(), figure(p99(waits)));
    let slowest = waits.iter().max().map_or(f64::NAN, Duration::as_secs_f64);
    println!("| {label} | {count} | {p99} | {} |", figure(slowest * 1e3));
}

/// Makes a tournament with no list.
fn class_code(folder: &Path, name: &str) -> Result<String> {
    let said = host(folder.into(), &format!("create {name}"))?;
    let mut words = said.split([' ', '\n', '.', '=']);
    let is_code = |word: &&str| word.len() == 11 && word.find('-') == Some(5);
    Ok(words.find(is_code).context("no class code")?.into())
}

fn path_of(link: &str) -> Result<String> {
    let path = link.lines().next().and_then(|it| it.splitn(4, '/').nth(3));
    Ok(format!("/{}", path.context("no link")?))
}

async fn sign_in(folder: &Path, http: Http) -> Result<Http> {
    let link = program(folder).arg("host-link").output()?.stdout;
    let answer = http.get(&path_of(str::from_utf8(&link)?)?).await?;
    let (_, cookie) = answer.split_once("set-cookie: ").context("no cookie")?;
    Ok(http.with_cookie(cookie.split(';').next().unwrap_or_default()))
}

/// Plays a run of 20,000 moves, and returns its number.
async fn long_run(server: &Server) -> Result<String> {
    let mut line = Line::connect(server.address).await?;
    let moves = format!("{}\n", "r,l,".repeat(250)).repeat(40);
    line.until(&format!("walker\nbeginner\n{moves}resign\n"), "Run: ")
        .await?;
    ensure!(line.steps()? == 20_000, "{}", line.screen());
    let (_, rest) = line.screen().rsplit_once("Run: ").context("no run")?;
    Ok(rest.split_whitespace().next().unwrap_or_default().into())
}

async fn timed(folder: &Path, command: &'static str) -> Result<Duration> {
    let (began, folder) = (Instant::now(), folder.to_owned());
    spawn_blocking(move || host(folder, command)).await??;
    Ok(began.elapsed())
}

/// Returns the times of the answers that held `text`, and the count of the others.
async fn poll(http: &Http, path: &str, text: &str, end: Instant) -> (Vec<Duration>, usize) {
    let (mut waits, mut failures) = (Vec::new(), 0);
    while Instant::now() < end {
        let began = Instant::now();
        match http.page(path).await {
            Ok(page) if page.contains(text) => waits.push(began.elapsed()),
            _ => failures += 1,
        }
        sleep_until(began + POLL).await;
    }
    (waits, failures)
}

fn data_bytes(folder: &Path) -> Result<u64> {
    let files = std::fs::read_dir(folder.join("boomhall-data"))?;
    files.map(|file| Ok(file?.metadata()?.len())).sum()
}
