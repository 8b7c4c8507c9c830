//! Steps the cells of a rule table or tree, a byte to a cell.
//!
//! Two things make that fast. The outcome of each neighbourhood is remembered, so the table is
//! searched once for each that occurs. And a cell is stepped only if something that it sees has
//! changed in the generation before.

mod hashed;
mod indexed;
mod outcomes;
mod small;

use std::sync::Arc;

use hashed::Hashed;
use indexed::Indexed;
use outcomes::Outcomes;
pub(in crate::engine) use small::SmallSquares;

use super::bytes::set_bits;
use super::cpu::{Backend, Job, Vector};
use super::plane::Plane;
use crate::pattern::strip::low_bits;
use crate::rule::Lookup;

/// Any number of threads may share one.
pub(in crate::engine) struct Memo {
    store: Store,
    lookup: Arc<Lookup>,
    backend: Backend,
}

enum Store {
    Indexed(Indexed),
    Hashed(Hashed),
}

impl Memo {
    pub(super) fn new(lookup: &Arc<Lookup>, backend: Backend) -> Memo {
        let hashed = || Store::Hashed(Hashed::new(Arc::clone(lookup)));
        Memo {
            store: Indexed::new(lookup).map_or_else(hashed, Store::Indexed),
            lookup: Arc::clone(lookup),
            backend,
        }
    }

    /// The neighbours that the rule reads, as places among the nine cells.
    pub(in crate::engine) fn ring(&self) -> &[usize] {
        &self.lookup.ring
    }

    /// The next state of one cell, in rows of `SIDE`. `around` starts at its north-west neighbour.
    #[inline(always)]
    pub(in crate::engine) fn next_state<const SIDE: usize>(&self, around: &[u8]) -> u8 {
        match &self.store {
            Store::Indexed(outcomes) => outcomes.next_state::<SIDE>(around),
            Store::Hashed(outcomes) => outcomes.next_state_at::<SIDE>(around, 0),
        }
    }

    /// Advances the first rows of a square whose states are spread over bit planes, and gives the
    /// work. Each generation spoils one more ring of cells at the edge.
    pub(super) fn evolve_planes(&self, planes: &mut [Plane], rows: usize, generations: u32) -> u64 {
        match &self.store {
            Store::Indexed(outcomes) => {
                self.backend.run(Evolve { outcomes, planes, rows, generations })
            }
            Store::Hashed(outcomes) => {
                self.backend.run(Evolve { outcomes, planes, rows, generations })
            }
        }
    }
}

struct Evolve<'a, O> {
    outcomes: &'a O,
    planes: &'a mut [Plane],
    rows: usize,
    generations: u32,
}

impl<O: Outcomes> Job for Evolve<'_, O> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Evolve { outcomes, planes, rows, generations } = self;
        // There is a blank row above the square and one below it.
        let (mut square, mut changed, mut work) = ([[0; 64]; 66], [0; 66], 0);
        for (bit, plane) in planes.iter().enumerate() {
            for (y, &cells) in (1..).zip(&plane.0[..rows]).filter(|&(_, &cells)| cells != 0) {
                set_bits(&mut square[y], bit, cells);
                changed[y] |= cells;
            }
        }
        let mut spare = square;
        let (mut now, mut next) = (&mut square, &mut spare);
        for margin in 1..=generations as usize {
            let inside = low_bits(64 - 2 * margin as u32) << margin;
            let mut due = [0; 66];
            for y in margin + 1..=64 - margin {
                let near = changed[y - 1] | changed[y] | changed[y + 1];
                due[y] = (near | near << 1 | near >> 1) & inside;
            }
            changed = [0; 66];
            // Any other cell is the same in `next`, which holds the generation before `now`.
            let mut end = 0;
            while let Some(first) = (end..66).find(|&y| due[y] != 0) {
                end = (first..66).find(|&y| due[y] == 0).unwrap_or(66);
                let around = &now.as_flattened()[(first - 1) * 64 - 1..];
                work +=
                    outcomes.step(around, &due[first..end], next[first..end].as_flattened_mut());
                for y in first..end {
                    changed[y] = V::differing(&now[y], &next[y]) & inside;
                }
            }
            std::mem::swap(&mut now, &mut next);
        }
        for (bit, plane) in planes.iter_mut().enumerate() {
            for (cells, row) in plane.0.iter_mut().zip(&now[1..=rows]) {
                let mut moved = *row;
                moved.iter_mut().for_each(|state| *state <<= 7 - bit);
                *cells = V::top_bits(&moved);
            }
        }
        work
    }
}
