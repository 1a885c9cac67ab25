//! The pages of the lists. Each is a copy from the hall, so that showing it takes no lock.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::{Content, List, Page, PageRequest, Paging};
use crate::hall::tournament::{self, Activity, Headline, Placing};
use crate::hall::{Board, BoardId, Hall, LiveGame, Name, PlayerHandle, Row};
use crate::screen::PAGE_ROWS;
use crate::session::role::{Member, Student};
use crate::store::{History, Past};

const ROWS_PER_PAGE: usize = 16;
/// A board leaves room for the player's own line.
const BOARD_ROWS: usize = 15;
const BOARDS_PER_PAGE: usize = 6;

/// Part of one board, or the top of each.
pub struct Scores {
    pub only: Option<BoardId>,
    /// The player has a name, and so could be on a board.
    pub named: bool,
    pub boards: Vec<BoardExcerpt>,
}

pub struct BoardExcerpt {
    pub id: BoardId,
    pub players: usize,
    pub rows: Vec<Row>,
    pub own: Option<Row>,
}

/// The live games.
pub struct Who {
    pub total: usize,
    pub games: Vec<LiveGame>,
}

/// A player's bests, and then their runs from the latest back.
pub struct Me {
    pub name: String,
    /// `None` for a student, whose name is no player's.
    pub protected: Option<bool>,
    pub bests: Vec<(BoardId, Row)>,
    pub history: History,
}

pub struct Standings {
    pub all: Arc<tournament::Standings>,
    skip: usize,
    pub headline: Headline,
    pub activities: Vec<Activity>,
    pub own_seat: usize,
}

impl BoardExcerpt {
    pub fn new(id: BoardId, board: &Board, rows: Range<usize>, name: Option<&Name>) -> Self {
        Self {
            id,
            players: board.players(),
            rows: board.rows(rows.start).take(rows.len()).collect(),
            own: name.and_then(|name| board.row_of(name)),
        }
    }
}

impl Scores {
    pub fn page(
        only: Option<BoardId>,
        request: PageRequest,
        hall: &Hall,
        name: Option<&Name>,
    ) -> Page {
        let (list, leaderboard) = (List::Scores(only), hall.results.leaderboard());
        let excerpt = |id: BoardId, board: &Board, skip: usize, rows: usize| {
            BoardExcerpt::new(id, board, skip..skip + rows, name)
        };
        let (paging, boards) = if let Some(id) = only {
            let board = leaderboard.board(id);
            let request = match (request, name.and_then(|name| board?.row_of(name))) {
                (PageRequest::Own, Some(own)) => PageRequest::Number(own.rank.div_ceil(BOARD_ROWS)),
                _ => request,
            };
            let paging = Paging::new(list, request, board.map_or(0, Board::players), BOARD_ROWS);
            let found = board.map(|board| excerpt(id, board, paging.skip(), BOARD_ROWS));
            (paging, found.into_iter().collect())
        } else {
            let all = leaderboard.boards();
            let paging = Paging::new(list, request, all.len(), BOARDS_PER_PAGE);
            let boards = all.skip(paging.skip()).take(BOARDS_PER_PAGE);
            // The heading and the footer take a row each, and so does each board's title.
            let rows = ((PAGE_ROWS - 2) / boards.len().max(1) - 1).min(BOARD_ROWS);
            let excerpts = boards.map(|(id, board)| excerpt(id, board, 0, rows));
            (paging, excerpts.collect())
        };
        paging.page(Content::Scores(Self {
            only,
            named: name.is_some(),
            boards,
        }))
    }
}

impl Who {
    pub fn page(request: PageRequest, hall: &Hall, now: Instant) -> Page {
        let total = hall.players.live.count();
        let paging = Paging::new(List::Who, request, total, ROWS_PER_PAGE);
        let games = hall.players.live.list(paging.skip(), ROWS_PER_PAGE, now);
        paging.page(Content::Who(Self { total, games }))
    }
}

impl Me {
    /// Gives `None` if the database cannot be read.
    pub fn of_student(
        request: PageRequest,
        member: &Member,
        hall: &Hall,
        now: Instant,
    ) -> impl Future<Output = Option<Page>> + use<> {
        let (all, name) = (member.handle.runs(now), member.label());
        let (total, paging) = (
            all.len(),
            Paging::new(List::Me, request, all.len(), ROWS_PER_PAGE),
        );
        let shown = Vec::from_iter(
            all.into_iter()
                .rev()
                .skip(paging.skip())
                .take(ROWS_PER_PAGE),
        );
        let runs = hall
            .store
            .reader
            .ask(move |database| database.past_runs(&shown));
        async move {
            let history = History {
                total,
                runs: runs.await.ok()?,
            };
            Some(paging.page(Content::Me(Self {
                name,
                protected: None,
                bests: Vec::new(),
                history,
            })))
        }
    }

    /// Gives `None` if the database cannot be read.
    pub fn page(
        request: PageRequest,
        name: Name,
        player: &PlayerHandle,
        hall: &Hall,
    ) -> impl Future<Output = Option<Page>> + use<> {
        let bests: Vec<_> = hall.results.leaderboard().rows_of(&name).collect();
        let (ahead, protected) = (bests.len(), player.is_protected());
        let paging = move |runs: usize| Paging::new(List::Me, request, ahead + runs, ROWS_PER_PAGE);
        let history = hall.archive.history(&name, move |runs| {
            let skip = paging(runs).skip();
            skip.saturating_sub(ahead)..(skip + ROWS_PER_PAGE).saturating_sub(ahead)
        });
        async move {
            let history = history.await?;
            let paging = paging(history.total);
            let bests = bests.into_iter().skip(paging.skip()).take(ROWS_PER_PAGE);
            Some(paging.page(Content::Me(Self {
                name: name.to_string(),
                protected: Some(protected),
                bests: bests.collect(),
                history,
            })))
        }
    }
}

/// `None` for a run whose stored kind is damaged.
pub fn board_of(run: &Past) -> Option<BoardId> {
    run.kind.map(|kind| BoardId { bot: run.bot, kind })
}

impl Standings {
    pub fn page(request: PageRequest, student: &Student, now: Instant) -> Page {
        let (all, activities) = student.handle.class(now);
        let paging = Paging::new(List::Standings, request, all.rows.len(), ROWS_PER_PAGE);
        paging.page(Content::Standings(Self {
            all,
            skip: paging.skip(),
            headline: student.seat.status.headline,
            activities,
            own_seat: student.handle.seat(),
        }))
    }

    pub fn rows(&self) -> impl Iterator<Item = &Placing> {
        self.all.rows.iter().skip(self.skip).take(ROWS_PER_PAGE)
    }
}
