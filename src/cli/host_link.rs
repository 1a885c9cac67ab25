//! `boomhall host-link`.

use std::io::{self, Write};

use anyhow::Result;

use crate::config::Config;
use crate::hall::LINK_LIFE;
use crate::host::HostCommand;
use crate::host::commands::{ConsoleLinks, HostLink, SignOutHost};

/// Only links go to standard output, so that a script can open the first.
pub fn run(revoke: bool, config: &Config) -> Result<()> {
    if revoke {
        SignOutHost.run(config)?;
        let text = "Every browser is signed out of the console, and no earlier link works.";
        return Ok(writeln!(io::stdout(), "{text}")?);
    }
    let ConsoleLinks { local, remote } = HostLink.run_on_server(config)?;
    let place = match (&local, &remote) {
        (Some(_), Some(_)) => "the first on this machine, or the second on one in `host_from`",
        (Some(_), None) => "it in a browser on this machine",
        (None, _) => "it on a machine in `host_from`",
    };
    for link in [local, remote].into_iter().flatten() {
        writeln!(io::stdout(), "{link}")?;
    }
    let minutes = LINK_LIFE.as_secs() / 60;
    let _ = writeln!(
        io::stderr(),
        "Open {place}. It signs in once, within {minutes} minutes."
    );
    Ok(())
}
