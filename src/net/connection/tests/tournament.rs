//! A tournament's clocks, on virtual time.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;

use super::bounce::ticks;
use super::peer::Peer;
use crate::games::Viewport;
use crate::hall::tournament::TournamentCommand::{AddTime, Auto, End, Next, Pause, Resume, Start};
use crate::hall::tournament::{
    Draft, Plain, SeatSlip, Stage, StudentCommand, Tournament, TournamentCommand,
};
use crate::hall::{Addresses, Hall};
use crate::roster::{self, Hints};
use crate::testing::plain;

const MINUTE: Duration = Duration::from_secs(60);

/// Two rounds of two minutes, for Ada and Bob.
struct Lesson {
    hall: Arc<Hall>,
    tournament: Arc<Tournament>,
    codes: Vec<String>,
}

/// Awaits the store's threads without letting virtual time pass.
fn finish<T>(hall: &Hall, future: impl Future<Output = T>) -> T {
    let mut future = pin!(tokio::task::unconstrained(future));
    loop {
        match future.as_mut().now_or_never() {
            Some(done) => return done,
            None => hall.settle(),
        }
    }
}

impl Lesson {
    fn at(peer: &Peer) -> Self {
        Self::of("boom:beginner:2", peer)
    }

    fn of(round: &str, peer: &Peer) -> Self {
        let hall = Arc::clone(&peer.hall);
        hall.settings.addresses.get_or_init(|| Addresses {
            telnet: ([127, 0, 0, 1], 0).into(),
            web: None,
            ssh: None,
            public_url: None,
            remote_host: false,
        });
        tokio::spawn(Arc::clone(&hall.tournaments).run_timekeeper(Default::default()));
        let draft = Draft {
            name: "t".into(),
            rounds: vec![round.into(); 2],
            roster: Some(roster::read(b"Ada\nBob", &Hints::default()).unwrap().roster),
            ..Draft::default()
        };
        let tournament = finish(&hall, hall.tournaments.create(draft)).unwrap();
        let (_, slips) = finish(&hall, tournament.slips()).unwrap();
        let join = |slip: &SeatSlip| format!("join {}\r\n", slip.code);
        let codes = slips.iter().map(join).collect();
        Self {
            hall,
            tournament,
            codes,
        }
    }

    /// With both students in the lobby, as line clients.
    async fn begin() -> (Self, Peer, Peer) {
        let first = Peer::silent().await;
        let lesson = Self::at(&first);
        let ada = first.beside(&lesson.codes[0]).await;
        let bob = first.beside(&lesson.codes[1]).await;
        (lesson, ada, bob)
    }

    /// A terminal that has taken a seat and begun the round.
    async fn playing(&self, seat: usize, first: &Peer) -> Peer {
        first.terminal(&format!("{}play\r", self.codes[seat])).await
    }

    /// Opens the first round of this kind, and gives a connection to the server.
    async fn started(round: &str) -> (Self, Peer) {
        let first = Peer::silent().await;
        let lesson = Self::of(round, &first);
        lesson.host(Start);
        (lesson, first)
    }

    fn host(&self, command: TournamentCommand) -> String {
        let guard = self.tournament.lock_for_host();
        let (reply, saved) = guard.apply(command, &Default::default()).unwrap();
        finish(&self.hall, saved).unwrap();
        reply.text::<Plain>()
    }

    /// Lets seconds pass, and returns what a student heard, on one line.
    async fn after(&self, seconds: u64, peer: &mut Peer) -> String {
        let mut heard = peer.text_after(seconds * 1000).await;
        self.hall.settle();
        heard += &peer.text_after(1).await;
        heard.replace("\r\n! ", " ")
    }

    fn stage(&self) -> (Stage, usize) {
        let headline = self.tournament.listing().headline;
        (headline.stage, headline.round)
    }

    /// Ada's and Bob's points in round 1.
    fn points(&self) -> Vec<Option<i32>> {
        let (_, mut standings) = finish(&self.hall, self.tournament.standings());
        standings.rows.sort_by_key(|row| row.seat);
        let points = |score: f64| (score * 39.32).round() as i32;
        let rows = standings.rows.iter();
        rows.map(|row| row.scores[0].map(points)).collect()
    }
}

fn student(name: &str, command: StudentCommand) -> TournamentCommand {
    TournamentCommand::Student(name.into(), command)
}

fn one_more_minute(name: &str, every_round: bool) -> TournamentCommand {
    let more = MINUTE;
    student(name, StudentCommand::AddTime { more, every_round })
}

#[track_caller]
fn holds(text: String, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}

