//! One player's visit, as a state machine that does no I/O:
//! Welcome → ChooseDifficulty → Playing → Ended, with Battling, Watching,
//! Replaying and a tournament's Lobby beside them.
//!
//! Events go in, and each gives an [`Effect`] for the driver to carry out.

mod arrival;
mod battling;
mod buttons;
mod choose_difficulty;
mod command;
mod driver;
mod editor;
mod ended;
mod follow;
mod from_host;
mod input;
mod json;
mod link;
mod obey;
mod pages;
mod panel;
mod patience;
mod playing;
mod projector;
mod protect;
mod real_time;
mod refusal;
mod replaying;
mod scenery;
mod seat;
mod view;
mod watching;
mod welcome;

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

pub use arrival::{Arrival, Identity};
pub use buttons::Buttons;
pub use driver::{Answer, Effect, Event, Mode, Pending, Reply};
pub use link::Link;
pub use projector::ReplayPlayer;
pub use seat::StandingsTable;

use self::battling::Battling;
use self::choose_difficulty::ChooseDifficulty;
use self::editor::Editor;
use self::ended::Ended;
use self::from_host::Notice;
use self::pages::Page;
use self::patience::{Lapse, Patience};
use self::playing::{Hand, Playing};
use self::real_time::Controls;
use self::refusal::Code;
use self::seat::Seated;
use self::watching::Watching;
use self::welcome::Welcome;
use crate::config::Limits;
use crate::games::{Kind, Viewport};
use crate::hall::{ControlMessage, Hall};
use crate::screen::{Message, STANDARD, Size};
use crate::session::link::Pass;
use crate::session::link::SeatPass;

enum State {
    Welcome(Welcome),
    ChooseDifficulty(ChooseDifficulty),
    Playing(Playing),
    Ended(Ended),
    Battling(Box<Battling>),
    Watching(Box<Watching>),
    Replaying(Box<ReplayPlayer>),
    Lobby,
}

/// What comes of an input.
enum Next {
    Stay(Message),
    Refuse(Code, String),
    Go(State, Message),
    Open(Box<Page>),
    /// The player is in.
    Admit(Pass),
    /// The student has a seat, which may be a new one.
    Seat(SeatPass, bool),
    /// Gives up the name or the seat.
    StartOver(Welcome, Message),
    /// Gives up the seat, and shows a page over the name prompt.
    LeaveSeat(Box<Page>),
    Wait(Pending),
    /// The run is no longer held, so what came of the last input can be shown.
    Released,
    /// The same for a run that a tournament has ended.
    CatchUp,
    /// A real-time run is visible again.
    ShowRun,
    /// No answer is given, and no input taken, until then.
    Later(Instant, Later),
    Switch(Mode, Message),
    Quit,
    /// Closes the connection, and says why.
    Dismiss(&'static str),
}

type Later = Box<dyn FnOnce(Instant) -> Next + Send>;

impl Next {
    fn wait(next: impl Future<Output = Self> + Send + 'static) -> Self {
        Self::Wait(Box::pin(async { Answer(next.await) }))
    }

