//! HashLife's smallest squares: how they hold their cells, and how four of them are advanced.
//!
//! Where the kernel has gates, a leaf is 32 x 32 bits in each plane: it advances four of those by
//! 16 generations in less time than looking up smaller squares would take. Where cells are stepped
//! one by one, looking up is the cheaper, and a leaf is 4 x 4 bytes.

use super::squares::{AdvancePlanes, FourLeaves, PLANE, place};
use super::store::Store;
use super::streams::{Directions, directions_of, split_off_backward};
use super::table::Id;
use crate::engine::kernel::memo::SmallSquares;
use crate::engine::kernel::{Kernel, MAX_PLANES, Plane, Window, Workspace, bytes};
use crate::pattern::strip::ones;

/// The work of finding a leaf, and of fetching those that it comes from, for a leaf of bits.
const LEAF_WORK: u64 = 80;
/// The work of looking for spaceships in a square.
const SHIP_WORK: u64 = 500;

/// Room for the words of any leaf.
pub(super) type Leaf = [u64; PLANE * MAX_PLANES];

/// The words of a leaf, and zeros after them.
pub(super) fn read(store: &Store, id: Id) -> Leaf {
    let mut leaf = [0; PLANE * MAX_PLANES];
    leaf.iter_mut().zip(store.leaf(id)).for_each(|(word, stored)| *word = stored);
    leaf
}

/// One thread's means to advance leaves.
pub(super) struct Leaves {
    pub kernel: Kernel,
    workspace: Workspace,
    /// If the leaves are bytes: two words, each with two rows.
    small: Option<SmallSquares>,
    /// The leaves of a batch of squares, and then those at their middles.
    squares: Vec<u64>,
    middles: Vec<u64>,
}

impl Leaves {
    pub(super) fn new(kernel: &Kernel) -> Leaves {
        Leaves {
            kernel: kernel.clone(),
            workspace: kernel.workspace(),
            small: kernel.memo().map(SmallSquares::new),
            squares: Vec::new(),
            middles: Vec::new(),
        }
    }

    /// A leaf's side is 2 to this power.
    pub(super) fn level(&self) -> u8 {
        if self.small.is_some() { 2 } else { 5 }
    }

    /// The words of one leaf.
    pub(super) fn words(&self) -> usize {
        if self.small.is_some() { 2 } else { PLANE * self.kernel.planes }
    }

    /// Whether the rule is of the plain two-state kind, in which streams are looked for.
    pub(super) fn may_have_streams(&self) -> bool {
        self.words() == PLANE && !self.kernel.alternates
    }

    /// Gives a state to some cells in a row of a leaf.
    #[inline]
    pub(super) fn paint(&self, leaf: &mut [u64], row: usize, cells: u32, state: u8) {
        if self.small.is_some() {
            for shift in ones(cells.into()).map(|x| row as u32 % 2 * 32 + x * 8) {
                leaf[row / 2] = leaf[row / 2] & !(255 << shift) | u64::from(state) << shift;
            }
            return;
        }
        let code = self.kernel.encode(state);
        for plane in 0..self.kernel.planes {
            let (word, first) = place(plane, row);
            let cells = u64::from(cells) << first;
            leaf[word] = leaf[word] & !cells | (cells * u64::from(code >> plane & 1));
        }
    }

    /// Visits the `(row, cells, state)` of each state in each row of a leaf.
    pub(super) fn for_each_row(&self, leaf: &[u64], mut visit: impl FnMut(usize, u64, u8)) {
        if self.small.is_some() {
            for (state, cells) in bytes::layers(&block_of(leaf, (0, 0))) {
                let rows = cells.to_le_bytes().into_iter().enumerate().filter(|row| row.1 != 0);
                rows.for_each(|(row, cells)| visit(row, cells.into(), state));
            }
            return;
        }
        for row in 0..32 {
            let (word, first) = place(0, row);
            let cells = |plane| leaf[PLANE * plane + word] >> first & 0xffff_ffff;
            self.kernel.layers(cells).for_each(|(state, cells)| visit(row, cells, state));
        }
    }

    /// Adds the `(state, cells)` of each state in an 8 x 8 block to `layers`. The block's corner is
    /// at `(x, y)` in the leaf or, if the leaf is the smaller, the leaf's is there in the block.
    pub(super) fn add_layers(
        &self,
        leaf: &[u64],
        (x, y): (usize, usize),
        layers: &mut Vec<(u8, u64)>,
    ) {
        if self.small.is_some() {
            return layers.extend(bytes::layers(&block_of(leaf, (x, y))));
        }
        layers.extend(self.kernel.layers(|plane| {
            let (word, first) = place(plane, y);
            u64::from_le_bytes(std::array::from_fn(|row| (leaf[word + row] >> (first + x)) as u8))
        }));
    }

