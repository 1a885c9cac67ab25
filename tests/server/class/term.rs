//! A whole term, with marks that are worked out here from the points that the students were shown.

use rustix::process::Signal;

use super::*;

fn shown(marks: &[Option<f64>]) -> Vec<String> {
    marks
        .iter()
        .map(|mark| mark.map_or(String::new(), |it| format!("{it:.2}")))
        .collect()
}

/// The last digit may differ, as a mean can be summed in any order.
#[track_caller]
fn assert_marks(cells: &[String], expected: &[Option<f64>]) {
    let is_close = |(cell, mark): (&String, &Option<f64>)| match mark {
        Some(mark) => cell
            .parse()
            .is_ok_and(|cell: f64| (cell - mark).abs() < 0.0051),
        None => cell.is_empty(),
    };
    let agree = cells.len() == expected.len() && cells.iter().zip(expected).all(is_close);
    assert!(agree, "{cells:?} are not {:?}", shown(expected));
}

fn play_maps(player: &mut Player, maps: usize) -> Vec<f64> {
    let play = |_| {
        player.say("play");
        walk(player) / 10.0
    };
    (0..maps).map(play).collect()
}

#[test]
fn a_term_with_a_changed_list_and_a_crash_gives_the_marks_that_were_earned() {
    let mut server = Server::start(&[]);
    let first_codes = create(&server, LIST);
    let [mut ada, mut bo, mut cy] = [0, 1, 2].map(|seat| join(&server, &first_codes[seat]));

    // A tournament in the first lesson. Cy is there, and plays only the second round.
    teach(
        &server,
        "tournament create quiz --class 7b --round boom:beginner:logic:5 --round boom:beginner:logic:5",
    );
    let mut quiz = [0.0; 3];
    for (command, round) in [("start", 1), ("next", 2)] {
        teach(&server, &format!("tournament {command} quiz"));
        for (seat, student) in [&mut ada, &mut bo, &mut cy].into_iter().enumerate() {
            student.hears(&[&format!("Round {round} of")]);
            if seat < 2 || round == 2 {
                quiz[seat] += play_maps(student, 1)[0] / 2.0;
            }
        }
    }
    drop((ada, bo, cy));
    teach(&server, "tournament end quiz");

    // Homework of two maps and an extra one. The server is killed in the middle of Bo's second map.
    set_homework(&server, "week-1", "--maps 2 --extra 1 --weight 2");
    let mut ada_maps = play_maps(&mut join(&server, &first_codes[0]), 3);
    let mut bo = join(&server, &first_codes[1]);
    let mut bo_maps = play_maps(&mut bo, 1);
    bo.says(&["play", "r", "hint"]);
    let steps = figure(&bo.screen, "Steps");
    server.restart(Signal::KILL, &[]);
    let mut bo = join(&server, &first_codes[1]);
    bo.sees(&["week-1", "1 of 2 maps"]);
    bo.expect("play", &["Resumed", "Hints: 1", "Map 2 of 2"]);
    assert_eq!(figure(&bo.screen, "Steps"), steps);
    bo_maps.push(walk(&mut bo) / 10.0);
    drop(bo);
    teach(&server, "homework edit week-1 --due now");
    ada_maps.sort_by(f64::total_cmp);
    let week_1 = [
        (ada_maps[1] + ada_maps[2]) / 2.0,
        (bo_maps[0] + bo_maps[1]) / 2.0,
        0.0,
    ];

    // Bo leaves, Ada marries and Di joins.
    write_list(
        &server,
        "Name,ID,Email\nDi Fox,74,di@example.org\nCy Öz,73,cy@example.org\nAda Ek,71,ada@example.org\n",
    );
    says(
        &server,
        "class update 7b --roster list",
        &["1 joining, 1 leaving, 1 changed and 1 as before"],
    );
    let codes = codes(&server);
    assert_eq!([&codes[0], &codes[1]], [&first_codes[0], &first_codes[2]]);

    // Di is on time with one of two maps, Ada is late with both, and Cy is excused.
    set_homework(&server, "week-2", "--maps 2 --late 25");
    let di_week_2 = play_maps(&mut join(&server, &codes[2]), 1)[0] / 2.0;
    teach(&server, "homework edit week-2 --due now");
    let ada_week_2 = play_maps(&mut join(&server, &codes[0]), 2)
        .iter()
        .sum::<f64>()
        / 2.0
        * 0.75;
    teach(&server, "homework excuse week-2 cy");
    set_homework(&server, "week-3", "--maps 5");
    let ada_week_3 = play_maps(&mut join(&server, &codes[0]), 1)[0] / 5.0;

    let totals = [
        Some((quiz[0] + 2.0 * week_1[0] + ada_week_2) / 4.0),
        Some((quiz[1] + 2.0 * week_1[1]) / 3.0),
        Some(quiz[2] / 3.0),
        Some(di_week_2),
    ];
    for is_running in [true, false] {
        let gradebook = teach(&server, "class gradebook 7b");
        has(
            &gradebook,
            &["Name,ID,Email,quiz score,week-1 score,week-2 score,week-3 score,7b total\n"],
        );
        assert_eq!(
            column(&gradebook, "Name"),
            ["Ada Ek", "Bo Berg", "Cy Öz", "Di Fox"]
        );
        assert_marks(
            &marks(&server, "quiz"),
            &[Some(quiz[0]), Some(quiz[1]), Some(quiz[2]), None],
        );
        assert_marks(
            &marks(&server, "week-1"),
            &[Some(week_1[0]), Some(week_1[1]), Some(0.0), None],
        );
        assert_marks(
            &marks(&server, "week-2"),
            &[Some(ada_week_2), None, None, Some(di_week_2)],
        );
        assert_marks(
            &marks(&server, "week-3"),
            &[Some(ada_week_3), None, None, None],
        );
        assert_marks(&marks(&server, "total"), &totals);
        if is_running {
            server.stop(Signal::KILL);
        }
    }
    let out_of_20 = teach(&server, "class gradebook 7b --total --out-of 20");
    assert_marks(
        &column(&out_of_20, "7b total"),
        &totals.map(|it| Some(it? / 5.0)),
    );
    has(&teach(&server, "verify"), &["Played 14 runs again"]);
}
