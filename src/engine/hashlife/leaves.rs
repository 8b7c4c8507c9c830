//! HashLife's smallest squares: how they hold their cells, and how four of them are advanced.
//!
//! Where the kernel has gates, a leaf is 32 x 32 bits in each plane: it advances four of those by
//! 16 generations in less time than looking up smaller squares would take. Where cells are stepped
//! one by one, looking up is the cheaper, and a leaf is 8 x 8 bytes.

use super::squares::{AdvancePlanes, Squares, place};
use super::store::{Id, Line};
use crate::engine::kernel::memo::SmallSquares;
use crate::engine::kernel::{Kernel, Workspace, bytes};
use crate::pattern::strip::ones;

/// The work of finding a leaf, and of fetching those that it comes from.
const LEAF_WORK: u64 = 50;

pub(super) enum Leaves {
    /// Two lines for each plane. Row `i` is the low half of word `i`, and row `i + 16` the high.
    Planes(Kernel, Workspace),
    /// One line, with a word for each row.
    Bytes(SmallSquares),
}

impl Leaves {
    pub(super) fn new(kernel: &Kernel) -> Leaves {
        match kernel.memo() {
            Some(memo) => Leaves::Bytes(SmallSquares::new(memo)),
            None => Leaves::Planes(kernel.clone(), kernel.workspace()),
        }
    }

    /// A leaf's side is 2 to this power.
    pub(super) fn level(&self) -> u8 {
        match self {
            Leaves::Planes(..) => 5,
            Leaves::Bytes(_) => 3,
        }
    }

    /// The lines of one leaf.
    pub(super) fn lines(&self) -> usize {
        match self {
            Leaves::Planes(kernel, _) => 2 * kernel.planes,
            Leaves::Bytes(_) => 1,
        }
    }

    /// Gives a state to some cells of the 8 x 8 block whose corner is at `(x, y)` in a leaf.
    pub(super) fn paint(&self, leaf: &mut [Line], (x, y): (usize, usize), state: u8, cells: u64) {
        let Leaves::Planes(kernel, _) = self else {
            for cell in ones(cells) {
                let (word, shift) = (&mut leaf[0].0[cell as usize / 8], cell % 8 * 8);
                *word = *word & !(255 << shift) | u64::from(state) << shift;
            }
            return;
        };
        let code = kernel.encode(state);
        for plane in 0..kernel.planes {
            let (line, _, first) = place(plane, y);
            for (word, cells) in leaf[line].0.iter_mut().zip(cells.to_le_bytes()) {
                let cells = u64::from(cells) << (first + x);
                *word = *word & !cells | (cells * u64::from(code >> plane & 1));
            }
        }
    }

    /// Visits the `(state, cells)` of each state in that block.
    pub(super) fn for_each_layer(
        &self,
        leaf: &[Line],
        (x, y): (usize, usize),
        visit: impl FnMut((u8, u64)),
    ) {
        match self {
            Leaves::Planes(kernel, _) => {
                let block = |plane| {
                    let (line, _, first) = place(plane, y);
                    u64::from_le_bytes(leaf[line].0.map(|word| (word >> (first + x)) as u8))
                };
                kernel.layers(block).for_each(visit);
            }
            Leaves::Bytes(_) => {
                let rows = leaf[0].0.map(u64::to_le_bytes);
                bytes::layers(&rows.as_flattened().as_chunks().0[0]).for_each(visit);
            }
        }
    }

    pub(super) fn population(&self, leaf: &[Line]) -> u32 {
        match self {
            Leaves::Planes(..) => {
                let planes = leaf.as_chunks::<2>().0;
                let occupied =
                    |word: usize| planes.iter().fold(0, |all, it| all | it[word / 8].0[word % 8]);
                (0..16).map(|word| occupied(word).count_ones()).sum()
            }
            Leaves::Bytes(_) => leaf[0]
                .0
                .iter()
                .flat_map(|row| row.to_le_bytes())
                .map(|cell| u32::from(cell != 0))
                .sum(),
        }
    }

    /// Advances each square of four leaves, and writes the leaf at its middle. Gives the work.
    pub(super) fn advance(&mut self, squares: Squares) -> u64 {
        let (count, generations) = (squares.quarters.len() as u64, squares.generations);
        match self {
            Leaves::Planes(kernel, workspace) => {
                kernel.backend.run(AdvancePlanes(kernel, workspace, squares));
                count * LEAF_WORK + kernel.work(count, 64 * count, generations)
            }
            Leaves::Bytes(small) => 2 * count * LEAF_WORK + advance_bytes(small, squares),
        }
    }
}

/// Gives the work.
fn advance_bytes(
    small: &mut SmallSquares,
    Squares { store, quarters, middles, generations, .. }: Squares,
) -> u64 {
    let advance = |(&ids, middle): (&[Id; 4], &mut Line)| {
        let (leaf, work) = small.advance(ids.map(|id| &store.lines(id)[0].0), ids, generations);
        middle.0 = leaf;
        work
    };
    quarters.iter().zip(middles).map(advance).sum()
}
