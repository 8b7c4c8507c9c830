//! HashLife's memory: each distinct square once, with what is known about it.

use std::hint::select_unpredictable;
use std::io;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::table::{EMPTY, Full, Id, Inserter, Table, hash};
use crate::engine::kernel::cpu::prefetch;
use crate::pattern::strip::ones;

/// The cells of a square in two layers that have none in common. The second is empty unless
/// [`streams`](super::streams) are being kept apart.
pub(super) type Layers = [Id; 2];

/// A square above the leaves, in four words:
///
/// | word | holds |
/// |---|---|
/// | 0 and 1 | its quarters: north-west, north-east, south-west, south-east |
/// | 2 | its result, the middle of the square after a step |
/// | 3 | a byte that names that step, a byte for its level, and notes for the streams |
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(&'a [AtomicU64; 4]);

/// The step of a node that has no result.
pub(super) const NO_STEP: u8 = 0;

#[inline(always)]
fn word_of([low, high]: [Id; 2]) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
fn ids_in(word: &AtomicU64) -> [Id; 2] {
    let word = word.load(Relaxed);
    [word as Id, (word >> 32) as Id]
}

#[inline(always)]
fn key_of([nw, ne, sw, se]: [Id; 4]) -> [u64; 2] {
    [word_of([nw, ne]), word_of([sw, se])]
}

impl Node<'_> {
    #[inline(always)]
    pub(super) fn quarters(self) -> [Id; 4] {
        let ([nw, ne], [sw, se]) = (ids_in(&self.0[0]), ids_in(&self.0[1]));
        [nw, ne, sw, se]
    }

    #[inline(always)]
    pub(super) fn level(self) -> u8 {
        (self.0[3].load(Relaxed) >> 8) as u8
    }

    /// The step that its result is for. It must be read before the result.
    #[inline(always)]
    pub(super) fn step(self) -> u8 {
        self.0[3].load(Acquire) as u8
    }

    /// Notes that another thread writes at the same moment may be lost, and are then made again.
    #[inline(always)]
    pub(super) fn set_step(self, step: u8) {
        self.0[3].store(self.0[3].load(Relaxed) & !0xff | u64::from(step), Release);
    }

    #[inline(always)]
    pub(super) fn result(self) -> Layers {
        ids_in(&self.0[2])
    }

    /// All threads take the same step at a time, so two that write here write the same.
    #[inline(always)]
    pub(super) fn remember(self, step: u8, result: Layers) {
        self.0[2].store(word_of(result), Relaxed);
        self.set_step(step);
    }

    /// 48 bits, which are 0 at first.
    pub(super) fn notes(self) -> u64 {
        self.0[3].load(Acquire) >> 16
    }

    pub(super) fn set_notes(self, notes: u64) {
        self.0[3].fetch_update(Release, Relaxed, |old| Some(old & 0xffff | notes << 16)).ok();
    }

    /// 0 if it is the node with this key and level, as the empty one is for any level.
    #[inline(always)]
    fn differences(self, id: Id, [north, south]: [u64; 2], level: u8) -> u64 {
        (self.0[0].load(Relaxed) ^ north)
            | (self.0[1].load(Relaxed) ^ south)
            | (u64::from(self.level() ^ level) * u64::from(id))
    }
}

/// An [`Id`] means a leaf at the leaves' level, and a node above it. [`EMPTY`] is the empty square
/// of every level.
pub(super) struct Store {
    pub leaf_level: u8,
    pub nodes: Table,
    pub leaves: Table,
}

impl Store {
    pub(super) fn new(leaf_level: u8, leaf_words: usize) -> io::Result<Store> {
        let (nodes, leaves) = (Table::new(4, 2)?, Table::new(leaf_words, leaf_words)?);
        Ok(Store { leaf_level, nodes, leaves })
    }

    /// The most memory that it takes until it grows again.
    pub(super) fn bytes(&self) -> u64 {
        [&self.nodes, &self.leaves].map(|table| table.bytes_for(table.blocks())).iter().sum()
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.nodes.is_indexed() && self.leaves.is_indexed()
    }

    pub(super) fn has_run_out(&self) -> bool {
        self.nodes.has_run_out() || self.leaves.has_run_out()
    }

