//! Advances HashLife's smallest squares, of four leaves of 4 x 4 cells.
//!
//! It works as HashLife does, one level further down: each 4 x 4 part decides its middle 2 x 2 cells
//! a generation later, and the outcomes of recent parts are remembered.

use std::sync::Arc;

use super::Memo;

/// How many parts are remembered, as a power of two.
const REMEMBERED: u32 = 14;
/// The work of finding a part, and of working out one that is not remembered.
const FIND_WORK: u64 = 6;
const STEP_WORK: u64 = 40;

/// Four rows of four bytes, two rows to a word.
type Part = [u64; 2];

pub(in crate::engine) struct SmallSquares {
    memo: Arc<Memo>,
    /// Parts, each with its middle as two rows of two bytes. Zeros are right for the empty part.
    recent: Vec<(Part, [u16; 2])>,
    work: u64,
}

impl SmallSquares {
    pub(in crate::engine) fn new(memo: &Arc<Memo>) -> SmallSquares {
        let recent = vec![([0; 2], [0; 2]); 1 << REMEMBERED];
        SmallSquares { memo: Arc::clone(memo), recent, work: 0 }
    }

    /// Writes the leaf at the middle of four after up to two generations, and gives the work.
    #[inline]
    pub(in crate::engine) fn advance(
        &mut self,
        leaves: &[u64; 8],
        middle: &mut Part,
        generations: u32,
    ) -> u64 {
        let mut rows: [u64; 8] = std::array::from_fn(|y| {
            let row = |leaf: usize| leaves[2 * leaf + y / 2 % 2] >> (y % 2 * 32) & 0xffff_ffff;
            row(y / 4 * 2) | row(y / 4 * 2 + 1) << 32
        });
        if generations > 0 {
            rows = self.step::<3>(&rows);
        }
        if generations > 1 {
            rows = self.step::<2>(&rows);
        }
        *middle = part_of(&rows, 2 - generations as usize, 2 - generations as usize);
        std::mem::take(&mut self.work) + 5 * FIND_WORK
    }

    /// The next generation of a square that has so many parts along a side, without its outer ring.
    #[inline(always)]
    fn step<const PARTS: usize>(&mut self, rows: &[u64; 8]) -> [u64; 8] {
        let mut next = [0; 8];
        for y in 0..PARTS {
            for x in 0..PARTS {
                let [upper, lower] = self.middle_of(part_of(rows, 2 * x, 2 * y));
                next[2 * y] |= u64::from(upper) << (16 * x);
                next[2 * y + 1] |= u64::from(lower) << (16 * x);
            }
        }
        self.work += FIND_WORK * (PARTS * PARTS) as u64;
        next
    }

    #[inline(always)]
    fn middle_of(&mut self, part: Part) -> [u16; 2] {
        let hash = part[0].wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ part[1];
        let place = hash.wrapping_mul(0xd6e8_feb8_6659_fd93) >> (64 - REMEMBERED);
        let recent = &mut self.recent[place as usize];
        if recent.0 != part {
            *recent = (part, work_out(&self.memo, part));
            self.work += STEP_WORK;
        }
        recent.1
    }
}

#[inline(always)]
fn part_of(rows: &[u64; 8], x: usize, y: usize) -> Part {
    let row = |row: usize| rows[y + row] >> (8 * x) & 0xffff_ffff;
    [row(0) | row(1) << 32, row(2) | row(3) << 32]
}

#[inline(never)]
fn work_out(memo: &Memo, part: Part) -> [u16; 2] {
    let cells = part.map(u64::to_le_bytes);
    let next = |at: usize| memo.next_state::<4>(&cells.as_flattened()[at..]);
    [u16::from_le_bytes([next(0), next(1)]), u16::from_le_bytes([next(4), next(5)])]
}