#[tokio::test(start_paused = true)]
async fn the_deadline_ends_a_run_where_it_stands_and_reconnecting_gives_no_time() {
    let (lesson, mut ada, mut bob) = Lesson::begin().await;
    lesson.host(Start);
    holds(ada.say("play\nr\n").await, "Time left: 2:00");
    bob.say("play\nr\nd\n").await;
    assert_eq!(lesson.after(30, &mut ada).await, "");
    drop((ada, bob.say("quit\n").await));
    let mut ada = bob.beside("mode lines\n").await;
    let back = ada.say(&lesson.codes[0]).await;
    for part in ["Resumed", "Steps: 1", "Time left: 1:30"] {
        holds(back.clone(), part);
    }
    holds(lesson.after(89, &mut ada).await, "One minute is left.");
    assert_eq!(lesson.points(), [None, None]);
    holds(lesson.after(1, &mut ada).await, "Time is up. Points: 10");
    holds(ada.say("r\n").await, "The round is over");
    assert_eq!(lesson.points(), [Some(10), Some(20)]);
    assert_eq!(lesson.stage(), (Stage::Between, 1));
}

#[tokio::test(start_paused = true)]
async fn a_terminals_clock_ticks_and_a_pause_stops_it_and_hides_the_map() {
    let mut ada = Peer::playing().await;
    let lesson = Lesson::at(&ada);
    ada.say(&lesson.codes[0]).await;
    ada.say("pl").await;
    lesson.host(Start);
    lesson.after(10, &mut ada).await;
    ada.shows("Lobby> pl");
    ada.say("ay\r\0\x1b[C").await;
    lesson.after(5, &mut ada).await;
    ada.shows("Time left: 1:45");
    lesson.host(Pause);
    lesson.after(600, &mut ada).await;
    ada.say("\x1b[B").await;
    ada.shows("PAUSED");
    assert!(!ada.screen().contains('*'), "{}", ada.screen());
    ada.say("help\r\0").await;
    ada.shows("Time left: 1:45");
    ada.say("\r\0").await;
    lesson.host(Resume);
    lesson.after(1, &mut ada).await;
    ada.shows("Steps: 1");
    ada.shows("Time left: 1:44");
    lesson.after(104, &mut ada).await;
    ada.shows("Points: 10");
    ada.shows("Round 1 of 2 is over");
}

#[tokio::test(start_paused = true)]
async fn added_time_counts_for_all_or_keeps_the_round_open_for_one() {
    let (lesson, mut ada, mut bob) = Lesson::begin().await;
    lesson.host(one_more_minute("bob", true));
    lesson.host(Start);
    ada.say("play\n").await;
    holds(bob.say("play\n").await, "Time left: 3:00");
    lesson.host(AddTime(MINUTE));
    holds(lesson.host(one_more_minute("bob", false)), "has 5:00 left");
    let heard = lesson.after(0, &mut ada).await;
    holds(heard, "added time: you have 3:00 left");
    holds(lesson.after(180, &mut ada).await, "Time is up");
    holds(ada.say("play\n").await, "one attempt per round");
    holds(ada.say("replay\n").await, "once their round has closed");
    lesson.after(118, &mut bob).await;
    holds(bob.say("r\n").await, "Steps: 1");
    holds(lesson.after(2, &mut ada).await, "Round 1 is over");
    assert_eq!(lesson.points(), [Some(0), Some(10)]);
    lesson.host(Next);
    let heard = lesson.after(0, &mut bob).await;
    holds(heard, "Round 2 of 2 is open, for 3:00");
}

#[tokio::test(start_paused = true)]
async fn rounds_follow_by_themselves_and_do_not_wait_once_all_are_done() {
    let (lesson, mut ada, mut bob) = Lesson::begin().await;
    lesson.host(Auto(Some(MINUTE)));
    lesson.host(Start);
    ada.ask("play\nresign\n").await;
    assert_eq!(lesson.stage(), (Stage::Open, 1));
    bob.ask("play\nresign\n").await;
    let heard = lesson.after(0, &mut ada).await;
    holds(heard, "Round 2 of 2 opens in 1:00");
    assert_eq!(lesson.after(59, &mut ada).await, "");
    holds(lesson.after(1, &mut ada).await, "Round 2 of 2 is open");
    lesson.after(600, &mut ada).await;
    assert_eq!(lesson.stage(), (Stage::Played, 2));
}

