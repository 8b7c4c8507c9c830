//! The running sums of a window's cells, from which a [`Stencil`]'s taps make the counts.
//!
//! The window is one flat row of numbers, so a direction is just a distance in it, and each pass is a
//! plain loop that the compiler turns into vector code. The sums wrap around. The counts are right
//! all the same, as long as they themselves fit in their type.

use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

use super::bitmap::Bitmap;
use super::stencil::{ByteSums, Stencil};
use crate::geometry::Shift;
use crate::pattern::strip::ones;

/// The numbers that a pass works on at once. A row of the window is a multiple of it.
const CHUNK: usize = 32;

/// A type for counts.
pub(super) trait Sum:
    Copy + Default + Ord + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn of(value: i64) -> Self;
}

macro_rules! sum {
    ($($type:ty)*) => {$(
        impl Sum for Wrapping<$type> {
            #[inline(always)]
            fn of(value: i64) -> Self {
                Wrapping(value as $type)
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

pub(super) struct Sums<'a, S> {
    all: &'a [S],
    /// The index of the window's first cell.
    first: usize,
    row_length: usize,
}

impl<'a, S: Sum> Sums<'a, S> {
    #[inline(always)]
    pub(super) fn new(weights: Weights, stencil: &Stencil, buffer: &'a mut Vec<S>) -> Sums<'a, S> {
        let (Weights::Plain(cells) | Weights::ByState(cells, _)) = weights;
        // With two chunks in a row, even a step down and to the left is as long as one.
        let row_length = (cells.area().width as usize).next_multiple_of(CHUNK).max(2 * CHUNK);
        let distance = |&(dx, dy): &Shift| (dy * row_length as i64 + dx) as usize;
        // Zeros come before the window, as far back as any tap looks.
        let first = stencil.directions.iter().map(distance).sum::<usize>().next_multiple_of(64);
        let size = row_length * cells.area().height as usize;
        // Vectors that lie within a cache line are twice as fast to load and store. And the taps
        // for the last cells of a row read up to 64 numbers beyond it.
        buffer.resize(buffer.len().max(64 + first + size + 64), S::default());
        let skipped = buffer.as_ptr().align_offset(64).min(64);
        let all = &mut buffer[skipped..];
        all[..first].fill(S::default());

        let window = &mut all[first..][..size];
        let directions_left = match weights {
            Weights::Plain(_) => {
                sum_live_cells(cells, &stencil.by_byte, window, row_length);
                stencil.directions_after_bytes()
            }
            Weights::ByState(_, state_weights) => {
                weigh(cells, state_weights, window, row_length);
                stencil.directions
            }
        };
        for direction in directions_left {
            match distance(direction) {
                short @ ..CHUNK => sum_one_by_one(window, short),
                long => sum_in_chunks(window, long),
            }
        }
        Sums { all, first, row_length }
    }

    /// The stencil's taps, laid on the cell that is so far across and down the window.
    pub(super) fn taps(&self, stencil: &Stencil, (x, y): Shift) -> Taps<'a, S> {
        let row_length = self.row_length;
        let mut taps =
            Taps { row_length, added: Vec::new(), taken: Vec::new(), others: Vec::new() };
        for &((dx, dy), times) in &stencil.taps {
            let index = self.first as i64 + (y + dy) * row_length as i64 + x + dx;
            let sums = &self.all[index as usize..];
            match times {
                1 => taps.added.push(sums),
                -1 => taps.taken.push(sums),
                _ => taps.others.push((sums, S::of(times))),
            }
        }
        taps
    }
}

/// For each tap, the sums from the one that it gives the first cell.
pub(super) struct Taps<'a, S> {
    row_length: usize,
    added: Vec<&'a [S]>,
    taken: Vec<&'a [S]>,
    /// With how many times each counts.
    others: Vec<(&'a [S], S)>,
}

impl<S: Sum> Taps<'_, S> {
    /// The counts of 64 cells in a row, from the one that is so far from the first cell.
    #[inline(always)]
    pub(super) fn counts(&self, x: usize, y: usize) -> [S; 64] {
        let (at, mut counts) = (y * self.row_length + x, [S::default(); 64]);
        for sums in &self.added {
            let sums = &sums[at..at + 64];
            each(|i| counts[i] = counts[i] + sums[i]);
        }
        for sums in &self.taken {
            let sums = &sums[at..at + 64];
            each(|i| counts[i] = counts[i] - sums[i]);
        }
        for &(sums, times) in &self.others {
            let sums = &sums[at..at + 64];
            each(|i| counts[i] = counts[i] + sums[i] * times);
        }
        counts
    }
}

/// Writes the sums along the first direction, or else just ones and zeros, eight cells at a time.
#[inline(always)]
fn sum_live_cells<S: Sum>(live: &Bitmap, by_byte: &ByteSums, window: &mut [S], row_length: usize) {
    let (words, height) = (live.words(), live.area().height as usize);
    let mut carried = [S::default(); 8];
    for (y, row) in window.chunks_exact_mut(row_length).enumerate() {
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
}

/// Writes the weight of each cell's state.
#[inline(never)]
fn weigh<S: Sum>(cells: &Bitmap, state_weights: &[i64], window: &mut [S], row_length: usize) {
    window.fill(S::default());
    for (y, row) in (cells.area().y..).zip(window.chunks_exact_mut(row_length)) {
        cells.for_each_strip(y, |strip| {
            let weight = S::of(state_weights[usize::from(strip.state)]);
            let run = &mut row[(strip.x - cells.area().x) as usize..];
            ones(strip.bits).for_each(|bit| run[bit as usize] = weight);
        });
    }
}

/// Adds to each number all those that are a multiple of `distance` before it.
#[inline(never)]
fn sum_one_by_one<S: Sum>(window: &mut [S], distance: usize) {
    for start in 0..distance {
        let mut sum = S::default();
        for number in window[start..].iter_mut().step_by(distance) {
            sum = sum + *number;
            *number = sum;
        }
    }
}

/// The same, for a distance of a chunk or more.
#[inline(always)]
fn sum_in_chunks<S: Sum>(window: &mut [S], distance: usize) {
    let added = |a: &[S; CHUNK], b: &[S; CHUNK]| std::array::from_fn(|i| a[i] + b[i]);
    let mut rows = window.chunks_mut(distance);
    let Some(mut above) = rows.next() else { return };
    for row in rows {
        let above_row = &above[..row.len()];
        if let (Some(own), Some(upper)) = (row.last_chunk(), above_row.last_chunk()) {
            // The last chunk may overlap the one before, so it is added up before that changes.
            let last: [S; CHUNK] = added(own, upper);
            for (own, upper) in row.as_chunks_mut().0.iter_mut().zip(above_row.as_chunks().0) {
                *own = added(own, upper);
            }
            let length = row.len();
            row[length - CHUNK..].copy_from_slice(&last);
        } else {
            row.iter_mut().zip(above_row).for_each(|(own, &upper)| *own = *own + upper);
        }
        above = row;
    }
}
