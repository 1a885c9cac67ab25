//! What each screen offers to a player with a mouse or a finger.

use std::borrow::Cow;

use serde::Serialize;

use self::Shortcut::{Key, Line, Start};
use crate::games::{Difficulty, Review, Strength, World};
use crate::hall::tournament::InputMethod;
use crate::screen::capitalised;
use crate::session::command::{Command, JoinRequest, RaceControl, RoomControl};
use crate::session::page::PageRequest;
use crate::session::role::{Member, Playable};
use crate::session::screen::{Phase, RaceRoom, ReplayControl, Screen, Welcome};
use crate::session::state::State;

pub struct Choice {
    pub label: Cow<'static, str>,
    pub shortcut: Shortcut,
    /// The question to ask before it is done.
    pub asks: Option<&'static str>,
    pub(in crate::session) command: Command,
}

/// How the same choice is made at a keyboard.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shortcut {
    Line(Cow<'static, str>),
    /// By the browser's name for it.
    Key(&'static str),
    /// The start of a line, which the player has to finish.
    Start(&'static str),
}

impl Choice {
    /// Screens share labels, such as "Give up" with and without a question, so a click that comes
    /// late must match the shortcut too.
    pub fn id(&self) -> String {
        match &self.shortcut {
            Line(text) => format!("{}/{text}", self.label),
            Key(text) | Start(text) => format!("{}/{text}", self.label),
        }
    }
}

const fn choice(label: &'static str, shortcut: Shortcut, command: Command) -> Choice {
    Choice {
        label: Cow::Borrowed(label),
        shortcut,
        asks: None,
        command,
    }
}

const fn line(text: &'static str) -> Shortcut {
    Line(Cow::Borrowed(text))
}

const HELP: Choice = choice("Help", line("help"), Command::Help);
const MENU: Choice = choice("Menu", line("menu"), Command::Menu);
const OPEN_SCORES: Command = Command::Scores(String::new(), None);
const SCORES: Choice = choice("Scores", line("scores"), OPEN_SCORES);
const LEARN: Choice = choice("Learn", line("learn"), Command::Learn(None));
const DAILY: Choice = choice("Daily map", line("daily"), Command::Daily);
const RACE: Choice = choice("Race", line("race"), Command::Race(String::new()));
const REVIEW: Choice = choice("Review", line("review"), Command::Review(String::new()));
const LEAVE_SEAT: Choice = choice("Leave", line("leave"), Command::Leave);
const CLASS: Choice = choice("My class", line("class"), Command::Class);
const PLAY: Command = Command::Play(String::new());
const LEAVE_TO_MENU: Choice = choice("Leave", line("menu"), Command::Menu);

pub fn choices(state: &State) -> Vec<Choice> {
    if let Some(page) = &state.page {
        let close = if page.is_secret() { "Hide it" } else { "Back" };
        let mut choices = vec![choice(close, Key("Enter"), Command::ClosePage)];
        for (label, word, forward) in [("Previous", "previous", false), ("Next", "next", true)] {
            if let Some((list, to)) = page.turned(forward) {
                choices.push(choice(label, line(word), Command::List(list, to)));
            }
        }
        return choices;
    } else if state.controls.asks_to_give_up {
        return vec![
            choice("Go on", Key("n"), Command::Confirm(false)),
            choice("Yes", Key("y"), Command::Confirm(true)),
        ];
    } else if state.question.is_some() {
        return vec![
            choice("Go on", line("no"), Command::Confirm(false)),
            choice("Yes", line("yes"), Command::Confirm(true)),
        ];
    }
    let member = state.role.member();
    let room = |label, key, control| choice(label, key, Command::Room(control));
    let replay = |label, key, control| choice(label, Key(key), Command::ControlReplay(control));
    match &state.screen {
        Screen::Welcome(Welcome::Name) => {
            let guest = choice("Play as a guest", line(""), Command::EnterAsGuest);
            let join = Command::Join(JoinRequest::typed(""));
            let join = choice("Join with a code", Start("join "), join);
            vec![guest, join, SCORES, HELP]
        }
        Screen::Welcome(_) => vec![choice("Back", line(""), Command::BackToName)],
        Screen::ChooseDifficulty(menu) => {
            let entries = menu.entries(state.mode).into_iter().map(|entry| {
                let typed = entry.typed(state.mode);
                Choice {
                    label: capitalised(&typed).into(),
                    ..choice("", Line(typed.into()), Command::Choose(entry))
                }
            });
            let others = match menu.game {
                None if member.is_some() => vec![LEARN, CLASS, HELP],
                None => {
                    let battle = || Command::Battle(String::new(), None);
                    let open = choice("Battle", line("battle"), battle());
                    let join = choice("Join a room", Start("battle "), battle());
                    vec![LEARN, DAILY, RACE, open, join, SCORES, HELP]
                }
                Some(_) => vec![choice("Back", line("menu"), Command::Menu)],
            };
            entries.chain(others).collect()
        }
        Screen::Playing(_) => in_run(state),
        Screen::Ended(_) if state.role.student().is_some() => {
            vec![choice("Standings", line("menu"), Command::Menu), LEAVE_SEAT]
        }
        Screen::Ended(ended) if member.is_some() => {
            let onward = match member.and_then(Member::homework) {
                Some(map) => (!map.is_last).then_some(choice("Next map", line("play"), PLAY)),
                None => Some(choice("Again", line("again"), Command::Again)),
            };
            let review = Review::covers(ended.run.kind).then_some(REVIEW);
            [onward, review, Some(CLASS), Some(LEAVE_SEAT)]
                .into_iter()
                .flatten()
                .collect()
        }
        Screen::Class => member.map_or(Vec::new(), in_class),
        Screen::Ended(ended) if ended.run.kind.is_daily() => {
            let share = choice("Share", line("daily"), Command::Daily);
            let share = state.role.name().map(|_| share);
            share.into_iter().chain([MENU, SCORES]).collect()
        }
        Screen::Learning(lesson) => {
            let next = |label| choice(label, line("next"), Command::NextLesson);
            let again = choice("Start again", line("again"), Command::Again);
            match lesson.outcome() {
                Some(_) => vec![next("Go on"), again, MENU],
                None => vec![hint(), again, next("Skip"), MENU],
            }
        }
        Screen::Reviewing(_) => vec![
            replay("Previous", "ArrowLeft", ReplayControl::Step(false)),
            replay("Next", "ArrowRight", ReplayControl::Step(true)),
            MENU,
        ],
        Screen::Ended(ended) => {
            let again = choice("Again", line("again"), Command::Again);
            let replay = choice("Replay", line("replay"), Command::Replay(String::new()));
            let review = Review::covers(ended.run.kind).then_some(REVIEW);
            [again, MENU, SCORES, replay]
                .into_iter()
                .chain(review)
                .collect()
        }
        Screen::Race(room) => in_race_room(room),
        Screen::Room(_) if state.is_steering() => {
            vec![choice("Leave", Key("q"), Command::AskToGiveUp)]
        }
        Screen::Room(it) if it.view.may_start => vec![
            room("Start", line(""), RoomControl::Start),
            room("Add a computer", Key("+"), RoomControl::AddComputer),
            room("Take one away", Key("-"), RoomControl::RemoveComputer),
            room("Harder", Key("ArrowUp"), RoomControl::Harder),
            room("Easier", Key("ArrowDown"), RoomControl::Easier),
            LEAVE_TO_MENU,
        ],
        Screen::Room(_) | Screen::Watching(_) => vec![LEAVE_TO_MENU],
        Screen::Replaying(_) => vec![
            replay("Play or pause", " ", ReplayControl::PlayOrPause),
            replay("Step back", "ArrowLeft", ReplayControl::Step(false)),
            replay("Step", "ArrowRight", ReplayControl::Step(true)),
            replay("Slower", "-", ReplayControl::Slower),
            replay("Faster", "+", ReplayControl::Faster),
            replay("End", "End", ReplayControl::Seek(usize::MAX)),
            MENU,
        ],
        Screen::Lobby => {
            let can_play = state.role.seat().is_some_and(|seat| seat.can_play());
            let play = can_play.then_some(choice("Play", line("play"), PLAY));
            let rules = choice("Rules", line("rules"), Command::Rules);
            let has_started = state
                .role
                .seat()
                .is_some_and(|it| it.status.headline.round > 0);
            let waiting = [Some(LEARN), has_started.then_some(REVIEW)]
                .into_iter()
                .flatten();
            let choices = play.into_iter().chain([rules, SCORES, HELP, LEAVE_SEAT]);
            choices
                .chain(waiting.filter(|_| !can_play))
                .chain(member.map(|_| CLASS))
                .collect()
        }
    }
}

fn in_class(member: &Member) -> Vec<Choice> {
    let is_for_program = |it: &&Playable| it.is_for_programs && it.round.is_none();
    let open = member
        .known
        .iter()
        .filter(|it| !is_for_program(it))
        .map(|it| Choice {
            label: format!("Play {}", it.name).into(),
            ..choice(
                "",
                Line(format!("play {}", it.name).into()),
                Command::Play(it.name.to_lowercase()),
            )
        });
    let watch = member.status.solver_assignments().next();
    let watch = watch.map(|_| {
        choice(
            "Watch my program",
            line("watch"),
            Command::Watch(String::new()),
        )
    });
    let marks = choice(
        "Marks",
        line("marks"),
        Command::Marks(String::new(), PageRequest::Number(1)),
    );
    let practice = choice(
        "Practice",
        line("practice"),
        Command::Practice(String::new()),
    );
    let runs = choice("My runs", line("me"), Command::Me(String::new()));
    open.chain(member.race_room.map(|_| RACE))
        .chain(watch)
        .chain([marks, practice, LEARN, runs, HELP, LEAVE_SEAT])
        .collect()
}

fn in_race_room(room: &RaceRoom) -> Vec<Choice> {
    let control = |label, text, control| choice(label, line(text), Command::RaceControl(control));
    let mut choices = Vec::new();
    if room.run().is_some() {
        let resign = Choice {
            asks: Some("Give up this race?"),
            ..choice("Give up", line("resign"), Command::Resign)
        };
        return vec![
            HELP,
            control("All lanes", "lanes", RaceControl::Lanes),
            resign,
            hint(),
        ];
    } else if !room.is_under_way() && room.view.code.is_some() {
        let next =
            Difficulty::ALL[(room.view.kind.difficulty as usize + 1) % Difficulty::ALL.len()];
        choices.extend([
            control("Start", "start", RaceControl::Start),
            control(
                "Add a computer",
                "add",
                RaceControl::AddComputer(Strength::default()),
            ),
            control("Take one away", "remove", RaceControl::RemoveComputer),
            control(
                "Another difficulty",
                next.name(),
                RaceControl::SetDifficulty(next),
            ),
        ]);
    }
    if room.phase() == Phase::Over {
        choices.extend(room.own_result().map(|_| REVIEW));
        if room.pages() > 1 {
            choices.extend([
                control("Previous", "back", RaceControl::TurnPage(false)),
                control("Next", "next", RaceControl::TurnPage(true)),
            ]);
        }
    }
    choices.into_iter().chain([HELP, LEAVE_TO_MENU]).collect()
}

fn in_run(state: &State) -> Vec<Choice> {
    let may_pause = state.role.may_pause();
    if state.is_steering() {
        let pause = may_pause.then_some(choice("Pause", Key("p"), Command::Pause));
        let give_up = choice("Give up", Key("q"), Command::AskToGiveUp);
        return pause.into_iter().chain([give_up]).collect();
    }
    let resign = Choice {
        asks: Some("Give up this run? It ends with the points that it has."),
        ..choice("Give up", line("resign"), Command::Resign)
    };
    let has_hints = (state.screen.kind()).is_some_and(|kind| kind.about().has_hints);
    let mut choices = if state.role.student().is_some() {
        vec![HELP, SCORES, resign]
    } else if !may_pause {
        vec![HELP, CLASS, resign]
    } else if state.controls.is_at_title {
        vec![choice("Start", line(""), Command::Unpause), HELP, MENU]
    } else if state.is_still() {
        let go_on = choice("Go on", line(""), Command::Unpause);
        vec![go_on, HELP, MENU, resign]
    } else {
        vec![HELP, MENU, resign]
    };
    // A hint costs points, so its button is not where a double click on Play or Again would land.
    choices.extend(has_hints.then(hint));
    choices
}

fn hint() -> Choice {
    choice(
        "Hint",
        line("hint"),
        Command::Move("hint".into(), InputMethod::Line),
    )
}
