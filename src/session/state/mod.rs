//! All that a session remembers, and the steps from one screen to the next.

mod answer;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use answer::{Continuation, Effect, Reply};

use super::address::Address;
use super::editor::Editor;
use super::error::ErrorCode;
use super::held_key::HeldKey;
use super::idle_timer::IdleTimer;
use super::keyboard::KeyMap;
use super::page::{GameTexts, Page};
use super::role::Role;
use super::screen::{Controls, Ended, Menu, Playing, Question, RaceRoom, Screen, Welcome};
use super::{Client, Mode};
use crate::config::Limits;
use crate::games::{Field, Kind, Viewport, World};
use crate::hall::rooms::RoomHandle;
use crate::hall::{ConnectionHandle, Hall, Motion};
use crate::screen::{Keyboard, MIN_WINDOW, Message, Point, STANDARD, Size};
use crate::store::RunId;

/// On a terminal, the host's notice outlasts the keys that follow it for this long.
const NOTICE_TIME: Duration = Duration::from_secs(10);

pub struct State {
    /// When the input that is being handled came.
    pub(super) now: Instant,
    pub(super) role: Role,
    pub(super) screen: Screen,
    /// Covers the screen until the next input.
    pub(super) page: Option<Box<Page>>,
    /// What the player has been asked about the run on the screen. Any other command drops it.
    pub(super) question: Option<Question>,
    /// The screen of the room that the player is still in, while a replay or a review covers it.
    pub(super) room_behind: Option<Box<Screen>>,
    /// Where to go once a name has been given.
    pub(super) destination: Option<Address>,
    /// The end screen that the web game's Back returns to.
    pub(super) last_result: Option<Box<Ended>>,
    pub(super) message: Message,
    /// Present if the message refuses the last input.
    pub(super) error: Option<ErrorCode>,
    /// The host's notice on a terminal, and when it came.
    pub(super) notice: Option<Box<(Message, Instant)>>,
    /// The `id` of the JSON request that is being answered.
    pub(super) request_id: Option<Box<serde_json::Value>>,
    /// An answer that is held back until its time.
    pub(super) delayed: Option<(Instant, Continuation)>,
    /// What `again` starts.
    pub(super) last_kind: Option<Kind>,
    /// What `review` opens: the run that ended last.
    pub(super) last_run: Option<RunId>,
    /// The player has had the tip that comes with their first clue.
    pub(super) has_had_tip: bool,
    /// The cell of the map that the arrow keys point at, while they do not move the player.
    pub(super) cursor: Option<Point>,
    pub(super) held_key: Option<HeldKey>,
    /// The player came in without seeing the first screen.
    pub(super) skipped_welcome: bool,
    /// This connection has made a seat with a class's join code.
    pub(super) has_made_seat: bool,
    pub(super) mode: Mode,
    /// A mode was chosen at the name prompt.
    pub(super) has_switched_mode: bool,
    /// The mode to switch to with the next answer.
    pub(super) next_mode: Option<Mode>,
    pub(super) client: Client,
    pub(super) keys: KeyMap,
    /// The last line led to another screen, which speech then introduces.
    pub(super) has_arrived: bool,
    /// The last input was a typed line.
    pub(super) has_typed: bool,
    /// In the web game, what speech would answer to the last input, if that was a move.
    pub(super) spoken_move: Option<String>,
    /// In speech, what `repeat` gives again.
    pub(super) last_answer: Option<Box<(Reply, Message)>>,
    pub(super) window: Size,
    pub(super) viewport: Viewport,
    pub(super) editor: Editor,
    pub(super) controls: Controls,
    pub(super) idle: IdleTimer,
    /// A copy that the mailbox keeps up to date, so that a move takes no lock for it.
    pub(super) limits: Limits,
    pub(super) hall: Arc<Hall>,
    pub(super) connection: ConnectionHandle,
}

impl State {
    pub(super) fn new(hall: &Arc<Hall>, connection: ConnectionHandle, now: Instant) -> Self {
        let limits = hall.settings.limits();
        Self {
            now,
            role: Role::Anonymous,
            screen: Screen::Welcome(Welcome::Name),
            page: None,
            question: None,
            room_behind: None,
            destination: None,
            last_result: None,
            message: Message::default(),
            error: None,
            notice: None,
            request_id: None,
            delayed: None,
            last_kind: None,
            last_run: None,
            has_had_tip: false,
            cursor: None,
            held_key: None,
            skipped_welcome: false,
            has_made_seat: false,
            mode: Mode::Lines,
            has_switched_mode: false,
            next_mode: None,
            client: Client::Terminal,
            keys: KeyMap::default(),
            has_arrived: true,
            has_typed: false,
            spoken_move: None,
            last_answer: None,
            window: STANDARD,
            viewport: Viewport::default(),
            editor: Editor::new(limits.max_line_bytes),
            controls: Controls::default(),
            idle: IdleTimer::new(&limits, now),
            limits,
            hall: Arc::clone(hall),
            connection,
        }
    }

