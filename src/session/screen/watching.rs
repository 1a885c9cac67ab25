//! The screen that follows another player's runs.
//!
//! A watcher copies the world when it is ready for a frame, so a slow one skips frames.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::verdict_on;
use crate::games::{Kind, World};
use crate::hall::{Presence, SharedRun, Watched};
use crate::screen::{Grid, Message, STANDARD};
use crate::session::Mode;

/// The least time between frames.
const GAP: Duration = Duration::from_millis(50);
/// The least time between frames that are printed, as each is a whole screen that scrolls past.
const LINE_GAP: Duration = Duration::from_millis(200);
/// Long enough to hear a frame.
const SPOKEN_GAP: Duration = Duration::from_secs(3);
/// How long a terminal shows an ending, though the player has gone on.
const ENDING: Duration = Duration::from_secs(2);
/// How often to look whether a player who left is back.
const SEARCH_GAP: Duration = Duration::from_secs(1);

pub struct Watching {
    watch: Box<dyn Watched>,
    /// The run that is being followed, and its age in the snapshot.
    followed: Option<(Arc<SharedRun>, usize)>,
    /// The world as it was last seen, which stays once the player has left that run.
    pub snapshot: Option<(Kind, Box<dyn World>)>,
    pub caption: Message,
    /// The snapshot is of a run that goes on.
    pub is_live: bool,
    /// No frame is shown before this time.
    earliest_frame: Instant,
    /// When to look at the player again.
    pub due: Option<Instant>,
}

impl Watching {
    pub fn new(watch: Box<dyn Watched>, mode: Mode, now: Instant) -> Box<Self> {
        let mut watching = Box::new(Self {
            watch,
            followed: None,
            snapshot: None,
            caption: Message::default(),
            is_live: false,
            earliest_frame: now,
            due: None,
        });
        watching.look(mode, now);
        watching
    }

    pub fn player(&self) -> String {
        self.watch.player()
    }

    /// Notes that the watched player has moved, and tells whether there is a new frame.
    pub fn on_change(&mut self, mode: Mode, now: Instant) -> bool {
        self.due = Some(self.earliest_frame);
        self.on_timer(mode, now)
    }

    /// Tells whether there is a new frame.
    pub fn on_timer(&mut self, mode: Mode, now: Instant) -> bool {
        self.due.is_some_and(|due| due <= now) && self.look(mode, now)
    }

    /// Takes a new snapshot at once, for a screen that is shown anew.
    pub fn look_again(&mut self, mode: Mode, now: Instant) {
        self.followed = None;
        self.look(mode, now);
    }

    fn look(&mut self, mode: Mode, now: Instant) -> bool {
        let presence = self.watch.look();
        self.due = None;
        // The last moves of a run are shown before whatever came after it.
        let left_unseen = self.followed.as_ref().filter(|(run, age)| {
            let is_current = matches!(&presence, Presence::Playing(at) if Arc::ptr_eq(at, run));
            !is_current && run.visible(|state| state.run.age()) != Some(*age)
        });
        if let Some((run, _)) = left_unseen {
            let has_frame = self.copy(Arc::clone(run), mode, now);
            self.due = Some(self.earliest_frame.max(now + GAP));
            return has_frame;
        }
        let whereabouts = match presence {
            Presence::Playing(run) => return self.copy(run, mode, now),
            Presence::OnDailyMap => "is playing the daily map, which nobody may watch",
            Presence::Idle => "is not in a run just now",
            Presence::Gone => {
                self.due = Some(now + SEARCH_GAP);
                "has left"
            }
            Presence::Awaited => {
                self.due = Some(now + SEARCH_GAP);
                "is not here just now. This page waits for them"
            }
        };
        let caption = Message::warning(format!("{} {whereabouts}.", self.watch.subject()));
        (self.followed, self.earliest_frame, self.is_live) = (None, now + GAP, false);
        std::mem::replace(&mut self.caption, caption) != self.caption
    }

    /// Takes a snapshot of a run that has moved on, and tells whether it is worth a frame.
    fn copy(&mut self, run: Arc<SharedRun>, mode: Mode, now: Instant) -> bool {
        let followed = (self.followed.as_ref()).filter(|(followed, _)| Arc::ptr_eq(followed, &run));
        let seen_age = followed.map(|&(_, age)| age);
        let copy = run.visible(|state| {
            let age = state.run.age();
            (seen_age != Some(age)).then(|| (age, state.run.world().snapshot()))
        });
        let Some((age, world)) = copy.flatten() else {
            return false;
        };
        let (player, kind, outcome) = (self.player(), run.kind, world.outcome());
        self.is_live = outcome.is_none();
        self.caption = match outcome {
            Some(outcome) => verdict_on(&self.watch.subject(), kind, outcome),
            None => Message::plain(format!("You are watching {player}.")),
        };
        self.earliest_frame = match (mode.redraws(), outcome) {
            (true, Some(_)) => now + ENDING,
            _ if mode.is_spoken() => now + SPOKEN_GAP,
            (false, _) if !mode.is_bot() => now + LINE_GAP,
            _ => now + GAP,
        };
        // Most ticks change nothing, and only a screen that is redrawn finds that out by itself.
        let is_repeat = !mode.redraws()
            && seen_age.is_some()
            && outcome.is_none()
            && (self.snapshot.as_ref()).is_some_and(|(_, old)| picture(&**old) == picture(&*world));
        (self.followed, self.snapshot) = (Some((run, age)), Some((kind, world)));
        !is_repeat
    }
}

fn picture(world: &dyn World) -> Grid {
    let mut grid = Grid::new(STANDARD);
    world.draw(&mut grid);
    grid
}