    fn not_before(self, time: Instant) -> Self {
        Self::Later(time, Box::new(|_| self))
    }
}

pub struct Session {
    hall: Arc<Hall>,
    link: Link,
    /// What [`Self::poll_news`] has just taken from the link.
    post: Option<ControlMessage>,
    notice: Option<Box<Notice>>,
    /// The player came in without seeing the first screen.
    skipped_welcome: bool,
    /// This connection has made a seat with a class's join code.
    has_made_seat: bool,
    /// Every state but Welcome has one of these two.
    pass: Option<Pass>,
    seat: Option<Box<Seated>>,
    state: State,
    message: Message,
    /// Present if the message refuses the last input.
    refused: Option<Code>,
    /// Shown over the state until the next input.
    page: Option<Box<Page>>,
    later: Option<(Instant, Later)>,
    /// What `again` starts.
    last_kind: Option<Kind>,
    /// The `id` of the JSON request that is being answered.
    request_id: Option<Box<serde_json::Value>>,
    mode: Mode,
    window: Size,
    viewport: Viewport,
    editor: Editor,
    controls: Controls,
    patience: Patience,
}

impl Session {
    pub fn new(link: Link, now: Instant) -> Self {
        let (hall, limits) = (Arc::clone(link.hall()), link.hall().settings.limits());
        Self {
            editor: Editor::new(limits.max_line_bytes),
            controls: Controls::default(),
            patience: Patience::new(&limits, now),
            hall,
            link,
            post: None,
            notice: None,
            skipped_welcome: false,
            has_made_seat: false,
            pass: None,
            seat: None,
            state: State::Welcome(Welcome::Name),
            message: Message::default(),
            refused: None,
            page: None,
            later: None,
            last_kind: None,
            request_id: None,
            mode: Mode::Lines,
            window: STANDARD,
            viewport: Viewport::default(),
        }
    }

    /// A web page takes keys and shows pixels.
    pub fn on_page(link: Link, now: Instant) -> Self {
        let mut session = Self::new(link, now);
        session.viewport.pixels = true;
        session.set_mode(Mode::Keys, now);
        session
    }

