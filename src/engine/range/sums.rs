//! The running sums of a window's cells, from which a [`Stencil`]'s taps make the counts.
//!
//! The window is one flat row of numbers, so a direction is just a distance in it, and each pass is a
//! plain loop that the compiler turns into vector code. The sums wrap around. The counts are right
//! all the same, as long as they themselves fit in their type.
//!
//! The rows are added up a band at a time, into a ring that keeps only those which taps still need.

use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

use super::bitmap::Bitmap;
use super::stencil::{ByteSums, MARGIN, Stencil};
use crate::geometry::Shift;
use crate::pattern::strip::ones;

/// The numbers that a pass works on at once. A row of the window is a multiple of it.
const CHUNK: usize = 32;

/// The rows that go through all passes together, so few that they stay in the cache meanwhile.
const BAND: usize = 16;

/// A type for counts.
pub(super) trait Sum:
    Copy + Default + Ord + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn of(value: i64) -> Self;
    fn low_16_bits(self) -> u16;
}

macro_rules! sum {
    ($($type:ty)*) => {$(
        impl Sum for Wrapping<$type> {
            #[inline(always)]
            fn of(value: i64) -> Self {
                Wrapping(value as $type)
            }

            #[inline(always)]
            fn low_16_bits(self) -> u16 {
                self.0 as u16
            }
        }
    )*};
}
sum!(u16 u32);

/// Does something for each of 64 cells.
#[inline(always)]
pub(super) fn each(mut work: impl FnMut(usize)) {
    for i in 0..64 {
        work(i);
    }
}

/// The cells of a window, and what each adds to a count.
#[derive(Clone, Copy)]
pub(super) enum Weights<'a> {
    /// Two states, and a live cell adds 1.
    Plain(&'a Bitmap),
    ByState(&'a Bitmap, &'a [i64]),
}

/// The running sums of the latest rows of a window. Its memory serves one window after another.
#[derive(Default)]
pub(super) struct Sums<S> {
    /// The ring starts at `ring_start`. Its first 64 numbers are repeated after it, so that no tap
    /// has to stop at its end.
    memory: Vec<S>,
    ring_start: usize,
    ring_length: usize,
    row_length: usize,
    /// How many of the window's rows have been added up.
    rows_done: usize,
    /// The last sums of one band, from which those of the next go on.
    carried_by_byte: [S; 8],
    carried_by_pass: Vec<Vec<S>>,
    /// How far into the ring each tap of the first cell is, by how many times it counts.
    added: Vec<usize>,
    taken: Vec<usize>,
    others: Vec<(usize, S)>,
}

impl<S: Sum> Sums<S> {
    /// Starts on a window of this width, in which the first cell to count is `reach` from the corner.
    pub(super) fn start(&mut self, width: u64, reach: Shift, stencil: &Stencil, weights: Weights) {
        // With two chunks in a row, even a step down and to the left is as long as one.
        let row_length = (width as usize).next_multiple_of(CHUNK).max(2 * CHUNK);
        let ring_length = ring_rows(reach) * row_length;
        let distance = |(dx, dy): Shift| dy * row_length as i64 + dx;
        self.memory.resize(self.memory.len().max(64 + ring_length + 64), S::default());
        // Vectors that lie within a cache line are twice as fast to load and store.
        self.ring_start = self.memory.as_ptr().align_offset(64).min(64);
        (self.ring_length, self.row_length, self.rows_done) = (ring_length, row_length, 0);

        let directions = match weights {
            Weights::Plain(_) => stencil.directions_after_bytes(),
            Weights::ByState(..) => stencil.directions,
        };
        self.carried_by_byte = [S::default(); 8];
        self.carried_by_pass.resize_with(directions.len(), Vec::new);
        for (carried, &direction) in self.carried_by_pass.iter_mut().zip(directions) {
            carried.clear();
            carried.resize(distance(direction) as usize, S::default());
        }

        self.lay_taps(stencil, reach);
    }

    fn lay_taps(&mut self, stencil: &Stencil, (x, y): Shift) {
        self.added.clear();
        self.taken.clear();
        self.others.clear();
        for &((dx, dy), times) in &stencil.taps {
            let index = (y + dy) * self.row_length as i64 + x + dx;
            let index = index.rem_euclid(self.ring_length as i64) as usize;
            match times {
                1 => self.added.push(index),
                -1 => self.taken.push(index),
                _ => self.others.push((index, S::of(times))),
            }
        }
    }

    /// Adds up the next band of rows, and gives how many rows are done.
    #[inline(always)]
    pub(super) fn add_band(&mut self, weights: Weights, by_byte: &ByteSums) -> usize {
        let (Weights::Plain(cells) | Weights::ByState(cells, _)) = weights;
        let (top, row_length) = (self.rows_done, self.row_length);
        self.rows_done = (top + BAND).min(cells.area().height as usize);
        let (ring, first) =
            (&mut self.memory[self.ring_start..], top * row_length % self.ring_length);
        let band = &mut ring[first..][..(self.rows_done - top) * row_length];
        let rows = (top..).zip(band.chunks_exact_mut(row_length));
        match weights {
            Weights::Plain(live) => {
                self.carried_by_byte = sum_by_byte(live, by_byte, rows, self.carried_by_byte);
            }
            Weights::ByState(cells, state_weights) => weigh(cells, state_weights, rows),
        }
        for carried in &mut self.carried_by_pass {
            match carried.len() {
                ..CHUNK => sum_one_by_one(band, carried),
                _ => sum_in_chunks(band, carried),
            }
        }
        if first == 0 {
            ring.copy_within(..64, self.ring_length);
        }
        self.rows_done
    }

