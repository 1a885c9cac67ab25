//! The address of where a session is.

use super::address::Address;
use super::page::{Content, List, Page};
use super::screen::Screen;
use super::state::State;

pub fn of(state: &State) -> Address {
    let page = state.page.as_deref();
    if page.is_some_and(|page| matches!(page.content, Content::Daily(_))) {
        return Address::default().with("daily", "");
    }
    let screen = of_screen(state);
    page.into_iter().fold(screen, with_page)
}

pub fn of_screen(state: &State) -> Address {
    let (home, is_member) = (Address::default(), state.role.member().is_some());
    match &state.screen {
        Screen::Welcome(_) => state.destination.clone().unwrap_or(home),
        Screen::ChooseDifficulty(menu) => match menu.game {
            Some(game) => home.with("game", game.about().id),
            None if is_member => home.with("practice", ""),
            None => home,
        },
        Screen::Playing(playing) if playing.run.kind.is_daily() => home.with("daily", ""),
        // For a guest, that address would start the map again.
        Screen::Ended(ended) if ended.run.kind.is_daily() && state.role.name().is_some() => {
            home.with("daily", "")
        }
        Screen::Playing(playing) => home.with("play", playing.run.kind.game.about().id),
        Screen::Ended(ended) => match ended.run.number() {
            Some(run) if state.role.player().is_some() => home.with("result", run),
            _ => home.with("result", ""),
        },
        Screen::Learning(lesson) => home.with("learn", lesson.number),
        Screen::Reviewing(reviewing) => home.with("review", reviewing.run),
        Screen::Room(room) => Address::of_room(room.view.code),
        Screen::Race(room) => room
            .view
            .code
            .map_or(home.with("race", ""), Address::of_room),
        Screen::Watching(_) if is_member => home.with("watch", ""),
        Screen::Watching(watching) => home.with("watch", watching.player()),
        Screen::Replaying(player) if player.shows_result => home.with("result", player.replay.id),
        Screen::Replaying(player) => home.with("replay", player.replay.id),
        Screen::Lobby if is_member => home.with("lobby", ""),
        Screen::Lobby | Screen::Class => home,
    }
}

fn with_page(screen: Address, page: &Page) -> Address {
    let Some(paging) = page.paging else {
        return match page.content {
            Content::Help { .. } => screen.with("help", ""),
            _ => screen,
        };
    };
    let list = match paging.list {
        List::Scores(board) => screen.with("scores", board.map_or(String::new(), |it| it.slug())),
        List::Who => screen.with("live", ""),
        List::Me => screen.with("history", ""),
        List::Standings => screen.with("standings", ""),
        List::Marks(entry) => screen.with(
            "marks",
            entry.map_or(String::new(), |it| (it + 1).to_string()),
        ),
    };
    match paging.number {
        1 => list,
        number => list.with("page", number),
    }
}
