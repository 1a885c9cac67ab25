//! The page of a student's marks.

use std::ops::Range;

use super::{Content, List, Page, PageRequest, Paging};
use crate::hall::class::{CardEntry, MemberHandle, ReportCard};
use crate::screen::{Message, PAGE_ROWS};

/// The rows of a page that are not its title, its total or its footer.
const ROWS: usize = PAGE_ROWS - 4;

pub struct Marks {
    pub card: ReportCard,
    /// The entry that is explained.
    pub chosen: Option<usize>,
    /// Which entries are on this page, or which of the chosen one's lines and then parts.
    pub shown: Range<usize>,
}

impl Marks {
    /// With `is_whole`, for a client that has no grid to fit, all is on one page.
    pub fn page(
        chosen: Option<usize>,
        request: PageRequest,
        is_whole: bool,
        member: &MemberHandle,
    ) -> Page {
        let name = chosen
            .and_then(|index| Some(member.report_card(None).entries.get(index)?.name.clone()));
        let card = member.report_card(name.as_deref());
        let chosen = chosen.filter(|&index| index < card.entries.len());
        let items = chosen.map_or(card.entries.len(), |index| {
            let entry = &card.entries[index];
            Self::explanation(entry).len() + entry.parts.len()
        });
        let per_page = if is_whole { items.max(1) } else { ROWS };
        let paging = Paging::new(List::Marks(chosen), request, items, per_page);
        let shown = paging.skip()..items.min(paging.skip() + per_page);
        paging.page(Content::Marks(Self {
            card,
            chosen,
            shown,
        }))
    }

    /// The lines on how a mark came about, with an empty one after them.
    pub fn explanation(entry: &CardEntry) -> Vec<String> {
        let text = Message::plain(entry.how.join("\n").replace(['>', '|'], "?"));
        text.lines().chain([""]).map(String::from).collect()
    }
}
