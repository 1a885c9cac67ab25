//! Whether the `logic` variant marks reasoning, and what its prover costs.

pub mod cost;
pub mod fairness;
pub mod scripts;
pub mod student;
