//! What a session shows, in no client's form. A renderer gets nothing else, so this is the one
//! place that decides what may be seen.

mod choices;
mod lobby;
mod prompt;

use std::borrow::Cow;
use std::sync::Arc;

pub use choices::{Choice, Shortcut, choices};
pub use lobby::LobbyView;
pub use prompt::prompt;

use super::command::check_bots_allowed;
use super::editor::Editor;
use super::error::ErrorCode;
use super::page::Page;
use super::role::{Member, SeatView};
use super::screen::menu::Entry;
use super::screen::{Menu, Question, RaceRoom, ReplayPlayer, Reviewing, Screen, Watching, Welcome};
use super::state::State;
use super::{Mode, SPEECH_TIP};
use crate::games::{CourseProgress, GameId, Kind, Lesson, Outcome, Viewport, World};
use crate::hall::class::ReportCard;
use crate::hall::rooms::BattleRoomView;
use crate::hall::{BoardId, Motion, Name, PlayerHandle, Receipt, Row, RunState};
use crate::screen::{Keyboard, Message, Point, Size, Style};

pub struct View<'a> {
    pub screen: ScreenView<'a>,
    /// The game that the screen shows. A tournament's pause leaves it out.
    pub picture: Option<Picture<'a>>,
    /// Covers the screen.
    pub page: Option<&'a Page>,
    /// The sentence that stays under the picture.
    pub caption: Option<Cow<'a, Message>>,
    /// What came of the last input.
    pub message: &'a Message,
    /// Present if the message is a refusal.
    pub error: Option<ErrorCode>,
    pub request_id: Option<&'a serde_json::Value>,
    /// The host's notice.
    pub notice: Option<&'a Message>,
    pub name: Option<&'a Name>,
    pub is_protected: bool,
    pub seat: Option<&'a SeatView>,
    /// Present for a class's student.
    pub member: Option<&'a Member>,
    /// How a real-time run on the screen is going.
    pub motion: Option<Motion>,
    /// Keys are moves, so there is no prompt.
    pub is_steering: bool,
    /// A picture that fills the window is in full view.
    pub fills_window: bool,
    /// The player can point at the picture's cells.
    pub has_field: bool,
    /// Where on the screen the map's cursor is.
    pub cursor: Option<Point>,
    /// The cell of the map that the cursor is on.
    pub cursor_cell: Option<Point>,
    pub question: Option<Question>,
    /// A run's clock is the player's to stop.
    pub may_pause: bool,
    /// The last input was a typed line.
    pub has_typed: bool,
    /// What speech would answer to the last move, in the web game.
    pub spoken_move: Option<&'a str>,
    pub editor: &'a Editor,
    pub mode: Mode,
    pub keyboard: Keyboard,
    /// The last line has led to this screen.
    pub has_arrived: bool,
    pub window: Size,
    pub viewport: &'a Viewport,
    state: &'a State,
}

