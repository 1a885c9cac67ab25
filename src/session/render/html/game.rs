//! The screens that have a game's picture: what stands above it, under it and on top of it.

use maud::{Markup, html};

use super::controls::{Button, Controls, sprite};
use super::{Body, help, message, race, result, room};
use crate::games::{Kind, Lesson, Review, World};
use crate::hall::Motion;
use crate::hall::tournament::InputMethod;
use crate::screen::{Message, capitalised, whole_seconds};
use crate::session::command::Command;
use crate::session::render::wording;
use crate::session::screen::{Question, ReplayControl, ReplayPlayer, Reviewing};
use crate::session::view::{ScreenView, View};

/// The kind of the run whose picture may be seen. A title page keeps its run's hidden.
pub fn shown_kind(view: &View<'_>) -> Option<Kind> {
    match view.screen {
        _ if view.page.is_some() => None,
        ScreenView::Playing {
            is_at_title: true, ..
        } => None,
        ScreenView::Reviewing(_) => Some(Lesson::KIND),
        _ => view.picture.map(|picture| picture.kind),
    }
}

pub fn moves(view: &View<'_>) -> Option<&'static str> {
    match view.screen {
        _ if view.question.is_some() || shown_kind(view).is_none() => None,
        _ if view.is_steering => Some("real_time"),
        _ if view.has_field => Some("map"),
        ScreenView::Playing { .. } if view.motion.is_none() => Some("steps"),
        _ => None,
    }
}

pub fn body(kind: Kind, view: &View<'_>, controls: &Controls<'_>) -> Body {
    let world = view.picture.map(|picture| picture.world);
    let (title, buttons, mut card) = match &view.screen {
        ScreenView::Learning(lesson) => return lesson_body(lesson, view, controls),
        ScreenView::Reviewing(reviewing) => return review_body(reviewing, view, controls),
        ScreenView::Ended(it) => (
            purpose(kind, view),
            html! {},
            result::card(it, kind, view, controls),
        ),
        ScreenView::Room(it) => (
            format!("Room {}", it.code),
            room::buttons(it, view, controls),
            room::card(it, view, controls),
        ),
        ScreenView::Race(_) => (
            format!("Race ({})", kind.difficulty.name()),
            run_buttons(kind, view, controls),
            html! {},
        ),
        ScreenView::Replaying(player) => (
            format!("Replay: {}", kind.title()),
            replay_buttons(player, view, controls),
            result::stored_card(player, controls),
        ),
        ScreenView::Watching(_) => (
            format!("Live: {}", kind.title()),
            html! { (leave(view, controls)) },
            html! {},
        ),
        _ => (
            purpose(kind, view),
            run_buttons(kind, view, controls),
            pause_card(view, controls),
        ),
    };
    if let Some(question) = view.question {
        card = question_card(question, kind, view, controls);
    } else if let Some(seconds) = countdown(view) {
        card = html! { p #countdown.countdown role="timer" { (seconds) } };
    }
    let has_card_text = matches!(view.screen, ScreenView::Ended(_) | ScreenView::Room(_));
    let caption = view.caption.as_deref().filter(|_| !has_card_text);
    let is_own = !matches!(
        view.screen,
        ScreenView::Watching(_) | ScreenView::Replaying(_)
    );
    let is_out = matches!(view.screen, ScreenView::Room(it) if it.under_way && !it.fighting);
    let out = is_out.then(|| Message::warning("You are out until the next battle."));
    let news = out.or_else(|| world?.news());
    let points =
        (world.and_then(World::outcome)).filter(|_| caption.is_some() && !kind.is_battle());
    Body {
        status: html! {
            h1 { (title) }
            @if let Some(room) = view.race_room() { (race::status(room)) }
            dl.figures {
                @for figure in world.iter().flat_map(|world| world.figures()) {
                    div.alarming[figure.is_alarming] { dt { (figure.label) } dd { (figure.value) } }
                }
                @if let Some(outcome) = points { div { dt { "Points" } dd { (outcome.points) } } }
            }
        },
        content: html! {
            div.messages {
                @for it in caption.into_iter().chain(&news) { (message::paragraph(it, view)) }
                @if view.question.is_none() && news.as_ref() != Some(view.message) { (message::all(view)) }
            }
            div.actions { @if view.question.is_none() { (buttons) } }
        },
        card,
        pad: html! { @if is_own && kind.about().real_time.is_some() { (pad(kind)) } },
    }
}

/// The seconds until a run that somebody else has set going starts.
fn countdown(view: &View<'_>) -> Option<usize> {
    match view.motion {
        Some(Motion::Starting(seconds)) => Some(seconds as usize),
        _ => view.race_room()?.until_start().map(whole_seconds),
    }
}

/// A run's title page, a tournament's pause, or waiting for somebody to watch.
pub fn without_picture(view: &View<'_>, controls: &Controls<'_>) -> Markup {
    html! {
        section.panel.wide {
            @match (&view.screen, view.picture) {
                (ScreenView::Watching(watching), _) => {
                    h1 { "Watching " bdi { (watching.player()) } }
                    p { (watching.caption.text) }
                    (message::all(view))
                    div.row.centred { (leave(view, controls)) }
                }
                (_, Some(picture)) => {
                    h1 { (picture.kind.title()) }
                    (message::all(view))
                    (help::essentials(picture.kind.about().guide))
                    div.row.centred {
                        (controls.button("Start", Command::Unpause).main())
                        (leave(view, controls))
                    }
                }
                (_, None) => {
                    h1 { "Paused" }
                    p { "Your run is hidden until the host lets the round go on." }
                }
            }
        }
    }
}

/// What the run is, and what it counts for.
fn purpose(kind: Kind, view: &View<'_>) -> String {
    match (view.seat, view.member.and_then(|member| member.homework())) {
        (Some(seat), _) => format!("{}: {}", wording::round(seat), kind.about().guide.title),
        (None, Some(map)) => format!("{}: {}", map.name, wording::homework_map(map)),
        (None, None) => kind.title(),
    }
}

/// The button that leaves a screen, named after where it leads.
fn leave(view: &View<'_>, controls: &Controls<'_>) -> Button {
    let label = match view.member {
        _ if view.is_in_room() => "Back to the room",
        _ if view.seat.is_some() => "Lobby",
        Some(member) if !member.is_practising() => "My class",
        _ => "Menu",
    };
    controls.with_id("Menu", label, Command::Menu)
}

fn run_buttons(kind: Kind, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let give_up = || controls.button("Give up", Command::AskToGiveUp);
    html! {
        @if view.is_steering {
            @if view.may_pause { (controls.button("Pause", Command::Pause).key("KeyP Escape")) }
            (give_up())
        } @else if view.motion.is_none() {
            @if kind.about().has_hints { (hints(view, controls)) }
            (controls.button("Help", Command::Help))
            @if !kind.is_race() { (leave(view, controls)) }
            (give_up())
            (typed_moves())
        }
    }
}

fn hints(view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let hint =
        |label, line: &str| controls.button(label, Command::Move(line.into(), InputMethod::Key));
    let field = view.picture.and_then(|picture| picture.world.field());
    html! {
        (hint("Hint", "hint"))
        @if field.is_some_and(|field| field.has_left_hint()) { (hint("New hint", "new hint")) }
    }
}

/// Takes any line that a terminal does, and the questions of `mode speech`.
fn typed_moves() -> Markup {
    html! {
        form #typing {
            input #line type="text" aria-label="Type a move, or look" placeholder="Type a move" autocomplete="off"
                autocapitalize="none" autocorrect="off" spellcheck="false" enterkeyhint="send";
        }
    }
}

fn pause_card(view: &View<'_>, controls: &Controls<'_>) -> Markup {
    html! {
        @if view.motion == Some(Motion::Still) && view.may_pause && view.question.is_none() {
            section #paused.card {
                h2 { "Paused" }
                div.row.centred {
                    (controls.button("Go on", Command::Unpause).primary().key("Enter Escape"))
                    (controls.button("Help", Command::Help))
                    (leave(view, controls))
                    (controls.button("Give up", Command::AskToGiveUp))
                }
            }
        }
    }
}

