//! A student's page of their class, and of their marks.

use super::panel::Panel;
use super::seat::{COLS, NAME_STYLE};
use crate::hall::class::{CardEntry, ReportCard};
use crate::screen::{Grid, Style, display_width, fitted, padded};
use crate::session::page::Marks;
use crate::session::render::wording::{self, Section, section};
use crate::session::role::Member;

/// With their headings, the advice, two lines of news and a prompt, this many just fit a screen.
const LISTED: usize = 9;
const MAX_NAME_COLS: usize = 20;
const PANEL_COLS: usize = 23;
const COMMANDS: &str =
    "Commands: play, marks, practice, learn, review, me, code, help, leave, quit";

pub fn draw(card: &ReportCard, member: &Member, grid: &mut Grid) {
    let col = grid.text(
        0,
        0,
        &fitted(member.status.class(), 40),
        Style::YELLOW.bold(),
    );
    grid.text(col + 2, 0, &fitted(&card.student, 34), NAME_STYLE);
    grid.text(0, 1, "Not you? Type leave, or your own code.", Style::DIM);
    let listed = wording::activities_in_order(card);
    let (mut row, width) = (3, name_cols(card));
    for group in
        listed[..listed.len().min(LISTED)].chunk_by(|one, other| section(one) == section(other))
    {
        let heading = match section(group[0]) {
            Section::Open => "OPEN NOW",
            Section::Coming => "COMING",
            Section::Over => "DONE OR CLOSED",
        };
        grid.text(0, row, heading, Style::BOLD);
        for entry in group {
            row += 1;
            draw_entry(entry, width, row, grid);
        }
        row += 1;
    }
    if listed.is_empty() {
        grid.text(0, row, "Your teacher has set nothing yet.", Style::PLAIN);
    } else {
        draw_total(card, row, grid);
    }
    if let Some(more @ 1..) = listed.len().checked_sub(LISTED) {
        grid.text(2, row, &format!("For {more} more, type: marks"), Style::DIM);
    }
    grid.text(
        0,
        grid.rows_used() + 1,
        &wording::class_advice(card, member),
        Style::GREEN.bold(),
    );
    grid.text(0, grid.rows_used(), COMMANDS, Style::DIM);
}

fn name_cols(card: &ReportCard) -> usize {
    card.entries
        .iter()
        .map(|it| display_width(&it.name))
        .max()
        .unwrap_or(0)
        .min(MAX_NAME_COLS)
}

fn draw_entry(entry: &CardEntry, name_cols: usize, row: usize, grid: &mut Grid) {
    let (about, style) = wording::activity(entry);
    let col = grid.text(
        2,
        row,
        &padded(&fitted(&entry.name, name_cols), name_cols),
        style.bold(),
    );
    grid.text(col + 2, row, &about, style);
    let score = format!(" {}", entry.shown_score());
    grid.text(
        COLS - score.len(),
        row,
        &score,
        if entry.counts {
            Style::BOLD
        } else {
            Style::DIM
        },
    );
}

fn draw_total(card: &ReportCard, row: usize, grid: &mut Grid) {
    let text = card
        .total
        .map_or("No total yet".into(), |total| format!("Total: {total:.2}"));
    grid.text(COLS - text.len(), row, &text, Style::YELLOW.bold());
}

/// Returns a tip for the page's footer.
pub fn marks(marks: &Marks, grid: &mut Grid) -> String {
    let (card, shown) = (&marks.card, marks.shown.clone());
    let Some(entry) = marks.chosen.map(|index| &card.entries[index]) else {
        grid.text(0, 0, "Your marks, out of 100", Style::YELLOW.bold());
        for (row, entry) in (1..).zip(&card.entries[shown]) {
            draw_entry(entry, name_cols(card), row, grid);
        }
        let row = grid.rows_used();
        if card
            .entries
            .iter()
            .any(|it| it.score.is_some() && !it.counts)
        {
            grid.text(
                2,
                row,
                "A mark in brackets is no part of the total yet.",
                Style::DIM,
            );
        }
        draw_total(card, row, grid);
        return "For how one came about: marks NAME".into();
    };
    grid.text(
        0,
        0,
        &format!("{}: {}", fitted(&entry.name, 24), entry.shown_score()),
        Style::YELLOW.bold(),
    );
    let parts = entry.parts.iter().map(ToString::to_string);
    for (row, line) in (2..).zip(
        Marks::explanation(entry)
            .into_iter()
            .chain(parts)
            .take(shown.end)
            .skip(shown.start),
    ) {
        grid.text(0, row, &line, Style::PLAIN);
    }
    entry
        .parts
        .iter()
        .find_map(|part| part.run)
        .map_or(String::new(), |run| {
            format!("To go over a run: review {run}")
        })
}

/// Adds the student, and what the run is for, to the panel beside it.
pub fn add_to_panel(member: &Member, panel: &mut Panel<'_>) {
    panel.line(&member.label(), NAME_STYLE);
    let Some(map) = member.homework() else {
        return panel.line("Practice, for no mark", Style::BOLD);
    };
    panel.line(&fitted(&map.name, PANEL_COLS), Style::BOLD);
    panel.line(&wording::homework_map(map), Style::BOLD);
}
