//! Steps the cells of a rule table or tree, a byte to a cell.
//!
//! Two things make that fast. The outcome of each neighbourhood is remembered, so the table is
//! searched once for each that occurs. And a cell is stepped only if something that it sees has
//! changed in the generation before.

mod hashed;
mod indexed;
mod outcomes;

use std::sync::Arc;

use hashed::Hashed;
use indexed::{EvolveSmall, Indexed};
use outcomes::Outcomes;

use super::bytes::{bits_of, differing, spread};
use super::plane::Plane;
use super::vector::{Backend, Job, Vector};
use crate::pattern::strip::low_bits;
use crate::rule::Lookup;

/// 16 x 16 cells, with a blank row above and below them.
pub(in crate::engine) type SmallSquare = [[u8; 16]; 18];

/// Any number of threads may share one.
pub(in crate::engine) struct Memo {
    store: Store,
    backend: Backend,
}

enum Store {
    Indexed(Indexed),
    Hashed(Hashed),
}

impl Memo {
    pub(super) fn new(lookup: &Arc<Lookup>, backend: Backend) -> Memo {
        let hashed = || Store::Hashed(Hashed::new(Arc::clone(lookup)));
        Memo { store: Indexed::new(lookup).map_or_else(hashed, Store::Indexed), backend }
    }

    /// Advances a square by up to four generations, and gives the work. Each generation spoils one
    /// more ring of cells at the edge.
    pub(in crate::engine) fn evolve_small(&self, rows: &mut SmallSquare, generations: u32) -> u64 {
        match &self.store {
            Store::Indexed(outcomes) => {
                self.backend.run(EvolveSmall { outcomes, rows, generations })
            }
            Store::Hashed(outcomes) => self.backend.run(Evolve { outcomes, rows, generations }),
        }
    }

    /// Likewise, for any number of generations and the first rows of a square of bit planes.
    pub(super) fn evolve_planes(&self, planes: &mut [Plane], rows: usize, generations: u32) -> u64 {
        let mut square = [[0; 64]; 66];
        for (y, row) in square[1..=rows].iter_mut().enumerate() {
            for (bit, plane) in planes.iter().enumerate().filter(|(_, plane)| plane.0[y] != 0) {
                for (bytes, cells) in row.as_chunks_mut().0.iter_mut().zip(plane.0[y].to_le_bytes())
                {
                    *bytes = (u64::from_le_bytes(*bytes) | spread(cells) << bit).to_le_bytes();
                }
            }
        }
        let work = match &self.store {
            Store::Indexed(outcomes) => {
                self.backend.run(Evolve { outcomes, rows: &mut square, generations })
            }
            Store::Hashed(outcomes) => {
                self.backend.run(Evolve { outcomes, rows: &mut square, generations })
            }
        };
        for (bit, plane) in planes.iter_mut().enumerate() {
            for (cells, row) in plane.0.iter_mut().zip(&square[1..=rows]) {
                *cells = bits_of(row, bit);
            }
        }
        work
    }
}

/// Advances a square that has a blank row above and below it, stepping only the cells that are due.
struct Evolve<'a, O, const SIDE: usize, const ROWS: usize> {
    outcomes: &'a O,
    rows: &'a mut [[u8; SIDE]; ROWS],
    generations: u32,
}

impl<O: Outcomes, const SIDE: usize, const ROWS: usize> Job for Evolve<'_, O, SIDE, ROWS> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Evolve { outcomes, rows, generations } = self;
        let (mut changed, mut spare, mut work) = ([0; ROWS], *rows, 0);
        for (cells, row) in changed.iter_mut().zip(&*rows) {
            *cells = differing(row, &[0; SIDE]);
        }
        let (mut now, mut next) = (&mut *rows, &mut spare);
        for margin in 1..=generations as usize {
            let inside = low_bits((SIDE - 2 * margin) as u32) << margin;
            let mut due = [0; ROWS];
            for y in margin + 1..=SIDE - margin {
                let near = changed[y - 1] | changed[y] | changed[y + 1];
                due[y] = (near | near << 1 | near >> 1) & inside;
            }
            changed = [0; ROWS];
            // Any other cell is the same in `next`, which holds the generation before `now`.
            let mut end = 0;
            while let Some(first) = (end..ROWS).find(|&y| due[y] != 0) {
                end = (first..ROWS).find(|&y| due[y] == 0).unwrap_or(ROWS);
                let around = &now.as_flattened()[(first - 1) * SIDE - 1..];
                work += outcomes.step::<SIDE>(
                    around,
                    &due[first..end],
                    next[first..end].as_flattened_mut(),
                );
                for y in first..end {
                    changed[y] = differing(&now[y], &next[y]) & inside;
                }
            }
            std::mem::swap(&mut now, &mut next);
        }
        if generations % 2 == 1 {
            *rows = spare;
        }
        work
    }
}
