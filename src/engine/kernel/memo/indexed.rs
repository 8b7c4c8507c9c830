//! The outcomes of all neighbourhoods in one array, for a rule that has few enough.
//!
//! The indexes of many cells are worked out together, in loops that become vector code. An index
//! has each neighbour's state as a digit or, if their order makes no difference, four bits for how
//! many neighbours have each state. The state of the cell itself is the highest digit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::outcomes::Outcomes;
use crate::rule::Lookup;
use crate::rule::table::Nine;

const MOST_OUTCOMES: u32 = 1 << 21;
/// The cells of a row.
const SIDE: usize = 64;
/// The cells that are stepped together.
const RUN: usize = 256;
/// Stands for an outcome that has not been needed yet. A rule of so few outcomes has at most 128 states.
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
        let states = lookup.states as u32;
        let listed = states.saturating_pow(lookup.ring.len() as u32);
        let counted = 16_u32.saturating_pow(states - 1);
        let is_counted = lookup.ignores_order() && counted < listed;
        let mut places = [0; 9];
        places[4] = if is_counted { counted } else { listed };
        let length = places[4].checked_mul(states).filter(|&length| length <= MOST_OUTCOMES)?;
        for (digit, &cell) in (0..).zip(&lookup.ring) {
            places[cell] = if is_counted { 1 } else { states.pow(digit) };
        }
        let outcomes = (0..length).map(|_| AtomicU8::new(UNKNOWN)).collect();
        Some(Indexed { lookup: Arc::clone(lookup), is_counted, places, outcomes })
    }

    /// The next state of one cell, in rows of `WIDTH`. `around` starts at its north-west neighbour.
    #[inline]
    pub(super) fn next_state<const WIDTH: usize>(&self, around: &[u8]) -> u8 {
        let nine: Nine = std::array::from_fn(|cell| around[cell / 3 * WIDTH + cell % 3]);
        let digit = |cell| if cell == 4 { nine[4].into() } else { self.digit(nine[cell]) };
        let index: u32 = (0..9).map(|cell| u32::from(digit(cell)) * self.places[cell]).sum();
        let outcome = &self.outcomes[index as usize];
        if outcome.load(Relaxed) == UNKNOWN {
            outcome.store(self.lookup.next_state(nine), Relaxed);
        }
        outcome.load(Relaxed)
    }

    /// What a neighbour in this state adds to an index, before its place is taken into account.
    #[inline(always)]
    fn digit(&self, state: u8) -> u16 {
        // The number of dead neighbours would say nothing new, so its four bits are dropped.
        let count = 1_u32.wrapping_shl(4 * u32::from(state)) >> 4;
        if self.is_counted { count as u16 } else { state.into() }
    }

    /// Steps up to [`RUN`] cells in whole rows.
    #[inline(always)]
    fn step_run(&self, around: &[u8], next: &mut [u8], Scratch { indexes, digits }: &mut Scratch) {
        let (around, indexes) = (&around[..next.len() + 2 * SIDE + 2], &mut indexes[..next.len()]);
        self.find_indexes(around, indexes, digits);
        let outcomes = &*self.outcomes;
        let rows = next.as_chunks_mut::<SIDE>().0.iter_mut().zip(indexes.as_chunks::<SIDE>().0);
        for (next, indexes) in rows {
            for x in 0..SIDE {
                next[x] = outcomes[indexes[x] as usize].load(Relaxed);
            }
        }
        if next.iter().fold(0, |all, state| all | state) == UNKNOWN {
            for (at, next) in next.iter_mut().enumerate().filter(|(_, next)| **next == UNKNOWN) {
                *next = self.next_state::<SIDE>(&around[at..]);
            }
        }
    }

    #[inline(always)]
    fn find_indexes(&self, around: &[u8], indexes: &mut [u32], digits: &mut [u16]) {
        for (digit, &state) in digits.iter_mut().zip(around) {
            *digit = self.digit(state);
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
}

impl Outcomes for Indexed {
    #[inline(always)]
    fn step(&self, around: &[u8], _: &[u64], next: &mut [u8]) -> u64 {
        let mut scratch = Scratch { indexes: [0; RUN], digits: [0; RUN + 3 * SIDE] };
        for (start, next) in (0..).step_by(RUN).zip(next.chunks_mut(RUN)) {
            self.step_run(&around[start..], next, &mut scratch);
        }
        next.len() as u64
    }
}

struct Scratch {
    indexes: [u32; RUN],
    digits: [u16; RUN + 3 * SIDE],
}
