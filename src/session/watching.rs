//! The Watching state: follows another player's runs.
//!
//! A watcher takes a picture when it is ready for one, so a slow one skips frames.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::panel::{Panel, verdict_on};
use super::refusal::Code;
use super::{Mode, Next, State, json};
use crate::games::{Kind, Viewport, World};
use crate::hall::{Name, Presence, RunState, SharedRun, Watch, WatchError, WatchTarget};
use crate::screen::{Grid, Message, STANDARD, Style};
use crate::session::link::Pass;

pub const PROMPT: &str = "Watching> ";

/// The least time between frames.
const GAP: Duration = Duration::from_millis(50);
/// The same where each frame is a whole screen that scrolls past.
const LINE_GAP: Duration = Duration::from_millis(200);
/// How long a terminal shows an ending, though the player has gone on.
const ENDING: Duration = Duration::from_secs(2);
/// How often to look whether a player who left is back.
const SEARCH_GAP: Duration = Duration::from_secs(1);

pub struct Watching {
    watch: Watch,
    /// The run in the picture, and its age then.
    shown: Option<(Arc<SharedRun>, usize)>,
    pub picture: Grid,
    /// Its run, also once the player has left that.
    pictured: Option<Arc<SharedRun>>,
    /// The watcher's view has changed since it was drawn.
    outdated: bool,
    /// The picture in JSON, only in that mode.
    pub view: Value,
    pub caption: Message,
    rested: Instant,
    due: Option<Instant>,
}

impl Watching {
    pub fn start(whom: &str, pass: &Pass, mode: Mode, viewport: &Viewport, now: Instant) -> Next {
        let refuse =
            |why: &str| Code::NotPlaying.refuse(format!("{why} For the live games, type: who"));
        let target = match whom.split_once('#') {
            _ if whom.is_empty() => return refuse("Name a player, like: watch ada."),
            Some(("" | "guest" | "guest ", number)) => {
                number.trim().parse().ok().map(WatchTarget::Guest)
            }
            _ => Name::parse(whom).ok().map(WatchTarget::Named),
        };
        let watch = match target.map_or(Err(WatchError::Absent), |target| pass.watch(&target)) {
            Ok(watch) => watch,
            Err(WatchError::Absent) => return refuse("Nobody of that name is here."),
            Err(WatchError::NotPlaying) => return refuse("That player is not in a run."),
            Err(WatchError::Oneself) => return refuse("That is you."),
        };
        let mut watching = Box::new(Self {
            watch,
            shown: None,
            picture: Grid::new(STANDARD),
            pictured: None,
            outdated: false,
            view: Value::Null,
            caption: Message::default(),
            rested: now,
            due: None,
        });
        watching.refresh(mode, viewport, now);
        Next::Go(State::Watching(watching), Message::default())
    }

    pub fn player(&self) -> String {
        self.watch.player()
    }

    pub fn kind(&self) -> Option<Kind> {
        self.pictured.as_ref().map(|table| table.kind)
    }

    pub fn outdate(&mut self) {
        self.outdated = self.kind().is_some_and(Kind::fills_window);
    }

    /// Draws an outdated picture again. `None` means that the run may not be seen just now.
    pub fn fit(&mut self, viewport: &Viewport) -> Option<()> {
        if let Some(table) = self.pictured.as_ref().filter(|_| self.outdated) {
            self.picture = table.visible(|it| picture(it.run.world(), table.kind, viewport))?;
        }
        self.outdated = false;
        Some(())
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.due
    }

    /// This and [`Self::on_timer`] tell whether there is a new frame.
    pub fn on_change(&mut self, mode: Mode, viewport: &Viewport, now: Instant) -> bool {
        self.due = Some(self.rested);
        self.on_timer(mode, viewport, now)
    }

    pub fn on_timer(&mut self, mode: Mode, viewport: &Viewport, now: Instant) -> bool {
        self.due.is_some_and(|due| due <= now) && self.refresh(mode, viewport, now)
    }

    /// Takes the picture again, for another mode.
    pub fn redraw(&mut self, mode: Mode, viewport: &Viewport, now: Instant) {
        self.shown = None;
        if self.fit(viewport).is_none() {
            self.picture = Grid::new(STANDARD);
        }
        self.refresh(mode, viewport, now);
    }

    fn refresh(&mut self, mode: Mode, viewport: &Viewport, now: Instant) -> bool {
        let presence = self.watch.look();
        self.due = None;
        // The last moves of a run are shown before whatever came after it.
        let behind = self.shown.as_ref().filter(|(table, age)| {
            let current = matches!(&presence, Presence::Playing(at) if Arc::ptr_eq(at, table));
            !current && table.visible(|it| it.run.age()) != Some(*age)
        });
        if let Some((table, _)) = behind {
            let taken = self.take_picture(Arc::clone(table), mode, viewport, now);
            self.due = Some(self.rested.max(now + GAP));
            return taken;
        }
        let whereabouts = match presence {
            Presence::Playing(table) => return self.take_picture(table, mode, viewport, now),
            Presence::Idle => "is not in a run just now",
            Presence::Gone => {
                self.due = Some(now + SEARCH_GAP);
                "has left"
            }
        };
        let caption = Message::warning(format!("{} {whereabouts}.", self.player()));
        (self.shown, self.rested) = (None, now + GAP);
        std::mem::replace(&mut self.caption, caption) != self.caption
    }

    fn take_picture(
        &mut self,
        table: Arc<SharedRun>,
        mode: Mode,
        viewport: &Viewport,
        now: Instant,
    ) -> bool {
        let taken = table.visible(|state| self.take_visible(&table, state, mode, viewport, now));
        taken == Some(true)
    }

    fn take_visible(
        &mut self,
        table: &Arc<SharedRun>,
        state: &RunState,
        mode: Mode,
        viewport: &Viewport,
        now: Instant,
    ) -> bool {
        let (player, table) = (self.player(), Arc::clone(table));
        let (world, age) = (state.run.world(), state.run.age());
        let shown = self
            .shown
            .as_ref()
            .filter(|(shown, _)| Arc::ptr_eq(shown, &table));
        let shown_age = shown.map(|&(_, age)| age);
        if shown_age == Some(age) {
            return false;
        }
        let before = std::mem::replace(&mut self.picture, picture(world, table.kind, viewport));
        self.caption = Message::plain(format!("You are watching {player}."));
        let mut gap = if mode == Mode::Lines { LINE_GAP } else { GAP };
        if let Some(outcome) = world.outcome() {
            self.caption = verdict_on(&player, table.kind, outcome);
            gap = if mode == Mode::Keys { ENDING } else { gap };
        }
        if mode == Mode::Json {
            self.view = json::game(table.kind, world);
        }
        (self.pictured, self.outdated) = (Some(Arc::clone(&table)), false);
        (self.shown, self.rested) = (Some((table, age)), now + gap);
        // Most ticks change nothing.
        shown_age.is_none() || before != self.picture
    }
}

fn picture(world: &dyn World, kind: Kind, viewport: &Viewport) -> Grid {
    let mut grid = Grid::new(STANDARD);
    let mut panel = Panel::beside(world, kind, viewport, &mut grid);
    panel.line(" LIVE ", Style::RED.bold().reverse());
    if let Some(outcome) = world.outcome() {
        panel.points(outcome);
    }
    if !kind.fills_window() {
        panel.line("", Style::PLAIN);
    }
    panel.line("To stop, type: menu", Style::PLAIN);
    grid
}
