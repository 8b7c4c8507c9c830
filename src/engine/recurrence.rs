//! On a finite grid every pattern repeats in the end, and a long run can then skip whole laps.

use crate::pattern::CellSet;

/// Compares the cells now and then with an earlier sample, which it renews at doubling intervals.
#[derive(Default)]
pub(super) struct Recurrence {
    sample: Option<CellSet>,
    /// The generations and the comparisons since the sample.
    generations: u64,
    comparisons: u64,
    renew_after: u64,
}

impl Recurrence {
    pub(super) fn advanced(&mut self, generations: u64) {
        self.generations = self.generations.saturating_add(generations);
    }

    /// An even number of generations after which these cells come back, once one has been seen.
    pub(super) fn lap(&mut self, cells: CellSet) -> Option<u64> {
        if self.generations > 0
            && self.generations.is_multiple_of(2)
            && self.sample.as_ref() == Some(&cells)
        {
            return Some(std::mem::take(self).generations);
        }
        self.comparisons += 1;
        if self.comparisons > self.renew_after {
            *self = Recurrence {
                sample: Some(cells),
                renew_after: 2 * self.comparisons,
                ..Recurrence::default()
            };
        }
        None
    }
}
