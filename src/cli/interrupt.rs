//! Cleans up after a command that a signal ends. `serve` has its own handling.

use std::ffi::c_int;
use std::io;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::fullscreen;
use crate::files;

/// A terminal whose output is stopped must not keep the command alive.
const TERMINAL_WAIT: Duration = Duration::from_secs(1);

/// The command then dies of the signal as usual, so that a shell sees the cause.
pub fn clean_up_on_signal() -> io::Result<()> {
    let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ];
    let mut signals = Signals::new(wanted.into_iter().filter(|&signal| !is_ignored(signal)))?;
    let wait = move || {
        // Once caught, a file-size limit is a failed write.
        let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else {
            return;
        };
        let _no_more_drafts = files::delete_drafts();
        let (done, restored) = mpsc::channel();
        let _ = thread::Builder::new().spawn(move || {
            fullscreen::restore_for_exit();
            done.send(())
        });
        let _ = restored.recv_timeout(TERMINAL_WAIT);
        let _ = emulate_default_handler(signal);
    };
    let builder = thread::Builder::new().name("signals".into());
    builder.spawn(wait).map(drop)
}

/// `nohup` ignores SIGHUP, and a shell ignores SIGINT for what it runs in the background.
#[expect(unsafe_code, reason = "no crate that we use reads a signal's action")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
