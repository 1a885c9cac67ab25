use rustix::process::Signal;

use super::follow_hints;
use crate::support::Server;

#[test]
fn the_course_is_offered_kept_for_a_name_and_leaves_a_run_alone() {
    let mut server = Server::start(&[]);
    let mut ada = server.player(&["ada"]);
    ada.sees(&["New here?", "learn"]);
    ada.says(&["beginner", "r2"]);
    ada.expect("learn", &["Lesson 1 of 8"]);
    ada.expect("right 7, down 3", &["Well done!"]);
    ada.expect("r", &["This lesson is finished"]);
    ada.expect("", &["Lesson 2 of 8"]);
    ada.expect("r8", &["You stop after 3 steps"]);
    ada.expect("r", &["That would be a guess", "Move> "]);
    ada.expect("learn 9", &["The lessons are 1 to 8"]);
    ada.expect("resign", &["Your run waits", "lesson 2 of the course"]);
    server.until_stored("players WHERE lessons = 1");
    server.run(&["player", "rename", "ada", "Eve"]);
    server.restart(Signal::TERM, &[]);

    let mut eve = server.player(&["eve"]);
    eve.sees(&["Resumed", "Steps: 2"]);
    eve.say("learn");
    for lesson in 2..=8 {
        eve.sees(&[&format!("Lesson {lesson} of 8")]);
        if lesson == 5 {
            eve.say("flag 1 4, flag 2 4");
        }
        follow_hints(&mut eve);
        eve.say("");
    }
    eve.sees(&["That was the last lesson"]);
    assert!(!eve.say("menu").contains("type: learn"));
    assert_eq!(server.count("runs"), 0);
}
