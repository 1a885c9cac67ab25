//! The frame around every page, and the parts that several pages have.

use std::ops::Range;

use maud::{DOCTYPE, Markup, html};

use super::assets;
use crate::hall::tournament::{Headline, Stage};
use crate::screen::countdown;
use crate::session::render::html::logo;
pub use crate::session::render::html::score;

pub struct Page<'a> {
    title: &'a str,
    class: &'static str,
    files: Vec<&'static str>,
    /// What stands before the main part.
    header: Option<Markup>,
}

impl<'a> Page<'a> {
    /// A page with no navigation bar. `class` is the CSS class of its body.
    pub fn bare(title: &'a str, class: &'static str) -> Self {
        let (files, header) = (vec!["base.css", "theme.js"], None);
        Self {
            title,
            class,
            files,
            header,
        }
    }

    pub fn public(title: &'a str) -> Self {
        Self::bare(title, "page").links(html! {
            a href="/" { "Play" }
            a href="/board" { "Leaderboards" }
        })
    }

    pub fn links(self, links: Markup) -> Self {
        self.header(html! { header.bar { (logo()) nav aria-label="Site" { (links) } } })
    }

    pub fn header(self, header: Markup) -> Self {
        let header = Some(header);
        Self { header, ..self }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    /// Adds style sheets and scripts.
    pub fn using(mut self, files: &[&'static str]) -> Self {
        self.files.extend(files);
        self
    }

    pub fn with(self, content: Markup) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content";
                    title { (self.title) " · Boomhall" }
                    link rel="icon" href=(assets::url("icon.svg"));
                    @for file in self.files {
                        @if file.ends_with(".css") {
                            link rel="stylesheet" href=(assets::url(file));
                        } @else {
                            // No click may land before the script that handles it.
                            script type="module" blocking="render" src=(assets::url(file)) {}
                        }
                    }
                }
                body class=(self.class) {
                    @if let Some(header) = self.header { (header) }
                    main { (content) }
                }
            }
        }
    }
}

/// Renders a terminal message: each line as a paragraph, and text in backticks as code.
pub fn prose(text: &str) -> Markup {
    html! {
        @for line in text.lines() {
            @let parts: Vec<_> = line.split('`').collect();
            // A backtick inside a name, as in D`Arcy, marks no code.
            @let is_marked = parts.len() % 2 == 1
                && parts[..parts.len() - 1].iter().step_by(2).all(|it| it.is_empty() || it.ends_with(' '));
            p.prose {
                @if is_marked {
                    @for (index, part) in parts.iter().enumerate() {
                        @if index % 2 == 1 { code { (part) } } @else { (part) }
                    }
                } @else { (line) }
            }
        }
    }
}

/// One page of a list.
pub struct Paging {
    number: usize,
    pages: usize,
    pub items: Range<usize>,
}

impl Paging {
    /// A number past the end means the last page.
    pub fn new(wanted: Option<usize>, items: usize, per_page: usize) -> Self {
        let pages = items.div_ceil(per_page).max(1);
        let number = wanted.unwrap_or(1).clamp(1, pages);
        let items = (number - 1) * per_page..items.min(number * per_page);
        Self {
            number,
            pages,
            items,
        }
    }

    /// `address` lacks only the page's number.
    pub fn links(&self, address: &str) -> Markup {
        html! {
            @if self.pages > 1 {
                nav.row aria-label="Pages" {
                    @if self.number > 1 { a.button href={ (address) (self.number - 1) } { "Previous" } }
                    span.muted { "Page " (self.number) " of " (self.pages) }
                    @if self.number < self.pages { a.button href={ (address) (self.number + 1) } { "Next" } }
                }
            }
        }
    }
}

/// Where a tournament stands, without the time.
pub fn stage_name(headline: Headline) -> String {
    let Headline { round, rounds, .. } = headline;
    match (headline.stage, headline.left_ms) {
        (Stage::Open, _) if headline.paused => format!("Round {round} of {rounds} is paused"),
        (Stage::Open, _) => format!("Round {round} of {rounds}"),
        (Stage::Between, Some(_)) => format!("Round {} of {rounds} opens in", round + 1),
        (Stage::Waiting, _) => "Waiting to start".into(),
        _ => headline.to_string(),
    }
}

/// A tournament's remaining time. The page's script counts it down unless it is paused.
pub fn clock(headline: Headline) -> Markup {
    html! {
        @if let Some(left) = headline.left() {
            @let hurry = headline.stage == Stage::Open && left.as_secs() < 60;
            span.clock.paused[headline.paused].hurry[hurry] role="timer"
                data-left=[headline.left_ms.filter(|_| !headline.paused)] { (countdown(left)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_stays_text_but_for_its_commands() {
        let shown = |text| prose(text).into_string().replace(" class=\"prose\"", "");
        let expected = "<p>&lt;b&gt;: <code>end</code> it</p><p><code>x</code></p>";
        assert_eq!(shown("<b>: `end` it\n`x`"), expected);
        assert_eq!(shown("D`Arcy O`Neil"), "<p>D`Arcy O`Neil</p>");
    }
}
