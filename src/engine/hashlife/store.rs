//! HashLife's memory: each distinct square once, in flat arenas, found by its content.

use std::hash::{BuildHasher, Hasher};
use std::hint::select_unpredictable;

use foldhash::fast::FixedState;

use crate::engine::kernel::cpu::prefetch;
use crate::pattern::index::Index;
use crate::pattern::strip::ones;

/// An index into the leaves at their level, and into the nodes above it.
pub(super) type Id = u32;

/// The empty square of every level.
pub(super) const EMPTY: Id = 0;

/// A cache line of a leaf's cells. It is all 0 if they are dead.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct Line(pub [u64; 8]);

impl Line {
    pub(super) const BLANK: Line = Line([0; 8]);
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Node {
    /// North-west, north-east, south-west, south-east.
    pub quarters: [Id; 4],
    /// The middle of the square, after the step that `step` names.
    pub result: Id,
    pub step: u8,
    level: u8,
}

/// The `step` of a node that has no result yet.
const NO_STEP: u8 = u8::MAX;

/// The most lines that are set aside beyond doubling. They take no memory until they are used.
const MOST_SPARE_LINES: usize = 1 << 19;

pub(super) struct Store {
    pub leaf_level: u8,
    lines_a_leaf: usize,
    /// The room that `lines` always has. To grow it must be copied, which takes twice the memory.
    reserved_lines: usize,
    nodes: Vec<Node>,
    lines: Vec<Line>,
    node_index: Index,
    leaf_index: Index,
    /// Scratch space for a batch of leaves.
    hashes: Vec<u64>,
}

#[inline(always)]
fn node_hash(quarters: [Id; 4]) -> u64 {
    FixedState::default().hash_one(halves(quarters))
}

/// The northern and the southern quarters, a word each.
#[inline(always)]
fn halves([nw, ne, sw, se]: [Id; 4]) -> (u64, u64) {
    (u64::from(nw) | u64::from(ne) << 32, u64::from(sw) | u64::from(se) << 32)
}

/// 0 if a node has the level or step that is wanted, as the empty one always has. It takes no branch.
#[inline(always)]
fn differs(id: Id, own: u8, wanted: u8) -> u64 {
    u64::from(own ^ wanted) * u64::from(id)
}

#[inline(always)]
fn leaf_hash(lines: &[Line]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    for line in lines {
        line.0.iter().for_each(|&word| hasher.write_u64(word));
    }
    hasher.finish()
}

impl Store {
    pub(super) fn new(leaf_level: u8, lines_a_leaf: usize, reserved_bytes: u64) -> Store {
        let reserved_lines = usize::try_from(reserved_bytes).unwrap_or(0) / size_of::<Line>();
        let mut lines = Vec::with_capacity(reserved_lines);
        lines.resize(lines_a_leaf, Line::BLANK);
        Store {
            leaf_level,
            lines_a_leaf,
            reserved_lines,
            nodes: vec![Node { quarters: [EMPTY; 4], result: EMPTY, step: NO_STEP, level: 0 }],
            lines,
            node_index: Index::default(),
            leaf_index: Index::default(),
            hashes: Vec::new(),
        }
    }

    /// What it takes up, or would with its indexes just grown. Ids run out as memory does.
    pub(super) fn bytes(&self) -> u64 {
        const SLOTS: usize = 3 * size_of::<Id>();
        if self.nodes.len().max(self.lines.len()) >= 1 << 31 {
            return u64::MAX;
        }
        self.nodes.len() as u64 * (size_of::<Node>() + SLOTS) as u64
            + self.lines.len() as u64
                * (size_of::<Line>() + SLOTS / self.lines_a_leaf.min(2)) as u64
    }

    #[inline(always)]
    pub(super) fn node(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }

    #[inline(always)]
    pub(super) fn quarters(&self, id: Id) -> [Id; 4] {
        self.node(id).quarters
    }

    #[inline(always)]
    pub(super) fn lines(&self, leaf: Id) -> &[Line] {
        &self.lines[leaf as usize * self.lines_a_leaf..][..self.lines_a_leaf]
    }

    #[inline(always)]
    pub(super) fn remember(&mut self, id: Id, step: u8, result: Id) {
        let node = &mut self.nodes[id as usize];
        (node.step, node.result) = (step, result);
    }

