//! Ctrl-C, SIGTERM and SIGHUP as requests to stop, so that work can end at a safe place.

use std::io;
use std::process::ExitCode;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::time::Duration;

use lifekit::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::system;

/// Each signal, and for how long after the first time a repeat of it is not taken as an order to end
/// at once. `timeout` sends a signal to the program and again to its process group. A second Ctrl-C
/// is a person who insists, but SIGTERM comes from programs, and GNU parallel sends three in a row.
const PATIENCE: &[(i32, Duration)] = &[
    (SIGINT, Duration::from_millis(100)),
    (SIGTERM, Duration::from_secs(30)),
    #[cfg(unix)]
    (signal_hook::consts::SIGHUP, Duration::MAX),
];

/// The signal that came, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);
/// Whether the program is already saving its work because of it.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);
static HANDLERS: Once = Once::new();

/// From now on a signal is only noted. One that the parent has set to be ignored stays ignored.
pub fn catch() {
    // Where a handler cannot be set, the signal just keeps its usual effect.
    HANDLERS.call_once(|| {
        for &(signal, patience) in PATIENCE.iter().filter(|(it, _)| !system::is_ignored(*it)) {
            system::note_signal(signal, &SIGNAL, patience).ok();
        }
        // Passing the system's file size limit is then a failed write, like a full disk.
        #[cfg(unix)]
        signal_hook::flag::register(
            signal_hook::consts::SIGXFSZ,
            std::sync::Arc::new(AtomicBool::new(false)),
        )
        .ok();
    });
}

/// Makes [`catch`] do nothing, for a part of the program that handles signals itself.
pub fn never_catch() {
    HANDLERS.call_once(|| {});
}

/// The exit status for the signal that came, if one did and work must stop for it.
pub fn status() -> Option<ExitCode> {
    let signal = SIGNAL.load(Ordering::Relaxed);
    (signal != 0 && !IS_TAKEN.load(Ordering::Relaxed)).then(|| ExitCode::from(128 + signal as u8))
}

/// Whether a signal has come, even one that is [held off](hold_off).
pub fn has_come() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

/// As [`status`]. From now on work goes on whatever signal comes, so that results can be saved.
pub fn take() -> Option<ExitCode> {
    status().inspect(|_| IS_TAKEN.store(true, Ordering::Relaxed))
}

/// Notes that the program is ending because of this signal, and gives the exit status for that.
#[cfg(unix)]
pub fn dealt_with(signal: i32) -> ExitCode {
    IS_TAKEN.store(true, Ordering::Relaxed);
    SIGNAL.store(signal, Ordering::Relaxed);
    ExitCode::from(128 + signal as u8)
}

/// Lets work go on from now, whether or not a signal has come. It is for a last save that must not
/// be given up.
pub fn hold_off() {
    IS_TAKEN.store(true, Ordering::Relaxed);
}

/// Ends the program by the signal that came, if one did. A shell stops a loop only then, and not for
/// an exit status, although it shows both as 130.
pub fn pass_on() {
    let signal = SIGNAL.load(Ordering::Relaxed);
    if cfg!(unix) && signal != 0 {
        signal_hook::low_level::emulate_default_handler(signal).ok();
    }
}

pub fn check() -> io::Result<()> {
    status().map_or(Ok(()), |_| Err(io::Error::other("interrupted")))
}

/// Makes the library's work end once a signal has come, or the command has [given up](give_up).
pub fn cancel() -> Cancel {
    Cancel::when(|| status().is_some() || HAS_GIVEN_UP.load(Ordering::Relaxed))
}

/// Ends the work on other threads, such as the wait for standard input, as the command has failed.
pub fn give_up() {
    HAS_GIVEN_UP.store(true, Ordering::Relaxed);
}
