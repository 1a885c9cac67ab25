//! Right-to-left names in lines that run from left to right.

use std::borrow::Cow;
use std::ops::Range;

use unicode_bidi::{BidiClass, bidi_class};

const LEFT_TO_RIGHT_MARK: char = '\u{200e}';

/// The byte ranges of a text's right-to-left names. A name goes on over one space, hyphen or
/// the like, but not over a comma or the gap between two columns.
pub fn right_to_left_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
        let end = at + c.len_utf8();
        let is_link = |gap: &str| ["", " ", "-", "'", "' ", ".", ". ", "_", "/"].contains(&gap);
        match (bidi_class(c), runs.last_mut()) {
            (BidiClass::NSM | BidiClass::BN, Some(run)) if run.end == at => run.end = end,
            (BidiClass::R | BidiClass::AL | BidiClass::AN, run) => match run {
                Some(run) if is_link(&text[run.end..at]) => run.end = end,
                _ => runs.push(at..end),
            },
            _ => {}
        }
    }
    runs
}

/// A line for a terminal. One that follows Unicode's bidirectional algorithm would take the
/// numbers beside a right-to-left name for a part of it, and show them in reverse order.
pub fn isolated(line: &str) -> Cow<'_, str> {
    let mut line = Cow::Borrowed(line);
    if !line.is_ascii() {
        for run in right_to_left_runs(&line).into_iter().rev() {
            line.to_mut().insert(run.end, LEFT_TO_RIGHT_MARK);
            line.to_mut().insert(run.start, LEFT_TO_RIGHT_MARK);
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use unicode_bidi::BidiInfo;

    use super::*;

    /// A line from left to right, as the bidirectional algorithm lays it out.
    fn displayed(line: &str) -> String {
        let info = BidiInfo::new(line, None);
        let paragraph = &info.paragraphs[0];
        let line = info.reorder_line(paragraph, paragraph.range.clone());
        line.replace(LEFT_TO_RIGHT_MARK, "")
    }

    #[test]
    fn only_the_name_runs_from_right_to_left() {
        let line = "1  אב גד  95  12  הו, זח 3";
        assert_eq!(displayed(&isolated(line)), "1  דג בא  95  12  וה, חז 3");
        assert!(displayed(line).contains("12  95"));
    }
}
