//! A list that does not fit on the projector is shown one page after another.

use maud::{Markup, html};

/// How long a page stays.
pub const PAGE_MS: usize = 8_000;

pub struct ShownPage<'a, T> {
    pub items: &'a [T],
    /// Counted from 0.
    pub number: usize,
    /// Says which page this is, if there are several.
    pub label: Markup,
}

/// Splits a list into about `wanted` even pages, and gives the one that is shown at a time.
pub fn page_at<T>(items: &[T], wanted: usize, time_ms: usize) -> ShownPage<'_, T> {
    let mut pages = items.chunks(items.len().div_ceil(wanted.max(1)).max(1));
    let count = pages.len().max(1);
    let number = time_ms / PAGE_MS % count;
    ShownPage {
        items: pages.nth(number).unwrap_or_default(),
        number,
        label: html! { @if count > 1 { p.turn { "Page " (number + 1) " of " (count) } } },
    }
}
