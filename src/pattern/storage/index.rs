//! A hash index from a square's contents to its id, for building a quadtree.

use std::hint::black_box;

type Id = u32;

/// An open-addressed table of ids from 1 up; 0 is an empty slot. Ids are less than the number of
/// slots, so each slot has spare high bits. These hold part of the hash, which lets a probe reject
/// most wrong ids without reading their squares. Four-byte slots keep the table compact.
pub(super) struct Index {
    slots: Vec<u32>,
}

impl Default for Index {
    fn default() -> Self {
        Index::with_room_for(0)
    }
}

impl Index {
    pub(super) fn with_room_for(ids: usize) -> Index {
        Index { slots: vec![0; (2 * ids).next_power_of_two().max(256)] }
    }

    /// The bits of a slot that hold its id, and of a hash that choose its slot.
    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    /// A look-up starts at a multiple of four, so that its first four slots share a cache line.
    #[inline(always)]
    fn slot(&self, hash: u64, probe: u32) -> usize {
        (((hash >> 32) as u32 & !3).wrapping_add(probe) & self.mask()) as usize
    }

    /// The id in a slot, or 0 if it is for another hash.
    #[inline(always)]
    fn id_if_matching(&self, slot: u32, hash: u64) -> Id {
        (slot & self.mask()) * u32::from((slot ^ hash as u32) <= self.mask())
    }

    /// Where a look-up of this hash starts, for bringing it into the cache.
    #[inline(always)]
    fn first_slot(&self, hash: u64) -> &u32 {
        &self.slots[self.slot(hash, 0)]
    }

    /// Returns the id with this hash that `matches` accepts, or else inserts and returns `new`.
    #[inline(always)]
    pub(super) fn find_or_insert(
        &mut self,
        hash: u64,
        new: Id,
        matches: impl Fn(Id) -> bool,
    ) -> Id {
        let mut probe = 0;
        loop {
            let at = self.slot(hash, probe);
            if self.slots[at] == 0 {
                self.slots[at] = hash as u32 & !self.mask() | new;
                return new;
            }
            let id = self.id_if_matching(self.slots[at], hash);
            if id != 0 && matches(id) {
                return id;
            }
            probe += 1;
        }
    }

    /// Whether it must be rebuilt now that it holds the ids up to this one.
    #[inline(always)]
    pub(super) fn is_crowded_by(&self, id: Id) -> bool {
        id as usize > self.slots.len() / 8 * 5
    }

    /// Rebuilds the table with room to grow. `hashes` are those of the ids 1, 2, 3 and so on.
    pub(super) fn rebuild(&mut self, hashes: impl ExactSizeIterator<Item = u64>) {
        // Free the old table first, so that the two are never in memory at once.
        *self = Index::default();
        *self = Index::with_room_for(hashes.len());
        // The system hands out a page twice if it is read before it is written.
        black_box(&mut self.slots).iter_mut().step_by(1024).for_each(|slot| *slot = 0);
        let (mut hashes, mut batch) = ((1..).zip(hashes), Vec::with_capacity(64));
        while let Some(first) = hashes.next() {
            batch.push(first);
            batch.extend(hashes.by_ref().take(63));
            // Reading the slots first lets the processor fetch many of them at once.
            black_box(batch.iter().fold(0, |all, &(_, hash)| all ^ self.first_slot(hash)));
            for (id, hash) in batch.drain(..) {
                self.find_or_insert(hash, id, |_| false);
            }
        }
    }
}
