//! The menu's entries, with what the player has done at each.

use crate::games::GameId;
use crate::hall::{BoardId, Row};
use crate::session::screen::Menu;
use crate::session::screen::menu::Entry;
use crate::session::state::State;

pub struct MenuView {
    /// `None` while the menu asks for the game.
    pub game: Option<GameId>,
    pub entries: Vec<EntryView>,
    /// The entry that Enter picks in a terminal.
    pub highlight: usize,
}

pub struct EntryView {
    pub entry: Entry,
    /// An unfinished run waits in this game.
    pub has_run: bool,
    /// The player's line on this kind's board.
    pub best: Option<Row>,
}

impl MenuView {
    pub(super) fn new(menu: &Menu, state: &State) -> Option<Self> {
        let player = state.role.player()?;
        let entries = menu.entries(state.mode).into_iter().map(|entry| EntryView {
            entry,
            has_run: matches!(entry, Entry::Game(game) if player.suspended_kind(game).is_some()),
            best: match (entry, player.name()) {
                (Entry::Kind(kind), Some(name)) => {
                    let leaderboard = state.hall.results.leaderboard();
                    (leaderboard.board(BoardId::people(kind))).and_then(|board| board.row_of(name))
                }
                _ => None,
            },
        });
        Some(Self {
            game: menu.game,
            entries: entries.collect(),
            highlight: menu.highlight,
        })
    }
}
