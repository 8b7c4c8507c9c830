//! Cells as a sorted list of 64-cell strips: the form that nearly every pattern takes.

use crate::error::{Limit, Result};
use crate::geometry::{Orientation, Rect, coordinate};
use crate::pattern::strip::{Strip, low_bits, ones};

/// The default for the cell limit: 2^25 strips, or 800 MiB.
pub(crate) const MAX_CELLS: u64 = 1 << 31;

/// An 8 x 8 square of cells of one state: bit `8 * row + column` is at `(x + column, y + row)`.
#[derive(Clone, Copy, Debug)]
pub(in crate::pattern) struct Block {
    pub y: i64,
    pub x: i64,
    pub bits: u64,
    pub state: u8,
}

/// Strips that start at multiples of 64, are not empty, do not overlap, and are sorted by row,
/// column and state. Equal cells therefore give equal lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rows {
    strips: Vec<Strip>,
    pub(in crate::pattern) population: u128,
    pub(in crate::pattern) bounds: Option<Rect>,
    pub(in crate::pattern) max_state: u8,
}

impl Rows {
    pub(crate) fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// The strips of the rows from `top` to `bottom`.
    pub(crate) fn between(&self, top: i64, bottom: i64) -> &[Strip] {
        let rest = &self.strips[self.strips.partition_point(|strip| { strip.y } < top)..];
        &rest[..rest.partition_point(|strip| { strip.y } <= bottom)]
    }

    pub(crate) fn get(&self, x: i64, y: i64) -> u8 {
        let place = (y, x & !63);
        self.strips[self.strips.partition_point(|strip| strip.place() < place)..]
            .iter()
            .take_while(|strip| strip.place() == place)
            .find(|strip| strip.bits >> (x & 63) & 1 == 1)
            .map_or(0, |strip| strip.state)
    }

    /// Every cell as `(x, y, state)`, in row order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (i64, i64, u8)> {
        self.strips.chunk_by(|a, b| a.place() == b.place()).flat_map(|layers| {
            let occupied = layers.iter().fold(0, |bits, strip| bits | strip.bits);
            ones(occupied).filter_map(|bit| {
                let strip = layers.iter().find(|strip| strip.bits >> bit & 1 == 1)?;
                Some((strip.x + i64::from(bit), strip.y, strip.state))
            })
        })
    }

    /// Applies `change` to each strip. It must keep the cells within the range of coordinates.
    pub(in crate::pattern) fn map(&self, mut change: impl FnMut(Strip) -> Strip) -> Result<Rows> {
        let mut rows = RowsBuilder::unlimited();
        for &strip in &self.strips {
            rows.push(change(strip))?;
        }
        rows.finish()
    }

    /// Masks each strip with `keep(occupied)`, where `occupied` is `other`'s cells at that place.
    pub(in crate::pattern) fn masked(
        &self,
        other: &Rows,
        keep: impl Fn(u64) -> u64,
    ) -> Result<Rows> {
        let mut rest = other.strips();
        self.map(|strip| {
            rest = &rest[rest.iter().take_while(|theirs| theirs.place() < strip.place()).count()..];
            let layers = rest.iter().take_while(|theirs| theirs.place() == strip.place());
            let occupied = layers.fold(0, |bits, layer| bits | layer.bits);
            Strip { bits: strip.bits & keep(occupied), ..strip }
        })
    }

    pub(in crate::pattern) fn oriented(&self, orientation: Orientation) -> Result<Rows> {
        let (swap, negate_x, negate_y) = orientation.steps();
        let flip = |strip: Strip| Strip {
            x: if negate_x { -strip.x - 63 } else { strip.x },
            y: if negate_y { -strip.y } else { strip.y },
            bits: if negate_x { strip.bits.reverse_bits() } else { strip.bits },
            state: strip.state,
        };
        match (swap, negate_x || negate_y) {
            (false, _) => self.map(flip),
            (true, false) => self.transposed(),
            (true, true) => self.transposed()?.map(flip),
        }
    }

    fn transposed(&self) -> Result<Rows> {
        let mut blocks = Vec::new();
        self.for_each_block(0, |Block { x, y, bits, state }| {
            blocks.push(Block { x: y, y: x, bits: transpose(bits), state });
        });
        blocks.sort_unstable_by_key(|block| (block.y, block.x));
        let mut rows = RowsBuilder::new(MAX_CELLS.max(self.strips.len() as u64 * 128));
        for band in blocks.chunk_by(|a, b| a.y == b.y) {
            rows.push_band(band)?;
        }
        rows.finish()
    }

    /// Cuts the cells into 8 x 8 blocks, aligned so that a row of blocks starts at `y = top`, and
    /// visits them in order of row, column and state.
    pub(in crate::pattern) fn for_each_block(&self, top: i64, mut visit: impl FnMut(Block)) {
        let band_of = |strip: &Strip| ((strip.y - top) & !7) + top;
        let (mut sorted, mut blocks) = (Vec::new(), Vec::new());
        for band in self.strips.chunk_by(|a, b| band_of(a) == band_of(b)) {
            let y = band_of(&band[0]);
            sorted.clear();
            sorted.extend_from_slice(band);
            sorted.sort_by_key(|strip| (strip.x, strip.state));
            for column in sorted.chunk_by(|a, b| { a.x } == { b.x }) {
                for layer in column.chunk_by(|a, b| a.state == b.state) {
                    let Strip { x, state, .. } = layer[0];
                    for offset in (0..64).step_by(8) {
                        let row =
                            |strip: &Strip| (strip.bits >> offset & 255) << (8 * (strip.y - y));
                        let bits = layer.iter().fold(0, |bits, strip| bits | row(strip));
                        blocks.extend((bits != 0).then_some(Block {
                            x: x + offset,
                            y,
                            bits,
                            state,
                        }));
                    }
                }
                blocks.sort_by_key(|block| block.x);
                blocks.drain(..).for_each(&mut visit);
            }
        }
    }
}