fn question_card(
    question: Question,
    kind: Kind,
    view: &View<'_>,
    controls: &Controls<'_>,
) -> Markup {
    let keeps_points = "It ends with the points that it has.";
    let (title, detail, yes) = match question {
        Question::GiveUp if kind.is_race() => (
            "Give up this race?".into(),
            "You take the last place that is free, and stay in the room.",
            "Give up",
        ),
        Question::GiveUp if view.is_in_room() => (
            "Leave the room?".into(),
            "The battle goes on without you.",
            "Leave",
        ),
        Question::GiveUp => ("Give up this run?".into(), keeps_points, "Give up"),
        Question::Replace(new) => (
            format!(
                "Give up this run ({}) for a new one ({})?",
                kind.level(),
                new.level()
            ),
            keeps_points,
            "Start the new one",
        ),
    };
    html! {
        section #question.card role="alertdialog" aria-labelledby="asked" {
            h2 #asked { (title) }
            p { (detail) }
            div.row.centred {
                (controls.button("Keep playing", Command::Confirm(false)).primary().key("Enter Escape"))
                (controls.with_id("Yes", yes, Command::Confirm(true)).class("danger"))
            }
        }
    }
}

/// Each of the pad's buttons names the place of the key that it stands for.
fn pad(kind: Kind) -> Markup {
    let pad = kind.about().pad;
    let directions = [
        ("left", "a", true),
        ("up", "w", pad.up.is_some()),
        ("down", "s", pad.down.is_some()),
        ("right", "d", true),
    ];
    html! {
        div.dpad {
            @for (direction, key, _) in directions.into_iter().filter(|it| it.2) {
                button type="button" class=(direction) data-move=(key) aria-label=(capitalised(direction)) { (sprite("back")) }
            }
        }
        div.action-keys {
            @if !kind.is_real_time() { button type="button" data-move="." { "Wait" } }
            @if let Some(action) = pad.action { button.primary type="button" data-move=" " { (action) } }
        }
    }
}

