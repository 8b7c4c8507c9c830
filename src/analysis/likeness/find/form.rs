//! One phase and orientation of a needle, as bits to compare.

use crate::error::Result;
use crate::geometry::{Orientation, Rect, Shift};
use crate::pattern::CellSet;
use crate::pattern::rows::{Rows, RowsBuilder};
use crate::pattern::strip::Strip;

/// A glimpse is this many rows of 16 cells, from a cell's own row down.
pub(super) const GLIMPSE_ROWS: i64 = 4;
/// The columns of a glimpse that lie to the left of its cell.
pub(super) const GLIMPSE_LEFT: i64 = 7;

#[derive(Clone, Debug)]
pub(super) struct Form {
    /// Where advancing and turning the needle puts them.
    pub cells: CellSet,
    pub bounds: Rect,
    pub orientation: Orientation,
    pub generations: u64,
    /// Its first cell in reading order.
    pub first: Shift,
    /// Its cells and their neighbours, each word with those of them that are occupied.
    pub words: Vec<(Strip, u64)>,
    /// The same for the glimpse of its first cell.
    pub glimpse: (u64, u64),
}

impl Form {
    /// `cells` must not be empty.
    pub(super) fn new(cells: CellSet, orientation: Orientation, generations: u64) -> Result<Form> {
        let occupied = cells.map_states(|_| 1)?;
        let occupied = occupied.rows()?;
        let mut near = RowsBuilder::unlimited();
        for &strip in occupied.strips() {
            for (dx, dy) in crate::rule::table::square() {
                near.push(Strip { x: strip.x + dx, y: strip.y + dy, ..strip })?;
            }
        }
        let near = near.finish()?;
        let first = occupied.cells().next().map_or((0, 0), |(x, y, _)| (x, y));
        let glimpse = |rows: &Rows| {
            let row = |dy: i64| word_at(rows, first.0 - GLIMPSE_LEFT, first.1 + dy) & 0xffff;
            (0..GLIMPSE_ROWS).fold(0, |all, dy| all | row(dy) << (16 * dy))
        };
        Ok(Form {
            words: near.strips().iter().map(|&it| (it, word_at(occupied, it.x, it.y))).collect(),
            glimpse: (glimpse(&near), glimpse(occupied)),
            bounds: cells.bounds().unwrap_or_default(),
            cells,
            orientation,
            generations,
            first,
        })
    }
}

/// The 64 cells from `(x, y)` to the right, among rows of one state.
pub(super) fn word_at(rows: &Rows, x: i64, y: i64) -> u64 {
    let (strips, left) = (rows.strips(), x & !63);
    let rest = &strips[strips.partition_point(|strip| (strip.y, strip.x) < (y, left))..];
    let near = rest.iter().take(2).filter(|strip| strip.y == y && strip.x <= left + 64);
    (near.fold(0, |all, strip| all | u128::from(strip.bits) << (strip.x - left)) >> (x & 63)) as u64
}