/// Reflects an 8 x 8 block in its diagonal, by swapping ever larger squares.
fn transpose(mut bits: u64) -> u64 {
    for (distance, mask) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^= differing ^ differing << distance;
    }
    bits
}

/// Collects strips at any offset and in any order. Row order is the fastest.
///
/// Where two strips give the same cell, the later one wins.
pub(crate) struct RowsBuilder {
    strips: Vec<Strip>,
    in_order: bool,
    max_cells: u64,
}

impl RowsBuilder {
    pub(crate) fn new(max_cells: u64) -> Self {
        RowsBuilder { strips: Vec::new(), in_order: true, max_cells }
    }

    /// A builder with no cell limit, for cells that are already in memory.
    pub(crate) fn unlimited() -> Self {
        RowsBuilder::new(u64::MAX)
    }

    #[inline]
    pub(crate) fn push(&mut self, strip: Strip) -> Result<()> {
        let (x, offset) = (strip.x & !63, (strip.x & 63) as u32);
        self.push_aligned(Strip { x, bits: strip.bits << offset, ..strip })?;
        let spill = strip.bits.unbounded_shr(64 - offset);
        self.push_aligned(Strip { x: x.saturating_add(64), bits: spill, ..strip })
    }

    pub(crate) fn push_cell(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.push_aligned(Strip { x: x & !63, y, bits: 1 << (x & 63), state })
    }

    /// Adds `length` cells in a row, from `(x, y)` to the right.
    pub(crate) fn push_run(
        &mut self,
        mut x: i64,
        y: i64,
        mut length: u64,
        state: u8,
    ) -> Result<()> {
        if length > 64 {
            coordinate(i128::from(x) + i128::from(length - 1))?;
            self.check_room(length / 64)?;
        }
        while length > 0 {
            let count = length.min(64 - (x & 63) as u64);
            let bits = low_bits(count as u32) << (x & 63);
            self.push_aligned(Strip { x: x & !63, y, bits, state })?;
            (x, length) = (x.saturating_add_unsigned(count), length - count);
        }
        Ok(())
    }

