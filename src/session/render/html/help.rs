//! The rules of the games, and how names and classes work.

use maud::{Markup, html};

use super::controls::sprite;
use crate::games::{GameId, Guide, Kind};
use crate::session::view::View;

pub fn page(kind: Option<Kind>, view: &View<'_>) -> Markup {
    if let Some(kind) = kind {
        return html! { h1 { (kind.about().title) } section.card { (rules(kind.about().guide)) } };
    }
    html! {
        h1 { "How to play" }
        section.card {
            @if view.seat.is_some() {
                h2 { "The tournament" }
                p { "You have one attempt at each round. Its clock starts when the host opens the round, and runs on if you leave or lose your connection. When the time is up, your run ends where it stands and gets its points." }
                p { "A round scores up to 100, and your total is the sum." }
            } @else if view.member.is_some() {
                h2 { "Your class" }
                p { "Your code is yours for the whole term. Only you and your teachers see your marks. Sign out before somebody else uses this device." }
                p { "Homework has no clock: play its maps at any hour before it is due, and leave one for later if you like. A map that you give up keeps its points." }
            } @else {
                h2 { "Your name" }
                p { "Your results go on the leaderboards under your name, and an unfinished run waits for you. Anybody can use a name until you protect it. If your teacher gave you a code, give that instead." }
            }
        }
        @for kind in GameId::all().filter_map(|game| game.kinds().next()) {
            section.card { h2 { (kind.about().title) } (rules(kind.about().guide)) }
        }
    }
}

fn rules(guide: &Guide) -> Markup {
    html! {
        (essentials(guide))
        @for rule in guide.rules { p { (rule) } }
    }
}

/// The goal, the things on the board, and the controls of the device at hand.
pub fn essentials(guide: &Guide) -> Markup {
    html! {
        p { (guide.goal) }
        ul.legend { @for (name, meaning) in guide.legend { li { (sprite(name)) (meaning) } } }
        p.with-keys { strong { (guide.keys) } }
        p.with-touch { strong { (guide.touch) } }
    }
}
