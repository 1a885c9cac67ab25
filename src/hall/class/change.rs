//! What a teacher can change about a class, and how a change comes into force.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use tracing::info;

use super::edit::{Edit, MAX_ACTIVITIES};
use super::record::{Record, log_of};
use super::settings::{HomeworkSettings, check_weight};
use super::students::MemberCommand;
use super::when::Zone;
use super::{Class, HomeworkCommand, Moment, StudentState};
use crate::hall::Reason;
use crate::hall::teachers::Actor;
use crate::hall::tournament::{Draft, Stage, Tournament, ensure_not_archived};
use crate::roster::{Answer, Roster};
use crate::store::{Batch, Correction, Durability};
use crate::util::{lock, now};

#[derive(Debug, Serialize, Deserialize)]
pub enum ClassCommand {
    /// Brings the class in line with a newer list. With `shown`, it acts only if the changes
    /// still have that fingerprint.
    Update {
        list: Roster,
        answers: Vec<Answer>,
        shown: Option<String>,
    },
    /// The correction must give a name.
    Admit(Correction),
    /// The student is a name, a word of one, or a seat's number.
    Student(String, MemberCommand),
    /// With a teacher's name.
    Share(String),
    Unshare(String),
    Archive(bool),
    Zone(String),
    /// With an activity's name.
    Weight(String, f64),
    AddHomework {
        name: String,
        bots: bool,
        settings: HomeworkSettings,
    },
    Homework(String, HomeworkCommand),
}

impl Class {
    /// Commits a change, and only then puts it in force. It must be awaited to its end.
    pub async fn apply(&self, command: ClassCommand, by: &Actor) -> Result<String> {
        use ClassCommand::{Archive, Share, Unshare};
        let _changing = self.changing.lock().await;
        if !matches!(command, Archive(_) | Share(_) | Unshare(_)) {
            self.record().ensure_active()?;
        }
        self.commit(by, |edit| edit.apply(command)).await
    }

    /// Deletes one of the class's tournaments. The class's log takes over that of its seats.
    pub(super) async fn delete_tournament(
        &self,
        tournament: &Arc<Tournament>,
        by: &Actor,
    ) -> Result<()> {
        let _changing = self.changing.lock().await;
        self.record().ensure_active()?;
        let log = log_of(tournament);
        self.shared.tournaments.delete(tournament.name()).await?;
        let done = format!(
            "Deleted the tournament {}, with its marks.",
            tournament.name()
        );
        let keep_log = |edit: &mut Edit<'_>| {
            edit.record.log.extend(log);
            edit.record.tournament_weights.remove(&tournament.id().0);
            Ok(edit.logged(None, done))
        };
        self.commit(by, keep_log).await.map(drop)
    }

    /// Makes `change` on a copy of the record, and saves that. The caller holds `changing`.
    async fn commit(
        &self,
        by: &Actor,
        change: impl FnOnce(&mut Edit<'_>) -> Result<String>,
    ) -> Result<String> {
        let (old, now) = {
            let (state, now) = self.lock_up_to_date();
            ensure!(!state.deleted, "that class is being deleted");
            (Arc::clone(&state.record), now.unix)
        };
        let mut edit = Edit {
            class: self,
            record: Record::clone(&old),
            by,
            now,
        };
        let reply = change(&mut edit)?;
        let new = Arc::new(edit.record);
        let removed = old
            .homework
            .iter()
            .map(|it| it.id)
            .find(|&id| new.homework(id).is_none());
        let (id, json, writer) = (
            self.id,
            serde_json::to_string(&*new)?,
            &self.shared.store.writer,
        );
        let saved = async {
            if removed.is_some() {
                // Nothing of the homework may be played or queued when its runs are deleted.
                lock(&self.state).record = Arc::clone(&new);
                writer.commit(Durability::Usual, |_| Ok(())).await?;
            }
            let save = move |batch: &Batch<'_>| {
                removed.map_or(Ok(()), |homework| batch.delete_homework_runs(id, homework))?;
                batch.save_class(id, &json)
            };
            writer.commit(Durability::Synced, save).await
        };
        if let Err(error) = saved.await {
            lock(&self.state).record = old;
            return Err(error.context("nothing was changed"));
        }
        self.put_in_force(&old, new);
        info!(class = self.name, by = by.name(), "a class was changed");
        Ok(reply)
    }

    fn put_in_force(&self, old: &Record, new: Arc<Record>) {
        let (mut state, now) = (lock(&self.state), Moment::at(now()));
        state
            .students
            .resize_with(new.students.len(), StudentState::default);
        state.record = Arc::clone(&new);
        for (number, (before, student)) in old.students.iter().zip(&new.students).enumerate() {
            let is_kept = |homework| homework == 0 || new.homework(homework).is_some();
            state.students[number]
                .attempts
                .retain(|track, _| is_kept(track.homework));
            let reason = match () {
                () if new.archived => Reason::ClassClosed,
                () if student.has_left() => Reason::LeftClass,
                () if student.code != before.code => Reason::SeatCodeReset,
                () => continue,
            };
            state.disconnect(number, |_| true, &reason, now);
        }
        drop(state);
        if new.archived {
            self.close_race_room();
        }
        self.publish();
    }

    /// Makes a tournament whose seats are the class's.
    pub async fn add_tournament(&self, draft: Draft) -> Result<Arc<Tournament>> {
        let _changing = self.changing.lock().await;
        ensure!(!lock(&self.state).deleted, "that class is being deleted");
        ensure!(
            draft.roster.is_none(),
            "a class's tournament has the class's list, and takes no other"
        );
        let record = self.record();
        record.ensure_active()?;
        if record.homework_index(&draft.name).is_ok() {
            bail!(
                "the class has a homework {:?} already; choose another name",
                draft.name
            );
        }
        let has_room = self.tournaments().len() < MAX_ACTIVITIES;
        ensure!(
            has_room,
            "a class has at most {MAX_ACTIVITIES} tournaments; delete an old one"
        );
        let tournament = self
            .shared
            .tournaments
            .create_in(Some(self.link()), draft)
            .await?;
        self.publish();
        Ok(tournament)
    }

    pub(super) fn ensure_no_lesson(&self) -> Result<()> {
        let is_under_way = |it: &Arc<Tournament>| {
            matches!(it.listing().headline.stage, Stage::Open | Stage::Between)
        };
        match self.tournaments().into_iter().find(is_under_way) {
            Some(live) => bail!(
                "the class's tournament {} is under way; end that first",
                live.name()
            ),
            None => Ok(()),
        }
    }
}

