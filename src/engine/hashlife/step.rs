//! HashLife's recursion, which computes the middle of a square some generations later.
//!
//! Done one square at a time, it would mostly wait on cache misses. So it works on a batch of
//! squares of one level, whose look-ups are independent and can all be under way at once.

use super::leaves::Leaves;
use super::squares::Squares;
use super::store::{Id, Line, Store};
use crate::engine::memory::MemoryCap;
use crate::pattern::strip::ones;

/// The squares in a batch: enough to overlap cache misses, few enough to stay in the cache.
const BATCH: usize = 64;

/// The work of finding the dozen nodes that one result needs.
const NODE_WORK: u64 = 150;

/// Why a step was given up. Its results so far are remembered, so the next try gets further.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    OutOfWork,
    OutOfMemory,
}

/// Scratch lists for one level of the recursion, reused from batch to batch.
#[derive(Default)]
pub(super) struct Lists {
    /// The nodes that have no result yet, and the places where they were asked for.
    unknown: Vec<Id>,
    waiting: Vec<usize>,
    quarters: Vec<[Id; 4]>,
    nine: Vec<Id>,
    joined: Vec<Id>,
    lines: Vec<Line>,
}

/// One step of 2^`exponent` generations.
pub(super) struct Step<'a> {
    pub store: &'a mut Store,
    pub leaves: &'a mut Leaves,
    pub exponent: u8,
    /// Whether the rule alternates and the step starts at an odd generation. Sub-steps start an
    /// even number of generations later, so the same value holds for them.
    pub odd: bool,
    pub work: u64,
    pub max_work: u64,
    pub max_memory: MemoryCap,
}

impl Step<'_> {
    /// Replaces each node by its middle half, advanced by this step or by a quarter of the node's
    /// side in generations, whichever is less. `lists` has an entry for each level above the
    /// leaves, up to the nodes' own.
    pub(super) fn results(&mut self, ids: &mut [Id], lists: &mut [Lists]) -> Result<(), Halt> {
        let (level, holds_leaves) = (self.store.leaf_level + lists.len() as u8, lists.len() == 1);
        let step = self.exponent.min(level - 2) | u8::from(self.odd) << 7;
        let [below @ .., own] = lists else { return Ok(()) };
        let mut unknown = std::mem::take(&mut own.unknown);
        unknown.clear();
        own.waiting.clear();
        for (first, ids) in (0..).step_by(64).zip(ids.chunks_mut(64)) {
            for at in ones(self.store.recall(ids, step)).map(|at| at as usize) {
                own.waiting.push(first + at);
                unknown.push(ids[at]);
            }
        }
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(BATCH) {
            if !self.max_memory.allows(self.store.bytes()) {
                return Err(Halt::OutOfMemory);
            }
            own.quarters.clear();
            if holds_leaves {
                own.quarters.extend(batch.iter().map(|&id| self.store.quarters(id)));
                self.advance_leaves(own, 1 << self.exponent.min(level - 2));
            } else {
                self.advance_nodes(batch, level, own, below)?;
            }
            for (&id, &result) in batch.iter().zip(&own.joined) {
                self.store.remember(id, step, result);
            }
            // The budget is checked only after a whole batch, so that every attempt makes progress.
            self.work += NODE_WORK * if holds_leaves { 0 } else { batch.len() as u64 };
            if self.work >= self.max_work {
                return Err(Halt::OutOfWork);
            }
        }
        own.unknown = unknown;
        own.waiting.iter().for_each(|&at| ids[at] = self.store.node(ids[at]).result);
        Ok(())
    }

    /// Computes the result of each node in `batch`, and puts them in `own.joined`.
    fn advance_nodes(
        &mut self,
        batch: &[Id],
        level: u8,
        own: &mut Lists,
        below: &mut [Lists],
    ) -> Result<(), Halt> {
        for &id in batch {
            self.store.quarters(id).into_iter().for_each(|quarter| self.store.fetch_node(quarter));
        }
        for &id in batch {
            let [nw, ne, sw, se] = self.store.quarters(id);
            let quarters = |id| self.store.quarters(id);
            let (nw, ne, sw, se) = (quarters(nw), quarters(ne), quarters(sw), quarters(se));
            own.quarters.extend_from_slice(&[
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        self.store.join_all(level - 1, &own.quarters, &mut own.joined);
        own.nine.clear();
        for (&id, &[north, west, middle, east, south]) in batch.iter().zip(own.joined.as_chunks().0)
        {
            let [nw, ne, sw, se] = self.store.quarters(id);
            own.nine.extend_from_slice(&[nw, north, ne, west, middle, east, sw, south, se]);
        }
        self.results(&mut own.nine, below)?;

        own.quarters.clear();
        for nine in own.nine.as_chunks::<9>().0 {
            let [nw, north, ne, west, middle, east, sw, south, se] = *nine;
            own.quarters.extend_from_slice(&[
                [nw, north, west, middle],
                [north, ne, middle, east],
                [west, middle, sw, south],
                [middle, east, south, se],
            ]);
        }
        if self.exponent >= level - 2 {
            self.store.join_all(level - 1, &own.quarters, &mut own.joined);
            self.results(&mut own.joined, below)?;
        } else if below.len() == 1 {
            self.advance_leaves(own, 0);
        } else {
            // The first stage did the whole step, so just crop the four squares to their middles.
            for quarters in &mut own.quarters {
                *quarters = std::array::from_fn(|quarter| {
                    self.store.quarters(quarters[quarter])[3 - quarter]
                });
            }
            self.store.join_all(level - 2, &own.quarters, &mut own.joined);
        }
        std::mem::swap(&mut own.joined, &mut own.nine);
        self.store.join_all(level - 1, own.nine.as_chunks().0, &mut own.joined);
        Ok(())
    }

    /// Advances each square of four leaves in `lists.quarters`, and puts the leaf at its middle in
    /// `lists.joined`.
    fn advance_leaves(&mut self, lists: &mut Lists, generations: u32) {
        let Lists { quarters, lines, joined, .. } = lists;
        self.store.fetch_leaves(quarters.as_flattened());
        lines.resize(quarters.len() * self.leaves.lines(), Line::BLANK);
        let squares =
            Squares { store: self.store, quarters, middles: lines, generations, odd: self.odd };
        self.work += self.leaves.advance(squares);
        self.store.leaves(lines, joined);
    }
}
