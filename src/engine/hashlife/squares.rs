//! Advancing squares of four leaves whose cells are bits.

use super::store::{Id, Line, Store};
use crate::engine::kernel::cpu::{Job, Vector};
use crate::engine::kernel::{Kernel, Window, Workspace, advance_side_by_side, deal, gather};

/// The line and the word that hold a row of a plane, and the row's first bit in that word.
pub(super) fn place(plane: usize, row: usize) -> (usize, usize, usize) {
    (2 * plane + row / 8 % 2, row % 8, row / 16 * 32)
}

pub(super) struct Squares<'a> {
    pub store: &'a Store,
    pub quarters: &'a [[Id; 4]],
    /// Output: the lines of each middle in turn.
    pub middles: &'a mut [Line],
    pub generations: u32,
    pub odd: bool,
}

pub(super) struct AdvancePlanes<'a>(pub &'a Kernel, pub &'a mut Workspace, pub Squares<'a>);

impl Job for AdvancePlanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let AdvancePlanes(
            kernel,
            workspace,
            Squares { store, quarters, middles, generations, odd },
        ) = self;
        let grouped = if kernel.is_life() { quarters.len() / V::LANES * V::LANES } else { 0 };
        for (group, middles) in
            quarters[..grouped].chunks(V::LANES).zip(middles.chunks_mut(2 * V::LANES))
        {
            advance_group::<V>(store, group, middles, generations);
        }
        for (leaves, middle) in
            quarters.iter().zip(middles.chunks_mut(2 * kernel.planes)).skip(grouped)
        {
            let [nw, ne, sw, se] = *leaves;
            let leaves = [[store.lines(nw), store.lines(ne)], [store.lines(sw), store.lines(se)]];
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
fn advance_group<V: Vector>(
    store: &Store,
    group: &[[Id; 4]],
    middles: &mut [Line],
    generations: u32,
) {
    let (low, per_line) = (V::splat(LOW), 8 / V::LANES);
    let mut rows = [V::splat(0); 64];
    for (half, line) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let mut sides = [[V::splat(0); 8]; 2];
        for (side, words) in sides.iter_mut().enumerate() {
            for lane in 0..V::LANES {
                let Line(own) = &store.lines(group[lane][2 * half + side])[line];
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
            word.store(
                &mut middles[2 * (index / per_line) + line].0[index % per_line * V::LANES..],
            );
        }
    }
}

/// The low half of a word.
const LOW: u64 = 0xffff_ffff;

struct FourLeaves<'a> {
    /// The upper two and the lower two.
    leaves: [[&'a [Line]; 2]; 2],
    middle: &'a mut [Line],
}

impl Window for FourLeaves<'_> {
    #[inline(always)]
    fn fill<V: Vector>(&self, plane: usize, rows: &mut [V]) {
        let (low, sixteen) = (V::splat(LOW), 16 / V::LANES);
        for (half, [west, east]) in self.leaves.into_iter().enumerate() {
            let (west, east) = (&west[2 * plane..][..2], &east[2 * plane..][..2]);
            for index in 0..sixteen {
                let (line, word, _) = place(0, index * V::LANES);
                let (west, east) = (V::load(&west[line].0[word..]), V::load(&east[line].0[word..]));
                rows[2 * half * sixteen + index] = west.and(low).or(east.shl(32));
                rows[(2 * half + 1) * sixteen + index] = west.shr(32).or(east.and_not(low));
            }
        }
    }

    #[inline(always)]
    fn take<V: Vector>(&mut self, plane: usize, rows: &[V]) {
        let (low, sixteen, lines) =
            (V::splat(LOW), 16 / V::LANES, &mut self.middle[2 * plane..][..2]);
        for index in 0..sixteen {
            let (line, word, _) = place(0, index * V::LANES);
            let (upper, lower) = (rows[sixteen + index].shr(16), rows[2 * sixteen + index].shl(16));
            upper.and(low).or(lower.and_not(low)).store(&mut lines[line].0[word..]);
        }
    }
}
