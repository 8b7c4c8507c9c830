//! The outcomes of all neighbourhoods in one array, for a rule that has few enough.
//!
//! The indexes of many cells are worked out together, in loops that become vector code. An index
//! has the bits of each neighbour's state in turn or, if their order makes no difference, four bits
//! for how many neighbours have each state. The state of the cell itself comes above those.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::SmallSquare;
use super::outcomes::Outcomes;
use crate::engine::kernel::vector::{Job, Vector};
use crate::rule::Lookup;

const MOST_BITS: u32 = 21;
/// The cells that are stepped together.
const RUN: usize = 256;
/// Stands for an outcome that has not been needed yet. A rule of so few bits has no such state.
const UNKNOWN: u8 = 255;

pub(super) struct Indexed {
    lookup: Arc<Lookup>,
    /// Whether the neighbours are counted rather than listed.
    is_counted: bool,
    /// What the digit of each of the nine cells is multiplied by: 0 if the rule ignores that cell.
    places: [u32; 9],
    outcomes: Box<[AtomicU8]>,
}

impl Indexed {
    pub(super) fn new(lookup: &Arc<Lookup>) -> Option<Indexed> {
        let bits = 1 + (lookup.states - 1).ilog2();
        let (listed, counted) = (bits * lookup.ring.len() as u32, 4 * (lookup.states as u32 - 1));
        let is_counted = lookup.ignores_order() && counted < listed;
        let neighbour_bits = if is_counted { counted } else { listed };
        (neighbour_bits + bits <= MOST_BITS).then(|| {
            let mut places = [0; 9];
            places[4] = 1 << neighbour_bits;
            for (digit, &cell) in (0..).zip(&lookup.ring) {
                places[cell] = if is_counted { 1 } else { 1 << (digit * bits) };
            }
            let outcomes = (0..places[4] << bits).map(|_| AtomicU8::new(UNKNOWN)).collect();
            Indexed { lookup: Arc::clone(lookup), is_counted, places, outcomes }
        })
    }

    /// Steps up to [`RUN`] cells in whole rows, but for a margin at both ends of each row.
    #[inline(always)]
    fn step_run<const SIDE: usize, const MARGIN: usize>(
        &self,
        around: &[u8],
        next: &mut [u8],
        Scratch { indexes, digits }: &mut Scratch,
    ) {
        let (around, indexes) = (&around[..next.len() + 2 * SIDE + 2], &mut indexes[..next.len()]);
        self.find_indexes::<SIDE>(around, indexes, digits);
        let outcomes = &*self.outcomes;
        let rows = next.as_chunks_mut::<SIDE>().0.iter_mut().zip(indexes.as_chunks::<SIDE>().0);
        for (next, indexes) in rows {
            for x in MARGIN..SIDE - MARGIN {
                next[x] = outcomes[indexes[x] as usize].load(Relaxed);
            }
        }
        if next.iter().fold(0, |all, state| all | state) == UNKNOWN {
            self.work_out::<SIDE>(around, indexes, next);
        }
    }

    #[inline(always)]
    fn find_indexes<const SIDE: usize>(
        &self,
        around: &[u8],
        indexes: &mut [u32],
        digits: &mut [u16],
    ) {
        for (digit, &state) in digits.iter_mut().zip(around) {
            // The number of dead neighbours would say nothing new, so its four bits are dropped.
            let count = 1_u32.wrapping_shl(4 * u32::from(state)) >> 4;
            *digit = if self.is_counted { count as u16 } else { state.into() };
        }
        let (length, places) = (indexes.len(), self.places);
        let own = &around[SIDE + 1..][..length];
        macro_rules! add_up {
            ($($cell:literal $name:ident)*) => {
                $(let $name = &digits[$cell / 3 * SIDE + $cell % 3..][..length];)*
                for i in 0..length {
                    indexes[i] = u32::from(own[i]) * places[4] $(+ u32::from($name[i]) * places[$cell])*;
                }
            };
        }
        if places[0] == 0 {
            add_up!(1 north 3 west 5 east 7 south);
        } else {
            add_up!(0 north_west 1 north 2 north_east 3 west 5 east 6 south_west 7 south 8 south_east);
        }
    }

    #[cold]
    fn work_out<const SIDE: usize>(&self, around: &[u8], indexes: &[u32], next: &mut [u8]) {
        for (at, next) in next.iter_mut().enumerate().filter(|(_, next)| **next == UNKNOWN) {
            let outcome = &self.outcomes[indexes[at] as usize];
            if outcome.load(Relaxed) == UNKNOWN {
                let nine = std::array::from_fn(|cell| around[at + cell / 3 * SIDE + cell % 3]);
                outcome.store(self.lookup.next_state(nine), Relaxed);
            }
            *next = outcome.load(Relaxed);
        }
    }
}

impl Outcomes for Indexed {
    #[inline(always)]
    fn step<const SIDE: usize>(&self, around: &[u8], _: &[u64], next: &mut [u8]) -> u64 {
        let mut scratch = Scratch::new();
        for (start, next) in (0..).step_by(RUN).zip(next.chunks_mut(RUN)) {
            self.step_run::<SIDE, 0>(&around[start..], next, &mut scratch);
        }
        next.len() as u64
    }
}

/// Advances a small square by stepping all its cells, which is quicker than finding those that are due.
pub(super) struct EvolveSmall<'a> {
    pub outcomes: &'a Indexed,
    pub rows: &'a mut SmallSquare,
    pub generations: u32,
}

impl EvolveSmall<'_> {
    /// Takes the generation that spoils this many rings, if it is asked for, and gives the work.
    #[inline(always)]
    fn step<const MARGIN: usize>(&mut self, scratch: &mut Scratch) -> u64 {
        if MARGIN > self.generations as usize {
            return 0;
        }
        let before = *self.rows;
        let around = &before.as_flattened()[MARGIN * 16 - 1..];
        let inside = self.rows[MARGIN + 1..=16 - MARGIN].as_flattened_mut();
        self.outcomes.step_run::<16, MARGIN>(around, inside, scratch);
        inside.len() as u64
    }
}

impl Job for EvolveSmall<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> u64 {
        let scratch = &mut Scratch::new();
        self.step::<1>(scratch)
            + self.step::<2>(scratch)
            + self.step::<3>(scratch)
            + self.step::<4>(scratch)
    }
}

struct Scratch {
    indexes: [u32; RUN],
    /// What each cell adds to its neighbours' indexes, before its place is taken into account.
    digits: [u16; RUN + 3 * 64],
}

impl Scratch {
    #[inline(always)]
    fn new() -> Scratch {
        Scratch { indexes: [0; RUN], digits: [0; RUN + 3 * 64] }
    }
}
