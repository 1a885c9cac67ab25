//! What a student can do in their class.

use super::{Command, Effect, ErrorCode, Result, State, menu, seat};
use crate::games::{Difficulty, GameId};
use crate::hall::class::{Begun, HomeworkError, HomeworkMap, Offer, OfferKind};
use crate::screen::{Message, fitted, quoted};
use crate::session::error::CommandError;
use crate::session::page::{List, PageRequest};
use crate::session::role::{Member, Playable};
use crate::session::screen::{Menu, Screen};
use crate::store::HomeworkId;

/// How much of an activity's name a message has room for.
const NAME_COLS: usize = 24;

/// Reads a line of the class's page, or of a homework's end screen.
pub fn parse(line: &str, member: &Member) -> Result<Command> {
    let first = line.split(' ').next().unwrap_or_default();
    match line {
        "" => Ok(Command::Class),
        "rules" => Ok(Command::Help),
        "next" if member.homework().is_some() => Ok(Command::Play(String::new())),
        _ if member.can_play(line) => Ok(Command::Play(line.into())),
        _ if GameId::named(first).is_some() || Difficulty::named(first).is_some() => {
            Ok(Command::Practice(line.into()))
        }
        _ => {
            let whose = seat::whose(&member.label());
            ErrorCode::WrongState.refuse(format!(
                "Type play, marks, practice, learn or help.\n{whose}"
            ))
        }
    }
}

/// Shows the class's page, once every result is on it.
pub fn open(state: &mut State) -> Result<Effect> {
    let counted = state
        .role
        .require_member()?
        .handle
        .results_counted(state.now);
    Ok(Effect::wait(counted, |(), state| {
        state.role.require_member()?.look_around(state.now);
        Ok(state.show(Screen::Class, Message::default()))
    }))
}

/// Opens the marks, or how one of them came about.
pub fn marks(name: &str, request: PageRequest, state: &mut State) -> Result<Effect> {
    let (counted, name) = (
        state
            .role
            .require_member()?
            .handle
            .results_counted(state.now),
        name.to_owned(),
    );
    Ok(Effect::wait(counted, move |(), state| {
        let entry = (!name.is_empty())
            .then(|| find(&name, state.role.require_member()?))
            .transpose()?;
        Command::List(List::Marks(entry.map(|(index, _)| index)), request).apply(state)
    }))
}

/// The place and the whole name of the activity that a name, or the start of one, means.
fn find(typed: &str, member: &Member) -> Result<(usize, String)> {
    let names = Vec::from_iter(
        member
            .handle
            .report_card(None)
            .entries
            .into_iter()
            .map(|it| it.name),
    );
    let (all, typed) = (
        || names.iter().cloned().enumerate(),
        typed.trim_matches(['"', '\'']),
    );
    let starts =
        |(_, name): &(usize, String)| name.to_lowercase().starts_with(typed.trim_end_matches('.'));
    match (
        all().find(|(_, name)| name.to_lowercase() == typed),
        &Vec::from_iter(all().filter(starts))[..],
    ) {
        (Some(whole), _) => Ok(whole),
        (None, [only]) => Ok(only.clone()),
        (None, []) => ErrorCode::UnknownActivity.refuse(format!(
            "Your class has no activity {}. For its list, type: class",
            quoted(typed)
        )),
        (None, _) => ErrorCode::UnknownActivity.refuse(format!(
            "Several names begin with {}. Type the whole name.",
            quoted(typed)
        )),
    }
}

