//! Figures, and the goals that they are held against.

use std::time::Duration;

/// A row of the last table.
pub struct Goal {
    pub work: String,
    pub goal: String,
    pub measured: String,
    pub met: bool,
}

impl Goal {
    pub fn at_most(work: impl Into<String>, most: f64, value: f64, unit: &str) -> Self {
        Self {
            work: work.into(),
            goal: format!("at most {most}{unit}"),
            measured: format!("{}{unit}", figure(value)),
            met: value <= most,
        }
    }

    pub fn at_least(work: impl Into<String>, least: f64, value: f64, unit: &str) -> Self {
        Self {
            goal: format!("at least {least}{unit}"),
            met: value >= least,
            ..Self::at_most(work, least, value, unit)
        }
    }

    pub fn ratio(work: impl Into<String>, most: f64, [ours, base]: [f64; 2], unit: &str) -> Self {
        let mut goal = Self::at_most(work, most, ours / base, " ×");
        goal.measured += &format!(" ({} against {}{unit})", figure(ours), figure(base));
        goal
    }
}

pub fn print_goals(goals: &[Goal]) {
    if !goals.is_empty() {
        println!("\n| Work | Goal | Measured | Met |\n|---|---|---|---|");
    }
    for it in goals {
        let met = if it.met { "yes" } else { "NO" };
        println!("| {} | {} | {} | {met} |", it.work, it.goal, it.measured);
    }
}

pub fn row(label: &str, [ours, base]: [f64; 2]) {
    let ratio = ours / base;
    println!(
        "| {label} | {} | {} | {ratio:.2} |",
        figure(ours),
        figure(base)
    );
}

/// With about three digits.
pub fn figure(value: f64) -> String {
    let digits = [100.0, 10.0].iter().filter(|&&it| value.abs() < it).count();
    format!("{value:.digits$}")
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The 99th percentile, in milliseconds.
pub fn p99(times: &mut [Duration]) -> f64 {
    times.sort();
    (times.get(times.len() * 99 / 100)).map_or(f64::NAN, |time| time.as_secs_f64() * 1e3)
}
