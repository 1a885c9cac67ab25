//! `scores`, `who` and `me`.

use super::words::parse_kind;
use super::{Effect, State};
use crate::games::{GameId, Kind};
use crate::hall::BoardId;
use crate::session::Client;
use crate::session::error::{self, ErrorCode, Result};
use crate::session::page::{List, Marks, Me, PageRequest, Scores, Standings, Who};

pub fn open(list: List, request: PageRequest, state: &mut State) -> Result<Effect> {
    let (hall, role) = (&state.hall, &state.role);
    let page = match list {
        List::Scores(only) => Scores::page(only, request, hall, role.name()),
        List::Standings => Standings::page(request, role.require_student()?, state.now),
        List::Who => {
            role.require_player()?;
            Who::page(request, hall, state.now)
        }
        List::Marks(entry) => Marks::page(
            entry,
            request,
            state.mode.is_bot() || state.mode.is_spoken() || state.client == Client::WebGame,
            &state.role.require_member()?.handle,
        ),
        List::Me => {
            if let Some(member) = role.member() {
                let page = Me::of_student(request, member, hall, state.now);
                return Ok(Effect::wait(page, |page, state| {
                    Ok(state.open(page.ok_or_else(error::unreadable_store)?))
                }));
            }
            let player = role.require_player()?;
            let Some(name) = player.name().cloned() else {
                let why = "A guest has no history. To take a name, type it like: name Ada";
                return ErrorCode::NameRequired.refuse(why);
            };
            let page = Me::page(request, name, player, hall);
            return Ok(Effect::wait(page, |page, state| {
                Ok(state.open(page.ok_or_else(error::unreadable_store)?))
            }));
        }
    };
    Ok(state.open(page))
}

/// Opens `who` or `me`, at the page that `words` name.
pub fn practice_list(list: List, words: &str, state: &mut State) -> Result<Effect> {
    state.role.require_practice()?;
    open(list, parse_page(words)?, state)
}

/// Words that name no board mean a student's standings. For a player they mean `open_list` if they
/// ask for a page or the bots, or else the board of the run on the screen, or else all boards.
pub fn scores(words: &str, open_list: Option<List>, state: &mut State) -> Result<Effect> {
    if let (Some(_), Ok(request)) = (state.role.student(), parse_page(words)) {
        return open(List::Standings, request, state);
    }
    let (words, mut request) = match words.find("page") {
        Some(at) => (&words[..at], Some(parse_page(&words[at..])?)),
        None => (words, None),
    };
    let (mut game, mut bot, mut all, mut rest) = (None, false, false, Vec::new());
    for word in words.split_whitespace() {
        match (word, GameId::named(word)) {
            ("me", _) => request = Some(PageRequest::Own),
            ("bot" | "bots" | "(bots)", _) => bot = true,
            ("all", _) => all = true,
            (_, Some(named)) => game = Some(named),
            (_, None) => rest.push(word),
        }
    }
    let current = board_on_screen(state);
    let only = if rest == ["daily"] {
        let kind = Kind::DAILY;
        Some(BoardId { bot, kind })
    } else if !rest.is_empty() {
        let game = game.or(current.map(|id| id.kind.game));
        let Ok(kind) = parse_kind(game.unwrap_or(GameId::MAIN), &rest, state.mode) else {
            let why = "There is no such board. Try scores all, or scores beginner.";
            return ErrorCode::UnknownGame.refuse(why);
        };
        Some(BoardId { bot, kind })
    } else if all || game.is_some() {
        None
    } else {
        let implied = match open_list {
            Some(List::Scores(only)) if request.is_some() || bot => only,
            _ => current,
        };
        implied.map(|id| BoardId {
            bot: bot || id.bot,
            ..id
        })
    };
    let request = request.unwrap_or(PageRequest::Number(1));
    open(List::Scores(only), request, state)
}

fn board_on_screen(state: &State) -> Option<BoardId> {
    let run = (state.screen.shared_run()).filter(|_| state.screen.has_own_run())?;
    let kind = run.kind;
    let bot = run.visible(|state| state.bot)?;
    Some(BoardId { bot, kind })
}

/// Reads `page 2`, `2` or nothing.
fn parse_page(words: &str) -> Result<PageRequest> {
    match words.strip_prefix("page").unwrap_or(words).trim().parse() {
        Ok(number @ 1..) => Ok(PageRequest::Number(number)),
        _ if words.is_empty() => Ok(PageRequest::Number(1)),
        _ => ErrorCode::BadRequest.refuse("Pages are numbered from 1, like: page 2"),
    }
}
