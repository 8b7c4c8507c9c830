//! Advancing squares of four leaves whose cells are bits.

use crate::engine::kernel::cpu::{Job, Vector};
use crate::engine::kernel::{Kernel, Window, Workspace, advance_side_by_side, deal, gather};

/// The words of one plane of a leaf. Row `i` is the low half of word `i`, and row `i + 16` the high.
pub(super) const PLANE: usize = 16;

/// The word that holds a row of a plane, and the row's first bit in that word.
pub(super) fn place(plane: usize, row: usize) -> (usize, usize) {
    (PLANE * plane + row % 16, row / 16 * 32)
}

pub(super) struct AdvancePlanes<'a> {
    pub kernel: &'a Kernel,
    pub workspace: &'a mut Workspace,
    /// The words of each square's four leaves in turn, and as the output those of each middle.
    pub squares: &'a [u64],
    pub middles: &'a mut [u64],
    pub generations: u32,
    pub odd: bool,
}

impl Job for AdvancePlanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AdvancePlanes { kernel, workspace, squares, middles, generations, odd } = self;
        let (width, mut grouped) = (PLANE * kernel.planes, 0);
        if kernel.is_life() {
            let groups = squares.chunks_exact(4 * PLANE * V::LANES);
            for (group, middles) in groups.zip(middles.chunks_exact_mut(PLANE * V::LANES)) {
                advance_group::<V>(group, middles, generations);
                grouped += V::LANES;
            }
        }
        for (leaves, middle) in
            squares.chunks(4 * width).zip(middles.chunks_mut(width)).skip(grouped)
        {
            kernel.advance::<V, 64>(
                &mut FourLeaves { leaves, middle },
                workspace,
                generations,
                odd,
            );
        }
    }
}

/// Advances as many squares under Life as a vector has lanes.
#[inline(always)]
fn advance_group<V: Vector>(group: &[u64], middles: &mut [u64], generations: u32) {
    let (low, per_line) = (V::splat(LOW), 8 / V::LANES);
    let mut rows = [V::splat(0); 64];
    for (half, line) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let mut sides = [[V::splat(0); 8]; 2];
        for (side, words) in sides.iter_mut().enumerate() {
            for lane in 0..V::LANES {
                let own = &group[PLANE * (4 * lane + 2 * half + side) + 8 * line..][..8];
                for index in 0..per_line {
                    words[lane * per_line + index] = V::load(&own[index * V::LANES..]);
                }
            }
            deal(words);
        }
        let [west, east] = &sides;
        for (row, (&west, &east)) in (32 * half + 8 * line..).zip(west.iter().zip(east)) {
            rows[row] = west.and(low).or(east.shl(32));
            rows[row + 16] = west.shr(32).or(east.and_not(low));
        }
    }
    advance_side_by_side(&mut rows, generations);
    for line in 0..2 {
        let mut words = [V::splat(0); 8];
        for (word, row) in words.iter_mut().zip(16 + 8 * line..) {
            *word = rows[row].shr(16).and(low).or(rows[row + 16].shl(16).and_not(low));
        }
        gather(&mut words);
        for (index, word) in words.into_iter().enumerate() {
            let (lane, within) = (index / per_line, index % per_line * V::LANES);
            word.store(&mut middles[PLANE * lane + 8 * line + within..]);
        }
    }
}

/// The low half of a word.
const LOW: u64 = 0xffff_ffff;

/// A square, and the leaf at its middle.
pub(super) struct FourLeaves<'a> {
    pub leaves: &'a [u64],
    pub middle: &'a mut [u64],
}

impl Window for FourLeaves<'_> {
    #[inline(always)]
    fn fill<V: Vector>(&self, plane: usize, rows: &mut [V]) {
        let (low, sixteen, width) = (V::splat(LOW), 16 / V::LANES, self.leaves.len() / 4);
        for half in 0..2 {
            let leaf = |side| &self.leaves[(2 * half + side) * width + PLANE * plane..][..PLANE];
            let (west, east) = (leaf(0), leaf(1));
            for index in 0..sixteen {
                let word = index * V::LANES;
                let (west, east) = (V::load(&west[word..]), V::load(&east[word..]));
                rows[2 * half * sixteen + index] = west.and(low).or(east.shl(32));
                rows[(2 * half + 1) * sixteen + index] = west.shr(32).or(east.and_not(low));
            }
        }
    }

    #[inline(always)]
    fn take<V: Vector>(&mut self, plane: usize, rows: &[V]) {
        let (low, sixteen) = (V::splat(LOW), 16 / V::LANES);
        let words = &mut self.middle[PLANE * plane..][..PLANE];
        for index in 0..sixteen {
            let (upper, lower) = (rows[sixteen + index].shr(16), rows[2 * sixteen + index].shl(16));
            upper.and(low).or(lower.and_not(low)).store(&mut words[index * V::LANES..]);
        }
    }
}
