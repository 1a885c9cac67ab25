//! Reads the settings again while the server runs.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use tracing::level_filters::LevelFilter;
use tracing::{error, info, warn};

use crate::config::{self, Config, Flag, Loaded};
use crate::hall::Hall;
use crate::util::lock;

type SetLevel = fn(LevelFilter);

pub struct Reloader {
    hall: Arc<Hall>,
    /// The flags go on overriding the file, as the environment does.
    flags: Vec<Flag>,
    set_level: SetLevel,
    in_force: Mutex<Loaded>,
}

impl Reloader {
    /// Puts the first settings in force.
    pub fn new(hall: Arc<Hall>, first: Loaded, flags: Vec<Flag>, set_level: SetLevel) -> Self {
        hall.apply(&first.config, Vec::new());
        Self {
            hall,
            flags,
            set_level,
            in_force: Mutex::new(first),
        }
    }

    /// Applies every setting that can change without a restart, or none if the file is bad.
    pub fn reload(&self) -> Result<String> {
        let mut in_force = lock(&self.in_force);
        let Loaded { config, file, .. } = (self.read(in_force.file.as_deref()))
            .context("the old settings stay in force")
            .inspect_err(|cause| error!("not reloaded: {cause:#}"))?;
        let next = Config {
            limits: config.limits,
            log: config.log,
            motd: config.motd.clone(),
            ..in_force.config.clone()
        };
        let applied = in_force.config.differences(&next).join(", ");
        let pending = next.differences(&config);
        let needed = pending.join(", ");
        self.hall.apply(&next, pending);
        (self.set_level)(next.log);
        in_force.config = next;
        in_force.file = file;
        info!(applied, "reloaded the settings");
        let mut report = match &*applied {
            "" => "Reloaded. Nothing in force has changed.".into(),
            keys => format!("Reloaded. Now in force: {keys}"),
        };
        if !needed.is_empty() {
            warn!("a restart is needed for: {needed}");
            report += &format!("\nA restart is needed for: {needed}");
        }
        Ok(report)
    }

    /// Reads the file that was read before, so that a deleted file is an error and not the defaults.
    fn read(&self, file: Option<&Path>) -> Result<Loaded> {
        if let Some(path) = file.filter(|path| path.exists() && *path != Path::new("/dev/null")) {
            ensure!(path.is_file(), "{} cannot be read twice", path.display());
        }
        config::load(file, &std::env::vars_os().collect::<Vec<_>>(), &self.flags)
    }
}
