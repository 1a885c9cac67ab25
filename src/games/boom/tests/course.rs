//! The course's lessons.

use super::*;
use crate::screen::{MESSAGE_ROWS, PAGE_ROWS, TEXT_COLS};

fn say(lesson: &mut Lesson, line: &str) -> Turn {
    let mut last = None;
    for action in lesson.read_line(line).unwrap() {
        let turn = last.insert(act(lesson, action));
        assert!(turn.message.lines().count() <= MESSAGE_ROWS);
        if turn.flow != Flow::Continue {
            break;
        }
    }
    last.unwrap()
}

#[test]
fn each_lesson_fits_the_screen_and_needs_what_it_teaches() {
    let reasons = [
        "no boom",
        "no boom",
        "is used up",
        "needs all",
        "needs all",
        "touches both",
        "no boom",
        "use",
    ];
    for (number, reason) in (1..).zip(reasons) {
        let (mut lesson, mut hints) = (Lesson::new(number).unwrap(), String::new());
        if lesson.title() == "Flags" {
            say(&mut lesson, "flag 1 4, flag 2 4");
        }
        while lesson.outcome().is_none() {
            hints += &say(&mut lesson, "hint").message.text;
            let screen = picture(&lesson);
            assert!(screen.lines().count() <= PAGE_ROWS);
            assert!(screen.lines().all(|line| line.len() <= TEXT_COLS));
            assert!(
                lesson
                    .text()
                    .iter()
                    .flat_map(|it| it.split(' '))
                    .all(|it| screen.contains(it))
            );
            let cell = &lesson.view()["safe"];
            let [row, col] = ["row", "col"].map(|part| cell[part].as_u64().unwrap() + 1);
            say(&mut lesson, &format!("go {row} {col}"));
        }
        assert!(hints.contains(reason), "lesson {number}: {hints}");
    }
    assert!(Lesson::new(0).is_none() && Lesson::new(9).is_none());
}

#[test]
fn a_wrong_step_is_explained_and_not_made() {
    let mut lesson = Lesson::new(4).unwrap();
    let turn = say(&mut lesson, "d1");
    let reason = "Not there: the 1 at 2,2 proved a boom at 3,3.";
    assert!(turn.message.text.starts_with(reason), "{turn:?}");
    assert_eq!(
        (&lesson.view()["row"], &lesson.view()["steps"]),
        (&1.into(), &0.into())
    );
    assert!(picture(&lesson).contains("[1]"));
}

#[test]
fn the_lesson_on_flags_wants_the_right_ones_first() {
    let mut lesson = Lesson::new(5).unwrap();
    for (line, answer) in [
        ("flag 3 4", "The clues do not prove a boom at 3,4."),
        ("flag 1 4", "You flag 1,4."),
        ("go 3 4", "Put the flags first: 1 boom to go."),
        ("flag 2 4", "You flag 2,4."),
        ("go 3 4", "You stop after 1 step right"),
    ] {
        let text = say(&mut lesson, line).message.text;
        assert!(text.starts_with(answer), "{line}: {text}");
    }
}