    /// Replaces each of up to 64 nodes by its result for this step. Gives a bit for each that has
    /// none, and so stays.
    #[inline(never)]
    pub(super) fn recall(&self, ids: &mut [Id], step: u8) -> u64 {
        ids.iter_mut().rfold(0, |unknown, id| {
            let node = self.node(*id);
            let is_unknown = differs(*id, node.step, step) != 0;
            *id = select_unpredictable(is_unknown, *id, node.result);
            unknown << 1 | u64::from(is_unknown)
        })
    }

    /// The node of this level with these quarters.
    pub(super) fn join(&mut self, level: u8, quarters: [Id; 4]) -> Id {
        self.join_hashed(level, quarters, node_hash(quarters))
    }

    #[inline(always)]
    fn join_hashed(&mut self, level: u8, quarters: [Id; 4], hash: u64) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let (nodes, new) = (&self.nodes, self.nodes.len() as Id);
        let matches =
            |id: Id| nodes[id as usize].quarters == quarters && nodes[id as usize].level == level;
        let id = self.node_index.find_or_insert(hash, new, matches);
        if id == new {
            self.nodes.push(Node { quarters, result: EMPTY, step: NO_STEP, level });
            if self.node_index.is_crowded_by(new) {
                self.index_nodes();
            }
        }
        id
    }

    /// Replaces `ids` by the node for each of `all`.
    pub(super) fn join_all(&mut self, level: u8, all: &[[Id; 4]], ids: &mut Vec<Id>) {
        ids.resize(all.len(), EMPTY);
        let mut hashes = [0; 64];
        for (all, ids) in all.chunks(64).zip(ids.chunks_mut(64)) {
            for at in ones(self.guess(level, all, ids, &mut hashes)).map(|at| at as usize) {
                ids[at] = self.join_hashed(level, all[at], hashes[at]);
            }
        }
    }

    /// Finds the likeliest id for each of up to 64 nodes, and gives a bit for each that is wrong.
    ///
    /// A look-up reads the index and then a node, and either may be far from the cache. So all the
    /// look-ups take each of those steps together, with no branch on what they read, and the
    /// processor fetches many places at once.
    #[inline(never)]
    fn guess(&self, level: u8, all: &[[Id; 4]], ids: &mut [Id], hashes: &mut [u64; 64]) -> u64 {
        for (hash, &quarters) in hashes.iter_mut().zip(all) {
            *hash = node_hash(quarters);
            prefetch(self.node_index.first_slot(*hash));
        }
        for (id, &hash) in ids.iter_mut().zip(&*hashes) {
            *id = self.node_index.first_candidate(hash);
            self.fetch_node(*id);
        }
        ids.iter().zip(all).rfold(0, |wrong, (&id, &quarters)| {
            let node = self.node(id);
            let ((north, south), wanted) = (halves(node.quarters), halves(quarters));
            let differences =
                (north ^ wanted.0) | (south ^ wanted.1) | differs(id, node.level, level);
            wrong << 1 | u64::from(differences != 0)
        })
    }

    /// Starts to bring a node into the cache. It may lie across two cache lines.
    #[inline(always)]
    pub(super) fn fetch_node(&self, id: Id) {
        let node = self.node(id);
        prefetch(&node.quarters);
        prefetch(&node.level);
    }

    /// The leaf with these lines.
    pub(super) fn leaf(&mut self, lines: &[Line]) -> Id {
        self.leaf_hashed(lines, leaf_hash(lines))
    }

    #[inline(always)]
    fn leaf_hashed(&mut self, lines: &[Line], hash: u64) -> Id {
        if lines.iter().all(|line| line.0.iter().fold(0, |all, word| all | word) == 0) {
            return EMPTY;
        }
        let (known, new) = (&self.lines, (self.lines.len() / self.lines_a_leaf) as Id);
        let matches = |id: Id| known[id as usize * lines.len()..][..lines.len()] == *lines;
        let id = self.leaf_index.find_or_insert(hash, new, matches);
        if id == new {
            // Aligned lines cannot grow in place, so they move seldom.
            if self.lines.capacity() - self.lines.len() < lines.len() {
                let spare = (7 * self.lines.len()).min(MOST_SPARE_LINES).max(self.lines.len());
                self.lines.reserve_exact(spare);
            }
            self.lines.extend_from_slice(lines);
            if self.leaf_index.is_crowded_by(new) {
                self.index_leaves();
            }
        }
        id
    }