    /// Puts so many rows without cells before the first, up to twice the reach. Gives where each row
    /// starts, from those on, for [`Sums::counts`].
    pub(super) fn rows_after_blank(
        &mut self,
        blank: usize,
    ) -> impl Iterator<Item = usize> + use<S> {
        // Taps look some way further back.
        let zeros = (blank + MARGIN as usize) * self.row_length;
        self.memory[self.ring_start..][self.ring_length - zeros..self.ring_length]
            .fill(S::default());
        let first = self.ring_length / self.row_length - blank;
        (0..self.ring_length).step_by(self.row_length).cycle().skip(first)
    }

    /// The counts of 64 cells in a row. All the rows that they see must be done, and the last of
    /// those must be in the latest band.
    #[inline(always)]
    pub(super) fn counts(&self, first_cell: usize) -> [S; 64] {
        let ring = &self.memory[self.ring_start..];
        let sums_at = |tap: usize| {
            let at = first_cell + tap;
            let at = if at < self.ring_length { at } else { at - self.ring_length };
            &ring[at..at + 64]
        };
        let mut counts = [S::default(); 64];
        for &tap in &self.added {
            let sums = sums_at(tap);
            each(|i| counts[i] = counts[i] + sums[i]);
        }
        for &tap in &self.taken {
            let sums = sums_at(tap);
            each(|i| counts[i] = counts[i] - sums[i]);
        }
        for &(tap, times) in &self.others {
            let sums = sums_at(tap);
            each(|i| counts[i] = counts[i] + sums[i] * times);
        }
        counts
    }
}

/// The rows that are kept: those that the taps of a band of cells reach.
pub(super) fn ring_rows((_, down): Shift) -> usize {
    ((2 * down + MARGIN) as usize + BAND).next_multiple_of(BAND)
}

/// Writes the sums along the first direction, or else just ones and zeros, eight cells at a time.
#[inline(always)]
fn sum_by_byte<'a, S: Sum + 'a>(
    live: &Bitmap,
    by_byte: &ByteSums,
    rows: impl Iterator<Item = (usize, &'a mut [S])>,
    mut carried: [S; 8],
) -> [S; 8] {
    let (words, height) = (live.words(), live.area().height as usize);
    for (y, row) in rows {
        for (index, chunk) in row.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
            let bytes =
                ((words[index / 2 * height + y] >> (index % 2 * CHUNK)) as u32).to_le_bytes();
            for (sums, byte) in chunk.as_chunks_mut::<8>().0.iter_mut().zip(bytes) {
                // Copying these, rather than borrowing them, makes the vector code three times slower.
                let [within, beyond] = &by_byte[usize::from(byte)];
                *sums = std::array::from_fn(|i| carried[i] + S::of(within[i].into()));
                carried = std::array::from_fn(|i| carried[i] + S::of(beyond[i].into()));
            }
        }
    }
    carried
}

/// Writes the weight of each cell's state.
#[inline(never)]
fn weigh<'a, S: Sum + 'a>(
    cells: &Bitmap,
    state_weights: &[i64],
    rows: impl Iterator<Item = (usize, &'a mut [S])>,
) {
    for (y, row) in rows {
        row.fill(S::default());
        cells.for_each_strip(cells.area().y + y as i64, |strip| {
            let weight = S::of(state_weights[usize::from(strip.state)]);
            let run = &mut row[(strip.x - cells.area().x) as usize..];
            ones(strip.bits).for_each(|bit| run[bit as usize] = weight);
        });
    }
}

/// Adds to each number all those that are a multiple of some distance before it. `carried` is the
/// last sums before the band, as many as that distance, and becomes those of the band.
#[inline(never)]
fn sum_one_by_one<S: Sum>(band: &mut [S], carried: &mut [S]) {
    let distance = carried.len();
    for (start, carried) in carried.iter_mut().enumerate() {
        *carried = band[start..].iter_mut().step_by(distance).fold(*carried, |sum, number| {
            *number = sum + *number;
            *number
        });
    }
}

/// The same, for a distance of a chunk or more.
#[inline(always)]
fn sum_in_chunks<S: Sum>(band: &mut [S], carried: &mut [S]) {
    let added = |a: &[S; CHUNK], b: &[S; CHUNK]| std::array::from_fn(|i| a[i] + b[i]);
    let mut above = &*carried;
    for row in band.chunks_mut(carried.len()) {
        let (length, upper) = (row.len(), &above[..row.len()]);
        if let (Some(own_end), Some(upper_end)) = (row.last_chunk(), upper.last_chunk()) {
            // The last chunk may overlap the one before, so it is added up before that changes.
            let last: [S; CHUNK] = added(own_end, upper_end);
            for (own, upper) in row.as_chunks_mut().0.iter_mut().zip(upper.as_chunks().0) {
                *own = added(own, upper);
            }
            row[length - CHUNK..].copy_from_slice(&last);
        } else {
            row.iter_mut().zip(upper).for_each(|(own, &upper)| *own = *own + upper);
        }
        above = row;
    }
    // Only a window's last band can be shorter than the distance, and nothing follows that.
    if let Some(first) = band.len().checked_sub(carried.len()) {
        carried.copy_from_slice(&band[first..]);
    }
}
