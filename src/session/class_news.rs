//! Shows a class's student what has opened, and takes them out of what has closed.

use super::news;
use super::role::{Member, Playable, Role, SeatView};
use super::screen::Screen;
use super::state::{Effect, Reply, State};
use crate::hall::class::{Offer, OfferKind};
use crate::hall::{ControlMessage, RunState};
use crate::screen::Message;

/// Looks at the class again, and then at the tournament or the program that the screen shows.
pub fn on_change(state: &mut State) -> Effect {
    let Role::Member(member) = &mut state.role else {
        return Effect::Nothing;
    };
    let known = std::mem::take(&mut member.known);
    let mut offers = member.look_around(state.now);
    offers.retain(|offer| Playable::of(offer).is_some_and(|it| !known.contains(&it)));
    let has_race_news = member.has_race_news();
    if let Some(effect) = leave_what_closed(state).or_else(|| announce(offers, state)) {
        // One wake-up has one answer, so the call to a race needs another.
        if has_race_news {
            state.connection.mailbox().mark_changed();
        }
        return effect;
    } else if let Some(effect) = call_to_race(state) {
        return effect;
    }
    match news::on_mail(ControlMessage::Changed, state) {
        Effect::Nothing if matches!(state.screen, Screen::Class) => Effect::Redraw,
        effect => effect,
    }
}

fn leave_what_closed(state: &mut State) -> Option<Effect> {
    let member = state.role.member()?;
    let text = match (&member.student, &state.screen) {
        (Some(student), _) if student.seat.status.is_deleted => {
            "Your teacher has deleted that tournament.".into()
        }
        (None, Screen::Playing(_)) if member.status.task.is_none() => {
            "Your teacher has deleted that homework.".into()
        }
        // A program learns of the end from the answer to its next move.
        (None, Screen::Playing(playing)) if member.homework().is_some() && !state.mode.is_bot() => {
            let Some(status) = playing.run.visible(RunState::status) else {
                let then =
                    |(), state: &mut State| Ok(leave_what_closed(state).unwrap_or(Effect::Redraw));
                return Some(Effect::wait(playing.run.committed(), then));
            };
            format!(
                "Time is up, and your map has ended where it stood. Points: {}",
                status.outcome?.points
            )
        }
        _ => return None,
    };
    state.page.take_if(|page| !page.is_secret());
    state.go(Screen::Class);
    state.message = Message::warning(text);
    Some(Effect::Show(Reply::News { with_screen: false }))
}

/// A room for races that has just opened takes the student in, unless they are in a run.
fn call_to_race(state: &mut State) -> Option<Effect> {
    let is_busy =
        state.playing().is_some() || state.role.seat().is_some_and(SeatView::has_deadline);
    let Role::Member(member) = &mut state.role else {
        return None;
    };
    if !member.look_for_race() || state.mode.is_bot() {
        return None;
    }
    let news = "Your teacher has opened a room for races.";
    match (!is_busy).then(|| member.handle.enter_race_room()) {
        Some(Ok(handle)) => {
            state.page.take_if(|page| !page.is_secret());
            state.go(state.screen_of_room(handle));
            state.message = Message::warning(news);
            Some(Effect::Show(Reply::News { with_screen: true }))
        }
        Some(Err(_)) | None => Some(state.notify(format!("{news} To go there, type: race"))),
    }
}

/// A round takes the student to its lobby, unless they are in a run. Its clock is running, so it
/// also takes them out of a race, which is not marked.
fn announce(new: Vec<Offer>, state: &mut State) -> Option<Effect> {
    let is_in_run =
        state.playing().is_some() || state.role.seat().is_some_and(|seat| seat.can_play());
    let is_racing = state.is_racing();
    let Role::Member(member) = &mut state.role else {
        return None;
    };
    let offer = new
        .into_iter()
        .find(|offer| is_worth_telling(offer, member, state.mode.is_bot()))?;
    let name = offer.name;
    let (seat, attempt) = match offer.kind {
        OfferKind::Tournament(seat, status) => (seat, status.attempt?),
        OfferKind::Homework {
            is_for_programs: true,
        } => return Some(state.notify(format!("{name} is open, for your program."))),
        OfferKind::Homework { .. } => {
            return Some(state.notify(format!("{name} is open. Type: play {name}")));
        }
    };
    let news = match attempt.make_up {
        0 => format!("Round {} of {name} is open.", attempt.round),
        _ => format!("You have a make-up for round {} of {name}.", attempt.round),
    };
    if is_racing && attempt.make_up > 0 {
        return Some(state.notify(format!("{news} After the race, type: play {name}")));
    } else if is_in_run {
        let how = match state.is_steering() && state.role.may_pause() {
            true => state.keyboard().name_keys("Press {p}, and then type"),
            false => "Type".into(),
        };
        return Some(state.notify(format!("{news} This run can wait. {how}: play {name}")));
    }
    member.enter_tournament(seat, state.now);
    state.page.take_if(|page| !page.is_secret());
    state.go(Screen::Lobby);
    state.message = Message::warning(format!("{news} Type play to begin."));
    Some(Effect::Show(Reply::News { with_screen: false }))
}

/// The tournament on the screen tells its own news, and a solver is not interrupted.
fn is_worth_telling(offer: &Offer, member: &Member, is_bot: bool) -> bool {
    let seat = member.student.as_ref().map(|student| &student.seat);
    match &offer.kind {
        OfferKind::Tournament(..) if seat.is_some_and(|seat| seat.tournament == offer.name) => {
            false
        }
        OfferKind::Tournament(seat, _) => {
            !is_bot || seat.allows_bots() && member.homework().is_none()
        }
        OfferKind::Homework { .. } => !is_bot && seat.is_none(),
    }
}
