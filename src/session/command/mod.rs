//! What a session can be told to do. A line, a key, a JSON request and a page's button each
//! become a [`Command`], and [`Command::apply`] does it.

mod account;
mod battle;
mod class;
mod daily;
mod field;
mod gesture;
mod give_up;
mod join;
mod json;
mod keys;
mod learn;
mod line;
mod lists;
mod login;
mod menu;
mod moves;
mod navigate;
mod preferences;
mod protect;
mod race;
mod review;
mod room;
mod run;
mod seat;
mod speech;
mod steering;
mod watch;
mod words;

pub use battle::RoomControl;
pub use gesture::Gesture;
pub use join::JoinRequest;
pub use keys::{on_key, on_key_timer, on_placed_key};
pub use line::{on_line, on_long_line, on_opening_line};
pub use login::Arrival;
pub use race::RaceControl;
pub use seat::check_bots_allowed;
pub use steering::on_pause_timer;

use self::login::LoginRequest;
use super::address::Address;
use super::error::{ErrorCode, Result};
use super::page::{List, Page, PageRequest};
use super::screen::ReplayControl;
use super::screen::menu::Entry;
use super::state::{Effect, State};
use crate::games::{Action, Aim, GameId, Kind, Topic};
use crate::hall::rooms::RoomCode;
use crate::hall::tournament::InputMethod;
use crate::screen::{Key, Message, Point};

/// The words in a command have been through `words::tidy`, except where their case matters.
pub enum Command {
    Help,
    /// Answers with no change.
    Status,
    /// Shows all of the screen again.
    ShowScreen,
    Mode(String),
    /// With the name of a keyboard's layout.
    Layout(String),
    Quit,
    /// With the words after `scores`, and the list that was on the screen.
    Scores(String, Option<List>),
    Who(String),
    Me(String),
    List(List, PageRequest),
    ClosePage,
    /// Goes to what an address of the web game stands for.
    Open(Address),

    LogIn(LoginRequest),
    /// Answers the first screen's question, with a code or with what that asks for.
    AnswerWelcome(String),
    EnterAsGuest,
    /// Goes back from the question for a key or a student's name.
    BackToName,
    /// Gives the name a key, or with `true` another one.
    Protect(bool),
    /// With the whole line as it was typed.
    ProtectSsh(String),
    ShowKey,
    /// Goes on under another name, as it was typed.
    Rename(String),
    SignOut,

    Menu,
    /// Lists a game's difficulties even if a run waits in it. `None` means the game on the screen.
    Difficulties(Option<GameId>),
    Choose(Entry),
    /// Starts or resumes a program's run.
    Start(GameId, Option<Kind>),
    /// A line of moves, which the game reads.
    Move(String, InputMethod),
    /// The move of a key in a game of turns.
    Step(Key, Action),
    /// Goes to a cell of the map, or flags it.
    Aim(Aim, Point),
    /// With the words that name a cell.
    Look(String),
    /// Asks for a part of the picture in words.
    Speak(Topic),
    Resign,
    /// Gives up the run that waits in a game.
    ResignIn(GameId),
    Again,
    Daily,
    /// With the lesson's number.
    Learn(Option<usize>),
    NextLesson,

    /// The move of a key in real time.
    Steer(Action),
    Pause,
    Unpause,
    AskToGiveUp,
    /// Answers the question whether to give up, or to start another run instead.
    Confirm(bool),

    /// Opens a room for battles, or joins the room with this code.
    Battle(String, Option<GameId>),
    /// The same for races. A class's student goes to their class's room.
    Race(String),
    JoinRoom(RoomCode),
    Room(RoomControl),
    RaceControl(RaceControl),
    Watch(String),
    /// Like `Watch`, but waits for a player who is absent or in no run.
    WatchOrWait(String),
    Replay(String),
    Review(String),
    /// Moves through a replay or a review.
    ControlReplay(ReplayControl),

    Join(JoinRequest),
    /// With the code of a room or of a seat, as it was typed.
    EnterCode(String),
    /// With the name of a class's activity, which may be empty.
    Play(String),
    /// Goes to the lobby of the class's tournament with this name.
    Lobby(String),
    Rules,
    ShowCode,
    Leave,

