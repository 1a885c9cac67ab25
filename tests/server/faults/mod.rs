//! Crashes, disks, clocks and clients that go wrong.

mod clock;
mod crash;
#[cfg(target_os = "linux")]
mod hostile;
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
mod pests;
mod storage;

pub use pests::Trusting;
