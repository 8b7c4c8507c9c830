//! The outcomes of recent neighbourhoods, for a rule that has too many to keep them all.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::outcomes::Outcomes;
use crate::pattern::strip::ones;
use crate::rule::Lookup;
use crate::rule::table::Nine;

/// Where each of the eight neighbours goes in a key: the row above, the row below, west and east.
const BYTES: [usize; 8] = [0, 1, 2, 6, 7, 8, 3, 5];
const BUCKETS: usize = 1 << 16;

pub(super) struct Hashed {
    lookup: Arc<Lookup>,
    /// The bytes of a key that the rule reads.
    mask: u64,
    /// The two latest entries of each bucket. Scrambling the neighbours loses nothing of them. The
    /// top 16 bits of the result pick the bucket, and an entry has the other 48, then the centre,
    /// and then the outcome. An entry of 0 is empty.
    buckets: Box<[[AtomicU64; 2]]>,
}

impl Hashed {
    /// The work of stepping one cell.
    pub(super) const WORK: u64 = 8;

    pub(super) fn new(lookup: Arc<Lookup>) -> Hashed {
        let mask =
            u64::from_le_bytes(BYTES.map(|cell| u8::from(lookup.ring.contains(&cell)) * 255));
        Hashed { lookup, mask, buckets: (0..BUCKETS).map(|_| Default::default()).collect() }
    }

    /// The next state of the cell at index `x` of some rows. `around` starts one cell before the row
    /// above them.
    #[inline(always)]
    pub(super) fn next_state_at<const SIDE: usize>(&self, around: &[u8], x: usize) -> u8 {
        let (neighbours, centre) = key::<SIDE>(around, x);
        self.next_state(neighbours & self.mask, centre)
    }

    /// The bucket of a neighbourhood, and its entry without the outcome.
    #[inline(always)]
    fn place(&self, neighbours: u64, centre: u8) -> (&[AtomicU64; 2], u64) {
        let centre = u64::from(centre);
        let scrambled = (neighbours ^ neighbours >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ (centre + 1).wrapping_mul(0xd6e8_feb8_6659_fd93);
        (&self.buckets[(scrambled >> 48) as usize], scrambled << 16 | centre << 8)
    }

    #[inline(always)]
    fn next_state(&self, neighbours: u64, centre: u8) -> u8 {
        let (bucket, tag) = self.place(neighbours, centre);
        outcome(&bucket[0], tag).unwrap_or_else(|| self.find(neighbours, centre))
    }

    #[inline(never)]
    fn find(&self, neighbours: u64, centre: u8) -> u8 {
        let (bucket, tag) = self.place(neighbours, centre);
        outcome(&bucket[1], tag).unwrap_or_else(|| {
            let state = self.work_out(neighbours, centre);
            bucket[1].store(bucket[0].load(Relaxed), Relaxed);
            bucket[0].store(tag | u64::from(state), Relaxed);
            state
        })
    }

    fn work_out(&self, neighbours: u64, centre: u8) -> u8 {
        let mut nine: Nine = [centre; 9];
        BYTES.iter().zip(neighbours.to_le_bytes()).for_each(|(&cell, state)| nine[cell] = state);
        if self.lookup.ignores_order() {
            // One arrangement then stands for all the others.
            let (ring, mut states) = (&self.lookup.ring, [0; 8]);
            states.iter_mut().zip(ring).for_each(|(state, &cell)| *state = nine[cell]);
            states[..ring.len()].sort_unstable();
            ring.iter().zip(states).for_each(|(&cell, state)| nine[cell] = state);
            let sorted = u64::from_le_bytes(BYTES.map(|cell| nine[cell]));
            if sorted != neighbours {
                return self.next_state(sorted, centre);
            }
        }
        self.lookup.next_state(nine)
    }
}

impl Outcomes for Hashed {
    #[inline(always)]
    fn step(&self, around: &[u8], due: &[u64], next: &mut [u8]) -> u64 {
        for ((y, &due), next) in due.iter().enumerate().zip(next.as_chunks_mut::<64>().0) {
            let around = &around[64 * y..][..3 * 64 + 2];
            for x in ones(due).map(|x| x as usize % 64) {
                next[x] = self.next_state_at::<64>(around, x);
            }
        }
        due.iter().map(|due| Hashed::WORK * u64::from(due.count_ones())).sum()
    }
}

#[inline(always)]
fn outcome(entry: &AtomicU64, tag: u64) -> Option<u8> {
    let entry = entry.load(Relaxed);
    (entry ^ tag < 256 && entry != 0).then_some(entry as u8)
}

/// The neighbours and the state of the cell at index `x` of the rows.
#[inline(always)]
fn key<const SIDE: usize>(around: &[u8], x: usize) -> (u64, u8) {
    let window = &around[x..][..2 * SIDE + 3];
    let four = |at: usize| u64::from(u32::from_le_bytes(window[at..].as_chunks().0[0]));
    let (above, beside, below) = (four(0), four(SIDE), four(2 * SIDE - 1));
    let neighbours =
        above & 0xff_ffff | below >> 8 << 24 | (beside & 0xff) << 48 | beside >> 16 << 56;
    (neighbours, (beside >> 8) as u8)
}
