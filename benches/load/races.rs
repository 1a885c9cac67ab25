//! Many races at once. A third of the racers are line clients, a third terminals and a third browsers.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use futures::{SinkExt, StreamExt};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tungstenite::Message;
use tungstenite::protocol::WebSocketConfig;

use crate::line::{Line, TERMINAL};
use crate::logic::student::{distance_to_exit, is_playing, place};
use crate::process::Server;
use crate::report::{Goal, p99};

const RACERS: usize = 30;
const PAUSE: Duration = Duration::from_millis(500);
/// The rooms start within a second, and then count down.
const LEAD: Duration = Duration::from_secs(6);
const MEASURED: Duration = Duration::from_secs(30);
const IN_TIME: Duration = Duration::from_millis(20);

/// Each move that crosses the map with no guess, and the racer's progress after it.
type Route = Vec<(String, u8)>;

/// What the racers of one room share.
struct Race {
    route: Rc<Route>,
    /// For each racer, when each of their moves was sent.
    sent: RefCell<Vec<Vec<Instant>>>,
    window: Range<Instant>,
}

enum Client {
    Line(Line),
    Terminal(TcpStream),
    Browser(Box<WebSocketStream<TcpStream>>),
}

#[derive(Default)]
struct Tally {
    /// A terminal's answers are left out, as they cannot be told from its frames.
    waits: Vec<Duration>,
    /// From a move that brought a racer on, until a rival's browser had it.
    ages: Vec<Duration>,
    /// What a line client, a terminal and a browser were sent.
    bytes: [usize; 3],
}

