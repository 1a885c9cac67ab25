//! `mode json`: the view for a program. `docs/developers/bots.md` describes it.

mod race;

use serde_json::{Value, json};

use crate::games::{GameView, Lesson};
use crate::hall::class::{CardEntry, HomeworkMap};
use crate::hall::tournament::{Placing, rounded};
use crate::hall::{BoardId, Name, Row};
use crate::screen::write_line;
use crate::session::error::ErrorCode;
use crate::session::mode::JSON_VERSION;
use crate::session::page::{BoardExcerpt, Content, Marks, Me, Page, Scores, Who, board_of};
use crate::session::role::SeatView;
use crate::session::screen::Reviewing;
use crate::session::state::Reply;
use crate::session::view::{RunResult, ScreenView, View};
use crate::store::RunId;

pub fn write_reply(view: &View<'_>, reply: Reply, out: &mut Vec<u8>) {
    let caption = view.caption.as_ref().map_or("", |caption| &caption.text);
    let value = match reply {
        Reply::Notice => envelope("notice", &view.message.text),
        Reply::Frame => with_state(envelope("frame", caption), view),
        Reply::News { .. } => with_state(envelope("notice", &view.message.text), view),
        Reply::Screen | Reply::Message => answer(view, caption),
    };
    write_line(&value.to_string(), out);
}

pub fn write_farewell(text: &str, out: &mut Vec<u8>) {
    write_line(&envelope("bye", text).to_string(), out);
}

/// The state that an answer would have, for a client that gets it beside its text.
pub fn state(view: &View<'_>) -> Value {
    let mut value = json!({ "v": JSON_VERSION, "type": "state" });
    if view.is_open_to_programs() {
        return with_state(value, view);
    }
    let message = "This is played by hand, so a program gets no state meanwhile.";
    value["error"] = json!({ "code": ErrorCode::NotAllowed, "message": message });
    value
}

fn envelope(kind: &str, message: &str) -> Value {
    json!({ "v": JSON_VERSION, "type": kind, "message": message })
}

fn answer(view: &View<'_>, caption: &str) -> Value {
    let text = view.message.text.as_str();
    let message = if text.is_empty() { caption } else { text };
    let mut value = with_state(envelope("answer", message), view);
    value["ok"] = view.error.is_none().into();
    if let Some(code) = view.error {
        value["error"] = json!({ "code": code, "message": message });
    }
    if let Some(id) = view.request_id {
        value["id"] = id.clone();
    }
    if let Some((field, page)) = view.page.map(page) {
        value[field] = page;
    }
    value
}

fn with_state(mut value: Value, view: &View<'_>) -> Value {
    value["name"] = view.name.map(Name::as_str).into();
    value["protected"] = view.is_protected.into();
    let (state, has_game) = match &view.screen {
        ScreenView::Welcome(_) => {
            if let Some(motd) = view.motd() {
                value["motd"] = (*motd).into();
            }
            ("welcome", false)
        }
        ScreenView::Race(room) => {
            let state = race::add(room, &mut value);
            (state, state == "playing")
        }
        // Only a terminal can be in a room for battles.
        ScreenView::ChooseDifficulty(_) | ScreenView::Room(_) => ("menu", false),
        ScreenView::Lobby(_) => ("lobby", false),
        ScreenView::Class(card) => {
            value["activities"] = card.entries.iter().map(activity).collect();
            value["total"] = card.total.map(rounded).into();
            ("class", false)
        }
        ScreenView::Playing { resumed, .. } => {
            value["resumed"] = (*resumed).into();
            ("playing", true)
        }
        ScreenView::Ended(ended) => {
            value["result"] = result(ended);
            ("ended", true)
        }
        ScreenView::Learning(lesson) => {
            value["lesson"] = json!({
                "number": lesson.number,
                "lessons": Lesson::COUNT,
                "title": lesson.title(),
                "text": lesson.text().join(" "),
            });
            ("learning", true)
        }
        ScreenView::Reviewing(reviewing) => {
            value["review"] = review(reviewing);
            value["game"] = json!(reviewing.analysis.game_view());
            ("reviewing", false)
        }
        ScreenView::Watching(watching) => {
            value["watching"] = watching.player().into();
            ("watching", true)
        }
        ScreenView::Replaying(player) => {
            let replay = &player.replay;
            value["replay"] = json!({
                "run": replay.id.to_string(),
                "name": replay.name,
                "place": replay.race.map(|race| race.place),
                "frame": replay.playback.frame(),
                "last_frame": replay.playback.last_frame(),
            });
            ("replaying", true)
        }
    };
    value["state"] = state.into();
    if has_game {
        value["game"] = json!(view.picture.map(|it| GameView::new(it.kind, it.world)));
    }
    if let Some(seat) = view.seat {
        value["tournament"] = tournament(seat);
    }
    if let Some(member) = view.member {
        let status = &member.status;
        value["class"] =
            json!({ "name": status.class(), "student": status.name(), "seat": status.seat() });
        member
            .homework()
            .inspect(|map| value["homework"] = homework(map));
    }
    value
}

fn homework(map: &HomeworkMap) -> Value {
    json!({
        "name": map.name,
        "map": map.map,
        "maps": map.maps,
        "last": map.is_last,
        "practice": map.is_practice,
        "par": map.par,
    "mark": map.mark.map(rounded),
        "left_ms": map.left.map(|left| left.as_millis() as u64),
    })
}

