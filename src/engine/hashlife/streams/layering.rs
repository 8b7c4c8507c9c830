//! When to keep the cells in two layers.
//!
//! Layers make most squares take nearly twice the work, so they pay only where most of the work goes
//! into streams that pass each other. Whether it does can be seen only while there is one layer.

use super::super::step::Tally;

/// The fewest large squares that a decision rests on. It also takes in a third of all the work so far.
const SAMPLE: u64 = 1000;
/// The cells are merged again after so many times the work of the step that parted them. If the
/// streams are still there, they are soon parted anew.
const PATIENCE: u64 = 32;

pub(in crate::engine::hashlife) enum Layering {
    /// With the counts, as in a [`Tally`], `since` this much work had been done.
    Off { large: u64, passing: u64, since: u64 },
    /// With the work at which the first step began.
    Starting(u64),
    /// With the work at which to merge the layers.
    On(u64),
}

impl Default for Layering {
    fn default() -> Layering {
        Layering::Off { large: 0, passing: 0, since: 0 }
    }
}

impl Layering {
    pub(in crate::engine::hashlife) fn is_on(&self) -> bool {
        !matches!(self, Layering::Off { .. })
    }

    /// Takes note of a try at a step, after which all the work so far is `work`.
    pub(in crate::engine::hashlife) fn note(&mut self, tally: Tally, work: u64, is_done: bool) {
        *self = match *self {
            Layering::Off { large, passing, since } => {
                let (large, passing) = (large + tally.large, passing + tally.passing);
                if large < SAMPLE || work < since + since / 2 {
                    Layering::Off { large, passing, since }
                } else if 4 * passing > 3 * large {
                    Layering::Starting(work)
                } else {
                    Layering::Off { large: 0, passing: 0, since: work }
                }
            }
            Layering::Starting(start) if is_done => {
                Layering::On(work + PATIENCE * (work - start).max(work / 8))
            }
            _ => return,
        };
    }

    pub(in crate::engine::hashlife) fn is_due_to_end(&self, work: u64) -> bool {
        matches!(*self, Layering::On(end) if work >= end)
    }
}