    /// As `join_all`, for the leaves whose lines follow each other in `all`.
    #[inline(always)]
    pub(super) fn leaves(&mut self, all: &[Line], ids: &mut Vec<Id>) {
        let mut hashes = std::mem::take(&mut self.hashes);
        hashes.clear();
        hashes.extend(all.chunks(self.lines_a_leaf).map(leaf_hash));
        hashes.iter().for_each(|&hash| prefetch(self.leaf_index.first_slot(hash)));
        ids.clear();
        ids.extend(hashes.iter().map(|&hash| self.leaf_index.first_candidate(hash)));
        self.fetch_leaves(ids);
        for ((id, lines), &hash) in ids.iter_mut().zip(all.chunks(self.lines_a_leaf)).zip(&hashes) {
            *id = self.leaf_hashed(lines, hash);
        }
        self.hashes = hashes;
    }

    /// Starts to bring leaves into the cache.
    pub(super) fn fetch_leaves(&self, ids: &[Id]) {
        ids.iter().for_each(|&id| self.lines(id).iter().for_each(prefetch));
    }

    #[cold]
    fn index_nodes(&mut self) {
        self.node_index.rebuild(self.nodes[1..].iter().map(|node| node_hash(node.quarters)));
    }

    #[cold]
    fn index_leaves(&mut self) {
        self.leaf_index.rebuild(self.lines.chunks(self.lines_a_leaf).skip(1).map(leaf_hash));
    }

    /// Drops all that `root` does not need, in place, and gives its new id. The results of the
    /// nodes that stay are kept too, or forgotten.
    pub(super) fn collect(&mut self, root: Id, keep_results: bool) -> Id {
        (self.node_index, self.leaf_index) = (Index::default(), Index::default());
        // First 1 for what is needed, then its new id; for the leaves and for the nodes.
        let mut moved = [vec![0; self.lines.len() / self.lines_a_leaf], vec![0; self.nodes.len()]];
        self.mark(root, keep_results, &mut moved);
        for ids in &mut moved {
            ids[0] = EMPTY;
            ids.iter_mut().filter(|id| **id != 0).zip(1..).for_each(|(id, new)| *id = new);
        }
        let kept = |ids: &[Id]| ids.iter().max().map_or(0, |&last| last as usize);
        let needed = |ids| (0..).zip(ids).filter(|&(_, &new): &(usize, &Id)| new != EMPTY);

        for (old, &new) in needed(&moved[0]) {
            self.lines.copy_within(
                old * self.lines_a_leaf..(old + 1) * self.lines_a_leaf,
                new as usize * self.lines_a_leaf,
            );
        }
        for (old, &new) in needed(&moved[1]) {
            let mut node = self.nodes[old];
            let below = &moved[usize::from(node.level > self.leaf_level + 1)];
            node.quarters = node.quarters.map(|id| below[id as usize]);
            (node.result, node.step) = if keep_results {
                (below[node.result as usize], node.step)
            } else {
                (EMPTY, NO_STEP)
            };
            self.nodes[new as usize] = node;
        }
        let held = self.lines.len();
        self.lines.truncate((kept(&moved[0]) + 1) * self.lines_a_leaf);
        self.nodes.truncate(kept(&moved[1]) + 1);
        if self.lines.len() < held / 2 {
            let mut lines = Vec::with_capacity(self.reserved_lines);
            lines.extend_from_slice(&self.lines);
            self.lines = lines;
        }
        self.nodes.shrink_to_fit();
        self.index_leaves();
        self.index_nodes();
        moved[1][root as usize]
    }

    fn mark(&self, id: Id, keep_results: bool, marks: &mut [Vec<Id>; 2]) {
        if std::mem::replace(&mut marks[1][id as usize], 1) == 1 {
            return;
        }
        let node = self.node(id);
        for below in node.quarters.into_iter().chain(keep_results.then_some(node.result)) {
            if node.level > self.leaf_level + 1 {
                self.mark(below, keep_results, marks);
            } else {
                marks[0][below as usize] = 1;
            }
        }
    }
}
