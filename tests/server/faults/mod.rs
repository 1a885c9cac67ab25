//! Crashes, disks, clocks and clients that go wrong.

mod clock;
mod crash;
mod crash_in_class;
mod displaced;
pub mod erase;
#[cfg(target_os = "linux")]
mod full_disk;
#[cfg(target_os = "linux")]
mod hostile;
mod locked;
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
mod pests;
mod storage;
#[cfg(target_os = "linux")]
mod syscalls;

pub use pests::Trusting;
