//! The screens that a session can be on, and what each remembers.

pub mod menu;
mod race;
mod replay_player;
mod reviewing;
mod room;
mod watching;

use std::sync::Arc;
use std::time::Instant;

use tracing::{debug, warn};

pub use menu::Menu;
pub use race::{PATHS_PER_PAGE, Phase, RaceNews, RaceRoom};
pub use replay_player::{ReplayControl, ReplayPlayer};
pub use reviewing::Reviewing;
pub use room::Room;
pub use watching::Watching;

use crate::games::{GameId, Kind, Lesson, Outcome};
use crate::hall::rooms::{RoomHandle, RoomView};
use crate::hall::{Motion, Name, Receipt, SharedRun, tournament};
use crate::screen::{Message, Point};

pub enum Screen {
    Welcome(Welcome),
    ChooseDifficulty(Menu),
    Playing(Playing),
    Ended(Ended),
    /// In a lesson of the course, which may be finished.
    Learning(Box<Lesson>),
    Reviewing(Box<Reviewing>),
    /// In a room, before, during or after its battles.
    Room(Box<Room>),
    /// In a room, before, during or after its races.
    Race(Box<RaceRoom>),
    Watching(Box<Watching>),
    Replaying(Box<ReplayPlayer>),
    /// A student's screen between a tournament's runs.
    Lobby,
    /// A student's page of their class.
    Class,
}

/// What the first screen asks for.
pub enum Welcome {
    Name,
    /// The key of a protected name.
    Key(Name),
    /// The name of somebody who has given this join code of a class.
    StudentName(tournament::Code),
}

pub struct Playing {
    pub run: Arc<SharedRun>,
    pub resumed: bool,
}

pub struct Ended {
    pub run: Arc<SharedRun>,
    /// The last move's sentence, then the outcome.
    pub verdict: Message,
}

/// A question about the run on the screen, which `yes` answers.
#[derive(Clone, Copy)]
pub enum Question {
    GiveUp,
    /// Whether to give the run up for one of this kind.
    Replace(Kind),
}

/// The state of a real-time run on the screen after the last input, and how it is being steered.
#[derive(Default)]
pub struct Controls {
    pub motion: Motion,
    /// The run has not begun, and shows its title page.
    pub is_at_title: bool,
    /// When the picture may next change.
    pub next_tick: Option<Instant>,
    /// The player has been asked whether to give up.
    pub asks_to_give_up: bool,
    /// Where the mouse is, while its button is down.
    pub pointer: Option<Point>,
    /// The player paused with `p`, so another `p` resumes.
    pub paused_by_key: bool,
    /// When that other `p` takes effect, unless it turns out to begin a command. It stays until
    /// the next key.
    pub resumes_at: Option<Instant>,
    /// When the last move was made, and in which run, which may have left the screen since.
    pub last_move: Option<(Instant, Arc<SharedRun>)>,
    pub message_since: Option<Instant>,
}

impl Screen {
    /// The menu of a game's difficulties, or with `None` that of the games.
    pub fn menu(game: Option<GameId>) -> Self {
        Self::ChooseDifficulty(Menu::new(game))
    }

    pub fn playing(run: Arc<SharedRun>, resumed: bool) -> Self {
        Self::Playing(Playing { run, resumed })
    }

    /// The screen of a room that has just been entered. `site` gives the start of the pages' addresses.
    pub fn of_room(
        handle: RoomHandle,
        site: impl FnOnce() -> Option<String>,
        now: Instant,
    ) -> Self {
        match handle.view(false, now) {
            RoomView::Battles(view) => Self::Room(Room::new(handle, view)),
            RoomView::Races(view) => {
                let link = view.code.and_then(|code| Some(code.link(&site()?)));
                Self::Race(RaceRoom::new(handle, view, link, now))
            }
        }
    }

    pub fn room(&self) -> Option<&RoomHandle> {
        match self {
            Self::Room(room) => Some(&room.handle),
            Self::Race(room) => Some(&room.handle),
            _ => None,
        }
    }

    pub fn race_room(&self) -> Option<&RaceRoom> {
        match self {
            Self::Race(room) => Some(room),
            _ => None,
        }
    }

    /// The run that the player makes their own moves in, alone or in a race that has started.
    pub fn run_in_play(&self) -> Option<&Arc<SharedRun>> {
        match self {
            Self::Playing(playing) => Some(&playing.run),
            Self::Race(room) if room.phase() == Phase::Racing => room.run(),
            _ => None,
        }
    }

    /// Whether the screen shows a run that this session plays alone, or has just finished.
    pub fn has_own_run(&self) -> bool {
        matches!(self, Self::Playing(_) | Self::Ended(_))
    }

    /// The hall's run that the screen draws. A watcher and a replay have copies of their own.
    pub fn shared_run(&self) -> Option<&Arc<SharedRun>> {
        match self {
            Self::Playing(Playing { run, .. }) | Self::Ended(Ended { run, .. }) => Some(run),
            Self::Room(room) => room.view.battle.as_ref(),
            Self::Race(room) => room.run(),
            _ => None,
        }
    }

    /// The run on the screen, if it goes in real time and has not ended.
    pub fn real_time_run(&self) -> Option<&Arc<SharedRun>> {
        let has_ended = matches!(self, Self::Ended(_));
        (self.shared_run()).filter(|run| run.kind.is_real_time() && !has_ended)
    }

    /// The kind that is being played, alone, in a room or in a lesson.
    pub fn kind_in_play(&self) -> Option<Kind> {
        match self {
            Self::Playing(playing) => Some(playing.run.kind),
            Self::Room(room) => Some(room.view.kind),
            Self::Race(room) => Some(room.view.kind),
            Self::Learning(_) => Some(Lesson::KIND),
            _ => None,
        }
    }

    /// The kind of the run that the screen shows.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Watching(watching) => watching.snapshot.as_ref().map(|(kind, _)| *kind),
            Self::Replaying(player) => Some(player.replay.playback.kind()),
            Self::Learning(_) => Some(Lesson::KIND),
            _ => self.shared_run().map(|run| run.kind),
        }
    }
}

impl Ended {
    /// Takes the last move's `message` for the verdict, and leaves a warning in its place if the
    /// result is not saved.
    pub fn new(
        run: Arc<SharedRun>,
        outcome: Outcome,
        receipt: Option<Receipt>,
        name: Option<&Name>,
        message: &mut Message,
    ) -> Self {
        let verdict = verdict(&std::mem::take(message).text, outcome);
        let (name, kind, points) = (name.map(Name::as_str), run.kind, outcome.points);
        if let Some(Receipt { run, .. }) = receipt {
            debug!(name, %kind, points, %run, "a run ended");
        } else {
            warn!(name, %kind, points, "a run ended and is not saved yet");
            let text = "This result was not saved. The server keeps trying; tell the host.";
            *message = Message::warning(text);
        }
        Self { run, verdict }
    }
}

/// The outcome's sentence for an onlooker. A battle's sentence names its winner already.
fn verdict_on(player: &str, kind: Kind, outcome: Outcome) -> Message {
    match kind.is_battle() {
        true => verdict("", outcome),
        false => verdict(&format!("{player}:"), outcome),
    }
}

fn verdict(lead: &str, outcome: Outcome) -> Message {
    let text = format!("{lead} {}", outcome.text);
    match outcome.won {
        true => Message::good(text.trim_start()),
        false => Message::bad(text.trim_start()),
    }
}