fn activity(entry: &CardEntry) -> Value {
    let parts = entry.parts.iter().map(|part| {
        let run = part.run.map(|run| run.to_string());
        json!({ "label": part.label, "score": part.score.map(rounded), "detail": part.detail, "run": run })
    });
    json!({
        "name": entry.name,
        "kind": entry.kind,
        "state": entry.state,
        "progress": entry.progress,
        "due": entry.due,
        "mark": entry.score.map(rounded),
        "counts": entry.counts,
        "weight": entry.weight,
        "how": entry.how,
        "parts": parts.collect::<Value>(),
    })
}

fn marks(Marks { card, chosen, .. }: &Marks) -> Value {
    let entries = chosen.map_or(&card.entries[..], |index| &card.entries[index..=index]);
    json!({ "activities": entries.iter().map(activity).collect::<Value>(), "total": card.total.map(rounded) })
}

fn review(reviewing: &Reviewing) -> Value {
    let mut value = reviewing.analysis.view();
    value["run"] = reviewing.run.to_string().into();
    value["frame"] = reviewing.number.into();
    value["last_frame"] = reviewing.review.moments.len().into();
    value["guesses"] = reviewing.review.tally.guesses.into();
    value["hints"] = reviewing.review.tally.hints.into();
    value
}

fn result(result: &RunResult) -> Value {
    let standing = result.receipt.and_then(|receipt| receipt.standing);
    json!({
        "won": result.outcome.won,
        "points": result.outcome.points,
        "bot": result.bot,
        "run": result.receipt.map(|receipt| receipt.run.to_string()),
        "rank": standing.map(|standing| standing.rank),
        "players": standing.map(|standing| standing.players),
        "best": standing.map(|standing| standing.best),
    })
}

fn tournament(seat: &SeatView) -> Value {
    let mut value = json!(seat.status.headline);
    value["name"] = seat.tournament.as_str().into();
    value["student"] = seat.status.student.name.as_str().into();
    value["seat"] = seat.status.student.seat.into();
    value["can_play"] = seat.can_play().into();
    if let Some(attempt) = seat.status.attempt {
        value["left_ms"] = (attempt.left.as_millis() as u64).into();
    }
    value
}

/// The field of the answer that a page goes in, and its value.
fn page(page: &Page) -> (&'static str, Value) {
    let (field, mut value) = match &page.content {
        Content::Help { text, .. } => ("help", json!(text)),
        Content::Key(key) => ("key", json!(key.to_string())),
        Content::SeatCode(code) | Content::LeftSeat { code, .. } => ("code", json!(code)),
        Content::Standings(standings) => {
            let rows: Value = standings.rows().map(Placing::to_json).collect();
            ("standings", json!({ "rows": rows }))
        }
        Content::Daily(daily) => {
            let (date, streak, share) = (&daily.date, daily.streak, daily.text_to_share());
            let board = daily.board.as_ref().map(excerpt);
            (
                "daily",
                json!({ "date": date, "streak": streak, "share": share, "board": board }),
            )
        }
        Content::Scores(list) => ("scores", scores(list)),
        Content::Who(list) => ("who", who(list)),
        Content::Lanes(lanes) => ("lanes", json!(lanes)),
        Content::Me(list) => ("me", me(list)),
        Content::Marks(list) => ("marks", marks(list)),
    };
    if let Some(paging) = page.paging {
        value["page"] = paging.number.into();
        value["pages"] = paging.pages.into();
    }
    (field, value)
}

fn board(BoardId { bot, kind }: BoardId) -> Value {
    json!({
        "bot": bot,
        "game": kind.game.about().id,
        "difficulty": kind.difficulty.name(),
        "variant": kind.variant.name(),
    })
}

fn scores(scores: &Scores) -> Value {
    json!({ "boards": scores.boards.iter().map(excerpt).collect::<Value>() })
}

fn excerpt(excerpt: &BoardExcerpt) -> Value {
    let line = |row: &Row| {
        json!({
            "rank": row.rank,
            "name": row.name.as_str(),
            "points": row.points,
            "play_ms": row.play_ms,
            "run": row.run.to_string(),
        })
    };
    let mut value = board(excerpt.id);
    value["players"] = excerpt.players.into();
    value["rows"] = excerpt.rows.iter().map(line).collect();
    value["own"] = excerpt.own.as_ref().map(line).into();
    value
}

fn who(who: &Who) -> Value {
    let games = who.games.iter().map(|game| {
        let mut value = board(game.board);
        value["name"] = game.player.as_str().into();
        value["play_ms"] = (game.played.as_millis() as u64).into();
        value
    });
    json!({ "total": who.total, "games": games.collect::<Value>() })
}

fn me(me: &Me) -> Value {
    let entry = |id: Option<BoardId>, points: i64, play_ms: i64, run: RunId| {
        let mut value = id.map_or(json!({}), board);
        value["points"] = points.into();
        value["play_ms"] = play_ms.into();
        value["run"] = run.to_string().into();
        value
    };
    let bests = me.bests.iter().map(|(id, best)| {
        let mut value = entry(Some(*id), best.points.into(), best.play_ms, best.run);
        value["rank"] = best.rank.into();
        value
    });
    let runs = me.history.runs.iter().map(|run| {
        let mut value = entry(board_of(run), run.points, run.play_ms, run.id);
        value["won"] = run.won.into();
        value["date"] = run.date.as_str().into();
        value
    });
    json!({
        "total": me.history.total,
        "bests": bests.collect::<Value>(),
        "runs": runs.collect::<Value>(),
    })
}
