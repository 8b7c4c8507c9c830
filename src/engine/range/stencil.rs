//! Rewrites a neighbourhood so that adding it up takes few steps, whatever its size.
//!
//! Summing the cells along a direction, and taking the differences of the shape along it, leaves
//! every count as it was. A solid figure has differences only at its outline, and after a second
//! direction only at its corners:
//!
//! ```text
//!    . . . . .           . - - - .           + . . - .
//!    . + + + .   down    . . . . .  across   . . . . .
//!    . + + + .    ->     . . . . .    ->     . . . . .
//!    . + + + .           . + + + .           - . . + .
//! ```
//!
//! So a square of any range takes two running sums and four look-ups, and a diamond eight.

use crate::geometry::Shift;

const DOWN: Shift = (0, 1);
const ACROSS: Shift = (1, 0);
const FALLING: Shift = (1, 1);
const RISING: Shift = (-1, 1);

/// Differences spread up and to both sides, by at most this much.
pub(super) const MARGIN: i64 = 4;

/// The directions that are worth trying: those of the edges of Golly's shapes.
const PLANS: [&[Shift]; 9] = [
    &[],
    &[ACROSS],
    &[DOWN],
    &[ACROSS, DOWN],
    &[FALLING, RISING],
    &[ACROSS, DOWN, FALLING],
    &[ACROSS, DOWN, FALLING, RISING],
    &[(2, 0), (0, 2)],
    &[ACROSS, DOWN, ACROSS, DOWN],
];

/// For each byte of eight cells: their running sums, and what they add to each of the eight sums of
/// every byte after them.
pub(super) type ByteSums = [[[u8; 8]; 2]; 256];

/// An offset, and how many times the sum there counts.
pub(super) type Tap = (Shift, i64);

pub(super) struct Stencil {
    /// The directions along which to sum the cells.
    pub directions: &'static [Shift],
    pub taps: Vec<Tap>,
    /// The most by which a count can differ from the one above it, if a cell weighs at most 1.
    pub steepness: i64,
    /// The sums along the first direction, if that is across. Otherwise just the cells.
    pub by_byte: ByteSums,
}

impl Stencil {
    /// The cheapest for a shape that reaches so far across and down.
    pub(super) fn new((across, down): Shift, weight: impl Fn(i64, i64) -> i64) -> Stencil {
        let (left, top, width) = (-across - MARGIN, -down - MARGIN, 2 * (across + MARGIN) + 1);
        let offset = |index: usize| (left + index as i64 % width, top + index as i64 / width);
        let rows = (top..=down).flat_map(|dy| (left..left + width).map(move |dx| (dx, dy)));
        let weights: Vec<i32> = rows.map(|(dx, dy)| weight(dx, dy) as i32).collect();
        let differences = |directions: &[Shift]| {
            let mut weights = weights.clone();
            for &(dx, dy) in directions {
                let step = (dy * width + dx) as usize;
                (step..weights.len()).for_each(|at| weights[at - step] -= weights[at]);
            }
            weights
        };
        let taps = |directions| differences(directions).into_iter().filter(|&it| it != 0).count();
        let directions =
            PLANS.into_iter().min_by_key(|&plan| cost(plan, taps(plan))).unwrap_or(&[]);
        let taps = differences(directions).into_iter().enumerate().filter(|&(_, times)| times != 0);
        Stencil {
            directions,
            steepness: differences(&[DOWN]).iter().map(|&it| i64::from(it.abs())).sum(),
            by_byte: byte_sums(first_across(directions)),
            taps: taps.map(|(index, times)| (offset(index), times.into())).collect(),
        }
    }

    /// The directions that `by_byte` does not sum along.
    pub(super) fn directions_after_bytes(&self) -> &[Shift] {
        &self.directions[usize::from(first_across(self.directions).is_some())..]
    }

    pub(super) fn cost(&self) -> usize {
        cost(self.directions, self.taps.len())
    }
}

/// The step of the first direction, if it is along a row.
fn first_across(directions: &[Shift]) -> Option<usize> {
    directions.first().filter(|&&(_, dy)| dy == 0).map(|&(dx, _)| dx as usize)
}

fn byte_sums(step: Option<usize>) -> ByteSums {
    std::array::from_fn(|byte| {
        let mut cells: [u8; 16] = std::array::from_fn(|bit| (byte >> bit & 1) as u8);
        if let Some(step) = step {
            (step..cells.len()).for_each(|at| cells[at] += cells[at - step]);
        }
        [0, 8].map(|first| std::array::from_fn(|at| cells[first + at]))
    })
}

/// In look-ups a cell. A first sum across comes free with unpacking the cells. A second goes one cell
/// at a time.
fn cost(directions: &[Shift], taps: usize) -> usize {
    let passes = &directions[usize::from(first_across(directions).is_some())..];
    taps + passes.iter().map(|&(_, dy)| if dy == 0 { 24 } else { 2 }).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_and_a_diamond_cost_the_same_at_every_large_range() {
        for range in [10, 50, 200] {
            let square = |dx: i64, dy: i64| i64::from(dx.abs().max(dy.abs()) <= range);
            let diamond = |dx: i64, dy: i64| i64::from(dx.abs() + dy.abs() <= range);
            assert_eq!(Stencil::new((range, range), square).taps.len(), 4);
            assert_eq!(Stencil::new((range, range), diamond).taps.len(), 8);
        }
    }
}