#[tokio::test(start_paused = true)]
async fn a_make_up_has_its_own_clock_even_after_the_end_and_replaces_the_result() {
    let (lesson, mut ada, mut bob) = Lesson::begin().await;
    lesson.host(Start);
    ada.say("play\nr\nd\n").await;
    lesson.host(student("bob", StudentCommand::MakeUp(None)));
    holds(lesson.host(End), "Withdrew 1 make-up");
    holds(bob.say("play\n").await, "has ended");
    lesson.host(student("ada", StudentCommand::MakeUp(Some(1))));
    let heard = lesson.after(900, &mut ada).await;
    holds(heard, "make-up for round 1, of 2:00");
    holds(ada.say("play\n").await, "Time left: 2:00");
    holds(ada.say("r\n").await, "Steps: 1");
    lesson.host(one_more_minute("ada", false));
    lesson.after(179, &mut ada).await;
    assert_eq!(lesson.points(), [Some(20), None]);
    holds(lesson.after(1, &mut ada).await, "Time is up");
    assert_eq!(lesson.points(), [Some(10), None]);
}

#[tokio::test(start_paused = true)]
async fn waiting_for_the_host_is_not_idling_and_a_wrong_code_slows_only_its_sender() {
    let (lesson, mut ada, _bob) = Lesson::begin().await;
    assert_eq!(lesson.after(7200, &mut ada).await, "");
    let mut guesser = ada.beside("mode lines\n").await;
    assert_eq!(guesser.say(&"join BBBBB-BBBBB\n".repeat(50)).await, "");
    let mut bob = ada.beside("mode lines\n").await;
    holds(bob.say(&lesson.codes[1]).await, "Lobby> ");
    let heard = guesser.text_after(3000).await;
    assert_eq!(heard.matches("No seat has").count(), 3);
    lesson.host(Start);
    lesson.host(End);
    holds(lesson.after(3600, &mut ada).await, "You were idle");
}

#[tokio::test(start_paused = true)]
async fn a_real_time_round_has_no_pause_but_the_hosts_and_tells_a_line_client_how_to_switch() {
    let first = Peer::silent().await;
    let lesson = Lesson::of("bomberman:beginner:10s", &first);
    let mut ada = first.terminal(&lesson.codes[0]).await;
    let mut bob = first.beside(&lesson.codes[1]).await;
    bob.shows("For real time, use telnet");
    lesson.host(Start);
    holds(bob.say("play\n").await, "This round is in real time.");
    ada.say("\r").await;
    ada.shows("GET READY: 3");
    ada.wait(4000).await;
    ada.say("p").await;
    ada.shows("only the host can pause");
    ada.wait(1000).await;
    lesson.host(Pause);
    ada.say("d\x7f").await;
    ada.wait(60_000).await;
    ada.shows("Your run is hidden");
    lesson.host(Resume);
    ada.wait(2900).await;
    ada.shows("GET READY: 1");
    ada.shows("Time: 118");
    ada.wait(1200).await;
    ada.shows("Time: 117");
    ada.wait(600).await;
    ada.say("w").await;
    lesson.after(0, &mut ada).await;
    ada.wait(300).await;
    lesson.after(0, &mut ada).await;
    ada.say("wd").await;
    ada.shows("Time is up. Points: 0  Run: 1");
    ada.shows("Lobby>\n");
}

#[tokio::test(start_paused = true)]
async fn a_terminal_is_in_its_real_time_run_for_the_countdown_after_a_pause() {
    let (lesson, first) = Lesson::started("bomberman:beginner:5").await;
    let gone = lesson.playing(0, &first).await;
    let mut bob = lesson.playing(1, &first).await;
    bob.wait(4000).await;
    lesson.host(Pause);
    drop(gone);
    let mut ada = first.terminal(&lesson.codes[0]).await;
    ada.shows("Your run is hidden");
    ada.shows("Ada");
    bob.wait(1).await;
    bob.say("menu\rcode\r").await;
    bob.shows("Seat code:");
    lesson.host(Resume);
    for student in [&mut ada, &mut bob] {
        student.wait(10).await;
        student.shows("GET READY: 3");
        assert!(!student.screen().contains(" left."), "{}", student.screen());
    }
    ada.wait(4100).await;
    ada.shows("Time: 118");
}

#[tokio::test(start_paused = true)]
async fn a_code_typed_over_a_real_time_run_takes_its_seat_and_leaves_the_run_going() {
    let (lesson, first) = Lesson::started("bomberman:beginner:5").await;
    let mut terminal = lesson.playing(0, &first).await;
    terminal.wait(4000).await;
    terminal.say("j").await;
    terminal.shows("This is the run of Ada.");
    terminal.say(&lesson.codes[1]).await;
    terminal.shows("t  Bob");
    terminal.shows("You have one attempt");
    assert_eq!(lesson.points(), [None, None]);
}

#[tokio::test(start_paused = true)]
async fn a_terminal_is_told_no_time_that_would_go_stale_beside_its_clock() {
    let first = Peer::silent().await;
    let lesson = Lesson::at(&first);
    let mut ada = first.terminal(&lesson.codes[0]).await;
    for (command, news) in [
        (Start, "Round 1 of 2 is open."),
        (AddTime(MINUTE), "The host has added time."),
        (Pause, "has paused"),
        (Resume, "The pause is over."),
    ] {
        lesson.host(command);
        lesson.after(0, &mut ada).await;
        ada.shows(news);
        assert_eq!(ada.screen().matches(":00").count(), 1, "{}", ada.screen());
    }
}

