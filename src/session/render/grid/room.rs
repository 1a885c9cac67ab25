//! A room, and the panel beside its battle.

use super::panel::Panel;
use crate::hall::Motion;
use crate::hall::rooms::{BattleRoomView, GRACE, MemberView};
use crate::screen::{Grid, Keyboard, Style, count, fitted, padded};

const NAME_COLS: usize = 22;

fn badge(view: &BattleRoomView, slot: usize) -> (&'static str, Style) {
    let battles = view.kind.game.about().battles.as_ref();
    battles.map_or(("", Style::PLAIN), |battles| battles.badges[slot])
}

/// The room before its first battle.
pub fn draw_gathering(view: &BattleRoomView, keyboard: Keyboard, grid: &mut Grid) {
    let about = view.kind.game.about();
    let title = format!("{} battle", about.title);
    grid.text(0, 0, &title, Style::YELLOW.bold());
    let pitch = about.battles.as_ref().map_or("", |battles| battles.pitch);
    grid.text(0, 1, pitch, Style::PLAIN);
    let col = grid.text(4, 3, "Room: ", Style::BOLD);
    grid.text(col, 3, &view.code.to_string(), Style::YELLOW.bold());
    let invitation = "Friends connect, give a name, and type: ";
    let col = grid.text(4, 4, invitation, Style::PLAIN);
    let command = format!("battle {}", view.code);
    grid.text(col, 4, &command, Style::YELLOW.bold());
    for (slot, member) in view.members.iter().enumerate() {
        let (row, (letters, style)) = (6 + slot, badge(view, slot));
        grid.text(4, row, letters, style);
        let (text, style) = describe(view, slot, member.as_ref());
        grid.text(8, row, &text, style);
    }
    let start = match view.members.iter().flatten().count() {
        1 => "start now, against three computers",
        _ => "start the battle",
    };
    let skill = format!("the computers' skill: {}", view.kind.difficulty.name());
    let keys = [
        ("Enter", start),
        ("+ and -", "add or take away a computer"),
        ("up and down", &skill),
    ];
    for (row, (keys, meaning)) in (11..).zip(keys) {
        grid.text(4, row, keys, Style::CYAN.bold());
        grid.text(18, row, meaning, Style::PLAIN);
    }
    let key_tips = keyboard.name_keys(about.real_time.as_ref().map_or("", |it| it.key_tips));
    grid.text(0, 15, &format!("In the battle: {key_tips}"), Style::PLAIN);
    let grace = count(GRACE.as_secs() as usize, "second");
    let text = format!("If your connection drops, you have {grace} to come back.");
    grid.text(0, 16, &text, Style::DIM);
}

pub fn draw_battle(view: &BattleRoomView, motion: Motion, mut panel: Panel<'_>) {
    panel.line(&format!("Room: {}", view.code), Style::BOLD);
    let own = badge(view, view.slot);
    if !view.under_way {
        for (slot, member) in view.members.iter().enumerate() {
            let (text, style) = describe(view, slot, member.as_ref());
            panel.badged(badge(view, slot), &text, style);
        }
        let skill = format!("The computers' skill: {}", view.kind.difficulty.name());
        panel.line(&skill, Style::DIM);
    } else if view.fighting {
        panel.badged(own, "is you.", Style::BOLD);
    }
    panel.countdown(motion, Some(own).filter(|_| view.fighting));
}

fn describe(view: &BattleRoomView, slot: usize, member: Option<&MemberView>) -> (String, Style) {
    let Some(member) = member else {
        return ("empty".into(), Style::DIM);
    };
    let (note, style) = match () {
        () if slot == view.slot => ("you", Style::GREEN.bold()),
        () if member.away => ("away", Style::RED),
        () => ("", Style::PLAIN),
    };
    let wins = match member.score {
        0 => String::new(),
        wins => count(wins, "win"),
    };
    let name = padded(&fitted(&member.name, NAME_COLS), NAME_COLS);
    (format!("{name} {note:4} {wins}"), style)
}
