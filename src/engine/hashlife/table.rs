//! A table that holds each distinct entry once, and that many threads can add to at a time.
//!
//! Entries are a few words each, lie in one list and never move. An index finds them by their
//! content. To add one, a thread writes it under an id of its own, and then puts that id into an
//! empty slot of the index with one atomic instruction. Nothing takes a lock.

use std::hash::{BuildHasher, Hasher};
use std::io;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use foldhash::fast::FixedState;

use crate::engine::kernel::cpu::{Zeroed, prefetch};
use crate::pattern::strip::ones;

pub(super) type Id = u32;

/// The entry that is all zeros. It is in no slot.
pub(super) const EMPTY: Id = 0;

/// Threads take ids in blocks of so many.
const BLOCK: usize = 64;
/// The blocks of a new table. Doubling this keeps the index five eighths full at most.
const FIRST_BLOCKS: usize = 10;
/// Ids run out at so many blocks.
pub(super) const MOST_BLOCKS: usize = FIRST_BLOCKS << 22;

/// The table has no room for another entry.
pub(super) struct Full;

/// A counter with a cache line to itself, so that counting does not slow the threads that read.
#[derive(Default)]
#[repr(align(64))]
struct Counter(AtomicUsize);

pub(super) struct Table {
    /// The words of an entry, and how many of the first are hashed.
    width: usize,
    key_width: usize,
    pub words: Zeroed<AtomicU64>,
    slots: Zeroed<AtomicU32>,
    /// For each block, a bit for each id that has an entry or that a thread has taken.
    used: Vec<AtomicU64>,
    /// The next block to take ids from.
    next_block: Counter,
    /// The next block to put into a new index. Nothing may be looked up until that is past the last.
    next_to_index: Counter,
}

/// The hash of a key, which has an even number of words.
#[inline(always)]
pub(super) fn hash(mut key: impl Iterator<Item = u64>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    while let Some((low, high)) = key.next().zip(key.next()) {
        hasher.write_u128(u128::from(low) | u128::from(high) << 64);
    }
    hasher.finish()
}

fn slots_for(blocks: usize) -> usize {
    (blocks * BLOCK / 5 * 8).next_power_of_two()
}

impl Table {
    pub(super) fn new(width: usize, key_width: usize) -> io::Result<Table> {
        Ok(Table {
            width,
            key_width,
            words: Zeroed::new(FIRST_BLOCKS * BLOCK * width)?,
            slots: Zeroed::new(slots_for(FIRST_BLOCKS))?,
            used: (0..FIRST_BLOCKS).map(|block| u64::from(block == 0).into()).collect(),
            next_block: Counter::default(),
            next_to_index: Counter(FIRST_BLOCKS.into()),
        })
    }

    pub(super) fn blocks(&self) -> usize {
        self.used.len()
    }

    /// The most memory that it takes with so many blocks.
    pub(super) fn bytes_for(&self, blocks: usize) -> u64 {
        let words = Zeroed::<AtomicU64>::bytes_for(blocks * BLOCK * self.width);
        (words + 4 * slots_for(blocks) + 8 * blocks) as u64
    }

    #[inline(always)]
    pub(super) fn entry(&self, id: Id) -> &[AtomicU64] {
        &self.words[id as usize * self.width..][..self.width]
    }

    #[inline(always)]
    pub(super) fn index(&self) -> Index<'_> {
        Index(&self.slots)
    }

    /// Whether a thread has found it [`Full`].
    pub(super) fn has_run_out(&self) -> bool {
        self.next_block.0.load(Relaxed) > self.blocks()
    }

    /// The share of its ids that have an entry.
    pub(super) fn load(&self) -> f64 {
        let entries = self.used.iter().map(|ids| u64::from(ids.load(Relaxed).count_ones()));
        entries.sum::<u64>() as f64 / (self.blocks() * BLOCK) as f64
    }

    /// Makes room. The index may then have to be built again.
    pub(super) fn grow(&mut self, blocks: usize) -> io::Result<()> {
        self.words.grow(blocks * BLOCK * self.width)?;
        if slots_for(blocks) == self.slots.len() {
            *self.next_to_index.0.get_mut() = blocks;
        } else {
            self.clear_index(blocks)?;
        }
        *self.next_block.0.get_mut() = self.blocks();
        self.used.resize_with(blocks, AtomicU64::default);
        Ok(())
    }

    /// Starts a new index for so many blocks. Its slots take no memory until they are written, and by then the old ones are gone.
    pub(super) fn clear_index(&mut self, blocks: usize) -> io::Result<()> {
        self.slots = Zeroed::new(slots_for(blocks))?;
        *self.next_to_index.0.get_mut() = 0;
        Ok(())
    }

    /// Frees every id, once the index is cleared. [`Table::keep`] then brings entries back.
    pub(super) fn free_all(&mut self) {
        self.used.fill_with(AtomicU64::default);
        *self.next_block.0.get_mut() = 0;
        self.keep(EMPTY);
    }

    /// Gives whether the id was free.
    pub(super) fn keep(&mut self, id: Id) -> bool {
        let (ids, bit) = (self.used[id as usize / BLOCK].get_mut(), 1 << (id as usize % BLOCK));
        std::mem::replace(ids, *ids | bit) & bit == 0
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.next_to_index.0.load(Relaxed) >= self.blocks()
    }

    /// Puts some more entries into a new index, and gives how many words it read, or `None` if all
    /// have been taken. Threads may share this job.
    pub(super) fn index_some(&self) -> Option<u64> {
        const BLOCKS: usize = 32;
        let (first, index) = (self.next_to_index.0.fetch_add(BLOCKS, Relaxed), self.index());
        let (mut hashes, mut words) = ([0; BLOCK], BLOCKS);
        for (block, ids) in (first..).zip(self.used.get(first..)?.iter().take(BLOCKS)) {
            let ids = ones(ids.load(Relaxed) & !u64::from(block == 0));
            let ids = ids.map(|at| (block * BLOCK) as Id + at);
            for (id, own) in ids.clone().zip(&mut hashes) {
                *own = hash(self.entry(id)[..self.key_width].iter().map(|it| it.load(Relaxed)));
                index.fetch(*own);
            }
            for (id, &hash) in ids.zip(&hashes) {
                (0..).find(|&probe| index.fill(hash, probe, id).is_ok());
                words += self.width;
            }
        }
        Some(words as u64)
    }
}

