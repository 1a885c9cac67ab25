//! A room on the screen.

use std::borrow::Cow;

use super::Battling;
use crate::games::Viewport;
use crate::hall::battle::{GRACE, MemberView};
use crate::hall::{Motion, SharedRun};
use crate::screen::{Grid, Message, Style, count, fitted, padded};
use crate::session::panel::Panel;

const NAME_COLS: usize = 22;

impl Battling {
    pub fn draw(&self, motion: Motion, viewport: &Viewport, grid: &mut Grid) {
        match &self.view.battle {
            Some(table) => self.draw_battle(table, motion, viewport, grid),
            None => self.draw_gathering(grid),
        }
    }

    /// What the keys do while they are no moves.
    pub fn hint(&self) -> &'static str {
        match (!self.view.under_way, self.view.may_start, &self.view.battle) {
            (true, _, None) => "To leave, type: menu",
            (true, ..) => {
                "Enter: rematch   + and -: computers   up and down: their skill   menu: leave"
            }
            (false, true, _) => "Only computers are left. Enter starts a rematch.",
            (false, false, _) => "You are out until the next battle. To leave, type: menu",
        }
    }

    pub fn caption(&self) -> Option<Cow<'_, Message>> {
        let battle = self.view.battle.as_ref().filter(|_| !self.view.under_way)?;
        Some(Cow::Owned(match battle.visible(|state| state.receipt)? {
            Some(receipt) => {
                Message::plain(format!("To see it again, type: replay {}", receipt.run))
            }
            None => Message::warning("This battle was not saved. The server keeps trying."),
        }))
    }

    fn badge(&self, slot: usize) -> (&'static str, Style) {
        let battles = self.view.kind.game.about().battles.as_ref();
        battles.map_or(("", Style::PLAIN), |battles| battles.badges[slot])
    }

    fn draw_gathering(&self, grid: &mut Grid) {
        let (view, about) = (&self.view, self.view.kind.game.about());
        grid.text(
            0,
            0,
            &format!("{} battle", about.title),
            Style::YELLOW.bold(),
        );
        let pitch = about.battles.as_ref().map_or("", |battles| battles.pitch);
        grid.text(0, 1, pitch, Style::PLAIN);
        let col = grid.text(4, 3, "Room: ", Style::BOLD);
        grid.text(col, 3, &view.code.to_string(), Style::YELLOW.bold());
        let col = grid.text(
            4,
            4,
            "Friends connect, give a name, and type: ",
            Style::PLAIN,
        );
        grid.text(
            col,
            4,
            &format!("battle {}", view.code),
            Style::YELLOW.bold(),
        );
        for (slot, corner) in view.members.iter().enumerate() {
            let (row, (badge, style)) = (6 + slot, self.badge(slot));
            grid.text(4, row, badge, style);
            let (text, style) = self.describe(slot, corner.as_ref());
            grid.text(8, row, &text, style);
        }
        let alone = view.members.iter().flatten().count() == 1;
        let skill = format!("the computers' skill: {}", view.kind.difficulty.name());
        let keys = [
            (
                "Enter",
                if alone {
                    "start now, against three computers"
                } else {
                    "start the battle"
                },
            ),
            ("+ and -", "add or take away a computer"),
            ("up and down", &skill),
        ];
        for (row, (keys, meaning)) in (11..).zip(keys) {
            grid.text(4, row, keys, Style::CYAN.bold());
            grid.text(18, row, meaning, Style::PLAIN);
        }
        let key_tips = about
            .real_time
            .as_ref()
            .map_or("", |real_time| real_time.key_tips);
        grid.text(0, 15, &format!("In the battle: {key_tips}"), Style::PLAIN);
        let grace = count(GRACE.as_secs() as usize, "second");
        let text = format!("If your connection drops, you have {grace} to come back.");
        grid.text(0, 16, &text, Style::DIM);
    }

    fn draw_battle(&self, table: &SharedRun, motion: Motion, viewport: &Viewport, grid: &mut Grid) {
        let view = &self.view;
        let drawn = table.visible(|it| Panel::beside(it.run.world(), table.kind, viewport, grid));
        let Some(mut panel) = drawn else { return };
        panel.line(&format!("Room: {}", view.code), Style::BOLD);
        let own = self.badge(view.slot);
        if !view.under_way {
            for (slot, corner) in view.members.iter().enumerate() {
                let (text, style) = self.describe(slot, corner.as_ref());
                panel.badged(self.badge(slot), &text, style);
            }
            let skill = format!("The computers' skill: {}", view.kind.difficulty.name());
            panel.line(&skill, Style::DIM);
        } else if view.fighting {
            panel.badged(own, "is you.", Style::BOLD);
        }
        panel.countdown(motion, Some(own).filter(|_| view.fighting));
    }

    fn describe(&self, slot: usize, corner: Option<&MemberView>) -> (String, Style) {
        let Some(entrant) = corner else {
            return ("empty".into(), Style::DIM);
        };
        let (note, style) = match () {
            () if slot == self.view.slot => ("you", Style::GREEN.bold()),
            () if entrant.away => ("away", Style::RED),
            () => ("", Style::PLAIN),
        };
        let wins = match entrant.wins {
            0 => String::new(),
            wins => count(wins, "win"),
        };
        let name = padded(&fitted(&entrant.name, NAME_COLS), NAME_COLS);
        (format!("{name} {note:4} {wins}"), style)
    }
}
