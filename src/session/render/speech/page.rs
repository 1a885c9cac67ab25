//! Help, keys and codes, and the lists, with a sentence for each of their rows.

use std::time::Duration;

use super::prose::{self, code};
use super::{class, race};
use crate::hall::{BoardId, Row};
use crate::screen::count;
use crate::session::page::{
    BoardExcerpt, Content, DailyResult, Me, Page, Scores, Standings, Who, board_of,
};
use crate::session::render::wording::{CODE_ADVICE, KEY_ADVICE, LEAVING_ADVICE};
use crate::store::Visibility;

pub fn speak(page: &Page) -> Vec<String> {
    let mut lines = match &page.content {
        Content::Help { text, .. } => prose::help(text),
        Content::Key(key) => vec![
            format!("Your name is protected. {}", code("Key", &key.to_string())),
            KEY_ADVICE.into(),
        ],
        Content::SeatCode(it) => vec![
            format!("You have a seat. {}", code("Seat code", it)),
            CODE_ADVICE.into(),
        ],
        Content::LeftSeat { student, code: it } => vec![
            format!("You have left your seat. {}", code("Seat code", it)),
            format!("This code is only for {student}. {LEAVING_ADVICE}"),
        ],
        Content::Daily(it) => daily(it),
        Content::Standings(it) => standings(it),
        Content::Scores(it) => scores(it),
        Content::Who(it) => who(it),
        Content::Lanes(it) => it.iter().map(race::lane).collect(),
        Content::Me(it) => me(it),
        Content::Marks(it) => class::marks(it),
    };
    let paging = page.paging.filter(|it| it.pages > 1);
    lines.extend(
        paging.map(|it| format!("Page {} of {}. Type next, or back.", it.number, it.pages)),
    );
    lines
}

fn board_name(id: BoardId) -> String {
    let [_, difficulty, variant] = id.kind.names();
    let bots = if id.bot { ", for bots" } else { "" };
    format!("{}, {difficulty} {variant}{bots}", id.kind.game.about().id)
}

fn row(row: &Row) -> String {
    format!(
        "Rank {}: {}, {} points, run {}.",
        row.rank, row.name, row.points, row.run
    )
}

fn board(board: &BoardExcerpt) -> impl Iterator<Item = String> {
    let own = (board.own.as_ref())
        .map(|it| format!(" Your rank is {}, with {} points.", it.rank, it.points));
    let title = format!(
        "{}: {}.{}",
        board_name(board.id),
        count(board.players, "player"),
        own.unwrap_or_default()
    );
    [title].into_iter().chain(board.rows.iter().map(row))
}

fn scores(scores: &Scores) -> Vec<String> {
    match (&scores.boards[..], scores.only) {
        ([], Some(id)) => vec![format!("Nobody is on the board of {} yet.", board_name(id))],
        ([], None) => vec!["Nobody is on the leaderboards yet.".into()],
        (boards, only) => {
            let tip = only.map_or(
                "For one board, type scores and its name.",
                |_| "For the others, type: scores all",
            );
            boards.iter().flat_map(board).chain([tip.into()]).collect()
        }
    }
}

fn daily(daily: &DailyResult) -> Vec<String> {
    let streak = count(daily.streak, "day");
    let lines = [
        format!(
            "You have played the daily map of {}. Streak: {streak}. The next map comes at midnight.",
            daily.date
        ),
        format!("To share: {}", daily.text_to_share()),
    ];
    lines
        .into_iter()
        .chain(daily.board.iter().flat_map(board))
        .collect()
}

fn standings(standings: &Standings) -> Vec<String> {
    let all = &standings.all;
    let title = match all.visibility {
        Visibility::All => format!("Standings of {}.", count(all.rows.len(), "student")),
        Visibility::Leaders => "The leaders, and you.".into(),
        Visibility::None => "The standings are not shown.".into(),
    };
    let frozen = if standings.headline.frozen {
        " They are frozen."
    } else {
        ""
    };
    let own = all.rows.iter().filter(|row| row.seat == standings.own_seat);
    let others = standings
        .rows()
        .filter(|row| row.seat != standings.own_seat);
    let rows = own
        .chain(others)
        .map(|row| class::placing(row, row.seat == standings.own_seat));
    [title + frozen].into_iter().chain(rows).collect()
}

fn who(who: &Who) -> Vec<String> {
    if who.games.is_empty() {
        return vec!["Nobody is in a run just now.".into()];
    }
    let title = format!(
        "{}. To follow one, type watch and the name.",
        count(who.total, "live game")
    );
    let games = who.games.iter().map(|it| {
        format!(
            "{}: {}, for {}.",
            it.player,
            board_name(it.board),
            prose::time(it.played)
        )
    });
    [title].into_iter().chain(games).collect()
}

fn me(me: &Me) -> Vec<String> {
    let title = format!(
        "{} has finished {}.",
        prose::name(&me.name),
        count(me.history.total, "run")
    );
    let bests = (me.bests.iter()).map(|(id, it)| {
        format!(
            "Best at {}: {} points, rank {}.",
            board_name(*id),
            it.points,
            it.rank
        )
    });
    let runs = me.history.runs.iter().map(|run| {
        format!(
            "Run {}: {}, {} with {} points in {}, on {}.",
            run.id,
            board_of(run).map_or("damaged".into(), board_name),
            if run.won { "won" } else { "lost" },
            run.points,
            prose::time(Duration::from_millis(run.play_ms.unsigned_abs())),
            run.date
        )
    });
    [title].into_iter().chain(bests).chain(runs).collect()
}
