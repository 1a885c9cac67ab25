//! One race: a run for each racer on one seed and one clock, and the places.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::members::{Members, Person};
use crate::games::{Action, ComputerRacer, Kind, Run, Seed, Tally, Visit, time_limit};
use crate::hall::lanes::{Lane, LaneState, place_among};
use crate::hall::runs::{COUNTDOWN, Owner, RaceEntry, RunState, RunStatus, Runs, SharedRun};
use crate::store::{RaceId, RunId};

/// Once somebody is done, a race ends if nobody has stepped on a new cell for this long.
/// A hold does not extend that, or one blind guesser could keep a room waiting.
pub const MAX_STANDSTILL: Duration = Duration::from_secs(90);

pub(super) struct Race {
    pub id: RaceId,
    kind: Kind,
    pub starts: Instant,
    pub racers: Vec<Racer>,
    /// The time of the latest move. No later move counts as earlier, so times agree with places.
    clock: Instant,
    /// When a person last stepped on a new cell.
    last_advance: Instant,
    /// How many racers have reached the exit, and how many have given up, committed or not.
    arrivals: usize,
    resignations: usize,
    runs: Arc<Runs>,
}

pub(super) struct Racer {
    name: Arc<str>,
    pub run: Arc<SharedRun>,
    entry: Arc<RaceEntry>,
    computer: Option<Box<Computer>>,
    progress: u8,
    pub held_until: Instant,
    /// The run is over, though that may not be committed yet.
    has_ended: bool,
    /// Present once the end may be shown.
    pub result: Option<Arc<RacerResult>>,
}

struct Computer {
    racer: ComputerRacer,
    /// Its next move, and when that is due.
    next: Option<(Instant, Action)>,
}

pub struct RacerResult {
    pub place: usize,
    pub has_arrived: bool,
    pub has_resigned: bool,
    pub play_ms: u64,
    pub points: i32,
    pub tally: Tally,
    /// `None` if the run could not be saved.
    pub run: Option<RunId>,
    pub is_bot: bool,
    pub path: Vec<Visit>,
}

impl Race {
    /// Begins the countdown for every member.
    pub fn new(kind: Kind, members: &mut Members, runs: &Arc<Runs>, now: Instant) -> Self {
        let (id, size, starts) = (
            runs.results.races.begin(members.people().count()),
            members.iter().count(),
            now + COUNTDOWN,
        );
        let seed = runs.practice(kind).seed();
        let racers = members.iter_mut().enumerate().map(|(index, member)| {
            member.racer = Some(index);
            let entry = Arc::new(RaceEntry {
                lineup: [(0, member.battler())],
                student: match &member.person {
                    Some(Person::Student(student)) => Some((student.class, student.seat)),
                    _ => None,
                },
                race: id,
                size,
                place: OnceLock::new(),
            });
            let run = runs.share(
                Run::at_start(kind, seed),
                false,
                Owner::Racer(Arc::clone(&entry)),
            );
            run.start_clock(starts);
            let computer = member.person.is_none().then(|| {
                let mut racer = ComputerRacer::new(member.strength, kind, seed, Seed::random());
                let next = racer
                    .next_move()
                    .map(|(pause, action)| (starts + pause, action));
                Box::new(Computer { racer, next })
            });
            Racer {
                name: member.name.as_str().into(),
                run,
                entry,
                computer,
                progress: 0,
                held_until: starts,
                has_ended: false,
                result: None,
            }
        });
        Self {
            id,
            kind,
            starts,
            racers: racers.collect(),
            clock: now,
            last_advance: starts,
            arrivals: 0,
            resignations: 0,
            runs: Arc::clone(runs),
        }
    }

    pub fn deadline(&self) -> Instant {
        self.starts + time_limit(self.kind.difficulty)
    }

    /// When the runs that are still going are ended. Nobody waits for computers, or for long for
    /// people who have stopped playing.
    pub fn ends(&self) -> Instant {
        let people = || self.racers.iter().filter(|it| it.computer.is_none());
        if people().all(|it| it.has_ended) {
            self.clock
        } else if people().any(|it| it.has_ended) {
            self.deadline().min(self.last_advance + MAX_STANDSTILL)
        } else {
            self.deadline()
        }
    }

    pub fn is_over(&self) -> bool {
        self.racers.iter().all(|it| it.result.is_some())
    }

    /// Makes moves in a racer's run, unless that is over.
    pub fn play<T>(
        &mut self,
        index: usize,
        bot: bool,
        now: Instant,
        moves: impl FnOnce(&mut Run) -> T,
    ) -> Option<(T, Option<RunStatus>)> {
        self.clock = self.clock.max(now);
        let (size, racer) = (self.racers.len(), &mut self.racers[index]);
        let played = racer.run.play(bot, self.clock, |run| {
            let walked = |run: &Run| run.world().race_log().map(|log| log.path.len());
            let (before, result) = (walked(run), moves(run));
            // The standstill also counts from the moment that somebody is done.
            if racer.computer.is_none() && (walked(run) > before || run.is_over()) {
                self.last_advance = self.last_advance.max(self.clock);
            }
            let world = run.world();
            // Those who give up take the last places, so that every place is final at once.
            match world.outcome() {
                Some(outcome) if outcome.won => {
                    self.arrivals += 1;
                    racer.entry.place.get_or_init(|| self.arrivals);
                }
                Some(_) if !run.was_cut_short() => {
                    racer.entry.place.get_or_init(|| size - self.resignations);
                    self.resignations += 1;
                }
                Some(_) => {}
                None => {
                    let hold = world.race_log().map_or(0, |log| log.held_until);
                    racer.held_until = self.starts + Duration::from_millis(hold);
                    racer.progress = world.progress().unwrap_or(0);
                }
            }
            result
        });
        racer.has_ended = played.is_none() || racer.entry.place.get().is_some();
        played
    }

