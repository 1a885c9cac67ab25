//! `daily`: today's map, or for a player who has finished it, their result and the board.

use super::{Effect, ErrorCode, Result, State};
use crate::games::Kind;
use crate::hall::{BoardId, date_of, today};
use crate::screen::Message;
use crate::session::page::{BoardExcerpt, Content, DailyResult, Page};
use crate::session::screen::Screen;

const UNREAD: &str =
    "You have played today. Your run cannot be read just now, so try: scores daily";

pub fn open(state: &mut State) -> Result<Effect> {
    let (player, day) = (state.role.require_player()?, today());
    let streak = (player.name()).and_then(|name| state.hall.results.leaderboard().streak(name));
    let Some(streak) = streak.filter(|streak| streak.last_day >= day) else {
        let (run, resumed) = player.play_daily(day, state.mode.is_bot(), state.now);
        let date = date_of(day);
        let message = match (resumed, player.name()) {
            (true, _) => Message::good(format!("Resumed the daily map of {date}.")),
            (false, name) => Message::plain(format!(
                "This is everybody's map for {date}. {}\n\
                 Get to the exit, and step only where you are sure. For the rules, type: help",
                name.map_or("A guest is not ranked.", |_| "You have one try.")
            )),
        };
        return Ok(state.show(Screen::playing(run, resumed), message));
    };
    let tally = state.hall.archive.tally(streak.last_run);
    Ok(Effect::wait(tally, move |tally, state| {
        let tally = tally.ok_or_else(|| ErrorCode::StorageFailed.error(UNREAD))?;
        let board = own_board(state);
        let result = DailyResult {
            date: date_of(streak.last_day),
            streak: streak.days,
            tally,
            board,
        };
        Ok(state.open(Page::new(Content::Daily(result))))
    }))
}

/// The top of today's board, for people or for bots, that has the player on it.
fn own_board(state: &State) -> Option<BoardExcerpt> {
    let (leaderboard, kind) = (state.hall.results.leaderboard(), Kind::DAILY);
    [false, true].into_iter().find_map(|bot| {
        let id = BoardId { bot, kind };
        let board = leaderboard.board(id)?;
        let excerpt = BoardExcerpt::new(id, board, 0..DailyResult::ROWS, state.role.name());
        excerpt.own.is_some().then_some(excerpt)
    })
}