pub enum ScreenView<'a> {
    Welcome(&'a Welcome),
    ChooseDifficulty(MenuView),
    Playing {
        resumed: bool,
        /// A real-time run that has not begun shows its title page in place of the picture.
        is_at_title: bool,
        has_moves: bool,
    },
    Ended(RunResult),
    Learning(&'a Lesson),
    Reviewing(&'a Reviewing),
    Room(&'a BattleRoomView),
    Race(&'a RaceRoom),
    Watching(&'a Watching),
    Replaying(&'a ReplayPlayer),
    Lobby(LobbyView<'a>),
    Class(ReportCard),
}

/// The menu's entries, with what the player has done at each.
pub struct MenuView {
    /// `None` while the menu asks for the game.
    pub game: Option<GameId>,
    pub entries: Vec<EntryView>,
    /// The entry that Enter picks in a terminal.
    pub highlight: usize,
    pub lessons: CourseProgress,
    /// The player has no result and has finished no lesson.
    pub is_newcomer: bool,
}

pub struct EntryView {
    pub entry: Entry,
    /// The kind of the unfinished run that waits in this game, or at this kind.
    pub waiting: Option<Kind>,
    /// The player's line on this kind's board.
    pub best: Option<Row>,
}

impl MenuView {
    fn new(menu: &Menu, state: &State) -> Self {
        let player = &state.role;
        let entries = menu.entries(state.mode).into_iter().map(|entry| EntryView {
            entry,
            waiting: match entry {
                Entry::Game(game) => player.suspended_kind(game),
                Entry::Kind(kind) => player.suspended_kind(kind.game).filter(|&it| it == kind),
                Entry::Battle(_) => None,
            },
            best: match (entry, player.name()) {
                (Entry::Kind(kind), Some(name)) => {
                    let leaderboard = state.hall.results.leaderboard();
                    (leaderboard.board(BoardId::people(kind))).and_then(|board| board.row_of(name))
                }
                _ => None,
            },
        });
        let has_result = |name: &Name| state.hall.results.has_name(name);
        let lessons = player.profile().lessons;
        let has_played = state.last_kind.is_some() || player.name().is_some_and(has_result);
        Self {
            lessons,
            is_newcomer: !has_played && lessons.finished() == 0,
            game: menu.game,
            entries: entries.collect(),
            highlight: menu.highlight,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub kind: Kind,
    pub world: &'a dyn World,
}

pub struct RunResult {
    pub outcome: Outcome,
    /// `None` while the result could not be saved.
    pub receipt: Option<Receipt>,
    pub bot: bool,
}

/// Builds the view and lends it, unless the run on the screen waits for a commit.
pub fn lend<T>(state: &State, renderer: impl FnOnce(&View<'_>) -> T) -> Option<T> {
    // This takes the player's lock, which comes before the run's.
    let is_protected = state.role.player().is_some_and(PlayerHandle::is_protected);
    let lend = |run: Option<&RunState>| Some(renderer(&View::new(state, run, is_protected)?));
    match state.screen.shared_run() {
        Some(run) => run.visible(|run| lend(Some(run)))?,
        None => lend(None),
    }
}

impl<'a> View<'a> {
    /// `run` is the state of the screen's shared run, whose lock is held, so no other is taken.
    fn new(state: &'a State, run: Option<&'a RunState>, is_protected: bool) -> Option<Self> {
        let mut world = run.map(|run| run.run.world());
        let mut caption = None;
        let screen = match &state.screen {
            Screen::Welcome(welcome) => ScreenView::Welcome(welcome),
            Screen::ChooseDifficulty(menu) => {
                ScreenView::ChooseDifficulty(MenuView::new(menu, state))
            }
            Screen::Lobby => ScreenView::Lobby(LobbyView::new(state)?),
            Screen::Class => ScreenView::Class(state.role.member()?.handle.report_card(None)),
            Screen::Playing(playing) => ScreenView::Playing {
                resumed: playing.resumed,
                is_at_title: state.controls.is_at_title,
                has_moves: run?.run.events() > 0,
            },
            Screen::Ended(ended) => {
                caption = Some(Cow::Borrowed(&ended.verdict));
                ScreenView::Ended(RunResult {
                    outcome: world?.outcome()?,
                    receipt: run?.receipt,
                    bot: run?.bot,
                })
            }
            Screen::Learning(lesson) => {
                world = Some(&**lesson);
                ScreenView::Learning(lesson)
            }
            Screen::Reviewing(reviewing) => {
                let advice = state
                    .message
                    .text
                    .is_empty()
                    .then(|| reviewing.analysis.advice());
                caption = advice.map(|text| Cow::Owned(Message::styled(text, Style::CYAN.bold())));
                ScreenView::Reviewing(reviewing)
            }
            Screen::Room(room) => {
                let finished = run.filter(|_| !room.view.under_way);
                caption = finished.map(battle_caption).map(Cow::Owned);
                ScreenView::Room(&room.view)
            }
            Screen::Race(room) => ScreenView::Race(room),
            Screen::Watching(watching) => {
                world = watching.snapshot.as_ref().map(|(_, world)| &**world);
                caption = Some(Cow::Borrowed(&watching.caption));
                ScreenView::Watching(watching)
            }
            Screen::Replaying(player) => {
                world = Some(player.replay.playback.world());
                caption = Some(Cow::Owned(player.caption()));
                ScreenView::Replaying(player)
            }
        };
        let picture = state.pictured_kind().zip(world);
        let takes_moves =
            matches!(screen, ScreenView::Learning(_)) || state.screen.run_in_play().is_some();
        let field = (picture.filter(|_| takes_moves && state.shows_run()))
            .and_then(|(_, world)| world.field().filter(|_| world.outcome().is_none()));
        Some(Self {
            has_field: field.is_some(),
            cursor: field
                .zip(state.cursor)
                .map(|(field, cell)| field.point_of(cell)),
            screen,
            picture: picture.map(|(kind, world)| Picture { kind, world }),
            page: state.page.as_deref(),
            caption,
            message: &state.message,
            error: state.error,
            request_id: state.request_id.as_deref(),
            notice: state.notice.as_ref().map(|notice| &notice.0),
            name: state.role.name(),
            is_protected,
            seat: state.role.seat(),
            member: state.role.member(),
            motion: state.screen.real_time_run().map(|_| state.controls.motion),
            is_steering: state.is_steering(),
            fills_window: state.shows_scenery(),
            cursor_cell: field.and(state.cursor),
            question: (state.question)
                .or(state.controls.asks_to_give_up.then_some(Question::GiveUp)),
            may_pause: state.role.may_pause(),
            has_typed: state.has_typed,
            spoken_move: state.spoken_move.as_deref(),
            editor: &state.editor,
            mode: state.mode,
            keyboard: state.keyboard(),
            has_arrived: state.has_arrived,
            window: state.window,
            viewport: &state.viewport,
            state,
        })
    }

    /// The code of the room that somebody at the first screen is on their way to.
    pub fn invitation(&self) -> Option<&str> {
        self.state.destination.as_ref()?.get("room")
    }

    /// Whether the player is in a room, which a replay may cover.
    pub fn is_in_room(&self) -> bool {
        self.state.room().is_some()
    }

    /// The room for races that is on the screen.
    pub fn race_room(&self) -> Option<&'a RaceRoom> {
        self.state.screen.race_room()
    }

    /// Whether the student's class has a room for races open, and they are not in it.
    pub fn is_called_to_race(&self) -> bool {
        self.member.is_some_and(|it| it.race_room.is_some()) && !self.is_in_room()
    }

    /// What can be done now with one click.
    pub fn choices(&self) -> Vec<Choice> {
        choices(self.state)
    }

    pub fn prompt(&self) -> &'static str {
        prompt(self.state)
    }

    /// What the keys do here.
    pub fn hint(&self) -> Cow<'static, str> {
        prompt::hint(self.state)
    }

    /// The message of the day. Whoever comes in past the first screen gets it with the menu.
    pub fn motd(&self) -> Option<Arc<str>> {
        let is_due = match self.screen {
            ScreenView::Welcome(_) => true,
            ScreenView::ChooseDifficulty(_) => self.state.skipped_welcome,
            _ => false,
        };
        (is_due.then(|| self.state.hall.settings.motd())).filter(|motd| !motd.is_empty())
    }

    /// How to turn speech on, for the first screen that a terminal shows.
    pub fn speech_tip(&self) -> Option<&'static str> {
        let is_first = match self.screen {
            ScreenView::Welcome(_) => true,
            _ => self.state.skipped_welcome && self.mode.redraws(),
        };
        (is_first && !self.state.client.is_page()).then_some(SPEECH_TIP)
    }

    /// Whether a program may read this view. It may not while a person is being marked.
    pub fn is_open_to_programs(&self) -> bool {
        check_bots_allowed(self.state).is_ok()
    }

    /// Whether what is typed must be hidden from onlookers.
    pub fn is_input_secret(&self) -> bool {
        matches!(self.screen, ScreenView::Welcome(Welcome::Key(_)))
    }

    /// At a run's end, the mouse is left to select the result.
    pub fn takes_mouse(&self) -> bool {
        self.has_field || self.fills_window && !matches!(self.screen, ScreenView::Ended(_))
    }
}

fn battle_caption(battle: &RunState) -> Message {
    match battle.receipt {
        Some(receipt) => Message::plain(format!("To see it again, type: replay {}", receipt.run)),
        None => Message::warning("This battle was not saved. The server keeps trying."),
    }
}