#[derive(Deserialize)]
struct ToPage {
    scene: Option<Scene>,
    say: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Scene {
    lane_progress: Option<Vec<u8>>,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(rooms: usize) -> Result<Vec<Goal>> {
    let (mut tally, cores) = LocalSet::new()
        .run_until(measure(rooms, RACERS, MEASURED))
        .await?;
    let in_time = tally.waits.iter().filter(|&&wait| wait <= IN_TIME).count();
    let in_time = 100.0 * in_time as f64 / tally.waits.len() as f64;
    println!("{rooms} races of {RACERS}, at two moves a second for {MEASURED:?}\n");
    println!("| Measure | Result |\n|---|---|");
    println!("| Answers timed | {} |", tally.waits.len());
    println!(
        "| 99th-percentile answer | {:.1} ms |",
        p99(&mut tally.waits)
    );
    println!(
        "| 99th-percentile age of a rival's progress | {:.0} ms |",
        p99(&mut tally.ages)
    );
    println!("| The server's cores | {cores:.2} |");
    let oldest = tally
        .ages
        .last()
        .context("no progress was seen")?
        .as_secs_f64()
        * 1e3;

    println!("\n| Racers in the room | Line client | Terminal | Browser |\n|---|---|---|---|");
    let (mut rates, length) = (Vec::new(), MEASURED / 3);
    for size in [15, 30, 60] {
        let (tally, _) = LocalSet::new().run_until(measure(2, size, length)).await?;
        let clients = (2 * size / 3) as f64;
        let [line, terminal, browser] = tally
            .bytes
            .map(|it| it as f64 / clients / length.as_secs_f64() / 1e3);
        println!("| {size} | {line:.1} KB/s | {terminal:.1} KB/s | {browser:.1} KB/s |");
        rates.push(browser);
    }
    Ok(vec![
        Goal::at_least(
            format!("Answers within 20 ms, in {rooms} races of {RACERS}"),
            99.0,
            in_time,
            "%",
        ),
        Goal::at_most(
            "The oldest progress of a rival in those races",
            500.0,
            oldest,
            " ms",
        ),
        Goal::ratio(
            "Sent to a browser in a race of 60, against one of 15",
            4.0,
            [rates[2], rates[0]],
            " KB/s",
        ),
    ])
}

/// Also gives the cores that the server used.
async fn measure(rooms: usize, size: usize, length: Duration) -> Result<(Tally, f64)> {
    let server = Server::with_one_map()?;
    let (web, _) = server.web_and_ssh.context("no listener")?;
    let (route, mut all) = (Rc::new(route(server.address).await?), Vec::new());
    for room in 0..rooms {
        all.push(gather(server.address, web, room, size).await?);
    }
    let (began, mut tasks) = (Instant::now(), Vec::new());
    let window = began + LEAD..began + LEAD + length;
    for clients in all {
        let sent = RefCell::new(vec![Vec::new(); size]);
        let race = Rc::new(Race {
            route: Rc::clone(&route),
            sent,
            window: window.clone(),
        });
        let starts = began + Duration::from_secs(1).mul_f64(rand::random());
        let play = |(index, client): (usize, Client)| {
            spawn_local(client.play(index, starts, Rc::clone(&race)))
        };
        tasks.extend(clients.into_iter().enumerate().map(play));
    }
    sleep_until(window.start).await;
    let cpu = server.cpu_time()?;
    sleep_until(window.end).await;
    let cores = (server.cpu_time()? - cpu).div_duration_f64(length);
    let (mut total, mut clients) = (Tally::default(), Vec::new());
    for played in try_join_all(tasks).await? {
        let (tally, client) = played?;
        total.waits.extend(tally.waits);
        total.ages.extend(tally.ages);
        (0..3).for_each(|kind| total.bytes[kind] += tally.bytes[kind]);
        clients.push(client);
    }
    Ok((total, cores))
}

/// Follows the hints of a practice run, which has the races' map.
async fn route(address: SocketAddr) -> Result<Route> {
    let (mut line, mut route) = (Line::connect(address).await?, Route::new());
    line.ask("\nboom\n2 logic\n", "Move> ").await?;
    let (whole, mut closest) = (distance_to_exit(0), usize::MAX);
    while is_playing(&line) {
        line.ask("hint\n", "> ").await?;
        let (_, rest) = line.screen().split_once("Hint: row ").context("no hint")?;
        let go = format!(
            "go {}",
            rest.split(" is safe")
                .next()
                .unwrap_or("")
                .replace(", column", "")
        );
        line.ask(&format!("{go}\n"), "> ").await?;
        closest = closest.min(distance_to_exit(place(&line)?));
        route.push((go, (100 * (whole - closest) / whole) as u8));
    }
    Ok(route)
}

/// Fills a room one racer at a time, so that their order is that of the lanes.
async fn gather(
    telnet: SocketAddr,
    web: SocketAddr,
    room: usize,
    size: usize,
) -> Result<Vec<Client>> {
    let (mut clients, mut join) = (Vec::new(), String::from("race intermediate"));
    for index in 0..size {
        let name = format!("racer {room} {index}");
        if index % 3 == 2 {
            let stream = TcpStream::connect(web).await?;
            stream.set_nodelay(true)?;
            let config = WebSocketConfig::default().read_buffer_size(4096);
            let url = format!("ws://{web}/game");
            let (mut socket, _) =
                tokio_tungstenite::client_async_with_config(url, stream, Some(config)).await?;
            socket
                .send(Message::text(
                    json!({"hello": {"name": name, "line": join}}).to_string(),
                ))
                .await?;
            while !socket
                .next()
                .await
                .context("closed")??
                .to_text()?
                .contains("Friends join")
            {}
            clients.push(Client::Browser(Box::new(socket)));
            continue;
        }
        let mut line = Line::connect(telnet).await?;
        line.ask(&format!("{name}\n{join}\n"), "Room> ").await?;
        let (_, code) = line.screen().split_once("Room: ").context("no room")?;
        join = format!("race {}", &code[..4]);
        clients.push(match index % 3 {
            0 => Client::Line(line),
            _ => {
                line.send(TERMINAL).await?;
                Client::Terminal(line.into_stream())
            }
        });
    }
    Ok(clients)
}

impl Client {
    /// Gives the client back, so that nobody leaves while the others are measured.
    async fn play(
        mut self,
        index: usize,
        starts: Instant,
        race: Rc<Race>,
    ) -> Result<(Tally, Self)> {
        if let Self::Line(line) = &mut self {
            sleep_until(starts).await;
            line.ask(if index == 0 { "start\n" } else { "" }, "Move> ")
                .await?;
        }
        let (mut tally, mut shown) = (Tally::default(), vec![0; race.sent.borrow().len()]);
        let mut due = race.window.start + PAUSE.mul_f64(rand::random());
        self.read_until(due, None, &race, &mut shown, &mut tally)
            .await?;
        tally = Tally::default();
        for (go, _) in race
            .route
            .iter()
            .take_while(|_| Instant::now() < race.window.end)
        {
            let sent = Instant::now();
            race.sent.borrow_mut()[index].push(sent);
            match &mut self {
                Self::Line(line) => {
                    line.ask(&format!("{go}\n"), "> ").await?;
                    tally.waits.push(sent.elapsed());
                    tally.bytes[0] += line.screen().len();
                    ensure!(
                        is_playing(line) && line.screen().contains("Guesses: 0"),
                        "{}",
                        line.screen()
                    );
                }
                Self::Terminal(stream) => stream.write_all(format!("{go}\r").as_bytes()).await?,
                Self::Browser(socket) => {
                    socket
                        .send(Message::text(format!("{{\"line\":\"{go}\"}}")))
                        .await?
                }
            }
            due += PAUSE;
            self.read_until(due, Some(sent), &race, &mut shown, &mut tally)
                .await?;
        }
        let is_browser = matches!(self, Self::Browser(_));
        ensure!(
            !is_browser || shown.iter().all(|&it| it > 0),
            "a racer has not moved: {shown:?}"
        );
        Ok((tally, self))
    }

    /// `asked` is when the move was sent whose answer is awaited.
    async fn read_until(
        &mut self,
        end: Instant,
        mut asked: Option<Instant>,
        race: &Race,
        shown: &mut [u8],
        tally: &mut Tally,
    ) -> Result<()> {
        match self {
            Self::Line(_) => sleep_until(end).await,
            Self::Terminal(stream) => {
                while let Ok(read) = timeout_at(end, stream.read(&mut [0; 2048])).await {
                    tally.bytes[1] += Some(read?).filter(|&read| read > 0).context("closed")?;
                }
            }
            Self::Browser(socket) => loop {
                // A late answer is waited for, so that it counts as late.
                let limit = if asked.is_some() { end + MEASURED } else { end };
                let Ok(message) = timeout_at(limit, socket.next()).await else {
                    ensure!(asked.is_none(), "no answer");
                    break;
                };
                let Message::Text(text) = message.context("closed")?? else {
                    continue;
                };
                let (message, now): (ToPage, _) = (serde_json::from_str(&text)?, Instant::now());
                tally.bytes[2] += text.len();
                tally.waits.extend(
                    asked
                        .take_if(|_| message.say.is_some())
                        .map(|sent| now - sent),
                );
                let lanes = message
                    .scene
                    .and_then(|scene| scene.lane_progress)
                    .unwrap_or_default();
                for (progress, (shown, sent)) in lanes
                    .into_iter()
                    .zip(shown.iter_mut().zip(&*race.sent.borrow()))
                {
                    if progress > *shown {
                        let first_unseen = race.route.partition_point(|(_, after)| after <= shown);
                        tally
                            .ages
                            .extend(sent.get(first_unseen).map(|&sent| now - sent));
                        *shown = progress;
                    }
                }
            },
        }
        Ok(())
    }
}
