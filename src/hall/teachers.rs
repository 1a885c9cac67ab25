//! The teachers whom the host has given a link to the console.

use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use tracing::info;

use crate::roster::StudentName;
use crate::store::{Durability, LogEntry, TeacherId, TeacherRow, Writer, unix_ms};
use crate::util::lock;

const MAX_TEACHERS: usize = 500;
const HOST: &str = "the host";

/// Who makes a change. The command line is always the host.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Actor {
    #[default]
    Host,
    Teacher(Teacher),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teacher {
    pub id: TeacherId,
    pub name: String,
    pub has_access: bool,
}

pub struct Teachers {
    writer: Writer,
    all: Mutex<Vec<TeacherRow>>,
    /// Is held from a change's checks until it is committed.
    changing: tokio::sync::Mutex<()>,
}

impl Actor {
    pub fn name(&self) -> &str {
        match self {
            Self::Host => HOST,
            Self::Teacher(teacher) => &teacher.name,
        }
    }

    pub fn teacher(&self) -> Option<TeacherId> {
        match self {
            Self::Host => None,
            Self::Teacher(teacher) => Some(teacher.id),
        }
    }

    /// Whether this is the host, or one of some teachers.
    pub fn is_among(&self, teachers: &[TeacherId]) -> bool {
        self.teacher().is_none_or(|id| teachers.contains(&id))
    }

    pub(super) fn log_entry(&self, text: String) -> LogEntry {
        LogEntry {
            at: unix_ms(),
            by: self.name().into(),
            text,
        }
    }
}

impl From<&TeacherRow> for Teacher {
    fn from(row: &TeacherRow) -> Self {
        Self {
            id: row.id,
            name: row.name.clone(),
            has_access: row.link_hash.is_some(),
        }
    }
}

impl Teachers {
    pub(super) fn new(writer: &Writer, all: Vec<TeacherRow>) -> Self {
        Self {
            writer: writer.clone(),
            all: Mutex::new(all),
            changing: Default::default(),
        }
    }

    pub fn list(&self) -> Vec<Teacher> {
        lock(&self.all).iter().map(Teacher::from).collect()
    }

    pub fn get(&self, id: TeacherId) -> Option<Teacher> {
        lock(&self.all)
            .iter()
            .find(|row| row.id == id)
            .map(Teacher::from)
    }

    pub fn named(&self, name: &str) -> Result<Teacher> {
        let mut all = self.list();
        let names = Vec::from_iter(all.iter().map(|it| &*it.name));
        match StudentName::find(name, &names)[..] {
            [index] if name.contains(char::is_alphabetic) => Ok(all.swap_remove(index)),
            [_, _, ..] => bail!("{name:?} fits several teachers; give the whole name"),
            _ => bail!("there is no teacher {name:?}; the host can add one"),
        }
    }

    pub(super) fn with_link(&self, hash: &[u8; 32]) -> Option<TeacherId> {
        let has_link = |row: &&TeacherRow| row.link_hash.is_some_and(|own| own.ct_eq(hash).into());
        lock(&self.all).iter().find(has_link).map(|row| row.id)
    }

    pub(super) async fn add(&self, name: &str, link_hash: [u8; 32]) -> Result<Teacher> {
        let _changing = self.changing.lock().await;
        let name = StudentName::new(name)
            .context("a teacher needs a name, like Ms Lind")?
            .to_string();
        ensure!(
            StudentName::key(&name) != HOST,
            "the log of marks calls you that; choose another name"
        );
        let words = StudentName::words(&name);
        ensure!(
            (self.list().iter()).all(|it| StudentName::words(&it.name) != words),
            "there is a teacher {name:?} already, who can be given a new link"
        );
        ensure!(
            lock(&self.all).len() < MAX_TEACHERS,
            "a server has at most {MAX_TEACHERS} teachers"
        );
        self.save(None, name, Some(link_hash)).await
    }

    /// Replaces a teacher's link, or with `None` takes their access back. Their classes stay theirs.
    pub(super) async fn set_link(
        &self,
        name: &str,
        link_hash: Option<[u8; 32]>,
    ) -> Result<Teacher> {
        let _changing = self.changing.lock().await;
        let teacher = self.named(name)?;
        self.save(Some(teacher.id), teacher.name, link_hash).await
    }

    async fn save(
        &self,
        id: Option<TeacherId>,
        name: String,
        link_hash: Option<[u8; 32]>,
    ) -> Result<Teacher> {
        let save = self.writer.commit(Durability::Synced, move |batch| {
            batch.save_teacher(id, name, link_hash)
        });
        let row = save.await?;
        let (teacher, mut all) = (Teacher::from(&row), lock(&self.all));
        info!(
            teacher = teacher.name,
            has_access = teacher.has_access,
            "the host changed a teacher's link"
        );
        match all.iter_mut().find(|it| it.id == row.id) {
            Some(old) => *old = row,
            None => all.push(row),
        }
        Ok(teacher)
    }
}
