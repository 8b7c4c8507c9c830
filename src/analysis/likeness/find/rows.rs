//! Looking for forms among strips of cells.
//!
//! The first cell of a match has nothing above it or to its left, and few cells are like that.
//! For each, a glimpse of the cells below it rules out nearly every form with one comparison.

use super::form::{Form, GLIMPSE_LEFT, GLIMPSE_ROWS, word_at};
use crate::error::Result;
use crate::geometry::Shift;
use crate::pattern::CellSet;
use crate::pattern::strip::{Strip, ones};

/// The index of a form, and how far it is moved.
pub(super) type Hit = (usize, Shift);

/// All places of the forms, in the reading order of their first cells.
pub(super) fn hits(forms: &[Form], cells: &CellSet) -> Result<Vec<Hit>> {
    let occupied = cells.map_states(|_| 1)?;
    let rows = occupied.rows()?;
    let has_states = cells.max_state() > 1 || forms.iter().any(|form| form.cells.max_state() > 1);
    let mut cursors = [Cursor(rows.strips()); GLIMPSE_ROWS as usize + 1];
    let mut hits = Vec::new();
    for &Strip { x, y, bits, .. } in rows.strips() {
        let (above, own) = (cursors[0].around(x, y - 1), cursors[1].around(x, y));
        let firsts = bits & !(((above | above << 1 | above >> 1 | own << 1) >> MARGIN) as u64);
        if firsts == 0 {
            continue;
        }
        let below = [1, 2, 3].map(|dy| cursors[dy + 1].around(x, y + dy as i64));
        for bit in ones(firsts) {
            let row = |row: u128| u64::from((row >> (MARGIN + bit - GLIMPSE_LEFT as u32)) as u16);
            let glimpse =
                row(own) | row(below[0]) << 16 | row(below[1]) << 32 | row(below[2]) << 48;
            for (index, form) in
                forms.iter().enumerate().filter(|(_, it)| glimpse & it.glimpse.0 == it.glimpse.1)
            {
                let (dx, dy) =
                    ((x + i64::from(bit)).wrapping_sub(form.first.0), y.wrapping_sub(form.first.1));
                let fits = |&(near, wanted): &(Strip, u64)| {
                    word_at(rows, near.x.wrapping_add(dx), near.y.wrapping_add(dy)) & near.bits
                        == wanted
                };
                let has_state = |it: crate::pattern::Cell| {
                    cells.get(it.x.wrapping_add(dx), it.y.wrapping_add(dy)) == it.state
                };
                if form.words.iter().all(fits)
                    && (!has_states || form.cells.cells()?.all(has_state))
                {
                    hits.push((index, (dx, dy)));
                }
            }
        }
    }
    Ok(hits)
}

/// The cells to the left of a strip that a cursor gives with it.
const MARGIN: u32 = 32;

/// The strips from some place on. It is asked for places in reading order.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [Strip]);

impl Cursor<'_> {
    /// The 128 cells of a row with the strip at `x` in their middle.
    #[inline]
    fn around(&mut self, x: i64, y: i64) -> u128 {
        while self.0.first().is_some_and(|strip| (strip.y, strip.x) < (y, x - 64)) {
            self.0 = &self.0[1..];
        }
        let near = self.0.iter().take_while(|strip| strip.y == y && strip.x <= x + 64);
        near.fold(0, |all, strip| match strip.x - x {
            0 => all | u128::from(strip.bits) << MARGIN,
            64 => all | u128::from(strip.bits) << (64 + MARGIN),
            _ => all | u128::from(strip.bits >> (64 - MARGIN)),
        })
    }
}