/// With no name, goes on with the activity on the screen, or else with the only one that is open.
pub fn play(typed: &str, state: &mut State) -> Result<Effect> {
    let (is_playing, is_bot, now) = (state.playing().is_some(), state.mode.is_bot(), state.now);
    let member = state.role.require_member()?;
    let offers = member.look_around(now);
    let is_in_tournament = (member.student.as_ref())
        .is_some_and(|it| it.seat.status.attempt.is_some() || !it.seat.status.headline.is_final());
    let on_screen = member.homework().cloned();
    let name = match &on_screen {
        _ if !typed.is_empty() => find(typed, member)?.1,
        _ if is_in_tournament => return seat::play(state),
        Some(map)
            if is_playing || map.is_for_programs || offers.iter().any(|it| it.name == map.name) =>
        {
            map.name.clone()
        }
        _ => match (only_offer(&offers, is_bot)?, &on_screen) {
            (Some(name), _) => name,
            (None, Some(map)) => map.name.clone(),
            (None, None) if member.student.is_some() => return seat::play(state),
            (None, None) => {
                return ErrorCode::NoAttempt
                    .refuse("Nothing is open just now. To practise, type: practice");
            }
        },
    };
    if let Some(id) = member.status.homework_named(&name) {
        // A program that practises must not slip into a submission.
        let practice =
            typed.is_empty() && on_screen.is_some_and(|map| map.homework == id && map.is_practice);
        return play_homework(id, name, practice, state);
    }
    let lobby = open_lobby(&name, state)?;
    match state.role.seat().is_some_and(|seat| seat.can_play()) {
        true => seat::play(state),
        false => Ok(lobby),
    }
}

/// A student who is in that tournament's run stays there.
pub fn open_lobby(name: &str, state: &mut State) -> Result<Effect> {
    let (now, is_playing) = (state.now, state.playing().is_some());
    let member = state.role.require_member()?;
    let is_open = member.look_around(now).iter().any(|it| it.name == name);
    let seat = (member.handle.seat_in(name))
        .filter(|seat| is_open || !seat.status(now).headline.is_final());
    let over = || {
        ErrorCode::NoAttempt.error(format!(
            "That tournament is over. For your mark, type: marks {name}"
        ))
    };
    match member
        .student
        .as_ref()
        .filter(|it| it.seat.tournament == name)
    {
        Some(student) if is_playing && student.seat.can_play() => return Ok(Effect::Redraw),
        Some(_) => {}
        None => member.enter_tournament(seat.ok_or_else(over)?, now),
    }
    Ok(state.show(Screen::Lobby, Message::default()))
}

/// Prefers what this client can play now to what it cannot, whose refusal then says why.
fn only_offer(offers: &[Offer], is_bot: bool) -> Result<Option<String>> {
    let rank = |offer: &Offer| match (Playable::of(offer), &offer.kind) {
        (Some(it), OfferKind::Tournament(..)) if it.is_for_programs || !is_bot => 0,
        (Some(it), _) if it.is_for_programs == is_bot => 0,
        (None, _) => 1,
        (Some(_), _) => 2,
    };
    let best = offers.iter().map(rank).min();
    match &Vec::from_iter(offers.iter().filter(|it| Some(rank(it)) == best))[..] {
        [] => Ok(None),
        [only] => Ok(Some(only.name.clone())),
        several => {
            let mut names =
                Vec::from_iter(several.iter().take(3).map(|it| fitted(&it.name, NAME_COLS)));
            names.extend((several.len() > 3).then(|| "more".into()));
            let (first, all) = (&names[0], names.join(", "));
            ErrorCode::ActivityRequired.refuse(format!(
                "Several are open: {all}. Choose one, like: play {first}"
            ))
        }
    }
}

/// A program's free pass over a solver assignment's maps.
pub fn practise_assignment(typed: &str, state: &mut State) -> Result<Effect> {
    let member = state.role.require_member()?;
    let name = match member.homework().filter(|map| map.is_for_programs) {
        _ if !typed.is_empty() => find(typed, member)?.1,
        Some(map) => map.name.clone(),
        None => {
            let latest = member
                .status
                .solver_assignments()
                .next()
                .map(|(_, name)| name.to_owned());
            latest.ok_or_else(|| {
                ErrorCode::NoAttempt.error("No assignment for programs has opened.")
            })?
        }
    };
    let id = member.status.homework_named(&name);
    play_homework(
        id.ok_or_else(|| refusal(HomeworkError::ForPeople, &name))?,
        name,
        true,
        state,
    )
}