#[tokio::test(start_paused = true)]
async fn a_run_that_the_host_ends_is_not_said_to_be_out_of_time() {
    let (lesson, mut ada, mut bob) = Lesson::begin().await;
    lesson.host(Start);
    ada.say("play\n").await;
    bob.say("play\n").await;
    lesson.after(90, &mut ada).await;
    lesson.host(student("bob", StudentCommand::MakeUp(None)));
    let heard = lesson.after(0, &mut bob).await;
    holds(heard, "The host has ended your run.");
    lesson.host(Pause);
    lesson.after(600, &mut ada).await;
    lesson.host(Next);
    let heard = lesson.after(0, &mut ada).await;
    holds(heard, "The host has ended your run.");
}

#[tokio::test(start_paused = true)]
async fn a_guess_at_a_code_costs_a_second_at_any_prompt() {
    let (_lesson, mut ada, _bob) = Lesson::begin().await;
    let mut guest = ada.beside("mode lines\n\n").await;
    let mut stranger = ada.beside("mode lines\n").await;
    for peer in [&mut ada, &mut guest, &mut stranger] {
        assert_eq!(peer.say(&"BCD34-FGH79\n".repeat(50)).await, "");
        let heard = peer.text_after(3000).await;
        assert_eq!(heard.matches("no seat has it").count(), 3, "{heard}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_real_time_run_goes_on_and_ends_without_its_student() {
    let (lesson, first) = Lesson::started("bomberman:beginner:5").await;
    drop(lesson.playing(0, &first).await);
    let mut bob = first.beside("").await;
    bob.wait(5010).await;
    let back = first.terminal(&lesson.codes[0]).await;
    back.shows("Time: 118");
    drop(back);
    assert_eq!(lesson.points(), [None, None]);
    lesson.after(120, &mut bob).await;
    assert_eq!(lesson.points(), [Some(0), None]);
    assert_eq!(lesson.stage(), (Stage::Open, 1));
}

#[tokio::test(start_paused = true)]
async fn a_student_who_went_to_lines_hears_the_end_of_a_real_time_run_as_news() {
    let (lesson, first) = Lesson::started("bomberman:beginner:5").await;
    let mut ada = lesson.playing(0, &first).await;
    lesson.host(Pause);
    ada.wait(1).await;
    ada.send(b"mode lines\r").await;
    lesson.host(Resume);
    holds(ada.say("d\n").await, "For real time, use telnet");
    let heard = lesson.after(125, &mut ada).await;
    assert!(!heard.contains("GAME OVER"), "{heard}");
    holds(heard, "Your run is over. Points: 0");
}

#[tokio::test(start_paused = true)]
async fn a_round_of_bounce_shows_its_clock_over_the_picture_and_a_mouse_is_no_script() {
    let (lesson, first) = Lesson::started("bounce:advance:10s").await;
    let mut ada = lesson.playing(0, &first).await;
    ada.say("\x1b[2;2R").await;
    ada.shows("GET READY: 3");
    ticks(&mut ada, 75).await;
    ada.shows("Time left: 0:07");
    ada.say("\x1b[<0;40;5M").await;
    for col in (0..6800).map(|millis| 1 + millis % 1600 / 20) {
        ada.say(&format!("\x1b[<32;{col};5M")).await;
    }
    let status = || finish(&lesson.hall, lesson.tournament.status());
    let moves = status().students[0].moves;
    assert!((Some(50)..Some(175)).contains(&moves), "one a tick at most");
    ticks(&mut ada, 9).await;
    lesson.after(0, &mut ada).await;
    ada.shows("Time is up. Points: ");
    ada.shows("Round 1 is over.");
    assert!(status().students[0].inhuman_timing.is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_hosts_watch_shows_no_result_before_its_commit() {
    let (lesson, mut ada, _bob) = Lesson::begin().await;
    lesson.host(Start);
    ada.ask("play\nr\n").await;
    let database = rusqlite::Connection::open(ada.folder.path().join("boomhall.db")).unwrap();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(ada.say("resign\n").await, "");

    let mut viewport = Viewport::default();
    let mut picture = pin!(lesson.tournament.picture("ada", &mut viewport));
    assert!(picture.as_mut().now_or_never().is_none());
    drop(database);
    let picture = finish(&lesson.hall, picture).unwrap();
    holds(plain(|grid| *grid = picture), "Ada is done, with 10 points");
}
