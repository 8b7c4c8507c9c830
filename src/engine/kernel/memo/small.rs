//! Advances HashLife's smallest squares, of four leaves of 8 x 8 cells.
//!
//! Where look-ups are cheap, stepping all cells is quicker than finding those that are due. Where
//! they are hashed, the first generation would cost most, as nothing has changed yet to tell which
//! cells are due. But a leaf comes back in many squares, and a cell inside it that stayed as it was
//! once will do so each time.

use std::sync::Arc;

use super::hashed::Hashed;
use super::indexed::{Indexed, Scratch};
use super::{Memo, Store};
use crate::engine::kernel::cpu::{Job, Vector};
use crate::pattern::strip::ones;

const SIDE: usize = 16;
/// How many leaves' still cells are remembered.
const REMEMBERED: usize = 1024;

/// A word for each row.
type Leaf = [u64; 8];
/// The rows of a square, with a blank one above and below them.
type Square = [[u8; SIDE]; SIDE + 2];
/// A bit for each cell of a square, with four rows in a word.
type Cells = [u64; 4];

/// The cells of the north-west leaf whose neighbours are all in that leaf.
const WITHIN_LEAF: [u64; 2] = [0x007e_007e_007e_0000, 0x0000_007e_007e_007e];
/// The cells that can be known after one to four generations.
const KNOWN: [Cells; 4] = [inside(1), inside(2), inside(3), inside(4)];

/// The cells that are at least so far from the edge, from 1 to 4.
const fn inside(margin: u32) -> Cells {
    let columns = (0xffff >> (2 * margin) << margin) * 0x0001_0001_0001_0001;
    let top = u64::unbounded_shl(columns, 16 * margin);
    [top, columns, columns, top.reverse_bits()]
}

pub(in crate::engine) struct SmallSquares {
    memo: Arc<Memo>,
    scratch: Box<Scratch>,
    still: StillCells,
}

impl SmallSquares {
    pub(in crate::engine) fn new(memo: &Arc<Memo>) -> SmallSquares {
        let remembered = if matches!(memo.store, Store::Hashed(_)) { REMEMBERED } else { 0 };
        SmallSquares {
            memo: Arc::clone(memo),
            scratch: Box::new(Scratch::new()),
            still: StillCells(vec![Default::default(); remembered]),
        }
    }

    /// The leaf at the middle of four after up to four generations, and the work. The `ids` only
    /// say where to remember each leaf, so they need not stay the same.
    pub(in crate::engine) fn advance(
        &mut self,
        leaves: [&Leaf; 4],
        ids: [u32; 4],
        generations: u32,
    ) -> (Leaf, u64) {
        let backend = self.memo.backend;
        backend.run(Advance { squares: self, leaves, ids, generations: generations as usize })
    }
}

struct Advance<'a> {
    squares: &'a mut SmallSquares,
    leaves: [&'a Leaf; 4],
    ids: [u32; 4],
    generations: usize,
}

impl Job for Advance<'_> {
    type Output = (Leaf, u64);

    #[inline(always)]
    fn run<V: Vector>(self) -> (Leaf, u64) {
        let Advance { squares: SmallSquares { memo, scratch, still }, leaves, ids, generations } =
            self;
        let mut square = [[0; SIDE]; SIDE + 2];
        for (y, row) in square[1..=SIDE].iter_mut().enumerate() {
            let (west, east) = (leaves[y / 8 * 2][y % 8], leaves[y / 8 * 2 + 1][y % 8]);
            *row = (u128::from(west) | u128::from(east) << 64).to_le_bytes();
        }
        let mut work = 0;
        match &memo.store {
            _ if generations == 0 => {}
            Store::Indexed(outcomes) => {
                work += step_all::<1>(outcomes, &mut square, generations, scratch);
                work += step_all::<2>(outcomes, &mut square, generations, scratch);
                work += step_all::<3>(outcomes, &mut square, generations, scratch);
                work += step_all::<4>(outcomes, &mut square, generations, scratch);
            }
            Store::Hashed(outcomes) => {
                let rows = square[1..].as_flattened().as_chunks().0;
                let mut occupied = [0; 4];
                for (cells, rows) in occupied.iter_mut().zip(rows) {
                    *cells = V::differing(rows, &[0; 64]);
                }
                let mut due = both(near(occupied), still.recall(leaves, ids).map(|cells| !cells));
                for (generation, known) in KNOWN.into_iter().enumerate().take(generations) {
                    let changed = step_due(outcomes, &mut square, both(due, known), &mut work);
                    if generation == 0 {
                        still.remember(leaves, ids, changed);
                    }
                    due = near(changed);
                }
            }
        }
        (std::array::from_fn(|y| (u128::from_le_bytes(square[y + 5]) >> 32) as u64), work)
    }
}