    /// Adds blocks that share their rows, given from left to right.
    pub(in crate::pattern) fn push_band(&mut self, band: &[Block]) -> Result<()> {
        let rows = band.iter().fold(0, |bits, block| bits | block.bits).to_le_bytes();
        for row in (0..8).filter(|&row| rows[row] != 0) {
            for &Block { x, y, bits, state } in band {
                self.push(Strip { x, y: y + row as i64, bits: bits >> (8 * row) & 255, state })?;
            }
        }
        Ok(())
    }

    /// As `push`, for a strip that starts at a multiple of 64.
    #[inline(always)]
    pub(crate) fn push_aligned(&mut self, strip: Strip) -> Result<()> {
        if strip.bits == 0 || strip.state == 0 {
            return Ok(());
        }
        if let Some(last) = self.strips.last_mut() {
            if last.place() == strip.place() && last.state == strip.state {
                last.bits |= strip.bits;
                return Ok(());
            }
            if last.place() >= strip.place() {
                self.push_out_of_order(strip);
                return self.check_room(0);
            }
        }
        self.check_room(1)?;
        self.strips.push(strip);
        Ok(())
    }

    /// Adds a strip that does not come after the last one. A trailing strip of the same place and
    /// state is merged into it, so that a row of many states does not pile up strips.
    #[inline(never)]
    fn push_out_of_order(&mut self, mut strip: Strip) {
        self.in_order = false;
        let layers = self.strips.iter().rev().take_while(|layer| layer.place() == strip.place());
        let first = self.strips.len() - layers.count();
        let mut covered = 0;
        for index in (first..self.strips.len()).rev() {
            let layer = self.strips[index];
            if layer.state == strip.state {
                strip.bits |= layer.bits & !covered;
                self.strips.remove(index);
                break;
            }
            covered |= layer.bits;
        }
        self.strips.push(strip);
    }

    #[inline]
    pub(crate) fn check_room(&self, more_strips: u64) -> Result<()> {
        if (self.strips.len() as u64).saturating_add(more_strips) > self.max_cells.div_ceil(64) {
            return Err(Limit::Cells(self.max_cells).into());
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Rows> {
        let strips = if self.in_order { self.strips } else { canonical(self.strips) };
        let (Some(&first), Some(&last)) = (strips.first(), strips.last()) else {
            return Ok(Rows::default());
        };
        let (mut population, mut max_state) = (0, 0);
        let (mut left, mut right) = (i64::MAX, i64::MIN);
        for &Strip { x, bits, state, .. } in &strips {
            population += u64::from(bits.count_ones());
            left = left.min(x.saturating_add(bits.trailing_zeros().into()));
            right = right.max(x.saturating_add(bits.ilog2().into()));
            max_state = max_state.max(state);
        }
        let bounds = Rect::spanning((left, first.y), (right, last.y)).translated(0, 0)?;
        Ok(Rows { strips, population: population.into(), bounds: Some(bounds), max_state })
    }
}

/// Sorts strips and merges those of equal place and state. Where two overlap, the later wins.
fn canonical(mut strips: Vec<Strip>) -> Vec<Strip> {
    // An engine gives its rows in order, and only the states within each are mixed.
    if strips.is_sorted_by_key(|strip| strip.y) {
        strips.chunk_by_mut(|a, b| a.y == b.y).for_each(|row| row.sort_by_key(|strip| strip.x));
    } else {
        strips.sort_by_key(|strip| strip.place());
    }
    for layers in strips.chunk_by_mut(|a, b| a.place() == b.place()) {
        let mut covered = 0;
        for layer in layers.iter_mut().rev() {
            (layer.bits, covered) = (layer.bits & !covered, layer.bits | covered);
        }
        layers.sort_unstable_by_key(|layer| layer.state);
    }
    strips.dedup_by(|next, kept| {
        let same = next.place() == kept.place() && next.state == kept.state;
        if same {
            kept.bits |= next.bits;
        }
        same
    });
    strips.retain(|strip| strip.bits != 0);
    strips
}