    pub fn limits(&self) -> Limits {
        self.hall.settings.limits()
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn set_mode(&mut self, mode: Mode, now: Instant) {
        self.mode = mode;
        self.refit();
        match &mut self.state {
            State::Watching(watching) => watching.redraw(mode, &self.viewport, now),
            State::Battling(_) => self.go(ChooseDifficulty::enter(), now),
            State::ChooseDifficulty(menu) => menu.reset_highlight(),
            _ => {}
        }
        self.feel_pulse(false, now);
    }

    /// Whether the driver may send input. While not, an answer is owed.
    pub fn takes_input(&self) -> bool {
        self.later.is_none()
    }

    /// When the session next needs an [`Event::Timer`].
    pub fn deadline(&self) -> Instant {
        let patience = self.patience.deadline(self.is_greeting());
        let own = match (&self.later, &self.state) {
            (Some((time, _)), _) => Some(*time),
            (None, State::Watching(watching)) => watching.deadline(),
            (None, State::Replaying(projector)) if self.shows_run() => projector.deadline(),
            (None, _) => None,
        };
        let seat = self.seat.as_ref().and_then(|seat| seat.deadline(self.mode));
        [own, seat, self.controls.due]
            .into_iter()
            .flatten()
            .fold(patience, Instant::min)
    }

    /// Is ready when the session needs an [`Event::News`].
    pub fn poll_news(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.link.poll(context).map(|post| self.post = Some(post))
    }

    pub fn handle(&mut self, event: Event, now: Instant) -> Effect {
        let effect = self.dispatch(event, now);
        if let (State::Battling(battling), Some(pass)) = (&mut self.state, &self.pass)
            && let Some(news) = battling.refresh(pass, now)
            // News must not take the place of a question that is being answered.
            && !self.controls.quitting
        {
            self.message = news;
            self.feel_pulse(true, now);
        } else {
            self.feel_pulse(matches!(effect, Effect::Show(_)), now);
        }
        effect
    }

    fn dispatch(&mut self, event: Event, now: Instant) -> Effect {
        if matches!(event, Event::Line(_) | Event::LongLine | Event::Key(_)) {
            self.request_id = None;
            self.notice.take_if(|notice| notice.is_read(now));
            self.pass.as_ref().inspect(|pass| pass.heard(now));
            if self.patience.heard(now) {
                self.message = Message::default();
            }
        }
        if let Some(seat) = &mut self.seat {
            seat.refresh(now);
        }
        if let Event::Key(key) = event
            && let Some(effect) =
                (self.on_view_key(key, now)).or_else(|| self.on_live_key(key, now))
        {
            return effect;
        }
        let next = match event {
            Event::Arrive(arrival) => {
                let next = self.on_arrival(*arrival, now);
                return self.follow(next, now);
            }
            Event::Line(line) => {
                // A page's button takes the place of what was being typed.
                self.editor.take();
                self.on_line(&line, now)
            }
            Event::LongLine => self.refuse_long_line(),
            Event::Key(key) => match self.on_key(key, now) {
                Some(next) => next,
                None => return Effect::Redraw,
            },
            Event::Resize(size) => {
                self.window = size;
                return self.refit();
            }
            Event::Pixels(pixels) => {
                self.viewport.pixels = pixels;
                return self.refit();
            }
            Event::Notice(text) => return self.notify(text),
            Event::Stall => return self.on_stall(now),
            Event::Away => {
                self.set_running(false, now);
                return Effect::Redraw;
            }
            Event::Timer => return self.on_timer(now),
            Event::News => return self.on_news(now),
            Event::Answer(Answer(next)) => next,
        };
        self.follow(next, now)
    }

    /// Ends the visit, and tells whether a run now waits for the player.
    pub fn leave(&mut self, now: Instant) -> bool {
        (self.state, self.seat) = (State::Welcome(Welcome::Name), None);
        self.pass.take().is_some_and(|pass| pass.leave(now))
    }

    fn start_over(&mut self, welcome: Welcome, now: Instant) {
        self.leave(now);
        (self.state, self.last_kind) = (State::Welcome(welcome), None);
        self.patience = Patience::new(&self.hall.settings.limits(), now);
    }

    fn to_menu() -> Next {
        Next::Go(ChooseDifficulty::enter(), Message::default())
    }

    pub fn is_greeting(&self) -> bool {
        matches!(self.state, State::Welcome(_))
    }

    /// Whether a run or a replay may go on by itself: only where it can be seen to.
    fn shows_run(&self) -> bool {
        self.mode == Mode::Keys && self.page.is_none() && self.window_fits()
    }

    fn on_timer(&mut self, now: Instant) -> Effect {
        if let Some((_, later)) = self.later.take_if(|(time, _)| *time <= now) {
            return self.follow(later(now), now);
        }
        if self.seat.as_ref().is_some_and(|seat| seat.is_waiting()) {
            self.patience.heard(now);
        }
        match self.patience.check(self.is_greeting(), now) {
            Some(Lapse::Warning(text)) => return self.notify(text),
            Some(Lapse::Over(text)) => return Effect::Dismiss(text),
            None => {}
        }
        if let Some(effect) = self.on_tick(now) {
            return effect;
        }
        let animated = self.shows_run();
        let moved = match &mut self.state {
            State::Watching(watching) => watching.on_timer(self.mode, &self.viewport, now),
            State::Replaying(projector) => animated && projector.on_timer(now),
            _ => false,
        };
        match self.catch_up() {
            Effect::Nothing => Self::frame_if(moved),
            effect => effect,
        }
    }

    fn on_news(&mut self, now: Instant) -> Effect {
        let post = self.post.take();
        if let Some(effect) = post.and_then(|post| self.on_post(post, now)) {
            return effect;
        }
        match &mut self.state {
            State::Watching(watching) => {
                Self::frame_if(watching.on_change(self.mode, &self.viewport, now))
            }
            State::Battling(_) => Effect::Redraw,
            _ => self.catch_up(),
        }
    }

    fn frame_if(moved: bool) -> Effect {
        match moved {
            true => Effect::Show(Reply::Frame),
            false => Effect::Nothing,
        }
    }

    fn notify(&mut self, text: String) -> Effect {
        self.message = Message::warning(text);
        Effect::Show(Reply::Notice)
    }
}

/// Takes the fields and not the session, so that its state can be changed meanwhile.
fn hand<'a>(pass: &'a Option<Pass>, seat: &'a Option<Box<Seated>>) -> Option<Hand<'a>> {
    let seat = seat.as_ref().map(|seat| Hand::Seat(&seat.pass));
    pass.as_ref().map(Hand::Practice).or(seat)
}