fn lesson_body(lesson: &Lesson, view: &View<'_>, controls: &Controls<'_>) -> Body {
    let [teaching, task] = lesson.drawn_text();
    let (number, is_finished) = (lesson.number, lesson.outcome().is_some());
    let next = |label| controls.with_id(format!("{label} {number}"), label, Command::NextLesson);
    Body {
        status: html! {
            div.lesson {
                h1 { "Lesson " (number) " of " (Lesson::COUNT) ": " (lesson.title()) }
                p { (teaching) }
                p.task {
                    (task)
                    @if lesson.asks_for_flags() {
                        span.with-keys { " Right-click a tile to flag it." }
                        span.with-touch { " Hold a tile to flag it." }
                    }
                }
            }
        },
        content: html! {
            div.messages { (message::all(view)) }
            div.actions {
                @if is_finished {
                    (next(if number < Lesson::COUNT { "Next lesson" } else { "Play a real map" }).main())
                    (controls.button("Again", Command::Again))
                } @else {
                    (controls.button("Hint", Command::Move("hint".into(), InputMethod::Key)))
                    @if number > 1 { (controls.with_id("Previous", "Back", Command::Learn(Some(number - 1)))) }
                    (next("Skip"))
                }
                (leave(view, controls))
                @if !is_finished { (typed_moves()) }
            }
        },
        ..Body::default()
    }
}

fn review_body(reviewing: &Reviewing, view: &View<'_>, controls: &Controls<'_>) -> Body {
    let analysis = &reviewing.analysis;
    let step = |label, forward| {
        controls.button(label, Command::ControlReplay(ReplayControl::Step(forward)))
    };
    Body {
        status: html! { h1 { "Review " (reviewing.number) " of " (reviewing.review.moments.len()) } },
        content: html! {
            div.messages {
                (message::paragraph(&Message::warning(analysis.event()), view))
                (message::paragraph(&Message::good(analysis.advice()), view))
                (message::all(view))
            }
            div.actions {
                @if reviewing.number > 1 { (step("Previous", false).key("ArrowLeft")) }
                @if !reviewing.is_at_last() { (step("Next", true).primary().key("ArrowRight Enter")) }
                (controls.button("Replay", Command::Replay(String::new())))
                (leave(view, controls))
            }
        },
        ..Body::default()
    }
}

fn replay_buttons(player: &ReplayPlayer, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let playback = &player.replay.playback;
    let control = |id, label, control| controls.with_id(id, label, Command::ControlReplay(control));
    let icon = |label, icon, key, it| control(label, label, it).icon(icon).key(key).class("icon");
    controls.offer("seek", |frame| {
        Command::ControlReplay(ReplayControl::Seek(frame.parse().unwrap_or(0)))
    });
    let (label, play) = if player.is_playing() {
        ("Pause", "pause")
    } else {
        ("Play", "play")
    };
    html! { @if !player.shows_result {
        input #seek type="range" min="0" max=(playback.last_frame()) aria-label="Place in the run";
        (icon("Step back", "back", "ArrowLeft", ReplayControl::Step(false)))
        (control("Play or pause", label, ReplayControl::PlayOrPause).icon(play).key("Space").class("icon primary"))
        (icon("Step on", "onward", "ArrowRight", ReplayControl::Step(true)))
        (icon("Slower", "minus", "Minus", ReplayControl::Slower))
        span.speed { (player.speed()) }
        (icon("Faster", "plus", "Equal", ReplayControl::Faster))
        @if Review::covers(playback.kind()) { (controls.button("Review", Command::Review(String::new()))) }
        (leave(view, controls))
    } }
}
