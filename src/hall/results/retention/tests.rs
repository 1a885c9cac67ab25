use std::sync::Arc;

use super::*;
use crate::config::Limits;
use crate::games::Action;
use crate::hall::Hall;
use crate::hall::results::{BoardId, Leaderboard};
use crate::store;
use crate::testing::{beginner, connect, hall, name};
use crate::util::{lock, now};

/// Retention alone, with the runs that it has not had deleted.
struct Rig {
    retention: Retention,
    stored: BTreeMap<RunId, usize>,
    next: i64,
    now: Instant,
}

impl Rig {
    fn new() -> Self {
        Self {
            retention: Retention::default(),
            stored: BTreeMap::new(),
            next: 0,
            now: now(),
        }
    }

    fn play(&mut self, played: &Played, before: &EarlierBests) -> RunId {
        self.record(played, before, Weak::<()>::new())
    }

    fn record(&mut self, played: &Played, before: &EarlierBests, in_use: InUse) -> RunId {
        self.next += 1;
        let run = RunId(self.next);
        self.stored.insert(run, ROW_BYTES + played.input_bytes);
        if self.retention.record(run, in_use, played, before, self.now) {
            let runs = self.retention.overflow(usize::MAX);
            self.retention.forget(&runs);
            runs.iter().for_each(|run| _ = self.stored.remove(run));
        }
        run
    }

    fn first(&mut self, played: &Played) -> RunId {
        self.play(played, &EarlierBests::default())
    }

    fn flood(&mut self, played: &Played, before: &EarlierBests, runs: usize) {
        (0..runs).for_each(|_| _ = self.play(played, before));
    }

    fn has(&self, run: RunId) -> bool {
        self.stored.contains_key(&run)
    }

    fn bytes(&self) -> usize {
        self.stored.values().sum()
    }
}

fn loss(player: Option<&str>, points: i32, play_ms: u64) -> Played {
    Played {
        name: player.map(name),
        has_named_battlers: false,
        players: 1,
        is_by_computer: false,
        won: false,
        points,
        play_ms,
        input_bytes: 4,
    }
}

fn quick_win(player: &str, points: i32) -> Played {
    Played {
        won: true,
        ..loss(Some(player), points, 5)
    }
}

fn stuffed(mut played: Played, input_bytes: usize) -> Played {
    played.input_bytes = input_bytes;
    played
}

fn known(best: RunId, best_points: i32) -> EarlierBests {
    EarlierBests {
        best_runs: vec![best],
        to_beat: Some((best, best_points)),
    }
}

#[test]
fn every_kind_of_quick_flood_stops_growing() {
    for (played, allowance) in [
        (loss(None, 0, 1), 256),
        (loss(None, 10, 1), 1024),
        (loss(Some("x"), 0, 1), 256),
        (loss(Some("x"), 10, 1), 4096),
        (stuffed(loss(Some("x"), 10, QUICK_MS), 40_000), 4096),
        (quick_win("x", 900), 4096),
    ] {
        let mut rig = Rig::new();
        let runs = (12 << 20) / (ROW_BYTES + played.input_bytes);
        rig.flood(&played, &EarlierBests::default(), runs);
        assert!(rig.bytes() <= allowance * KIB + POOL_BYTES + 2 * TRIM_EVERY_BYTES);
        assert!(rig.has(RunId(1)) && rig.has(RunId(rig.next)));
    }
}

#[test]
fn real_results_outlast_floods_of_guests_and_new_names() {
    let mut rig = Rig::new();
    let flood = |rig: &mut Rig| {
        for played in [
            loss(None, 0, 1),
            loss(Some("x"), 0, 1),
            loss(Some("x"), 10, 1),
        ] {
            rig.flood(&played, &EarlierBests::default(), 40_000);
        }
    };
    let adas = rig.first(&loss(Some("ada"), 20, 1));
    flood(&mut rig);
    let real = [
        adas,
        rig.first(&loss(Some("newer"), 0, QUICK_MS)),
        rig.first(&loss(None, 0, QUICK_MS)),
        rig.first(&loss(None, 10, 1)),
        rig.first(&quick_win("new", 900)),
        rig.first(&loss(Some("quick"), 10, INSTANT_MS)),
        rig.play(&loss(Some("ada"), 0, 1), &known(adas, 20)),
        rig.play(&loss(Some("ada"), 10, 1), &known(adas, 20)),
    ];
    let like_the_flood = rig.first(&loss(Some("newest"), 10, 1));
    let promoted = rig.first(&loss(Some("bob"), 50, 1));
    rig.play(&loss(Some("bob"), 0, QUICK_MS), &known(promoted, 50));
    flood(&mut rig);
    assert!(real.into_iter().all(|run| rig.has(run)));
    assert!(rig.has(promoted) && !rig.has(like_the_flood));
}

#[test]
fn a_known_name_that_loops_uses_only_its_own_share() {
    let mut rig = Rig::new();
    let [eves, adas] = ["eve", "ada"].map(|who| rig.first(&loss(Some(who), 20, 1)));
    rig.flood(&loss(Some("eve"), 0, 1), &known(eves, 20), 10_000);
    let real = rig.play(&loss(Some("ada"), 0, 1), &known(adas, 20));
    rig.flood(&loss(Some("eve"), 0, 1), &known(eves, 20), 40_000);
    assert!(rig.has(real) && rig.has(eves));
    assert!(rig.bytes() <= 128 * KIB + POOL_BYTES + 2 * TRIM_EVERY_BYTES);
}

