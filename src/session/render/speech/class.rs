//! A student's lobby, their class's page and their marks.

use super::prose;
use crate::hall::class::{CardEntry, Part, ReportCard};
use crate::hall::tournament::Placing;
use crate::session::page::Marks;
use crate::session::render::wording::{self, Section};
use crate::session::role::Member;
use crate::session::view::{LobbyView, ScreenView, View};

/// More activities than this are left to `marks`.
const LISTED: usize = 5;
const LABEL_COLS: usize = 100;

pub fn lobby(lobby: &LobbyView<'_>, view: &View<'_>) -> Vec<String> {
    let (seat, (state, advice)) = (lobby.seat, lobby.state_and_advice(|kind| kind.to_string()));
    let who = format!(
        "{}, in the tournament {}. If that is not you, type leave.",
        seat.status.student.label(LABEL_COLS),
        prose::name(&seat.tournament)
    );
    let tip = match lobby.needs_keys {
        true => Some(view.mode.real_time_tip().into()),
        false => lobby.suggestion(),
    };
    let lines = [who, format!("{state} {advice}")]
        .into_iter()
        .chain(time_left(view));
    let commands =
        "You can also type rules, scores, or help. To turn speech off, type: mode keys".into();
    lines
        .chain(own_placing(view))
        .chain(tip)
        .chain([commands])
        .collect()
}

pub fn time_left(view: &View<'_>) -> Option<String> {
    Some(format!(
        "Time left: {}.",
        prose::time(view.seat?.time_left()?)
    ))
}

/// The student's own line of the standings, once they have a score.
pub fn own_placing(view: &View<'_>) -> Vec<String> {
    let ScreenView::Lobby(lobby) = &view.screen else {
        return Vec::new();
    };
    let (standings, seat) = (lobby.class().0, lobby.seat.status.student.seat);
    let own = (standings.rows.iter()).filter(|row| row.seat == seat && row.has_score());
    own.map(|row| placing(row, true)).collect()
}

pub fn placing(row: &Placing, is_own: bool) -> String {
    let rank = if row.rank > 0 {
        format!("Rank {}: ", row.rank)
    } else {
        String::new()
    };
    let who = if is_own {
        "You".into()
    } else {
        row.label(LABEL_COLS)
    };
    let scores = (1..).zip(&row.scores).filter(|_| is_own);
    let scores =
        scores.filter_map(|(round, score)| Some(format!(" Round {round}: {:.2}.", (*score)?)));
    let absent = if row.present { "" } else { ", absent" };
    format!(
        "{rank}{who}, total {:.2}{absent}.{}",
        row.total,
        String::from_iter(scores)
    )
}

pub fn page(card: &ReportCard, member: &Member) -> Vec<String> {
    let (student, class) = (
        prose::name(&card.student),
        prose::name(member.status.class()),
    );
    let mut lines = vec![format!(
        "{student}, in the class {class}. If that is not you, type leave."
    )];
    let listed = wording::activities_in_order(card);
    for entry in listed.iter().take(LISTED) {
        let section = match wording::section(entry) {
            Section::Open => "Open",
            Section::Coming => "Coming",
            Section::Over => "Over",
        };
        lines.push(format!("{section}: {}", activity(entry)));
    }
    lines.push(match listed.len() {
        0 => "Your teacher has set nothing yet.".into(),
        1..=LISTED => total(card),
        all => format!("{} For {} more, type: marks", total(card), all - LISTED),
    });
    lines.push(wording::class_advice(card, member));
    lines.push(
        "You can also type marks, practice, learn, or help. To turn speech off, type: mode keys"
            .into(),
    );
    lines
}

fn activity(entry: &CardEntry) -> String {
    let mark = match entry.score {
        Some(score) if entry.counts => format!(" Mark: {score:.2}."),
        Some(score) => format!(" Mark so far: {score:.2}, which is no part of the total yet."),
        None => String::new(),
    };
    format!(
        "{}, {}.{mark}",
        prose::name(&entry.name),
        wording::activity(entry).0
    )
}

fn total(card: &ReportCard) -> String {
    card.total.map_or("No total yet.".into(), |total| {
        format!("Total: {total:.2}.")
    })
}

pub fn marks(marks: &Marks) -> Vec<String> {
    let card = &marks.card;
    let Some(entry) = marks.chosen.map(|index| &card.entries[index]) else {
        let entries = card.entries[marks.shown.clone()].iter().map(activity);
        let last = format!(
            "{} For how a mark came about, type marks and its name.",
            total(card)
        );
        return ["Your marks, out of 100.".into()]
            .into_iter()
            .chain(entries)
            .chain([last])
            .collect();
    };
    let part = |part: &Part| {
        let score = part
            .score
            .map_or("no score".into(), |it| format!("{it:.2}"));
        let run = part.run.map_or(String::new(), |run| format!(", run {run}"));
        format!("{}: {score}, {}{run}.", part.label, part.detail)
    };
    let how = entry.how.iter().map(|it| it.replace('>', "?"));
    [activity(entry)]
        .into_iter()
        .chain(how)
        .chain(entry.parts.iter().map(part))
        .collect()
}