    Class,
    /// With an activity's name, which may be empty.
    Marks(String, PageRequest),
    /// With the words for the menu of games.
    Practice(String),
    PracticeAssignment(String),
}

impl Command {
    pub fn first_page(list: List) -> Self {
        Self::List(list, PageRequest::Number(1))
    }

    /// Reads a word that is a command on every screen. `line` is `typed`, tidied. At the name
    /// prompt only five words are commands, as any other may be a stored name.
    fn parse(typed: &str, line: &str, at_name_prompt: bool, open: Option<List>) -> Option<Self> {
        Some(match line.split_once(' ').unwrap_or((line, "")) {
            ("help", _) | ("?", "") => Self::Help,
            ("scores", rest) => Self::Scores(rest.into(), open),
            ("mode", rest) => Self::Mode(rest.into()),
            ("quit", "") => Self::Quit,
            ("join", rest) => RoomCode::parse(rest)
                .map_or_else(|| Self::Join(JoinRequest::typed(rest)), Self::JoinRoom),
            _ if at_name_prompt => return None,
            ("layout" | "keyboard", rest) => Self::Layout(rest.into()),
            ("menu", "") => Self::Menu,
            ("resign", "") => Self::Resign,
            ("resign", game) => Self::ResignIn(GameId::named(game)?),
            ("again", "") => Self::Again,
            ("new", "" | "game" | "run") => Self::Difficulties(None),
            ("new", game) => Self::Difficulties(Some(GameId::named(game)?)),
            ("key", "") => Self::ShowKey,
            ("name", _) => {
                let name = typed.trim().split_once(char::is_whitespace);
                Self::Rename(name.map_or("", |(_, name)| name).into())
            }
            ("logout", "") | ("log" | "sign", "out") => Self::SignOut,
            ("protect", rest @ ("" | "new")) => Self::Protect(rest == "new"),
            ("protect", rest) if rest.starts_with("ssh") => Self::ProtectSsh(typed.into()),
            ("play", rest) => Self::Play(rest.into()),
            ("class" | "homework", "") => Self::Class,
            ("marks" | "mark" | "grades", rest) => Self::Marks(rest.into(), PageRequest::Number(1)),
            ("practice" | "practise", rest) => Self::Practice(rest.into()),
            ("code", "") => Self::ShowCode,
            ("leave", "") => Self::Leave,
            ("battle", rest) => Self::Battle(rest.into(), None),
            ("race", rest) => Self::Race(rest.into()),
            ("me", rest) => Self::Me(rest.into()),
            ("who", rest) => Self::Who(rest.into()),
            ("watch", rest) => Self::Watch(rest.into()),
            ("learn", rest) => Self::Learn(learn::parse_number(rest)),
            ("daily", "") => Self::Daily,
            ("review", rest) => Self::Review(rest.into()),
            ("replay", rest) => Self::Replay(rest.into()),
            _ => return None,
        })
    }

    /// Whether the command leads to another screen, and so out of a room.
    fn leaves_room(&self) -> bool {
        matches!(
            self,
            Self::Menu
                | Self::Difficulties(_)
                | Self::Start(..)
                | Self::Daily
                | Self::Learn(_)
                | Self::Battle(..)
                | Self::Watch(_)
                | Self::WatchOrWait(_)
                | Self::Rename(_)
                | Self::Play(_)
                | Self::Lobby(_)
                | Self::Class
                | Self::Practice(_)
                | Self::PracticeAssignment(_)
        )
    }

