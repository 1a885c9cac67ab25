//! `race`, and what a player can do in a room for races besides moving.

use super::words::turns_forward;
use super::{Command, Effect, ErrorCode, Result, State, room, seat};
use crate::games::{Difficulty, Kind, Strength};
use crate::hall::rooms::{RoomCode, RoomError};
use crate::hall::tournament::InputMethod;
use crate::screen::{Key, Message, quoted};
use crate::session::page::{Content, Page};
use crate::session::screen::{Phase, RaceRoom, Screen};

#[derive(Clone, Copy)]
pub enum RaceControl {
    Start,
    AddComputer(Strength),
    RemoveComputer,
    SetDifficulty(Difficulty),
    /// Shows every racer's lane.
    Lanes,
    /// Goes to the next page of the result, or with `false` to the one before.
    TurnPage(bool),
    PlayPaths,
}

/// `words` are a room's code, or the difficulty of a new room, or empty.
pub fn enter(words: &str, state: &mut State) -> Result<Effect> {
    let level = words.trim_end_matches("logic").trim_end();
    let (code, difficulty) = (RoomCode::parse(words), difficulty(level));
    if let Some(code) = code {
        return room::join(code, state);
    } else if difficulty.is_none() && !level.is_empty() {
        return ErrorCode::BadRequest.refuse(format!(
            "{} is no difficulty, and no room's code, which has {} letters and no vowel. Type it like: race beginner",
            quoted(words), RoomCode::LEN
        ));
    } else if state.race_room().is_some() {
        // A second `race` must not take the player away from their friends.
        let shown = if state.room_behind.is_some() {
            Command::Menu
        } else {
            Command::ShowScreen
        };
        let shown = shown.apply(state)?;
        let change = difficulty.map(|it| RaceControl::SetDifficulty(it).apply(state));
        return change.unwrap_or(Ok(shown));
    } else if state.role.member().is_some() {
        return enter_class_room(state);
    }
    let kind = Kind::race(difficulty.unwrap_or(Difficulty::Beginner));
    room::show(
        state.hall.rooms.open(state.role.require_player()?, kind),
        state,
    )
}

pub fn enter_class_room(state: &mut State) -> Result<Effect> {
    seat::check_no_clock("race", state)?;
    if state.mode.is_bot() {
        return ErrorCode::NotAllowed.refuse(seat::CLASS_RACE_BY_HAND);
    }
    let member = state.role.require_member()?;
    member.look_for_race();
    match member.handle.enter_race_room() {
        Err(RoomError::Unknown) => ErrorCode::UnknownRoom
            .refuse("Your class has no race just now. Your teacher starts those."),
        entered => room::show(entered, state),
    }
}

fn difficulty(word: &str) -> Option<Difficulty> {
    let numbered = || {
        Difficulty::ALL
            .get(word.parse::<usize>().ok()?.checked_sub(1)?)
            .copied()
    };
    Difficulty::named(word).or_else(numbered)
}

/// Reads a line of the room's screen.
pub fn parse(room: &RaceRoom, line: String, state: &State) -> Result<Command> {
    let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
    let phase = room.phase();
    let control = match (word, rest) {
        ("start" | "rematch", "") => RaceControl::Start,
        ("lanes", "") => RaceControl::Lanes,
        _ if phase == Phase::Racing => return Ok(Command::Move(line, InputMethod::Line)),
        ("", _)
            if state.mode.has_keys() && room.may_start_on_enter() && room.view.code.is_some() =>
        {
            RaceControl::Start
        }
        ("", _) => return Ok(Command::ShowScreen),
        _ if phase == Phase::Countdown => return too_early(),
        ("add" | "+", _) => RaceControl::AddComputer(strength(rest)?),
        ("remove" | "-", _) => RaceControl::RemoveComputer,
        ("paths", "") if phase == Phase::Over => RaceControl::PlayPaths,
        ("q" | "exit", "") => return Ok(Command::Menu),
        _ => match (
            Difficulty::named(&line),
            turns_forward(&line).filter(|_| phase == Phase::Over),
        ) {
            (Some(difficulty), _) => RaceControl::SetDifficulty(difficulty),
            (_, Some(forward)) => RaceControl::TurnPage(forward),
            _ => return no_move(room),
        },
    };
    Ok(Command::RaceControl(control))
}

