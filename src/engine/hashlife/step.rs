//! HashLife's recursion, which computes the middle of a square some generations later.
//!
//! Done one square at a time, it would mostly wait on cache misses. So it works on a batch of
//! squares of one level, whose look-ups are independent and can all be under way at once.
//!
//! Every thread runs the whole recursion from the root. It claims the squares of its batch, and
//! leaves those that others have claimed until last. If they are still not done by then, it goes
//! into them too, and finds unclaimed work further down. So no thread ever waits for another.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

use super::leaves::Leaves;
use super::store::{Layers, Maker, NO_STEP};
use super::table::{EMPTY, Full, Id};
use crate::pattern::strip::ones;

/// The squares in a batch: enough to overlap cache misses, few enough to stay in the cache.
const BATCH: usize = 64;

/// So many levels above the leaves, a square is work enough to be left for another thread.
const FIRST_SHARED_LEVEL: u8 = 3;

/// The work of finding the dozen nodes that one result needs.
const NODE_WORK: u64 = 150;

/// In the byte that names a step: the result is not there yet, but a thread is working on it.
const CLAIMED: u8 = 0x80;

/// Why a step was given up. Its results so far are remembered, so the next try gets further.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    OutOfWork,
    OutOfRoom,
}

impl From<Full> for Halt {
    fn from(Full: Full) -> Halt {
        Halt::OutOfRoom
    }
}

/// One step of 2^`exponent` generations.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub exponent: u8,
    /// Whether the rule alternates and the step starts at an odd generation. Sub-steps start an
    /// even number of generations later, so the same value holds for them.
    pub odd: bool,
    /// Whether squares have two [`Layers`]. A list of squares then has all the first layers, and
    /// after them all the second ones. A rule that alternates never has them.
    pub is_layered: bool,
}

impl Order {
    /// The greatest exponent that fits in the byte that names a step.
    pub(super) const LONGEST: u8 = 62;

    /// The byte for the step that a square of this level takes.
    fn name(self, level: u8) -> u8 {
        (self.exponent.min(level - 2) + 1) | u8::from(self.odd || self.is_layered) << 6
    }
}

/// What the threads of a step tell each other.
pub(super) struct Signals {
    /// Set by the first that finishes or gives up.
    pub stop: AtomicBool,
    /// For each thread, the level of the largest squares that it has to itself, or 0 while it is
    /// looking for some. From the lowest of these levels up, the threads leave each other a share.
    pub own_levels: Vec<OwnLevel>,
}

#[derive(Default)]
#[repr(align(64))]
pub(super) struct OwnLevel(AtomicU8);

/// Scratch lists for one level of the recursion, reused from batch to batch.
#[derive(Default)]
pub(super) struct Lists {
    /// The nodes that have no result yet, and the places where they were asked for.
    unknown: Vec<Id>,
    waiting: Vec<usize>,
    /// The nodes that are to remember the batch's results, and the squares that they stand for.
    batch: Vec<Id>,
    squares: Vec<Id>,
    pub quarters: Vec<[Id; 4]>,
    nine: Vec<Id>,
    pub joined: Vec<Id>,
}

/// What one thread has done in a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub work: u64,
    pub results: u64,
    /// The results that another thread had found first.
    pub repeats: u64,
    /// The squares that were large enough to glide but did not, and those of them that held nothing but ships
    /// that fly in opposite directions.
    pub large: u64,
    pub passing: u64,
}

/// One thread's part in a step.
pub(super) struct Step<'a> {
    pub maker: Maker<'a>,
    pub leaves: &'a mut Leaves,
    pub order: Order,
    pub signals: &'a Signals,
    pub thread: usize,
    pub budget: u64,
    pub tally: Tally,
}