    pub(super) fn population(&self, leaf: &[u64]) -> u32 {
        let leaf = &leaf[..self.words()];
        if self.small.is_some() {
            return leaf.iter().flat_map(|it| it.to_le_bytes()).map(|it| u32::from(it != 0)).sum();
        }
        let occupied = |word| leaf[word..].iter().step_by(PLANE).fold(0, |all, it| all | it);
        (0..PLANE).map(|word| occupied(word).count_ones()).sum()
    }

    /// Takes a batch of squares, as the four leaves of each in turn.
    pub(super) fn load(&mut self, store: &Store, ids: &[Id]) {
        let width = self.words();
        ids.iter().for_each(|&id| store.fetch_leaf(id));
        self.squares.resize(ids.len() * width, 0);
        self.middles.resize(ids.len() / 4 * width, 0);
        for (leaf, &id) in self.squares.chunks_exact_mut(width).zip(ids) {
            leaf.iter_mut().zip(store.leaf(id)).for_each(|(word, stored)| *word = stored);
        }
    }

    /// The leaves that advancing the batch has given.
    pub(super) fn middles(&self) -> &[u64] {
        &self.middles
    }

    /// Advances the batch, and gives the work.
    pub(super) fn advance(&mut self, generations: u32, odd: bool) -> u64 {
        let count = (self.middles.len() / self.words()) as u64;
        let Leaves { kernel, workspace, small, squares, middles } = self;
        if let Some(small) = small {
            let pairs = squares.as_chunks().0.iter().zip(middles.as_chunks_mut().0);
            return pairs.map(|(square, middle)| small.advance(square, middle, generations)).sum();
        }
        kernel.backend.run(AdvancePlanes { kernel, workspace, squares, middles, generations, odd });
        count * LEAF_WORK + kernel.work(count, 64 * count, generations)
    }

    /// As [`Leaves::advance`], for a batch of first layers that their second layers follow. It runs
    /// the two together, and then parts them anew.
    pub(super) fn advance_layers(&mut self, generations: u32) -> u64 {
        let (length, count) = (self.middles.len(), self.middles.len() / PLANE / 2);
        let (firsts, seconds) = self.squares.split_at_mut(4 * PLANE * count);
        firsts.iter_mut().zip(seconds).for_each(|(first, second)| *first |= *second);
        self.squares.truncate(4 * PLANE * count);
        self.middles.truncate(PLANE * count);
        let work = self.advance(generations, false);
        self.middles.resize(length, 0);
        if generations < 16 {
            return work;
        }
        for at in 0..count {
            let [start, later] = self.four_generations(at);
            let (firsts, seconds) = self.middles.split_at_mut(PLANE * count);
            let (first, second) = (&mut firsts[PLANE * at..], &mut seconds[PLANE * at..]);
            split_off_backward(self.kernel.backend, [&start, &later], first, second);
        }
        work + SHIP_WORK * count as u64
    }

    /// The directions in which all the cells of a square may be flying, and the work of telling.
    pub(super) fn directions(&mut self, store: &Store, quarters: [Id; 4]) -> (Directions, u64) {
        self.load(store, &quarters);
        let [start, later] = self.four_generations(0);
        (directions_of(&start, &later), SHIP_WORK)
    }

    /// One of the batch's squares, as it is and four generations later.
    fn four_generations(&mut self, at: usize) -> [Plane; 2] {
        let (leaves, mut start) = (&self.squares[4 * PLANE * at..][..4 * PLANE], Plane::BLANK);
        FourLeaves { leaves, middle: &mut [] }.fill(0, &mut start.0);
        let mut later = [start];
        self.kernel.evolve(&mut later, &mut self.workspace, 4, false);
        [start, later[0]]
    }
}

/// An 8 x 8 block of bytes that has a leaf of bytes at `(x, y)`.
fn block_of(leaf: &[u64], (x, y): (usize, usize)) -> [u8; 64] {
    let (cells, mut block) = ([leaf[0], leaf[1]].map(u64::to_le_bytes), [0; 64]);
    for (row, cells) in (y..).zip(cells.as_flattened().chunks(4)) {
        block[8 * row + x..][..4].copy_from_slice(cells);
    }
    block
}
