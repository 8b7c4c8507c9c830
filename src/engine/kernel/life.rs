//! Conway's Life on rows that have been dealt out to the lanes.
//!
//! Each row gives the count of every three cells side by side. Two rows of the result share what
//! can be known from their own two counts, and then each adds the row on its far side:
//!
//! ```text
//!   count above ──────────────┐
//!   upper count ─┬─ shared ─┬─┴─ next upper row
//!   lower count ─┘          └─┬─ next lower row
//!   count below ──────────────┘
//! ```
//!
//! A row takes 18 instructions, or 9½ with gates of three inputs. The gates come from a computer
//! search, and have no meaning one by one.

use super::cpu::Vector;

/// The number of live cells among each cell and those to its left and right.
#[derive(Clone, Copy)]
struct Count<V> {
    ones: V,
    twos: V,
}

#[inline(always)]
fn count<V: Vector>(rows: V) -> Count<V> {
    let west = rows.shl(1);
    if V::IS_TERNARY {
        let east = rows.shr(1);
        let ones = V::ternary::<0x96>(west, rows, east);
        // This is the majority, from inputs of which the instruction may overwrite one.
        return Count { ones, twos: V::ternary::<0xd4>(east, rows, ones) };
    }
    let left = west.xor(rows);
    let right = left.shr(1);
    Count { ones: west.xor(right), twos: rows.xor(left.and(right)) }
}

/// The next states of two rows, from their cells and the counts of four rows around them.
#[inline(always)]
fn next_pair<V: Vector>(cells: [V; 2], [above, upper, lower, below]: [Count<V>; 4]) -> [V; 2] {
    if V::IS_TERNARY {
        let first = V::ternary::<0xb2>(lower.twos, lower.ones, upper.twos);
        let second = V::ternary::<0x17>(first, lower.ones, upper.ones);
        let third = V::ternary::<0x86>(first, lower.twos, upper.twos);
        let mut next = cells;
        for (cells, far) in next.iter_mut().zip([above, below]) {
            let is_odd = V::ternary::<0x96>(far.ones, lower.ones, upper.ones);
            let carried = V::ternary::<0x8e>(second, first, far.ones);
            let is_out = V::ternary::<0xe9>(carried, third, far.twos);
            *cells = V::ternary::<0x32>(is_odd, is_out, *cells);
        }
        return next;
    }
    let (ones, twos) = (upper.ones.xor(lower.ones), upper.twos.xor(lower.twos));
    let (fours, mixed) = (upper.twos.and(lower.twos), lower.ones.xor(twos));
    let mut next = cells;
    for (cells, far) in next.iter_mut().zip([above, below]) {
        let differ = ones.or(lower.ones.xor(far.ones));
        let fits = fours.xor(differ.or(mixed)).and_not(far.twos.xor(differ).xor(twos));
        *cells = fits.and(cells.or(far.ones.xor(ones)));
    }
    next
}

/// One generation. All beyond the rows counts as dead.
#[inline(always)]
pub(super) fn step<V: Vector>(cells: &mut [V]) {
    let length = cells.len();
    let (first, last) = (count(cells[0]), count(cells[length - 1]));
    let mut above = Count { ones: last.ones.to_next_lane(), twos: last.twos.to_next_lane() };
    let mut upper = first;
    for index in (0..length - 2).step_by(2) {
        let (lower, below) = (count(cells[index + 1]), count(cells[index + 2]));
        [cells[index], cells[index + 1]] =
            next_pair([cells[index], cells[index + 1]], [above, upper, lower, below]);
        (above, upper) = (lower, below);
    }
    let below = Count { ones: first.ones.to_previous_lane(), twos: first.twos.to_previous_lane() };
    [cells[length - 2], cells[length - 1]] =
        next_pair([cells[length - 2], cells[length - 1]], [above, upper, last, below]);
}

/// Advances a square in each lane. Unlike rows that are dealt out, those that a generation spoils
/// can be left out of the next, which over 16 generations saves a quarter of the work.
#[inline(always)]
pub(in crate::engine) fn advance_side_by_side<V: Vector>(rows: &mut [V; 64], generations: u32) {
    for margin in 0..generations as usize {
        let rows = &mut rows[margin..64 - margin];
        let (mut above, mut upper) = (count(rows[0]), count(rows[1]));
        for index in (1..rows.len() - 2).step_by(2) {
            let (lower, below) = (count(rows[index + 1]), count(rows[index + 2]));
            [rows[index], rows[index + 1]] =
                next_pair([rows[index], rows[index + 1]], [above, upper, lower, below]);
            (above, upper) = (lower, below);
        }
    }
}
