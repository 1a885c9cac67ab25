//! The session's messages, as a page shows them.

use maud::{Markup, html};

use crate::screen::{Message, Style};
use crate::session::render::speech::prose;
use crate::session::view::View;

/// How advice on typing is worded. No name has a colon, so a name seldom passes for it.
const ADVICE_OPENINGS: [&str; 6] = [
    "Type ",
    "Type:",
    "Press Enter",
    "Try: ",
    "You can type",
    "You can also type",
];
const ADVICE_CLAUSES: [&str; 4] = ["type:", ", type ", " or type ", ", press "];

/// The host's notice, and what came of the last input.
pub fn all(view: &View<'_>) -> Markup {
    html! {
        @if let Some(notice) = view.notice { p.message.notice { (notice.text) } }
        (paragraph(view.message, view))
    }
}

pub fn paragraph(message: &Message, view: &View<'_>) -> Markup {
    let tone = match message.style {
        style if style == Message::good("").style => "good",
        style if style == Message::bad("").style => "bad",
        style if style == Message::warning("").style => "warning",
        Style::PLAIN => "plain",
        _ => "info",
    };
    let text = worded(&message.text, view);
    html! { @if !text.is_empty() { p class={ "message " (tone) } { (text) } } }
}

pub fn text(view: &View<'_>) -> String {
    match view.question {
        Some(_) => String::new(),
        None => worded(&view.message.text, view),
    }
}

/// The answer to a typed line keeps its advice on typing.
fn worded(text: &str, view: &View<'_>) -> String {
    match view.has_typed && view.error.is_some() {
        true => text.into(),
        false => without_typing(text),
    }
}

/// Leaves out each sentence that says what to type or press, with a question that leads up to it.
/// The page has a button for those.
pub fn without_typing(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(prose::tidy));
    let mut kept = Vec::new();
    for sentence in lines.iter().flat_map(|line| sentences(line)) {
        let opens = ADVICE_OPENINGS.iter().any(|it| sentence.starts_with(it));
        if opens || ADVICE_CLAUSES.iter().any(|it| sentence.contains(it)) {
            kept.pop_if(|last: &mut &str| last.ends_with('?'));
        } else {
            kept.push(sentence);
        }
    }
    kept.join(" ")
}

fn sentences(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let ends = [". ", "? ", "! "].iter().filter_map(|end| line.find(end));
        let (sentence, rest) = line.split_at(ends.min().map_or(line.len(), |end| end + 1));
        line = rest.trim_start();
        Some(sentence).filter(|it| !it.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_on_typing_is_left_out() {
        for (text, shown) in [
            (
                "Resumed. To give it up, type: resign\nFor more, type: new",
                "Resumed.",
            ),
            (
                "You are in the seat of Ada. Not you? Type: leave",
                "You are in the seat of Ada.",
            ),
            (
                "Off the map: at most 2 steps up. Try: up 2",
                "Off the map: at most 2 steps up.",
            ),
            ("In use. Or try: Ada2", "In use. Or try: Ada2"),
            (
                "Time is up. Points: 5  Run: 7.",
                "Time is up. Points: 5. Run: 7.",
            ),
            ("You play as Ada Press now.", "You play as Ada Press now."),
            (
                "Banned: do not type rude names.",
                "Banned: do not type rude names.",
            ),
        ] {
            assert_eq!(without_typing(text), shown);
        }
    }
}