fn play_homework(
    id: HomeworkId,
    name: String,
    practice: bool,
    state: &mut State,
) -> Result<Effect> {
    let (has_ended, is_bot, now) = (
        matches!(state.screen, Screen::Ended(_)),
        state.mode.is_bot(),
        state.now,
    );
    let is_playing = state.playing().is_some();
    let member = state.role.require_member()?;
    match member
        .homework()
        .filter(|map| (map.homework, map.is_practice) == (id, practice))
    {
        Some(_) if is_playing => return Ok(state.answer(Message::default())),
        // A program that plays until it is refused then makes one submission, and not all of them.
        Some(map) if has_ended && map.is_for_programs && map.is_last => {
            return ErrorCode::NoAttempt.refuse(
                "That was the last map of this pass. For another, send class, and then play.",
            );
        }
        _ => {}
    }
    let (run, resumed) = match member.handle.play_homework(id, practice, is_bot, now) {
        Ok(Begun::Run { run, resumed }) => (run, resumed),
        Ok(Begun::After(run)) => {
            return Ok(Effect::wait(run.committed(), move |(), state| {
                play_homework(id, name, practice, state)
            }));
        }
        Err(error) => return Err(refusal(error, &name)),
    };
    member.student = None;
    member.refresh(now);
    let message = opening(
        state.role.member().and_then(Member::homework),
        resumed,
        &state.texts_of(run.kind).opening(),
    );
    Ok(state.show(Screen::playing(run, resumed), message))
}

fn opening(map: Option<&HomeworkMap>, resumed: bool, usual: &str) -> Message {
    let lead = if resumed { "Resumed. " } else { "" };
    match map
        .and_then(|map| map.penalty)
        .filter(|&penalty| penalty > 0.0)
    {
        Some(penalty) => Message::warning(format!(
            "{lead}It is past the due time: with a move now, this map loses {penalty}% of its score."
        )),
        None if resumed => {
            Message::good("Resumed your unfinished map. To leave it for later, type: class")
        }
        None => Message::plain(usual),
    }
}

fn refusal(error: HomeworkError, name: &str) -> CommandError {
    let name = fitted(name, NAME_COLS);
    match error {
        HomeworkError::Gone => ErrorCode::UnknownActivity.error(format!("{name} has been deleted.")),
        HomeworkError::NotOpen(opens) => ErrorCode::NoAttempt.error(format!("{name} opens {opens}.")),
        HomeworkError::Closed(closed) => ErrorCode::NoAttempt.error(format!("{name} closed {closed}. Your teacher can give you more time.")),
        HomeworkError::Excused => ErrorCode::NoAttempt.error(format!("You are excused from {name}.")),
        HomeworkError::Done => ErrorCode::NoAttempt.error(format!("You have played all of {name}. For your mark, type: marks {name}")),
        HomeworkError::ForPrograms => {
            ErrorCode::NotAllowed.error(format!("{name} is for your program. Start that with your code, as the handout says. To see it at work, type: watch"))
        }
        HomeworkError::ForPeople => ErrorCode::NotAllowed.error(format!("{name} is played by hand, so mode json is closed for it.")),
    }
}

/// Opens the menu of games, or with words starts the run that they name there.
pub fn practise(words: &str, state: &mut State) -> Result<Effect> {
    if state.role.player().is_some() {
        return Command::Menu.apply(state);
    }
    state.role.require_member()?;
    seat::check_no_clock("practice", state)?;
    let chosen = (!words.is_empty())
        .then(|| menu::parse(&Menu::new(None), words, state))
        .transpose()?;
    let shown = state.show(Screen::menu(None), Message::default());
    chosen.map_or(Ok(shown), |command| command.apply(state))
}
