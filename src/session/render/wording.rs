//! The sentences that both the grid and speech have.

use crate::hall::class::{ActivityKind, ActivityState, CardEntry, HomeworkMap, ReportCard};
use crate::screen::{Style, fitted};
use crate::session::role::{Member, SeatView};
use crate::session::screen::Welcome;
use crate::session::view::{MenuView, View};

const OTHER_WAYS: &str = "\
Press Enter alone to play as a guest, with no place on the leaderboard.
If your teacher gave you a code, type join and that code instead.
You can always type help, scores or quit.";
const NO_KEY: &str = "\
Press Enter alone to choose another name.
If you have lost the key, the host can give you a new one.";

pub const OPEN_NAME: &str = "\
Yours is an open name: anybody can type it, and play your runs.
To keep it to yourself, type: protect";

pub const KEY_ADVICE: &str = "\
Write it down now. The server keeps only a hash, and cannot show it again.
From now on your name asks for this key. Case and hyphens do not matter.

If somebody has seen it, type: protect new
If you lose it, the host can give you another.
To come in over SSH with a public key instead, type: protect ssh";

pub const CODE_ADVICE: &str = "\
Write it down, and keep it to yourself: whoever has it can play as you.
If you lose your connection, connect again and type join and this code.

Press Enter to go on.";

pub const LEAVING_ADVICE: &str = "\
Write it down if that is you:
with join and this code, you come back to your seat.

Anybody else: type your own code, or the class's.";

/// A greeting, what to type, and the other ways on.
pub fn welcome(welcome: &Welcome) -> (String, &'static str, &'static str) {
    match welcome {
        Welcome::Name => (
            "Welcome to Boomhall. Watch your step.".into(),
            "Type your name and press Enter.",
            OTHER_WAYS,
        ),
        Welcome::Key(name) => (
            format!("The name {name} is protected."),
            "Type its key and press Enter.",
            NO_KEY,
        ),
        Welcome::StudentName(_) => (
            "You are joining a tournament.".into(),
            "Type your full name, as your teacher knows it, and press Enter.",
            "Press Enter alone to go back.",
        ),
    }
}

pub fn menu_title(menu: &MenuView, view: &View<'_>) -> String {
    match (menu.game, view.name) {
        (Some(game), _) => format!("{}. Choose a difficulty.", game.about().title),
        (None, Some(name)) => format!("Hello, {name}. Choose a game."),
        (None, None) if view.member.is_some() => {
            "Practice, for no mark and on no leaderboard. Choose a game.".into()
        }
        (None, None) => "Hello, guest. Choose a game.".into(),
    }
}

pub fn course_offer(menu: &MenuView) -> Option<(String, Style)> {
    Some(match (menu.lessons.next(), menu.lessons.finished()) {
        _ if menu.is_newcomer => (
            "New here? For a course of a few minutes on Find the Way, type: learn".into(),
            Style::GREEN.bold(),
        ),
        (None, _) => return None,
        (_, 0) => (
            "For a course on Find the Way, type: learn".into(),
            Style::PLAIN,
        ),
        (Some(next), _) => (
            format!("You have not finished lesson {next} of the course. For that, type: learn"),
            Style::GREEN,
        ),
    })
}

pub fn round(seat: &SeatView) -> String {
    let headline = seat.status.headline;
    match seat.status.attempt {
        Some(attempt) if attempt.make_up > 0 => format!("Make-up, round {}", attempt.round),
        _ => format!("Round {} of {}", headline.round, headline.rounds),
    }
}

/// Which of a homework's maps this is.
pub fn homework_map(map: &HomeworkMap) -> String {
    let place = match map.map.checked_sub(map.maps) {
        Some(extra @ 1..) => format!("Extra map {extra}"),
        _ => format!("Map {} of {}", map.map, map.maps),
    };
    place + if map.penalty.is_some() { ", late" } else { "" }
}

/// What comes after a homework's map.
pub fn after_map(map: &HomeworkMap) -> String {
    match map.mark {
        Some(mark) => format!("Done! Mark: {mark:.2}"),
        None if map.is_last => "For your mark: class".into(),
        None if map.map >= map.maps => "An extra map: play".into(),
        None => "The next map: play".into(),
    }
}

/// The parts of a student's list of activities, in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Open,
    Coming,
    Over,
}

pub fn section(entry: &CardEntry) -> Section {
    match entry.state {
        ActivityState::Open | ActivityState::Late => Section::Open,
        ActivityState::Upcoming => Section::Coming,
        _ => Section::Over,
    }
}

pub fn activities_in_order(card: &ReportCard) -> Vec<&CardEntry> {
    // What can be played comes first, and of what is over, the latest.
    let (mut listed, over): (Vec<_>, Vec<_>) = card
        .entries
        .iter()
        .partition(|it| section(it) != Section::Over);
    listed.sort_by_key(|it| section(it));
    listed.extend(over.into_iter().rev());
    listed
}

/// How an activity stands for the student.
pub fn activity(entry: &CardEntry) -> (String, Style) {
    let (progress, when) = (&entry.progress, &entry.when);
    match entry.state {
        ActivityState::Open => (format!("{progress}, {when}"), Style::GREEN),
        ActivityState::Late => (format!("late, {progress}, {when}"), Style::YELLOW),
        ActivityState::Upcoming => (when.clone(), Style::PLAIN),
        ActivityState::Excused => ("excused".into(), Style::PLAIN),
        _ if when.is_empty() => (progress.clone(), Style::PLAIN),
        _ => (format!("{progress}, {when}"), Style::PLAIN),
    }
}

/// What a student could do next.
pub fn class_advice(card: &ReportCard, member: &Member) -> String {
    let open = Vec::from_iter(card.entries.iter().filter(|it| it.state.can_be_played()));
    let by_hand = Vec::from_iter(open.iter().filter(|it| it.kind != ActivityKind::Solver));
    let is_new = member.status.profile.lessons.finished() == 0
        && card.entries.iter().all(|it| it.score.is_none());
    match by_hand[..] {
        _ if member.race_room.is_some() => {
            "Your teacher has a room for races open. To go there, type: race".into()
        }
        [_] if is_new => "To begin, type: play    New to the game? First type: learn".into(),
        [_] => "To go on, type: play".into(),
        [first, ..] => format!(
            "To choose, type play and a name, like: play {}",
            fitted(&first.name, 30)
        ),
        [] if !open.is_empty() => {
            "Your program plays this one. To see it at work, type: watch".into()
        }
        [] if is_new => "For a short course on Find the Way, type: learn".into(),
        [] => "Nothing is open. To keep in form, type: practice".into(),
    }
}
