//! A run's picture with its panel: while it is played, at its end, watched and replayed.

use super::panel::Panel;
use super::{class, seat};
use crate::games::{Foot, Lesson, Review, Viewport};
use crate::hall::{Motion, SERIES, Standing};
use crate::screen::{Grid, Message, Style, count};
use crate::session::render::wording;
use crate::session::role::SeatView;
use crate::session::screen::{ReplayPlayer, Reviewing};
use crate::session::view::{Picture, RunResult, View};

const PANEL_COLS: usize = 23;
const BAR_COLS: usize = 20;
const HOW_TO_STOP: &str = "To stop, type: menu";

pub fn draw_playing(picture: Picture<'_>, has_moves: bool, view: &View<'_>, grid: &mut Grid) {
    let Picture { kind, world } = picture;
    let foot = match view.motion {
        None | Some(Motion::Still) => Foot::Prompt,
        Some(_) => Foot::Keys,
    };
    view.viewport.draw(world, kind, foot, grid);
    let mut panel = Panel::on(kind, grid);
    let member = view
        .member
        .filter(|_| view.seat.is_none() && view.motion.is_none_or(|it| it == Motion::Still));
    view.seat
        .inspect(|seat| seat::add_to_panel(seat, &mut panel));
    member.inspect(|member| class::add_to_panel(member, &mut panel));
    match view.motion {
        // Tips that cover a part of the picture go once they have been read.
        None if kind.fills_window() && has_moves => return,
        None => {
            // A seat's own lines leave less room.
            let room = if view.seat.is_some() || member.is_some() {
                3
            } else {
                4
            };
            for tip in kind.about().line_tips.iter().take(room) {
                panel.line(&view.keyboard.name_keys(tip), Style::PLAIN);
            }
        }
        Some(Motion::Still) => panel.line("  PAUSED  ", Style::YELLOW.bold().reverse()),
        Some(motion) => return panel.countdown(motion, None),
    }
    panel.lines(match view.seat {
        Some(_) => &["help  scores  resign"],
        None if member.is_some() => &["help  class  resign"],
        None => &["", "help  scores  resign", "menu  quit"],
    });
}

pub fn draw_result(result: &RunResult, view: &View<'_>, mut panel: Panel<'_>) {
    panel.points(result.outcome);
    let Some(receipt) = result.receipt else {
        return panel.line("NOT SAVED", Style::RED.bold());
    };
    let number = format!("Run: {}", receipt.run);
    if let Some(seat) = view.seat {
        panel.lines(&[&number, ""]);
        return seat::add_to_panel(seat, &mut panel);
    }
    if let Some(member) = view.member {
        panel.line(&number, Style::PLAIN);
        class::add_to_panel(member, &mut panel);
        return match member.homework() {
            Some(map) => panel.line(&wording::after_map(map), Style::GREEN.bold()),
            None => panel.lines(
                Review::covers(panel.kind)
                    .then_some("Learn from it: review")
                    .as_slice(),
            ),
        };
    }
    match (receipt.standing, view.name) {
        (Some(standing), _) => draw_standing(standing, &mut panel),
        (None, Some(_)) => panel.line("That map's day is over.", Style::PLAIN),
        (None, None) => panel.line("Guests are not ranked.", Style::PLAIN),
    }
    panel.line(&number, Style::PLAIN);
    if result.bot {
        panel.line("Played by a bot.", Style::PLAIN);
    }
    if panel.kind.is_daily() {
        let can_share = receipt.standing.is_some();
        return panel.lines(can_share.then_some("To share it: daily").as_slice());
    }
    panel.line("See it again: replay", Style::PLAIN);
    if Review::covers(panel.kind) && !result.bot {
        panel.line("Learn from it: review", Style::PLAIN);
    }
}

fn draw_standing(standing: Standing, panel: &mut Panel<'_>) {
    let Standing {
        rank,
        players,
        best,
        ..
    } = standing;
    panel.line(&format!("Rank: {rank} of {players}"), Style::BOLD);
    let text = match (standing.streak, standing.series) {
        (Some(days), _) => {
            return panel.line(
                &format!("Streak: {}", count(days, "day")),
                Style::GREEN.bold(),
            );
        }
        (_, Some(_)) => format!("Best {SERIES} in a row: {best}"),
        (None, None) => format!("Personal best: {best}"),
    };
    panel.line(&text, Style::PLAIN);
    match standing.series {
        Some(runs) if runs < SERIES => {
            panel.line(&format!("({runs} of the {SERIES} played)"), Style::PLAIN);
        }
        _ if standing.improved && best > 0 => {
            panel.line("That is a new best!", Style::GREEN.bold())
        }
        _ => {}
    }
}

pub fn draw_review(reviewing: &Reviewing, seat: Option<&SeatView>, grid: &mut Grid) {
    reviewing.analysis.draw(grid);
    let mut panel = Panel::on(Lesson::KIND, grid);
    if let Some(seat) = seat {
        panel.line(&seat.label(), seat::NAME_STYLE);
    }
    let (number, moments) = (reviewing.number, reviewing.review.moments.len());
    panel.line(&format!("REVIEW {number} of {moments}"), Style::CYAN.bold());
    for line in Message::plain(reviewing.analysis.event()).wrapped(PANEL_COLS) {
        panel.line(line, Style::BOLD);
    }
    let keys = match reviewing.is_at_last() {
        true => "Type back or menu.",
        false => "Enter: next. Or: menu",
    };
    panel.line(keys, Style::PLAIN);
}

pub fn draw_watched(picture: Picture<'_>, viewport: &Viewport, grid: &mut Grid) {
    let mut panel = Panel::beside(picture, viewport, grid);
    panel.line(" LIVE ", Style::RED.bold().reverse());
    if let Some(outcome) = picture.world.outcome() {
        panel.points(outcome);
    }
    if !picture.kind.fills_window() {
        panel.line("", Style::PLAIN);
    }
    panel.line(HOW_TO_STOP, Style::PLAIN);
}

pub fn draw_replay_screen(player: &ReplayPlayer, view: &View<'_>, grid: &mut Grid) {
    let mut panel = draw_replay(player, view.viewport, grid);
    match view.mode.has_keys() {
        true => panel.line(&player.progress(), Style::BOLD),
        false => panel.lines(&["Enter: the next frame", "Or: back, start, end"]),
    }
    panel.line(HOW_TO_STOP, Style::PLAIN);
}

/// Returns the panel, for a few more lines.
pub fn draw_replay<'a>(
    player: &ReplayPlayer,
    viewport: &Viewport,
    grid: &'a mut Grid,
) -> Panel<'a> {
    let playback = &player.replay.playback;
    let (kind, world) = (playback.kind(), playback.world());
    let (frame, last) = (playback.frame(), playback.last_frame());
    let mut panel = Panel::beside(Picture { kind, world }, viewport, grid);
    panel.line(&format!("REPLAY {frame} of {last}"), Style::CYAN.bold());
    let bar = "#".repeat(BAR_COLS * frame / last.max(1));
    panel.line(&format!("[{bar:-<BAR_COLS$}]"), Style::CYAN);
    if frame == last {
        panel.points(playback.outcome());
        panel.line(&format!("Run: {}", player.replay.id), Style::PLAIN);
    }
    panel
}