    pub fn apply(self, state: &mut State) -> Result<Effect> {
        if self.leaves_room() {
            room::check_not_racing(state)?;
        }
        match self {
            Self::Help => Ok(help(state)),
            Self::Status => Ok(state.answer(Message::default())),
            Self::ShowScreen => {
                let answer = state.answer(Message::default());
                Ok(state.show_arrival(Ok(answer)))
            }
            Self::Mode(which) => preferences::set_mode(&which, state),
            Self::Layout(which) => preferences::set_layout(&which, state),
            Self::Quit => Ok(room::quit(state)),
            Self::Scores(words, open) => lists::scores(&words, open, state),
            Self::Who(words) => lists::practice_list(List::Who, &words, state),
            Self::Me(words) => lists::practice_list(List::Me, &words, state),
            Self::List(list, request) => lists::open(list, request, state),
            Self::ClosePage => {
                state.page = None;
                Ok(Effect::Redraw)
            }
            Self::Open(address) => navigate::open(address, state),

            Self::LogIn(request) => request.apply(state),
            Self::AnswerWelcome(typed) => line::answer_welcome(&typed, state),
            Self::EnterAsGuest => Ok(login::enter_as_guest(state)),
            Self::BackToName => Ok(login::back_to_name(state)),
            Self::Protect(anew) => protect::with_key(anew, state),
            Self::ProtectSsh(typed) => protect::with_ssh(&typed, state),
            Self::ShowKey => protect::show_key(state),
            Self::Rename(name) => account::rename(&name, state),
            Self::SignOut => account::sign_out(state),

            Self::Menu => menu::open(state),
            Self::Difficulties(game) => menu::difficulties(game, state),
            Self::Choose(entry) => menu::choose(entry, state),
            Self::Start(game, kind) => run::start_exactly(game, kind, state),
            Self::Move(line, method) => moves::play_line(&line, method, state),
            Self::Step(key, action) => moves::play_key(key, action, state),
            Self::Aim(aim, cell) => field::aim(aim, cell, state),
            Self::Look(words) => field::look(&words, state),
            Self::Speak(topic) => speech::answer(topic, state),
            Self::Resign => give_up::resign(None, state),
            Self::ResignIn(game) => give_up::resign(Some(game), state),
            Self::Again => menu::again(state),
            Self::Daily => daily::open(state),
            Self::Learn(number) => learn::open(number, state),
            Self::NextLesson => learn::next(state),

            Self::Steer(action) => Ok(steering::steer(action, state)),
            Self::Pause => Ok(steering::pause(state)),
            Self::Unpause => Ok(steering::unpause(state)),
            Self::AskToGiveUp if state.screen.real_time_run().is_none() => Ok(give_up::ask(state)),
            Self::AskToGiveUp => steering::ask_to_give_up(state),
            Self::Confirm(yes) => match state.question.take() {
                Some(question) => give_up::answer(question, yes, state),
                None => steering::confirm(yes, state),
            },

            Self::Battle(words, game) => battle::enter(&words, game, state),
            Self::Race(words) => race::enter(&words, state),
            Self::JoinRoom(code) => room::join(code, state),
            Self::Room(control) => control.apply(state),
            Self::RaceControl(control) => control.apply(state),
            Self::Watch(whom) => watch::watch(&whom, false, state),
            Self::WatchOrWait(whom) => watch::watch(&whom, true, state),
            Self::Replay(which) => watch::replay(&which, state),
            Self::Review(which) => review::open(&which, state),
            Self::ControlReplay(control) => watch::control(control, state),

            Self::EnterCode(typed) => line::enter_code(&typed, state),
            Self::Join(request) => request.apply(state),
            Self::Play(name) if state.role.member().is_some() => class::play(&name, state),
            Self::Play(_) => seat::play(state),
            Self::Lobby(name) => class::open_lobby(&name, state),
            Self::Rules => seat::rules(state),
            Self::ShowCode => seat::show_code(state),
            Self::Leave => seat::leave(state),

            Self::Class => class::open(state),
            Self::Marks(name, request) => class::marks(&name, request, state),
            Self::Practice(words) => class::practise(&words, state),
            Self::PracticeAssignment(name) => class::practise_assignment(&name, state),
        }
    }
}

fn help(state: &mut State) -> Effect {
    let texts = state.screen.kind_in_play().map(|kind| state.texts_of(kind));
    if let Some(texts) = texts.filter(|it| it.kind.is_race()) {
        return state.open(Page::race_help(texts));
    }
    state.open(match (state.role.student(), state.role.member()) {
        (Some(_), _) => Page::tournament_help(texts),
        (None, Some(_)) => Page::class_help(texts),
        (None, None) => Page::practice_help(texts),
    })
}
