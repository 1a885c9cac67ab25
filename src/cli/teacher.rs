//! `boomhall teacher`.

use std::io::Write;

use anyhow::Result;
use clap::Subcommand;

use super::complain;
use super::table::write_table;
use crate::config::Config;
use crate::host::HostCommand;
use crate::host::commands::{AddTeacher, ListTeachers, RenewTeacherLink, RevokeTeacher};
use crate::store;

#[derive(Subcommand)]
pub enum TeacherSubcommand {
    /// Print a link that signs a teacher in to their own classes, until it is revoked
    Add { name: String },
    /// Print a new link for a teacher. The old one stops working, and their browsers are signed out
    Link { name: String },
    /// Take a teacher's access back. Their classes stay
    Revoke { name: String },
    /// List the teachers, with their classes
    List,
}

pub fn run(subcommand: TeacherSubcommand, config: &Config, out: &mut impl Write) -> Result<()> {
    let (teacher, links) = match subcommand {
        TeacherSubcommand::Add { name } => AddTeacher { name }.run_on_server(config)?,
        TeacherSubcommand::Link { name } => RenewTeacherLink { name }.run_on_server(config)?,
        TeacherSubcommand::Revoke { name } => {
            return Ok(writeln!(out, "{}", RevokeTeacher { name }.run(config)?)?);
        }
        TeacherSubcommand::List => return list(config, out),
    };
    writeln!(out, "{}", links.for_teacher())?;
    complain(&links.advice_for(&teacher));
    Ok(())
}

fn list(config: &Config, out: &mut impl Write) -> Result<()> {
    let all = if store::exists(&config.data)? {
        ListTeachers.run(config)?
    } else {
        Vec::new()
    };
    if all.is_empty() {
        return Ok(writeln!(out, "No teachers yet.")?);
    }
    let rows = all.into_iter().map(|(teacher, classes)| {
        let access = if teacher.has_access { "yes" } else { "revoked" };
        vec![teacher.name, access.into(), classes.join(", ")]
    });
    Ok(write_table(&["Name", "Access", "Classes"], rows, out)?)
}