impl Step<'_> {
    /// Counts work whose outcome has been remembered, so that every try makes progress.
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Halt> {
        self.tally.work += work;
        let is_over = self.tally.work >= self.budget || self.signals.stop.load(Relaxed);
        if is_over { Err(Halt::OutOfWork) } else { Ok(()) }
    }

    /// Replaces each square by its middle half, advanced by this step or by a quarter of its side
    /// in generations, whichever is less. `lists` has an entry for each level above the leaves, up
    /// to the squares' own.
    pub(super) fn results(&mut self, squares: &mut [Id], lists: &mut [Lists]) -> Result<(), Halt> {
        let (store, level) = (self.maker.store, self.maker.leaf_level + lists.len() as u8);
        let ([below @ .., own], step) = (lists, self.order.name(level)) else { return Ok(()) };
        let (ids, seconds) = squares.split_at_mut(squares.len() >> u8::from(self.order.is_layered));
        self.pair_up(ids, seconds, own)?;
        own.unknown.clear();
        own.waiting.clear();
        let mut unused = [EMPTY; 64];
        for (first, ids) in (0..).step_by(64).zip(ids.chunks_mut(64)) {
            let seconds = seconds.get_mut(first..first + ids.len()).unwrap_or(&mut unused);
            for at in ones(store.recall(ids, seconds, step)).map(|at| at as usize) {
                own.waiting.push(first + at);
                own.unknown.push(ids[at]);
            }
        }
        let size = self.batch_size(level, own.unknown.len());
        while let Some(is_own) = self.next_batch(own, step, size) {
            let own_level = &self.signals.own_levels[self.thread].0;
            let before = own_level.load(Relaxed);
            let during = if is_own { before.max(level) } else { 0 };
            let set_level = |level| (during != before).then(|| own_level.store(level, Relaxed));
            set_level(during);
            let outcome = self.advance_batch(level, own, below);
            set_level(before);
            if outcome.is_err() {
                let nodes = own.batch.iter().map(|&id| store.node(id));
                nodes.filter(|it| it.step() == step | CLAIMED).for_each(|it| it.set_step(NO_STEP));
                return outcome;
            }
        }
        for &at in &own.waiting {
            let result = store.node(ids[at]).result();
            (ids[at], *seconds.get_mut(at).unwrap_or(&mut unused[0])) = result.into();
        }
        Ok(())
    }

    /// How many of the unknown squares of a level to claim at a time.
    fn batch_size(&self, level: u8, unknown: usize) -> usize {
        let levels = &self.signals.own_levels;
        let is_shared = levels.len() > 1
            && level >= self.maker.leaf_level + FIRST_SHARED_LEVEL
            && levels.iter().any(|own| own.0.load(Relaxed) <= level);
        if is_shared { unknown.div_ceil(levels.len()).min(BATCH) } else { BATCH }
    }

    /// Moves some unknown nodes into the batch, unless none are left, and gives whether they are
    /// this thread's own. Two threads may claim a node at the same moment, which only repeats work.
    #[inline(always)]
    fn next_batch(&self, lists: &mut Lists, step: u8, size: usize) -> Option<bool> {
        let Lists { unknown, batch, .. } = lists;
        batch.clear();
        unknown.retain(|&id| {
            let node = self.maker.node(id);
            let state = node.step();
            let is_taken = state & !CLAIMED != step && batch.len() < size;
            if is_taken {
                node.set_step(step | CLAIMED);
                batch.push(id);
            }
            !is_taken && state != step
        });
        if !batch.is_empty() {
            return Some(true);
        }
        unknown.sort_unstable();
        unknown.dedup();
        batch.extend(unknown.drain(..unknown.len().min(BATCH)));
        (!batch.is_empty()).then_some(false)
    }

    /// Computes and remembers the result of each node in the batch.
    fn advance_batch(
        &mut self,
        level: u8,
        own: &mut Lists,
        below: &mut [Lists],
    ) -> Result<(), Halt> {
        let (store, step) = (self.maker.store, self.order.name(level));
        if self.may_glide(level) {
            for at in (0..own.batch.len()).rev() {
                if let Some(result) = self.glide(self.layers_of(own.batch[at]), level)? {
                    self.remember(own.batch.swap_remove(at), step, result);
                }
            }
        }
        own.squares.clear();
        if self.order.is_layered {
            for layer in 0..2 {
                own.squares.extend(own.batch.iter().map(|&id| self.layers_of(id)[layer]));
            }
        } else {
            own.squares.extend_from_slice(&own.batch);
        }
        own.quarters.clear();
        if below.is_empty() {
            own.quarters.extend(own.squares.iter().map(|&id| store.quarters(id)));
            self.advance_leaves(own, 1 << self.order.exponent.min(level - 2))?;
        } else if !own.batch.is_empty() {
            self.advance_nodes(level, own, below)?;
            self.tally.work += NODE_WORK * own.squares.len() as u64;
        }
        for (at, &id) in own.batch.iter().enumerate() {
            let second = own.joined.get(own.batch.len() + at).copied().unwrap_or(EMPTY);
            self.remember(id, step, [own.joined[at], second]);
        }
        self.spend(NODE_WORK)
    }

    #[inline(always)]
    fn remember(&mut self, id: Id, step: u8, result: Layers) {
        let node = self.maker.store.node(id);
        self.tally.results += 1;
        self.tally.repeats += u64::from(node.step() == step);
        node.remember(step, result);
    }

    /// Computes the result of each of `own.squares`, and puts them in `own.joined`.
    fn advance_nodes(
        &mut self,
        level: u8,
        own: &mut Lists,
        below: &mut [Lists],
    ) -> Result<(), Halt> {
        let store = self.maker.store;
        for &id in &own.squares {
            store.quarters(id).into_iter().for_each(|quarter| store.fetch_node(quarter));
        }
        for &id in &own.squares {
            let [nw, ne, sw, se] = store.quarters(id);
            let quarters = |id| store.quarters(id);
            let between = between([quarters(nw), quarters(ne), quarters(sw), quarters(se)]);
            own.quarters.extend_from_slice(&between);
        }
        self.maker.join_all(level - 1, &own.quarters, &mut own.joined)?;
        own.nine.clear();
        for (&id, &[north, west, middle, east, south]) in
            own.squares.iter().zip(own.joined.as_chunks().0)
        {
            let [nw, ne, sw, se] = store.quarters(id);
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
        if self.order.exponent >= level - 2 {
            self.maker.join_all(level - 1, &own.quarters, &mut own.joined)?;
            self.results(&mut own.joined, below)?;
        } else if below.len() == 1 {
            self.advance_leaves(own, 0)?;
        } else {
            // The first stage did the whole step, so just crop the four squares to their middles.
            for quarters in &mut own.quarters {
                *quarters =
                    std::array::from_fn(|quarter| store.quarters(quarters[quarter])[3 - quarter]);
            }
            self.maker.join_all(level - 2, &own.quarters, &mut own.joined)?;
        }
        std::mem::swap(&mut own.joined, &mut own.nine);
        Ok(self.maker.join_all(level - 1, own.nine.as_chunks().0, &mut own.joined)?)
    }

    /// Advances each square of four leaves in `lists.quarters`, and puts the leaf at its middle in
    /// `lists.joined`.
    fn advance_leaves(&mut self, lists: &mut Lists, generations: u32) -> Result<(), Full> {
        let (Order { odd, is_layered, .. }, width) = (self.order, self.leaves.words());
        self.leaves.load(self.maker.store, lists.quarters.as_flattened());
        self.tally.work += if is_layered && generations > 0 {
            self.leaves.advance_layers(generations)
        } else {
            self.leaves.advance(generations, odd)
        };
        self.maker.make_leaves(self.leaves.middles(), width, &mut lists.joined)
    }
}

/// The quarters of the five squares that lie between four others: to the north, to the west, in the
/// middle, to the east and to the south.
#[inline(always)]
pub(super) fn between([nw, ne, sw, se]: [[Id; 4]; 4]) -> [[Id; 4]; 5] {
    [
        [nw[1], ne[0], nw[3], ne[2]],
        [nw[2], nw[3], sw[0], sw[1]],
        [nw[3], ne[2], sw[1], se[0]],
        [ne[2], ne[3], se[0], se[1]],
        [sw[1], se[0], sw[3], se[2]],
    ]
}