/// Recent leaves, each with the cells [`WITHIN_LEAF`] that the next generation leaves as they are.
struct StillCells(Vec<(Leaf, [u64; 2])>);

impl StillCells {
    #[inline(always)]
    fn recall(&self, leaves: [&Leaf; 4], ids: [u32; 4]) -> Cells {
        let mut still = [0; 4];
        for (quarter, leaf) in leaves.into_iter().enumerate() {
            let (remembered, cells) = &self.0[ids[quarter] as usize % REMEMBERED];
            let is_same = (0..8).fold(0, |all, y| all | (remembered[y] ^ leaf[y])) == 0;
            let (word, shift) = corner(quarter);
            for half in 0..2 {
                still[word + half] |= if is_same { cells[half] << shift } else { 0 };
            }
        }
        still
    }

    #[inline(always)]
    fn remember(&mut self, leaves: [&Leaf; 4], ids: [u32; 4], changed: Cells) {
        for (quarter, leaf) in leaves.into_iter().enumerate() {
            let (word, shift) = corner(quarter);
            let cells = [0, 1].map(|half| !changed[word + half] >> shift & WITHIN_LEAF[half]);
            self.0[ids[quarter] as usize % REMEMBERED] = (*leaf, cells);
        }
    }
}

/// The word and the bit of [`Cells`] at which a quarter of the square starts.
#[inline(always)]
fn corner(quarter: usize) -> (usize, usize) {
    (quarter / 2 * 2, quarter % 2 * 8)
}

/// Takes the generation that spoils this many rings of cells, if it is wanted. Gives the work.
#[inline(always)]
fn step_all<const MARGIN: usize>(
    outcomes: &Indexed,
    square: &mut Square,
    generations: usize,
    scratch: &mut Scratch,
) -> u64 {
    if MARGIN > generations {
        return 0;
    }
    let before = *square;
    let rows = square[MARGIN + 1..=SIDE - MARGIN].as_flattened_mut();
    outcomes.step_run::<SIDE, MARGIN>(&before.as_flattened()[MARGIN * SIDE - 1..], rows, scratch);
    rows.len() as u64
}

/// Steps some cells, none of them at the edge, and gives those that change.
#[inline(always)]
fn step_due(outcomes: &Hashed, square: &mut Square, due: Cells, work: &mut u64) -> Cells {
    let mut before = [0; SIDE * (SIDE + 2) + 2];
    before[1..=SIDE * (SIDE + 2)].copy_from_slice(square.as_flattened());
    let (next, mut changed) = (&mut square.as_flattened_mut()[SIDE..], [0; 4]);
    for word in 0..4 {
        let (around, next) =
            (&before[64 * word..][..64 + 2 * SIDE + 2], &mut next[64 * word..][..64]);
        *work += Hashed::WORK * u64::from(due[word].count_ones());
        for x in ones(due[word]).map(|x| x as usize % 64) {
            next[x] = outcomes.next_state_at::<SIDE>(around, x);
            changed[word] |= u64::from(next[x] != around[x + SIDE + 1]) << x;
        }
    }
    changed
}

#[inline(always)]
fn both(a: Cells, b: Cells) -> Cells {
    std::array::from_fn(|word| a[word] & b[word])
}

/// These cells and their neighbours. At the square's edge, some others too.
#[inline(always)]
fn near(cells: Cells) -> Cells {
    let [a, b, c, d] = cells.map(|cells| cells | cells << 1 | cells >> 1);
    let rows =
        |above: u64, own: u64, below: u64| above >> 48 | own << 16 | own | own >> 16 | below << 48;
    [rows(0, a, b), rows(a, b, c), rows(b, c, d), rows(c, d, 0)]
}
