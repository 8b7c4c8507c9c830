//! What only `unsafe` can ask of the system. This is the program's one module with any.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::emergency;

/// The system's allocator, except that a failure ends the program with an error and not an abort.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[inline]
fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        refused(bytes);
    }
    memory
}

#[cold]
fn refused(bytes: usize) {
    let mebibytes = bytes.div_ceil(1 << 20);
    emergency::exit(format_args!("out of memory: the system refused {mebibytes} MiB more"));
}

// SAFETY: every call goes to `System` as it is, and nothing here unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { System.realloc(memory, layout, size) }, size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Makes large blocks go back to the system when they are freed. glibc would keep tens of MiB.
pub(super) fn return_freed_memory() {
    // SAFETY: it only sets a parameter of the allocator, which takes its own lock for that.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 64 << 10);
    }
}

/// Whether whoever started the program wants this signal ignored, as `nohup` does.
#[cfg(unix)]
pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action nothing is changed.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn is_ignored(_: i32) -> bool {
    false
}

/// Stores the signal's number in `noted` when it comes. If it comes again, and more than `patience`
/// after the first time, it ends the program at once.
pub(super) fn note_signal(
    signal: i32,
    noted: &'static AtomicI32,
    patience: Duration,
) -> io::Result<()> {
    let (start, first) = (Instant::now(), AtomicU64::new(u64::MAX));
    let handler = move || {
        let now = start.elapsed().as_millis() as u64;
        if Duration::from_millis(now.saturating_sub(first.fetch_min(now, Ordering::Relaxed)))
            > patience
        {
            signal_hook::low_level::emulate_default_handler(signal).ok();
        }
        noted.store(signal, Ordering::Relaxed);
    };
    // SAFETY: the clock, atomics and `emulate_default_handler` may all be used in a signal handler.
    unsafe { signal_hook::low_level::register(signal, handler) }.map(drop)
}