impl Record {
    fn ensure_active(&self) -> Result<()> {
        ensure_not_archived(&self.name, self.archived)
    }
}

impl Edit<'_> {
    fn apply(&mut self, command: ClassCommand) -> Result<String> {
        let name = &self.class.name;
        let done = match command {
            ClassCommand::Update {
                list,
                answers,
                shown,
            } => return self.update(&list, &answers, shown),
            ClassCommand::Admit(details) => return self.admit(details),
            ClassCommand::Student(who, command) => return self.change_student(&who, command),
            ClassCommand::AddHomework {
                name,
                bots,
                settings,
            } => return self.add_homework(&name, bots, settings),
            ClassCommand::Homework(name, command) => return self.change_homework(&name, command),
            ClassCommand::Share(teacher) => self.share(&teacher, true)?,
            ClassCommand::Unshare(teacher) => self.share(&teacher, false)?,
            ClassCommand::Archive(archived) => {
                let was = std::mem::replace(&mut self.record.archived, archived);
                ensure!(
                    was != archived,
                    "the class {name} is {}",
                    if was {
                        "archived already"
                    } else {
                        "not archived"
                    }
                );
                self.class
                    .ensure_no_lesson()
                    .or_else(|error| if archived { Err(error) } else { Ok(()) })?;
                match archived {
                    true => format!(
                        "Archived {name}. Its codes no longer work, and its marks can still be read and exported."
                    ),
                    false => format!("Reopened {name}, with the same codes."),
                }
            }
            ClassCommand::Zone(typed) => {
                let zone = self.record.zone.insert(Zone::check(&typed)?);
                format!(
                    "The times of {name} are now typed and shown for {zone}. No due time has moved."
                )
            }
            ClassCommand::Weight(activity, weight) => {
                self.weigh(&activity, check_weight(weight)?)?
            }
        };
        Ok(self.logged(None, done))
    }

    fn share(&mut self, name: &str, shares: bool) -> Result<String> {
        let (teacher, class) = (self.class.shared.teachers.named(name)?, &self.class.name);
        let (teachers, name) = (&mut self.record.teachers, &teacher.name);
        match (shares, teachers.iter().position(|&id| id == teacher.id)) {
            (true, Some(_)) => bail!("{name} teaches {class} already"),
            (false, None) => bail!("{name} does not teach {class}"),
            (true, None) => {
                teachers.push(teacher.id);
                Ok(format!(
                    "{name} can now see and change {class}, with all its activities."
                ))
            }
            (false, Some(index)) => {
                let may_remove = index > 0 || *self.by == Actor::Host;
                ensure!(
                    may_remove,
                    "{name} is the first teacher of {class}, whom only the host can take off"
                );
                teachers.remove(index);
                Ok(format!("{name} no longer sees {class}."))
            }
        }
    }

    fn weigh(&mut self, name: &str, weight: f64) -> Result<String> {
        let name = match self.tournament_named(name) {
            Some(tournament) => {
                self.record
                    .tournament_weights
                    .insert(tournament.id().0, weight);
                tournament.name().into()
            }
            None => {
                let index = self.record.homework_index(name).ok();
                let index = index
                    .with_context(|| format!("the class has no homework or tournament {name:?}"))?;
                self.record.homework[index].weight = weight;
                self.record.homework[index].name.clone()
            }
        };
        Ok(format!("{name} now has the weight {weight} in the total."))
    }
}
