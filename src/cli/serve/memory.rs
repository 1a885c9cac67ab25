//! Gives memory back to the system after a crowd has left.

use std::sync::Arc;
use std::time::Duration;

use crate::hall::Hall;

const CHECK_EVERY: Duration = Duration::from_secs(3);

pub async fn trim_after_crowds(hall: Arc<Hall>) {
    loop {
        tokio::time::sleep(CHECK_EVERY).await;
        if hall.gate.has_crowd_left() {
            trim();
        }
    }
}

/// By itself, glibc keeps every page that lies below one in use.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "no crate that we use wraps malloc_trim")]
fn trim() {
    // SAFETY: it takes no pointer, and may be called from any thread.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn trim() {}
