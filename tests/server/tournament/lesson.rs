//! One whole lesson, with its marks worked out from the students' screens.

use rustix::process::Signal;

use super::{column, create, host, join, rows};
use crate::support::{Player, Server, code_in, figure, map_of};

/// What a student can see of their run, and its points by the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Walk {
    row: i64,
    col: i64,
    lives: i64,
    steps: i64,
}

impl Walk {
    fn on(screen: &str) -> Self {
        let at = map_of(screen)
            .concat()
            .iter()
            .position(|&cell| cell == b'@')
            .unwrap() as i64;
        Self {
            row: at / 50,
            col: at % 50,
            lives: figure(screen, "Lives"),
            steps: figure(screen, "Steps"),
        }
    }

    fn is_over(self) -> bool {
        self.lives == 0 || (self.row, self.col) == (19, 49)
    }

    /// These students never walk away from the exit once they are under way.
    fn points(self) -> i64 {
        match (self.row, self.col) {
            (19, 49) => 1000 * self.lives + 1000 - self.steps,
            _ => 10 * (self.row + self.col),
        }
    }
}

/// Walks blind for up to this many moves.
fn walk(student: &mut Player, moves: usize) -> Walk {
    for _ in 0..moves {
        match Walk::on(&student.screen) {
            walk if walk.is_over() => break,
            Walk { col: 49, row, .. } => student.say(&format!("d{}", 19 - row)),
            Walk { col, .. } => student.say(&format!("r{}", 49 - col)),
        };
    }
    Walk::on(&student.screen)
}

#[test]
fn a_class_of_30_with_a_latecomer_a_dropout_and_a_crash_gets_its_marks() {
    const ABSENT: usize = 30;
    const LATE: usize = 31;
    let mut server = Server::start(&[]);
    let line = |n: usize| format!("Pupil{n},Lind,{:05},p{n}@school.example", 417 + n);
    let lines: Vec<_> = (0..=ABSENT).map(line).collect();
    let roster = format!(
        "First name,Last name,ID number,Email address\n{}\n",
        lines.join("\n")
    );
    let rounds =
        "--round boom:beginner:clues:10 --round boom:intermediate:clues:10 --round boom:advance:5";
    let mut codes = create(&server, &roster, rounds);
    let mut class: Vec<_> = codes[..30].iter().map(|code| join(&server, code)).collect();
    class[29].sees(&["In: 30 of 31", "Pupil0 Lind"]);
    let mut points = [[0; 2]; LATE + 1];

    host(&server, "start");
    for (number, student) in class.iter_mut().enumerate() {
        student.hears(&["Round 1 of 3 is open"]);
        student.say("play");
        // Some dawdle first, so that winners differ.
        student.says(&["r", "l"].repeat(number % 3));
        points[number][0] = walk(student, if number < 5 { 1 } else { 99 }).points();
    }
    codes.push(code_in(&server.run(&[
        "tournament",
        "admit",
        "7b",
        "Zoë Late",
    ])));
    let mut late = join(&server, &codes[LATE]);
    late.say("play");
    points[LATE][0] = walk(&mut late, 99).points();
    let dropped = Walk::on(&class[0].screen);
    class[0] = Player::knock(server.address);
    class[0] = join(&server, &codes[0]);
    assert_eq!(Walk::on(&class[0].screen), dropped);
    points[0][0] = walk(&mut class[0], 99).points();

    host(&server, "next");
    class.push(late);
    let seats: Vec<_> = (0..30).chain([LATE]).collect();
    let mut walks = Vec::new();
    for student in &mut class {
        student.hears(&["Round 1 is over", "Round 2 of 3 is open", "Rank"]);
        student.say("play");
        walks.push(walk(student, 3));
    }
    // This also waits for every move to be saved.
    let left = column(&server, "left_ms")[ABSENT].as_u64().unwrap();
    server.restart(Signal::KILL, &[]);
    assert!(host(&server, "status").contains("Round 2 of 3 is paused"));
    let paused = column(&server, "left_ms")[ABSENT].as_u64().unwrap();
    assert!(
        paused < 600_000 && paused + 30_000 > left,
        "{paused} after {left}"
    );
    let mut class: Vec<_> = seats
        .iter()
        .map(|&seat| join(&server, &codes[seat]))
        .collect();
    class[0].expect("play", &["paused"]);
    assert_eq!(column(&server, "left_ms")[ABSENT], paused);

    host(&server, "resume");
    for ((student, before), &seat) in class.iter_mut().zip(walks).zip(&seats) {
        student.hears(&["The pause is over"]);
        student.say("play");
        let mut last = before;
        if !before.is_over() {
            assert_eq!(Walk::on(&student.screen), before);
            last = walk(student, 2 * seat);
        }
        points[seat][1] = last.points();
    }
    host(&server, "end");
    class[0].hears(&["The tournament has ended"]);
    assert!(server.run(&["verify"]).contains("Played 62 runs"));
    server.stop(Signal::KILL);

    let score = |points: i64| 100.0 * points as f64 / 3932.0;
    let sum = |seat: usize| points[seat][0] + points[seat][1];
    assert!((0..30).any(|seat| points[seat][0] > 3000));
    let standings = rows(&host(&server, "standings --csv"));
    assert_eq!(
        standings[0],
        ["rank", "name", "total", "round1", "round2", "round3"]
    );
    assert_eq!(standings.len(), 33);
    let gradebook = host(&server, "gradebook --out-of 20");
    let gradebook: Vec<_> = gradebook.lines().skip(1).collect();
    for seat in 0..=LATE {
        let name = if seat == LATE {
            "Zoë Late".into()
        } else {
            format!("Pupil{seat} Lind")
        };
        let rank = 1 + (0..=LATE).filter(|&other| sum(other) > sum(seat)).count();
        let scores =
            [sum(seat), points[seat][0], points[seat][1], 0].map(|p| format!("{:.2}", score(p)));
        let expected: Vec<_> = [rank.to_string(), name].into_iter().chain(scores).collect();
        assert!(
            standings.contains(&expected),
            "no {expected:?} in {standings:?}"
        );
        // Two rounds were opened, so full marks are 200.
        let mark = format!("{:.2}", score(sum(seat)) / 10.0);
        let expected = match seat {
            ABSENT => format!("{},", lines[seat]),
            LATE => format!("Zoë,Late,,,{mark}"),
            _ => format!("{},{mark}", lines[seat]),
        };
        assert_eq!(gradebook[seat], expected);
    }
}
