//! What a teacher can say about a file, where the reader would have to guess.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hints {
    /// The columns with the names, each given by its header, number or letter.
    pub name_columns: Vec<String>,
    pub sheet: Option<String>,
    /// The label of a text file's encoding.
    pub encoding: Option<String>,
    pub first_row: Option<FirstRow>,
    pub name_order: Option<NameOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum FirstRow {
    Header,
    Student,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum NameOrder {
    GivenFirst,
    FamilyFirst,
}