#[test]
fn a_known_names_best_outlasts_a_flood_of_bests_and_its_own_bot() {
    let mut rig = Rig::new();
    let old = rig.first(&loss(Some("ada"), 10, QUICK_MS));
    let flood = |rig: &mut Rig| {
        for eve in (0..30).map(|number| format!("eve{number}")) {
            let own = rig.first(&loss(Some(&eve), 10, QUICK_MS));
            let large = stuffed(loss(Some(&eve), 20, 1100), 40_000);
            rig.flood(&large, &known(own, 10), 20);
            rig.flood(&loss(Some(&eve), 0, 1100), &known(own, 10), 6000);
        }
    };
    flood(&mut rig);
    rig.retention.hour.bytes[Origin::KnownName as usize] = ALLOWANCES[Origin::KnownName as usize];
    let beaten = rig.play(&loss(Some("ada"), 20, 5000), &known(old, 10));
    let best = rig.play(&loss(Some("ada"), 30, 5000), &known(beaten, 20));
    let own_bot = quick_win("ada", 25);
    rig.flood(&own_bot, &known(best, 30), 40_000);
    flood(&mut rig);
    assert!(rig.has(old) && rig.has(best));
    assert_eq!(Vec::from_iter(rig.retention.spared.keys()), [&best]);
}

#[test]
fn a_cheap_run_does_not_make_a_large_one_permanent() {
    let mut rig = Rig::new();
    for eve in (0..1200).map(|number| format!("eve{number}")) {
        let large = rig.first(&stuffed(loss(Some(&eve), 10, 1), 39_000));
        rig.play(&loss(Some(&eve), 0, 1), &known(large, 10));
    }
    assert!(rig.bytes() <= (4096 + 512) * KIB + POOL_BYTES + 2 * TRIM_EVERY_BYTES);
}

#[test]
fn a_run_on_the_screen_stays_and_the_allowance_comes_back() {
    let (mut rig, idle) = (Rig::new(), loss(None, 0, 1));
    rig.flood(&idle, &EarlierBests::default(), 3000);
    let in_use = Arc::new(());
    let on_screen = Arc::<()>::downgrade(&in_use);
    let shown = rig.record(&idle, &EarlierBests::default(), on_screen);
    rig.flood(&idle, &EarlierBests::default(), 40_000);
    assert!(rig.has(shown));
    drop(in_use);
    rig.now += HOUR;
    let next_hour = rig.first(&idle);
    rig.flood(&idle, &EarlierBests::default(), 40_000);
    assert!(!rig.has(shown) && rig.has(next_hour));
}

#[test]
fn only_so_many_names_with_no_result_get_a_key() {
    let mut rig = Rig::new();
    assert!((0..NEW_KEYS).all(|_| rig.retention.allows_keeping(&[], rig.now)));
    assert!(!rig.retention.allows_keeping(&[], rig.now));
    let adas = rig.first(&loss(Some("ada"), 0, QUICK_MS));
    assert!(rig.retention.allows_keeping(&[adas], rig.now));
    assert!(rig.retention.allows_keeping(&[], rig.now + HOUR));
}

/// Plays runs of so many steps to the right, and leaves.
fn resign(hall: &Arc<Hall>, player: &str, steps: &[usize]) {
    let (connection, name) = (connect(hall), name(player));
    let player = hall.players.enter(&connection, &name, None, now()).unwrap();
    for &steps in steps {
        player.start(beginner(), false, now());
        player.play(false, now(), |run| {
            let line = format!("r{steps}");
            let moves = run.world().read_line(&line).unwrap_or_default();
            moves.into_iter().for_each(|action| _ = run.act(action));
            run.act(Action::Resign);
        });
    }
    hall.settle();
}

#[tokio::test]
async fn trimming_takes_names_away_and_keeps_the_boards_as_a_start_would_load_them() {
    let (hall, folder) = hall(Limits::default());
    resign(&hall, "ada", &[2]);
    lock(&hall.results.retention).hour(now()).bytes[Origin::NewName as usize] = ALLOWANCES[1];
    resign(&hall, "gone", &[1]);
    resign(&hall, "stays", &[3, 1]);
    // Makes the pool two runs too large.
    lock(&hall.results.retention).pools[Class::InstantLoss as usize].bytes =
        POOL_BYTES + 3 * ROW_BYTES;
    crate::hall::prune::trim(&hall).await.unwrap();
    let rows = |boards: &Leaderboard| {
        let rows = boards.board(BoardId::people(beginner())).unwrap().rows(0);
        Vec::from_iter(rows.map(|row| (row.name.to_string(), row.points)))
    };
    let expected = [("ada".to_owned(), 20), ("stays".to_owned(), 10)];
    assert_eq!(rows(&hall.results.leaderboard()), expected);
    let loaded = store::read(folder.path(), Leaderboard::load).unwrap();
    assert_eq!(rows(&loaded.unwrap()), expected);
    assert_eq!(hall.players.list().await.unwrap().len(), 2);
}