    #[inline(always)]
    pub(super) fn node(&self, id: Id) -> Node<'_> {
        Node(&self.nodes.words.as_chunks().0[id as usize])
    }

    #[inline(always)]
    pub(super) fn quarters(&self, id: Id) -> [Id; 4] {
        self.node(id).quarters()
    }

    pub(super) fn quarters_of_both(&self, layers: Layers) -> [Layers; 4] {
        let [first, second] = layers.map(|id| self.quarters(id));
        std::array::from_fn(|quarter| [first[quarter], second[quarter]])
    }

    /// The words of a leaf.
    #[inline(always)]
    pub(super) fn leaf(&self, id: Id) -> impl Iterator<Item = u64> {
        self.leaves.entry(id).iter().map(|word| word.load(Relaxed))
    }

    /// Starts to bring a node into the cache.
    #[inline(always)]
    pub(super) fn fetch_node(&self, id: Id) {
        prefetch(self.node(id).0);
    }

    #[inline(always)]
    pub(super) fn fetch_leaf(&self, id: Id) {
        self.leaves.entry(id).iter().step_by(8).for_each(prefetch);
    }

    /// Replaces each of up to 64 nodes by the first layer of its result for this step, and puts the
    /// second in `seconds`. Gives a bit for each node that has no such result, and so stays.
    #[inline(never)]
    pub(super) fn recall(&self, ids: &mut [Id], seconds: &mut [Id], step: u8) -> u64 {
        let nodes = self.nodes.words.as_chunks().0;
        ids.iter_mut().zip(seconds).rfold(0, |unknown, (id, second)| {
            let node = Node(&nodes[*id as usize]);
            let is_unknown = u64::from(node.step() ^ step) * u64::from(*id) != 0;
            let result = node.result();
            (*id, *second) = (select_unpredictable(is_unknown, *id, result[0]), result[1]);
            unknown << 1 | u64::from(is_unknown)
        })
    }

    /// Finds the likeliest id for each of up to 64 nodes, and gives a bit for each that is wrong.
    ///
    /// A look-up reads the index and then a node, and either may be far from the cache. So all the
    /// look-ups take each of those steps together, with no branch on what they read, and the
    /// processor fetches many places at once.
    #[inline(never)]
    fn guess(&self, level: u8, all: &[[Id; 4]], ids: &mut [Id], hashes: &mut [u64; 64]) -> u64 {
        let (index, nodes) = (self.nodes.index(), self.nodes.words.as_chunks().0);
        for (own, &quarters) in hashes.iter_mut().zip(all) {
            *own = hash(key_of(quarters).into_iter());
            index.fetch(*own);
        }
        for (id, &hash) in ids.iter_mut().zip(&*hashes) {
            *id = index.guess(hash);
            prefetch(&nodes[*id as usize]);
        }
        ids.iter().zip(all).rfold(0, |wrong, (&id, &quarters)| {
            let differences = Node(&nodes[id as usize]).differences(id, key_of(quarters), level);
            wrong << 1 | u64::from(differences != 0)
        })
    }
}

/// One thread's way to find squares, and to make those that are new.
pub(super) struct Maker<'a> {
    pub store: &'a Store,
    new_nodes: Inserter<'a>,
    new_leaves: Inserter<'a>,
}

impl Deref for Maker<'_> {
    type Target = Store;

    #[inline(always)]
    fn deref(&self) -> &Store {
        self.store
    }
}

impl<'a> Maker<'a> {
    pub(super) fn new(store: &'a Store) -> Maker<'a> {
        let (new_nodes, new_leaves) = (Inserter::new(&store.nodes), Inserter::new(&store.leaves));
        Maker { store, new_nodes, new_leaves }
    }

    /// The node of this level with these quarters.
    pub(super) fn join(&mut self, level: u8, quarters: [Id; 4]) -> Result<Id, Full> {
        self.join_hashed(level, quarters, hash(key_of(quarters).into_iter()))
    }

    #[inline(always)]
    fn join_hashed(&mut self, level: u8, quarters: [Id; 4], hash: u64) -> Result<Id, Full> {
        let (store, key) = (self.store, key_of(quarters));
        if key == [0; 2] {
            return Ok(EMPTY);
        }
        let words = [key[0], key[1], 0, u64::from(level) << 8];
        let matches = |id| store.node(id).differences(id, key, level) == 0;
        self.new_nodes.find_or_insert(hash, &words, matches)
    }

    /// Replaces `ids` by the node for each of `all`.
    pub(super) fn join_all(
        &mut self,
        level: u8,
        all: &[[Id; 4]],
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        ids.resize(all.len(), EMPTY);
        let mut hashes = [0; 64];
        for (all, ids) in all.chunks(64).zip(ids.chunks_mut(64)) {
            for at in ones(self.guess(level, all, ids, &mut hashes)).map(|at| at as usize) {
                ids[at] = self.join_hashed(level, all[at], hashes[at])?;
            }
        }
        Ok(())
    }

    /// The leaf with these words.
    pub(super) fn make_leaf(&mut self, words: &[u64]) -> Result<Id, Full> {
        self.leaf_hashed(words, hash(words.iter().copied()))
    }

    #[inline(always)]
    fn leaf_hashed(&mut self, words: &[u64], hash: u64) -> Result<Id, Full> {
        if words.iter().fold(0, |all, word| all | word) == 0 {
            return Ok(EMPTY);
        }
        let store = self.store;
        let matches = |id| store.leaf(id).zip(words).fold(0, |all, (a, b)| all | (a ^ b)) == 0;
        self.new_leaves.find_or_insert(hash, words, matches)
    }

    /// As [`Maker::join_all`], for leaves of `width` words that follow each other in `all`.
    pub(super) fn make_leaves(
        &mut self,
        all: &[u64],
        width: usize,
        ids: &mut Vec<Id>,
    ) -> Result<(), Full> {
        let (index, mut hashes) = (self.store.leaves.index(), [0; 64]);
        ids.clear();
        for all in all.chunks(64 * width) {
            for (own, words) in hashes.iter_mut().zip(all.chunks_exact(width)) {
                *own = hash(words.iter().copied());
                index.fetch(*own);
            }
            for &hash in &hashes[..all.len() / width] {
                self.fetch_leaf(index.guess(hash));
            }
            for (words, &hash) in all.chunks_exact(width).zip(&hashes) {
                ids.push(self.leaf_hashed(words, hash)?);
            }
        }
        Ok(())
    }
}
