//! Setting a homework, and changing what was set.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::attempt::Track;
use super::edit::{Edit, MAX_ACTIVITIES};
use super::homework::{
    DEFAULT_SUBMISSIONS, DEFAULT_TIME_LIMIT, Homework, LateWork, MAX_MAPS, SolverRules,
};
use super::when::{Edge, FAR_MS, Zone};
use crate::games::{GameId, Kind};
use crate::hall::tournament::{name_key, parse_kind, parse_name};
use crate::screen::{count, countdown};
use crate::util::lock;

pub(super) const MAX_SUBMISSIONS: usize = 20;
const MAX_TIME_LIMIT: Duration = Duration::from_secs(600);
const MAX_WEIGHT: f64 = 1000.0;

/// What is `None` stays as it is, or has its default. Times are as they were typed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HomeworkSettings {
    pub name: Option<String>,
    /// As `GAME:DIFFICULTY[:VARIANT]`.
    pub kind: Option<String>,
    pub maps: Option<usize>,
    pub extra_maps: Option<usize>,
    pub opens: Option<String>,
    pub due: Option<String>,
    /// Accepts late work, for this percentage of its score.
    pub late_penalty: Option<f64>,
    /// Empty or `never` for no end.
    pub late_until: Option<String>,
    pub refuses_late_work: bool,
    pub submissions: Option<usize>,
    pub time_limit: Option<Duration>,
    pub weight: Option<f64>,
}

pub(super) fn check_weight(weight: f64) -> Result<f64> {
    ensure!(
        (0.0..=MAX_WEIGHT).contains(&weight),
        "a weight is a number from 0 to {MAX_WEIGHT}, like 2 or 0.5"
    );
    // Adding 0 turns a negative zero into a plain one.
    Ok(weight + 0.0)
}

fn homework_kind(typed: &str) -> Result<Kind> {
    let default = |game: GameId| game.variant_named("logic").unwrap_or(game.line_variant());
    let kind = parse_kind(typed, default).context("that is no kind of map")?;
    ensure!(
        !kind.is_real_time(),
        "homework is played at any hour and on any client, so not in real time; choose the variant {}",
        kind.game.line_variant().name()
    );
    Ok(kind)
}

impl Homework {
    /// Sentences on all that is set.
    pub fn describe(&self, zone: &Zone) -> Vec<String> {
        let (maps, kind) = (count(self.maps, "map"), self.kind);
        let work = match (self.solver, self.extra_maps) {
            (Some(solver), _) => format!(
                "A program plays {maps} of {kind}, with {} for each, in at most {}.",
                countdown(solver.time_limit),
                count(solver.submissions, "submission")
            ),
            (None, 0) => format!("Each student plays {maps} of {kind}."),
            (None, extra) => {
                format!("Each student plays {maps} of {kind}, and may play {extra} more.")
            }
        };
        let times = format!(
            "It opens {}, and is due {} ({}).",
            zone.show(self.opens),
            zone.show(self.due),
            zone.name()
        );
        let weight = (self.weight != 1.0)
            .then(|| format!("It has the weight {} in the total.", self.weight));
        [work, times]
            .into_iter()
            .chain(self.late_rule(zone))
            .chain(weight)
            .collect()
    }