    pub(super) fn playing(&self) -> Option<&Playing> {
        match &self.screen {
            Screen::Playing(playing) => Some(playing),
            _ => None,
        }
    }

    /// Lends the world that the player moves in, unless it waits for a commit or is hidden.
    pub(super) fn with_world<T>(&self, look: impl FnOnce(&dyn World) -> T) -> Option<T> {
        self.pictured_kind()?;
        match &self.screen {
            Screen::Learning(lesson) if lesson.outcome().is_none() => Some(look(&**lesson)),
            screen => screen
                .run_in_play()?
                .visible(|state| look(state.run.world())),
        }
    }

    pub(super) fn with_field<T>(&self, look: impl FnOnce(&dyn Field) -> T) -> Option<T> {
        self.with_world(|world| world.field().map(look))?
    }

    /// Lends the world of any screen that has a picture, unless it waits for a commit or is hidden.
    pub(super) fn with_picture<T>(&self, look: impl FnOnce(&dyn World) -> T) -> Option<T> {
        match &self.screen {
            Screen::Reviewing(reviewing) => Some(look(reviewing.analysis.world())),
            _ if self.pictured_kind().is_none() => None,
            Screen::Learning(lesson) => Some(look(&**lesson)),
            Screen::Watching(watching) => Some(look(&*watching.snapshot.as_ref()?.1)),
            Screen::Replaying(player) => Some(look(player.replay.playback.world())),
            screen => (screen.shared_run()?).visible(|state| look(state.run.world())),
        }
    }

    /// The keyboard whose keys the texts name. Printed lines stay ASCII unless the player has
    /// chosen another script.
    pub(super) fn keyboard(&self) -> Keyboard {
        match self.mode {
            Mode::Keys => self.keys.keyboard(),
            Mode::Json => Keyboard::QWERTY,
            Mode::Lines | Mode::Speech => self.keys.chosen(),
        }
    }

    pub(super) fn texts_of(&self, kind: Kind) -> GameTexts {
        GameTexts {
            kind,
            keyboard: self.keyboard(),
            is_spoken: self.mode.is_spoken(),
            is_drawn: self.client == Client::WebGame,
        }
    }

    pub(super) fn is_at_welcome(&self) -> bool {
        matches!(self.screen, Screen::Welcome(_))
    }

    pub(super) fn window_fits(&self) -> bool {
        self.window.holds(MIN_WINDOW)
    }

    /// Whether a run or a replay is in full view. Only then may it go on by itself.
    pub(super) fn shows_run(&self) -> bool {
        self.mode.redraws() && self.page.is_none() && self.window_fits()
    }

    /// The kind of the run whose picture the screen has. A tournament's pause hides the picture,
    /// which nobody may study while the clock stands still.
    pub(super) fn pictured_kind(&self) -> Option<Kind> {
        let is_paused = self.role.seat().is_some_and(|seat| seat.is_paused());
        (self.screen.kind()).filter(|_| !(is_paused && self.screen.has_own_run()))
    }

    /// Whether a picture that fills the window is in full view.
    pub(super) fn shows_scenery(&self) -> bool {
        self.pictured_kind().is_some_and(Kind::fills_window) && self.shows_run()
    }

    /// Whether the screen has a real-time run whose clock is stopped.
    pub(super) fn is_still(&self) -> bool {
        self.screen.real_time_run().is_some() && self.controls.motion == Motion::Still
    }

    /// Whether the player has yet to answer a question.
    pub(super) fn is_asking(&self) -> bool {
        self.question.is_some() || self.controls.asks_to_give_up
    }

    /// Whether keys are moves. There is no prompt then.
    pub(super) fn is_steering(&self) -> bool {
        let is_out = matches!(&self.screen, Screen::Room(room) if !room.view.fighting);
        let is_moving = self.controls.motion != Motion::Still || self.controls.asks_to_give_up;
        is_moving && !is_out && self.shows_run()
    }

    /// Starts or stops the clock of the real-time run that is being played, if the role may.
    pub(super) fn set_running(&self, running: bool) {
        if self.playing().is_some() {
            self.role.set_running(running, self.now);
        }
    }

