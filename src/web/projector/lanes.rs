//! Lanes that fill the projector, in as few columns as can be read from the back of a room.

use maud::{Markup, html};

use super::paging::page_at;
use crate::hall::Lane;
use crate::session::render::html::lanes;
use crate::store::unix_ms;

/// The most lanes in one column, and on one page.
pub const ONE_COLUMN: usize = 12;
const TWO_COLUMNS: usize = 34;
const ONE_PAGE: usize = 60;

/// `below` stands under the lanes.
pub fn section(all: &[&Lane], below: Markup) -> Markup {
    let page = page_at(all, all.len().div_ceil(ONE_PAGE), unix_ms() as usize);
    let shown = page.items;
    let columns =
        1 + usize::from(shown.len() > ONE_COLUMN) + usize::from(shown.len() > TWO_COLUMNS);
    html! {
        // With the page in its id, a runner does not slide from one student's lane into another's.
        section.track id={ "lanes-" (page.number) } data-columns=(columns) {
            (lanes(shown.iter().copied()))
            (below)
            (page.label)
        }
    }
}