    fn set(&mut self, settings: &HomeworkSettings, zone: &Zone, now: i64) -> Result<()> {
        // A form sends a time back as it was shown, which is without its seconds.
        let time = |typed: &str, old: Option<i64>, edge: Edge, base: i64| match old {
            Some(old) if typed.trim() == zone.show(old) => Ok(old),
            _ => zone.parse(typed, edge, base, now),
        };
        if let Some(name) = &settings.name {
            self.name = parse_name("homework", name)?;
        }
        self.kind = settings
            .kind
            .as_deref()
            .map_or(Ok(self.kind), homework_kind)?;
        self.maps = settings.maps.unwrap_or(self.maps);
        self.extra_maps = settings.extra_maps.unwrap_or(self.extra_maps);
        self.weight = check_weight(settings.weight.unwrap_or(self.weight))?;
        if let Some(typed) = &settings.opens {
            self.opens = time(typed, Some(self.opens), Edge::Start, now)
                .context("cannot read the opening time")?;
        }
        if let Some(typed) = &settings.due {
            self.due =
                time(typed, Some(self.due), Edge::End, now).context("cannot read the due time")?;
        }
        if settings.refuses_late_work {
            self.late = None;
        } else if let Some(penalty) = settings.late_penalty {
            self.late = Some(LateWork {
                penalty: penalty + 0.0,
                until: self.late.and_then(|it| it.until),
            });
        }
        match (
            settings.late_until.as_deref().map(str::trim),
            &mut self.late,
        ) {
            (None, _) | (Some(""), None) => {}
            (Some(_), None) => bail!("late work needs its penalty, which may be 0"),
            (Some("" | "never"), Some(late)) => late.until = None,
            (Some(typed), Some(late)) => {
                late.until = Some(
                    time(typed, late.until, Edge::End, self.due)
                        .context("cannot read the end of late work")?,
                );
            }
        }
        match &mut self.solver {
            Some(solver) => {
                solver.submissions = settings.submissions.unwrap_or(solver.submissions);
                solver.time_limit = settings.time_limit.unwrap_or(solver.time_limit);
            }
            None if settings.submissions.is_some() || settings.time_limit.is_some() => {
                bail!("only an assignment for programs has submissions and a time limit")
            }
            None => {}
        }
        self.check(zone)
    }

    fn check(&self, zone: &Zone) -> Result<()> {
        ensure!(
            (1..=MAX_MAPS).contains(&self.maps),
            "a homework has from 1 to {MAX_MAPS} maps"
        );
        ensure!(
            self.extra_maps <= MAX_MAPS,
            "a homework has at most {MAX_MAPS} extra maps"
        );
        let (opens, due) = (zone.show(self.opens), zone.show(self.due));
        ensure!(
            self.opens < self.due,
            "it would be due {due}, which is not after it opens, {opens}"
        );
        if let Some(LateWork { penalty, until }) = self.late {
            ensure!(
                (0.0..=100.0).contains(&penalty),
                "the penalty for late work is a percentage from 0 to 100"
            );
            if let Some(until) = until.filter(|&until| until <= self.due) {
                bail!(
                    "late work would end {}, which is not after it is due, {due}",
                    zone.show(until)
                );
            }
        }
        if let Some(SolverRules {
            submissions,
            time_limit,
        }) = self.solver
        {
            ensure!(
                self.extra_maps == 0,
                "an assignment for programs has further submissions, and no extra maps"
            );
            ensure!(
                (1..=MAX_SUBMISSIONS).contains(&submissions),
                "an assignment has from 1 to {MAX_SUBMISSIONS} submissions"
            );
            ensure!(
                time_limit <= MAX_TIME_LIMIT,
                "the time limit for a map is at most {}",
                countdown(MAX_TIME_LIMIT)
            );
        }
        Ok(())
    }
}