    pub(super) fn note_typing(&mut self) {
        (self.request_id, self.spoken_move) = (None, None);
        self.notice
            .take_if(|notice| notice.1 + NOTICE_TIME <= self.now);
        if let Some(player) = self.role.player() {
            player.heard(self.now);
        }
        if self.idle.heard(self.now) {
            self.message = Message::default();
        }
    }

    pub(super) fn set_window(&mut self, window: Size) {
        self.window = window;
        self.viewport.window = self.mode.redraws().then_some(window);
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.cursor, self.has_arrived) = (mode, None, true);
        self.set_window(self.window);
        if let Role::Member(member) = &mut self.role {
            member.handle.set_program(mode.is_bot(), self.now);
        }
        let battle = self
            .room_behind
            .take_if(|it| matches!(**it, Screen::Room(_)));
        battle
            .as_ref()
            .and_then(|it| it.room())
            .inspect(|room| room.leave(self.now));
        match &mut self.screen {
            Screen::Room(_) => self.go(Screen::menu(None)),
            Screen::Watching(watching) => watching.look_again(mode, self.now),
            // Another mode may have fewer entries.
            Screen::ChooseDifficulty(menu) => *menu = Menu::new(menu.game),
            _ => {}
        }
    }

    /// The room that the player is in, whether or not it is on the screen.
    pub(super) fn room(&self) -> Option<&RoomHandle> {
        self.room_behind.as_deref().unwrap_or(&self.screen).room()
    }

    /// The same, if that is a room for races.
    pub(super) fn race_room(&self) -> Option<&RaceRoom> {
        self.room_behind
            .as_deref()
            .unwrap_or(&self.screen)
            .race_room()
    }

    /// Whether the player has a run in a race that they would give up by leaving the room.
    pub(super) fn is_racing(&self) -> bool {
        self.screen
            .race_room()
            .is_some_and(|room| room.run().is_some())
    }

    pub(super) fn screen_of_room(&self, handle: RoomHandle) -> Screen {
        Screen::of_room(
            handle,
            || self.hall.settings.addresses.get()?.site(),
            self.now,
        )
    }

    /// Changes the screen, and leaves the run or the room that the old one had. A replay or a
    /// review keeps the player in their room.
    pub(super) fn go(&mut self, screen: Screen) {
        let keeps_room = matches!(screen, Screen::Replaying(_) | Screen::Reviewing(_));
        if let Some(room) = self.room().filter(|_| !keeps_room) {
            room.leave(self.now);
            self.room_behind = None;
        }
        let had_run = self.screen.has_own_run() || matches!(self.screen, Screen::Room(_));
        match (&mut self.role, &screen) {
            (Role::Player(player), _) if had_run && !screen.has_own_run() => {
                player.suspend(self.now)
            }
            (Role::Member(member), _) => {
                if had_run && !screen.has_own_run() {
                    member.handle.suspend(self.now);
                }
                if matches!(
                    screen,
                    Screen::Class | Screen::ChooseDifficulty(_) | Screen::Race(_)
                ) {
                    member.student = None;
                }
                member.refresh(self.now);
            }
            _ => {}
        }
        if let (Some(student), Screen::Playing(playing)) = (self.role.student_mut(), &screen) {
            student.enter(&playing.run, self.now);
        }
        self.viewport.camera().reset();
        (self.cursor, self.held_key, self.has_arrived) = (None, None, true);
        self.question = None;
        match std::mem::replace(&mut self.screen, screen) {
            room @ (Screen::Room(_) | Screen::Race(_)) if keeps_room => {
                self.room_behind = Some(Box::new(room))
            }
            Screen::Ended(ended)
                if self.client == Client::WebGame && self.role.player().is_some() =>
            {
                self.last_result = Some(Box::new(ended));
            }
            _ => {}
        }
    }

    /// Gives up the name or the seat, and tells whether a run now waits for the player.
    pub(super) fn log_out(&mut self) -> bool {
        self.screen = Screen::Welcome(Welcome::Name);
        (self.last_kind, self.last_run, self.has_had_tip) = (None, None, false);
        (self.question, self.room_behind) = (None, None);
        (self.destination, self.last_result) = (None, None);
        self.idle = IdleTimer::new(&self.limits, self.now);
        match std::mem::replace(&mut self.role, Role::Anonymous) {
            Role::Player(player) => player.leave(self.now),
            Role::Anonymous | Role::Student(_) | Role::Member(_) => false,
        }
    }
}