/// An open-addressed table of ids, in which 0 is an empty slot. Ids are less than the number of
/// slots, so each slot has spare high bits. These hold part of the hash, which lets a probe reject
/// most wrong ids without reading their entries.
#[derive(Clone, Copy)]
pub(super) struct Index<'a>(&'a [AtomicU32]);

impl<'a> Index<'a> {
    /// The bits of a slot that hold its id, and of a hash that choose its slot.
    #[inline(always)]
    fn mask(self) -> u32 {
        (self.0.len() - 1) as u32
    }

    /// A look-up starts at a multiple of four, so that its first four slots share a cache line.
    #[inline(always)]
    fn place(self, hash: u64, probe: u32) -> usize {
        (((hash >> 32) as u32 & !3).wrapping_add(probe) & self.mask()) as usize
    }

    /// What is left of a slot without this hash's bits. It is an id only if they were the same.
    #[inline(always)]
    fn rest(self, slot: u32, hash: u64) -> u32 {
        slot ^ (hash as u32 & !self.mask())
    }

    /// Starts to bring the slots for a hash into the cache.
    #[inline(always)]
    pub(super) fn fetch(self, hash: u64) {
        prefetch(&self.0[self.place(hash, 0)]);
    }

    /// The id that a look-up of this hash will most likely find, or 0. It takes no branch.
    #[inline(always)]
    pub(super) fn guess(self, hash: u64) -> Id {
        let slots = self.0[self.place(hash, 0)..][..4].iter();
        let least = slots.map(|slot| self.rest(slot.load(Acquire), hash)).fold(u32::MAX, u32::min);
        std::hint::select_unpredictable(least <= self.mask(), least, EMPTY)
    }

    /// Puts an id into a slot if that is empty, and otherwise gives what the slot holds.
    #[inline(always)]
    fn fill(self, hash: u64, probe: u32, id: Id) -> Result<u32, u32> {
        self.0[self.place(hash, probe)].compare_exchange(0, self.rest(id, hash), AcqRel, Acquire)
    }
}

/// One thread's way to add entries.
pub(super) struct Inserter<'a> {
    table: &'a Table,
    /// The block that it takes ids from, and those in it that are left.
    block: usize,
    free: u64,
}

impl<'a> Inserter<'a> {
    pub(super) fn new(table: &'a Table) -> Inserter<'a> {
        Inserter { table, block: 0, free: 0 }
    }

    /// The id of the entry with this hash that `matches` accepts, or else of a new one with these
    /// words.
    #[inline(always)]
    pub(super) fn find_or_insert(
        &mut self,
        hash: u64,
        words: &[u64],
        matches: impl Fn(Id) -> bool,
    ) -> Result<Id, Full> {
        let (index, mut probe) = (self.table.index(), 0);
        loop {
            let mut slot = index.0[index.place(hash, probe)].load(Acquire);
            if slot == 0 {
                let new = self.write(words)?;
                let Err(theirs) = index.fill(hash, probe, new) else {
                    self.free &= self.free - 1;
                    return Ok(new);
                };
                slot = theirs;
            }
            let id = index.rest(slot, hash);
            if id <= index.mask() && matches(id) {
                return Ok(id);
            }
            probe += 1;
        }
    }

    /// Writes an entry under the next free id, which no other thread can see yet.
    #[inline(always)]
    fn write(&mut self, words: &[u64]) -> Result<Id, Full> {
        while self.free == 0 {
            self.block = self.table.next_block.0.fetch_add(1, AcqRel);
            self.free = !self.table.used.get(self.block).ok_or(Full)?.swap(!0, Relaxed);
        }
        let id = self.block * BLOCK + self.free.trailing_zeros() as usize;
        for (word, &new) in self.table.words[id * words.len()..][..words.len()].iter().zip(words) {
            word.store(new, Relaxed);
        }
        Ok(id as Id)
    }
}

impl Drop for Inserter<'_> {
    /// Gives back the ids that are left. If no later block has been taken, they are the next.
    fn drop(&mut self) {
        if self.free != 0 {
            self.table.used[self.block].store(!self.free, Relaxed);
            let next = &self.table.next_block.0;
            next.compare_exchange(self.block + 1, self.block, AcqRel, Relaxed).ok();
        }
    }
}