    /// Makes the computers' moves that are due, and tells whether there were any.
    pub fn move_computers(&mut self, now: Instant) -> bool {
        let mut has_moved = false;
        for index in 0..self.racers.len() {
            let Some((_, action)) = self.racers[index]
                .next_move()
                .filter(|(due, _)| *due <= now)
            else {
                continue;
            };
            has_moved |= self
                .play(index, false, now, |run| run.act(action))
                .is_some();
            let racer = &mut self.racers[index];
            let free = racer.held_until.max(self.clock);
            if let Some(computer) = &mut racer.computer {
                computer.next =
                    (computer.racer.next_move()).map(|(pause, action)| (free + pause, action));
            }
        }
        has_moved
    }

    /// When the race next changes by itself, unless only commits are awaited.
    pub fn next_event(&self) -> Option<Instant> {
        let moves = self.racers.iter().filter_map(|it| Some(it.next_move()?.0));
        (self.racers.iter().any(|it| !it.has_ended)).then(|| moves.fold(self.ends(), Instant::min))
    }

    /// Ends every run that is still going, and places those racers by their closest approach.
    pub fn stop(&mut self, now: Instant) {
        let going = Vec::from_iter((0..self.racers.len()).filter(|&it| !self.racers[it].has_ended));
        let progresses = Vec::from_iter(going.iter().map(|&it| self.racers[it].progress));
        for racer in going.iter().map(|&it| &self.racers[it]) {
            let place = self.arrivals + place_among(&progresses, racer.progress);
            racer.entry.place.get_or_init(|| place);
        }
        for index in going {
            self.play(index, false, now, |run| run.act(Action::Deadline));
        }
        self.runs.results.races.end(self.id);
    }

    /// A run whose end waits for its commit.
    pub fn uncommitted(&self) -> Option<&Arc<SharedRun>> {
        let awaited = self
            .racers
            .iter()
            .find(|it| it.has_ended && it.result.is_none());
        awaited.map(|it| &it.run)
    }

    /// Takes the results that have been committed, and tells whether there were any.
    pub fn follow(&mut self) -> bool {
        let mut has_news = false;
        for racer in self
            .racers
            .iter_mut()
            .filter(|it| it.has_ended && it.result.is_none())
        {
            let place = racer.entry.result().place;
            if let Some((progress, result)) = racer
                .run
                .visible(|state| RacerResult::of(state, place))
                .flatten()
            {
                (racer.progress, racer.result, has_news) = (progress, Some(Arc::new(result)), true);
            }
        }
        if has_news && self.is_over() {
            self.runs.results.races.end(self.id);
        }
        has_news
    }

    /// In the order of the racers.
    pub fn lanes(&self, members: &Members, own: Option<usize>, now: Instant) -> Vec<Lane> {
        let mut is_away = vec![false; self.racers.len()];
        for (index, member) in members.iter().filter_map(|it| Some((it.racer?, it))) {
            is_away[index] = member.kept_until.is_some();
        }
        let has_arrived = |it: &&Racer| it.result.as_ref().is_some_and(|result| result.has_arrived);
        let arrivals = self.racers.iter().filter(has_arrived).count();
        let going = self.racers.iter().filter(|it| it.result.is_none());
        let going = Vec::from_iter(going.map(|it| it.progress));
        let lane = |(index, racer): (usize, &Racer)| Lane {
            name: Arc::clone(&racer.name),
            progress: racer.progress,
            state: match &racer.result {
                Some(result) if result.has_arrived => LaneState::Arrived,
                Some(_) => LaneState::Stopped,
                None if is_away[index] => LaneState::Away,
                None if now < self.starts => LaneState::Waiting,
                None if now < racer.held_until => LaneState::Held,
                None => LaneState::Moving,
            },
            place: racer.result.as_ref().map_or_else(
                || arrivals + place_among(&going, racer.progress),
                |result| result.place,
            ),
            total: None,
            is_own: own == Some(index),
        };
        self.racers.iter().enumerate().map(lane).collect()
    }
}

/// A race that is dropped, as when its room closes or the server stops, is stored as it stands.
impl Drop for Race {
    fn drop(&mut self) {
        self.stop(crate::util::now());
    }
}

impl Racer {
    fn next_move(&self) -> Option<(Instant, Action)> {
        self.computer.as_ref()?.next.filter(|_| !self.has_ended)
    }
}

impl RacerResult {
    /// Also gives the racer's progress.
    fn of(state: &RunState, place: usize) -> Option<(u8, Self)> {
        let (run, world) = (&state.run, state.run.world());
        let outcome = world.outcome()?;
        let result = Self {
            place,
            has_arrived: outcome.won,
            has_resigned: !outcome.won && !run.was_cut_short(),
            play_ms: run.play_ms(),
            points: outcome.points,
            tally: world.tally()?,
            run: state.receipt.map(|receipt| receipt.run),
            is_bot: state.bot,
            path: world.race_log()?.path.clone(),
        };
        Some((world.progress()?, result))
    }

    /// What the race adds to a running score: a point for each racer from this place down.
    pub fn score(&self, size: usize) -> usize {
        if self.has_resigned {
            0
        } else {
            size + 1 - self.place
        }
    }
}
