//! Classes: their programs at work, and their homework while nobody plays.

pub mod idle;
mod solver;
pub mod solvers;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::process::program;

fn teach(folder: &Path, command: &str) -> Result<String> {
    let output = program(folder).args(command.split(' ')).output()?;
    ensure!(output.status.success(), "{output:?}");
    Ok(String::from_utf8(output.stdout)?)
}

/// Makes a class, and returns its codes.
fn create(folder: &Path, name: &str, students: usize) -> Result<Vec<String>> {
    let names = Vec::from_iter((0..students).map(|number| format!("Student {number}")));
    std::fs::write(folder.join("list"), names.join("\n"))?;
    teach(folder, &format!("class create {name} --roster list"))?;
    let seats = teach(folder, &format!("class seats {name} --csv"))?;
    Ok(seats
        .lines()
        .skip(1)
        .filter_map(|seat| seat.split(',').nth(1))
        .map(String::from)
        .collect())
}
