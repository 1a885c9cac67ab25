//! Leads a host's command to the service's data, on a machine that has the service.

use std::path::Path;

use anyhow::Result;

use crate::config::{Config, Loaded, SYSTEM_FILE};
use crate::store;

/// The unit's `StateDirectory`.
const DATA: &str = "/var/lib/boomhall";
/// The folder appears at the first start, and outlasts the unit.
const SIGNS: [&str; 3] = [
    DATA,
    "/etc/systemd/system/boomhall.service",
    "/lib/systemd/system/boomhall.service",
];

/// The service is meant unless another folder was named, or the settings lead to a database.
/// `load` reads the settings from a given file.
pub fn settings(found: Loaded, load: impl FnOnce(&Path) -> Result<Loaded>) -> Result<Config> {
    let is_installed = || (SIGNS.iter()).any(|sign| Path::new(sign).symlink_metadata().is_ok());
    let has_database = |folder: &Path| store::exists(folder).unwrap_or(true);
    let own = &found.config.data;
    if found.is_explicit || !is_installed() || own.is_absolute() && has_database(own) {
        return Ok(found.config);
    }
    let (is_root, shown) = (rustix::process::geteuid().is_root(), own.display());
    if !is_root || has_database(own) {
        let way = match is_root {
            true => &format!("add --data {DATA}"),
            false => "use sudo",
        };
        super::complain(&format!("using the folder {shown}; for the service, {way}"));
        return Ok(found.config);
    }
    let file = Path::new(SYSTEM_FILE);
    let mut config = match found.file.as_deref() != Some(file) && file.exists() {
        true => load(file)?.config,
        false => found.config,
    };
    if config.data.is_relative() || !has_database(&config.data) {
        config.data = DATA.into();
    }
    Ok(config)
}
