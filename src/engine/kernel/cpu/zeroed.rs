//! Large lists of atomic words, in memory that comes straight from the system.
//!
//! Such memory starts as zeros and costs nothing until it is written, so each thread pays for the
//! pages that it fills. On Linux it also grows without being copied, and can lie in huge pages,
//! which make a look-up at a random place much faster.

use std::io;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, AtomicU64};

use memmap2::{MmapMut, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;

/// A type for which any bits are a value.
///
/// # Safety
///
/// That must be so, and its alignment must be no more than a page's.
pub(in crate::engine) unsafe trait Word: Sync {}

// SAFETY: both are laid out as plain integers.
unsafe impl Word for AtomicU32 {}
unsafe impl Word for AtomicU64 {}

pub(in crate::engine) struct Zeroed<T> {
    memory: MmapRaw,
    length: usize,
    words: PhantomData<T>,
}

impl<T: Word> Zeroed<T> {
    pub(in crate::engine) fn new(length: usize) -> io::Result<Self> {
        let memory = MmapMut::map_anon(Self::bytes_for(length))?.into();
        let zeroed = Zeroed { memory, length, words: PhantomData };
        zeroed.ask_for_huge_pages();
        Ok(zeroed)
    }

    /// The most memory that so many words take.
    pub(in crate::engine) fn bytes_for(length: usize) -> usize {
        let bytes = length.saturating_mul(size_of::<T>());
        let whole_pages = bytes.checked_next_multiple_of(HUGE_PAGE).filter(|_| bytes >= HUGE_PAGE);
        whole_pages.unwrap_or(bytes)
    }

    /// Adds zeros until it has this length.
    pub(in crate::engine) fn grow(&mut self, length: usize) -> io::Result<()> {
        let length = length.max(self.length);
        // SAFETY: no file lies behind the memory, so all of the new length can be used.
        #[cfg(target_os = "linux")]
        unsafe {
            let anywhere = memmap2::RemapOptions::new().may_move(true);
            self.memory.remap(Self::bytes_for(length), anywhere)?;
        }
        #[cfg(not(target_os = "linux"))]
        {
            let mut memory = MmapMut::map_anon(Self::bytes_for(length))?;
            // SAFETY: nothing else can use the old memory while `self` is borrowed here.
            let old =
                unsafe { std::slice::from_raw_parts(self.memory.as_ptr(), self.memory.len()) };
            memory[..old.len()].copy_from_slice(old);
            self.memory = memory.into();
        }
        self.length = length;
        self.ask_for_huge_pages();
        Ok(())
    }

    /// A system that has none just goes on with small ones.
    fn ask_for_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        if self.memory.len() >= HUGE_PAGE {
            self.memory.advise(memmap2::Advice::HugePage).ok();
        }
    }
}

impl<T: Word> Deref for Zeroed<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the memory starts at a page, holds `length` words, and is borrowed with `self`.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), self.length) }
    }
}
