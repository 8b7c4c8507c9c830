//! All that is particular to a CPU: vectors, machine code, prefetching and pages of memory.
//!
//! This is the library's one module with `unsafe` in it, and nothing that it offers can be misused.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod arm;
mod instruction;
mod machine_code;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;
mod zeroed;

pub(super) use instruction::{Direction, Instruction, Step};
pub(super) use machine_code::{Machine, MachineCode};
pub(in crate::engine) use vector::{Backend, Job, Plane, Vector};
pub(in crate::engine) use zeroed::Zeroed;

/// Starts to bring a value into the cache, without waiting for it.
#[inline(always)]
pub(in crate::engine) fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value).cast::<i8>();
    // SAFETY: a prefetch changes nothing that a program can see, and every x86-64 CPU has it.
    #[cfg(target_arch = "x86_64")]
    #[allow(unused_unsafe)]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
    // SAFETY: likewise, on every 64-bit Arm CPU.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
