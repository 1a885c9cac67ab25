//! The leaderboards, the live games, a player's runs and the daily result.

use maud::{Markup, html};

use super::controls::{Controls, Field, FieldKind, copy_button};
use crate::games::{Kind, Review};
use crate::hall::{BoardId, SERIES};
use crate::screen::{clock, count};
use crate::session::command::Command;
use crate::session::page::{
    BoardExcerpt, DailyResult, List, Me, Page, PageRequest, Scores, Who, board_of,
};
use crate::session::view::{ScreenView, View};
use crate::store::RunId;

pub fn pages(page: &Page, controls: &Controls<'_>) -> Markup {
    let turn = |label, key, forward| {
        let (list, to) = page.turned(forward)?;
        Some(controls.button(label, Command::List(list, to)).key(key))
    };
    html! {
        @if let Some(paging) = page.paging.filter(|paging| paging.pages > 1) {
            nav.row.centred aria-label="Pages" {
                @if let Some(it) = turn("Previous", "ArrowLeft", false).filter(|_| paging.number > 1) { (it) }
                span.muted { "Page " (paging.number) " of " (paging.pages) }
                @if let Some(it) = turn("Next", "ArrowRight", true).filter(|_| paging.number < paging.pages) { (it) }
            }
        }
    }
}

fn show_board(id: BoardId, request: PageRequest) -> Command {
    Command::List(List::Scores(Some(id)), request)
}

pub fn replay_links(run: RunId, has_review: bool, controls: &Controls<'_>) -> Markup {
    let thing = format!("run {run}");
    html! {
        (controls.button_for("Replay", &thing, Command::Replay(run.to_string())).class("link"))
        @if has_review { " " (controls.button_for("Review", &thing, Command::Review(run.to_string())).class("link")) }
    }
}

pub fn scores(scores: &Scores, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let may_replay = view.seat.is_none() && !matches!(view.screen, ScreenView::Welcome(_));
    html! {
        h1 { @match scores.only { Some(id) => (id.title()), None => "Leaderboards" } }
        @if scores.boards.is_empty() { p { "Nobody is here yet. Be the first!" } }
        div.cards[scores.only.is_none()] {
            @for board in &scores.boards {
                section.card {
                    @if scores.only.is_none() {
                        div.spread {
                            h2 { (board.id.title()) }
                            (controls.with_id(board.id.slug(), count(board.players, "player"), show_board(board.id, PageRequest::Number(1))).class("link"))
                        }
                    }
                    (table(board, may_replay, controls))
                    @if board.id.ranks_series() { p.muted { "Points are the mean of " (SERIES) " runs in a row. One that is not played yet counts 0." } }
                }
            }
        }
        @if let Some(id) = scores.only {
            div.row {
                (controls.button("All leaderboards", Command::first_page(List::Scores(None))))
                @if scores.boards.iter().any(|it| it.own.as_ref().is_some_and(|own| !it.rows.contains(own))) {
                    (controls.button("Find me", show_board(id, PageRequest::Own)))
                }
            }
        }
    }
}

fn table(board: &BoardExcerpt, may_replay: bool, controls: &Controls<'_>) -> Markup {
    let own = board.own.as_ref().filter(|own| !board.rows.contains(own));
    let may_replay = may_replay && !board.id.kind.is_daily();
    html! {
        table {
            thead { tr { th.rank { "#" } th.wide { "Name" } th.number { "Points" } th.number.minor { "Time" } @if may_replay { th { "Run" } } } }
            tbody {
                @for row in board.rows.iter().chain(own) {
                    tr.own[board.own.as_ref() == Some(row)] {
                        td.rank data-rank=(row.rank) { (row.rank) }
                        td.wide { bdi { (row.name) } }
                        td.number { strong { (row.points) } }
                        td.number.muted.minor { (clock(row.play_ms)) }
                        @if may_replay { td { (replay_links(row.run, false, controls)) } }
                    }
                }
            }
        }
    }
}

pub fn daily(daily: &DailyResult, controls: &Controls<'_>) -> Markup {
    html! {
        h1 { "The daily map of " (daily.date) }
        section.card {
            p { "Streak: " strong { (count(daily.streak, "day")) } ". The next map comes at midnight." }
            p #share { code { (daily.text_to_share()) } }
            div.row { (copy_button("Copy", "share")) span.muted { "It gives nothing away." } }
        }
        @if let Some(board) = &daily.board {
            section.card { (table(board, false, controls)) }
            div.row { (controls.button("The whole board", show_board(board.id, PageRequest::Own))) }
        }
    }
}

pub fn who(who: &Who, controls: &Controls<'_>) -> Markup {
    html! {
        h1 { (count(who.total, "live game")) }
        @if who.games.is_empty() { p { "Nobody is in a run just now." } }
        div.cards {
            @for game in &who.games {
                div.card.spread {
                    p { strong { bdi { (game.player) } } br; span.muted { (game.board.title()) } }
                    @if !game.board.kind.is_daily() {
                        (controls.button_for("Watch", &game.player, Command::Watch(game.player.clone())))
                    }
                }
            }
        }
    }
}

pub fn me(me: &Me, controls: &Controls<'_>) -> Markup {
    let has_review = |kind: Option<Kind>| kind.is_some_and(Review::covers);
    html! {
        h1 { bdi { (me.name) } }
        @if !me.bests.is_empty() {
            section.card {
                h2 { "Your bests" }
                table {
                    thead { tr { th.wide { "Game" } th.number { "Points" } th.number { "Rank" } } }
                    tbody { @for (id, best) in &me.bests { tr {
                        td.wide { (controls.with_id(id.slug(), id.title(), show_board(*id, PageRequest::Own)).class("link")) }
                        td.number { strong { (best.points) } }
                        td.rank data-rank=(best.rank) { (best.rank) }
                    } } }
                }
            }
        }
        section.card {
            h2 { (count(me.history.total, "finished run")) }
            @if !me.history.runs.is_empty() {
                table {
                    thead { tr { th.wide { "Game" } th.number { "Points" } th.minor { "Ended (UTC)" } th { "Run" } } }
                    tbody { @for run in &me.history.runs { tr {
                        td.wide { (board_of(run).map_or("A damaged run".into(), BoardId::title)) @if run.won { " " span.tag.playing { "won" } } }
                        td.number { strong { (run.points) } }
                        td.number.muted.minor { (run.date) }
                        td.runs { (replay_links(run.id, has_review(run.kind), controls)) }
                    } } }
                }
            }
        }
        @if let Some(is_protected) = me.protected { (protection(is_protected, controls)) }
    }
}

fn protection(is_protected: bool, controls: &Controls<'_>) -> Markup {
    let ssh = |key: String| Command::ProtectSsh(format!("protect ssh {key}"));
    let label = "A public key that opens your name over SSH";
    html! {
        section.card {
            h2 { "Your name" }
            @if is_protected {
                p { "It is protected. If somebody has seen your key, replace it." }
                div.row { (controls.button("Replace my key", Command::Protect(true))) }
                (controls.form(Field { id: "ssh", label, submit: "Add", kind: FieldKind::Minor }, ssh))
                div.row { (controls.button("Remove all my SSH keys", ssh("off".into()))) }
            } @else {
                p { "Anybody can play under it, until you protect it with a key." }
                div.row { (controls.button("Protect it", Command::Protect(false))) }
            }
        }
    }
}
