//! One student's activities and marks, and how each mark came about. The student and their
//! teacher read the same.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::attempt::Track;
use super::grades::{Activity, MAX_PAR_RATIO, MapResult, STEP_MARKS, Source, Work};
use super::homework::Homework;
use super::when::Zone;
use super::{Class, Moment, State};
use crate::hall::tournament::{Listing, SeatMarks, Stage, name_key};
use crate::screen::count;
use crate::store::{ManualMark, RunId};

#[derive(Debug, Serialize, Deserialize)]
pub struct ReportCard {
    pub student: String,
    /// Counted from 1.
    pub seat: usize,
    /// The oldest first.
    pub entries: Vec<CardEntry>,
    pub total: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CardEntry {
    pub name: String,
    pub kind: ActivityKind,
    pub state: ActivityState,
    /// How far the student has come, like `2 of 5 maps`.
    pub progress: String,
    /// The next time that matters, like `due Fri 8 Jan 16:00 CET`.
    pub when: String,
    /// The student's own due time, as in RFC 3339.
    pub due: Option<String>,
    /// Out of 100.
    pub score: Option<f64>,
    /// The score is a part of the total.
    pub counts: bool,
    pub weight: f64,
    /// Sentences on how the score came about.
    pub how: Vec<String>,
    /// Each map or round. They are left out unless they were asked for.
    pub parts: Vec<Part>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Part {
    pub label: String,
    pub score: Option<f64>,
    pub detail: String,
    pub run: Option<RunId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActivityKind {
    Homework,
    Solver,
    Tournament,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActivityState {
    Open,
    /// It is past its due time, and can still be played.
    Late,
    Upcoming,
    Done,
    Closed,
    Excused,
}

impl ActivityKind {
    pub fn name(self) -> &'static str {
        ["homework", "solver", "tournament"][self as usize]
    }
}

impl ActivityState {
    pub fn name(self) -> &'static str {
        ["open", "late", "upcoming", "done", "closed", "excused"][self as usize]
    }

    pub fn can_be_played(self) -> bool {
        matches!(self, Self::Open | Self::Late)
    }

    pub(super) fn of(homework: &Homework, work: &Work, student: usize, now: i64) -> Self {
        match () {
            () if homework.exception(student).excused => Self::Excused,
            () if work.is_exhausted(homework, student) => Self::Done,
            () if now < homework.opens => Self::Upcoming,
            () if now < homework.due_for(student) => Self::Open,
            () if !homework.is_closed_for(student, now) => Self::Late,
            () => Self::Closed,
        }
    }
}

impl CardEntry {
    /// The score with two decimals, in brackets while it is no part of the total.
    pub fn shown_score(&self) -> String {
        match self.score {
            Some(score) if self.counts => format!("{score:.2}"),
            Some(score) => format!("({score:.2})"),
            None => "-".into(),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = self.score.map_or("-".into(), |score| format!("{score:.2}"));
        write!(f, "  {:16} {score:>6}  {}", self.label, self.detail)?;
        self.run.map_or(Ok(()), |run| write!(f, ", run {run}"))
    }
}

impl Work {
    pub fn progress(&self, homework: &Homework, student: usize) -> String {
        let of = match homework.solver {
            None if self.finished < homework.maps => homework.maps,
            _ => homework.tries_for(student).max(self.begun),
        };
        let done = homework.solver.map_or(self.finished, |_| self.begun);
        let waits = if done < self.begun { ", 1 begun" } else { "" };
        format!("{done} of {}{waits}", count(of, homework.try_noun()))
    }
}

impl Class {
    /// The activities that `detailed` accepts come with their parts.
    pub(super) fn card(&self, student: usize, detailed: impl Fn(&str) -> bool) -> ReportCard {
        self.with_activities(|state, activities, now| {
            state.card(activities, student, detailed, now)
        })
    }

    pub(super) fn all_cards(&self) -> Vec<ReportCard> {
        self.with_activities(|state, activities, now| {
            (0..state.students.len())
                .map(|student| state.card(activities, student, |_| true, now))
                .collect()
        })
    }

    /// A student's card, with every result that was on its way.
    pub async fn report_card(&self, who: &str) -> Result<ReportCard> {
        let student = self.record().find_anybody(who)?;
        self.wait_for_results().await;
        Ok(self.card(student, |_| true))
    }
}

impl ReportCard {
    pub fn entry(&self, name: &str) -> Option<&CardEntry> {
        self.entries
            .iter()
            .find(|it| name_key(&it.name) == name_key(name))
    }
}

impl State {
    fn card(
        &self,
        activities: &[Activity],
        student: usize,
        detailed: impl Fn(&str) -> bool,
        now: Moment,
    ) -> ReportCard {
        let entry = |it: &Activity| self.entry(it, student, detailed(&it.name), now);
        ReportCard {
            student: self.record.students[student].name.clone(),
            seat: student + 1,
            entries: activities.iter().map(entry).collect(),
            total: self.total(activities, student, now),
        }
    }

    fn entry(&self, activity: &Activity, student: usize, detailed: bool, now: Moment) -> CardEntry {
        let grade = self.grade(activity, student, now);
        let mut entry = CardEntry {
            name: activity.name.clone(),
            kind: ActivityKind::Tournament,
            state: ActivityState::Closed,
            progress: String::new(),
            when: String::new(),
            due: None,
            score: grade.score,
            counts: grade.counts,
            weight: activity.weight,
            how: Vec::new(),
            parts: Vec::new(),
        };
        match &activity.source {
            &Source::Homework(index, full_points) => {
                let homework = &self.record.homework[index];
                let work = self.work(homework, student, full_points);
                self.describe_homework(&mut entry, homework, &work, student, now.unix);
                if detailed {
                    let track = Track {
                        practice: true,
                        ..Track::marked(homework.id)
                    };
                    let practice = self.work_on(track, homework, student, full_points);
                    entry.parts = parts(homework, &work, &practice);
                }
            }
            Source::Tournament(_, listing, seats) => {
                describe_tournament(&mut entry, listing, seats.get(student), detailed)
            }
        }
        entry
    }

    fn describe_homework(
        &self,
        entry: &mut CardEntry,
        homework: &Homework,
        work: &Work,
        student: usize,
        now: i64,
    ) {
        let (zone, due, exception) = (
            self.record.zone(),
            homework.due_for(student),
            homework.exception(student),
        );
        entry.kind = homework
            .solver
            .map_or(ActivityKind::Homework, |_| ActivityKind::Solver);
        entry.state = ActivityState::of(homework, work, student, now);
        entry.progress = work.progress(homework, student);
        entry.due = Some(zone.rfc3339(due));
        entry.when = match (entry.state, homework.closes_for(student)) {
            (ActivityState::Upcoming, _) => {
                format!("opens {}", zone.show_briefly(homework.opens, now))
            }
            (ActivityState::Late, Some(closes)) => {
                format!("until {}", zone.show_briefly(closes, now))
            }
            _ => format!("due {}", zone.show_briefly(due, now)),
        };
        entry.how = homework.marking_rules();
        entry.how.extend(homework.late_rule(&zone));
        let standing = match &exception.mark {
            _ if exception.excused => "Excused, so it is no part of the total.".into(),
            Some(mark) => format!("{} The maps give {:.2}.", by_hand(mark), work.earned),
            None if entry.counts => format!(
                "It counts in the total, with the weight {}.",
                homework.weight
            ),
            None if now < due => format!(
                "It is no part of the total until it is due, on {}.",
                zone.show(due)
            ),
            None => {
                "It was due while the student was not in the class, so it is no part of the total."
                    .into()
            }
        };
        entry.how.insert(0, standing);
    }
}

impl Homework {
    pub fn marking_rules(&self) -> Vec<String> {
        let maps = count(self.maps, "map");
        let mean = match (self.solver, self.extra_maps) {
            (Some(_), _) => format!(
                "A submission's mark is the mean over its {maps}, and the best submission counts."
            ),
            (None, 0) => format!("The mark is the mean over {maps}. An unplayed map counts 0."),
            (None, extra) => format!(
                "The mark is the mean over the best {} of {} maps. An unplayed map counts 0.",
                self.maps,
                self.maps + extra
            ),
        };
        let score = match self.kind.about().perfect {
            Some(perfect) if self.solver.is_some() && self.kind.has_par() => format!(
                "A map scores {} for {perfect} points, and with those up to {STEP_MARKS} more: all at par steps, none at {MAX_PAR_RATIO} times par.",
                100.0 - STEP_MARKS
            ),
            Some(perfect) => format!("A map scores 100 for {perfect} points."),
            None => "A map scores 100 for as many points as the class's best run has.".into(),
        };
        vec![mean, score]
    }

    pub fn late_rule(&self, zone: &Zone) -> Option<String> {
        let late = self.late?;
        let until = late.until.map_or(String::new(), |until| {
            format!(" until {}", zone.show(until))
        });
        Some(format!(
            "Late work is accepted{until}. A map with a late move loses {}% of its score.",
            late.penalty
        ))
    }
}

fn by_hand(mark: &ManualMark) -> String {
    format!(
        "Set to {:.2} by {}: {}.",
        mark.score,
        mark.by,
        mark.reason.trim_end_matches('.')
    )
}

/// A solver's maps are listed for the submission that counts, and for the latest practice, the worst first.
fn parts(homework: &Homework, work: &Work, practice: &Work) -> Vec<Part> {
    if homework.solver.is_none() {
        return work.maps.iter().map(|map| map_part("Map", map)).collect();
    }
    let pass = |label: String, maps: &[MapResult]| {
        let played = maps.iter().filter(|it| it.score.is_some()).count();
        let counts = if maps[0].counts && !maps[0].attempt.row.practice {
            ", and it counts"
        } else {
            ""
        };
        let detail = format!("{played} of {}{counts}", count(homework.maps, "map"));
        Part {
            label,
            score: Some(homework.mean(maps.iter())),
            detail,
            run: None,
        }
    };
    let is_same = |one: &MapResult, next: &MapResult| one.pass() == next.pass();
    let submissions = (1..).zip(work.maps.chunk_by(is_same));
    let mut parts = Vec::from_iter(
        submissions.map(|(number, maps)| pass(format!("Submission {number}"), maps)),
    );
    let practised = practice.maps.chunk_by(is_same).next_back();
    parts.extend(practised.map(|maps| pass("Practice".into(), maps)));
    let counted = work
        .maps
        .iter()
        .filter(|it| it.counts)
        .map(|map| map_part("Map", map));
    let practised = practised
        .into_iter()
        .flatten()
        .map(|map| map_part("Practice map", map));
    for mut maps in [Vec::from_iter(counted), Vec::from_iter(practised)] {
        maps.sort_by(|one, other| {
            one.score
                .unwrap_or(f64::MAX)
                .total_cmp(&other.score.unwrap_or(f64::MAX))
        });
        parts.append(&mut maps);
    }
    parts
}

fn map_part(noun: &str, map: &MapResult) -> Part {
    let (mark, row) = (map.attempt.mark, map.attempt.row);
    let details = [
        Some(mark.map_or("being played".into(), |it| format!("{} points", it.points))),
        mark.and_then(|it| it.steps)
            .zip(row.par)
            .map(|(steps, par)| format!("{steps} steps, par {par}")),
        map.penalty
            .filter(|_| map.score.is_some())
            .map(|penalty| format!("late, -{penalty}%")),
        (mark.is_some() && !map.counts && !row.practice).then(|| "not among the best".into()),
    ];
    Part {
        label: format!("{noun} {}", map.number()),
        score: map.score,
        detail: Vec::from_iter(details.into_iter().flatten()).join(", "),
        run: mark.and_then(|mark| mark.run),
    }
}

fn describe_tournament(
    entry: &mut CardEntry,
    listing: &Listing,
    seat: Option<&SeatMarks>,
    detailed: bool,
) {
    let (headline, rounds) = (listing.headline, seat.map_or(&[][..], |it| &it.rounds));
    let has_make_up = seat.is_some_and(|it| it.has_make_up);
    (entry.state, entry.when) = match headline.stage {
        _ if has_make_up => (ActivityState::Open, "a make-up waits".into()),
        Stage::Waiting => (ActivityState::Upcoming, "not started".into()),
        Stage::Open => (
            ActivityState::Open,
            format!("round {} is open", headline.round),
        ),
        Stage::Between => (ActivityState::Open, "between rounds".into()),
        _ if entry.score.is_some() => (ActivityState::Done, String::new()),
        _ => (ActivityState::Closed, "did not take part".into()),
    };
    let planned = if headline.is_final() {
        headline.round
    } else {
        headline.rounds
    };
    let played = rounds.iter().filter(|it| it.score.is_some()).count();
    entry.progress = format!("{played} of {}", count(planned, "round"));
    entry.how.push(match entry.counts {
        true => format!("It counts in the total, with the weight {}.", entry.weight),
        false if headline.is_final() => {
            "The student was not there, so it is no part of the total.".into()
        }
        false => "It is no part of the total until its last round is over.".into(),
    });
    entry.how.push(
        "The mark is the mean over the rounds that were opened. A missed round counts 0.".into(),
    );
    for (number, round) in (1..).zip(rounds).filter(|_| detailed) {
        let played = round
            .result
            .map_or("not played".into(), |it| format!("{} points", it.points));
        let full = round
            .round
            .kind
            .about()
            .perfect
            .map_or(", against the best run".into(), |it| format!(" of {it}"));
        entry.how.extend(
            round
                .by_hand
                .as_ref()
                .map(|mark| format!("Round {number}: {}", by_hand(mark))),
        );
        entry.parts.push(Part {
            label: format!("Round {number}"),
            score: round.score,
            detail: played + if round.result.is_some() { &full } else { "" },
            run: round.result.and_then(|it| it.run),
        });
    }
}
