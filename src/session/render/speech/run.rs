//! The screens that have a picture: a run, its end, a lesson, a review, a replay and watching.

use super::prose;
use crate::games::{GameId, Kind, Lesson, Playback, Review, Topic, World};
use crate::hall::SERIES;
use crate::session::render::wording;
use crate::session::screen::Reviewing;
use crate::session::view::{Picture, RunResult, ScreenView, View};

fn say(world: &dyn World, topic: Topic) -> String {
    world.speak(topic).unwrap_or_default()
}

fn title(kind: Kind) -> String {
    let [_, difficulty, variant] = kind.names();
    format!("{}, {difficulty} {variant}.", kind.about().title)
}

/// The view's message, with any cell of Find the Way written out.
pub fn message(view: &View<'_>) -> String {
    let has_cells = view.picture.is_some_and(|it| it.kind.game == GameId::MAIN)
        || matches!(view.screen, ScreenView::Reviewing(_));
    match has_cells {
        true => prose::spell_cells(&view.message.text),
        false => view.message.text.clone(),
    }
}

fn caption(view: &View<'_>) -> String {
    view.caption
        .as_ref()
        .map_or(String::new(), |it| it.text.clone())
}

/// A watched game has moved on.
pub fn frame(view: &View<'_>) -> Vec<String> {
    let is_live = matches!(view.screen, ScreenView::Watching(watching) if watching.is_live);
    let picture = view.picture.filter(|_| is_live);
    vec![picture.map_or_else(|| caption(view), |it| say(it.world, Topic::Place))]
}

pub fn speak(view: &View<'_>, message: String) -> Vec<String> {
    if let ScreenView::Reviewing(reviewing) = &view.screen {
        return review(reviewing, message);
    }
    let Some(Picture { kind, world }) = view.picture else {
        let is_paused = view.seat.is_some_and(|seat| seat.is_paused());
        let pause = "Your run is paused until the host lets the round go on.";
        return vec![
            message,
            if is_paused {
                pause.into()
            } else {
                caption(view)
            },
        ];
    };
    let (place, status) = (say(world, Topic::Place), say(world, Topic::Status));
    match &view.screen {
        ScreenView::Ended(result) if view.has_arrived => {
            vec![
                message,
                ending(view, result, kind, world),
                status,
                way_on(view, result, kind),
            ]
        }
        ScreenView::Ended(result) => vec![ending(view, result, kind, world)],
        ScreenView::Learning(lesson) => {
            let title = format!(
                "Lesson {} of {}: {}.",
                lesson.number,
                Lesson::COUNT,
                lesson.title()
            );
            vec![
                title,
                lesson.spoken_text().into(),
                format!("{place} {status}"),
                message,
            ]
        }
        ScreenView::Replaying(player) => {
            replay(view, &player.replay.playback, kind, &place, message)
        }
        ScreenView::Watching(_) => vec![
            message,
            caption(view),
            title(kind),
            place,
            status,
            "To stop, type: menu".into(),
        ],
        _ if view.has_arrived => {
            let lines = [
                format!("{} {}", purpose(view), title(kind)),
                message,
                place,
                status,
            ];
            lines
                .into_iter()
                .chain(super::class::time_left(view))
                .collect()
        }
        _ => vec![place],
    }
}

fn review(reviewing: &Reviewing, message: String) -> Vec<String> {
    let (analysis, moments) = (&reviewing.analysis, reviewing.review.moments.len());
    let way_on = match reviewing.is_at_last() {
        true => "That is all. Type look, back, or menu.",
        false => "For the next, press Enter. Or type look, or menu.",
    };
    let place = say(analysis.world(), Topic::Place);
    let [event, advice] = [analysis.event(), analysis.advice()].map(|it| prose::spell_cells(&it));
    let position = format!("Review {} of {moments}. {place}", reviewing.number);
    vec![message, position, event, advice, way_on.into()]
}

fn replay(
    view: &View<'_>,
    playback: &Playback,
    kind: Kind,
    place: &str,
    message: String,
) -> Vec<String> {
    let (frame, last) = (playback.frame(), playback.last_frame());
    let position = format!("Frame {frame} of {last}. {place}");
    if frame == last {
        let points = match kind.is_battle() {
            true => String::new(),
            false => format!("Points: {}.", playback.outcome().points),
        };
        let way_on = format!("{points} Type back, start, or menu.");
        vec![message, position, caption(view), way_on]
    } else if view.has_arrived {
        let heading = format!("{} {}", caption(view), title(kind));
        let keys = "For the next frame, press Enter. Or type back, start, end, or menu.";
        vec![message, heading, position, keys.into()]
    } else {
        vec![position]
    }
}

/// Whose run this is and what it counts for, if it is a student's.
fn purpose(view: &View<'_>) -> String {
    match (view.seat, view.member) {
        (Some(seat), _) => format!("{}. {}.", seat.label(), wording::round(seat)),
        (None, Some(member)) => match member.homework() {
            Some(map) => format!(
                "{}. {}. {}.",
                member.label(),
                prose::name(&map.name),
                wording::homework_map(map)
            ),
            None => "Practice, for no mark.".into(),
        },
        (None, None) => String::new(),
    }
}

/// The result alone, as it answers a move. `status` has the rest.
fn ending(view: &View<'_>, result: &RunResult, kind: Kind, world: &dyn World) -> String {
    let verdict = caption(view);
    let stop = if verdict.ends_with(char::is_alphanumeric) {
        "."
    } else {
        ""
    };
    let steps = world
        .tally()
        .map_or(String::new(), |it| format!(" Steps: {}.", it.steps));
    let text = format!("{verdict}{stop} Points: {}.{steps}", result.outcome.points);
    let Some(receipt) = result.receipt else {
        return format!("{text} It is not saved yet; tell the host.");
    };
    let last = match (receipt.standing, view.member.and_then(|it| it.homework())) {
        (_, Some(map)) if view.seat.is_none() => wording::after_map(map),
        (Some(it), _) if !kind.is_battle() => format!("Rank {} of {}.", it.rank, it.players),
        _ => String::new(),
    };
    format!("{text} Run: {}. {last}", receipt.run)
}

fn way_on(view: &View<'_>, result: &RunResult, kind: Kind) -> String {
    let best = result
        .receipt
        .and_then(|it| it.standing)
        .map(|it| match it.series {
            Some(_) => format!(
                "The mean of your best {SERIES} runs in a row is {}. ",
                it.best
            ),
            None => format!("Your best is {}. ", it.best),
        });
    let commands = match () {
        () if view.seat.is_some() => "",
        () if kind.is_daily() => "To share it, type: daily",
        () if Review::covers(kind) => "To go over it, type review, or replay.",
        () => "To go over it, type: replay",
    };
    best.unwrap_or_default() + commands
}