impl Edit<'_> {
    pub fn add_homework(
        &mut self,
        name: &str,
        bots: bool,
        settings: HomeworkSettings,
    ) -> Result<String> {
        let has_room = self.record.homework.len() < MAX_ACTIVITIES;
        ensure!(
            has_room,
            "a class has at most {MAX_ACTIVITIES} homework; delete an old one"
        );
        ensure!(settings.due.is_some(), "a homework needs a due time");
        self.record.last_homework += 1;
        let mut homework = Homework {
            id: self.record.last_homework,
            name: parse_name("homework", name)?,
            created_at: self.now,
            kind: homework_kind(settings.kind.as_deref().unwrap_or_default())?,
            maps: 0,
            extra_maps: 0,
            opens: self.now,
            due: self.now,
            late: None,
            solver: bots.then_some(SolverRules {
                submissions: DEFAULT_SUBMISSIONS,
                time_limit: DEFAULT_TIME_LIMIT,
            }),
            weight: 1.0,
            exceptions: Default::default(),
        };
        homework.set(&settings, &self.record.zone(), self.now)?;
        self.ensure_name_is_free(&homework)?;
        let done = self.summary(
            format!("Set {} for {}.", homework.name, self.record.name),
            &homework,
        );
        self.record.homework.push(homework);
        Ok(self.logged(None, done))
    }

    pub fn edit_homework(&mut self, index: usize, settings: &HomeworkSettings) -> Result<String> {
        let old = &self.record.homework[index];
        let mut new = old.clone();
        new.set(settings, &self.record.zone(), self.now)?;
        ensure!(new != *old, "that changes nothing");
        self.ensure_name_is_free(&new)?;
        let begun = {
            let state = lock(&self.class.state);
            state
                .students
                .iter()
                .filter(|it| !it.track(Track::marked(old.id)).is_empty())
                .count()
        };
        if begun > 0 {
            let begun = count(begun, "student");
            ensure!(
                new.kind == old.kind,
                "it has been begun by {begun}, so its kind of map stays; delete it, and set another"
            );
            ensure!(
                new.maps == old.maps || new.solver.is_none(),
                "it has been begun by {begun}, so the number of maps in a submission stays"
            );
        }
        let zone = self.record.zone();
        let (mut before, after) = (old.describe(&zone), new.describe(&zone));
        before.retain(|sentence| !after.contains(sentence));
        let mut lines = vec![self.summary(format!("Changed {}.", new.name), &new)];
        lines.extend((!before.is_empty()).then(|| format!("Before: {}", before.join(" "))));
        lines.extend(self.side_effects(old, &new));
        self.record.homework[index] = new;
        Ok(self.logged(None, lines.join("\n")))
    }

    /// Sentences on what a change does to the maps that have been begun.
    fn side_effects(&self, old: &Homework, new: &Homework) -> Vec<String> {
        let (state, mut ended, mut forgiven) = (lock(&self.class.state), Vec::new(), 0);
        for (student, own) in state.students.iter().enumerate() {
            for attempt in own.track(Track::marked(old.id)).iter().map(|it| it.get()) {
                let is_late =
                    |it: &Homework| it.penalty_at(student, attempt.row.played_at) > Some(0.0);
                forgiven += usize::from(is_late(old) && !is_late(new));
                if attempt.run.is_some() && new.is_closed_for(student, self.now) {
                    ended.push(self.record.label(student));
                }
            }
        }
        let forgiven = (forgiven > 0).then(|| {
            format!("This lifts the penalty from {}. To keep the penalties, go on accepting late work, and set its end to now.", count(forgiven, "late map"))
        });
        let ended = (!ended.is_empty()).then(|| {
            format!(
                "This ends the unfinished map of {}. Another try gives a new one.",
                ended.join(", ")
            )
        });
        forgiven.into_iter().chain(ended).collect()
    }

    fn ensure_name_is_free(&self, homework: &Homework) -> Result<()> {
        let name = &homework.name;
        let is_same = |it: &Homework| it.id != homework.id && name_key(&it.name) == name_key(name);
        let is_taken =
            self.record.homework.iter().any(is_same) || self.tournament_named(name).is_some();
        ensure!(
            !is_taken,
            "the class has an activity {name:?} already; choose another name"
        );
        Ok(())
    }

    fn summary(&self, lead: String, homework: &Homework) -> String {
        let past = (homework.due <= self.now)
            .then(|| "That time has passed, so whoever has done nothing has 0.".into());
        let far = (homework.due - self.now > FAR_MS)
            .then(|| "That is more than half a year away: check the year.".into());
        let lines = [lead]
            .into_iter()
            .chain(homework.describe(&self.record.zone()))
            .chain(past.or(far));
        Vec::from_iter(lines).join("\n")
    }
}