/// Reads the words after `add`.
pub fn strength(words: &str) -> Result<Strength> {
    let mut words = words
        .split_whitespace()
        .filter(|it| !["a", "an", "computer", "cpu"].contains(it));
    let strength = words
        .next()
        .map_or(Some(Strength::default()), Strength::named);
    strength.ok_or_else(|| {
        ErrorCode::BadRequest.error("A computer is easy, medium or hard. Type it like: add easy")
    })
}

fn too_early<T>() -> Result<T> {
    ErrorCode::WrongState.refuse("Not yet! The race is about to start.")
}

/// Refuses a move from somebody who is not racing just now.
pub fn no_move<T>(room: &RaceRoom) -> Result<T> {
    ErrorCode::WrongState.refuse(match (room.phase(), room.view.code) {
        (Phase::Countdown, _) => return too_early(),
        (Phase::Racing, _) => "That came too late for this race.",
        (Phase::Watching, _) => "The others are still racing. You are in the next race.",
        (_, None) => "No race is under way. Your teacher starts the next.",
        (_, Some(_)) => "No race is under way. To begin one, type: start",
    })
}

impl RaceControl {
    /// The arrows may still be pressed as a run ends, so after a race they only turn pages.
    pub fn of_key(key: Key, room: &RaceRoom) -> Option<Self> {
        let level = room.view.kind.difficulty as usize;
        let set = |level: Option<usize>| Some(Self::SetDifficulty(*Difficulty::ALL.get(level?)?));
        match (key, room.phase()) {
            (Key::Left | Key::Right, Phase::Over) => Some(Self::TurnPage(key == Key::Right)),
            _ if room.is_under_way() || room.view.code.is_none() => None,
            (Key::Char('+' | '='), _) => Some(Self::AddComputer(Strength::default())),
            (Key::Char('-'), _) => Some(Self::RemoveComputer),
            (Key::Up, Phase::Gathering) => set(Some(level + 1)),
            (Key::Down, Phase::Gathering) => set(level.checked_sub(1)),
            _ => None,
        }
    }

    pub fn apply(self, state: &mut State) -> Result<Effect> {
        let Screen::Race(room) = &mut state.screen else {
            return ErrorCode::WrongState
                .refuse("You are in no room for races. To open one, type: race");
        };
        let text = match self {
            Self::Lanes => {
                // A line client is not woken for the others' moves, so its view may be old.
                room.refresh(state.mode.redraws(), state.now);
                let race = room
                    .race()
                    .ok_or_else(|| ErrorCode::WrongState.error("There has been no race yet."))?;
                let lanes = race
                    .by_place()
                    .into_iter()
                    .map(|it| it.lane.clone())
                    .collect();
                return Ok(state.open(Page::new(Content::Lanes(lanes))));
            }
            Self::TurnPage(forward) => {
                let page = if forward {
                    room.page + 1
                } else {
                    room.page.saturating_sub(1)
                };
                if page != room.page && page < room.pages() {
                    (room.page, room.paths_since) = (page, state.now);
                }
                return Command::ShowScreen.apply(state);
            }
            Self::PlayPaths => {
                room.paths_since = state.now;
                return Command::ShowScreen.apply(state);
            }
            _ if room.view.code.is_none() => {
                return ErrorCode::NotAllowed
                    .refuse("Your teacher runs this room, and starts its races.");
            }
            // Several people may type it at once.
            Self::Start if room.phase() == Phase::Countdown => {
                "Get ready! The race is about to start.".into()
            }
            _ if room.is_under_way() => {
                return ErrorCode::WrongState
                    .refuse("A race is under way. That has to wait until it is over.");
            }
            Self::Start => {
                room.handle.start(state.now);
                String::new()
            }
            Self::AddComputer(strength) => {
                room.handle
                    .add_computer(strength)
                    .map_err(|error| room::refusal(error, state.mode))?;
                format!("A computer has come in, at strength {}.", strength.name())
            }
            Self::RemoveComputer if room.handle.remove_computer() => "A computer has left.".into(),
            Self::RemoveComputer => {
                return ErrorCode::WrongState.refuse("There is no computer in the room.");
            }
            Self::SetDifficulty(difficulty) => {
                room.handle.set_difficulty(difficulty);
                format!("The next map's difficulty is {}.", difficulty.name())
            }
        };
        Ok(state.answer(Message::plain(text)))
    }
}
